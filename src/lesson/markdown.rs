//! From Markdown to steps.
//!
//! A heading or a rule starts a step. So does a second block of commands, which takes the prose since the first.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};

use super::{Lesson, LessonCommand, Step, StyledText, TextStyle};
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
}

struct Reader<'a> {
    markdown: &'a str,
    folder: &'a Path,
    lesson: Lesson,
    step: Step,
    /// Where the step's Markdown starts.
    start: usize,
    /// Where its commands end, and how many paragraphs came before them.
    block: Option<(usize, usize)>,
    place: Place,
    style: TextStyle,
    /// Whether the last event opened an item of a list.
    is_at_item: bool,
    /// The offset of each line's end.
    line_ends: Vec<usize>,
    mistakes: Vec<Error>,
}

pub fn parse(markdown: &str, name: &str, folder: &Path) -> Result<Lesson> {
    let mut reader = Reader {
        markdown,
        folder,
        lesson: Lesson { name: name.into(), title: String::new(), steps: Vec::new(), folder: folder.into() },
        step: Step::default(),
        start: 0,
        block: None,
        place: Place::Prose,
        style: TextStyle::None,
        is_at_item: false,
        line_ends: memchr::memchr_iter(b'\n', markdown.as_bytes()).collect(),
        mistakes: Vec::new(),
    };
    for (event, bytes) in Parser::new(markdown).into_offset_iter() {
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
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if self.lesson.title.is_empty() => {
                self.end_step(start);
                self.place = Place::Title;
                self.start = end;
            }
            Event::Start(Tag::Heading { .. }) => {
                self.end_step(start);
                self.place = Place::Heading;
                self.step.heading = String::new();
            }
            Event::Rule => self.end_step(start),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                self.start_block(language.trim(), start, end)
            }
            Event::Start(Tag::CodeBlock(_)) => self.place = Place::OtherCode,
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock) => self.place = Place::Prose,
            Event::Start(Tag::Paragraph) if follows_marker => {}
            Event::Start(Tag::Paragraph) => self.step.prose.push(Vec::new()),
            Event::Start(Tag::Item) => {
                let number = self.markdown[start..end].split_whitespace().next().filter(|mark| mark.len() > 1);
                self.step
                    .prose
                    .push(vec![StyledText { text: format!("{} ", number.unwrap_or("•")), style: TextStyle::None }]);
            }
            // A Markdown table is not reflowed: each row stays a line.
            Event::SoftBreak if self.markdown[end..].starts_with('|') => self.step.prose.push(Vec::new()),
            Event::HardBreak => self.step.prose.push(Vec::new()),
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
            if let Some((earlier_end, paragraphs)) = self.block {
                let since = self.step.prose.split_off(paragraphs);
                self.end_step(earlier_end);
                self.step.prose = since;
            }
            self.block = Some((end, self.step.prose.len()));
        }
    }

    fn text(&mut self, text: &str, style: TextStyle, start: usize) {
        match self.place {
            Place::Title => self.lesson.title.push_str(text),
            Place::Heading => self.step.heading.push_str(text),
            Place::OtherCode => self
                .step
                .prose
                .extend(text.lines().map(|line| vec![StyledText { text: line.into(), style: TextStyle::Code }])),
            Place::Commands => {
                let mut offset = start;
                for line in text.split_inclusive('\n') {
                    self.command(line.trim(), offset);
                    offset += line.len();
                }
            }
            Place::Prose => {
                match self.step.prose.last_mut().map(|paragraph| (paragraph.last().map(|run| run.style), paragraph)) {
                    Some((before, paragraph)) if before == Some(style) => {
                        if let Some(run) = paragraph.last_mut() {
                            run.text.push_str(text);
                        }
                    }
                    Some((_, paragraph)) => paragraph.push(StyledText { text: text.into(), style }),
                    None => {}
                }
            }
        }
    }

    fn command(&mut self, line: &str, offset: usize) {
        // A leading `firth` or `:` is dropped, so that a line copied from a shell or the explorer works.
        let text = line.strip_prefix("firth ").or(line.strip_prefix(':')).unwrap_or(line).trim();
        if text.is_empty() || text.starts_with('#') {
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
        if self.block.is_some() || !self.step.prose.is_empty() {
            let next = Step { heading: self.step.heading.clone(), ..Step::default() };
            let mut step = std::mem::replace(&mut self.step, next);
            let middle = self.block.take().map_or(end, |block| block.0);
            step.markdown = [self.start..middle, middle..end]
                .map(|bytes| self.markdown.get(bytes).unwrap_or_default().trim().into());
            self.lesson.steps.push(step);
            self.start = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(markdown: &str) -> Vec<String> {
        let describe = |step: &Step| {
            let prose: Vec<String> =
                step.prose.iter().map(|runs| runs.iter().map(|run| &*run.text).collect()).collect();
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
