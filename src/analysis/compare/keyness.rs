//! The words that are markedly more frequent in one corpus than in another.

use std::cmp::Reverse;

use serde::Serialize;

use super::frequency::{FrequencyList, Occurrences};
use crate::error::{Error, Result};
use crate::math::contingency::Contingency;
use crate::model::{Design, Named, Vocabulary, WordId};

/// What stands for a count of zero in a ratio (Hardie 2014).
const IN_PLACE_OF_ZERO: f64 = 0.5;

/// What key words are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeynessMeasure {
    /// The evidence that there is a difference.
    #[default]
    LogLikelihood,
    /// The size of the difference.
    LogRatio,
}

impl Named for KeynessMeasure {
    const NAMES: &[(Self, &str)] = &[(Self::LogLikelihood, "log-likelihood"), (Self::LogRatio, "log-ratio")];
}

/// A word's frequency in a target corpus against that in a reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyWord {
    /// Its row in the [joint vocabulary](joint_vocabulary).
    pub word: WordId,
    /// How often it occurs in the target.
    pub target: Occurrences,
    /// How often it occurs in the reference.
    pub reference: Occurrences,
    /// G² of the table of this word and all others against the two corpora.
    pub log_likelihood: f64,
    /// log₂ of its rate in the target over its rate in the reference.
    pub log_ratio: f64,
    /// Whether its rate is higher in the target.
    pub favours_target: bool,
}

impl KeyWord {
    /// Whether both counts are known. If not, the true figures are at least as far from zero as these.
    pub fn is_exact(&self) -> bool {
        self.target.exact().and(self.reference.exact()).is_some()
    }

    /// The size of one of its figures.
    pub fn size(&self, by: KeynessMeasure) -> f64 {
        match by {
            KeynessMeasure::LogLikelihood => self.log_likelihood,
            KeynessMeasure::LogRatio => self.log_ratio.abs(),
        }
    }

    /// `None` if a count is only bounded, and the word could be more frequent in either corpus.
    fn measure(word: WordId, spelling: &[u8], target: &FrequencyList, reference: &FrequencyList) -> Option<Self> {
        let in_target = target.occurrences(spelling);
        let in_reference = reference.occurrences(spelling);
        let cell = Contingency {
            count: in_target.most() as f64,
            row_total: in_target.most() as f64 + in_reference.most() as f64,
            column_total: target.tokens as f64,
            total: target.tokens as f64 + reference.tokens as f64,
        };
        let rate = |count: Occurrences, tokens: u64| (count.most() as f64).max(IN_PLACE_OF_ZERO) / tokens as f64;
        let log_ratio = (rate(in_target, target.tokens) / rate(in_reference, reference.tokens)).log2();
        let favours_target = cell.count > cell.expected();
        // In a much smaller corpus, half an occurrence may be the higher rate. A word is never key where it is absent.
        let log_ratio = if favours_target { log_ratio.max(0.0) } else { log_ratio.min(0.0) };
        let log_likelihood = cell.log_likelihood();
        let key = Self { word, target: in_target, reference: in_reference, log_likelihood, log_ratio, favours_target };
        let is_decided = match (in_target, in_reference) {
            (Occurrences::AtMost(_), _) => !favours_target,
            (_, Occurrences::AtMost(_)) => favours_target,
            _ => true,
        };
        is_decided.then_some(key)
    }
}

/// The key words of both corpora.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyness {
    /// The most key first, whichever corpus it favours.
    pub ranked: Vec<KeyWord>,
    /// How many words were left out because one list lacks them, and they could favour either corpus.
    pub undecided: usize,
}

impl Keyness {
    /// Ranks some words of a [joint vocabulary](joint_vocabulary).
    pub fn of(
        target: &FrequencyList,
        reference: &FrequencyList,
        words: &Vocabulary,
        by: KeynessMeasure,
        admits: impl Fn(WordId) -> bool,
    ) -> Self {
        let mut keyness = Self { ranked: Vec::new(), undecided: 0 };
        for word in words.ids().filter(|&word| admits(word)) {
            match KeyWord::measure(word, words.bytes(word), target, reference) {
                Some(key) => keyness.ranked.push(key),
                None => keyness.undecided += 1,
            }
        }
        keyness.ranked.sort_by(|a, b| b.size(by).total_cmp(&a.size(by)));
        keyness
    }
}

