//! The options that choose a method of training and tune it.

use clap::Args;
use serde::Serialize;

use super::{CorpusArgs, named};
use crate::error::Result;
use crate::model::Distance;
use crate::query::Context;
use crate::train::{Descent, Factoring, Method, Settings, Start, SubwordSettings};

/// How to train. [`Settings::check`] holds the ranges, and says which options a method takes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(next_help_heading = "Training")]
pub struct TrainingArgs {
    /// Skip-gram with negative sampling, CBOW, skip-gram with the full softmax, fastText, GloVe, PPMI-SVD or LSA
    #[arg(long, value_parser = named::<Method>(), ignore_case = true)]
    pub method: Option<Method>,
    /// The length of a vector [default: 100, or less for under 1,000 words]
    #[arg(long, value_name = "N")]
    pub dim: Option<usize>,
    /// Passes over the corpus [default: 5, or 15 for GloVe; more for a small corpus]
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// The learning rate at the start [default: 0.05, or 0.1 for GloVe; a fifth of that with --from]
    #[arg(long)]
    pub rate: Option<f64>,
    /// Noise words for each observed pair [default: 5]
    #[arg(long, value_name = "N")]
    pub negative: Option<usize>,
    /// Thin out words with more than this share of the text; 0 keeps all [default: 0.0001; more for a small corpus]
    #[arg(long, value_name = "SHARE")]
    pub sample: Option<f64>,
    /// Where random numbers start; it decides the vectors, on any number of threads [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Train this many times, from consecutive seeds, so that answers can say how far the runs agree
    #[arg(long, value_name = "N")]
    pub runs: Option<usize>,
    /// Give each run its own bootstrap sample of the files, or of the lines or paragraphs of fewer than 20 files
    #[arg(long)]
    pub resample: bool,
    /// fastText: the fewest characters in an n-gram [default: 3]
    #[arg(long, value_name = "N")]
    pub min_ngram: Option<u32>,
    /// fastText: the most characters in an n-gram [default: 6]
    #[arg(long, value_name = "N")]
    pub max_ngram: Option<u32>,
    /// fastText: how many vectors the n-grams share [default: 8 for each word, up to 2,000,000]
    #[arg(long, value_name = "N")]
    pub buckets: Option<u32>,
    /// GloVe: the count at which a cell has its full weight [default: 10]
    #[arg(long, value_name = "COUNT")]
    pub x_max: Option<f64>,
    /// PPMI-SVD: raise context counts to this power [default: 0.75]
    #[arg(long)]
    pub alpha: Option<f64>,
    /// PPMI-SVD: subtract the logarithm of this from PMI [default: 1]
    #[arg(long, value_name = "K")]
    pub shift: Option<f64>,
    /// PPMI-SVD and LSA: the power of the singular values in the vectors [default: 0.5]
    #[arg(long)]
    pub power: Option<f64>,
}

impl TrainingArgs {
    /// The settings as training takes them, checked. `usual` is the method if none was named.
    pub fn settings(&self, usual: Method, corpus: &CorpusArgs, cx: &Context) -> Result<Settings> {
        self.settings_over(Settings::from(self.method.unwrap_or(usual)), corpus, cx)
    }

    /// The settings for going on from a trained model, whose method, window and rules for tokens are the usual ones.
    pub fn settings_from(&self, start: Start, corpus: &CorpusArgs, cx: &Context) -> Result<Settings> {
        let mut usual = Settings::from(self.method.unwrap_or(start.method()));
        usual.counting.design = start.usual_design(usual.method);
        usual.descent.reach = Some(usual.counting.design.distance).filter(|&distance| distance != Distance::Flat);
        let mut settings = self.settings_over(usual, corpus, cx)?;
        start.carry_tokens_into(&mut settings.counting.design);
        settings.start = Some(start);
        settings.check().map(|()| settings)
    }

    fn settings_over(&self, usual: Settings, corpus: &CorpusArgs, cx: &Context) -> Result<Settings> {
        let Self { epochs, rate, negative, sample, x_max, buckets, alpha, shift, power, .. } = *self;
        let settings = Settings {
            counting: corpus.counting_from(usual.counting.design.clone(), cx)?,
            dimensions: self.dim,
            descent: Descent { epochs, rate, negative, sample, reach: corpus.distance.or(usual.descent.reach), x_max },
            subwords: SubwordSettings { shortest: self.min_ngram, longest: self.max_ngram, buckets },
            factoring: Factoring { alpha, shift, power },
            seed: self.seed.unwrap_or(usual.seed),
            runs: self.runs.unwrap_or(usual.runs),
            resample: self.resample,
            ..usual
        };
        settings.check().map(|()| settings)
    }
}
