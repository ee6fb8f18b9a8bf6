//! `noise`: how often negative sampling draws each word.

use clap::Args;
use serde::Serialize;

use crate::analysis::lookup::Found;
use crate::analysis::teaching::noise::{Chance, NoiseDistribution};
use crate::error::Result;
use crate::plot::{Axis, Ink, Plot, Stroke};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::list::List;
use crate::train::NOISE_POWER;

/// Show each word's share of the text beside its chance of being drawn as noise
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth noise\n  firth noise --words the,river,frog --alpha 0.5")]
pub struct NoiseArgs {
    /// The words [default: a few, from the most frequent to the rarest]
    #[arg(long, value_name = "LIST")]
    pub words: Option<List>,
    /// Raise the counts to this power, from 0 to 1
    #[arg(long, default_value_t = NOISE_POWER, value_parser = from_zero_to_one)]
    pub alpha: f64,
}

fn from_zero_to_one(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|power| (0.0..=1.0).contains(power)).ok_or("expected a number from 0 to 1")
}

/// The noise distribution at some words.
pub struct NoiseAnswer {
    /// The power.
    pub power: f64,
    /// The words that were asked about. There is at least one.
    pub words: Vec<Chance>,
    /// Words spread over the whole vocabulary, to draw it by.
    outline: Vec<Chance>,
}

impl Run for NoiseArgs {
    type Answer = NoiseAnswer;

    fn run(&self, cx: &Context) -> Result<NoiseAnswer> {
        let vocabulary = &cx.model()?.words;
        let noise = NoiseDistribution::new(vocabulary, self.alpha)?;
        let words = match &self.words {
            None => noise.across_ranks(10),
            Some(list) => {
                let mut found = Found::in_vocabulary(vocabulary, &list.words(&cx.job)?, "words", &cx.job);
                found.ids.retain(|&id| noise.occurs(id));
                noise.at(&found.need_some("words")?.ids)
            }
        };
        Ok(NoiseAnswer { power: self.alpha, words, outline: noise.across_ranks(200) })
    }
}

impl Answer for NoiseAnswer {
    fn report(&self) -> Report<'_> {
        let row = |word: &Chance| {
            let [share, noise, ratio] = [word.share, word.noise, word.noise / word.share].map(Value::from);
            [(&word.label).into(), word.rank.into(), word.count.into(), share, noise, ratio]
        };
        Report::of(["word", "rank", "count", "share", "noise", "ratio"], &self.words, row)
            .with("alpha", Value::Count(self.power))
    }

    fn plot(&self) -> Option<Plot> {
        let curve = |chance: fn(&Chance) -> f64, ink| {
            Stroke::new(self.outline.iter().map(|word| [word.rank as f64, chance(word)].map(f64::log10)), ink)
        };
        let axis = |title: &str, powers: std::ops::Range<i32>| Axis {
            title: title.into(),
            ticks: powers.map(|power| (power.into(), 10f64.powi(power).to_string())).collect(),
        };
        Some(Plot {
            title: format!("share of the text (faint), and of the noise at the power {}", self.power),
            strokes: vec![curve(|word| word.share, Ink::Faint), curve(|word| word.noise, Ink::Accent)],
            axes: Some([axis("rank", 0..8), axis("chance", -9..1)]),
            ..Plot::default()
        })
    }
}
