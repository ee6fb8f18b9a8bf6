//! Every quantised type is compared with Python's gguf package in tests/peers/gguf_types.py.

use crate::error::Result;
use crate::formats::{Content, ReadOptions, read_source};
use crate::input::Source;
use crate::job::Job;
use crate::model::{Model, Term};

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
}

/// A file with a row of 32 values for each token, all in the same block.
fn file(tokens: &[&str], encoding: u32, block: &[u8]) -> Vec<u8> {
    let short = |number: u32| number.to_le_bytes().to_vec();
    let long = |number: usize| (number as u64).to_le_bytes().to_vec();
    let mut bytes = [
        [b"GGUF".into(), short(3), long(1), long(3)].concat(),
        [string("nested"), short(9), short(9), long(1), short(2), long(2), vec![0; 4]].concat(),
        [string("tokenizer.ggml.model"), short(8), string("gpt2")].concat(),
        [string("tokenizer.ggml.tokens"), short(9), short(8), long(tokens.len())].concat(),
        tokens.iter().flat_map(|token| string(token)).collect(),
        [string("token_embd.weight"), short(2), long(32), long(tokens.len()), short(encoding), long(0)].concat(),
    ]
    .concat();
    bytes.resize(bytes.len().next_multiple_of(32), 0);
    [bytes, block.repeat(tokens.len())].concat()
}

fn open(bytes: Vec<u8>) -> Result<Model> {
    match read_source(Source::held("file", bytes), &ReadOptions::default(), &Job::default())? {
        Content::Model { model, .. } => Ok(model),
        _ => Err(crate::Error::new("prose")),
    }
}

/// Q4_0 with a scale of 0.5, whose low nibbles count up from 0 and whose high nibbles are 15.
fn sample() -> Vec<u8> {
    file(&["cat", "Ġcat", "cat", "[PAD3]"], 2, &[0x00, 0x38].into_iter().chain(0xf0..=0xff).collect::<Vec<u8>>())
}

#[test]
fn tokens_keep_their_ids_and_their_rows_are_unpacked() {
    let model = open(sample()).unwrap();
    let id = model.words.find(&Term::bare("cat")).unwrap();
    let expected: Vec<f32> = (0..16u8).map(|low| 0.5 * (f32::from(low) - 8.0)).chain([3.5; 16]).collect();
    assert_eq!((id.row(), model.words.len()), (1, 3));
    assert_eq!(model.need_vectors().unwrap().row(id), expected);
}

#[test]
fn an_unknown_type_is_named() {
    assert!(open(file(&["a"], 16, &[0; 66])).err().unwrap().to_string().contains("type 16"));
}

#[test]
fn a_file_that_is_cut_is_refused_and_no_damage_panics() {
    let whole = sample();
    for at in 4..whole.len() {
        assert!(open(whole[..at].into()).is_err(), "cut at {at}");
        for byte in [0, 9, 0xff] {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            let _ = open(damaged);
        }
    }
}
