//! A frame: the tabs, the model and the trail above the pane; the notes and the keys below it.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::following::Following;
use super::input::{self, Action, BEFORE_A_VIEWS_OWN, EVERYWHERE};
use super::overlay::Overlay;
use super::player::Player;
use super::{App, Message, commands, filtering, help};
use crate::error::ErrorKind;
use crate::query::Query;
use crate::text;
use crate::tui::keys::{Hint, bind};
use crate::tui::panes::PANES;
use crate::tui::screen::{ClickTarget, Screen};
use crate::tui::widgets::{self, take_bottom, take_left, take_top};

/// A note or a message may take one row in this many of the screen's.
const STATUS_SHARE: usize = 5;
/// The rows that it may take on the smallest screen.
const STATUS_ROWS: usize = 4;
/// What ends notes that have more than those rows.
const REST_OF_NOTES: &str = " ? has the rest";
/// The width from which the footer always has the key that explains a figure.
const ROOM_TO_EXPLAIN: u16 = 60;

impl App {
    /// Draws the whole screen.
    pub fn draw(&mut self, frame: &mut Frame) {
        let mut area = frame.area();
        if std::mem::replace(&mut self.session.size, area.as_size()) != area.as_size() {
            self.sync();
        }
        let hints = self.hints();
        let own_filter = self.deck.shown_mut().filter().and_then(|filter| filter.describe());
        let status = self.status(usize::from(area.width).saturating_sub(2).max(1));
        let empty_state = self.following.as_ref().and_then(Following::empty_state).unwrap_or(self.tasks.empty_state());
        let mut screen = Screen::new(frame.buffer_mut(), &self.look.theme, &self.session, empty_state);
        tabs(&mut screen, take_top(&mut area, 1), self.deck.pane());
        let footer = take_bottom(&mut area, 1);
        if area.height > 8 {
            header(&mut screen, take_top(&mut area, 1).inner(Margin::new(1, 0)));
        }
        filtering::draw(&mut screen, &mut area, own_filter, self.deck.shown().ignores_filter());
        if let Some(player) = &mut self.player {
            player.draw_strip(&mut screen, &mut area);
        }
        let status_rows = status.len().min(usize::from(area.height) / 2);
        let mut status_area = take_bottom(&mut area, status_rows).inner(Margin::new(1, 0));
        if let Some(player) = self.player.as_ref().filter(|player| player.covers_pane()) {
            player.draw_cover(&mut screen, area, self.look.glyphs);
        } else {
            if let Some(explanation) = self.is_explaining.then(|| self.deck.shown().explain(&self.session)).flatten() {
                explanation.draw(&mut screen, &mut area);
            }
            self.deck.shown_mut().draw(&mut screen, area);
        }
        screen.write(&mut status_area, status);
        draw_hints(&mut screen, footer.inner(Margin::new(1, 0)), &hints);
        screen.cursor = screen.cursor.filter(|_| self.overlay.is_none());
        match &mut self.overlay {
            Some(Overlay::Prompt(prompt)) => prompt.draw(&mut screen, area, footer),
            Some(Overlay::Menu(menu)) => menu.draw(&mut screen, area),
            Some(Overlay::Record(sheet)) => sheet.draw(&mut screen, area),
            Some(Overlay::Help(cursor)) => {
                let view = self.deck.shown();
                let notes = view.main().outcome.as_ref().map_or(&[][..], |outcome| &outcome.notes);
                let here =
                    help::Here { pane: PANES[self.deck.pane()].title, keys: &view.hints(&self.session).1, notes };
                help::draw(&mut screen, area, cursor, &here);
            }
            Some(Overlay::Question(_)) | None => {}
        }
        let Screen { cursor, targets, .. } = screen;
        self.targets = targets;
        if let Some(position) = cursor {
            frame.set_cursor_position(position);
        }
        self.look.glyphs.simplify(frame.buffer_mut());
    }

