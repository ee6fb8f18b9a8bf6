//! `clusters`: the regions of a space, or the region of each row.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::lit::{self, Lit};
use super::{AtlasAnswer, MapArgs};
use crate::analysis::map::regions;
use crate::error::{Error, Result};
use crate::math::umap::USUAL_SEED;
use crate::model::{Regions, Space, WordId};
use crate::plot::Plot;
use crate::query::args::{FilterArgs, SpaceArgs, at_least_one, describe_space};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::text;

/// Divide all the rows into named regions, at several levels
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth clusters\n  firth clusters --level 2
  firth chunks.parquet clusters --members --export regions.csv\n  firth clusters --match 'ology$'")]
#[command(mut_args = super::reword_filter)]
pub struct ClustersArgs {
    /// How fine: each level divides the regions of the one before
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least_one)]
    pub level: usize,
    /// Give each row with its region
    #[arg(long)]
    pub members: bool,
    /// The seed of the order in which rows are tried
    #[arg(long, default_value_t = USUAL_SEED)]
    pub seed: u64,
    /// Which rows to count in each region, or to give.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl ClustersArgs {
    /// The map that shows these regions.
    pub fn map(&self) -> MapArgs {
        let Self { seed, filter, space, .. } = self.clone();
        MapArgs { all: true, seed, filter, space, ..MapArgs::default() }
    }
}

impl Run for ClustersArgs {
    type Answer = ClustersAnswer;

    fn run(&self, cx: &Context) -> Result<ClustersAnswer> {
        let space = lit::whole_space(&self.space, self.filter.top, cx)?;
        let lit = Lit::new(&self.filter, space.words(), &cx.job)?;
        let atlas = cx.is_watched().then(|| self.map().atlas(space.clone(), lit.clone(), cx)).transpose()?;
        let regions = regions::of(&space, self.seed, &cx.job)?;
        if self.level > regions.depth() {
            let message = format!("these regions have {}, not {}", text::plural(regions.depth(), "level"), self.level);
            return Err(Error::new(message).hint(format!("--level {} is the finest", regions.depth())));
        }
        if atlas.is_none() {
            note_rows_left_out(&space, &regions, cx);
        }
        Ok(ClustersAnswer { space, regions, level: self.level, members: self.members, lit, atlas })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

/// Says how many rows are in no region.
pub(super) fn note_rows_left_out(space: &Space, regions: &Regions, cx: &Context) {
    let left_out = space.words().len() - regions.top().map(|region| regions.all[region].size).sum::<usize>();
    if left_out > 0 {
        cx.job.note(format!("left out: {} with no direction", text::plural(left_out, "row")));
    }
}

/// The regions of one level.
pub struct ClustersAnswer {
    space: Space,
    regions: Arc<Regions>,
    level: usize,
    members: bool,
    lit: Option<Lit>,
    /// In the explorer, the map that they are shown beside.
    pub atlas: Option<AtlasAnswer>,
}

impl ClustersAnswer {
    fn list_regions(&self) -> Report<'_> {
        let numbers: Vec<usize> = self.regions.of_level(self.level).collect();
        let matches = self.lit.as_ref().map(|lit| self.regions.tally(&lit.rows));
        let matches = matches.map(|counts| numbers.iter().map(|&number| counts[number]).collect());
        let columns = ["cluster", "size", "name", "level", "parent"];
        let report = Report::numbered(columns, numbers.len(), move |place| {
            let region = &self.regions.all[numbers[place]];
            let parent = region.parent.map(|parent| parent + 1);
            vec![
                (numbers[place] + 1).into(),
                region.size.into(),
                region.name.text().into(),
                region.level.into(),
                parent.into(),
            ]
        });
        report.with_column::<usize>("matches", matches)
    }

    fn list_members(&self) -> Report<'_> {
        let level = self.regions.level(self.level);
        let len = self.lit.as_ref().map_or(self.space.words().len(), |lit| lit.rows.len());
        Report::numbered(["word", "cluster", "name"], len, move |place| {
            let id = self.lit.as_ref().map_or(WordId::from_row(place), |lit| lit.rows[place]);
            let region = level.region_of(id.row());
            let name = region.map(|region| self.regions.all[region].name.text());
            vec![self.space.words().label(id).into(), region.map(|region| region + 1).into(), name.into()]
        })
    }
}

impl Answer for ClustersAnswer {
    fn report(&self) -> Report<'_> {
        let regions = &self.regions;
        let counts = (1..=regions.depth()).map(|level| regions.of_level(level).count());
        let report = if self.members { self.list_members() } else { self.list_regions() };
        report
            .with("level", self.level)
            .with("regions_by_level", Value::list(counts))
            .with("seed", regions.origin.seed)
            .with("graph_recall", regions.origin.recall.unwrap_or(1.0))
            .with_all(Lit::summary(self.lit.as_ref()))
            .with_all(describe_space(&self.space))
    }

    fn plot(&self) -> Option<Plot> {
        self.atlas.as_ref().map(AtlasAnswer::figure)
    }
}
