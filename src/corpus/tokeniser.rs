//! Finding and spelling the tokens of a passage.

use std::ops::Range;

use hashbrown::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::blocks::{Passage, TextLayout};
use super::conllu;
use super::sentence::{Sentence, Token};
use crate::error::Result;
use crate::input::Source;
use crate::model::Design;

/// The most bytes in a token. Anything longer is data, not a word, and is passed over.
const LONGEST_TOKEN: usize = 255;

/// The part of a design that chooses tokens, made ready for use.
///
/// Words are those of Unicode's text segmentation (UAX #29) that hold a letter or digit. They are spelt in composed
/// form, with `’` as `'` and without soft hyphens.
pub struct Tokeniser<'a> {
    pub(super) design: &'a Design,
    stop_words: HashSet<Vec<u8>>,
}

impl<'a> Tokeniser<'a> {
    /// A tokeniser that follows a design.
    pub fn new(design: &'a Design) -> Self {
        let stop_words = design.stop_words.iter().map(|word| folded(word.as_bytes())).collect();
        Self { design, stop_words }
    }

    /// The tokens of one line of prose.
    pub fn sentence(&self, text: &str) -> Sentence {
        let mut sentence = Sentence::default();
        self.read_prose(text.as_bytes(), &mut sentence);
        sentence
    }

    /// A word as it would be spelt in the vocabulary.
    pub fn spelling(&self, word: &[u8]) -> Vec<u8> {
        let mut spelling = Vec::new();
        self.spell(word, &mut spelling);
        spelling
    }

    /// Whether text that is not UTF-8 is a mistake.
    pub(super) fn needs_utf8(&self) -> bool {
        !self.design.tokenised && self.design.encoding.is_none()
    }

    /// Fills `sentence` with a passage of `source`.
    pub(super) fn read(&self, passage: Passage, source: &Source, sentence: &mut Sentence) -> Result<()> {
        sentence.clear();
        match passage.layout {
            TextLayout::Prose => self.read_prose(passage.text, sentence),
            TextLayout::Conllu => conllu::read(self, passage, source, sentence)?,
        }
        Ok(())
    }

    fn read_prose(&self, text: &[u8], sentence: &mut Sentence) {
        sentence.text.extend_from_slice(text);
        let mut start = 0;
        for piece in text.split(u8::is_ascii_whitespace) {
            if self.design.tokenised || piece.iter().all(u8::is_ascii_alphanumeric) {
                self.push(piece, start..start + piece.len(), sentence);
            } else {
                let mut start = start;
                for chunk in piece.utf8_chunks() {
                    for (at, word) in chunk.valid().unicode_word_indices() {
                        self.push(word.as_bytes(), start + at..start + at + word.len(), sentence);
                    }
                    start += chunk.valid().len() + chunk.invalid().len();
                }
            }
            start += piece.len() + 1;
        }
    }

    /// Adds a token unless it is a stop word or no word at all, and says whether it did.
    pub(super) fn push(&self, word: &[u8], span: Range<usize>, sentence: &mut Sentence) -> bool {
        if !(1..=LONGEST_TOKEN).contains(&word.len()) {
            return false;
        }
        let start = sentence.spellings.len();
        self.spell(word, &mut sentence.spellings);
        let kept = !self.is_stop_word(&sentence.spellings[start..]);
        if kept {
            sentence.tokens.push(Token { span, spelling: start..sentence.spellings.len() });
        }
        kept
    }

    pub(super) fn is_stop_word(&self, word: &[u8]) -> bool {
        let is_folded = || word.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        !self.stop_words.is_empty()
            && if is_folded() { self.stop_words.contains(word) } else { self.stop_words.contains(&folded(word)) }
    }

    fn spell(&self, word: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        if !word.is_ascii()
            && let Ok(word) = str::from_utf8(word)
        {
            let cased = if self.design.keep_case { word.into() } else { word.to_lowercase() };
            out.extend(if self.design.tokenised { cased } else { normalised(&cased) }.bytes());
        } else {
            out.extend_from_slice(word);
            if !self.design.keep_case {
                out[start..].make_ascii_lowercase();
            }
        }
    }
}

/// Levels out what an editor or keyboard chose, and not the writer.
fn normalised(word: &str) -> String {
    let visible = word.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'));
    visible.map(|c| if c == '’' { '\'' } else { c }).nfc().collect()
}

fn folded(word: &[u8]) -> Vec<u8> {
    str::from_utf8(word).map_or_else(|_| word.to_ascii_lowercase(), |word| normalised(&word.to_lowercase()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(design: Design, text: &str) -> String {
        let sentence = Tokeniser::new(&design).sentence(text);
        String::from_utf8(sentence.words().collect::<Vec<_>>().join(&b'|')).unwrap()
    }

    #[test]
    fn words_follow_unicodes_rules() {
        let text = "“Don’t,” said Zoe\u{308}\u{a0}— 3.14 well-known ΟΔΟΣ 猫犬 co\u{ad}op!";
        assert_eq!(words(Design::default(), text), "don't|said|zoë|3.14|well|known|οδος|猫|犬|coop");
    }

    #[test]
    fn tokenised_text_is_split_on_ascii_space_only() {
        let design = Design { tokenised: true, ..Design::default() };
        assert_eq!(words(design, "A,b\t. x\u{a0}y"), "a,b|.|x\u{a0}y");
    }

    #[test]
    fn stop_words_go_in_any_case() {
        let design = Design { keep_case: true, stop_words: vec!["THE".into(), "don't".into()], ..Design::default() };
        assert_eq!(words(design, "The Cats don’t see the dog"), "Cats|see|dog");
    }
}
