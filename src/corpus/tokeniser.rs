//! Finding and spelling the tokens of a passage.

use std::ops::Range;

use hashbrown::HashSet;

use super::blocks::{Passage, TextLayout};
use super::conllu;
use super::phrases::Phrases;
use super::sentence::{Sentence, Token};
use super::spelling::{self, Speller};
use super::words::WordFinder;
use crate::error::Result;
use crate::input::Source;
use crate::model::{Cleaning, Cleanings, Design};

/// The most bytes in a token. Anything longer is data, not a word, and is passed over.
const LONGEST_TOKEN: usize = 255;

/// The part of a design that chooses tokens, made ready for use.
///
/// Words are those of Unicode's text segmentation (UAX #29) that hold a letter or digit, but for what the design's
/// [`Cleaning`] changes. They are spelt in composed form, with `’` as `'` and without soft hyphens.
pub struct Tokeniser<'a> {
    pub(super) design: &'a Design,
    steps: Cleanings,
    speller: Speller,
    stop_words: HashSet<Vec<u8>>,
    phrases: Phrases,
}

impl<'a> Tokeniser<'a> {
    /// A tokeniser that follows a design.
    pub fn new(design: &'a Design) -> Self {
        let speller = Speller::new(design);
        let stop_words = design.stop_words.iter().map(|word| speller.for_comparing().spelling(word.as_bytes()));
        let phrases = Phrases::new(&design.phrases);
        Self { design, steps: design.steps(), speller, stop_words: stop_words.collect(), phrases }
    }

    /// The tokens of one line of prose.
    pub fn sentence(&self, text: &str) -> Sentence {
        let mut sentence = Sentence::default();
        self.read_prose(text.as_bytes(), &mut sentence);
        self.join_phrases(&mut sentence);
        sentence
    }

    /// A word as it would be spelt in the vocabulary.
    pub fn spelling(&self, word: &[u8]) -> Vec<u8> {
        self.speller.spelling(word)
    }

    /// A typed phrase as a design keeps it, or `None` if it is not two words or more. Underscores count as spaces.
    pub fn phrase(&self, typed: &str) -> Option<String> {
        let mut sentence = Sentence::default();
        self.read_prose(typed.replace('_', " ").as_bytes(), &mut sentence);
        String::from_utf8(sentence.words().collect::<Vec<_>>().join(&b' ')).ok().filter(|_| sentence.len() > 1)
    }

    /// The first line of a passage that should be UTF-8 and is not. Its bytes would break words apart unseen.
    pub(super) fn line_not_utf8(&self, passage: Passage) -> Option<u64> {
        if self.design.tokenised || self.design.encoding.is_some() {
            return None;
        }
        str::from_utf8(passage.text).err().map(|error| passage.line_at(error.valid_up_to()))
    }

    /// Fills `sentence` with a passage of `source`.
    pub(super) fn read(&self, passage: Passage, source: &Source, sentence: &mut Sentence) -> Result<()> {
        sentence.clear();
        match passage.layout {
            TextLayout::Prose => self.read_prose(passage.text, sentence),
            TextLayout::Conllu => conllu::read(self, passage, source, sentence)?,
        }
        self.join_phrases(sentence);
        Ok(())
    }

    /// Where to cut a part of a long line, at or near its end, so that no phrase lies across the cut.
    pub(super) fn end_of_whole_phrases(&self, text: &[u8]) -> usize {
        const SEARCHED: usize = 512;
        if self.phrases.is_empty() {
            return text.len();
        }
        let start = text.len().saturating_sub(SEARCHED);
        let mut tail = Sentence::default();
        self.read_prose(&text[start..], &mut tail);
        // The first token may be only the end of a word.
        let last = (1..tail.len()).rfind(|&position| !self.phrases.may_go_on_after(tail.word(position)));
        last.filter(|last| last + 1 < tail.len()).map_or(text.len(), |last| start + tail.span(last + 1).start)
    }

    fn read_prose(&self, text: &[u8], sentence: &mut Sentence) {
        sentence.text.extend_from_slice(text);
        let mut start = 0;
        for piece in text.split(u8::is_ascii_whitespace) {
            if self.design.tokenised || piece.iter().all(u8::is_ascii_alphanumeric) {
                self.push(piece, start..start + piece.len(), sentence);
            } else {
                self.read_piece(text, start..start + piece.len(), sentence);
            }
            start += piece.len() + 1;
        }
    }

    fn read_piece(&self, text: &[u8], piece: Range<usize>, sentence: &mut Sentence) {
        let found = |span: Range<usize>| {
            let word = &text[span.clone()];
            match spelling::without_italics(word).filter(|_| self.steps.has(Cleaning::Italics)) {
                Some(plain) => {
                    sentence.cleaned.add(Cleaning::Italics);
                    self.push(&plain, span, sentence)
                }
                None => self.push(word, span, sentence),
            };
        };
        let mut finder = WordFinder { steps: self.steps, taken: Cleanings::NONE, found };
        let mut start = piece.start;
        for chunk in text[piece].utf8_chunks() {
            finder.search(chunk.valid(), start);
            start += chunk.valid().len() + chunk.invalid().len();
        }
        let taken = finder.taken;
        sentence.cleaned = sentence.cleaned.with(taken);
    }

