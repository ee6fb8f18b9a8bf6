//! Finding the words in a piece of text that holds no ASCII white space.

use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use unicode_normalization::char::decompose_canonical;
use unicode_segmentation::UnicodeSegmentation;

use crate::model::{Cleaning, Cleanings};

/// What French, Italian and Catalan shorten before a vowel and write on to the next word.
const ELIDED: [&str; 30] = [
    "l", "d", "j", "m", "n", "s", "t", "c", "v", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "un", "all", "dall",
    "dell", "nell", "sull", "coll", "quell", "quest", "gl", "anch", "com", "cos", "dov", "senz", "nessun",
];

/// What follows those letters in English: *d'you*, *t'other*.
const ENGLISH: [&str; 4] = ["you", "ye", "yer", "other"];

/// Whether a character is of a script that puts no spaces between words, or is such a script's punctuation.
pub(super) fn is_unspaced(c: char) -> bool {
    needs_dictionary(c) || matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}')
}

/// Whether a character is Thai, Lao, Burmese, Khmer, Chinese or Japanese.
fn needs_dictionary(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '々' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Finds words, and keeps a record of the steps that made a difference.
pub(super) struct WordFinder<F> {
    pub steps: Cleanings,
    pub taken: Cleanings,
    /// Is given the bytes of the text that each word takes up.
    pub found: F,
}

impl<F: FnMut(Range<usize>)> WordFinder<F> {
    /// Finds the words of a piece that starts at `offset` in the text.
    pub fn search(&mut self, piece: &str, mut offset: usize) {
        let mut rest = piece;
        while self.steps.has(Cleaning::Segmenting)
            && !rest.is_ascii()
            && let Some(start) = rest.find(needs_dictionary)
        {
            let end = rest[start..].find(|c| !needs_dictionary(c)).map_or(rest.len(), |length| start + length);
            self.search_by_rule(&rest[..start], offset);
            self.search_by_dictionary(&rest[start..end], offset + start);
            offset += end;
            rest = &rest[end..];
        }
        self.search_by_rule(rest, offset);
    }

    fn search_by_dictionary(&mut self, run: &str, offset: usize) {
        static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
            LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
        let mut start = 0;
        for end in SEGMENTER.segment_str(run) {
            let word = &run[start..end];
            if word.contains(char::is_alphanumeric) {
                (self.found)(offset + start..offset + end);
            }
            if word.chars().nth(1).is_some() {
                self.taken.add(Cleaning::Segmenting);
            }
            start = end;
        }
    }

    fn search_by_rule(&mut self, piece: &str, offset: usize) {
        for (at, mut word) in piece.unicode_word_indices() {
            let mut start = offset + at;
            while self.steps.has(Cleaning::Elision)
                && let Some(length) = elided_length(word)
            {
                (self.found)(start..start + length);
                self.taken.add(Cleaning::Elision);
                start += length;
                word = &word[length..];
            }
            (self.found)(start..start + word.len());
        }
    }
}

/// The length, with its apostrophe, of an elided word at the start of another.
fn elided_length(word: &str) -> Option<usize> {
    let (before, after) = word.split_once(['\'', '’'])?;
    let mut first = None;
    decompose_canonical(after.chars().next()?, |part| first = first.or(Some(part)));
    let is_before_vowel = first?.to_lowercase().all(|letter| "aeiouyhæœ".contains(letter));
    let is_elided = ELIDED.iter().any(|known| known.eq_ignore_ascii_case(before.trim_start_matches('_')));
    let is_english = ENGLISH.iter().any(|known| known.eq_ignore_ascii_case(after));
    (is_before_vowel && is_elided && !is_english).then_some(word.len() - after.len())
}
