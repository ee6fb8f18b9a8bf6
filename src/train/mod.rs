//! From a corpus or its counts to dense vectors.

pub mod svd;
