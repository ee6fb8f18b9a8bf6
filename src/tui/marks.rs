//! The marked words, of which a filter or a region can give hundreds of thousands.

use std::ops::Deref;
use std::sync::Arc;

use hashbrown::HashSet;

use crate::model::Term;

/// Distinct words in the order of their marking. Cheap to clone, to search, and to compare with a clone.
#[derive(Clone, Debug, Default)]
pub struct Marks(Arc<Words>);

#[derive(Clone, Debug, Default)]
struct Words {
    in_order: Vec<Term>,
    set: HashSet<Term>,
}

impl Marks {
    /// Whether a word is marked.
    pub fn contains(&self, word: &Term) -> bool {
        self.0.set.contains(word)
    }

    /// Marks a word, or takes its mark away.
    pub fn toggle(&mut self, word: Term) {
        if self.contains(&word) {
            let words = Arc::make_mut(&mut self.0);
            words.set.remove(&word);
            words.in_order.retain(|marked| *marked != word);
        } else {
            self.extend([word]);
        }
    }
}

impl Extend<Term> for Marks {
    fn extend<I: IntoIterator<Item = Term>>(&mut self, words: I) {
        let Words { in_order, set } = Arc::make_mut(&mut self.0);
        in_order.extend(words.into_iter().filter(|word| set.insert(word.clone())));
    }
}

impl FromIterator<Term> for Marks {
    fn from_iter<I: IntoIterator<Item = Term>>(words: I) -> Self {
        let mut marks = Self::default();
        marks.extend(words);
        marks
    }
}

impl Deref for Marks {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.0.in_order
    }
}

impl<'a> IntoIterator for &'a Marks {
    type Item = &'a Term;
    type IntoIter = std::slice::Iter<'a, Term>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}
