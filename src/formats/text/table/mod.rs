//! Tables of numbers: which separator they use, where their labels and numbers are, and how those are written.

pub mod cell;
mod header;
mod layout;
pub mod separator;

pub use self::cell::is_blank;
pub use self::layout::{SheetLayout, Values, is_total_name, vector_run};
