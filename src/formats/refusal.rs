//! Files that firth knows but does not read, each refused by name with the way to convert it.

use super::detect::Head;
use crate::error::{Error, Result};

const READS: &str =
    "firth reads word2vec, GloVe, fastText, NumPy, safetensors, CSV, JSON Lines, its own .firth, and prose";

fn convert(what: &str, python: &str) -> Error {
    Error::new(format!("this is {what}, which firth does not read"))
        .hint(format!("convert it, with its name in place of IN:\npython -c \"{python}\""))
}

pub(super) fn gensim_pickle() -> Error {
    Error::new("this is a gensim pickle, and firth never loads a pickle, since that can run any code").hint(
        "only if you trust the file, convert it, with its name in place of IN:\n\
         python -c \"import gensim; m=gensim.utils.SaveLoad.load('IN'); getattr(m,'wv',m).save_word2vec_format('out.vec')\"",
    )
}

/// Refuses a file whose first bytes name something that firth does not read.
pub(super) fn by_signature(head: &Head) -> Result<()> {
    let bytes = &head.bytes[..];
    let start = head.text.trim_ascii_start().iter().take(16).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
    let mentions = |word: &str| memchr::memmem::find(&bytes[..bytes.len().min(256)], word.as_bytes()).is_some();
    Err(match bytes {
        [0x80, 2..=5, ..] if mentions("gensim") => gensim_pickle(),
        [0x80, 2..=5, ..] => Error::new(
            "this is a Python pickle, and firth never loads one, since that can run any code",
        )
        .hint("only if you trust the file, load it in Python, then: np.savez('out.npz', words=words, vectors=vectors)"),
        [b'P', b'A', b'R', b'1', 0..32, ..] => convert(
            "a Parquet file",
            "import pyarrow.parquet as pq, numpy as np; t=pq.read_table('IN'); \
             np.savez('out.npz', words=t['word'].to_pylist(), vectors=t['embedding'].to_pylist())",
        ),
        _ if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") => {
            Error::new("this is an HTML page, not a model: probably what a site sent in place of the file")
                .hint("download it again, from a link to the file itself; to count its words, use --as text")
        }
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Error::new("this is a Git LFS pointer, not the file that it stands for")
                .hint("fetch the file: git lfs pull")
        }
        _ => return Ok(()),
    })
}

/// The refusal for a file that is not text and has no signature.
pub(super) fn unknown_binary(head: &Head) -> Error {
    let start = &head.bytes[..head.bytes.len().min(256)];
    if start.as_chunks().0.iter().all(|&[a, b]| (a == 0) != (b == 0)) && start.len() > 8 {
        return Error::new("this looks like UTF-16 text with no byte-order mark")
            .hint("say so with --encoding utf-16le, or --encoding utf-16be");
    }
    Error::new("this is a binary file of no format that firth knows").hint(READS)
}
