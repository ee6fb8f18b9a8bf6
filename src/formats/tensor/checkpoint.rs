//! The table of token embeddings among a checkpoint's tensors, with its tokenizer. No other large tensor is read.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::element::Element;
use super::matrix::Matrix;
use super::named::Tensors;
use super::scales::Scales;
use crate::error::{At, Error, Result};
use crate::formats::errors::{bad_json, choice, cut_short};
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading, UNTIED_HEAD};
use crate::formats::rows::Rows;
use crate::formats::vocab::file::{self, RowKind};
use crate::formats::vocab::labels::Labels;
use crate::input::Source;
use crate::job::Job;

/// How the table's name ends, the likeliest first. Shape is no guide, since an output layer has the same.
const TABLES: [&str; 11] = [
    "shared.weight",
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "embed_in.weight",
    "tok_embeddings.weight",
    "token_embeddings.weight",
    "token_embedding.weight",
    "embeddings.weight",
    "embedding.weight",
    "embeddings",
];

/// How the name of a language model's output head ends.
const HEADS: [&str; 5] = [
    "lm_head.weight",
    "embed_out.weight",
    "lm_head.decoder.weight",
    "predictions.decoder.weight",
    "vocab_projector.weight",
];

/// The files that may hold the vocabulary, the best first. A `.model` file is tiktoken's or SentencePiece's.
const VOCABULARIES: [&str; 8] = [
    "tokenizer.json",
    "vocab.txt",
    "vocab.json",
    "qwen.tiktoken",
    "tiktoken.model",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
];

/// The JSON file that says which shard of a checkpoint has each tensor.
#[derive(Deserialize)]
pub struct ShardIndex {
    weight_map: BTreeMap<String, String>,
}

impl ShardIndex {
    pub fn read(source: &Source, job: &Job) -> Result<Self> {
        serde_json::from_slice(&source.unpacked(job)?).map_err(bad_json)
    }

    /// The name of the shard that holds the tensor `member`, or else the embedding table.
    pub fn shard_with(&self, member: Option<&str>) -> Result<&str> {
        let names: Vec<&str> = self.weight_map.keys().map(String::as_str).collect();
        let shard = &self.weight_map[choose(&names, member)?];
        if shard.contains(['/', '\\', ':']) {
            return Err(Error::new(format!("the index names a shard outside its folder: {shard}")));
        }
        Ok(shard)
    }

    fn tensors_outside(&self, shard: &str) -> Vec<&str> {
        self.weight_map.iter().filter(|(_, other)| *other != shard).map(|(tensor, _)| tensor.as_str()).collect()
    }
}

/// Reads a checkpoint's one file, or the one shard that an index called `index_name` says is needed.
///
/// `open` lists the tensors of a file in the checkpoint's format, which is called `title`.
pub fn read(
    reading: &Reading,
    title: &str,
    index_name: &str,
    open: fn(&Source, &Job) -> Result<Tensors>,
) -> Result<Loaded> {
    let &Reading { source, options, job, .. } = reading;
    if source.file_name() != index_name {
        return Shard { source, tensors: open(source, job)?, elsewhere: Vec::new(), job }.read(title, options);
    }
    let index = ShardIndex::read(source, job)?;
    let name = index.shard_with(options.member())?;
    let source = &source.beside(name).ok_or_else(|| {
        Error::new(format!("the embeddings are in {name}, which is missing"))
            .hint("download that shard; the others are not needed")
    })?;
    let tensors = open(source, job).at(source)?;
    Shard { source, tensors, elsewhere: index.tensors_outside(name), job }.read(title, options).at(source)
}

/// The error for a tensor whose type of number firth lacks.
pub(super) fn unknown_type(name: &str) -> Error {
    Error::new(format!("the tensor's type is {name}")).hint("open a copy of the model that is not quantised")
}

/// The tensor that was asked for, by its whole name or its end, or else the embedding table among some names.
fn choose<'a>(names: &[&'a str], wanted: Option<&str>) -> Result<&'a str> {
    if names.is_empty() {
        return Err(Error::new("none of the tensors is a matrix").hint("open the file that has the embeddings"));
    }
    let ending_in = |end: &str| -> Vec<&'a str> {
        let fits = |name: &&str| name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        names.iter().copied().filter(fits).collect()
    };
    let found = match wanted {
        Some(wanted) => {
            names.iter().find(|&&name| name == wanted).map_or_else(|| ending_in(wanted), |&name| vec![name])
        }
        None => TABLES.into_iter().map(ending_in).find(|found| !found.is_empty()).unwrap_or_else(|| names.into()),
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    match found[..] {
        [only] => Ok(only),
        [] => Err(choice("tensor", owned(names), wanted)),
        _ => Err(choice("tensor", owned(&found), None)),
    }
}

/// One file of a checkpoint.
struct Shard<'a> {
    source: &'a Source,
    tensors: Tensors,
    /// The names of the tensors in the checkpoint's other files.
    elsewhere: Vec<&'a str>,
    job: &'a Job,
}

