//! Finding a word in a typed sentence, and gathering its sentences from a corpus.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::analysis::models::evaluation::WordInText;
use crate::corpus::{self, ConcordanceLine};
use crate::error::Result;
use crate::job::Job;
use crate::model::CorpusLink;

/// The words of a text in lower case, with their places. A mark of punctuation is one, and so is an ideograph.
fn words(text: &str) -> Vec<(String, Range<usize>)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let alone = r"\p{Han}\p{P}[:punct:]";
        let letters = format!(r"[^\s\p{{Cf}}{alone}]+");
        // An invisible character, such as a soft hyphen, does not end a word.
        Regex::new(&format!(r"[{alone}]|{letters}(?:\p{{Cf}}+{letters})*")).expect("the pattern is sound")
    });
    static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{Cf}").expect("the pattern is sound"));
    let folded = |word: &str| INVISIBLE.replace_all(word, "").to_lowercase().nfd().collect();
    WORD.find_iter(text).map(|word| (folded(word.as_str()), word.range())).collect()
}

/// Each place where a word or phrase stands whole in a text, in any letter case.
fn places(text: &str, word: &str) -> Vec<Range<usize>> {
    let all = words(text);
    let wanted = words(word);
    let runs = all.windows(wanted.len().max(1));
    let runs = runs.filter(|run| run.iter().map(|(found, _)| found).eq(wanted.iter().map(|(wanted, _)| wanted)));
    runs.map(|run| run[0].1.start..run[run.len() - 1].1.end).collect()
}

/// A sentence with a word picked out, and how many places there were to pick from.
///
/// It is the first, unless stars mark another or a longer form: `the bank by the *banks*`.
pub fn find(sentence: &str, word: &str) -> Option<(WordInText, usize)> {
    let stars: Vec<usize> = sentence.match_indices('*').map(|(at, _)| at).collect();
    let folded = word.to_lowercase();
    let inside = |pair: &[usize]| &sentence[pair[0] + 1..pair[1]];
    let is_form =
        |marked: &str| marked.to_lowercase().contains(&folded) && marked.split(' ').count() == word.split(' ').count();
    if let Some(pair) = stars.windows(2).find(|pair| is_form(inside(pair))) {
        let text = [&sentence[..pair[0]], inside(pair), &sentence[pair[1] + 1..]].concat();
        return Some((WordInText { text, word: pair[0]..pair[1] - 1 }, 1));
    }
    let places = places(sentence, word);
    Some((WordInText { text: sentence.into(), word: places.first()?.clone() }, places.len()))
}

/// A passage as the sentence in which [`find`] finds its word again.
pub fn typed(passage: &WordInText) -> String {
    let text = &passage.text;
    let word = &passage.text[passage.word.clone()];
    match find(text, word) {
        Some((found, 1)) if found == *passage => text.clone(),
        _ => format!("{}*{word}*{}", &text[..passage.word.start], &text[passage.word.end..]),
    }
}

/// A sentence of a corpus.
#[derive(Clone, Debug)]
pub struct Quotation {
    /// The sentence, as far as a line of the concordance reaches to each side of the word.
    pub passage: WordInText,
    /// Its file.
    pub file: String,
    /// Its line, from 1.
    pub line: u64,
}

/// The sentences of a word's first `limit` occurrences in a corpus, without repeats, and whether it has no more.
pub fn gather(link: &CorpusLink, word: &[u8], limit: usize, job: &Job) -> Result<(Vec<Quotation>, bool)> {
    let found = corpus::concordance(link, &corpus::Keyword::word(word), None, corpus::Extent::lines(limit), job)?;
    let mut seen = hashbrown::HashSet::new();
    let quotations = found.lines.into_iter().map(quote);
    Ok((quotations.filter(|quotation| seen.insert(typed(&quotation.passage))).collect(), found.complete))
}

fn quote(ConcordanceLine { file, line, left, word, right, .. }: ConcordanceLine) -> Quotation {
    let text = [&*left, &word, &right].concat();
    let bytes = left.len()..left.len() + word.len();
    // A sentence of a word or two is more likely what follows an abbreviation, so it keeps its neighbours.
    let holds_word = |&(at, sentence): &(usize, &str)| {
        at <= bytes.start && bytes.end <= at + sentence.trim_end().len() && sentence.unicode_words().nth(3).is_some()
    };
    let found = text.split_sentence_bound_indices().find(holds_word);
    let (start, sentence) = found.map_or((0, &*text), |(at, sentence)| (at, sentence.trim_end()));
    Quotation {
        passage: WordInText { text: sentence.into(), word: bytes.start - start..bytes.end - start },
        file,
        line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lit(sentence: &str, word: &str) -> Option<String> {
        let (WordInText { text, word }, _) = find(sentence, word)?;
        Some(format!("{}[{}]{}", &text[..word.start], &text[word.clone()], &text[word.end..]))
    }

    #[test]
    fn a_word_is_found_whole_and_in_any_case() {
        assert_eq!(lit("An embankment, the Bank's bank.", "bank").unwrap(), "An embankment, the [Bank]'s bank.");
        assert_eq!(lit("in New  York", "new york").unwrap(), "in [New  York]");
        assert_eq!(lit("我的猫很好, cafe\u{301}", "猫").unwrap(), "我的[猫]很好, cafe\u{301}");
        assert_eq!(lit("na\u{ad}ive\u{ad};", "naive").unwrap(), "[na\u{ad}ive]\u{ad};");
        assert!(lit("cafe\u{301}", "café").is_some());
        assert_eq!([lit("two banks", "bank"), lit("a b", "")], [None, None]);
    }

    #[test]
    fn stars_pick_a_place_or_a_form() {
        assert_eq!(lit("a *big* bank on the *banks*", "bank").unwrap(), "a *big* bank on the [banks]");
        let (second, _) = find("a bank on a *bank*", "bank").unwrap();
        assert_eq!(typed(&second), "a bank on a *bank*");
    }

    #[test]
    fn a_quotation_is_the_sentence_around_the_word() {
        let left = "it rained. We sat on the ".into();
        let word = "bank".into();
        let right = " all day. Then we".into();
        let WordInText { text, word } =
            quote(ConcordanceLine { left, word, right, ..ConcordanceLine::default() }).passage;
        assert_eq!((&*text, &text[word]), ("We sat on the bank all day.", "bank"));
    }
}
