//! What has been worked out about all the rows of a space together, and is too costly to work out twice.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::math::graph::Graph;
use crate::math::umap::Layout;

/// The graph and the picture of some rows. It is held by the rows themselves, so other rows start without one.
#[derive(Default)]
pub struct Survey {
    graph: OnceLock<Graph>,
    layout: Mutex<Option<Layout>>,
}

impl Survey {
    /// The nearest-neighbour graph, if it has been built.
    pub fn graph(&self) -> Option<Graph> {
        self.graph.get().cloned()
    }

    /// Keeps the graph of these rows.
    pub fn keep_graph(&self, graph: Graph) {
        self.graph.get_or_init(|| graph);
    }

    /// The picture that settled last, if any has.
    pub fn layout(&self) -> Option<Layout> {
        self.layout.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Keeps a settled picture of these rows, in place of any other.
    pub fn keep_layout(&self, layout: Layout) {
        *self.layout.lock().unwrap_or_else(PoisonError::into_inner) = Some(layout);
    }
}
