//! Names for groups of rows: words by their central, frequent members, and texts by their distinctive terms.

mod members;
mod terms;

use std::sync::LazyLock;

use hashbrown::HashSet;
pub use members::is_function_word;

use crate::math::spacing::evenly;
use crate::model::{Name, Space, WordId};
use crate::syntax::built_in_lists;
use crate::text;

/// The most terms in a name.
const TERMS: usize = 3;
/// Rows of at least this many words on average are texts.
const WORDS_IN_A_TEXT: usize = 4;
/// English words that name nothing, besides those of `list:stop-words`.
const EMPTY_WORDS: &str = "'s above according across actually again against almost along already although always \
    among another anyone anything around became become becomes becoming behind below besides beyond came cannot \
    certain certainly come comes coming despite doing done down during either else enough especially etc even ever \
    every everyone everything few further get gets getting give given gives go goes going gone got having hence \
    herself himself however include included includes including indeed instead itself just later least less let like \
    made make makes making many maybe merely mostly much myself n't namely nearly neither never nevertheless none \
    nothing now off often once one ones onto others otherwise ought ours ourselves own per perhaps quite rather \
    really said same say says several simply since someone something sometimes somewhat still take taken takes \
    taking themselves thereby therefore thing things though throughout thus together took toward towards two unless \
    unlike until use used uses using usually various via well went whatever whenever whereas whereby whether \
    whilst within without yet yours yourself";

/// Names groups of one space's rows.
pub struct Namer<'a> {
    space: &'a Space,
    /// The terms of the whole collection, if its rows are texts.
    background: Option<terms::Profile>,
}

impl<'a> Namer<'a> {
    /// Finds out whether the rows are words or texts, from a sample.
    pub fn new(space: &'a Space) -> Self {
        let words = space.words();
        let ids: Vec<WordId> = words.ids().step_by(words.len().div_ceil(terms::BACKGROUND).max(1)).collect();
        let length: usize = evenly(&ids, 200).iter().map(|&id| terms::length(&words.text(id))).sum();
        let are_texts = !words.scheme().is_tokenizer() && length >= WORDS_IN_A_TEXT * ids.len().min(200);
        Self { space, background: are_texts.then(|| terms::Profile::of(words, &ids)) }
    }

    /// A name for each of the parts of a whole, which tells it from the others and from the name of the `whole`.
    /// Each part's rows are in order.
    pub fn name(&self, parts: &[Vec<WordId>], whole: &Name) -> Vec<Name> {
        if parts.is_empty() {
            return Vec::new();
        }
        let are_words = self.background.is_none() && !self.space.words().is_collection();
        let mut names = members::name(self.space, parts, whole, are_words);
        if let Some(background) = &self.background {
            for (name, terms) in names.iter_mut().zip(terms::name(self.space.words(), parts, whole, background)) {
                if !terms.is_empty() {
                    name.terms = terms;
                }
            }
        }
        names
    }
}

/// Whether a word in lower case is the likes of "of" and "having".
fn is_empty_word(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let stop_words = built_in_lists::find("stop-words").into_iter().flat_map(|list| list.items());
        stop_words.chain(EMPTY_WORDS.split(' ')).collect()
    });
    ALL.contains(word)
}

/// Whether two terms look like forms of one word, or one holds the other: "music" and "musical".
fn are_alike(a: &str, b: &str) -> bool {
    let alike = |a: &str, b: &str| {
        let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
        let shorter = a.chars().count().min(b.chars().count());
        a == b || shared >= 5 || (shared >= 3 && shared == shorter) || (shared == 4 && shorter == 5)
    };
    let [a, b] = [a, b].map(text::fold);
    a.split([' ', '_']).any(|a| b.split([' ', '_']).any(|b| alike(a, b)))
}

/// The first terms that are unlike each other. The first of them is also unlike those of the `whole`, if any is.
fn choose(ranked: Vec<String>, whole: &Name) -> Vec<String> {
    let is_new = |term: &String| !whole.terms.iter().take(1).any(|other| are_alike(term, other));
    let mut chosen: Vec<String> = ranked.iter().find(|term| is_new(term)).into_iter().cloned().collect();
    for term in ranked {
        if chosen.len() < TERMS && !chosen.iter().any(|other| are_alike(&term, other)) {
            chosen.push(term);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Model, Provenance, Vectors, Vocabulary};

    /// The names of the even rows and the odd ones, which lie round two directions. Earlier rows lie nearer.
    fn names(rows: &[&str]) -> Vec<String> {
        let vector = |row: usize| [(row % 2) as f32, 1.0 - (row % 2) as f32, 0.01 * row as f32 * (row as f32).cos()];
        let vectors = Vectors::new((0..rows.len()).flat_map(vector).collect::<Vec<_>>(), 3);
        let model = Model::new(rows.iter().collect::<Vocabulary>(), Provenance::default()).with_vectors(vectors);
        let space = Space::of(&Arc::new(model)).unwrap();
        let parts = [0, 1].map(|first| space.words().ids().skip(first).step_by(2).collect());
        Namer::new(&space).name(&parts, &Name::default()).iter().map(Name::text).collect()
    }

    #[test]
    fn words_are_named_by_members_that_mean_something_and_differ() {
        let rows = ["of", "having", "music", "river", "musical", "rivers", "Music", "the", "song", "lake"];
        let sorted = |name: &String| name.split(", ").map(|term| term[..4].to_lowercase()).collect::<HashSet<_>>();
        let names: Vec<_> = names(&rows).iter().map(sorted).collect();
        assert_eq!(names, [["musi", "song"], ["rive", "lake"]].map(|terms| HashSet::from(terms.map(String::from))));
    }

    #[test]
    fn texts_are_named_by_the_terms_that_tell_them_apart() {
        let rows = [
            "The book says that Ayn Rand wrote",
            "The book says that frogs swim",
            "A book by Ayn Rand was sold",
            "Frogs are in this book as well",
            "Nobody reads a book like Ayn Rand",
            "No book has more frogs in it",
        ];
        assert_eq!(names(&rows), ["Ayn Rand", "frogs"]);
    }
}
