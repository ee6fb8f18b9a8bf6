//! The table of token embeddings among a checkpoint's tensors, with its tokenizer. No other large tensor is read.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::element::Element;
use super::matrix::Matrix;
use super::named::Tensors;
use super::scales::Scales;
use super::table;
use crate::error::{At, Error, Result};
use crate::formats::collection::matrix_rows;
use crate::formats::errors::{bad_json, cut_short};
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading, UNTIED_HEAD};
use crate::formats::rows::Rows;
use crate::formats::vocab::file::{self, RowKind, VOCABULARY_SUFFIX};
use crate::formats::vocab::labels::Labels;
use crate::input::Source;
use crate::job::Job;

/// How the name of a language model's output head ends.
const HEADS: [&str; 5] = [
    "lm_head.weight",
    "embed_out.weight",
    "lm_head.decoder.weight",
    "predictions.decoder.weight",
    "vocab_projector.weight",
];

/// The files that may hold the vocabulary, the best first. A `.model` file is tiktoken's or SentencePiece's.
const VOCABULARIES: [&str; 9] = [
    "tokenizer.json",
    "vocab.txt",
    "vocab.json",
    "qwen.tiktoken",
    "tiktoken.model",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "vocab.pkl",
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
        let shard = &self.weight_map[table::choose(&names, member, |_, _| false)?];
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
        return read_whole(reading, title, open(source, job)?);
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

/// Reads the table among the tensors of a checkpoint that is one file.
pub fn read_whole(&Reading { source, options, job, .. }: &Reading, title: &str, tensors: Tensors) -> Result<Loaded> {
    Shard { source, tensors, elsewhere: Vec::new(), job }.read(title, options)
}

/// The error for a tensor whose type of number firth lacks.
pub fn unknown_type(name: &str) -> Error {
    Error::new(format!("the tensor's type is {name}")).hint("open a copy of the model that is not quantised")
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
        let labels = self.labels(tokens, options)?;

        let scales = match table.element() {
            Element::I8 => Scales::of(name, &table, &self.all_names(), |name| self.matrix(name))?,
            _ => None,
        };
        let loaded = match (scales, sharing) {
            (Some(scales), _) => self.scaled(&table, &scales, labels, title, options)?,
            (None, Some(sharing)) => sharing.apply(&table, labels, title, self.job)?,
            (None, None) => table.with_labels(labels, title, options, self.job)?,
        };
        let mut loaded = loaded.with("tensor", name);
        loaded.notes.extend(self.tensors.notes.iter().cloned());
        if table::is_adapter(self.tensors.names()) {
            loaded.notes.push(format!("this is a LoRA adapter; {name} is as stored, with none of its changes added"));
        }
        Ok(match self.untied_head(name, &table) {
            Some(head) => loaded.with(UNTIED_HEAD, head),
            None => loaded,
        })
    }

    /// The name under which the wanted table is stored.
    fn table_name(&self, wanted: Option<&str>) -> Result<&str> {
        let aliases = &self.tensors.aliases;
        let names: Vec<&str> = self.tensors.matrix_names().chain(aliases.keys().map(String::as_str)).collect();
        let stored = |name: &str| self.tensors.get(aliases.get(name).map_or(name, String::as_str));
        let are_tied = |a: &str, b: &str| stored(a).zip(stored(b)).is_some_and(|(a, b)| a.is_tied_to(b));
        let chosen = table::choose(&names, wanted, are_tied)?;
        Ok(aliases.get(chosen).map_or(chosen, String::as_str))
    }

    fn all_names(&self) -> Vec<&str> {
        self.tensors.names().chain(self.elsewhere.iter().copied()).collect()
    }

    /// A tensor, or `None` if this file has none of that name.
    fn matrix(&self, name: &str) -> Result<Option<Matrix>> {
        self.tensors.get(name).map(|tensor| tensor.matrix(self.job)).transpose()
    }

    /// The tokens of a table: from `--vocab`, from a list in the checkpoint itself, or from a file beside it.
    fn labels(&self, rows: usize, options: &ReadOptions) -> Result<Labels> {
        if options.vocab.is_none()
            && let Some(labels) = Labels::among(&self.tensors.word_lists, rows)
        {
            return matrix_rows::of_labels(labels.keeping_ids(false), self.source);
        }
        let own_name = Path::new(&self.source.file_name()).with_extension(&VOCABULARY_SUFFIX[1..]);
        let names: Vec<String> =
            VOCABULARIES.map(String::from).into_iter().chain([own_name.display().to_string()]).collect();
        match file::find(self.source, &names, options, self.job)? {
            Some(vocabulary) => file::read(&vocabulary, RowKind::Tokens, rows, options, self.job),
            None if file::needs_no_words(options) => file::without_words(self.source, rows, options),
            None => Err(Error::new("there is no tokenizer.json, vocab.txt or vocab.json beside it")
                .hint("put one there, or name it with --vocab FILE; or number the rows with --id row")),
        }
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
