//! The words of a model: bytes in one arena, addressed by id and found by a hash index.

mod collection;
mod index;
mod keys;
mod namesakes;

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use hashbrown::{DefaultHashBuilder, HashTable};

pub use self::index::VocabularyBuilder;
use self::index::{slot_of, word_in};
pub use self::keys::Keys;
use self::namesakes::Namesakes;
use super::{Record, Records, Scheme, Sketch, Splitter, Term};
use crate::buffer::Buffer;
use crate::error::{Error, ErrorKind, Result};
use crate::text;

/// The most rows whose variants are indexed without a wait that can be seen.
const INDEXED_AT_ONCE: usize = 50_000;

/// The longest text of a collection, in bytes, that is found in another letter case. Nobody types a longer one.
const LONGEST_FOLDED: usize = 120;

/// A word's row in its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordId(pub u32);

impl WordId {
    /// The id of a row.
    pub fn from_row(row: usize) -> Self {
        Self(row as u32)
    }

    /// The row, counting from 0.
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

/// A word in the three forms that output needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label {
    /// The stored spelling, with an invalid byte written `\xNN`: for JSON, TSV and CSV.
    pub stored: String,
    /// Decoded and escaped: for a terminal or a picture.
    pub shown: String,
    /// What to type to get this word.
    pub term: Term,
    /// Its row, if the model has records.
    pub record: Option<Arc<Record>>,
}

impl From<&Term> for Label {
    /// The label of a word that is in no vocabulary.
    fn from(term: &Term) -> Self {
        Self { stored: term.text.clone(), shown: text::show(&term.text), term: term.clone(), record: None }
    }
}

/// Distinct words in row order. It costs their bytes and 16 to 24 more for each.
///
/// In a [collection](Self::is_collection) the words are the rows' ids, and their texts are in the records.
///
/// Its arrays may come straight from a file, so every access is checked: a damaged file gives empty words.
#[derive(Clone)]
pub struct Vocabulary {
    arena: Buffer<u8>,
    ends: Buffer<u64>,
    index: Buffer<u32>,
    frequencies: Option<Buffer<u64>>,
    scheme: Scheme,
    splitter: Option<Arc<dyn Splitter>>,
    repeated: Vec<(WordId, usize)>,
    records: Option<Arc<Records>>,
    /// Built at the first lookup of a collection's row by its text.
    namesakes: OnceLock<Namesakes>,
    /// The earliest row for each folded spelling, built at the first lookup that needs it.
    folded: OnceLock<(DefaultHashBuilder, HashTable<WordId>)>,
    /// Found out at the first lookup that needs it.
    keys: OnceLock<Keys>,
    /// Built at the first search.
    sketches: OnceLock<Vec<Sketch>>,
}

impl Vocabulary {
    /// A vocabulary from the arrays that [`parts`](Self::parts) gives, or `None` if their sizes do not agree.
    pub fn from_parts(arena: Buffer<u8>, ends: Buffer<u64>, index: Buffer<u32>) -> Option<Self> {
        let sound = index.len().is_power_of_two()
            && index.len() > ends.len()
            && ends.last().copied().unwrap_or(0) == arena.len() as u64;
        sound.then(|| Self::assemble(arena, ends, index))
    }

    fn assemble(arena: Buffer<u8>, ends: Buffer<u64>, index: Buffer<u32>) -> Self {
        Self {
            arena,
            ends,
            index,
            frequencies: None,
            scheme: Scheme::Plain,
            splitter: None,
            repeated: Vec::new(),
            records: None,
            namesakes: OnceLock::new(),
            folded: OnceLock::new(),
            keys: OnceLock::new(),
            sketches: OnceLock::new(),
        }
    }

    /// The words' bytes end to end; where each word ends; and the index, a power-of-two table of ids with
    /// `u32::MAX` for none, probed linearly from the word's 64-bit FNV-1a hash xor its own upper half.
    pub fn parts(&self) -> (&Buffer<u8>, &Buffer<u64>, &Buffer<u32>) {
        (&self.arena, &self.ends, &self.index)
    }

    /// This vocabulary with each word's number of occurrences in the corpus.
    #[must_use]
    pub fn with_frequencies(self, frequencies: impl Into<Buffer<u64>>) -> Self {
        let frequencies = frequencies.into();
        assert_eq!(frequencies.len(), self.len(), "one frequency for each word");
        Self { frequencies: Some(frequencies), ..self }
    }

    /// This vocabulary, read as a tokenizer's.
    #[must_use]
    pub fn with_scheme(self, scheme: Scheme) -> Self {
        Self { scheme, folded: OnceLock::new(), sketches: OnceLock::new(), ..self }
    }

    /// This vocabulary, with the tokenizer whose pieces it holds.
    #[must_use]
    pub fn with_splitter(self, splitter: Arc<dyn Splitter>) -> Self {
        Self { splitter: Some(splitter), ..self }
    }

    /// The tokenizer whose pieces it holds, if it was opened from a checkpoint.
    pub fn splitter(&self) -> Option<&Arc<dyn Splitter>> {
        self.splitter.as_ref()
    }

