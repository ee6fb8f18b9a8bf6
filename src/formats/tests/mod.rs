//! Tests that go through `read` and `Destination`, and so cut across the formats.

mod collections;
mod columnar;
mod containers;
mod native;
mod odd_files;
mod pickles;
mod properties;
mod tables;
mod text;
mod tokenizers;

use std::path::{Path, PathBuf};

use super::*;
use crate::error::Result;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Model, Provenance, Vectors, Vocabulary};

fn open_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Content> {
    read_source(Source::held("file", bytes.as_ref().to_vec()), options, &Job::default())
}

fn loaded(content: Result<Content>) -> (Model, Vec<String>) {
    match content.unwrap() {
        Content::Model { model, notes, .. } => (model, notes),
        _ => panic!("not read as a model"),
    }
}

fn open(bytes: impl AsRef<[u8]>) -> (Model, Vec<String>) {
    loaded(open_with(bytes, &ReadOptions::default()))
}

fn open_path(path: &Path) -> Model {
    loaded(read(path, &ReadOptions::default(), &Job::default())).0
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    open_with(bytes, &ReadOptions::default()).err().map_or("no refusal".into(), |error| error.to_string())
}

fn words_of(words: &Vocabulary) -> Vec<String> {
    words.ids().map(|id| words.label(id).stored).collect()
}

fn values_of(model: &Model) -> Vec<f32> {
    model.vectors.as_ref().unwrap().rows(0..model.words.len()).into()
}

fn model_of<W: AsRef<[u8]>>(words: impl IntoIterator<Item = W>, dimensions: usize) -> Model {
    let words: Vocabulary = words.into_iter().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<f32> = (0..words.len() * dimensions).map(|_| random.f32() * 4.0 - 2.0).collect();
    Model::new(words, Provenance::default()).with_vectors(Vectors::new(values, dimensions))
}

fn odd_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/odd-files").join(name)
}

fn save(model: &Model, path: &Path) -> Result<Vec<String>> {
    Destination::new(path, None, true)?.write(model, &Job::default())
}
