//! A map as a picture: its points, colours, vectors and words of explanation.

use std::f64::consts::{PI, TAU};

use super::MapAnswer;
use crate::analysis::map::layout::MapLayout;
use crate::analysis::map::names;
use crate::math::linkage::Linkage;
use crate::math::umap::Stage;
use crate::plot::cells::Drawing;
use crate::plot::tree::Dendrogram;
use crate::plot::{Aspect, Axis, Ink, Mark, Plot, Point, Stroke, svg};
use crate::query::args::name_space;
use crate::text;

/// With more words than this, each is a speck until there is room for its label.
const CROWD: usize = 60;

impl MapAnswer {
    /// What is drawn, escaped: "near frog", "animals and foods".
    pub fn subject(&self) -> String {
        self.words.sources.join(" and ")
    }

    /// The figures that say how it was made and how far to believe it, each a name and a value.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let mut figures = match &self.layout {
            MapLayout::Pca([x, y]) => vec![("variance", format!("{} + {}", percent(*x), percent(*y)))],
            MapLayout::Tsne { settings, taken } => {
                let step = (*taken < settings.steps).then(|| ("step", format!("{taken} of {}", settings.steps)));
                let perplexity = ("perplexity", format!("{:.0}", settings.perplexity));
                [perplexity, ("seed", settings.seed.to_string())].into_iter().chain(step).collect()
            }
            MapLayout::Umap { seed, stage } => {
                let step = if let Stage::Settling { taken, steps } = stage {
                    Some(format!("{taken} of {steps}"))
                } else {
                    None
                };
                [("seed", seed.to_string())].into_iter().chain(step.map(|step| ("step", step))).collect()
            }
            MapLayout::Axes(_) => Vec::new(),
            MapLayout::Tree(_, linkage) => vec![("linkage", linkage.name().into())],
        };
        if let Some(faithfulness) = self.faithfulness.filter(|_| !self.has_vectors()) {
            figures.push(("trustworthiness", text::fixed(faithfulness.trustworthiness, 2)));
            figures.push(("neighbours kept", percent(faithfulness.kept)));
        }
        figures.extend(self.words.parallelism.map(|cosine| ("offsets' cosine", text::fixed(cosine, 2))));
        figures
    }

    /// The picture, for a surface with so many colours for groups. Its first points are the words, in order.
    pub fn picture(&self, palette: usize) -> Plot {
        let plot = match &self.layout {
            MapLayout::Tree(tree, linkage) => {
                let measure = if *linkage == Linkage::Ward { "Ward's distance" } else { "cosine distance" };
                Dendrogram::new(tree, &self.inks(palette)).plot(measure, |point| self.words.label(point).shown)
            }
            MapLayout::Pca(explained) => {
                let axis = |at: usize| Axis::titled(format!("PC{} ({:.0}%)", at + 1, 100.0 * explained[at]));
                Plot { axes: Some([0, 1].map(axis)), ..self.scatter(palette) }
            }
            MapLayout::Tsne { .. } | MapLayout::Umap { .. } => self.scatter(palette),
            MapLayout::Axes(titles) => {
                let plot = Plot {
                    axes: Some(titles.each_ref().map(Axis::titled)),
                    aspect: Aspect::Free,
                    ..self.scatter(palette)
                };
                if self.has_vectors() { as_vectors(plot) } else { plot.with_zero_lines() }
            }
        };
        let made = format!("{} in the {}", text::plural(self.words.ids.len(), "word"), name_space(&self.words.space));
        let figures = self.figures().into_iter().map(|(name, value)| format!("{name} {value}"));
        let caption = [made].into_iter().chain(figures).collect::<Vec<_>>().join(" · ");
        Plot {
            title: format!("{}: {}", self.method().title(), self.subject()),
            caption,
            legend: self.legend(palette),
            ..plot
        }
    }

    fn scatter(&self, palette: usize) -> Plot {
        let is_crowd = self.places.len() > CROWD;
        let mark = if is_crowd { Mark::Speck } else { Mark::Disc };
        let point = |(point, ink)| Point { at: self.places[point], label: self.words.label(point).shown, mark, ink };
        let arrow = |join: &[usize; 2]| Stroke::new(join.map(|point| self.places[point]), Ink::Accent);
        let mut points: Vec<Point> = self.inks(palette).into_iter().enumerate().map(point).collect();
        points.extend(self.names(palette));
        let names = self.places.len()..points.len();
        let precedence =
            names.chain(if is_crowd || self.lit.is_some() { self.worthiest() } else { Vec::new() }).collect();
        let arrows = self.words.joins.iter().map(arrow).collect();
        // The axes keep their own scales, so that a long thin cloud still has room for its labels.
        Plot { points, precedence, arrows, ..Plot::default() }
    }

    /// The points in the order in which they deserve labels: those that are lit first, and the likes of "of" last.
    fn worthiest(&self) -> Vec<usize> {
        let mut points: Vec<usize> = (0..self.places.len()).collect();
        points.sort_by_cached_key(|&point| {
            let id = self.words.ids[point];
            (!self.is_lit(point), names::is_function_word(self.words.space.words(), id))
        });
        points
    }

    /// The picture as plain text, for a terminal of this width.
    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let MapLayout::Tree(tree, _) = &self.layout else {
            let plot = self.picture(svg::PALETTE);
            return Drawing::new(&plot, plot.view(), width, (width / 4).clamp(12, 40)).lines();
        };
        let dendrogram = Dendrogram::new(tree, &self.inks(svg::PALETTE));
        let names: Vec<_> = dendrogram.leaves.iter().map(|&point| self.words.label(point).shown).collect();
        let widest = names.iter().map(|name| text::width(name)).max().unwrap_or(0).min(width / 3);
        let branches = dendrogram.cells(0..names.len(), width.saturating_sub(widest + 1));
        let line = |(name, cells): (&String, Vec<(char, Ink)>)| {
            format!(
                "{} {}",
                text::pad_start(name, widest),
                cells.iter().map(|cell| cell.0).collect::<String>().trim_end()
            )
        };
        names.iter().zip(branches).map(line).collect()
    }
}

