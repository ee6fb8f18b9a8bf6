//! Parquet and Arrow's own files, which both decode to batches of Arrow's arrays.

mod cells;
pub mod damage;
pub mod folder;
pub mod ipc;
mod layout;
mod leaves;
mod pandas;
pub mod parquet;
mod row_groups;
mod shard;