    /// This vocabulary, knowing which words had several rows in their file, and how many.
    #[must_use]
    pub fn with_repeated(self, repeated: Vec<(WordId, usize)>) -> Self {
        Self { repeated, ..self }
    }

    /// The words that had several rows in their file, each with how many, in row order. Only the first was kept.
    pub fn repeated(&self) -> &[(WordId, usize)] {
        &self.repeated
    }

    /// The vocabulary of some rows, in that order, with all that is known of them. `None` if two are the same word,
    /// as in a damaged file.
    pub fn select(&self, ids: &[WordId]) -> Option<Self> {
        let words: Self = ids.iter().map(|&id| self.bytes(id)).collect();
        if words.len() < ids.len() {
            return None;
        }
        let kept = |&(id, rows): &(WordId, usize)| Some((words.get(self.bytes(id))?, rows));
        let mut repeated: Vec<_> = self.repeated.iter().filter_map(kept).collect();
        repeated.sort_unstable();
        let frequencies = self.frequencies.as_ref().map(|all| ids.iter().map(|id| all[id.row()]).collect::<Vec<_>>());
        Some(Self {
            frequencies: frequencies.map(Buffer::from),
            scheme: self.scheme,
            repeated,
            records: self.records.as_ref().map(|records| Arc::new(records.select(ids))),
            ..words
        })
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Every id, in row order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = WordId> + DoubleEndedIterator + Clone + use<> {
        (0..self.len() as u32).map(WordId)
    }

    /// The words to draw examples from: all but the very first, which in most models are the likes of "the".
    pub fn everyday(&self) -> impl Iterator<Item = WordId> + use<> {
        self.ids().skip(self.len().min(2000) / 10)
    }

    /// The spelling convention.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Each word's number of occurrences, if that is known.
    pub fn frequencies(&self) -> Option<&Buffer<u64>> {
        self.frequencies.as_ref()
    }

    /// The frequencies, or an error that says how to get some.
    pub fn need_frequencies(&self) -> Result<&[u64]> {
        let counts = self.frequencies().map(|counts| &counts[..]);
        counts.filter(|counts| counts.iter().any(|&count| count > 0)).ok_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "this model does not say how often its words occur")
                .hint("use one that firth counted or trained, such as sample:tiny")
        })
    }

    /// A word's number of occurrences, if that is known.
    pub fn frequency(&self, id: WordId) -> Option<u64> {
        self.frequencies.as_ref().map(|frequencies| frequencies[id.row()])
    }

    /// A word as stored.
    pub fn bytes(&self, id: WordId) -> &[u8] {
        word_in(&self.arena, &self.ends, id)
    }

    /// The text that a word stands for: decoded if it is a tokenizer's, not escaped. A collection's row that has no
    /// text stands for its id.
    pub fn text(&self, id: WordId) -> Cow<'_, str> {
        if let Some(text) = self.records.as_ref().and_then(|records| records.text(id)) {
            return text;
        }
        match self.scheme.decode(self.bytes(id)) {
            Cow::Borrowed(bytes) => text::from_bytes(bytes),
            Cow::Owned(bytes) => text::from_bytes(&bytes).into_owned().into(),
        }
    }

    /// A word in the forms that output needs.
    pub fn label(&self, id: WordId) -> Label {
        if self.is_collection() {
            return self.row_label(id);
        }
        let stored = text::from_bytes(self.bytes(id)).into_owned();
        let text = self.text(id);
        // Of the spellings that find this word, the plainest is chosen, since it is the likeliest to work in another
        // model.
        let typed = text::typeable(&text);
        let bare = Some(Term::bare(typed.trim_start_matches(' '))).filter(|term| !term.needs_quotes());
        let term = bare.into_iter().chain([Term::quoted(typed)]).find(|term| self.find_exact(term) == Some(id));
        let term = term.unwrap_or_else(|| Term::quoted(text::typeable(&stored)));
        Label { stored, shown: text::show(&text), term, record: self.record(id) }
    }

    /// The word stored as exactly these bytes.
    pub fn get(&self, word: &[u8]) -> Option<WordId> {
        let slot = slot_of(word, &self.index, |id| self.bytes(id))?;
        Some(WordId(self.index[slot])).filter(|id| id.row() < self.len())
    }

    /// The word that a term names, with no folding: as typed, as stored, as shown, or as `#` and a token's id.
    pub fn find_exact(&self, term: &Term) -> Option<WordId> {
        if self.is_collection() {
            return self.find_row(&term.text);
        }
        let spelt = |text: &str| {
            let stored = |bytes: &[u8]| self.get(&self.scheme.encode(bytes));
            stored(text.as_bytes()).or_else(|| stored(&text::to_bytes(text)))
        };
        (!term.quoted && self.scheme.marks_word_starts())
            .then(|| spelt(&format!(" {}", term.text)))
            .flatten()
            .or_else(|| spelt(&term.text))
            .or_else(|| self.get(&text::to_bytes(&term.text)))
            .or_else(|| term.text.contains(['\\', '␣', '◌']).then(|| spelt(&text::unshow(&term.text))).flatten())
            .or_else(|| {
                let id = term.text.strip_prefix('#').filter(|_| self.scheme.is_tokenizer())?.parse().ok()?;
                Some(WordId(id)).filter(|id| id.row() < self.len())
            })
    }

    /// The earliest word that differs from `text` at most in letter case, Unicode form, or space against
    /// underscore.
    pub fn find_folded(&self, text: &str) -> Option<WordId> {
        let (hasher, table) = self.folded.get_or_init(|| {
            // With the variants, so that `find_at_once` has nothing left to wait for.
            self.keys();
            self.fold_all()
        });
        let folded = text::fold(text);
        table.find(hasher.hash_one(&*folded), |&id| text::fold(&self.text(id)) == folded).copied()
    }

    /// The word that a term names: the exact one, or else the earliest variant, or else its [key](Self::keys).
    pub fn find(&self, term: &Term) -> Option<WordId> {
        if self.is_collection() {
            return self.find_row(&term.text).or_else(|| self.find_row_variant(&term.text));
        }
        let whole_word = || self.find_folded(&format!(" {}", term.text));
        self.find_exact(term)
            .or_else(|| (!term.quoted && self.scheme.marks_word_starts()).then(whole_word).flatten())
            .or_else(|| self.find_folded(&term.text))
            .or_else(|| self.keys().find(&term.text, self))
    }

    /// Whether its keys have a tag or a prefix besides their word.
    pub fn keys(&self) -> &Keys {
        self.keys.get_or_init(|| Keys::of(self))
    }

    /// The same with no waiting, for a keystroke: until a large vocabulary's variants are indexed, only the exact word.
    pub fn find_at_once(&self, term: &Term) -> Option<WordId> {
        if self.folded.get().is_some() || self.len() <= INDEXED_AT_ONCE {
            self.find(term)
        } else if self.is_collection() {
            self.find_marked(&term.text)
        } else {
            self.find_exact(term)
        }
    }

    /// Each word's sketch. They cost 8 bytes a word from the first call on.
    pub fn sketches(&self) -> &[Sketch] {
        self.sketches.get_or_init(|| self.ids().map(|id| Sketch::of(&self.text(id))).collect())
    }

    fn fold_all(&self) -> (DefaultHashBuilder, HashTable<WordId>) {
        let hasher = DefaultHashBuilder::default();
        let mut table = HashTable::with_capacity(self.len());
        let hash = |&id: &WordId| hasher.hash_one(&*text::fold(&self.text(id)));
        for id in self.ids().filter(|&id| !self.is_collection() || self.text(id).len() <= LONGEST_FOLDED) {
            let same = |&other: &WordId| text::fold(&self.text(other)) == text::fold(&self.text(id));
            table.entry(hash(&id), same, hash).or_insert(id);
        }
        (hasher, table)
    }
}

