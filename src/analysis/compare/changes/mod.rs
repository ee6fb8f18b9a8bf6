//! Words ranked by how far they moved from the first space of a series to the last.

mod verdict;

use rayon::prelude::*;
use serde::Serialize;

pub use self::verdict::Verdict;
use super::alignment::{self, Alignment};
use super::drift_floor;
use super::overlap::SharedRows;
use super::shared::{self, Shared};
use super::{NamedSpace, overlap};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Unit};
use crate::math::{kernels, stats};
use crate::model::{DriftFloor, Space, WordId};
use crate::text;

/// How often a word must occur in every space to be ranked, unless the caller says otherwise.
pub const USUAL_FLOOR: u64 = 50;
/// The neighbourhood of Gonen et al. (2020). A vocabulary under five times this gets a fifth of its size.
const USUAL_NEIGHBOURHOOD: usize = 1000;

/// How change is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeMethod {
    /// 1 − cosine, once the spaces are aligned.
    #[default]
    Procrustes,
    /// The share of a word's nearest neighbours that the spaces do not have in common.
    Neighbours,
    /// 1 − cosine as the vectors stand, for checkpoints of one run.
    Direct,
    /// How many times a word's norm has doubled or halved: |log₂(last ÷ first)|.
    Norm,
}

impl ChangeMethod {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Procrustes, Self::Neighbours, Self::Direct, Self::Norm];

    /// The name that commands use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Procrustes => "procrustes",
            Self::Neighbours => "neighbours",
            Self::Direct => "direct",
            Self::Norm => "norm",
        }
    }
}

/// What to measure. Each `None` takes a default that suits the vocabulary.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChangeSettings {
    /// How.
    pub method: ChangeMethod,
    /// How often a word must occur in every space that knows its frequencies.
    pub floor: Option<u64>,
    /// How many nearest words make a neighbourhood.
    pub neighbourhood: Option<usize>,
    /// Only this many rows from the start of the first space are ranked, or are neighbours.
    pub top: Option<usize>,
}

/// A word that is in every space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moved {
    /// Its row in the first space.
    pub first_row: WordId,
    /// Its row in the last.
    pub last_row: WordId,
    /// How far it moved. It is infinite for a row that has come to hold NaN or an infinity.
    pub change: f64,
    /// The most that chance explains at its frequency, or NaN if that is not known.
    pub noise: f64,
}

impl Moved {
    /// Whether it moved further than chance explains.
    pub fn is_clear(&self) -> bool {
        self.is_broken() || self.change > self.noise
    }

    /// Whether its row has come to hold NaN or an infinity.
    pub fn is_broken(&self) -> bool {
        self.change.is_infinite()
    }
}

/// What changed.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The words above the floor, the largest change first.
    pub moved: Vec<Moved>,
    /// The rows in the last space of words that the first lacks.
    pub came: Vec<WordId>,
    /// The rows in the first space of words that the last lacks.
    pub went: Vec<WordId>,
    /// How many words are in every space, whatever their frequency.
    pub shared: usize,
    /// The floor that applied, or `None` if none did.
    pub floor: Option<u64>,
    /// The neighbourhood, if the method has one.
    pub neighbourhood: Option<usize>,
    /// The median change.
    pub median: f64,
    /// Whether the noise was measured on halves of the corpora, and not estimated from these changes.
    pub noise_is_measured: bool,
    /// The noise as these changes alone show it, if they are enough.
    pub noise: Option<DriftFloor>,
}

impl Changes {
    /// Only the words that came and went, which any two spaces have, whatever their dimensions.
    pub fn of_vocabulary(members: &[NamedSpace], floor: Option<u64>) -> Self {
        let first = &members[0];
        let last = &members[members.len() - 1];
        let floor = floor_of(members, floor);
        Self { came: only_in(last, first, floor), went: only_in(first, last, floor), floor, ..Self::default() }
    }

    /// Measures the change across two or more spaces. Rows that have broken come first, however rare their words.
    pub fn across(members: &[NamedSpace], settings: ChangeSettings, job: &Job) -> Result<Self> {
        Self::for_listing(members, settings, &|_| true, job)
    }

    /// The same, where only the rows of the first space that `is_listed` passes will be shown. In a large vocabulary
    /// the method of neighbours is exact for the first of those.
    pub fn for_listing(
        members: &[NamedSpace],
        settings: ChangeSettings,
        is_listed: &dyn Fn(WordId) -> bool,
        job: &Job,
    ) -> Result<Self> {
        let broken = broken(&members[0], &members[members.len() - 1]);
        let mut changes = match Shared::among(&members.iter().collect::<Vec<_>>()) {
            Ok(all) => Self::of_shared(members, &all, settings, is_listed, job)?,
            // A run that has diverged may have no sound row left.
            Err(_) if !broken.is_empty() => Self { median: f64::NAN, ..Self::of_vocabulary(members, settings.floor) },
            Err(error) => return Err(error),
        };
        changes.shared += broken.len();
        changes.moved.splice(..0, broken);
        Ok(changes)
    }

