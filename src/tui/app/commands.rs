//! What the `:` line's commands do, and what views ask for.

use std::path::PathBuf;

use super::copying::CopyRows;
use super::deck::Deck;
use super::overlay::{Menu, OPEN_A_FILE, Overlay, Prompt, Purpose};
use super::pending::{Author, Pending};
use super::question::Question;
use super::{App, TerminalRequest};
use crate::error::{Error, ErrorKind, Result};
use crate::lesson::journal::Record;
use crate::model::Term;
use crate::query::export::{ExportArgs, OnScreen};
use crate::query::interpreter::Actions;
use crate::query::line::{Command, CommandLine, LessonArgs, MarkArgs, OpenArgs};
use crate::query::models::save::SaveArgs;
use crate::query::{Effects, Outcome, Query};
use crate::syntax::condition::Condition;
use crate::text;
use crate::tui::clipboard;
use crate::tui::remembered::Address;
use crate::tui::view::Reply;
use crate::workspace::{Entry, Workspace, samples};

impl Actions for App {
    fn query(&mut self, query: Query, force: bool) -> Result<()> {
        // Values are chosen for the sake of another view, so Esc leads back to it.
        let returnable = matches!(query, Query::Columns(_));
        self.run_query(query, force, returnable)
    }

    fn open(&mut self, open: &OpenArgs) -> Result<()> {
        self.open_or_switch(open);
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        if self.session.workspace.current()?.needs_saving() {
            self.overlay = Some(Overlay::Question(Question::Close));
        } else {
            self.close_current();
        }
        Ok(())
    }

    fn focus(&mut self, word: Term) -> Result<()> {
        self.session.follow(self.session.usual_name(&word));
        Ok(())
    }

    fn mark(&mut self, marks: MarkArgs) -> Result<()> {
        self.run_mark_command(marks)
    }

    fn filter(&mut self, condition: Option<Condition>) -> Result<()> {
        self.set_filter(condition)
    }

    fn fields(&mut self, columns: Vec<String>) -> Result<()> {
        self.set_fields(columns)
    }

    fn select(&mut self, word: &Term, column: u16) -> Result<()> {
        self.deck.shown_mut().select(word, column)
    }

    fn theme(&mut self, name: Option<PathBuf>) -> Result<()> {
        if let Some(name) = name {
            return self.look.set_theme(&name);
        }
        let items = self.look.themes().into_iter().map(|name| (name, String::new())).collect();
        self.overlay = Some(Overlay::Menu(Menu::new("themes", items, Purpose::Theme)));
        Ok(())
    }

    fn export(&mut self, file: PathBuf, title: Option<String>, force: bool) -> Result<()> {
        let figure_rows = self.deck.shown().figure_rows(&self.session)?;
        let export = ExportArgs { shown: self.on_screen()?, plot: self.deck.shown().plot(), figure_rows, file, title };
        self.start_task(force, move |cx| cx.run(&export));
        Ok(())
    }

    fn lesson(&mut self, lesson: LessonArgs) -> Result<()> {
        self.run_lesson_command(lesson)
    }

    fn record(&mut self, file: PathBuf, force: bool) -> Result<()> {
        let record = Record(self.journal.clone(), file);
        self.start_task(force, move |cx| cx.run(&record));
        Ok(())
    }

    fn quit(&mut self) -> Result<()> {
        self.ask_to_quit();
        Ok(())
    }
}

impl App {
    /// Does what a line says. One that needs a model waits for those that are being opened.
    pub(super) fn run_line(&mut self, line: CommandLine) -> Result<()> {
        let needs_model = !matches!(line.command, Command::Open(_) | Command::Quit | Command::Theme { .. });
        if needs_model && self.tasks.is_opening() {
            self.tasks.then.push_back(Pending { line, author: Author::User });
            return Ok(());
        }
        line.run(self)
    }

