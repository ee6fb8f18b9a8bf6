//! Tiny files, each with a quirk that has broken a real tool. `expected.json` says what each holds.

use serde_json::Value;

use super::*;

/// What the refusal of each unreadable file must say.
const REFUSALS: [(&str, &[&str]); 4] = [
    ("space-in-word.bin", &["record 2 (\"port\")", "a word with a space", "as text"]),
    ("truncated.vec", &["truncated.vec:4: the file is cut short", "2 of 900 rows are complete"]),
    ("web-page.bin.gz", &["an HTML page", "download it again"]),
    ("gensim-pickle.bin", &["gensim.models.word2vec.Word2Vec has no vectors"]),
];

fn open_odd(name: &str) -> Result<Content> {
    read(&odd_file(name), &ReadOptions::default(), &Job::default())
}

fn are_close(found: &[f32], expected: &[f32]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6)
}

#[test]
fn each_reads_or_is_refused_as_expected() {
    let expected: Value = serde_json::from_slice(&std::fs::read(odd_file("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        if expected["refuse"].is_string() {
            let message = open_odd(name).err().expect(name).to_string();
            let (_, phrases) = REFUSALS.iter().find(|(file, _)| file == name).unwrap();
            assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
        } else {
            let (model, _) = loaded(open_odd(name));
            let vectors: Vec<Vec<f32>> = serde_json::from_value(expected["vectors"].clone()).unwrap();
            assert_eq!(Value::from(words_of(&model.words)), expected["words"], "{name}");
            assert!(are_close(&values_of(&model), &vectors.concat()), "{name}");
        }
    }
}

#[test]
fn what_was_left_out_or_missing_is_noted() {
    for (name, note) in
        [("duplicate.vec", "\"plib\""), ("header-too-high.vec", "says 4 rows"), ("hf", "1 row of padding")]
    {
        assert!(loaded(open_odd(name)).1.concat().contains(note), "{name}");
    }
}

#[test]
fn fasttext_composes_an_unknown_word() {
    let composed = open_path(&odd_file("fasttext-v12.bin")).subwords.unwrap().compose("glüm".as_bytes()).unwrap();
    assert!(are_close(&composed.mapv(|value| value as f32).to_vec(), &[0.031250, -0.427083, 0.067708]));
}

#[test]
fn a_tokenizers_words_are_decoded() {
    let words = open_path(&odd_file("hf")).words;
    let shown: Vec<_> = words.ids().map(|id| words.label(id).shown).collect();
    assert_eq!(shown, ["!", "snib", "␣snib", "\\n", "\\xc3", "␣snïb", "<|stop|>"]);
}
