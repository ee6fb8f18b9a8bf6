//! A word's neighbours in each model, side by side, over the line that the selected one draws across them.

mod draw;

use ratatui::layout::Rect;

use super::example;
use crate::analysis::compare::alignment;
use crate::analysis::compare::changes::ChangeMethod;
use crate::analysis::compare::neighbourhoods::Neighbour;
use crate::error::Result;
use crate::model::Term;
use crate::plot::Plot;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, ModelsArgs};
use crate::query::compare::changes::ChangesArgs;
use crate::query::compare::frequency::FrequencyArgs;
use crate::query::compare::keyness::KeynessArgs;
use crate::query::compare::neighbourhoods::{CompareAnswer, CompareArgs};
use crate::query::compare::path::PathArgs;
use crate::query::compare::trend;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, View};
use crate::tui::widgets::{Cursor, Field};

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
    /// Whether it shows the example when there is nothing to compare. A typed command gets what it asked for.
    has_example: bool,
    row: Cursor,
    column: Cursor,
}

impl CompareView {
    fn new(query: CompareArgs) -> Self {
        let field = Field::new("a word, or words joined by + and -").with(&query.expression.join(" "));
        let has_example = query.models.names_the_sample_series();
        Self { field, query, has_example, row: Cursor::default(), column: Cursor::default() }
    }

    /// The models that it compares.
    fn models(&self, session: &Session) -> ModelsArgs {
        match self.query.models.models {
            None if self.has_example && example::is_needed(session) => ModelsArgs::sample_series(),
            _ => self.query.models.clone(),
        }
    }

    /// Puts what is typed in focus, if it is a word of any of the models.
    fn focus(&self, session: &mut Session) {
        let word = Term::from(self.field.text().trim());
        let chosen = super::chosen(&self.models(session), session).unwrap_or_default();
        if session.workspace.entries().iter().chain(chosen).any(|entry| entry.model.words.find(&word).is_some()) {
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
}

impl Home for CompareView {
    fn home() -> Self {
        Self { has_example: true, ..Self::new(CompareArgs::of("")) }
    }
}

impl View for CompareView {
    type Answer = CompareAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("r", Action::Changes, "rank changes", "rank every word by how much it differs").like("changes"),
        bind("K", Action::Keyness, "key words", "the words that set the first and last corpus apart").like("keyness"),
        bind("F", Action::Frequency, "frequency", "follow the word's frequency across the models").like("frequency"),
        bind("p", Action::Path, "path", "draw the word's path through the aligned models").like("path"),
        bind("c", Action::Text, "in the text", "the word in the text of the selected model").like("concordance"),
        bind("b", Action::Bias, "bias", "follow the lean of some words across the models").like("bias-trend"),
        super::models_key(Action::Models),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let view = Self::new(query.downcast::<CompareArgs>()?.clone());
        view.focus(session);
        Some(view)
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let models = self.models(session);
        let entries = super::chosen(&models, session);
        let typed = Some(self.field.meaning()).filter(|typed| !typed.trim().is_empty());
        let expression = vec![typed.or_else(|| self.subject(session).map(|word| word.to_string()))?];
        // A taller terminal gets longer lists, unless a length was asked for.
        let fitting = (usize::from(session.size.height).saturating_sub(18)).clamp(DEFAULT_ROWS, 30) / 5 * 5;
        let k = if self.query.k == DEFAULT_ROWS { fitting } else { self.query.k };
        let query = CompareArgs { expression, k, models: super::pinned(&models, session), ..self.query.clone() };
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
        super::subject_among(&self.models(session), session)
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

    fn explain(&self, compared: &CompareAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let (list, word) = (self.column.of(&compared.lists)?, self.neighbour(compared)?);
        let (subject, neighbour, model) = (&compared.expression, &word.label.shown, &list.member.name);
        let mut prose = format!(
            "The cosine says how alike the company of {subject} and {neighbour} is in {model}: 1 is the same, and 0 \
            unrelated. It is taken inside one model, so trust a word's place in each list more than a small difference."
        );
        if let Some(agreement) = &list.agreement {
            prose +=
                &format!(" Beside it is how many of the {} trainings rank the word about as high.", agreement.runs);
        }
        if let Some(overlap) = list.overlap.filter(|overlap| overlap.is_finite()) {
            prose += &format!(
                " The overlap says that {:.0}% of this list is in the one before. On little text, chance alone changes \
                much of a list.",
                100.0 * overlap
            );
        }
        let cosine = text::fixed(word.scored.score, 2);
        Some(Explanation::new(format!("cosine {cosine} of {subject} and {neighbour} in {model}"), prose))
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
        let models = self.models(session);
        Ok(match (action, compared) {
            (Action::Models, _) => super::ask_models(&models, session),
            (Action::Filter, _) => options::ask_filter(&self.query.filter),
            (Action::Bias, _) => {
                let chosen = models.models.map(|names| format!(" --models {names}")).unwrap_or_default();
                Reply::Type(format!("bias-trend{chosen} --pairs list:gender --words list:occupations"))
            }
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
        self.go_to_first_list((at..compared.lists.len()).chain((0..at).rev()), compared);
        let models = self.models(screen.session);
        example::draw_notice(screen, &mut area, &models);
        draw::pane(self, screen, area, compared);
    }
}
