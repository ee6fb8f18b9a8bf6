//! `neighbours`: the nearest words by cosine.

use clap::Args;
use serde::Serialize;

use crate::analysis::ensemble::{self, Agreement, Question};
use crate::analysis::lookup;
use crate::analysis::ranking::{Measure, Scored};
use crate::analysis::words::neighbours::{AnalogyMethod, Target};
use crate::error::Result;
use crate::plot::grid::{Cell, Fill, Grid};
use crate::query::args::{DEFAULT_ROWS, FilterArgs, MeasureArgs, SpaceArgs, at_least_one, describe_space, name_space};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};
use crate::syntax::condition::Condition;
use crate::syntax::expression::Expression;
use crate::text;

/// List the words nearest to a word or an expression, by cosine
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(visible_alias = "neighbors")]
#[command(after_help = "Examples:\n  firth neighbours frog -k 20\n  firth neighbours bank - money --top 10000")]
pub struct NeighboursArgs {
    /// A word, or words joined by + and -; a lone - reads one expression a line
    #[arg(value_name = "EXPR", required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub expression: Vec<String>,
    /// How many words
    #[arg(short, default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// Give each word's frequency in the corpus too
    #[arg(long)]
    pub frequency: bool,
    /// What nearness is.
    #[command(flatten)]
    #[serde(flatten)]
    pub nearness: MeasureArgs,
    /// Which words may be answers.
    #[command(flatten)]
    #[serde(flatten)]
    pub filter: FilterArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl NeighboursArgs {
    /// The query for an expression, with no options.
    pub fn of(expression: impl ToString) -> Self {
        Self {
            expression: vec![expression.to_string()],
            k: DEFAULT_ROWS,
            frequency: false,
            nearness: MeasureArgs::default(),
            filter: FilterArgs::default(),
            space: SpaceArgs::default(),
        }
    }
}

/// The words nearest to an expression.
pub struct NeighboursAnswer {
    /// The expression.
    pub expression: Expression,
    /// The expression, looked up.
    pub target: Target,
    /// What the scores are.
    pub measure: Measure,
    /// The words and their scores, the nearest first.
    pub best: Vec<Scored>,
    /// In an ensemble, how many runs have each in the same ten, or an earlier one.
    pub agreement: Option<Agreement>,
    /// In an ensemble, the standard deviation of each cosine.
    pub sds: Option<Vec<f64>>,
    /// How often each occurs in the corpus, if that was asked.
    pub frequencies: Option<Vec<u64>>,
    /// The filter that was applied, in words.
    pub filter: Option<String>,
}

impl Run for NeighboursArgs {
    type Answer = NeighboursAnswer;

    fn run(&self, cx: &Context) -> Result<NeighboursAnswer> {
        let space = self.space.resolve(cx)?;
        let expression = lookup::expression(&space, &self.expression.join(" "), &cx.job)?;
        let measure = self.nearness.measure_in(&space)?;
        let target = match measure {
            Measure::Cosine => Target::new(&space, &expression, AnalogyMethod::Add, &cx.job)?,
            Measure::Dot => Target::by_dot_product(&space, &expression, &cx.job)?,
        };
        let candidates = self.filter.candidates(space.words(), &cx.job)?;
        let best = target.nearest(self.k, &candidates, &cx.job)?;
        self.filter.need_some(&best)?;
        cx.warn_of_chance(&space);
        let question = Question { expression: &expression, method: AnalogyMethod::Add, candidates: &candidates };
        let mut frequencies = None;
        if self.frequency {
            let all = space.words().need_frequencies()?;
            frequencies = Some(best.iter().map(|word| all[word.id.row()]).collect());
        }
        Ok(NeighboursAnswer {
            agreement: Agreement::of(&space, &question, &best, DEFAULT_ROWS, &cx.job)?,
            sds: ensemble::cosine_sds(&space, &expression, &best),
            frequencies,
            expression,
            target,
            measure,
            best,
            filter: self.filter.describe(),
        })
    }

    fn condition_mut(&mut self) -> Option<&mut Option<Condition>> {
        Some(&mut self.filter.condition)
    }
}

impl Answer for NeighboursAnswer {
    fn report(&self) -> Report<'_> {
        let space = &self.target.space;
        let width = 2 + usize::from(space.words().scheme().is_tokenizer());
        let row = move |place: usize| {
            let Scored { id, score } = self.best[place];
            [space.words().label(id).into(), score.into(), Value::Integer(id.0.into())][..width].to_vec()
        };
        Report::numbered(["word", self.measure.name(), "id"].into_iter().take(width), self.best.len(), row)
            .with_column("runs", self.agreement.as_ref().map(|agreement| agreement.agreeing.clone()))
            .with_column("sd", self.sds.clone())
            .with_column("frequency", self.frequencies.clone())
            .with("expression", self.expression.to_string())
            .with_all(describe_space(space))
            .with("filter", self.filter.clone())
    }

    fn grid(&self) -> Option<Grid> {
        let space = &self.target.space;
        // A cosine's bar is out of 1, and a dot product's out of the largest.
        let largest = self.best.iter().map(|word| word.score.abs()).fold(0.0, f64::max);
        let full = if self.measure == Measure::Cosine { 1.0 } else { largest };
        let row = |(place, word): (usize, &Scored)| {
            let score = Cell::number(text::fixed(word.score, 3)).filled(Fill::Bar(word.score / full));
            let runs = self.agreement.as_ref().map(|all| format!("{} of {}", all.agreeing[place], all.runs));
            let frequency = self.frequencies.as_ref().map(|frequencies| text::thousands(frequencies[place]));
            let word = Cell::words(space.words().label(word.id).shown);
            [word, score].into_iter().chain(runs.into_iter().chain(frequency).map(Cell::number)).collect()
        };
        let mut header = vec![Cell::words(space.words().noun()), Cell::number(self.measure.name())];
        header.extend(self.agreement.as_ref().map(|_| Cell::number("runs that agree")));
        header.extend(self.frequencies.as_ref().map(|_| Cell::number("occurrences")));
        let among = self.filter.as_ref().map(|filter| format!("; {}", text::escape(filter))).unwrap_or_default();
        Some(Grid {
            title: format!("nearest to {}", text::escape(&self.expression.to_string())),
            caption: format!("by {} in the model's {}{among}", self.measure.name(), name_space(space)),
            header,
            rows: self.best.iter().enumerate().map(row).collect(),
        })
    }
}
