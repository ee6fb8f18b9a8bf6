//! The rows that a map's filter lights up.

use std::sync::Arc;

use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, Vocabulary, WordId};
use crate::query::Context;
use crate::query::args::{FilterArgs, SpaceArgs};
use crate::report::Value;

/// The rows that pass a filter.
#[derive(Clone, Debug)]
pub struct Lit {
    /// The filter in words, not escaped.
    pub filter: String,
    /// The rows, in order.
    pub rows: Arc<[WordId]>,
}

impl Lit {
    /// The rows that pass, or `None` with no filter. `--top` is no part of it: it chooses the rows that are drawn.
    pub fn new(filter: &FilterArgs, words: &Vocabulary, job: &Job) -> Result<Option<Self>> {
        let filter = FilterArgs { top: None, ..filter.clone() };
        let light = |description| Ok(Self { filter: description, rows: filter.rows(words, job)?.into() });
        filter.describe().map(light).transpose()
    }

    /// Whether a row passes.
    pub fn has(&self, id: WordId) -> bool {
        self.rows.binary_search(&id).is_ok()
    }

    /// The fields of a summary that say what is lit.
    pub fn summary(lit: Option<&Self>) -> Vec<(&'static str, Value)> {
        lit.map_or(Vec::new(), |lit| vec![("filter", lit.filter.as_str().into()), ("matches", lit.rows.len().into())])
    }
}

/// The space of every row, or of the first `top`.
pub fn whole_space(space: &SpaceArgs, top: Option<usize>, cx: &Context) -> Result<Space> {
    let model = cx.model()?;
    match top.filter(|&top| top < model.words.len()) {
        Some(top) => space.of(&Arc::new(model.select(&model.words.ids().take(top).collect::<Vec<_>>())?), &cx.job),
        None => space.of(model, &cx.job),
    }
}