    /// The keys that work just now, the most useful first and help last.
    fn hints(&mut self) -> Vec<Hint> {
        if let Some(overlay) = &self.overlay {
            return overlay.hints();
        }
        if let Some(hints) = self.lesson_hints() {
            return hints;
        }
        let hint = |keys, label| bind(keys, (), label, "");
        if let Some(is_empty) = self.typing_field().map(|field| field.text().is_empty()) {
            let first = [hint("↑↓", "move"), hint("enter", "take"), hint("esc", "stop typing")];
            let own = self.deck.shown().hints(&self.session).1.into_iter().filter(|(_, is_offered)| *is_offered);
            let own = own.filter_map(|(own, _)| {
                Some(hint(own.keys.split(' ').find(|key| input::works_while_typing(key))?, own.label))
            });
            let rest = if is_empty {
                vec![hint(":", "command"), hint("?", "help")]
            } else {
                let complete = (!self.session.is_collection()).then(|| hint("→", "complete"));
                complete.into_iter().chain([hint("f1", "help")]).collect()
            };
            return first.into_iter().chain(own).chain([hint("tab", "pane")]).chain(rest).collect();
        }
        let has_field = self.deck.shown_mut().field().is_some();
        let view = self.deck.shown();
        let (arrows, own) = self.deck.shown().hints(&self.session);
        let works = |action| match action {
            Action::NextStep => self.player.is_some(),
            Action::PreviousStep => self.player.as_ref().is_some_and(|player| player.step + player.page > 0),
            Action::Return => self.deck.can_go_back() && self.player.is_none(),
            Action::Follow | Action::Mark => view.selected().is_some(),
            Action::Type => has_field,
            Action::Explain => !self.is_explaining && view.explain(&self.session).is_some(),
            Action::Record => view.selected_row(&self.session).is_some(),
            Action::Columns => {
                self.session.records().is_some_and(|records| !records.columns().is_empty())
                    && !matches!(view.main().query(), Some(Query::Columns(_)))
            }
            // A filter has a line of its own, with this key.
            Action::Unfilter => false,
            Action::CopyRows => view.main().outcome.is_some(),
            _ => true,
        };
        let (first, everywhere) = EVERYWHERE.split_at(BEFORE_A_VIEWS_OWN);
        let offered = |bindings: &'static [_]| {
            bindings
                .iter()
                .filter(|binding: &&crate::tui::keys::Binding<Action>| works(binding.action))
                .map(|binding| binding.hint())
        };
        let cancel = view.main().is_long().then(|| hint("ctrl-c", "cancel"));
        let own = own.into_iter().filter_map(|(hint, is_offered)| is_offered.then_some(hint));
        let all = cancel.into_iter().chain(offered(first)).chain([arrows]).chain(own).chain(offered(everywhere));
        all.filter(|hint| !hint.label.is_empty()).collect()
    }

    /// The rows above the footer: a question, a message or the answer's notes, and then any progress.
    fn status(&self, width: usize) -> Vec<Line<'static>> {
        let theme = &self.look.theme;
        let slot = self.deck.shown().main();
        let most = STATUS_ROWS.max(usize::from(self.session.size.height) / STATUS_SHARE);
        let with_advice =
            |error: &crate::Error| [error.headline()].into_iter().chain(error.advice()).collect::<Vec<_>>().join("; ");
        let (prose, style, rows) = match (&self.overlay, &self.message, &slot.error) {
            (Some(Overlay::Question(question)), ..) => (question.text(&self.session), theme.error, most),
            (Some(Overlay::Prompt(_)), None, _) => (String::new(), theme.faint, 1),
            (_, Some(Message::Failure(error)), _) => (with_advice(error), theme.error, most),
            (_, Some(Message::News(news)), _) => (news.join(" · "), theme.note, most),
            _ if self.player.as_ref().is_some_and(Player::covers_pane) => (String::new(), theme.note, 1),
            (_, None, Some(error)) if slot.outcome.is_some() && *error.kind() == ErrorKind::Cancelled => {
                (error.headline(), theme.faint, 1)
            }
            (_, None, Some(_)) => (String::new(), theme.note, 1),
            _ => (slot.outcome.as_ref().map(|outcome| outcome.notes.join(" · ")).unwrap_or_default(), theme.note, most),
        };
        let is_notes = self.overlay.is_none() && self.message.is_none() && slot.error.is_none();
        let mut lines = wrap(&text::escape(&prose), style, width, rows, if is_notes { REST_OF_NOTES } else { "" });
        // A job with nothing to show yet has its progress in the middle of its pane.
        let in_sight = slot.ticket.iter().filter(|_| slot.outcome.is_some());
        let out_of_sight = self.deck.views().rev().skip(1).filter_map(|view| view.main().ticket.as_ref());
        let tasks = self.tasks.tickets().filter(|_| self.session.model().is_some());
        let progress = in_sight.chain(out_of_sight).chain(tasks).filter_map(|ticket| ticket.progress.as_ref());
        lines.extend(progress.map(|progress| widgets::progress_line(progress, 16, theme)));
        // One row is kept even when it is empty, so that the pane does not jump with every note.
        lines.extend((lines.is_empty() && self.session.size.height > 12 && self.player.is_none()).then(Line::default));
        lines
    }
}

/// Prose in at most some rows. If it needs more, it is cut and followed by `if_cut`.
fn wrap(prose: &str, style: Style, width: usize, rows: usize, if_cut: &str) -> Vec<Line<'static>> {
    let prose = text::truncate(prose, width * (rows + 1));
    let mut lines: Vec<String> =
        textwrap::wrap(&prose, width).into_iter().filter(|line| !line.is_empty()).map(String::from).collect();
    if lines.len() > rows {
        let rest = lines.split_off(rows - 1).join(" ");
        lines.push(format!("{}{if_cut}", text::truncate(&rest, width.saturating_sub(if_cut.len()))));
    }
    lines.into_iter().map(|line| Span::styled(line, style).into()).collect()
}

