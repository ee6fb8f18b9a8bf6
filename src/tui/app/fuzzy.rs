//! Matching what is typed in a menu or the palette against a name and the remark beside it.

use std::cmp::Reverse;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

/// What a match in the name scores above the same match in the remark.
const NAME_BONUS: i64 = 4;

/// How well something matches, the best first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The name is what was typed.
    #[default]
    Whole,
    /// The name starts with it.
    Start,
    /// Its letters are there in order, with this score.
    Loose(Reverse<i64>),
}

/// How well something matches, and which characters of its name and its remark do.
#[derive(Clone, Debug, Default)]
pub struct Match {
    pub rank: Rank,
    pub in_name: Vec<usize>,
    pub in_remark: Vec<usize>,
}

/// Some typed words, each of which has to be found.
pub struct Pattern<'a> {
    typed: &'a str,
    matcher: SkimMatcherV2,
}

impl<'a> Pattern<'a> {
    /// The pattern for some text. With no words, it matches everything equally.
    pub fn new(typed: &'a str) -> Self {
        Self { typed: typed.trim(), matcher: SkimMatcherV2::default().ignore_case() }
    }

    /// How a name and its remark match, if they do.
    pub fn find(&self, name: &str, remark: &str) -> Option<Match> {
        let mut found = Match::default();
        let mut total = 0;
        for word in self.typed.split_whitespace() {
            let in_name = self.letters_in(name, word).map(|(score, places)| (score + NAME_BONUS, places));
            let in_remark = self.word_in(remark, word);
            total += in_name.iter().chain(&in_remark).map(|(score, _)| *score).max()?;
            match (in_name, in_remark) {
                (Some((first, _)), Some((second, places))) if second > first => found.in_remark.extend(places),
                (Some((_, places)), _) => found.in_name.extend(places),
                (None, in_remark) => found.in_remark.extend(in_remark?.1),
            }
        }
        found.rank = match self.starts(name) {
            true if name.len() == self.typed.len() => Rank::Whole,
            true => Rank::Start,
            false => Rank::Loose(Reverse(total)),
        };
        Some(found)
    }

    /// Whether a name starts with what was typed.
    pub fn starts(&self, name: &str) -> bool {
        name.get(..self.typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(self.typed))
    }

    fn letters_in(&self, text: &str, word: &str) -> Option<(i64, Vec<usize>)> {
        (word.len() <= text.len()).then(|| self.matcher.fuzzy_indices(text, word))?
    }

    /// The best match within one word of some prose, from its first letter. A whole sentence holds the letters of
    /// almost anything.
    fn word_in(&self, prose: &str, word: &str) -> Option<(i64, Vec<usize>)> {
        let mut next = 0;
        let matches = prose.split(' ').filter_map(|own| {
            let start = next;
            next += own.chars().count() + 1;
            let (score, places) = self.letters_in(own, word)?;
            let before = own.chars().take(*places.first()?).last();
            let is_from_start = !before.is_some_and(char::is_alphanumeric);
            is_from_start.then(|| (score, places.into_iter().map(|place| start + place).collect()))
        });
        matches.min_by_key(|(score, _)| Reverse(*score))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_by_scattered_letters_and_a_remark_by_its_words() {
        let find = |typed| Pattern::new(typed).find("neighbours", "List the nearest words");
        assert_eq!(find("nbr").unwrap().in_name, [0, 5, 8]);
        assert_eq!(find("list WRD").unwrap().in_remark, [0, 1, 2, 3, 17, 19, 20]);
        assert!(find("ltw").is_none() && find("list cats").is_none());
        let ranks = ["neighbours", "nei", "nbr"].map(|typed| find(typed).unwrap().rank);
        assert!(ranks[0] < ranks[1] && ranks[1] < ranks[2]);
    }
}
