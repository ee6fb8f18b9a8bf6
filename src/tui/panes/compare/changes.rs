//! The words that moved most, or came or went, and beside them the selected one's neighbours at each end.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::compare::changes::{ChangeMethod, Moved};
use crate::analysis::compare::drift_floor;
use crate::error::{Error, Result};
use crate::model::{Label, Term};
use crate::query::Query;
use crate::query::args::{FilterArgs, SKIMMED_ROWS};
use crate::query::compare::changes::{ChangesAnswer, ChangesArgs, ChangesShown};
use crate::query::compare::neighbourhoods::{self, CompareAnswer, CompareArgs};
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Compare,
    Text,
    Method,
    List,
    Floor,
    Models,
    Filter,
}

/// A ranking of change.
pub struct ChangesView {
    query: ChangesArgs,
    cursor: Cursor,
}

fn len(ranking: &ChangesAnswer) -> usize {
    ranking.unshared().map_or(ranking.changes.moved.len(), |(_, ids)| ids.len()).min(ranking.query.k)
}

fn label(ranking: &ChangesAnswer, row: usize) -> Option<Label> {
    match ranking.unshared() {
        Some((member, ids)) => Some(member.space.words().label(*ids.get(row)?)),
        None => Some(ranking.members[0].space.words().label(ranking.changes.moved.get(row)?.first_row)),
    }
}

/// A bar that is full at `largest`, in which the part that chance explains is only a thin line.
fn bar(word: &Moved, largest: f64, cells: usize, theme: &Theme) -> [Span<'static>; 2] {
    let share = |change: f64| change / largest.max(drift_floor::ROUNDING);
    let chance = share(if word.noise.is_nan() { 0.0 } else { word.noise.min(word.change) }) * cells as f64;
    let shaded = if word.is_clear() { chance.floor() } else { chance.round() } as usize;
    let beyond = widgets::bar(share(word.change), cells).chars().skip(shaded).collect();
    let beyond = if word.change <= word.noise { String::new() } else { beyond };
    [Span::styled("─".repeat(shaded), theme.faint), Span::styled(beyond, theme.accent)]
}

impl ChangesView {
    fn compare(&self, ranking: &ChangesAnswer) -> Option<CompareArgs> {
        let ChangesArgs { models, space, .. } = ranking.query.clone();
        Some(CompareArgs { models, space, ..CompareArgs::of(self.selected(ranking)?) })
    }

    fn draw_list(&mut self, screen: &mut Screen, area: Rect, ranking: &ChangesAnswer) {
        let theme = screen.theme;
        let moved = &ranking.changes.moved;
        let rank_width = text::thousands(self.cursor.scroll(len(ranking), area.height.into()).end).len().max(2);
        let room = usize::from(area.width).saturating_sub(rank_width + 8);
        let word_width = (room / 2).clamp(room.min(14), 24);
        widgets::list(screen, area, &mut self.cursor, len(ranking), |screen, row, is_selected| {
            let mut line =
                Line::from(Span::styled(text::pad_start(&text::thousands(row + 1), rank_width), theme.faint));
            line.extend(widgets::word(
                screen,
                &label(ranking, row).unwrap_or_default(),
                word_width,
                is_selected,
                Style::new(),
            ));
            match ranking.unshared() {
                Some((member, ids)) => {
                    let count = member.space.words().frequency(ids[row]).map(text::thousands).unwrap_or_default();
                    line.push_span(text::pad_start(&count, 9));
                }
                None if moved[row].is_broken() => line.push_span(Span::styled(" not finite", theme.note)),
                None => {
                    line.push_span(format!(" {} ", text::fixed(moved[row].change, 3)));
                    line.extend(bar(&moved[row], moved[ranking.changes.broken()].change, room - word_width, theme));
                }
            }
            line
        });
    }

    fn draw_detail(&self, screen: &mut Screen, area: Rect, ranking: &ChangesAnswer) {
        let theme = screen.theme;
        let row = self.cursor.at(len(ranking));
        let mut area = screen.panel(area, &label(ranking, row).unwrap_or_default().shown);
        let norms = ranking.changes.moved.get(row).map(|word| ranking.norms(word));
        if let Some([Some(first), Some(last)]) = norms.filter(|_| ranking.query.method == ChangeMethod::Norm) {
            screen.write(&mut area, [format!("norm {} → {}", text::fixed(first, 3), text::fixed(last, 3))]);
        }
        if let Some(word @ Moved { noise, .. }) = ranking.changes.moved.get(row).filter(|word| !word.noise.is_nan()) {
            let verdict = if word.is_clear() {
                Span::styled("clear of", theme.accent)
            } else {
                Span::styled("within", theme.note)
            };
            screen.write(
                &mut area,
                [
                    Line::from_iter([verdict, format!(" the noise, ─ up to {}", text::fixed(*noise, 2)).into()]),
                    Line::default(),
                ],
            );
        }
        let Some(compared) = screen.detail::<CompareAnswer>() else { return };
        let half = usize::from(area.width) / 2;
        for list in [compared.lists.first(), compared.lists.last()].into_iter().flatten() {
            let mut column = widgets::take_left(&mut area, half);
            column.width = column.width.saturating_sub(1);
            let frequency = neighbourhoods::frequency_heading(list);
            let titles =
                [Span::styled(text::escape(&list.member.name), theme.title), Span::styled(frequency, theme.faint)];
            screen.write(
                &mut column,
                titles.into_iter().chain(list.neighbours.iter().map(|word| Span::from(&*word.label.shown))),
            );
        }
    }
}