fn tabs(screen: &mut Screen, mut area: Rect, shown: usize) {
    let names: usize = PANES.iter().map(|pane| pane.title.len() + 2).sum();
    let theme = screen.theme;
    let spare = usize::from(area.width).checked_sub(names);
    for (place, pane) in PANES.iter().enumerate() {
        // Brackets as well as colour, so that the tab in sight survives a screen reader or a text capture.
        let title = match place == shown {
            true => Some(Span::styled(format!("[{}]", pane.title), theme.tab)),
            false => spare.map(|_| format!(" {} ", pane.title).into()),
        };
        let has_number = spare.is_none_or(|spare| spare >= 2 * PANES.len());
        let number = has_number.then(|| Span::styled(format!(" {}", place + 1), theme.faint));
        let tab: Line = number.into_iter().chain(title).collect();
        let cells = take_left(&mut area, tab.width());
        screen.put(cells, 0, tab);
        screen.targets.push((cells, ClickTarget::Pane(place)));
    }
}

fn header(screen: &mut Screen, area: Rect) {
    let theme = screen.theme;
    let session = screen.session;
    let mut trail = Line::default();
    let recent = &session.trail()[session.trail().len().saturating_sub(4)..];
    if let Some((focus, before)) = recent.split_last() {
        let before: String = before.iter().map(|word| format!("{} › ", text::escape(&word.to_string()))).collect();
        trail.push_span(Span::styled(
            text::truncate_start(&before, usize::from(area.width) / 4).into_owned(),
            theme.faint,
        ));
        trail.push_span(Span::styled(text::truncate(&text::escape(&focus.to_string()), 20).into_owned(), theme.key));
        trail.extend(
            (session.model().is_some() && !session.knows(focus)).then(|| Span::styled(" (not here)", theme.note)),
        );
    }
    if !session.marked.is_empty() {
        trail.push_span(Span::styled(format!("  •{} marked", text::thousands(session.marked.len())), theme.marked));
        trail.extend([Span::styled("  U", theme.key), Span::styled(" clears", theme.faint)]);
    }
    let room = Rect { width: usize::from(area.width).saturating_sub(trail.width() + 1) as u16, ..area };
    if let Ok(entry) = session.workspace.current() {
        let others = match session.workspace.entries().len() {
            1 => String::new(),
            open => format!(" · {} of {open}", session.workspace.position() + 1),
        };
        let about = Span::styled(format!(" · {}{others}", commands::describe(entry)), theme.faint);
        screen.put(room, 0, Line::from_iter([Span::styled(text::show(&entry.name), theme.title), about]));
    }
    screen.put_right(area, 0, trail);
}

/// Draws as many hints as fit, in order. The last always does, and before it the key that explains a figure.
fn draw_hints(screen: &mut Screen, area: Rect, hints: &[Hint]) {
    let spans = |hint: &Hint| {
        let key = hint.keys.split(' ').next().unwrap_or_default();
        [Span::styled(key, screen.theme.key), Span::styled(format!(" {}  ", hint.label), screen.theme.faint)]
    };
    let width = |hint: &Hint| spans(hint).iter().map(Span::width).sum::<usize>();
    let Some((last, others)) = hints.split_last() else { return };
    let (explains, others): (Vec<&Hint>, Vec<&Hint>) =
        others.iter().partition(|hint| hint.keys == "H" && area.width >= ROOM_TO_EXPLAIN);
    let kept: Vec<&Hint> = explains.into_iter().chain([last]).collect();
    let mut room = (usize::from(area.width) + 2).saturating_sub(kept.iter().map(|hint| width(hint)).sum());
    let fitting = others.into_iter().take_while(|hint| room.checked_sub(width(hint)).map(|left| room = left).is_some());
    let mut line: Line = fitting.chain(kept).flat_map(spans).collect();
    if let Some(span) = line.spans.last_mut() {
        span.content = span.content.trim_end().to_owned().into();
    }
    screen.put(area, 0, line);
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_views_own_filter_and_the_marks_show_with_the_keys_that_clear_them() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        for view in ["search ca", "neighbours cat", "bias", "collocations cat", "outliers"] {
            explorer.run(&format!("{view} --top 300")).shows("first 300 (in this view)  R clears");
            if explorer.screen().contains("stop typing") {
                explorer.press("esc");
            }
            explorer.press("R").lacks("first 300");
        }
        explorer.run("mark cat,dog").shows("•2 marked  U clears").press("U").lacks("marked  U");
    }

    #[test]
    fn notes_wrap_and_say_where_the_rest_is() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        let bias = |absent: usize| {
            (0..absent).fold("bias --words nurse".to_owned(), |line, word| format!("{line},absent{word}"))
        };
        explorer.run(&bias(20)).shows("absent19").lacks("has the rest");
        explorer.run(&bias(60)).shows("? has the rest").lacks("absent59").resize(200, 50).shows("absent59");
    }
}
