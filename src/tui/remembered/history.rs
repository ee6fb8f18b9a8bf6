//! The commands that have been typed, and the models that have been open.

use serde::{Deserialize, Serialize};

use super::Address;

const MAX_COMMANDS: usize = 1000;
const MAX_MODELS: usize = 10;

/// Each list has the newest last, and nothing twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// The lines that were entered after `:`.
    pub commands: Vec<String>,
    /// The models, other than samples.
    pub models: Vec<Address>,
}

impl History {
    /// This history and then a later one, without what is too old to keep.
    pub fn followed_by(self, later: Self) -> Self {
        Self {
            commands: newest(self.commands, later.commands, MAX_COMMANDS, String::eq),
            models: newest(self.models, later.models, MAX_MODELS, |a, b| a.model == b.model),
        }
    }
}

fn newest<T>(mut items: Vec<T>, later: Vec<T>, most: usize, is_same: impl Fn(&T, &T) -> bool) -> Vec<T> {
    for item in later {
        items.retain(|earlier| !is_same(earlier, &item));
        items.push(item);
    }
    items.split_off(items.len().saturating_sub(most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_moves_to_the_end_and_the_oldest_go() {
        assert_eq!(newest(vec![1, 2, 3, 4], vec![2, 5], 4, i32::eq), [3, 4, 2, 5]);
    }
}
