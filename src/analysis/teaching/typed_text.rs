//! A few sentences typed into a command, to be worked through a token at a time.

use crate::corpus;
use crate::error::{Error, Result};
use crate::text;

/// The most characters in such a text.
pub const MAX_CHARACTERS: usize = 2000;

/// Fails if a text is too long to be worked through.
pub fn check_length(typed: &str) -> Result<()> {
    if typed.chars().count() > MAX_CHARACTERS {
        let message = format!("this takes a text of at most {} characters", text::thousands(MAX_CHARACTERS));
        return Err(Error::new(message).hint("give it a few sentences; `count` and `train` take a whole corpus"));
    }
    Ok(())
}

/// The sentences of a text, as `--sentences` finds them.
pub fn sentences(typed: &str) -> Result<Vec<&str>> {
    check_length(typed)?;
    let sentences = typed.lines().flat_map(|line| corpus::sentences(line.as_bytes()));
    Ok(sentences.flat_map(str::from_utf8).map(str::trim).filter(|sentence| !sentence.is_empty()).collect())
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
