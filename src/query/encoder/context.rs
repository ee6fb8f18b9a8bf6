//! `context`: a word's vector in each of some sentences, compared.

use clap::Args;
use ndarray::Array2;
use serde::Serialize;

use crate::analysis::models::evaluation::WordInText;
use crate::encoder::{Occurrence, passages};
use crate::error::{At, Error, ErrorKind, Result};
use crate::math::pca::Pca;
use crate::math::spacing;
use crate::model::Term;
use crate::plot::{Aspect, Ink, Plot, Point};
use crate::query::args::{load_encoder, quotations};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::{Report, Value, table};
use crate::text;

/// The most sentences that are compared.
const MAX_SENTENCES: usize = 200;

/// How many sentences are taken from a corpus when none is given.
const QUOTED: usize = 5;
/// They are chosen from this many of the word's first occurrences.
const QUOTED_FROM: usize = 200;

/// Compare a word's vector in several sentences, with an encoder
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth hf:sentence-transformers/all-MiniLM-L6-v2 context bank 'The bank lent it.' 'We fished from the bank.'\n  firth bert/ novels/ context bank --all-layers"
)]
pub struct ContextArgs {
    /// The word
    pub word: Term,
    /// Sentences that contain it, each in quotes; *stars* pick one of several places [default: some from an open corpus]
    #[arg(value_name = "SENTENCE")]
    pub sentences: Vec<String>,
    /// The layer, where 0 is the embeddings [default: the last]
    #[arg(long, value_name = "N")]
    pub layer: Option<usize>,
    /// Give rows for every layer
    #[arg(long)]
    pub all_layers: bool,
}

/// A word in some sentences.
pub struct ContextAnswer {
    /// The name of the model whose encoder read them.
    pub encoder: String,
    /// The word.
    pub word: Term,
    /// The word in each sentence. There is at least one.
    pub occurrences: Vec<Occurrence>,
    /// For each layer from 0, the cosine of every two.
    pub cosines: Vec<Array2<f64>>,
    /// The layer that was asked for.
    pub layer: usize,
    /// Their places at that layer.
    pub map: Pca,
    all_layers: bool,
}

impl ContextArgs {
    fn passages(&self, cx: &Context) -> Result<Vec<WordInText>> {
        if self.sentences.is_empty() {
            let (corpus, all, _) = quotations(&self.word, QUOTED_FROM, cx)?;
            cx.job.note(format!("no sentences were given, so these are from {corpus}"));
            return Ok(spacing::evenly(&all, QUOTED).into_iter().map(|quoted| quoted.passage).collect());
        }
        if self.sentences.len() > MAX_SENTENCES {
            return Err(Error::new(format!("at most {MAX_SENTENCES} sentences can be compared"))
                .hint("for more, put them in a file, open it, and use `senses`"));
        }
        let word = &self.word.text;
        let find = |(sentence, number): (&String, usize)| {
            let sentence = Term::from(sentence.as_str()).text;
            let (passage, places) = passages::find(&sentence, word).ok_or_else(|| {
                let message = format!("`{word}` is not in sentence {number}: {}", text::truncate(&sentence, 50));
                Error::of_kind(ErrorKind::NotFound, message).hint(format!(
                    "put each sentence in double quotes, and a longer form of the word in stars: *{word}s*"
                ))
            })?;
            if places > 1 {
                cx.job.note(format!(
                    "sentence {number} has `{word}` {places} times: took the first; *{word}* picks another"
                ));
            }
            Ok(passage)
        };
        self.sentences.iter().zip(1..).map(find).collect()
    }
}

impl Run for ContextArgs {
    type Answer = ContextAnswer;

