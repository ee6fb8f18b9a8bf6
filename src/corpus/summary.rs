//! Telling the user, and the model's provenance, what reading did to a corpus.

use std::collections::BTreeMap;

use super::reading::Remark;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Cleaning, Cleanings, Provenance};
use crate::text;

/// What was done to a corpus, and what was noticed in it.
#[derive(Clone, Default)]
pub(super) struct Summary {
    pub(super) steps: Cleanings,
    /// The names of the files in each markup that stayed on.
    other_markup: BTreeMap<&'static str, Vec<String>>,
}

impl Summary {
    pub(super) fn add_remark(&mut self, remark: &Remark, source: &Source) {
        match remark {
            Remark::OtherMarkup(name) => self.other_markup.entry(name).or_default().push(source.file_name()),
        }
    }

    fn describe(&self, step: Cleaning) -> String {
        match step {
            Cleaning::Tables => "read rows as documents",
            Cleaning::Markup => "took markup off",
            Cleaning::Gutenberg => "left out Project Gutenberg's front matter and licence",
            Cleaning::Unwrap => "joined wrapped lines",
            Cleaning::Italics => "dropped the underscores of italics",
            Cleaning::Letters => "made ligatures, ſ or İ plain",
            Cleaning::Elision => "split elisions such as l'état",
            Cleaning::Segmenting => "cut unspaced text into words",
        }
        .into()
    }

    /// Leaves one note on what was done, if anything was, and one for each markup that stayed on.
    pub(super) fn tell(&self, job: &Job) {
        if self.steps != Cleanings::NONE {
            let done: Vec<String> = self.steps.steps().map(|step| self.describe(step)).collect();
            job.note(format!("{} (--turn-off {})", done.join(", "), self.steps));
        }
        for (markup, files) in &self.other_markup {
            job.note(format!("counted as words: the {markup} in {}; convert it to plain text first", some_of(files)));
        }
    }

    pub(super) fn record(&self, provenance: Provenance) -> Provenance {
        if self.steps == Cleanings::NONE { provenance } else { provenance.with("cleaned", self.steps) }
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
