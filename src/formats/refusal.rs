//! Files that firth knows but does not read, each refused by name with the way to convert it.

use std::sync::Arc;

use super::detect::Head;
use super::number;
use crate::error::{Error, Result};
use crate::input::zip::Member;

const READS: &str =
    "firth reads word2vec, GloVe, fastText, NumPy, safetensors, GGUF, CSV, JSON Lines, its own .firth, and prose";

const FROM_GENSIM: &str =
    "import gensim; m=gensim.utils.SaveLoad.load('IN'); getattr(m,'wv',m).save_word2vec_format('out.vec')";

fn unread(what: &str) -> Error {
    Error::new(format!("this is {what}, which firth does not read"))
}

fn python(code: &str) -> String {
    format!("convert it, with its name in place of IN:\npython -c \"{code}\"")
}

fn never_run(what: &str, code: &str) -> Error {
    Error::new(format!("this is {what}, and firth never loads a pickle, since that can run any code"))
        .hint(format!("only if you trust the file, {}", python(code)))
}

pub(super) fn pickle() -> Error {
    Error::new("this is a Python pickle, and firth never loads one, since that can run any code")
        .hint("only if you trust the file, load it in Python, then: np.savez('out.npz', words=words, vectors=vectors)")
}

pub(super) fn gensim_part() -> Error {
    never_run("part of a gensim model, whose words are in the pickle beside it", FROM_GENSIM)
}

fn pytorch() -> Error {
    never_run(
        "a PyTorch checkpoint",
        "import torch, safetensors.torch as s; t=torch.load('IN', 'cpu', weights_only=True); \
         s.save_file({k: v.contiguous().clone() for k, v in t.items()}, 'model.safetensors')",
    )
}

pub(super) fn checkpoint_without_safetensors() -> Error {
    unread("a checkpoint with no model.safetensors")
        .hint(python("import transformers as t; t.AutoModel.from_pretrained('IN').save_pretrained('IN')"))
}

pub(super) fn sentencepiece() -> Error {
    Error::new("the vocabulary is a SentencePiece model, which firth does not read").hint(
        "make a tokenizer.json, with the checkpoint's folder in place of IN:\n\
         python -c \"import transformers as t; t.AutoTokenizer.from_pretrained('IN').save_pretrained('IN')\"",
    )
}

pub(super) fn spacy() -> Error {
    unread("a spaCy pipeline").hint(python(
        "import spacy, numpy as np; v=spacy.load('IN').vocab; k=v.vectors.key2row; \
         np.savez('out.npz', words=[v.strings[h] for h in k], vectors=v.vectors.data[list(k.values())])",
    ))
}

pub(super) fn quantised_fasttext() -> Error {
    unread("a quantised fastText model (.ftz)").hint(python(
        "import fasttext, numpy as np; m=fasttext.load_model('IN'); np.savez('out.npz', words=m.words, vectors=[m[w] for w in m.words])",
    ))
}

fn workbook() -> Error {
    unread("an office document").hint("save a sheet as CSV, or prose as plain text")
}

/// Whether text opens as a JSON object or list does, and as no vocabulary or prose would.
pub(super) fn is_json(text: &[u8]) -> bool {
    let start: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    matches!(start[..], [b'{' | b'[', b'"', _] | [b'[', b'{', b'"'] | [b'[', b'[', b'"' | b'-' | b'0'..=b'9'])
        && text.iter().take(4096).any(|byte| b":,]".contains(byte))
        && serde_json::Deserializer::from_slice(text)
            .into_iter::<serde::de::IgnoredAny>()
            .next()
            .is_some_and(|first| first.err().is_none_or(|error| error.is_eof()))
}

