//! A few sentences typed into a command, to be worked through a token at a time.

use crate::error::{Error, Result};
use crate::text;

/// The most characters in such a text.
pub const MAX_CHARACTERS: usize = 2000;

/// The sentences of a text. One ends at a line end, or at `.`, `!` or `?` before white space.
pub fn sentences(typed: &str) -> Result<Vec<&str>> {
    if typed.chars().count() > MAX_CHARACTERS {
        let message = format!("this takes a text of at most {} characters", text::thousands(MAX_CHARACTERS));
        return Err(Error::new(message).hint("give it a few sentences; `count` and `train` take a whole corpus"));
    }
    let mut has_ended = false;
    let is_break = |c: char| {
        let is_break = c == '\n' || (has_ended && c.is_whitespace());
        has_ended = ".!?".contains(c) || (has_ended && "\"'”’)".contains(c));
        is_break
    };
    Ok(typed.split(is_break).map(str::trim).filter(|sentence| !sentence.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_stop_ends_a_sentence_only_before_a_space() {
        assert_eq!(sentences("pi is 3.14. \"is it?\"  yes\nno").unwrap(), ["pi is 3.14.", "\"is it?\"", "yes", "no"]);
        assert!(sentences(&"a ".repeat(MAX_CHARACTERS)).is_err());
    }
}
