//! The Bias pane: the views of an audit, and the key that steps through them.

mod debias;
mod direction;
mod drawing;
mod explanations;
pub mod project;
mod survey;
mod weat;

pub use self::project::BiasView;
pub use debias::DebiasView;
use ratatui::layout::Rect;
pub use survey::WordMeasuresView;
pub use weat::WeatView;

use super::lists;
use crate::query::Query;
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::bias::amplification::AmplificationArgs;
use crate::query::bias::debias::DebiasArgs;
use crate::query::bias::directions::DirectionsArgs;
use crate::query::bias::indirect::IndirectArgs;
use crate::query::bias::norm_distance::NormDistanceArgs;
use crate::query::bias::project::BiasArgs;
use crate::syntax::built_in_lists;
use crate::syntax::list::List;
use crate::tui::keys::{Binding, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::Reply;
use crate::tui::widgets;

/// A view of the audit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Leans,
    Directions,
    Weat,
    Counts,
    Indirect,
    Distance,
    Debias,
}

const STAGES: [(Stage, &str); 7] = [
    (Stage::Leans, "leans"),
    (Stage::Directions, "two directions"),
    (Stage::Weat, "WEAT"),
    (Stage::Counts, "counts"),
    (Stage::Indirect, "indirect"),
    (Stage::Distance, "distance"),
    (Stage::Debias, "debias"),
];

const fn view_key<A>(action: A) -> Binding<A> {
    bind("v", action, "view", "the next view of the audit, on the same pairs and words")
}

const fn pairs_key<A>(action: A) -> Binding<A> {
    bind("p", action, "pairs", "choose the direction: gender, size, age or pairs of your own")
}

const fn words_key<A>(action: A) -> Binding<A> {
    bind("L", action, "words", "choose the words to measure")
}

const fn debias_key<A>(action: A) -> Binding<A> {
    bind("D", action, "debias", "make a debiased copy of the model, beside the original")
}

impl Stage {
    /// Whether the current model has the parts for it.
    fn is_possible(self, session: &Session) -> bool {
        session.model().is_some_and(|model| match self {
            Self::Counts => model.vectors.is_some() && model.counts.as_ref().is_some_and(|counts| !counts.is_pruned()),
            Self::Debias => model.vectors.is_some(),
            _ => true,
        })
    }

    /// Shows the next view that is possible, on what the session is auditing.
    fn next(self, session: &Session) -> Reply {
        let mut later = STAGES.iter().map(|stage| stage.0).skip(self as usize + 1);
        let audited = session.audited.clone();
        let space = SpaceArgs::default();
        Reply::show(match later.find(|stage| stage.is_possible(session)).unwrap_or(Self::Leans) {
            Self::Leans => Query::from(BiasArgs { pairs: audited.pairs, words: audited.words, ..BiasArgs::default() }),
            Self::Directions => DirectionsArgs { against: another_direction(&audited, session), audited, space }.into(),
            Self::Weat => weat::example(session).into(),
            Self::Counts => AmplificationArgs { audited }.into(),
            Self::Indirect => {
                IndirectArgs { word: session.focus().filter(|word| session.knows(word)).cloned(), audited, space }
                    .into()
            }
            Self::Distance => NormDistanceArgs { a: None, b: None, audited, space }.into(),
            Self::Debias => DebiasArgs::preview(audited).into(),
        })
    }

    /// Names the views in the top row of an area, and takes that row off it.
    fn draw_strip(self, screen: &mut Screen, area: &mut Rect) {
        let possible: Vec<_> =
            STAGES.iter().filter(|stage| stage.0 == self || stage.0.is_possible(screen.session)).collect();
        let chosen = possible.iter().take_while(|stage| stage.0 != self).count();
        let mut line = widgets::choices(possible.iter().map(|stage| stage.1), chosen, screen.theme);
        line.spans.insert(0, " ".into());
        screen.put(widgets::take_top(area, usize::from(area.height > 10)), 0, line);
    }
}

/// A second direction that the model has, if it has one.
fn another_direction(audited: &AuditArgs, session: &Session) -> List {
    let names =
        ["wealth"].into_iter().chain(built_in_lists::all().filter(|list| list.has_pairs()).map(|list| list.name));
    let usable = names.map(List::built_in).find(|list| *list != audited.pairs && lists::has_pair(list, session));
    usable.unwrap_or_else(|| audited.pairs.clone())
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_list_can_be_typed_straight_into_the_menu() {
        let mut explorer = Explorer::on(&["sample:english"]);
        explorer.run("bias").press("L").type_in("frog,violin").press("enter").shows("violin").lacks("nurse");
    }

    #[test]
    fn one_key_steps_through_the_audit_on_the_same_pairs_and_words() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("bias --pairs big:small --words list:animals");
        for shown in [
            "animals on he ← → she and small ◂ ▸ big",
            "effect size",
            "owed to small ◂ ▸ big",
            "nearer small ◂ ▸ big",
            "animals on small",
        ] {
            explorer.press("v").shows(shown);
        }
    }

    #[test]
    fn a_side_keeps_its_colour_in_every_view() {
        let mut explorer = Explorer::on(&["sample:english"]);
        let [he, she] = ["he ◂", "▸ she"].map(|side| explorer.run("bias").colour_of(side));
        assert_ne!(he, she);
        for view in ["directions", "indirect nurse", "norm-distance", "debias --preview"] {
            assert_eq!(["he ◂", "▸ she"].map(|side| explorer.run(view).colour_of(side)), [he, she], "{view}");
        }
        explorer.run("weat science");
        assert_eq!(["▸ male terms", "female terms ◂"].map(|side| explorer.colour_of(side)), [he, she]);
    }

    #[test]
    fn every_view_explains_its_figure_at_any_size() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("train sample:tiny --method svd --dim 12").run("bias").press("H");
        for title in ["lean ", " and ", "effect size ", " in the vectors", " owed to ", " nearer ", " after debiasing"]
        {
            let screen = explorer.resize(80, 24).shows("H closes").screen();
            let heading = screen.lines().rfind(|line| line.starts_with('╭')).unwrap();
            assert!(heading.contains(title), "{screen}");
            for (width, height) in [(200, 50), (120, 36), (64, 9), (3, 3), (80, 24)] {
                explorer.resize(width, height);
            }
            explorer.press("v");
        }
    }

    #[test]
    fn debiasing_is_previewed_and_then_makes_a_model_beside_the_original() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run(&format!(
            "train {}/sample_models/tiny.txt --method svd --dim 12 --min-count 1",
            env!("CARGO_MANIFEST_DIR")
        ));
        explorer.run("amplification").shows("in counts and vectors").press("v v v").shows("what is left");
        explorer.press("D").shows("-debiased").press("v").shows("+0.0");
    }
}
