//! Editing the options that several views share, so that their keys and wording agree.

use std::path::Path;

use clap::{Args, FromArgMatches};

use crate::error::{Error, Result};
use crate::model::{Named, Space, Vocabulary};
use crate::query::args::{FilterArgs, RecountArgs, SpaceArgs, at_least_one, name_space};
use crate::query::words::neighbours::NeighboursArgs;
use crate::query::{Query, line, paths, unparse};
use crate::syntax::condition::Condition;
use crate::text;
use crate::tui::keys::{Binding, bind};
use crate::tui::session::Session;
use crate::tui::view::Reply;

/// The key that steps through a model's spaces.
pub const fn space_key<A>(action: A) -> Binding<A> {
    bind("w", action, "vectors/counts", "use the vectors, or the rows of PPMI or of counts")
}

/// The key that narrows the candidates.
pub const fn filter_key<A>(action: A) -> Binding<A> {
    bind("f", action, "filter", "narrow the words: --top N, --match REGEX, --only LIST, --exclude LIST")
}

/// The key that steps through the widths of the window.
pub const fn window_key<A>(action: A) -> Binding<A> {
    bind("W", action, "window", "count the text again with a window of 1, 2, 5 or 10")
}

/// The value after this one, round and round.
pub fn after<T: Copy + PartialEq>(all: &[T], now: T) -> T {
    *all.iter().skip_while(|&&value| value != now).nth(1).unwrap_or(&all[0])
}

/// The value of a setting after this one, round and round.
pub fn after_named<T: Named>(now: T) -> T {
    let all: Vec<T> = T::NAMES.iter().map(|&(value, _)| value).collect();
    after(&all, now)
}

/// Whether the current model has a text to count with another window.
pub fn has_window(session: &Session) -> bool {
    session.model().is_some_and(|model| RecountArgs::own_width(model).is_some())
}

/// Steps to the next width of the window.
pub fn next_window(recount: &mut RecountArgs, session: &Session) {
    *recount = session.model().map(|model| recount.next(model)).unwrap_or_default();
}

/// Reads what was typed for a floor on a count.
pub fn parse_floor(text: &str) -> Result<usize> {
    at_least_one(text).map_err(|expected| Error::new(format!("`{text}`: {expected}")))
}

/// Whether the current model has more than one space.
pub fn has_spaces(session: &Session) -> bool {
    session.model().is_some_and(|model| model.counts.is_some() || model.context_vectors.is_some())
}

/// Steps to the model's next space.
pub fn next_space(space: &mut SpaceArgs, session: &Session) -> Reply {
    *space = session.model().map(|model| space.next(model)).unwrap_or_default();
    Reply::Done
}

/// Asks for a filter, starting from the present one.
pub fn ask_filter(filter: &FilterArgs) -> Reply {
    let line = Query::from(NeighboursArgs { filter: filter.clone(), ..NeighboursArgs::of("") }).line();
    Reply::Ask {
        prompt: "filter (--top --match --only --exclude --where)",
        text: line.trim_start_matches("neighbours").trim().into(),
    }
}

/// Reads a filter: its options, or else a number for `--top`, a condition for `--where` on a model with columns, or
/// a regular expression for `--match`.
pub fn parse_filter(text: &str, session: &Session) -> Result<FilterArgs> {
    let is_condition = |words: &Vocabulary| {
        text.parse::<Condition>().is_ok_and(|parsed| text.contains(['=', '<', '>']) || parsed.bind(words).is_ok())
    };
    let with_columns = session.records().and(session.model());
    let words = match text {
        "" => Vec::new(),
        options if options.starts_with("--") => unparse::split(options),
        number if number.parse::<usize>().is_ok() => vec![format!("--top={number}")],
        _ if with_columns.is_some_and(|model| is_condition(&model.words)) => vec![format!("--where={text}")],
        pattern => vec![format!("--match={pattern}")],
    };
    let grammar = FilterArgs::augment_args(clap::Command::new("").no_binary_name(true).disable_help_flag(true));
    let grammar = grammar.mut_args(|arg| paths::typed_in(arg, Path::new("")));
    let filter = grammar.try_get_matches_from(words).and_then(|matches| FilterArgs::from_arg_matches(&matches));
    filter.map_err(|error| line::usage_error(&error))
}

/// What a ranking was made with, for the border under it: its space unless that is the plain vectors, and its filter.
pub fn caption(space: &Space, filter: Option<&str>) -> String {
    let name = Some(name_space(space)).filter(|name| name != "vectors");
    let parts: Vec<_> = name.into_iter().chain(filter.map(|filter| text::escape(filter).into())).collect();
    parts.join(" · ")
}

/// The number of words in the current model, which is as far as a list can go.
pub fn vocabulary_size(session: &Session) -> usize {
    session.model().map_or(1, |model| model.words.len())
}

/// What a pane that is about words says to a collection: why, and what to use in its place.
pub fn not_for_rows(heading: &str, instead: &str) -> Vec<String> {
    let others = "Search finds rows by their words, Neighbours lists the rows like one, and Map draws them.";
    vec![heading.into(), format!("{instead}\n"), others.into()]
}
