//! Vocabularies whose keys are more than the word: `otter_NOUN`, `/c/en/otter`.

use hashbrown::HashMap;

use super::{Vocabulary, WordId};
use crate::text;

/// How many rows, spread over a vocabulary, decide what its keys are.
const SAMPLE: usize = 1000;
/// The tags that are written in lower case. Any short run of capitals is a tag too.
const SMALL_TAGS: [&str; 9] = ["n", "v", "j", "a", "r", "noun", "verb", "adj", "adv"];

/// What most of a vocabulary's keys have besides their word.
#[derive(Clone, Debug)]
pub enum Keys {
    /// Nothing.
    Plain,
    /// A language before it. This is the prefix that a bare word takes: the only one, or else that of English.
    Prefixed(String),
    /// A part of speech after it. These are the earliest rows, by folded word.
    Tagged(HashMap<String, WordId>),
}

impl Keys {
    pub(super) fn of(words: &Vocabulary) -> Self {
        if words.scheme().is_tokenizer() || words.is_collection() {
            return Self::Plain;
        }
        let step = words.len().div_ceil(SAMPLE).max(1);
        let sample: Vec<_> = words.ids().step_by(step).map(|id| words.text(id)).collect();
        let prefixes: Vec<&str> = sample.iter().filter_map(|key| prefix(key)).collect();
        if 2 * prefixes.len() > sample.len() {
            let only = prefixes.first().filter(|first| prefixes.iter().all(|other| other == *first));
            let english = prefixes.iter().find(|prefix| matches!(**prefix, "/c/en/" | "/en/" | "en:"));
            return only.or(english).map_or(Self::Plain, |&prefix| Self::Prefixed(prefix.into()));
        }
        if 2 * sample.iter().filter_map(|key| untagged(key)).count() <= sample.len() {
            return Self::Plain;
        }
        let mut earliest = HashMap::new();
        for id in words.ids() {
            if let Some(word) = untagged(&words.text(id)) {
                earliest.entry(text::fold(word).into_owned()).or_insert(id);
            }
        }
        Self::Tagged(earliest)
    }

    /// The row that a bare word stands for.
    pub fn find(&self, word: &str, words: &Vocabulary) -> Option<WordId> {
        match self {
            Self::Plain => None,
            Self::Prefixed(prefix) => words.find_folded(&format!("{prefix}{word}")),
            Self::Tagged(earliest) => earliest.get(&*text::fold(word)).copied(),
        }
    }

    /// A key's word, or `None` if it has the prefix of another language.
    pub fn word<'k>(&self, key: &'k str) -> Option<&'k str> {
        match self {
            Self::Plain => Some(key),
            Self::Prefixed(own) => key.strip_prefix(own).or(prefix(key).is_none().then_some(key)),
            Self::Tagged(_) => Some(untagged(key).unwrap_or(key)),
        }
    }

    /// How a bare word is taken, for a note.
    pub fn rule(&self) -> Option<String> {
        match self {
            Self::Plain => None,
            Self::Prefixed(prefix) => Some(format!("a bare word is taken with the prefix {prefix}")),
            Self::Tagged(_) => Some("the model's words have tags, so a bare word is taken with its earliest".into()),
        }
    }
}

/// The `/c/en/`, `/en/` or `en:` that a key starts with.
fn prefix(key: &str) -> Option<&str> {
    let (rest, end) = match key.strip_prefix("/c/").or_else(|| key.strip_prefix('/')) {
        Some(rest) => (rest, '/'),
        None => (key, ':'),
    };
    let (language, word) = rest.split_once(end)?;
    let is_language = (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_lowercase());
    is_language.then(|| &key[..key.len() - word.len()])
}

/// The word of `otter_NOUN`, `otter/NN`, `otter|NOUN` or `otter-n`. A name all in capitals has no tag.
fn untagged(key: &str) -> Option<&str> {
    let (word, tag) = key.rsplit_once(['_', '/', '|', '-'])?;
    let is_capitals = |text: &str| text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'$');
    let is_tag = SMALL_TAGS.contains(&tag) || ((1..=6).contains(&tag.len()) && is_capitals(tag));
    (is_tag && !is_capitals(word)).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(keys: &[&str], word: &str) -> Option<usize> {
        keys.iter().collect::<Vocabulary>().find(&word.into()).map(WordId::row)
    }

    #[test]
    fn a_bare_word_is_its_earliest_tagged_key() {
        assert_eq!(found(&["run_VERB", "Sea_otter_NOUN", "run_NOUN"], "Run"), Some(0));
        assert_eq!(found(&["run_VERB", "Sea_otter_NOUN", "run_NOUN"], "sea otter"), Some(1));
        assert_eq!(found(&["run-v", "otter-n"], "otter"), Some(1));
        assert_eq!(found(&["the", "of", "Malcolm_X"], "Malcolm"), None);
    }

    #[test]
    fn a_bare_word_never_takes_the_prefix_of_a_language_by_chance() {
        assert_eq!(found(&["/c/de/gift", "/c/en/gift"], "gift"), Some(1));
        assert_eq!(found(&["/c/de/gift", "/c/de/otter"], "Otter"), Some(1));
        assert_eq!(found(&["/c/de/gift", "/c/sv/gift"], "gift"), None);
    }
}
