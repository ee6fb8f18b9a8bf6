//! Where a new series of models goes: to a folder, into the explorer, or both.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use crate::error::{At, Error, Result};
use crate::formats::Destination;
use crate::model::Model;
use crate::query::{Answer, Context, Effects, Frontend};
use crate::report::{Report, Value};
use crate::text;
use crate::workspace::{Entry, SeriesId};

/// Where to write new models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct SeriesOutputArgs {
    /// The folder for a .firth file of each model; in the explorer it may be left out
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
}

impl SeriesOutputArgs {
    /// The effects of a command that makes a series.
    pub fn effects(&self) -> Effects {
        Effects { writes: self.output.is_some(), ..Effects::LONG }
    }

    /// Checks that models of these names will have somewhere to go, and makes the folder. Call it before the work.
    pub fn prepare(&self, mut names: Vec<String>, cx: &Context) -> Result<SeriesDelivery> {
        let Some(folder) = &self.output else {
            return match cx.frontend {
                Frontend::Explorer => Ok(SeriesDelivery { names, folder: None, files: Vec::new() }),
                _ => Err(Error::new("the new models have nowhere to go").hint("add -o FOLDER")),
            };
        };
        // A folder opens in the order of its names, which must be that of the series.
        if !names.is_sorted_by(|a, b| text::natural_key(a) < text::natural_key(b)) {
            names = names.iter().zip(1..).map(|(name, number)| format!("{number}-{name}")).collect();
        }
        let path = |name: &String| folder.join(format!("{}.firth", name.replace(['/', '\\'], "-")));
        let paths: Vec<PathBuf> = names.iter().map(path).collect();
        std::fs::create_dir_all(folder).at(folder.display())?;
        check_no_others(folder, &paths)?;
        let files = paths.iter().map(|path| cx.destination(path, None)).collect::<Result<_>>()?;
        Ok(SeriesDelivery { names, folder: Some(folder.clone()), files })
    }
}

/// Fails if a folder holds a `.firth` file that is not among those of a new series.
fn check_no_others(folder: &Path, series: &[PathBuf]) -> Result<()> {
    for other in folder.read_dir().at(folder.display())? {
        let other = other.at(folder.display())?.path();
        if other.extension().is_some_and(|end| end == "firth") && !series.contains(&other) {
            let error = Error::new("this model would open as a part of the new series").at(other.display());
            return Err(error.hint("choose another folder, or move it away"));
        }
    }
    Ok(())
}

/// A checked place for new models.
pub struct SeriesDelivery {
    names: Vec<String>,
    folder: Option<PathBuf>,
    files: Vec<Destination>,
}

impl SeriesDelivery {
    /// Writes the models if a folder was named, and opens them in the explorer. Each has some figures to report.
    pub fn deliver(self, models: Vec<(Model, Vec<(&'static str, Value)>)>, cx: &Context) -> Result<SeriesAnswer> {
        let paths: Vec<PathBuf> = self.files.iter().map(|file| file.path().into()).collect();
        let is_clear = || self.folder.as_ref().map_or(Ok(()), |folder| check_no_others(folder, &paths));
        let pairs = self.files.iter().zip(models.iter().map(|(model, _)| model));
        let folder = match Destination::write_all(pairs, is_clear, &cx.job) {
            Ok(notes) => {
                for note in notes {
                    cx.job.note(note);
                }
                self.folder
            }
            // The work is not lost for want of disk: the explorer keeps the models, to be saved elsewhere.
            Err(error) if cx.frontend == Frontend::Explorer => {
                cx.job.note(format!("not saved: {}", error.headline()));
                None
            }
            Err(error) => return Err(error),
        };
        let mut rows = Vec::new();
        let series = SeriesId::fresh();
        for (name, (model, figures)) in self.names.into_iter().zip(models) {
            rows.push([vec![("model", name.as_str().into()), ("words", model.words.len().into())], figures].concat());
            let entry = Entry { series: Some(series), ..Entry::unsaved(name, model) };
            cx.add_model(match &folder {
                Some(folder) => entry.saved(folder, paths.iter().chain([folder]).map(PathBuf::as_path)),
                None => entry,
            });
        }
        Ok(SeriesAnswer { rows, folder })
    }
}

/// Models that a command made.
pub struct SeriesAnswer {
    /// Each model's named figures. There are at least two models.
    rows: Vec<Vec<(&'static str, Value)>>,
    folder: Option<PathBuf>,
}

impl Answer for SeriesAnswer {
    fn report(&self) -> Report<'_> {
        let row = |row: usize| self.rows[row].iter().map(|(_, value)| value.clone()).collect();
        Report::numbered(self.rows[0].iter().map(|(name, _)| *name), self.rows.len(), row)
            .with("models", Value::List(self.rows.iter().map(|row| row[0].1.clone()).collect()))
            .with("folder", self.folder.as_ref().map(|folder| folder.display().to_string()))
    }
}
