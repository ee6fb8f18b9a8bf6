//! Naming a group by its members: those that are near its middle, far from the other groups', and frequent.

use rayon::prelude::*;

use super::{choose, is_empty_word};
use crate::analysis::batch::Batch;
use crate::math::spacing::evenly;
use crate::math::stats;
use crate::model::{Name, Scheme, Space, Vocabulary, WordId};
use crate::text;

/// How many of a group's first rows may name it, and as many again of its first whole words.
const CANDIDATES: usize = 150;
/// How many rows stand for a group, or for all the groups.
const SAMPLE: usize = 256;
/// How much a candidate's nearness to all the groups counts against it.
const CONTRAST: f32 = 0.5;
/// What an e-fold of its rank in the group costs a candidate, in standard deviations of centrality.
const RARITY: f64 = 0.7;
/// What it costs to be a piece, a number or a sign in a group of whole words. Among its own kind it costs nothing.
const ODDITY: f64 = 5.0;
/// How many of the best candidates the terms are chosen from.
const SHORTLIST: usize = 12;
/// The most cells of a member that go into a name.
const TERM_CELLS: usize = 32;
/// In any language, so many of a large vocabulary's first words are taken for function words.
const FUNCTION_WORDS: usize = 40;

/// Whether a row is the likes of "of" and "having".
pub fn is_function_word(words: &Vocabulary, id: WordId) -> bool {
    let is_ranked = words.len() >= 100 * FUNCTION_WORDS && !words.scheme().is_tokenizer() && !words.is_collection();
    is_ranked && id.row() < FUNCTION_WORDS || is_empty_word(&words.text(id).trim().to_lowercase())
}

/// Whether a row is a word of three letters or more, and no piece of one, number or code.
fn is_whole_word(words: &Vocabulary, id: WordId) -> bool {
    let text = words.text(id);
    let is_piece = words.scheme().marks_word_starts() && !text.starts_with(' ');
    let text = text.trim_start();
    let is_spelt = text.chars().all(|letter| letter.is_alphabetic() || " _-".contains(letter));
    !is_piece && is_spelt && text::width(text) >= 3 && !text.ends_with(Scheme::CONTINUES)
}

/// Names each part. With `by_frequency`, earlier rows are preferred, since in most models of words they are more
/// frequent.
pub fn name(space: &Space, parts: &[Vec<WordId>], whole: &Name, by_frequency: bool) -> Vec<Name> {
    let share = SAMPLE.div_ceil(parts.len());
    let everyone = Batch::new(space, &parts.iter().flat_map(|part| evenly(part, share)).collect::<Vec<_>>());
    let contrast = if parts.len() > 1 { CONTRAST } else { 0.0 };
    let name = |part: &Vec<WordId>| {
        let words = space.words();
        let candidates = if by_frequency { first_rows(words, part) } else { evenly(part, CANDIDATES) };
        let batch = Batch::new(space, &candidates);
        let sample = evenly(part, SAMPLE);
        let whole_words = sample.iter().filter(|&&id| by_frequency && is_whole_word(words, id)).count();
        let oddity = ODDITY * whole_words as f64 / sample.len() as f64;
        let own = batch.mean_cosines(&Batch::new(space, &sample));
        let centrality: Vec<f64> =
            own.iter().zip(batch.mean_cosines(&everyone)).map(|(own, all)| f64::from(own - contrast * all)).collect();
        let spread = stats::standard_deviation(&centrality).max(0.01);
        let score = |(&id, centrality): (&WordId, &f64)| {
            let rarity = if by_frequency { rarity(part, id) } else { 0.0 };
            let oddity = if oddity == 0.0 || is_whole_word(words, id) { 0.0 } else { oddity };
            (centrality / spread - rarity - oddity, id)
        };
        let mut ranked: Vec<(f64, WordId)> = candidates.iter().zip(&centrality).map(score).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Vec<WordId> = ranked.iter().map(|candidate| candidate.1).collect();
        if by_frequency && best.iter().any(|&id| !is_function_word(words, id)) {
            best.retain(|&id| !is_function_word(words, id));
        }
        best.truncate(SHORTLIST);
        let terms = choose(best.iter().map(|&id| term(words, id)).collect(), whole);
        let example = best.iter().copied().find(|&id| terms.first() == Some(&term(words, id)));
        Name { terms, example }
    };
    parts.par_iter().map(name).collect()
}

fn first_rows(words: &Vocabulary, part: &[WordId]) -> Vec<WordId> {
    let (first, rest) = part.split_at(part.len().min(CANDIDATES));
    let whole_words = rest.iter().take(20 * CANDIDATES).filter(|&&id| is_whole_word(words, id)).take(CANDIDATES);
    first.iter().chain(whole_words).copied().collect()
}

/// What a member loses as a name for being rare, in standard deviations of centrality.
fn rarity(part: &[WordId], id: WordId) -> f64 {
    let rank = part.partition_point(|&other| other < id);
    RARITY * (2.0 + rank as f64).ln()
}

fn term(words: &Vocabulary, id: WordId) -> String {
    let text = words.text(id);
    if text.trim().is_empty() { text::show(&text) } else { text::truncate(text.trim(), TERM_CELLS).into() }
}
