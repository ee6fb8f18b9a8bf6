//! A flat picture of an analogy.

use ndarray::Array1;

use super::neighbours::Target;
use crate::analysis::lookup::Word;
use crate::math;

/// A plane through a space, on which to draw vectors.
#[derive(Clone, Debug)]
pub struct Plane {
    origin: Array1<f64>,
    axes: [Array1<f64>; 2],
}

impl Plane {
    /// The plane through three points: the first at the origin, the second along x, the third above.
    pub fn through(origin: &Array1<f64>, along: &Array1<f64>, above: &Array1<f64>) -> Self {
        let axis = |vector| math::unit(vector).unwrap_or_else(|| Array1::zeros(origin.len()));
        let x = axis(along - origin);
        let rise = above - origin;
        let y = axis(&rise - &x * x.dot(&rise));
        Self { origin: origin.clone(), axes: [x, y] }
    }

    /// A vector's shadow on the plane.
    pub fn place(&self, vector: &Array1<f64>) -> [f64; 2] {
        self.axes.each_ref().map(|axis| (vector - &self.origin).dot(axis))
    }
}

/// Where an expression's words, its result and one answer fall on a plane.
#[derive(Clone, Debug)]
pub struct Offsets {
    /// The inputs, in the expression's order.
    pub inputs: Vec<[f64; 2]>,
    /// Their weighted sum.
    pub computed: [f64; 2],
    /// The answer's shadow.
    pub answer: [f64; 2],
}

impl Offsets {
    /// For b − a + c, with `proportion` the places of a, b and c, the plane holds all three and the sum exactly.
    /// For any other expression it holds the origin, the sum and the answer.
    pub fn new(target: &Target, proportion: Option<[usize; 3]>, answer: &Word) -> Self {
        let zero = Array1::zeros(answer.unit.len());
        let sum = target.inputs.iter().fold(zero.clone(), |sum, (word, weight)| sum + &word.unit * *weight);
        let plane = match proportion.map(|places| places.map(|place| &target.inputs[place].0.unit)) {
            Some([a, b, c]) => Plane::through(a, c, b),
            None => Plane::through(&zero, &sum, &answer.unit),
        };
        let inputs = target.inputs.iter().map(|(word, _)| plane.place(&word.unit)).collect();
        Self { inputs, computed: plane.place(&sum), answer: plane.place(&answer.unit) }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_plane_keeps_the_distances_of_its_own_points() {
        let a = array![1.0, 1.0, 1.0];
        let b = array![1.0, 4.0, 5.0];
        let c = array![3.0, 1.0, 1.0];
        let plane = Plane::through(&a, &b, &c);
        assert_eq!([plane.place(&a), plane.place(&b), plane.place(&c)], [[0.0, 0.0], [5.0, 0.0], [0.0, 2.0]]);
    }
}
