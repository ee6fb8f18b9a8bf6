//! `table`: counts and their weightings.

use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use crate::analysis::counts::edits::{self, CellName, Edit};
use crate::analysis::counts::table::{self, SMALL};
use crate::analysis::lookup::{self, Found};
use crate::analysis::ranking::{RankingRequest, ScoringRule};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Space, SpaceChoice, Term, Vocabulary, Weigher, Weight, WordId};
use crate::plot::grid::{Cell, Fill, Grid};
use crate::query::args::{RecountArgs, WeightArgs, at_least_one};
use crate::query::{Answer, Context, Run};
use crate::report::{self, Report, Value};
use crate::syntax::list::List;
use crate::text;

/// How many rows and columns are chosen when none are named.
pub const DEFAULT_SIDE: usize = 8;
/// The most cells in one table.
pub const MAX_CELLS: usize = 4_000_000;
/// The most rows whose cosines are given.
pub const MAX_COSINES: usize = 200;

/// Show co-occurrence counts, probabilities, PMI or PPMI
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth sample:textbook table --weight count\n  firth table --around frog --alpha 0.75\n  \
    firth sample:textbook table --set cherry:data=400 --cosines"
)]
pub struct TableArgs {
    /// The words [default: the most frequent, or all of a small table]
    #[arg(long, value_name = "LIST")]
    pub rows: Option<List>,
    /// Take this word and its neighbours as the rows
    #[arg(long, value_name = "WORD", conflicts_with = "rows")]
    pub around: Option<Term>,
    /// The contexts [default: the rows' strongest]
    #[arg(long, value_name = "LIST")]
    pub cols: Option<List>,
    /// How many rows and columns to choose where they are not named
    #[arg(short, default_value_t = DEFAULT_SIDE, value_parser = at_least_one)]
    pub k: usize,
    /// Single out a cell
    #[arg(long, value_name = "WORD:CONTEXT")]
    pub cell: Option<CellName>,
    /// Change a count, on a copy of the table; give it once for each cell
    #[arg(long, value_name = "WORD:CONTEXT=COUNT")]
    pub set: Vec<Edit>,
    /// Add the cosines between the rows, over all their columns
    #[arg(long)]
    pub cosines: bool,
    /// Which window.
    #[command(flatten)]
    #[serde(flatten)]
    pub recount: RecountArgs,
    /// What the cells hold.
    #[command(flatten)]
    #[serde(flatten)]
    pub weights: WeightArgs,
}

impl Default for TableArgs {
    fn default() -> Self {
        Self {
            rows: None,
            around: None,
            cols: None,
            k: DEFAULT_SIDE,
            cell: None,
            set: Vec::new(),
            cosines: false,
            recount: RecountArgs::default(),
            weights: WeightArgs::default(),
        }
    }
}

impl Run for TableArgs {
    type Answer = table::WeightedTable;