/// The words that are known to occur `floor` times in either corpus, the most frequent first.
pub fn joint_vocabulary(target: &FrequencyList, reference: &FrequencyList, floor: u64) -> Vocabulary {
    let known = |list: &FrequencyList, word| list.occurrences(word).exact().unwrap_or(0);
    let of_target = target.words.ids().map(|id| target.words.bytes(id));
    let of_reference = reference.words.ids().map(|id| reference.words.bytes(id));
    let all = of_target.chain(of_reference.filter(|word| target.words.get(word).is_none()));
    let mut words: Vec<&[u8]> = all.filter(|word| known(target, word).max(known(reference, word)) >= floor).collect();
    words.sort_by_cached_key(|word| Reverse(known(target, word).saturating_add(known(reference, word))));
    words.into_iter().collect()
}

/// Fails if two corpora were read so differently that a word of one could not be a word of the other.
pub fn check_comparable(a: &Design, b: &Design) -> Result<()> {
    let differences = [
        ("--keep-case", a.keep_case != b.keep_case),
        ("--stop-words", a.stop_words != b.stop_words),
        ("--token", a.token != b.token),
        ("--content-words", a.content_words != b.content_words),
    ];
    match differences.into_iter().find(|&(_, differs)| differs) {
        Some((option, _)) => {
            Err(Error::new(format!("these models differ in {option}, so their counts do not compare"))
                .hint("count both corpora with the same options"))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn list(words: &[(&str, u64)], tokens: u64, unlisted: Occurrences) -> FrequencyList {
        let frequencies: Vec<u64> = words.iter().map(|&(_, count)| count).collect();
        let words: Vocabulary = words.iter().map(|&(word, _)| word).collect();
        FrequencyList { words: Arc::new(words.with_frequencies(frequencies)), tokens, unlisted }
    }

    fn rank(target: &FrequencyList, reference: &FrequencyList) -> Keyness {
        let words = joint_vocabulary(target, reference, 5);
        Keyness::of(target, reference, &words, KeynessMeasure::LogLikelihood, |_| true)
    }

    #[test]
    fn the_figures_are_those_of_scipy() {
        let target = list(&[("sea", 80), ("rare", 4)], 10_000, Occurrences::Exactly(0));
        let reference = list(&[("sea", 40), ("land", 16)], 20_000, Occurrences::Exactly(0));
        let [sea, land] = rank(&target, &reference).ranked[..] else { panic!() };
        // chi2_contingency([[80, 40], [9920, 19960]], correction=False, lambda_="log-likelihood")
        assert!((sea.log_likelihood - 55.6929).abs() < 1e-4 && (land.log_likelihood - 12.9792).abs() < 1e-4);
        assert_eq!((sea.log_ratio, land.log_ratio), (2.0, -4.0));
    }

    #[test]
    fn a_word_is_not_key_in_a_small_corpus_that_lacks_it() {
        let small = list(&[], 100, Occurrences::Exactly(0));
        let word = rank(&small, &list(&[("sea", 5)], 1_000_000, Occurrences::Exactly(0))).ranked[0];
        assert_eq!((word.favours_target, word.log_ratio), (false, 0.0));
    }

    #[test]
    fn a_word_that_one_list_lacks_gets_a_bound_or_is_left_out() {
        let target = list(&[("sea", 80), ("ship", 8)], 10_000, Occurrences::AtMost(8));
        let keyness = rank(&target, &list(&[], 10_000, Occurrences::AtMost(10)));
        let [bounded] = keyness.ranked[..] else { panic!() };
        assert_eq!((bounded.log_ratio, bounded.is_exact(), keyness.undecided), (3.0, false, 1));
        for count in 0..=10 {
            let exact = rank(&target, &list(&[("sea", count)], 10_000, Occurrences::Exactly(0))).ranked[0];
            assert!(exact.log_likelihood >= bounded.log_likelihood && exact.log_ratio >= bounded.log_ratio);
        }
    }
}
