//! Dividing texts into periods, or into groups such as parties and authors.

mod by_column;
mod by_path;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::by_column::periods_by_column;
pub use self::by_path::{WhichYear, periods_by_path};
use super::blocks::blocks;
use super::{Tokeniser, files};
use crate::error::Result;
use crate::input::Source;
use crate::job::Job;
use crate::model::{Design, RowChoice};

/// Up to this many different years are a period each, unless the caller says otherwise.
const FEW_YEARS: usize = 8;
/// More years than that are divided into this many periods.
const USUAL_PERIODS: usize = 4;

/// How texts are put into periods.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Division {
    /// One for each sub-folder or group; without any, for each of a few years; else four of about equal length.
    #[default]
    Natural,
    /// A period from each of these years until the next.
    From(Vec<u32>),
    /// Periods of this many years, which start at its multiples.
    Every(u32),
    /// This many periods of about equal length in bytes.
    Equal(usize),
}

/// Some texts of one time, or of one group.
#[derive(Clone)]
pub struct Period {
    /// Its sub-folder's or group's name, or its first and last year: `1861-1913`.
    pub name: String,
    /// Whether it is one of some groups, which have no order in time.
    pub is_group: bool,
    /// The files that hold its texts.
    pub sources: Vec<Source>,
    /// Its rows, if the files are tables that it shares with the others.
    pub rows: Option<RowChoice>,
    /// How much it has.
    pub amount: Amount,
}

/// An amount of text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Amount {
    /// The number of files, or of rows.
    pub texts: usize,
    /// Their size.
    pub bytes: u64,
}

impl std::ops::AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.texts += other.texts;
        self.bytes += other.bytes;
    }
}

impl Period {
    /// What it is called in messages and provenance: "period" or "group".
    pub fn kind(&self) -> &'static str {
        if self.is_group { "group" } else { "period" }
    }

    /// The design that reads this period's texts, and no others, from its files.
    pub fn design(&self, whole: &Design) -> Design {
        Design { rows: self.rows.clone(), ..whole.clone() }
    }

    /// Reads the period's texts through, so that a fault in them shows before any period has been trained on.
    /// Advice on an encoding allows for `every_file`, since the option would apply to the other periods too.
    pub fn check(&self, whole: &Design, every_file: &[Source], job: &Job) -> Result<()> {
        let design = self.design(whole);
        let tokeniser = Tokeniser::new(&design);
        for block in blocks(&self.sources, &design, "checking the texts", job)? {
            let block = block?;
            if let Some(line) = block.passages().find_map(|passage| tokeniser.line_not_utf8(passage)) {
                return Err(files::not_utf8(every_file, job)?.at_line(&self.sources[block.source], line));
            }
        }
        Ok(())
    }
}

/// The years of one period that have any text.
struct Years {
    first: u32,
    last: u32,
    amount: Amount,
}

impl Years {
    fn name(&self) -> String {
        if self.first == self.last { self.first.to_string() } else { format!("{}-{}", self.first, self.last) }
    }
}

impl Division {
    /// The periods of some years, in order. Years before the first are in none.
    fn periods(&self, years: &BTreeMap<u32, Amount>, job: &Job) -> Vec<Years> {
        let starts = match self {
            Self::From(starts) => starts.clone(),
            Self::Every(span) => years.keys().map(|year| year - year % span.max(&1)).collect(),
            Self::Natural if years.len() <= FEW_YEARS => years.keys().copied().collect(),
            Self::Natural => equal_starts(years, USUAL_PERIODS),
            Self::Equal(count) => equal_starts(years, *count),
        };
        let mut periods = BTreeMap::new();
        for (&year, &amount) in years {
            if let Some(&start) = starts.iter().filter(|&&start| start <= year).max() {
                let period =
                    periods.entry(start).or_insert(Years { first: year, last: year, amount: Amount::default() });
                period.last = year;
                period.amount += amount;
            }
        }
        for start in starts.iter().filter(|start| !periods.contains_key(start)) {
            job.note(format!("the period from {start} has no texts"));
        }
        periods.into_values().collect()
    }
}

/// The years that open `count` periods. A year goes to the period in which the middle of its text falls.
fn equal_starts(years: &BTreeMap<u32, Amount>, count: usize) -> Vec<u32> {
    let total = years.values().map(|amount| amount.bytes).sum::<u64>().max(1);
    let mut before = 0;
    let mut starts = BTreeMap::new();
    for (&year, amount) in years {
        let period = (before + amount.bytes / 2) as f64 / total as f64 * count as f64;
        starts.entry((period as usize).min(count.saturating_sub(1))).or_insert(year);
        before += amount.bytes;
    }
    starts.into_values().collect()
}

/// What some texts make, if it is too little to compare.
fn too_few(periods: &[Period]) -> Option<String> {
    match periods {
        [] => Some("these texts make no period".into()),
        [only] => Some(format!("these texts make only one {}, {}", only.kind(), only.name)),
        _ => None,
    }
}
