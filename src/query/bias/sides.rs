//! The two sides of a measure of bias, each with the name and the colour that it has in every view and figure.

use crate::analysis::bias::direction::Direction;
use crate::model::{Vocabulary, WordId};
use crate::plot::Ink;
use crate::syntax::list::{List, Pair};
use crate::text;

/// What a negative figure leans towards, and what a positive one does.
#[derive(Clone, Debug)]
pub struct Sides {
    /// The negative side's name and the positive side's, escaped.
    pub names: [String; 2],
    /// Whether each has the colour that usually goes with the other sign.
    is_swapped: bool,
}

impl Sides {
    /// The two ends of a direction.
    pub fn of(direction: &Direction) -> Self {
        let [positive, negative] = direction.poles();
        Self { names: [negative.shown.clone(), positive.shown.clone()], is_swapped: false }
    }

    /// Two groups of words, the negative side's first. Where they differ in gender, each takes the colour that it has
    /// along `list:gender`: the published tests put the men on the positive side, and that list the women.
    pub fn of_groups(names: [String; 2], groups: [&[WordId]; 2], words: &Vocabulary) -> Self {
        let pairs = List::built_in("gender").pairs_in_memory().unwrap_or_default();
        let femininity = |&id: &WordId| {
            let word = words.text(id);
            let vote = |Pair(female, male): &Pair| {
                let [is_female, is_male] = [female, male].map(|term| text::fold(&term.text) == text::fold(&word));
                i32::from(is_female) - i32::from(is_male)
            };
            pairs.iter().map(vote).sum::<i32>()
        };
        let [negative, positive] = groups.map(|group| group.iter().map(femininity).sum::<i32>());
        Self { names, is_swapped: negative > positive }
    }

    /// The sides as they stand on an axis, escaped: "he ← → she".
    pub fn name(&self) -> String {
        self.names.join(" ← → ")
    }

    /// The name of the side that a figure is on.
    pub fn name_of(&self, figure: f64) -> &str {
        &self.names[usize::from(figure >= 0.0)]
    }

    /// The sign whose colour the side of a figure has: −1 or 1.
    pub fn hue(&self, figure: f64) -> f64 {
        if (figure < 0.0) == self.is_swapped { 1.0 } else { -1.0 }
    }

    /// The ink of the side that a figure is on.
    pub fn ink(&self, figure: f64) -> Ink {
        Ink::Signed(self.hue(figure))
    }

    /// What the two inks stand for.
    pub fn legend(&self) -> Vec<(Ink, String)> {
        [-1.0, 1.0].map(|side| (self.ink(side), format!("towards {}", self.name_of(side)))).into()
    }
}
