//! A static model, such as model2vec's: a vector for each token, and no layer above them.

use std::path::Path;
use std::sync::Arc;

use super::{Network, Shape};
use crate::error::{Error, Result};
use crate::formats::{self, Content, ReadOptions};
use crate::job::Job;
use crate::model::{Vectors, WordId};

pub struct Table(Arc<Vectors>);

impl Table {
    /// Reads the file as any table of tokens is read, which undoes model2vec's sharing and weighting of rows.
    pub fn load(path: &Path, job: &Job) -> Result<Self> {
        match formats::read(path, &ReadOptions::default(), job)? {
            Content::Model { model, .. } => Ok(Self(model.need_vectors()?.clone())),
            _ => Err(Error::new("this is not a table of tokens")),
        }
    }
}

impl Network for Table {
    fn shape(&self) -> Shape {
        Shape { tokens: self.0.len(), width: self.0.dimensions(), depth: 0, positions: usize::MAX }
    }

    fn run(&self, texts: &[&[u32]], _: usize, _: &Job, each: &mut dyn FnMut(&[f32])) -> Result<()> {
        let mut states = Vec::new();
        for &token in texts.iter().copied().flatten() {
            states.extend_from_slice(&self.0.row(WordId(token)));
        }
        each(&states);
        Ok(())
    }
}
