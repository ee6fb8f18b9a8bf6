//! Playing a lesson: running its steps, and keeping the state that each starts from.

mod check;
mod cover;
mod keys;
mod large;
mod prose;
mod quiz;
mod strip;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use check::check_lesson;
use quiz::{Quiz, Solve};

use super::App;
use super::overlay::{Menu, Overlay, Purpose};
use super::pending::{Author, Pending};
use crate::error::{Error, Result};
use crate::lesson::exercise::Solution;
use crate::lesson::{self, Lesson, LessonCommand, Step};
use crate::query::args::Fields;
use crate::query::line::{Command, CommandLine, LessonArgs};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::Report;
use crate::tui::events::TicketId;
use crate::tui::filter::Filter;
use crate::tui::marks::Marks;
use crate::tui::runner::Lane;
use crate::workspace::{Entry, Workspace};

/// The models, marks and filter as a lesson's own commands left them.
#[derive(Clone, Default)]
struct Scene {
    workspace: Workspace,
    marked: Marks,
    filter: Filter,
    fields: Fields,
}

/// A move through a lesson.
#[derive(Clone, Copy)]
pub enum Turn {
    /// To the next page or step.
    Forward,
    /// To the one before.
    Back,
    /// The step in sight is put back as it was.
    Again,
}

/// A lesson in progress.
pub struct Player {
    pub lesson: Arc<Lesson>,
    /// The step in sight, and which page of its prose.
    pub step: usize,
    pub page: usize,
    /// The step that is being reached by running those before it, while it is.
    destination: Option<usize>,
    /// Whether the step in sight stands in place of the pane.
    is_covering: bool,
    /// Its question, if it has one.
    quiz: Option<Quiz>,
    /// For each step whose question has been tried, whether the first try was right.
    score: BTreeMap<usize, bool>,
    /// The row of the screen on which the strip last began.
    strip_top: u16,
    /// Whether the user has tried to go past the last step. Once may be a slip.
    is_over: bool,
    /// What each step so far started from, and what the step in sight ended with, once it has.
    scenes: Vec<Scene>,
    /// The models that were open before the lesson, which come back after it.
    pub set_aside: Workspace,
    /// Every model that the lesson has opened or made.
    pub lesson_models: Vec<Entry>,
    /// The jobs that its latest command started. Any other is the user's, and so is what that makes.
    pub jobs: Range<TicketId>,
    /// The files outside its folder that the user has let it open.
    pub allowed: Vec<std::path::PathBuf>,
}

impl Player {
    /// Whether the commands of the step in sight are still running.
    pub fn is_performing(&self) -> bool {
        self.scenes.len() == self.step + 1
    }

    /// The question in sight, if there is one.
    #[cfg(test)]
    pub fn quiz(&self) -> Option<&Quiz> {
        self.quiz.as_ref()
    }

    fn step_in_sight(&self) -> &Step {
        &self.lesson.steps[self.step]
    }

    /// What is said on trying to go past the last step.
    fn last_words(&self) -> String {
        let right = self.score.values().filter(|&&is_right| is_right).count();
        let score = match self.score.len() {
            0 => String::new(),
            tried => format!(" Right at the first try: {right} of {tried}."),
        };
        format!("That was the last step.{score} > again ends the lesson.")
    }

    fn owns(&self, entry: &Entry) -> bool {
        self.lesson_models.iter().any(|model| model.is(entry))
    }
}

/// Reading a lesson and trying its commands, which may take a moment.
struct Prepare {
    name: std::path::PathBuf,
    /// The step to start at, from 1.
    step: usize,
}

/// A lesson with no mistake in it.
pub struct Prepared {
    lesson: Arc<Lesson>,
    /// The models that it opens.
    opened: Vec<Entry>,
    /// The step to start at, from 0.
    start: usize,
}

impl Run for Prepare {
    type Answer = Prepared;

