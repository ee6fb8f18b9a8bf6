//! Naming a group of texts by the terms that many of its texts have and few others do.

use hashbrown::HashMap;
use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::{choose, is_empty_word};
use crate::corpus::{Sentence, Tokeniser};
use crate::math::spacing::evenly;
use crate::model::{Design, Name, Vocabulary, WordId};
use crate::text;

/// How many texts stand for the whole collection.
pub const BACKGROUND: usize = 2000;
/// How many texts are shared out among the parts of a whole, and the least and most that stand for one part.
const SAMPLE: usize = 400;
const PART_SAMPLE: [usize; 2] = [24, 200];
/// How many bytes of a text are read.
const OPENING: usize = 1200;
/// How many of the best terms the name is chosen from.
const SHORTLIST: usize = 8;

/// The number of words in the opening of a text.
pub fn length(text: &str) -> usize {
    opening(text).unicode_words().count()
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING)]
}

/// Some texts, and how many of them have each term.
pub struct Profile {
    texts: Vec<Sentence>,
    counts: HashMap<Vec<u8>, u32>,
}

impl Profile {
    /// Reads some rows.
    pub fn of(words: &Vocabulary, ids: &[WordId]) -> Self {
        let design = Design::default();
        let tokeniser = Tokeniser::new(&design);
        let texts: Vec<Sentence> = ids.iter().map(|&id| tokeniser.sentence(opening(&words.text(id)))).collect();
        let mut counts = HashMap::<Vec<u8>, u32>::new();
        for text in &texts {
            let mut terms: Vec<&[u8]> = text.words().collect();
            terms.sort_unstable();
            terms.dedup();
            for term in terms {
                *counts.entry_ref(term).or_default() += 1;
            }
        }
        Self { texts, counts }
    }

    fn count(&self, term: &[u8]) -> f64 {
        self.counts.get(term).copied().unwrap_or(0).into()
    }

    /// A term as these texts most often write it, with the word before or after if that usually stands there.
    fn phrase(&self, term: &[u8]) -> String {
        let mut alone = HashMap::<&[u8], usize>::new();
        let mut pairs = HashMap::<&[u8], usize>::new();
        for text in &self.texts {
            let Some(at) = text.words().position(|word| word == term) else { continue };
            *alone.entry(&text.text()[text.span(at)]).or_default() += 1;
            for first in at.saturating_sub(1)..(at + 1).min(text.len() - 1) {
                let [left, right] = [first, first + 1].map(|position| text.span(position));
                let adjoin = text.text().get(left.end..right.start).is_some_and(|gap| gap == b" " || gap == b"-");
                if adjoin && is_term(text.word(first)) && is_term(text.word(first + 1)) {
                    *pairs.entry(&text.text()[left.start..right.end]).or_default() += 1;
                }
            }
        }
        let commonest = |counts: HashMap<&[u8], usize>| {
            let best = counts.into_iter().max_by_key(|&(spelling, count)| (count, spelling));
            best.map(|(spelling, count)| (text::from_bytes(spelling).into_owned(), count))
        };
        let pair = commonest(pairs).filter(|&(_, count)| count > 1 && count as f64 >= 0.6 * self.count(term));
        pair.or(commonest(alone)).unwrap_or_default().0
    }
}

fn is_term(word: &[u8]) -> bool {
    let word = text::from_bytes(word);
    text::width(&word) > 2 && !word.contains('\'') && word.chars().any(char::is_alphabetic) && !is_empty_word(&word)
}

/// The terms for each part. A term's score is p ln(p / q), its part in a Kullback–Leibler divergence: p is the
/// share of the part's texts that have it, and q its share among the other parts or in the collection, if more.
pub fn name(words: &Vocabulary, parts: &[Vec<WordId>], whole: &Name, background: &Profile) -> Vec<Vec<String>> {
    let rows: usize = parts.iter().map(Vec::len).sum();
    let share = if whole.terms.is_empty() { PART_SAMPLE[1] } else { (SAMPLE / parts.len()).max(PART_SAMPLE[0]) };
    let profiles: Vec<Profile> = parts.par_iter().map(|part| Profile::of(words, &evenly(part, share))).collect();
    // How many of a part's rows have a term, judging by its sample.
    let scaled = |part: usize, count: f64| count * parts[part].len() as f64 / profiles[part].texts.len() as f64;
    let mut pooled = HashMap::<&[u8], f64>::new();
    for (part, profile) in profiles.iter().enumerate() {
        for (term, &count) in &profile.counts {
            *pooled.entry(term).or_default() += scaled(part, count.into());
        }
    }
    let name = |(part, profile): (usize, &Profile)| {
        let score = |term: &[u8], count: f64| {
            let others = (pooled[term] - scaled(part, count)) / (rows - parts[part].len()).max(1) as f64;
            let anywhere = background.count(term) / background.texts.len() as f64;
            let here = count / profile.texts.len() as f64;
            here * (here / (others.max(anywhere) + 0.005)).ln()
        };
        let repeated = profile.counts.iter().filter(|&(term, &count)| count > 1 && is_term(term));
        let mut ranked: Vec<(f64, &[u8])> =
            repeated.map(|(term, &count)| (score(term, count.into()), &term[..])).collect();
        ranked.retain(|term| term.0 > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        choose(ranked.iter().take(SHORTLIST).map(|term| profile.phrase(term.1)).collect(), whole)
    };
    profiles.par_iter().enumerate().map(name).collect()
}
