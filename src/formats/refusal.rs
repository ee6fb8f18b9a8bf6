//! Files that firth knows but does not read, each refused by name with the way to convert it.

use std::sync::Arc;

use super::text::number;
use crate::error::{Error, Result};
use crate::input::Head;
use crate::input::zip::ZipMember;

/// Writes `words` and `vectors` from the user's own Python. The `x` makes it fail where the file exists.
const SAVE_ARRAYS: &str = "np.savez(open('vectors.npz', 'xb'), words=list(words), vectors=vectors)";

fn unread(what: &str) -> Error {
    Error::new(format!("this is {what}, which firth does not read"))
}

/// Advice to run a command. It writes only into a folder that it has just made, and so can overwrite nothing.
fn convert(command: &str) -> String {
    format!("convert it into a new folder, with its path in place of IN:\nmkdir converted && {command}")
}

fn python(code: &str) -> String {
    convert(&format!("python -c \"{code}\""))
}

/// A checkpoint's ids may be shifted from its SentencePiece model's, and only its tokenizer knows how.
pub fn sentencepiece_checkpoint() -> Error {
    unread("a SentencePiece model").hint(
        "make a tokenizer.json in a new folder, with the checkpoint's folder in place of IN:\n\
         mkdir converted && python -c \"import transformers as t; \
         t.AutoTokenizer.from_pretrained('IN').save_pretrained('converted')\"\n\
         then add --vocab converted/tokenizer.json",
    )
}

pub fn sentencepiece() -> Error {
    let advice = python(
        "import json, sentencepiece as s; p=s.SentencePieceProcessor(model_file='IN'); \
         json.dump([p.id_to_piece(i) for i in range(len(p))], open('converted/vocab.json', 'w'))",
    );
    unread("a SentencePiece model").hint(format!("{advice}\nthen open its matrix with --vocab converted/vocab.json"))
}

pub fn quantised_fasttext() -> Error {
    unread("a quantised fastText model (.ftz)").hint(python(
        "import fasttext, numpy as np; m=fasttext.load_model('IN'); \
         np.savez('converted/vectors.npz', words=m.words, vectors=[m[w] for w in m.words])",
    ))
}

/// The advice for a JSON document that is not read.
pub const JSON_SHAPES: &str =
    "firth reads a map from word to vector, or objects that have one each; for a checkpoint, open its folder";

fn json() -> Error {
    Error::new("this is JSON, and its start shows no vectors")
        .hint(format!("{JSON_SHAPES}\nif the vectors come later, add --as json"))
}

fn workbook() -> Error {
    unread("an office document").hint("save a sheet as CSV, or prose as plain text")
}

/// Whether text opens as a JSON object or list does, and as no vocabulary or prose would.
pub fn is_json(text: &[u8]) -> bool {
    let start: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    matches!(start[..], [b'{' | b'[', b'"', _] | [b'[', b'{', b'"'] | [b'[', b'[', b'"' | b'-' | b'0'..=b'9'])
        && text.iter().take(4096).any(|byte| b":,]".contains(byte))
        && serde_json::Deserializer::from_slice(text)
            .into_iter::<serde::de::IgnoredAny>()
            .next()
            .is_some_and(|first| first.err().is_none_or(|error| error.is_eof()))
}

