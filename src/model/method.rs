//! The methods by which firth trains vectors.

use serde::Serialize;

use super::{ContextKind, Design, Distance, Named};

/// A way to get vectors from a corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Skip-gram with negative sampling (Mikolov et al. 2013).
    #[default]
    Sgns,
    /// Continuous bag of words, with negative sampling.
    Cbow,
    /// Skip-gram with the full softmax, which costs a whole vocabulary for each token.
    Softmax,
    /// Skip-gram over character n-grams (Bojanowski et al. 2017).
    FastText,
    /// A weighted fit to the logarithms of the counts (Pennington et al. 2014).
    Glove,
    /// Truncated SVD of PPMI.
    Svd,
    /// Truncated SVD of TF-IDF, words by documents.
    Lsa,
}

impl Named for Method {
    const NAMES: &[(Self, &str)] = &[
        (Self::Sgns, "sgns"),
        (Self::Cbow, "cbow"),
        (Self::Softmax, "softmax"),
        (Self::FastText, "fasttext"),
        (Self::Glove, "glove"),
        (Self::Svd, "svd"),
        (Self::Lsa, "lsa"),
    ];
}

impl Method {
    /// What provenance calls it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Sgns => "skip-gram",
            Self::Cbow => "CBOW",
            Self::Softmax => "skip-gram with softmax",
            Self::FastText => "fastText",
            Self::Glove => "GloVe",
            Self::Svd => "PPMI-SVD",
            Self::Lsa => "LSA",
        }
    }

    /// Whether it learns from the windows of the text, and not from a table of counts.
    pub fn reads_windows(self) -> bool {
        matches!(self, Self::Sgns | Self::Cbow | Self::Softmax | Self::FastText)
    }

    /// Whether it learns by steps, and so has a loss to watch.
    pub fn descends(self) -> bool {
        self.reads_windows() || self == Self::Glove
    }

    /// The design to start from: a window of 5, but 10 with 1/distance for GloVe, and documents for LSA.
    pub fn usual_design(self) -> Design {
        match self {
            Self::Glove => Design { window: 10, distance: Distance::Harmonic, ..Design::default() },
            Self::Lsa => Design { context: ContextKind::Documents, ..Design::default() },
            _ => Design::default(),
        }
    }
}
