//! Text or CoNLL-U → tokens → contexts → counts, and back from a count to the lines behind it.
//!
//! A corpus is read as *passages*: lines or paragraphs of prose, or sentences. No context reaches outside its
//! passage, except that a document holds many.
//! Stop words are taken out before windows are drawn, while words too rare for
//! the vocabulary keep their places, so a count does not depend on where the vocabulary was cut.

mod attach;
mod blocks;
mod concordance;
mod conllu;
mod contexts;
mod count;
mod encoded;
mod files;
mod find_phrases;
mod fixed_regex;
mod halves;
mod keyword;
mod periods;
mod phrases;
mod prune;
mod reading;
mod recount;
mod resample;
mod sentence;
mod sentence_ends;
mod spelling;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tokeniser;
mod verify;
mod words;
mod years;

pub use attach::attach;
pub use blocks::typed_passages;
pub use concordance::{Concordance, ConcordanceLine, Extent, LineOrder, concordance};
pub use contexts::{Side, WindowToken, window};
pub use count::count;
pub use encoded::{Corpus, Counting, Slot};
pub use files::sources;
pub use find_phrases::{PhraseSearch, Phrasing};
pub use keyword::Keyword;
pub use periods::{Amount, Division, Period, WhichYear, periods_by_column, periods_by_path};
pub(crate) use reading::Dialect;
pub use reading::holds_documents;
pub use recount::{every_word, phrase_count, with_window};
pub use resample::{Bootstrap, Resampled};
pub use sentence::Sentence;
pub use sentence_ends::sentences;
use summary::Summary;
pub use summary::merge_notes_on_reading;
pub use tokeniser::Tokeniser;
