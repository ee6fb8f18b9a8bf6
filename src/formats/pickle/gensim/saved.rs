//! An object that gensim saved. Its large arrays are not in the pickle, but in files named after the way to them.

use crate::error::{At, Error, Result};
use crate::formats::pickle::item::Item;
use crate::formats::tensor::array::Array;
use crate::formats::tensor::matrix::Matrix;
use crate::input::{Source, zip};
use crate::job::Job;

#[derive(Clone)]
pub(super) struct Saved<'a> {
    pub object: Item<'a>,
    source: &'a Source,
    /// How the names of its side files start, such as `my.model.wv`.
    prefix: String,
}

impl<'a> Saved<'a> {
    pub fn new(object: Item<'a>, source: &'a Source) -> Self {
        Self { object, source, prefix: source.file_name() }
    }

    /// The first of some attributes that it has. Most have had several names.
    pub fn attribute(&self, names: &[&str]) -> Option<Item<'a>> {
        names.iter().find_map(|name| self.object.attribute(name))
    }

    /// The same for an attribute that is an object of gensim's too.
    pub fn part(&self, names: &[&str]) -> Option<Self> {
        names.iter().find_map(|name| {
            let object = self.object.attribute(name)?;
            Some(Self { object, source: self.source, prefix: format!("{}.{name}", self.prefix) })
        })
    }

    /// A setting that is a whole number or a truth value.
    pub fn count(&self, name: &str) -> Option<u64> {
        self.object.attribute(name)?.count()
    }

    /// The name of the side file that has an attribute, if one should and is not there.
    pub fn missing_file(&self, name: &str) -> Option<String> {
        (self.is_apart(name) && self.side_file(name).is_none()).then(|| {
            let is_packed = [".gz", ".bz2"].iter().any(|end| self.source.file_name().ends_with(end));
            format!("{}.{name}.{}", self.prefix, if is_packed { "npz" } else { "npy" })
        })
    }

    /// The first of some matrices that it has, in the pickle or beside it.
    pub fn matrix(&self, names: &[&str], job: &Job) -> Result<Option<Matrix>> {
        for name in names {
            if let Some(array) = self.object.attribute(name).and_then(Item::array) {
                return array.matrix(job).map(Some);
            }
            if let Some(missing) = self.missing_file(name) {
                return Err(Error::new(format!("its vectors are in {missing}, which is missing"))
                    .hint("copy that file beside it; if the model was renamed, its side files must be too"));
            }
            if let Some(file) = self.side_file(name).filter(|_| self.is_apart(name)) {
                return read_side_file(&file, job).at(&file).map(Some);
            }
        }
        Ok(None)
    }

    fn is_apart(&self, name: &str) -> bool {
        let apart = self.object.attribute("__numpys").and_then(Item::items);
        apart.is_some_and(|mut names| names.any(|other| other.text() == Some(name)))
    }

    fn side_file(&self, name: &str) -> Option<Source> {
        ["npy", "npz"].iter().find_map(|end| self.source.beside(&format!("{}.{name}.{end}", self.prefix)))
    }
}

/// Beside a compressed pickle, each array is alone in an `.npz`.
fn read_side_file(file: &Source, job: &Job) -> Result<Matrix> {
    file.path().map_or(Ok(()), |path| job.reads(path))?;
    let inner = zip::members(file)?.and_then(|members| members.into_iter().next()).map(Source::Member);
    Array::open(inner.as_ref().unwrap_or(file))?.matrix(job)
}
