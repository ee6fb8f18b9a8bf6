//! What is asked before work is lost, or before a lesson writes, downloads or reads outside its folder.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::pending::Pending;
use crate::query::line::CommandLine;
use crate::text;
use crate::tui::session::Session;

/// A question that needs a yes.
pub enum Question {
    /// The models at these places are not saved.
    QuitUnsaved(Vec<usize>),
    QuitWorking,
    Close,
    /// A lesson wants to open a file outside its folder, with the first of these commands.
    Read {
        file: PathBuf,
        rest: VecDeque<Pending>,
    },
    /// A lesson wants to write or download, with a command that these others follow.
    Allow {
        line: Box<CommandLine>,
        rest: VecDeque<Pending>,
    },
}

impl Question {
    /// The question in words, escaped.
    pub fn text(&self, session: &Session) -> String {
        let name = |place: usize| {
            session.workspace.entries().get(place).map(|entry| text::show(&entry.name)).unwrap_or_default()
        };
        match self {
            Self::QuitUnsaved(places) => match &places[..] {
                [place] => format!("{} is not saved. Quit and lose it?", name(*place)),
                _ => {
                    let names: Vec<_> = places.iter().map(|&place| name(place)).collect();
                    format!("Quit and lose {} models that are not saved? They are {}.", names.len(), names.join(", "))
                }
            },
            Self::Allow { line, .. } => {
                let effects = line.command.effects();
                let actions = [(effects.writes, "write a file"), (effects.network, "download")];
                let actions: Vec<_> =
                    actions.into_iter().filter_map(|(does, description)| does.then_some(description)).collect();
                let replacing = if line.force { ", replacing any that exists" } else { "" };
                format!(
                    "This lesson would {}{replacing}. Allow it? {}",
                    actions.join(" and "),
                    text::escape(&line.description())
                )
            }
            Self::Read { file, .. } => {
                let file = text::escape(&file.to_string_lossy()).into_owned();
                format!(
                    "This lesson would open a file outside its folder. Allow it? {}",
                    text::truncate_start(&file, 200)
                )
            }
            Self::QuitWorking => "A job is still running. Quit and cancel it?".into(),
            Self::Close => format!("{} is not saved. Close and lose it?", name(session.workspace.position())),
        }
    }
}
