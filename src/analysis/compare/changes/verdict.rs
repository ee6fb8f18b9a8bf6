//! What a ranking of change is worth, judged by its head.

use super::Moved;
use crate::analysis::compare::drift_floor;
use crate::text;

/// How many of the first words decide whether a ranking is mostly noise.
const HEAD: usize = 20;
/// How many times its ceiling a word must have moved to count on its own. Chance puts a few words just above theirs.
const FAR: f64 = 3.0;

/// What a ranking is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No word moved by more than rounding error.
    Still,
    /// There are too few words to tell chance from change.
    Unknown,
    /// Fewer than half of the first words moved further than chance explains.
    MostlyNoise {
        /// How many did.
        clear: usize,
        /// How many were looked at.
        of: usize,
    },
    /// The same, except that so many words moved far further, or became NaN.
    FewStandOut(usize),
    /// Most of the first words moved further than chance explains.
    Sound,
}

impl Verdict {
    /// Judges a ranking by its head.
    pub fn of(ranking: &[Moved]) -> Self {
        let head: Vec<&Moved> = ranking.iter().take(HEAD).filter(|word| word.change > drift_floor::ROUNDING).collect();
        let clear = head.iter().filter(|word| word.is_clear()).count();
        let far = head.iter().filter(|word| word.is_broken() || word.change > FAR * word.noise).count();
        match head.last() {
            None => Self::Still,
            Some(word) if word.noise.is_nan() && !word.is_broken() => Self::Unknown,
            Some(_) if 2 * clear >= head.len() => Self::Sound,
            Some(_) if far > 0 => Self::FewStandOut(far),
            Some(_) => Self::MostlyNoise { clear, of: head.len() },
        }
    }

    /// What the reader must be told, if anything.
    pub fn warning(self) -> Option<String> {
        Some(match self {
            Self::Sound => return None,
            Self::Still => "no word moved by more than rounding error".into(),
            Self::Unknown => "this ranking may be noise: there are too few words to tell change from chance".into(),
            Self::FewStandOut(far) => {
                format!(
                    "{} moved far further than chance explains; most of the rest is noise",
                    text::plural(far, "word")
                )
            }
            Self::MostlyNoise { clear, of } => format!(
                "this ranking is mostly noise: {} of its first {of} words moved further than chance moves words as \
                 frequent",
                if clear == 0 { "none".into() } else { format!("only {clear}") }
            ),
        })
    }
}
