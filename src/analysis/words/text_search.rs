//! Finding a collection's rows by the words in their texts, and by their ids.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::neighbours::Candidates;
use super::search::{Matches, classify};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Cells, Vocabulary, WordId};

/// How many of a term's occurrences in a text are looked at for one that is a whole word.
const OCCURRENCES_WEIGHED: usize = 8;

/// How a row matches, from the best way to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Its id is what was typed.
    Id,
    /// Its id holds what was typed after `#`.
    PartOfId,
    /// Its whole text is what was typed.
    Text,
    /// It has the terms side by side, as whole words.
    Phrase,
    /// It has each term as a whole word.
    Words,
    /// It has each at the start of a word.
    Starts,
    /// It has each somewhere.
    Inside,
}

/// Terms that a text must all have, in any letter case. A term is a word, or a phrase in double quotes.
#[derive(Clone, Debug)]
pub struct TextPattern {
    typed: String,
    terms: Vec<Regex>,
    /// All the terms in the order typed.
    phrase: Regex,
}

impl TextPattern {
    /// The pattern for what was typed. With no terms, it matches every row.
    pub fn new(typed: &str) -> Result<Self> {
        let mut terms = Vec::new();
        for (place, part) in typed.split('"').enumerate() {
            let is_quoted = place % 2 == 1;
            if is_quoted {
                terms.extend((!part.trim().is_empty()).then_some(part));
            } else {
                terms.extend(part.split_whitespace());
            }
        }
        let phrase = literal(&terms.join(" "))?;
        Ok(Self { typed: typed.trim().into(), terms: terms.into_iter().map(literal).collect::<Result<_>>()?, phrase })
    }

    /// Where the terms are in a text, in order and apart.
    pub fn hits(&self, text: &str) -> Vec<Range<usize>> {
        let found = self.terms.iter().flat_map(|term| term.find_iter(text.as_bytes()));
        let mut hits: Vec<Range<usize>> = found.map(|hit| hit.range()).collect();
        hits.sort_unstable_by_key(|hit| hit.start);
        hits.dedup_by(|next, hit| {
            let overlaps = next.start < hit.end;
            if overlaps {
                hit.end = hit.end.max(next.end);
            }
            overlaps
        });
        hits
    }

    /// The place that best shows why a text matches: the whole phrase, or else the longest term.
    pub fn best_hit(&self, text: &str) -> Option<Range<usize>> {
        let longest = self.terms.iter().max_by_key(|term| term.as_str().len())?;
        let (_, hit) = best_of(&self.phrase, text.as_bytes()).or_else(|| best_of(longest, text.as_bytes()))?;
        Some(hit)
    }

    fn fit(&self, text: &[u8]) -> Option<Fit> {
        let (mut worst, mut last_hit) = (Fit::Words, 0..0);
        for term in &self.terms {
            let (fit, hit) = best_of(term, text)?;
            (worst, last_hit) = (worst.max(fit), hit);
        }
        if worst > Fit::Words {
            return Some(worst);
        }
        let phrase = if self.terms.len() == 1 { Some((worst, last_hit)) } else { best_of(&self.phrase, text) };
        Some(match phrase {
            Some((Fit::Words, hit)) if hit.len() == text.trim_ascii().len() => Fit::Text,
            Some((Fit::Words, _)) => Fit::Phrase,
            _ => Fit::Words,
        })
    }

    /// Finds the best `k` rows. A part of an id counts after `#`, or when nothing else matches.
    pub fn search(&self, words: &Vocabulary, k: usize, candidates: &Candidates, job: &Job) -> Result<Matches> {
        let texts = TextBytes::of(words);
        let after_mark = self.typed.strip_prefix('#');
        let key = after_mark.unwrap_or(&self.typed).trim_matches('"');
        let (exact, part_of_id) = (words.get(key.as_bytes()), literal(key)?);
        let by_id = |id| part_of_id.is_match(words.bytes(id)).then_some(Fit::PartOfId);
        let by_anything = |id| match after_mark {
            _ if Some(id) == exact => Some(Fit::Id),
            Some(_) => by_id(id).or_else(|| self.fit(texts.get(id))),
            None => self.fit(texts.get(id)),
        };
        let mut found = classify(words, candidates, by_anything, job)?;
        if found.is_empty() && after_mark.is_none() {
            found = classify(words, candidates, by_id, job)?;
        }
        let total = found.len();
        if k < total {
            found.select_nth_unstable(k);
            found.truncate(k);
        }
        found.sort_unstable();
        Ok(Matches { best: found.into_iter().map(|(_, id)| id).collect(), total })
    }

    /// Whether it has nothing to look for.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }
}

/// Matches some words in any letter case and either Unicode form, with any white space between them.
fn literal(words: &str) -> Result<Regex> {
    let either_form = |word: &str| {
        let [composed, decomposed] = [word.nfc().collect::<String>(), word.nfd().collect()].map(|form| {
            // Prose has curly apostrophes, and keyboards have straight ones.
            regex::escape(&form).replace('’', "'").replace('\'', "['’]")
        });
        if composed == decomposed { composed } else { format!("(?:{composed}|{decomposed})") }
    };
    let pattern = words.split_whitespace().map(either_form).collect::<Vec<_>>().join(r"\s+");
    let regex = RegexBuilder::new(&pattern).case_insensitive(true).build();
    regex.map_err(|_| Error::new("this is too long to search for").hint("use a few of its words"))
}

