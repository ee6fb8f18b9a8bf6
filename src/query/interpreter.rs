//! The one place where a typed command becomes an action, for the explorer and for a lesson that runs with no screen.

use std::path::PathBuf;

use super::Query;
use super::line::{Command, CommandLine, LessonArgs, MarkArgs, OpenArgs};
use super::models::columns::ColumnsArgs;
use crate::error::Result;
use crate::model::Term;
use crate::syntax::condition::Condition;

/// What commands act on. No method has a default, so a new command must be given a meaning everywhere.
pub trait Actions {
    /// Runs a query. With `force`, it may replace a file.
    fn query(&mut self, query: Query, force: bool) -> Result<()>;
    /// Opens models, or switches to one that is open.
    fn open(&mut self, open: &OpenArgs) -> Result<()>;
    /// Closes the current model.
    fn close(&mut self) -> Result<()>;
    /// Puts a word in focus.
    fn focus(&mut self, word: Term) -> Result<()>;
    /// Marks some words and no others, or lists the marks.
    fn mark(&mut self, marks: MarkArgs) -> Result<()>;
    /// Sets the condition that every later query is narrowed by.
    fn filter(&mut self, condition: Option<Condition>) -> Result<()>;
    /// Sets the columns that lists show and exports have.
    fn fields(&mut self, columns: Vec<String>) -> Result<()>;
    /// Moves the cursor to a word, and to a column counted from 1.
    fn select(&mut self, word: &Term, column: u16) -> Result<()>;
    /// Changes the theme, or lists the themes.
    fn theme(&mut self, name: Option<PathBuf>) -> Result<()>;
    /// Writes the last answer to a file.
    fn export(&mut self, file: PathBuf, title: Option<String>, force: bool) -> Result<()>;
    /// Plays, stops or lists lessons.
    fn lesson(&mut self, lesson: LessonArgs) -> Result<()>;
    /// Writes what has been done as a lesson.
    fn record(&mut self, file: PathBuf, force: bool) -> Result<()>;
    /// Leaves.
    fn quit(&mut self) -> Result<()>;
}

impl CommandLine {
    /// Does what the line says.
    pub fn run(self, actions: &mut impl Actions) -> Result<()> {
        if let Command::Open(open) = &self.command {
            actions.open(open)?;
        }
        if !self.fields.is_empty() {
            actions.fields(self.fields)?;
        }
        match self.command {
            Command::Query(query) => actions.query(*query, self.force),
            // It came first, since the fields are those of the model that it opens.
            Command::Open(_) => Ok(()),
            Command::Close => actions.close(),
            Command::Focus { word } => actions.focus(word),
            Command::Mark(marks) => actions.mark(marks),
            Command::Where { condition: None, none: false } => actions.query(ColumnsArgs::default().into(), false),
            Command::Where { condition, .. } => actions.filter(condition),
            Command::Fields { columns, none: false } if columns.is_empty() => {
                actions.query(ColumnsArgs::default().into(), false)
            }
            Command::Fields { columns, .. } => actions.fields(columns),
            Command::Select { word, column } => actions.select(&word, column),
            Command::Theme { name } => actions.theme(name),
            Command::Export { file, title } => actions.export(file, title.map(|title| title.text), self.force),
            Command::Lesson(lesson) => actions.lesson(lesson),
            Command::Record { file } => actions.record(file, self.force),
            Command::Quit => actions.quit(),
        }
    }
}
