//! Words in context: transformer encoders, and the hub that they come from.
//!
//! Running an encoder and downloading need the cargo feature `contextual`. Without it, `absent` stands in for both.

#[cfg(not(feature = "contextual"))]
mod absent;
#[cfg(feature = "contextual")]
mod bert;
pub mod config;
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
pub use self::pipeline::{Encoder, Occurrence, Tokens};

use crate::error::{Error, Result};

/// The small encoder that is offered when none is open.
pub const SUGGESTED: &str = "hf:sentence-transformers/all-MiniLM-L6-v2";

/// The size of its download.
pub const SUGGESTED_SIZE: &str = "91 MB";

/// Fails if this build cannot run encoders or download.
pub fn need_feature() -> Result<()> {
    if cfg!(feature = "contextual") { Ok(()) } else { Err(missing_feature()) }
}

fn missing_feature() -> Error {
    Error::new("this firth was built without the `contextual` feature, which encoders and hf: models need")
        .hint("build it again with --features contextual")
}
