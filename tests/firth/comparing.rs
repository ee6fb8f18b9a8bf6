//! The commands that take several models.

use serde_json::json;

use crate::support::{Folder, assert_near, column};

/// The second is the first turned by a right angle and reordered, but for `gay`, and one word that comes and goes.
fn folder() -> Folder {
    Folder::new()
        .with("run/step-9.vec", "gay 1 0.1\nmerry 1 0\nbright 1 0.3\npride 0 1\nrights -0.2 1\nwhilst -1 -1\n")
        .with("run/step-10.vec", "pride -1 0\nrights -1 -0.2\nmerry 0 1\nbright -0.3 1\ngay -1 0.1\nblog 1 -1\n")
        .with("wide.vec", "gay 1 0.1 0\nmerry 1 0 0\nbright 1 0.3 0\npride 0 1 0\nrights -0.2 1 0.5\n")
        .with("french.vec", "gai 1 0.5\nfier 0.5 1\n")
}

#[test]
fn compare_gives_each_models_neighbours_in_the_order_of_the_series() {
    let answer = folder().json("run wide.vec compare gay -k 2");
    assert_eq!(column(&answer, "model"), ["step-9", "step-9", "step-10", "step-10", "wide", "wide"]);
    assert_eq!(column(&answer, "word"), ["merry", "bright", "pride", "rights", "merry", "bright"]);
    assert!(folder().run("--format table run compare gay").out.contains("overlap 80%"));
    assert_eq!(answer["summary"]["overlap"], json!([null, 0.0, 0.0]));
    assert_eq!(
        folder().json("run wide.vec compare gay --models wide,step-9")["summary"]["models"],
        json!(["wide", "step-9"])
    );
}

#[test]
fn a_word_that_has_become_nan_is_not_said_to_be_missing() {
    let folder = folder().with("late.vec", "gay nan nan\nmerry 1 0\npride 0 1\n");
    let notes = folder.json("run/step-9.vec late.vec compare gay")["notes"].to_string();
    assert!(notes.contains("`gay` has no cosine in late") && !notes.contains("not among"), "{notes}");
}

#[test]
fn changes_ranks_the_word_that_moved_and_lists_those_that_came_and_went() {
    for method in ["procrustes", "neighbours --neighbourhood 2"] {
        let answer = folder().json(&format!("run changes --method {method}"));
        assert_eq!(answer["rows"][0]["word"], "gay");
        assert!(answer["notes"].to_string().contains("too few words to tell change from chance"));
    }
    assert_near(&folder().json("run changes --method direct --only merry")["rows"][0]["change"], 1.0, 1e-12);
    assert_eq!(column(&folder().json("run changes --show came"), "word"), ["blog"]);
    assert_eq!(column(&folder().json("run changes --show went"), "word"), ["whilst"]);
}

#[test]
fn models_that_cannot_be_compared_are_told_what_to_use() {
    let folder = folder();
    folder.fails("run wide.vec changes", 2, &["2 dimensions", "wide has 3", "--method neighbours"]);
    folder.fails("sample:tiny sample:tiny changes", 2, &["has counts", "--method neighbours"]);
    folder.fails("wide.vec french.vec changes --method neighbours", 2, &["no words in common", "one language"]);
    folder.fails("wide.vec french.vec compare gay", 2, &["no words in common"]);
    folder.fails("wide.vec compare gay", 2, &["two or more models"]);
    folder.fails("run compare gey", 1, &["did you mean gay"]);
}

