//! Any number of texts as the rows of a model.

use super::loaded::{Embedded, Encoder};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::model::{Provenance, SpooledVectors, Vectors};
use crate::text;

/// How many texts for each thread are read before they are encoded, unless they come to so many bytes first.
const RUN_TEXTS: usize = 1024;
const RUN_BYTES: usize = 1 << 20;

/// A vector for each of some texts. The job advances by one for each.
///
/// Only a run of the texts is in memory at once. The vectors go to a temporary file, which is then mapped.
pub fn embed(
    mut texts: impl Iterator<Item = Result<String>>,
    encoder: &Encoder,
    prompt: &str,
    job: &Job,
) -> Result<Vectors> {
    let pipeline = encoder.pipeline()?;
    let mut spooled = SpooledVectors::new(pipeline.dimensions()).map_err(no_room)?;
    let mut long = Tally::default();
    let mut unread = Tally::default();
    while let run @ [_, ..] = &next_run(&mut texts)?[..] {
        let Embedded { vectors, cut } = encoder.embed(run, prompt, job)?;
        for ((text, vector), is_cut) in run.iter().zip(vectors.outer_iter()).zip(cut) {
            long.count_if(is_cut, text);
            unread.count_if(vector.iter().all(|&value| value == 0.0), text);
            spooled.push(vector.iter().copied()).map_err(no_room)?;
        }
    }
    if let Some(texts) = long.describe() {
        job.note(format!("read only {} tokens, the encoder's limit, of {texts}", text::thousands(pipeline.capacity())));
    }
    if let Some(texts) = unread.describe() {
        job.note(format!("the encoder knows no token, and so gives zeros, for {texts}"));
    }
    spooled.finish().map_err(no_room)
}

fn no_room(error: std::io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::new(format!("the vectors cannot be kept in {} while they are made: {error}", folder.display()))
        .hint("set TMPDIR to a folder that has room for them")
}

fn next_run(texts: &mut impl Iterator<Item = Result<String>>) -> Result<Vec<String>> {
    let threads = rayon::current_num_threads();
    let mut run = Vec::new();
    let mut bytes = 0;
    while run.len() < RUN_TEXTS * threads
        && bytes < RUN_BYTES * threads
        && let Some(text) = texts.next().transpose()?
    {
        bytes += text.len();
        run.push(text);
    }
    Ok(run)
}

/// How many texts something befell, and the start of the first.
#[derive(Default)]
struct Tally {
    count: usize,
    example: Option<String>,
}

impl Tally {
    fn count_if(&mut self, befell: bool, text: &str) {
        if befell {
            self.count += 1;
            self.example.get_or_insert_with(|| text::truncate(text, 40).into());
        }
    }

    fn describe(&self) -> Option<String> {
        Some(format!("{}, such as: {}", text::plural(self.count, "text"), self.example.as_ref()?))
    }
}

/// A provenance with how an encoder embeds, for people to read.
pub fn describe(provenance: Provenance, encoder: &Encoder, prompt: &str) -> Result<Provenance> {
    let pipeline = encoder.pipeline()?;
    let mut provenance = provenance.with("layer", encoder.depth()).with("pooling", pipeline.pooling());
    if pipeline.capacity() < usize::MAX {
        provenance = provenance.with("max_tokens", pipeline.capacity());
    }
    Ok(if prompt.is_empty() { provenance } else { provenance.with("prompt", format!("\"{prompt}\"")) })
}
