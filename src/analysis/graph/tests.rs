use std::sync::Arc;

use ndarray::s;

use super::duplicates::Duplicates;
use super::outliers::{Outliers, Wanted};
use super::*;
use crate::analysis::compare::tests::{member, numbered, random_rows};
use crate::analysis::ranking;
use crate::math::graph::pairs::Reach;
use crate::math::graph::{NEIGHBOURS, Neighbour};
use crate::math::sparse::SparseRows;
use crate::model::{Counts, Model, Provenance, Vocabulary};

fn space(rows: Array2<f32>) -> Space {
    member("m", numbered(0..rows.nrows()), rows).space
}

fn all(space: &Space) -> Vec<WordId> {
    space.words().ids().collect()
}

#[test]
fn a_graph_stays_with_its_vectors_and_no_others() {
    let space = space(random_rows(30, 4, 1));
    let job = Job::default();
    assert_eq!(among(&space, &all(&space)[5..], &job).unwrap().len(), 25);
    assert!(space.survey().graph().is_none());
    of(&space, &job).unwrap();
    let graph_of = |model: Model| Space::of(&Arc::new(model)).unwrap().survey().graph();
    assert!(graph_of(Model::clone(space.model())).is_some());
    assert!(graph_of(Model::clone(space.model()).with_vectors(random_rows(30, 4, 2).into())).is_none());
}

#[test]
fn rows_of_counts_have_the_neighbours_that_a_search_finds() {
    let mut random = fastrand::Rng::with_seed(5);
    let words = Arc::new((0..60).map(|row| row.to_string()).collect::<Vocabulary>());
    let values: Vec<f64> = (0..3600).map(|_| random.u16(..40).pow(2).into()).collect();
    let cells = SparseRows::from_rows(values.chunks(60).map(|row| (0..).zip(row.iter().copied())), 60);
    let model = Model::new(words.clone(), Provenance::default()).with_counts(Counts::new(words, cells));
    let space = Space::of(&Arc::new(model)).unwrap();
    let ids = all(&space);
    let job = Job::default();
    for reach in [Reach::All, Reach::NearCells] {
        let graph = Graph::with_reach(&Rows { space: &space, ids: &ids }, reach, &job).unwrap();
        for &id in &ids {
            let searched = ranking::nearest(&space, id, NEIGHBOURS, &job).unwrap();
            assert!(graph.neighbours(id.row()).iter().map(|near| near.point).eq(searched.iter().map(|near| near.id.0)));
        }
    }
}

#[test]
fn groups_hold_every_pair_above_the_threshold_even_if_no_list_does() {
    // Two clumps, each larger than a list, at a cosine of 0.96; a pair; a copy of another length; and a zero row.
    let mut rows = random_rows(70, 30, 3);
    rows.slice_mut(s![..42, ..]).mapv_inplace(|value| value * 1e-3);
    rows.slice_mut(s![..20, 0]).fill(1.0);
    rows.slice_mut(s![20..40, ..2]).assign(&ndarray::array![0.96, 0.28]);
    rows.slice_mut(s![40..42, 5]).fill(1.0);
    let copy = &rows.row(50) * 4.0;
    rows.row_mut(60).assign(&copy);
    rows.row_mut(69).fill(0.0);
    let space = space(rows);
    let cosines = space.cosines_among(&all(&space));
    for (threshold, sizes) in [(0.95, &[40, 2, 2][..]), (0.97, &[20, 20, 2, 2]), (1.0, &[2])] {
        let found = Duplicates::among(&space, &all(&space), threshold, &Job::default()).unwrap();
        assert_eq!(found.sizes, sizes);
        let group = |row: usize| found.members.iter().find(|member| member.id.row() == row).map(|member| member.group);
        for ((a, b), _) in cosines.indexed_iter().filter(|&((a, b), &cosine)| a != b && cosine >= threshold) {
            assert!(group(a).is_some() && group(a) == group(b));
        }
        for member in &found.members {
            assert!(member.cosine > threshold - 1e-12 && group(member.nearest.row()) == Some(member.group));
            assert!((member.cosine - cosines[[member.id.row(), member.nearest.row()]]).abs() < 1e-12);
        }
    }
}

#[test]
fn outliers_are_exact_even_from_a_poor_graph() {
    let mut rows = random_rows(150, 6, 4) + 1.0;
    rows.row_mut(7).mapv_inplace(|value| -value);
    let job = Job::default();
    let rank = |space: &Space, wanted| Outliers::of(space, wanted, |_| true, &job).unwrap().ranked;
    let exact = space(rows.clone());
    let first = rank(&exact, Wanted::First(10));
    let searched = ranking::nearest(&exact, WordId(7), NEIGHBOURS, &job).unwrap();
    assert!(first[0].neighbours.iter().map(|near| near.0).eq(searched.iter().map(|near| near.id)));
    assert_eq!(rank(&exact, Wanted::BelowFence)[0], first[0]);

    // Most rows seem lonelier than they are.
    let mut lists = of(&exact, &job).unwrap().lists().to_vec();
    for list in &mut lists[20..] {
        *list = [Neighbour { point: 7, cosine: -1.0 }; NEIGHBOURS];
    }
    let poor = space(rows);
    poor.survey().keep_graph(Graph::from_parts(lists.into(), Some(0.1)));
    assert_eq!(rank(&poor, Wanted::First(10)), first);
}
