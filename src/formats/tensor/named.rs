//! A file's tensors by name, whatever its format. Listing them reads only the file's header.

use std::collections::BTreeMap;

use super::element::Element;
use super::matrix::{Matrix, Strides};
use crate::buffer::Bytes;
use crate::error::Result;
use crate::formats::errors::cut_short;
use crate::formats::vocab::labels::WordList;
use crate::input::Source;
use crate::job::Job;

/// What holds a tensor's numbers.
#[derive(Clone)]
pub enum Store {
    /// A file that is mapped already.
    Mapped(Bytes),
    /// A file that may have to be unpacked, which is put off until the tensor is wanted.
    Unread(Source),
}

/// A tensor whose numbers have not been looked at.
#[derive(Clone)]
pub struct Tensor {
    pub shape: Vec<u64>,
    /// Its type of number, or why that cannot be read. That is no fault in a tensor which nobody asks for.
    pub element: Result<Element>,
    /// `None` if its rows follow one another.
    pub strides: Option<Strides>,
    pub store: Store,
    /// The byte of the store at which its numbers start.
    pub start: u64,
}

impl Tensor {
    pub fn is_matrix(&self) -> bool {
        self.shape.len() == 2
    }

    /// Whether another is a second name for the very same numbers, as a tied table is in a PyTorch file.
    pub fn is_tied_to(&self, other: &Self) -> bool {
        let (Store::Mapped(own), Store::Mapped(others)) = (&self.store, &other.store) else { return false };
        std::ptr::eq(own.as_ptr(), others.as_ptr())
            && (self.start, &self.shape, self.strides) == (other.start, &other.shape, other.strides)
    }

    /// The bytes from its first number to the end of its store.
    pub fn bytes(&self, job: &Job) -> Result<Bytes> {
        let store = match &self.store {
            Store::Mapped(bytes) => bytes.clone(),
            Store::Unread(source) => source.unpacked(job)?,
        };
        usize::try_from(self.start).ok().and_then(|start| store.slice(start..store.len())).ok_or_else(cut_short)
    }

    /// The tensor with its first axis as the rows. A list is one column, and a scalar is one cell.
    pub fn matrix(&self, job: &Job) -> Result<Matrix> {
        let element = self.element.clone()?;
        let rows = self.shape.first().copied().unwrap_or(1);
        let columns = self.shape.iter().skip(1).fold(1, |product: u64, &length| product.saturating_mul(length));
        let bytes = self.bytes(job)?;
        match self.strides {
            Some(strides) => Matrix::strided(&bytes, element, rows, columns, strides),
            None => Matrix::new(&bytes, element, rows, columns),
        }
    }
}

/// The tensors of one file.
#[derive(Default)]
pub struct Tensors {
    /// The names in the order of the file.
    names: Vec<String>,
    by_name: BTreeMap<String, Tensor>,
    /// Other names for tensors that are stored only once, each with the name that it is stored under.
    pub aliases: BTreeMap<String, String>,
    /// The lists of strings that the file has besides, as a pickle may.
    pub word_lists: Vec<WordList>,
    /// What the user should know of how the file was read.
    pub notes: Vec<String>,
}

impl Tensors {
    /// Adds a tensor, unless its name is taken.
    pub fn add(&mut self, name: String, tensor: Tensor) {
        if !self.by_name.contains_key(&name) {
            self.names.push(name.clone());
            self.by_name.insert(name, tensor);
        }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn get(&self, name: &str) -> Option<&Tensor> {
        self.by_name.get(name)
    }

    /// Every tensor with its name, in the order of the file.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Tensor)> {
        self.names.iter().map(|name| (name.as_str(), &self.by_name[name]))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The names of the tensors that have two axes.
    pub fn matrix_names(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|(_, tensor)| tensor.is_matrix()).map(|(name, _)| name)
    }
}
