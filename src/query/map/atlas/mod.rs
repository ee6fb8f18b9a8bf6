//! `map --all`: every row of a space, with its regions.

mod paint;
mod scene;

use std::sync::Arc;
use std::time::Instant;

pub use paint::Paint;
pub use scene::{Lights, Scene, Subject, Surface};

use super::lit::Lit;
use super::{AnyMap, Drawn, FRAME_TIME, MapArgs, clusters};
use crate::analysis::map::geography::Geography;
use crate::analysis::map::{regions, umap};
use crate::error::Result;
use crate::math::borders;
use crate::math::umap::{Layout, Stage};
use crate::model::{Space, WordId};
use crate::plot::cells::Drawing;
use crate::plot::{Plot, Viewport, svg};
use crate::query::Context;
use crate::query::args::{describe_space, name_space};
use crate::report::{Report, Value};
use crate::text;

/// Every row, laid out.
pub struct AtlasAnswer {
    /// The rows.
    pub space: Space,
    /// Their places.
    pub layout: Layout,
    /// The smallest view of them all.
    pub bounds: Viewport,
    /// Their regions, which the first rough picture lacks.
    pub geography: Option<Arc<Geography>>,
    /// Their colours.
    pub paint: Arc<Paint>,
    /// Those that pass the filter, if there is one.
    pub lit: Option<Lit>,
    /// How many of those each region has.
    pub lit_by_region: Option<Vec<usize>>,
}

impl MapArgs {
    /// Lays out every row, and shows the picture settling to whoever is watching.
    pub(super) fn atlas(&self, space: Space, lit: Option<Lit>, cx: &Context) -> Result<AtlasAnswer> {
        let paint = Arc::new(Paint::new(self, &space, &cx.job)?);
        let answer = |layout: Layout, geography: Option<Arc<Geography>>| AtlasAnswer {
            space: space.clone(),
            bounds: Viewport::between(borders::bounds(layout.places.iter().map(|at| at.map(f64::from)))),
            lit_by_region: geography.as_ref().zip(lit.as_ref()).map(|(it, lit)| it.regions.tally(&lit.rows)),
            layout,
            geography,
            paint: paint.clone(),
            lit: lit.clone(),
        };
        let mut regions = None;
        // One geography serves all the frames, so that the colours do not flicker.
        let mut geography = None;
        let mut last_frame: Option<Instant> = None;
        let layout = umap::of(&space, self.seed, &cx.job, |layout| {
            if cx.is_watched() && last_frame.is_none_or(|shown| shown.elapsed() > 3 * FRAME_TIME) {
                let layout = layout();
                if geography.is_none() {
                    geography = regions.take().map(|regions| Arc::new(Geography::new(regions, &layout.places)));
                }
                cx.partial(AnyMap::from(Drawn::Atlas(answer(layout, geography.clone()))));
                if last_frame.is_none() {
                    // If this fails, so does the same call below.
                    regions = regions::of(&space, self.seed, &cx.job).ok();
                }
                last_frame = Some(Instant::now());
            }
        })?;
        let regions = regions::of(&space, self.seed, &cx.job)?;
        clusters::note_rows_left_out(&space, &regions, cx);
        paint.settle_on(&layout.places);
        let geography = Geography::new(regions, &layout.places);
        Ok(answer(layout, Some(Arc::new(geography))))
    }
}

impl AtlasAnswer {
    /// A row's place, unless it has no direction.
    pub fn place(&self, id: WordId) -> Option<[f64; 2]> {
        self.layout.places.get(id.row()).map(|at| at.map(f64::from)).filter(|[x, y]| x.is_finite() && y.is_finite())
    }

    /// Whether the picture is final.
    pub fn is_settled(&self) -> bool {
        matches!(self.layout.stage, Stage::Settled)
    }

    /// What is drawn: "30,000 words".
    pub fn subject(&self) -> String {
        let words = self.space.words();
        text::plural(words.len(), if words.scheme().is_tokenizer() { "token" } else { words.noun() })
    }

    /// How far the picture has come or can be believed, in phrases of which the first matter most.
    pub fn trust(&self) -> Vec<String> {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let mut phrases = match (self.layout.stage, self.layout.faithfulness) {
            (Stage::Rough, _) => vec!["a rough picture, by PCA".into()],
            (Stage::Settling { taken, steps }, _) => vec![format!("settling, step {taken} of {steps}")],
            (Stage::Settled, Some(figures)) => vec![
                format!("trustworthiness {}", text::fixed(figures.trustworthiness, 2)),
                format!("{} of neighbours kept", percent(figures.kept)),
            ],
            (Stage::Settled, None) => Vec::new(),
        };
        phrases.extend(self.layout.recall.map(|recall| format!("graph recall {}", text::fixed(recall, 2))));
        phrases
    }

    /// The whole picture, as a figure.
    pub fn figure(&self) -> Plot {
        self.figure_of(&self.scene(Surface::Figure, self.bounds), &Lights::default())
    }

    /// A scene as a figure that can stand alone.
    pub fn figure_of(&self, scene: &Scene, lights: &Lights) -> Plot {
        let made = [format!("UMAP of the {}", name_space(&self.space)), format!("seed {}", self.layout.seed)];
        let lit = self.lit.iter().map(|lit| format!("lit: {}", text::escape(&lit.filter)));
        let coloured = self.paint.heading().map(|heading| format!("coloured by {heading}"));
        let caption = made.into_iter().chain(self.trust()).chain(lit).chain(coloured).collect::<Vec<_>>().join(" · ");
        let detail = if scene.grid.view.size[0] < self.bounds.size[0] { " (a detail)" } else { "" };
        let title = format!("An atlas of {}{detail}", self.subject());
        Plot { title, caption, legend: self.paint.legend(svg::PALETTE), ..self.picture(scene, lights).plot }
    }

    /// The picture as plain text, for a terminal of this width.
    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let cells = [width, (width / 3).clamp(12, 48)];
        let scene = self.scene(Surface::Terminal { cells, palette: svg::PALETTE }, self.bounds);
        let plot = self.picture(&scene, &Lights::default()).plot;
        Drawing::new(&plot, plot.view(), cells[0], cells[1]).lines()
    }

    /// Each row's place and region, and how they were found.
    pub(super) fn report(&self) -> Report<'_> {
        let words = self.space.words();
        let regions = self.geography.as_ref().map(|geography| &geography.regions);
        let extra = self.paint.field_name().into_iter().chain(self.lit.as_ref().map(|_| "match".into()));
        let columns = ["word", "x", "y", "cluster"].map(String::from).into_iter().chain(extra);
        let rows = Report::numbered(columns, words.len(), move |row| {
            let id = WordId::from_row(row);
            let [x, y] = [0, 1].map(|axis| self.place(id).map(|at| at[axis]).into());
            let cluster = regions.and_then(|regions| regions.holding(row, 1)).map(|region| region + 1);
            let extra = self.paint.field(id).into_iter().chain(self.lit.as_ref().map(|lit| Value::from(lit.has(id))));
            [words.label(id).into(), x, y, cluster.into()].into_iter().chain(extra).collect()
        });
        rows.with("method", "UMAP")
            .with("words", words.len())
            .with("regions", regions.map(|regions| regions.top().len()))
            .with("seed", self.layout.seed)
            .with("graph_recall", self.layout.recall.unwrap_or(1.0))
            .with_all(super::chart::describe_faithfulness(self.layout.faithfulness))
            .with_all(Lit::summary(self.lit.as_ref()))
            .with_all(describe_space(&self.space))
    }
}
