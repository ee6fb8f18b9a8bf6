//! `ngrams`: a word's character n-grams, and what they add up to.

use clap::Args;
use ndarray::Array1;
use serde::Serialize;

use crate::analysis::ranking::{RankingRequest, Scored, ScoringRule};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Label, Space, Term, Vocabulary, WordId};
use crate::query::args::{DEFAULT_ROWS, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::{math, text};

/// The most bytes in the word.
const LONGEST: usize = 100;
/// How many rows from the start are searched for words that hold an n-gram, and how many such words are named.
const EXAMPLES: (usize, usize) = (50_000, 3);

/// Show a word's character n-grams in a fastText model, and the words nearest to their mean
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth cc.en.300.bin ngrams unfroglike")]
pub struct NgramsArgs {
    /// Any word, known to the model or not
    pub word: Term,
    /// How many of the nearest words
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
}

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
pub struct NgramsAnswer {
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

impl Run for NgramsArgs {
    type Answer = NgramsAnswer;

    fn run(&self, cx: &Context) -> Result<NgramsAnswer> {
        let model = cx.model()?;
        let spelling = self.word.text.as_bytes();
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
            examples: holders(&model.words, &ngram, own),
        };
        let pieces = found.into_iter().map(piece).collect();
        let admits = |id| Some(id) != own;
        let search = |unit| {
            RankingRequest { admits: &admits, ..RankingRequest::best(&ScoringRule::Cosine(unit), self.k) }
                .run(&space, &cx.job)
        };
        let nearest = math::unit(mean).map(search).transpose()?.unwrap_or_default().best;
        Ok(NgramsAnswer { word: (&self.word).into(), known: own.is_some(), pieces, space, nearest })
    }
}

/// The first few words, other than one, that hold an n-gram.
fn holders(words: &Vocabulary, ngram: &[u8], except: Option<WordId>) -> Vec<Label> {
    let holds = |&id: &WordId| {
        Some(id) != except && [b"<", words.bytes(id), b">"].concat().windows(ngram.len()).any(|run| run == ngram)
    };
    words.ids().take(EXAMPLES.0).filter(holds).take(EXAMPLES.1).map(|id| words.label(id)).collect()
}

impl Answer for NgramsAnswer {
    fn report(&self) -> Report<'_> {
        let row = |piece: &NgramShare| {
            [
                piece.text.as_str().into(),
                u64::from(piece.bucket).into(),
                piece.share.into(),
                Value::list(&piece.examples),
            ]
        };
        let near = |word: &Scored| {
            Value::record([("word", self.space.words().label(word.id).into()), ("cosine", word.score.into())])
        };
        Report::of(["ngram", "bucket", "share", "also_in"], &self.pieces, row)
            .with("word", &self.word)
            .with("in_vocabulary", self.known)
            .with("ngrams", self.pieces.len())
            .with("nearest", Value::list(self.nearest.iter().map(near)))
    }
}
