//! The views of the audit that measure each word: two directions, amplification, indirect bias and norm distance.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::drawing::{self, BarColumns};
use super::{Stage, explanations};
use crate::error::Result;
use crate::model::Term;
use crate::plot::Plot;
use crate::query::args::{AuditArgs, SpaceArgs};
use crate::query::bias::survey::WordMeasuresAnswer;
use crate::query::{Answer, Query};
use crate::report::Value;
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{lists, options};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, PlotCursor, Zoom};

/// The fewest rows in which the words are worth showing a second way.
const SECOND_WAY_ROWS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    View,
    Pairs,
    Against,
    Words,
    Space,
    Zoom(Zoom),
}

/// Any command whose answer is a survey.
pub struct WordMeasuresView {
    query: Query,
    stage: Stage,
    row: Cursor,
    point: PlotCursor,
}

/// A survey's view, what it audits and its space, if it has a choice of them.
fn parts(query: &mut Query) -> Option<(Stage, &mut AuditArgs, Option<&mut SpaceArgs>)> {
    Some(match query {
        Query::Directions(query) => (Stage::Directions, &mut query.audited, Some(&mut query.space)),
        Query::Amplification(query) => (Stage::Counts, &mut query.audited, None),
        Query::Indirect(query) => (Stage::Indirect, &mut query.audited, Some(&mut query.space)),
        Query::NormDistance(query) => (Stage::Distance, &mut query.audited, Some(&mut query.space)),
        _ => return None,
    })
}

impl WordMeasuresView {
    fn is_scatter(&self) -> bool {
        matches!(self.stage, Stage::Directions | Stage::Counts)
    }

    fn at(&self, survey: &WordMeasuresAnswer) -> usize {
        if self.is_scatter() { self.point.at(survey.rows.len()) } else { self.row.at(survey.rows.len()) }
    }
}

impl View for WordMeasuresView {
    type Answer = WordMeasuresAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        super::view_key(Action::View),
        super::pairs_key(Action::Pairs),
        bind("P", Action::Against, "y pairs", "choose the second direction"),
        super::words_key(Action::Words),
        Zoom::In.key(Action::Zoom(Zoom::In)),
        Zoom::Out.key(Action::Zoom(Zoom::Out)),
        Zoom::Pan.key(Action::Zoom(Zoom::Pan)),
        Zoom::Whole.key(Action::Zoom(Zoom::Whole)),
        options::space_key(Action::Space),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let mut query = query.clone();
        Some(Self { stage: parts(&mut query)?.0, query, row: Cursor::default(), point: PlotCursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone())
    }

    fn select(&mut self, word: &Term, survey: &WordMeasuresAnswer) -> bool {
        let wanted = text::fold(&word.text);
        let row = (0..survey.rows.len()).find(|&row| text::fold(&survey.label(row).term.text) == wanted);
        if let Some(row) = row {
            self.step(Motion::To(row), survey);
        }
        row.is_some()
    }

    fn step(&mut self, step: Motion, survey: &WordMeasuresAnswer) {
        if self.is_scatter() {
            self.point.step(step, &survey.picture())
        } else {
            self.row.step(step, survey.rows.len())
        }
    }

    fn selected(&self, survey: &WordMeasuresAnswer) -> Option<Term> {
        Some(survey.label(self.at(survey)).term)
    }

    fn explain(&self, survey: &WordMeasuresAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        Some(explanations::measures(self.stage, survey, self.at(survey)))
    }

    fn offers(&self, action: Action, _: Option<&WordMeasuresAnswer>, session: &Session) -> bool {
        match action {
            Action::Against => self.stage == Stage::Directions,
            Action::Space => self.stage != Stage::Counts && options::has_spaces(session),
            Action::Zoom(zoom) => self.is_scatter() && self.point.can(zoom),
            Action::View | Action::Pairs | Action::Words => true,
        }
    }

    fn act(&mut self, action: Action, survey: Option<&WordMeasuresAnswer>, session: &mut Session) -> Result<Reply> {
        let Some((stage, audited, space)) = parts(&mut self.query) else { return Ok(Reply::Done) };
        Ok(match action {
            Action::View => {
                session.audited = audited.clone();
                stage.next(session)
            }
            Action::Pairs | Action::Against => lists::pair_menu("direction"),
            Action::Words => lists::word_menu(Vec::new(), session),
            Action::Space => space.map_or(Reply::Done, |space| options::next_space(space, session)),
            Action::Zoom(zoom) => {
                if let Some(survey) = survey {
                    self.point.zoom(zoom, &survey.picture());
                }
                Reply::Done
            }
        })
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        _: Option<&WordMeasuresAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        (self.row, self.point) = Default::default();
        match (action, &mut self.query) {
            (Action::Against, Query::Directions(query)) => {
                return lists::accept("pairs", text, &mut query.against, session);
            }
            (Action::Pairs, Query::NormDistance(query)) => (query.a, query.b) = (None, None),
            _ => {}
        }
        parts(&mut self.query).map_or(Ok(Reply::Done), |(_, audited, _)| match action {
            Action::Words => lists::accept("words", text, &mut audited.words, session),
            _ => lists::accept("pairs", text, &mut audited.pairs, session),
        })
    }

