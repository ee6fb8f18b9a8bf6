//! The lessons in the binary.

use std::path::Path;

use super::Lesson;
use crate::error::Result;
use crate::query::Answer;
use crate::report::Report;

macro_rules! lessons {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../lessons/", $name, ".md"))),)*]
    };
}

/// Each lesson's name and Markdown, in the order of a course.
pub const ALL: &[(&str, &str)] = lessons! {
    "tour",
    "meaning",
    "counting",
    "cosine",
    "ppmi",
    "svd",
    "word2vec",
    "fasttext-glove",
    "neighbours",
    "collocations",
    "analogies",
    "evaluation",
    "time",
    "bias",
    "context",
    "searching",
};

/// The names of the built-in lessons.
pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|(name, _)| *name)
}

/// The built-in lessons.
pub struct Catalogue(pub Vec<Lesson>);

/// Reads every built-in lesson.
pub fn catalogue() -> Result<Catalogue> {
    ALL.iter()
        .map(|(name, markdown)| Lesson::parse(markdown, name, Path::new("")))
        .collect::<Result<_>>()
        .map(Catalogue)
}

impl Answer for Catalogue {
    fn report(&self) -> Report<'_> {
        let row =
            |lesson: &Lesson| [lesson.name.as_str().into(), lesson.title.as_str().into(), lesson.steps.len().into()];
        Report::of(["name", "title", "steps"], &self.0, row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_lessons_is_built_in() {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("lessons").read_dir().unwrap();
        assert_eq!(files.count(), catalogue().unwrap().0.len());
    }
}
