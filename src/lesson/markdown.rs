//! From Markdown to steps.
//!
//! A heading or a rule starts a step. So does a second block of commands, which takes the prose since the first.
//! In a step whose block has an `ask`, the prose before the block is a question, a list at the end of that has its
//! choices, and the prose after the block explains the answer.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::exercise::{AskArgs, Exercise, LETTERS};
use super::formula::Formula;
use super::prose::{Block, StyledText, Table, TextStyle};
use super::{Lesson, LessonCommand, Step};
use crate::error::{Error, Result};
use crate::query::Effects;
use crate::query::line::{Command, CommandLine, MarkArgs};
use crate::text;

/// The most cells of a command that a question is sure to show whole.
const ASKED: usize = 200;

/// What text is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Prose,
    Title,
    Heading,
    Commands,
    OtherCode,
    Table,
    Formula,
}

/// A step's block of commands.
struct CommandBlock {
    bytes: Range<usize>,
    /// How many blocks of the step's prose came before it.
    prose_before: usize,
    /// If that prose ends with a list, how many blocks before its end each item starts.
    items: Vec<usize>,
    /// How many of the lesson's mistakes came before it.
    mistakes_before: usize,
}

/// The latest list in a step, by places in the step's prose.
#[derive(Default)]
struct List {
    items: Vec<usize>,
    end: usize,
}

struct Reader<'a> {
    markdown: &'a str,
    folder: &'a Path,
    lesson: Lesson,
    step: Step,
    /// Where the step's Markdown starts.
    start: usize,
    /// Whether it has a `#` heading of its own, and so is a step even with nothing under that.
    has_heading: bool,
    block: Option<CommandBlock>,
    list: List,
    /// Where the latest cell of a table ends.
    cell_end: usize,
    place: Place,
    style: TextStyle,
    /// Whether the last event opened an item of a list.
    is_at_item: bool,
    /// The offset of each line's end.
    line_ends: Vec<usize>,
    mistakes: Vec<Error>,
}

/// Markdown's events, in the dialect of lessons.
pub(super) fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

