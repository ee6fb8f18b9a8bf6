//! BERT's tokenizer: text to words, and each word to the longest pieces that the vocabulary has (Wu et al. 2016).

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::RegexSet;
use serde::Deserialize;
use serde_json::Value;
use unicode_normalization::char::decompose_canonical;

use super::config::{read_json, unsupported};
use crate::error::{At, Result};
use crate::model::{Vocabulary, WordId};

/// A word of more characters than this is unknown.
const LONGEST_WORD: usize = 100;

/// The tokens that stand for themselves when they are typed.
const SPECIAL: [&str; 5] = ["[CLS]", "[SEP]", "[UNK]", "[MASK]", "[PAD]"];

/// How text is spelt and cut into words before any word is looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spelling {
    pub lower_case: bool,
    pub strip_accents: bool,
    pub split_ideographs: bool,
}

/// A word as it is looked up, and the bytes of the text that it came from.
pub(super) struct Word {
    pub text: String,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Space,
    Ignored,
    Punctuation,
    Accent,
    Ideograph,
    Letter,
}

fn class(c: char) -> Class {
    const CLASSES: [(&str, Class); 5] = [
        (r"[[\p{Cc}\p{Cf}\p{Co}\x{FFFD}]--[\t\n\r]]", Class::Ignored),
        (r"\s", Class::Space),
        (r"[\p{P}[:punct:]]", Class::Punctuation),
        (r"\p{Mn}", Class::Accent),
        (
            "[\u{3400}-\u{4DBF}\u{4E00}-\u{9FFF}\u{F900}-\u{FAFF}\u{20000}-\u{2A6DF}\u{2A700}-\u{2B81F}\
             \u{2B920}-\u{2CEAF}\u{2F800}-\u{2FA1F}]",
            Class::Ideograph,
        ),
    ];
    static PATTERNS: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(CLASSES.map(|(pattern, _)| pattern)).expect("the patterns are sound"));
    match c {
        ' ' => Class::Space,
        _ if c.is_ascii_alphanumeric() => Class::Letter,
        _ => PATTERNS.matches(c.encode_utf8(&mut [0; 4])).iter().next().map_or(Class::Letter, |found| CLASSES[found].1),
    }
}

impl Spelling {
    /// The spelling of the tokenizer in a folder. Its settings for padding and truncation are no part of it.
    fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Steps {
            #[serde(default)]
            normalizer: Value,
            #[serde(default)]
            pre_tokenizer: Value,
        }
        let path = folder.join("tokenizer.json");
        let Some(steps) = read_json::<Steps>(&path)? else {
            let settings = read_json(&folder.join("tokenizer_config.json"))?.unwrap_or(Value::Null);
            return Ok(Self::from_settings(&settings, "do_lower_case", "tokenize_chinese_chars"));
        };
        if steps.normalizer["type"] != "BertNormalizer" || steps.pre_tokenizer["type"] != "BertPreTokenizer" {
            return Err(unsupported("the tokenizer is not BERT's WordPiece")).at(path.display());
        }
        Ok(Self::from_settings(&steps.normalizer, "lowercase", "handle_chinese_chars"))
    }

    /// The two files that may hold the settings name them differently.
    fn from_settings(settings: &Value, lower_case_key: &str, ideographs_key: &str) -> Self {
        let lower_case = settings[lower_case_key].as_bool().unwrap_or(true);
        let strip_accents = settings["strip_accents"].as_bool().unwrap_or(lower_case);
        Self { lower_case, strip_accents, split_ideographs: settings[ideographs_key].as_bool().unwrap_or(true) }
    }

    /// The words of a text. Each mark of punctuation is one.
    pub fn words(self, text: &str) -> Vec<Word> {
        let mut words = Vec::<Word>::new();
        // Whether the next letter joins the last word.
        let mut is_open = false;
        // Where the last special token ends.
        let mut resume = 0;
        for (at, written) in text.char_indices() {
            if at < resume {
                continue;
            }
            if let Some(&special) = SPECIAL.iter().find(|&special| written == '[' && text[at..].starts_with(special)) {
                is_open = false;
                resume = at + special.len();
                words.push(Word { text: special.into(), bytes: at..resume });
                continue;
            }
            let bytes = at..at + written.len_utf8();
            let mut take = |c: char| match class(c) {
                Class::Ignored => {}
                Class::Accent if self.strip_accents => {}
                Class::Space => is_open = false,
                class => {
                    let is_alone = class == Class::Punctuation || (class == Class::Ideograph && self.split_ideographs);
                    let continued = words.pop_if(|_| is_open && !is_alone);
                    let mut word = continued.unwrap_or(Word { text: String::new(), bytes: bytes.clone() });
                    if self.lower_case {
                        word.text.extend(c.to_lowercase());
                    } else {
                        word.text.push(c);
                    }
                    word.bytes.end = bytes.end;
                    words.push(word);
                    is_open = !is_alone;
                }
            };
            if self.strip_accents { decompose_canonical(written, take) } else { take(written) }
        }
        words
    }
}

