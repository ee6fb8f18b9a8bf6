//! `senses`: a word's occurrences in a corpus, grouped by their vectors in context.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use crate::analysis::encoder::senses::{self, Grouping};
use crate::encoder::passages::Quotation;
use crate::error::{Error, Result};
use crate::job::Unit;
use crate::math::pca::Pca;
use crate::math::spacing;
use crate::model::Term;
use crate::plot::{Aspect, Ink, Mark, Plot, Point};
use crate::query::args::{at_least_one, load_encoder, quotations};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::{Report, Value};
use crate::text;

/// How many occurrences the sample is drawn from, at most.
const GATHERED: usize = 50_000;

const DEFAULT_SAMPLE: usize = 200;
/// How many sentences of each sense are listed, unless the caller says otherwise.
pub const DEFAULT_TYPICAL: usize = 3;

/// The most senses that can be asked for.
pub const MAX_SENSES: usize = 20;

/// Group a word's sentences in an open corpus into senses, with an encoder
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 novels/ senses bank\n  firth bert/ wiki.firth senses cell --senses 4 -k 10"
)]
pub struct SensesArgs {
    /// The word
    pub word: Term,
    /// How many groups [default: from 2 to 6, whichever stand apart best]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_SENSES as u64))]
    pub senses: Option<usize>,
    /// How many sentences to encode, evenly spread through the corpus
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLE, value_parser = RangedU64ValueParser::<usize>::new().range(2..=5000))]
    pub sample: usize,
    /// The layer, where 0 is the embeddings [default: the last]
    #[arg(long, value_name = "N")]
    pub layer: Option<usize>,
    /// How many typical sentences of each sense
    #[arg(short, default_value_t = DEFAULT_TYPICAL, value_parser = at_least_one)]
    pub k: usize,
}

impl SensesArgs {
    /// The query for a word, with no options.
    pub fn of(word: Term) -> Self {
        Self { word, senses: None, sample: DEFAULT_SAMPLE, layer: None, k: DEFAULT_TYPICAL }
    }
}

/// A word's sentences in groups.
pub struct SensesAnswer {
    /// The word.
    pub word: Term,
    /// The name of the model whose text they are from.
    pub corpus: String,
    /// The name of the model whose encoder read them.
    pub encoder: String,
    /// The layer.
    pub layer: usize,
    /// How many different sentences were found.
    pub found: usize,
    /// Those that were encoded.
    pub sample: Vec<Quotation>,
    /// The sample in groups. There is at least one.
    pub grouping: Grouping,
    /// The sample's places.
    pub map: Pca,
    k: usize,
}

impl Run for SensesArgs {
    type Answer = SensesAnswer;

    fn run(&self, cx: &Context) -> Result<SensesAnswer> {
        let (name, encoder) = load_encoder(cx)?;
        let job = &cx.job;
        let layer = encoder.layer(self.layer)?;
        let (corpus, all, is_all) = quotations(&self.word, GATHERED, cx)?;
        if !is_all {
            job.note(format!("the sample is from the first {} occurrences", text::thousands(GATHERED)));
        }
        let found = all.len();
        let drawn = all.len().min(self.sample);
        let is_static = encoder.depth() == 0;
        if is_static {
            job.note(format!("{name} has one vector for the word, so these are groups of whole sentences"));
        }
        let read = |quoted: Quotation| {
            let tokens = encoder.tokens(&quoted.passage).ok()?;
            Some((if is_static { tokens.whole() } else { tokens }, quoted))
        };
        let (texts, sample): (Vec<_>, Vec<_>) = spacing::evenly(&all, self.sample).into_iter().filter_map(read).unzip();
        if sample.len() < drawn {
            job.note(format!(
                "left out {} that the encoder cannot read",
                text::plural(drawn - sample.len(), "sentence")
            ));
        }
        if sample.len() < 2 {
            let message =
                format!("`{}` is in {}, too few to group", self.word.text, text::plural(sample.len(), "sentence"));
            return Err(Error::new(message).at(corpus).hint("open a larger corpus"));
        }
        job.begin("encoding", Some(sample.len() as u64), Unit::Items("sentences"));
        let vectors = encoder.vectors_at(&Vec::from_iter(&texts), layer, job)?;
        let grouping = senses::group(vectors.dot(&vectors.t()).view(), self.senses, job)?;
        let word = self.word.clone();
        let map = Pca::of_rows(vectors.view())?;
        Ok(SensesAnswer { word, corpus, encoder: name, layer, found, sample, grouping, map, k: self.k })
    }