    /// How many of the words that moved have come to hold NaN or an infinity.
    pub fn broken(&self) -> usize {
        self.moved.partition_point(Moved::is_broken)
    }

    fn of_shared(
        members: &[NamedSpace],
        all: &Shared,
        settings: ChangeSettings,
        is_listed: &dyn Fn(WordId) -> bool,
        job: &Job,
    ) -> Result<Self> {
        let (floor, words) = above_floor(members, all, settings, job)?;
        let first = SharedRows { space: &members[0].space, rows: &words.rows[0] };
        let last = SharedRows { space: &members[members.len() - 1].space, rows: &words.rows[members.len() - 1] };
        let mut neighbourhood = None;
        let changes = match settings.method {
            ChangeMethod::Procrustes => angles(members, &words, Alignment::of_series(members, job)?.last(), job)?,
            ChangeMethod::Direct => angles(members, &words, None, job)?,
            ChangeMethod::Norm => job.check().and_then(|()| doublings(first, last))?,
            ChangeMethod::Neighbours => {
                let k = *neighbourhood.insert(choose_neighbourhood(settings.neighbourhood, words.len())?);
                overlap::changes([first, last], k, &|place| is_listed(first.rows[place]), job)?
            }
        };

        // Where no frequencies are known, the order of the rows stands in for them.
        let frequency = |place: usize| {
            let known = [first, last].into_iter().filter_map(|end| end.space.words().frequency(end.rows[place]));
            known.min().unwrap_or((words.len() - place) as u64)
        };
        let estimated = drift_floor::estimate((0..words.len()).map(frequency).zip(changes.iter().copied()).collect());
        // Halves were measured with the usual settings, and say nothing of rarer words or other neighbourhoods.
        let is_usual = floor >= Some(USUAL_FLOOR) && settings.neighbourhood.or(settings.top).is_none();
        let recorded = [first, last].map(|end| drift_floor::recorded(settings.method, end.space.model()));
        let measured: Option<Vec<&DriftFloor>> = recorded.iter().map(|noise| noise.filter(|_| is_usual)).collect();
        // Each step of a chain of alignments adds error of its own, which halves do not show.
        let is_chained = settings.method == ChangeMethod::Procrustes && members.len() > 2;
        let mut noises = measured.clone().unwrap_or_default();
        noises.extend(estimated.as_ref().filter(|_| measured.is_none() || is_chained));
        let moved = |(place, &change): (usize, &f64)| {
            let noise = noises.iter().map(|noise| noise.ceiling(frequency(place))).fold(f64::NAN, f64::max);
            Moved { first_row: first.rows[place], last_row: last.rows[place], change, noise }
        };
        let mut moved: Vec<Moved> = changes.iter().enumerate().map(moved).collect();
        moved.sort_by(|a, b| b.change.total_cmp(&a.change));
        Ok(Self {
            moved,
            shared: all.len(),
            floor,
            neighbourhood,
            median: stats::quantile(&changes, 0.5),
            noise_is_measured: measured.is_some(),
            noise: estimated,
            ..Self::of_vocabulary(members, Some(floor.unwrap_or(0)))
        })
    }
}

/// The shared words that are frequent enough, and the floor that chose them.
fn above_floor(
    members: &[NamedSpace],
    all: &Shared,
    settings: ChangeSettings,
    job: &Job,
) -> Result<(Option<u64>, Shared)> {
    let early: Vec<usize> =
        (0..all.rows[0].partition_point(|id| settings.top.is_none_or(|top| id.row() < top))).collect();
    let mut floor = floor_of(members, settings.floor);
    let passes =
        |place: &usize| members.iter().zip(&all.rows).all(|(member, rows)| is_above(member, rows[*place], floor));
    let mut places: Vec<usize> = early.iter().copied().filter(passes).collect();
    if floor.is_none() && (settings.floor.is_some() || settings.top.is_none()) {
        job.note("these models keep no frequencies, so rare words are ranked too; --top N keeps to the first rows");
    }
    if settings.floor.is_none() && places.len() < drift_floor::FEWEST_WORDS.min(early.len()) {
        job.note(format!("hardly a word occurs {USUAL_FLOOR} times in every model, so rarer words are ranked too"));
        floor = None;
        places = early;
    }
    if places.is_empty() {
        let error = Error::of_kind(ErrorKind::NotFound, "no shared word is frequent enough in every model");
        return Err(error.hint("lower --min-count, or raise --top"));
    }
    Ok((floor, all.select(&places)))
}

