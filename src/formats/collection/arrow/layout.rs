//! What each column of a Parquet or Arrow file is read as, and gathering those that are not the vectors.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};

use super::cells;
use super::leaves::{Leaf, item_type, leaf_fields, leaves};
use super::pandas::UNNAMED_INDEX;
use super::shard::{Extent, Shard};
use crate::error::{Error, Result};
use crate::formats::collection::gather::{Gathered, VectorPlace};
use crate::formats::collection::headings;
use crate::formats::collection::table::{Declared, Field, Headings, INDEX, Places, Table, only_counts_rows};
use crate::formats::collection::vector_column::{self, Candidate, SHORT_LIST};
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::text::number::excerpt;
use crate::formats::text::table::vector_run;
use crate::memory;
use crate::model::{Cell, Column, ColumnBuilder, find_column};

/// How many rows show what a column holds.
pub const SAMPLE: usize = 64;

/// Bytes that are not text and are longer than a hash are a picture or a sound.
const LONGEST_HASH: usize = 64;

/// Whether a table is read with its vectors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Model,
    Table,
}

/// The use of each leaf of a schema.
pub struct Layout {
    pub fields: Vec<(String, DataType)>,
    /// One list, or a run of columns with a number each. Empty if the vectors are not wanted.
    pub vector: Range<usize>,
    /// The leaves that become columns.
    pub kept: Vec<usize>,
    other_vectors: Vec<String>,
    blobs: Vec<String>,
    declared: Option<Declared>,
}

impl Layout {
    /// The layout that a schema and its first rows show.
    pub fn of(schema: &Schema, sample: Option<&RecordBatch>, purpose: Purpose, options: &ReadOptions) -> Result<Self> {
        let fields = leaf_fields(schema.fields());
        let names: Vec<String> = fields.iter().map(|(name, _)| name.clone()).collect();
        let empty = RecordBatch::new_empty(schema.clone().into());
        let sample = leaves(sample.unwrap_or(&empty));
        let candidates: Vec<Option<Candidate>> =
            names.iter().zip(&sample).map(|(name, leaf)| candidate(name, leaf, options)).collect();
        let vector = match purpose {
            Purpose::Model => vector_leaves(&fields, &names, &candidates, options)?,
            Purpose::Table => 0..0,
        };
        let declared = schema.metadata().get(Declared::KEY).and_then(|json| serde_json::from_str(json).ok());
        let mut layout =
            Self { fields, vector, kept: Vec::new(), other_vectors: Vec::new(), blobs: Vec::new(), declared };
        for (place, name) in names.into_iter().enumerate().filter(|(place, _)| !layout.vector.contains(place)) {
            if candidates[place].as_ref().is_some_and(Candidate::is_long) {
                layout.other_vectors.push(name);
            } else if is_blob(&sample[place]) {
                layout.blobs.push(name);
            } else {
                layout.kept.push(place);
            }
        }
        Ok(layout)
    }

    /// Fails unless another shard has the same columns. Their types may differ, as where one has only nulls.
    pub fn check_fits(&self, schema: &Schema, first: &Shard) -> Result<()> {
        let own: Vec<&str> = self.fields.iter().map(|(name, _)| name.as_str()).collect();
        let other: Vec<String> = leaf_fields(schema.fields()).into_iter().map(|(name, _)| name).collect();
        if other == own {
            return Ok(());
        }
        let message = format!("its columns are not those of {}", first.source);
        Err(Error::new(message).hint(format!("it has {}\nand that has {}", other.join(", "), own.join(", "))))
    }

    pub fn columns(&self) -> Columns {
        let builders = self.kept.iter().map(|&place| ColumnBuilder::new(&self.fields[place].0));
        Columns { builders: builders.collect() }
    }

    /// The table of some shards.
    pub fn table(&self, columns: Columns, shards: &[Shard], extents: &[Extent]) -> Table {
        let mut fields = Vec::from_iter(index_column(extents).map(Field::from));
        for column in columns.builders.into_iter().map(ColumnBuilder::finish) {
            if column.name() != UNNAMED_INDEX {
                fields.push(column.into());
            } else if !only_counts_rows(&column) {
                fields.push(column.named(INDEX).into());
            }
        }
        for (key, _) in &shards[0].partition {
            if !self.fields.iter().any(|(name, _)| name == key) {
                let mut column = ColumnBuilder::new(key);
                for (shard, extent) in shards.iter().zip(extents) {
                    let cell = shard.partition_cell(key);
                    (0..extent.rows).for_each(|_| column.push(&cell));
                }
                fields.push(column.finish().into());
            }
        }
        let mut table = Table::new(
            fields,
            extents.iter().map(|extent| extent.rows).sum(),
            places(shards, extents),
            Headings::Columns,
        );
        table.declared.clone_from(&self.declared);
        table.note_left_out(&self.other_vectors, "of other vectors");
        table.note_left_out(&self.blobs, "of binary data");
        table
    }

    pub fn model(&self, table: Table, vectors: Gathered, title: &str, options: &ReadOptions) -> Result<Loaded> {
        let first = self.fields[self.vector.start].0.as_str();
        let last = self.fields[self.vector.end - 1].0.as_str();
        let [from, to] = [first, last].map(|name| excerpt(name.as_bytes()));
        let place = match self.vector.len() {
            1 => VectorPlace { shown: format!("column {from}"), name: Some(first) },
            _ => VectorPlace { shown: format!("columns {from} to {to}"), name: None },
        };
        vectors.finish(table, place, title, options)
    }
}