    /// Shows a query in its view. One that has effects and no view runs behind the pane in sight.
    pub(super) fn run_query(&mut self, query: Query, force: bool, returnable: bool) -> Result<()> {
        if query.effects() != Effects::NONE && query.downcast::<SaveArgs>().is_none() {
            self.journal.note(&query, &self.session.workspace);
        }
        if query.effects() != Effects::NONE && !Deck::has_view_for(&query, &self.session) {
            self.start_task(force, move |cx| query.run(cx));
            return Ok(());
        }
        self.session.workspace.current()?;
        self.leave_for_pane();
        self.deck.show(&query, &mut self.session, returnable)?;
        self.deck.shown_mut().go(force);
        Ok(())
    }

    /// Does what a view has asked for.
    pub(super) fn obey(&mut self, reply: Reply) -> Result<()> {
        match reply {
            Reply::Done => {}
            Reply::Go => self.deck.shown_mut().go(false),
            Reply::Show(query) => self.run_query(*query, false, true)?,
            Reply::Swap(query) => {
                let was_typing = self.typing_field().is_some();
                self.run_query(*query, false, false)?;
                match self.deck.shown_mut().field() {
                    Some(field) if was_typing => field.resume(),
                    _ => {}
                }
            }
            Reply::Back => self.deck.go_back(),
            Reply::Mark(search) => self.mark_matches(*search)?,
            Reply::Open(model) => self.open_or_switch(&OpenArgs { models: vec![model], ..OpenArgs::default() }),
            Reply::Type(text) => self.overlay = Some(Overlay::Prompt(Prompt::command(&text))),
            Reply::Ask { prompt, text } => self.overlay = Some(Overlay::Prompt(Prompt::for_view(prompt, &text))),
            Reply::LookUp { list, vocabulary } => self.look_up(list, vocabulary),
            Reply::Choose { title, items } => {
                self.overlay = Some(Overlay::Menu(Menu::new(title, items, Purpose::View)))
            }
        }
        Ok(())
    }

    pub(super) fn open_or_switch(&mut self, open: &OpenArgs) {
        let lesson_models = self.player.as_ref().map_or(&[][..], |player| &player.lesson_models);
        let wanted = open.wanted(&[self.session.workspace.entries(), lesson_models]);
        let mut kept = self.session.workspace.clone();
        kept.retain(|entry| !open.only || entry.needs_saving());
        self.session.workspace = kept;
        self.open_all(wanted);
    }

    /// Opens the menu of the open models, the recent ones, the samples and any file.
    pub(super) fn choose_model(&mut self) {
        let workspace = &self.session.workspace;
        let open = workspace.entries().iter().map(|entry| (entry.name.clone(), describe(entry)));
        let recent = self.closed_recent_models().into_iter().map(|address| {
            let about = ["recent".into()].into_iter().chain(address.options).collect::<Vec<_>>().join(" ");
            (address.model, text::escape(&about).into_owned())
        });
        let samples = samples::ALL.iter().filter(|sample| workspace.find(&sample.spec()).is_none());
        let items = open.chain(recent).chain(samples.map(|sample| (sample.spec(), sample.about.into())));
        let menu = Menu::new("models", items.chain([(OPEN_A_FILE.into(), String::new())]).collect(), Purpose::Model);
        self.overlay = Some(Overlay::Menu(menu.at(workspace.position())));
    }

    /// Opens a model of that menu, or switches to it. A recent one is read as it was before.
    pub(super) fn open_chosen_model(&mut self, model: &str) -> Result<()> {
        match self.closed_recent_models().into_iter().find(|address| address.model == model) {
            Some(address) => self.open_all(vec![(address.origin()?, Vec::new())]),
            None => self.open_or_switch(&OpenArgs { models: vec![model.into()], ..OpenArgs::default() }),
        }
        Ok(())
    }

    fn closed_recent_models(&self) -> Vec<Address> {
        let origins = self.session.workspace.entries().iter().filter_map(|entry| entry.origin.as_ref());
        let open: Vec<_> = origins.filter_map(Address::of).collect();
        self.remembered.recent_models().into_iter().filter(|address| !open.contains(address)).collect()
    }

    pub(super) fn close_current(&mut self) {
        self.session.workspace.close(self.session.workspace.position());
    }