pub fn parse(markdown: &str, name: &str, folder: &Path) -> Result<Lesson> {
    let mut reader = Reader {
        markdown,
        folder,
        lesson: Lesson { name: name.into(), title: String::new(), steps: Vec::new(), folder: folder.into() },
        step: Step::default(),
        start: 0,
        has_heading: false,
        block: None,
        list: List::default(),
        cell_end: 0,
        place: Place::Prose,
        style: TextStyle::None,
        is_at_item: false,
        line_ends: memchr::memchr_iter(b'\n', markdown.as_bytes()).collect(),
        mistakes: Vec::new(),
    };
    for (event, bytes) in parser(markdown).into_offset_iter() {
        reader.take(event, bytes.start, bytes.end);
    }
    reader.end_step(markdown.len());
    super::all_of(&reader.mistakes)?;
    let mut lesson = reader.lesson;
    if lesson.steps.iter().all(|step| step.commands.is_empty()) {
        return Err(Error::new("this lesson has no commands")
            .at(name)
            .hint("put them between a line ```firth and a line ```"));
    }
    if lesson.title.is_empty() {
        lesson.title = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(lesson)
}

impl Reader<'_> {
    fn take(&mut self, event: Event, start: usize, end: usize) {
        let follows_marker = std::mem::replace(&mut self.is_at_item, event == Event::Start(Tag::Item));
        match event {
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table | TagEnd::Paragraph) => {
                self.place = Place::Prose
            }
            _ if self.place == Place::Formula => {}
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if self.lesson.title.is_empty() => {
                self.end_step(start);
                self.place = Place::Title;
                self.start = end;
            }
            Event::Start(Tag::Heading { .. }) => {
                self.end_step(start);
                self.place = Place::Heading;
                self.step.heading = String::new();
                // An underlined heading may be the front matter that other tools put between two rules.
                self.has_heading = self.markdown[start..].starts_with('#');
            }
            Event::Rule => self.end_step(start),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                self.start_block(language.trim(), start, end)
            }
            Event::Start(Tag::CodeBlock(_)) => self.place = Place::OtherCode,
            Event::Start(Tag::Paragraph) if follows_marker => {}
            Event::Start(Tag::Paragraph) => match Formula::parse(&self.markdown[start..end]) {
                Some(formula) => {
                    self.step.prose.push(Block::Formula(formula));
                    self.place = Place::Formula;
                }
                None => self.start_paragraph(),
            },
            Event::Start(Tag::List(_)) => self.list = List::default(),
            Event::End(TagEnd::List(_)) => self.list.end = self.step.prose.len(),
            Event::Start(Tag::Item) => {
                self.list.items.push(self.step.prose.len());
                let number = self.markdown[start..end].split_whitespace().next().filter(|mark| mark.len() > 1);
                self.start_paragraph();
                self.text(&format!("{} ", number.unwrap_or("•")), TextStyle::None, start);
            }
            Event::Start(Tag::Table(alignments)) => {
                self.step.prose.push(Block::Table(Table { alignments, rows: Vec::new() }));
                self.place = Place::Table;
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.table().into_iter().for_each(|table| table.rows.push(Vec::new()));
            }
            Event::Start(Tag::TableCell) => {
                self.cell_end = self.cell_end.max(end);
                self.table().and_then(|table| table.rows.last_mut()).into_iter().for_each(|row| row.push(Vec::new()));
            }
            Event::End(TagEnd::TableRow) => {
                let surplus = surplus_cells(self.markdown, self.cell_end..end);
                if !surplus.is_empty() {
                    self.text(&format!(" | {surplus}"), TextStyle::None, start);
                }
            }
            // Rows with no line of dashes under the first are no table, but each stays a line.
            Event::SoftBreak if self.markdown[end..].starts_with('|') => self.start_paragraph(),
            Event::HardBreak => self.start_paragraph(),
            Event::Start(Tag::Emphasis) => self.style = TextStyle::Emphasis,
            Event::Start(Tag::Strong) => self.style = TextStyle::Quoted,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.style = TextStyle::None,
            Event::SoftBreak => self.text(" ", self.style, start),
            Event::Code(code) => self.text(&code, TextStyle::Code, start),
            // `<unk>` in a sentence is a token, not markup; a comment is for the teacher alone.
            Event::InlineHtml(text) if text.starts_with("<!--") => {}
            Event::Text(text) | Event::InlineHtml(text) => self.text(&text, self.style, start),
            _ => {}
        }
    }

    fn start_paragraph(&mut self) {
        self.step.prose.push(Block::Paragraph(Vec::new()));
    }

    fn table(&mut self) -> Option<&mut Table> {
        match self.step.prose.last_mut() {
            Some(Block::Table(table)) => Some(table),
            _ => None,
        }
    }

    fn start_block(&mut self, language: &str, start: usize, end: usize) {
        let edits = strsim::osa_distance(&language.to_lowercase(), "firth");
        self.place = if edits == 0 { Place::Commands } else { Place::OtherCode };
        if edits == 1 {
            self.mistake(
                start,
                Error::new(format!("this block is marked `{language}`")).hint("commands go in ```firth"),
            );
        }
        let mut lines = self.markdown[start..end].lines().skip(1).map(|line| line.trim_matches([' ', '>']));
        if self.place == Place::Commands
            && !lines
                .find(|line| line.starts_with("```") || line.starts_with("~~~"))
                .is_some_and(|fence| fence.trim_matches(['`', '~']).is_empty())
        {
            self.place = Place::OtherCode;
            self.mistake(start, Error::new("this block is not closed").hint("end it with a line ```"));
        }
        if self.place == Place::Commands {
            let List { items, end: list_end } = std::mem::take(&mut self.list);
            let items = if list_end == self.step.prose.len() { items } else { Vec::new() };
            let items = items.into_iter().map(|item| list_end.saturating_sub(item)).collect();
            if let Some(CommandBlock { bytes, prose_before, .. }) = &self.block {
                let (earlier_end, earlier) = (bytes.end, *prose_before);
                let since = self.step.prose.split_off(earlier);
                self.end_step(earlier_end);
                self.step.prose = since;
            }
            let (prose_before, mistakes_before) = (self.step.prose.len(), self.mistakes.len());
            self.block = Some(CommandBlock { bytes: start..end, prose_before, items, mistakes_before });
        }
    }

    fn text(&mut self, text: &str, style: TextStyle, start: usize) {
        let line = self.line_at(start);
        let run = StyledText { text: text.into(), style, line };
        match self.place {
            Place::Title => self.lesson.title.push_str(text),
            Place::Heading => self.step.heading.push_str(text),
            Place::OtherCode => {
                let code =
                    |text: &str| Block::Paragraph(vec![StyledText { text: text.into(), style: TextStyle::Code, line }]);
                self.step.prose.extend(text.lines().map(code));
            }
            Place::Commands => {
                let mut offset = start;
                for line in text.split_inclusive('\n') {
                    self.command(line.trim(), offset);
                    offset += line.len();
                }
            }
            Place::Table => {
                if let Some(cell) = self.table().and_then(|table| table.rows.last_mut()?.last_mut()) {
                    append(cell, run);
                }
            }
            Place::Prose => match self.step.prose.last_mut() {
                Some(Block::Paragraph(paragraph)) => append(paragraph, run),
                _ => self.step.prose.push(Block::Paragraph(vec![run])),
            },
            Place::Formula => {}
        }
    }

    fn ask(&mut self, cell: AskArgs, offset: usize) -> Result<()> {
        if self.step.exercise.is_some() {
            return Err(Error::new("a step asks one question").hint("put this one under a heading of its own"));
        }
        let question = self.start..self.block.as_ref().map_or(offset, |block| block.bytes.start);
        self.step.exercise = Some(Exercise {
            line: self.line_at(offset),
            cell,
            choices: Vec::new(),
            commands_before: self.step.commands.len(),
            explanation: Vec::new(),
            markdown: self.markdown[question].trim().into(),
        });
        Ok(())
    }

    fn command(&mut self, line: &str, offset: usize) {
        // A leading `firth` or `:` is dropped, so that a line copied from a shell or the explorer works.
        let text = line.strip_prefix("firth ").or(line.strip_prefix(':')).unwrap_or(line).trim();
        if text.is_empty() || text.starts_with('#') {
            return;
        }
        if let Some(cell) = AskArgs::from_line(text) {
            if let Err(error) = cell.and_then(|cell| self.ask(cell, offset)) {
                self.mistake(offset, error);
            }
            return;
        }
        let line = CommandLine::parse_in(text, self.folder).and_then(|line| match line.command {
            Command::Quit | Command::Lesson(_) | Command::Record { .. } => {
                Err(Error::new("a lesson cannot use this command"))
            }
            _ if crate::query::unparse::split(text).last().is_some_and(|word| word == "-") => {
                Err(Error::new("a lesson cannot read standard input"))
            }
            _ if !line.command.effects().is_within(Effects::LONG)
                && text::width(&text::escape(&line.description())) > ASKED =>
            {
                Err(Error::new("this command is too long to be shown when leave is asked for it")
                    .hint("put its lists in files, or write the file in a command of its own"))
            }
            // A lesson has nobody to list the marks for, so there this takes them away.
            Command::Mark(marks) if marks == MarkArgs::default() => {
                Ok(CommandLine { command: Command::Mark(MarkArgs { none: true, ..marks }), ..line })
            }
            _ => Ok(line),
        });
        match line {
            Ok(line) => {
                let outside = super::outside::files(&line.command, self.folder);
                self.step.commands.push(LessonCommand {
                    number: self.line_at(offset),
                    text: text.into(),
                    line,
                    outside,
                });
            }
            Err(error) => self.mistake(offset, error),
        }
    }

    fn line_at(&self, offset: usize) -> u64 {
        1 + self.line_ends.partition_point(|&end| end < offset) as u64
    }

    fn mistake(&mut self, offset: usize, error: Error) {
        self.mistakes.push(error.at_line(&self.lesson.name, self.line_at(offset)));
    }

    /// Ends the step, unless there is nothing in it yet. The next is under the same heading until it has its own.
    fn end_step(&mut self, end: usize) {
        let has_heading = std::mem::take(&mut self.has_heading) && !self.step.heading.is_empty();
        if self.block.is_none() && self.step.prose.is_empty() && !has_heading {
            return;
        }
        let next = Step { heading: self.step.heading.clone(), ..Step::default() };
        let mut step = std::mem::replace(&mut self.step, next);
        let block = self.block.take();
        let middle = block.as_ref().map_or(end, |block| block.bytes.end);
        step.markdown =
            [self.start..middle, middle..end].map(|bytes| self.markdown.get(bytes).unwrap_or_default().trim().into());
        step.line = self.line_at(end - self.markdown.get(self.start..end).unwrap_or_default().trim_start().len());
        step.is_slide = block.is_none() && step.prose.iter().all(|block| matches!(block, Block::Formula(_)));
        self.list = List::default();
        // After another mistake in the block, a command that a question lacks may be the one that was mistaken.
        if let Some(block) = block.filter(|block| block.mistakes_before == self.mistakes.len())
            && let Some(line) = step.exercise.as_ref().map(|exercise| exercise.line)
            && let Err(error) = divide_question(&mut step, &block)
        {
            self.mistakes.push(error.at_line(&self.lesson.name, line));
        }
        self.lesson.steps.push(step);
        self.start = end;
    }
}

