//! Playing a lesson with no terminal, to test what it says against what its screens show.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use crossterm::event::{self as input, KeyCode};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::strip::USUAL_ROWS;
use crate::error::{Error, Result};
use crate::lesson::prose::{Block, Quotation, is_on_screen};
use crate::lesson::{Lesson, Step};
use crate::query::line::{Command, CommandLine, LessonArgs};
use crate::text;
use crate::tui::Launch;
use crate::tui::app::overlay::Overlay;
use crate::tui::app::question::Question;
use crate::tui::app::{App, Message};
use crate::tui::events::Event;
use crate::tui::look::Look;
use crate::tui::screen::text_rows;

/// The terminal on which a lesson must work.
const WIDTH: u16 = 80;
const HEIGHT: u16 = 24;

/// What came of checking a lesson.
#[derive(Default)]
pub struct Checked {
    /// What is wrong, each with its line and step.
    pub faults: Vec<Error>,
    /// What works, but could be better.
    pub remarks: Vec<String>,
    /// How many bold texts and figures were looked for.
    pub quotations: usize,
    /// Every screen, with its step.
    #[cfg(test)]
    pub screens: Vec<(usize, String)>,
}

/// Plays every step of a lesson at 80×24, and reveals every answer. With `allow`, whatever it asks leave for is
/// allowed. It fails if the lesson cannot be played to its end.
pub fn check_lesson(launch: Launch, name: &Path, allow: bool) -> Result<Checked> {
    let command = Command::Lesson(LessonArgs { name: Some(name.into()), ..LessonArgs::default() });
    let line = Some(CommandLine { command, force: false, fields: Vec::new() });
    let (sender, events) = mpsc::channel();
    let app = App::new(Launch { line, ..launch }, Look::default(), sender);
    let Ok(terminal) = Terminal::new(TestBackend::new(WIDTH, HEIGHT));
    let mut checker = Checker { app, events, terminal, allow, checked: Checked::default() };
    let played = checker.play();
    checker.app.shut_down();
    played.map(|()| checker.checked)
}

struct Checker {
    app: App,
    events: Receiver<Event>,
    terminal: Terminal<TestBackend>,
    allow: bool,
    checked: Checked,
}

impl Checker {
    fn play(&mut self) -> Result<()> {
        self.settle()?;
        let Some(lesson) = self.app.player.as_ref().map(|player| player.lesson.clone()) else {
            return Err(self.app.failure().cloned().unwrap_or_else(|| Error::new("the lesson did not start")));
        };
        for (place, step) in lesson.steps.iter().enumerate() {
            if place > 0 {
                self.app.message = None;
                self.app.go_to_step(place)?;
            }
            self.check_step(&lesson, place, step)?;
        }
        Ok(())
    }

    fn check_step(&mut self, lesson: &Lesson, place: usize, step: &Step) -> Result<()> {
        let mut faults = Vec::new();
        let before = self.look(step, &mut faults)?;
        let mut after = String::new();
        if let Some(exercise) = &step.exercise {
            self.app.message = None;
            self.app.reveal(None)?;
            after = self.look(step, &mut faults)?;
            let solution = self.app.player.as_ref().and_then(|player| player.quiz.as_ref()?.solution());
            if let Some(solution) = solution.filter(|solution| solution.is_given_away_by(&before)) {
                let fault = Error::new(format!("the answer, {}, is on screen while it is asked for", solution.shown));
                faults.push((exercise.line, fault.hint("put `ask` above the command that shows it, or offer choices")));
            }
            self.look_for(&exercise.explanation, &after, &mut faults);
        }
        self.look_for(&step.prose, &format!("{before}\n{after}"), &mut faults);
        faults.sort_by_key(|(line, _)| *line);
        let placed =
            |(line, fault): (u64, Error)| fault.within(format_args!("{}:{line}: step {}", lesson.name, place + 1));
        self.checked.faults.extend(faults.into_iter().map(placed));
        Ok(())
    }

    /// Gives what is above the strip once the commands have run, and notes a command that failed or a long strip.
    fn look(&mut self, step: &Step, faults: &mut Vec<(u64, Error)>) -> Result<String> {
        let rows = self.settle()?;
        let Some(player) = &self.app.player else { return Ok(String::new()) };
        // A pane that is covered may still hold the failure of an earlier step.
        let is_in_sight = !player.covers_pane() || matches!(self.app.message, Some(Message::Failure(_)));
        faults.extend(self.app.failure().filter(|_| is_in_sight).map(|error| (step.line, error.clone())));
        let prose_rows = player.prose_rows(self.app.session.size);
        if prose_rows > USUAL_ROWS {
            self.checked.remarks.push(format!(
                "{}:{}: step {}: at {WIDTH}×{HEIGHT} the prose takes {prose_rows} lines; {USUAL_ROWS} leave a usable pane",
                player.lesson.name,
                step.line,
                player.step + 1
            ));
        }
        #[cfg(test)]
        self.checked.screens.push((player.step + 1, rows.join("\n")));
        Ok(if player.covers_pane() { String::new() } else { rows[..usize::from(player.strip_top)].join("\n") })
    }

    fn look_for(&mut self, prose: &[Block], pane: &str, faults: &mut Vec<(u64, Error)>) {
        for Quotation { text, line, is_bold } in prose.iter().flat_map(Block::quotations) {
            self.checked.quotations += 1;
            if !is_on_screen(&text::escape(text), pane) {
                let fault = Error::new(format!("`{text}` is not on screen at {WIDTH}×{HEIGHT}"));
                let hint = if is_bold { "" } else { "a figure that is not from the screen goes in *italics*" };
                faults.push((line, fault.hint(hint)));
            }
        }
    }

    /// Waits for every job, drawing as the real loop does, and gives the rows of the screen.
    fn settle(&mut self) -> Result<Vec<String>> {
        self.app.handle(Event::Timeout);
        loop {
            let Ok(frame) = self.terminal.draw(|frame| self.app.draw(frame));
            let event = match &self.app.overlay {
                Some(Overlay::Question(question @ (Question::Allow { .. } | Question::Read { .. }))) if !self.allow => {
                    let step = self.app.player.as_ref().map_or(0, |player| player.step) + 1;
                    return Err(Error::new(format!("step {step} asks: {}", question.text(&self.app.session)))
                        .hint("--allow says yes to all that the lesson asks"));
                }
                Some(Overlay::Question(_)) => key(KeyCode::Char('y')),
                _ if self.app.is_busy() => self.events.recv().map_err(|_| Error::new("the lesson's jobs were lost"))?,
                _ => return Ok(text_rows(frame.buffer)),
            };
            self.app.handle(event);
        }
    }
}

fn key(code: KeyCode) -> Event {
    Event::Terminal(input::Event::Key(code.into()))
}
