//! The answer that several parts of a bias audit share: a few numbers for each of some words.

use crate::model::{Label, Space, Term, WordId};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::Answer;
use crate::query::args::describe_space;
use crate::report::{Report, Value};
use crate::text;

/// With more words than this, a scatter plot draws specks.
const CROWD: usize = 100;

/// How a survey is drawn. Titles are escaped.
pub enum Shape {
    /// A bar for each word's first number, with this title.
    Bars(String),
    /// The first number across and the second up, with these titles.
    Scatter([String; 2]),
    /// The same, with a line where the two are equal.
    Against([String; 2]),
}

/// Some words, measured.
pub struct WordMeasuresAnswer {
    /// The space.
    pub space: Space,
    /// What was measured, escaped.
    pub title: String,
    /// How to read it, escaped.
    pub reading: String,
    /// How it is drawn.
    pub shape: Shape,
    /// The name of each of a word's numbers.
    pub columns: &'static [&'static str],
    /// Each word with its numbers, in the order of the first. There is at least one.
    pub rows: Vec<(WordId, Vec<Value>)>,
    /// The results for the words together, the chief first.
    pub results: Vec<(&'static str, f64)>,
    /// What else the summary says.
    pub settings: Vec<(&'static str, Value)>,
    /// The words that the space lacks.
    pub missing: Vec<Term>,
}

fn number(value: &Value) -> f64 {
    if let Value::Number(number) = value { *number } else { f64::NAN }
}

impl WordMeasuresAnswer {
    /// This survey with its rows in order, the greatest first.
    pub fn sorted(mut self) -> Self {
        let key = |row: &(WordId, Vec<Value>)| number(&row.1[0]).max(f64::NEG_INFINITY);
        self.rows.sort_by(|a, b| key(b).total_cmp(&key(a)));
        self
    }

    /// A row's word.
    pub fn label(&self, row: usize) -> Label {
        self.space.words().label(self.rows[row].0)
    }

    /// One of a row's numbers.
    pub fn value(&self, row: usize, column: usize) -> f64 {
        number(&self.rows[row].1[column])
    }

    /// The picture. It has a point for each row, in order.
    pub fn picture(&self) -> Plot {
        let rows = 0..self.rows.len();
        let ink = |row: usize| Ink::Signed(self.value(row, 0).signum());
        let mut plot = match &self.shape {
            Shape::Bars(measure) => {
                Plot::bars(measure, rows.map(|row| (self.label(row).shown, self.value(row, 0), ink(row))))
            }
            Shape::Scatter(titles) | Shape::Against(titles) => {
                let mark = if rows.len() > CROWD { Mark::Speck } else { Mark::Disc };
                let ink = |row| match ink(row) {
                    Ink::Signed(side) => Ink::Signed(side / 2.0),
                    other => other,
                };
                let point = |row| Point {
                    at: [0, 1].map(|axis| self.value(row, axis)),
                    label: self.label(row).shown,
                    mark,
                    ink: ink(row),
                };
                let axes = Some(titles.each_ref().map(Axis::titled));
                Plot { points: rows.map(point).collect(), axes, ..Plot::default() }.with_zero_lines()
            }
        };
        if let Shape::Against(_) = self.shape {
            let [across, up] = [0, 1].map(|axis| plot.view().range(axis));
            let [low, high] = [across.0.max(up.0), across.1.min(up.1)];
            plot.strokes.extend((low < high).then(|| Stroke::new([[low; 2], [high; 2]], Ink::Faint)));
        }
        let results =
            self.results.iter().map(|(name, value)| format!("{} {}", name.replace('_', " "), text::fixed(*value, 3)));
        Plot {
            title: self.title.clone(),
            caption: format!("{}. {}", results.collect::<Vec<_>>().join(" · "), self.reading),
            ..plot
        }
    }
}

impl Answer for WordMeasuresAnswer {
    fn report(&self) -> Report<'_> {
        let row = |row: usize| [self.label(row).into()].into_iter().chain(self.rows[row].1.clone()).collect();
        Report::numbered(["word"].iter().chain(self.columns).copied(), self.rows.len(), row)
            .with_all(self.results.iter().map(|&(name, value)| (name, value.into())))
            .with_all(self.settings.clone())
            .with("words", self.rows.len())
            .with("missing", Value::list(&self.missing))
            .with_all(describe_space(&self.space))
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.picture())
    }
}
