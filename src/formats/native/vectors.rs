//! Dense vectors in a native file. A large table also stores what would take a pass over it to find.

use std::sync::Arc;

use half::f16;
use half::vec::HalfFloatVecExt;

use super::container::{Container, Sections, damaged};
use crate::buffer::Buffer;
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::spec::Precision;
use crate::model::{QuantisedRows, Storage, Vectors, WordId};

pub(super) fn add(sections: &mut Sections, name: &str, vectors: &Vectors, precision: Precision) -> Result<()> {
    sections.record(name, &(vectors.len() as u64, vectors.dimensions() as u64))?;
    if vectors.run_count() > 1 {
        sections.record(&format!("{name}.runs"), &(vectors.run_count() as u32))?;
    }
    if precision == Precision::Int8 {
        return add_quantised(sections, name, vectors);
    }
    let stored = match (vectors.storage(), precision) {
        (Storage::F32(values), Precision::Half) => &halved(values, vectors)?,
        _ => vectors,
    };
    match stored.storage() {
        Storage::F32(values) => sections.array(format!("{name}.f32"), values),
        Storage::F16(values) => sections.array(format!("{name}.f16"), values),
    }
    if stored.is_large() {
        // Only the word vectors are searched often enough to need their codes.
        if name == "vectors"
            && let Some(codes) = stored.build_codes()
        {
            let (tiles, roundings) = codes.parts();
            sections.array(format!("{name}.codes"), tiles);
            sections.array(format!("{name}.roundings"), roundings);
        }
        sections.array(format!("{name}.inverse_norms"), stored.inverse_norms());
    }
    Ok(())
}

/// Each row as whole numbers from −127 to 127, and the step that one of them stands for.
fn add_quantised(sections: &mut Sections, name: &str, vectors: &Vectors) -> Result<()> {
    let mut levels: Vec<i8> = Vec::with_capacity(vectors.len() * vectors.dimensions());
    let mut steps: Vec<f32> = Vec::with_capacity(vectors.len());
    for id in (0..vectors.len()).map(WordId::from_row) {
        let row = vectors.row(id);
        if !row.iter().all(|value| value.is_finite()) {
            return Err(Error::new("8 bits cannot hold a vector with NaN or an infinity").hint("save them as they are"));
        }
        let step = row.iter().fold(0.0, |largest, value| value.abs().max(largest)) / 127.0;
        levels.extend(row.iter().map(|value| (value / step).round() as i8));
        steps.push(step);
    }
    sections.array(format!("{name}.i8"), &levels.into());
    sections.array(format!("{name}.steps"), &steps.into());
    Ok(())
}

fn read_quantised(file: &Container, name: &str, dimensions: usize) -> Result<Vec<f32>> {
    let levels: Buffer<i8> = file.array(&format!("{name}.i8"))?;
    let steps: Buffer<f32> = file.array(&format!("{name}.steps"))?;
    let mut values = Vec::with_capacity(levels.len());
    for (row, step) in levels.chunks(dimensions).zip(steps.iter()) {
        values.extend(row.iter().map(|&level| f32::from(level) * step));
    }
    Ok(values)
}

fn halved(values: &[f32], vectors: &Vectors) -> Result<Vectors> {
    let halved = Vectors::new(Storage::F16(Vec::<f16>::from_f32_slice(values).into()), vectors.dimensions());
    if (0..vectors.len()).map(WordId::from_row).any(|id| vectors.has_cosine(id) && !halved.has_cosine(id)) {
        return Err(
            Error::new("some vectors are too large or too small for half precision").hint("save them as they are")
        );
    }
    Ok(halved)
}

pub(super) fn read(file: &Container, name: &str, words: usize) -> Result<Option<Arc<Vectors>>> {
    if !file.has(name) {
        return Ok(None);
    }
    let (rows, dimensions): (u64, u64) = file.record(name)?;
    let dimensions = limits::dimensions(dimensions)?;
    let part = |part: &str| format!("{name}.{part}");
    let storage = if file.has(&part("i8")) {
        read_quantised(file, name, dimensions)?.into()
    } else if file.has(&part("f16")) {
        Storage::F16(file.array(&part("f16"))?)
    } else {
        Storage::F32(file.array(&part("f32"))?)
    };
    if rows != words as u64 || words.checked_mul(dimensions) != Some(storage.len()) {
        return Err(damaged(name));
    }
    let vectors = if file.has(&part("inverse_norms")) {
        Vectors::from_parts(storage, dimensions, file.array(&part("inverse_norms"))?).ok_or_else(|| damaged(name))?
    } else {
        Vectors::new(storage, dimensions)
    };
    let runs: u32 = if file.has(&part("runs")) { file.record(&part("runs"))? } else { 1 };
    let vectors = vectors.as_ensemble(runs as usize).ok_or_else(|| damaged(name))?;
    if !file.has(&part("codes")) {
        return Ok(Some(Arc::new(vectors)));
    }
    let codes = QuantisedRows::from_parts(file.array(&part("codes"))?, file.array(&part("roundings"))?, &vectors);
    Ok(Some(Arc::new(vectors.with_codes(codes.ok_or_else(|| damaged(name))?))))
}
