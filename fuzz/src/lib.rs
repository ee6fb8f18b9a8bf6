//! What the fuzz targets share. Any bytes must give an error or a model that can be used, and never a panic.
//!
//!     cargo fuzz run --dev -s none TARGET -- -max_total_time=60
//!
//! Files that `firth save` wrote, and those in tests/fixtures, make good seeds in fuzz/corpus/TARGET.

use std::sync::Arc;

use firth::analysis::models::health::Health;
use firth::analysis::ranking;
use firth::formats::{self, Content, Format, ReadOptions};
use firth::input::Source;
use firth::job::Job;
use firth::model::{Space, WordId};

/// Reads bytes in a format, or in the one that they suggest.
pub fn read(bytes: &[u8], format: Option<Format>) {
    read_with(bytes, &ReadOptions { format, ..ReadOptions::default() });
}

/// Reads a bare matrix with its file of words.
pub fn read_pair(matrix: &[u8], vocabulary: &[u8], format: Format) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, vocabulary).unwrap();
    read_with(matrix, &ReadOptions { format: Some(format), vocab: Some(file.path().into()), ..ReadOptions::default() });
}

fn read_with(bytes: &[u8], options: &ReadOptions) {
    let job = Job::default();
    let Ok(Content::Model { model, .. }) = formats::read_source(Source::held("input", bytes.to_vec()), options, &job)
    else {
        return;
    };
    let model = Arc::new(model);
    for id in model.words.ids().take(20) {
        model.words.find(&model.words.label(id).term);
    }
    if let Some(subwords) = &model.subwords {
        subwords.compose(b"unknown");
    }
    ranking::nearest(&Space::of(&model).unwrap(), WordId(0), 3, &job).unwrap();
    Health::of(&model, &job).unwrap();
}
