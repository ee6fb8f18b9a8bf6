//! `save`: a model to a file.

use std::path::PathBuf;

use clap::Args;
use serde::{Serialize, Serializer};

use super::args::Made;
use super::{Context, Effects, Run};
use crate::error::Result;
use crate::formats::{Destination, Format, Precision};
use crate::workspace::Entry;

/// Write the model to a file: .firth keeps all of it and opens at once
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth glove.txt save glove.firth\n  firth mine.firth save mine.vec")]
pub struct Save {
    /// The file. Its extension chooses the format: .firth, .bin (word2vec), .vec or .txt (word2vec text), .npy,
    /// .tsv (projector)
    pub file: PathBuf,
    /// Write this format, whatever the extension
    #[arg(long = "as", value_name = "FORMAT")]
    #[serde(serialize_with = "format_name")]
    pub write_as: Option<Format>,
    /// Store a .firth file's vectors in 16 bits: half the size, to about three digits
    #[arg(long)]
    pub half: bool,
    /// Store a .firth file's vectors in 8 bits: a quarter of the size, with cosines to about three digits
    #[arg(long, conflicts_with = "half")]
    pub int8: bool,
}

impl Save {
    fn destination(&self, cx: &Context) -> Result<Destination> {
        let precision = match (self.half, self.int8) {
            (true, _) => Precision::Half,
            (_, true) => Precision::Int8,
            _ => Precision::Unchanged,
        };
        Destination::new(&self.file, self.write_as, cx.force)?.with_precision(precision)
    }
}

fn format_name<S: Serializer>(format: &Option<Format>, serializer: S) -> Result<S::Ok, S::Error> {
    format.map(|format| format.name()).serialize(serializer)
}

impl Run for Save {
    type Answer = Made;

    fn run(&self, cx: &Context) -> Result<Made> {
        let (entry, destination) = (cx.entry()?.clone(), self.destination(cx)?);
        let left_out = destination.write(&entry.model, &cx.job)?;
        if (destination.is_lossless() || left_out.is_empty()) && entry.origin.is_none() {
            cx.add_model(Entry { origin: Some(self.file.as_path().into()), ..entry.clone() });
        }
        left_out.into_iter().for_each(|note| cx.job.note(note));
        Ok(Made { entry, file: Some(self.file.clone()) })
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.destination(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}
