//! A word's neighbours in each model, side by side, over the line that the selected one draws across them.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use crate::analysis::compare::alignment;
use crate::analysis::compare::changes::ChangeMethod;
use crate::analysis::compare::neighbourhoods::Neighbour;
use crate::error::Result;
use crate::model::Term;
use crate::plot::{Ink, Plot, Point, Stroke, Viewport};
use crate::query::Query;
use crate::query::args::{DEFAULT_ROWS, FilterArgs};
use crate::query::compare::changes::ChangesArgs;
use crate::query::compare::frequency::FrequencyArgs;
use crate::query::compare::keyness::KeynessArgs;
use crate::query::compare::neighbourhoods::{self, CompareAnswer, CompareArgs};
use crate::query::compare::path::PathArgs;
use crate::query::compare::trend;
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::{Screen, row_of};
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

/// The fewest cells in which a column can be read.
const NARROWEST: usize = 19;
/// The cells that a drawing keeps for its margins and labels.
const PLOT_MARGINS: u16 = 16;
/// The least range of the line's upright axis, so that a small difference looks small.
const LEAST_COSINE_RANGE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Changes,
    Keyness,
    Frequency,
    Path,
    Bias,
    Text,
    Models,
    Filter,
}

/// The neighbours of the subject, or of what is typed, in each model.
pub struct CompareView {
    field: Field,
    /// The options. The field has the expression.
    query: CompareArgs,
    row: Cursor,
    column: Cursor,
}

impl CompareView {
    fn new(query: CompareArgs) -> Self {
        let field = Field::new("a word, or words joined by + and -").with(&query.expression.join(" "));
        Self { field, query, row: Cursor::default(), column: Cursor::default() }
    }

    /// Puts what is typed in focus, if it is a word of any of the models.
    fn focus(&self, session: &mut Session) {
        let word = Term::from(self.field.text().trim());
        if session.workspace.entries().iter().any(|entry| entry.model.words.find(&word).is_some()) {
            session.follow(word);
        }
    }

    fn neighbour<'a>(&self, compared: &'a CompareAnswer) -> Option<&'a Neighbour> {
        self.row.of(&self.column.of(&compared.lists)?.neighbours)
    }

    /// Moves to the first of these columns that has any neighbours, if one does.
    fn go_to_first_list(&mut self, mut columns: impl Iterator<Item = usize>, compared: &CompareAnswer) {
        if let Some(column) = columns.find(|&column| !compared.lists[column].neighbours.is_empty()) {
            self.column.step(Motion::To(column), compared.lists.len());
        }
    }

    fn draw_column(&mut self, screen: &mut Screen, panel: Rect, compared: &CompareAnswer, column: usize) {
        let theme = screen.theme;
        let list = &compared.lists[column];
        let is_current = column == self.column.at(compared.lists.len());
        let name =
            text::truncate(&text::escape(&list.member.name), usize::from(panel.width).saturating_sub(4)).into_owned();
        let mut area =
            screen.panel_with(panel, Span::styled(name, if is_current { theme.key } else { theme.title }).into());
        screen.write(&mut area, [Span::styled(neighbourhoods::frequency_heading(list), theme.faint)]);
        screen.caption(panel, &neighbourhoods::overlap_heading(list));

        let chosen = self.neighbour(compared).and_then(|word| list.member.space.words().find_at_once(&word.label.term));
        let longest = compared.lists.iter().map(|list| list.neighbours.len()).max().unwrap_or(0);
        let room = usize::from(area.width).saturating_sub(6);
        let widest = list.neighbours.iter().map(|word| text::width(&word.label.shown)).max().unwrap_or(0);
        let word_width = room.min(widest.max(16)).max(room.saturating_sub(24));
        let rows = self.row.scroll(longest, area.height.into());
        for (place, (row, word)) in list.neighbours.iter().enumerate().skip(rows.start).take(rows.len()).enumerate() {
            let is_chosen = Some(word.scored.id) == chosen;
            let moving = match compared.sign(word) {
                "-" => theme.negative,
                " " => Style::new(),
                _ => theme.positive,
            };
            let [mark, name, padding] = widgets::word(
                screen,
                &word.label,
                word_width,
                is_chosen && is_current,
                if is_chosen { moving.add_modifier(Modifier::BOLD | Modifier::UNDERLINED) } else { moving },
            );
            let sign = if mark.content == " " { Span::styled(compared.sign(word), moving) } else { mark };
            let cosine = Span::styled(text::pad_start(&text::fixed(word.scored.score, 2), 5), theme.faint);
            let mut line = Line::from_iter([sign, name, padding, cosine]);
            if room > word_width + 4 {
                line.push_span(Span::styled(
                    format!(" {}", widgets::bar(word.scored.score, room - word_width - 1)),
                    theme.accent,
                ));
            }
            screen.put(area, place, line);
            screen.clickable(row_of(area, place), row * compared.lists.len() + column);
            if is_chosen && is_current {
                screen.put(Rect { x: area.x.saturating_sub(1), width: 1, ..area }, place, Span::styled("▶", theme.key));
            }
        }
    }

    /// The selected neighbour's cosine in the models in sight, each under its column.
    fn draw_line(&self, screen: &mut Screen, panel: Rect, compared: &CompareAnswer, in_sight: Range<usize>) {
        let word = self.neighbour(compared);
        let title =
            word.map(|word| format!("cosine of {} and {}", text::escape(&compared.expression), word.label.shown));
        let area = screen.panel(panel, &title.unwrap_or_default());
        let more = (in_sight.len() < compared.lists.len())
            .then(|| format!("models {} to {} of {}", in_sight.start + 1, in_sight.end, compared.lists.len()));
        let filter = compared.filter.as_ref().map(|filter| text::escape(filter).into());
        screen.caption(
            panel,
            &[more, filter, Some(compared.legend().into())].into_iter().flatten().collect::<Vec<_>>().join(" · "),
        );
        let Some(word) = word else { return };
        let places: Vec<[f64; 2]> =
            compared.cosines(&word.label.term).into_iter().zip(0..).map(|(y, x)| [f64::from(x), y]).collect();
        let points = places.iter().map(|&at| Point::new(at, text::fixed(at[1], 2), Ink::Accent)).collect();
        let line = (!compared.is_of_groups()).then(|| Stroke::new(places, Ink::Faint));
        let plot = Plot { points, strokes: Vec::from_iter(line), ..Plot::default() };
        let mut view = Viewport::around(&plot);
        let across = in_sight.len() as f64;
        // Each point stands under its column, once the drawing has taken its margins.
        view.centre[0] = in_sight.start as f64 + (across - 1.0) / 2.0;
        view.size[0] = across * (1.0 - f64::from(PLOT_MARGINS) / f64::from(panel.width.max(2 * PLOT_MARGINS)));
        view.size[1] = view.size[1].max(LEAST_COSINE_RANGE);
        widgets::plot(screen, area, &plot, Some(view));
    }
}