    fn effects(&self) -> Effects {
        Effects::LONG
    }

    fn compares_models(&self) -> bool {
        true
    }
}

/// One of the sentences that are nearest to the centre of their sense.
#[derive(Clone, Copy)]
pub struct Typical {
    /// The sense, from 0.
    pub sense: usize,
    /// Its rank there, from 0.
    pub rank: usize,
    /// Its place in the sample.
    pub sentence: usize,
    /// Its cosine with the centre.
    pub cosine: f64,
}

impl SensesAnswer {
    /// The first `k` sentences of each sense.
    pub fn typical(&self, k: usize) -> Vec<Typical> {
        let senses = self.grouping.groups.iter().enumerate().flat_map(|(sense, members)| {
            members.iter().take(k).enumerate().map(move |(rank, &(sentence, cosine))| Typical {
                sense,
                rank,
                sentence,
                cosine,
            })
        });
        senses.collect()
    }

    /// A sense's number and size.
    pub fn heading(&self, sense: usize) -> String {
        let size = self.grouping.groups[sense].len();
        format!(
            "sense {} · {} · {:.0}%",
            sense + 1,
            text::plural(size, "sentence"),
            100.0 * size as f64 / self.sample.len() as f64
        )
    }

    fn listing(&self, width: usize) -> Vec<String> {
        let lines = |Typical { sense, rank, sentence, .. }| {
            let sentence = text::escape(&self.sample[sentence].passage.text);
            let options = textwrap::Options::new(width.max(20)).initial_indent("  - ").subsequent_indent("    ");
            let wrapped: Vec<String> = textwrap::wrap(&sentence, options).into_iter().map(String::from).collect();
            (rank == 0).then(|| self.heading(sense)).into_iter().chain(wrapped)
        };
        self.typical(self.k).into_iter().flat_map(lines).collect()
    }
}

impl Answer for SensesAnswer {
    fn report(&self) -> Report<'_> {
        let typical = self.typical(self.k);
        let len = typical.len();
        let row = move |place: usize| {
            let Typical { sense, sentence, cosine, .. } = typical[place];
            let Quotation { passage, file, line } = self.sample[sentence].clone();
            let [x, y] = self.map.places[sentence];
            let size = self.grouping.groups[sense].len();
            vec![
                (sense + 1).into(),
                size.into(),
                cosine.into(),
                passage.text.into(),
                file.into(),
                line.into(),
                x.into(),
                y.into(),
            ]
        };
        Report::numbered(["sense", "size", "cosine", "sentence", "file", "line", "x", "y"], len, row)
            .with("word", &self.word)
            .with("senses", self.grouping.groups.len())
            .with("silhouette", self.grouping.silhouette)
            .with_all(
                [("sample", self.sample.len()), ("found", self.found), ("layer", self.layer)]
                    .map(|(name, count)| (name, Value::from(count))),
            )
            .with("corpus", self.corpus.as_str())
            .with("encoder", self.encoder.as_str())
            .with_layout(|width| self.listing(width))
    }

    fn plot(&self) -> Option<Plot> {
        let point = |Typical { sense, rank, sentence, .. }| {
            let point = Point::new(self.map.places[sentence], "", Ink::Series(sense));
            if rank == 0 {
                Point { label: (sense + 1).to_string(), ..point }
            } else {
                Point { mark: Mark::Speck, ..point }
            }
        };
        Some(Plot {
            title: format!("senses of {}", text::escape(&self.word.text)),
            points: self.typical(usize::MAX).into_iter().map(point).collect(),
            aspect: Aspect::Equal,
            ..Plot::default()
        })
    }
}
