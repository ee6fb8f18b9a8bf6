//! Some words' frequencies as lines across the models, over a table of them.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::error::Result;
use crate::model::Term;
use crate::query::args::ModelsArgs;
use crate::query::compare::frequency::{FrequencyAnswer, FrequencyArgs, shown_count, shown_rate};
use crate::query::{Answer, Query, unparse};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::sides;
use crate::tui::screen::{Screen, row_of};
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Text,
    Models,
}

/// The frequencies of the words that are typed.
pub struct FrequencyView {
    field: Field,
    models: ModelsArgs,
    word: Cursor,
    model: Cursor,
}

/// Some words as they are typed. A pattern needs no quotes here, though it would in an expression.
fn typed(words: &[Term]) -> String {
    let word = |word: &Term| match word.text.contains(|c: char| c == '"' || c.is_whitespace()) || word.quoted {
        true => word.to_string(),
        false => word.text.clone(),
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

impl FrequencyView {
    /// What is typed. A half-typed last word is completed, but a pattern is not.
    fn meaning(&self) -> String {
        let ends_in_pattern = self.field.text().rsplit(' ').next().is_some_and(|last| last.contains('*'));
        if ends_in_pattern { self.field.text().into() } else { self.field.meaning() }
    }

    fn words(&self) -> Vec<Term> {
        unparse::split(&self.meaning()).iter().map(|word| Term::from(word.as_str())).collect()
    }

    fn draw_table(&mut self, screen: &mut Screen, panel: Rect, frequencies: &FrequencyAnswer) {
        let theme = screen.theme;
        let word = self.word.at(frequencies.words.len());
        let model = self.model.at(frequencies.models.len());
        let times = shown_count(frequencies.found[model].counts[word]);
        let title = format!("{} in {}", frequencies.words[word].shown, text::escape(&frequencies.models[model]));
        let area = screen
            .panel(panel, &format!("{title}: {times} in {} tokens", text::thousands(frequencies.found[model].tokens)));

        let mut header = vec![Span::styled("per million", theme.faint)];
        header.extend(frequencies.models.iter().map(|name| sides::heading(name, screen)));
        let mut rows = vec![header];
        for row in self.word.scroll(frequencies.words.len(), usize::from(area.height).saturating_sub(1)) {
            let ink = sides::line_ink(row, &frequencies.models, screen.session);
            let mut cells = vec![Span::styled(&*frequencies.words[row].shown, theme.ink(ink))];
            for (column, found) in frequencies.found.iter().enumerate() {
                let rate = shown_rate(found.counts[row], found.tokens);
                cells.push(match found.counts[row].exact() {
                    _ if row == word && column == model => Span::styled(format!("[{rate}]"), theme.selected),
                    Some(_) => Span::styled(format!(" {rate} "), Style::new()),
                    None => Span::styled(format!(" {rate} "), theme.faint),
                });
            }
            screen.clickable(row_of(area, rows.len()), row);
            rows.push(cells);
        }
        let beyond = widgets::figures(screen, area, &rows, model);
        screen.caption(panel, &beyond);
    }
}

impl View for FrequencyView {
    type Answer = FrequencyAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "cell" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("c d", Action::Text, "in the text", "the word in the text of the selected model"),
        super::models_key(Action::Models),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let FrequencyArgs { words, models } = query.downcast::<FrequencyArgs>()?.clone();
        let field = Field::new("words between spaces, \"a phrase\", or a patt*").with(&typed(&words));
        Some(Self { field, models, word: Cursor::default(), model: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let words = Some(self.words()).filter(|words| !words.is_empty())?;
        Some(FrequencyArgs { words, models: super::pinned(&self.models, session) }.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Type some words, with spaces between".into()]
    }

    fn subject(&self, session: &Session) -> Option<Term> {
        super::subject_among(&self.models, session)
    }

    fn step(&mut self, step: Motion, frequencies: &FrequencyAnswer) {
        match step {
            Motion::Left => self.model.step(Motion::Up, frequencies.models.len()),
            Motion::Right => self.model.step(Motion::Down, frequencies.models.len()),
            vertical => self.word.step(vertical, frequencies.words.len()),
        }
    }

    fn selected(&self, frequencies: &FrequencyAnswer) -> Option<Term> {
        Some(self.word.of(&frequencies.words)?.term.clone())
    }

    fn explain(&self, frequencies: &FrequencyAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let (word, model) = (self.word.at(frequencies.words.len()), self.model.at(frequencies.models.len()));
        let (count, tokens) = (frequencies.found[model].counts[word], frequencies.found[model].tokens);
        let (word, model) = (&frequencies.words[word].shown, &frequencies.models[model]);
        let remark = match count.exact() {
            Some(_) => "A rate that rests on a few dozen occurrences may owe much to one or two texts.",
            None => "The model kept no word so rare, so only this upper bound is known.",
        };
        let prose = format!(
            "It occurs {} in {} tokens. Dividing by that, and multiplying by a million, lets texts of different \
            sizes be compared. {remark}",
            shown_count(count),
            text::thousands(tokens)
        );
        Some(Explanation::new(format!("{word} in {model}: {} per million", shown_rate(count, tokens)), prose))
    }

    fn offers(&self, action: Action, frequencies: Option<&FrequencyAnswer>, session: &Session) -> bool {
        let workspace = &session.workspace;
        let model = frequencies.and_then(|frequencies| workspace.find(self.model.of(&frequencies.models)?));
        match action {
            Action::Text => model.is_some_and(|model| workspace.entries()[model].model.corpus.is_some()),
            Action::Models => workspace.entries().len() > 1,
        }
    }

    fn act(&mut self, action: Action, frequencies: Option<&FrequencyAnswer>, session: &mut Session) -> Result<Reply> {
        if action == Action::Models {
            return Ok(super::ask_models(&self.models, session));
        }
        let Some(frequencies) = frequencies else { return Ok(Reply::Done) };
        let word = frequencies.words[self.word.at(frequencies.words.len())].term.clone();
        let model = &frequencies.models[self.model.at(frequencies.models.len())];
        super::show_in_text(model, &self.models, word, session)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&FrequencyAnswer>, session: &mut Session) -> Result<Reply> {
        self.models = super::parse_models(text, session)?;
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn commit(&mut self, _: Option<&FrequencyAnswer>, _: &mut Session) {
        self.field.set(&self.meaning());
    }

    /// A word that the user puts in focus joins the lines that are there. Another model's example does not.
    fn follow(&mut self, word: &Term, _: Option<&FrequencyAnswer>, session: &Session) {
        let mut words = self.words();
        if session.focus() == Some(word) && !words.iter().any(|other| other.text == word.text) {
            words.push(word.clone());
            self.field.set(&typed(&words));
        }
    }

    fn take_marks(&mut self, session: &Session) {
        if !session.marked.is_empty() {
            self.field.set(&typed(&session.marked));
        }
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, frequencies: &FrequencyAnswer) {
        super::example::draw_notice(screen, &mut area, &self.models);
        // One model has no line to draw.
        if frequencies.models.len() == 1 || area.height < 12 {
            return self.draw_table(screen, area, frequencies);
        }
        let rows = (frequencies.words.len() + 3).min(usize::from(area.height) * 2 / 5);
        self.draw_table(screen, widgets::take_bottom(&mut area, rows), frequencies);
        let plot = frequencies.picture();
        let inner = screen.panel(area, &plot.title);
        screen.caption(area, &plot.caption);
        sides::plot_across(screen, inner, plot, &frequencies.models);
    }
}
