//! Groups of near-copies, and in a collection the selected row beside the one that is nearest to it.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::graph::duplicates::NearCopy;
use crate::error::{Error, Result};
use crate::math::graph::describe_recall;
use crate::model::Term;
use crate::query::args::{FilterArgs, above_zero_up_to};
use crate::query::models::duplicates::{DuplicatesAnswer, DuplicatesArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Listed, record};

#[derive(Clone, Copy)]
pub enum Action {
    Threshold,
    Filter,
}

/// Every group's members in one list.
pub struct DuplicatesView {
    query: DuplicatesArgs,
    cursor: Cursor,
}

impl DuplicatesView {
    fn draw_groups(&mut self, screen: &mut Screen, panel: Rect, answer: &DuplicatesAnswer) {
        let DuplicatesAnswer { space, found, query } = answer;
        let theme = screen.theme;
        let [rows, groups] = [text::plural(found.members.len(), "row"), text::plural(found.sizes.len(), "group")];
        let mut area = screen.panel(panel, &format!("near-copies at {} or more: {rows} in {groups}", query.above));
        let remarks = [options::caption(space, query.filter.describe().as_deref()), describe_recall(found.recall)];
        screen.caption(panel, remarks.join(" · ").trim_start_matches(" · "));
        if found.members.is_empty() {
            return screen.write_wrapped(&mut area, "No two rows are so near. t lowers the threshold.", theme.faint);
        }
        let heading = |group: usize| text::plural(found.sizes[group], "row");
        let in_sight = &found.members[self.cursor.scroll(found.members.len(), area.height.into())];
        let heading_width = in_sight.iter().map(|member| text::width(&heading(member.group))).max().unwrap_or(0) + 2;
        let figures = |row: usize| {
            let NearCopy { group, id, cosine, .. } = found.members[row];
            let is_first =
                row == 0 || found.members[row - 1].group != group || Some(id) == in_sight.first().map(|top| top.id);
            let heading = if is_first { heading(group) } else { String::new() };
            vec![
                Span::styled(text::pad(&heading, heading_width), theme.accent),
                Span::styled(text::fixed(cosine, 4), theme.faint),
            ]
        };
        let words = space.words();
        let label = |row: usize| words.label(found.members[row].id);
        if words.is_collection() {
            let row = |row| Listed { figures: figures(row), label: label(row), style: Style::new() };
            return widgets::records(screen, area, &mut self.cursor, found.members.len(), None, row);
        }
        let widest = in_sight.iter().map(|member| text::width(&words.label(member.id).shown)).max().unwrap_or(0);
        let width = widest.min(usize::from(area.width) / 2);
        widgets::list(screen, area, &mut self.cursor, found.members.len(), |screen, row, is_selected| {
            let mut line = Line::from(figures(row));
            line.extend(widgets::word(screen, &label(row), width, is_selected, Style::new()));
            line.push_span(Span::styled(
                format!(" with {}", words.label(found.members[row].nearest).shown),
                theme.faint,
            ));
            line
        });
    }
}

impl View for DuplicatesView {
    type Answer = DuplicatesAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "group, row" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("t", Action::Threshold, "threshold", "the least cosine that joins two rows"),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<DuplicatesArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        vec!["Looking for near-copies…".into()]
    }

    fn step(&mut self, step: Motion, answer: &DuplicatesAnswer) {
        let members = &answer.found.members;
        let Some(&NearCopy { group, .. }) = self.cursor.of(members) else { return };
        let start_of = |group: usize| Motion::To(members.partition_point(|member| member.group < group));
        let step = match step {
            Motion::Left => start_of(group.saturating_sub(1)),
            Motion::Right => start_of(group + 1),
            other => other,
        };
        self.cursor.step(step, members.len());
    }

    fn selected(&self, answer: &DuplicatesAnswer) -> Option<Term> {
        Some(answer.space.words().label(self.cursor.of(&answer.found.members)?.id).term)
    }

    fn explain(&self, answer: &DuplicatesAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let member = self.cursor.of(&answer.found.members)?;
        let [row, nearest] = [member.id, member.nearest].map(|id| record::name(&answer.space.words().label(id)));
        let prose = format!(
            "No other in its group of {} is nearer to it. At 1, two rows point the very same way. A group is joined by \
            cosines of {} or more, one row to the next, so its far ends may be less alike than that.",
            text::thousands(answer.found.sizes[member.group]),
            answer.query.above
        );
        Some(Explanation::new(format!("cosine {} of {row} and {nearest}", text::fixed(member.cosine, 4)), prose))
    }

    fn act(&mut self, action: Action, _: Option<&DuplicatesAnswer>, _: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Threshold => Reply::Ask { prompt: "least cosine", text: self.query.above.to_string() },
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        _: Option<&DuplicatesAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        match action {
            Action::Threshold => {
                self.query.above =
                    above_zero_up_to(1.0)(text).map_err(|expected| Error::new(format!("`{text}`: {expected}")))?;
            }
            Action::Filter => self.query.filter = options::parse_filter(text, session)?,
        }
        self.cursor = Cursor::default();
        Ok(Reply::Go)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, answer: &DuplicatesAnswer) {
        let words = answer.space.words();
        if let Some(member) =
            self.cursor.of(&answer.found.members).filter(|_| words.is_collection() && area.height > 16)
        {
            let height = (usize::from(area.height) / 2).max(10);
            let below = widgets::take_bottom(&mut area, height);
            record::pair(screen, below, &words.label(member.id), &words.label(member.nearest));
        }
        self.draw_groups(screen, area, answer);
    }
}
