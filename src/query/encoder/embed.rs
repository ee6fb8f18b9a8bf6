//! `embed`: the lines of a file as a model.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::encoder::lines;
use crate::error::Result;
use crate::input::Source;
use crate::model::Provenance;
use crate::query::args::{ModelAnswer, OutputArgs, find_encoder};
use crate::query::{Context, Effects, Run};

/// Make a model with a point for each line of a file, with an encoder
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 embed questions.txt -o questions.firth"
)]
pub struct EmbedArgs {
    /// A sentence on each line, or - for standard input
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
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
        let lines = lines::read(&Source::named(&self.file, &cx.job)?, cx.reading.encoding, &cx.job)?;
        let encoder_name = entry.model.provenance.setting("encoder").unwrap_or(&entry.name);
        let provenance = Provenance::made_by("embedded lines").with("encoder", encoder_name);
        let model = lines::embed(lines, &*entry.encoder(&cx.job)?, link, provenance, &cx.job)?;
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
