//! `embed`: the lines of a file as a model.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::encoder::{Encoder, lines, texts};
use crate::error::Result;
use crate::input::Source;
use crate::job::Unit;
use crate::model::{EncoderLink, Model, Provenance, Recipe, Term};
use crate::query::args::{ModelAnswer, OutputArgs, find_encoder};
use crate::query::{Context, Effects, Run};

/// Make a model with a point for each line of a file, with an encoder
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 embed questions.txt -o questions.firth\n  firth hf:intfloat/e5-small-v2 embed notes.txt --prompt 'passage: ' -o notes.firth"
)]
pub struct EmbedArgs {
    /// A sentence on each line, or - for standard input
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// What to put before each line, such as 'passage: ' [default: the encoder's own for documents]
    #[arg(long, value_name = "TEXT")]
    pub prompt: Option<Term>,
    /// Where the model goes.
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputArgs,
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
        let lines = lines::read(&Source::named(&self.file, &cx.job)?, cx.reading.encoding, &cx.job)?;
        cx.job.begin("embedding", Some(lines.len() as u64), Unit::Items("lines"));
        let vectors = texts::embed(lines.ids().map(|id| Ok(lines.text(id).into())), &encoder, prompt, &cx.job)?;

        let encoder_name = entry.model.provenance.setting("encoder").unwrap_or(&entry.name);
        let provenance = Provenance::made_by("embedded lines").with("encoder", encoder_name);
        let mut model = Model::new(lines, texts::describe(provenance, &encoder, prompt)?).with_vectors(vectors);
        model.encoder = Some(link.of_texts(prompt));
        let name =
            self.file.file_stem().filter(|stem| *stem != "-").map_or("lines".into(), |stem| stem.to_string_lossy());
        cx.job.note("`find TEXT` searches these lines by meaning");
        delivery.deliver(&name, model, cx)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.output.prepare(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        self.output.effects()
    }
}
