//! Text or CoNLL-U → tokens → contexts → counts, and back from a count to the lines behind it.
//!
//! A corpus is read as *passages*: lines of prose, or sentences of CoNLL-U. No context reaches outside its passage,
//! except that a document holds many. Stop words are taken out before windows are drawn, while words too rare for
//! the vocabulary keep their places, so a count does not depend on where the vocabulary was cut.

mod attach;
mod blocks;
mod concordance;
mod conllu;
mod contexts;
mod count;
mod encoded;
mod files;
mod halves;
mod periods;
mod prune;
mod sentence;
mod tally;
#[cfg(test)]
mod tests;
mod tokeniser;
mod verify;

pub use attach::attach;
pub use concordance::{Concordance, ConcordanceLine, Extent, concordance};
pub use contexts::{Side, WindowToken, window};
pub use count::count;
pub use encoded::{Corpus, Counting, Slot};
pub use files::sources;
pub use periods::{Division, Period, periods};
pub use sentence::Sentence;
pub use tokeniser::Tokeniser;