impl View for ChangesView {
    type Answer = ChangesAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("d", Action::Compare, "compare", "open the word's neighbours in every model"),
        bind("c", Action::Text, "in the text", "the word in the text of a model"),
        bind("m", Action::Method, "method", "measure by Procrustes, by neighbours, directly or by norm"),
        bind("v", Action::List, "unshared", "the ranking, or the words that only the last or the first model has"),
        bind("n", Action::Floor, "floor", "how often a word must occur in every model"),
        super::models_key(Action::Models),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<ChangesArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        // The list scrolls through the whole ranking, so that is what is copied and exported.
        let k = if self.query.k == SKIMMED_ROWS { super::ALL_ROWS } else { self.query.k };
        Some(ChangesArgs { k, models: super::pinned(&self.query.models, session), ..self.query.clone() }.into())
    }

    fn detail(&self, ranking: &ChangesAnswer, _: &Session) -> Option<Query> {
        self.compare(ranking).map(Query::from)
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, ranking: &ChangesAnswer) {
        self.cursor.step(step, len(ranking));
    }

    fn selected(&self, ranking: &ChangesAnswer) -> Option<Term> {
        Some(label(ranking, self.cursor.at(len(ranking)))?.term)
    }

    fn offers(&self, action: Action, ranking: Option<&ChangesAnswer>, _: &Session) -> bool {
        let with_rows = ranking.filter(|ranking| len(ranking) > 0);
        match action {
            Action::Compare => with_rows.is_some(),
            Action::Text => with_rows.is_some_and(|ranking| ranking.members.iter().any(super::has_text)),
            Action::Method => self.query.show == ChangesShown::Moved,
            Action::List | Action::Floor | Action::Models | Action::Filter => true,
        }
    }

    fn act(&mut self, action: Action, ranking: Option<&ChangesAnswer>, session: &mut Session) -> Result<Reply> {
        match action {
            Action::Compare => {
                return Ok(ranking.and_then(|ranking| self.compare(ranking)).map_or(Reply::Done, Reply::show));
            }
            Action::Text => {
                let word = ranking.and_then(|ranking| self.selected(ranking)).unwrap_or_default();
                let periods =
                    ranking.iter().flat_map(|ranking| &ranking.members).filter(|member| super::has_text(member));
                let items = periods.filter_map(|member| {
                    let words = member.space.words();
                    let count = words.frequency(words.find(&word)?).map(|count| text::plural(count as usize, "time"));
                    Some((member.name.clone(), count.unwrap_or_default()))
                });
                return Ok(Reply::Choose { title: "in the text of", items: items.collect() });
            }
            Action::Floor => {
                let floor = self.query.min_count.or_else(|| ranking?.changes.floor);
                return Ok(Reply::Ask {
                    prompt: "fewest occurrences",
                    text: floor.map(|floor| floor.to_string()).unwrap_or_default(),
                });
            }
            Action::Models => return Ok(super::ask_models(&self.query.models, session)),
            Action::Filter => return Ok(options::ask_filter(&self.query.filter)),
            Action::Method => {
                self.query.method = options::after(&ChangeMethod::ALL, self.query.method);
                self.query.neighbourhood = None;
            }
            Action::List => {
                self.query.show =
                    options::after(&[ChangesShown::Moved, ChangesShown::Came, ChangesShown::Went], self.query.show)
            }
        }
        self.cursor = Cursor::default();
        Ok(Reply::Go)
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        ranking: Option<&ChangesAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        match action {
            Action::Text => {
                let word = ranking.and_then(|ranking| self.selected(ranking));
                return word
                    .map_or(Ok(Reply::Done), |word| super::show_in_text(text, &self.query.models, word, session));
            }
            Action::Floor => {
                let floor = (!text.is_empty()).then(|| text.parse()).transpose();
                self.query.min_count = floor.map_err(|_| Error::new(format!("`{text}` is not a whole number")))?;
            }
            Action::Models => self.query.models = super::parse_models(text, session)?,
            _ => self.query.filter = options::parse_filter(text, session)?,
        }
        self.cursor = Cursor::default();
        Ok(Reply::Go)
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, ranking: &ChangesAnswer) {
        let (list, detail) = screen.beside(area, 55);
        let [first, last] = ranking.ends().map(|member| text::escape(&member.name));
        let title = match ranking.query.show {
            ChangesShown::Moved if ranking.is_of_groups() => format!("differ between {first} and {last}"),
            ChangesShown::Came if ranking.is_of_groups() => format!("in {last}, not {first}"),
            ChangesShown::Went if ranking.is_of_groups() => format!("in {first}, not {last}"),
            ChangesShown::Moved => format!("moved from {first} to {last}"),
            ChangesShown::Came => format!("came: in {last}, not {first}"),
            ChangesShown::Went => format!("went: in {first}, not {last}"),
        };
        let inner = screen.panel(list, &title);
        let parts = [
            (ranking.query.show == ChangesShown::Moved).then(|| ranking.query.method.name().into()),
            Some(text::plural(len(ranking), "word")),
            ranking.changes.floor.map(|floor| format!("{floor}+ times")),
            ranking.query.filter.describe().map(|filter| text::escape(&filter).into()),
        ];
        screen.caption(list, &parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        self.draw_list(screen, inner, ranking);
        if let Some(area) = detail {
            self.draw_detail(screen, area, ranking);
        }
    }
}