/// Refuses a file whose first bytes name something that firth does not read.
pub(super) fn by_signature(head: &Head) -> Result<()> {
    let bytes = &head.bytes[..];
    let start = head.text.trim_ascii_start().iter().take(16).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
    let mentions = |word: &[u8]| memchr::memmem::find(&bytes[..bytes.len().min(256)], word).is_some();
    Err(match bytes {
        [0x80, 2..=5, ..] if mentions(b"gensim") => never_run("a gensim pickle", FROM_GENSIM),
        [0x80, 2, 0x8a, 0x0a, 0x6c, 0xfc, ..] => pytorch(),
        [0x80, 2..=5, ..] => pickle(),
        [b'P', b'A', b'R', b'1', 0..32, ..] => unread("a Parquet file").hint(python(
            "import pyarrow.parquet as pq, numpy as np; t=pq.read_table('IN'); \
             np.savez('out.npz', words=t['word'].to_pylist(), vectors=t['embedding'].to_pylist())",
        )),
        [b'F', b'i', b'F', b'u', 0, ..] => unread("a finalfusion file")
            .hint("convert it, with its name in place of IN:\nfinalfusion convert -f finalfusion -t textdims --unnormalize IN out.vec"),
        [0x89, b'H', b'D', b'F', ..] => unread("an HDF5 file").hint("load it with h5py, then: np.savez('out.npz', words=words, vectors=vectors)"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => workbook(),
        [b'P', b'K', 3, 4, ..] => unread("a zip archive inside another archive").hint("unpack the outer one"),
        [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', 0x1a, ..] => unread("a 7z or RAR archive").hint("unpack it: 7z x FILE"),
        [b'\n', _, b'\n', 5, ..] if mentions(b"<unk>") => sentencepiece(),
        _ if bytes.get(257..262) == Some(b"ustar") && bytes[..100].contains(&0) => unread("a tar archive").hint("unpack it: tar xf FILE"),
        _ if bytes.starts_with(b"%PDF-") => unread("a PDF").hint("turn it into text: pdftotext FILE"),
        _ if bytes.starts_with(b"SQLite format 3\0") => unread("an SQLite database, such as a Magnitude file")
            .hint("open the word2vec or GloVe file that it was made from, or export a table as CSV"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Error::new("this is a Git LFS pointer, not the file that it stands for").hint("fetch the file: git lfs pull")
        }
        _ if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") => {
            Error::new("this is an HTML page, not a model: probably what a site sent in place of the file")
                .hint("download it again, from a link to the file itself; to count its words, use --as text")
        }
        _ if is_json(&head.text) => Error::new("this is JSON, but not an object with a label and a vector on each line")
            .hint("for a checkpoint, open its folder\nfor a list of objects: jq -c '.[]' FILE > out.jsonl\nfor firth's own JSON: jq -c '.rows[]' FILE > out.jsonl\nfor a map from word to vector: jq -c 'to_entries[]' FILE > out.jsonl"),
        _ if is_floret(head) => unread("a floret table of hashed n-grams with no words").hint("open the .vec file that floret saved with it"),
        _ => return Ok(()),
    })
}

fn is_floret(head: &Head) -> bool {
    head.lines().next().is_some_and(|(_, line)| {
        let fields: Vec<_> = line.splitn(9, |&byte| byte == b' ').collect();
        fields.len() == 8 && fields[6..] == [b"<", b">"] && fields[..6].iter().all(|field| number::is_numeral(field))
    })
}

/// Refuses a zip archive that is really another kind of file.
pub(super) fn by_members(members: &[Arc<Member>]) -> Result<()> {
    let has = |end: &str| members.iter().any(|member| member.name().ends_with(end));
    match () {
        () if has("/data.pkl") => Err(pytorch()),
        () if has("[Content_Types].xml") || has("META-INF/manifest.xml") => Err(workbook()),
        () if has("vocab/key2row") => Err(spacy()),
        () => Ok(()),
    }
}

/// The refusal for a file that is not text and has no signature.
pub(super) fn unknown_binary(head: &Head) -> Error {
    let start = &head.bytes[..head.bytes.len().min(256)];
    let is_double = |bytes: &[u8; 8]| (1e-9..1e3).contains(&f64::from_le_bytes(*bytes).abs());
    if start.len() == 256 && start.as_chunks().0.iter().all(is_double) {
        unread("a dump of bare numbers, such as GloVe's vectors.bin")
            .hint("open the vectors.txt that was saved with it")
    } else if start.len() == 256
        && start.as_chunks().0.iter().take(12).all(|&field| u32::from_le_bytes(field) < 1 << 24)
        && start[0..2] != [0, 0]
    {
        Error::new("this is a binary file with no signature, perhaps a model from the earliest fastText")
            .hint("open its .vec file")
    } else if let Some(at) = memchr::memchr(0, &head.text).filter(|_| {
        head.text.iter().filter(|&&byte| byte < 9).count() * 20 < head.text.len() && str::from_utf8(&head.text).is_ok()
    }) {
        let line = memchr::memchr_iter(b'\n', &head.text[..at]).count() + 1;
        Error::new(format!("line {line} has a NUL byte, which text does not"))
            .hint("remove it: tr -d '\\0' < FILE > out")
    } else {
        Error::new("this is a binary file of no format that firth knows")
            .hint(format!("{READS}\nfor UTF-16 text with no byte-order mark, add --encoding utf-16le"))
    }
}