/// Adds text to a paragraph. Plain text keeps a run for each line of the file, so that a figure's line is known.
fn append(paragraph: &mut Vec<StyledText>, run: StyledText) {
    match paragraph.last_mut() {
        Some(last) if last.style == run.style && (last.line == run.line || run.style != TextStyle::None) => {
            last.text.push_str(&run.text);
        }
        _ => paragraph.push(run),
    }
}

/// What a table's row has after its last column, which the parser drops.
pub(super) fn surplus_cells(markdown: &str, rest_of_row: Range<usize>) -> &str {
    markdown.get(rest_of_row).unwrap_or_default().trim_matches(['|', ' ', '\t', '\n'])
}

/// Takes a question's explanation and choices out of its step's prose, and fails if it cannot be asked.
fn divide_question(step: &mut Step, block: &CommandBlock) -> Result<()> {
    let answering = step.answering_command().ok_or_else(|| {
        Error::new("no command after this `ask` gives its answer")
            .hint("put one on the next line, such as: neighbours frog")
    })?;
    if answering.line.command.effects().writes {
        return Err(Error::new("a question's answer cannot come from a command that writes a file"));
    }
    let Some(exercise) = &mut step.exercise else { return Ok(()) };
    exercise.explanation = step.prose.split_off(block.prose_before);
    for from_end in block.items.iter().rev() {
        let item = step.prose.split_off(block.prose_before.saturating_sub(*from_end));
        let item: String = item.iter().flat_map(Block::runs).map(|run| &*run.text).collect();
        exercise.choices.insert(0, item.split_once(' ').map_or("", |(_marker, choice)| choice.trim()).into());
    }
    if exercise.choices.len() == 1 || exercise.choices.len() > LETTERS.len() {
        return Err(Error::new(format!(
            "a question has 2 to {} choices, and this has {}",
            LETTERS.len(),
            exercise.choices.len()
        ))
        .hint("the list just above the block has them; if they are no choices, put a sentence after it"));
    }
    if step.prose.is_empty() && step.heading.is_empty() {
        return Err(Error::new("this `ask` has no question").hint("write one above the block"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(markdown: &str) -> Vec<String> {
        let describe = |step: &Step| {
            let prose: Vec<String> =
                step.prose.iter().map(|block| block.runs().iter().map(|run| &*run.text).collect()).collect();
            let commands: Vec<_> =
                step.commands.iter().map(|command| format!("{}:{}", command.number, command.text)).collect();
            format!("{}|{}|{}", step.heading, prose.join("/"), commands.join(";"))
        };
        Lesson::parse(markdown, "l.md", Path::new(""))
            .map_or_else(|error| vec![error.to_string()], |lesson| lesson.steps.iter().map(describe).collect())
    }

    #[test]
    fn headings_and_further_blocks_start_steps() {
        let markdown = "# T\n\nHello.\n\n## A\n\nOne\n**two**.\n\n```firth\ninfo\n\n# why\n:search a\n```\n\nNext.\n\n```Firth\nfirth bias\n```\n\n- Try <unk>.\n";
        assert_eq!(outline(markdown), ["|Hello.|", "A|One two.|11:info;14:search a", "A|Next./• Try <unk>.|20:bias"]);
        assert_eq!(outline(&markdown.replace('\n', "\r\n")), outline(markdown));
    }

    #[test]
    fn a_lesson_can_read_no_stream_and_hide_no_file_that_it_writes() {
        let hidden = format!("map {} -o map.svg", "word,".repeat(60));
        for (line, mistake) in [("open - --only", "a pipe"), ("mark @-", "a pipe"), (&hidden, "too long")] {
            assert!(outline(&format!("```firth\n{line}\n```")).concat().contains(mistake), "{line}");
        }
    }

    #[test]
    fn numbered_lists_and_tables_keep_their_shape() {
        let markdown = "1. One\n\n2. Two\n\n| a |\n| b |\n\n```firth\ninfo\n```";
        assert_eq!(outline(markdown), ["|1. One/2. Two/| a |/| b ||9:info"]);
    }

    #[test]
    fn a_table_loses_no_cell() {
        let markdown = "| a | b |\n|--|--:|\n| 1 | 2 | 3 |\n| 4 |\n\n```firth\ninfo\n```";
        assert_eq!(outline(markdown), ["|ab12 | 34|7:info"]);
    }

    #[test]
    fn a_heading_or_a_formula_alone_is_a_slide_but_front_matter_is_not() {
        let markdown =
            "---\nby: me\n---\n# T\n## Part\n## Sum\n$$a*b*c$$\n## Said\n$$a$$\n\nSo.\n## Run\n```firth\ninfo\n```";
        let lesson = Lesson::parse(markdown, "l.md", Path::new("")).unwrap();
        let steps: Vec<_> = lesson.steps.iter().map(|step| (&*step.heading, step.line, step.is_slide)).collect();
        assert_eq!(steps, [("Part", 5, true), ("Sum", 6, true), ("Said", 8, false), ("Run", 12, false)]);
    }

    #[test]
    fn a_question_has_the_list_above_its_block_for_choices_and_the_prose_below_for_an_explanation() {
        let markdown =
            "```firth\ninfo\n```\nWhich?\n\n1. *new* york\n2. b\n\n```firth\nbias\nask word\ninfo\n```\n\n- So.\n";
        let step = Lesson::parse(markdown, "l.md", Path::new("")).unwrap().steps.remove(1);
        let exercise = step.exercise.unwrap();
        assert_eq!(exercise.choices, ["new york", "b"]);
        assert_eq!((step.prose.len(), exercise.commands_before, exercise.explanation.len()), (1, 1, 1));
    }

    #[test]
    fn a_question_that_cannot_be_asked_is_reported_with_its_line() {
        for (markdown, mistake) in [
            ("Why?\n```firth\ninfo\nask word\n```", "l.md:4: no command after"),
            ("Why?\n```firth\nask word\nask word\ninfo\n```", "l.md:4: a step asks one"),
            ("- a\n```firth\nask word\ninfo\n```", "l.md:3: a question has 2 to 8"),
            ("```firth\nask word\ninfo\n```", "l.md:2: this `ask` has no question"),
            ("Why?\n```firth\nask word --rw 2\ninfo\n```", "l.md:3: unexpected argument '--rw'"),
        ] {
            assert!(outline(markdown).concat().starts_with(mistake), "{:?}", outline(markdown));
        }
    }

    #[test]
    fn a_block_that_is_not_closed_is_reported_where_it_opens() {
        let report = outline("Hi.\n\n```firth\ninfo\n\nMore prose.\n\n```firth\ninfo\n```").concat();
        assert!(report.starts_with("l.md:3: this block is not closed") && !report.contains("More"), "{report}");
    }

    #[test]
    fn every_mistake_is_reported_with_its_line() {
        let report = outline("```firth\ninfo\ntable --alfa 1\nquit\n```\n\n```frith\ninfo\n```").concat();
        for expected in
            ["l.md:3: unexpected argument '--alfa'", "l.md:4: a lesson cannot", "l.md:7: this block is marked `frith`"]
        {
            assert!(report.contains(expected), "{report}");
        }
    }
}
