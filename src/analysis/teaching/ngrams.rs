//! How fastText makes a word's vector from its character n-grams (Bojanowski et al. 2017).

use std::sync::Arc;

use ndarray::Array1;

use crate::analysis::ranking::{RankingRequest, Scored, ScoringRule};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Label, Model, Space, Term, Vocabulary, WordId};
use crate::{math, text};

/// The most bytes in the word.
const LONGEST: usize = 100;
/// How many other words that hold an n-gram are named.
const EXAMPLES: usize = 3;
/// They are looked for in this many rows from the start.
const SEARCHED: usize = 50_000;

/// One n-gram of a word.
pub struct NgramShare {
    /// Its characters, with `<` and `>` for the ends of the word.
    pub text: String,
    /// The row that it is hashed to.
    pub bucket: u32,
    /// How much of the sum lies in its vector. The shares add up to 1.
    pub share: f64,
    /// A few other words that hold it.
    pub examples: Vec<Label>,
}

/// A word in pieces.
pub struct Composition {
    /// The word.
    pub word: Label,
    /// Whether it is in the vocabulary, and so has a vector of its own besides.
    pub known: bool,
    /// Its n-grams, in order. There is at least one.
    pub pieces: Vec<NgramShare>,
    /// The vectors.
    pub space: Space,
    /// The other words nearest to the mean of the n-grams. There are none if that is zero.
    pub nearest: Vec<Scored>,
}

impl Composition {
    /// Takes any word apart, and finds the `k` words nearest to the mean of its n-grams.
    pub fn of(model: &Arc<Model>, word: &Term, k: usize, job: &Job) -> Result<Self> {
        let spelling = word.text.as_bytes();
        let subwords = model.subwords.as_ref().ok_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "this model has no vectors for n-grams")
                .hint("open a fastText .bin file, or train one: train sample:tiny --method fasttext")
        })?;
        if spelling.len() > LONGEST {
            return Err(Error::new(format!("this takes a word of at most {LONGEST} bytes")).hint("try a shorter one"));
        }
        let space = Space::of(model)?;
        let own = model.words.get(spelling);
        let mut found = Vec::new();
        subwords.ngrams().each(spelling, |ngram, bucket| found.push((ngram.to_vec(), bucket)));
        let mean = subwords.compose(spelling).ok_or_else(|| {
            Error::of_kind(ErrorKind::NotFound, "this word is too short to have an n-gram").hint("try a longer one")
        })?;
        let whole = (mean.dot(&mean) * found.len() as f64).max(f64::MIN_POSITIVE);
        let piece = |(ngram, bucket): (Vec<u8>, u32)| NgramShare {
            text: text::from_bytes(&ngram).into(),
            bucket,
            share: subwords.bucket(bucket).map(f64::from).collect::<Array1<_>>().dot(&mean) / whole,
            examples: words_with(&model.words, &ngram, own),
        };
        let pieces = found.into_iter().map(piece).collect();
        let admits = |id| Some(id) != own;
        let search = |unit| {
            RankingRequest { admits: &admits, ..RankingRequest::best(&ScoringRule::Cosine(unit), k) }.run(&space, job)
        };
        let nearest = math::unit(mean).map(search).transpose()?.unwrap_or_default().best;
        Ok(Self { word: word.into(), known: own.is_some(), pieces, space, nearest })
    }
}

/// The first few words, other than one, that hold an n-gram.
fn words_with(words: &Vocabulary, ngram: &[u8], except: Option<WordId>) -> Vec<Label> {
    let holds = |&id: &WordId| {
        Some(id) != except && [b"<", words.bytes(id), b">"].concat().windows(ngram.len()).any(|run| run == ngram)
    };
    words.ids().take(SEARCHED).filter(holds).take(EXAMPLES).map(|id| words.label(id)).collect()
}
