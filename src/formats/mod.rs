//! Bytes to a [`Model`](crate::model::Model) and back.
//!
//! Each format is declared once, by a `FormatSpec` beside its reader. `registry.rs` lists them, and detection,
//! `--as`, saving and help all go by that list. A reader imports nothing that imports it.

mod archive;
mod binary;
mod collection;
mod cursor;
mod detect;
mod errors;
mod folder;
mod format;
pub mod limits;
mod native;
mod options;
mod pickle;
mod read;
mod reading;
mod refusal;
mod registry;
mod rows;
mod spec;
pub(crate) mod tensor;
#[cfg(test)]
mod tests;
mod text;
mod vocab;
mod write;

pub use self::collection::arrow::damage::is_decoding;
pub use self::collection::join::join_meta;
pub use self::collection::side_table::{is_table, read_table, read_table_source};
pub(crate) use self::errors::bad_json;
pub(crate) use self::folder::{is_named_as_model, named_entry};
pub use self::format::Format;
pub use self::options::{ReadOptions, UsedOptions};
#[cfg(feature = "contextual")]
pub(crate) use self::pickle::gensim::SIDE_FILES as GENSIM_SIDE_FILES;
pub use self::read::{Content, read, read_source};
pub use self::reading::UNTIED_HEAD;
pub use self::spec::Precision;
#[cfg(feature = "contextual")]
pub(crate) use self::vocab::scheme::scheme_of;
pub use self::write::atomic::AtomicFile;
pub use self::write::destination::Destination;