/// Draws each point as a vector from the origin, on one scale, with the angle from each to the next.
fn as_vectors(mut plot: Plot) -> Plot {
    for (at, point) in plot.points.iter_mut().enumerate().filter(|(_, point)| point.ink == Ink::Plain) {
        point.ink = Ink::Series(at);
    }
    plot.arrows = plot.points.iter().map(|point| Stroke::new([[0.0; 2], point.at], point.ink)).collect();
    let polar = plot.points.iter().map(|&Point { at: [x, y], .. }| (y.atan2(x), x.hypot(y)));
    let mut vectors: Vec<_> = polar.filter(|&(_, length)| length > 0.0).collect();
    vectors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let turn_after = |at: usize| vectors.get(at + 1).map_or(vectors[0].0 + TAU, |next| next.0) - vectors[at].0;
    for at in (0..vectors.len()).filter(|&at| turn_after(at) <= PI) {
        let (heading, length) = vectors[at];
        let turn = turn_after(at);
        let radius = 0.6 * length.min(vectors[(at + 1) % vectors.len()].1);
        let along = |share: f64| [radius * (heading + share * turn).cos(), radius * (heading + share * turn).sin()];
        plot.strokes.push(Stroke::new((0..=24).map(|step| along(f64::from(step) / 24.0)), Ink::Faint));
        plot.points.push(Point {
            mark: Mark::Label,
            ..Point::new(along(0.5), format!("{:.1}°", turn.to_degrees()), Ink::Plain)
        });
    }
    let is_positive = plot.points.iter().all(|point| point.at.iter().all(|&value| value >= 0.0));
    Plot { aspect: if is_positive { Aspect::Quadrant } else { Aspect::Equal }, ..plot }
}
