//! `svd`: a small table taken apart and put together again.

use clap::{Args, ValueEnum};
use ndarray::{Array1, Array2};
use serde::Serialize;

use super::table::TableArgs;
use crate::analysis::counts::svd::{Factorisation, ProjectedRow};
use crate::error::{Error, Result};
use crate::model::{Label, Term, Weight};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::args::{WeightArgs, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::{self, Report, Value};
use crate::syntax::list::List;
use crate::syntax::matrix;
use crate::text;

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 200;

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
    /// The table and its factors.
    pub factors: Factorisation,
    /// A row that took no part in the decomposition.
    pub new_row: Option<Array1<f64>>,
}

impl SvdArgs {
    /// The names of the rows and columns, and the cells.
    fn table(&self, weight: Weight, cx: &Context) -> Result<(Vec<Label>, Vec<Label>, Array2<f64>)> {
        if let Some(typed) = &self.matrix {
            let cells = matrix::rows(typed)?;
            need_small(cells.nrows(), cells.ncols())?;
            let names = |letter, count| (1..=count).map(|n| Label::from(&Term::bare(format!("{letter}{n}")))).collect();
            return Ok((names('r', cells.nrows()), names('c', cells.ncols()), cells));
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

impl Run for SvdArgs {
    type Answer = SvdAnswer;

    fn run(&self, cx: &Context) -> Result<SvdAnswer> {
        let is_pmi = self.weights.alpha.or(self.weights.shift).is_some();
        let weight = self.weights.weight.unwrap_or(if is_pmi { Weight::Ppmi } else { Weight::Count });
        let (rows, columns, table) = self.table(weight, cx)?;
        let factors = Factorisation::of(table, self.rank)?;
        let new_row = self.project.as_deref().map(matrix::numbers).transpose()?.map(Array1::from);
        if let Some(row) = new_row.as_ref().filter(|row| row.len() != columns.len()) {
            let message = format!("the new row has {}", text::plural(row.len(), "number"));
            return Err(Error::new(message).hint(format!("give one for each of the {} columns", columns.len())));
        }
        let weight = self.matrix.is_none().then_some(weight);
        Ok(SvdAnswer { rows, columns, weight, factors, new_row })
    }
}

impl SvdAnswer {
    /// The new row on the kept components, and as they give it back.
    pub fn projection(&self) -> Option<ProjectedRow> {
        Some(self.factors.project(self.new_row.as_ref()?.view()))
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
        let kept: Vec<_> = (1..=self.factors.kept).map(|number| Label::from(&Term::bare(number.to_string()))).collect();
        let grids = [
            grid("U", &self.rows, &kept, &|row, column| self.factors.svd.u[[row, column]]),
            grid("Vᵀ", &kept, &self.columns, &|row, column| self.factors.svd.vt[[row, column]]),
            grid("rebuilt", &self.rows, &self.columns, &|row, column| self.factors.rebuilt[[row, column]]),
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
                self.factors.table[at].into(),
                self.factors.rebuilt[at].into(),
            ]
        };
        let projection = self.projection().into_iter().flat_map(|row| [row.coordinates, row.rebuilt]).map(Value::list);
        Report::numbered(["word", "context", "value", "rebuilt"], self.factors.table.len(), row)
            .with("weight", self.weight.map(Weight::name))
            .with("singular_values", Value::list(self.factors.singular_values()))
            .with("rank", self.factors.svd.rank())
            .with("kept", self.factors.kept)
            .with("share_kept", self.factors.share_kept())
            .with("squared_error", self.factors.squared_error())
            .with_all(["projected", "projected_back"].into_iter().zip(projection))
            .with_layout(|_| self.grids())
    }

    fn plot(&self) -> Option<Plot> {
        let place = |row| {
            let coordinates = self.factors.svd.project(row);
            [coordinates[0], if self.factors.kept > 1 { coordinates[1] } else { 0.0 }]
        };
        let new = self.new_row.iter().map(|row| Point::new(place(row.view()), "new", Ink::Selected));
        let known = self.factors.table.rows().into_iter().zip(&self.rows);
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
