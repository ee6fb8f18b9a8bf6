//! Other people's files, in and out, and the health check.

use serde_json::json;

use crate::support::{Folder, VECTORS, assert_near, column};

#[test]
fn every_written_format_reads_back_with_the_same_answers() {
    let folder = Folder::new().with("v.txt", VECTORS);
    let expected = folder.json("v.txt vector --all");
    for target in ["a.firth", "half.firth --half", "a.bin", "a.vec", "a.glove --as glove", "a.npy", "a.tsv"] {
        folder.json(&format!("v.txt save {target}"));
        let name = target.split(' ').next().unwrap();
        assert_eq!(folder.json(&format!("{name} vector --all"))["rows"], expected["rows"], "{target}");
    }
}

#[test]
fn a_save_does_not_replace_the_file_of_words_either() {
    let folder = Folder::new().with("v.txt", VECTORS).with("a.vocab.txt", "mine");
    folder.fails("v.txt save a.npy", 2, &["a.vocab.txt", "--force"]);
    assert!(!folder.path("a.npy").exists());
}

#[test]
fn the_health_check_names_its_words_and_centring_is_recorded() {
    let folder = Folder::new().with("v.txt", format!("{VECTORS}twin 1 0 0\nbroken nan 1 1\n"));
    let info = folder.json("v.txt info");
    assert_eq!(column(&info, "check")[..3], ["zero", "non-finite", "duplicate"]);
    assert_eq!(column(&info, "examples")[..3], [json!(["nothing"]), json!(["broken"]), json!(["man", "twin"])]);
    assert_eq!(column(&folder.json("v.txt info --check duplicate"), "id"), [1, 6]);
    assert_eq!(column(&folder.json("v.txt neighbours king"), "word").len(), 5);

    folder.json("v.txt centre -o c.firth");
    assert_eq!(folder.json("c.firth info")["summary"]["provenance"]["centred_from"], "v");
    assert_near(&folder.json("c.firth vector man")["rows"][0]["vector"][0], 1.0 - 2.0 / 6.0, 1e-6);
}

#[test]
fn a_repeated_word_is_a_duplicate() {
    let folder = Folder::new().with("v.txt", format!("{VECTORS}man 7 7 7\nman 8 8 1\n"));
    let rows = &folder.json("v.txt info --check duplicate")["rows"];
    assert_eq!(*rows, json!([{"word": "man", "id": 1, "copies": 3}]));
}

#[test]
fn a_failed_check_of_any_model_is_the_exit_status() {
    let folder = Folder::new().with("v.txt", VECTORS).with("nan.txt", "a nan 1.0\nb 1.0 0.5\nc 0.5 1.0\n");
    for (line, status) in [
        ("v.txt info", 0),
        ("v.txt info --fail-on non-finite,duplicate", 0),
        ("v.txt info --fail-on non-finite,zero", 1),
        ("v.txt info --check hub --fail-on zero", 1),
        ("v.txt info --fail-on zero --export report.json", 1),
        ("nan.txt v.txt info --fail-on non-finite", 1),
        ("v.txt nan.txt info --fail-on non-finite", 1),
        ("v.txt nan.txt info --fail-on non-finite --export other.json", 2),
        ("v.txt missing.txt info --fail-on non-finite", 2),
    ] {
        assert_eq!(folder.run(line).status, status, "{line}");
    }
    let ran = folder.run("v.txt nan.txt info --fail-on non-finite");
    assert!(ran.err.contains("nan fails the check non-finite: 1 word") && ran.out.contains("zero"), "{ran:?}");
}

#[test]
fn an_export_for_spreadsheets_opens_with_the_same_words() {
    let words = ["+", "'+", "-", "=sum", "@home", "'tis", "cat"];
    let vectors: String = words.iter().zip(1..).map(|(word, row)| format!("{word} 0.5 -{row}.25\n")).collect();
    let folder = Folder::new().with("v.txt", vectors).with("counts.csv", ",'+,pie\n'-,4,1\n'tis,2,3\n");
    assert_eq!(folder.run("v.txt vector --all --export v.csv").status, 0);
    assert_eq!(folder.json("v.csv vector --all")["rows"], folder.json("v.txt vector --all")["rows"]);
    let counts = folder.json("counts.csv vector --all");
    assert_eq!(column(&counts, "word"), ["-", "'tis"]);
    assert_eq!(counts["summary"]["contexts"], json!(["+", "pie"]));
}

#[test]
fn one_file_in_another_encoding_is_named_and_no_option_is_advised_for_the_rest() {
    let folder = Folder::new().with("c/a.txt", "un café noir\n").with("c/b.txt", b"du lait\nun th\xe9 vert\n");
    let ran = folder.run("c info");
    assert!(ran.err.contains("b.txt:2") && ran.err.contains("iconv") && !ran.err.contains("--encoding"), "{ran:?}");
    folder.fails("c/b.txt info", 2, &["--encoding windows-1252"]);
}

#[test]
fn words_that_a_limit_leaves_out_are_counted_in_a_note() {
    let folder = Folder::new().with("c.txt", "a a a b b c d\n");
    let ran = folder.run("count c.txt --max-words 2 -o c.firth");
    assert!(ran.err.contains("kept the 2 most frequent of 4 words"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn advice_to_convert_a_file_works_once_and_then_overwrites_nothing() {
    let folder = Folder::new().with("IN", format!("{}\0\0\0\n", "some words of prose ".repeat(9)));
    let ran = folder.run("IN info");
    let advice = ran.err.lines().last().unwrap();
    let follow =
        || std::process::Command::new("sh").args(["-c", advice]).current_dir(folder.path("")).output().unwrap();
    assert!(follow().status.success(), "{advice}");
    assert_eq!(folder.json("converted info")["summary"]["words"], 4);
    std::fs::write(folder.path("converted/text.txt"), "precious").unwrap();
    assert!(!follow().status.success());
    assert_eq!(std::fs::read(folder.path("converted/text.txt")).unwrap(), b"precious");
}
