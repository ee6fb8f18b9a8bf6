//! The panes and their views. A new view is a file here and a word in [`PANES`].

mod bias;
mod compare;
pub mod counts;
pub mod encoder;
pub mod lists;
mod map;
pub mod models;
mod nearest;
mod options;
mod rows;
mod sides;
pub mod teaching;
pub mod words;

use super::host::{Host, Hosted};
use super::session::Session;
use super::view::{Home, View};
use crate::query::Query;

/// Opens a view on a query, if the query is one for that view.
type Opener = fn(&Query, &mut Session) -> Option<Box<dyn Hosted>>;

/// A tab, and the views that it can show.
pub struct Pane {
    pub title: &'static str,
    /// The command that its home view shows.
    pub command: &'static str,
    /// Makes the view that it starts with.
    pub home: fn() -> Box<dyn Hosted>,
    /// Its views, the home first. A query goes to the first of any pane that takes it.
    pub views: &'static [Opener],
}

/// Declares each pane as `"Title", "command" => home view, other views;`.
macro_rules! panes {
    ($($title:literal, $command:literal => $home:ty $(, $view:ty)*;)*) => {
        /// Every pane, in the order of the tabs.
        pub static PANES: &[Pane] = &[$(
            Pane { title: $title, command: $command, home: home::<$home>, views: &[open::<$home> $(, open::<$view>)*] },
        )*];

        /// Each view's name and keys.
        #[cfg(test)]
        pub fn key_tables() -> Vec<(&'static str, Vec<super::keys::Hint>)> {
            fn table<V: View>(pane: &'static str) -> (&'static str, Vec<super::keys::Hint>) {
                (pane, V::KEYS.iter().map(super::keys::Binding::hint).collect())
            }
            vec![$(table::<$home>($title), $(table::<$view>($title),)*)*]
        }
    };
}

panes! {
    "Search", "search" => words::search::SearchView, words::find::FindView, words::marks::MarksView;
    "Neighbours", "neighbours" => words::neighbours::NeighboursView, words::similarity::SimilarityView;
    "Analogy", "analogy" => words::analogy::AnalogyView;
    "Tables", "table" => counts::table::TableView, counts::collocations::CollocationsView,
        counts::concordance::ConcordanceView, teaching::window::WindowView, counts::gap::GapView, counts::svd::SvdView;
    "Bias", "bias" => bias::BiasView, bias::WordMeasuresView, bias::WeatView, bias::DebiasView;
    "Map", "map" => map::MapView, map::AtlasView, compare::PathView;
    "Compare", "compare" => compare::CompareView, compare::ChangesView, compare::TrendView,
        compare::KeynessView, compare::FrequencyView;
    "Context", "context" => encoder::ContextView, encoder::SensesView, encoder::TokeniseView;
    "Model", "info" => models::info::ModelView, models::columns::ColumnsView, models::train::TrainingView,
        models::evaluate::EvaluateView, models::retrieval::RetrievalView,
        models::duplicates::DuplicatesView, models::outliers::OutliersView,
        teaching::StepView, teaching::NoiseView, teaching::GloveView, teaching::NgramsView;
}

fn home<V: Home>() -> Box<dyn Hosted> {
    Box::new(Host::new(V::home()))
}

fn open<V: View>(query: &Query, session: &mut Session) -> Option<Box<dyn Hosted>> {
    Some(Box::new(Host::opened(V::open(query, session)?, session)))
}

/// The query that a pane opens on for the first time, if that is not for its home view.
pub fn opening(pane: usize, session: &Session) -> Option<Query> {
    PANES.get(pane).filter(|pane| pane.title == "Map").and_then(|_| map::opening(session))
}

/// The view for a query that has none of its own.
pub fn plain_rows(query: &Query, session: &Session) -> Box<dyn Hosted> {
    Box::new(Host::opened(rows::RowsView::new(query.clone()), session))
}

#[cfg(test)]
mod tests {
    use super::super::{app, keys};
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_any_view() {
        for (pane, own) in key_tables() {
            let shared =
                app::EVERYWHERE.iter().map(|binding| binding.keys).chain(keys::MOTIONS.iter().map(|step| step.keys));
            // These act on the selected word, so a view that lists none may have them.
            let shared = shared.filter(|keys| pane != "Model" || !matches!(*keys, "enter" | "space"));
            let mut names: Vec<_> =
                shared.chain(own.iter().map(|hint| hint.keys)).flat_map(|keys| keys.split(' ')).collect();
            names.sort_unstable();
            assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None, "in {pane}");
        }
    }
}
