//! `evaluate`, from files to one table.

use serde_json::json;

use crate::support::{Folder, VECTORS, assert_near, column};

fn folder() -> Folder {
    Folder::new()
        .with("v.txt", VECTORS)
        .with("w.txt", "king 1 0.1\nman 0 1\nqueen 1 0\nwoman 1 1\n")
        .with("sets/pairs.csv", "Word 1,Word 2,Mean\nKing,man,9\nking,queen,8\nking,woman,1\nking,yak,2\n")
        .with("sets/quads.txt", ": royal\nman king woman queen\n: lost\nman king yak queen\n")
}

#[test]
fn several_models_and_a_folder_of_benchmarks_give_one_table() {
    let answer = folder().json("v.txt w.txt evaluate sets");
    assert_eq!(column(&answer, "benchmark"), ["pairs", "pairs", "quads", "quads"]);
    assert_eq!(column(&answer, "model"), ["v", "w", "v", "w"]);
    assert_eq!(
        (column(&answer, "answered"), column(&answer, "total")),
        ([3, 3, 1, 1].map(Into::into).into(), [4, 4, 2, 2].map(Into::into).into())
    );
    for (score, expected) in column(&answer, "score").iter().zip([1.0, -0.5, 1.0, 1.0]) {
        assert_near(score, expected, 1e-12);
    }
}

#[test]
fn sections_get_rows_when_asked_and_one_with_no_answer_has_no_score() {
    let answer = folder().json("v.txt evaluate sets/quads.txt --sections");
    assert_eq!(
        json!([column(&answer, "section"), column(&answer, "score")]),
        json!([[null, "royal", "lost"], [1.0, 1.0, null]])
    );
}

#[test]
fn the_built_in_sets_say_what_they_are_and_run_on_counts() {
    let answer = folder().json("sample:tiny evaluate");
    assert!(answer["notes"][0].as_str().unwrap().contains("model-labelled"));
    assert!(answer["rows"][0]["score"].as_f64().unwrap() > 0.3 && answer["rows"][1]["answered"].as_u64().unwrap() > 0);
}

#[test]
fn a_wrong_file_or_language_is_named() {
    folder().fails("v.txt evaluate w.txt", 2, &["w.txt", "not a benchmark"]);
    folder().fails("sample:textbook evaluate sets/pairs.csv", 1, &["every item has a word that the model lacks"]);
}
