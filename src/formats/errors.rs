//! The errors that several readers give.

use std::io;

use crate::error::{Error, ErrorKind};

/// The most names that a message lists.
const LISTED_NAMES: usize = 20;

pub fn cut_short() -> Error {
    io::Error::from(io::ErrorKind::UnexpectedEof).into()
}

pub fn bad_json(error: serde_json::Error) -> Error {
    if error.is_eof() {
        cut_short()
    } else {
        Error::new(format!("the JSON cannot be read: {error}")).hint("download or save it again")
    }
}

/// The error for a file that `--as` took for something that it is not.
pub fn is_not(what: &str) -> Error {
    Error::new(format!("this is not {what}")).hint("leave out --as to detect the format")
}

pub fn no_words() -> Error {
    Error::new("this is a matrix with no words").hint(
        "name a file with one word for each row, --vocab FILE, or a table, --meta FILE; --id row numbers the rows",
    )
}

/// The error for several things that could be read, or for a `--member` that names none of them.
pub fn choice(noun: &str, names: Vec<String>, wanted: Option<&str>) -> Error {
    let mut hint = format!(
        "choose one with MODEL#NAME, or for every model with --member NAME:\n{}",
        names[..names.len().min(LISTED_NAMES)].join("\n")
    );
    if names.len() > LISTED_NAMES {
        hint += &format!("\nand {} more", names.len() - LISTED_NAMES);
    }
    match wanted {
        Some(wanted) => Error::new(format!("there is no {noun} called {wanted}")).hint(hint),
        None => Error::of_kind(ErrorKind::Choice(names), format!("more than one {noun} here could be read")).hint(hint),
    }
}
