//! CSV and TSV, as vectors, as counts and as the projector's numbers.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    firth_fuzz::read(bytes, Some(Format::Csv));
    firth_fuzz::read(bytes, Some(Format::Counts));
    firth_fuzz::read_pair(bytes, b"a\nb\n", Format::Projector);
});