impl Home for CompareView {
    fn home() -> Self {
        Self::new(CompareArgs::of(""))
    }
}

impl View for CompareView {
    type Answer = CompareAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("r", Action::Changes, "rank changes", "rank every word by how much it differs"),
        bind("K", Action::Keyness, "key words", "the words that set the first and last corpus apart"),
        bind("F", Action::Frequency, "frequency", "follow the word's frequency across the models"),
        bind("p", Action::Path, "path", "draw the word's path through the aligned models"),
        bind("c", Action::Text, "in the text", "the word in the text of the selected model"),
        bind("b", Action::Bias, "bias", "follow the lean of some words across the models"),
        super::models_key(Action::Models),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let view = Self::new(query.downcast::<CompareArgs>()?.clone());
        view.focus(session);
        Some(view)
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let entries = super::chosen(&self.query.models, session);
        let typed = Some(self.field.meaning()).filter(|typed| !typed.trim().is_empty());
        let expression = vec![typed.or_else(|| self.subject(session).map(|word| word.to_string()))?];
        // A taller terminal gets longer lists, unless a length was asked for.
        let fitting = (usize::from(session.size.height).saturating_sub(18)).clamp(DEFAULT_ROWS, 30) / 5 * 5;
        let k = if self.query.k == DEFAULT_ROWS { fitting } else { self.query.k };
        let query =
            CompareArgs { expression, k, models: super::pinned(&self.query.models, session), ..self.query.clone() };
        (!entries.is_ok_and(|entries| entries.len() < 2)).then(|| query.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        [
            "Comparing takes two or more models",
            "M opens another. sample:union is a series of four periods.",
            ":train CORPUS --window 2, and again with --window 10, makes two to compare.",
            ":periods FOLDER makes one for each period or group of some texts.",
        ]
        .map(String::from)
        .into()
    }

    fn subject(&self, session: &Session) -> Option<Term> {
        super::subject_among(&self.query.models, session)
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, compared: &CompareAnswer) {
        let models = compared.lists.len();
        match step {
            Motion::Left => self.go_to_first_list((0..self.column.at(models)).rev(), compared),
            Motion::Right => self.go_to_first_list(self.column.at(models) + 1..models, compared),
            Motion::To(item) => {
                self.column.step(Motion::To(item % models), models);
                self.row.step(Motion::To(item / models), compared.k);
            }
            step => self.row.step(step, self.column.of(&compared.lists).map_or(0, |list| list.neighbours.len())),
        }
    }

