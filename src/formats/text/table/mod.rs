//! Tables of numbers: which separator they use, where their labels and numbers are, and how those are written.

mod cell;
mod layout;
pub mod separator;

pub use self::cell::{is_blank, read_list};
pub use self::layout::{SheetLayout, Values, is_total_name};
