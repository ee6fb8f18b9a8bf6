//! Dividing some rows once, into a number of parts that a person can take in.

use crate::analysis::batch::Batch;
use crate::math::communities::{Communities, Network};
use crate::math::graph::Graph;
use crate::math::spacing::evenly;
use crate::model::{Space, WordId};

/// A region of fewer rows is left whole.
const SMALLEST_DIVIDED: usize = 40;
/// So is one whose best division has less modularity.
const LEAST_MODULARITY: f64 = 0.15;
/// The most parts of one whole.
const MOST_PARTS: usize = 60;
/// A part has at least one in so many of its whole's rows.
const SMALLEST_SHARE: usize = 500;
/// How many of a part's rows a stray community is compared with.
const SAMPLE: usize = 16;

/// Some rows, and the links among them.
pub struct Part {
    pub rows: Vec<WordId>,
    network: Network,
}

impl Part {
    /// The rows that have a direction. A link's weight falls with the neighbour's rank, so that loose and tight parts
    /// of the space are treated alike.
    pub fn whole(space: &Space, graph: &Graph) -> Self {
        let rows: Vec<WordId> = space.words().ids().filter(|&id| space.has_cosine(id)).collect();
        let mut nodes = vec![None; space.words().len()];
        for (node, id) in (0..).zip(&rows) {
            nodes[id.row()] = Some(node);
        }
        // Among few rows, the further neighbours are no longer near.
        let links = rows.len().isqrt();
        let links_of = |node: usize| {
            let others =
                graph.neighbours(rows[node].row()).iter().filter_map(|near| *nodes.get(near.point as usize)?);
            others.take(links).enumerate().map(|(rank, other)| (other, 1.0 / (rank as f32 + 3.0)))
        };
        Self { network: Network::new(rows.len(), links_of), rows }
    }

    /// Its parts, the largest first. Where it has no real ones, that is none, or one for the `whole_space`.
    pub fn divide(self, space: &Space, whole_space: bool, seed: u64) -> Vec<Self> {
        let is_divisible = (whole_space || self.rows.len() >= SMALLEST_DIVIDED) && !self.is_uniform(space);
        let found = is_divisible.then(|| self.network.communities(1.0, &mut fastrand::Rng::with_seed(seed)));
        let found = found.filter(|found| self.network.modularity(found) >= LEAST_MODULARITY);
        let Some(found) = found.map(|found| self.gather_strays(found, space)).filter(|found| found.count > 1) else {
            return if whole_space && !self.rows.is_empty() { vec![self] } else { Vec::new() };
        };
        let parts = found.members().into_iter().zip(self.network.split(&found));
        parts.map(|(nodes, network)| Self { rows: self.rows_of(&nodes), network }).collect()
    }

    fn rows_of(&self, nodes: &[u32]) -> Vec<WordId> {
        nodes.iter().map(|&node| self.rows[node as usize]).collect()
    }

    /// Whether all its rows point one way, so that their links are arbitrary.
    fn is_uniform(&self, space: &Space) -> bool {
        let first = self.rows.first().and_then(|&id| space.unit(id));
        first.is_none_or(|first| self.rows.iter().all(|&id| space.cosine(id, &first) > 1.0 - 1e-6))
    }

    /// Puts each community that is too small, or one too many, into the kept one with the nearest row. A graph in
    /// many pieces has no links to say which that is.
    fn gather_strays(&self, found: Communities, space: &Space) -> Communities {
        let members = found.members();
        let is_large = |nodes: &&Vec<u32>| nodes.len() * SMALLEST_SHARE >= self.rows.len().min(members[0].len() * 50);
        let kept = members.iter().take(MOST_PARTS).take_while(is_large).count();
        if kept == found.count {
            return found;
        }
        let samples = (0..).zip(&members[..kept]).map(|(home, nodes)| (home, evenly(&self.rows_of(nodes), SAMPLE)));
        let (owners, rows): (Vec<u32>, Vec<WordId>) =
            samples.flat_map(|(home, rows)| rows.into_iter().map(move |id| (home, id))).unzip();
        let settled = Batch::new(space, &rows);
        let mut homes: Vec<u32> = (0..kept as u32).collect();
        for strays in members[kept..].chunks(1024) {
            let firsts: Vec<WordId> = strays.iter().map(|nodes| self.rows[nodes[0] as usize]).collect();
            for cosines in Batch::new(space, &firsts).cosines(&settled).rows() {
                let nearest = cosines.iter().zip(&owners).max_by(|a, b| a.0.total_cmp(b.0));
                homes.push(nearest.map_or(0, |(_, &home)| home));
            }
        }
        Communities::numbered(found.of.iter().map(|&community| homes[community as usize]).collect())
    }
}
