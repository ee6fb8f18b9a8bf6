//! TensorBoard's projector: a file of numbers, a file of labels, and perhaps a configuration that pairs them.

use std::io::{BufRead, Write};
use std::path::{Component, Path, PathBuf};

use super::projector_config::{Embedding, choose, embeddings, is_json_config};
use super::{blocks, csv_vectors, number};
use crate::error::{At, Error, Result};
use crate::formats::collection::side_table;
use crate::formats::errors::no_words;
use crate::formats::format::has_extension;
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Holds, Sniff, VectorWriter, Writer};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::vocab::file;
use crate::input::sheet::{Separator, is_label_name};
use crate::input::{Head, Source};
use crate::job::Job;
use crate::model::{Vectors, Vocabulary};
use crate::text;

pub const CONFIG: &str = "projector_config.pbtxt";

/// How the name of a file of bare f32s ends.
const BYTES: &str = "bytes";

pub const SPEC: FormatSpec = FormatSpec {
    name: "projector",
    title: csv_vectors::PROJECTOR_TITLE,
    extensions: &["tsv"],
    sniff: &[
        Sniff::InFolder(CONFIG),
        Sniff::InFolder("projector_config.json"),
        Sniff::InFolder("tensors.tsv"),
        Sniff::InFolder("tensor.tsv"),
        Sniff::Named(CONFIG),
        Sniff::Extension(BYTES),
        Sniff::Signature(is_json_config),
        Sniff::Table(has_no_labels),
    ],
    read: Some(read),
    write: Some(Writer {
        extensions: &["tsv"],
        holds: Holds::Vectors(VectorWriter { write, words_file: Some(metadata_name), word_fault }),
    }),
};

/// Whether most lines start with a decimal, where a label would stand.
fn has_no_labels(head: &Head, _: Separator) -> bool {
    let starts_with_decimal = |line: &[u8]| {
        let first = line.trim_ascii_start().split(|&byte| byte == b' ').next().unwrap_or_default();
        first.contains(&b'.') && number::is_numeral(first)
    };
    2 * head.lines().filter(|(_, line)| starts_with_decimal(line)).count() > head.lines().count()
}

fn read(reading: &Reading) -> Result<Loaded> {
    let &Reading { source, head, options, job, .. } = reading;
    match source.path() {
        Some(config) if config.ends_with(CONFIG) || is_json_config(head) => {
            read_configured(config, choose(&embeddings(source, job)?, options.member())?, options, job)
        }
        Some(path) if has_extension(path, &[BYTES]) => read_bytes(path, reading),
        _ => csv_vectors::read(reading),
    }
}

/// Reads bare f32s, whose shape a configuration beside them gives, or else the number of their labels.
fn read_bytes(path: &Path, &Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    for config in [CONFIG, "projector_config.json"].into_iter().filter_map(|name| source.beside(name)) {
        let is_this = |embedding: &&Embedding| Path::new(&embedding.tensor_path).file_name() == path.file_name();
        if let Some(embedding) = embeddings(&config, job).at(&config)?.iter().find(is_this) {
            return read_configured(path, embedding, options, job);
        }
    }
    let words = file::find(source, &csv_vectors::metadata_names(&source.file_name()), options, job)?;
    let rows = match (&words, &options.meta) {
        (Some(words), _) => rows_in_metadata(words, options, job).at(words)?,
        (None, Some(table)) => side_table::open(table, None, options, job)?.len(),
        (None, None) => return Err(no_words().hint("name a file with a label for each row: --vocab FILE")),
    };
    let bytes = source.unpacked(job)?;
    if rows == 0 || !bytes.len().is_multiple_of(4 * rows) {
        let message =
            format!("{} do not divide into {} of f32s", text::plural(bytes.len(), "byte"), text::plural(rows, "row"));
        return Err(
            Error::new(message).hint("the labels need a line for each row, and a header only over several columns")
        );
    }
    let matrix = Matrix::new(&bytes, Element::F32, rows as u64, (bytes.len() / 4 / rows) as u64)?;
    matrix.with_labels(file::labels(words, source, rows, options, job)?, SPEC.title, options, job)
}

/// By the projector's rule, the first line is a header if it has several columns. People give one column one too.
fn rows_in_metadata(metadata: &Source, options: &ReadOptions, job: &Job) -> Result<usize> {
    let lines = metadata.open_text(options.encoding(), job)?.split(b'\n').collect::<Result<Vec<_>, _>>()?;
    let filled = lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1);
    let has_header = lines.first().is_some_and(|first| first.contains(&b'\t') || is_label_name(first));
    Ok(filled.saturating_sub(has_header.into()))
}

/// Reads an embedding that a configuration describes, whose files lie beside `config`.
fn read_configured(config: &Path, embedding: &Embedding, options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let vocab = match (&options.vocab, &embedding.metadata_path) {
        (None, Some(name)) => Some(beside(config, name)?),
        (given, _) => given.clone(),
    };
    let options = &ReadOptions { vocab, member: None, ..options.clone() };
    let source = &Source::File(beside(config, &embedding.tensor_path)?);
    if let [rows, dimensions] = embedding.shape[..]
        && embedding.tensor_path.ends_with(".bytes")
    {
        let matrix = Matrix::new(&source.unpacked(job)?, Element::F32, rows, dimensions).at(source)?;
        let metadata = file::find(source, &[], options, job)?;
        let labels = file::labels(metadata, source, matrix.rows, options, job)?;
        return matrix.with_labels(labels, SPEC.title, options, job);
    }
    let head = &Head::of(source, options.encoding).at(source)?;
    csv_vectors::read(&Reading { source, head, members: &[], options, job }).at(source)
}

/// The file that the configuration names. That may be a path on the machine that wrote it, and must not lead
/// outside the folder on this one.
fn beside(config: &Path, name: &str) -> Result<PathBuf> {
    let named = Path::new(name);
    let is_inside = named.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let path = config.with_file_name(if is_inside { named.as_os_str() } else { named.file_name().unwrap_or_default() });
    if !path.is_file() {
        return Err(Error::new(format!("it names {name}, which is missing")).hint("copy the whole folder"));
    }
    Ok(path)
}

fn metadata_name(tensor: &Path) -> String {
    csv_vectors::metadata_names(&tensor.file_name().unwrap_or_default().to_string_lossy()).swap_remove(0)
}

/// The projector takes a tab for the start of another column, and skips a blank label.
fn word_fault(word: &[u8]) -> Option<&'static str> {
    file::tab_fault(word).or_else(|| text::from_bytes(word).trim().is_empty().then_some("is blank"))
}

/// Writes the file of numbers.
fn write(_: &Vocabulary, vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    blocks::write_lines(vectors, out, job, |id, line| {
        let mut separator = "";
        for value in vectors.row(id).iter() {
            write!(line, "{separator}{value}")?;
            separator = "\t";
        }
        Ok(())
    })
}
