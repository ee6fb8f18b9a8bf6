//! The numbers that a run uses, with nothing left open.

use super::svd::SvdSettings;
use crate::model::{Distance, Named, Ngrams};

/// [`Settings`](super::Settings) with every default filled in, for one family of methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    /// Skip-gram, CBOW, the full softmax or fastText.
    Word2vec(Word2vecPlan),
    /// GloVe.
    Glove(GlovePlan),
    /// PPMI-SVD or LSA.
    Svd(SvdSettings),
}

impl Plan {
    /// The length of a vector.
    pub fn dimensions(&self) -> usize {
        match self {
            Self::Word2vec(plan) => plan.dimensions,
            Self::Glove(plan) => plan.dimensions,
            Self::Svd(plan) => plan.dimensions,
        }
    }
}

/// What predicts what in a window, and by which loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    /// Each word of a window tells its centre from noise words.
    SkipGram {
        /// Noise words for each observed pair.
        negative: usize,
    },
    /// The mean of a window tells its centre from noise words.
    Cbow {
        /// Noise words for each window.
        negative: usize,
    },
    /// A centre picks the words of its window out of the whole vocabulary.
    Softmax,
}

impl Objective {
    /// How many noise words a step draws.
    pub fn negative(self) -> usize {
        match self {
            Self::SkipGram { negative } | Self::Cbow { negative } => negative,
            Self::Softmax => 0,
        }
    }
}

/// A run of a method that learns from the windows of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word2vecPlan {
    /// What is predicted.
    pub objective: Objective,
    /// The length of a vector.
    pub dimensions: usize,
    /// Passes over the corpus.
    pub epochs: usize,
    /// The learning rate at the start. It falls linearly to nothing.
    pub rate: f64,
    /// The frequency above which words are thinned out.
    pub sample: f64,
    /// How the chance that a window reaches a token falls with its distance.
    pub reach: Distance,
    /// fastText's n-grams.
    pub ngrams: Option<Ngrams>,
    /// Where random numbers start.
    pub seed: u64,
}

/// A run of GloVe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlovePlan {
    /// The length of a vector.
    pub dimensions: usize,
    /// Passes over the table.
    pub epochs: usize,
    /// AdaGrad's learning rate.
    pub rate: f64,
    /// The count at which a cell's weight reaches 1.
    pub x_max: f64,
    /// Where random numbers start.
    pub seed: u64,
}

impl Word2vecPlan {
    /// The numbers as provenance names them.
    pub(super) fn to_settings(self) -> Vec<(&'static str, String)> {
        let mut settings = vec![("epochs", self.epochs.to_string()), ("rate", self.rate.to_string())];
        if self.objective != Objective::Softmax {
            settings.push(("negative", self.objective.negative().to_string()));
        }
        settings.push(("sample", self.sample.to_string()));
        settings.push(("reach", self.reach.name().into()));
        if let Some(ngrams) = self.ngrams {
            settings.push(("min_ngram", ngrams.shortest.to_string()));
            settings.push(("max_ngram", ngrams.longest.to_string()));
            settings.push(("buckets", ngrams.buckets.to_string()));
        }
        settings.push(("seed", self.seed.to_string()));
        settings
    }
}

impl GlovePlan {
    /// The numbers as provenance names them.
    pub(super) fn to_settings(self) -> Vec<(&'static str, String)> {
        vec![
            ("epochs", self.epochs.to_string()),
            ("rate", self.rate.to_string()),
            ("x_max", self.x_max.to_string()),
            ("seed", self.seed.to_string()),
        ]
    }
}
