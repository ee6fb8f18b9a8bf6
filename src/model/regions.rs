//! Nested, named regions that divide a space's rows.

use std::ops::Range;

use super::WordId;
use crate::buffer::Buffer;
use crate::text;

/// What a group is called: a few terms, the best first, not escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// The terms.
    pub terms: Vec<String>,
    /// The member that stands for the group.
    pub example: Option<WordId>,
}

impl Name {
    /// The terms between commas, not escaped.
    pub fn text(&self) -> String {
        self.terms.join(", ")
    }

    /// As many of the terms as fit in some cells, and at least `least` of them, escaped.
    pub fn opening(&self, cells: usize, least: usize) -> String {
        let first = |count: usize| text::escape(&self.terms[..count.min(self.terms.len())].join(", ")).into_owned();
        let mut longest_first = (least..=self.terms.len()).rev().map(first);
        longest_first.find(|form| text::width(form) <= cells).unwrap_or_else(|| first(least))
    }
}

/// Some rows that are near each other in the whole space.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// 1 for the largest regions.
    pub level: usize,
    /// The region that it is a part of.
    pub parent: Option<usize>,
    /// Its own parts, the largest first, which hold all its rows between them. A small region has none.
    pub parts: Range<usize>,
    /// How many rows it has.
    pub size: usize,
    /// What it is called.
    pub name: Name,
}

/// Every region of a space. A region's place among them is its number: they stand level by level.
#[derive(Clone)]
pub struct Regions {
    /// The regions.
    pub all: Vec<Region>,
    /// What they were made from.
    pub origin: RegionOrigin,
    smallest: Buffer<u32>,
}

/// What some regions were made from, besides their rows' vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionOrigin {
    /// The seed.
    pub seed: u64,
    /// A checksum of the words that named them, since other words can be put to the same vectors.
    pub words: u32,
    /// The recall of the graph, unless that was exact.
    pub recall: Option<f64>,
}

/// The regions into which one level divides the rows: its own, and those above it that have no parts.
pub struct Level<'a> {
    smallest: &'a [u32],
    /// The region of this level that holds each region at or below it.
    holders: Vec<u32>,
}

impl Level<'_> {
    /// A row's region, unless it has no direction.
    pub fn region_of(&self, row: usize) -> Option<usize> {
        self.holders.get(*self.smallest.get(row)? as usize).map(|&region| region as usize)
    }
}

impl Regions {
    /// The most levels. Even halving at each would bring 100,000 rows down to a few dozen.
    pub const MOST_LEVELS: usize = 12;

    /// Regions that stand level by level, each with its parent and its name, and the smallest region that holds each
    /// row, or `u32::MAX`. Gives `None` unless they make a tree whose leaves hold the rows.
    pub fn new(listed: Vec<(Option<usize>, Name)>, smallest: Buffer<u32>, origin: RegionOrigin) -> Option<Self> {
        if !listed.is_sorted_by_key(|(parent, _)| *parent) {
            return None;
        }
        let mut all = Vec::<Region>::new();
        for (number, (parent, name)) in listed.into_iter().enumerate() {
            let mut level = 1;
            if let Some(parent) = parent {
                let whole = all.get_mut(parent)?;
                whole.parts = if whole.parts.is_empty() { number } else { whole.parts.start }..number + 1;
                level = whole.level + 1;
            }
            if level > Self::MOST_LEVELS || name.example.is_some_and(|id| id.row() >= smallest.len()) {
                return None;
            }
            all.push(Region { level, parent, parts: 0..0, size: 0, name });
        }
        for &region in smallest.iter().filter(|&&region| region != u32::MAX) {
            all.get_mut(region as usize).filter(|region| region.parts.is_empty())?.size += 1;
        }
        for number in (0..all.len()).rev() {
            if let Some(parent) = all[number].parent {
                all[parent].size += all[number].size;
            }
        }
        all.iter().all(|region| region.size > 0).then_some(Self { all, smallest, origin })
    }

    /// The smallest region that holds each row, or `u32::MAX`.
    pub fn smallest(&self) -> &Buffer<u32> {
        &self.smallest
    }

    /// How many levels there are.
    pub fn depth(&self) -> usize {
        self.all.last().map_or(0, |region| region.level)
    }

    /// The numbers of the regions of level 1.
    pub fn top(&self) -> Range<usize> {
        0..self.all.partition_point(|region| region.level == 1)
    }

    /// The numbers of the regions into which a level divides the rows.
    pub fn of_level(&self, level: usize) -> impl Iterator<Item = usize> {
        let above = 0..self.all.partition_point(|region| region.level <= level);
        above.filter(move |&number| self.all[number].level == level || self.all[number].parts.is_empty())
    }

    /// How a level divides the rows.
    pub fn level(&self, level: usize) -> Level<'_> {
        let mut holders = Vec::with_capacity(self.all.len());
        for (number, region) in (0..).zip(&self.all) {
            holders.push(region.parent.filter(|_| region.level > level).map_or(number, |parent| holders[parent]));
        }
        Level { smallest: &self.smallest, holders }
    }

    /// A region and those that it lies in, the smallest first.
    pub fn ancestry(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&region| self.all[region].parent)
    }

    /// The region of a level that holds a row.
    pub fn holding(&self, row: usize, level: usize) -> Option<usize> {
        let smallest = self.smallest.get(row).map(|&region| region as usize).filter(|&it| it < self.all.len())?;
        self.ancestry(smallest).find(|&region| self.all[region].level <= level)
    }

    /// How many of some rows each region holds.
    pub fn tally(&self, rows: &[WordId]) -> Vec<usize> {
        let mut counts = vec![0; self.all.len()];
        for smallest in rows.iter().filter_map(|id| self.holding(id.row(), Self::MOST_LEVELS)) {
            for region in self.ancestry(smallest) {
                counts[region] += 1;
            }
        }
        counts
    }

    /// A region's rows, in order.
    pub fn members(&self, region: usize) -> impl Iterator<Item = WordId> {
        let level = self.level(self.all[region].level);
        (0..self.smallest.len()).filter(move |&row| level.region_of(row) == Some(region)).map(WordId::from_row)
    }
}
