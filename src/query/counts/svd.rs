//! `svd`: a small table taken apart and put together again.

use clap::{Args, ValueEnum};
use ndarray::{Array1, Array2, s};
use serde::Serialize;

use super::table::TableArgs;
use crate::error::{Error, Result};
use crate::math::svd;
use crate::model::{Label, Term, Weight};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::args::{WeightArgs, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::{self, Report, Value};
use crate::syntax::list::List;
use crate::text;

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 200;
/// The largest size of a typed number, so that sums of squares stay finite.
const LARGEST: f64 = 1e15;

/// Factorise a small table as U S Vᵀ, and rebuild it from its first components
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:topics svd --rank 2 --project 5,0,0,0,0\n  \
    firth svd --matrix 1,-2,3/2,-3,5/1,1,0")]
pub struct SvdArgs {
    /// The words [default: the most frequent, or all of a small table]
    #[arg(long, value_name = "LIST")]
    pub rows: Option<List>,
    /// The contexts [default: the rows' strongest]
    #[arg(long, value_name = "LIST")]
    pub cols: Option<List>,
    /// Use these numbers in place of the model's table, with / between rows
    #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["rows", "cols", "weight", "alpha", "shift"])]
    pub matrix: Option<String>,
    /// How many components to keep [default: the table's own rank]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub rank: Option<usize>,
    /// Project a new row, with a number for each column, weighted as the cells are
    #[arg(long, value_name = "NUMBERS", allow_hyphen_values = true)]
    pub project: Option<String>,
    /// What the explorer shows first
    #[arg(long, default_value = "factors", ignore_case = true)]
    pub show: SvdShown,
    /// What the cells hold. Here the default is the count.
    #[command(flatten)]
    #[serde(flatten)]
    pub weights: WeightArgs,
}

/// A way to look at a factorisation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum SvdShown {
    /// U, S and Vᵀ
    Factors,
    /// The table beside its reconstruction
    Rebuilt,
    /// The rows on the first two components
    Map,
}

/// A table and its factors.
pub struct SvdAnswer {
    /// The names of the rows.
    pub rows: Vec<Label>,
    /// The names of the columns.
    pub columns: Vec<Label>,
    /// What the cells hold, unless they were typed.
    pub weight: Option<Weight>,
    /// The table, which is not all zero.
    pub table: Array2<f64>,
    /// Its decomposition.
    pub svd: svd::Svd,
    /// How many components are kept: from 1 to the table's rank.
    pub kept: usize,
    /// The table as those components give it.
    pub rebuilt: Array2<f64>,
    /// A row that took no part in the decomposition.
    pub new_row: Option<Array1<f64>>,
}

impl SvdArgs {
    /// The names of the rows and columns, and the cells.
    fn table(&self, weight: Weight, cx: &Context) -> Result<(Vec<Label>, Vec<Label>, Array2<f64>)> {
        if let Some(typed) = &self.matrix {
            let rows = typed.split(['/', ';']).map(numbers).collect::<Result<Vec<_>>>()?;
            let rows: Vec<_> = rows.into_iter().filter(|row| !row.is_empty()).collect();
            let width = rows.first().map_or(0, Vec::len);
            if rows.iter().any(|row| row.len() != width) {
                return Err(Error::new("the rows of the matrix differ in length").hint("write it as 1,2,3/4,5,6"));
            }
            need_small(rows.len(), width)?;
            let names = |letter, count| (1..=count).map(|n| Label::from(&Term::bare(format!("{letter}{n}")))).collect();
            let cells = Array2::from_shape_fn((rows.len(), width), |(row, column)| rows[row][column]);
            return Ok((names('r', rows.len()), names('c', width), cells));
        }
        let weights = WeightArgs { weight: Some(weight), ..self.weights.clone() };
        let table =
            TableArgs { rows: self.rows.clone(), cols: self.cols.clone(), weights, ..TableArgs::default() }.run(cx)?;
        need_small(table.rows.len(), table.columns.len())?;
        let cells = Array2::from_shape_fn((table.rows.len(), table.columns.len()), |(row, column)| {
            table.cell(table.rows[row], table.columns[column]).map(|cell| cell.value).filter(|value| value.is_finite())
        });
        if cells.iter().any(Option::is_none) {
            cx.job.note("cells that are -∞ or were not kept are taken as 0");
        }
        let rows = table.rows.iter().map(|&id| table.words.label(id)).collect();
        let columns = table.columns.iter().map(|&id| table.counts().contexts().label(id)).collect();
        Ok((rows, columns, cells.mapv(Option::unwrap_or_default)))
    }
}

fn need_small(height: usize, width: usize) -> Result<()> {
    if height.max(width) > MAX_SIDE {
        let error = Error::new(format!("this takes a table of at most {MAX_SIDE} rows and columns"));
        return Err(error.hint("`train --method svd` factorises a whole table"));
    }
    Ok(())
}

/// Reads numbers between commas or spaces.
fn numbers(typed: &str) -> Result<Vec<f64>> {
    let read = |piece: &str| {
        piece.replace('−', "-").parse().ok().filter(|number: &f64| number.abs() <= LARGEST).ok_or_else(|| {
            Error::new(format!("`{}` is not a number of a usable size", text::truncate(piece, 20)))
                .hint("write numbers between commas: 1,0,2.5")
        })
    };
    typed.split([',', ' ', '"']).filter(|piece| !piece.is_empty()).map(read).collect()
}

