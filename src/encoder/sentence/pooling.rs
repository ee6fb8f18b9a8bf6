//! The ways in which the states of a text's tokens become one vector.

use std::path::Path;

use ndarray::{Array1, ArrayView2, Axis, s};
use serde_json::Value;

use super::errors::{missing, refusal};
use crate::encoder::config::read_json;
use crate::error::{At, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    First,
    Max,
    Mean,
    /// The sum over the root of the number of tokens.
    MeanOverRoot,
    /// The mean with weights 1, 2, 3 and so on (Muennighoff 2022).
    WeightedMean,
    Last,
}

/// Each mode with its name, and the switch that older files have for it. Several are joined in this order.
const MODES: [(Mode, &str, &str); 6] = [
    (Mode::First, "cls", "pooling_mode_cls_token"),
    (Mode::Max, "max", "pooling_mode_max_tokens"),
    (Mode::Mean, "mean", "pooling_mode_mean_tokens"),
    (Mode::MeanOverRoot, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Mode::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Mode::Last, "lasttoken", "pooling_mode_lasttoken"),
];

pub struct Pooling {
    /// Their results stand end to end.
    modes: Vec<Mode>,
    /// Whether the tokens of the prompt count.
    pub includes_prompt: bool,
}

impl Pooling {
    pub fn mean() -> Self {
        Self { modes: vec![Mode::Mean], includes_prompt: true }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("config.json");
        let config: Value = read_json(&path)?.ok_or_else(missing).at(path.display())?;
        Self::of(&config).at(path.display())
    }

    fn of(config: &Value) -> Result<Self> {
        let named = |name: &Value| {
            let found = MODES.iter().find(|(_, known, _)| name == known);
            found.map(|&(mode, ..)| mode).ok_or_else(|| refusal(&format!("the pooling {name}")))
        };
        let modes: Vec<Mode> = match &config["pooling_mode"] {
            Value::Null => MODES.iter().filter(|(.., switch)| config[switch] == true).map(|&(mode, ..)| mode).collect(),
            Value::Array(names) => names.iter().map(named).collect::<Result<_>>()?,
            name => vec![named(name)?],
        };
        let modes = if modes.is_empty() { vec![Mode::Mean] } else { modes };
        Ok(Self { modes, includes_prompt: config["include_prompt"] != false })
    }

    /// Its modes, as sentence-transformers names them.
    pub fn name(&self) -> String {
        let names = self.modes.iter().flat_map(|mode| MODES.iter().find(|(known, ..)| known == mode));
        names.map(|&(_, name, _)| name).collect::<Vec<_>>().join(" + ")
    }

    /// The length of its vector, for states of this width.
    pub fn width(&self, states: usize) -> usize {
        self.modes.len() * states
    }

    /// The vector of a text, from a row for each token, of which the first `skipped` do not count. If none does, it
    /// is zero.
    pub fn apply(&self, states: ArrayView2<f32>, skipped: usize) -> Vec<f32> {
        if skipped >= states.nrows() {
            return vec![0.0; self.width(states.ncols())];
        }
        let states = states.slice(s![skipped.., ..]);
        let count = states.nrows();
        let pooled = |mode: &Mode| match mode {
            Mode::First => states.row(0).to_owned(),
            Mode::Max => states.fold_axis(Axis(0), f32::NEG_INFINITY, |&largest, &value| value.max(largest)),
            Mode::Mean => states.sum_axis(Axis(0)) / count as f32,
            Mode::MeanOverRoot => states.sum_axis(Axis(0)) / (count as f32).sqrt(),
            Mode::WeightedMean => {
                let weights: Array1<f32> = (1..=count).map(|place| (skipped + place) as f32).collect();
                weights.dot(&states) / weights.sum()
            }
            Mode::Last => states.row(count - 1).to_owned(),
        };
        self.modes.iter().flat_map(pooled).collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use serde_json::json;

    use super::*;

    #[test]
    fn each_mode_pools_as_it_is_defined() {
        let states = array![[9.0], [1.0], [7.0], [6.0], [2.0]];
        let names = MODES.map(|(_, name, _)| name);
        let all = Pooling::of(&json!({"pooling_mode": names})).unwrap();
        assert_eq!(all.apply(states.view(), 1), [1.0, 7.0, 4.0, 8.0, (2.0 + 21.0 + 24.0 + 10.0) / 14.0, 2.0]);
        assert_eq!(all.apply(states.view(), 5), [0.0; 6]);
    }

    #[test]
    fn older_files_have_a_switch_for_each_mode() {
        let name = |config| Pooling::of(&config).map(|pooling| pooling.name());
        assert_eq!(
            name(json!({"pooling_mode_mean_tokens": true, "pooling_mode_cls_token": true})).unwrap(),
            "cls + mean"
        );
        assert_eq!(name(json!({"pooling_mode_cls_token": false})).unwrap(), "mean");
        assert!(name(json!({"pooling_mode": "median"})).is_err());
    }
}
