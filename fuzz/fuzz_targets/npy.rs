//! NumPy arrays, as the matrix and as its words.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    firth_fuzz::read_pair(bytes, b"a\nb\n", Format::Npy);
    firth_fuzz::read_pair(b"0.1\t0.2\n0.3\t0.4\n", bytes, Format::Projector);
});