    /// Adds a token unless it is a stop word or no word at all, and says whether it did.
    pub(super) fn push(&self, word: &[u8], span: Range<usize>, sentence: &mut Sentence) -> bool {
        self.push_as(word, false, span, sentence)
    }

    /// The same, for a word that may be a stop word by another of its forms.
    pub(super) fn push_as(&self, word: &[u8], is_stopped: bool, span: Range<usize>, sentence: &mut Sentence) -> bool {
        if !(1..=LONGEST_TOKEN).contains(&word.len()) {
            return false;
        }
        let start = sentence.spellings.len();
        self.speller.spell(word, &mut sentence.spellings, &mut sentence.cleaned);
        let is_stop_word = is_stopped || self.is_stop_word(&sentence.spellings[start..]);
        // A stop word stays until it is known not to be part of a phrase.
        let is_kept = !is_stop_word || !self.phrases.is_empty();
        if is_kept {
            sentence.tokens.push(Token { span, spelling: start..sentence.spellings.len(), is_stop_word });
        }
        is_kept
    }

    fn join_phrases(&self, sentence: &mut Sentence) {
        if !self.phrases.is_empty() {
            self.phrases.join(sentence);
            sentence.tokens.retain(|token| !token.is_stop_word);
        }
    }

    pub(super) fn is_stop_word(&self, word: &[u8]) -> bool {
        if self.stop_words.is_empty() {
            false
        } else if word.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            self.is_listed(word)
        } else {
            self.is_listed(&self.speller.for_comparing().spelling(word))
        }
    }

    /// Published lists of stop words have an elided `l'` as `l`.
    fn is_listed(&self, spelling: &[u8]) -> bool {
        let unelided = spelling.strip_suffix(b"'").filter(|_| self.steps.has(Cleaning::Elision));
        self.stop_words.contains(spelling) || unelided.is_some_and(|word| self.stop_words.contains(word))
    }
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
        let text = "“Don’t,” said Zoe\u{308}\u{a0}— 3.14 well-known ΟΔΟΣ co\u{ad}op!";
        assert_eq!(words(Design::default(), text), "don't|said|zoë|3.14|well|known|οδος|coop");
    }

    #[test]
    fn each_step_changes_its_own_kind_of_word_and_no_other() {
        let cases = [
            (Cleaning::Italics, "_very late_ _any_body __init__ snake_case", "very|late|anybody|init|snake_case"),
            (Cleaning::Letters, "ﬁre Congreſs İlk I\u{307}zmir œuf", "fire|congress|ilk|izmir|œuf"),
            (
                Cleaning::Elision,
                "L’État dell'uomo qu'on don't d'ye all's",
                "l'|état|dell'|uomo|qu'|on|don't|d'ye|all's",
            ),
            (Cleaning::Segmenting, "我们喜欢iPhone。แมวกินปลา 東京に行く", "我们|喜欢|iphone|แมว|กิน|ปลา|東京|に|行く"),
        ];
        for (step, text, expected) in cases {
            assert_eq!(words(Design::default(), text), expected);
            assert_eq!(Tokeniser::new(&Design::default()).sentence(text).cleaned, Cleanings::from_iter([step]));
            let others =
                Design { cleanings: Cleanings::all().without(Cleanings::from_iter([step])), ..Design::default() };
            assert_eq!(words(others, text), words(Design { cleanings: Cleanings::NONE, ..Design::default() }, text));
        }
    }

    #[test]
    fn phrases_are_joined_before_stop_words_go_and_never_across_punctuation() {
        let phrases = ["new york", "the new", "new york city", "bank of england"].map(String::from).into();
        let design = Design { phrases, stop_words: vec!["of".into()], ..Design::default() };
        let text = "The New York of old, the new Bank of England, New-York City, new. York";
        assert_eq!(words(design, text), "the|new_york|old|the_new|bank_of_england|new_york_city|new|york");
    }

    #[test]
    fn tokenised_text_is_split_on_ascii_space_only() {
        let design = Design { tokenised: true, ..Design::default() };
        assert_eq!(words(design, "A,b\t. x\u{a0}y"), "a,b|.|x\u{a0}y");
    }

    #[test]
    fn stop_words_go_in_any_case() {
        let design =
            Design { keep_case: true, stop_words: vec!["THE".into(), "don't".into(), "l".into()], ..Design::default() };
        assert_eq!(words(design, "The Cats don’t see the dog, L’eau"), "Cats|see|dog|eau");
    }
}
