//! Playing a lesson: running its steps, and keeping the state that each starts from.

use std::ops::Range;
use std::sync::Arc;

use super::overlay::{Menu, Overlay, Purpose};
use super::pending::{Author, Pending};
use super::{App, strip};
use crate::error::{Error, Result};
use crate::lesson::{self, Lesson};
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

    fn owns(&self, entry: &Entry) -> bool {
        self.lesson_models.iter().any(|model| model.is(entry))
    }
}

/// Reading a lesson and trying its commands, which may take a moment.
struct Prepare(std::path::PathBuf);

/// A lesson with no mistake in it, and the models that it opens.
pub struct Prepared(Arc<Lesson>, Vec<Entry>);

impl Run for Prepare {
    type Answer = Prepared;

    fn run(&self, cx: &Context) -> Result<Prepared> {
        let lesson = Lesson::open(&self.0, &cx.job)?;
        // The built-in lessons have been rehearsed by the tests.
        let is_file = self.0.exists();
        let opened = is_file.then(|| lesson::rehearse(&lesson, first_scene(&cx.workspace), &cx.job)).transpose()?;
        Ok(Prepared(Arc::new(lesson), opened.unwrap_or_default()))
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

impl App {
    /// Does what the `lesson` command says.
    pub(super) fn run_lesson_command(&mut self, LessonArgs { name, stop }: LessonArgs) -> Result<()> {
        match name {
            _ if stop => self.stop_lesson(),
            Some(name) => self.start_task(false, move |cx| cx.run(&Prepare(name))),
            None => {
                let items = lesson::catalogue()?.0.into_iter().map(|lesson| (lesson.name, lesson.title)).collect();
                self.overlay = Some(Overlay::Menu(Menu::new("lessons", items, Purpose::Lesson)));
            }
        }
        Ok(())
    }

    /// Starts a lesson that is ready.
    pub(super) fn play(&mut self, Prepared(lesson, opened): &Prepared) {
        self.stop_lesson();
        let set_aside = self.session.workspace.clone();
        self.session.workspace = first_scene(&set_aside);
        let scenes = vec![Scene { workspace: self.session.workspace.clone(), ..Scene::default() }];
        let lesson_models = opened.iter().chain(set_aside.entries()).cloned().collect();
        self.player = Some(Player {
            lesson: lesson.clone(),
            step: 0,
            page: 0,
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
        let outcome = self.run_line(line);
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        if let Some(player) = &mut self.player {
            player.jobs = first..self.runner.next_id();
        }
        outcome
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

    /// Turns a page of the step in sight if it has one in that direction, or else moves to a step.
    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        let is_working = self.has_work() || self.tasks.is_opening();
        let Some(player) = &mut self.player else {
            return Err(Error::new("no lesson is playing").hint("choose one with :lesson"));
        };
        let pages = strip::pages(&player.lesson.steps[player.step], self.session.size);
        match turn {
            Turn::Forward if player.page + 1 < pages => player.page += 1,
            Turn::Back if player.page > 0 => player.page = player.page.min(pages) - 1,
            _ if is_working && player.is_performing() => {
                return Err(Error::new("this step is still running").hint("wait for it, or cancel it with Ctrl-C"));
            }
            Turn::Forward if player.is_over => {
                self.stop_lesson();
                self.say("The lesson has ended. :lesson lists the others.");
            }
            Turn::Forward if player.step + 1 == player.lesson.steps.len() => {
                player.is_over = true;
                self.say("That was the last step. > again ends the lesson.");
            }
            _ => {
                let step = match turn {
                    Turn::Forward => player.step + 1,
                    Turn::Back => player.step.saturating_sub(1),
                    Turn::Again => player.step,
                };
                self.close_scene();
                self.perform(step);
            }
        }
        Ok(())
    }

    /// Sets the scene that a step starts from, with any model that the user has opened since, and runs it.
    fn perform(&mut self, step: usize) {
        let Some(player) = &mut self.player else { return };
        player.scenes.truncate(step + 1);
        player.step = step;
        player.page = 0;
        player.is_over = false;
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
        let commands = player.lesson.steps[step].commands.iter().cloned();
        self.tasks.then = commands
            .map(|command| Pending { line: command.line, author: Author::Lesson { outside: command.outside } })
            .collect();
        if let Some(field) = self.typing_field() {
            field.stop();
        }
    }

    /// Keeps the state that the step in sight has ended with, if that has not been done.
    pub(super) fn close_scene(&mut self) {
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