#[test]
fn similarity_and_bias_on_several_models_give_a_line() {
    let answer = folder().json("run similarity gay pride");
    assert_near(&answer["rows"][0]["cosine"], 0.1 / 1.01f64.sqrt(), 1e-7);
    assert_near(&answer["rows"][1]["cosine"], 1.0 / 1.01f64.sqrt(), 1e-7);

    let answer = folder().json("run bias --pairs pride:merry --words gay,bright,blog");
    assert_eq!(answer["summary"]["missing"], json!(["blog"]));
    let [low, mean, high] = ["low", "mean_projection", "high"].map(|field| answer["rows"][1][field].as_f64().unwrap());
    assert!(low < mean && mean < high);
    assert_near(&json!(mean), (0.9 / 2.02f64.sqrt() - 0.7 / 2.18f64.sqrt()) / 2.0, 1e-7);
}

#[test]
fn weat_on_several_models_gives_each_ones_effect_size() {
    let folder = folder();
    let test = "weat gay,bright,blog rights,pride merry pride";
    let line = folder.json(&format!("run {test}"));
    assert_eq!(line["summary"]["missing"], json!(["blog"]));
    let alone = folder.json(&format!("run/step-9.vec {test}"));
    assert_near(&line["rows"][0]["effect_size"], alone["summary"]["effect_size"].as_f64().unwrap(), 1e-12);
    assert!(line["rows"][1]["low"].as_f64() < line["rows"][1]["high"].as_f64());
}

#[test]
fn aligned_models_are_saved_as_a_series_that_needs_no_more_turning() {
    let folder = folder();
    assert_eq!(column(&folder.json("run align -o turned"), "model"), ["step-9-aligned", "step-10-aligned"]);
    let direct = column(&folder.json("turned changes --method direct"), "change");
    for (direct, aligned) in direct.iter().zip(column(&folder.json("run changes"), "change")) {
        assert_near(direct, aligned.as_f64().unwrap(), 1e-6);
    }
    folder.fails("run align -o turned", 2, &["--force"]);
    folder.fails("run align --models step-10,step-9 -o turned --force", 2, &["a part of the new series"]);
    assert_eq!(
        column(&folder.json("run align --models step-10,step-9 -o back"), "model"),
        ["1-step-10-aligned", "2-step-9-aligned"]
    );
}

#[test]
fn dated_texts_become_a_series_whose_noise_is_measured() {
    let text = include_str!("../../sample_models/tiny.txt").repeat(24);
    let folder = Folder::new()
        .with("in/a-1901.txt", &text)
        .with("in/b-1950.txt", text.replace("tea", "fuel"))
        .with("in/notes.txt", "x");
    let made = folder.json("periods in --noise --dim 12 -o out");
    assert_eq!(
        (column(&made, "model"), column(&made, "dimensions")),
        (vec![json!("1901"), json!("1950")], vec![json!(12); 2])
    );
    assert!(made["notes"].to_string().contains("notes.txt") && made["rows"][0]["median_noise"].is_f64());
    assert_eq!(folder.json("out changes")["summary"]["noise_from"], "halves of each period");
    assert_eq!(column(&folder.json("out changes --show came -k 1"), "word"), ["fuel"]);
    assert!(
        folder.json("out/1950.firth concordance fuel")["rows"][0]["file"].as_str().unwrap().ends_with("b-1950.txt")
    );
    folder.fails("periods in", 2, &["-o FOLDER"]);
    folder.fails("periods in --every 100 -o other", 2, &["only one period"]);
}

#[test]
fn advice_on_one_groups_encoding_spoils_no_other_group() {
    let folder = Folder::new().with("in/a/1.txt", "un café noir\n").with("in/b/1.txt", b"du lait\nun th\xe9 vert\n");
    let ran = folder.run("periods in -o out");
    assert!(ran.err.contains("b/1.txt:2") && ran.err.contains("iconv") && !ran.err.contains("--encoding"), "{ran:?}");
}

#[test]
fn the_built_in_periods_can_be_named_without_being_opened() {
    let folder = folder();
    let named = folder.run("--format csv sample:tiny compare energy --models sample:union").out;
    assert!(named.contains("1914-1969,atomic"));
    assert_eq!(named, folder.run("--format csv sample:union compare energy").out);
}