    fn selected(&self, compared: &CompareAnswer) -> Option<Term> {
        self.neighbour(compared).map(|word| word.label.term.clone())
    }

    fn offers(&self, action: Action, compared: Option<&CompareAnswer>, session: &Session) -> bool {
        let list = compared.and_then(|compared| self.column.of(&compared.lists));
        match action {
            Action::Path => compared.is_some_and(|compared| alignment::same_dimensions(&compared.members()).is_ok()),
            Action::Text => list.is_some_and(|list| super::has_text(&list.member) && list.subject().is_some()),
            Action::Keyness | Action::Frequency => compared.is_some_and(|compared| {
                let mut models = compared.lists.iter().map(|list| list.member.space.model());
                models.all(|model| model.words.frequencies().is_some() || model.corpus.is_some())
            }),
            Action::Changes | Action::Bias | Action::Filter => compared.is_some(),
            Action::Models => session.workspace.entries().len() > 1,
        }
    }

    fn act(&mut self, action: Action, compared: Option<&CompareAnswer>, session: &mut Session) -> Result<Reply> {
        let models = self.query.models.clone();
        Ok(match (action, compared) {
            (Action::Models, _) => super::ask_models(&models, session),
            (Action::Filter, _) => options::ask_filter(&self.query.filter),
            (Action::Bias, _) => Reply::Type("bias-trend --pairs list:gender --words list:occupations".into()),
            (Action::Keyness, _) => Reply::show(KeynessArgs::of(models)),
            (Action::Frequency, _) => {
                Reply::show(FrequencyArgs { words: Vec::from_iter(self.subject(session)), models })
            }
            (_, None) => Reply::Done,
            (Action::Changes, Some(compared)) => {
                let aligns = alignment::same_dimensions(&compared.members()).is_ok();
                let method = if aligns { ChangeMethod::Procrustes } else { ChangeMethod::Neighbours };
                Reply::show(ChangesArgs { method, models, space: self.query.space.clone(), ..ChangesArgs::default() })
            }
            (Action::Path, Some(compared)) => Reply::show(PathArgs::of(&compared.expression, models)),
            (Action::Text, Some(compared)) => {
                let list = &compared.lists[self.column.at(compared.lists.len())];
                let Some(id) = list.subject() else { return Ok(Reply::Done) };
                super::show_in_text(&list.member.name, &models, list.member.space.words().label(id).term, session)?
            }
        })
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        _: Option<&CompareAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        match action {
            Action::Models => self.query.models = super::parse_models(text, session)?,
            _ => self.query.filter = options::parse_filter(text, session)?,
        }
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.row = Cursor::default();
    }

    fn commit(&mut self, _: Option<&CompareAnswer>, session: &mut Session) {
        // The completion comes from the current model, and must not replace a whole word of another.
        self.focus(session);
        if session.focus() != Some(&Term::from(self.field.text().trim())) {
            self.field.set(&self.field.meaning());
            self.focus(session);
        }
    }

    fn follow(&mut self, word: &Term, _: Option<&CompareAnswer>, _: &Session) {
        if self.field.text() != word.to_string() {
            self.field.set(&word.to_string());
            self.row = Cursor::default();
        }
    }

    /// A choice of models gives way when another becomes current, such as one that was just trained.
    fn switch_model(&mut self, session: &Session) {
        let chosen = super::chosen(&self.query.models, session).unwrap_or_default();
        if !session.workspace.current().is_ok_and(|current| chosen.iter().any(|entry| entry.is(current))) {
            self.query.models.models = None;
        }
    }

    fn plot(&self, compared: &CompareAnswer) -> Option<Plot> {
        let word = &self.neighbour(compared)?.label;
        let title = format!("{} and {}", text::escape(&compared.expression), word.shown);
        Some(trend::lines_across(
            &trend::ModelAxis::of(&compared.members()),
            &title,
            "cosine",
            [(word.shown.clone(), compared.cosines(&word.term))],
        ))
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, compared: &CompareAnswer) {
        let at = self.column.at(compared.lists.len());
        let models = compared.lists.len();
        self.go_to_first_list((at..models).chain((0..at).rev()), compared);
        let spare = usize::from(area.height).saturating_sub(compared.k + 3);
        let rows = if area.height < 16 { 0 } else { spare.max(6) };
        let line = widgets::take_bottom(&mut area, rows);
        let in_sight = self.column.scroll(compared.lists.len(), (usize::from(area.width) / NARROWEST).max(1));
        for column in in_sight.clone() {
            let width = usize::from(area.width) / (in_sight.end - column);
            self.draw_column(screen, widgets::take_left(&mut area, width), compared, column);
        }
        self.draw_line(screen, line, compared, in_sight);
    }
}
