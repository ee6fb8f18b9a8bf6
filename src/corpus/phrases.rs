//! Joining the words of known phrases into single tokens, such as `united_states`.

use hashbrown::{HashMap, HashSet};

use super::Sentence;
use super::sentence::Token;

/// What stands between the words of a phrase in its spelling, as in word2vec's and gensim's vocabularies.
pub(super) const JOINER: u8 = b'_';

/// A design's phrases, ready to be looked for.
#[derive(Default)]
pub(super) struct Phrases {
    /// Each phrase's place in the design's list, by its words with spaces between.
    ranks: HashMap<Vec<u8>, usize>,
    /// The first words of each phrase, short of the whole.
    beginnings: HashSet<Vec<u8>>,
    /// The words that have another after them in some phrase.
    leading_words: HashSet<Vec<u8>>,
}

/// A phrase at some place in a sentence.
#[derive(Clone, Copy)]
struct Match {
    /// The position after its last word.
    end: usize,
    rank: usize,
}

impl Phrases {
    /// Each phrase is its words' spellings with a space between.
    pub fn new(list: &[String]) -> Self {
        let mut phrases = Self::default();
        for (rank, phrase) in list.iter().enumerate() {
            phrases.ranks.entry(phrase.as_bytes().into()).or_insert(rank);
            phrases.beginnings.extend(phrase.match_indices(' ').map(|(space, _)| phrase[..space].into()));
            phrases.leading_words.extend(phrase.rsplit(' ').skip(1).map(Vec::from));
        }
        phrases
    }

    pub fn is_empty(&self) -> bool {
        self.ranks.is_empty()
    }

    /// Whether some phrase goes on after a word.
    pub fn may_go_on_after(&self, word: &[u8]) -> bool {
        self.leading_words.contains(word)
    }

    /// Makes one token of each phrase, the longest first. Of two that overlap, the one earlier in the list wins.
    pub fn join(&self, sentence: &mut Sentence) {
        let mut words = Vec::new();
        let matches: Vec<Option<Match>> =
            (0..sentence.len()).map(|start| self.longest_at(sentence, start, &mut words)).collect();
        let mut kept = 0;
        let mut start = 0;
        while start < matches.len() {
            let is_beaten = |found: &Match| {
                matches[start + 1..found.end]
                    .iter()
                    .flatten()
                    .any(|other| other.end > found.end && other.rank < found.rank)
            };
            let end = matches[start].filter(|found| !is_beaten(found)).map_or(start + 1, |found| found.end);
            sentence.tokens[kept] =
                if end == start + 1 { sentence.tokens[start].clone() } else { joined(sentence, start, end) };
            kept += 1;
            start = end;
        }
        sentence.tokens.truncate(kept);
    }

    fn longest_at(&self, sentence: &Sentence, start: usize, words: &mut Vec<u8>) -> Option<Match> {
        words.clear();
        words.extend_from_slice(sentence.word(start));
        let mut longest = None;
        for next in start + 1..sentence.len() {
            if !self.beginnings.contains(words) || !sentence.adjoins_previous(next) {
                break;
            }
            words.push(b' ');
            words.extend_from_slice(sentence.word(next));
            if let Some(&rank) = self.ranks.get(words) {
                longest = Some(Match { end: next + 1, rank });
            }
        }
        longest
    }
}

/// The token that those from `start` to before `end` make together.
fn joined(sentence: &mut Sentence, start: usize, end: usize) -> Token {
    let first_byte = sentence.spellings.len();
    for position in start..end {
        if position > start {
            sentence.spellings.push(JOINER);
        }
        sentence.spellings.extend_from_within(sentence.tokens[position].spelling.clone());
    }
    let span = sentence.span(start).start..sentence.span(end - 1).end;
    Token { span, spelling: first_byte..sentence.spellings.len(), is_stop_word: false }
}
