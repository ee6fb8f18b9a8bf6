//! What has been done in the explorer, kept so that it can be saved as a lesson.

use std::path::{Path, PathBuf};

use super::handout::fence;
use crate::error::{Error, Result};
use crate::formats::AtomicFile;
use crate::model::Term;
use crate::query::args::Reading;
use crate::query::export::Exported;
use crate::query::{Context, Effects, Query, Run};
use crate::text;
use crate::workspace::{Entry, Workspace};

/// The most steps that are kept. Older ones are forgotten.
const MAX_STEPS: usize = 500;

/// The questions that have been answered, in order.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// Each step's `open` line and its query's line.
    steps: Vec<(String, String)>,
}

impl Journal {
    /// Notes that a query was answered from a workspace, unless that is what was last noted.
    pub fn note(&mut self, query: &Query, workspace: &Workspace) {
        let Ok(current) = workspace.current() else { return };
        let open = match query.compares_models() {
            true => open_line("open --only", workspace.entries()),
            false => open_line("open", std::slice::from_ref(current)),
        };
        let step = (open, without_paging(&query.line()));
        if self.steps.last() != Some(&step) && step.1 != "search" {
            self.steps.drain(..self.steps.len().saturating_sub(MAX_STEPS - 1));
            self.steps.push(step);
        }
    }

    /// The steps as a lesson that will be kept in a folder, with a place for prose in each.
    pub fn markdown(&self, folder: &Path) -> String {
        let (mut markdown, mut opened) = (String::from("# My lesson\n"), None);
        for (number, (open, query)) in (1..).zip(&self.steps) {
            let lines = (opened.replace(open) != Some(open)).then_some(open).into_iter().chain([query]);
            let lines: Vec<String> = lines.map(|line| text::typeable(&beside(line, folder))).collect();
            let (fence, lines) = (fence(&lines), lines.join("\n"));
            markdown += &format!("\n## Step {number}\n\nSay here what to look at.\n\n{fence}firth\n{lines}\n{fence}\n");
        }
        markdown
    }
}

/// The command that opens some models: by their files, or by name those that an earlier step made.
fn open_line(command: &str, entries: &[Entry]) -> String {
    let spec =
        |entry: &Entry| entry.origin.as_ref().map_or(entry.name.clone(), |origin| origin.spec.display().to_string());
    let mut words: Vec<String> = entries.iter().map(spec).collect();
    words.dedup();
    words.extend(
        entries.iter().take(1).flat_map(|entry| &entry.origin).flat_map(|origin| Reading::words(&origin.options)),
    );
    let whole = |word: String| if word.contains([' ', '"']) { Term::quoted(word).to_string() } else { word };
    [command.into()].into_iter().chain(words.into_iter().map(whole)).collect::<Vec<_>>().join(" ")
}

/// A line with the files that are in a lesson's folder named from there, so that the folder can be handed out.
fn beside(line: &str, folder: &Path) -> String {
    let shortened = |word: String| {
        let (opening, path) = word.split_at(word.len() - word.trim_start_matches(['@', '"']).len());
        let inside = path.strip_prefix(&format!("{}/", folder.display())).filter(|_| folder != Path::new(""));
        format!("{opening}{}", inside.unwrap_or(path))
    };
    crate::query::words::split(line).into_iter().map(shortened).collect::<Vec<_>>().join(" ")
}

/// A line without the hundreds of rows that a pane asks for in order to scroll.
fn without_paging(line: &str) -> String {
    const PAGED: [&str; 8] = ["analogy", "changes", "concordance", "find", "gap", "neighbours", "search", "similarity"];
    let mut words = crate::query::words::split(line);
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
    type Answer = Exported;

    fn run(&self, cx: &Context) -> Result<Exported> {
        let Self(journal, file) = self;
        if journal.steps.is_empty() {
            return Err(Error::new("nothing has been done yet").hint("explore first, and record afterwards"));
        }
        AtomicFile::new(file, cx.force)?
            .write(|out| Ok(out.write_all(journal.markdown(file.parent().unwrap_or(file)).as_bytes())?))?;
        cx.job.note(format!("{} to annotate", text::plural(journal.steps.len(), "step")));
        Ok(Exported(file.clone()))
    }

    fn effects(&self) -> Effects {
        Effects { writes: true, ..Effects::LONG }
    }
}