    fn run(&self, cx: &Context) -> Result<table::WeightedTable> {
        let job = &cx.job;
        let model = &self.recount.counted(cx.model()?, job)?;
        let counts = model.need_counts()?;
        if self.weights.weight == Some(Weight::Tfidf) {
            counts.need_whole("TF-IDF")?;
        }
        let named = |list: &List, words: &Vocabulary, what| {
            Found::in_vocabulary(words, &list.words(job)?, what, job).need_some(what).map(|found| found.ids)
        };
        let k = self.k.min(MAX_CELLS.isqrt());
        let is_counted = |id: WordId| counts.row_totals()[id.row()] > 0.0;
        let mut rows = match (&self.rows, &self.around) {
            (Some(list), _) => named(list, &model.words, "rows")?,
            _ if model.words.len() <= SMALL => model.words.ids().collect(),
            (None, None) => model.words.ids().filter(|&id| is_counted(id)).take(k).collect(),
            (None, Some(term)) => {
                let id = lookup::need(&model.words, term, job)?;
                let space = Space::of(model)?;
                let admits = |other| other != id && is_counted(other);
                let nearest = |unit| {
                    RankingRequest { admits: &admits, ..RankingRequest::best(&ScoringRule::Cosine(unit), k - 1) }
                        .run(&space, job)
                };
                let nearest = space.unit(id).map(nearest).transpose()?.unwrap_or_default().best;
                [id].into_iter().chain(nearest.iter().map(|near| near.id)).collect()
            }
        };
        let mut columns = match &self.cols {
            Some(list) => named(list, counts.contexts(), "columns")?,
            None => table::strongest_contexts(counts, &model.words, &rows, k),
        };
        let cell = self.cell.as_ref().map(|cell| cell.find(&model.words, counts, job)).transpose()?;
        let chosen = cell.map(|(word, context)| table::CellPlace {
            row: place_among(&mut rows, word),
            column: place_among(&mut columns, context),
        });
        if columns.is_empty() {
            return Err(
                Error::of_kind(ErrorKind::NotFound, "these words have no counts").hint("try more frequent ones")
            );
        }
        if rows.len() * columns.len() > MAX_CELLS {
            let message = format!("a table has at most {} cells", text::thousands(MAX_CELLS));
            return Err(Error::new(message).hint("name fewer rows or columns"));
        }
        if self.cosines && rows.len() > MAX_COSINES {
            return Err(Error::new(format!("cosines are given for at most {MAX_COSINES} rows")).hint("name fewer"));
        }
        let original = (!self.set.is_empty()).then(|| counts.clone());
        let model = match original {
            Some(_) => Arc::new(Model::clone(model).with_counts(edits::apply(&self.set, &model.words, counts, job)?)),
            None => model.clone(),
        };
        let weighting = self.weights.weighting();
        let space = self.cosines.then(|| Space::new(&model, SpaceChoice::Counts { weighting, columns: None }));
        let cosines = space.transpose()?.map(|space| space.cosines_among(&rows));
        let weigher = Weigher::new(model.need_counts()?.clone(), weighting);
        let mut table = table::WeightedTable::new(model.words.clone(), weigher, rows, columns);
        table.window = RecountArgs::own_width(&model);
        table.chosen = chosen;
        table.original = original;
        table.cosines = cosines;
        Ok(table)
    }
}

/// The place of a row or column among some, to which it is added if need be.
pub fn place_among(side: &mut Vec<WordId>, id: WordId) -> usize {
    side.iter().position(|&other| other == id).unwrap_or_else(|| {
        side.push(id);
        side.len() - 1
    })
}

/// What stands in a cell that was dropped for size.
pub const NOT_KEPT: &str = "·";

impl table::WeightedTable {
    /// The table as a grid with its marginals.
    fn lines(&self) -> Vec<String> {
        let counts = self.counts();
        let weight = self.weigher.weighting().weight;
        let names = self.columns.iter().map(|&column| counts.contexts().label(column).shown);
        let header: Vec<String> = [String::new()].into_iter().chain(names).chain(["count(w)".into()]).collect();
        let value = |row, column| match self.cell(row, column) {
            None => NOT_KEPT.into(),
            Some(cell) if weight == Weight::Count || cell.value == 0.0 => Value::Count(cell.value),
            Some(cell) => cell.value.into(),
        };
        let line = |&row: &WordId| {
            let cells = self.columns.iter().map(|&column| value(row, column)).collect();
            [vec![self.words.label(row).into()], cells, vec![Value::Count(counts.row_totals()[row.row()])]].concat()
        };
        let totals = self.columns.iter().map(|column| counts.column_totals()[column.row()]).chain([counts.total()]);
        let totals = ["count(c)".into()].into_iter().chain(totals.map(Value::Count)).collect();
        let mut lines = report::table::grid(&header, &self.rows.iter().map(line).chain([totals]).collect::<Vec<_>>());
        if self.has_dropped_cell() {
            lines.push(format!("{NOT_KEPT} is a weak count that this model did not keep"));
        }
        lines
    }

