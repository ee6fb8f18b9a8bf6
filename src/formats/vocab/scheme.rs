//! Telling a tokenizer's scheme of spelling from its words.

use crate::model::{Scheme, Vocabulary};

/// The scheme that a vocabulary's own spellings show, for a tokenizer's table that was saved as plain words.
pub fn scheme_of(words: &Vocabulary) -> Scheme {
    if let Some(scheme) = word_end_scheme(words) {
        scheme
    } else if is_common(words, |word| word.starts_with("Ġ".as_bytes())) {
        Scheme::ByteLevel
    } else if is_common(words, |word| word.starts_with("▁".as_bytes())) {
        Scheme::Metaspace
    } else if words.get(b"[UNK]").is_some() && words.get(b"##s").is_some() {
        Scheme::WordPiece
    } else {
        Scheme::Plain
    }
}

/// The scheme of a vocabulary that ends its words with `</w>`, if this is one.
pub fn word_end_scheme(words: &Vocabulary) -> Option<Scheme> {
    // Every such vocabulary has its letters, and asking for one first leaves a large mapped vocabulary unread.
    words.get(b"a</w>")?;
    if !is_common(words, |word| word.ends_with(Scheme::WORD_END.as_bytes())) {
        return None;
    }
    // `Ā` and `Ġ` stand for the NUL and the space. A multilingual vocabulary may have both as letters, among others.
    let has_bytes = words.get("Ā".as_bytes()).is_some() && words.get("Ġ".as_bytes()).is_some();
    let has_other_letters = words.get("α".as_bytes()).is_some();
    Some(if has_bytes && !has_other_letters { Scheme::ByteLevelEndOfWord } else { Scheme::EndOfWord })
}

/// Whether over a fifth of a sample of the words pass a test.
fn is_common(words: &Vocabulary, test: impl Fn(&[u8]) -> bool) -> bool {
    let sample = words.ids().step_by(words.len() / 1000 + 1);
    5 * sample.clone().filter(|&id| test(words.bytes(id))).count() > sample.count()
}
