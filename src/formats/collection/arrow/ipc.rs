//! Arrow's own formats: the file, which is also Feather, and the stream, in which Hugging Face saves a dataset.

use arrow_array::RecordBatch;
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{BufferStreamReader, FileDecoder, read_footer_length};
use arrow_ipc::{Block, root_as_footer};

use super::damage::{contained, damaged};
use super::layout::{self, Columns, Layout, Purpose};
use super::leaves::leaves;
use super::pandas::RangeIndex;
use super::shard::{Extent, Shard};
use crate::buffer::Bytes;
use crate::error::{At, Error, Result};
use crate::formats::collection::gather::Gathered;
use crate::formats::collection::table::Table;
use crate::formats::errors::cut_short;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::input::Head;
use crate::job::{Job, Unit};

pub const SPEC: FormatSpec = FormatSpec {
    name: "arrow",
    title: "Arrow",
    extensions: &["arrow", "arrows", "feather", "ipc"],
    sniff: &[Sniff::Signature(has_signature)],
    read: Some(|reading| read(&[reading.source.clone().into()], reading.options, reading.job)),
    write: None,
};

const MAGIC: &[u8] = b"ARROW1";

/// The most rows that are copied at a time, after which their part of the file is let go.
const BATCH_ROWS: usize = 8192;

/// A stream starts with a marker and the length of its schema, which is a multiple of 8.
pub fn has_signature(head: &Head) -> bool {
    head.bytes.starts_with(b"ARROW1\0\0")
        || matches!(head.bytes[..], [0xff, 0xff, 0xff, 0xff, low, _, _, 0, ..] if low % 8 == 0)
}

type Batches = Box<dyn Iterator<Item = Result<RecordBatch>>>;

/// The batches, whose arrays lie in the file itself unless it compresses them.
fn batches(bytes: &Bytes) -> Result<Batches> {
    let buffer = Buffer::from(bytes::Bytes::from_owner(bytes.clone()));
    if !bytes.starts_with(MAGIC) {
        return Ok(Box::new(BufferStreamReader::try_new(buffer).map_err(damaged)?.map(|batch| batch.map_err(damaged))));
    }
    let (rest, &trailer) = bytes.split_last_chunk().filter(|_| bytes.ends_with(MAGIC)).ok_or_else(cut_short)?;
    let start = rest.len().checked_sub(read_footer_length(trailer).map_err(damaged)?).ok_or_else(cut_short)?;
    let footer = root_as_footer(&rest[start..]).map_err(|_| damaged("its footer cannot be read"))?;
    let schema = try_fb_to_schema(footer.schema().ok_or_else(|| damaged("it has no schema"))?).map_err(damaged)?;
    let content = move |block: &Block| {
        let length = usize::try_from(block.bodyLength().checked_add(block.metaDataLength().into())?).ok()?;
        let start = usize::try_from(block.offset()).ok()?;
        (start.checked_add(length)? <= buffer.len()).then(|| buffer.slice_with_length(start, length))
    };
    let mut decoder = FileDecoder::new(schema.into(), footer.version());
    for block in footer.dictionaries().into_iter().flatten() {
        decoder.read_dictionary(block, &content(block).ok_or_else(cut_short)?).map_err(damaged)?;
    }
    let blocks: Vec<Block> = footer.recordBatches().into_iter().flatten().copied().collect();
    let decode =
        move |block: Block| decoder.read_record_batch(&block, &content(&block).ok_or_else(cut_short)?).map_err(damaged);
    Ok(Box::new(blocks.into_iter().map(decode).filter_map(Result::transpose)))
}

/// What has been read of some files.
struct Progress<'a> {
    shards: &'a [Shard],
    purpose: Purpose,
    options: &'a ReadOptions,
    job: &'a Job,
    /// Known from the first batch on.
    columns: Option<(Layout, Columns)>,
    vectors: Gathered,
    extents: Vec<Extent>,
}

impl<'a> Progress<'a> {
    fn read(
        shards: &'a [Shard],
        purpose: Purpose,
        options: &'a ReadOptions,
        job: &'a Job,
    ) -> Result<(Layout, Table, Gathered)> {
        let mut progress =
            Self { shards, purpose, options, job, columns: None, vectors: Gathered::default(), extents: Vec::new() };
        job.begin("reading rows", None, Unit::Items("rows"));
        for shard in shards {
            contained(|| progress.read_shard(shard)).at(&shard.source)?;
        }
        let empty = || Error::new("the table has no rows").hint("check the program that wrote it");
        let (layout, columns) = progress.columns.ok_or_else(empty)?;
        let table = layout.table(columns, shards, &progress.extents);
        Ok((layout, table, progress.vectors))
    }

    fn rows_wanted(&self) -> usize {
        let wanted = if self.purpose == Purpose::Model { self.options.wanted() } else { usize::MAX };
        wanted.saturating_sub(self.vectors.len())
    }

    fn read_shard(&mut self, shard: &Shard) -> Result<()> {
        let bytes = shard.source.unpacked(self.job)?;
        let mut rows = 0;
        let mut index = None;
        let mut batches = batches(&bytes)?;
        while self.rows_wanted() > 0
            && let Some(batch) = batches.next().transpose()?
        {
            layout::check_room(batch.num_rows())?;
            index = index.or_else(|| RangeIndex::of(batch.schema_ref()));
            let mut start = 0;
            while let count @ 1.. = (batch.num_rows() - start).min(BATCH_ROWS).min(self.rows_wanted()) {
                self.read_batch(&batch.slice(start, count), shard, rows)?;
                start += count;
                rows += count;
                bytes.release(0..bytes.len());
            }
        }
        let index = index.filter(|index| index.fits(rows) || self.rows_wanted() == 0);
        self.extents.push(Extent { rows, index });
        Ok(())
    }

    /// Reads rows that start at a row of their file.
    fn read_batch(&mut self, batch: &RecordBatch, shard: &Shard, first: usize) -> Result<()> {
        let (layout, columns) = match &mut self.columns {
            Some(known) => known,
            none => {
                let layout = Layout::of(batch.schema_ref(), Some(batch), self.purpose, self.options)?;
                let columns = layout.columns();
                none.insert((layout, columns))
            }
        };
        if first == 0 {
            layout.check_fits(batch.schema_ref(), &self.shards[0])?;
        }
        let leaves = leaves(batch);
        columns.push(layout.kept.iter().map(|&place| &leaves[place]));
        let mut row = first;
        let accept = |vector: &[f32]| self.vectors.push(vector).map(|()| row += 1);
        let outcome = layout::each_vector(&leaves[layout.vector.clone()], batch.num_rows(), accept);
        outcome.at(format_args!("{}, row {row}", shard.source))?;
        self.job.advance(batch.num_rows() as u64)
    }
}

pub fn read(shards: &[Shard], options: &ReadOptions, job: &Job) -> Result<Loaded> {
    let (layout, table, vectors) = Progress::read(shards, Purpose::Model, options, job)?;
    layout.model(table, vectors, SPEC.title, options)
}

/// Reads the columns that are not vectors.
pub fn read_table(shards: &[Shard], options: &ReadOptions, job: &Job) -> Result<Table> {
    Progress::read(shards, Purpose::Table, options, job).map(|(_, table, _)| table)
}
