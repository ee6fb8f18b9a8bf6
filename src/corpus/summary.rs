//! Telling the user, and the model's provenance, what reading did to a corpus.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::Block;
use super::reading::Remark;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Cleaning, Cleanings, Provenance};
use crate::text;

/// What was done to a corpus, and what was noticed in it.
#[derive(Clone, Default)]
pub(super) struct Summary {
    steps: Cleanings,
    /// The columns that the tables' text came from.
    columns: BTreeSet<String>,
    /// The names of the files in each markup that stayed on.
    other_markup: BTreeMap<&'static str, Vec<String>>,
    /// The names of the files that were left out for each reason.
    left_out: BTreeMap<String, Vec<String>>,
    empty_rows: usize,
    first_empty_row: Option<String>,
}

impl Summary {
    /// Takes in a block of a source, and the steps that changed its lines and tokens.
    pub fn add(&mut self, block: &Block, steps: Cleanings, source: &Source) {
        self.steps = self.steps.with(steps);
        match &block.remark {
            Some(Remark::OtherMarkup(name)) => self.other_markup.entry(name).or_default().push(source.file_name()),
            Some(Remark::Unreadable(why)) => self.left_out.entry(why.headline()).or_default().push(source.file_name()),
            Some(Remark::TextColumns(names)) => {
                self.columns.insert(names.clone());
            }
            None => {}
        }
        for line in block.empty_rows() {
            self.empty_rows += 1;
            self.first_empty_row.get_or_insert_with(|| format!("{}:{line}", source.file_name()));
        }
    }

    fn columns(&self) -> String {
        self.columns.iter().map(String::as_str).collect::<Vec<_>>().join(" or ")
    }

    /// Leaves one note on what was done, if anything was, and one on each thing that was noticed.
    pub fn tell(&self, job: &Job) {
        if let Some(note) = note_on(self.steps, &self.columns()) {
            job.note(note);
        }
        for (markup, files) in &self.other_markup {
            job.note(format!("counted as words: the {markup} in {}; convert it to plain text first", some_of(files)));
        }
        for (reason, files) in &self.left_out {
            job.note(format!("left out {}: {reason}", some_of(files)));
        }
        if let Some(first) = &self.first_empty_row {
            job.note(format!("passed over {} with no text, such as {first}", text::plural(self.empty_rows, "row")));
        }
    }

    pub fn record(&self, mut provenance: Provenance) -> Provenance {
        if self.steps != Cleanings::NONE {
            provenance = provenance.with("cleaned", self.steps);
        }
        if !self.columns.is_empty() {
            provenance = provenance.with("text", self.columns());
        }
        provenance
    }
}

fn note_on(steps: Cleanings, columns: &str) -> Option<String> {
    let describe = |step| match step {
        Cleaning::Tables => format!("took each row's `{columns}` as a document"),
        Cleaning::Markup => "took markup off".into(),
        Cleaning::Gutenberg => "left out Project Gutenberg's front matter and licence".into(),
        Cleaning::Unwrap => "joined wrapped lines".into(),
        Cleaning::Italics => "dropped the underscores of italics".into(),
        Cleaning::Letters => "respelt letters such as ﬁ and İ".into(),
        Cleaning::Elision => "split elisions such as l'état".into(),
        Cleaning::Segmenting => "cut unspaced text into words".into(),
    };
    let done: Vec<String> = steps.steps().map(describe).collect();
    (!done.is_empty()).then(|| format!("{} (--turn-off {steps})", done.join(", ")))
}

/// Puts one note on what reading did in place of those left by the making of each of some models.
pub fn merge_notes_on_reading<'a>(made: impl IntoIterator<Item = &'a Provenance>, job: &Job) {
    let mut notes = job.take_notes();
    let mut all_steps = Cleanings::NONE;
    let mut all_columns = BTreeSet::new();
    for provenance in made {
        let steps = provenance.setting("cleaned").and_then(Cleanings::from_names).unwrap_or_default();
        let columns = provenance.setting("text");
        let own = note_on(steps, columns.unwrap_or_default());
        notes.retain(|note| Some(note) != own.as_ref());
        all_steps = all_steps.with(steps);
        all_columns.extend(columns);
    }
    for note in note_on(all_steps, &Vec::from_iter(all_columns).join(" or ")).into_iter().chain(notes) {
        job.note(note);
    }
}

fn some_of(files: &[String]) -> String {
    match files {
        [first, others @ ..] if !others.is_empty() => {
            format!("{first} and {}", text::plural(others.len(), "other file"))
        }
        _ => files.concat(),
    }
}
