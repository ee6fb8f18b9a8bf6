//! `save`: a model to a file.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Serialize, Serializer};

use crate::analysis::graph;
use crate::analysis::map::{regions, umap};
use crate::error::{Error, Result};
use crate::formats::{Destination, Format, Precision};
use crate::job::Job;
use crate::math::umap::USUAL_SEED;
use crate::model::{Space, SpaceChoice, VectorSet};
use crate::query::args::{FilterArgs, ModelAnswer};
use crate::query::{Context, Effects, Run};
use crate::workspace::Entry;
use crate::{stamp, text};

/// Write the model to a file: .firth keeps all of it and opens at once
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth glove.txt save glove.firth\n  firth mine.firth save mine.vec\n  firth chunks.parquet save new.parquet --where \"year >= 1960\""
)]
pub struct SaveArgs {
    /// The file.
    #[arg(help = format!("The file. Its extension chooses the format: {}", Destination::extensions().join(", ")))]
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
    /// Work out the atlas and the graph of neighbours first, so that a .firth file has them at once
    #[arg(long)]
    pub atlas: bool,
    /// Which rows to write.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
}

impl SaveArgs {
    fn destination(&self, cx: &Context) -> Result<Destination> {
        let precision = match (self.half, self.int8) {
            (true, _) => Precision::Half,
            (_, true) => Precision::Int8,
            _ => Precision::Unchanged,
        };
        let destination = if self.filter == FilterArgs::default() && self.is_over_itself(cx) {
            Destination::new(&self.file, self.write_as, cx.force)?
        } else {
            cx.destination(&self.file, self.write_as)?
        };
        if self.atlas && destination.format() != Format::Native {
            return Err(Error::new("only a .firth file can hold an atlas").hint("name the file NAME.firth"));
        }
        destination.with_precision(precision)
    }

    /// The current model, or a new one of the rows that the filter admits.
    fn chosen_rows(&self, cx: &Context) -> Result<Entry> {
        let entry = cx.entry()?;
        let Some(filter) = self.filter.describe() else { return Ok(entry.clone()) };
        let words = &entry.model.words;
        let ids = self.filter.rows(words, &cx.job)?;
        cx.job.note(format!("wrote {} of {}", text::thousands(ids.len()), text::plural(words.len(), words.noun())));
        if words.scheme().is_tokenizer() {
            cx.job.note("the tokens are numbered afresh, so their ids are no longer the tokenizer's");
        }
        let mut model = entry.model.select(&ids)?;
        model.encoder = model.encoder.filter(|link| link.recipe.is_some());
        model.provenance = model.provenance.with("kept", filter);
        Ok(Entry::unsaved(self.file.file_stem().unwrap_or_default().to_string_lossy(), model))
    }

    /// Whether this saves a whole `.firth` file over itself, which is the one way for an input to be an output.
    fn is_over_itself(&self, cx: &Context) -> bool {
        let destination = Destination::new(&self.file, self.write_as, true);
        if !destination.is_ok_and(|to| to.format() == Format::Native) || !Destination::is_native_file(&self.file) {
            return false;
        }
        let is_target = |path: &Path| stamp::is_same_file(path, &self.file);
        // The shell asks once before it opens the models, of which the first is saved.
        let Ok(entry) = cx.workspace.current() else {
            return cx.reading.first.is_none() && cx.named_inputs().first().is_none_or(|first| is_target(first));
        };
        entry
            .origin
            .as_ref()
            .is_some_and(|origin| origin.options.first.is_none() && origin.spec.path().is_some_and(is_target))
    }
}

/// Works out whatever the space lacks of its graph and its atlas.
fn survey(space: &Space, job: &Job) -> Result<()> {
    graph::of(space, job)?;
    let seed = space.survey().layout().map_or(USUAL_SEED, |layout| layout.seed);
    umap::of(space, seed, job, |_| {})?;
    regions::of(space, seed, job).map(drop)
}

fn format_name<S: Serializer>(format: &Option<Format>, serializer: S) -> Result<S::Ok, S::Error> {
    format.map(|format| format.name()).serialize(serializer)
}

impl Run for SaveArgs {
    type Answer = ModelAnswer;

    fn run(&self, cx: &Context) -> Result<ModelAnswer> {
        let entry = self.chosen_rows(cx)?;
        let destination = self.destination(cx)?;
        if self.atlas {
            survey(&Space::new(&entry.model, SpaceChoice::Dense(VectorSet::Usual))?, &cx.job)?;
        }
        let left_out = destination.write(&entry.model, &cx.job)?;
        if (destination.is_lossless() || left_out.is_empty()) && entry.origin.is_none() {
            cx.add_model(entry.clone().saved(&self.file, [self.file.as_path()]));
        }
        for note in left_out {
            cx.job.note(note);
        }
        Ok(ModelAnswer { entry, file: Some(self.file.clone()) })
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.destination(cx).map(drop)
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}
