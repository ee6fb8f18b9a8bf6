//! Finding words by a fragment, a misspelling or a regular expression.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Term, Vocabulary, WordId};
use crate::text;

/// Words looked at between checks for cancellation.
const BLOCK: usize = 8192;

/// How a word matches, from the best way to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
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
}

/// Compiles a user's regular expression.
pub fn regex(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).build().map_err(|error| {
        let report = error.to_string();
        let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::new(format!("bad regular expression `{}`: {cause}", text::truncate(pattern, 40)))
            .hint("put \\ before a character to take it literally")
    })
}

impl Pattern {
    /// Which characters of a matching word, as it is shown, to light up.
    pub fn lit(&self, shown: &str) -> Vec<usize> {
        let span = match self {
            Self::Fuzzy(term) => {
                return SkimMatcherV2::default().ignore_case().fuzzy_indices(shown, &term.text).unwrap_or_default().1;
            }
            Self::Regex(regex) => regex.find(shown).map(|found| found.range()).unwrap_or_default(),
        };
        shown.char_indices().enumerate().filter(|(_, (at, _))| span.contains(at)).map(|(place, _)| place).collect()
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

/// Finds the best `k` matches.
pub fn search(words: &Vocabulary, pattern: &Pattern, k: usize, job: &Job) -> Result<Matches> {
    let mut found = match pattern {
        Pattern::Fuzzy(term) if term.text.is_empty() => {
            return Ok(Matches { best: words.ids().take(k).collect(), total: words.len() });
        }
        Pattern::Fuzzy(term) => {
            let (needle, exact) = (Needle::new(&term.text), words.find_exact(term));
            let likeness = |id| if Some(id) == exact { Some(Likeness::Exact) } else { needle.likeness_of(words, id) };
            classify(words, likeness, job)?
        }
        Pattern::Regex(regex) => {
            classify(words, |id| regex.is_match(&words.text(id)).then_some(Likeness::Inside), job)?
        }
    };
    let total = found.len();
    // If the best `k` are all close matches, the rest need no order.
    if k < total && found.select_nth_unstable(k).1.0 < Likeness::Scattered {
        found.truncate(k);
    }
    found.par_sort_unstable();
    let close = found.partition_point(|&(likeness, _)| likeness < Likeness::Scattered);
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
    let needle = Needle::new(typed);
    // A word that was typed whole is more likely misspelt than cut short.
    let likeness = |id| match needle.likeness_of(words, id)? {
        Likeness::Scattered => None,
        Likeness::Prefix | Likeness::Inside => Some(Likeness::Scattered),
        close => Some(close),
    };
    let mut found = classify(words, likeness, job)?;
    found.par_sort_unstable();
    Ok(found.into_iter().take(k).map(|(_, id)| id).collect())
}

/// The rest of the most frequent word that starts with `prefix`. It looks at so few rows that it never holds up
/// typing.
pub fn completion(words: &Vocabulary, prefix: &str) -> Option<String> {
    const ROWS: usize = 200_000;
    let start = if words.scheme().marks_word_starts() { format!(" {prefix}") } else { prefix.into() };
    let stored = words.scheme().encode(start.as_bytes());
    let longer = words.ids().take(ROWS).filter(|&id| words.bytes(id).starts_with(&stored));
    let mut rests = longer.filter_map(|id| Some(words.text(id).strip_prefix(&start)?.to_owned()));
    rests.find(|rest| !rest.is_empty() && !Term::bare(format!("{prefix}{rest}")).needs_quotes())
}

fn classify(
    words: &Vocabulary,
    likeness: impl Fn(WordId) -> Option<Likeness> + Sync,
    job: &Job,
) -> Result<Vec<(Likeness, WordId)>> {
    let blocks = (0..words.len().div_ceil(BLOCK)).into_par_iter().filter(|_| !job.is_cancelled());
    let ids = blocks.flat_map_iter(|block| (block * BLOCK..words.len().min((block + 1) * BLOCK)).map(WordId::from_row));
    let found = ids.filter_map(|id| Some((likeness(id)?, id))).collect();
    job.check()?;
    Ok(found)
}

/// A folded pattern, with what is needed to dismiss most words at a glance.
struct Needle {
    text: String,
    length: usize,
    letters: u64,
    /// The most edits that still count as a misspelling.
    edits: usize,
}

impl Needle {
    fn new(pattern: &str) -> Self {
        let text = text::fold(pattern.strip_prefix(' ').unwrap_or(pattern)).into_owned();
        let length = text.chars().count();
        let edits = match length {
            3..=5 => 1,
            6..=64 => 2,
            _ => 0,
        };
        Self { letters: letter_set(&text), text, length, edits }
    }

    /// Most words are plain ASCII with the wrong letters, and are dismissed without being decoded or folded.
    fn likeness_of(&self, words: &Vocabulary, id: WordId) -> Option<Likeness> {
        let bytes = words.bytes(id);
        if bytes.is_ascii() && !bytes.contains(&b' ') {
            let letters = bytes.iter().fold(0, |set: u64, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
            let lacking = (self.letters & !letters).count_ones() as usize;
            if lacking > self.edits || (lacking > 0 && bytes.len().abs_diff(self.length) > self.edits) {
                return None;
            }
        }
        self.likeness(&words.text(id))
    }

    fn likeness(&self, word: &str) -> Option<Likeness> {
        let word = text::fold(word.strip_prefix(' ').unwrap_or(word));
        let letters = letter_set(&word);
        let (lacking, surplus) = ((self.letters & !letters).count_ones(), (letters & !self.letters).count_ones());
        if lacking == 0 {
            match word.strip_prefix(&self.text) {
                Some("") => return Some(Likeness::Variant),
                Some(rest) if rest.starts_with('_') => return Some(Likeness::Tagged),
                Some(_) => return Some(Likeness::Prefix),
                None if word.contains(&self.text) => return Some(Likeness::Inside),
                None => {}
            }
        }
        if lacking.max(surplus) as usize <= self.edits && word.chars().count().abs_diff(self.length) <= self.edits {
            let edits = strsim::osa_distance(&word, &self.text);
            if edits <= self.edits {
                return Some(Likeness::Misspelt(edits as u8));
            }
        }
        let mut rest = word.chars();
        (lacking == 0 && self.text.chars().all(|letter| rest.any(|c| c == letter))).then_some(Likeness::Scattered)
    }
}

/// One bit for each character. An edit adds at most one bit and removes at most one.
fn letter_set(word: &str) -> u64 {
    word.chars().fold(0, |set, c| set | 1 << (u32::from(c) % 64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words() -> Vocabulary {
        "from the bullfrog frogs Frog fireproofing frog receive".split(' ').collect()
    }

    fn found(pattern: Pattern) -> String {
        let matches = search(&words(), &pattern, 10, &Job::default()).unwrap();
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
    fn completion_takes_the_earliest_longer_word() {
        assert_eq!([completion(&words(), "fro"), completion(&words(), "the")], [Some("m".into()), None]);
    }
}
