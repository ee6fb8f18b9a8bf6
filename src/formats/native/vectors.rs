//! Dense vectors in a native file. A large table also stores what would take a pass over it to find.

use std::sync::Arc;

use half::f16;
use half::vec::HalfFloatVecExt;

use super::container::{Container, Sections, damaged};
use crate::error::{Error, Result};
use crate::formats::{Precision, limits};
use crate::model::{Storage, Vectors, WordId};

/// The most numbers in a table whose norms are found on opening.
const SMALL: usize = 1 << 22;

pub(super) fn add<'a>(
    sections: &mut Sections<'a>,
    name: &str,
    vectors: &'a Vectors,
    precision: Precision,
) -> Result<()> {
    sections.record(name, &(vectors.len() as u64, vectors.dimensions() as u64))?;
    let halved;
    let stored = match (vectors.storage(), precision) {
        (Storage::F32(values), Precision::Half) => {
            let halves = Vec::<f16>::from_f32_slice(values);
            sections.raw(format!("{name}.f16"), bytemuck::cast_slice(&halves).to_vec());
            halved = Vectors::new(Storage::F16(halves.into()), vectors.dimensions());
            if (0..vectors.len()).map(WordId::from_row).any(|id| vectors.has_cosine(id) && !halved.has_cosine(id)) {
                return Err(Error::new("some vectors are too large or too small for half precision")
                    .hint("save them as they are"));
            }
            &halved
        }
        (Storage::F32(values), Precision::Unchanged) => {
            sections.raw(format!("{name}.f32"), values.as_bytes());
            vectors
        }
        (Storage::F16(values), _) => {
            sections.raw(format!("{name}.f16"), values.as_bytes());
            vectors
        }
    };
    if stored.len() * stored.dimensions() > SMALL {
        sections.raw(format!("{name}.inverse_norms"), stored.inverse_norms().as_bytes().to_vec());
    }
    Ok(())
}

pub(super) fn read(file: &Container, name: &str, words: usize) -> Result<Option<Arc<Vectors>>> {
    if !file.has(name) {
        return Ok(None);
    }
    let (rows, dimensions): (u64, u64) = file.record(name)?;
    let (dimensions, part) = (limits::dimensions(dimensions)?, |part: &str| format!("{name}.{part}"));
    let storage = match file.has(&part("f16")) {
        true => Storage::F16(file.array(&part("f16"))?),
        false => Storage::F32(file.array(&part("f32"))?),
    };
    if rows != words as u64 || words.checked_mul(dimensions) != Some(storage.len()) {
        return Err(damaged(name));
    }
    let vectors = match file.has(&part("inverse_norms")) {
        true => Vectors::from_parts(storage, dimensions, file.array(&part("inverse_norms"))?)
            .ok_or_else(|| damaged(name))?,
        false => Vectors::new(storage, dimensions),
    };
    Ok(Some(Arc::new(vectors)))
}
