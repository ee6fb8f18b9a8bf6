//! A window sliding over a text, above the counts that it has made.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::analysis::teaching::window::SlidingWindow;
use crate::error::Result;
use crate::model::{Named, WordId};
use crate::query::teaching::window::{DISTANCES, EXAMPLE, SIDES, WindowArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::options::after;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

/// On a large screen, the most rows and cells that a count is given.
const TALLEST_ROW: usize = 4;
const WIDEST_COLUMN: usize = 14;
/// The cells for the names of the rows.
const NAMES: usize = 14;

#[derive(Clone, Copy)]
pub enum Action {
    Wider,
    Narrower,
    Side,
    Distance,
    Sentences,
}

/// Counting, a token at a time.
pub struct WindowView {
    field: Field,
    query: WindowArgs,
    row: Cursor,
}

impl View for WindowView {
    type Answer = SlidingWindow;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←→", label: "slide" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("+ =", Action::Wider, "wider", "widen the window"),
        bind("-", Action::Narrower, "narrower", "narrow the window"),
        bind("s", Action::Side, "side", "look both ways, left or right"),
        bind("d", Action::Distance, "distance", "weight contexts by their distance"),
        bind(".", Action::Sentences, "", "stop at the end of a sentence, or go on over it"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<WindowArgs>()?.clone();
        Some(Self { field: Field::new(EXAMPLE).with(&query.text.join(" ")), query, row: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.query.text = self.field.text().split_whitespace().map(String::from).collect();
        self.query.at = 1;
    }

    fn step(&mut self, step: Motion, sliding: &SlidingWindow) {
        let at = self.query.at.min(sliding.tokens());
        let at = match step {
            Motion::Left | Motion::Up => at - 1,
            Motion::Right | Motion::Down => at + 1,
            Motion::First | Motion::PageUp => 1,
            Motion::Last | Motion::PageDown => usize::MAX,
            Motion::To(_) => at,
        };
        self.query.at = at.clamp(1, sliding.tokens());
    }

    fn explain(&self, sliding: &SlidingWindow, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let target = sliding.words.label(sliding.target()).shown;
        let added = text::count(sliding.window.iter().fold(0.0, |sum, token| sum + token.weight));
        let prose = format!(
            "Each token in the brackets adds to its column in the row of \"{target}\". The one-hot vector has a 1 for the \
            target, and the multi-hot vector a 1 for each word in its window. When the window has passed over the whole \
            text, a word's row is its vector."
        );
        Some(Explanation::new(format!("this window adds {added} to the row of \"{target}\""), prose))
    }

    fn act(&mut self, action: Action, _: Option<&SlidingWindow>, _: &mut Session) -> Result<Reply> {
        let query = &mut self.query;
        match action {
            Action::Wider => query.window = query.window.saturating_add(1),
            Action::Narrower => query.window = query.window.max(2) - 1,
            Action::Side => query.side = after(&SIDES, query.side),
            Action::Distance => query.distance = after(&DISTANCES, query.distance),
            Action::Sentences => query.sentences = !query.sentences,
        }
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, sliding: &SlidingWindow) {
        let theme = screen.theme;
        let words = &sliding.words;
        let target = sliding.target();
        let WindowArgs { window, side, distance, sentences, .. } = &self.query;
        let token = sliding.at + 1;
        let tokens = sliding.tokens();
        let limit = if *sentences { " in a sentence" } else { "" };
        let (side, distance) = (side.name(), distance.name());
        let title = format!("token {token} of {tokens} · window {window}{limit} · side: {side} · weights: {distance}");
        let mut inner = screen.panel(area, &title);
        let gap = usize::from(usize::from(inner.height) >= words.len() + 6);
        let text = widgets::running_text(tokens_lit(sliding, theme), sliding.at, inner.width.into());
        screen.put(widgets::take_top(&mut inner, 1 + gap), 0, text);

        let name =
            |id: WordId, lit: bool, style| Span::styled(words.label(id).shown, if lit { style } else { theme.title });
        let line = |name: Span<'static>, cell: &dyn Fn(WordId) -> Span<'static>| {
            [name].into_iter().chain(words.ids().map(cell)).collect::<Vec<_>>()
        };
        let bit = |hot: bool, style| if hot { Span::styled("1", style) } else { Span::styled("0", theme.faint) };
        let column =
            (usize::from(inner.width).saturating_sub(NAMES) / words.len()).saturating_sub(4).min(WIDEST_COLUMN);
        let heading = |id| {
            let name = name(id, sliding.holds(id), theme.key);
            Span::styled(text::pad_start(&name.content, column.max(name.width())), name.style)
        };
        let mut rows = vec![
            line("".into(), &heading),
            line(Span::styled("one-hot", theme.faint), &|id| bit(id == target, theme.matched)),
            line(Span::styled("multi-hot", theme.faint), &|id| bit(sliding.holds(id), theme.key)),
        ];
        rows.resize(rows.len() + gap, Vec::new());
        self.row.step(Motion::To(target.row()), words.len());
        let room = usize::from(inner.height).saturating_sub(rows.len());
        let row_height = (room / words.len()).clamp(1, TALLEST_ROW);
        for word in self.row.scroll(words.len(), room).map(WordId::from_row) {
            let count = |context: WordId| match sliding.counts[[word.row(), context.row()]] {
                0.0 => Span::styled("·", theme.faint),
                count if word == target && sliding.holds(context) => Span::styled(text::count(count), theme.selected),
                count => text::count(count).into(),
            };
            rows.push(line(name(word, word == target, theme.matched), &count));
            rows.resize(rows.len() + row_height - 1, Vec::new());
        }
        let beyond = widgets::figures(screen, inner, &rows, (target.row() + 2).min(words.len()));
        let remark = if beyond.is_empty() { "rows are targets, columns their contexts" } else { &beyond };
        screen.caption(area, &format!("{remark} · total {}", text::count(sliding.counts.sum())));
    }
}

/// The tokens, with the target lit and its window in brackets.
fn tokens_lit(sliding: &SlidingWindow, theme: &Theme) -> Vec<Span<'static>> {
    let (line, centre) = sliding.place;
    let reach = || sliding.window.iter().map(|other| other.position).chain([centre]);
    let first = reach().min().unwrap_or(centre);
    let last = reach().max().unwrap_or(centre);
    let mut spans = Vec::new();
    for (number, sentence) in sliding.sentences.iter().enumerate() {
        for (position, &word) in sentence.iter().enumerate() {
            let mark = |mark, at| if (number, position) == (line, at) { mark } else { "" };
            let stop = if position + 1 == sentence.len() { "." } else { "" };
            let style = match position {
                _ if number != line || !(first..=last).contains(&position) => Style::new(),
                _ if position == centre => theme.matched,
                _ => theme.key,
            };
            let word = sliding.words.label(word).shown;
            spans.push(Span::styled(format!("{}{word}{}{stop}", mark("[", first), mark("]", last)), style));
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_counts_grow_as_the_window_slides() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        insta::assert_snapshot!(explorer.run("window").press("→ → .").screen());
        explorer.press("H").shows("this window adds 3 to the row of \"drinks\"").press("H");
        explorer.press("G →").shows("total 20").press("← -").shows("token 7 of 8").press("G s").shows("total 6");
        explorer.press("/").type_in("to be or").shows("[to] be or.");
    }
}
