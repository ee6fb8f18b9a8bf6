//! Which rows of different vocabularies are the same word.

use super::NamedSpace;
use crate::error::{Error, Result};
use crate::model::{Scheme, Term, Vocabulary, WordId};

/// For each word of `from`, its row in `to`. No row is given twice.
///
/// Spellings must agree, except that a tokenizer's whole word is the plain word, and that letter case is ignored
/// if either vocabulary is all in lower case.
pub fn counterparts(from: &Vocabulary, to: &Vocabulary) -> Vec<Option<WordId>> {
    let plain_word = |id: WordId| -> Option<Term> {
        let text = from.text(id);
        Some(Term::bare(if from.scheme().marks_word_starts() { text.strip_prefix(' ')? } else { &text }))
    };
    let is_whole = |&id: &WordId| !to.scheme().marks_word_starts() || to.text(id).starts_with(' ');
    let same_scheme =
        from.scheme() == to.scheme() || ![from, to].iter().any(|words| words.scheme().marks_word_starts());
    let exact =
        |id| if same_scheme { from.same_row_in(to, id) } else { to.find_exact(&plain_word(id)?).filter(is_whole) };
    let mut taken = vec![false; to.len()];
    let mut take = |id: &WordId| !std::mem::replace(&mut taken[id.row()], true);
    let mut rows: Vec<Option<WordId>> = from.ids().map(|id| exact(id).filter(&mut take)).collect();
    if !from.is_collection() && !to.is_collection() && is_lower_case(from) != is_lower_case(to) {
        for (id, row) in from.ids().zip(&mut rows).filter(|(_, row)| row.is_none()) {
            *row = plain_word(id).and_then(|word| to.find(&word)).filter(is_whole).filter(&mut take);
        }
    }
    rows
}

/// Whether hardly a word has a capital. An uncased tokenizer has a few, such as `[CLS]`.
fn is_lower_case(words: &Vocabulary) -> bool {
    let has_capital = |&id: &WordId| match words.scheme() {
        Scheme::Plain => words.bytes(id).first().is_some_and(u8::is_ascii_uppercase),
        _ => words.text(id).trim_start().starts_with(|c: char| c.is_ascii_uppercase()),
    };
    words.ids().filter(has_capital).count() * 100 <= words.len()
}

/// The words that have a direction in every one of some spaces, in the order of the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Shared {
    /// For each space, the row of each word.
    pub rows: Vec<Vec<WordId>>,
}

impl Shared {
    /// Finds the words. It is an error if there are none.
    pub fn among(members: &[&NamedSpace]) -> Result<Self> {
        let first = members[0].space.words();
        let found: Vec<_> = members[1..].iter().map(|other| counterparts(first, other.space.words())).collect();
        let mut rows = vec![Vec::new(); members.len()];
        for id in first.ids() {
            let own = || [Some(id)].into_iter().chain(found.iter().map(|found| found[id.row()]));
            if own().zip(members).all(|(row, member)| row.is_some_and(|row| member.space.has_cosine(row))) {
                for (rows, row) in rows.iter_mut().zip(own().flatten()) {
                    rows.push(row);
                }
            }
        }
        if rows[0].is_empty() {
            let example = |member: &&NamedSpace| {
                let words = member.space.words();
                let some: Vec<_> = words.ids().take(3).map(|id| words.label(id).shown).collect();
                format!("{} begins with {}\n", member.name, some.join(", "))
            };
            let names: Vec<&str> = members.iter().map(|member| &*member.name).collect();
            let hint = members.iter().map(example).collect::<String>()
                + "use models of one language and one way of spelling words; --models chooses among those open";
            let message = format!("{} have no words in common", names.join(" and "));
            return Err(Error::new(message).hint(hint));
        }
        Ok(Self { rows })
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.rows[0].len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.rows[0].is_empty()
    }

    /// The words at these places.
    #[must_use]
    pub fn select(&self, places: &[usize]) -> Self {
        Self { rows: self.rows.iter().map(|rows| places.iter().map(|&place| rows[place]).collect()).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::compare::tests::{member, numbered, random_rows};

    fn rows(from: &Vocabulary, to: &Vocabulary) -> Vec<Option<u32>> {
        counterparts(from, to).into_iter().map(|id| Some(id?.0)).collect()
    }

    #[test]
    fn case_is_ignored_only_against_a_lower_case_vocabulary() {
        let cased: Vocabulary = ["Apple", "Paris", "apple", "Bill"].into_iter().collect();
        assert_eq!(rows(&cased, &["apple", "paris"].into_iter().collect()), [None, Some(1), Some(0), None]);
        assert_eq!(rows(&cased, &["bill", "Paris"].into_iter().collect()), [None, Some(1), None, None]);
    }

    #[test]
    fn a_tokenizers_whole_word_is_the_plain_word() {
        let pieces = ["cat", "Ġcat", "ing"].into_iter().collect::<Vocabulary>().with_scheme(Scheme::ByteLevel);
        let plain: Vocabulary = ["ing", "cat"].into_iter().collect();
        assert_eq!(rows(&pieces, &plain), [None, Some(1), None]);
        assert_eq!(rows(&plain, &pieces), [None, Some(1)]);
    }

    #[test]
    fn a_zero_row_is_a_missing_word_and_sharing_none_is_an_error() {
        let mut holed = random_rows(3, 2, 1);
        holed.row_mut(0).fill(0.0);
        let a = member("a", numbered(0..3), random_rows(3, 2, 1));
        let b = member("b", numbered([2, 1, 7]), holed);
        assert_eq!(Shared::among(&[&a, &b]).unwrap().rows, [[WordId(1)], [WordId(1)]]);
        let other = member("c", numbered(5..8), random_rows(3, 2, 1));
        assert_eq!(Shared::among(&[&a, &other]).unwrap_err().headline(), "a and c have no words in common");
    }
}
