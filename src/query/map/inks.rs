//! The colours of a map of some words, and what says what they stand for: a legend, or names on the map.

use super::{MapAnswer, colour};
use crate::analysis::map::colouring::Colouring;
use crate::analysis::map::layout::MapLayout;
use crate::math::borders::Borders;
use crate::plot::{Ink, Mark, Point};

/// With more words than this, clusters are named on the map even if each has a colour of its own.
const NAMED_CROWD: usize = 300;
/// How many of a group's points are tried as the place for its name.
const PLACES_TRIED: usize = 60;

impl MapAnswer {
    /// Whether a point passes the filter, if there is one.
    pub(super) fn is_lit(&self, point: usize) -> bool {
        self.lit.as_ref().is_none_or(|lit| lit.has(self.words.ids[point]))
    }

    /// Each point's cluster, class or list, and each of those groups' ink.
    fn groups(&self, palette: usize) -> Option<(Vec<usize>, Vec<Ink>)> {
        let (of, count): (Vec<usize>, _) = match &self.colouring {
            Colouring::Clusters { of, names } => (of.clone(), names.len()),
            Colouring::Column(classes) => (classes.of.iter().map(|&class| class.into()).collect(), classes.names.len()),
            Colouring::Lists => (self.words.source_of.clone(), self.words.sources.len()),
            Colouring::Projections { .. } | Colouring::None => return None,
        };
        let borders = match &self.layout {
            MapLayout::Tree(tree, _) => {
                Borders::in_a_row(&tree.leaves().iter().map(|&leaf| of[leaf]).collect::<Vec<_>>(), count + 1)
            }
            _ => Borders::of(self.places.iter().copied().zip(of.iter().copied()), count + 1),
        };
        let inks = match &self.colouring {
            Colouring::Column(classes) => colour::class_inks(classes, palette, &borders),
            _ => colour::series(count, palette, &borders),
        };
        Some((of, inks))
    }

    /// Each point's ink, on a surface with so many colours for groups.
    pub fn inks(&self, palette: usize) -> Vec<Ink> {
        let inks = match (self.groups(palette), &self.colouring) {
            (Some((of, inks)), _) => of.iter().map(|&group| inks[group]).collect(),
            (None, Colouring::Projections { projections, .. }) => {
                let strong = colour::strong_lean(projections);
                projections.iter().map(|lean| Ink::Signed((lean / strong).clamp(-1.0, 1.0))).collect()
            }
            (None, _) => vec![Ink::Plain; self.words.ids.len()],
        };
        inks.into_iter().enumerate().map(|(point, ink)| if self.is_lit(point) { ink } else { Ink::Faint }).collect()
    }

    /// What each group's ink stands for.
    fn key(&self, palette: usize) -> Vec<(Ink, String)> {
        let inks = self.groups(palette).map(|(_, inks)| inks).unwrap_or_default();
        match &self.colouring {
            Colouring::Clusters { of, names } => {
                let name = |cluster: usize| {
                    let has_more = of.iter().filter(|&&other| other == cluster).count() > 2;
                    format!("{}{}", names[cluster].opening(0, 2), if has_more { "…" } else { "" })
                };
                inks.into_iter().zip((0..names.len()).map(name)).collect()
            }
            Colouring::Column(classes) => colour::class_legend(classes, &inks),
            Colouring::Lists => inks.into_iter().zip(self.words.sources.clone()).collect(),
            Colouring::Projections { poles, .. } => colour::lean_legend(poles),
            Colouring::None => Vec::new(),
        }
    }

    /// What the inks stand for. Clusters that share colours have none: they are named on the map.
    pub fn legend(&self, palette: usize) -> Vec<(Ink, String)> {
        let is_ambiguous = matches!(&self.colouring, Colouring::Clusters { names, .. } if names.len() > palette);
        if is_ambiguous { Vec::new() } else { self.key(palette) }
    }

    /// A name at the middle of each group, the largest first, where a legend would not do.
    pub(super) fn names(&self, palette: usize) -> Vec<Point> {
        let count = match &self.colouring {
            Colouring::Clusters { names, .. } if names.len() > palette || self.places.len() > NAMED_CROWD => {
                names.len()
            }
            Colouring::Column(classes) if !classes.is_ramp && classes.names.len() > palette => classes.names.len(),
            _ => return Vec::new(),
        };
        let Some((of, _)) = self.groups(palette) else { return Vec::new() };
        let mut groups: Vec<_> = self.key(palette).into_iter().take(count).map(|key| (key, Vec::new())).collect();
        for (&group, &at) in of.iter().zip(&self.places).filter(|&(&group, _)| group < count) {
            groups[group].1.push(at);
        }
        // A lone word has its own label.
        groups.retain(|(_, places)| places.len() > 2);
        groups.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
        let name = |((ink, name), places): ((Ink, String), Vec<[f64; 2]>)| {
            let label = name.trim_end_matches('…').into();
            Point { at: medoid(&places), label, mark: Mark::Name, ink }
        };
        groups.into_iter().map(name).collect()
    }
}

/// The one of some places that is nearest to the others.
fn medoid(places: &[[f64; 2]]) -> [f64; 2] {
    let sample = || places.iter().step_by(places.len().div_ceil(PLACES_TRIED));
    let remoteness = |at: &[f64; 2]| sample().map(|other| (at[0] - other[0]).hypot(at[1] - other[1])).sum::<f64>();
    sample().map(|at| (remoteness(at), *at)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0.0; 2], |best| best.1)
}
