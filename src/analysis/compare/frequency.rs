//! How often words occur in a model's corpus, and how much of that can be known.
//!
//! A vocabulary leaves out rare words, so a word that it lacks has not been seen never to occur. Its count comes
//! from the text if that is at hand, and is otherwise only bounded.

use std::sync::Arc;

use crate::analysis::lookup;
use crate::corpus::{self, Keyword};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{CorpusLink, Model, Term, Vocabulary};

/// What is known of how often something occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occurrences {
    /// It was counted.
    Exactly(u64),
    /// It was too rare for the vocabulary.
    AtMost(u64),
}

impl Occurrences {
    /// The count, if it is known.
    pub fn exact(self) -> Option<u64> {
        match self {
            Self::Exactly(count) => Some(count),
            Self::AtMost(_) => None,
        }
    }

    /// The highest that the count can be.
    pub fn most(self) -> u64 {
        let (Self::Exactly(count) | Self::AtMost(count)) = self;
        count
    }
}

/// The words of a corpus with their frequencies.
#[derive(Clone)]
pub struct FrequencyList {
    /// The words that are listed, which have frequencies.
    pub words: Arc<Vocabulary>,
    /// The size of the corpus, with the words that are not listed.
    pub tokens: u64,
    /// What is known of a word that is not listed.
    pub unlisted: Occurrences,
}

impl FrequencyList {
    /// The fullest list that can be had: the model's own if it lacks nothing, and otherwise that of its text.
    pub fn of(model: &Model, job: &Job) -> Result<Self> {
        Self::sufficient(model, |stored| stored.unlisted == Occurrences::Exactly(0), job).map(|(list, _)| list)
    }

    /// The model's own list if that suffices or there is no text, and otherwise the text's, with the link to it.
    fn sufficient<'m>(
        model: &'m Model,
        suffices: impl Fn(&Self) -> bool,
        job: &Job,
    ) -> Result<(Self, Option<&'m CorpusLink>)> {
        let stored = Self::stored(model);
        let Some(link) = &model.corpus else { return Ok((stored.ok_or_else(no_frequencies)?, None)) };
        // Counts that were attached have contexts of their own, and their text need not be the vectors' text.
        let is_own_text = model.counts.as_ref().is_none_or(|counts| Arc::ptr_eq(counts.contexts(), &model.words));
        if let Some(stored) = stored.as_ref().filter(|stored| is_own_text && suffices(stored)) {
            return Ok((stored.clone(), None));
        }
        match (corpus::every_word(link, job), stored) {
            (Ok(words), _) => {
                let tokens = words.frequencies().map_or(0, |frequencies| frequencies.iter().sum());
                Ok((Self { words, tokens, unlisted: Occurrences::Exactly(0) }, Some(link)))
            }
            (Err(error), Some(stored)) if *error.kind() != ErrorKind::Cancelled => {
                job.note(format!("rare words cannot be counted: {}", error.headline()));
                Ok((stored, None))
            }
            (Err(error), _) => Err(error),
        }
    }

    /// The list that a model holds, if it knows its frequencies and the size of its corpus.
    fn stored(model: &Model) -> Option<Self> {
        let frequencies = model.words.frequencies()?;
        let tokens = model.facts.tokens.filter(|&tokens| tokens > 0)?;
        let listed = frequencies.iter().fold(0, |sum: u64, &frequency| sum.saturating_add(frequency));
        // A vocabulary is the most frequent words, so no other word is more frequent than its rarest.
        let rarest = *frequencies.iter().min()?;
        let unlisted = match tokens.checked_sub(listed)? {
            0 => Occurrences::Exactly(0),
            rest => Occurrences::AtMost(rarest.min(rest)),
        };
        Some(Self { words: model.words.clone(), tokens, unlisted })
    }

    /// How often a word occurs, by its stored spelling.
    pub fn occurrences(&self, word: &[u8]) -> Occurrences {
        self.words.get(word).and_then(|id| self.words.frequency(id)).map_or(self.unlisted, Occurrences::Exactly)
    }
}

/// The models as they are, or with their texts to be read word by word if they joined different phrases. A word that
/// one joins to another would seem to be rare there.
pub fn with_like_tokens(models: &[&Arc<Model>], job: &Job) -> Result<Vec<Arc<Model>>> {
    let joins_alike = |a: &Model, b: &Model| match (&a.corpus, &b.corpus) {
        (Some(a), Some(b)) => a.design.phrases == b.design.phrases,
        _ => a.provenance.setting("phrases") == b.provenance.setting("phrases"),
    };
    if models.windows(2).all(|pair| joins_alike(pair[0], pair[1])) {
        return Ok(models.iter().map(|&model| model.clone()).collect());
    }
    let mut alike = Vec::new();
    for model in models {
        let mut model = Model::clone(model);
        match &mut model.corpus {
            Some(link) => {
                link.design.phrases = Arc::default();
                // Without it, the stored frequencies are passed over for the text's.
                model.facts.tokens = None;
            }
            None if model.provenance.setting("phrases").is_none() => {}
            None => {
                let error = Error::new("these models joined different phrases, so their counts do not compare");
                return Err(error.hint("count each corpus with the same list of phrases, or with none"));
            }
        }
        alike.push(Arc::new(model));
    }
    job.note("these models joined different phrases, so their texts were counted word by word");
    Ok(alike)
}

