//! Pickles: plain ones, gensim's, both of PyTorch's layouts, and one as a matrix's words.
#![no_main]

use firth::formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Pickle, Format::Gensim, Format::PyTorch] {
        firth_fuzz::read(bytes, Some(format));
    }
    firth_fuzz::read_pair(b"0.1\t0.2\n0.3\t0.4\n", bytes, Format::Projector);
});
