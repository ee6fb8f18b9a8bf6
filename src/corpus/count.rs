//! Counting how often each word meets each context.

use std::cmp::Reverse;
use std::sync::Arc;

use super::blocks::blocks;
use super::contexts::{self, Documents};
use super::tally::{Row, Tally};
use super::{Corpus, Counting, Sentence, Side, Slot, Tokeniser};
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::{Job, Unit};
use crate::math::sparse::SparseRows;
use crate::model::{ContextKind, Counts, Design, Distance, Model, Sides, Vocabulary, VocabularyBuilder, WordId};

/// How many occurrences are held at a time. Tests use few, so that they cross many edges.
const BATCH: usize = if cfg!(test) { 500 } else { 1 << 24 };

/// Harmonic weights are whole numbers up to this distance. Past it their denominator would outgrow an f64's digits.
const WHOLE_HARMONICS: usize = 20;

/// Reads a corpus and counts it: a model with words, frequencies, counts and a link to the text.
pub fn count(sources: &[Source], counting: &Counting, job: &Job) -> Result<Model> {
    let corpus = Corpus::read(sources, counting, job)?;
    Ok(corpus.model("counts").with_counts(corpus.count(job)?))
}

impl Corpus {
    /// The table that the design asks for. It is the same on any number of threads.
    pub fn count(&self, job: &Job) -> Result<Counts> {
        let counts = match self.link().design.context {
            ContextKind::Window => self.count_windows(job),
            _ => self.count_named_contexts(job),
        }?;
        if counts.total() == 0.0 { Err(self.lacks_contexts()) } else { Ok(counts) }
    }

    /// The error for a corpus in which no word meets a context.
    pub fn lacks_contexts(&self) -> Error {
        Error::new("no word of the vocabulary has a context").hint(if self.link().design.follows_dependencies() {
            "check --relations against the file's eighth field, or lower --min-count"
        } else {
            "a window stays inside a line: give lines of running text, not a list of words"
        })
    }

    fn count_windows(&self, job: &Job) -> Result<Counts> {
        let contexts = self.window_contexts();
        job.begin("counting", Some(self.frequencies().iter().sum()), Unit::Items("tokens"));
        let cells = self.count_rows(contexts.len(), |_| true, job)?;
        Ok(Counts::new(contexts, cells))
    }

    /// The columns of a table of windows.
    pub(super) fn window_contexts(&self) -> Arc<Vocabulary> {
        let design = &self.link().design;
        let words = self.words();
        match design.sides {
            Sides::Apart => {
                let both = |id| [Side::Left, Side::Right].map(|side| side.column(design, words.bytes(id)));
                Arc::new(words.ids().flat_map(both).collect())
            }
            _ => words.clone(),
        }
    }

    /// A table of windows in which only the wanted words' rows are filled.
    pub(super) fn count_rows(&self, width: usize, is_wanted: impl Fn(WordId) -> bool, job: &Job) -> Result<SparseRows> {
        let design = &self.link().design;
        let window = Window::new(design);
        let mut tally = Tally::new(self.words().len());
        let mut slots = Vec::new();
        for start in (0..self.slots()).step_by(BATCH) {
            let lead = start.min(design.window as u64);
            self.fetch(start - lead..start + (BATCH + design.window) as u64, &mut slots)?;
            let own = slots.iter().enumerate().skip(lead as usize).take(BATCH);
            let occurrences = own.filter_map(|(place, slot)| Some((place, slot.word().filter(|&id| is_wanted(id))?)));
            tally.add(occurrences, width, job, |places, row| window.add(&slots, places, row))?;
        }
        Ok(tally.finish(width).over(window.denominator))
    }

