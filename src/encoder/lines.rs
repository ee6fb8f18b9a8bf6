//! The lines of a file as a model, each the mean of its tokens at an encoder's last layer (Reimers and Gurevych 2019).

use std::io::{BufRead, Read};

use encoding_rs::Encoding;
use ndarray::Array1;

use super::pipeline::{Encoder, Tokens};
use crate::error::{At, Error, Result};
use crate::formats::limits;
use crate::input::Source;
use crate::job::{Job, Unit};
use crate::model::{EncoderLink, Model, Provenance, Vectors, Vocabulary, VocabularyBuilder};
use crate::text;

/// How many lines are encoded before their vectors are packed away.
const RUN: usize = 1024;

/// The lines of a file that are not blank, trimmed, each once. A lone carriage return ends a line too.
pub fn read(source: &Source, encoding: Option<&'static Encoding>, job: &Job) -> Result<Vocabulary> {
    let mut stream = source.open_text(encoding, &Job::default())?;
    let mut lines = VocabularyBuilder::default();
    let mut bytes = Vec::new();
    let mut repeats = 0;
    for number in 1.. {
        job.check()?;
        bytes.clear();
        if (&mut stream).take(limits::WORD_BYTES as u64 + 1).read_until(b'\n', &mut bytes).at(source)? == 0 {
            break;
        }
        let fail = |message: &str, hint: &str| Error::new(message).at_line(source, number).hint(hint);
        if bytes.len() > limits::WORD_BYTES {
            return Err(fail("the line is longer than the limit of 1 MiB", "put one sentence on each line"));
        }
        let line = str::from_utf8(&bytes).ok().filter(|line| !line.contains('\0'));
        let line = line.ok_or_else(|| fail("this is not UTF-8 text", "name its encoding: --encoding windows-1252"))?;
        for line in line.split('\r').map(str::trim).filter(|line| !line.is_empty()) {
            repeats += usize::from(!lines.insert(line.as_bytes()).1);
        }
    }
    if repeats > 0 {
        job.note(format!("left out {} that came earlier", text::plural(repeats, "line")));
    }
    if lines.is_empty() {
        return Err(Error::new("there are no lines to embed").at(source).hint("put one sentence on each line"));
    }
    Ok(lines.finish())
}

/// A model with a unit vector for each line, which keeps the link so that it can be searched with new text.
pub fn embed(
    lines: Vocabulary,
    encoder: &Encoder,
    link: &EncoderLink,
    provenance: Provenance,
    job: &Job,
) -> Result<Model> {
    let ids = lines.ids().collect::<Vec<_>>();
    let mut values = Vec::new();
    let mut cut = Vec::new();
    job.begin("embedding", Some(ids.len() as u64), Unit::Items("lines"));
    for run in ids.chunks(RUN) {
        let read: Vec<(Tokens, bool)> = run.iter().map(|&id| encoder.whole(&lines.text(id))).collect();
        cut.extend(run.iter().zip(&read).filter(|(_, (_, is_all))| !is_all).map(|(&id, _)| id));
        let texts: Vec<&Tokens> = read.iter().map(|(tokens, _)| tokens).collect();
        values.extend(encoder.vectors_at(&texts, encoder.depth(), job)?.iter().map(|&value| value as f32));
    }
    if let Some(&first) = cut.first() {
        let count = text::plural(cut.len(), "line");
        let most = encoder.capacity();
        let first = lines.text(first);
        job.note(format!("read only the first {most} tokens of {}, such as: {}", count, text::truncate(&first, 40)));
    }
    let dimensions = values.len() / ids.len().max(1);
    let model = Model::new(lines, provenance.with("layer", encoder.depth()).with("pooling", "mean"));
    let encoder = Some(EncoderLink { of_texts: true, ..link.clone() });
    Ok(Model { encoder, ..model.with_vectors(Vectors::new(values, dimensions.max(1))) })
}

/// The unit vector of some new text, in the space of a model that [`embed`] made.
pub fn locate(text: &str, model: &Model, encoder: &Encoder, job: &Job) -> Result<Array1<f64>> {
    let stored = model.need_vectors()?;
    let (tokens, is_all) = encoder.whole(text);
    if !is_all {
        return Err(Error::new(format!(
            "the text is longer than the {} tokens that the encoder reads",
            encoder.capacity()
        ))
        .hint("shorten it"));
    }
    // The vectors may have been centred or debiased since, or the checkpoint replaced. To find out, one short stored
    // line is embedded again, and must come out as it is stored.
    let ids = model.words.ids().take(64).filter(|&id| stored.has_cosine(id));
    let witness = ids.min_by_key(|&id| model.words.bytes(id).len()).ok_or_else(moved)?;
    let vectors = encoder.vectors_at(&[&tokens, &encoder.whole(&model.words.text(witness)).0], encoder.depth(), job)?;
    let before = crate::math::unit(stored.row_f64(witness)).filter(|before| before.len() == vectors.ncols());
    if before.is_none_or(|before| before.dot(&vectors.row(1)) < 1.0 - 1e-5) {
        return Err(moved());
    }
    Ok(vectors.row(0).to_owned())
}

fn moved() -> Error {
    Error::new("this model's vectors are no longer those that its encoder gives, so new text has no place among them")
        .hint("search the model as `embed` made it, or embed the lines again")
}
