//! A pickle of plain containers: a map from word to vector, or a matrix with or without its words.

use super::contents;
use super::item::Item;
use super::numpy::Allowance;
use super::parsed::{Pickle, has_signature};
use crate::error::{Error, Result};
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::checkpoint;
use crate::formats::text::number::excerpt;
use crate::job::Job;

pub const SPEC: FormatSpec = FormatSpec {
    name: "pickle",
    title: "Python pickle",
    extensions: &["pkl", "pickle"],
    sniff: &[Sniff::Signature(|head| has_signature(&head.bytes))],
    read: Some(read),
    write: None,
};

fn read(reading: &Reading) -> Result<Loaded> {
    let file = reading.source.unpacked(reading.job)?;
    let pickle = Pickle::read(&file, 0, reading.job).map_err(|error| {
        if memchr::memmem::find(&reading.head.bytes, b"joblib.numpy_pickle").is_none() {
            return error;
        }
        Error::new("joblib wrote this, with its arrays outside the pickle").hint("save it with pickle.dump or np.savez")
    })?;
    read_parsed(&pickle, reading)
}

/// The model in a pickle that has been parsed, such as the one in a NumPy array of objects.
pub fn read_parsed(pickle: &Pickle, reading: &Reading) -> Result<Loaded> {
    let root = pickle.root().unwrapped();
    if root.entries().next().is_some() && root.entries().all(|(_, value)| length(value).is_some()) {
        return read_map(root, reading);
    }
    let tensors = contents::of(pickle, &|_| None, reading.job)?;
    if tensors.matrix_names().next().is_some() {
        return checkpoint::read_whole(reading, SPEC.title, tensors);
    }
    Err(match pickle.unknown_names() {
        Some(_) if root.maker().is_some_and(|maker| maker.starts_with("pandas.")) => {
            Error::new("this is a pickle of pandas', which firth does not read").hint("save the table with to_csv")
        }
        Some(names) => {
            Error::new(format!("the pickle has no vectors that firth knows, and nothing was run of: {names}"))
                .hint("it should hold a map from word to vector, or a matrix")
        }
        None if !tensors.word_lists.is_empty() => Error::new("the pickle has words but no matrix of vectors")
            .hint("open their matrix, such as 1990-w.npy for 1990-vocab.pkl; if need be, add this with --vocab"),
        None => Error::new("the pickle has no vectors").hint("it should hold a map from word to vector, or a matrix"),
    })
}

/// How many numbers a value has, if it looks like a vector.
fn length(value: Item) -> Option<usize> {
    match value.array() {
        Some(array) if array.holds_strings() => None,
        Some(array) => match array.tensor.shape[..] {
            [length] => length.try_into().ok(),
            _ => None,
        },
        None => value.at(0)?.number().and(value.items()).map(|items| items.len()),
    }
}

fn read_map(map: Item, &Reading { options, job, .. }: &Reading) -> Result<Loaded> {
    let dimensions = map.entries().next().and_then(|(_, first)| length(first)).unwrap_or(0);
    let mut rows = Rows::new(dimensions, options)?;
    let mut allowance = Allowance::of(map);
    let mut vector = vec![0.0; dimensions];
    for (key, value) in map.entries() {
        if rows.is_full() {
            break;
        }
        job.check()?;
        let word = key.key().ok_or_else(|| Error::new("a key of the map is neither a word nor a whole number"))?;
        allowance.spend(word.len() + dimensions)?;
        if length(value) != Some(dimensions) || !fill(value, &mut vector, job)? {
            let error = Error::new(format!("the vector of {} is not of {dimensions} numbers", excerpt(&word)));
            return Err(error.hint("every value of the map must be as long as the first"));
        }
        rows.push(&word, &vector)?;
    }
    rows.finish(SPEC.title, map.pickle.note_of_skipped().into_iter().collect())
}

/// Copies an array or a list, and says whether all of it was numbers.
fn fill(value: Item, vector: &mut [f32], job: &Job) -> Result<bool> {
    if let Some(mut array) = value.array() {
        array.tensor.shape.insert(0, 1);
        array.matrix(job)?.read_row(0, vector);
        return Ok(true);
    }
    let mut pairs = vector.iter_mut().zip(value.items().into_iter().flatten());
    Ok(pairs.all(|(out, item)| item.number().map(|number| *out = number as f32).is_some()))
}
