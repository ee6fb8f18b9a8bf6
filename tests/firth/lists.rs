//! Word lists and benchmarks as they are published. Each case's `expect.txt` has the right result in words.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, column};

/// A folder with the files of a case.
fn case(name: &str) -> Folder {
    let mut folder = Folder::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/lists").join(name).read_dir().unwrap() {
        let file = file.unwrap();
        folder = folder.with(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

fn words(answer: &Value) -> Vec<String> {
    let mut words: Vec<String> = column(answer, "word").iter().map(|word| word.as_str().unwrap().into()).collect();
    words.sort();
    words
}

fn notes(answer: &Value) -> String {
    answer["notes"].to_string()
}

#[test]
fn json_gives_words_and_pairs() {
    let folder = case("json-word-list");
    assert_eq!(words(&folder.json("bias --words @jobs.json")), ["dancer", "farmer", "pilot", "teacher"]);
    assert_eq!(
        folder.json("bias --pairs @pairs.json --words pilot")["rows"],
        folder.json("bias --pairs she:he,aunt:uncle,queen:king --words pilot")["rows"]
    );
}

#[test]
fn a_lexicon_has_comments_and_an_encoding() {
    let folder = case("lexicon-file");
    let answer = folder.json("--encoding windows-1252 bias --words @good.txt");
    assert!(["brave", "gentle", "proud"].iter().all(|word| words(&answer).contains(&word.to_string())));
    assert!(answer.to_string().contains("naïve") && !answer.to_string().contains("lexicon"));
    folder.fails("bias --words @good.txt", 2, &["good.txt:8", "--encoding"]);
}

#[test]
fn a_list_in_utf8_stays_so_beside_a_corpus_in_another_encoding() {
    let folder = Folder::new().with("text.txt", b"d\xe9j\xe0 vu caf\xe9").with("stop.txt", "déjà\n");
    folder.json("count text.txt --encoding windows-1252 --stop-words @stop.txt -o out.firth");
    assert_eq!(words(&folder.json("out.firth search --regex .")), ["café", "vu"]);
}

#[test]
fn a_line_over_numbers_is_a_heading() {
    let answer = case("list-heading").json("bias --words @jobs.csv");
    assert_eq!(words(&answer), ["dancer", "farmer", "pilot"]);
    assert!(notes(&answer).contains("took `occupation rating` for a heading"));
}

#[test]
fn a_bar_starts_a_comment_in_a_stop_list() {
    let folder = case("snowball-stop-list");
    folder.json("count text.txt --stop-words @stop.txt -o out.firth");
    assert_eq!(words(&folder.json("out.firth search --regex . -k 200")), ["barn", "mill", "roof"]);
}

#[test]
fn every_two_lines_of_bats_make_an_analogy() {
    let row = &case("bats-pairs").json("model.vec evaluate young.txt")["rows"][0];
    assert_eq!(json!([row["answered"], row["total"], row["score"]]), json!([6, 6, 1.0]));
}

#[test]
fn tagged_and_prefixed_keys_are_scored_and_audited_as_their_words() {
    let folder = case("tagged-model");
    let tagged = std::fs::read_to_string(folder.path("model.vec")).unwrap();
    let plain = tagged.replace("_NOUN", "");
    let prefixed = plain.trim_end().replace('\n', "\n/c/en/");
    let folder = folder.with("plain.vec", plain).with("prefixed.vec", prefixed);
    let audit = |model: &str| {
        let bias = folder.json(&format!("{model} bias --pairs otter:kettle --words violin,maple"));
        let weat = folder.json(&format!("{model} weat otter,beaver kettle,skillet violin,cello maple,birch"));
        (column(&bias, "projection"), weat["summary"]["effect_size"].as_f64().unwrap())
    };
    for model in ["model.vec", "prefixed.vec"] {
        let answer = folder.json(&format!("{model} evaluate pairs.txt"));
        assert_eq!(answer["rows"][0]["answered"], 6);
        assert_near(&answer["rows"][0]["score"], 0.9429, 5e-5);
        assert!(notes(&answer).contains("a bare word is taken with"));
        assert_eq!(audit(model), audit("plain.vec"));
    }
}