pub fn places(shards: &[Shard], extents: &[Extent]) -> Places {
    Places::Files(
        shards.iter().map(|shard| shard.source.to_string()).zip(extents.iter().map(|extent| extent.rows)).collect(),
    )
}

/// The index of pandas' that the shards describe, if all do.
fn index_column(extents: &[Extent]) -> Option<Column> {
    let mut column = ColumnBuilder::new(&extents.first()?.index.as_ref()?.name);
    for extent in extents.iter().filter(|extent| extent.rows > 0) {
        let index = extent.index.as_ref()?;
        (0..extent.rows).for_each(|row| column.push(&Cell::Whole(index.at(row))));
    }
    Some(column.finish())
}

/// Fails unless there is room for the numbers of so many rows, which a small file can claim.
pub fn check_room(rows: usize) -> Result<()> {
    memory::need(rows.saturating_mul(2 * size_of::<u64>()), "a table of so many rows", "read some with --first N")
}

fn sampled_rows(leaf: &Leaf) -> impl Iterator<Item = usize> {
    (0..leaf.array.len().min(SAMPLE)).filter(|&row| leaf.has_value(row))
}

fn candidate(name: &str, leaf: &Leaf, options: &ReadOptions) -> Option<Candidate> {
    if let Some(item) = item_type(leaf.array.data_type()).filter(|item| item.is_numeric()) {
        let lengths = sampled_rows(leaf).filter_map(|row| Some(cells::list(&leaf.array, row)?.len()));
        let length = lengths.max().unwrap_or(usize::MAX);
        return Some(Candidate { name: name.into(), has_fractions: !item.is_integer(), length });
    }
    let is_wanted = options.vector.as_deref().is_some_and(|wanted| find_column(wanted, [name]).is_some());
    let mut rows = sampled_rows(leaf).filter(|_| is_wanted || headings::may_be_vector(name));
    let length =
        rows.find_map(|row| vector_column::likely_length(|values| cells::read_vector(&leaf.array, row, values)))?;
    Some(Candidate { name: name.into(), has_fractions: true, length })
}

fn is_blob(leaf: &Leaf) -> bool {
    let mut values = sampled_rows(leaf).filter_map(|row| cells::binary(&leaf.array, row));
    values.any(|bytes| bytes.len() > LONGEST_HASH && str::from_utf8(bytes).is_err())
}

fn vector_leaves(
    fields: &[(String, DataType)],
    names: &[String],
    candidates: &[Option<Candidate>],
    options: &ReadOptions,
) -> Result<Range<usize>> {
    if let Some(span) = options.vector().map(|wanted| vector_column::span(wanted, names)).transpose()?.flatten() {
        return match span.clone().find(|&place| !fields[place].1.is_numeric()) {
            Some(place) => Err(Error::new(format!("the column `{}` holds no numbers", names[place]))
                .hint("--vector FIRST..LAST takes those two columns and all between them")),
            None => Ok(span),
        };
    }
    let candidates: Vec<Candidate> = candidates.iter().flatten().cloned().collect();
    let chosen = vector_column::choose(&candidates, names, options)?;
    if let Some(place) = names.iter().position(|name| Some(name) == chosen.as_ref()) {
        return Ok(place..place + 1);
    }
    let floats: Vec<usize> = (0..fields.len()).filter(|&place| fields[place].1.is_floating()).collect();
    let header: Vec<Vec<u8>> = names.iter().map(|name| name.clone().into()).collect();
    // A price and a rating are no vector, but x and y may be.
    let is_dimension = |name: &String| name.len() == 1 || name.ends_with(|c: char| c.is_ascii_digit());
    let is_vector =
        |run: &Range<usize>| run.len() > SHORT_LIST || (run.len() > 1 && names[run.clone()].iter().all(is_dimension));
    let run = vector_run(&header, &floats).filter(is_vector);
    run.ok_or_else(|| vector_column::none_among(names.iter().map(String::as_str)))
}

/// Gives each row's vector to `accept`, from the leaves that hold it. It is empty if the row has none.
pub fn each_vector(leaves: &[Leaf], rows: usize, mut accept: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
    let mut vector = Vec::new();
    for row in 0..rows {
        vector.clear();
        match leaves {
            _ if !leaves.iter().any(|leaf| leaf.has_value(row)) => {}
            [list] if !list.array.data_type().is_numeric() => cells::read_vector(&list.array, row, &mut vector)?,
            numbers => vector.extend(numbers.iter().map(|leaf| cells::number(&leaf.array, row))),
        }
        accept(&vector)?;
    }
    Ok(())
}

/// The columns that are kept, as their batches arrive.
pub struct Columns {
    builders: Vec<ColumnBuilder>,
}

impl Columns {
    pub fn push<'a>(&mut self, leaves: impl IntoIterator<Item = &'a Leaf>) {
        for (builder, leaf) in self.builders.iter_mut().zip(leaves) {
            for row in 0..leaf.array.len() {
                builder.push(&if leaf.has_value(row) { cells::cell(&leaf.array, row) } else { Cell::Missing });
            }
        }
    }

    /// Whether each has so many rows.
    pub fn have_length(&self, rows: usize) -> bool {
        self.builders.iter().all(|builder| builder.len() == rows)
    }
}