/// The occurrence of a term that is most nearly a whole word.
fn best_of(term: &Regex, text: &[u8]) -> Option<(Fit, Range<usize>)> {
    let mut best: Option<(Fit, Range<usize>)> = None;
    for hit in term.find_iter(text).take(OCCURRENCES_WEIGHED) {
        let fit = match (ends_in_letter(&text[..hit.start()]), starts_with_letter(&text[hit.end()..])) {
            (false, false) => return Some((Fit::Words, hit.range())),
            (false, true) => Fit::Starts,
            (true, _) => Fit::Inside,
        };
        if best.as_ref().is_none_or(|(best, _)| fit < *best) {
            best = Some((fit, hit.range()));
        }
    }
    best
}

fn starts_with_letter(text: &[u8]) -> bool {
    let start = &text[..text.len().min(char::MAX_LEN_UTF8)];
    start.utf8_chunks().next().is_some_and(|chunk| chunk.valid().starts_with(char::is_alphanumeric))
}

fn ends_in_letter(text: &[u8]) -> bool {
    let end = &text[text.len().saturating_sub(char::MAX_LEN_UTF8)..];
    end.utf8_chunks().last().is_some_and(|chunk| chunk.valid().ends_with(char::is_alphanumeric))
}

/// The rows' texts as stored, with none of the checking and counting that reading one at a time costs.
struct TextBytes<'a> {
    words: &'a Vocabulary,
    arena: &'a [u8],
    ends: &'a [u64],
}

impl<'a> TextBytes<'a> {
    fn of(words: &'a Vocabulary) -> Self {
        match words.records().and_then(|records| records.text_column()).map(|column| column.cells()) {
            Some(Cells::Texts(texts)) => Self { words, arena: texts.parts().0, ends: texts.parts().1 },
            _ => Self { words, arena: &[], ends: &[] },
        }
    }

    /// A row's text, or its id if it has none.
    fn get(&self, id: WordId) -> &'a [u8] {
        let end_of = |row: usize| self.ends.get(row).map_or(0, |&end| end as usize);
        let text = self.arena.get(id.row().checked_sub(1).map_or(0, end_of)..end_of(id.row()));
        text.filter(|text| !text.is_empty()).unwrap_or_else(|| self.words.bytes(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ColumnBuilder, Naming, Records};

    const ROWS: [(&str, &str); 7] = [
        ("doc-1", "A party of one"),
        ("doc-2", "An article on modern war"),
        ("doc-3", "The war on art"),
        ("art", "Cafe\u{301} in Lincoln’s\ntown"),
        ("doc-12", "The ART of\n  war, #doc"),
        ("x", "Art"),
        ("empty", ""),
    ];

    fn found(typed: &str) -> String {
        let mut texts = ColumnBuilder::new("text");
        ROWS.iter().for_each(|&(_, text)| texts.push(&text.into()));
        let records = Records::new("id", Naming::Text(0), vec![texts.finish()]).unwrap();
        let words = ROWS.iter().map(|(id, _)| id).collect::<Vocabulary>().with_records(records);
        let matches = TextPattern::new(typed).unwrap().search(&words, 9, &Candidates::default(), &Job::default());
        matches.unwrap().best.iter().map(|id| ROWS[id.row()].0).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_id_and_a_whole_text_come_first_and_the_inside_of_a_word_last() {
        assert_eq!(found("art"), "art x doc-3 doc-12 doc-2 doc-1");
    }

    #[test]
    fn a_text_needs_every_term_and_a_phrase_needs_its_order() {
        assert_eq!(found("war art"), "doc-3 doc-12 doc-2");
        assert_eq!(found("of war"), "doc-12");
        assert_eq!([found("\"art of war\""), found("\"war on"), found("\"war of\"")], ["doc-12", "doc-3", ""]);
    }

    #[test]
    fn scattered_letters_do_not_match_and_other_forms_of_a_letter_do() {
        assert_eq!([found("prty"), found("CAFÉ"), found("lincoln's town")], ["", "art", "art"]);
    }

    #[test]
    fn a_part_of_an_id_is_found_after_the_mark_or_when_no_text_has_it() {
        assert_eq!([found("#doc-1"), found("c-1"), found("doc")], ["doc-1 doc-12", "doc-1 doc-12", "doc-12"]);
        assert_eq!(found("empt"), "empty");
    }

    #[test]
    fn hits_that_overlap_are_one_and_the_best_is_a_whole_word() {
        let pattern = TextPattern::new("art rty").unwrap();
        assert_eq!(pattern.hits("party art"), [1..5, 6..9]);
        assert_eq!(TextPattern::new("art").unwrap().best_hit("party art"), Some(6..9));
    }
}
