//! The prose among some files and folders, where models may lie too.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::corpus;
use crate::error::{Error, Result};
use crate::formats::{self, Content, ReadOptions};
use crate::input::Source;
use crate::job::Job;
use crate::text;

/// How many rows must read as numbers for a file to be a model.
const TRIED_ROWS: usize = 64;

/// How the name of a file of words ends, and how its matrix's does.
struct Pairing {
    words: &'static str,
    matrix: &'static str,
}

const PAIRINGS: [Pairing; 3] = [
    Pairing { words: ".vocab.txt", matrix: ".npy" },
    Pairing { words: "_metadata.tsv", matrix: ".tsv" },
    Pairing { words: "_metadata.tsv", matrix: "_tensor.tsv" },
];

/// The texts behind some paths, as [`corpus::sources`] finds them, without any models among them. A file that is
/// named alone is taken as it is.
pub fn texts(paths: &[PathBuf], job: &Job) -> Result<Vec<Source>> {
    let sources = corpus::sources(paths, job)?;
    if sources.len() == 1 && !paths[0].is_dir() { Ok(sources) } else { without_models(sources, job) }
}

/// The sources that are neither a model nor the words of one.
fn without_models(sources: Vec<Source>, job: &Job) -> Result<Vec<Source>> {
    let (models, texts): (Vec<_>, Vec<_>) =
        sources.into_par_iter().partition(|source| !job.is_cancelled() && is_part_of_model(source));
    job.check()?;
    match &models[..] {
        [] => {}
        [first, ..] if texts.is_empty() => {
            return Err(Error::new("this is a model, and there is no prose with it")
                .at(first)
                .hint("a corpus is prose, markup, CoNLL-U, or a table with text in its rows"));
        }
        [only] => job.note(format!("left out {only}, which holds numbers and not prose")),
        [first, ..] => {
            job.note(format!(
                "left out as models and not prose: {}, such as {first}",
                text::plural(models.len(), "file")
            ));
        }
    }
    Ok(texts)
}

fn is_part_of_model(source: &Source) -> bool {
    let name = source.file_name();
    let matrix = |ends: &Pairing| source.beside(&format!("{}{}", name.strip_suffix(ends.words)?, ends.matrix));
    source.path().is_some()
        && !corpus::holds_documents(source)
        && (is_model(source) || PAIRINGS.iter().filter_map(matrix).any(|matrix| is_model(&matrix)))
}

fn is_model(source: &Source) -> bool {
    let options = ReadOptions { first: Some(TRIED_ROWS), ..ReadOptions::default() };
    matches!(formats::read_source(source.clone(), &options, &Job::default()), Ok(Content::Model { .. }))
}
