//! safetensors checkpoints.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| firth_fuzz::read_pair(
    bytes,
    include_bytes!("../../tests/fixtures/odd-files/hf/tokenizer.json"),
    Format::Safetensors
));
