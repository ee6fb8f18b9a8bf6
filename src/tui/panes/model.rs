//! The Model pane: what the current model is made of and where it came from.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::input::Source;
use crate::model::Model;
use crate::query::args::CorpusArgs;
use crate::query::info::{Description, Info};
use crate::query::train::Train;
use crate::query::{Answer, Query};
use crate::report::Value;
use crate::text;
use crate::tui::keys::{Binding, Step, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Home, Reply, View};
use crate::tui::widgets::{self, Cursor};

#[derive(Clone, Copy)]
pub enum Action {
    Train,
    Save,
}

/// The current model's facts.
#[derive(Default)]
pub struct ModelView {
    cursor: Cursor,
}

/// The summary as names and values, with the provenance spread out among them.
fn facts(description: &Description) -> Vec<(String, String)> {
    let spread = |(name, value): &(&str, Value)| match value {
        Value::Record(fields) => fields.clone(),
        _ => vec![((*name).into(), value.clone())],
    };
    let fields = description.report().summary().iter().flat_map(spread).collect::<Vec<_>>();
    let known = fields.into_iter().filter(|(_, value)| *value != Value::Null && !value.shown().is_empty());
    known.map(|(name, value)| (text::escape(&name).replace('_', " "), value.shown())).collect()
}

/// The start of a command to train on a model's own text, if that is one file or sample, or else on any.
fn train_line(model: &Model) -> String {
    let paths = match model.corpus.as_ref().map(|link| &link.sources[..]) {
        Some([Source::File(path)]) => vec![path.clone()],
        Some([Source::Held { name, .. }]) if name.starts_with("sample:") => vec![name.into()],
        _ => Vec::new(),
    };
    format!(
        "{} ",
        Query::from(Train { corpus: CorpusArgs { paths, ..CorpusArgs::default() }, ..Train::default() }).line()
    )
}

impl Home for ModelView {
    fn home() -> Self {
        Self::default()
    }
}

impl View for ModelView {
    type Answer = Description;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("t", Action::Train, "train", "train a new model on a file, a folder or sample:tiny, and watch it learn"),
        bind("s", Action::Save, "save", "write this model to a file"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        query.downcast::<Info>().map(|_| Self::default())
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(Info::default().into())
    }

    fn step(&mut self, step: Step, description: &Description) {
        self.cursor.step(step, facts(description).len());
    }

    fn act(&mut self, action: Action, _: Option<&Description>, session: &mut Session) -> Result<Reply> {
        Ok(Reply::Type(match action {
            Action::Train => train_line(&session.workspace.current()?.model),
            Action::Save => "save ".into(),
        }))
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, description: &Description) {
        let facts = facts(description);
        let inner = screen.panel(area, "provenance");
        let width = facts.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0).min(14);
        widgets::list(screen, inner, &mut self.cursor, facts.len(), |screen, row, is_selected| {
            let ((name, value), theme) = (&facts[row], screen.theme);
            let name = Span::styled(format!("{}  ", text::pad(name, width)), theme.faint);
            Line::from(vec![name, Span::styled(value, if is_selected { theme.selected } else { Style::new() })])
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn it_shows_where_a_model_came_from_and_trains_on_the_same_text() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("info").shows("provenance").shows("window").press("t").shows("train sample:tiny");
        explorer.type_in("--epochs 2").press("enter").shows("loss after 2.0 of 2 epochs").press("esc").shows("seed");
    }
}
