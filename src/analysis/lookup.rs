//! From what the user typed to rows and vectors, with a note for every liberty taken.

use ndarray::Array1;

use super::words::search;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Label, Scheme, Space, SpaceChoice, Term, VectorSet, Vocabulary, WordId};
use crate::syntax::expression::Expression;
use crate::syntax::list::List;
use crate::{math, text};

/// A word's row: the exact one, or else a variant, with a note.
pub fn find(words: &Vocabulary, term: &Term, job: &Job) -> Option<WordId> {
    let exact = words.find_exact(term);
    let id = exact.or_else(|| words.find(term))?;
    if exact.is_none() && !note_key(words, term, id, job) {
        job.note(format!("took {} for {}", words.label(id).shown, text::show(&term.text)));
    }
    note_stored_twin(words, term, id, job);
    Some(id)
}

/// Notes that a bare word was given a tag or a prefix, if it was, and says whether. One note serves a whole list.
fn note_key(words: &Vocabulary, term: &Term, id: WordId, job: &Job) -> bool {
    let keys = words.keys();
    let rule = keys.rule().filter(|_| keys.find(&term.text, words) == Some(id));
    rule.map(|rule| job.note(rule)).is_some()
}

/// A tokenizer stores bytes as letters, so that `ö` from its file is another token than the letter.
fn note_stored_twin(words: &Vocabulary, term: &Term, id: WordId, job: &Job) {
    if words.is_collection() {
        return;
    }
    let is_other_text = |twin: WordId| words.text(twin).trim_end_matches(Scheme::CONTINUES) != term.text;
    if let Some(twin) = words.get(term.text.as_bytes()).filter(|&twin| twin != id && is_other_text(twin)) {
        job.note(format!("took {term} as text; the token that is stored as {term} is #{}", twin.row()));
    }
}

/// A word's row, or an error with suggestions.
pub fn need(words: &Vocabulary, term: &Term, job: &Job) -> Result<WordId> {
    find(words, term, job).ok_or_else(|| unknown(words, term, job))
}

/// The error for a word that is not in a vocabulary.
pub fn unknown(words: &Vocabulary, term: &Term, job: &Job) -> Error {
    if words.is_collection() {
        return unknown_row(words, term);
    }
    let close = match search::suggestions(words, &term.text, 5, job) {
        Ok(close) => close,
        Err(cancelled) => return cancelled,
    };
    let is_subtraction = term.text.contains('-') && term.text.split('-').all(|part| words.find(&part.into()).is_some());
    let hint = if is_subtraction {
        "to subtract, put spaces round the minus sign".into()
    } else if close.is_empty() {
        "nothing is spelt much like it; `search` looks through the vocabulary".into()
    } else {
        let close: Vec<_> = close.into_iter().map(|id| words.label(id).term.to_string()).collect();
        format!("did you mean {}?", close.join(", "))
    };
    let hint = pieces(words, term).map_or(hint.clone(), |pieces| format!("its tokenizer reads it as {pieces}\n{hint}"));
    let word = text::show(&term.text);
    Error::of_kind(ErrorKind::NotFound, format!("`{}` is not in this model", text::truncate(&word, 60))).hint(hint)
}

/// The tokens that a word becomes inside a sentence, if the vocabulary has a tokenizer that can say.
fn pieces(words: &Vocabulary, term: &Term) -> Option<String> {
    // SentencePiece adds the space before a word itself.
    let space = if words.scheme() == Scheme::ByteLevel && !term.quoted { " " } else { "" };
    let tokens = words.splitter()?.split(&format!("{space}{}", term.text)).ok()?;
    let shown = tokens.into_iter().map(|token| token.label.shown).reduce(|all, piece| format!("{all} {piece}"))?;
    Some(text::truncate(&shown, 200).into())
}

