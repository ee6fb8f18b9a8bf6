//! `window`: counting, one token at a time.

use clap::Args;
use serde::Serialize;

use crate::analysis::teaching::window::SlidingWindow;
use crate::error::Result;
use crate::model::{Design, Distance, Sides, WordId};
use crate::query::args::{at_least_one, one_of};
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{self, Report, Value};
use crate::syntax::list::List;

/// The text that is counted if none is given.
pub const EXAMPLE: &str = "The cat drinks milk. The dog drinks water.";
/// The sides that the window can cover.
pub const SIDES: [Sides; 3] = [Sides::Both, Sides::Left, Sides::Right];
/// The ways to weight by distance.
pub const DISTANCES: [Distance; 3] = [Distance::Flat, Distance::Linear, Distance::Harmonic];

/// Slide a window along a few sentences, and watch the counts grow
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth -i window\n  firth window to be or not to be --at 5 --window 1")]
pub struct WindowArgs {
    /// The sentences [default: two about a cat and a dog]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// The token that the window has reached
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least_one)]
    pub at: usize,
    /// How many words to each side are contexts
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = at_least_one)]
    pub window: usize,
    /// Stop the window at the end of a sentence, and not only of a line
    #[arg(long)]
    pub sentences: bool,
    /// Which sides the window covers
    #[arg(long, default_value = "both", value_parser = one_of(&SIDES), ignore_case = true)]
    pub side: Sides,
    /// How a context's weight falls with distance
    #[arg(long, default_value = "flat", value_parser = one_of(&DISTANCES), ignore_case = true)]
    pub distance: Distance,
    /// Take these words out of the text
    #[arg(long, value_name = "LIST")]
    pub stop_words: Option<List>,
}

impl Run for WindowArgs {
    type Answer = SlidingWindow;

    fn run(&self, cx: &Context) -> Result<SlidingWindow> {
        let stop_words = self.stop_words.as_ref().map(|list| list.words(&cx.job)).transpose()?.unwrap_or_default();
        let stop_words = stop_words.into_iter().map(|term| term.text).collect();
        let design = Design {
            window: self.window,
            sides: self.side,
            distance: self.distance,
            sentences: self.sentences,
            stop_words,
            ..Design::default()
        };
        design.check()?;
        let text = if self.text.is_empty() { EXAMPLE.into() } else { self.text.join(" ") };
        SlidingWindow::to(&text, &design, self.at - 1)
    }
}

impl SlidingWindow {
    fn grid(&self) -> Vec<String> {
        let names = self.words.ids().map(|id| self.words.label(id).shown);
        let header: Vec<_> = [String::new()].into_iter().chain(names).collect();
        let line = |name: Value, cell: &dyn Fn(WordId) -> f64| {
            [name].into_iter().chain(self.words.ids().map(cell).map(Value::Count)).collect()
        };
        let mut rows = vec![
            line("one-hot".into(), &|id| f64::from(id == self.target())),
            line("multi-hot".into(), &|id| f64::from(self.holds(id))),
            Vec::new(),
        ];
        let counted = |word| line(self.words.label(word).into(), &|context| self.counts[[word.row(), context.row()]]);
        rows.extend(self.words.ids().map(counted));
        report::table::grid(&header, &rows)
    }
}

impl Answer for SlidingWindow {
    fn report(&self) -> Report<'_> {
        let size = self.words.len();
        let label = |row| Value::from(self.words.label(WordId::from_row(row)));
        let row = move |place: usize| {
            let word = place / size;
            let context = place % size;
            vec![label(word), label(context), Value::Count(self.counts[[word, context]])]
        };
        let window = self.window.iter().map(|other| label(self.sentences[self.place.0][other.position].row()));
        Report::numbered(["word", "context", "count"], size * size, row)
            .with("token", self.at + 1)
            .with("tokens", self.tokens())
            .with("target", self.words.label(self.target()))
            .with("window", Value::list(window))
            .with("total", Value::Count(self.counts.sum()))
            .with_layout(|_| self.grid())
    }
}
