//! The steps that turn text as it comes into the text that is counted.

use std::fmt::{self, Display};

use super::Named;

/// One thing that reading does to a text where it is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleaning {
    /// CSV, TSV and JSON Lines are tables, with a document in each row.
    Tables,
    /// XML and HTML give their text, subtitles their cues, and CoNLL-U Plus its words.
    Markup,
    /// Project Gutenberg's front matter and licence are left out.
    Gutenberg,
    /// Hard-wrapped lines are joined into paragraphs.
    Unwrap,
    /// The underscores of `_italics_` go.
    Italics,
    /// Ligatures and the long s become plain letters, and the lower case of İ is i.
    Letters,
    /// `l'état` is `l'` and `état`.
    Elision,
    /// Scripts with no spaces are cut into words by dictionary.
    Segmenting,
}

impl Named for Cleaning {
    const NAMES: &[(Self, &str)] = &[
        (Self::Tables, "tables"),
        (Self::Markup, "markup"),
        (Self::Gutenberg, "gutenberg"),
        (Self::Unwrap, "unwrap"),
        (Self::Italics, "italics"),
        (Self::Letters, "letters"),
        (Self::Elision, "elision"),
        (Self::Segmenting, "segmenting"),
    ];
}

/// A set of steps. It is written as their names, with commas between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleanings(u8);

impl Cleanings {
    /// No step: text is read as the first release read it.
    pub const NONE: Self = Self(0);

    /// Every step.
    pub fn all() -> Self {
        Cleaning::NAMES.iter().map(|(step, _)| *step).collect()
    }

    /// The steps that `Display` wrote, or `None` if a name is not known.
    pub fn from_names(names: &str) -> Option<Self> {
        names.split_terminator(',').map(Cleaning::from_name).collect()
    }

    /// Whether a step is in the set.
    pub fn has(self, step: Cleaning) -> bool {
        self.0 & (1 << step as u8) != 0
    }

    /// Puts a step in the set.
    pub fn add(&mut self, step: Cleaning) {
        self.0 |= 1 << step as u8;
    }

    /// The steps that are in either set.
    #[must_use]
    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// The steps of this set that are not in the other.
    #[must_use]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// The steps, in the order in which they are taken.
    pub fn steps(self) -> impl Iterator<Item = Cleaning> {
        Cleaning::NAMES.iter().map(|(step, _)| *step).filter(move |&step| self.has(step))
    }
}

impl FromIterator<Cleaning> for Cleanings {
    fn from_iter<I: IntoIterator<Item = Cleaning>>(steps: I) -> Self {
        let mut set = Self::NONE;
        for step in steps {
            set.add(step);
        }
        set
    }
}

impl Display for Cleanings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.steps().map(Named::name).collect::<Vec<_>>().join(","))
    }
}
