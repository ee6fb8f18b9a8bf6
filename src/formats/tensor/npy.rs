//! NumPy's `.npy`, and `.npz`, which is a zip archive of them.

use std::io::{Read, Write};
use std::sync::Arc;

use regex::bytes::Regex;

use super::matrix::{Element, Matrix};
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::formats::vocab::labels::Labels;
use crate::formats::{Format, Loaded, ReadOptions, Reading, archive, cut_short, refusal};
use crate::input::Source;
use crate::input::zip::ZipMember;
use crate::job::Job;
use crate::model::{Storage, Vectors};

pub const MAGIC: &[u8; 6] = b"\x93NUMPY";

/// What firth adds to a matrix's name for the file of its words.
pub const VOCABULARY_SUFFIX: &str = ".vocab.txt";

/// What an array's header says.
struct Header {
    /// NumPy's name for the type, such as `<f4`.
    descr: String,
    column_major: bool,
    shape: Vec<u64>,
    /// Where the data starts.
    end: usize,
}

impl Header {
    fn of(source: &Source) -> Result<Self> {
        let mut start = Vec::new();
        source.open(&Job::default())?.take(1 << 16).read_to_end(&mut start)?;
        let (length, rest) = match start.strip_prefix(MAGIC) {
            Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            Some([2 | 3, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return Err(Error::new("this is not a NumPy array").hint("leave out --as to detect the format")),
        };
        let dictionary = rest.get(..length as usize).ok_or_else(cut_short)?;
        let field = |name: &str, value: &str| {
            let found = Regex::new(&format!(r#"(?-u)['"]{name}['"]\s*:\s*{value}"#)).ok()?.captures(dictionary)?;
            str::from_utf8(found.get(1)?.as_bytes()).ok()
        };
        let parse = || {
            // Python 2 wrote an L after each length.
            let lengths = field("shape", r"\(([^)]*)\)")?.split(',').map(|length| length.trim().trim_end_matches('L'));
            Some(Self {
                descr: field("descr", r#"['"]([^'"]*)"#)?.into(),
                column_major: field("fortran_order", "(True|False)")? == "True",
                shape: lengths
                    .filter(|length| !length.is_empty())
                    .map(|length| length.parse().ok())
                    .collect::<Option<_>>()?,
                end: start.len() - rest.len() + dictionary.len(),
            })
        };
        parse().ok_or_else(|| {
            Error::new("the array is of records, or its header is damaged").hint("save a plain array of numbers")
        })
    }

    fn data(&self, source: &Source, job: &Job) -> Result<Bytes> {
        if self.descr == "|O" {
            return Err(Error::new(
                "the array holds Python objects, which NumPy pickles, and firth never loads a pickle",
            )
            .hint("save the words with .astype(str), and the vectors with np.stack(...).astype('float32')"));
        }
        let file = source.unpacked(job)?;
        file.slice(self.end..file.len()).ok_or_else(cut_short)
    }

    fn holds_strings(&self) -> bool {
        self.shape.len() == 1 && ["<U", "|S", "|O"].iter().any(|start| self.descr.starts_with(start))
    }

    fn matrix(&self, source: &Source, job: &Job) -> Result<Matrix> {
        let data = self.data(source, job)?;
        let [rows, dimensions] = self.shape[..] else {
            return Err(Error::new(format!("the array's shape is {:?}", self.shape))
                .hint("save a matrix with one row for each word"));
        };
        let element = match &*self.descr {
            "<f2" => Element::F16,
            "<f4" => Element::F32,
            "<f8" => Element::F64,
            "|i1" => Element::I8,
            "<i4" => Element::I32,
            "<i8" => Element::I64,
            other => {
                return Err(Error::new(format!("the array's type is {other}")).hint("save it with .astype('float32')"));
            }
        };
        let mut matrix = Matrix::new(&data, element, rows, dimensions)?;
        matrix.column_major = self.column_major;
        Ok(matrix)
    }
}

/// The items of a one-dimensional array of strings.
pub fn strings(source: &Source, job: &Job) -> Result<Vec<Vec<u8>>> {
    let header = Header::of(source)?;
    let data = header.data(source, job)?;
    let is_unicode = header.descr.starts_with("<U");
    let length = header
        .descr
        .get(2..)
        .and_then(|length| length.parse::<u32>().ok())
        .filter(|&length| length > 0 && header.holds_strings());
    let size = length.ok_or_else(|| Error::new("the array is not a list of strings"))? as usize
        * if is_unicode { 4 } else { 1 };
    let all = usize::try_from(header.shape[0])
        .ok()
        .and_then(|count| data.get(..count.checked_mul(size)?))
        .ok_or_else(cut_short)?;
    let word = |item: &[u8]| {
        let letters = item
            .as_chunks()
            .0
            .iter()
            .map(|&code| char::from_u32(u32::from_le_bytes(code)).unwrap_or(char::REPLACEMENT_CHARACTER));
        let padded = if is_unicode { letters.collect::<String>().into_bytes() } else { item.into() };
        padded[..padded.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec()
    };
    Ok(all.chunks_exact(size).map(word).collect())
}

pub fn read(reading: &Reading) -> Result<Loaded> {
    let &Reading { source, options, job, .. } = reading;
    let matrix = Header::of(source)?.matrix(source, job)?;
    let name = source.file_name();
    let stem = name.rsplit_once(".npy").map_or(&*name, |(stem, _)| stem);
    let own = [
        VOCABULARY_SUFFIX,
        ".vocab",
        "_vocab.txt",
        "-vocab.txt",
        ".words.txt",
        "_words.txt",
        ".vocab.json",
        ".txt",
        ".json",
    ];
    let shared = ["vocab.txt", "vocab.json", "words.txt", "vocab.npy", "words.npy", "tokenizer.json"];
    let names: Vec<String> = own.iter().map(|end| format!("{stem}{end}")).chain(shared.map(String::from)).collect();
    let Some(vocabulary) = Labels::find(source, &names, options, job)? else {
        return Err(match stem.rsplit_once('.') {
            _ if source.beside("key2row").is_some() => refusal::spacy(),
            Some((_, "vectors" | "vectors_vocab" | "vectors_ngrams" | "syn0" | "syn1neg")) => refusal::gensim_part(),
            _ => no_words(),
        });
    };
    let labels = Labels::read(&vocabulary, matrix.rows, options, job)?;
    matrix.with_labels(labels, Format::Npy, options, job)
}

pub fn no_words() -> Error {
    Error::new("this is a matrix with no words").hint("name a file with one word for each row: --vocab FILE")
}

/// Reads the matrix of an `.npz`, with the array of strings that is as long.
pub fn read_arrays(members: &[Arc<ZipMember>], options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let mut arrays = Vec::new();
    for member in members {
        let source = Source::Member(member.clone());
        arrays.push((member.name().trim_end_matches(".npy"), Header::of(&source).at(&source)?, source));
    }
    let matrices: Vec<_> = arrays
        .iter()
        .filter(|(_, header, _)| header.shape.len() == 2 || header.descr == "|O" && !header.holds_strings())
        .collect();
    let wanted = options.member().map(|name| name.trim_end_matches(".npy"));
    let chosen: Vec<_> = matrices.iter().filter(|(name, ..)| wanted.is_none_or(|wanted| wanted == *name)).collect();
    let (_, header, source) = match chosen[..] {
        [only] => only,
        _ if matrices.is_empty() => {
            return Err(Error::new("none of the arrays is a matrix").hint("save one with a row for each word"));
        }
        _ => return Err(archive::choice("matrix", matrices.iter().map(|(name, ..)| (*name).into()).collect(), wanted)),
    };
    let matrix = header.matrix(source, job).at(source)?;
    let mut lists: Vec<_> = arrays.iter().filter(|(_, header, _)| header.holds_strings()).collect();
    lists.sort_by_key(|(name, header, _)| {
        (header.shape[0] != matrix.rows as u64, !crate::input::sheet::is_label_name(name.as_bytes()))
    });
    let labels = match (options.vocab(), lists.first()) {
        (Some(path), _) => Labels::read(&Source::named(path, job)?, matrix.rows, options, job)?,
        (None, Some((name, _, list))) => {
            let notes =
                (lists.len() > 1).then(|| format!("took the words from the array {name}")).into_iter().collect();
            Labels { notes, ..strings(list, job).and_then(|words| Labels::from(words).exactly(matrix.rows)).at(list)? }
        }
        (None, None) => return Err(no_words()),
    };
    matrix.with_labels(labels, Format::Npy, options, job)
}

/// Writes the vectors in the precision that they have.
pub fn write(vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    let (descr, bytes) = match vectors.storage() {
        Storage::F32(values) => ("<f4", values.as_bytes()),
        Storage::F16(values) => ("<f2", values.as_bytes()),
    };
    let header = format!(
        "{{'descr': '{descr}', 'fortran_order': False, 'shape': ({}, {}), }}",
        vectors.len(),
        vectors.dimensions()
    );
    // Version 1.0, and a header that brings the data to byte 128.
    out.write_all(&[MAGIC, &[1, 0, 118, 0][..], format!("{header:117}\n").as_bytes()].concat())?;
    let row = bytes.len() / vectors.len().max(1);
    for rows in bytes.chunks(1024 * row.max(1)) {
        out.write_all(rows)?;
        job.advance((rows.len() / row) as u64)?;
    }
    Ok(())
}
