//! `step`: word2vec, one update at a time.

use std::time::Duration;

use clap::Args;
use serde::Serialize;

use crate::analysis::teaching::step::{RecordedStep, Stepper};
use crate::error::{Error, Result};
use crate::job::Unit;
use crate::model::WordId;
use crate::plot::{Ink, Mark, Plot, Point, Stroke};
use crate::query::args::{above_zero_up_to, at_least_one};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};
use crate::text;
use crate::train::{Method, Settings, WordScore};

/// The text that is learnt if none is given.
pub const EXAMPLE: &str = "The cat sleeps. The dog sleeps. Hot tea steams. Hot soup steams.";
/// The last step that can be asked for.
pub const MAX_STEPS: usize = 100_000;
/// How many frames a watched run is shown in.
const FRAMES: usize = 80;
/// How long each stays.
const FRAME_TIME: Duration = Duration::from_millis(60);

/// Follow skip-gram or CBOW through a few sentences, one update at a time, in two dimensions
///
/// The updates are those of `train`, but in the order of the text, at a constant rate, with a window of fixed
/// width and no word thinned out.
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth -i step\n  firth step --cbow --softmax --at 2\n  firth -i step --until 800")]
pub struct StepArgs {
    /// The sentences [default: four about pets and hot things]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// The step to show
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least_one)]
    pub at: usize,
    /// Let it run from there to this step
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub until: Option<usize>,
    /// Predict the centre from its window, and not the window from its centre
    #[arg(long)]
    pub cbow: bool,
    /// Score every word, and not a few noise words
    #[arg(long)]
    pub softmax: bool,
    /// How many words to each side are contexts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least_one)]
    pub window: usize,
    /// How many noise words to draw for each step
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = at_least_one)]
    pub negative: usize,
    /// The learning rate
    #[arg(long, default_value_t = 0.2, value_parser = above_zero_up_to(10.0))]
    pub rate: f64,
    /// Where random numbers start
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl StepArgs {
    /// The sentences that it learns from.
    pub fn sentences(&self) -> String {
        if self.text.is_empty() { EXAMPLE.into() } else { self.text.join(" ") }
    }

    fn settings(&self) -> Settings {
        let sampled = if self.cbow { Method::Cbow } else { Method::Sgns };
        let mut settings = Settings { seed: self.seed, ..if self.softmax { Method::Softmax } else { sampled }.into() };
        settings.counting.min_count = Some(1);
        settings.counting.design.window = self.window;
        settings.descent.rate = Some(self.rate);
        settings.descent.negative = (!self.softmax).then_some(self.negative);
        settings
    }
}

/// One update, and how it was made.
pub struct StepAnswer {
    /// The step.
    pub taken: RecordedStep,
    /// Whether the window predicted its centre.
    pub cbow: bool,
    /// Whether every word was scored.
    pub softmax: bool,
}

impl Run for StepArgs {
    type Answer = StepAnswer;

    fn run(&self, cx: &Context) -> Result<StepAnswer> {
        let settings = self.settings();
        let last = self.until.unwrap_or(0).max(self.at);
        settings.check()?;
        if last > MAX_STEPS {
            let error = Error::new(format!("this goes as far as step {}", text::thousands(MAX_STEPS)));
            return Err(error.hint("`train` makes a whole model"));
        }
        let mut stepper = Stepper::new(&self.sentences(), &settings, self.cbow, &cx.job)?;
        let mut go_to = |number| {
            stepper.go_to(number, &cx.job).map(|taken| StepAnswer { taken, cbow: self.cbow, softmax: self.softmax })
        };
        if cx.is_watched() && last > self.at {
            let stride = (last - self.at).div_ceil(FRAMES);
            cx.job.begin("learning", Some((last - self.at) as u64), Unit::Items("steps"));
            for number in (self.at..last).step_by(stride) {
                cx.frame(go_to(number)?, FRAME_TIME);
                cx.job.advance(stride.min(last - number) as u64)?;
            }
        }
        go_to(last)
    }
}

impl StepAnswer {
    /// The method, in words.
    pub fn method(&self) -> String {
        let model = if self.cbow { "CBOW" } else { "skip-gram" };
        let loss = if self.softmax { "softmax" } else { "negative sampling" };
        format!("{model}, {loss}")
    }

    /// A scored word's part in the step.
    pub fn role(&self, score: &WordScore) -> &'static str {
        match (score.observed, self.softmax) {
            (true, _) => "seen",
            (false, false) => "noise",
            (false, true) => "other",
        }
    }

    /// A scored word's dot product once the vectors have moved.
    pub fn dot_after(&self, score: &WordScore) -> f64 {
        self.taken.after.dot(&self.taken.example.input_words(), score.word)
    }
}

impl Answer for StepAnswer {
    fn report(&self) -> Report<'_> {
        let RecordedStep { words, number, per_pass, example, step, losses, .. } = &self.taken;
        let row = |score: &WordScore| {
            let [dot, probability, after] = [score.dot, score.probability, self.dot_after(score)].map(Value::from);
            [words.label(score.word).into(), self.role(score).into(), dot, probability, after]
        };
        Report::of(["word", "role", "dot", "probability", "dot_after"], &step.scores, row)
            .with("method", self.method())
            .with("step", *number)
            .with("pass", number.div_ceil(*per_pass))
            .with("input", Value::list(example.input_words().into_iter().map(|word| words.label(word))))
            .with("predicted", words.label(example.sentence[example.predicted]))
            .with("loss", step.loss)
            .with("first_pass_loss", losses.first().copied())
            .with("last_pass_loss", losses.last().copied())
    }

    /// Every target vector, and the context vectors that were seen or drawn, each with the way that it came.
    fn plot(&self) -> Option<Plot> {
        let RecordedStep { words, example, step, before, after, .. } = &self.taken;
        let inputs = example.input_words();
        let (moved, still): (Vec<_>, Vec<_>) = words.ids().partition(|word| inputs.contains(word));
        let target = |ink| move |word: WordId| (word, &before.targets, &after.targets, Mark::Disc, ink);
        let contexts = step.scores.iter().filter(|score| score.observed || !self.softmax).map(|score| {
            let ink = Ink::Signed(if score.observed { 1.0 } else { -1.0 });
            (score.word, &before.contexts, &after.contexts, Mark::Cross, ink)
        });
        let all = moved.into_iter().map(target(Ink::Selected)).chain(still.into_iter().map(target(Ink::Plain)));
        // The frame holds every vector, shown or not, so that it does not jump from step to step.
        let ends = |axis: usize| {
            let values = || after.targets.iter().chain(&after.contexts).map(move |at| 4.0 * at[axis]);
            [values().fold(0.0, f64::min).floor() / 4.0, values().fold(0.0, f64::max).ceil() / 4.0]
        };
        let axes = [ends(0).map(|x| [x, 0.0]), ends(1).map(|y| [0.0, y])];
        let strokes = axes.map(|ends| Stroke::new(ends, Ink::Faint)).into();
        let mut plot = Plot { title: "● target  × context'".into(), strokes, ..Plot::default() };
        for (word, from, to, mark, ink) in all.chain(contexts) {
            let from = from[word.row()];
            let to = to[word.row()];
            let label = words.label(word).shown + if mark == Mark::Cross { "'" } else { "" };
            plot.points.push(Point { mark, ..Point::new(to, label, ink) });
            plot.strokes.extend((from != to).then(|| Stroke::new([from, to], ink)));
        }
        Some(plot)
    }
}