/// The error for a term that names no row of a collection, or several.
fn unknown_row(words: &Vocabulary, term: &Term) -> Error {
    const LISTED: usize = 10;
    let typed = text::show(&term.text);
    let typed = text::truncate(&typed, 60);
    let ids = |rows: &[WordId]| rows.iter().map(|&id| words.label(id).term.to_string()).collect::<Vec<_>>().join(", ");
    let namesakes = words.find_all(term);
    if namesakes.is_empty() {
        let example = ids(&words.ids().take(1).collect::<Vec<_>>());
        return Error::of_kind(ErrorKind::NotFound, format!("no row has `{typed}` as its id or its whole text"))
            .hint(format!("name a row by its id, such as {example}; `search` finds rows by the words in them"));
    }
    let more = if namesakes.len() > LISTED { ", …" } else { "" };
    Error::new(format!("{} rows are called `{typed}`", text::thousands(namesakes.len())))
        .hint(format!("name one by its id: {}{more}", ids(&namesakes[..namesakes.len().min(LISTED)])))
}

/// A word with its direction in a space.
#[derive(Clone, Debug)]
pub struct Word {
    /// Its spellings.
    pub label: Label,
    /// Its row, or `None` if it was composed from subwords.
    pub id: Option<WordId>,
    /// Its vector at unit length.
    pub unit: Array1<f64>,
}

impl Word {
    /// A row as a word, if it has a direction.
    pub fn at(space: &Space, id: WordId) -> Option<Self> {
        Some(Self { label: space.words().label(id), id: Some(id), unit: space.unit(id)? })
    }

    /// Looks a word up, composing it from subwords if need be.
    pub fn find(space: &Space, term: &Term, job: &Job) -> Result<Self> {
        let Some(id) = find(space.words(), term, job) else {
            let unit = compose(space, term, job).and_then(math::unit);
            let unit = unit.ok_or_else(|| unknown(space.words(), term, job))?;
            return Ok(Self { label: term.into(), id: None, unit });
        };
        Self::at(space, id).ok_or_else(|| {
            let (cause, hint) = match space.dense() {
                Some(_) => ("its vector is zero or not finite", "`info` lists such rows"),
                None => ("its weighted row is all zero", "try --weight count, or more columns"),
            };
            let word = space.words().label(id).shown;
            Error::of_kind(ErrorKind::NotFound, format!("`{word}` has no cosine: {cause}")).hint(hint)
        })
    }
}

/// An unknown word's vector from its subwords, with a note, if the space has them.
pub fn compose(space: &Space, term: &Term, job: &Job) -> Option<Array1<f64>> {
    let of_targets = matches!(space.choice(), SpaceChoice::Dense(VectorSet::Usual | VectorSet::Target));
    let subwords = space.model().subwords.as_ref().filter(|_| of_targets);
    let vector = subwords?.compose(term.text.as_bytes())?;
    job.note(format!("{} is not in the vocabulary: its vector is composed from subwords", text::show(&term.text)));
    Some(vector)
}

/// Reads an expression for a space. In a sum such as `king-man+woman`, a hyphen that is inside no word of the model
/// is a minus sign, with a note. A lone `well-known` may be a missing word, so there the subtraction is only offered.
pub fn expression(space: &Space, typed: &str, job: &Job) -> Result<Expression> {
    let words = space.words();
    let read = Expression::read(typed, words)?;
    let may_hide_a_minus = |(term, _): &(Term, f64)| term.text.contains('-') && words.find(term).is_none();
    let split = read.terms.iter().any(may_hide_a_minus).then(|| Expression::read_with_hyphens_as_minus(typed, words));
    let Some(split) = split.and_then(Result::ok).filter(|split| *split != read) else { return Ok(read) };
    // Subwords give any hyphenated word a vector, so only a sum with no spaces at all is taken apart there.
    if space.model().subwords.is_some() && (read.terms.len() == 1 || typed.trim().contains(' ')) {
        return Ok(read);
    }
    match read.as_word() {
        None => {
            job.note(format!("read {} as {split}", typed.trim()));
            Ok(split)
        }
        Some(word) if split.terms.iter().all(|(term, _)| words.find(term).is_some()) => {
            Err(unknown(words, word, job).offer(split))
        }
        Some(_) => Ok(read),
    }
}

/// The words of an expression, each with its weight.
pub fn weighted_words(space: &Space, expression: &Expression, job: &Job) -> Result<Vec<(Word, f64)>> {
    expression.terms.iter().map(|(term, weight)| Ok((Word::find(space, term, job)?, *weight))).collect()
}

