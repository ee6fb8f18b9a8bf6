//! The option that chooses which of the open models to compare.

use clap::Args;
use serde::Serialize;

use super::SpaceArgs;
use crate::analysis::compare::NamedSpace;
use crate::error::{Error, Result};
use crate::model::Term;
use crate::query::{Context, Frontend};
use crate::report::Value;
use crate::syntax::list::List;
use crate::workspace::{self, Entry, Workspace, samples};

/// Which of the open models to compare.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct ModelsArgs {
    /// Only these of the open models, by name and in this order
    #[arg(long, value_name = "LIST")]
    pub models: Option<List>,
}

impl ModelsArgs {
    /// These models, by name.
    pub fn named<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self { models: Some(List::of(entries.into_iter().map(|entry| Term::bare(&entry.name)))) }
    }

    /// The periods of the built-in series.
    pub fn sample_series() -> Self {
        Self { models: Some(List::of([samples::SERIES])) }
    }

    /// Whether the list is that of [`sample_series`](Self::sample_series).
    pub fn names_the_sample_series(&self) -> bool {
        let names = self.models.as_ref().and_then(List::words_in_memory);
        matches!(names.as_deref(), Some([name]) if name.text == samples::SERIES)
    }

    /// The chosen models, of which there is at least one. With no list, a shell command takes all that it named,
    /// and the explorer those that [belong with](Workspace::companions) the current one. A list of just
    /// [`samples::SERIES`] stands for its periods, whether it is open or not.
    pub fn entries<'a>(&self, workspace: &'a Workspace, setting: Frontend) -> Result<Vec<&'a Entry>> {
        workspace.current()?;
        let names = self.models.as_ref().map(|list| list.words(&Default::default())).transpose()?.unwrap_or_default();
        let find = |name: &Term| {
            workspace.find(&name.text).map(|place| &workspace.entries()[place]).ok_or_else(|| {
                let open: Vec<&str> = workspace.entries().iter().map(|entry| &*entry.name).collect();
                Error::new(format!("no open model is called `{}`", name.text))
                    .hint(format!("there are {}", open.join(", ")))
            })
        };
        match setting {
            _ if self.names_the_sample_series() => Ok(workspace::sample_periods()?.iter().collect()),
            _ if !names.is_empty() => names.iter().map(find).collect(),
            Frontend::Explorer => Ok(workspace.companions()),
            Frontend::Shell | Frontend::ShellOnSample => Ok(workspace.entries().iter().collect()),
        }
    }

    /// The chosen models, as those that an answer rests on.
    pub fn in_use<'a>(&self, cx: &'a Context) -> Result<Vec<&'a Entry>> {
        if cx.workspace.entries().len() == 1 && !self.names_the_sample_series() {
            // It notes that the sample answers, if no model was named.
            cx.entry()?;
        }
        let entries = self.entries(&cx.workspace, cx.frontend)?;
        entries.iter().try_for_each(|entry| cx.use_model(entry))?;
        Ok(entries)
    }

    /// The same, where there must be at least two.
    pub fn several<'a>(&self, cx: &'a Context) -> Result<Vec<&'a Entry>> {
        let entries = self.in_use(cx)?;
        if entries.len() < 2 {
            return Err(Error::new("comparing takes two or more models").hint(match cx.frontend {
                Frontend::Explorer => "open another with M, such as the series sample:union",
                _ => "name them before the command, or a folder of them: firth sample:union compare energy",
            }));
        }
        Ok(entries)
    }

    /// The chosen space of each chosen model, of which there are at least two.
    pub fn members(&self, space: &SpaceArgs, cx: &Context) -> Result<Vec<NamedSpace>> {
        let member = |entry: &Entry| {
            let space = space.of(&entry.model, &cx.job).map_err(|error| error.at(&entry.name))?;
            Ok(NamedSpace { name: entry.name.clone(), space })
        };
        self.several(cx)?.into_iter().map(member).collect()
    }
}

/// The summary fields that say which models were compared, and in which space.
pub fn describe_members<'a>(members: impl IntoIterator<Item = &'a NamedSpace> + Clone) -> [(&'static str, Value); 2] {
    let mut spaces: Vec<String> = members.clone().into_iter().map(|member| super::name_space(&member.space)).collect();
    if spaces.iter().all(|space| *space == spaces[0]) {
        spaces.truncate(1);
    }
    [("models", Value::list(members.into_iter().map(|member| &*member.name))), ("space", spaces.join(", ").into())]
}
