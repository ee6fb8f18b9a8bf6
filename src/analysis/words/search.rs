//! Finding words by a fragment, a misspelling or a regular expression.

use std::ops::Range;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::neighbours::Candidates;
use super::text_search::TextPattern;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Sketch, Term, Vocabulary, WordId};
use crate::text;

/// Words looked at between checks for cancellation.
const BLOCK: usize = 8192;

/// How a word matches, from the best way to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchKind {
    /// It is the word that a lookup gives.
    Exact,
    /// It differs only in letter case, Unicode form or a leading space.
    Variant,
    /// It is the pattern with a part of speech, as in `bank_NOUN`.
    Tagged,
    /// It starts with the pattern.
    Prefix,
    /// It holds the pattern.
    Inside,
    /// It is this many edits from the pattern, a swap of two letters being one.
    Misspelt(u8),
    /// It holds the pattern's letters in order.
    Scattered,
}

/// What to look for.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Text to match loosely. The empty text matches every word.
    Fuzzy(Term),
    /// A regular expression, found anywhere in a word.
    Regex(Regex),
    /// Words to find in a collection's texts.
    Text(TextPattern),
}

/// Compiles a user's regular expression.
pub fn regex(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).build().map_err(|error| Error::bad_regex(pattern, &error))
}

/// Whether a regular expression is found in a word. One that has a sign which only screens use, such as the `␣` of
/// `␣cat` or the backslash of `\n`, is held against the word as it is shown.
pub fn is_found_in(regex: &Regex, words: &Vocabulary, id: WordId) -> bool {
    let text = words.text(id);
    let shows_signs =
        words.scheme().is_tokenizer() && ["␣", "◌", r"\\"].iter().any(|sign| regex.as_str().contains(sign));
    if shows_signs { regex.is_match(&text::show(&text)) } else { regex.is_match(&text) }
}

impl Pattern {
    /// What some typed text looks for in a vocabulary.
    pub fn new(typed: &str, is_regex: bool, words: &Vocabulary) -> Result<Self> {
        Ok(if is_regex {
            Self::Regex(regex(&Term::from(typed).text)?)
        } else if words.is_collection() {
            Self::Text(TextPattern::new(typed)?)
        } else {
            Self::Fuzzy(typed.into())
        })
    }

    /// Which characters of a matching word, as it is shown, to light up.
    pub fn lit(&self, shown: &str) -> Vec<usize> {
        if let Self::Fuzzy(term) = self {
            return SkimMatcherV2::default().ignore_case().fuzzy_indices(shown, &term.text).unwrap_or_default().1;
        }
        let span = self.best_hit(shown).unwrap_or_default();
        shown.char_indices().enumerate().filter(|(_, (at, _))| span.contains(at)).map(|(place, _)| place).collect()
    }

    /// The bytes of a text to light up, in order and apart.
    pub fn hits(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Fuzzy(_) => {
                let lit = self.lit(text);
                let letters = text.char_indices().enumerate().filter(|(place, _)| lit.contains(place));
                letters.map(|(_, (at, letter))| at..at + letter.len_utf8()).collect()
            }
            Self::Regex(regex) => regex.find_iter(text).filter(|hit| !hit.is_empty()).map(|hit| hit.range()).collect(),
            Self::Text(pattern) => pattern.hits(text),
        }
    }

    /// The bytes of a text that best show why it matches.
    pub fn best_hit(&self, text: &str) -> Option<Range<usize>> {
        match self {
            Self::Fuzzy(_) => None,
            Self::Regex(regex) => regex.find(text).map(|hit| hit.range()),
            Self::Text(pattern) => pattern.best_hit(text),
        }
    }

    /// Whether it has nothing to look for, and so matches every word.
    fn is_empty(&self) -> bool {
        match self {
            Self::Fuzzy(term) => term.text.is_empty(),
            Self::Regex(_) => false,
            Self::Text(pattern) => pattern.is_empty(),
        }
    }
}