    fn run(&self, cx: &Context) -> Result<Prepared> {
        let lesson = Lesson::open(&self.name, &cx.job)?;
        let start = lesson.place_of(self.step)?;
        // The built-in lessons have been rehearsed by the tests.
        let is_file = self.name.exists();
        let opened = is_file.then(|| lesson::rehearse(&lesson, first_scene(&cx.workspace), &cx.job)).transpose()?;
        Ok(Prepared { lesson: Arc::new(lesson), opened: opened.unwrap_or_default(), start })
    }

    fn effects(&self) -> Effects {
        Effects::LONG
    }
}

impl Answer for Prepared {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}

/// A lesson starts with the current model alone, so that its comparisons are of what it opens.
fn first_scene(workspace: &Workspace) -> Workspace {
    workspace.current().into_iter().cloned().collect()
}

fn no_lesson() -> Error {
    Error::new("no lesson is playing").hint("choose one with :lesson")
}

fn pending(commands: &[LessonCommand]) -> impl Iterator<Item = Pending> {
    commands
        .iter()
        .cloned()
        .map(|command| Pending { line: command.line, author: Author::Lesson { outside: command.outside } })
}

impl App {
    /// Does what the `lesson` command says.
    pub(super) fn run_lesson_command(&mut self, LessonArgs { name, step, stop }: LessonArgs) -> Result<()> {
        match (name, step) {
            _ if stop => self.stop_lesson(),
            (Some(name), _) => self.start_task(false, move |cx| cx.run(&Prepare { name, step: step.unwrap_or(1) })),
            (None, Some(number)) => {
                self.go_to_step(self.player.as_ref().ok_or_else(no_lesson)?.lesson.place_of(number)?)?
            }
            (None, None) => {
                let items = lesson::catalogue()?.0.into_iter().map(|lesson| (lesson.name, lesson.title)).collect();
                self.overlay = Some(Overlay::Menu(Menu::new("lessons", items, Purpose::Lesson)));
            }
        }
        Ok(())
    }

    /// Starts a lesson that is ready.
    pub(super) fn play(&mut self, Prepared { lesson, opened, start }: &Prepared) {
        self.stop_lesson();
        let set_aside = self.session.workspace.clone();
        self.session.workspace = first_scene(&set_aside);
        let scenes = vec![Scene { workspace: self.session.workspace.clone(), ..Scene::default() }];
        // A file that is open already must not come to be open twice.
        let spec = |entry: &Entry| entry.origin.as_ref().map(|origin| origin.spec.clone());
        let is_new = |entry: &&Entry| set_aside.entries().iter().all(|open| spec(open) != spec(entry));
        let lesson_models = opened.iter().filter(is_new).chain(set_aside.entries()).cloned().collect();
        self.player = Some(Player {
            lesson: lesson.clone(),
            step: 0,
            page: 0,
            destination: Some(*start),
            is_covering: false,
            quiz: None,
            score: BTreeMap::new(),
            strip_top: 0,
            is_over: false,
            scenes,
            set_aside,
            lesson_models,
            jobs: Range::default(),
            allowed: Vec::new(),
        });
        self.perform(0);
    }

    /// Runs one of the lesson's commands.
    pub(super) fn run_lesson_line(&mut self, line: CommandLine) -> Result<()> {
        let first = self.runner.next_id();
        let outcome = self.start_solving(&line).and_then(|()| self.run_line(line));
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        if let Some(player) = &mut self.player {
            player.jobs = first..self.runner.next_id();
        }
        outcome
    }

    /// Starts finding the answer to the question in sight, if this line gives it. It is a run of its own, since a view
    /// may change the query that it is given, and some queries have no view.
    fn start_solving(&mut self, line: &CommandLine) -> Result<()> {
        let quiz = self.player.as_ref().and_then(|player| player.quiz.as_ref()).filter(|quiz| !quiz.is_open());
        let is_last = self.tasks.then.iter().all(|pending| !matches!(pending.line.command, Command::Query(_)));
        if let (Some(quiz), Command::Query(query), true) = (quiz, &line.command, is_last) {
            let query = query.as_ref().clone().narrowed(self.session.condition())?;
            let fields = match line.fields.is_empty() {
                true => self.session.fields.clone(),
                false => Fields::named(&line.fields, &self.session.workspace.current()?.model)?,
            };
            let solve = Solve(quiz.exercise.clone(), query, fields);
            self.start_task(false, move |cx| cx.run(&solve));
        }
        Ok(())
    }

