//! What has been worked out about all the rows of a space together, and is too costly to work out twice.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Regions;
use crate::math::graph::Graph;
use crate::math::umap::Layout;

/// The graph, the picture and the regions of some rows. It is held by the rows themselves, so other rows start without one.
#[derive(Default)]
pub struct Survey {
    graph: OnceLock<Graph>,
    layout: Mutex<Option<Layout>>,
    regions: Mutex<Option<Arc<Regions>>>,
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

    /// The regions that were found last, if any have been.
    pub fn regions(&self) -> Option<Arc<Regions>> {
        self.regions.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Keeps the regions of these rows, in place of any others.
    pub fn keep_regions(&self, regions: Arc<Regions>) {
        *self.regions.lock().unwrap_or_else(PoisonError::into_inner) = Some(regions);
    }
}
