//! Where a new model goes: to a file, into the explorer, or both.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::formats::{Destination, Format};
use crate::model::Model;
use crate::query::{Answer, Context, Effects, Frontend};
use crate::report::{Report, Value};
use crate::text;
use crate::workspace::Entry;

/// Where to write a new model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct OutputArgs {
    /// The file to write, in the format that its extension names; in the explorer it may be left out
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl OutputArgs {
    /// The output in a command that a model keeps. The name that was given would make equal models' files differ.
    pub fn of_recipe() -> Self {
        Self { output: Some("model.firth".into()) }
    }

    /// The effects of a command that makes a model.
    pub fn effects(&self) -> Effects {
        Effects { writes: self.output.is_some(), ..Effects::LONG }
    }

    /// Checks that the model will have somewhere to go. Call it before the work.
    pub fn prepare(&self, cx: &Context) -> Result<Delivery> {
        if self.output.is_none() && cx.frontend != Frontend::Explorer {
            return Err(Error::new("the new model has nowhere to go").hint("add -o FILE.firth"));
        }
        Ok(Delivery(self.output.as_ref().map(|path| cx.destination(path, None)).transpose()?))
    }
}

/// A checked place for a new model.
pub struct Delivery(Option<Destination>);

impl Delivery {
    /// Whether a file was named that has room for counts beside vectors.
    pub fn holds_counts(&self) -> bool {
        self.0.as_ref().is_some_and(|destination| destination.format() == Format::Native)
    }

    /// Writes the model if a file was named, and opens it in the explorer under `name` or that of the file.
    pub fn deliver(self, name: &str, model: impl Into<Arc<Model>>, cx: &Context) -> Result<ModelAnswer> {
        let mut entry = Entry::unsaved(name, model);
        let mut file = None;
        if let Some(destination) = self.0 {
            match destination.write(&entry.model, &cx.job) {
                Ok(notes) => {
                    // A file that leaves parts out has not saved the model.
                    if destination.is_lossless() || notes.is_empty() {
                        entry = entry.saved(destination.path(), [destination.path()]);
                    }
                    entry.name =
                        destination.path().file_stem().map_or(entry.name, |stem| stem.to_string_lossy().into());
                    for note in notes {
                        cx.job.note(note);
                    }
                    file = Some(destination.path().to_owned());
                }
                // The work is not lost for want of disk: the explorer keeps the model, to be saved elsewhere.
                Err(error) if cx.frontend == Frontend::Explorer => {
                    cx.job.note(format!("not saved: {}", error.headline()))
                }
                Err(error) => return Err(error),
            }
        }
        cx.add_model(entry.clone());
        Ok(ModelAnswer { entry, file })
    }
}

/// A model that a command made or saved.
#[derive(Clone)]
pub struct ModelAnswer {
    /// The model and its name.
    pub entry: Entry,
    /// Where it was written.
    pub file: Option<PathBuf>,
}

impl ModelAnswer {
    /// The summary fields that say what was made and where it is.
    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        let model = &self.entry.model;
        let size = self.file.as_ref().and_then(|file| file.metadata().ok()).map(|metadata| text::size(metadata.len()));
        vec![
            ("model", self.entry.name.as_str().into()),
            ("words", model.words.len().into()),
            ("dimensions", model.vectors.as_ref().map(|vectors| vectors.dimensions()).into()),
            ("cells", model.counts.as_ref().map(|counts| counts.cells().stored()).into()),
            ("file", self.file.as_ref().map(|file| file.display().to_string()).into()),
            ("size", size.into()),
        ]
    }
}

impl Answer for ModelAnswer {
    fn report(&self) -> Report<'_> {
        Report::default().with_all(self.fields())
    }
}
