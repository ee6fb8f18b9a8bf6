//! Dividing dated texts into periods.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::text;

/// Up to this many different years are a period each, unless the caller says otherwise.
const FEW_YEARS: usize = 8;
/// More years than that are divided into this many periods.
const USUAL_PERIODS: usize = 4;

/// How texts are put into periods.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Division {
    /// A period for each sub-folder; without any, for each of a few years; else four of about equal length in bytes.
    #[default]
    Natural,
    /// A period from each of these years until the next.
    From(Vec<u32>),
    /// Periods of this many years, which start at its multiples.
    Every(u32),
    /// This many periods of about equal length in bytes.
    Equal(usize),
}

/// Some texts of one time.
#[derive(Clone)]
pub struct Period {
    /// Its sub-folder's name, or its first and last year: `1861-1913`.
    pub name: String,
    /// Its texts.
    pub sources: Vec<Source>,
}

/// The periods of some files and folders, of which there are at least two. `texts_in` gives the texts behind one
/// path.
pub fn periods(
    paths: &[PathBuf],
    texts_in: impl Fn(&[PathBuf], &Job) -> Result<Vec<Source>>,
    division: &Division,
    job: &Job,
) -> Result<Vec<Period>> {
    // Each text with its path below the folder that was named: the year of a folder above says nothing of it.
    let mut texts = Vec::new();
    for path in paths {
        let root = if paths.len() == 1 && path.is_dir() { path } else { path.parent().unwrap_or(path) };
        for source in texts_in(std::slice::from_ref(path), job)? {
            let full = PathBuf::from(source.to_string());
            texts.push((full.strip_prefix(root).unwrap_or(&full).to_owned(), source));
        }
    }
    let in_folders = texts.iter().filter(|(path, _)| folder_of(path).is_some()).count();
    let folders: hashbrown::HashSet<_> = texts.iter().filter_map(|(path, _)| folder_of(path)).collect();
    let by_folder = *division == Division::Natural && folders.len() > 1 && 2 * in_folders >= texts.len();
    let periods = if by_folder { by_folders(texts, job) } else { by_years(texts, division, job)? };
    if periods.len() < 2 {
        let found = periods.first().map_or("no period".into(), |only| format!("only one period, {}", only.name));
        return Err(Error::new(format!("these texts make {found}")).hint(
            "put a year in each file's name, or each period in a sub-folder; --from, --every and --periods divide years",
        ));
    }
    Ok(periods)
}

fn folder_of(path: &Path) -> Option<String> {
    Some(path.parent()?.components().next()?.as_os_str().to_string_lossy().into())
}

fn by_folders(texts: Vec<(PathBuf, Source)>, job: &Job) -> Vec<Period> {
    let mut folders = BTreeMap::<_, Vec<Source>>::new();
    let mut loose = Vec::new();
    for (path, source) in texts {
        match folder_of(&path) {
            Some(name) => folders.entry((text::natural_key(&name), name)).or_default().push(source),
            None => loose.push(source),
        }
    }
    note_left_out(&loose, "in no sub-folder", job);
    folders.into_iter().map(|((_, name), sources)| Period { name, sources }).collect()
}

fn by_years(texts: Vec<(PathBuf, Source)>, division: &Division, job: &Job) -> Result<Vec<Period>> {
    let mut years = BTreeMap::<u32, Vec<Source>>::new();
    let mut undated = Vec::new();
    for (path, source) in texts {
        match path.iter().rev().find_map(|name| year_in(&name.to_string_lossy())) {
            Some(year) => years.entry(year).or_default().push(source),
            None => undated.push(source),
        }
    }
    note_left_out(&undated, "with no year in the name", job);
    let starts = match division {
        Division::From(starts) => starts.clone(),
        Division::Every(span) => years.keys().map(|year| year - year % span.max(&1)).collect(),
        Division::Natural if years.len() <= FEW_YEARS => years.keys().copied().collect(),
        Division::Natural => equal_starts(&years, USUAL_PERIODS)?,
        Division::Equal(count) => equal_starts(&years, *count)?,
    };
    let mut periods = BTreeMap::<u32, ([u32; 2], Vec<Source>)>::new();
    let mut early = Vec::new();
    for (year, sources) in years {
        match starts.iter().filter(|&&start| start <= year).max() {
            Some(&start) => {
                let ([_, last], all) = periods.entry(start).or_insert(([year; 2], Vec::new()));
                *last = year;
                all.extend(sources);
            }
            None => early.extend(sources),
        }
    }
    note_left_out(&early, "from before the first period", job);
    if let Division::From(starts) = division {
        starts
            .iter()
            .filter(|start| !periods.contains_key(start))
            .for_each(|start| job.note(format!("the period from {start} has no texts")));
    }
    let name = |[first, last]: [u32; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
    Ok(periods.into_values().map(|(years, sources)| Period { name: name(years), sources }).collect())
}

/// The first year from 1000 to 2099 that stands alone in a name, or opens a date such as `19990131`.
fn year_in(name: &str) -> Option<u32> {
    static DATE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("^(1[0-9]|20)[0-9]{2}((0[1-9]|1[0-2])([0-3][0-9]([0-9]{4}|[0-9]{6})?)?)?$").ok());
    let date = name
        .split(|c: char| !c.is_ascii_digit())
        .find(|digits| DATE.as_ref().is_some_and(|date| date.is_match(digits)))?;
    date[..4].parse().ok()
}

