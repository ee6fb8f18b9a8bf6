//! Writing an answer to a file: its rows as a table, or its picture as SVG.

use std::path::{Path, PathBuf};

use super::args::{DEFAULT_ROWS, Fields, SKIMMED_ROWS};
use super::compare::keyness::KeynessArgs;
use super::counts::collocations::CollocationsArgs;
use super::counts::concordance::ConcordanceArgs;
use super::models::columns::ColumnsArgs;
use super::sharing::{self, SharedNames};
use super::words::search::SearchArgs;
use super::words::similarity::SimilarityArgs;
use super::{Answer, Context, Effects, Outcome, Query, Run};
use crate::error::{Error, Result};
use crate::formats::AtomicFile;
use crate::plot::Plot;
use crate::plot::grid::Grid;
use crate::plot::svg::{self, Recipe};
use crate::report::{OutputFormat, Printer, Report, Value};
use crate::text;
use crate::workspace::{Entry, Workspace};

/// The width to which a table in a text file is laid out.
const TEXT_WIDTH: usize = 100;

/// The most lines of a concordance that are listed or written when no number is asked for.
pub const MAX_LINES: usize = 100_000;

/// The most cells in a figure of rows and columns.
const MAX_FIGURE_CELLS: usize = 20_000;

/// Where `--title` may be given.
pub const TITLE_IS_FOR: &str = "it is for an .svg figure, or a table in Markdown or LaTeX";

/// A checked place for an answer. Its extension chooses the format.
pub struct ExportFile {
    file: AtomicFile,
    /// The format of the rows, or `None` for the picture.
    rows: Option<OutputFormat>,
    folder: PathBuf,
    /// The columns of a collection to give beside each row.
    fields: Vec<String>,
    /// What stands over a figure or a table, in place of its own title.
    title: Option<String>,
}

impl ExportFile {
    /// Checks that the file names a format and may be written. Call it before the work.
    pub fn new(path: &Path, cx: &Context) -> Result<Self> {
        let rows = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "csv" => Some(OutputFormat::Csv),
            "tsv" => Some(OutputFormat::Tsv),
            "json" => Some(OutputFormat::Json),
            "txt" => Some(OutputFormat::Table),
            "md" => Some(OutputFormat::Markdown),
            "tex" => Some(OutputFormat::Latex),
            "svg" => None,
            _ => {
                let error = Error::new("the extension names no format to export").at(path.display());
                return Err(error.hint(
                    "end the name in .svg for the picture, or .csv, .tsv, .json, .txt, .md or .tex for the rows",
                ));
            }
        };
        let folder = path.parent().unwrap_or(path).into();
        Self { file: cx.output_file(path)?, rows, folder, fields: Vec::new(), title: None }.titled(cx.title.clone())
    }

    /// This file with a title, if its format has a place for one.
    fn titled(self, title: Option<String>) -> Result<Self> {
        if title.is_some() && self.rows.is_some_and(|format| !format.takes_title()) {
            return Err(Error::new("--title has no effect here").hint(TITLE_IS_FOR));
        }
        Ok(Self { title, ..self })
    }

    /// This file, with some columns of a collection beside each row.
    #[must_use]
    pub fn with_fields(self, fields: &[String]) -> Self {
        Self { fields: fields.into(), ..self }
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
            let report = answer.report().with_records(&self.fields)?;
            return self.file.write(|out| {
                Printer::new(out, format, TEXT_WIDTH).titled(self.title.clone()).print(&report, notes)?;
                // Rows are read from the model only as they are printed.
                workspace.current().map_or(Ok(()), |entry| entry.model.check_unchanged())
            });
        }
        let files = sharing::files_of(workspace).into_iter().chain(query.files());
        let names = SharedNames::new(files, &self.folder);
        let recipe = recipe(query, &answer.report(), notes, workspace, &names)?;
        let title = |own: String| self.title.as_ref().map_or(own, |title| text::escape(title).into());
        let figure = if let Some(grid) = answer.grid() {
            if grid.rows.len() * grid.header.len() > MAX_FIGURE_CELLS {
                let message = format!("a figure has at most {} cells", text::thousands(MAX_FIGURE_CELLS));
                return Err(Error::new(message).hint("ask for fewer rows, or export them to a .csv file"));
            }
            svg::grid::document(&Grid { title: title(grid.title), ..grid }, &recipe)
        } else {
            let plot = plot.or_else(|| answer.plot()).ok_or_else(|| {
                Error::new("this answer has no picture")
                    .hint("export its rows to a .csv file, or draw the words with `map`")
            })?;
            svg::document(&Plot { title: title(plot.title), ..plot }, &recipe)
        };
        self.file.write(|out| Ok(out.write_all(figure.as_bytes())?))
    }
}

fn recipe(
    query: &Query,
    report: &Report,
    notes: &[String],
    workspace: &Workspace,
    names: &SharedNames,
) -> Result<Recipe> {
    let models = if query.compares_models() { workspace.entries() } else { std::slice::from_ref(workspace.current()?) };
    let origin = |entry: &Entry| {
        let command = entry.model.provenance.setting("command");
        serde_json::json!({ "model": entry.name, "command": command, "methods": entry.model.methods_paragraph() })
    };
    let mut settings = serde_json::json!({
        "firth": env!("CARGO_PKG_VERSION"),
        "model": workspace.current()?.name,
        "made": models.iter().map(origin).collect::<Vec<_>>(),
        "arguments": query,
        "summary": Value::record(report.summary().iter().cloned()),
        "notes": notes,
    });
    hide_folders(&mut settings, names);
    let rename = |file: &Path| names.of(file);
    // No shell can open a model that is not saved, so then it is the explorer's command.
    let command =
        query.shell_command_naming(workspace, &rename).unwrap_or_else(|_| format!(":{}", query.line_naming(&rename)));
    Ok(Recipe { command, settings: settings.to_string() })
}

