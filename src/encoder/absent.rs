//! What stands in for the network and the hub in a build without them.

pub(super) mod bert {
    use std::path::Path;

    use crate::encoder::config::Config;
    use crate::error::Result;
    use crate::job::Job;
    use crate::model::Vectors;

    pub enum Bert {}

    impl Bert {
        pub fn load(_: &Path, _: &Config, _: std::sync::Arc<Vectors>) -> Result<Self> {
            Err(crate::encoder::feature::missing_feature())
        }

        pub fn run(&self, _: &[&[crate::model::WordId]], _: usize, _: &Job, _: impl FnMut(&[f32])) -> Result<()> {
            match *self {}
        }
    }
}

/// The model hub, which this build cannot reach.
pub mod hub {
    use std::path::PathBuf;

    use crate::error::Result;
    use crate::formats::ReadOptions;
    use crate::job::Job;

    /// Says what is missing.
    pub fn fetch(name: &str, _: &ReadOptions, _: &Job) -> Result<PathBuf> {
        cached(name)
    }

    /// Says what is missing.
    pub fn cached(_: &str) -> Result<PathBuf> {
        Err(crate::encoder::feature::missing_feature())
    }
}
