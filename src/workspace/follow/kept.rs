//! The few checkpoints of a run that stay open.

use std::sync::Arc;

use crate::model::Model;
use crate::workspace::entry::Entry;
use crate::workspace::models::Workspace;

/// How many of the latest checkpoints stay open, beside the first.
pub(super) const LATEST: usize = 3;

/// Which models of a workspace are a run's checkpoints: its first, and its latest.
#[derive(Default)]
pub struct Checkpoints(Vec<Arc<Model>>);

impl Checkpoints {
    /// The latest.
    pub fn newest(&self) -> Option<&Arc<Model>> {
        self.0.last()
    }

    /// Whether a model is one of them.
    pub fn has(&self, entry: &Entry) -> bool {
        self.0.iter().any(|model| Arc::ptr_eq(model, &entry.model))
    }

    /// Adds a checkpoint, and closes one that is no longer among the latest. It becomes current, unless the user has
    /// turned to another model that is still open.
    pub fn add(&mut self, entry: &Entry, workspace: &mut Workspace) {
        let is_current =
            |model: &Arc<Model>| workspace.current().is_ok_and(|current| Arc::ptr_eq(&current.model, model));
        let closed = (self.0.len() > LATEST).then(|| self.0.remove(1));
        let follows = self.newest().is_none_or(is_current) || closed.as_ref().is_some_and(is_current);
        workspace.retain(|open| closed.as_ref().is_none_or(|closed| !Arc::ptr_eq(closed, &open.model)));
        let position = workspace.include(entry);
        if follows {
            workspace.switch_to(position);
        }
        self.0.push(entry.model.clone());
    }
}