/// The floor that was asked for or the usual one, unless no space knows its frequencies.
fn floor_of(members: &[NamedSpace], asked: Option<u64>) -> Option<u64> {
    members.iter().any(|member| member.space.words().frequencies().is_some()).then(|| asked.unwrap_or(USUAL_FLOOR))
}

fn is_above(member: &NamedSpace, id: WordId, floor: Option<u64>) -> bool {
    member.space.words().frequency(id).is_none_or(|frequency| Some(frequency) >= floor)
}

fn choose_neighbourhood(asked: Option<usize>, words: usize) -> Result<usize> {
    let k = asked.unwrap_or((words / 5).clamp(1, USUAL_NEIGHBOURHOOD));
    if k < words.saturating_sub(1) {
        return Ok(k);
    }
    let message = format!("a neighbourhood of {k} leaves out none of the {}", text::plural(words, "ranked word"));
    Err(Error::new(message).hint("lower --neighbourhood or --min-count"))
}

/// 1 − the cosine of each word's vector in the first space with its vector, turned, in the last.
fn angles(members: &[NamedSpace], words: &Shared, turn: Option<&Alignment>, job: &Job) -> Result<Vec<f64>> {
    const BLOCK: usize = 1024;
    let ends = [members[0].clone(), members[members.len() - 1].clone()];
    let vectors = alignment::same_dimensions(&ends)?;
    let first_rows = words.rows[0].par_chunks(BLOCK);
    let last_rows = words.rows[members.len() - 1].par_chunks(BLOCK);
    job.begin("measuring change", Some(words.len() as u64), Unit::Items("words"));
    let block = |(first, last): (&[WordId], &[WordId])| -> Result<Vec<f64>> {
        let first = alignment::unit_rows(vectors[0], first);
        let mut last = alignment::unit_rows(vectors[1], last);
        if let Some(alignment) = turn {
            last = last.dot(&alignment.rotation);
        }
        job.advance(first.nrows() as u64)?;
        Ok(first.rows().into_iter().zip(last.rows()).map(|(a, b)| (1.0 - a.dot(&b)).clamp(0.0, 2.0)).collect())
    };
    Ok(first_rows.zip(last_rows).map(block).collect::<Result<Vec<_>>>()?.concat())
}

/// The norm of a word's dense vector.
pub fn norm(space: &Space, id: WordId) -> Option<f64> {
    Some(kernels::squared_norm(&space.dense()?.row(id)).sqrt())
}

/// How many times each word's norm has doubled or halved.
fn doublings(first: SharedRows, last: SharedRows) -> Result<Vec<f64>> {
    let doubling = |(&a, &b)| Some((norm(last.space, b)? / norm(first.space, a)?).log2().abs());
    let changes: Option<_> = first.rows.par_iter().zip(last.rows).map(doubling).collect();
    changes.ok_or_else(|| Error::new("only dense vectors have norms to compare").hint("use --method neighbours"))
}

fn is_finite(space: &Space, id: WordId) -> bool {
    space.has_cosine(id) || space.dense().is_none_or(|vectors| vectors.row(id).iter().all(|value| value.is_finite()))
}

/// The words whose rows were finite in the first space, and are not in the last.
fn broken(first: &NamedSpace, last: &NamedSpace) -> Vec<Moved> {
    if last.space.words().ids().all(|id| is_finite(&last.space, id)) {
        return Vec::new();
    }
    let counterparts = shared::counterparts(first.space.words(), last.space.words());
    let pairs = first.space.words().ids().zip(counterparts).filter_map(|(id, other)| Some((id, other?)));
    pairs
        .filter(|&(id, other)| is_finite(&first.space, id) && !is_finite(&last.space, other))
        .map(|(first_row, last_row)| Moved { first_row, last_row, change: f64::INFINITY, noise: f64::NAN })
        .collect()
}

/// The words of one space, above the floor, that another lacks.
fn only_in(member: &NamedSpace, other: &NamedSpace, floor: Option<u64>) -> Vec<WordId> {
    let words = member.space.words();
    let counterparts = shared::counterparts(words, other.space.words());
    let is_lacking = |id: &WordId| {
        counterparts[id.row()].is_none_or(|row| !other.space.has_cosine(row) && is_finite(&other.space, row))
    };
    words.ids().filter(is_lacking).filter(|&id| member.space.has_cosine(id) && is_above(member, id, floor)).collect()
}

#[cfg(test)]
mod tests;
