use super::*;
use crate::job::Job;
use crate::math::graph::pairs::Points;
use crate::math::graph::tests::{Plain, on_threads};
use crate::math::neighbourhood;

/// Starts from the rows' first two numbers, and stops after some steps.
fn draw(points: &Plain, seed: u64, steps: usize) -> Vec<[f32; 2]> {
    let start: Vec<[f32; 2]> = points.0.outer_iter().map(|row| [row[0], row[1]]).collect();
    let mut umap = Umap::new(&Graph::build(points, &Job::default()).unwrap(), &start, seed);
    while umap.taken() < steps {
        umap.advance();
    }
    umap.places()
}

#[test]
fn the_pieces_of_a_graph_are_drawn_whole_and_apart_and_judged_as_a_full_matrix_would_be() {
    let points = Plain::groups(120, 6, 0.2);
    let places = draw(&points, 1, Umap::STEPS);
    let drawn: Vec<[f64; 2]> = places.iter().map(|place| place.map(f64::from)).collect();
    for point in 0..120 {
        assert!(neighbourhood::nearest_in_picture(&drawn, point, 19).iter().all(|near| near % 6 == point % 6));
    }
    let sampled = judge::faithfulness(&points, &places, &Job::default()).unwrap().unwrap();
    let whole = Faithfulness::of(points.cosines(&points.0, &points.0).view(), &drawn).unwrap();
    assert!((sampled.trustworthiness - whole.trustworthiness).abs() < 1e-4 && (sampled.kept - whole.kept).abs() < 5e-3);
    assert!(whole.trustworthiness > 0.97, "{whole:?}");
}

#[test]
fn the_picture_depends_on_the_seed_and_not_on_the_threads() {
    // Enough blocks to be shared out.
    let points = Plain::groups(33 * BLOCK, 4, 1.0);
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || draw(&points, 1, ROUND)));
    assert_eq!(one, three);
    let few = Plain::groups(20, 2, 1.0);
    assert_ne!(draw(&few, 1, ROUND), draw(&few, 2, ROUND));
}

#[test]
fn many_copies_share_one_place_among_the_rest() {
    let mut points = Plain::groups(60, 1, 1.0);
    let original = points.0.row(0).to_owned();
    points.0.slice_mut(ndarray::s![20.., ..]).assign(&original);
    let places = draw(&points, 1, Umap::STEPS);
    assert!(places[20..].iter().all(|place| *place == places[0]));
    let reach = |point: usize| (places[point][0] - places[0][0]).hypot(places[point][1] - places[0][1]);
    assert!((1..20).all(|point| (0.01..20.0).contains(&reach(point))), "{:?}", &places[..20]);
}
