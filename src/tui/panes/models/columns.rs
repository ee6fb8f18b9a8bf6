//! A collection's columns beside the counts of one's values, from which the filter on every pane is chosen.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::columns::{Group, NO_VALUE, ValueCounts};
use crate::error::Result;
use crate::model::{Column, Records, Term};
use crate::query::args::{FilterArgs, SKIMMED_ROWS, check_filter};
use crate::query::models::columns::{ColumnsAnswer, ColumnsArgs};
use crate::query::{Answer, Query};
use crate::syntax::condition::Condition;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::filter::Filter;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, record};

/// The number of the first value among the things that can be clicked. The columns come before it.
const FIRST_VALUE: usize = usize::MAX / 2;

#[derive(Clone, Copy)]
pub enum Action {
    Only,
    Toggle,
    Condition,
    Field,
}

/// The columns, and the values of the selected one.
pub struct ColumnsView {
    /// The options, and the selected column once there is one.
    query: ColumnsArgs,
    columns: Cursor,
    values: Cursor,
    on_values: bool,
}

/// The columns as they are listed, with the text last.
fn listed(records: &Records) -> Vec<&Column> {
    records.other_columns().chain(records.text_column()).collect()
}

impl ColumnsView {
    /// The selected column among some records.
    fn column<'r>(&self, records: &'r Records) -> Option<&'r Column> {
        match &self.query.column {
            Some(name) => records.column(&name.text),
            None => listed(records).first().copied(),
        }
    }

    fn counts(&self, k: usize, session: &Session) -> ColumnsArgs {
        let first = || Some(Term::bare(self.column(session.records()?)?.name()));
        ColumnsArgs { column: self.query.column.clone().or_else(first), k, ..self.query.clone() }
    }

    /// The selected value, with its column's name.
    fn value<'a>(&self, answer: &'a ColumnsAnswer) -> Option<(&'a str, &'a Group)> {
        let counts = answer.columns.first().filter(|_| self.on_values)?;
        self.values.of(&counts.groups).map(|(group, _)| (counts.column.name(), group))
    }

    fn select_column(&mut self, step: Motion, records: &Records) {
        let columns = listed(records);
        let name = self.column(records).map(Column::name);
        self.columns.step(
            Motion::To(columns.iter().position(|column| Some(column.name()) == name).unwrap_or(0)),
            columns.len(),
        );
        self.columns.step(step, columns.len());
        if let Some(column) = self.columns.of(&columns).filter(|column| Some(column.name()) != name) {
            self.query.column = Some(Term::bare(column.name()));
            self.values = Cursor::default();
        }
    }

    fn draw_columns(&mut self, screen: &mut Screen, panel: Rect, records: &Records) {
        let columns = listed(records);
        let area = screen.panel(panel, &text::plural(columns.len(), "column"));
        // A step to the side puts the cursor on the selected column, and moves it no further.
        self.select_column(Motion::Left, records);
        let on_values = self.on_values;
        widgets::list(screen, area, &mut self.columns, columns.len(), |screen, row, is_selected| {
            let (column, theme) = (columns[row], screen.theme);
            let is_chosen = !screen.session.filter.chosen(column.name()).is_empty();
            let remark = if screen.session.fields.has(column) { " in lists" } else { "" };
            let style = match (is_selected, on_values) {
                (true, false) => theme.selected,
                (true, true) => theme.title,
                (false, _) => Style::new(),
            };
            let name = text::escape(column.name());
            let name = text::truncate(&name, usize::from(area.width).saturating_sub(remark.len() + 1)).into_owned();
            Line::from_iter([tick(is_chosen, screen), Span::styled(name, style), Span::styled(remark, theme.faint)])
        });
    }

    fn draw_values(&mut self, screen: &mut Screen, panel: Rect, counts: &ValueCounts, rows: usize) {
        let ValueCounts { column, groups, total } = counts;
        let area = screen.panel(panel, &text::escape(column.name()));
        let what = if groups.iter().all(|(group, _)| matches!(group, Group::Value(_))) { "value" } else { "range" };
        let sizes = format!("{} in {}", text::plural(*total, what), text::plural(rows, "row"));
        screen.caption(panel, &format!("{} · {sizes}", column.kind().title()));
        if groups.is_empty() {
            screen.put(area, 0, Span::styled("no row passes the filter", screen.theme.faint));
        }
        let name = |group: &Group| match group.name() {
            Some(name) if name.trim().is_empty() => text::show(&name),
            Some(name) => record::value(name.as_str().into()),
            None => NO_VALUE.into(),
        };
        let most = groups.iter().map(|(_, count)| *count).max().unwrap_or(1);
        let count_width = text::thousands(most).len();
        let room = usize::from(area.width).saturating_sub(count_width + 9);
        let in_sight = &groups[self.values.scroll(groups.len(), area.height.into())];
        let name_width =
            in_sight.iter().map(|(group, _)| text::width(&name(group))).max().unwrap_or(0).min(room * 3 / 4);
        let bar_width = room - name_width;
        let clicks = screen.targets.len();
        let mut cursor = if self.on_values { self.values } else { self.values.hidden() };
        widgets::list(screen, area, &mut cursor, groups.len(), |screen, row, is_selected| {
            let ((group, count), theme) = (&groups[row], screen.theme);
            let is_chosen = screen.session.filter.chosen(column.name()).contains(group);
            let style = if is_selected { theme.selected } else { Style::new() };
            let share = format!(" {:>4} ", percent(*count, rows));
            let mut line = Line::from(tick(is_chosen, screen));
            line.extend(widgets::fit([Span::styled(name(group), style)], name_width));
            line.push_span(text::pad_start(&text::thousands(*count), count_width + 2));
            line.push_span(Span::styled(share, theme.faint));
            line.push_span(Span::styled(widgets::bar(*count as f64 / most as f64, bar_width), theme.accent));
            line
        });
        screen.number_items_from(clicks, FIRST_VALUE);
    }
}

