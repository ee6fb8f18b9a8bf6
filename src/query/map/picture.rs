//! A map as a picture: its points, colours, vectors and words of explanation.

use std::f64::consts::{PI, TAU};

use super::MapAnswer;
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::MapLayout;
use crate::math::linkage::Linkage;
use crate::math::stats;
use crate::plot::cells::Drawing;
use crate::plot::tree::Dendrogram;
use crate::plot::{Aspect, Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::args::name_space;
use crate::text;

/// With more words than this, each is a speck until there is room for its label.
const CROWD: usize = 60;
/// The most clusters that a legend names.
const LEGEND: usize = 12;

impl MapAnswer {
    /// What is drawn, escaped: "near frog", "animals and foods".
    pub fn subject(&self) -> String {
        self.words.sources.join(" and ")
    }

    /// Each point's ink.
    pub fn inks(&self) -> Vec<Ink> {
        match &self.colouring {
            Colouring::Clusters(groups) => groups.iter().copied().map(Ink::Series).collect(),
            Colouring::Lists => self.words.source_of.iter().copied().map(Ink::Series).collect(),
            Colouring::Projections { projections, .. } => {
                // Full colour is set at the 90th percentile. Scaled to the largest projection, that of a word like
                // "she", the rest would be grey.
                let strong =
                    stats::quantile(&projections.iter().map(|lean| lean.abs()).collect::<Vec<_>>(), 0.9).max(1e-6);
                projections.iter().map(|lean| Ink::Signed((lean / strong).clamp(-1.0, 1.0))).collect()
            }
            Colouring::None => vec![Ink::Plain; self.words.ids.len()],
        }
    }

    /// What the inks stand for. A cluster is named by the two words nearest to its others.
    pub fn legend(&self) -> Vec<(Ink, String)> {
        match &self.colouring {
            Colouring::Clusters(groups) => {
                let name = |group: usize| {
                    let among_kin = |point: usize| -> f32 {
                        self.words.nearest[point].iter().filter(|near| groups[near.0] == group).map(|near| near.1).sum()
                    };
                    let members = (0..groups.len()).filter(|&point| groups[point] == group);
                    let mut members: Vec<_> = members.map(|point| (among_kin(point), point)).collect();
                    members.sort_by(|a, b| b.0.total_cmp(&a.0));
                    let names: Vec<_> = members.iter().take(2).map(|member| self.words.label(member.1).shown).collect();
                    (!names.is_empty())
                        .then(|| (Ink::Series(group), names.join(", ") + if members.len() > 2 { "…" } else { "" }))
                };
                (0..LEGEND).map_while(name).collect()
            }
            Colouring::Lists => (0..).map(Ink::Series).zip(self.words.sources.clone()).collect(),
            Colouring::Projections { poles, .. } => poles
                .iter()
                .zip([1.0, -1.0])
                .map(|(pole, end)| (Ink::Signed(end), format!("towards {}", pole.shown)))
                .collect(),
            Colouring::None => Vec::new(),
        }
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

    /// The picture. Its first points are the words, in order.
    pub fn picture(&self) -> Plot {
        let plot = match &self.layout {
            MapLayout::Tree(tree, linkage) => {
                let measure = if *linkage == Linkage::Ward { "Ward's distance" } else { "cosine distance" };
                Dendrogram::new(tree, &self.inks()).plot(measure, |point| self.words.label(point).shown)
            }
            MapLayout::Pca(explained) => {
                let axis = |at: usize| Axis::titled(format!("PC{} ({:.0}%)", at + 1, 100.0 * explained[at]));
                Plot { axes: Some([0, 1].map(axis)), ..self.scatter() }
            }
            MapLayout::Tsne { .. } => self.scatter(),
            MapLayout::Axes(titles) => {
                let plot =
                    Plot { axes: Some(titles.each_ref().map(Axis::titled)), aspect: Aspect::Free, ..self.scatter() };
                if self.has_vectors() { as_vectors(plot) } else { plot.with_zero_lines() }
            }
        };
        let made = format!("{} in the {}", text::plural(self.words.ids.len(), "word"), name_space(&self.words.space));
        let figures = self.figures().into_iter().map(|(name, value)| format!("{name} {value}"));
        let caption = [made].into_iter().chain(figures).collect::<Vec<_>>().join(" · ");
        Plot { title: format!("{}: {}", self.method().title(), self.subject()), caption, legend: self.legend(), ..plot }
    }

    fn scatter(&self) -> Plot {
        let mark = if self.places.len() > CROWD { Mark::Speck } else { Mark::Disc };
        let point = |(point, ink)| Point { at: self.places[point], label: self.words.label(point).shown, mark, ink };
        let arrow = |join: &[usize; 2]| Stroke::new(join.map(|point| self.places[point]), Ink::Accent);
        let points = self.inks().into_iter().enumerate().map(point).collect();
        let arrows = self.words.joins.iter().map(arrow).collect();
        // The axes keep their own scales, so that a long thin cloud still has room for its labels.
        Plot { points, arrows, ..Plot::default() }
    }

    /// The picture as plain text, for a terminal of this width.
    pub(super) fn lines(&self, width: usize) -> Vec<String> {
        let MapLayout::Tree(tree, _) = &self.layout else {
            let plot = self.picture();
            return Drawing::new(&plot, plot.view(), width, (width / 4).clamp(12, 40)).lines();
        };
        let dendrogram = Dendrogram::new(tree, &self.inks());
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
