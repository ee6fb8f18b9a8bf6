//! Going back to a model's text for what the model does not hold: its rare words, phrases, and tables of other windows.

use std::sync::{Arc, MutexGuard, PoisonError};

use super::concordance::occurrences;
use super::keyword::Matcher;
use super::verify::VerifiedText;
use super::{Corpus, Counting, Keyword, Tokeniser, attach};
use crate::error::Result;
use crate::job::Job;
use crate::model::{CorpusLink, Design, Model, Recounts, Sides, Vocabulary};

fn recounts(link: &CorpusLink) -> MutexGuard<'_, Recounts> {
    link.recounts.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a model was counted with a link's design.
fn follows(model: &Model, link: &CorpusLink) -> bool {
    model.corpus.as_ref().is_some_and(|own| own.design == link.design)
}

/// Reads the text that was counted, keeping its `most` frequent words or all of them.
fn read_again(link: &CorpusLink, most: Option<usize>, job: &Job) -> Result<Corpus> {
    let text = VerifiedText::of(link, job)?;
    let counting = Counting { design: link.design.clone(), min_count: Some(1), max_words: most, ..Counting::default() };
    // How the text is read was told when the model was made.
    let earlier_notes = job.take_notes();
    let corpus = Corpus::read(text.sources, &counting, job);
    job.take_notes();
    for note in earlier_notes {
        job.note(note);
    }
    text.check_unchanged()?;
    corpus
}

/// Every word of a text, however rare, with its frequency. The text is read once for each link.
pub fn every_word(link: &CorpusLink, job: &Job) -> Result<Arc<Vocabulary>> {
    if let Some(kept) = recounts(link).words.as_ref().filter(|kept| follows(kept, link)) {
        return Ok(kept.words.clone());
    }
    let read = Arc::new(read_again(link, None, job)?.model("counts"));
    recounts(link).words = Some(read.clone());
    Ok(read.words.clone())
}

/// How often the concordance would find a [phrase](Keyword::phrase). The text is read at most once for each.
pub fn phrase_count(link: &CorpusLink, phrase: &str, job: &Job) -> Result<u64> {
    if let Some(&count) = recounts(link).phrases.get(phrase) {
        return Ok(count);
    }
    let design = &link.design;
    let keyword = Keyword::phrase(phrase)?;
    let matcher = Matcher::new(&keyword, &Tokeniser::new(design))?;
    let lists_every_token = design.stop_words.is_empty() && design.phrases.is_empty() && !design.content_words;
    let count = if lists_every_token && matcher.longest() == 1 {
        let words = every_word(link, job)?;
        words.ids().filter(|&id| matcher.is_whole_match(words.bytes(id))).filter_map(|id| words.frequency(id)).sum()
    } else {
        occurrences(link, &keyword, job)?
    };
    recounts(link).phrases.insert(phrase.into(), count);
    Ok(count)
}

/// A model with its text counted again, over the same words and contexts. `link` is its own, with another window.
///
/// The last table is kept for the next call.
pub fn with_window(model: &Model, link: &CorpusLink, job: &Job) -> Result<Model> {
    let kept = recounts(link).table.clone().filter(|kept| follows(kept, link));
    let table = match kept {
        Some(table) => table,
        None => {
            // The old table's memory is free for the new one.
            recounts(link).table = None;
            let corpus = read_again(link, Some(counted_words(model, &link.design)), job)?;
            Arc::new(corpus.model("counts").with_counts(corpus.count_what_fits(job)?))
        }
    };
    recounts(link).table = Some(table.clone());
    attach(model, &table)
}

/// The size of the vocabulary that a model's table was counted with. The rows of an attached table are other words.
fn counted_words(model: &Model, design: &Design) -> usize {
    match &model.counts {
        Some(counts) if design.sides == Sides::Apart => counts.contexts().len() / 2,
        Some(counts) => counts.contexts().len(),
        None => model.words.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::count;
    use crate::input::Source;

    fn counted(window: usize, sides: Sides) -> Model {
        let design = Design { window, sides, ..Design::default() };
        let counting = Counting { design, min_count: Some(2), ..Counting::default() };
        count(&[Source::held("text", "a b rare c a c b\nc odd b a a")], &counting, &Job::default()).unwrap()
    }

    #[test]
    fn another_window_gives_the_table_that_counting_with_it_would() {
        let rows = |model: &Model| -> Vec<Vec<_>> {
            model.words.ids().map(|word| model.counts.as_ref().unwrap().row(word).collect()).collect()
        };
        for sides in [Sides::Both, Sides::Apart] {
            let model = counted(5, sides);
            for window in [1, 2, 2, 1] {
                let mut link = model.corpus.clone().unwrap();
                link.design.window = window;
                let again = with_window(&model, &link, &Job::default()).unwrap();
                assert_eq!(rows(&again), rows(&counted(window, sides)));
            }
        }
    }

    #[test]
    fn every_word_includes_those_too_rare_for_the_model() {
        let words = every_word(&counted(5, Sides::Both).corpus.unwrap(), &Job::default()).unwrap();
        assert_eq!(words.frequencies().unwrap()[..], [4, 3, 3, 1, 1]);
    }
}
