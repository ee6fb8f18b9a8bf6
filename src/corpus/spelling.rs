//! How a word of the text is spelt in a vocabulary.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::model::{Cleaning, Cleanings, Design};

/// The letters that [`Cleaning::Letters`] replaces, as a class of a regular expression.
pub(super) const FOLDED_LETTERS: &str = "[İſﬀ-ﬆ]";

/// The part of a design that spells words.
#[derive(Clone, Copy)]
pub(super) struct Speller {
    keep_case: bool,
    tokenised: bool,
    steps: Cleanings,
}

impl Speller {
    pub fn new(design: &Design) -> Self {
        Self { keep_case: design.keep_case, tokenised: design.tokenised, steps: design.steps() }
    }

    /// A speller that levels out letter case and Unicode form whatever the design says, to compare stop words.
    pub fn for_comparing(self) -> Self {
        Self { keep_case: false, tokenised: false, ..self }
    }

    /// Adds a word's spelling to `out`, and to `taken` any step that changed it.
    pub fn spell(self, word: &[u8], out: &mut Vec<u8>, taken: &mut Cleanings) {
        let Some(word) = (!word.is_ascii()).then(|| str::from_utf8(word).ok()).flatten() else {
            let start = out.len();
            out.extend_from_slice(word);
            if !self.keep_case {
                out[start..].make_ascii_lowercase();
            }
            return;
        };
        let mut word = Cow::from(word);
        if self.steps.has(Cleaning::Letters)
            && let Some(plain) = self.with_plain_letters(&word)
        {
            word = plain.into();
            taken.add(Cleaning::Letters);
        }
        if !self.keep_case {
            word = word.to_lowercase().into();
        }
        if !self.tokenised {
            word = normalised(&word).into();
        }
        out.extend_from_slice(word.as_bytes());
    }

    pub fn spelling(self, word: &[u8]) -> Vec<u8> {
        let mut spelling = Vec::new();
        self.spell(word, &mut spelling, &mut Cleanings::default());
        spelling
    }

    /// The word without ligatures and long s, if it has any. Unicode's lower case of İ keeps the dot as a mark.
    fn with_plain_letters(self, word: &str) -> Option<String> {
        let is_folded = |c: char| matches!(c, 'ſ' | 'ﬀ'..='ﬆ');
        let has_dotted_i = !self.keep_case && (word.contains('İ') || word.contains("I\u{307}"));
        if !has_dotted_i && !word.contains(is_folded) {
            return None;
        }
        let mut plain = String::new();
        for c in word.nfc() {
            match c {
                'İ' if !self.keep_case => plain.push('i'),
                _ if is_folded(c) => plain.extend(std::iter::once(c).nfkc()),
                _ => plain.push(c),
            }
        }
        Some(plain)
    }
}

/// Levels out what an editor or keyboard chose, and not the writer.
fn normalised(word: &str) -> String {
    let visible = word.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'));
    visible.map(|c| if c == '’' { '\'' } else { c }).nfc().collect()
}

/// A word without the underscores that put it, or a part of it, in italics. `snake_case` has none such.
pub(super) fn without_italics(word: &[u8]) -> Option<Vec<u8>> {
    if !word.starts_with(b"_") && !word.ends_with(b"_") {
        return None;
    }
    let is_letter = |byte: &u8| *byte != b'_';
    if word.iter().filter(|byte| !is_letter(byte)).count() == 2 {
        return Some(word.iter().copied().filter(is_letter).collect());
    }
    Some(word[word.iter().position(is_letter)?..=word.iter().rposition(is_letter)?].into())
}
