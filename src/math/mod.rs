//! Numbers only: nothing here knows of words.

pub mod borders;
pub mod communities;
pub mod contingency;
pub mod graph;
pub mod kernels;
pub mod linkage;
pub mod neighbourhood;
pub mod pca;
pub mod permutation;
pub mod spacing;
pub mod sparse;
pub mod stats;
pub mod svd;
pub mod svd_sparse;
pub mod tsne;
pub mod two_means;
pub mod umap;
pub mod varint;

use ndarray::Array1;

/// A vector scaled to length 1, or `None` if it is zero or not finite and so has no direction.
pub fn unit(vector: Array1<f64>) -> Option<Array1<f64>> {
    let norm = vector.dot(&vector).sqrt();
    norm.is_normal().then(|| vector / norm)
}
