//! What the commands that follow one figure across several models have in common: their answer and its picture.

pub mod bias;
pub mod similarity;
pub mod weat;

use crate::analysis::compare::trend::{CONFIDENCE, ConfidenceInterval, RESAMPLES, Trend};
use crate::analysis::compare::{NamedSpace, are_groups};
use crate::plot::cells::Drawing;
use crate::plot::{Axis, Ink, Plot, Point, Stroke, Viewport};
use crate::query::args::describe_members;
use crate::query::{Answer, Query};
use crate::report::{Report, Value, table};
use crate::text;

impl Query {
    /// What this query means when it is put to several models at once, if that is another query.
    pub fn across_models(&self) -> Option<Self> {
        match self {
            Self::Similarity(query) => Some(similarity::SimilarityTrendArgs::from(query).into()),
            Self::Bias(query) => Some(bias::BiasTrendArgs::of(query)?.into()),
            Self::Weat(query) => Some(weat::WeatTrendArgs::from(query).into()),
            _ => None,
        }
    }
}

/// A figure in each of some models.
pub struct TrendAnswer {
    /// What it is about, escaped.
    pub title: String,
    /// The words that it rests on, escaped, for a figure that stands alone.
    pub basis: String,
    /// The figure's field name.
    pub measure: &'static str,
    /// What each word's own figure is, if it is not on the same scale.
    pub word_measure: Option<&'static str>,
    /// The models.
    pub members: Vec<NamedSpace>,
    /// The figures.
    pub trend: Trend,
    /// Further columns, each with a value for each model.
    pub columns: Vec<(&'static str, Vec<Value>)>,
    /// Further summary fields.
    pub summary: Vec<(&'static str, Value)>,
}

/// The models along the foot of a plot.
pub struct ModelAxis {
    /// Their names, not escaped.
    pub names: Vec<String>,
    /// Whether they are of groups, which have no order.
    pub are_groups: bool,
}

impl ModelAxis {
    /// The axis of some spaces.
    pub fn of(members: &[NamedSpace]) -> Self {
        Self { names: members.iter().map(|member| member.name.clone()).collect(), are_groups: are_groups(members) }
    }
}

/// Labelled lines through a value for each model, in order. A value that is NaN leaves a gap. Groups have only
/// points, since nothing lies between one and the next.
pub fn lines_across(
    models: &ModelAxis,
    title: &str,
    up: &str,
    lines: impl IntoIterator<Item = (String, Vec<f64>)>,
) -> Plot {
    let ticks = models.names.iter().zip(0..).map(|(name, x)| (f64::from(x), text::escape(name).into())).collect();
    let axes = Some([Axis { ticks, ..Axis::default() }, Axis::titled(up)]);
    let mut plot = Plot { title: title.into(), axes, ..Plot::default() };
    // An invisible stroke spans the axis, so that a model at either end stays in view even with no value.
    plot.strokes.push(Stroke::default());
    for (series, (label, values)) in lines.into_iter().enumerate() {
        let places: Vec<[f64; 2]> = values.iter().zip(0..).map(|(&y, x)| [f64::from(x), y]).collect();
        let last = values.iter().rposition(|value| value.is_finite());
        let point = |(place, &at)| Point::new(at, if Some(place) == last { &*label } else { "" }, Ink::Series(series));
        plot.points.extend(places.iter().enumerate().map(point));
        if !models.are_groups {
            plot.strokes.push(Stroke::new(places, Ink::Series(series)));
        }
    }
    let level = plot.points.iter().map(|point| point.at[1]).find(|y| y.is_finite()).unwrap_or(0.0);
    plot.strokes[0].through = vec![[-0.25, level], [f64::NAN; 2], [models.names.len() as f64 - 0.75, level]];
    plot
}

impl TrendAnswer {
    /// The line with its intervals, and with one word's own figures if a word is given.
    pub fn picture(&self, word: Option<usize>) -> Plot {
        let values = self.trend.line.iter().map(|point| point.value).collect();
        let word = word
            .and_then(|word| self.trend.words.get(word))
            .map(|word| (word.label.shown.clone(), word.figures.clone()));
        if let Some((measure, word)) = self.word_measure.zip(word.clone()) {
            return lines_across(&ModelAxis::of(&self.members), &self.title, measure, [word]);
        }
        let lines = [(if word.is_some() { "all".into() } else { String::new() }, values)].into_iter().chain(word);
        let mut plot = lines_across(&ModelAxis::of(&self.members), &self.title, &self.measure.replace('_', " "), lines);
        for (point, x) in self.trend.line.iter().zip(0..) {
            if let Some(ConfidenceInterval { low, high }) = point.interval {
                let x = f64::from(x);
                let cap = |y| Stroke::new([[x - 0.04, y], [x + 0.04, y]], Ink::Series(0));
                plot.strokes.extend([Stroke::new([[x, low], [x, high]], Ink::Series(0)), cap(low), cap(high)]);
            }
        }
        if self.has_intervals() {
            let source = match (self.has_runs(), self.trend.words.is_empty()) {
                (true, true) => "of the runs",
                (true, false) => "bootstrap over the runs and the words",
                (false, _) => "bootstrap over the words",
            };
            plot.caption = format!("bars: {:.0}% {source}", 100.0 * CONFIDENCE);
        }
        if self.has_intervals() && !self.trend.words.is_empty() {
            plot.strokes.insert(0, Stroke::new([[-0.25, 0.0], [self.members.len() as f64 - 0.75, 0.0]], Ink::Faint));
        }
        plot
    }

    /// The picture, with all that a reader needs to judge it.
    pub fn figure(&self, word: Option<usize>) -> Plot {
        let plot = self.picture(word);
        let caution = self.trend.caution.as_deref().unwrap_or_default();
        let parts = [&*text::escape(caution), &self.basis, &plot.caption].map(String::from);
        Plot { caption: parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "), ..plot }
    }

    fn has_runs(&self) -> bool {
        self.members.iter().any(|member| !member.space.runs().is_empty())
    }

    fn has_intervals(&self) -> bool {
        self.trend.line.iter().any(|point| point.interval.is_some())
    }

    fn rows(&self) -> Report<'_> {
        let with_interval = !self.trend.words.is_empty() || self.has_runs();
        let mut names = vec!["model", self.measure];
        if with_interval {
            names.extend(["low", "high"]);
        }
        names.extend(self.columns.iter().map(|&(name, _)| name));
        Report::numbered(names, self.members.len(), move |place| {
            let point = self.trend.line[place];
            let mut row = vec![self.members[place].name.as_str().into(), point.value.into()];
            if with_interval {
                row.push(point.interval.map(|interval| interval.low).into());
                row.push(point.interval.map(|interval| interval.high).into());
            }
            row.extend(self.columns.iter().map(|(_, values)| values[place].clone()));
            row
        })
    }

    /// The figures as aligned lines, under a header, with or without the further columns.
    pub fn table(&self, in_full: bool) -> Vec<String> {
        let rows = self.rows();
        let width = rows.columns().len() - if in_full { 0 } else { self.columns.len() };
        table::grid(&rows.columns()[..width], &rows.rows().collect::<Vec<_>>())
    }
}

impl Answer for TrendAnswer {
    fn report(&self) -> Report<'_> {
        let drawn = if self.has_runs() { "the runs and the words" } else { "the words" };
        let interval =
            format!("{:.0}% bootstrap, {} resamples of {drawn}", 100.0 * CONFIDENCE, text::thousands(RESAMPLES));
        let used = Value::list(self.trend.words.iter().map(|word| &word.label));
        let words =
            [("words", self.trend.words.len().into()), ("used", used), ("missing", Value::list(&self.trend.missing))];
        let layout = |width: usize| {
            let plot = self.picture(None);
            [
                Drawing::new(&plot, Viewport::around(&plot), width.min(80), 13).lines(),
                vec![String::new()],
                self.table(true),
            ]
            .concat()
        };
        self.rows()
            .with("caution", self.trend.caution.clone())
            .with_all(self.summary.clone())
            .with_all(words.into_iter().filter(|_| !self.trend.words.is_empty()))
            .with("interval", self.has_intervals().then_some(interval))
            .with_all(describe_members(&self.members))
            .with_layout(layout)
    }

    fn plot(&self) -> Option<Plot> {
        Some(self.figure(None))
    }
}
