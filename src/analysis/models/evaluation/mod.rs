//! Benchmarks, and a space's score on them: rated word pairs, analogies and synonym questions.
//!
//! The conventions are gensim's, so that figures can be compared: only the first rows take part, letter case is
//! folded and the earliest row wins, and an item with an unknown word is skipped and counted.

mod analogies;
mod header;
mod layout;
mod pairs;
mod read;
mod rows;
mod synonyms;

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::job::Job;
use crate::model::{Space, WordId};

pub use self::pairs::score_pairs;

/// How many rows from the start take part, unless the caller says otherwise.
pub const DEFAULT_ROWS: usize = 300_000;

/// How many of its worst answers a score keeps, to show.
const MISSES: usize = 30;

/// A named set of test items.
#[derive(Clone, Debug, PartialEq)]
pub struct Benchmark {
    /// The name of its file, without the extension.
    pub name: String,
    /// What it asks.
    pub items: Items,
}

/// The items of a benchmark, of one kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Items {
    /// Pairs with a rating of how alike they are.
    Pairs(Vec<RatedPair>),
    /// Analogies, in sections.
    Analogies(Vec<Section>),
    /// Multiple-choice questions, as in TOEFL.
    Synonyms(Vec<SynonymQuestion>),
}

/// Two words and how alike they were judged to be.
#[derive(Clone, Debug, PartialEq)]
pub struct RatedPair {
    /// The words.
    pub words: [String; 2],
    /// The rating, on any scale on which more means more alike.
    pub rating: f64,
    /// The passage in which each word was rated, if the set has them, as SCWS does.
    pub passages: Option<[WordInText; 2]>,
}

/// Running text with one word picked out.
#[derive(Clone, Debug, PartialEq)]
pub struct WordInText {
    /// The text, without markup.
    pub text: String,
    /// The bytes of the word in it.
    pub word: Range<usize>,
}

/// Analogies of one relation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// Its name. Empty in a file that has no sections.
    pub name: String,
    /// The analogies.
    pub questions: Vec<Analogy>,
}

/// `a` is to `b` as `c` is to what?
#[derive(Clone, Debug, PartialEq)]
pub struct Analogy {
    /// The first word of the example.
    pub a: String,
    /// Its counterpart.
    pub b: String,
    /// The word that is asked about.
    pub c: String,
    /// The right answers, of which there is at least one.
    pub answers: Arc<[String]>,
}

impl Analogy {
    /// `a` is to `b` as `c` is to `d`, and to nothing else.
    fn of([a, b, c, d]: [&str; 4]) -> Self {
        Self { a: a.into(), b: b.into(), c: c.into(), answers: [d.into()].into() }
    }

    /// Its three words and its first answer.
    fn words(&self) -> impl Iterator<Item = &String> {
        [&self.a, &self.b, &self.c].into_iter().chain(self.answers.first())
    }
}

/// Which of some words is closest in meaning to a prompt?
#[derive(Clone, Debug, PartialEq)]
pub struct SynonymQuestion {
    /// The word asked about.
    pub prompt: String,
    /// The right choice.
    pub answer: String,
    /// The wrong ones.
    pub decoys: Vec<String>,
}

/// How a score is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Spearman's correlation of similarities with ratings.
    Spearman,
    /// The share of the answered questions that were answered rightly.
    Accuracy,
}

impl Metric {
    /// Its name in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spearman => "spearman",
            Self::Accuracy => "accuracy",
        }
    }
}

/// How a question was answered.
#[derive(Clone, Debug)]
enum Verdict {
    Right,
    /// With an account of the mistake.
    Wrong(String),
}

/// The outcome on a benchmark, or on one of its sections.
#[derive(Clone, Debug, PartialEq)]
pub struct BenchmarkScore {
    /// What was scored.
    pub name: String,
    /// How.
    pub measure: Metric,
    /// The figure, or NaN if too few items were answered to give one.
    pub value: f64,
    /// Pearson's correlation, for pairs.
    pub pearson: Option<f64>,
    /// The rating and the similarity of each pair that was answered.
    pub rated: Vec<[f64; 2]>,
    /// The items whose words were all known.
    pub answered: usize,
    /// All the items.
    pub total: usize,
    /// Some of the items that went worst, each in a line of unescaped text.
    pub misses: Vec<String>,
    /// The score of each section, if there are several.
    pub sections: Vec<BenchmarkScore>,
}

impl BenchmarkScore {
    /// The accuracy on those of `total` questions that were answered.
    fn accuracy(name: &str, total: usize, answers: &[Verdict]) -> Self {
        let mut wrong = Vec::new();
        for verdict in answers {
            if let Verdict::Wrong(account) = verdict {
                wrong.push(account);
            }
        }
        // Neighbouring questions share most of their words, so the examples are spread out.
        let misses = wrong.iter().step_by(wrong.len().div_ceil(MISSES).max(1)).map(|&miss| miss.clone()).collect();
        Self {
            name: name.into(),
            measure: Metric::Accuracy,
            value: (answers.len() - wrong.len()) as f64 / answers.len() as f64,
            pearson: None,
            rated: Vec::new(),
            answered: answers.len(),
            total,
            misses,
            sections: Vec::new(),
        }
    }
}

