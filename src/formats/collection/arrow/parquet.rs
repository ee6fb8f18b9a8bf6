//! Parquet. The row groups' vectors are decoded on all cores, each into its own part of one matrix, while the other
//! columns are read beside them.

use std::ops::ControlFlow;

use super::damage::contained;
use super::layout::{self, Layout, Purpose, SAMPLE};
use super::leaves::leaves;
use super::pandas::RangeIndex;
use super::row_groups::{File, Group, MAGIC};
use super::shard::{Extent, Shard};
use crate::error::{At, Error, Result};
use crate::formats::collection::gather::{Gathered, Part, miscounted};
use crate::formats::collection::table::Table;
use crate::formats::collection::write;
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

/// How many numbers of vectors are decoded at a time: few enough to stay in a core's cache.
const BATCH_NUMBERS: usize = 1 << 15;

/// How many rows of the other columns are.
const BATCH_ROWS: usize = 1024;

pub fn has_signature(head: &Head) -> bool {
    matches!(head.bytes.strip_prefix(MAGIC), Some([0..32, ..]))
}

/// Some files' row groups, with the use of their columns.
struct Plan<'a> {
    shards: &'a [Shard],
    groups: Vec<Group<'a>>,
    extents: Vec<Extent>,
    layout: Layout,
}

impl<'a> Plan<'a> {
    fn of(shards: &'a [Shard], files: &'a [File], purpose: Purpose, options: &ReadOptions) -> Result<Self> {
        let mut left = if purpose == Purpose::Model { options.wanted() } else { usize::MAX };
        let mut groups = Vec::new();
        let mut extents = Vec::new();
        for file in files {
            let before = left;
            for (index, group) in file.metadata.metadata().row_groups().iter().enumerate() {
                let rows =
                    usize::try_from(group.num_rows()).map_err(|_| miscounted().at(&file.shard.source))?.min(left);
                left -= rows;
                groups.extend((rows > 0).then_some(Group { file, index, rows }));
            }
            let all_rows = file.metadata.metadata().file_metadata().num_rows() as usize;
            let index = RangeIndex::of(file.metadata.schema()).filter(|index| index.fits(all_rows));
            extents.push(Extent { rows: before - left, index });
        }
        layout::check_room(extents.iter().map(|extent| extent.rows).sum())?;
        let first = groups
            .first()
            .ok_or_else(|| Error::new("the table has no rows").hint("check the program that wrote it"))?;
        let mut sample = None;
        first.each_batch(0..first.file.columns.len(), SAMPLE, |batch| {
            sample = Some(batch);
            Ok(ControlFlow::Break(()))
        })?;
        let layout = contained(|| Layout::of(first.file.metadata.schema(), sample.as_ref(), purpose, options))?;
        for (file, _) in files.iter().zip(&extents).filter(|(_, extent)| extent.rows > 0) {
            layout.check_fits(file.metadata.schema(), first.file.shard).at(&file.shard.source)?;
        }
        Ok(Self { shards, groups, extents, layout })
    }

    fn table(&self, job: &Job) -> Result<Table> {
        let mut columns = self.layout.columns();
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
        Ok(self.layout.table(columns, self.shards, &self.extents))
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
        let places = layout::places(self.shards, &self.extents);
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
    job.begin(
        "reading vectors",
        Some(plan.groups.iter().map(|group| group.rows).sum::<usize>() as u64),
        Unit::Items("rows"),
    );
    let (vectors, table) = rayon::join(|| plan.vectors(dimensions, job), || plan.table(job));
    plan.layout.model(table?, vectors?, SPEC.title, options)
}

/// Reads the columns that are not vectors.
pub fn read_table(shards: &[Shard], options: &ReadOptions, job: &Job) -> Result<Table> {
    Plan::of(shards, &open(shards, job)?, Purpose::Table, options)?.table(job)
}