    fn follow(&mut self, word: &Term, survey: Option<&WordMeasuresAnswer>, session: &Session) {
        if let Query::Indirect(query) = &mut self.query {
            query.word = Some(word.clone());
            self.row = Cursor::default();
        } else if let Some(survey) = survey
            && let Some(row) = survey.rows.iter().position(|row| Some(row.0) == session.find(word))
        {
            self.step(Motion::To(row), survey);
        }
    }

    fn take_marks(&mut self, session: &Session) {
        let words = if session.marked.is_empty() { AuditArgs::default().words } else { List::of(&session.marked) };
        if let Some((_, audited, _)) = parts(&mut self.query) {
            audited.words = words.clone();
        }
    }

    fn switch_model(&mut self, _: &Session) {
        if let Some(space) = parts(&mut self.query).and_then(|parts| parts.2) {
            *space = SpaceArgs::default();
        }
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, survey: &WordMeasuresAnswer) {
        self.stage.draw_strip(screen, &mut area);
        let (panel, detail) = match self.is_scatter() {
            true => screen.beside(area, 65),
            false => drawing::split(screen, area, 58),
        };
        let inner = drawing::sided_panel(screen, panel, &survey.title, &survey.sides);
        if self.is_scatter() {
            self.point.draw(screen, inner, survey.picture(), &[]);
        } else {
            draw_bars(screen, inner, &mut self.row, survey);
        }
        screen.caption(panel, format!("{} {}", self.point.remark(), options::caption(&survey.space, None)).trim());
        if let Some(area) = detail {
            self.draw_detail(screen, area, survey);
        }
    }

    fn plot(&self, survey: &WordMeasuresAnswer) -> Option<Plot> {
        Some(self.point.framed(survey.picture()))
    }
}

impl WordMeasuresView {
    /// The results and the selected word's figures. Under them, if there is room, a plot's words stand as bars, and
    /// bars as a plot.
    fn draw_detail(&mut self, screen: &mut Screen, mut area: Rect, survey: &WordMeasuresAnswer) {
        let at = self.at(survey);
        let inner = drawing::inside(area);
        let mut lines = figures(screen, inner, survey, at);
        let reading = drawing::paragraph(&survey.reading, screen.theme.faint, inner);
        if lines.len() + reading.len() < inner.height.into() {
            lines.extend([Line::default()].into_iter().chain(reading));
        }
        let title = drawing::used(survey.rows.len(), survey.missing.len(), "word");
        if lines.len() + 2 + SECOND_WAY_ROWS > area.height.into() {
            let mut inner = screen.panel(area, &title);
            return screen.write(&mut inner, lines);
        }
        drawing::fitted_panel(screen, &mut area, &title, lines);
        if let Some(mut plot) = survey.working() {
            plot.precedence = vec![at];
            let inner = screen.panel(area, "further from the line, a longer bar");
            let drawn = widgets::plot(screen, inner, &plot, None);
            if let Some(label) = &drawn.labels[at] {
                screen.put(widgets::label_cells(inner, label), 0, Span::styled(&label.text, screen.theme.selected));
            }
        } else {
            let inner = screen.panel(area, &survey.headings[0]);
            self.row.step(Motion::To(at), survey.rows.len());
            draw_bars(screen, inner, &mut self.row, survey);
        }
    }
}

fn draw_bars(screen: &mut Screen, area: Rect, cursor: &mut Cursor, survey: &WordMeasuresAnswer) {
    let rows = 0..survey.rows.len();
    let names = rows.clone().map(|row| survey.label(row).shown);
    let columns = BarColumns::new(names, rows.clone().map(|row| survey.value(row, 0)), 1, area.width.into());
    widgets::list_with_both_ends(screen, area, cursor, rows.len(), |screen, row, is_selected| {
        columns.row(screen, &survey.label(row), is_selected, survey.value(row, 0), survey.hue(row))
    });
}

/// The results for all the words, and then one word's figures.
fn figures(screen: &Screen, area: Rect, survey: &WordMeasuresAnswer, at: usize) -> Vec<Line<'static>> {
    let theme = screen.theme;
    let result =
        |&(name, value): &(&str, f64)| (name.replace('_', " "), Span::styled(Value::from(value).shown(), theme.title));
    let mut lines = drawing::named_figures(survey.results.iter().map(result).collect(), area.width);
    if !survey.missing_pairs.is_empty() {
        let lacking = format!("the model lacks {}", text::plural(survey.missing_pairs.len(), "pair"));
        lines.push(Span::styled(lacking, theme.faint).into());
    }
    lines.extend([
        Line::default(),
        Span::styled(survey.label(at).shown, theme.title.patch(theme.signed(survey.hue(at)))).into(),
    ]);
    let own = survey.headings.iter().zip(&survey.rows[at].1).map(|(name, value)| (name.clone(), value.shown().into()));
    lines.extend(drawing::named_figures(own.collect(), area.width));
    lines
}
