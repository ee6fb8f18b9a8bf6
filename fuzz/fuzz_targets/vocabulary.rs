//! Tokenizers and other files of words.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| firth_fuzz::read_pair(
    include_bytes!("../../tests/fixtures/odd-files/hf/model.safetensors"),
    bytes,
    Format::Safetensors
));
