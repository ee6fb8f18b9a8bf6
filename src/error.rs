//! The one error type: what failed, where, and what to try.

use std::fmt::{self, Display};
use std::io;

use crate::text;

/// The result of anything in firth that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of failure that callers treat differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A word is not in the model, or nothing matched.
    NotFound,
    /// The model lacks a part that the job needs, such as counts. The hint says how to supply it.
    MissingPart,
    /// An archive or checkpoint holds several tables; these are their names.
    Choice(Vec<String>),
    /// The job needs more memory than there is.
    OutOfMemory,
    /// The job was cancelled.
    Cancelled,
    /// Anything else.
    Other,
}

/// A failure, in words meant for the user.
///
/// Its parts may quote untrusted text; `Display` and the accessors escape it for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    // Boxed, since every `Result` is as large as this.
    place: Option<Box<str>>,
    hint: Option<Box<str>>,
    correction: Option<Box<str>>,
}

impl Error {
    /// The error for a user's regular expression that does not compile.
    pub fn bad_regex(pattern: &str, error: &regex::Error) -> Self {
        let report = error.to_string();
        let cause = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Self::new(format!("bad regular expression `{}`: {cause}", crate::text::truncate(pattern, 40)))
            .hint("put \\ before a character to take it literally")
    }

    /// An error that says what failed: lower case, with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Other, message)
    }

    /// An error of a kind that callers single out.
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, place: None, message: message.into(), hint: None, correction: None }
    }

    /// Says where it happened. The first place given, which is the most precise, stays.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string().into());
        self
    }

    /// Puts a wider place before any that it has, such as the line of a lesson before a column of its expression.
    #[must_use]
    pub fn within(mut self, place: impl Display) -> Self {
        self.place = Some(self.place.map_or_else(|| place.to_string(), |inner| format!("{place}: {inner}")).into());
        self
    }

    /// Says on which line of which file it happened, counting from 1.
    #[must_use]
    pub fn at_line(self, file: impl Display, line: u64) -> Self {
        self.at(format_args!("{file}:{line}"))
    }

    /// Says what to try. The hint may have several lines.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into().into());
        self
    }

    /// Offers some text in place of all that was typed, and makes that the hint.
    #[must_use]
    pub(crate) fn offer(mut self, correction: impl Display) -> Self {
        self.correction = Some(correction.to_string().into());
        self.hint(format!("did you mean {correction}?"))
    }

    /// The text that is offered in place of what was typed. It is not escaped.
    pub fn correction(&self) -> Option<&str> {
        self.correction.as_deref()
    }

    /// The kind of failure.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// Where it happened and what failed, on one line.
    pub fn headline(&self) -> String {
        match &self.place {
            Some(place) => format!("{}: {}", text::escape(place), text::escape(&self.message)),
            None => text::escape(&self.message).into_owned(),
        }
    }

    /// The lines of the hint.
    pub fn advice(&self) -> impl Iterator<Item = String> {
        self.hint.iter().flat_map(|hint| hint.lines()).map(|line| text::escape(line).into_owned())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.advice().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Unwraps a firth error, such as a cancellation, that was wrapped to pass through a `Read` or `Write`.
        let error = match error.downcast::<Self>() {
            Ok(ours) => return ours,
            Err(error) => error,
        };
        match error.kind() {
            io::ErrorKind::NotFound => Self::new("no such file or folder").hint("check the name and the folder"),
            io::ErrorKind::UnexpectedEof => Self::new("the file is cut short").hint("download or copy it again"),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Adds a place to the error of any result that converts to ours.
pub trait At<T> {
    /// Says where it happened, unless the error already does.
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.into().at(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn says_where_what_and_what_to_try_as_plain_text() {
        let error = Error::new("bad word \x1b[2J").at_line("a.txt", 8).at("a.txt").hint("one\ntwo");
        assert_eq!(error.to_string(), "a.txt:8: bad word \\e[2J\n  one\n  two");
    }

    #[test]
    fn keeps_its_kind_through_io() {
        let error = Error::of_kind(ErrorKind::Cancelled, "cancelled");
        assert_eq!(Error::from(io::Error::from(error.clone())), error);
    }
}
