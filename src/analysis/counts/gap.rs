//! The words that could fill a gap, judged by the words around it.

use rayon::prelude::*;

use crate::analysis::lookup::Word;
use crate::analysis::ranking::Scored;
use crate::analysis::teaching::typed_text;
use crate::corpus::{self, Tokeniser};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Design, Label, Space, Term, Vocabulary, WordId};
use crate::text;

/// A word near a gap, which the model knows as a context.
pub struct Clue {
    /// Its spellings.
    pub label: Label,
    /// How often it stands in a gap's window, by the weights of the design.
    pub times: f64,
    evidence: Evidence,
}

enum Evidence {
    Column(WordId),
    /// A vector, with the weight that its rarity gives it.
    Vector(Word, f64),
}

/// A text with gaps, and the clues that it gives.
pub struct GapFillers {
    /// Where the clues were looked up.
    pub space: Space,
    /// The clues, in the order of the text.
    pub clues: Vec<Clue>,
    /// Each sentence's tokens, escaped, with `None` for a gap, and whether each is a clue.
    pub sentences: Vec<Vec<(Option<String>, bool)>>,
}

impl GapFillers {
    /// Reads a text in which underscores, or else the word `hidden`, stand for one missing word.
    pub fn read(text: &str, hidden: Option<&Term>, design: &Design, space: Space, job: &Job) -> Result<Self> {
        let mut gap = Self { space, clues: Vec::new(), sentences: Vec::new() };
        let tokeniser = Tokeniser::new(design);
        let mut unknown = Vec::new();
        for line in typed_text::sentences(text)? {
            let tokens = tokens(line, hidden, &tokeniser);
            let mut sentence: Vec<_> = tokens.iter().map(|token| (token.as_deref().map(shown), false)).collect();
            let gaps = (0..tokens.len()).filter(|&position| tokens[position].is_none());
            for other in gaps.flat_map(|position| corpus::window(design, position, tokens.len())) {
                let Some(word) = &tokens[other.position] else { continue };
                let name = if gap.space.dense().is_some() { word.clone() } else { other.side.column(design, word) };
                sentence[other.position].1 = gap.add_clue(&name, other.weight);
                if !sentence[other.position].1 && !unknown.contains(&shown(word)) {
                    unknown.push(shown(word));
                }
            }
            gap.sentences.push(sentence);
        }
        if gap.sentences.iter().flatten().all(|(token, _)| token.is_some()) {
            return Err(Error::new("the text has no gap").hint("put _ for the missing word: a cup of _"));
        }
        if gap.clues.is_empty() {
            let error = Error::of_kind(ErrorKind::NotFound, "the model knows no word near the gap");
            return Err(error.hint("put more words around it, or open a larger model"));
        }
        if !unknown.is_empty() {
            job.note(format!("no clue from words that the model lacks: {}", unknown.join(", ")));
        }
        Ok(gap)
    }

    /// Takes a word as a clue, and says whether the model knows it.
    fn add_clue(&mut self, name: &[u8], times: f64) -> bool {
        let space = &self.space;
        let term = Term::bare(text::from_bytes(name));
        let found = match space.weighted() {
            Some(rows) => {
                let contexts = rows.weigher().counts().contexts();
                contexts.find(&term).filter(|&id| rows.uses(id)).map(|id| (contexts.label(id), Evidence::Column(id)))
            }
            None => space.words().find(&term).and_then(|id| {
                let word = Word::at(space, id)?;
                Some((word.label.clone(), Evidence::Vector(word, rarity(space.words(), id))))
            }),
        };
        let Some((label, evidence)) = found else { return false };
        match self.clues.iter_mut().find(|clue| clue.label == label) {
            Some(clue) => clue.times += times,
            None => self.clues.push(Clue { label, times, evidence }),
        }
        true
    }

