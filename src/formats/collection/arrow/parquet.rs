//! Parquet. The row groups' vectors are decoded on all cores, each into its own part of one matrix, while the other
//! columns are read beside them.

use std::io::Cursor;
use std::ops::{ControlFlow, Range};

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::damage::{contained, damaged};
use super::layout::{self, Columns, Layout, Purpose, SAMPLE};
use super::leaves::{item_type, leaf_fields, leaves};
use super::shard::Shard;
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::formats::collection::gather::{Gathered, Part, miscounted};
use crate::formats::collection::table::Table;
use crate::formats::collection::write;
use crate::formats::errors::{cut_short, is_not};
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::spec::{FormatSpec, Holds, Sniff, Writer};
use crate::input::Head;
use crate::job::{Job, Unit};

pub const SPEC: FormatSpec = FormatSpec {
    name: "parquet",
    title: "Parquet",
    extensions: &["parquet", "pq"],
    sniff: &[Sniff::Signature(has_signature)],
    read: Some(|reading| read(&[reading.source.clone().into()], reading.options, reading.job)),
    write: Some(Writer { extensions: &["parquet"], holds: Holds::Table(write::parquet::write) }),
};

const MAGIC: &[u8] = b"PAR1";

/// How many numbers of vectors are decoded at a time: few enough to stay in a core's cache.
const BATCH_NUMBERS: usize = 1 << 15;

/// How many rows of the other columns are.
const BATCH_ROWS: usize = 1024;

pub fn has_signature(head: &Head) -> bool {
    matches!(head.bytes.strip_prefix(MAGIC), Some([0..32, ..]))
}

/// A file's bytes, as the decoder asks for them.
#[derive(Clone)]
struct Content(Bytes);

/// A page in a mapped file, which stops counting as this program's memory once it has been decoded.
struct Page(Bytes);

impl AsRef<[u8]> for Page {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.0.release(0..self.0.len());
    }
}

impl Content {
    fn slice(&self, start: u64, end: u64) -> Result<Bytes, ParquetError> {
        let range = usize::try_from(start)?..usize::try_from(end)?;
        self.0.slice(range).ok_or_else(|| ParquetError::EOF("a part lies outside the file".into()))
    }
}

impl Length for Content {
    fn len(&self) -> u64 {
        self.0.len() as u64
    }
}

impl ChunkReader for Content {
    type T = Cursor<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        self.slice(start, self.len()).map(Cursor::new)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        Ok(bytes::Bytes::from_owner(Page(self.slice(start, start.saturating_add(length as u64))?)))
    }
}

/// A file whose footer has been read.
struct File<'a> {
    shard: &'a Shard,
    content: Content,
    metadata: ArrowReaderMetadata,
    /// For each leaf of its Arrow schema, Parquet's own columns.
    columns: Vec<Range<usize>>,
}

impl<'a> File<'a> {
    fn open(shard: &'a Shard, job: &Job) -> Result<Self> {
        let content = Content(shard.source.unpacked(job)?);
        if !content.0.starts_with(MAGIC) {
            return Err(is_not("a Parquet file"));
        }
        if !content.0.ends_with(MAGIC) {
            return Err(cut_short());
        }
        let metadata = contained(|| ArrowReaderMetadata::load(&content, ArrowReaderOptions::new()).map_err(damaged))?;
        let mut end = 0;
        let mut columns = Vec::new();
        for (_, kind) in leaf_fields(metadata.schema().fields()) {
            columns.push(end..end + width(&kind));
            end += width(&kind);
        }
        Ok(Self { shard, content, metadata, columns })
    }
}

/// How many of Parquet's columns hold a value of some type.
fn width(kind: &DataType) -> usize {
    match kind {
        DataType::Struct(fields) => fields.iter().map(|field| width(field.data_type())).sum(),
        other => item_type(other).map_or(1, width),
    }
}

/// The first rows of a row group.
struct Group<'a> {
    file: &'a File<'a>,
    index: usize,
    rows: usize,
}

impl Group<'_> {
    /// Gives some leaves to `accept`, so many rows at a time, for as long as it wants more.
    fn each_batch(
        &self,
        leaves: impl IntoIterator<Item = usize>,
        rows: usize,
        mut accept: impl FnMut(RecordBatch) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let File { content, metadata, columns, shard } = self.file;
        let read = || {
            let columns = leaves.into_iter().flat_map(|leaf| columns[leaf].clone());
            let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(content.clone(), metadata.clone())
                .with_projection(ProjectionMask::leaves(metadata.parquet_schema(), columns))
                .with_row_groups(vec![self.index])
                .with_batch_size(rows)
                .build();
            let mut left = self.rows;
            for batch in batches.map_err(damaged)? {
                let batch = batch.map_err(damaged)?;
                let batch = batch.slice(0, batch.num_rows().min(left));
                left -= batch.num_rows();
                if accept(batch)?.is_break() || left == 0 {
                    break;
                }
            }
            Ok(())
        };
        contained(read).at(&shard.source)
    }
}

