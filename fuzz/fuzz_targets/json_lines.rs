//! JSON, as lines and as one document.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    firth_fuzz::read(bytes, Some(Format::JsonLines));
    firth_fuzz::read(bytes, Some(Format::Json));
});
