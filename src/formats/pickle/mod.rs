//! Python's pickles, read as data.
//!
//! A pickle is a program that builds a value by calling whatever it names. Here a call is only written down, as an
//! object with the name and the arguments, and the readers look among those for the containers and arrays that they know.

mod contents;
mod errors;
pub mod gensim;
mod item;
mod literal;
mod machine;
mod numpy;
mod opcode;
mod parsed;
pub mod plain;
pub mod torch;

pub use self::contents::{strings_of, word_lists};
pub use self::parsed::{Pickle, has_signature};