impl Shard<'_> {
    fn read(&self, title: &str, options: &ReadOptions) -> Result<Loaded> {
        let name = self.table_name(options.member())?;
        let table = self.matrix(name)?.ok_or_else(cut_short)?;
        let sharing = if name == "embeddings" { SharedRows::of(self)? } else { None };
        let tokens = sharing.as_ref().and_then(|sharing| sharing.mapping.as_ref()).unwrap_or(&table).rows;
        let labels = file::read(&self.vocabulary(options)?, RowKind::Tokens, tokens, options, self.job)?;

        let scales = match table.element() {
            Element::I8 => Scales::of(name, &table, &self.all_names(), |name| self.matrix(name))?,
            _ => None,
        };
        let loaded = match (scales, sharing) {
            (Some(scales), _) => self.scaled(&table, &scales, labels, title, options)?,
            (None, Some(sharing)) => sharing.apply(&table, labels, title, self.job)?,
            (None, None) => table.with_labels(labels, title, options, self.job)?,
        };
        let loaded = loaded.with("tensor", name);
        Ok(match self.untied_head(name, &table) {
            Some(head) => loaded.with(UNTIED_HEAD, head),
            None => loaded,
        })
    }

    /// The name under which the wanted table is stored.
    fn table_name(&self, wanted: Option<&str>) -> Result<&str> {
        let aliases = &self.tensors.aliases;
        let names: Vec<&str> = self.tensors.matrix_names().chain(aliases.keys().map(String::as_str)).collect();
        let chosen = choose(&names, wanted)?;
        Ok(aliases.get(chosen).map_or(chosen, String::as_str))
    }

    fn all_names(&self) -> Vec<&str> {
        self.tensors.names().chain(self.elsewhere.iter().copied()).collect()
    }

    /// A tensor, or `None` if this file has none of that name.
    fn matrix(&self, name: &str) -> Result<Option<Matrix>> {
        self.tensors.get(name).map(|tensor| tensor.matrix(self.job)).transpose()
    }

    fn vocabulary(&self, options: &ReadOptions) -> Result<Source> {
        file::find(self.source, &VOCABULARIES.map(String::from), options, self.job)?.ok_or_else(|| {
            Error::new("there is no tokenizer.json, vocab.txt or vocab.json beside it")
                .hint("put one there, or name it with --vocab FILE")
        })
    }

    /// The name of the output head, if the checkpoint has one whose numbers are not those of the table `name`.
    fn untied_head(&self, name: &str, table: &Matrix) -> Option<&str> {
        let is_head = |other: &str| other == "output.weight" || HEADS.iter().any(|end| other.ends_with(end));
        let is_tied =
            |other: &str| other == name || matches!(self.matrix(other), Ok(Some(head)) if head.is_same_as(table));
        self.all_names().into_iter().find(|other| is_head(other) && !is_tied(other))
    }

    fn scaled(
        &self,
        table: &Matrix,
        scales: &Scales,
        mut labels: Labels,
        title: &str,
        options: &ReadOptions,
    ) -> Result<Loaded> {
        labels.words.truncate(options.wanted());
        let vector = |token: usize, out: &mut [f32]| {
            table.read_row(token, out);
            scales.apply(token, out);
        };
        let rows = Rows::computed(&labels.words, table.dimensions, self.job, vector, |rows| table.release(rows))?;
        Ok(labels.describe(rows.finish(title, Vec::new())?))
    }
}

/// model2vec's way to share rows between tokens: token `i` is row `mapping[i]` times `weights[i]`.
struct SharedRows {
    mapping: Option<Matrix>,
    weights: Option<Matrix>,
}

impl SharedRows {
    fn of(shard: &Shard) -> Result<Option<Self>> {
        let mapping = shard.matrix("mapping")?;
        let weights = shard.matrix("weights")?;
        Ok((mapping.is_some() || weights.is_some()).then_some(Self { mapping, weights }))
    }

    fn row_of(&self, token: usize) -> usize {
        self.mapping.as_ref().map_or(token, |mapping| item(mapping, token) as usize)
    }

    fn apply(&self, table: &Matrix, labels: Labels, title: &str, job: &Job) -> Result<Loaded> {
        let tokens = labels.words.len();
        let lacks_weights = self.weights.as_ref().is_some_and(|weights| weights.rows < tokens);
        if lacks_weights || (0..tokens).any(|token| self.row_of(token) >= table.rows) {
            let error = Error::new("the tensors mapping and weights do not fit the embeddings");
            return Err(error.hint("download it again"));
        }
        let vector = |token: usize, out: &mut [f32]| {
            table.read_row(self.row_of(token), out);
            let weight = self.weights.as_ref().map_or(1.0, |weights| item(weights, token));
            for value in out {
                *value *= weight;
            }
        };
        let rows = Rows::computed(&labels.words, table.dimensions, job, vector, drop)?;
        Ok(labels.describe(rows.finish(title, Vec::new())?))
    }
}

/// An item of a list, which is a matrix of one column.
fn item(list: &Matrix, place: usize) -> f32 {
    let mut value = [0.0];
    list.read_row(place, &mut value);
    value[0]
}