    fn run(&self, cx: &Context) -> Result<ContextAnswer> {
        let (name, encoder) = load_encoder(cx)?;
        let layer = encoder.layer(self.layer)?;
        let read = |(passage, number)| encoder.occurrence(passage).at(format!("sentence {number}"));
        let occurrences: Vec<_> = self.passages(cx)?.into_iter().zip(1..).map(read).collect::<Result<_>>()?;
        // The explorer accepts one sentence, since the user is about to type a second.
        if occurrences.len() < 2 && cx.frontend != Frontend::Explorer {
            return Err(Error::new("one sentence has nothing to be compared with").hint("give two or more"));
        }
        if let Some(unknown) = occurrences.iter().find_map(|occurrence| occurrence.unknown.as_ref()) {
            cx.job.note(format!("{name} cannot spell `{}`, so it reads {} there", self.word.text, unknown.stored));
        }
        if encoder.depth() == 0 {
            cx.job.note(format!("{name} is a static model: a word's pieces have the same vectors in every sentence"));
        }
        let texts: Vec<_> = occurrences.iter().map(|occurrence| &occurrence.tokens).collect();
        cx.job.begin("encoding", Some(texts.len() as u64), crate::job::Unit::Items("sentences"));
        let vectors = encoder.vectors(&texts, 0..=encoder.depth(), &cx.job)?;
        let cosines = vectors.iter().map(|units| units.dot(&units.t()).clamp(-1.0, 1.0)).collect();
        let map = Pca::of_rows(vectors[layer].view())?;
        Ok(ContextAnswer {
            encoder: name,
            word: self.word.clone(),
            occurrences,
            cosines,
            layer,
            map,
            all_layers: self.all_layers,
        })
    }

    fn compares_models(&self) -> bool {
        true
    }
}

impl ContextAnswer {
    /// The sentences, numbered, and under them a row of cosines for each; or for each layer, if all are wanted.
    fn grid(&self, pairs: &[(usize, usize)], width: usize) -> Vec<String> {
        let numbers = || (1..=self.occurrences.len()).map(|number| number.to_string());
        let (header, rows): (Vec<String>, Vec<Vec<f64>>) = match self.all_layers {
            true => (
                ["layer".into()].into_iter().chain(pairs.iter().map(|(a, b)| format!("{}~{}", a + 1, b + 1))).collect(),
                self.cosines.iter().map(|cosines| pairs.iter().map(|&pair| cosines[pair]).collect()).collect(),
            ),
            false => (
                [String::new()].into_iter().chain(numbers()).collect(),
                self.cosines[self.layer].outer_iter().map(|row| row.to_vec()).collect(),
            ),
        };
        let row = |(cosines, number): (Vec<f64>, usize)| {
            [number.into()].into_iter().chain(cosines.into_iter().map(Value::from)).collect()
        };
        let rows: Vec<Vec<Value>> = rows.into_iter().zip(usize::from(!self.all_layers)..).map(row).collect();
        let sentences = numbers().zip(&self.occurrences).map(|(number, occurrence)| {
            text::truncate(&format!("{number}  {}", text::escape(&passages::typed(&occurrence.passage))), width)
                .into_owned()
        });
        sentences.chain([String::new()]).chain(table::grid(&header, &rows)).collect()
    }
}

impl Answer for ContextAnswer {
    fn report(&self) -> Report<'_> {
        let count = self.occurrences.len();
        let pairs: Vec<(usize, usize)> = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect();
        let layers = if self.all_layers { 0..self.cosines.len() } else { self.layer..self.layer + 1 };
        let len = layers.len() * pairs.len();
        let listed = pairs.clone();
        let row = move |place: usize| {
            let layer = layers.start + place / listed.len();
            let (a, b) = listed[place % listed.len()];
            let [first, second] = [a, b].map(|at| passages::typed(&self.occurrences[at].passage).into());
            vec![(a + 1).into(), (b + 1).into(), self.cosines[layer][(a, b)].into(), layer.into(), first, second]
        };
        Report::numbered(["a", "b", "cosine", "layer", "sentence_a", "sentence_b"], len, row)
            .with("word", &self.word)
            .with("pieces", Value::list(&self.occurrences[0].pieces))
            .with("encoder", self.encoder.as_str())
            .with("layer", self.layer)
            .with("last_layer", self.cosines.len() - 1)
            .with_layout(move |width| self.grid(&pairs, width))
    }

    fn plot(&self) -> Option<Plot> {
        let point = |(place, (&at, occurrence)): (usize, (&[f64; 2], &Occurrence))| {
            let sentence = text::escape(&occurrence.passage.text);
            Point::new(at, format!("{} {}", place + 1, text::truncate(&sentence, 50)), Ink::Series(place))
        };
        Some(Plot {
            title: format!("{} at layer {}", text::escape(&self.word.text), self.layer),
            points: self.map.places.iter().zip(&self.occurrences).enumerate().map(point).collect(),
            aspect: Aspect::Equal,
            ..Plot::default()
        })
    }
}
