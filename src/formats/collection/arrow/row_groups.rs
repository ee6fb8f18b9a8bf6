//! Decoding a Parquet file's row groups a batch at a time, without keeping the file in memory.

use std::io::Cursor;
use std::ops::{ControlFlow, Range};

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::damage::{contained, damaged};
use super::leaves::{item_type, leaf_fields};
use super::shard::Shard;
use crate::buffer::Bytes;
use crate::error::{At, Result};
use crate::formats::errors::{cut_short, is_not};
use crate::job::Job;

pub const MAGIC: &[u8] = b"PAR1";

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
pub struct File<'a> {
    pub shard: &'a Shard,
    content: Content,
    pub metadata: ArrowReaderMetadata,
    /// For each leaf of its Arrow schema, Parquet's own columns.
    pub columns: Vec<Range<usize>>,
}

impl<'a> File<'a> {
    pub fn open(shard: &'a Shard, job: &Job) -> Result<Self> {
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
pub struct Group<'a> {
    pub file: &'a File<'a>,
    pub index: usize,
    pub rows: usize,
}

impl Group<'_> {
    /// Gives some leaves to `accept`, so many rows at a time, for as long as it wants more.
    pub fn each_batch(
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
