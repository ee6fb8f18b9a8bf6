//! A table's vectors as they arrive, and the model that the two make.

use rayon::prelude::*;

use super::ids::IdColumn;
use super::roles::{Named, Roles};
use super::table::{Table, bytes};
use super::write::VECTOR_COLUMN;
use crate::buffer::Pages;
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::rows::Rows;
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::text::number::{self, excerpt};
use crate::model::{Model, Provenance, Storage, Vectors, WordId, find_column};
use crate::{memory, text};

/// The vectors of a table's rows, end to end.
#[derive(Default)]
pub struct Gathered {
    values: Pages<f32>,
    /// 0 until there is a vector.
    dimensions: usize,
    rows: usize,
    /// The rows that have no vector, in order.
    without: Vec<usize>,
}

/// Where in a table the vectors are.
pub struct VectorPlace<'a> {
    /// As a note says it.
    pub shown: String,
    /// The column's name, if they are in one that has a name.
    pub name: Option<&'a str>,
}

/// The room for some consecutive rows' vectors.
pub struct Part<'a> {
    values: &'a mut [f32],
    dimensions: usize,
    filled: usize,
    /// The row that comes next, among all the table's.
    pub row: usize,
    without: Vec<usize>,
}

impl Part<'_> {
    /// Adds a row's vector, which is empty if it has none.
    pub fn push(&mut self, vector: &[f32]) -> Result<()> {
        if vector.is_empty() {
            self.without.push(self.row);
        } else {
            check_length(vector, self.dimensions)?;
            let room = self.values.get_mut(self.filled..self.filled + vector.len()).ok_or_else(miscounted)?;
            room.copy_from_slice(vector);
            self.filled += vector.len();
        }
        self.row += 1;
        Ok(())
    }
}

fn check_length(vector: &[f32], dimensions: usize) -> Result<()> {
    if vector.len() == dimensions {
        return Ok(());
    }
    Err(number::wrong_length(dimensions, vector.len())
        .hint("every vector needs the length of the first: mend or remove that row"))
}

pub fn miscounted() -> Error {
    Error::new("the file does not have the number of rows that it says").hint("download or save it again")
}

fn check_rows(rows: usize) -> Result<()> {
    if rows > limits::WORDS {
        return Err(Error::new("there are too many rows").hint("read some of them with --first N"));
    }
    Ok(())
}

impl Gathered {
    /// Parts of known numbers of rows, which `fill` reads on all cores straight into one matrix.
    pub fn in_parts(
        dimensions: usize,
        sizes: &[usize],
        fill: impl Fn(usize, &mut Part) -> Result<()> + Sync,
    ) -> Result<Self> {
        let dimensions = limits::dimensions(dimensions as u64)?;
        let rows = sizes.iter().fold(0_usize, |rows, &size| rows.saturating_add(size));
        check_rows(rows)?;
        let count = rows.saturating_mul(dimensions);
        memory::need(count.saturating_mul(size_of::<f32>()), "the matrix", "read some of the rows with --first N")?;
        let mut values = Pages::untouched(count)?;
        let mut parts = Vec::new();
        let mut room = values.as_mut_slice();
        let mut row = 0;
        for size in sizes {
            let own = room.split_off_mut(..size * dimensions).unwrap_or_default();
            parts.push(Part { values: own, dimensions, filled: 0, row, without: Vec::new() });
            row += size;
        }
        let fill_whole = |(index, part): (usize, &mut Part)| {
            let end = part.row + sizes[index];
            fill(index, part)?;
            if part.row == end { Ok(()) } else { Err(miscounted()) }
        };
        let faults = parts.par_iter_mut().with_max_len(1).enumerate().map(fill_whole);
        faults.find_map_first(Result::err).map_or(Ok(()), Err)?;

        let without = parts.iter().flat_map(|part| part.without.iter().copied()).collect();
        let filled: Vec<usize> = parts.iter().map(|part| part.filled).collect();
        let (mut start, mut end) = (0, 0);
        for (size, filled) in sizes.iter().zip(filled) {
            if start != end {
                values.as_mut_slice().copy_within(start..start + filled, end);
            }
            start += size * dimensions;
            end += filled;
        }
        values.truncate(end);
        Ok(Self { values, dimensions, rows, without })
    }