fn no_frequencies() -> Error {
    Error::of_kind(ErrorKind::MissingPart, "this model does not record its words' frequencies and its corpus's size")
        .hint("name the corpus in its place, or count one and attach it: attach CORPUS -o FILE")
}

/// A count as a rate in a corpus of so many tokens.
pub fn per_million(count: u64, tokens: u64) -> f64 {
    1e6 * count as f64 / tokens as f64
}

/// How often some words, phrases or patterns occur in one corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frequencies {
    /// The size of the corpus.
    pub tokens: u64,
    /// One for each term.
    pub counts: Vec<Occurrences>,
}

impl Frequencies {
    /// Counts some terms in a model's corpus. Phrases and patterns need its text.
    pub fn of(model: &Model, terms: &[Term], job: &Job) -> Result<Self> {
        let lists_all = |list: &FrequencyList| terms.iter().all(|term| list.words.find_exact(term).is_some());
        let (list, text) = FrequencyList::sufficient(model, lists_all, job)?;
        let mut counts = Vec::new();
        for term in terms {
            if let Some(id) = lookup::find(&list.words, term, job) {
                counts.push(list.occurrences(list.words.bytes(id)));
                continue;
            }
            let keyword = Keyword::phrase(&term.text)?;
            counts.push(match text {
                Some(link) => Occurrences::Exactly(corpus::phrase_count(link, &term.text, job)?),
                None if is_one_token(model, term) && !keyword.is_phrase_or_pattern() => list.unlisted,
                None => {
                    let message =
                        format!("`{}` is not a word of this model, and counting it needs the text", term.text);
                    return Err(Error::of_kind(ErrorKind::MissingPart, message)
                        .hint("name the corpus in the model's place, or attach it: attach CORPUS -o FILE"));
                }
            });
        }
        Ok(Self { tokens: list.tokens, counts })
    }
}

/// Whether a term could have been in the vocabulary. A stop word could not, and nor could `well-known`.
fn is_one_token(model: &Model, term: &Term) -> bool {
    corpus::Tokeniser::new(&model.design()).sentence(&term.text).len() == 1
}

#[cfg(test)]
mod tests {
    use super::Occurrences::{AtMost, Exactly};
    use super::*;
    use crate::corpus::Counting;
    use crate::input::Source;
    use crate::model::Design;

    fn counted(text: &str, min_count: u64) -> Model {
        let counting = Counting { min_count: Some(min_count), ..Counting::default() };
        corpus::count(&[Source::held("text", text.to_owned())], &counting, &Job::default()).unwrap()
    }

    #[test]
    fn a_rare_word_is_counted_in_the_text_and_only_bounded_without_it() {
        let mut model = counted("a b a b a rare a b odd odd", 3);
        let terms = ["A", "rare", "absent", "a b", "*d"].map(Term::bare);
        let found = Frequencies::of(&model, &terms, &Job::default()).unwrap();
        assert_eq!(found, Frequencies { tokens: 10, counts: [4, 1, 0, 3, 2].map(Exactly).into() });
        model.corpus = None;
        let found = Frequencies::of(&model, &terms[..3], &Job::default()).unwrap();
        assert_eq!(found.counts, [Exactly(4), AtMost(3), AtMost(3)]);
        for several_tokens in ["a b", "a-b", "*d"] {
            assert!(Frequencies::of(&model, &[Term::bare(several_tokens)], &Job::default()).is_err());
        }
    }

    #[test]
    fn a_word_is_not_rare_for_being_joined_in_one_model() {
        let design = Design { phrases: ["new york".into()].into(), ..Design::default() };
        let job = Job::default();
        let text = [Source::held("text", "new york is new")];
        let joined = Arc::new(corpus::count(&text, &Counting { design, ..Counting::default() }, &job).unwrap());
        let count = |other: &Arc<Model>| {
            let models = with_like_tokens(&[&joined, other], &job).unwrap();
            Frequencies::of(&models[0], &[Term::bare("new")], &job).unwrap().counts[0]
        };
        assert_eq!([count(&joined), count(&Arc::new(counted("new york", 1)))], [Exactly(1), Exactly(2)]);
    }

    #[test]
    fn an_attached_text_is_counted_and_not_the_text_of_the_vectors() {
        let model = corpus::attach(&counted("a a a b", 1), &counted("a b b", 1)).unwrap();
        let found = Frequencies::of(&model, &[Term::bare("a")], &Job::default()).unwrap();
        assert_eq!(found, Frequencies { tokens: 3, counts: vec![Exactly(1)] });
    }
}
