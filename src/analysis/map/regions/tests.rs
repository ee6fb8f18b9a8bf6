use std::sync::Arc;

use super::*;
use crate::model::{Model, Provenance, Vectors, Vocabulary};

const DIMENSIONS: usize = 12;

fn regions_of(numbers: Vec<f32>) -> Arc<Regions> {
    let len = numbers.len() / DIMENSIONS;
    let words: Vocabulary = (0..len).map(|row| format!("w{row}")).collect();
    let model = Model::new(words, Provenance::default()).with_vectors(Vectors::new(numbers, DIMENSIONS));
    let space = Space::of(&Arc::new(model)).unwrap();
    of(&space, 1, &Job::default()).unwrap()
}

/// Rows that take turns among some random directions, with a little noise.
fn blobs(count: usize, size: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(3);
    let centres: Vec<f32> = (0..count * DIMENSIONS).map(|_| random.f32() - 0.5).collect();
    centres.repeat(size).into_iter().map(|number| number + 0.02 * random.f32()).collect()
}

#[test]
fn planted_groups_are_found_and_every_level_divides_the_one_above() {
    let regions = regions_of(blobs(8, 70));
    assert!(regions.top().len() == 8 && regions.depth() > 1);
    assert!((0..560).all(|row| regions.holding(row, 1) == regions.holding(row % 8, 1)));
    for level in 1..=regions.depth() {
        assert_eq!(regions.of_level(level).map(|region| regions.all[region].size).sum::<usize>(), 560);
    }
    for (number, region) in regions.all.iter().enumerate() {
        assert_eq!(regions.members(number).count(), region.size);
        assert!(regions.members(number).all(|id| regions.holding(id.row(), region.level) == Some(number)));
        assert!(regions.members(number).any(|id| Some(id) == region.name.example));
    }
}

#[test]
fn the_regions_are_the_same_on_any_number_of_threads() {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, four] = [1, 4].map(|threads| on(threads).install(|| regions_of(blobs(3, 120))));
    assert_eq!((&one.all, &one.smallest()[..]), (&four.all, &four.smallest()[..]));
}

#[test]
fn identical_rows_are_one_region_and_a_row_with_no_direction_is_in_none() {
    let regions = regions_of([vec![0.0; DIMENSIONS], vec![1.0; 100 * DIMENSIONS]].concat());
    assert_eq!((regions.all.len(), regions.all[0].size, regions.holding(0, 1)), (1, 100, None));
    assert_eq!(regions_of(blobs(3, 1)).all.len(), 1);
}

#[test]
fn a_graph_in_many_pieces_has_few_regions_and_no_piece_is_cut() {
    let regions = regions_of(blobs(75, 16));
    assert_eq!(regions.top().len(), 60);
    assert!((0..1200).all(|row| regions.holding(row, 1) == regions.holding(row % 75, 1)));
}
