//! Finding the pairs of words that stand together far more often than chance would have it.

use super::encoded::Runs;
use super::{Corpus, Counting};
use crate::error::Result;
use crate::input::Source;
use crate::job::{Job, Unit};
use crate::model::{Design, Sides, TokenForm, WordId};
use crate::text;

/// Where a design's phrases come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phrasing {
    /// The user, if there are any.
    #[default]
    Listed,
    /// They are yet to be found in the corpus.
    ToFind(PhraseSearch),
    /// They have been found, perhaps in more text than is now counted.
    Found(PhraseSearch),
}

/// What makes a pair of words a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhraseSearch {
    /// The normalised PMI that it must exceed, from 0 for chance to 1 for words that never part.
    pub threshold: f64,
    /// The fewest times that it must occur. Any two words that occur once, and together, have a score of 1.
    pub min_count: u64,
}

impl Default for PhraseSearch {
    fn default() -> Self {
        Self { threshold: 0.5, min_count: 5 }
    }
}

/// ln(p(ab) / p(a) p(b)) / −ln p(ab), from Bouma 2009, "Normalized (Pointwise) Mutual Information in Collocation
/// Extraction". Each p is a count over the number of tokens.
fn normalised_pmi(pair: f64, first: f64, second: f64, tokens: f64) -> f64 {
    (pair * tokens / (first * second)).ln() / (tokens / pair).ln()
}

struct Phrase {
    words: String,
    count: f64,
    score: f64,
}

impl Counting {
    /// These settings with the phrases of a corpus in their design, if they ask for a search.
    pub fn with_phrases_of(&self, sources: &[Source], job: &Job) -> Result<Self> {
        let Phrasing::ToFind(search) = self.phrasing else { return Ok(self.clone()) };
        self.design.check_joins_phrases()?;
        let mut phrases = search.run(sources, &self.design, job)?;
        match phrases.iter().max_by(|a, b| a.count.total_cmp(&b.count)) {
            Some(commonest) => {
                let number = text::plural(phrases.len(), "phrase");
                job.note(format!("found {number}; the commonest is now {}", commonest.words.replace(' ', "_")));
            }
            None => job.note("found no phrases; lower --phrase-threshold or --phrase-min-count"),
        }
        phrases.sort_by(|a, b| b.score.total_cmp(&a.score));
        let phrases = phrases.into_iter().map(|phrase| phrase.words).collect();
        Ok(Self {
            design: Design { phrases, ..self.design.clone() },
            phrasing: Phrasing::Found(search),
            ..self.clone()
        })
    }
}

impl Corpus {
    pub(super) fn note_absent_phrases(&self, job: &Job) {
        let phrases = &self.link().design.phrases;
        let is_absent = |phrase: &&String| self.words().get(phrase.replace(' ', "_").as_bytes()).is_none();
        let absent: Vec<&String> = phrases.iter().filter(is_absent).collect();
        // A tagged phrase is spelt with its tags.
        if let Some(first) = absent.first().filter(|_| self.link().design.token != TokenForm::Tagged) {
            let all = text::plural(phrases.len(), "phrase");
            job.note(format!("absent or too rare: {} of {all}, such as \"{first}\"", text::thousands(absent.len())));
        }
    }
}

impl PhraseSearch {
    fn run(self, sources: &[Source], design: &Design, job: &Job) -> Result<Vec<Phrase>> {
        let design = Design { window: 1, sides: Sides::Right, ..design.with_plain_window() };
        let counting = Counting { design, min_count: Some(1), ..Counting::default() };
        let corpus = Corpus::read_runs(sources, &counting, Runs::AdjoiningWords, job)?;
        let words = corpus.words();
        let frequencies = corpus.frequencies();
        let is_frequent = |word: WordId| frequencies[word.row()] >= self.min_count;
        job.begin("finding phrases", Some(corpus.tokens()), Unit::Items("tokens"));
        let pairs = corpus.count_rows(words.len(), is_frequent, job)?;

        let mut phrases = Vec::new();
        for first in words.ids() {
            for (second, count) in pairs.row(first.row()).filter(|&(_, count)| count >= self.min_count as f64) {
                let second = WordId(second);
                let frequency = |word: WordId| frequencies[word.row()] as f64;
                let score = normalised_pmi(count, frequency(first), frequency(second), corpus.tokens() as f64);
                let pair = [words.bytes(first), words.bytes(second)].join(&b' ');
                if score > self.threshold
                    && let Ok(words) = String::from_utf8(pair)
                {
                    phrases.push(Phrase { words, count, score });
                }
            }
        }
        Ok(phrases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_runs_from_chance_to_always() {
        assert!(normalised_pmi(1.0, 10.0, 10.0, 100.0).abs() < 1e-12);
        assert!((normalised_pmi(10.0, 10.0, 10.0, 100.0) - 1.0).abs() < 1e-12);
        assert!((normalised_pmi(1.0, 1.0, 10.0, 100.0) - 0.5).abs() < 1e-12);
    }
}