pub(super) struct WordPiece {
    pub vocabulary: Arc<Vocabulary>,
    pub spelling: Spelling,
    /// `[CLS]`, which opens every text.
    pub start: WordId,
    /// `[SEP]`, which closes it.
    pub end: WordId,
    pub unknown: WordId,
}

impl WordPiece {
    pub fn read(folder: &Path, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let spelling = Spelling::read(folder)?;
        let need = |token: &str| {
            vocabulary.get(token.as_bytes()).ok_or_else(|| unsupported(format!("the vocabulary has no {token}")))
        };
        Ok(Self { start: need("[CLS]")?, end: need("[SEP]")?, unknown: need("[UNK]")?, spelling, vocabulary })
    }

    /// A word's pieces, or `[UNK]` alone if any part of it has none.
    pub fn pieces(&self, word: &str) -> Vec<WordId> {
        if word.chars().nth(LONGEST_WORD).is_some() {
            return vec![self.unknown];
        }
        let mut pieces = Vec::new();
        let mut rest = word;
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let marked = format!("{mark}{rest}");
            let piece = |length| Some((self.vocabulary.get(marked.get(..mark.len() + length)?.as_bytes())?, length));
            let Some((id, length)) = (1..=rest.len()).rev().find_map(piece) else { return vec![self.unknown] };
            pieces.push(id);
            rest = &rest[length..];
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNCASED: Spelling = Spelling { lower_case: true, strip_accents: true, split_ideographs: true };

    #[test]
    fn text_is_cut_as_bert_cuts_it() {
        let text = "Café's  na\u{ad}ïve\t霧猫 $4.5—[MASK]";
        let words =
            |spelling: Spelling| spelling.words(text).into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        assert_eq!(words(UNCASED), "cafe ' s naive 霧 猫 $ 4 . 5 — [MASK]");
        assert!(words(Spelling { lower_case: false, strip_accents: false, ..UNCASED }).starts_with("Café ' s naïve"));
        assert_eq!(&text[UNCASED.words(text)[3].bytes.clone()], "na\u{ad}ïve");
    }

    #[test]
    fn a_word_is_its_longest_pieces_or_unknown() {
        let vocabulary: Vocabulary = ["[CLS]", "[SEP]", "[UNK]", "u", "un", "##a", "##aff", "##able"].iter().collect();
        let tokenizer = WordPiece::read(Path::new("nowhere"), vocabulary.into()).unwrap();
        let rows = |word: &str| tokenizer.pieces(word).into_iter().map(WordId::row).collect::<Vec<_>>();
        assert_eq!(rows("unaffable"), [4, 6, 7]);
        assert_eq!([rows("unaffé"), rows(&format!("u{}", "a".repeat(100)))], [[2], [2]]);
    }
}
