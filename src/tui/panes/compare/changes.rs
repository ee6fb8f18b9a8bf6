//! The words that moved most, or came or went, and beside them the selected one's neighbours at each end.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::compare::changes::{ChangeMethod, Moved};
use crate::analysis::compare::drift_floor;
use crate::analysis::compare::neighbourhoods::Neighbour;
use crate::error::{Error, Result};
use crate::model::{Label, Term};
use crate::query::args::{FilterArgs, SKIMMED_ROWS};
use crate::query::compare::changes::{ChangesAnswer, ChangesArgs, ChangesShown};
use crate::query::compare::neighbourhoods::{self, CompareAnswer, CompareArgs, RATE_WIDTH};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::{options, sides};
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The cells in which a list of neighbours has room for their cosines.
const COLUMN: usize = 21;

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

    fn draw_list(&mut self, screen: &mut Screen, mut area: Rect, ranking: &ChangesAnswer) {
        let theme = screen.theme;
        let moved = &ranking.changes.moved;
        let heading = widgets::take_top(&mut area, 1);
        let in_sight = self.cursor.scroll(len(ranking), area.height.into());
        let rank_width = text::thousands(in_sight.end).len().max(2);
        let room = usize::from(area.width).saturating_sub(rank_width + 8);
        let words = in_sight.filter_map(|row| label(ranking, row)).map(|label| label.shown);
        let word_width = widgets::word_width(words, (room / 2).max(room.min(14)));
        let figure = match ranking.unshared() {
            Some(_) => "    times",
            None if moved.iter().any(|word| !word.noise.is_nan()) => "change ─ chance ━ more",
            None => "change",
        };
        screen.put(heading, 0, Span::styled(" ".repeat(rank_width + 1 + word_width) + figure, theme.faint));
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
                    let times = |row: usize| member.space.words().frequency(ids[row]).unwrap_or(0) as f64;
                    let bar = widgets::bar(times(row) / times(0).max(1.0), (room - word_width).saturating_sub(3));
                    line.push_span(Span::styled(format!(" {bar}"), sides::style(&member.name, screen)));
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
                Span::styled("More than chance", theme.title)
            } else {
                Span::styled("No more than chance", theme.note)
            };
            let ceiling = format!(", which moves words as frequent by up to {}.", text::fixed(*noise, 2));
            let lines = widgets::wrap([verdict, ceiling.into()], area.width.into());
            screen.write(&mut area, lines.into_iter().chain([Line::default()]));
        }
        let Some(compared) = screen.detail::<CompareAnswer>() else { return };
        // The models between the ends are shown too where they fit.
        let lists: Vec<_> = match &compared.lists[..] {
            [first, .., last] if compared.lists.len() * COLUMN > area.width.into() => vec![first, last],
            all => all.iter().collect(),
        };
        let width = usize::from(area.width + 1) / lists.len().max(1);
        for list in lists {
            let mut column = widgets::take_left(&mut area, width);
            column.width = column.width.min(width.saturating_sub(1) as u16);
            // One heading may not be a rate while the next is a count.
            let cells = if width > RATE_WIDTH { column.width.into() } else { 0 };
            let frequency = neighbourhoods::frequency_heading(list, cells);
            let titles = [sides::heading(&list.member.name, screen), Span::styled(frequency, theme.faint)];
            screen.write(&mut column, titles);
            let widest = list.neighbours.iter().map(|word| text::width(&word.label.shown)).max().unwrap_or(0);
            let has_cosines = width >= COLUMN;
            let word_width = if has_cosines { widest.min(width - 7) } else { column.width.into() };
            let line = |word: &Neighbour| {
                let cosine = text::pad_start(&text::fixed(word.scored.score, 2), 5);
                let cosine = has_cosines.then(|| Span::styled(cosine, theme.faint));
                [text::pad(&word.label.shown, word_width).into()].into_iter().chain(cosine).collect::<Line>()
            };
            screen.write(&mut column, list.neighbours.iter().map(line));
        }
    }
}

/// How a method measures a change, and its scale.
fn meaning(method: ChangeMethod) -> &'static str {
    match method {
        ChangeMethod::Procrustes => {
            "The models are turned to match each other as well as they can, and this is 1 − the cosine of the word's \
            first and last vectors: 0 is no change, and 1 is as far as an unrelated word."
        }
        ChangeMethod::Neighbours => {
            "This is the share of the word's nearest words that the first and last models do not have in common: 0 is \
            no change, and 1 is a wholly new company."
        }
        ChangeMethod::Direct => {
            "This is 1 − the cosine of the word's first and last vectors as they stand: 0 is no change. It means \
            something only for checkpoints of one run, or for aligned models."
        }
        ChangeMethod::Norm => {
            "This is how many times the length of the word's vector has doubled or halved from the first model to the \
            last: 0 is no change, and 1 is twice or half as long."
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

    fn detail(&self, ranking: &ChangesAnswer, session: &Session) -> Option<Query> {
        Some(CompareArgs { k: usize::from(session.size.height).max(1), ..self.compare(ranking)? }.into())
    }

    fn explain(&self, ranking: &ChangesAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let row = self.cursor.at(len(ranking));
        let word = label(ranking, row)?.shown;
        if let Some((member, ids)) = ranking.unshared() {
            let times = text::plural(member.space.words().frequency(ids[row])? as usize, "time");
            let prose = "The other model has no row for this word, so its change cannot be measured. It may still \
                occur in that model's text, too rarely to have been kept.";
            return Some(Explanation::new(format!("{word} occurs {times} in {}", member.name), prose));
        }
        let moved = &ranking.changes.moved[row];
        if moved.is_broken() {
            let prose = "Its vector has come to hold NaN or an infinity, as when training diverges, so it ranks first.";
            return Some(Explanation::new(format!("{word} is not finite"), prose));
        }
        let chance = match (text::fixed(moved.noise, 2), moved.is_clear()) {
            _ if moved.noise.is_nan() => String::new(),
            (noise, true) => {
                format!(" Chance moves words as frequent by up to {noise}, so this one is used differently.")
            }
            (noise, false) => format!(" Chance moves words as frequent by up to {noise}, so this shows no change."),
        };
        let title = format!("change {} of {word}", text::fixed(moved.change, 3));
        Some(Explanation::new(title, format!("{}{chance}", meaning(ranking.query.method))))
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        vec!["Measuring the changes…".into()]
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

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, ranking: &ChangesAnswer) {
        super::example::draw_notice(screen, &mut area, &ranking.query.models);
        let (list, detail) = screen.beside(area, if area.width >= WIDE { 45 } else { 55 });
        let [first, last] = ranking.ends().map(|member| sides::heading(&member.name, screen));
        let (opening, one, between, other) = match ranking.query.show {
            ChangesShown::Moved if ranking.is_of_groups() => ("differ between ", first, " and ", last),
            ChangesShown::Came if ranking.is_of_groups() => ("in ", last, ", not ", first),
            ChangesShown::Went if ranking.is_of_groups() => ("in ", first, ", not ", last),
            ChangesShown::Moved => ("moved from ", first, " to ", last),
            ChangesShown::Came => ("came: in ", last, ", not ", first),
            ChangesShown::Went => ("went: in ", first, ", not ", last),
        };
        let [opening, between] = [opening, between].map(|words| Span::styled(words, screen.theme.title));
        let inner = screen.panel_with(list, Line::from_iter([opening, one, between, other]));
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
