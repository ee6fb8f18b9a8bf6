//! A table with no vectors, alone and joined to a model.
#![no_main]

use firth::formats::{self, Content, ReadOptions};
use firth::input::Source;
use firth::job::Job;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let job = Job::default();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let _ = formats::read_table(file.path(), &ReadOptions::default(), &job);
    let options = ReadOptions { meta: Some(file.path().into()), ..ReadOptions::default() };
    for model in ["a 0.1 0.2\nb 0.3 0.4\n", "0.1\t0.2\n0.3\t0.4\n"] {
        if let Ok(Content::Model { model, .. }) = formats::read_source(Source::held("model", model), &options, &job) {
            let _ = formats::join_meta(model, &options, &job);
        }
    }
});
