//! A map as an answer: its parts, its figures and its rows.

use std::sync::Arc;

use super::lit::Lit;
use super::{MapMethod, colour};
use crate::analysis::map::axes;
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::{MapLayout, Placement};
use crate::analysis::map::words::MapWords;
use crate::math::linkage::{Merge, Tree};
use crate::math::neighbourhood::Faithfulness;
use crate::query::args::describe_space;
use crate::report::{Report, Value};

/// With at most this many words on axes, each is drawn as a vector from the origin.
const VECTORS: usize = 8;

/// Words, laid out.
pub struct MapAnswer {
    /// The words.
    pub words: Arc<MapWords>,
    /// Their colours.
    pub colouring: Colouring,
    /// How they were placed.
    pub layout: MapLayout,
    /// Each point's place. A tree has none.
    pub places: Vec<[f64; 2]>,
    /// How well the places keep the words' neighbours, once they have settled.
    pub faithfulness: Option<Faithfulness>,
    /// The rows that pass the filter, if there is one.
    pub lit: Option<Lit>,
}

impl MapAnswer {
    pub(super) fn new(words: Arc<MapWords>, colouring: Colouring, lit: Option<Lit>, placement: Placement) -> Self {
        let Placement { layout, places } = placement;
        Self { words, colouring, layout, places, faithfulness: None, lit }
    }

    pub(super) fn with_faithfulness(self) -> Self {
        Self { faithfulness: Faithfulness::of(self.words.cosines.view(), &self.places), ..self }
    }

    /// The method.
    pub fn method(&self) -> MapMethod {
        match self.layout {
            MapLayout::Pca(_) => MapMethod::Pca,
            MapLayout::Tsne { .. } => MapMethod::Tsne,
            MapLayout::Umap { .. } => MapMethod::Umap,
            MapLayout::Axes(_) => MapMethod::Axes,
            MapLayout::Tree(..) => MapMethod::Tree,
        }
    }

    /// Whether the words are drawn as vectors from the origin.
    pub fn has_vectors(&self) -> bool {
        self.method() == MapMethod::Axes && self.places.len() <= VECTORS && self.words.joins.is_empty()
    }

    fn points(&self) -> Report<'_> {
        let extra = match &self.colouring {
            Colouring::Clusters { .. } => Some("cluster".into()),
            Colouring::Column(classes) => Some(colour::field_name(classes)),
            Colouring::Lists => Some("list".into()),
            Colouring::Projections { .. } => Some("projection".into()),
            Colouring::None => None,
        };
        let columns = ["word", "x", "y"].map(String::from).into_iter().chain(extra);
        let matches = self.lit.as_ref().map(|lit| self.words.ids.iter().map(|&id| lit.has(id)).collect());
        Report::numbered(columns, self.places.len(), |point| {
            let extra: Option<Value> = match &self.colouring {
                Colouring::Clusters { of, .. } => Some((of[point] + 1).into()),
                Colouring::Column(classes) => Some(colour::field(classes, self.words.ids[point])),
                Colouring::Lists => Some(self.words.sources[self.words.source_of[point]].as_str().into()),
                Colouring::Projections { projections, .. } => Some(projections[point].into()),
                Colouring::None => None,
            };
            [self.words.label(point).into()]
                .into_iter()
                .chain(self.places[point].map(Value::from))
                .chain(extra)
                .collect()
        })
        .with_column::<bool>("match", matches)
    }

    fn merges<'a>(&'a self, tree: &'a Tree) -> Report<'a> {
        let word = |node: usize| (node < tree.points()).then(|| self.words.label(node)).into();
        let row = move |&Merge { parts: [a, b], distance, size }: &Merge| {
            [a.into(), b.into(), distance.into(), size.into(), word(a), word(b)]
        };
        Report::of(["a", "b", "distance", "size", "word_a", "word_b"], &tree.merges, row)
    }

    fn angles(&self) -> Value {
        let pairs = (0..self.places.len()).flat_map(|a| (a + 1..self.places.len()).map(move |b| (a, b)));
        Value::list(pairs.map(|(a, b)| {
            let degrees = axes::angle(self.places[a], self.places[b]);
            let words = [("a", self.words.label(a).into()), ("b", self.words.label(b).into())];
            Value::record(
                words.into_iter().chain([("degrees", degrees.into()), ("cosine", degrees.to_radians().cos().into())]),
            )
        }))
    }

    fn settings(&self) -> Vec<(&'static str, Value)> {
        match &self.layout {
            MapLayout::Pca(explained) => vec![("explained_variance", Value::list(*explained))],
            MapLayout::Tsne { settings, taken } => {
                vec![
                    ("perplexity", Value::Count(settings.perplexity)),
                    ("steps", (*taken).into()),
                    ("seed", settings.seed.into()),
                ]
            }
            MapLayout::Umap { seed, .. } => vec![("seed", (*seed).into())],
            MapLayout::Axes([x, y]) => {
                vec![
                    ("x", x.as_str().into()),
                    ("y", y.as_str().into()),
                    ("angles", self.has_vectors().then(|| self.angles()).into()),
                ]
            }
            MapLayout::Tree(_, linkage) => vec![("linkage", linkage.name().into())],
        }
    }

    /// The points or the tree, and how they were found.
    pub(super) fn report(&self) -> Report<'_> {
        let rows = if let MapLayout::Tree(tree, _) = &self.layout { self.merges(tree) } else { self.points() };
        rows.with("method", self.method().title())
            .with("words", self.words.ids.len())
            .with_all(self.settings())
            .with_all(describe_faithfulness(self.faithfulness))
            .with("offset_cosine", self.words.parallelism)
            .with("missing", Value::list(&self.words.missing))
            .with_all(self.lit.as_ref().map(|lit| ("filter", lit.filter.as_str().into())))
            .with_all(describe_space(&self.words.space))
    }
}

/// The fields of a summary that say how far a picture can be believed.
pub(super) fn describe_faithfulness(faithfulness: Option<Faithfulness>) -> impl Iterator<Item = (&'static str, Value)> {
    faithfulness.into_iter().flat_map(|Faithfulness { k, trustworthiness, kept }| {
        [("trustworthiness", trustworthiness.into()), ("neighbours_kept", kept.into()), ("neighbours_judged", k.into())]
    })
}
