//! Tables whose rows have an id, a text, other columns and perhaps a vector.
//!
//! Each reader gives a [`Table`](table::Table) of typed columns and, apart from it, the
//! [vectors](gather::Gathered). What the columns are for is then decided in one place, [`roles`].

pub mod arrow;
pub mod delimited;
pub mod gather;
pub mod headings;
mod ids;
pub mod join;
pub mod json;
mod labels;
pub mod matrix_rows;
mod roles;
pub mod side_table;
mod table;
pub mod vector_column;
pub mod write;
