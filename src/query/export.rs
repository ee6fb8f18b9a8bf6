//! Writing an answer to a file: its rows as a table, or its picture as SVG.

use std::path::{Path, PathBuf};

use super::{Answer, Context, Effects, Outcome, Query, Run};
use crate::error::{Error, Result};
use crate::formats::AtomicFile;
use crate::plot::Plot;
use crate::plot::svg::{self, Recipe};
use crate::report::{Format, Printer, Report, Value};
use crate::workspace::Workspace;

/// The width to which a table in a text file is laid out.
const TEXT_WIDTH: usize = 100;

/// A checked place for an answer. Its extension chooses the format.
pub struct ExportFile {
    file: AtomicFile,
    /// The format of the rows, or `None` for the picture.
    rows: Option<Format>,
}

impl ExportFile {
    /// Checks that the file names a format and may be written. Call it before the work.
    pub fn new(path: &Path, force: bool) -> Result<Self> {
        let rows = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "json" => Some(Format::Json),
            "txt" => Some(Format::Table),
            "svg" => None,
            _ => {
                let error = Error::new("the extension names no format to export").at(path.display());
                return Err(
                    error.hint("end the name in .svg for the picture, or .csv, .tsv, .json or .txt for the rows")
                );
            }
        };
        Ok(Self { file: AtomicFile::new(path, force)?, rows })
    }

    /// Writes a query's answer. A `plot` takes the place of the answer's own.
    pub fn write(
        &self,
        query: &Query,
        answer: &dyn Answer,
        notes: &[String],
        plot: Option<Plot>,
        workspace: &Workspace,
    ) -> Result<()> {
        if let Some(format) = self.rows {
            return self.file.write(|out| Ok(Printer::new(out, format, TEXT_WIDTH).print(&answer.report(), notes)?));
        }
        let plot = plot.or_else(|| answer.plot()).ok_or_else(|| {
            Error::new("this answer has no picture")
                .hint("export its rows to a .csv file, or draw the words with `map`")
        })?;
        let figure = svg::document(&plot, &recipe(query, &answer.report(), notes, workspace)?);
        self.file.write(|out| Ok(out.write_all(figure.as_bytes())?))
    }
}

fn recipe(query: &Query, report: &Report, notes: &[String], workspace: &Workspace) -> Result<Recipe> {
    let settings = serde_json::json!({
        "firth": env!("CARGO_PKG_VERSION"),
        "model": workspace.current()?.name,
        "arguments": query,
        "summary": Value::record(report.summary().iter().cloned()),
        "notes": notes,
    });
    // No shell can open a model that is not saved, so then it is the explorer's command.
    let command = query.shell_command(workspace).unwrap_or_else(|_| format!(":{}", query.line()));
    Ok(Recipe { command, settings: settings.to_string() })
}

/// An answer that is on screen, and the file for it.
pub struct Export {
    /// What was asked.
    pub query: Query,
    /// The models that it was asked of.
    pub workspace: Workspace,
    /// What to write.
    pub outcome: Outcome,
    /// Its picture as it is on screen, if it has one.
    pub plot: Option<Plot>,
    /// Where.
    pub file: PathBuf,
}

/// A file that was written.
pub struct Exported(pub PathBuf);

impl Run for Export {
    type Answer = Exported;

    fn run(&self, cx: &Context) -> Result<Exported> {
        let Outcome { answer, notes, .. } = &self.outcome;
        ExportFile::new(&self.file, cx.force)?.write(
            &self.query,
            &**answer,
            notes,
            self.plot.clone(),
            &self.workspace,
        )?;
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