/// The words that match a pattern.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// The best of them, in order: by likeness, then by row, which is by frequency in most models.
    pub best: Vec<WordId>,
    /// How many match in all.
    pub total: usize,
}

/// Finds the best `k` matches among some candidates.
pub fn search(words: &Vocabulary, pattern: &Pattern, k: usize, candidates: &Candidates, job: &Job) -> Result<Matches> {
    let mut found = match pattern {
        _ if pattern.is_empty() && candidates.admits_all() => {
            return Ok(Matches { best: words.ids().take(k).collect(), total: words.len() });
        }
        _ if pattern.is_empty() => {
            let admitted = candidates.rows(words);
            return Ok(Matches { best: admitted.iter().take(k).copied().collect(), total: admitted.len() });
        }
        Pattern::Text(pattern) => return pattern.search(words, k, candidates, job),
        Pattern::Fuzzy(term) => {
            let needle = Needle::new(&term.text, words);
            let exact = words.find_exact(term);
            let likeness = |id| if Some(id) == exact { Some(MatchKind::Exact) } else { needle.likeness(id) };
            classify(words, candidates, likeness, job)?
        }
        Pattern::Regex(regex) => {
            classify(words, candidates, |id| is_found_in(regex, words, id).then_some(MatchKind::Inside), job)?
        }
    };
    let total = found.len();
    // If the best `k` are all close matches, the rest need no order.
    if k < total && found.select_nth_unstable(k).1.0 < MatchKind::Scattered {
        found.truncate(k);
    }
    found.par_sort_unstable();
    let close = found.partition_point(|&(likeness, _)| likeness < MatchKind::Scattered);
    if let Pattern::Fuzzy(term) = pattern
        && close < k
    {
        let matcher = SkimMatcherV2::default().ignore_case();
        let score = |id| if job.is_cancelled() { None } else { matcher.fuzzy_match(&words.text(id), &term.text) };
        found[close..].par_sort_by_cached_key(|&(_, id)| std::cmp::Reverse(score(id)));
    }
    job.check()?;
    Ok(Matches { best: found.iter().take(k).map(|&(_, id)| id).collect(), total })
}

/// Up to `k` words that someone who typed an unknown word may have meant.
pub fn suggestions(words: &Vocabulary, typed: &str, k: usize, job: &Job) -> Result<Vec<WordId>> {
    let needle = Needle::new(typed, words);
    // For a finished word, a near spelling is a better suggestion than a longer word that contains it.
    let likeness = |id| match needle.likeness(id)? {
        MatchKind::Scattered => None,
        MatchKind::Prefix | MatchKind::Inside => Some(MatchKind::Scattered),
        close => Some(close),
    };
    let mut found = classify(words, &Candidates::default(), likeness, job)?;
    found.par_sort_unstable();
    Ok(found.into_iter().take(k).map(|(_, id)| id).collect())
}

/// The rest of the most frequent word that starts with `prefix`. It looks at so few rows that it never holds up
/// typing. A collection has no words to complete.
pub fn completion(words: &Vocabulary, prefix: &str) -> Option<String> {
    const ROWS: usize = 200_000;
    if words.is_collection() {
        return None;
    }
    let start = if words.scheme().marks_word_starts() { format!(" {prefix}") } else { prefix.into() };
    let stored = words.scheme().encode(start.as_bytes());
    let longer = words.ids().take(ROWS).filter(|&id| words.bytes(id).starts_with(&stored));
    let mut rests = longer.filter_map(|id| Some(words.text(id).strip_prefix(&start)?.to_owned()));
    rests.find(|rest| !rest.is_empty() && !Term::bare(format!("{prefix}{rest}")).needs_quotes())
}

/// Each candidate that matches, with how it does, in row order.
pub(super) fn classify<Kind: Send>(
    words: &Vocabulary,
    candidates: &Candidates,
    likeness: impl Fn(WordId) -> Option<Kind> + Sync,
    job: &Job,
) -> Result<Vec<(Kind, WordId)>> {
    let blocks = (0..words.len().div_ceil(BLOCK)).into_par_iter().filter(|_| !job.is_cancelled());
    let ids = blocks.flat_map_iter(|block| (block * BLOCK..words.len().min((block + 1) * BLOCK)).map(WordId::from_row));
    let found = ids.filter(|&id| candidates.admits(words, id)).filter_map(|id| Some((likeness(id)?, id))).collect();
    job.check()?;
    Ok(found)
}