/// Refuses a file whose first bytes name something that firth does not read.
pub fn by_signature(head: &Head) -> Result<()> {
    let bytes = &head.bytes[..];
    let start = head.text.trim_ascii_start().iter().take(16).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
    let mentions = |word: &[u8]| memchr::memmem::find(&bytes[..bytes.len().min(256)], word).is_some();
    Err(match bytes {
        [b'F', b'i', b'F', b'u', 0, ..] => unread("a finalfusion file")
            .hint(convert("finalfusion convert -f finalfusion -t textdims --unnormalize 'IN' converted/vectors.vec")),
        [0x89, b'H', b'D', b'F', ..] => unread("an HDF5 file").hint(format!("load it with h5py, then:\n{SAVE_ARRAYS}")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => workbook(),
        [b'P', b'K', 3, 4, ..] => unread("a zip archive inside another archive").hint("unpack the outer one"),
        [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', 0x1a, ..] => {
            unread("a 7z or RAR archive").hint(convert("7z x -oconverted 'IN'"))
        }
        [b'\n', _, b'\n', 5, ..] if mentions(b"<unk>") => sentencepiece(),
        _ if bytes.get(257..262) == Some(b"ustar") && bytes[..100].contains(&0) => {
            unread("a tar archive").hint(convert("tar xf 'IN' -C converted"))
        }
        _ if bytes.starts_with(b"%PDF-") => unread("a PDF").hint(convert("pdftotext 'IN' converted/text.txt")),
        _ if bytes.starts_with(b"SQLite format 3\0") => unread("an SQLite database, such as a Magnitude file")
            .hint("open the word2vec or GloVe file that it was made from, or export a table as CSV"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Error::new("this is a Git LFS pointer, not the file that it stands for")
                .hint("fetch the file: git lfs pull")
        }
        _ if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") => {
            Error::new("this is an HTML page, not a model: probably what a site sent in place of the file")
                .hint("download it again, from a link to the file itself; to count its words, use --as text")
        }
        _ if is_json(&head.text) => json(),
        _ if is_floret(head) => unread("a floret table of hashed n-grams with no words")
            .hint("open the .vec file that floret saved with it"),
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
pub fn by_members(members: &[Arc<ZipMember>]) -> Result<()> {
    let has = |end: &str| members.iter().any(|member| member.name().ends_with(end));
    if has("[Content_Types].xml") || has("META-INF/manifest.xml") { Err(workbook()) } else { Ok(()) }
}

/// The refusal for a file that is not text and has no signature. `known` names the formats that firth reads.
pub fn unknown_binary(head: &Head, known: &[&str]) -> Error {
    if is_bare_doubles(&head.bytes) {
        unread("a dump of bare numbers, such as GloVe's vectors.bin")
            .hint("open the vectors.txt that was saved with it")
    } else if starts_with_settings(&head.bytes) {
        Error::new("this is a binary file with no signature, perhaps a model from the earliest fastText")
            .hint("open its .vec file")
    } else if let Some(line) = line_with_nul(&head.text) {
        Error::new(format!("line {line} has a NUL byte, which text does not"))
            .hint(convert("tr -d '\\0' < 'IN' > converted/text.txt"))
    } else {
        let advice = "for UTF-16 text with no byte-order mark, add --encoding utf-16le";
        let reads = textwrap::fill(&format!("firth reads these: {}", known.join(", ")), 100);
        Error::new("this is a binary file of no format that firth knows").hint(format!("{reads}\n{advice}"))
    }
}

/// Whether a file starts with f64s of the size that a vector's numbers have.
fn is_bare_doubles(bytes: &[u8]) -> bool {
    let is_likely = |number: &[u8; 8]| (1e-9..1e3).contains(&f64::from_le_bytes(*number).abs());
    bytes.get(..256).is_some_and(|start| start.as_chunks().0.iter().all(is_likely))
}

/// Whether a file starts with a dozen small integers, as fastText's did before it had a signature.
fn starts_with_settings(bytes: &[u8]) -> bool {
    let Some(start) = bytes.get(..256) else { return false };
    !start.starts_with(&[0, 0]) && start.as_chunks().0.iter().take(12).all(|&field| u32::from_le_bytes(field) < 1 << 24)
}

/// The line of the first NUL, in what is otherwise text.
fn line_with_nul(text: &[u8]) -> Option<usize> {
    let at = memchr::memchr(0, text)?;
    let controls = text.iter().filter(|&&byte| byte < b'\t').count();
    let is_text = 20 * controls < text.len() && str::from_utf8(text).is_ok();
    is_text.then(|| memchr::memchr_iter(b'\n', &text[..at]).count() + 1)
}
