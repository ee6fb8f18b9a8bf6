//! Asking a lesson's question: the student's answer, the keys that give it, and the verdict.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::prose::shown;
use crate::error::Result;
use crate::lesson::exercise::{Exercise, LETTERS, Solution};
use crate::query::args::Fields;
use crate::query::{Context, Query, Run};
use crate::tui::keys::{self, Hint, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Field};

/// A question in sight.
pub struct Quiz {
    pub exercise: Arc<Exercise>,
    /// What is being typed, if there are no choices. In either case, whether keys come here is its state.
    pub field: Field,
    /// The choice under the cursor.
    choice: usize,
    stage: Stage,
}

enum Stage {
    Open,
    /// It has been tried, or revealed with no guess. The solution comes when its commands have run.
    Closed {
        guess: Option<String>,
        solution: Option<Solution>,
    },
}

/// What came of a key.
pub enum Taken {
    Yes,
    /// It is not the question's.
    No,
    /// It gives this answer.
    Guess(String),
}

/// Running the command that settles a question.
pub struct Solve(pub Arc<Exercise>, pub Query, pub Fields);

impl Run for Solve {
    type Answer = Solution;

    fn run(&self, cx: &Context) -> Result<Solution> {
        let Self(exercise, query, fields) = self;
        let outcome = query.run(cx)?;
        exercise.solve(&fields.add_to(outcome.answer.report())?)
    }
}

impl Quiz {
    /// A question that has the keys.
    pub fn new(exercise: &Exercise) -> Self {
        let mut field = Field::new("your answer");
        field.resume();
        Self { exercise: Arc::new(exercise.clone()), field, choice: 0, stage: Stage::Open }
    }

    /// Whether it has been neither tried nor revealed.
    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open)
    }

    /// Whether keys go to it.
    pub fn has_keys(&self) -> bool {
        self.field.is_typing()
    }

    /// Ends the asking.
    pub fn close(&mut self, guess: Option<String>) {
        self.field.stop();
        self.stage = Stage::Closed { guess, solution: None };
    }

    /// Takes the solution, and gives whether the guess was right, if there was one.
    pub fn settle(&mut self, found: &Solution) -> Option<bool> {
        let Stage::Closed { guess, solution } = &mut self.stage else { return None };
        *solution = Some(found.clone());
        guess.as_ref().map(|guess| found.accepts(guess))
    }

    /// The solution, once it is known.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.stage {
            Stage::Open => None,
            Stage::Closed { solution, .. } => solution.as_ref(),
        }
    }

    /// Offers it a key, while it has the keys.
    pub fn press(&mut self, key: KeyEvent, name: &str) -> Taken {
        let choices = &self.exercise.choices;
        let typed = self.field.text().trim();
        match name {
            "esc" => self.field.stop(),
            "enter" if !choices.is_empty() => return Taken::Guess(choices[self.choice].clone()),
            "enter" if typed.is_empty() => {}
            "enter" => return Taken::Guess(typed.into()),
            "tab" | "shift-tab" | "f1" | "ctrl-r" | "ctrl-c" | "ctrl-z" | "ctrl-l" => return Taken::No,
            ":" | "?" | "<" | ">" if typed.is_empty() => return Taken::No,
            _ if choices.is_empty() => drop(self.field.press(key)),
            "q" => return Taken::No,
            _ => {
                let named = LETTERS.chars().zip(1..).position(|(letter, number): (char, usize)| {
                    name.eq_ignore_ascii_case(&letter.to_string()) || name == number.to_string()
                });
                self.choice = match (named.filter(|&place| place < choices.len()), keys::find(keys::MOTIONS, name)) {
                    (Some(place), _) => place,
                    (_, Some(Motion::Up | Motion::Left)) => self.choice.saturating_sub(1),
                    (_, Some(Motion::Down | Motion::Right)) => (self.choice + 1).min(choices.len() - 1),
                    _ => self.choice,
                };
            }
        }
        Taken::Yes
    }

    /// The keys that work while it has them.
    pub fn hints(&self, is_pane_in_sight: bool) -> Vec<Hint> {
        let is_empty = self.field.text().trim().is_empty();
        let has_choices = !self.exercise.choices.is_empty();
        let hints = [
            (has_choices, "↑↓", "choose"),
            (true, "enter", "answer"),
            (is_empty, ">", "reveal"),
            (is_empty, "<", "previous"),
            (is_pane_in_sight, "esc", "use the pane"),
            (true, "tab", "look around"),
            (true, if is_empty { "?" } else { "f1" }, "help"),
        ];
        hints.into_iter().filter(|(works, ..)| *works).map(|(_, keys, label)| bind(keys, (), label, "")).collect()
    }

    /// The rows that its choices or its field take.
    pub fn form_rows(&self, width: usize, is_on_card: bool) -> usize {
        if self.is_open() { self.form(width, is_on_card, &Theme::default()).len().max(1) } else { 0 }
    }

    /// Draws its choices or its field.
    pub fn draw_form(&self, screen: &mut Screen, mut area: Rect, is_on_card: bool) {
        let lines = self.form(area.width.into(), is_on_card, screen.theme);
        if lines.is_empty() {
            self.field.draw(screen, widgets::take_top(&mut area, 1), "›");
        }
        screen.write(&mut area, lines);
    }

    /// The choices, which in the strip share a row if they can, or the way back to the question.
    fn form(&self, width: usize, is_on_card: bool, theme: &Theme) -> Vec<Line<'static>> {
        if !self.has_keys() {
            let keys = [("ctrl-r", " answer  "), (">", " reveal")];
            let spans = keys.map(|(key, label)| [Span::styled(key, theme.key), Span::styled(label, theme.faint)]);
            return vec![spans.into_iter().flatten().collect()];
        }
        let choice = |(place, (letter, choice)): (usize, (char, &String))| {
            let is_chosen = place == self.choice;
            let mark = Span::styled(format!("{} {letter} ", if is_chosen { '▶' } else { ' ' }), theme.key);
            [mark, Span::styled(format!(" {} ", shown(choice)), if is_chosen { theme.selected } else { Style::new() })]
        };
        let choices: Vec<_> = LETTERS.chars().zip(&self.exercise.choices).enumerate().map(choice).collect();
        let in_a_row: Line = choices.iter().flatten().cloned().collect();
        if !is_on_card && !choices.is_empty() && in_a_row.width() <= width {
            return vec![in_a_row];
        }
        let wrapped = |choice: [Span<'static>; 2]| {
            let line = Line::from_iter(choice);
            if line.width() <= width { vec![line] } else { widgets::wrap(line.spans, width) }
        };
        choices.into_iter().flat_map(wrapped).collect()
    }

    /// Whether the guess was right, and what the answer is.
    pub fn verdict(&self, width: usize, theme: &Theme) -> Vec<Line<'static>> {
        let Stage::Closed { guess, solution: Some(solution) } = &self.stage else { return vec![Line::default()] };
        let opening = guess.as_ref().map(|guess| match solution.accepts(guess) {
            true => Span::styled("✓ Right. ", theme.marked),
            false => Span::styled(format!("× Not {}. ", shown(guess)), theme.error),
        });
        let answer = ["The answer is ".into(), Span::styled(&*solution.shown, theme.title), ".".into()];
        widgets::wrap(opening.into_iter().chain(answer), width)
    }
}