impl<W: AsRef<[u8]>> FromIterator<W> for Vocabulary {
    /// The distinct words, in the order of their first appearance.
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        let mut builder = VocabularyBuilder::default();
        for word in words {
            builder.insert(word.as_ref());
        }
        builder.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_found_at_its_first_row() {
        let words: Vocabulary = (0..1000).chain(0..10).map(|n| format!("w{n}")).collect();
        assert_eq!(words.len(), 1000);
        assert!(words.ids().all(|id| words.get(format!("w{}", id.0).as_bytes()) == Some(id)));
        assert_eq!(words.get(b"w1000"), None);
    }

    #[test]
    fn an_exact_match_wins_and_then_the_earliest_variant() {
        let words: Vocabulary = ["Paris", "paris", "New_York"].into_iter().collect();
        let find = |text: &str| words.find(&Term::bare(text)).map(WordId::row);
        assert_eq!([find("paris"), find("PARIS"), find("new york"), find("rome")], [Some(1), Some(0), Some(2), None]);
    }

    #[test]
    fn a_bare_word_is_a_tokenizers_whole_word() {
        let words = ["cat", "Ġcat", "Ã", "Ġ"].into_iter().collect::<Vocabulary>().with_scheme(Scheme::ByteLevel);
        assert_eq!(words.find(&Term::bare("cat")), Some(WordId(1)));
        assert_eq!(words.find(&Term::bare("CAT")), Some(WordId(1)));
        assert_eq!(words.find(&Term::quoted("cat")), Some(WordId(0)));
        let labels: Vec<_> = words.ids().map(|id| words.label(id)).collect();
        assert_eq!(labels.iter().map(|label| &label.shown).collect::<Vec<_>>(), ["cat", "␣cat", "\\xc3", "␣"]);
        assert!(words.ids().zip(&labels).all(|(id, label)| words.find(&label.term) == Some(id)));
        assert_eq!(["␣cat", "#2", "#4"].map(|text| words.find(&text.into())), [Some(WordId(1)), Some(WordId(2)), None]);
    }
}
