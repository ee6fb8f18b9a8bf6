//! NumPy's `.npy` with a file of words, and `.npz`, which is a zip archive of arrays.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::array::{Array, MAGIC};
use crate::error::{At, Error, Result};
use crate::formats::binary::spacy;
use crate::formats::collection::matrix_rows;
use crate::formats::errors::{choice, no_words};
use crate::formats::pickle::{self, Pickle, gensim, plain};
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Holds, Sniff, VectorWriter, Writer};
use crate::formats::vocab::file::{self, RowKind, VOCABULARY_SUFFIX};
use crate::formats::vocab::labels::Labels;
use crate::input::sheet::is_label_name;
use crate::input::zip::ZipMember;
use crate::input::{Head, Source};
use crate::job::Job;
use crate::model::{Storage, Vectors, Vocabulary};

pub const SPEC: FormatSpec = FormatSpec {
    name: "npy",
    title: "NumPy",
    extensions: &["npy", "npz"],
    sniff: &[Sniff::Archive(is_npz), Sniff::Signature(|head| head.bytes.starts_with(MAGIC))],
    read: Some(read),
    write: Some(Writer {
        extensions: &["npy"],
        holds: Holds::Vectors(VectorWriter { write, words_file: Some(words_name), word_fault: file::tab_fault }),
    }),
};

/// What may follow a matrix's own name in the name of its file of words, the likeliest first.
const WORDS_SUFFIXES: [&str; 11] = [
    VOCABULARY_SUFFIX,
    ".vocab",
    "_vocab.txt",
    "-vocab.txt",
    ".words.txt",
    "_words.txt",
    ".vocab.json",
    ".vocab.pkl",
    "-vocab.pkl",
    ".txt",
    ".json",
];

/// What else that file may be called.
const WORDS_NAMES: [&str; 7] =
    ["vocab.txt", "vocab.json", "words.txt", "vocab.npy", "words.npy", "vocab.pkl", "tokenizer.json"];

fn is_npz(members: &[Arc<ZipMember>]) -> bool {
    !members.is_empty() && members.iter().all(|member| member.name().ends_with(".npy"))
}

fn read(reading: &Reading) -> Result<Loaded> {
    if reading.members.is_empty() { read_npy(reading) } else { read_npz(reading) }
}

fn read_npy(reading @ &Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let array = Array::open(source)?;
    // This is what `np.save` makes of a map from word to vector.
    if array.holds_objects() && array.tensor.shape.is_empty() {
        return plain::read_parsed(&Pickle::read(&array.tensor.bytes(job)?, 0, job)?, reading);
    }
    let matrix = array.matrix(job)?;
    let name = source.file_name();
    let stem = name.rsplit_once(".npy").map_or(&*name, |(stem, _)| stem);
    let own_names = WORDS_SUFFIXES.iter().map(|suffix| format!("{stem}{suffix}"));
    // HistWords keeps the words of `1990-w.npy` in `1990-vocab.pkl`.
    let of_period = stem.rsplit_once('-').map(|(period, _)| format!("{period}-vocab.pkl"));
    let names: Vec<String> = own_names.chain(of_period).chain(WORDS_NAMES.map(String::from)).collect();
    if options.vocab.is_none() && !file::needs_no_words(options) {
        check_is_no_part(source, stem)?;
    }
    let words = file::find(source, &names, options, job)?;
    let labels = file::labels(words, source, matrix.rows, options, job)?;
    matrix.with_labels(labels, SPEC.title, options, job)
}

/// Fails if an array belongs to a model of spaCy's or gensim's beside it, which has its words.
fn check_is_no_part(source: &Source, stem: &str) -> Result<()> {
    if source.file_name() == "vectors" && source.beside(spacy::KEYS).is_some() {
        return Err(Error::new("this is part of a spaCy pipeline").hint("open its folder"));
    }
    let has_own_words = WORDS_SUFFIXES.iter().any(|suffix| source.beside(&format!("{stem}{suffix}")).is_some());
    let is_gensims = |name: &&str| {
        source
            .beside(name)
            .and_then(|model| Head::of(&model, None).ok())
            .is_some_and(|head| gensim::has_signature(&head))
    };
    match stem.match_indices('.').map(|(dot, _)| &stem[..dot]).find(is_gensims).filter(|_| !has_own_words) {
        Some(model) => Err(Error::new("this is part of a gensim model").hint(format!("open {model}, beside it"))),
        None => Ok(()),
    }
}