    /// Dependencies and documents are not in the slots, so the text is read a second time.
    fn count_named_contexts(&self, job: &Job) -> Result<Counts> {
        let sources = &self.link().sources;
        let design = &self.link().design;
        let words = self.words();
        let tokeniser = Tokeniser::new(design);
        let mut documents = Documents::new(design, sources);
        let mut tally = Tally::new(words.len());
        let mut names = VocabularyBuilder::default();
        let mut pairs = Vec::new();
        let mut sentence = Sentence::default();
        let mut flush = |pairs: &mut Vec<(WordId, WordId)>, width| {
            let add = |places: &[u32], row: &mut Row| {
                for &at in places {
                    let (_, context) = pairs[at as usize];
                    row.add(context.0, 1.0);
                }
            };
            let added = tally.add(pairs.iter().map(|pair| pair.0).enumerate(), width, &Job::default(), add);
            pairs.clear();
            added
        };
        for block in blocks(sources, design, "counting", job)? {
            let block = block?;
            for passage in block.passages() {
                documents.enter(block.source, passage);
                tokeniser.read(passage, &sources[block.source], &mut sentence)?;
                if design.context == ContextKind::Documents && !sentence.is_empty() {
                    let (document, _) = names.insert(documents.name().as_bytes());
                    pairs.extend(sentence.words().filter_map(|word| Some((words.get(word)?, document))));
                }
                for (token, other, name) in contexts::dependencies(design, &sentence) {
                    if let Some((word, other)) = words.get(sentence.word(token)).zip(words.get(sentence.word(other))) {
                        pairs.push((
                            word,
                            if design.context == ContextKind::Linked { names.insert(&name).0 } else { other },
                        ));
                    }
                }
            }
            if pairs.len() >= BATCH {
                flush(&mut pairs, names.len().max(words.len()))?;
            }
        }
        let contexts = if design.context == ContextKind::Dependency { words.clone() } else { Arc::new(names.finish()) };
        flush(&mut pairs, contexts.len())?;
        let cells = tally.finish(contexts.len());
        let counts = Counts::new(contexts, cells);
        Ok(if design.context == ContextKind::Linked { frequent_columns(&counts, self.min_count()) } else { counts })
    }
}

/// A design's window, ready to be laid over slots.
struct Window {
    /// The weight at each distance that is reached, to the left and to the right, times the denominator.
    weights: [Vec<f64>; 2],
    /// What makes the weights whole numbers, whose sums are exact and pack small.
    denominator: f64,
    apart: bool,
}

impl Window {
    fn new(design: &Design) -> Self {
        let denominator = match design.distance {
            Distance::Flat => 1,
            Distance::Linear => design.window,
            Distance::Harmonic => least_common_multiple(design.window.min(WHOLE_HARMONICS)),
        } as f64;
        let scaled = |distance| {
            let weight = contexts::weight(design, distance) * denominator;
            let is_whole = design.distance != Distance::Harmonic || distance <= WHOLE_HARMONICS;
            if is_whole { weight.round() } else { weight }
        };
        let weights = [Side::Left, Side::Right].map(|side| (1..=side.reach(design)).map(scaled).collect());
        Self { weights, denominator, apart: design.sides == Sides::Apart }
    }

    fn add(&self, slots: &[Slot], places: &[u32], row: &mut Row) {
        for &place in places {
            let before = &slots[..place as usize];
            let after = &slots[place as usize + 1..];
            self.add_side(0, before.iter().rev(), row);
            self.add_side(1, after.iter(), row);
        }
    }

    fn add_side<'a>(&self, side: u32, outwards: impl Iterator<Item = &'a Slot>, row: &mut Row) {
        for (&weight, &slot) in self.weights[side as usize].iter().zip(outwards) {
            match slot.word() {
                Some(WordId(word)) => row.add(if self.apart { 2 * word + side } else { word }, weight),
                None if slot == Slot::END => break,
                None => {}
            }
        }
    }
}

/// The least number that 1 to `last` all divide.
fn least_common_multiple(last: usize) -> usize {
    (1..=last)
        .fold(1, |multiple, next| (1..next).map(|k| k * multiple).find(|m| m % next == 0).unwrap_or(multiple * next))
}

/// The columns that were seen `min_count` times, the most frequent first, as the words are.
fn frequent_columns(counts: &Counts, min_count: u64) -> Counts {
    let total = |id: &WordId| counts.column_totals()[id.row()] as u64;
    let mut kept: Vec<_> = counts.contexts().ids().filter(|id| total(id) >= min_count).collect();
    kept.sort_by_key(|id| Reverse(total(id)));
    let mut moved = vec![None; counts.contexts().len()];
    kept.iter().zip(0..).for_each(|(old, new)| moved[old.row()] = Some(new));
    let rows = (0..counts.cells().height()).map(|row| {
        let cells = counts.cells().row(row).filter_map(|(column, count)| Some((moved[column as usize]?, count)));
        let mut cells: Vec<(u32, f64)> = cells.collect();
        cells.sort_by_key(|cell| cell.0);
        cells
    });
    let contexts: Vocabulary = kept.iter().map(|&id| counts.contexts().bytes(id)).collect();
    Counts::new(Arc::new(contexts), SparseRows::from_rows(rows, kept.len()))
}
