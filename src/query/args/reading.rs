//! The options for reading models.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::{at_least_one, encoding};
use crate::formats::{Format, ReadOptions};

/// How to read models.
#[derive(Clone, Debug, Default, Args)]
pub struct ReadingArgs {
    /// Read as this format, whatever the content suggests
    #[arg(long = "as", id = "read_as", value_name = "FORMAT", help_heading = "Reading models")]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name())).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,
    /// The words for a matrix that has none
    #[arg(long, value_name = "FILE", help_heading = "Reading models")]
    pub vocab: Option<PathBuf>,
    /// Which file of an archive, or which tensor
    #[arg(long, value_name = "NAME", help_heading = "Reading models")]
    pub member: Option<String>,
    /// A table's column of ids, or `row` for the rows' numbers
    #[arg(long = "id", id = "id_column", value_name = "COLUMN", help_heading = "Reading models")]
    pub id: Option<String>,
    /// A table's column of texts
    #[arg(long = "text", id = "text_column", value_name = "COLUMN", help_heading = "Reading models")]
    pub text: Option<String>,
    /// A table's column of vectors; a nested one is outer.inner
    #[arg(long = "vector", id = "vector_column", value_name = "COLUMN", help_heading = "Reading models")]
    pub vector: Option<String>,
    /// Join a table's columns to the model, by id or in order
    #[arg(long, value_name = "FILE", help_heading = "Reading models")]
    pub meta: Option<PathBuf>,
    /// Read only the first N words
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = "Reading models")]
    pub first: Option<usize>,
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = encoding::labelled, help_heading = "Reading models")]
    pub encoding: Option<&'static Encoding>,
    /// Ask the hub for the newest version of an hf: model, in place of the one in the cache
    #[arg(long, help_heading = "Reading models")]
    pub refresh: bool,
}

impl ReadingArgs {
    /// The options as the readers take them.
    pub fn options(&self) -> ReadOptions {
        let Self { format, vocab, member, id, text, vector, meta, first, encoding, refresh } = self.clone();
        ReadOptions {
            format,
            vocab,
            member,
            id,
            text,
            vector,
            meta,
            first,
            encoding,
            refresh,
            ..ReadOptions::default()
        }
    }

    /// The words of a command line that give these options. `--refresh` is left out, since it is done once.
    pub fn words(options: &ReadOptions) -> Vec<String> {
        let options = [
            ("--as", options.format.map(|format| format.name().into())),
            ("--vocab", options.vocab.as_ref().map(|path| path.display().to_string())),
            ("--member", options.member.clone()),
            ("--id", options.id.clone()),
            ("--text", options.text.clone()),
            ("--vector", options.vector.clone()),
            ("--meta", options.meta.as_ref().map(|path| path.display().to_string())),
            ("--first", options.first.map(|first| first.to_string())),
            ("--encoding", options.encoding.map(|encoding| encoding.name().into())),
        ];
        options.into_iter().filter_map(|(name, value)| Some([name.into(), value?])).flatten().collect()
    }
}
