//! Going on from a trained model, with new text and new words.
//!
//! Training sees only the words of the new text. Those that the model knows start from its vectors, and its other words
//! are added at the end as they were.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Method, Settings};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Design, Model, Scheme, TokenForm, Vectors, Vocabulary, WordId};
use crate::text;

/// A trained model that a run goes on from.
#[derive(Clone)]
pub struct Start {
    name: String,
    model: Arc<Model>,
    vectors: Arc<Vectors>,
}

impl fmt::Debug for Start {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Start").field(&self.name).finish()
    }
}

impl PartialEq for Start {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
    }
}

impl Start {
    /// A model to go on from, and what notes and provenance call it. It fails if the rows are not words' vectors.
    pub fn new(name: impl Into<String>, model: Arc<Model>) -> Result<Self> {
        let vectors = model.need_vectors()?.clone();
        if model.words.scheme() != Scheme::Plain || model.encoder.is_some() {
            return Err(Error::new("these rows belong to a transformer, and training needs vectors of whole words"));
        }
        if vectors.run_count() > 1 {
            let error = Error::new("an ensemble is several runs, and training can go on from only one");
            return Err(error.hint("go on from a model that was trained without --runs"));
        }
        model.verify()?;
        Ok(Self { name: name.into(), model, vectors })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The method to go on with, if none is named: the model's own, or skip-gram if that cannot go on or is not known.
    pub fn method(&self) -> Method {
        match self.model.facts.method {
            Some(method) if method.descends() => method,
            _ if self.model.subwords.is_some() => Method::FastText,
            _ => Method::Sgns,
        }
    }

    /// The design to start from for a method: the model's own, if it was trained by that method.
    pub fn usual_design(&self, method: Method) -> Design {
        if self.model.facts.method == Some(method) { self.model.design() } else { method.usual_design() }
    }

    /// Adds the model's rules for tokens to a design, so that a word is the same word in both texts.
    pub fn carry_tokens_into(&self, design: &mut Design) {
        let old = self.model.design();
        design.keep_case |= old.keep_case;
        design.tokenised |= old.tokenised;
        design.content_words |= old.content_words;
        design.token = if design.token == TokenForm::Form { old.token } else { design.token };
        if design.stop_words.is_empty() {
            design.stop_words = old.stop_words;
        }
        if design.phrases.is_empty() {
            design.phrases = old.phrases;
        }
    }

    pub(super) fn dimensions(&self) -> usize {
        self.vectors.dimensions()
    }

    /// Fails if the settings do not fit the model.
    pub(super) fn check(&self, settings: &Settings) -> Result<()> {
        let name = &self.name;
        if !settings.method.descends() {
            let error =
                Error::new(format!("{} takes no steps, so it cannot go on from {name}", settings.method.title()));
            return Err(error.hint("leave out --from and give it all the text, or choose another --method"));
        }
        if settings.dimensions.is_some_and(|dimensions| dimensions != self.dimensions()) {
            return Err(Error::new(format!("{name} has {} dimensions", self.dimensions())).hint("leave out --dim"));
        }
        if let Some(subwords) = &self.model.subwords {
            let own = subwords.ngrams();
            let differs = |given: Option<u32>, own| given.is_some_and(|given| given != own);
            let given = settings.subwords;
            if differs(given.shortest, own.shortest)
                || differs(given.longest, own.longest)
                || differs(given.buckets, own.buckets)
            {
                let error = Error::new(format!("{name} has n-grams of its own"));
                return Err(error.hint("leave out --min-ngram, --max-ngram and --buckets"));
            }
        }
        Ok(())
    }

    /// The words of a vocabulary for which the model has a usable vector, each with its row there.
    pub(super) fn known<'a>(&'a self, words: &'a Vocabulary) -> impl Iterator<Item = (WordId, WordId)> {
        let old = |word| self.model.words.get(words.bytes(word)).filter(|&old| self.vectors.has_cosine(old));
        words.ids().filter_map(move |word| Some((word, old(word)?)))
    }

