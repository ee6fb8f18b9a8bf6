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