/// A folded pattern, and the words to hold it against.
struct Needle<'a> {
    text: String,
    sketch: Sketch,
    /// The most edits that still count as a misspelling.
    edits: usize,
    words: &'a Vocabulary,
    sketches: &'a [Sketch],
}

impl<'a> Needle<'a> {
    fn new(pattern: &str, words: &'a Vocabulary) -> Self {
        let text = text::fold(pattern.strip_prefix(' ').unwrap_or(pattern)).into();
        let sketch = Sketch::of(pattern);
        let edits = match sketch.length() {
            3..=5 => 1,
            6..=64 => 2,
            _ => 0,
        };
        Self { text, sketch, edits, words, sketches: words.sketches() }
    }

    fn likeness(&self, id: WordId) -> Option<MatchKind> {
        let sketch = self.sketches[id.row()];
        let may_hold = sketch.may_hold(self.sketch);
        let may_be_close = sketch.fewest_edits(self.sketch) <= self.edits;
        let word = (may_hold || may_be_close).then(|| self.words.text(id))?;
        let word = text::fold(word.strip_prefix(' ').unwrap_or(&word));
        match word.strip_prefix(&self.text) {
            Some("") => return Some(MatchKind::Variant),
            Some(rest) if rest.starts_with('_') => return Some(MatchKind::Tagged),
            Some(_) => return Some(MatchKind::Prefix),
            None => {}
        }
        let mut rest = word.chars();
        let is_scattered = may_hold && self.text.chars().all(|letter| rest.any(|c| c == letter));
        if is_scattered && word.contains(&self.text) {
            return Some(MatchKind::Inside);
        }
        let edits = may_be_close.then(|| strsim::osa_distance(&word, &self.text)).filter(|&edits| edits <= self.edits);
        edits.map(|edits| MatchKind::Misspelt(edits as u8)).or(is_scattered.then_some(MatchKind::Scattered))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words() -> Vocabulary {
        "from the bullfrog frogs Frog fireproofing frog receive".split(' ').collect()
    }

    fn found(pattern: Pattern) -> String {
        let matches = search(&words(), &pattern, 10, &Candidates::default(), &Job::default()).unwrap();
        matches.best.iter().map(|&id| words().label(id).stored).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_exact_word_comes_first_and_scattered_letters_last() {
        assert_eq!(found(Pattern::Fuzzy("frog".into())), "frog Frog frogs bullfrog from fireproofing");
    }

    #[test]
    fn misspellings_and_regular_expressions_match() {
        assert_eq!(found(Pattern::Fuzzy("recieve".into())), "receive");
        assert_eq!(found(Pattern::Regex(regex("og$").unwrap())), "bullfrog Frog frog");
        assert_eq!(regex("(a").unwrap_err().headline(), "bad regular expression `(a`: unclosed group");
    }

    #[test]
    fn a_regular_expression_matches_a_token_as_it_is_shown_or_as_its_text() {
        let words = Vocabulary::from_iter(["Ġcat", "cat", "Ċ"]).with_scheme(crate::model::Scheme::ByteLevel);
        let rows = |pattern: &str| -> Vec<usize> {
            words.ids().filter(|&id| is_found_in(&regex(pattern).unwrap(), &words, id)).map(WordId::row).collect()
        };
        assert_eq!(["^␣cat$", "^ cat$", "^cat", r"^\\n$", r"\n", "^[^␣]+t"].map(rows), [[0], [0], [1], [2], [2], [1]]);
    }

    #[test]
    fn completion_takes_the_earliest_longer_word() {
        assert_eq!([completion(&words(), "fro"), completion(&words(), "the")], [Some("m".into()), None]);
    }
}