    /// The table with each cell shaded by its share of the largest.
    fn heat_map(&self) -> Grid {
        let weighting = self.weigher.weighting();
        let cells =
            self.rows.iter().flat_map(|&row| self.columns.iter().filter_map(move |&column| self.cell(row, column)));
        let largest = cells.map(|cell| cell.value.abs()).filter(|value| value.is_finite()).fold(0.0, f64::max);
        let figure = |value: f64| match weighting.weight {
            Weight::Count => text::count(value),
            Weight::Probability => Value::Number(value).shown(),
            _ if value == 0.0 => "0".into(),
            _ => text::fixed(value, 2),
        };
        let cell = |row, column| match self.cell(row, column) {
            None => Cell::number(NOT_KEPT),
            Some(cell) => Cell::number(figure(cell.value)).filled(Fill::Shade((cell.value / largest).clamp(-1.0, 1.0))),
        };
        let row = |&row: &WordId| {
            let cells = self.columns.iter().map(|&column| cell(row, column));
            [Cell::words(self.words.label(row).shown)].into_iter().chain(cells).collect()
        };
        let contexts = self.columns.iter().map(|&column| Cell::number(self.counts().contexts().label(column).shown));
        let settings =
            WeightArgs::describe(weighting).into_iter().chain(self.window.map(|window| ("window", window.into())));
        let mut remarks: Vec<String> = settings
            .filter(|(_, value)| *value != Value::Null)
            .map(|(name, value)| format!("{} {}", name.replace('_', " "), value.exact()))
            .collect();
        remarks.extend(self.original.as_ref().map(|_| "with edited counts".into()));
        remarks
            .extend(self.has_dropped_cell().then(|| format!("{NOT_KEPT} is a weak count that the model did not keep")));
        Grid {
            title: format!("{} of words and contexts", weighting.weight),
            caption: remarks.join("; "),
            header: [Cell::default()].into_iter().chain(contexts).collect(),
            rows: self.rows.iter().map(row).collect(),
        }
    }

    /// The chosen cell, as a field of the summary.
    fn chosen_cell(&self) -> Option<(&'static str, Value)> {
        let word = self.rows[self.chosen?.row];
        let context = self.columns[self.chosen?.column];
        let fields = [
            ("word", self.words.label(word).into()),
            ("context", self.counts().contexts().label(context).into()),
            ("value", self.cell(word, context).map(|cell| cell.value).into()),
            ("p_both", self.cell(word, context).map(|cell| cell.count / self.counts().total()).into()),
            ("p_word", self.weigher.word_probability(word).into()),
            ("p_context", self.weigher.context_probability(context).into()),
        ];
        Some(("cell", Value::record(fields)))
    }

    /// The cosine of each pair of rows, as a field of the summary.
    fn pairs(&self) -> Option<(&'static str, Value)> {
        let word = |row: usize| self.words.label(self.rows[row]).into();
        let pairs = self.cosines.as_ref()?.indexed_iter().filter(|((a, b), _)| a < b);
        let pair =
            |((a, b), &cosine): (_, &f64)| Value::record([("a", word(a)), ("b", word(b)), ("cosine", cosine.into())]);
        Some(("cosines", Value::list(pairs.map(pair))))
    }
}

impl Answer for table::WeightedTable {
    fn report(&self) -> Report<'_> {
        let counts = self.counts();
        let row = |place: usize| {
            let word = self.rows[place / self.columns.len()];
            let context = self.columns[place % self.columns.len()];
            let cell = self.cell(word, context);
            vec![
                self.words.label(word).into(),
                counts.contexts().label(context).into(),
                cell.map(|cell| Value::Count(cell.count)).into(),
                cell.map(|cell| cell.value).into(),
                Value::Count(counts.row_totals()[word.row()]),
                Value::Count(counts.column_totals()[context.row()]),
            ]
        };
        let columns = ["word", "context", "count", "value", "word_total", "context_total"];
        Report::numbered(columns, self.rows.len() * self.columns.len(), row)
            .with_all(WeightArgs::describe(self.weigher.weighting()))
            .with_all(self.window.map(|window| ("window", window.into())))
            .with("total", Value::Count(counts.total()))
            .with_all(counts.is_pruned().then(|| ("pruned", true.into())))
            .with_all(self.original.as_ref().map(|_| ("edited", true.into())))
            .with_all(self.chosen_cell().into_iter().chain(self.pairs()))
            .with_layout(|_| self.lines())
            .with_grid(|| self.heat_map())
    }

    fn grid(&self) -> Option<Grid> {
        Some(self.heat_map())
    }
}
