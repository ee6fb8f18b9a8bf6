//! NumPy's arrays and scalars, as they are pickled.

use std::borrow::Cow;

use super::errors::past_limit;
use super::item::Item;
use super::literal;
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::tensor::array::{self, Array};
use crate::formats::tensor::named::Store;

/// How many times its own size a pickle may come to, by referring to one string or array again and again.
const EXPANSION: usize = 64;

fn expands_too_far() -> Error {
    past_limit(format!("repeats itself to over {EXPANSION} times its size"))
}

/// What the pickle of an array says.
struct Parts<'a> {
    shape: Item<'a>,
    dtype: Item<'a>,
    is_column_major: bool,
    /// Bytes, or a list of Python objects.
    data: Item<'a>,
}

impl<'a> Item<'a> {
    /// The last part of its maker's name, if that is of NumPy's, whose modules have moved between versions.
    fn numpy_maker(self) -> Option<&'a str> {
        self.maker()?.strip_prefix("numpy.")?.rsplit('.').next()
    }

    /// A dtype's name, such as `<f4`.
    fn descr(self) -> Option<String> {
        self.numpy_maker().filter(|&maker| maker == "dtype")?;
        let kind = self.arguments()?.at(0)?.text()?;
        let order = self.state()?.at(1)?.text()?;
        Some(if kind.starts_with('O') { "|O".into() } else { format!("{order}{kind}") })
    }

    fn parts(self) -> Option<Parts<'a>> {
        match self.numpy_maker()? {
            "_reconstruct" => {
                let state = self.state()?;
                let is_column_major = state.at(3)?.count()? != 0;
                Some(Parts { shape: state.at(1)?, dtype: state.at(2)?, is_column_major, data: state.at(4)? })
            }
            // Protocol 5.
            "_frombuffer" => {
                let arguments = self.arguments()?;
                let order = arguments.at(3)?.text().filter(|order| ["C", "F"].contains(order))?;
                let is_column_major = order == "F";
                Some(Parts {
                    shape: arguments.at(2)?,
                    dtype: arguments.at(1)?,
                    is_column_major,
                    data: arguments.at(0)?,
                })
            }
            _ => None,
        }
    }

    /// An array of numbers or of strings of one length, where it lies.
    pub fn array(self) -> Option<Array> {
        let Parts { shape, dtype, is_column_major, data } = self.parts()?;
        Some(Array::new(&dtype.descr()?, shape.counts()?, is_column_major, Store::Mapped(data.shared_bytes()?), 0))
    }

    /// The list inside an array of Python objects that has one axis or none; or else this very value.
    pub fn unwrapped(self) -> Self {
        let Some(parts) = self.parts().filter(|parts| parts.data.items().is_some()) else { return self };
        match parts.shape.counts().as_deref() {
            Some([]) => parts.data.at(0).unwrap_or(self),
            Some([_]) => parts.data,
            _ => self,
        }
    }

    /// A scalar's type and its bytes.
    fn scalar(self) -> Option<(&'a str, &'a [u8])> {
        self.numpy_maker().filter(|&maker| maker == "scalar")?;
        let dtype = self.arguments()?.at(0)?;
        dtype.state()?.at(1)?.text().filter(|&order| order != ">")?;
        Some((dtype.arguments()?.at(0)?.text()?, self.arguments()?.at(1)?.bytes()?))
    }

    pub(super) fn numpy_integer(self) -> Option<i64> {
        let (kind, bytes) = self.scalar()?;
        let signed = literal::signed(bytes)?;
        match kind {
            "i1" | "i2" | "i4" | "i8" | "u8" | "b1" => Some(signed),
            "u1" => Some((signed as u8).into()),
            "u2" => Some((signed as u16).into()),
            "u4" => Some((signed as u32).into()),
            _ => None,
        }
    }

    pub(super) fn numpy_float(self) -> Option<f64> {
        match self.scalar()? {
            ("f4", bytes) => Some(f32::from_le_bytes(bytes.try_into().ok()?).into()),
            ("f8", bytes) => Some(f64::from_le_bytes(bytes.try_into().ok()?)),
            _ => None,
        }
    }

    /// A string of Python's or of NumPy's.
    pub fn word(self) -> Option<Cow<'a, [u8]>> {
        self.bytes().map(Cow::from).or_else(|| match self.scalar()? {
            (kind, bytes) if kind.starts_with('U') => Some(array::from_utf32(bytes).into()),
            (kind, bytes) if kind.starts_with('S') => Some(bytes.into()),
            _ => None,
        })
    }

    /// A string, or a whole number as its digits: what may name a row.
    pub fn key(self) -> Option<Cow<'a, [u8]>> {
        self.word().or_else(|| Some(self.integer()?.to_string().into_bytes().into()))
    }
}

/// What may still be copied out of a pickle.
pub(super) struct Allowance(usize);

impl Allowance {
    pub fn of(item: Item) -> Self {
        Self(item.pickle.file.len().saturating_mul(EXPANSION))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(expands_too_far)?;
        Ok(())
    }

    /// Copies some words, if all of them are words.
    pub fn words<'a>(&mut self, words: impl Iterator<Item = Option<Cow<'a, [u8]>>>) -> Result<Option<Vec<Vec<u8>>>> {
        let mut all = Vec::new();
        for word in words {
            let Some(word) = word else { return Ok(None) };
            if word.len() > limits::WORD_BYTES {
                return Err(limits::word_too_long());
            }
            self.spend(word.len() + 1)?;
            all.push(word.into_owned());
        }
        Ok(Some(all))
    }
}
