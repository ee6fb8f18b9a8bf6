//! Counting in slow motion: a window part of the way along a short text.

use ndarray::Array2;

use super::typed_text;
use crate::corpus::{self, Sentence, WindowToken};
use crate::error::{Error, Result};
use crate::model::{Design, Vocabulary, VocabularyBuilder, WordId};

/// A window at one token, and all that has been counted up to and including it.
pub struct SlidingWindow {
    /// The text's words, in the order of their first appearance.
    pub words: Vocabulary,
    /// The tokens of each line, or of each sentence if the window stops at those.
    pub sentences: Vec<Vec<WordId>>,
    /// The target's place among all the tokens, from 0.
    pub at: usize,
    /// The target's sentence, and its position there.
    pub place: (usize, usize),
    /// The tokens in its window.
    pub window: Vec<WindowToken>,
    /// Words by contexts.
    pub counts: Array2<f64>,
}

impl SlidingWindow {
    /// Slides a window as far as the token `at`, or the last.
    pub fn to(text: &str, design: &Design, at: usize) -> Result<Self> {
        typed_text::check_length(text)?;
        let mut words = VocabularyBuilder::default();
        let tokens = |passage: &Sentence| passage.words().map(|word| words.insert(word).0).collect();
        let sentences: Vec<Vec<WordId>> = corpus::typed_passages(text, design)?.iter().map(tokens).collect();
        let places = sentences.iter().enumerate().flat_map(|(line, all)| (0..all.len()).map(move |at| (line, at)));
        let mut counts = Array2::zeros((words.len(), words.len()));
        let mut last = None;
        for (number, (line, position)) in (0..=at).zip(places) {
            let sentence = &sentences[line];
            let window: Vec<_> = corpus::window(design, position, sentence.len()).collect();
            for other in &window {
                counts[[sentence[position].row(), sentence[other.position].row()]] += other.weight;
            }
            last = Some((number, (line, position), window));
        }
        let (at, place, window) = last.ok_or_else(|| Error::new("the text has no words").hint("type a sentence"))?;
        Ok(Self { words: words.finish(), sentences, at, place, window, counts })
    }

    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.sentences.iter().map(Vec::len).sum()
    }

    /// The word in the middle of the window.
    pub fn target(&self) -> WordId {
        self.sentences[self.place.0][self.place.1]
    }

    /// Whether a word is in the window: its entry in the multi-hot vector.
    pub fn holds(&self, word: WordId) -> bool {
        self.window.iter().any(|other| self.sentences[self.place.0][other.position] == word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Counting;
    use crate::input::Source;
    use crate::job::Job;
    use crate::model::Distance;

    #[test]
    fn at_the_last_token_the_counts_are_those_of_the_corpus() {
        let text = "A b a. C d!\nd a b";
        for sentences in [false, true] {
            let design = Design { window: 2, distance: Distance::Linear, sentences, ..Design::default() };
            let slid = SlidingWindow::to(text, &design, usize::MAX).unwrap();
            let counting = Counting { design, ..Counting::default() };
            let model = corpus::count(&[Source::held("text", text)], &counting, &Job::default()).unwrap();
            let id = |row| model.words.get(slid.words.bytes(WordId::from_row(row))).unwrap();
            for ((word, context), &count) in slid.counts.indexed_iter() {
                assert_eq!(model.need_counts().unwrap().count(id(word), id(context)), Some(count));
            }
            assert_eq!((slid.at, slid.tokens(), slid.sentences.len()), (7, 8, 2 + usize::from(sentences)));
        }
    }
}
