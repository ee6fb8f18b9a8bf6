//! Detection, the refusals, compression and archives.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| firth_fuzz::read(bytes, None));
