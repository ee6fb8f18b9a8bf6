//! TensorBoard's projector: a file of numbers, a file of labels, and perhaps a configuration that pairs them.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::{blocks, csv_vectors, number};
use crate::error::{At, Error, Result};
use crate::formats::errors::{choice, no_words};
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Holds, Sniff, VectorWriter, Writer};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::vocab::file::{self, RowKind};
use crate::input::sheet::Separator;
use crate::input::{Head, Source};
use crate::job::Job;
use crate::model::{Vectors, Vocabulary};
use crate::text;

pub const CONFIG: &str = "projector_config.pbtxt";

pub const SPEC: FormatSpec = FormatSpec {
    name: "projector",
    title: csv_vectors::PROJECTOR_TITLE,
    extensions: &["tsv"],
    sniff: &[
        Sniff::InFolder(CONFIG),
        Sniff::InFolder("tensors.tsv"),
        Sniff::InFolder("tensor.tsv"),
        Sniff::Named(CONFIG),
        Sniff::Table(has_no_labels),
    ],
    read: Some(read),
    write: Some(Writer {
        extensions: &["tsv"],
        holds: Holds::Vectors(VectorWriter { write, words_file: Some(metadata_name), word_fault }),
    }),
};

const FROM_TENSORFLOW: &str = "in Python, with a name from tf.train.list_variables(FOLDER):\n\
    np.save(open('vectors.npy', 'xb'), tf.train.load_variable(FOLDER, NAME))\n\
    then open vectors.npy with --vocab metadata.tsv";

/// Whether most lines start with a decimal, where a label would stand.
fn has_no_labels(head: &Head, _: Separator) -> bool {
    let starts_with_decimal = |line: &[u8]| {
        let first = line.trim_ascii_start().split(|&byte| byte == b' ').next().unwrap_or_default();
        first.contains(&b'.') && number::is_numeral(first)
    };
    2 * head.lines().filter(|(_, line)| starts_with_decimal(line)).count() > head.lines().count()
}

fn read(reading: &Reading) -> Result<Loaded> {
    match reading.source.path().filter(|path| path.ends_with(CONFIG)) {
        Some(config) => read_configured(config, reading.options, reading.job),
        None => csv_vectors::read(reading),
    }
}

/// An `embeddings { … }` block of the configuration.
struct Embedding {
    tensor_path: String,
    metadata_path: Option<String>,
    shape: Vec<u64>,
}

impl Embedding {
    /// `None` for a block whose vectors are in a TensorFlow checkpoint.
    fn parse(block: &str) -> Option<Self> {
        let lengths = values(block, "tensor_shape").flat_map(|lengths| lengths.split(['[', ',', ']']));
        Some(Self {
            tensor_path: values(block, "tensor_path").last()?.into(),
            metadata_path: values(block, "metadata_path").last().map(String::from),
            shape: lengths.filter_map(|length| length.trim().parse().ok()).collect(),
        })
    }
}

/// The values of a block's `key: value` lines.
fn values<'a>(block: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    block.lines().filter_map(move |line| {
        let value = line.trim().strip_prefix(key)?.trim_start().strip_prefix(':')?;
        Some(value.trim().trim_matches(['"', '\'']))
    })
}

/// Reads the embedding that a `projector_config.pbtxt` describes.
fn read_configured(config: &Path, options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let text = Source::File(config.into()).whole_text("projector configuration", 1 << 20, job)?;
    let embeddings: Vec<Embedding> = text.split("embeddings {").filter_map(Embedding::parse).collect();
    let embedding = choose(&embeddings, options.member())?;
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
        let metadata = file::find(source, &[], options, job)?.ok_or_else(no_words)?;
        let labels = file::read(&metadata, RowKind::Words, matrix.rows, options, job)?;
        return matrix.with_labels(labels, SPEC.title, options, job);
    }
    let head = &Head::of(source, options.encoding).at(source)?;
    csv_vectors::read(&Reading { source, head, members: &[], options, job }).at(source)
}

fn choose<'a>(embeddings: &'a [Embedding], wanted: Option<&str>) -> Result<&'a Embedding> {
    if embeddings.is_empty() {
        let error = Error::new("the vectors are in a TensorFlow checkpoint, which firth does not read");
        return Err(error.hint(FROM_TENSORFLOW));
    }
    let is_wanted = |embedding: &&Embedding| wanted.is_none_or(|wanted| wanted == embedding.tensor_path);
    match embeddings.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => Err(choice("tensor", embeddings.iter().map(|embedding| embedding.tensor_path.clone()).collect(), wanted)),
    }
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