    /// Leaves, or asks first if that would lose something.
    pub(super) fn ask_to_quit(&mut self) {
        self.recall_unsaved();
        let entries = self.session.workspace.entries();
        let unsaved: Vec<_> = (0..entries.len()).filter(|&place| entries[place].needs_saving()).collect();
        if !unsaved.is_empty() {
            self.overlay = Some(Overlay::Question(Question::QuitUnsaved(unsaved)));
        } else if self.has_work() {
            self.overlay = Some(Overlay::Question(Question::QuitWorking));
        } else {
            self.terminal_requests.push(TerminalRequest::Exit(0));
        }
    }

    /// Cancels a running job, the one in sight first, or else quits.
    pub(super) fn interrupt(&mut self) {
        let shown = self.deck.shown().main().ticket.as_ref().filter(|ticket| ticket.progress.is_some());
        self.tasks.then.clear();
        let long = self.deck.views().rfind(|view| view.main().is_long());
        if let Some(ticket) = shown.or_else(|| long?.main().ticket.as_ref()) {
            ticket.cancel();
        } else if self.tasks.cancel() {
            self.say("cancelled");
        } else {
            self.ask_to_quit();
        }
    }

    fn outcome_in_sight(&self) -> Result<&Outcome> {
        let state = self.deck.shown().main();
        let is_sound = state.error.as_ref().is_none_or(|error| *error.kind() == ErrorKind::Cancelled);
        state.outcome.as_ref().filter(|_| is_sound).ok_or_else(|| Error::new("there is no answer on screen"))
    }

    fn on_screen(&self) -> Result<OnScreen> {
        Ok(OnScreen {
            query: self.query_in_sight()?.clone(),
            workspace: self.models_in_sight().clone(),
            outcome: self.outcome_in_sight()?.clone(),
            all_rows: self.deck.shown().all_rows(&self.session)?,
            fields: self.session.fields.clone(),
        })
    }

    /// Copies the rows of the answer in sight.
    pub(super) fn copy_rows(&mut self) -> Result<()> {
        let rows = CopyRows(self.on_screen()?);
        self.start_task(false, move |cx| cx.run(&rows));
        Ok(())
    }

    /// Copies the shell command that gives the answer in sight.
    pub(super) fn copy_command(&mut self) -> Result<()> {
        let fields = self.outcome_in_sight().map(|outcome| self.session.fields.names_for(&outcome.answer.report()));
        let command = self.query_in_sight()?.shell_command_with(self.models_in_sight(), &fields.unwrap_or_default())?;
        if command.len() > clipboard::MAX_BYTES {
            return Err(Error::new("this command is too long for a terminal's clipboard")
                .hint("write its rows to a file: export FILE.csv"));
        }
        self.say(format!("copied: {command}"));
        self.terminal_requests.push(TerminalRequest::Copy(command));
        Ok(())
    }

    /// The models that the answer in sight came from. A query with effects may have made another one current since.
    fn models_in_sight(&self) -> &Workspace {
        let state = self.deck.shown().main();
        let had_effects = state.query().is_some_and(|query| query.effects() != Effects::NONE);
        state.workspace().filter(|_| had_effects).unwrap_or(&self.session.workspace)
    }

    fn query_in_sight(&self) -> Result<&Query> {
        self.deck.shown().main().query().ok_or_else(|| Error::new("there is no answer on screen"))
    }
}

/// A model in a few words: its size and how it was made.
pub(super) fn describe(entry: &Entry) -> String {
    let model = &entry.model;
    let width = model.vectors.as_ref().map(|vectors| vectors.run_dimensions());
    let width = width.or(model.counts.as_ref().map(|counts| counts.contexts().len())).unwrap_or(0);
    let kind = [&model.provenance.method, &model.provenance.format].into_iter().find(|kind| !kind.is_empty());
    let rows = model.words.len();
    let rows = if model.words.is_collection() { text::plural(rows, "row") } else { text::thousands(rows) };
    let size = format!("{rows} × {}", text::thousands(width));
    let runs = model.vectors.as_ref().map(|vectors| vectors.run_count()).filter(|&runs| runs > 1);
    let parts = [
        Some(size),
        runs.map(|runs| text::plural(runs, "run")),
        kind.map(|kind| text::escape(kind).into()),
        entry.origin.is_none().then(|| "not saved".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
