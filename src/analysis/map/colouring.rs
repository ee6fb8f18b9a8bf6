//! What the colours of a map's words show.

use super::words::MapWords;
use crate::analysis::bias::direction::Direction;
use crate::math::linkage::{Linkage, Tree};
use crate::model::Label;

/// The most clusters that are told apart by colour unless more are asked for.
const COLOURS: usize = 8;

/// What the words are coloured by.
#[derive(Clone, Debug)]
pub enum Colouring {
    /// Each point's cluster.
    Clusters(Vec<usize>),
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
        Self::Clusters(match tree {
            Some(tree) => tree.cut(clusters),
            None => Tree::of(words.cosines.view(), Linkage::Ward).cut(clusters),
        })
    }

    /// Each word's projection on a direction.
    pub fn along(words: &MapWords, direction: &Direction) -> Self {
        let projections = words.ids.iter().map(|&id| words.space.cosine(id, &direction.unit)).collect();
        Self::Projections { poles: direction.poles().map(Clone::clone), projections }
    }
}