impl Benchmark {
    /// firth's own small sets, one of each kind. They are model-labelled: a quick check, not a figure to publish.
    pub fn built_in() -> Result<Vec<Self>> {
        [
            ("built-in pairs", include_str!("sets/pairs.txt")),
            ("built-in analogies", include_str!("sets/analogies.txt")),
            ("built-in synonyms", include_str!("sets/synonyms.txt")),
        ]
        .into_iter()
        .map(|(name, content)| {
            let benchmark = Self::read(&crate::input::Source::held(name, content), &Job::default())?;
            Ok(Self { name: name.into(), ..benchmark })
        })
        .collect()
    }

    /// Every word that it asks about, in order, with repeats.
    pub fn words(&self) -> Vec<&str> {
        let words: Vec<&String> = match &self.items {
            Items::Pairs(pairs) => pairs.iter().flat_map(|pair| &pair.words).collect(),
            Items::Analogies(sections) => {
                sections.iter().flat_map(|section| &section.questions).flat_map(Analogy::words).collect()
            }
            Items::Synonyms(questions) => questions.iter().flat_map(SynonymQuestion::words).collect(),
        };
        words.into_iter().map(String::as_str).collect()
    }

    /// Scores a space. Pairs that were rated in passages are scored by the bare words.
    pub fn score(&self, subject: &Subject, job: &Job) -> Result<BenchmarkScore> {
        if let Some(rule) = subject.space.words().keys().rule() {
            job.note(rule);
        }
        match &self.items {
            Items::Pairs(pairs) => {
                score_pairs(&self.name, pairs, |pair| Ok(subject.cosine(&pair.words[0], &pair.words[1])), job)
            }
            Items::Analogies(sections) => analogies::score(&self.name, sections, subject, job),
            Items::Synonyms(questions) => synonyms::score(&self.name, questions, subject, job),
        }
    }
}

/// The part of a space that is put to the test.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The space.
    pub space: &'a Space,
    /// The rows that count as known words and as possible answers.
    rows: Range<usize>,
}

impl<'a> Subject<'a> {
    /// The first `rows` of a space. If its keys are of several languages, they start with that of the bare words.
    pub fn new(space: &'a Space, rows: usize) -> Self {
        let words = space.words();
        let first = words.ids().position(|id| words.keys().word(&words.text(id)).is_some()).unwrap_or(0);
        Self { space, rows: first..first.saturating_add(rows).min(words.len()) }
    }

    /// The earliest row that spells a word in any letter case, if it takes part and has a direction.
    pub fn find(&self, word: &str) -> Option<WordId> {
        let words = self.space.words();
        let whole_word = words.scheme().marks_word_starts().then(|| words.find_folded(&format!(" {word}"))).flatten();
        let id = whole_word.or_else(|| words.find_folded(word)).or_else(|| words.keys().find(word, words))?;
        (self.rows.contains(&id.row()) && self.space.has_cosine(id)).then_some(id)
    }

    /// The rows that may be answers.
    fn candidates(&self) -> Vec<WordId> {
        let words = self.space.words();
        let takes_part = |&id: &WordId| self.space.has_cosine(id) && words.keys().word(&words.text(id)).is_some();
        self.rows.clone().map(WordId::from_row).filter(takes_part).collect()
    }

    fn cosine(&self, a: &str, b: &str) -> Option<f64> {
        let a = self.find(a)?;
        let b = self.find(b)?;
        // Exactly 1, and the same in either order, so that rounding cannot break a tie in the ranks.
        if a == b { Some(1.0) } else { Some(self.space.cosine(a.max(b), &self.space.unit(a.min(b))?)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Source;
    use crate::model::{Model, Provenance, Vectors, Vocabulary};

    /// The score on a benchmark's text of the first `rows` of some words in the plane.
    pub fn score(words: &[(&str, [f32; 2])], rows: usize, content: &'static str) -> BenchmarkScore {
        let vocabulary: Vocabulary = words.iter().map(|(word, _)| word).collect();
        let vectors = Vectors::new(words.iter().flat_map(|(_, vector)| *vector).collect::<Vec<_>>(), 2);
        let space = Space::of(&Arc::new(Model::new(vocabulary, Provenance::default()).with_vectors(vectors))).unwrap();
        let benchmark = Benchmark::read(&Source::held("test", content), &Job::default()).unwrap();
        benchmark.score(&Subject::new(&space, rows), &Job::default()).unwrap()
    }

    #[test]
    fn the_built_in_sets_are_one_of_each_kind() {
        let items: Vec<Items> = Benchmark::built_in().unwrap().into_iter().map(|benchmark| benchmark.items).collect();
        let [Items::Pairs(pairs), Items::Analogies(sections), Items::Synonyms(questions)] = &items[..] else {
            panic!("{items:?}")
        };
        let analogies: usize = sections.iter().map(|section| section.questions.len()).sum();
        assert_eq!([pairs.len(), analogies, questions.len()], [100, 144, 40]);
    }
}
