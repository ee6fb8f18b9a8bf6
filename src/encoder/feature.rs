//! Whether this build has encoders and the hub.

use crate::error::{Error, Result};

/// Fails if this build cannot run encoders or download.
pub fn need_feature() -> Result<()> {
    if cfg!(feature = "contextual") { Ok(()) } else { Err(missing_feature()) }
}

pub(super) fn missing_feature() -> Error {
    Error::new("this firth was built without the `contextual` feature, which encoders and hf: models need")
        .hint("build it again with --features contextual")
}
