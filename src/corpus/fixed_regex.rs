//! Regular expressions that are fixed in the source.

use std::sync::OnceLock;

use regex::bytes::Regex;

/// An expression over bytes that is compiled when it is first needed.
pub(super) struct FixedRegex {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl FixedRegex {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl std::ops::Deref for FixedRegex {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(self.source).expect("a fixed expression is valid"))
    }
}
