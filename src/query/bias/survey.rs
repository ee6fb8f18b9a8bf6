//! The answer that several parts of a bias audit share: a few numbers for each of some words.

use super::sides::Sides;
use crate::model::{Label, Space, Term, WordId};
use crate::plot::{Axis, Ink, Mark, Plot, Point, Stroke};
use crate::query::Answer;
use crate::query::args::describe_space;
use crate::report::{Report, Value};
use crate::syntax::list::Pair;
use crate::text;

/// With more words than this, a scatter plot draws specks.
const CROWD: usize = 100;

/// How a survey is drawn. Titles are escaped.
pub enum Shape {
    /// A bar for each word's first number, with this title. It is the difference of the numbers in these two columns.
    Bars(String, [usize; 2]),
    /// The first number across and the second up, with these titles.
    Scatter([String; 2]),
    /// The same, with a line where the two are equal.
    Against([String; 2]),
}

/// Some words, measured.
pub struct WordMeasuresAnswer {
    /// The space.
    pub space: Space,
    /// What was measured, escaped, as the start of a title that ends with the sides.
    pub title: String,
    /// What the words lean towards.
    pub sides: Sides,
    /// The column whose sign says which side a word is on.
    pub side_column: usize,
    /// How to read it, escaped.
    pub reading: String,
    /// How it is drawn.
    pub shape: Shape,
    /// The name of each of a word's numbers.
    pub columns: &'static [&'static str],
    /// The same as people read them, escaped.
    pub headings: Vec<String>,
    /// Each word with its numbers, in the order of the first. There is at least one.
    pub rows: Vec<(WordId, Vec<Value>)>,
    /// The results for the words together, the chief first.
    pub results: Vec<(&'static str, f64)>,
    /// What else the summary says.
    pub settings: Vec<(&'static str, Value)>,
    /// The words that the space lacks.
    pub missing: Vec<Term>,
    /// The pairs that it lacks.
    pub missing_pairs: Vec<Pair>,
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

    /// The sign of the colour of a row's side.
    pub fn hue(&self, row: usize) -> f64 {
        self.sides.hue(self.value(row, self.side_column))
    }

    /// A point for each row, at two of its numbers.
    fn scatter(&self, columns: [usize; 2], titles: [&String; 2]) -> Plot {
        let mark = if self.rows.len() > CROWD { Mark::Speck } else { Mark::Disc };
        let point = |row| Point {
            at: columns.map(|column| self.value(row, column)),
            label: self.label(row).shown,
            mark,
            ink: Ink::Signed(self.hue(row) / 2.0),
        };
        let points = (0..self.rows.len()).map(point).collect();
        Plot { points, axes: Some(titles.map(Axis::titled)), ..Plot::default() }.with_zero_lines()
    }

    /// Where it is drawn as bars, the two numbers that each bar is the difference of, one against the other.
    pub fn working(&self) -> Option<Plot> {
        let Shape::Bars(_, columns) = self.shape else { return None };
        Some(with_diagonal(self.scatter(columns, columns.map(|column| &self.headings[column]))))
    }

    /// The picture. It has a point for each row, in order.
    pub fn picture(&self) -> Plot {
        let bar = |row| (self.label(row).shown, self.value(row, 0), Ink::Signed(self.hue(row)));
        let plot = match &self.shape {
            Shape::Bars(measure, _) => Plot::bars(measure, (0..self.rows.len()).map(bar)),
            Shape::Scatter(titles) => self.scatter([0, 1], titles.each_ref()),
            Shape::Against(titles) => with_diagonal(self.scatter([0, 1], titles.each_ref())),
        };
        let results =
            self.results.iter().map(|(name, value)| format!("{} {}", name.replace('_', " "), text::fixed(*value, 3)));
        Plot {
            title: format!("{} {}", self.title, self.sides.name()),
            legend: self.sides.legend(),
            caption: format!("{}. {}", results.collect::<Vec<_>>().join(" · "), self.reading),
            ..plot
        }
    }
}

/// A plot with a faint line where its two numbers are equal.
fn with_diagonal(mut plot: Plot) -> Plot {
    let [across, up] = [0, 1].map(|axis| plot.view().range(axis));
    let [low, high] = [across.0.max(up.0), across.1.min(up.1)];
    plot.strokes.extend((low < high).then(|| Stroke::new([[low; 2], [high; 2]], Ink::Faint)));
    plot
}

impl Answer for WordMeasuresAnswer {
    fn report(&self) -> Report<'_> {
        let row = |row: usize| [self.label(row).into()].into_iter().chain(self.rows[row].1.clone()).collect();
        Report::numbered(["word"].iter().chain(self.columns).copied(), self.rows.len(), row)
            .with_all(self.results.iter().map(|&(name, value)| (name, value.into())))
            .with_all(self.settings.clone())
            .with("words", self.rows.len())
            .with("missing", Value::list(&self.missing))
            .with("missing_pairs", Value::list(self.missing_pairs.iter().map(ToString::to_string)))
            .with_all(describe_space(&self.space))
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.picture())
    }
}