fn hide_folders(json: &mut serde_json::Value, names: &SharedNames) {
    match json {
        serde_json::Value::String(text) => *text = names.in_text(text),
        serde_json::Value::Array(items) => items.iter_mut().for_each(|item| hide_folders(item, names)),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| hide_folders(field, names)),
        _ => {}
    }
}

impl Query {
    /// The query for every row, if its rows come to an end and no number of them was asked for.
    pub fn for_all_rows(&self) -> Option<Self> {
        match self.clone() {
            Self::Search(query) if query.k == SKIMMED_ROWS => Some(SearchArgs { k: usize::MAX, ..query }.into()),
            Self::Columns(query) if query.k == SKIMMED_ROWS => Some(ColumnsArgs { k: usize::MAX, ..query }.into()),
            Self::Similarity(query) if query.k == DEFAULT_ROWS => {
                Some(SimilarityArgs { k: usize::MAX, ..query }.into())
            }
            Self::Collocations(query) if query.k == SKIMMED_ROWS => {
                Some(CollocationsArgs { k: usize::MAX, ..query }.into())
            }
            Self::Keyness(query) if query.k == SKIMMED_ROWS => Some(KeynessArgs { k: usize::MAX, ..query }.into()),
            Self::Concordance(query) if query.k == SKIMMED_ROWS => {
                Some(ConcordanceArgs { k: MAX_LINES, ..query }.into())
            }
            _ => None,
        }
    }
}

/// How many rows an answer has, and of what they are only the first: "the first 20 of 1,794 rows".
pub fn extent(query: &Query, report: &Report) -> String {
    const MORE: &str = "-k sets how many";
    let field = |name: &str| report.summary().iter().find(|(known, _)| *known == name).map(|(_, value)| value);
    let rows = text::plural(report.len().max(1), "row");
    match (query, field("matches").or(field("shared_contexts"))) {
        (_, Some(&Value::Whole(all))) if all > report.len() as u64 => {
            format!("the first {} of {} rows; {MORE}", text::thousands(report.len()), text::thousands(all))
        }
        (Query::Concordance(_), _) if field("complete") == Some(&Value::Flag(false)) => {
            format!("the first {rows} of more; {MORE}")
        }
        (Query::Neighbours(_) | Query::Analogy(_) | Query::Gap(_) | Query::Find(_), _) => {
            format!("the first {rows} of the ranking; {MORE}")
        }
        // Markdown and LaTeX set these as grids, with several to a row.
        (Query::Table(_), _) => text::plural(report.len(), "cell"),
        (Query::Compare(_), _) => text::plural(report.len(), "neighbour"),
        _ => rows,
    }
}

/// An answer that is on screen, perhaps with only the first of its rows.
pub struct OnScreen {
    /// What was asked.
    pub query: Query,
    /// The models that it was asked of.
    pub workspace: Workspace,
    /// What came of it.
    pub outcome: Outcome,
    /// The query for every row, if there are more to be had.
    pub all_rows: Option<Query>,
    /// The columns of a collection that go with the rows.
    pub fields: Fields,
}

impl OnScreen {
    /// The answer with every row.
    pub fn in_full(&self, cx: &Context) -> Result<Outcome> {
        match &self.all_rows {
            Some(query) => query.run(&Context::new(self.workspace.clone(), cx.job.clone())),
            None => Ok(self.outcome.clone()),
        }
    }
}

/// An answer that is on screen, and the file for it.
pub struct ExportArgs {
    /// What to write.
    pub shown: OnScreen,
    /// Its picture as it is on screen, if it has one.
    pub plot: Option<Plot>,
    /// The query for a figure, if that is not the one on screen.
    pub figure_rows: Option<Query>,
    /// Where.
    pub file: PathBuf,
    /// The title that was asked for.
    pub title: Option<String>,
}

/// A file that was written.
pub struct ExportAnswer(pub PathBuf);

impl Run for ExportArgs {
    type Answer = ExportAnswer;

    fn run(&self, cx: &Context) -> Result<ExportAnswer> {
        let OnScreen { query, workspace, .. } = &self.shown;
        cx.name_inputs(query.inputs());
        cx.use_model(workspace.current()?)?;
        let file = ExportFile::new(&self.file, cx)?.titled(self.title.clone())?;
        let figure_rows = self.figure_rows.as_ref().filter(|_| file.rows.is_none());
        let Outcome { answer, notes, .. } = match figure_rows {
            Some(query) => query.run(&Context::new(workspace.clone(), cx.job.clone()))?,
            None if file.rows.is_some() => self.shown.in_full(cx)?,
            None => self.shown.outcome.clone(),
        };
        let query = figure_rows.unwrap_or(query);
        let file = file.with_fields(&self.shown.fields.names_for(&answer.report()));
        file.write(query, &*answer, &notes, self.plot.clone(), workspace)?;
        if file.rows.is_some() || figure_rows.is_some() {
            cx.job.note(format!("it has {}", extent(query, &answer.report())));
        }
        Ok(ExportAnswer(self.file.clone()))
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}

impl Answer for ExportAnswer {
    fn report(&self) -> Report<'_> {
        Report::default().with("wrote", self.0.display().to_string())
    }
}
