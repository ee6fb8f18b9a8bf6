//! NN-descent (Dong, Charikar and Li 2011): two neighbours of one point are likely to be neighbours of each other.

use rayon::prelude::*;

use super::links::Links;
use super::lists::Lists;
use super::pairs::{BLOCK, Points, Tile};
use super::{Graph, NEIGHBOURS};
use crate::error::Result;
use crate::job::{Job, Unit};

const MOST_ROUNDS: usize = 8;
/// The descent ends with a round that changes less than this share of the neighbours.
const SETTLED: f64 = 0.005;
/// The most points, of those that a point lists or that list it, that are compared with each other.
const CIRCLE: usize = 3 * NEIGHBOURS;

/// Improves some lists until they hardly change. `order` has every point that has a cosine, near ones together.
pub(super) fn improve(points: &impl Points, lists: &Lists, order: &[u32], job: &Job) -> Result<Graph> {
    let mut graph = Graph::from_parts(lists.neighbours().into(), None);
    let mut earlier: Option<Links> = None;
    for round in 1..=MOST_ROUNDS {
        let links = Links::strongest(&graph, CIRCLE);
        job.begin(format!("improving neighbours, round {round}"), Some(order.len() as u64), Unit::Items("rows"));
        order.par_chunks(BLOCK).try_for_each(|block| {
            for &point in block {
                compare_circle(points, lists, point as usize, &links, earlier.as_ref());
            }
            job.advance(block.len() as u64)
        })?;
        earlier = Some(links);

        let improved = Graph::from_parts(lists.neighbours().into(), None);
        let arrivals = |point: usize| {
            let before = graph.neighbours(point);
            improved.neighbours(point).iter().filter(|new| before.iter().all(|old| old.point != new.point)).count()
        };
        let changed: usize = (0..graph.len()).into_par_iter().map(arrivals).sum();
        graph = improved;
        if (changed as f64) < SETTLED * (order.len() * NEIGHBOURS) as f64 {
            break;
        }
    }
    Ok(graph)
}

/// Compares the points that are linked to one, but for the pairs that were both linked to it a round ago.
fn compare_circle(points: &impl Points, lists: &Lists, point: usize, links: &Links, earlier: Option<&Links>) {
    let before = earlier.map_or(&[][..], |earlier| earlier.of(point));
    let circle = links.of(point).iter().map(|link| link.point);
    let (old, new): (Vec<u32>, Vec<u32>) = circle.partition(|&other| before.iter().any(|link| link.point == other));
    if new.is_empty() {
        return;
    }
    let all = [&new[..], &old].concat();
    let columns = points.gather(&all);
    let cosines = if old.is_empty() {
        points.cosines(&columns, &columns)
    } else {
        points.cosines(&points.gather(&new), &columns)
    };
    lists.offer(&Tile { rows: &new, columns: &all, cosines });
}