    /// What a clue says for a word: their weighted count or weighted cosine, once for each time that it was seen.
    pub fn support(&self, word: WordId, clue: &Clue) -> f64 {
        let once = match &clue.evidence {
            Evidence::Vector(other, rarity) => Some(rarity * self.space.cosine(word, &other.unit)),
            &Evidence::Column(context) => self.space.weighted().and_then(|rows| {
                let count = rows.weigher().counts().count(word, context).filter(|&count| count > 0.0)?;
                Some(rows.weigher().value(word, context, count))
            }),
        };
        clue.times * once.unwrap_or(0.0)
    }

    /// The `k` words with the most support from all the clues, other than the clues themselves.
    pub fn fillers(&self, k: usize, admits: impl Fn(WordId) -> bool + Sync, job: &Job) -> Result<Vec<Scored>> {
        let words = self.space.words();
        let clues: Vec<_> = self.clues.iter().filter_map(|clue| words.find(&clue.label.term)).collect();
        let score = |id| Scored { id, score: self.clues.iter().map(|clue| self.support(id, clue)).sum() };
        let ids = (0..words.len()).into_par_iter().map(WordId::from_row);
        let candidates = ids.filter(|&id| !job.is_cancelled() && admits(id) && !clues.contains(&id));
        let mut scored: Vec<_> = candidates.map(score).filter(|word| word.score > 0.0).collect();
        job.check()?;
        scored.par_sort_unstable_by(Scored::order);
        scored.truncate(k);
        Ok(scored)
    }
}

/// a / (a + p(w)), which keeps "the" from drowning the other clues (Arora, Liang and Ma 2017). Without frequencies,
/// p(w) is what Zipf's law gives the word's row.
fn rarity(words: &Vocabulary, id: WordId) -> f64 {
    const A: f64 = 1e-3;
    let share = match words.frequencies() {
        Some(all) => all[id.row()] as f64 / all.iter().map(|&count| count as f64).sum::<f64>().max(1.0),
        None => 1.0 / ((id.row() + 1) as f64 * (words.len() as f64).ln_1p()),
    };
    A / (A + share)
}

fn shown(word: &[u8]) -> String {
    text::show(&text::from_bytes(word))
}

/// A sentence's tokens, with `None` for each gap.
fn tokens(line: &str, hidden: Option<&Term>, tokeniser: &Tokeniser) -> Vec<Option<Vec<u8>>> {
    let hidden = hidden.map(|word| tokeniser.spelling(word.text.replace(' ', "_").as_bytes()));
    let is_gap = |piece: &&str| piece.contains('_') && !piece.contains(char::is_alphanumeric);
    let pieces: Vec<&str> = line.split_whitespace().collect();
    let mut tokens = Vec::new();
    for (place, stretch) in pieces.split(is_gap).enumerate() {
        if place > 0 {
            tokens.push(None);
        }
        let sentence = tokeniser.sentence(&stretch.join(" "));
        tokens.extend(sentence.words().map(|word| Some(word.to_vec()).filter(|word| Some(word) != hidden.as_ref())));
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frequent_clue_weighs_little() {
        let words = Vocabulary::from_iter(["the", "frog"]).with_frequencies(vec![999, 1]);
        assert_eq!([rarity(&words, WordId(0)), rarity(&words, WordId(1))], [0.001, 0.5]);
    }

    #[test]
    fn a_fillers_score_is_the_sum_of_its_cells() {
        let job = Job::default();
        let table = crate::formats::read("sample_models/textbook.csv".as_ref(), &Default::default(), &job).unwrap();
        let crate::formats::Content::Model { model, .. } = table else { panic!("not a table") };
        let space = Space::of(&model.into()).unwrap();
        let hidden = Term::bare("Zib");
        let gap =
            GapFillers::read("Sugar, zib and pie. ___ pie!", Some(&hidden), &Design::default(), space, &job).unwrap();
        let best = gap.fillers(5, |_| true, &job).unwrap();
        let expected = [5.5115 + 2.0 * 4.1012, 3.3045 + 2.0 * 4.3793];
        assert_eq!(best.iter().map(|word| word.id.row()).collect::<Vec<_>>(), [1, 0]);
        assert!(best.iter().zip(expected).all(|(word, score)| (word.score - score).abs() < 2e-4));
        assert_eq!(job.take_notes(), ["no clue from words that the model lacks: and"]);
    }
}