/// The years that open `count` periods. A year goes to the period in which the middle of its text falls.
fn equal_starts(years: &BTreeMap<u32, Vec<Source>>, count: usize) -> Result<Vec<u32>> {
    let sizes: Vec<u64> =
        years.values().map(|sources| sources.iter().map(Source::size).sum()).collect::<Result<_>>()?;
    let total = sizes.iter().sum::<u64>().max(1);
    let mut before = 0;
    let mut starts = BTreeMap::new();
    for (&year, size) in years.keys().zip(sizes) {
        let period = (before + size / 2) as f64 / total as f64 * count as f64;
        starts.entry((period as usize).min(count.saturating_sub(1))).or_insert(year);
        before += size;
    }
    Ok(starts.into_values().collect())
}

fn note_left_out(sources: &[Source], reason: &str, job: &Job) {
    if !sources.is_empty() {
        let names: Vec<_> = sources.iter().take(5).map(Source::file_name).collect();
        let more = if sources.len() > names.len() { ", …" } else { "" };
        job.note(format!("left out {} {reason}: {}{more}", text::plural(sources.len(), "file"), names.join(", ")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each period's name and number of files, and then the notes; or the error.
    fn divide(names: &[&str], division: Division) -> String {
        let folder = tempfile::Builder::new().prefix("2020-").tempdir().unwrap();
        let job = Job::default();
        for path in names.iter().map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "some text").unwrap();
        }
        let describe = |period: Period| format!("{} ×{}", period.name, period.sources.len());
        match periods(&[folder.path().into()], crate::corpus::sources, &division, &job) {
            Ok(periods) => periods.into_iter().map(describe).chain(job.take_notes()).collect::<Vec<_>>().join("; "),
            Err(error) => error.headline(),
        }
    }

    #[test]
    fn years_are_found_in_names_and_divided_as_asked() {
        let names = ["1901_a.txt", "no.12345-1909.txt", "19150131.txt", "b 31.01.1932.TXT", "README"];
        let undated = "left out 1 file with no year in the name: README";
        assert_eq!(divide(&names, Division::Natural), format!("1901 ×1; 1909 ×1; 1915 ×1; 1932 ×1; {undated}"));
        assert_eq!(divide(&names[..4], Division::Every(10)), "1901-1909 ×2; 1915 ×1; 1932 ×1");
        assert_eq!(divide(&names[..4], Division::Equal(2)), "1901-1909 ×2; 1915-1932 ×2");
        assert_eq!(
            divide(&names[..4], Division::From(vec![1930, 1905])),
            "1909-1915 ×2; 1932 ×1; left out 1 file from before the first period: 1901_a.txt"
        );
        assert_eq!(divide(&["a.txt", "b.txt"], Division::Natural), "these texts make no period");
    }

    #[test]
    fn sub_folders_are_periods_in_the_order_of_their_numbers() {
        assert_eq!(divide(&["era10/a", "era9/1901", "era9/x/c"], Division::Natural), "era9 ×2; era10 ×1");
        assert_eq!(divide(&["1901/a", "1902/b", "1950/c"], Division::Every(50)), "1901-1902 ×2; 1950 ×1");
    }
}
