//! What to train, and the defaults that suit a method and a corpus.

use super::svd::SvdSettings;
use super::{GlovePlan, Keep, Objective, Plan, Start, Word2vecPlan};
use crate::corpus::Counting;
use crate::error::{Error, Result};
use crate::model::{ContextKind, Distance, Method, Ngrams};

/// What to train. Each `None` takes a default that suits the method and the size of the corpus.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The method.
    pub method: Method,
    /// Tokens, contexts and vocabulary.
    pub counting: Counting,
    /// The length of a vector.
    pub dimensions: Option<usize>,
    /// How steps are taken, by every method but the two SVDs.
    pub descent: Descent,
    /// fastText's n-grams.
    pub subwords: SubwordSettings,
    /// How the two SVDs weight the table and scale their vectors.
    pub factoring: Factoring,
    /// What the model keeps besides its vectors.
    pub keep: Keep,
    /// A trained model to go on from, in place of random vectors.
    pub start: Option<Start>,
    /// Where random numbers start. One seed gives the same vectors on any number of threads.
    pub seed: u64,
    /// How many times to train. More than once gives an [ensemble](crate::model::Vectors::as_ensemble).
    pub runs: usize,
    /// Whether each run of an ensemble has its own bootstrap sample of the documents.
    pub resample: bool,
}

/// The settings of stochastic gradient descent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Descent {
    /// Passes over the corpus or table.
    pub epochs: Option<usize>,
    /// The learning rate at the start.
    pub rate: Option<f64>,
    /// Noise words for each observed pair.
    pub negative: Option<usize>,
    /// The frequency above which words are thinned out. 0 keeps every token.
    pub sample: Option<f64>,
    /// How the chance that a window reaches a token falls with its distance. Linear by default.
    pub reach: Option<Distance>,
    /// The count at which GloVe's weight reaches 1.
    pub x_max: Option<f64>,
}

/// Which n-grams fastText learns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SubwordSettings {
    /// The fewest characters in one.
    pub shortest: Option<u32>,
    /// The most characters in one.
    pub longest: Option<u32>,
    /// How many rows they share.
    pub buckets: Option<u32>,
}

/// The settings of PPMI-SVD and LSA.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Factoring {
    /// The power that smooths context counts in PPMI.
    pub alpha: Option<f64>,
    /// The k whose logarithm is taken from PMI.
    pub shift: Option<f64>,
    /// The power of the singular values in the vectors.
    pub power: Option<f64>,
}

impl From<Method> for Settings {
    /// A method with all its defaults.
    fn from(method: Method) -> Self {
        Self {
            method,
            counting: Counting { design: method.usual_design(), ..Counting::default() },
            dimensions: None,
            descent: Descent::default(),
            subwords: SubwordSettings::default(),
            factoring: Factoring::default(),
            keep: Keep::default(),
            start: None,
            seed: 1,
            runs: 1,
            resample: false,
        }
    }
}

