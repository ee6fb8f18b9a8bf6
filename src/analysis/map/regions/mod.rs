//! Regions: the communities of a space's neighbour graph, the communities within each of those, and so on.

mod division;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use division::Part;
use rayon::prelude::*;

use super::names::Namer;
use crate::analysis::graph;
use crate::error::{Error, Result};
use crate::job::{Job, Unit};
use crate::model::{Name, RegionOrigin, Regions, Space, Vocabulary};

/// How many rows' texts go into the checksum of a vocabulary.
const CHECKED_ROWS: usize = 1000;

/// The regions of a space, which are found once and kept with its rows.
pub fn of(space: &Space, seed: u64, job: &Job) -> Result<Arc<Regions>> {
    let words = checksum(space.words());
    if let Some(known) =
        space.survey().regions().filter(|known| (known.origin.seed, known.origin.words) == (seed, words))
    {
        return Ok(known);
    }
    let graph = graph::of(space, job)?;
    let origin = RegionOrigin { seed, words, recall: graph.recall() };
    let regions = Arc::new(find(space, Part::whole(space, &graph), origin, job)?);
    space.survey().keep_regions(regions.clone());
    Ok(regions)
}

fn checksum(words: &Vocabulary) -> u32 {
    let mut sum = flate2::Crc::new();
    for id in words.ids().step_by(words.len().div_ceil(CHECKED_ROWS).max(1)) {
        sum.update(words.text(id).as_bytes());
    }
    sum.sum()
}

fn find(space: &Space, everything: Part, origin: RegionOrigin, job: &Job) -> Result<Regions> {
    let namer = Namer::new(space);
    let mut listed = Vec::<(Option<usize>, Name)>::new();
    let mut smallest = vec![u32::MAX; space.words().len()];
    let mut wholes = vec![(None, everything)];
    for level in 1..=Regions::MOST_LEVELS {
        let rows = wholes.iter().map(|(_, whole)| whole.rows.len() as u64).sum();
        job.begin(format!("finding the regions of level {level}"), Some(rows), Unit::Items("rows"));
        let divide = |(parent, whole): (Option<usize>, Part)| {
            let rows = whole.rows.len() as u64;
            let parts = whole.divide(space, parent.is_none(), origin.seed);
            job.check()?;
            let members: Vec<_> = parts.iter().map(|part| part.rows.clone()).collect();
            let names = namer.name(&members, parent.map_or(&Name::default(), |parent| &listed[parent].1));
            job.advance(rows).map(|()| (parent, parts, names))
        };
        let divided: Vec<_> = wholes.into_par_iter().map(divide).collect::<Result<_>>()?;
        wholes = Vec::new();
        for (parent, parts, names) in divided {
            for (part, name) in parts.into_iter().zip(names) {
                for id in &part.rows {
                    smallest[id.row()] = listed.len() as u32;
                }
                wholes.push((Some(listed.len()), part));
                listed.push((parent, name));
            }
        }
        if wholes.is_empty() {
            break;
        }
    }
    Regions::new(listed, smallest.into(), origin).filter(|regions| regions.depth() > 0).ok_or_else(|| {
        Error::new("no row of this model has a direction").hint("`info` says what is wrong with its rows")
    })
}