/// The weighted sum of some words' unit vectors, at unit length.
pub fn direction_of_sum(space: &Space, words: &[(Word, f64)]) -> Result<Array1<f64>> {
    let largest = words.iter().fold(0.0, |largest: f64, (_, weight)| largest.max(weight.abs()));
    let mut sum = Array1::zeros(space.dimensions());
    for (word, weight) in words.iter() {
        sum.scaled_add(weight / largest, &word.unit);
    }
    // Words that cancel leave rounding error, which has a direction but no meaning.
    Some(sum).filter(|sum| sum.dot(sum) > 1e-24).and_then(math::unit).ok_or_else(|| {
        Error::new("the words cancel out, so the result has no direction").hint("change a word or a weight")
    })
}

/// The rows of a list's words.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The rows, in the list's order, each once.
    pub ids: Vec<WordId>,
    /// The words that have no usable row.
    pub missing: Vec<Term>,
}

impl Found {
    /// Looks up a list, with a note that names its missing words. `what` is the list's part: "rows", "--only".
    pub fn in_vocabulary(words: &Vocabulary, terms: &[Term], what: &str, job: &Job) -> Self {
        Self::among(words, |_| true, terms, what, job)
    }

    /// The same, where a word with no direction in the space counts as missing.
    pub fn in_space(space: &Space, terms: &[Term], what: &str, job: &Job) -> Self {
        Self::among(space.words(), |id| space.has_cosine(id), terms, what, job)
    }

    /// The words of a list in a space, of which there is at least one. See [`fitting`].
    pub fn of_list(space: &Space, list: &List, what: &str, job: &Job) -> Result<Self> {
        Self::in_space(space, &list.words(job)?, what, &fitting(list, job)).need_some(what)
    }

    fn among(words: &Vocabulary, usable: impl Fn(WordId) -> bool, terms: &[Term], what: &str, job: &Job) -> Self {
        let mut found = Self::default();
        let mut seen = hashbrown::HashSet::new();
        let mut variants = Vec::new();
        for term in terms {
            let mut ids = words.find_all(term);
            ids.retain(|&id| usable(id));
            let Some(&id) = ids.first() else {
                found.missing.push(term.clone());
                continue;
            };
            if words.find_exact(term).is_none() && words.text(id) != term.text && !note_key(words, term, id, job) {
                variants.push(format!("{} for {term}", words.label(id).shown));
            }
            note_stored_twin(words, term, id, job);
            found.ids.extend(ids.into_iter().filter(|&id| seen.insert(id)));
        }
        if !variants.is_empty() {
            job.note(format!("took {}", variants.join(", ")));
        }
        note_missing(&found.missing, terms.len(), what, job);
        found
    }

    /// This, unless none of the words was found.
    pub fn need_some(self, what: &str) -> Result<Self> {
        match self.missing.first() {
            _ if !self.ids.is_empty() => Ok(self),
            None => Err(Error::new(format!("the list of {what} is empty")).hint("write it as a,b,c")),
            Some(_) => Err(none_found(&self.missing, what)),
        }
    }
}

/// The job in which to look a list up. No model has all of a built-in list, so where the answer shows how much of it
/// was used, that needs no note. The user's own words are always accounted for.
pub fn fitting(list: &List, job: &Job) -> Job {
    if matches!(list, List::BuiltIn(_)) && job.shows_coverage() { Job::default() } else { job.clone() }
}

/// Leaves a note that names the items of a list that the model lacks, if there are any.
pub fn note_missing(missing: &[impl ToString], total: usize, what: &str, job: &Job) {
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter().map(ToString::to_string).collect();
        job.note(format!("{} of {total} {what} not in this model: {}", names.len(), names.join(", ")));
    }
}

/// The error for a list of which the model has nothing.
pub fn none_found(missing: &[impl ToString], what: &str) -> Error {
    let names = missing.iter().take(20).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    Error::of_kind(ErrorKind::NotFound, format!("none of the {what} is in this model: {}", text::truncate(&names, 60)))
        .hint("`search` looks through the vocabulary")
}
