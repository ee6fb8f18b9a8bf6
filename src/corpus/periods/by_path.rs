//! Periods and groups from the names of files and folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Amount, Division, Period, too_few};
use crate::corpus::years;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::Named;
use crate::text;

/// Which year dates a text whose name has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WhichYear {
    /// The one that comes first in the name.
    First,
    /// The one that comes last.
    Last,
}

impl Named for WhichYear {
    const NAMES: &[(Self, &str)] = &[(Self::First, "first"), (Self::Last, "last")];
}

struct Text {
    /// Its path below the folder that was named: the year of a folder above says nothing of it.
    path: PathBuf,
    source: Source,
}

/// The periods of some files and folders, of which there are at least two. `texts_in` gives the texts behind one
/// path.
pub fn periods_by_path(
    paths: &[PathBuf],
    texts_in: impl Fn(&[PathBuf], &Job) -> Result<Vec<Source>>,
    division: &Division,
    which: Option<WhichYear>,
    job: &Job,
) -> Result<Vec<Period>> {
    let mut texts = Vec::new();
    for path in paths {
        let root = if paths.len() == 1 && path.is_dir() { path } else { path.parent().unwrap_or(path) };
        for source in texts_in(std::slice::from_ref(path), job)? {
            let full = PathBuf::from(source.to_string());
            texts.push(Text { path: full.strip_prefix(root).unwrap_or(&full).to_owned(), source });
        }
    }
    let in_folders = texts.iter().filter(|text| folder_of(&text.path).is_some()).count();
    let folders: hashbrown::HashSet<_> = texts.iter().filter_map(|text| folder_of(&text.path)).collect();
    let asks_for_years = *division != Division::Natural || which.is_some();
    let by_folder = !asks_for_years && folders.len() > 1 && 2 * in_folders >= texts.len();
    let periods = if by_folder { by_folders(texts, job)? } else { by_years(texts, division, which, job)? };
    match too_few(&periods) {
        Some(message) => Err(Error::new(message).hint(
            "put a year in each file's name, or each period or group in a sub-folder; for a table, add --by COLUMN\n\
             --from, --every and --periods divide years",
        )),
        None => Ok(periods),
    }
}

fn folder_of(path: &Path) -> Option<String> {
    Some(path.parent()?.components().next()?.as_os_str().to_string_lossy().into())
}

fn amount_of(sources: &[Source]) -> Result<Amount> {
    Ok(Amount { texts: sources.len(), bytes: sources.iter().map(Source::size).sum::<Result<u64>>()? })
}

/// Sub-folders are in order of time if each has a number in its name.
fn by_folders(texts: Vec<Text>, job: &Job) -> Result<Vec<Period>> {
    let mut folders = BTreeMap::<_, Vec<Source>>::new();
    let mut loose = Vec::new();
    for Text { path, source } in texts {
        match folder_of(&path) {
            Some(name) => folders.entry((text::natural_key(&name), name)).or_default().push(source),
            None => loose.push(source),
        }
    }
    note_left_out(&loose, "in no sub-folder", job);
    let is_group = !folders.keys().all(|(_, name)| name.contains(|c: char| c.is_ascii_digit()));
    let period = |((_, name), sources): (_, Vec<Source>)| {
        Ok(Period { name, is_group, amount: amount_of(&sources)?, sources, rows: None })
    };
    folders.into_iter().map(period).collect()
}

enum Date {
    Year(u32),
    /// What looks like a year is the text's number in Project Gutenberg's catalogue.
    Catalogued,
    Unknown,
}

impl Text {
    /// The year in the file's name, or else in that of the nearest folder that has one.
    fn date(&self, which: Option<WhichYear>) -> Result<Date> {
        let names = self.path.iter().rev().map(|name| years::in_name(&name.to_string_lossy()));
        let names: Vec<Vec<u32>> = names.filter(|years| !years.is_empty()).collect();
        if names.is_empty() {
            return Ok(Date::Unknown);
        }
        let catalogue_number = years::catalogue_number(&self.source)?;
        for mut years in names {
            years.retain(|&year| Some(year) != catalogue_number);
            match (&years[..], which) {
                ([], _) => {}
                (&[year], _) | (&[year, ..], Some(WhichYear::First)) | (&[.., year], Some(WhichYear::Last)) => {
                    return Ok(Date::Year(year));
                }
                ([first, .., last], None) => {
                    return Err(Error::new(format!("is this text of {first} or of {last}?"))
                        .at(&self.source)
                        .hint("say which year of a name counts, with --year first or --year last"));
                }
            }
        }
        Ok(Date::Catalogued)
    }
}

fn by_years(texts: Vec<Text>, division: &Division, which: Option<WhichYear>, job: &Job) -> Result<Vec<Period>> {
    let mut years = BTreeMap::<u32, Vec<Source>>::new();
    let mut catalogued = Vec::new();
    let mut undated = Vec::new();
    for text in texts {
        match text.date(which)? {
            Date::Year(year) => years.entry(year).or_default().push(text.source),
            Date::Catalogued => catalogued.push(text.source),
            Date::Unknown => undated.push(text.source),
        }
    }
    if let Some(first) = catalogued.first().filter(|_| years.len() < 2) {
        return Err(Error::new("the number in this name is from Project Gutenberg's catalogue, and not a year")
            .at(first)
            .hint("add the year to each name, or put each period or group in a sub-folder"));
    }
    note_left_out(&catalogued, "with a catalogue number and no year", job);
    note_left_out(&undated, "with no year in the name", job);

    let amounts = years.iter().map(|(&year, sources)| Ok((year, amount_of(sources)?))).collect::<Result<_>>()?;
    let periods = division.periods(&amounts, job);
    let start = periods.first().map_or(u32::MAX, |period| period.first);
    let early: Vec<Source> = years.range(..start).flat_map(|(_, sources)| sources.clone()).collect();
    note_left_out(&early, "from before the first period", job);
    let period = |span: &super::Years| {
        let sources = years.range(span.first..=span.last).flat_map(|(_, sources)| sources.clone()).collect();
        Period { name: span.name(), is_group: false, sources, rows: None, amount: span.amount }
    };
    Ok(periods.iter().map(period).collect())
}

fn note_left_out(sources: &[Source], reason: &str, job: &Job) {
    if !sources.is_empty() {
        let names: Vec<_> = sources.iter().take(5).map(Source::file_name).collect();
        let more = if sources.len() > names.len() { ", …" } else { "" };
        job.note(format!("left out {} {reason}: {}{more}", text::plural(sources.len(), "file"), names.join(", ")));
    }
}
