//! The models built into the binary, opened as `sample:NAME`.

use super::spec::ModelSpec;
use crate::error::{Error, Result};
use crate::input::Source;

/// The sample that is a series.
pub const SERIES: &str = "sample:union";

/// A built-in model, or a series of them.
pub struct Sample {
    /// What follows `sample:`.
    pub name: &'static str,
    /// What it is, in a few words.
    pub about: &'static str,
    /// The name and content of each of its files.
    files: &'static [(&'static str, &'static [u8])],
}

/// The bytes of a file in sample_models/, aligned so that a native file's arrays can be used where they lie.
macro_rules! embed {
    ($file:literal) => {{
        #[repr(C, align(64))]
        struct Aligned<Bytes: ?Sized>(Bytes);
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!("../../sample_models/", $file)));
        &FILE.0
    }};
}

/// Every sample. The first is the main one, which answers when no model is named.
pub static ALL: &[Sample] = &[
    Sample {
        name: "english",
        about: "30,000 words, trained on Wikipedia and WordNet",
        files: &[("english", embed!("english.firth"))],
    },
    Sample { name: "tiny", about: "a few hundred simple sentences, counted", files: &[("tiny", embed!("tiny.txt"))] },
    Sample {
        name: "textbook",
        about: "the four-word table of Jurafsky and Martin",
        files: &[("textbook", embed!("textbook.csv"))],
    },
    Sample {
        name: "topics",
        about: "seven words in five made-up documents",
        files: &[("topics", embed!("topics.csv"))],
    },
    Sample {
        name: "faq",
        about: "a collection: the help pages of a made-up ferry",
        files: &[("faq", embed!("faq.csv"))],
    },
    Sample {
        name: "union",
        about: "a series: the State of the Union addresses in four periods",
        files: &[
            ("1790-1860", embed!("union/1790-1860.firth")),
            ("1861-1913", embed!("union/1861-1913.firth")),
            ("1914-1969", embed!("union/1914-1969.firth")),
            ("1970-2021", embed!("union/1970-2021.firth")),
        ],
    },
];

/// What the explorer opens when no model is named: the samples that are one model each, but for those
/// that are made for one lesson.
pub fn at_start() -> impl Iterator<Item = ModelSpec> {
    ALL.iter()
        .filter(|sample| sample.files.len() == 1 && !["topics", "faq"].contains(&sample.name))
        .map(|sample| sample.spec().into())
}

impl Sample {
    /// The sample of this name.
    pub fn named(name: &str) -> Result<&'static Self> {
        ALL.iter().find(|sample| sample.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = ALL.iter().map(Self::spec).collect();
            Error::new(format!("there is no sample `{name}`")).hint(format!("there are {}", names.join(", ")))
        })
    }

    /// What opens it: `sample:NAME`.
    pub fn spec(&self) -> String {
        ModelSpec::Sample(self.name.into()).to_string()
    }

    /// Its files, each with the name of the model that it holds.
    pub fn sources(&self) -> impl Iterator<Item = (&'static str, Source)> {
        self.files.iter().map(|&(name, bytes)| (name, Source::held(self.spec(), bytes)))
    }
}
