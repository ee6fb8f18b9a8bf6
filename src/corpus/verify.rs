//! Making sure that some files are the text that was counted, before a line of them is shown.
//!
//! A text may have been edited since, and a model from a stranger may name any file.

use std::sync::PoisonError;

use super::blocks::blocks;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::CorpusLink;
use crate::stamp::Stamp;
use crate::text;

/// Files that have their link's checksum.
pub(super) struct VerifiedText<'a> {
    pub sources: &'a [Source],
    stamps: Vec<Stamp>,
}

impl<'a> VerifiedText<'a> {
    /// The first of a link's places that holds the text. It is read whole, unless it is untouched since the last time.
    pub fn of(link: &'a CorpusLink, job: &Job) -> Result<Self> {
        let verified = || link.verified.lock().unwrap_or_else(PoisonError::into_inner);
        let mut first_failure = None;
        for sources in link.places() {
            let stamps: Vec<Stamp> = sources.iter().filter_map(|source| Stamp::of(source.path()?)).collect();
            let is_held = sources.iter().all(|source| matches!(source, Source::Held { .. }));
            let is_known = stamps.len() == sources.len() && verified().as_ref() == Some(&stamps);
            let tested = if is_held || is_known { Ok(()) } else { test(sources, link, job) };
            match tested {
                Ok(()) => {
                    *verified() = Some(stamps.clone());
                    return Ok(Self { sources, stamps });
                }
                Err(error) if *error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.unwrap_or_else(|| not_the_text(&link.sources)))
    }

    /// Fails if the files have changed since they were verified.
    pub fn check_unchanged(&self) -> Result<()> {
        if self.stamps.iter().all(Stamp::is_current) { Ok(()) } else { Err(not_the_text(self.sources)) }
    }
}

fn test(sources: &[Source], link: &CorpusLink, job: &Job) -> Result<()> {
    // A device or a pipe could be read for ever.
    if let Some(missing) = sources.iter().filter_map(Source::path).find(|path| !path.is_file()) {
        let error = Error::new("the text that was counted is not here").at(missing.display());
        return Err(error.hint("put it there, or count it where it is now: attach CORPUS -o FILE"));
    }
    let mut checksum = flate2::Crc::new();
    for block in blocks(sources, &link.design, "checking the corpus", job)? {
        block?.add_to(&mut checksum);
    }
    if checksum.sum() == link.checksum { Ok(()) } else { Err(not_the_text(sources)) }
}

fn not_the_text(sources: &[Source]) -> Error {
    let place = match sources {
        [] => String::new(),
        [only] => only.to_string(),
        [first, others @ ..] => format!("{first} and {}", text::plural(others.len(), "other file")),
    };
    Error::new("this is not the text that was counted, or it has changed since")
        .at(place)
        .hint("put the original back, or count the text as it is now: attach CORPUS -o FILE")
}
