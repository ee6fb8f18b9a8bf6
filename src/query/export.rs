//! Writing an answer that is on screen to a file.

use std::path::PathBuf;

use super::{Answer, Context, Effects, Outcome, Run};
use crate::error::{Error, Result};
use crate::formats::AtomicFile;
use crate::report::{Format, Printer, Report};

/// The width to which a table in a text file is laid out.
const TEXT_WIDTH: usize = 100;

/// An answer and the file for it, whose extension chooses the format.
pub struct Export {
    /// What to write.
    pub outcome: Outcome,
    /// Its picture as it is on screen, if it has one.
    pub plot: Option<crate::plot::Plot>,
    /// Where.
    pub file: PathBuf,
}

/// A file that was written.
pub struct Exported(pub PathBuf);

impl Run for Export {
    type Answer = Exported;

    fn run(&self, cx: &Context) -> Result<Exported> {
        let format = match &*self.file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "csv" => Format::Csv,
            "tsv" => Format::Tsv,
            "json" => Format::Json,
            "txt" => Format::Table,
            _ => {
                let error = Error::new("the extension names no format to export").at(self.file.display());
                return Err(error.hint("end the name in .csv, .tsv, .json or .txt"));
            }
        };
        let Outcome { answer, notes, .. } = &self.outcome;
        AtomicFile::new(&self.file, cx.force)?
            .write(|out| Ok(Printer::new(out, format, TEXT_WIDTH).print(&answer.report(), notes)?))?;
        Ok(Exported(self.file.clone()))
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}

impl Answer for Exported {
    fn report(&self) -> Report<'_> {
        Report::default().with("wrote", self.0.display().to_string())
    }
}
