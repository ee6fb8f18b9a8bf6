//! Words in context: transformer encoders, and the hub that they come from.
//!
//! Running an encoder and downloading need the cargo feature `contextual`. Without it, `absent` stands in for both.

#[cfg(not(feature = "contextual"))]
mod absent;
#[cfg(feature = "contextual")]
mod bert;
pub mod config;
mod feature;
#[cfg(feature = "contextual")]
pub mod hub;
pub mod lines;
pub mod passages;
mod pipeline;
#[cfg(test)]
#[cfg(feature = "contextual")]
pub(crate) mod testing;
#[cfg(test)]
#[cfg(feature = "contextual")]
mod tests;
#[cfg(feature = "contextual")]
mod weights;
mod wordpiece;

#[cfg(not(feature = "contextual"))]
use self::absent::bert;
#[cfg(not(feature = "contextual"))]
pub use self::absent::hub;
pub use self::config::{SUGGESTED, SUGGESTED_SIZE};
pub use self::feature::need_feature;
pub use self::pipeline::{Encoder, Occurrence};
