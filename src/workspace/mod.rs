//! The models that are open, by name, and how a name on the command line becomes one.

mod content;
mod entry;
mod follow;
mod models;
mod open;
pub mod samples;
mod series;
mod spec;
mod texts;

pub use self::entry::{Entry, Origin, SeriesId};
pub use self::follow::{Arrival, Checkpoints, Follower, Said};
pub use self::models::Workspace;
pub use self::open::open;
pub(crate) use self::open::sample_periods;
pub use self::spec::ModelSpec;
pub use self::texts::texts;
