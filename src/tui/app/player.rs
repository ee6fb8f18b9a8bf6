//! Playing a lesson: running its steps, and keeping the state that each starts from.

use std::ops::Range;
use std::sync::Arc;

use super::overlay::{Menu, Overlay, Purpose};
use super::tasks::{Author, Pending};
use super::{App, strip};
use crate::error::{Error, Result};
use crate::lesson::{self, Lesson};
use crate::model::Term;
use crate::query::command::{LessonArgs, Line};
use crate::query::{Answer, Context, Effects, Run};
use crate::report::Report;
use crate::tui::runner::TicketId;
use crate::tui::widgets::Field;
use crate::workspace::{Entry, Workspace};

/// The models and marks as a lesson's own commands left them.
#[derive(Clone)]
struct Scene {
    workspace: Workspace,
    marked: Vec<Term>,
}

/// A lesson in progress.
pub struct Player {
    pub lesson: Arc<Lesson>,
    /// The step in sight, and which page of its prose.
    pub step: usize,
    pub page: usize,
    /// What each step so far started from, and what the step in sight ended with, once it has.
    scenes: Vec<Scene>,
    /// The models that were open before the lesson, which come back after it.
    pub set_aside: Workspace,
    /// Every model that the lesson has opened or made. Those that it made can be made again, so none needs saving.
    pub props: Vec<Entry>,
    /// The jobs that its latest command started. Any other is the user's, and so is what that makes.
    pub jobs: Range<TicketId>,
}

impl Player {
    /// Whether the commands of the step in sight are still running.
    pub fn is_performing(&self) -> bool {
        self.scenes.len() == self.step + 1
    }

    fn is_prop(&self, entry: &Entry) -> bool {
        self.props.iter().any(|prop| prop.is(entry))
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
        let scenes = vec![Scene { workspace: self.session.workspace.clone(), marked: Vec::new() }];
        let props = opened.iter().chain(set_aside.entries()).cloned().collect();
        self.player =
            Some(Player { lesson: lesson.clone(), step: 0, page: 0, scenes, set_aside, props, jobs: Range::default() });
        self.perform(0);
    }

    /// Runs one of the lesson's commands.
    pub(super) fn run_cue(&mut self, line: Line) -> Result<()> {
        let first = self.runner.next_id();
        let outcome = self.run_line(line);
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        self.player.iter_mut().for_each(|player| player.jobs = first..self.runner.next_id());
        outcome
    }

    /// Whether a job was started by the lesson's latest command.
    pub(super) fn is_lessons(&self, id: TicketId) -> bool {
        self.player.as_ref().is_some_and(|player| player.jobs.contains(&id))
    }

    /// Whether the lesson's next command has to wait: for the last one's job, or for an answer to act on.
    pub(super) fn lesson_must_wait(&mut self) -> bool {
        if !self.player.as_ref().is_some_and(Player::is_performing) {
            return false;
        }
        self.deck.shown_mut().sync(&self.session, &mut self.runner);
        let mut tickets = self.tasks.tickets().chain(self.deck.views().flat_map(|view| &view.main().ticket));
        let shown = self.deck.shown().main();
        tickets.any(|ticket| self.is_lessons(ticket.id)) || (shown.ticket.is_some() && !shown.is_long())
    }

    /// Ends the lesson, and brings back the models that were open before it.
    fn stop_lesson(&mut self) {
        let Some(player) = self.player.take() else { return };
        self.tasks.then.clear();
        self.disposable
            .extend(player.props.iter().filter(|prop| prop.origin.is_none()).map(|prop| Arc::downgrade(&prop.model)));
        for entry in player.set_aside.entries() {
            self.disposable.retain(|model| !model.ptr_eq(&Arc::downgrade(&entry.model)));
            self.session.workspace.include(entry);
        }
    }

