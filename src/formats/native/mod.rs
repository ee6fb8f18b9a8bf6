//! The `.firth` file, whose bytes docs/native-format.md describes.
//!
//! Large parts are stored as they lie in memory, so that opening maps them and reads nothing. Small parts are packed.

mod container;
mod counts;
mod counts_version_1;
mod facts;
mod link;
mod places;
mod records;
mod survey;
mod vectors;
mod words;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

pub(super) use self::container::MAGIC;
use self::container::{Container, Sections, damaged};
use super::reading::{Loaded, Reading};
use super::spec::{FormatSpec, Holds, Precision, Saving, Sniff, Writer};
use crate::error::Result;
use crate::job::Unit;
use crate::model::{Model, Ngrams, Provenance, Subwords};

pub const SPEC: FormatSpec = FormatSpec {
    name: "firth",
    title: "firth",
    extensions: &["firth"],
    sniff: &[Sniff::Signature(|head| head.bytes.starts_with(MAGIC))],
    read: Some(read),
    write: Some(Writer { extensions: &["firth"], holds: Holds::WholeModel(write) }),
};

fn write(&Saving { model, precision, path, folder, job }: &Saving, out: &mut dyn Write) -> Result<Vec<String>> {
    let (sections, notes) = sections(model, precision, folder)?;
    job.begin(format!("writing {}", path.display()), Some(sections.size()), Unit::Bytes);
    sections.write(out, job)?;
    Ok(notes)
}

/// The sections that hold a model in a file in `folder`, and notes on what they leave out.
fn sections(model: &Model, precision: Precision, folder: &Path) -> Result<(Sections, Vec<String>)> {
    let mut sections = Sections::default();
    let mut provenance = model.provenance.clone();
    if !["", SPEC.title].contains(&&*provenance.format) {
        provenance = provenance.with("converted_from", &model.provenance.format);
    }
    for (name, value) in &mut provenance.settings {
        *value = link::without_folders(name, value);
    }
    sections.record("provenance", &(provenance.method, provenance.settings))?;
    facts::add(&mut sections, &model.facts)?;
    words::add(&mut sections, "words", &model.words)?;
    if let Some(columns) = model.words.records() {
        records::add(&mut sections, columns)?;
    }
    for (name, part) in [("vectors", &model.vectors), ("context_vectors", &model.context_vectors)] {
        if let Some(part) = part {
            vectors::add(&mut sections, name, part, precision)?;
        }
    }
    if let Some(subwords) = &model.subwords {
        let Ngrams { shortest, longest, buckets } = subwords.ngrams();
        sections.record("subwords", &(shortest, longest, buckets))?;
        sections.raw("subwords.f32", subwords.table().clone());
    }
    if let Some(counts) = &model.counts {
        counts::add(&mut sections, counts, &model.words)?;
    }
    let folder = folder.canonicalize()?;
    let mut notes = Vec::new();
    if let Some(vectors) = &model.vectors {
        notes.extend(survey::add(&mut sections, vectors.survey(), precision)?);
    }
    if let Some(corpus) = &model.corpus {
        notes.extend(link::add_corpus(&mut sections, corpus, &folder)?);
    }
    if let Some(encoder) = &model.encoder {
        notes.extend(link::add_encoder(&mut sections, encoder, &folder)?);
    }
    Ok((sections, notes))
}

fn read(reading: &Reading) -> Result<Loaded> {
    let file = Container::open(reading.source.unpacked(reading.job)?)?;
    let (method, settings) = file.record("provenance")?;
    let provenance = Provenance { method, settings, ..Provenance::read_from(SPEC.title) };
    let mut words = words::read(&file, "words")?;
    if let Some(columns) = records::read(&file, words.len())? {
        words = words.with_records(columns);
    }
    let mut model = Model::new(words, provenance);
    model.facts = facts::read(&file, &model.provenance)?;
    model.vectors = vectors::read(&file, "vectors", model.words.len())?;
    model.context_vectors = vectors::read(&file, "context_vectors", model.words.len())?;
    let dimensions = model.vectors.as_ref().map(|vectors| vectors.dimensions());
    if model.context_vectors.as_ref().is_some_and(|context| Some(context.dimensions()) != dimensions) {
        return Err(damaged("context_vectors"));
    }
    if let Some(vectors) = &model.vectors {
        survey::read(&file, vectors.survey(), vectors.len())?;
    }
    if file.has("subwords") {
        let (shortest, longest, buckets) = file.record("subwords")?;
        let ngrams = Ngrams { shortest, longest, buckets };
        let table = file.bytes("subwords.f32")?;
        let subwords = dimensions.and_then(|dimensions| Subwords::new(ngrams, dimensions, table));
        model.subwords = Some(Arc::new(subwords.ok_or_else(|| damaged("subwords"))?));
    }
    model.counts = counts::read(&file, &model.words)?;
    if model.vectors.is_none() && model.counts.is_none() {
        return Err(damaged("vectors"));
    }
    let folder = link::folder_of(reading.source);
    if let Some(folder) = &folder {
        model.corpus = link::read_corpus(&file, &model.provenance, folder)?;
    }
    model.encoder = link::read_encoder(&file, folder.as_deref())?;
    model.backing.sections = file.untested();
    Ok(Loaded { model, notes: Vec::new() })
}
