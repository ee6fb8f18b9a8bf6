//! Bootstrap samples of a corpus's documents (Antoniak and Mimno 2018).

use std::ops::Range;

use super::{Corpus, Slot};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::ContextKind;
use crate::text;

/// The fewest documents to draw from. With fewer, samples differ mostly in which few they lack.
const FEWEST_DOCUMENTS: usize = 20;
/// How many slots are looked at at a time.
const BATCH: usize = 1 << 20;

/// A corpus divided into documents: its files, or if it has few, its lines or paragraphs.
pub struct Bootstrap<'a> {
    corpus: &'a Corpus,
    documents: Vec<Range<u64>>,
    are_files: bool,
}

/// One sample.
pub struct Resampled {
    /// The documents that were drawn.
    pub corpus: Corpus,
    /// Whether each word of the vocabulary is in any of them.
    pub has_word: Vec<bool>,
}

impl<'a> Bootstrap<'a> {
    /// Finds the documents.
    pub fn new(corpus: &'a Corpus) -> Result<Self> {
        if corpus.link().design.context != ContextKind::Window {
            return Err(Error::new("--resample works on contexts that are windows").hint("leave it out, or --context"));
        }
        let are_files = corpus.source_starts().len() >= FEWEST_DOCUMENTS;
        let mut edges = if are_files { corpus.source_starts().to_vec() } else { passage_starts(corpus)? };
        edges.push(corpus.slots());
        let documents: Vec<_> =
            edges.windows(2).map(|ends| ends[0]..ends[1]).filter(|document| !document.is_empty()).collect();
        if documents.len() < FEWEST_DOCUMENTS {
            let message =
                format!("--resample needs at least {FEWEST_DOCUMENTS} files, lines or paragraphs to draw from");
            return Err(Error::new(message).hint("divide the text with --sentences, or leave out --resample"));
        }
        Ok(Self { corpus, documents, are_files })
    }

    /// The documents in a few words: "233 files".
    pub fn describe(&self) -> String {
        text::plural(self.documents.len(), if self.are_files { "file" } else { "passage" })
    }

    /// As many documents as there are, drawn with replacement, and kept in the order of the corpus.
    pub fn sample(&self, seed: u64, job: &Job) -> Result<Resampled> {
        let mut random = fastrand::Rng::with_seed(seed);
        let draw = |_| self.documents[random.u64(..self.documents.len() as u64) as usize].clone();
        let mut drawn: Vec<_> = (0..self.documents.len()).map(draw).collect();
        drawn.sort_unstable_by_key(|document| document.start);
        let corpus = self.corpus.of_stretches(&drawn, job)?;
        let mut has_word = vec![false; corpus.words().len()];
        visit_slots(&corpus, |_, slot| {
            if let Some(word) = slot.word() {
                has_word[word.row()] = true;
            }
        })?;
        Ok(Resampled { corpus, has_word })
    }
}

fn passage_starts(corpus: &Corpus) -> Result<Vec<u64>> {
    let mut starts = vec![0];
    let mut is_empty = true;
    visit_slots(corpus, |place, slot| {
        if slot == Slot::END && !is_empty {
            starts.push(place + 1);
        }
        is_empty = slot == Slot::END;
    })?;
    Ok(starts)
}

fn visit_slots(corpus: &Corpus, mut visit: impl FnMut(u64, Slot)) -> Result<()> {
    let mut slots = Vec::new();
    for start in (0..corpus.slots()).step_by(BATCH) {
        corpus.fetch(start..start + BATCH as u64, &mut slots)?;
        for (place, &slot) in (start..).zip(&slots) {
            visit(place, slot);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Counting;
    use crate::input::Source;

    #[test]
    fn a_sample_has_as_many_whole_documents_and_lacks_about_a_third() {
        let job = Job::default();
        let text: String = (0..1000).map(|line| format!("a{line} b{line}\n")).collect();
        let corpus = Corpus::read(&[Source::held("text", text)], &Counting::default(), &job).unwrap();
        let sample = Bootstrap::new(&corpus).unwrap().sample(1, &job).unwrap();
        assert_eq!(sample.corpus.count(&job).unwrap().total(), 2000.0);
        assert!(sample.has_word.chunks(2).all(|line| line[0] == line[1]));
        // Each is missed with probability (1 − 1/n)ⁿ ≈ 1/e.
        let missed = sample.has_word.iter().filter(|&&has| !has).count() / 2;
        assert!((330..410).contains(&missed), "{missed}");
    }

    #[test]
    fn many_files_are_drawn_whole_and_too_few_documents_are_refused() {
        let job = Job::default();
        let read = |files: usize| {
            let sources: Vec<_> = (0..files).map(|file| Source::held(format!("{file}"), "a b\nc d\n")).collect();
            let corpus = Corpus::read(&sources, &Counting::default(), &job).unwrap();
            Bootstrap::new(&corpus).map(|bootstrap| bootstrap.describe()).ok()
        };
        assert_eq!([20, 19, 9].map(read), [Some("20 files".into()), Some("38 passages".into()), None]);
    }
}