    /// Turns a page or goes a step forwards or back, or with `None` puts the step in sight back as it was.
    pub(super) fn turn(&mut self, forwards: Option<bool>) -> Result<()> {
        let is_working = self.has_work() || self.tasks.is_opening();
        let Some(player) = &mut self.player else {
            return Err(Error::new("no lesson is playing").hint("choose one with :lesson"));
        };
        let pages = strip::pages(&player.lesson.steps[player.step], self.session.size);
        match forwards {
            Some(true) if player.page + 1 < pages => player.page += 1,
            Some(false) if player.page > 0 => player.page = player.page.min(pages) - 1,
            _ if is_working && player.is_performing() => {
                return Err(Error::new("this step is still running").hint("wait for it, or cancel it with Ctrl-C"));
            }
            Some(true) if player.step + 1 == player.lesson.steps.len() => {
                self.stop_lesson();
                self.say("That was the last step. :lesson lists the others.");
            }
            _ => {
                let step = forwards.map_or(player.step, |forwards| {
                    if forwards { player.step + 1 } else { player.step.saturating_sub(1) }
                });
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
        (player.step, player.page) = (step, 0);
        let Scene { mut workspace, marked } = player.scenes[step].clone();
        for entry in self.session.workspace.entries().iter().filter(|entry| !player.is_prop(entry)) {
            workspace.include(entry);
        }
        (self.session.workspace, self.session.marked) = (workspace, marked);
        // What this step made before is made again.
        let is_still_needed = |prop: &Entry| {
            let holds = |workspace: &Workspace| workspace.entries().iter().any(|entry| entry.is(prop));
            prop.origin.is_some()
                || holds(&player.set_aside)
                || player.scenes.iter().any(|scene| holds(&scene.workspace))
        };
        player.props = player.props.iter().filter(|prop| is_still_needed(prop)).cloned().collect();
        let cues = player.lesson.steps[step].commands.iter().cloned();
        self.tasks.then = cues.map(|cue| Pending { line: cue.line, author: Author::Lesson }).collect();
        self.typing_field().into_iter().for_each(Field::stop);
    }

    /// Keeps the state that the step in sight has ended with, if that has not been done.
    pub(super) fn close_scene(&mut self) {
        if let Some(player) = self.player.as_mut().filter(|player| player.is_performing()) {
            player
                .scenes
                .push(Scene { workspace: self.session.workspace.clone(), marked: self.session.marked.clone() });
        }
    }

    /// Whether closing a model would lose work.
    pub(super) fn needs_saving(&self, entry: &Entry) -> bool {
        let is_theirs = |player: &Player| player.set_aside.entries().iter().any(|theirs| theirs.is(entry));
        let is_prop = self.player.as_ref().is_some_and(|player| player.is_prop(entry) && !is_theirs(player));
        entry.origin.is_none()
            && !is_prop
            && !self.disposable.iter().any(|model| model.ptr_eq(&Arc::downgrade(&entry.model)))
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
mod tests {
    use crate::lesson::{self, Stress};
    use crate::tui::app::Errand;
    use crate::tui::testing::Explorer;

    /// The most rows that a built-in lesson's strip takes at 80×24.
    const STRIP_ROWS: usize = 6;

    #[test]
    fn every_step_of_every_offline_lesson_shows_what_its_prose_quotes() {
        let only = std::env::var("FIRTH_LESSON").ok();
        let (figure, mut faults) = (regex::Regex::new(r"\d*\.\d+").unwrap(), Vec::new());
        for lesson in lesson::catalogue().unwrap().0 {
            let is_offline =
                lesson.steps.iter().flat_map(|step| &step.commands).all(|cue| !cue.line.command.effects().network);
            if !only.as_ref().map_or(is_offline, |only| *only == lesson.name) {
                continue;
            }
            let mut explorer = Explorer::on(&[]);
            explorer.run(&format!("lesson {}", lesson.name));
            for (number, step) in (1..).zip(&lesson.steps) {
                while !is_offline && explorer.screen().contains("Allow it?") {
                    explorer.press("y");
                }
                let screen = explorer.screen();
                let (pane, strip) = screen.rsplit_once("\n━").unwrap();
                let runs = step.prose.iter().flatten();
                let quoted = runs.flat_map(|run| match run.stress {
                    Stress::Quoted => vec![&*run.text],
                    Stress::None => figure.find_iter(&run.text).map(|found| found.as_str()).collect(),
                    Stress::Emphasis | Stress::Code => Vec::new(),
                });
                let is_shown = |text: &str| {
                    regex::Regex::new(&format!(r"(^|\W){}(\W|$)", regex::escape(text))).unwrap().is_match(pane)
                };
                let mut wrong: Vec<_> =
                    quoted.filter(|text| !is_shown(text)).map(|text| format!("`{text}` is not on screen")).collect();
                wrong.extend(explorer.failure());
                wrong.extend((strip.lines().count() > STRIP_ROWS + 1).then(|| "the prose is too long".into()));
                if !wrong.is_empty() || only.is_some() {
                    println!("{} step {number}\n{screen}\n", lesson.name);
                }
                faults.extend(wrong.into_iter().map(|fault| format!("{} step {number}: {fault}", lesson.name)));
                explorer.press(">");
            }
            explorer.shows("That was the last step").press("q");
            assert_eq!(explorer.errands(), [Errand::Exit(0)], "{} leaves something to save", lesson.name);
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn playing(markdown: &str) -> (tempfile::TempDir, Explorer) {
        let (folder, mut explorer) = (tempfile::tempdir().unwrap(), Explorer::on(&["sample:tiny"]));
        std::fs::write(folder.path().join("pets.csv"), ",purr,bark\ncat,9,1\ndog,1,9\n").unwrap();
        std::fs::write(folder.path().join("l.md"), markdown.replace("FOLDER", folder.path().to_str().unwrap()))
            .unwrap();
        explorer.run(&format!("lesson {}", folder.path().join("l.md").display()));
        (folder, explorer)
    }

    #[test]
    fn a_student_can_wander_off_and_come_back() {
        let (_folder, mut explorer) = playing(
            "# Pets\n\nCount.\n\n```firth\nopen pets.csv\ntable\nselect dog --column 2\n```\n\nCompare.\n\n```firth\nneighbours cat\n```",
        );
        insta::assert_snapshot!(explorer.screen());
        explorer
            .run("open sample:textbook")
            .run("bias --pairs cherry:digital --extremes")
            .press("ctrl-r")
            .shows("dog × bark");
        explorer.run("open textbook").press(">").shows("cat and dog").shows("2 of 2").press("<").shows("dog × bark");
    }

    #[test]
    fn a_word_that_the_model_lacks_is_reported_before_the_lesson_begins() {
        let (_folder, explorer) =
            playing("Hello.\n\n```firth\ninfo\n```\n\n```firth\nopen pets.csv\nneighbours cow\n```");
        assert!(explorer.failure().unwrap().ends_with("l.md:9: `cow` is not in this model"));
        assert!(!explorer.screen().contains("Hello"));
    }

    #[test]
    fn a_lesson_writes_no_file_unless_it_is_allowed_to() {
        let (folder, mut explorer) = playing("Save.\n\n```firth\nsave FOLDER/copy.firth\n```");
        explorer.shows("Allow it?").press("n");
        assert!(!folder.path().join("copy.firth").exists());
        explorer.press("ctrl-r y");
        assert!(folder.path().join("copy.firth").exists());
    }

    #[test]
    fn a_model_that_the_user_was_training_is_not_taken_for_the_lessons() {
        let (_folder, mut explorer) = playing("One.\n\n```firth\ninfo\n```\n\nTwo.\n\n```firth\ntable\n```");
        explorer
            .press(":")
            .type_in("train sample:tiny")
            .press("enter >")
            .press("<")
            .press("q")
            .shows("tiny-sgns is not saved");
    }

    #[test]
    fn what_was_done_is_recorded_as_a_lesson_that_plays() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut explorer) = (folder.path().join("mine.md"), Explorer::on(&["sample:tiny"]));
        explorer.run("neighbours tea").press("enter w").run("open sample:textbook").run("table --weight count");
        explorer.run(&format!("record {}", file.display()));
        insta::assert_snapshot!(std::fs::read_to_string(&file).unwrap());
        explorer.run(&format!("lesson {}", file.display())).shows("nearest to tea").press("> >").shows("count rows");
    }
}
