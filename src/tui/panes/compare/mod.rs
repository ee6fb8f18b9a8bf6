//! The Compare pane: a word in several models, the words that moved or are key, and figures across the models.

mod changes;
mod example;
mod frequency;
mod keyness;
pub mod neighbourhoods;
mod path;
#[cfg(test)]
mod tests;
mod trend;

pub use self::neighbourhoods::CompareView;
pub use changes::ChangesView;
pub use frequency::FrequencyView;
pub use keyness::KeynessView;
pub use path::PathView;
pub use trend::TrendView;

use crate::analysis::compare::NamedSpace;
use crate::error::Result;
use crate::model::Term;
use crate::query::args::ModelsArgs;
use crate::query::counts::concordance::ConcordanceArgs;
use crate::query::{Frontend, paths};
use crate::syntax::list::List;
use crate::tui::keys::{Binding, bind};
use crate::tui::session::Session;
use crate::tui::view::Reply;
use crate::workspace::Entry;

/// More rows than any ranking has.
const ALL_ROWS: usize = 1_000_000_000;

/// The key that chooses the models.
const fn models_key<A>(action: A) -> Binding<A> {
    bind("s", action, "models", "choose which of the open models to compare, and their order")
}

/// The chosen models. Where they are named in a file, which only the query reads, any open one may be among them.
fn chosen<'a>(models: &ModelsArgs, session: &'a Session) -> Result<Vec<&'a Entry>> {
    if models.models.as_ref().is_some_and(List::is_file) {
        return Ok(session.workspace.entries().iter().collect());
    }
    models.entries(&session.workspace, Frontend::Explorer)
}

/// A choice of models that means the same in a shell, where no list means all that are open.
pub(super) fn pinned(models: &ModelsArgs, session: &Session) -> ModelsArgs {
    match chosen(models, session) {
        Ok(entries) if models.models.is_none() && entries.len() < session.workspace.entries().len() => {
            ModelsArgs::named(entries)
        }
        _ => models.clone(),
    }
}

/// Asks for the models, starting from those in use.
fn ask_models(models: &ModelsArgs, session: &Session) -> Reply {
    let entries = chosen(models, session).ok().filter(|entries| entries.len() > 1 && !models.names_the_sample_series());
    let names = ModelsArgs::named(entries.unwrap_or_else(|| session.workspace.entries().iter().collect())).models;
    Reply::Ask { prompt: "models", text: names.map(|list| list.to_string()).unwrap_or_default() }
}

/// Reads what was typed for [`ask_models`].
fn parse_models(text: &str, session: &Session) -> Result<ModelsArgs> {
    let models = ModelsArgs { models: (!text.is_empty()).then(|| paths::list(text)).transpose()? };
    chosen(&models, session)?;
    Ok(models)
}

/// The word in focus if any of the models has it, even if the current one does not. Otherwise an example.
fn subject_among(models: &ModelsArgs, session: &Session) -> Option<Term> {
    let entries = chosen(models, session).unwrap_or_default();
    let is_known = |word: &&Term| entries.iter().any(|entry| entry.model.words.find_at_once(word).is_some());
    let telling = || entries.first().filter(|entry| example::has(entry)).map(|_| Term::bare(example::WORD));
    session.focus().filter(is_known).cloned().or_else(telling).or_else(|| session.subject())
}

fn names(members: &[NamedSpace]) -> Vec<String> {
    members.iter().map(|member| member.name.clone()).collect()
}

fn has_text(member: &NamedSpace) -> bool {
    member.space.model().corpus.is_some()
}

/// Shows a word in the text of some models, starting with one of them, which becomes current.
fn show_in_text(model: &str, models: &ModelsArgs, word: Term, session: &mut Session) -> Result<Reply> {
    let with_text = chosen(models, session)?.into_iter().filter(|entry| entry.model.corpus.is_some());
    let models = ModelsArgs::named(with_text);
    if let Some(position) = session.workspace.find(model) {
        session.workspace.switch_to(position);
    }
    if session.find(&word).is_some() {
        session.follow(word.clone());
    }
    Ok(Reply::show(ConcordanceArgs { models, ..ConcordanceArgs::of(word, None) }))
}

/// The first and last of the chosen models, for a command that takes two.
fn ends(models: &ModelsArgs, session: &Session) -> ModelsArgs {
    match chosen(models, session).as_deref() {
        Ok(&[first, _, .., last]) if models.models.is_none() => ModelsArgs::named([first, last]),
        _ => pinned(models, session),
    }
}