fn tick(is_chosen: bool, screen: &Screen) -> Span<'static> {
    Span::styled(if is_chosen { "✓" } else { " " }, screen.theme.marked)
}

/// A share, which is never rounded to none or to all.
fn percent(count: usize, rows: usize) -> String {
    match (100.0 * count as f64 / rows as f64).round() {
        0.0 => "<1%".into(),
        100.0 if count < rows => ">99%".into(),
        share => format!("{share}%"),
    }
}

impl View for ColumnsView {
    type Answer = ColumnsAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("enter", Action::Only, "choose", "open the column; filter every pane by the value, and go back"),
        bind("space", Action::Toggle, "add", "add the value to the filter, or take it out"),
        bind("F", Action::Field, "in lists", "show the column in the lists, and copy and export it"),
        bind("f", Action::Condition, "condition", "type the filter, in SQL's syntax"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let mut query = query.downcast::<ColumnsArgs>()?.clone();
        let is_here = |name: &&str| session.records().is_some_and(|records| records.column(name).is_some());
        query.column = query.column.or(session.filter.last_column().filter(is_here).map(Term::bare));
        Some(Self { on_values: query.column.is_some(), query, columns: Cursor::default(), values: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.values.wanted(self.query.k, SKIMMED_ROWS, options::vocabulary_size(session));
        Some(self.counts(k, session).into())
    }

    fn all_rows(&self, session: &Session) -> Option<Query> {
        Query::from(self.counts(self.query.k, session)).for_all_rows()
    }

    /// A column's own choices are left out, so that its other values stay to be chosen.
    fn condition(&self, session: &Session) -> Option<Condition> {
        let column = self.column(session.records()?).map_or("", Column::name);
        session.filter.choosing(column, Vec::new()).ok()?.condition().cloned()
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, answer: &ColumnsAnswer) {
        let (Some(records), Some(counts)) = (answer.model.words.records(), answer.columns.first()) else { return };
        match step {
            Motion::Left | Motion::Right => self.on_values = step == Motion::Right,
            Motion::To(item) if item >= FIRST_VALUE => {
                self.on_values = true;
                self.values.step(Motion::To(item - FIRST_VALUE), counts.groups.len());
            }
            Motion::To(_) => {
                self.on_values = false;
                self.select_column(step, records);
            }
            _ if self.on_values => self.values.step(step, counts.groups.len()),
            _ => self.select_column(step, records),
        }
    }

    fn explain(&self, answer: &ColumnsAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let counts = answer.columns.first().filter(|_| self.on_values)?;
        let (group, count) = self.values.of(&counts.groups)?;
        let value = group.name().map_or(NO_VALUE.into(), |name| record::value(name.as_str().into()));
        let prose = format!(
            "That is {} of the {} that pass any filter on the other columns. The longest bar is the commonest value. \
            Enter keeps every pane to these rows.",
            percent(*count, answer.rows),
            text::plural(answer.rows, "row")
        );
        Some(Explanation::new(format!("{} with {}: {value}", text::plural(*count, "row"), counts.column.name()), prose))
    }

    fn offers(&self, action: Action, answer: Option<&ColumnsAnswer>, _: &Session) -> bool {
        match action {
            Action::Toggle => answer.and_then(|answer| self.value(answer)).is_some(),
            Action::Only | Action::Field => answer.is_some(),
            Action::Condition => true,
        }
    }

    fn act(&mut self, action: Action, answer: Option<&ColumnsAnswer>, session: &mut Session) -> Result<Reply> {
        match (action, answer.and_then(|answer| self.value(answer))) {
            (Action::Only, Some((column, group))) => {
                if !session.filter.chosen(column).contains(group) {
                    session.filter = session.filter.choosing(column, vec![group.clone()])?;
                }
                return Ok(Reply::Back);
            }
            (Action::Toggle, Some((column, group))) => {
                let mut groups = session.filter.chosen(column).to_vec();
                if groups.extract_if(.., |chosen| chosen == group).count() == 0 {
                    groups.push(group.clone());
                }
                session.filter = session.filter.choosing(column, groups)?;
            }
            (Action::Only | Action::Toggle, None) => self.on_values = true,
            (Action::Field, _) => {
                if let Some(counts) = answer.and_then(|answer| answer.columns.first()) {
                    session.fields.toggle(&counts.column);
                }
            }
            (Action::Condition, _) => {
                let text = session.filter.condition().map(ToString::to_string).unwrap_or_default();
                return Ok(Reply::Ask { prompt: "where", text });
            }
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&ColumnsAnswer>, session: &mut Session) -> Result<Reply> {
        let condition: Option<Condition> = (!text.is_empty()).then(|| text.parse()).transpose()?;
        if let Some(condition) = &condition {
            check_filter(condition, &session.workspace.current()?.model)?;
        }
        if condition.as_ref() != session.filter.condition() {
            session.filter = Filter::typed(condition);
        }
        Ok(Reply::Done)
    }

    fn switch_model(&mut self, session: &Session) {
        if session.records().and_then(|records| self.column(records)).is_none() {
            self.query.column = None;
        }
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, answer: &ColumnsAnswer) {
        let (Some(records), Some(counts)) = (answer.model.words.records(), answer.columns.first()) else { return };
        let widest = records.columns().iter().map(|column| text::width(&text::escape(column.name()))).max();
        let width = (widest.unwrap_or(0) + 14).max(20).min(usize::from(area.width) * 2 / 5);
        self.draw_columns(screen, widgets::take_left(&mut area, width), records);
        self.draw_values(screen, area, counts, answer.rows);
    }
}
