//! Encoders, which give a vector to a word in its sentence or to a whole text, and the hub that they come from.
//!
//! Tokenizers and downloading need the cargo feature `contextual`. Without it, `absent` stands in for both.

#[cfg(not(feature = "contextual"))]
mod absent;
pub mod checkpoint;
pub mod config;
mod feature;
mod fit;
#[cfg(feature = "contextual")]
pub mod hub;
pub mod lines;
mod loaded;
mod network;
pub mod passages;
mod piece;
mod sentence;
mod splitter;
#[cfg(test)]
#[cfg(feature = "contextual")]
pub(crate) mod testing;
#[cfg(test)]
#[cfg(feature = "contextual")]
mod tests;
pub mod texts;
#[cfg(feature = "contextual")]
mod tokenizer;
mod words;

#[cfg(not(feature = "contextual"))]
pub use self::absent::hub;
#[cfg(not(feature = "contextual"))]
use self::absent::tokenizer;
pub use self::config::{SUGGESTED, SUGGESTED_SIZE};
pub use self::feature::need_feature;
pub use self::fit::Fit;
pub use self::loaded::Encoder;
pub use self::splitter::LazyTokenizer;
pub use self::words::Occurrence;
