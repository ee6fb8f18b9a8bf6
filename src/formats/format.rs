//! A format's names.

use std::fmt::{self, Display};
use std::path::Path;

/// A kind of file that firth reads, such as [`Format::Npy`]. [`Format::ALL`] has every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
}

impl Format {
    /// The name that `--as` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What a report calls it.
    pub fn title(self) -> &'static str {
        self.title
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Whether a name ends in one of some extensions, in either letter case.
pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