/// Some files' row groups, with the use of their columns.
struct Plan<'a> {
    shards: &'a [Shard],
    groups: Vec<Group<'a>>,
    /// The number of rows that are read from each file.
    sizes: Vec<usize>,
    layout: Layout,
}

impl<'a> Plan<'a> {
    fn of(shards: &'a [Shard], files: &'a [File], purpose: Purpose, options: &ReadOptions) -> Result<Self> {
        let mut left = if purpose == Purpose::Model { options.wanted() } else { usize::MAX };
        let mut groups = Vec::new();
        let mut sizes = Vec::new();
        for file in files {
            let before = left;
            for (index, group) in file.metadata.metadata().row_groups().iter().enumerate() {
                let rows =
                    usize::try_from(group.num_rows()).map_err(|_| miscounted().at(&file.shard.source))?.min(left);
                left -= rows;
                groups.extend((rows > 0).then_some(Group { file, index, rows }));
            }
            sizes.push(before - left);
        }
        let first = groups
            .first()
            .ok_or_else(|| Error::new("the table has no rows").hint("check the program that wrote it"))?;
        let mut sample = None;
        first.each_batch(0..first.file.columns.len(), SAMPLE, |batch| {
            sample = Some(batch);
            Ok(ControlFlow::Break(()))
        })?;
        let layout = contained(|| Layout::of(first.file.metadata.schema(), sample.as_ref(), purpose, options))?;
        for file in groups.iter().filter(|group| group.index == 0).map(|group| group.file) {
            layout.check_fits(file.metadata.schema(), first.file.shard).at(&file.shard.source)?;
        }
        Ok(Self { shards, groups, sizes, layout })
    }

    fn table(&self, job: &Job) -> Result<Table> {
        let mut columns: Columns = self.layout.columns();
        let mut rows = 0;
        for group in self.groups.iter().filter(|_| !self.layout.kept.is_empty()) {
            group.each_batch(self.layout.kept.iter().copied(), BATCH_ROWS, |batch| {
                columns.push(&leaves(&batch));
                job.check().map(ControlFlow::Continue)
            })?;
            rows += group.rows;
            if !columns.have_length(rows) {
                return Err(miscounted().at(&group.file.shard.source));
            }
        }
        Ok(self.layout.table(columns, self.shards, &self.sizes))
    }

    /// The length of the first vector.
    fn dimensions(&self, job: &Job) -> Result<usize> {
        let mut dimensions = 0;
        for group in &self.groups {
            group.each_batch(self.layout.vector.clone(), SAMPLE, |batch| {
                // A row that cannot be read is reported with its place when its turn comes.
                let outcome = layout::each_vector(&leaves(&batch), batch.num_rows(), |vector| {
                    dimensions = if dimensions == 0 { vector.len() } else { dimensions };
                    Ok(())
                });
                if dimensions > 0 {
                    return Ok(ControlFlow::Break(()));
                }
                outcome.and_then(|()| job.check()).map(ControlFlow::Continue)
            })?;
            if dimensions > 0 {
                return Ok(dimensions);
            }
        }
        Err(Error::new("there are no vectors in the file").hint("every row's is null or empty"))
    }

    fn vectors(&self, dimensions: usize, job: &Job) -> Result<Gathered> {
        let places = layout::places(self.shards, &self.sizes);
        let sizes: Vec<usize> = self.groups.iter().map(|group| group.rows).collect();
        let rows = if self.layout.vector.len() > 1 { BATCH_ROWS } else { BATCH_NUMBERS.div_ceil(dimensions) };
        Gathered::in_parts(dimensions, &sizes, |index, part: &mut Part| {
            self.groups[index].each_batch(self.layout.vector.clone(), rows, |batch| {
                let outcome = layout::each_vector(&leaves(&batch), batch.num_rows(), |vector| part.push(vector));
                outcome.map_err(|error| error.at(places.of(part.row)))?;
                job.advance(batch.num_rows() as u64).map(ControlFlow::Continue)
            })
        })
    }
}

fn open<'a>(shards: &'a [Shard], job: &Job) -> Result<Vec<File<'a>>> {
    shards.iter().map(|shard| File::open(shard, job).at(&shard.source)).collect()
}

pub fn read(shards: &[Shard], options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let files = open(shards, job)?;
    let plan = Plan::of(shards, &files, Purpose::Model, options)?;
    let dimensions = plan.dimensions(job)?;
    job.begin("reading vectors", Some(plan.sizes.iter().sum::<usize>() as u64), Unit::Items("rows"));
    let (vectors, table) = rayon::join(|| plan.vectors(dimensions, job), || plan.table(job));
    plan.layout.model(table?, vectors?, SPEC.title, options)
}

/// Reads the columns that are not vectors.
pub fn read_table(shards: &[Shard], options: &ReadOptions, job: &Job) -> Result<Table> {
    Plan::of(shards, &open(shards, job)?, Purpose::Table, options)?.table(job)
}