    /// Adds a row's vector, which is empty if it has none.
    pub fn push(&mut self, vector: &[f32]) -> Result<()> {
        check_rows(self.rows + 1)?;
        if vector.is_empty() {
            self.without.push(self.rows);
        } else {
            if self.dimensions == 0 {
                self.dimensions = limits::dimensions(vector.len() as u64)?;
            }
            check_length(vector, self.dimensions)?;
            self.values.grow(vector.len())?.copy_from_slice(vector);
        }
        self.rows += 1;
        Ok(())
    }

    /// The number of vectors so far.
    pub fn len(&self) -> usize {
        self.rows - self.without.len()
    }

    /// The vectors alone, for rows that another file names.
    pub fn into_matrix(self) -> Result<Matrix> {
        let rows = self.len() as u64;
        Matrix::new(&self.values.into(), Element::F32, rows, self.dimensions as u64)
    }

    /// The model of these vectors and their table, as read from the format with this title.
    pub fn finish(mut self, whole: Table, place: VectorPlace, title: &str, options: &ReadOptions) -> Result<Loaded> {
        if whole.len() != self.rows {
            return Err(miscounted());
        }
        if self.len() == 0 {
            return Err(Error::new("there are no vectors in the file").hint("check that it was written to its end"));
        }
        let mut named = Named::of(&whole, options)?;
        // What `--member` names is the labels, unless it is the vectors.
        if let Some(member) =
            options.member().filter(|&member| place.name.is_none_or(|name| find_column(member, [name]).is_none()))
        {
            named.text = Some(whole.find(member).ok_or_else(|| whole.unknown(member))?);
        }
        let has_vector = |row: &WordId| self.without.binary_search(&row.row()).is_err();
        let selected =
            (!self.without.is_empty()).then(|| whole.select(&whole.rows().filter(has_vector).collect::<Vec<_>>()));
        let table = selected.as_ref().unwrap_or(&whole);
        let roles = Roles::of(table, named)?;

        let mut notes = vec![format!("read {} and vectors from {}", roles.describe(table).join(", "), place.shown)];
        notes.extend(whole.notes.iter().cloned());
        notes.extend(self.note_on_left_out(&whole, &roles));
        if let IdColumn::At(place) = roles.id
            && roles.keys.len() < table.len()
        {
            let words = table.as_text(place);
            let mut rows = Rows::new(self.dimensions, options)?;
            for (row, vector) in table.rows().zip(self.values.as_mut_slice().chunks(self.dimensions)) {
                rows.push(bytes(&words, row), vector)?;
            }
            return rows.finish(title, notes);
        }
        let mut model = Model::new(roles.into_vocabulary(table), Provenance::read_from(title));
        if let Some(name) = place.name.filter(|_| model.words.records().is_some()) {
            model.provenance = model.provenance.with(VECTOR_COLUMN, name);
        }
        Ok(Loaded { model: model.with_vectors(Vectors::new(Storage::F32(self.values.into()), self.dimensions)), notes })
    }

    fn note_on_left_out(&self, whole: &Table, roles: &Roles) -> Option<String> {
        let first = WordId::from_row(*self.without.first()?);
        let label = roles.id.place().or(roles.text);
        let label = label.map(|place| whole.column(place).cell(first).to_string()).filter(|label| !label.is_empty());
        let called = label.map(|label| format!("{} at ", excerpt(label.as_bytes()))).unwrap_or_default();
        let which = if self.without.len() == 1 { ":" } else { ", such as" };
        let rows = text::plural(self.without.len(), "row");
        Some(format!("left out {rows} with no vector{which} {called}{}", whole.place(first)))
    }
}