    /// Takes the answer to the question in sight, unless it was found for an earlier one.
    pub(super) fn take_solution(&mut self, id: TicketId, solution: &Solution) {
        if let Some(player) = self.player.as_mut().filter(|player| player.jobs.contains(&id))
            && let Some(is_right) = player.quiz.as_mut().and_then(|quiz| quiz.settle(solution))
        {
            player.score.entry(player.step).or_insert(is_right);
        }
    }

    /// Whether a job was started by the lesson's latest command.
    pub(super) fn is_lesson_job(&self, id: TicketId) -> bool {
        self.player.as_ref().is_some_and(|player| player.jobs.contains(&id))
    }

    /// Whether the lesson's next command has to wait: for the last one's long job, or for an answer to act on.
    pub(super) fn lesson_must_wait(&mut self) -> bool {
        if !self.player.as_ref().is_some_and(Player::is_performing) {
            return false;
        }
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        let mut tickets = self.tasks.tickets().chain(self.deck.views().flat_map(|view| &view.main().ticket));
        let next = self.tasks.then.front().map(|pending| &pending.line.command);
        let needs_answer = matches!(next, Some(Command::Select { .. } | Command::Export { .. }));
        tickets.any(|ticket| ticket.lane == Lane::Long && self.is_lesson_job(ticket.id))
            || (needs_answer && self.awaits_answer())
    }

    /// Ends the lesson, and brings back the models that were open before it.
    pub(super) fn stop_lesson(&mut self) {
        let Some(player) = self.player.take() else { return };
        self.tasks.then.clear();
        for entry in player.set_aside.entries() {
            self.session.workspace.include(entry);
        }
    }