    pub(super) fn vector(&self, old: WordId) -> Cow<'_, [f32]> {
        self.vectors.row(old)
    }

    /// A word's context vector, for a method whose vectors are or are not sums. If the model has none of that kind, it
    /// is half of the sum, or else zero.
    pub(super) fn context(&self, old: WordId, of_sum: bool) -> Cow<'_, [f32]> {
        match &self.model.context_vectors {
            Some(contexts) if self.model.facts.vectors_are_sums == of_sum && contexts.has_cosine(old) => {
                contexts.row(old)
            }
            _ if of_sum => self.vector(old).iter().map(|value| value / 2.0).collect(),
            _ => vec![0.0; self.dimensions()].into(),
        }
    }

    /// Says how the new text's words stand to the model's, and fails if they have none in common.
    pub(super) fn meet(&self, words: &Vocabulary, method: Method, job: &Job) -> Result<()> {
        let name = &self.name;
        let known = self.known(words).count();
        if known == 0 {
            return Err(Error::new(format!("the corpus has none of the words of {name}"))
                .hint("use text in the model's language; --tokenised and --keep-case take its words as they stand"));
        }
        job.note(format!(
            "of the text's {}, {} go on from {name} and {} are new; its {} others stay as they were",
            text::plural(words.len(), "word"),
            text::thousands(known),
            text::thousands(words.len() - known),
            text::thousands(self.absent_from(words).len()),
        ));
        if self.model.subwords.is_some() && method != Method::FastText {
            job.note(format!("{} has no n-grams, so those of {name} are left out", method.title()));
        }
        Ok(())
    }

    fn absent_from(&self, words: &Vocabulary) -> Vec<WordId> {
        self.model.words.ids().filter(|&old| words.get(self.model.words.bytes(old)).is_none()).collect()
    }

    /// A model that has been trained on the new text, with the words that only the old model has. Their frequency is 0.
    pub(super) fn complete(&self, mut model: Model) -> Result<Model> {
        let trained = model.words.clone();
        let absent = self.absent_from(&trained);
        let old_words = absent.iter().map(|&old| self.model.words.bytes(old));
        let words: Vocabulary = trained.ids().map(|word| trained.bytes(word)).chain(old_words).collect();
        let mut frequencies = trained.need_frequencies()?.to_vec();
        frequencies.resize(words.len(), 0);

        let extended = |rows: &Vectors, more: &dyn Fn(WordId) -> Vec<f32>| {
            let mut values = rows.rows(0..rows.len()).into_owned();
            values.extend(absent.iter().flat_map(|&old| more(old)));
            Vectors::new(values, rows.dimensions()).with_runs_of(rows)
        };
        let vectors = model.need_vectors()?;
        let vectors = extended(vectors, &|old| match vectors.run_count() {
            1 => self.vector(old).into(),
            // An ensemble's row is a unit vector from each run.
            runs => self.vectors.unit_rows(&[old]).into_iter().collect::<Vec<_>>().repeat(runs),
        });
        if let Some(contexts) = &model.context_vectors {
            let of_sum = model.facts.vectors_are_sums;
            model.context_vectors = Some(Arc::new(extended(contexts, &|old| self.context(old, of_sum).into())));
        }
        if let Some(counts) = model.counts.as_ref().filter(|_| !absent.is_empty()) {
            let rows: Vec<_> = trained.ids().map(Some).chain(absent.iter().map(|_| None)).collect();
            model.counts = Some(Arc::new(counts.select_rows(&rows)));
        }
        if !absent.is_empty() {
            model.words = Arc::new(words.with_frequencies(frequencies));
        }
        model.provenance = model.provenance.with("continued_from", &self.name);
        self.model.check_unchanged()?;
        Ok(model.with_vectors(vectors))
    }
}
