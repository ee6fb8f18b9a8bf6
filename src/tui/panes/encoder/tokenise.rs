//! The tokens of what is being typed, over those nearest to the selected one.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::error::Result;
use crate::model::Term;
use crate::plot::Ink;
use crate::query::encoder::tokenise::{TokeniseAnswer, TokeniseArgs};
use crate::query::words::neighbours::{NeighboursAnswer, NeighboursArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::nearest;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

/// The cells between two tokens.
const GAP: usize = 1;
/// The names of the two rows of a line.
const ROW_NAMES: [&str; 2] = ["token  ", "id"];
/// The fewest rows in which the nearest tokens are worth showing.
const NEAREST_ROWS: usize = 6;

/// A typed text as tokens, each with its id beneath it.
pub struct TokeniseView {
    field: Field,
    special: bool,
    cursor: Cursor,
}

/// Shows the tokens around every text, or hides them.
#[derive(Clone, Copy)]
pub struct ToggleSpecial;

impl View for TokeniseView {
    type Answer = TokeniseAnswer;
    type Action = ToggleSpecial;
    const KEYS: &'static [Binding<ToggleSpecial>] =
        &[bind("s", ToggleSpecial, "special", "show or hide the tokens that are put around every text")];
    const ARROWS: Arrows = Arrows { keys: "←→", label: "token" };

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<TokeniseArgs>()?;
        let mut field = Field::new("any text").with(&Term::from(query.text.join(" ").as_str()).text);
        if query.text.is_empty() {
            field.start();
        }
        Some(Self { field, special: query.special, cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        // Spaces and quotation marks are tokens too, so the text is taken to the letter.
        let text = Some(self.field.text()).filter(|text| !text.is_empty())?;
        Some(TokeniseArgs { text: vec![Term::bare(text).to_string()], special: self.special }.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Type a text".into(), "It is cut into the pieces that the model has vectors for.".into()]
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn act(&mut self, _: ToggleSpecial, _: Option<&TokeniseAnswer>, _: &mut Session) -> Result<Reply> {
        self.special = !self.special;
        Ok(Reply::Done)
    }

    fn step(&mut self, step: Motion, cut: &TokeniseAnswer) {
        let step = match step {
            Motion::Left => Motion::Up,
            Motion::Right => Motion::Down,
            step => step,
        };
        self.cursor.step(step, cut.tokens.len());
    }

    fn selected(&self, cut: &TokeniseAnswer) -> Option<Term> {
        self.cursor.of(&cut.tokens).map(|token| token.label.term.clone())
    }

    fn detail(&self, cut: &TokeniseAnswer, session: &Session) -> Option<Query> {
        session.workspace.current().ok().filter(|current| current.name == cut.tokenizer)?;
        let k = usize::from(session.size.height).max(1);
        Some(NeighboursArgs { k, ..NeighboursArgs::of(self.selected(cut)?) }.into())
    }

    fn explain(&self, cut: &TokeniseAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let token = self.cursor.of(&cut.tokens)?;
        let prose = "A tokenizer has a fixed list of pieces, and cuts a word that is not on it into several. The id is \
            the piece's row in the table of vectors. It is an address, not a quantity: near ids need not mean alike.";
        Some(Explanation::new(format!("id {} of {}", token.id, token.label.shown), prose))
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, cut: &TokeniseAnswer) {
        let theme = screen.theme;
        let tokens = &cut.tokens;
        let widths: Vec<usize> =
            tokens.iter().map(|token| text::width(&token.label.shown).max(token.id.to_string().len()) + GAP).collect();
        let lines = wrap(&widths, usize::from(area.width).saturating_sub(4 + ROW_NAMES[0].len()) + GAP);
        let spare = usize::from(area.height).saturating_sub(3 * lines.len() + 1);
        if let Some(nearest) = screen.detail::<NeighboursAnswer>().filter(|_| spare >= NEAREST_ROWS) {
            draw_nearest(screen, widgets::take_bottom(&mut area, spare), &nearest);
        }
        let characters = text::plural(cut.text.chars().count(), "character");
        let mut inner = screen.panel(area, &format!("{} for {characters}", text::plural(tokens.len(), "token")));
        screen.caption(area, &text::escape(&cut.tokenizer));
        let selected = self.cursor.at(tokens.len());
        // A line of tokens takes three rows, of which the last is empty.
        let in_sight = ((usize::from(inner.height) + 1) / 3).max(1);
        let first = lines.iter().position(|line| line.contains(&selected)).unwrap_or(0) / in_sight * in_sight;
        for line in lines.into_iter().skip(first).take(in_sight) {
            let mut rows = widgets::take_top(&mut inner, 3);
            let mut names = widgets::take_left(&mut rows, ROW_NAMES[0].len());
            screen.write(&mut names, ROW_NAMES.map(|name| Span::styled(name, theme.faint)));
            for place in line {
                let cell = widgets::take_left(&mut rows, widths[place]);
                let is_selected = place == selected && !self.field.is_typing();
                let style = if is_selected { theme.selected } else { theme.ink(Ink::Series(place % 2)) };
                screen.put(cell, 0, Span::styled(&*tokens[place].label.shown, style));
                screen.put(cell, 1, Span::styled(tokens[place].id.to_string(), theme.faint));
                screen.clickable(cell, place);
            }
        }
    }
}

/// The tokens whose vectors are nearest to the selected one's, before any layer has read the text.
fn draw_nearest(screen: &mut Screen, panel: Rect, nearest: &NeighboursAnswer) {
    let words = nearest.target.space.words();
    let Some(token) = nearest.target.inputs[0].0.id.map(|id| words.label(id)) else { return };
    let area = screen.panel(panel, &format!("nearest to {}, out of context", token.shown));
    nearest::draw(screen, area, nearest);
}

/// The items on each line, when items of these widths are set in lines of `room` cells.
fn wrap(widths: &[usize], room: usize) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut taken = 0;
    for (item, width) in widths.iter().enumerate() {
        taken += width;
        match lines.last_mut() {
            Some(line) if taken <= room => line.end += 1,
            _ => {
                lines.push(item..item + 1);
                taken = *width;
            }
        }
    }
    lines
}
