//! What the colours of a map's words show.

use super::classes::Classes;
use super::names::Namer;
use super::words::MapWords;
use crate::analysis::bias::direction::Direction;
use crate::math::linkage::{Linkage, Tree};
use crate::model::{Label, Name};

/// The most clusters that are told apart by colour unless more are asked for.
const COLOURS: usize = 8;

/// What the words are coloured by.
#[derive(Clone)]
pub enum Colouring {
    /// Their clusters.
    Clusters {
        /// Each point's cluster.
        of: Vec<usize>,
        /// What each cluster is called.
        names: Vec<Name>,
    },
    /// Their values in a column.
    Column(Classes),
    /// The list that each came from.
    Lists,
    /// Their projections on a direction.
    Projections {
        /// Its positive and its negative end.
        poles: [Label; 2],
        /// Each point's cosine with it.
        projections: Vec<f64>,
    },
    /// Nothing.
    None,
}

impl Colouring {
    /// Clusters in the whole space: the branches of `tree` if the map is one, or else by Ward's linkage.
    pub fn by_cluster(words: &MapWords, tree: Option<&Tree>, clusters: Option<usize>) -> Self {
        let clusters = clusters.unwrap_or((words.ids.len() / 2).isqrt().clamp(2, COLOURS));
        let of = match tree {
            Some(tree) => tree.cut(clusters),
            None => Tree::of(words.cosines.view(), Linkage::Ward).cut(clusters),
        };
        let mut members = vec![Vec::new(); of.iter().max().map_or(0, |last| last + 1)];
        for (&cluster, &id) in of.iter().zip(&words.ids) {
            members[cluster].push(id);
        }
        for rows in &mut members {
            rows.sort_unstable();
        }
        Self::Clusters { of, names: Namer::new(&words.space).name(&members, &Name::default()) }
    }

    /// Each word's projection on a direction.
    pub fn along(words: &MapWords, direction: &Direction) -> Self {
        let projections = words.ids.iter().map(|&id| words.space.cosine(id, &direction.unit)).collect();
        Self::Projections { poles: direction.poles().map(Clone::clone), projections }
    }
}