impl Run for SvdArgs {
    type Answer = SvdAnswer;

    fn run(&self, cx: &Context) -> Result<SvdAnswer> {
        let is_pmi = self.weights.alpha.or(self.weights.shift).is_some();
        let weight = self.weights.weight.unwrap_or(if is_pmi { Weight::Ppmi } else { Weight::Count });
        let (rows, columns, table) = self.table(weight, cx)?;
        let svd = svd::Svd::of(table.view())?;
        if svd.rank() == 0 {
            return Err(Error::new("this table is all zero, so it has no components").hint("choose other cells"));
        }
        let new_row = self.project.as_deref().map(numbers).transpose()?.map(Array1::from);
        if let Some(row) = new_row.as_ref().filter(|row| row.len() != columns.len()) {
            let message = format!("the new row has {}", text::plural(row.len(), "number"));
            return Err(Error::new(message).hint(format!("give one for each of the {} columns", columns.len())));
        }
        let kept = self.rank.unwrap_or(usize::MAX).min(svd.rank());
        let weight = self.matrix.is_none().then_some(weight);
        Ok(SvdAnswer { rows, columns, weight, table, rebuilt: svd.reconstruct(kept), svd, kept, new_row })
    }
}

impl SvdAnswer {
    /// The singular values, with those that are only rounding error as 0.
    pub fn singular_values(&self) -> impl Iterator<Item = f64> {
        let rank = self.svd.rank();
        self.svd.s.iter().enumerate().map(move |(at, &value)| if at < rank { value } else { 0.0 })
    }

    /// The sum of the squared differences between the table and its reconstruction.
    pub fn squared_error(&self) -> f64 {
        if self.kept == self.svd.rank() { 0.0 } else { (&self.table - &self.rebuilt).pow2().sum() }
    }

    /// The share of the table's sum of squares that the kept components hold.
    pub fn share_kept(&self) -> f64 {
        self.svd.explained().iter().take(self.kept).sum()
    }

    /// The new row on the kept components, and as they give it back.
    pub fn projection(&self) -> Option<[Array1<f64>; 2]> {
        let coordinates = self.svd.project(self.new_row.as_ref()?.view()).slice_move(s![..self.kept]);
        let rebuilt = coordinates.dot(&self.svd.vt.slice(s![..self.kept, ..]));
        Some([coordinates, rebuilt])
    }

    fn grids(&self) -> Vec<String> {
        let grid = |title: &str, rows: &[Label], columns: &[Label], cell: &dyn Fn(usize, usize) -> f64| {
            let header: Vec<_> = [title.into()].into_iter().chain(columns.iter().map(|it| it.shown.clone())).collect();
            let line = |(row, name): (usize, &Label)| {
                // Rounded first, so that what is only rounding error reads as 0.
                let cells = (0..columns.len()).map(|column| ((cell(row, column) * 1e4).round() / 1e4).into());
                [name.into()].into_iter().chain(cells).collect()
            };
            report::table::grid(&header, &rows.iter().enumerate().map(line).collect::<Vec<_>>())
        };
        let kept: Vec<_> = (1..=self.kept).map(|number| Label::from(&Term::bare(number.to_string()))).collect();
        let grids = [
            grid("U", &self.rows, &kept, &|row, column| self.svd.u[[row, column]]),
            grid("Vᵀ", &kept, &self.columns, &|row, column| self.svd.vt[[row, column]]),
            grid("rebuilt", &self.rows, &self.columns, &|row, column| self.rebuilt[[row, column]]),
        ];
        grids.join(&String::new())
    }
}

impl Answer for SvdAnswer {
    fn report(&self) -> Report<'_> {
        let row = |place: usize| {
            let at = [place / self.columns.len(), place % self.columns.len()];
            vec![
                (&self.rows[at[0]]).into(),
                (&self.columns[at[1]]).into(),
                self.table[at].into(),
                self.rebuilt[at].into(),
            ]
        };
        let projection = self.projection().into_iter().flatten().map(Value::list);
        Report::numbered(["word", "context", "value", "rebuilt"], self.table.len(), row)
            .with("weight", self.weight.map(Weight::name))
            .with("singular_values", Value::list(self.singular_values()))
            .with("rank", self.svd.rank())
            .with("kept", self.kept)
            .with("share_kept", self.share_kept())
            .with("squared_error", self.squared_error())
            .with_all(["projected", "projected_back"].into_iter().zip(projection))
            .with_layout(|_| self.grids())
    }

    fn plot(&self) -> Option<Plot> {
        let place = |row| {
            let coordinates = self.svd.project(row);
            [coordinates[0], if self.kept > 1 { coordinates[1] } else { 0.0 }]
        };
        let new = self.new_row.iter().map(|row| Point::new(place(row.view()), "new", Ink::Selected));
        let known = self.table.rows().into_iter().zip(&self.rows);
        let known = known.map(|(row, label)| Point::new(place(row), &label.shown, Ink::Accent));
        let points: Vec<_> = new.map(|point| Point { mark: Mark::Cross, ..point }).chain(known).collect();
        Some(Plot {
            title: "the rows on the first two components".into(),
            strokes: points.iter().map(|point| Stroke::new([[0.0; 2], point.at], Ink::Faint)).collect(),
            points,
            axes: Some([Axis::titled("component 1"), Axis::titled("component 2")]),
            ..Plot::default()
        })
    }
}
