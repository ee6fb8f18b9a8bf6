//! `noise`: how often negative sampling draws each word.

use clap::Args;
use serde::Serialize;

use crate::analysis::lookup::Found;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Label, WordId};
use crate::plot::{Axis, Ink, Plot, Stroke};
use crate::query::{Answer, Context, Run};
use crate::report::{Report, Value};
use crate::syntax::list::List;
use crate::train::{NOISE_POWER, noise_distribution};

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

/// One word's two chances.
pub struct Chance {
    /// The word.
    pub label: Label,
    /// Its place by frequency, from 1.
    pub rank: usize,
    /// How often it occurs.
    pub count: u64,
    /// Its share of the tokens.
    pub share: f64,
    /// Its chance of being drawn.
    pub noise: f64,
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

/// About `count` places below `len`, from the first to the last, evenly spread by their logarithms.
pub fn spread(len: usize, count: usize) -> Vec<usize> {
    if len <= count {
        return (0..len).collect();
    }
    let place = |step: usize| ((len as f64).powf(step as f64 / (count - 1) as f64).round() as usize - 1).max(step);
    (0..count).map(place).collect()
}

impl Run for NoiseArgs {
    type Answer = NoiseAnswer;

    fn run(&self, cx: &Context) -> Result<NoiseAnswer> {
        let words = &cx.model()?.words;
        let job = &cx.job;
        let counts = words.frequencies().filter(|counts| counts.iter().any(|&count| count > 0)).ok_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "this model does not say how often its words occur")
                .hint("use one that firth counted or trained, such as sample:tiny")
        })?;
        let shares = noise_distribution(counts, 1.0);
        let noise = noise_distribution(counts, self.alpha);
        let mut ranked: Vec<_> = words.ids().filter(|id| counts[id.row()] > 0).collect();
        ranked.sort_by_key(|id| std::cmp::Reverse(counts[id.row()]));
        let chance = |place: usize| {
            let row = ranked[place].row();
            let label = words.label(ranked[place]);
            Chance { label, rank: place + 1, count: counts[row], share: shares[row], noise: noise[row] }
        };
        let places = match &self.words {
            None => spread(ranked.len(), 10),
            Some(list) => {
                let mut found = Found::in_vocabulary(words, &list.words(job)?, "words", job);
                found.ids.retain(|id| counts[id.row()] > 0);
                let place_of: hashbrown::HashMap<WordId, usize> = ranked.iter().copied().zip(0..).collect();
                found.need_some("words")?.ids.iter().map(|id| place_of[id]).collect()
            }
        };
        let outline = spread(ranked.len(), 200).into_iter().map(chance).collect();
        Ok(NoiseAnswer { power: self.alpha, words: places.into_iter().map(chance).collect(), outline })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_runs_from_end_to_end_without_repeats() {
        assert_eq!(spread(1000, 4), [0, 9, 99, 999]);
        assert!((0..300).all(|len| spread(len, 10).is_sorted_by(|a, b| a < b)));
        assert!((1..300).all(|len| spread(len, 10).last() == Some(&(len - 1))));
    }
}
