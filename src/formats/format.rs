//! A format's names.

use std::fmt::{self, Display};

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
