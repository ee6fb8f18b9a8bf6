//! What stands in for the tokenizer and the hub in a build without them.

pub mod tokenizer {
    use std::path::Path;

    use crate::encoder::feature::missing_feature;
    use crate::encoder::piece::{Frame, Piece};
    use crate::error::Result;
    use crate::model::Label;

    /// A tokenizer, of which this build can have none.
    pub enum Tokenizer {}

    impl Tokenizer {
        pub fn read(_: &Path) -> Result<Self> {
            Err(missing_feature())
        }

        pub fn as_saved(_: &Path) -> Result<Self> {
            Err(missing_feature())
        }

        pub fn lower_casing(&self) -> Result<Self> {
            match *self {}
        }

        pub fn frame(&self) -> Result<Frame> {
            match *self {}
        }

        pub fn unknown(&self) -> Option<u32> {
            match *self {}
        }

        pub fn ids(&self, _: &str) -> Result<Vec<u32>> {
            match *self {}
        }

        pub fn pieces(&self, _: &str) -> Result<Vec<Piece>> {
            match *self {}
        }

        pub fn label(&self, _: u32) -> Label {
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
    pub fn need_modules(name: &str) -> Result<()> {
        cached(name).map(drop)
    }

    /// Says what is missing.
    pub fn cached(_: &str) -> Result<PathBuf> {
        Err(crate::encoder::feature::missing_feature())
    }
}