    /// Turns a page of the step in sight if it has one in that direction, or else reveals its answer or moves to a step.
    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        let player = self.player.as_mut().ok_or_else(no_lesson)?;
        let pages = player.pages(self.session.size);
        let step = player.step;
        match turn {
            Turn::Forward if player.page + 1 < pages => player.page += 1,
            Turn::Back if player.page > 0 => player.page = player.page.min(pages) - 1,
            Turn::Forward if player.quiz.as_ref().is_some_and(Quiz::is_open) => self.reveal(None)?,
            Turn::Forward if step + 1 < player.lesson.steps.len() => self.go_to_step(step + 1)?,
            Turn::Forward => self.go_past_the_end()?,
            Turn::Back => self.go_to_step(step.saturating_sub(1))?,
            Turn::Again => self.go_to_step(step)?,
        }
        Ok(())
    }

    fn go_past_the_end(&mut self) -> Result<()> {
        let player = self.finish_step()?;
        if std::mem::replace(&mut player.is_over, true) {
            self.stop_lesson();
            self.say("The lesson has ended. :lesson lists the others.");
        } else {
            let words = player.last_words();
            self.say(words);
        }
        Ok(())
    }

    /// Moves to a step, counted from 0. Any between the step in sight and a later one are run on the way.
    fn go_to_step(&mut self, step: usize) -> Result<()> {
        let player = self.finish_step()?;
        player.destination = Some(step);
        // A question that is still open has commands that have not run.
        let is_whole = !player.quiz.as_ref().is_some_and(Quiz::is_open);
        let first = step.min(player.step + usize::from(is_whole));
        self.perform(first);
        Ok(())
    }

    /// Closes the question in sight, and runs the commands that answer it on the models that it was asked about.
    fn reveal(&mut self, guess: Option<String>) -> Result<()> {
        let player = self.finish_step()?;
        player.quiz.iter_mut().for_each(|quiz| quiz.close(guess.clone()));
        player.is_covering = false;
        player.page = 0;
        let commands = pending(player.step_in_sight().split_commands().1).collect();
        let step = player.step;
        self.set_scene(step + 1);
        self.player.iter_mut().for_each(|player| player.scenes.truncate(step + 1));
        self.tasks.then = commands;
        Ok(())
    }

    /// Keeps the state that the step in sight has ended with, or fails if it is still running.
    fn finish_step(&mut self) -> Result<&mut Player> {
        let is_working = self.has_work() || self.tasks.is_opening();
        if is_working && self.player.as_ref().is_some_and(Player::is_performing) {
            return Err(Error::new("this step is still running").hint("wait for it, or cancel it with Ctrl-C"));
        }
        self.close_scene();
        self.player.as_mut().ok_or_else(no_lesson)
    }

    /// Called when no command is waiting. It starts the next step if a later one is wanted, and gives whether it did.
    pub(super) fn end_of_commands(&mut self) -> bool {
        self.close_scene();
        let on_the_way = self.player.as_ref().filter(|player| player.destination.is_some());
        let Some(next) = on_the_way.map(|player| player.step + 1) else { return false };
        self.perform(next);
        true
    }

    /// Runs a step from the scene that it starts with: up to its question, or all of it on the way to a later one.
    fn perform(&mut self, place: usize) {
        self.set_scene(place);
        let Some(player) = &mut self.player else { return };
        player.step = place;
        player.page = 0;
        player.is_over = false;
        player.destination = player.destination.filter(|&destination| destination > place);
        let lesson = player.lesson.clone();
        let step = &lesson.steps[place];
        let is_passed = player.destination.is_some();
        let commands = if is_passed { &step.commands[..] } else { step.split_commands().0 };
        player.quiz = step.exercise.as_ref().filter(|_| !is_passed).map(Quiz::new);
        // What an earlier step left in the pane might answer the question. A command that shows something uncovers it.
        player.is_covering = step.is_slide || player.quiz.is_some();
        self.tasks.then = pending(commands).collect();
    }

    /// Goes back to a scene, with any model that the user has opened since, and forgets those after it.
    fn set_scene(&mut self, step: usize) {
        let Some(player) = &mut self.player else { return };
        player.scenes.truncate(step + 1);
        let Scene { mut workspace, marked, filter, fields } = player.scenes[step].clone();
        for entry in self.session.workspace.entries().iter().filter(|entry| !player.owns(entry)) {
            workspace.include(entry);
        }
        self.session.workspace = workspace;
        self.session.marked = marked;
        self.session.filter = filter;
        self.session.fields = fields;
        // What this step made before is made again.
        let is_still_needed = |model: &Entry| {
            let holds = |workspace: &Workspace| workspace.entries().iter().any(|entry| entry.is(model));
            model.origin.is_some()
                || holds(&player.set_aside)
                || player.scenes.iter().any(|scene| holds(&scene.workspace))
        };
        player.lesson_models = player.lesson_models.iter().filter(|model| is_still_needed(model)).cloned().collect();
        if let Some(field) = self.typing_field() {
            field.stop();
        }
    }

    /// Keeps the state that the step in sight has ended with, if that has not been done.
    fn close_scene(&mut self) {
        if let Some(player) = self.player.as_mut().filter(|player| player.is_performing()) {
            player.scenes.push(Scene {
                workspace: self.session.workspace.clone(),
                marked: self.session.marked.clone(),
                filter: self.session.filter.clone(),
                fields: self.session.fields.clone(),
            });
        }
    }

    /// Brings back any model that was set aside unsaved, so that it can be asked about.
    pub(super) fn recall_unsaved(&mut self) {
        for entry in
            self.player.iter().flat_map(|player| player.set_aside.entries()).filter(|entry| entry.origin.is_none())
        {
            self.session.workspace.include(entry);
        }
    }
}

#[cfg(test)]
mod tests;
