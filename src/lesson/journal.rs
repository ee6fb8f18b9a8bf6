//! What has been done in the explorer, kept so that it can be saved as a lesson.

use std::path::{Path, PathBuf};

use super::handout::fence;
use crate::error::{Error, Result};
use crate::model::Term;
use crate::query::args::ReadingArgs;
use crate::query::export::ExportAnswer;
use crate::query::sharing::SharedNames;
use crate::query::unparse::{self, Rename};
use crate::query::{Context, Effects, Query, Run};
use crate::text;
use crate::workspace::{Origin, Workspace};

/// The most steps that are kept. Older ones are forgotten.
const MAX_STEPS: usize = 500;

/// The questions that have been answered, in order.
#[derive(Clone, Default)]
pub struct Journal {
    steps: Vec<Question>,
}

/// A query, and the models that it was asked of.
#[derive(Clone)]
struct Question {
    query: Query,
    /// Each model's name, and its files if it has any.
    models: Vec<(String, Option<Origin>)>,
}

impl Question {
    /// The command that opens the models and the query's own, with each file under the name that `rename` gives it.
    fn lines(&self, rename: Rename) -> [String; 2] {
        let mut specs = Vec::new();
        let mut options = None;
        for (name, origin) in &self.models {
            // A model that an earlier step made is opened by name.
            let origin = origin.as_ref().map(|origin| unparse::renamed(origin, rename));
            specs.push(origin.as_ref().map_or(name.clone(), |origin| origin.spec.to_string()));
            options.get_or_insert_with(|| origin.map(|origin| ReadingArgs::words(&origin.options)).unwrap_or_default());
        }
        specs.dedup();
        let whole = |word: String| if word.contains([' ', '"']) { Term::quoted(word).to_string() } else { word };
        let arguments: Vec<_> = specs.into_iter().chain(options.unwrap_or_default()).map(whole).collect();
        let open = if self.query.compares_models() { "open --only" } else { "open" };
        [format!("{open} {}", arguments.join(" ")), without_paging(&self.query.line_naming(rename))]
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let origins = self.models.iter().filter_map(|(_, origin)| origin.clone());
        origins
            .flat_map(|origin| [origin.spec.place()].into_iter().chain(origin.options.files()))
            .chain(self.query.files())
    }
}

impl Journal {
    /// Notes that a query was answered from a workspace, unless that is what was last noted.
    pub fn note(&mut self, query: &Query, workspace: &Workspace) {
        let Ok(current) = workspace.current() else { return };
        let entries = if query.compares_models() { workspace.entries() } else { std::slice::from_ref(current) };
        let models = entries.iter().map(|entry| (entry.name.clone(), entry.origin.clone())).collect();
        let step = Question { query: query.clone(), models };
        // This is called for every key, and a query of many marks is long to write out.
        let names = |step: &Question| step.models.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        if self.steps.last().is_some_and(|last| last.query == step.query && names(last) == names(&step)) {
            return;
        }
        let lines = step.lines(&Path::to_owned);
        if lines[1] != "search" && self.steps.last().is_none_or(|last| last.lines(&Path::to_owned) != lines) {
            self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS - 1));
            self.steps.push(step);
        }
    }

    /// The steps as a lesson, with a place for prose in each.
    fn markdown(&self, names: &SharedNames) -> String {
        let mut markdown = String::from("# My lesson\n");
        let mut opened = None;
        for (number, step) in (1..).zip(&self.steps) {
            let [open, query] = step.lines(&|file| names.of(file));
            let is_new = opened.replace(open.clone()).as_ref() != Some(&open);
            let lines = is_new.then_some(open).into_iter().chain([query]);
            let lines: Vec<String> = lines.map(|line| text::typeable(&line)).collect();
            let fence = fence(&lines);
            let lines = lines.join("\n");
            markdown += &format!("\n## Step {number}\n\nSay here what to look at.\n\n{fence}firth\n{lines}\n{fence}\n");
        }
        markdown
    }
}

/// A line without the hundreds of rows that a pane asks for in order to scroll.
pub fn without_paging(line: &str) -> String {
    const PAGED: [&str; 9] =
        ["analogy", "changes", "columns", "concordance", "find", "gap", "neighbours", "search", "similarity"];
    let mut words = crate::query::unparse::split(line);
    if words.first().is_some_and(|name| PAGED.contains(&&**name))
        && let Some(at) =
            words.windows(2).position(|pair| pair[0] == "-k" && pair[1].parse::<usize>().is_ok_and(|k| k >= 100))
    {
        words.drain(at..at + 2);
    }
    words.join(" ")
}

/// A journal and the file to save it in.
pub struct Record(pub Journal, pub PathBuf);

impl Run for Record {
    type Answer = ExportAnswer;

    fn run(&self, cx: &Context) -> Result<ExportAnswer> {
        let Self(journal, file) = self;
        if journal.steps.is_empty() {
            return Err(Error::new("nothing has been done yet").hint("explore first, and record afterwards"));
        }
        let names = SharedNames::new(journal.steps.iter().flat_map(Question::files), file.parent().unwrap_or(file));
        cx.output_file(file)?.write(|out| Ok(out.write_all(journal.markdown(&names).as_bytes())?))?;
        cx.job.note(format!("{} to annotate", text::plural(journal.steps.len(), "step")));
        for (place, name) in names.outside() {
            cx.job.note(format!("put a copy of {} beside it, as {}", place.display(), name.display()));
        }
        Ok(ExportAnswer(file.clone()))
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}