impl Settings {
    /// Fails if a setting is out of range, or means nothing to the method.
    pub fn check(&self) -> Result<()> {
        let method = self.method;
        let design = &self.counting.design;
        design.check()?;
        self.keep.check(design)?;
        if let Some(start) = &self.start {
            start.check(self)?;
        }
        if method.reads_windows() && design.context != ContextKind::Window {
            let error = Error::new(format!("{} learns from windows, not from these contexts", method.title()));
            return Err(error.hint("use --method svd, which takes any contexts"));
        }
        if method == Method::Lsa && design.context != ContextKind::Documents {
            return Err(Error::new("LSA's contexts are documents").hint("use --method svd for other contexts"));
        }
        if self.resample && self.runs == 1 {
            return Err(Error::new("--resample needs several runs to compare").hint("add --runs 10"));
        }
        if self.runs > 1 && !self.resample && !method.descends() {
            let error = Error::new(format!("every run of {} on the same text gives the same vectors", method.title()));
            return Err(error.hint("add --resample"));
        }
        let Self { descent, subwords, factoring, .. } = self;
        let whole = |number: Option<usize>| number.map(|number| number as f64);
        let samples_noise = method.reads_windows() && method != Method::Softmax;
        let shortest = f64::from(subwords.shortest.unwrap_or(1));
        let options = [
            ("--dim", whole(self.dimensions), true, 1.0..=10_000.0),
            ("--runs", Some(self.runs as f64), true, 1.0..=100.0),
            ("--epochs", whole(descent.epochs), method.descends(), 1.0..=1e6),
            ("--rate", descent.rate, method.descends(), 1e-9..=1e9),
            ("--negative", whole(descent.negative), samples_noise, 1.0..=1000.0),
            ("--sample", descent.sample, method.reads_windows(), 0.0..=1.0),
            ("--x-max", descent.x_max, method == Method::Glove, 0.001..=1e9),
            ("--min-ngram", subwords.shortest.map(f64::from), method == Method::FastText, 1.0..=32.0),
            ("--max-ngram", subwords.longest.map(f64::from), method == Method::FastText, shortest..=32.0),
            ("--buckets", subwords.buckets.map(f64::from), method == Method::FastText, 1.0..=1e9),
            ("--alpha", factoring.alpha, method == Method::Svd, 0.0..=1.0),
            ("--shift", factoring.shift, method == Method::Svd, 0.001..=1e6),
            ("--power", factoring.power, !method.descends(), 0.0..=2.0),
        ];
        for (option, value, applies, range) in options {
            match value {
                Some(_) if !applies => {
                    let error = Error::new(format!("{option} means nothing to {}", method.title()));
                    return Err(error.hint("leave it out, or choose another --method"));
                }
                Some(value) if !range.contains(&value) => {
                    let error = Error::new(format!("{option} {value} is out of range"));
                    return Err(error.hint(format!("give a number from {} to {}", range.start(), range.end())));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// These settings with every default filled in, for a corpus of some size.
    pub fn plan(&self, words: usize, tokens: u64) -> Plan {
        let dimensions =
            self.dimensions.or(self.start.as_ref().map(Start::dimensions)).unwrap_or((words / 10).clamp(10, 100));
        let negative = self.descent.negative.unwrap_or(5);
        let word2vec = |objective, ngrams| Plan::Word2vec(self.word2vec(objective, ngrams, dimensions, tokens));
        match self.method {
            Method::Sgns => word2vec(Objective::SkipGram { negative }, None),
            Method::Cbow => word2vec(Objective::Cbow { negative }, None),
            Method::Softmax => word2vec(Objective::Softmax, None),
            Method::FastText => word2vec(Objective::SkipGram { negative }, Some(self.ngrams(words))),
            Method::Glove => Plan::Glove(self.glove(dimensions, tokens)),
            Method::Svd => Plan::Svd(self.factoring.over(SvdSettings::ppmi(dimensions))),
            Method::Lsa => Plan::Svd(self.factoring.over(SvdSettings::lsa(dimensions))),
        }
    }

    fn word2vec(&self, objective: Objective, ngrams: Option<Ngrams>, dimensions: usize, tokens: u64) -> Word2vecPlan {
        Word2vecPlan {
            objective,
            dimensions,
            epochs: self.descent.epochs.unwrap_or(self.usual_epochs(tokens)),
            rate: self.descent.rate.unwrap_or(self.usual_rate(0.05)),
            sample: self.descent.sample.unwrap_or((100.0 / tokens as f64).clamp(1e-4, 1e-2)),
            reach: self.descent.reach.unwrap_or(Distance::Linear),
            ngrams,
            seed: self.seed,
        }
    }

    fn glove(&self, dimensions: usize, tokens: u64) -> GlovePlan {
        GlovePlan {
            dimensions,
            epochs: self.descent.epochs.unwrap_or(3 * self.usual_epochs(tokens)),
            // Twice the reference tool's. At 0.3 it diverges on real text.
            rate: self.descent.rate.unwrap_or(self.usual_rate(0.1)),
            x_max: self.descent.x_max.unwrap_or(10.0),
            seed: self.seed,
        }
    }

    /// A trained model takes smaller steps, or the words of the new text would drift away from all its others.
    fn usual_rate(&self, from_scratch: f64) -> f64 {
        if self.start.is_some() { from_scratch / 5.0 } else { from_scratch }
    }

    /// A small corpus is gone over more often, so that every model gets enough steps to settle. A trained model has
    /// settled already, and would only forget.
    fn usual_epochs(&self, tokens: u64) -> usize {
        let enough = 15_000.0 / (tokens as f64).sqrt();
        if self.start.is_some() { 5 } else { (enough as usize).clamp(5, 200) }
    }

    /// The n-grams for a vocabulary of some size.
    fn ngrams(&self, words: usize) -> Ngrams {
        if let Some(subwords) = self.start.as_ref().and_then(|start| start.model().subwords.as_ref()) {
            return subwords.ngrams();
        }
        let SubwordSettings { shortest, longest, buckets } = self.subwords;
        let shortest = shortest.unwrap_or(longest.unwrap_or(3).min(3));
        Ngrams {
            shortest,
            longest: longest.unwrap_or(shortest.max(6)),
            buckets: buckets.unwrap_or((8 * words).clamp(10_000, 2_000_000) as u32),
        }
    }
}

impl Factoring {
    /// The usual settings, with those that were given in their place.
    fn over(self, mut usual: SvdSettings) -> SvdSettings {
        usual.weighting.alpha = self.alpha.unwrap_or(usual.weighting.alpha);
        usual.weighting.shift = self.shift.unwrap_or(usual.weighting.shift);
        usual.power = self.power.unwrap_or(usual.power);
        usual
    }
}
