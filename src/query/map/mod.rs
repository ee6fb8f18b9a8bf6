//! `map`: some words or every row as a picture. `clusters`: the regions of that picture.

mod args;
mod atlas;
mod chart;
pub mod clusters;
mod colour;
mod inks;
mod lit;
mod picture;
mod words;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use args::reword_filter;
pub use args::{MapArgs, MapMethod};
pub use atlas::*;
pub use chart::MapAnswer;
pub use colour::Colour;
use lit::Lit;

use super::args::SpaceArgs;
use super::export::ExportFile;
use super::{Answer, Context, Effects, Run};
use crate::analysis::bias::direction::Direction;
use crate::analysis::map::classes::Classes;
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::{MapLayout, Placement};
use crate::analysis::map::words::MapWords;
use crate::error::Result;
use crate::math::linkage::Tree;
use crate::math::tsne::TsneSettings;
use crate::model::{Space, Weight};
use crate::plot::{Plot, svg};
use crate::report::Report;
use crate::syntax::condition::Condition;

/// A t-SNE that is being watched is shown in at least this many frames.
const FRAMES: usize = 25;
/// The least time for which each is shown.
const FRAME_TIME: Duration = Duration::from_millis(50);

/// A map of either kind.
pub struct AnyMap {
    /// The map.
    pub drawn: Drawn,
    /// Where it was written.
    file: Option<PathBuf>,
}

/// The two kinds of map.
pub enum Drawn {
    /// Some words, each a point that can be told from the others.
    Words(MapAnswer),
    /// Every row.
    Atlas(AtlasAnswer),
}

impl From<Drawn> for AnyMap {
    fn from(drawn: Drawn) -> Self {
        Self { drawn, file: None }
    }
}

impl Answer for AnyMap {
    fn report(&self) -> Report<'_> {
        let report = match &self.drawn {
            Drawn::Words(chart) => chart.report(),
            Drawn::Atlas(atlas) => atlas.report(),
        };
        report.with("wrote", self.file.as_ref().map(|file| file.display().to_string())).with_layout(|width| match &self
            .drawn
        {
            _ if self.file.is_some() => Vec::new(),
            Drawn::Words(chart) => chart.lines(width),
            Drawn::Atlas(atlas) => atlas.lines(width),
        })
    }

    fn plot(&self) -> Option<Plot> {
        Some(match &self.drawn {
            Drawn::Words(chart) => chart.picture(svg::PALETTE),
            Drawn::Atlas(atlas) => atlas.figure(),
        })
    }
}

impl MapArgs {
    /// The space. Where the axes are columns of a table, they are its plain counts unless a weighting is asked for.
    fn resolve_space(&self, cx: &Context) -> Result<Space> {
        let model = cx.model()?;
        let mut space = self.space.clone();
        if self.method() == MapMethod::Axes && model.vectors.is_none() && space == SpaceArgs::default() {
            let is_column = |axis: &String| {
                model.counts.iter().any(|counts| counts.contexts().find(&axis.as_str().into()).is_some())
            };
            space.weights.weight = self.x.iter().chain(&self.y).all(is_column).then_some(Weight::Count);
        }
        space.of(model, &cx.job)
    }

    fn colouring(&self, words: &MapWords, tree: Option<&Tree>, cx: &Context) -> Result<Colouring> {
        let usual = match words.sources.len() {
            2.. => Colour::List,
            _ if self.clusters.is_none() && (words.ids.len() < 8 || !words.joins.is_empty()) => Colour::None,
            _ => Colour::Cluster,
        };
        Ok(match self.colour.as_ref().unwrap_or(&usual) {
            Colour::Cluster => Colouring::by_cluster(words, tree, self.clusters),
            Colour::List => Colouring::Lists,
            Colour::Column(name) => {
                Colouring::Column(Classes::new(colour::column(words.space.words(), name)?, &words.ids))
            }
            Colour::Bias => {
                let direction = Direction::from_pairs(&words.space, &self.pairs.pairs(&cx.job)?, &cx.job)?;
                Colouring::along(words, &direction)
            }
            Colour::None => Colouring::None,
        })
    }

