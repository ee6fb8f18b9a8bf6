//! `embed`: the lines of a file, or the rows of a table, as a model.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::encoder::{Encoder, lines, texts};
use crate::error::Result;
use crate::formats::ReadOptions;
use crate::input::Source;
use crate::job::Unit;
use crate::model::{EncoderLink, Model, Provenance, Recipe, Term, Vocabulary, WordId};
use crate::query::args::{EncodingArgs, ModelAnswer, OutputArgs, find_encoder};
use crate::query::{Context, Effects, Run};
use crate::{formats, text};

/// Make a model with a point for each line of a file or row of a table, with an encoder
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 embed questions.txt -o questions.firth\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 embed films.csv --text plot -o films.firth\n  firth hf:intfloat/e5-small-v2 embed notes.txt --prompt 'passage: ' -o notes.firth"
)]
pub struct EmbedArgs {
    /// A sentence on each line; a table, whose ids and columns are kept; or - for standard input
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// What to put before each text, such as 'passage: ' [default: the encoder's own for documents]
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<Term>,
    /// The table's column of texts
    #[arg(long, value_name = "COLUMN")]
    pub text: Option<String>,
    /// The table's column of ids, or `row` for the rows' numbers
    #[arg(long, value_name = "COLUMN")]
    pub id: Option<String>,
    /// How the file's bytes stand for letters.
    #[command(flatten)]
    #[serde(flatten)]
    pub decoding: EncodingArgs,
    /// Where the model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
}

impl EmbedArgs {
    fn rows(&self, cx: &Context) -> Result<Vocabulary> {
        let reading = ReadOptions {
            text: self.text.clone().or_else(|| cx.reading.text.clone()),
            id: self.id.clone().or_else(|| cx.reading.id.clone()),
            encoding: self.decoding.resolve(cx),
            ..cx.reading.clone()
        };
        if self.file.is_dir() {
            return formats::read_table(&self.file, &reading, &cx.job);
        }
        let source = Source::named(&self.file, &cx.job)?;
        if reading.id.is_some() || formats::is_table(&source, &reading)? {
            formats::read_table_source(&source, &reading, &cx.job)
        } else {
            lines::read(&source, reading.encoding, &cx.job)
        }
    }
}

/// What is embedded for a row. An id does not stand in for a missing text, as it does on screen.
fn text_of(rows: &Vocabulary, id: WordId) -> Cow<'_, str> {
    match rows.records().filter(|records| records.text_column().is_some()) {
        Some(records) => records.text(id).unwrap_or_default(),
        None => rows.text(id),
    }
}

impl Run for EmbedArgs {
    type Answer = ModelAnswer;

    fn run(&self, cx: &Context) -> Result<ModelAnswer> {
        let (entry, link) = find_encoder(&cx.workspace)?;
        let delivery = self.output.prepare(cx)?;
        cx.use_model(entry)?;
        let encoder = match link.recipe {
            // That entry's encoder is set to match its own rows.
            Some(Recipe::TokenMean) => Arc::new(Encoder::of(&EncoderLink::new(link.checkpoint.clone()), &cx.job)?),
            _ => entry.encoder(&cx.job)?,
        };
        let declared = &encoder.pipeline()?.prompts.document;
        let prompt = self.prompt.as_ref().map_or(declared, |prompt| &prompt.text);
        let rows = self.rows(cx)?;
        let noun = if rows.is_collection() { "rows" } else { "lines" };
        cx.job.begin("embedding", Some(rows.len() as u64), Unit::Items(noun));
        let vectors = texts::embed(rows.ids().map(|id| Ok(text_of(&rows, id).into())), &encoder, prompt, &cx.job)?;
        let mut empty = rows.ids().filter(|&id| text_of(&rows, id).is_empty());
        if let Some(first) = empty.next() {
            let (count, example) = (text::plural(1 + empty.count(), "row"), rows.label(first).term);
            cx.job.note(format!("embedded the empty text for {count} with none, such as {example}"));
        }

        let encoder_name = entry.model.provenance.setting("encoder").unwrap_or(&entry.name);
        let provenance = Provenance::made_by(format!("embedded {noun}")).with("encoder", encoder_name);
        let mut model = Model::new(rows, texts::describe(provenance, &encoder, prompt)?).with_vectors(vectors);
        model.encoder = Some(link.of_texts(prompt));
        let name =
            self.file.file_stem().filter(|stem| *stem != "-").map_or("lines".into(), |stem| stem.to_string_lossy());
        cx.job.note(format!("`find TEXT` searches these {noun} by meaning"));
        delivery.deliver(&name, model, cx)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.output.prepare(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
