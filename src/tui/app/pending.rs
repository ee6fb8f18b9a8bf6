//! Commands that wait their turn.

use std::path::PathBuf;

use crate::query::line::CommandLine;

/// Who gave a command.
pub enum Author {
    User,
    /// A lesson. It asks before it writes, downloads, or opens one of these files outside its folder.
    Lesson {
        outside: Vec<PathBuf>,
    },
}

/// A command that waits for the one before it.
pub struct Pending {
    pub line: CommandLine,
    pub author: Author,
}
