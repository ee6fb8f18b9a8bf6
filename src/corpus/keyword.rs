//! What a concordance looks for: a word, a phrase, or patterns for their words.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use super::spelling::FOLDED_LETTERS;
use super::{Sentence, Tokeniser};
use crate::error::{Error, Result};

/// The most words in a phrase.
const LONGEST_PHRASE: usize = 100;

/// Some words that stand one after another in a text.
#[derive(Clone, Debug)]
pub struct Keyword {
    /// There is at least one.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    /// One token.
    Token(Vec<u8>),
    /// What was typed between spaces, which may be several tokens, as `well-known` is.
    Text(String),
    /// A regular expression for one whole token.
    Pattern(String),
}

impl Keyword {
    /// One token, taken literally.
    pub fn word(word: impl AsRef<[u8]>) -> Self {
        Self { parts: vec![Part::Token(word.as_ref().into())] }
    }

    /// Words between spaces, in which `*` stands for any characters of one word.
    pub fn phrase(text: &str) -> Result<Self> {
        Self::of(text, |word| {
            if word.contains('*') {
                let literals: Vec<String> = word.split('*').map(regex::escape).collect();
                Part::Pattern(literals.join(".*"))
            } else {
                Part::Text(word.into())
            }
        })
    }

    /// Regular expressions between spaces, each for one whole word.
    pub fn regex(text: &str) -> Result<Self> {
        Self::of(text, |pattern| Part::Pattern(pattern.into()))
    }

    fn of(text: &str, part: impl Fn(&str) -> Part) -> Result<Self> {
        let parts: Vec<Part> = text.split_whitespace().map(part).collect();
        match parts.len() {
            0 => Err(Error::new("there is no word to look for").hint("give a word, or a phrase in quotes")),
            1..=LONGEST_PHRASE => Ok(Self { parts }),
            _ => Err(Error::new(format!("a phrase has at most {LONGEST_PHRASE} words")).hint("shorten it")),
        }
    }

    /// Whether it is more than one word, or has a pattern.
    pub fn is_phrase_or_pattern(&self) -> bool {
        !matches!(self.parts[..], [Part::Token(_) | Part::Text(_)])
    }

    /// Whether it is one token of a vocabulary.
    pub(super) fn is_token(&self) -> bool {
        matches!(self.parts[..], [Part::Token(_)])
    }
}

/// A keyword in the spelling of one corpus.
pub(super) struct Matcher {
    steps: Vec<Step>,
}

/// What one part of a keyword accepts.
enum Step {
    /// Any of these runs of tokens, none of which is empty.
    Runs(Vec<Vec<Vec<u8>>>),
    Pattern(Regex),
}

impl Matcher {
    pub fn new(keyword: &Keyword, tokeniser: &Tokeniser) -> Result<Self> {
        let as_one_token = |word: &[u8]| vec![vec![word.to_vec()], vec![tokeniser.spelling(word)]];
        let mut steps = Vec::new();
        for part in &keyword.parts {
            steps.push(match part {
                Part::Token(word) => Step::Runs(as_one_token(word)),
                Part::Text(text) => {
                    // CoNLL-U has tokens of its own, so the text may be one token there and several in prose.
                    let mut runs = as_one_token(text.as_bytes());
                    let tokens: Vec<Vec<u8>> = tokeniser.sentence(text).words().map(Vec::from).collect();
                    if !tokens.is_empty() {
                        runs.push(tokens);
                    }
                    Step::Runs(runs)
                }
                Part::Pattern(pattern) => Step::Pattern(whole_token(pattern, tokeniser.design.keep_case)?),
            });
        }
        Ok(Self { steps })
    }

    /// The most tokens in a match.
    pub fn longest(&self) -> usize {
        let longest = |step: &Step| match step {
            Step::Runs(runs) => runs.iter().map(Vec::len).max().unwrap_or(1),
            Step::Pattern(_) => 1,
        };
        self.steps.iter().map(longest).sum()
    }

    /// The positions of the match that starts at a token, if one does.
    pub fn match_at(&self, sentence: &Sentence, start: usize) -> Option<Range<usize>> {
        let mut end = start;
        for step in &self.steps {
            let ahead = || (end..sentence.len()).map(|position| sentence.word(position));
            end += match step {
                Step::Runs(runs) => runs.iter().find(|run| ahead().take(run.len()).eq(run.iter()))?.len(),
                Step::Pattern(pattern) => pattern.is_match(ahead().next()?).then_some(1)?,
            };
        }
        Some(start..end)
    }

    /// Whether one token is a match by itself.
    pub fn is_whole_match(&self, token: &[u8]) -> bool {
        match &self.steps[..] {
            [Step::Runs(runs)] => runs.iter().any(|run| run[..] == [token]),
            [Step::Pattern(pattern)] => pattern.is_match(token),
            _ => false,
        }
    }

    /// A quick test that every passage with a match passes, if some word is plain enough to have one.
    pub fn sieve(&self) -> Option<Regex> {
        let first_tokens = self.steps.iter().filter_map(|step| match step {
            Step::Runs(runs) => runs.last()?.first(),
            Step::Pattern(_) => None,
        });
        let word = first_tokens.filter(|word| word.is_ascii()).max_by_key(|word| word.len())?;
        let letters = word.iter().take_while(|byte| byte.is_ascii_alphanumeric());
        let letters: Vec<String> = letters.map(|&letter| char::from(letter).into()).collect();
        // Spelling drops soft hyphens and the marks of italics, so they may stand between any two letters.
        Regex::new(&format!("(?i){}|{FOLDED_LETTERS}", letters.join(r"[\p{Cf}_]*"))).ok()
    }
}

fn whole_token(pattern: &str, keep_case: bool) -> Result<Regex> {
    let compile = |pattern: &str| RegexBuilder::new(pattern).case_insensitive(!keep_case).build();
    // Alone first, or `a)(b` would pass inside the brackets.
    compile(pattern)
        .and_then(|_| compile(&format!("^(?:{pattern})$")))
        .map_err(|error| Error::bad_regex(pattern, &error))
}
