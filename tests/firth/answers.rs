//! The commands' answers, against figures worked out apart from firth.

use serde_json::json;

use crate::support::{Folder, VECTORS, assert_near, column};

fn folder() -> Folder {
    Folder::new().with("v.txt", VECTORS)
}

#[test]
fn neighbours_are_by_cosine_with_ties_to_the_earlier_row_and_no_zero_row() {
    let answer = folder().json("v.txt neighbours king");
    assert_eq!(column(&answer, "word"), ["man", "queen", "woman", "New_York"]);
    assert_near(&answer["rows"][0]["cosine"], 0.5f64.sqrt(), 1e-15);
    assert_eq!(column(&folder().json("v.txt neighbors woman --exclude queen -k 2"), "word"), ["king", "man"]);
}

#[test]
fn an_analogy_names_what_it_excluded_and_where_the_expected_word_ranks() {
    let answer = folder().json("v.txt analogy king - man + woman --expect New_York");
    assert_eq!(column(&answer, "word"), ["queen", "New_York"]);
    let half = 0.5f64.sqrt();
    assert_near(&answer["rows"][0]["score"], (half + 1.0) * half / ((half - 1.0).powi(2) + 1.5).sqrt(), 1e-15);
    let excluded =
        answer["summary"]["excluded"].as_array().unwrap().iter().map(|input| json!([input["word"], input["rank"]]));
    assert_eq!(json!(excluded.collect::<Vec<_>>()), json!([["woman", 2], ["king", 4], ["man", 5]]));
    assert_eq!(answer["summary"]["expected"]["rank"], 2);

    let product = folder().json("v.txt analogy man:king::woman:? --method mul");
    let queen = column(&product, "word").iter().position(|word| word == "queen").unwrap();
    assert_near(&product["rows"][queen]["score"], 0.75 * (1.0 + half) / 2.0 / (0.5 + 1e-6), 1e-12);
}

#[test]
fn a_variant_spelling_is_taken_and_noted() {
    let answer = folder().json(r#"v.txt vector '"new york"'"#);
    assert_eq!(answer["rows"], json!([{"word": "New_York", "vector": [-1.0, 0.5, 0.0]}]));
    assert_eq!(answer["notes"], json!(["took New_York for new york"]));
}

#[test]
fn the_odd_one_out_comes_first() {
    assert_eq!(column(&folder().json("v.txt odd king man New_York queen"), "word")[0], "New_York");
}

#[test]
fn the_textbooks_cosines_are_sums_over_contexts() {
    for (word, cosine) in [("cherry", 0.01775), ("digital", 0.99632)] {
        let answer = folder()
            .json(&format!("sample:textbook similarity {word} information --weight count --cols pie,data,computer"));
        assert_near(&answer["summary"]["cosine"], cosine, 5e-6);
        let parts: f64 = column(&answer, "contribution").iter().map(|part| part.as_f64().unwrap()).sum();
        assert_near(&answer["summary"]["cosine"], parts, 1e-12);
    }
}

#[test]
fn a_table_keeps_the_whole_tables_marginals() {
    let answer = folder().json("sample:textbook table --rows information,strawberry,lemon --cols data --weight pmi");
    assert_near(&answer["rows"][0]["value"], 0.0944, 5e-5);
    assert_eq!((&answer["rows"][1]["value"], &answer["summary"]["total"]), (&json!(null), &json!(11716)));
    assert_eq!(answer["notes"], json!(["1 of 3 rows not in this model: lemon"]));
    insta::assert_snapshot!(folder().run("sample:textbook table --format table").out);
}

#[test]
fn bias_points_towards_the_first_words() {
    let answer = folder().json("v.txt bias --pairs woman:man,duchess:duke --words king,queen,nothing");
    assert_eq!(column(&answer, "word"), ["queen", "king"]);
    assert_near(&answer["rows"][0]["projection"], 0.5, 1e-12);
    assert_near(&answer["summary"]["direct_bias"], 0.5, 1e-12);
    assert_eq!(answer["summary"]["missing"], json!(["nothing"]));
    assert_eq!(column(&folder().json("v.txt bias --pairs woman:man --extremes -k 1"), "word"), ["woman", "man"]);
}

#[test]
fn counted_text_is_saved_with_its_table_and_its_lines() {
    let folder = folder().with("texts/a.txt", "The king rides.\nThe queen, the king and the man.\n");
    folder.json("count texts --window 1 --min-count 1 -o counted.firth");
    folder.json("v.txt attach texts --window 1 --min-count 1 -o both.firth");
    for model in ["counted.firth", "both.firth"] {
        assert_eq!(column(&folder.json(&format!("{model} table --rows king --cols the")), "count"), [2]);
        assert_eq!(column(&folder.json(&format!("{model} concordance king the")), "line"), [1, 2]);
    }
    assert_eq!(folder.json("both.firth info")["summary"]["dimensions"], 3);
}

#[test]
fn a_saved_model_gives_the_same_vectors() {
    let folder = folder();
    for file in ["out.firth", "out.bin", "out.vec"] {
        folder.json(&format!("v.txt save {file}"));
        assert_eq!(folder.json(&format!("{file} vector --all"))["rows"], folder.json("v.txt vector --all")["rows"]);
    }
}

#[test]
fn info_checks_every_model_that_is_named() {
    let folder = Folder::new().with("a.txt", "x 0.5 1\ny 1 0.5\n").with("b.txt", "x 0.5 1\ny 0.0 0.0\n");
    assert_eq!(folder.run("a.txt b.txt info --check zero").out, "word\tid\tnorm\tmodel\n\t\t\ta\ny\t1\t0\tb\n");
}
