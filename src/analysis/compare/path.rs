//! A word's path through aligned spaces, among its neighbours, laid flat by PCA.

use ndarray::{Array1, Array2};

use super::alignment::Alignment;
use super::neighbourhoods::Neighbourhood;
use crate::analysis::ranking::ScoringRule;
use crate::error::Result;
use crate::job::Job;
use crate::math::pca::Pca;
use crate::model::Label;

/// A point of the picture.
#[derive(Clone, Debug)]
pub struct Place {
    /// The neighbour, or `None` for the word whose path this is.
    pub neighbour: Option<Label>,
    /// Which space's vector it is.
    pub member: usize,
    /// Its x and y.
    pub at: [f64; 2],
}

/// The picture.
#[derive(Clone, Debug)]
pub struct WordPath {
    /// The word in each space that has it, in order, and then its neighbours, the nearest first.
    pub places: Vec<Place>,
    /// The share of the points' variance along each axis.
    pub explained: [f64; 2],
}

/// A point before it is laid flat.
struct Aligned {
    neighbour: Option<Label>,
    member: usize,
    vector: Array1<f64>,
}

impl WordPath {
    /// Lays out a word's neighbourhoods. A neighbour of several spaces stands where it is in the one in which it
    /// is nearest.
    pub fn through(lists: &[Neighbourhood], job: &Job) -> Result<Self> {
        let members: Vec<_> = lists.iter().map(|list| list.member.clone()).collect();
        let alignments = Alignment::of_series(&members, job)?;
        let mut points = Vec::new();
        let mut neighbours = Vec::new();
        for (member, list) in lists.iter().enumerate() {
            if let Some(ScoringRule::Cosine(unit)) = list.target.as_ref().map(|target| &target.score) {
                points.push(Aligned { neighbour: None, member, vector: alignments[member].turn(unit) });
            }
            neighbours.extend(list.neighbours.iter().map(|word| (member, word)));
        }
        neighbours.sort_by(|(_, a), (_, b)| b.scored.score.total_cmp(&a.scored.score));
        let mut seen = hashbrown::HashSet::new();
        for (member, word) in neighbours {
            if seen.insert(&word.label.term)
                && let Some(unit) = members[member].space.unit(word.scored.id)
            {
                let vector = alignments[member].turn(&unit);
                points.push(Aligned { neighbour: Some(word.label.clone()), member, vector });
            }
        }

        let shape = (points.len(), members[0].space.dimensions());
        let rows = Array2::from_shape_fn(shape, |(row, column)| points[row].vector[column]);
        let Pca { places, explained } = Pca::of_rows(rows.view())?;
        let place = |(Aligned { neighbour, member, .. }, at)| Place { neighbour, member, at };
        Ok(Self { places: points.into_iter().zip(places).map(place).collect(), explained })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows, rotated};

    #[test]
    fn a_word_stands_still_under_rotation_and_travels_to_a_word_whose_meaning_it_takes() {
        let rows = random_rows(300, 5, 1);
        let job = Job::default();
        let mut changed = rows.clone();
        changed.row_mut(0).assign(&rows.row(1));
        let members =
            [rows.clone(), rotated(&rows, 2), rotated(&changed, 3)].map(|rows| member("m", numbered(0..300), rows));
        let lists = Neighbourhood::in_each(&members, "w0", 4, |_| Ok(Default::default()), &job).unwrap();
        let places = WordPath::through(&lists, &job).unwrap().places;
        let gap = |a: usize, b: usize| (places[a].at[0] - places[b].at[0]).hypot(places[a].at[1] - places[b].at[1]);
        assert_eq!(places[3].neighbour.as_ref().unwrap().shown, "w1");
        assert!(gap(0, 1) < 1e-5 && gap(2, 3) < 1e-5 && gap(1, 2) > 0.5);
    }
}
