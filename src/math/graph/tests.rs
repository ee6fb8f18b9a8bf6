use ndarray::Axis;
use ndarray::{Array1, Array2};

use super::links::Links;
use super::*;
use crate::error::ErrorKind;

/// Unit rows, or zero ones.
pub struct Plain(pub Array2<f32>);

impl Plain {
    pub fn new(mut rows: Array2<f32>) -> Self {
        for mut row in rows.outer_iter_mut() {
            row /= row.dot(&row).sqrt().max(1e-30);
        }
        Self(rows)
    }

    /// Row `i` is near the centre of group `i % groups`.
    pub fn groups(count: usize, groups: usize, noise: f32) -> Self {
        let mut random = fastrand::Rng::with_seed(4);
        let centres = Array2::from_shape_fn((groups, 12), |_| random.f32() - 0.5);
        let value = |(row, column)| centres[[row % groups, column]] + noise * (random.f32() - 0.5);
        Self::new(Array2::from_shape_fn((count, 12), value))
    }
}

impl Points for Plain {
    type Block = Array2<f32>;

    fn count(&self) -> usize {
        self.0.nrows()
    }

    fn sound(&self) -> Vec<u32> {
        (0..).zip(self.0.outer_iter()).filter(|(_, row)| row.dot(row) > 0.0).map(|(point, _)| point).collect()
    }

    fn cost(&self) -> usize {
        self.0.ncols()
    }

    fn gather(&self, points: &[u32]) -> Array2<f32> {
        let row = |&point: &u32| self.0.row(point as usize).to_slice().unwrap();
        Array2::from_shape_vec((points.len(), self.cost()), points.iter().map(row).collect::<Vec<_>>().concat())
            .unwrap()
    }

    fn centres(&self, groups: &[Vec<u32>]) -> Array2<f32> {
        let sums: Vec<Array1<f32>> = groups.iter().map(|group| self.gather(group).sum_axis(Axis(0))).collect();
        Self::new(Array2::from_shape_fn((sums.len(), self.cost()), |(row, column)| sums[row][column])).0
    }

    fn cosines(&self, rows: &Array2<f32>, columns: &Array2<f32>) -> Array2<f32> {
        let mut cosines = Array2::zeros((rows.nrows(), columns.nrows()));
        ndarray::linalg::general_mat_mul(1.0, rows, &columns.t(), 0.0, &mut cosines);
        cosines
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn listed(graph: &Graph, point: usize) -> Vec<u32> {
    graph.neighbours(point).iter().map(|near| near.point).collect()
}

#[test]
fn an_exact_graph_is_what_sorting_gives() {
    let points = Plain::groups(BLOCK + 70, 5, 1.0);
    let graph = Graph::build(&points, &Job::default()).unwrap();
    assert_eq!(graph.recall(), None);
    let sorted = crate::math::neighbourhood::nearest(points.cosines(&points.0, &points.0).view(), NEIGHBOURS);
    for (point, sorted) in sorted.iter().enumerate() {
        let found: Vec<_> = graph.neighbours(point).iter().map(|near| (near.point as usize, near.cosine)).collect();
        assert_eq!(&found, sorted);
    }
}

#[test]
fn an_approximate_graph_knows_its_recall_and_is_the_same_on_any_threads() {
    let points = Plain::groups(RECALL_SAMPLE, 3, 4.0);
    let build = |reach| Graph::with_reach(&points, reach, &Job::default()).unwrap();
    let exact = build(Reach::All);
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || build(Reach::NearCells)));
    assert_eq!(**one.lists(), **three.lists());
    let common = |point| listed(&one, point).iter().filter(|near| listed(&exact, point).contains(near)).count();
    let recall = (0..RECALL_SAMPLE).map(common).sum::<usize>() as f64 / (RECALL_SAMPLE * NEIGHBOURS) as f64;
    assert_eq!(one.recall(), Some(recall));
    assert!(recall > 0.99, "{recall}");
}

#[test]
fn points_with_no_cosine_are_in_no_list_and_few_points_have_short_lists() {
    let points = Plain::new(ndarray::array![[1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [-1.0, 0.0]]);
    for reach in [Reach::All, Reach::NearCells] {
        let graph = Graph::with_reach(&points, reach, &Job::default()).unwrap();
        assert_eq!([0, 1, 2, 3].map(|point| listed(&graph, point)), [vec![2, 3], vec![], vec![0, 3], vec![2, 0]]);
    }
}

#[test]
fn copies_list_the_earliest_copies_even_when_their_cell_is_cut() {
    let points = Plain::groups(BLOCK + 40, 1, 0.0);
    let graph = Graph::with_reach(&points, Reach::NearCells, &Job::default()).unwrap();
    assert_eq!(listed(&graph, BLOCK + 39), (0..NEIGHBOURS as u32).collect::<Vec<_>>());
    assert_eq!(graph.recall(), Some(1.0));
}

#[test]
fn building_can_be_cancelled() {
    let job = Job::default();
    job.cancel();
    let error = Graph::build(&Plain::groups(50, 2, 1.0), &job).err().unwrap();
    assert_eq!(error.kind(), &ErrorKind::Cancelled);
}

#[test]
fn fuzzy_links_are_symmetric_and_whole_to_the_nearest() {
    let graph = Graph::build(&Plain::groups(80, 3, 1.0), &Job::default()).unwrap();
    let links = Links::fuzzy(&graph);
    for point in 0..80 {
        let weight =
            |from: usize, to: usize| links.of(from).iter().find(|link| link.point as usize == to).unwrap().weight;
        assert!((weight(point, graph.neighbours(point)[0].point as usize) - 1.0).abs() < 1e-6);
        assert!(links.of(point).iter().all(|link| (weight(link.point as usize, point) - link.weight).abs() < 1e-6));
        // Its own memberships sum to log₂ 16, and a union only adds to them.
        assert!(links.of(point).iter().map(|link| link.weight).sum::<f32>() > 3.98);
    }
}
