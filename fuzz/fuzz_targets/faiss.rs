//! FAISS indexes.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| firth_fuzz::read(bytes, Some(Format::Faiss)));