    /// Runs t-SNE, and shows it settling to whoever is watching.
    fn tsne(&self, words: &MapWords, cx: &Context, answer: impl Fn(Placement) -> MapAnswer) -> Result<Placement> {
        let settings = TsneSettings { perplexity: self.perplexity, steps: self.steps, seed: self.seed };
        let mut last_frame = Instant::now();
        Placement::by_tsne(words, settings, &cx.job, |taken, placement| {
            let is_due = taken % self.steps.div_ceil(FRAMES) == 0 || last_frame.elapsed() > 2 * FRAME_TIME;
            if cx.is_watched() && is_due {
                cx.frame(AnyMap::from(Drawn::Words(answer(placement()))), FRAME_TIME);
                last_frame = Instant::now();
            }
        })
    }

    /// The same for UMAP.
    fn umap(&self, words: &MapWords, cx: &Context, answer: impl Fn(Placement) -> MapAnswer) -> Result<Placement> {
        let mut last_frame = Instant::now();
        Placement::by_umap(words, self.seed, &cx.job, |placement| {
            if cx.is_watched() && last_frame.elapsed() > FRAME_TIME {
                cx.partial(AnyMap::from(Drawn::Words(answer(placement()))));
                last_frame = Instant::now();
            }
        })
    }

    fn chart(&self, cx: &Context) -> Result<MapAnswer> {
        let space = self.resolve_space(cx)?;
        let lit = Lit::new(&self.filter, space.words(), &cx.job)?;
        let words = Arc::new(MapWords::new(self.groups(&space, &cx.job)?, space, &cx.job)?);
        let tree = (self.method() == MapMethod::Tree).then(|| Tree::of(words.cosines.view(), self.linkage));
        let colouring = self.colouring(&words, tree.as_ref(), cx)?;
        let answer = |placement| MapAnswer::new(words.clone(), colouring.clone(), lit.clone(), placement);
        let placement = match (tree, self.method()) {
            (Some(tree), _) => Placement { layout: MapLayout::Tree(tree, self.linkage), places: Vec::new() },
            (None, MapMethod::Tsne) => self.tsne(&words, cx, answer)?,
            (None, MapMethod::Umap) => self.umap(&words, cx, answer)?,
            (None, MapMethod::Axes) => {
                Placement::on_axes(&words, self.x.as_deref(), self.y.as_deref(), self.unit, &cx.job)?
            }
            (None, _) => Placement::by_pca(&words)?,
        };
        Ok(answer(placement).with_faithfulness())
    }

    fn file(&self, cx: &Context) -> Result<Option<ExportFile>> {
        self.output.as_deref().map(|path| ExportFile::new(path, cx)).transpose()
    }
}

impl Run for MapArgs {
    type Answer = AnyMap;

    fn run(&self, cx: &Context) -> Result<AnyMap> {
        self.check(cx)?;
        let mut map = AnyMap::from(if self.is_atlas() {
            let space = lit::whole_space(&self.space, self.filter.top, cx)?;
            let lit = Lit::new(&self.filter, space.words(), &cx.job)?;
            Drawn::Atlas(self.atlas(space, lit, cx)?)
        } else {
            Drawn::Words(self.chart(cx)?)
        });
        if let Some(file) = self.file(cx)? {
            let notes = cx.job.take_notes();
            file.write(&Self { output: None, ..self.clone() }.into(), &map, &notes, None, &cx.workspace)?;
            for note in notes {
                cx.job.note(note);
            }
            map.file = self.output.clone();
        }
        Ok(map)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        self.check_options()?;
        self.file(cx).map(drop)
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }

    fn effects(&self) -> Effects {
        if self.output.is_some() { Effects { writes: true, ..Effects::LONG } } else { Effects::NONE }
    }
}