/// An array of an `.npz`.
struct Member<'a> {
    name: &'a str,
    source: Source,
    array: Array,
}

/// Reads the matrix of an `.npz`, with the array of strings that is as long.
fn read_npz(&Reading { members, options, job, .. }: &Reading) -> Result<Loaded> {
    let mut arrays = Vec::new();
    for member in members {
        let source = Source::Member(member.clone());
        let array = Array::open(&source).at(&source)?;
        arrays.push(Member { name: member.name().trim_end_matches(".npy"), source, array });
    }
    let chosen = choose_matrix(&arrays, options.member())?;
    let matrix = chosen.array.matrix(job).at(&chosen.source)?;
    let labels = match options.vocab() {
        Some(path) => file::read(&Source::named(path, job)?, RowKind::Words, matrix.rows, options, job)?,
        None if file::needs_no_words(options) && !arrays.iter().any(|member| member.array.holds_strings()) => {
            file::without_words(&chosen.source, matrix.rows, options)?
        }
        None => words_among(&arrays, matrix.rows, job)?,
    };
    matrix.with_labels(labels, SPEC.title, options, job)
}

fn choose_matrix<'a>(arrays: &'a [Member], wanted: Option<&str>) -> Result<&'a Member<'a>> {
    // An array of objects may be a pickled matrix, and choosing it gives the advice for that.
    let may_be_matrix = |array: &Array| array.tensor.is_matrix() || (array.holds_objects() && !array.holds_strings());
    let matrices: Vec<&Member> = arrays.iter().filter(|member| may_be_matrix(&member.array)).collect();
    if matrices.is_empty() {
        return Err(Error::new("none of the arrays is a matrix").hint("save one with a row for each word"));
    }
    let wanted = wanted.map(|name| name.trim_end_matches(".npy"));
    let chosen: Vec<_> = matrices.iter().filter(|member| wanted.is_none_or(|wanted| wanted == member.name)).collect();
    match chosen[..] {
        [only] => Ok(only),
        _ => Err(choice("matrix", matrices.iter().map(|member| member.name.into()).collect(), wanted)),
    }
}

/// The array of strings that has an item for each row. Of several, one that is named as labels are comes first.
fn words_among(arrays: &[Member], rows: usize, job: &Job) -> Result<Labels> {
    let lists: Vec<&Member> = arrays.iter().filter(|member| member.array.holds_strings()).collect();
    let unlikeliness =
        |list: &&&Member| (list.array.tensor.shape[0] != rows as u64, !is_label_name(list.name.as_bytes()));
    let list = lists.iter().min_by_key(unlikeliness).ok_or_else(no_words)?;
    let words = pickle::strings_of(&list.array, job).at(&list.source)?;
    let mut labels = Labels::from(words).exactly(rows).at(&list.source)?;
    if lists.len() > 1 {
        labels.notes.push(format!("took the words from the array {}", list.name));
    }
    matrix_rows::of_labels(labels, &list.source)
}

fn words_name(matrix: &Path) -> String {
    format!("{}{VOCABULARY_SUFFIX}", matrix.file_stem().unwrap_or_default().display())
}

/// Writes the vectors in the precision that they have.
fn write(_: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    const VERSION: [u8; 2] = [1, 0];
    /// With what stands before it, this brings the data to byte 128.
    const HEADER_LENGTH: u16 = 118;

    let (descr, bytes) = match vectors.storage() {
        Storage::F32(values) => ("<f4", values.as_bytes()),
        Storage::F16(values) => ("<f2", values.as_bytes()),
    };
    let shape = format!("({}, {})", vectors.len(), vectors.dimensions());
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}");
    out.write_all(&[&MAGIC[..], &VERSION, &HEADER_LENGTH.to_le_bytes()].concat())?;
    writeln!(out, "{header:width$}", width = usize::from(HEADER_LENGTH) - 1)?;
    let row_bytes = (bytes.len() / vectors.len().max(1)).max(1);
    for rows in bytes.chunks(1024 * row_bytes) {
        out.write_all(rows)?;
        job.advance((rows.len() / row_bytes) as u64)?;
    }
    Ok(())
}
