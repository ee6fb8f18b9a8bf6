//! TensorBoard's projector: a file of numbers, a file of labels, and perhaps a configuration that pairs them.

use std::io::Write;
use std::path::{Component, Path};

use super::word2vec_text;
use crate::error::{At, Error, Result};
use crate::formats::tensor::matrix::{Element, Matrix};
use crate::formats::tensor::npy;
use crate::formats::vocab::labels::Labels;
use crate::formats::{Content, Format, ReadOptions, archive};
use crate::input::Source;
use crate::job::Job;
use crate::model::Vectors;

pub const CONFIG: &str = "projector_config.pbtxt";

/// What the file of labels may be called, given the name of the file of numbers. firth writes the first.
pub fn metadata_names(tensor: &str) -> Vec<String> {
    let stem = Path::new(tensor).file_stem().and_then(|stem| stem.to_str()).unwrap_or(tensor).trim_end_matches(".tsv");
    let own = ["_metadata.tsv", npy::VOCABULARY_SUFFIX].map(|end| format!("{}{end}", stem.trim_end_matches("_tensor")));
    own.into_iter().chain(["metadata.tsv", "meta.tsv", "labels.tsv", "vocab.txt"].map(String::from)).collect()
}

/// Reads the embedding that a `projector_config.pbtxt` describes.
pub fn read_config(path: &Path, options: &ReadOptions, job: &Job) -> Result<Content> {
    let config = Source::File(path.into()).whole_text("projector configuration", 1 << 20, job)?;
    let values = |block: &str, key: &str| -> Vec<String> {
        let value = |line: &str| {
            Some(line.trim().strip_prefix(key)?.trim_start().strip_prefix(':')?.trim().trim_matches(['"', '\'']).into())
        };
        block.lines().filter_map(value).collect()
    };
    let blocks: Vec<_> =
        config.split("embeddings {").filter_map(|block| Some((values(block, "tensor_path").pop()?, block))).collect();
    let wanted = options.member.as_deref();
    let chosen: Vec<_> = blocks.iter().filter(|(tensor, _)| wanted.is_none_or(|wanted| wanted == tensor)).collect();
    let (tensor, block) = match chosen[..] {
        [only] => only,
        _ if blocks.is_empty() => {
            return Err(Error::new("the vectors are in a TensorFlow checkpoint, which firth does not read")
                .hint("in Python, with a name from tf.train.list_variables(FOLDER):\nnp.save(open('vectors.npy', 'xb'), tf.train.load_variable(FOLDER, NAME))\nthen open vectors.npy with --vocab metadata.tsv"));
        }
        _ => return Err(archive::choice("tensor", blocks.iter().map(|(tensor, _)| tensor.clone()).collect(), wanted)),
    };
    let named = |name: &String| {
        // It may name a path on the machine that wrote it, and must not lead to any file on this one.
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let inside = if is_inside { name.as_ref() } else { Path::new(name).file_name().unwrap_or_default() };
        let path = path.with_file_name(inside);
        if path.is_file() {
            Ok(path)
        } else {
            Err(Error::new(format!("it names {name}, which is missing")).hint("copy the whole folder"))
        }
    };
    let vocab =
        options.vocab.clone().map(Ok).or_else(|| values(block, "metadata_path").last().map(named)).transpose()?;
    let options = ReadOptions { format: Some(Format::Projector), vocab, member: None, ..options.clone() };
    let source = Source::File(named(tensor)?);
    let shape: Vec<u64> = values(block, "tensor_shape")
        .iter()
        .flat_map(|lengths| lengths.split(['[', ',', ']']))
        .filter_map(|length| length.trim().parse().ok())
        .collect();
    match shape[..] {
        [rows, dimensions] if tensor.ends_with(".bytes") => {
            let matrix = Matrix::new(&source.unpacked(job)?, Element::F32, rows, dimensions).at(&source)?;
            let labels = Labels::read(
                &Labels::find(&source, &[], &options, job)?.ok_or_else(npy::no_words)?,
                matrix.rows,
                &options,
                job,
            )?;
            Ok(matrix.with_labels(labels, Format::Projector, &options, job)?.into_content(&options))
        }
        _ => crate::formats::read_source(source, &options, job),
    }
}

/// Writes the file of numbers.
pub fn write(vectors: &Vectors, out: &mut dyn Write, job: &Job) -> Result<()> {
    word2vec_text::write_lines(vectors, out, job, |id, line| {
        vectors
            .row(id)
            .iter()
            .enumerate()
            .try_for_each(|(at, value)| write!(line, "{}{value}", if at == 0 { "" } else { "\t" }))
    })
}
