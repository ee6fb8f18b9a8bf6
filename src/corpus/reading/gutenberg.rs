//! A book without what Project Gutenberg puts around it.

use std::collections::VecDeque;

use super::{Line, Lines};
use crate::corpus::fixed_regex::FixedRegex;
use crate::error::{Error, Result};
use crate::model::Cleaning;

/// The line before a book. The oldest files have the licence there, and call it the small print.
static START: FixedRegex = FixedRegex::new(
    r"(?i-u)^\s*(\*{3}\s*START OF (THE|THIS) (COPYRIGHTED )?PROJECT GUTENBERG|\*END[* ]THE SMALL PRINT)",
);
static END: FixedRegex = FixedRegex::new(r"(?i-u)^\s*(\*{3}\s*)?END OF (THE |THIS )?(COPYRIGHTED )?PROJECT GUTENBERG");
/// The opening of a first paragraph that names those who made the file.
static CREDIT: FixedRegex = FixedRegex::new(r"(?i-u)^\s*(produced|transcribed|scanned|prepared) (by|from) ");
/// What only a note about the file would mention.
static ABOUT_THE_FILE: FixedRegex =
    FixedRegex::new(r"(?i-u)project gutenberg|gutenberg\.(org|net)|\be-?text\b|distributed proofread|pgdp\.net");

/// The most bytes before a book, after it or between two. The licence has about 20,000.
const LONGEST_MATTER: usize = 48_000;
/// How many lines at the start of a book may hold notes about the file, and the most lines in one such note.
const OPENING_LINES: usize = 60;
const NOTE_LINES: usize = 12;

/// Whether the first lines of a text are Project Gutenberg's.
pub(super) fn recognises(sample: &[Line]) -> bool {
    let mut bytes = 0;
    for line in sample {
        // The first test spares most files the cost of compiling the expression.
        if line.text.trim_ascii_start().starts_with(b"*") && START.is_match(&line.text) {
            return true;
        }
        bytes += line.text.len();
        if bytes > LONGEST_MATTER || is_end(line) {
            break;
        }
    }
    false
}

fn is_end(line: &Line) -> bool {
    matches!(line.text.trim_ascii_start(), [b'*', ..] | [b'E', b'n' | b'N', b'd' | b'D', b' ', ..])
        && END.is_match(&line.text)
}

/// The lines of the book, or of each book in a file that holds several end to end.
pub(super) fn book(lines: Lines<'_>) -> Lines<'_> {
    let mut book = Book { lines, opening: VecDeque::new(), is_inside: false };
    Box::new(std::iter::from_fn(move || book.next_line().transpose()))
}

struct Book<'a> {
    lines: Lines<'a>,
    /// The first lines of the book, which have been cleared of notes.
    opening: VecDeque<Line>,
    is_inside: bool,
}

impl Book<'_> {
    fn next_line(&mut self) -> Result<Option<Line>> {
        loop {
            if let Some(mut line) = self.opening.pop_front() {
                line.cleaned.add(Cleaning::Gutenberg);
                return Ok(Some(line));
            }
            if let Some(line) = self.line_of_book()? {
                return Ok(Some(line));
            }
            let Some(marker) = self.skip_to_start()? else { return Ok(None) };
            self.read_opening(&marker)?;
        }
    }

    fn line_of_book(&mut self) -> Result<Option<Line>> {
        let line = if self.is_inside { self.lines.next().transpose()? } else { None };
        let line = line.filter(|line| !is_end(line));
        self.is_inside = line.is_some();
        Ok(line)
    }

    /// Passes over everything up to the line that opens a book, and gives that line.
    fn skip_to_start(&mut self) -> Result<Option<Line>> {
        let mut skipped = 0;
        let mut first = None;
        while let Some(line) = self.lines.next().transpose()? {
            if START.is_match(&line.text) {
                return Ok(Some(line));
            }
            let first = *first.get_or_insert(line.number);
            skipped += line.text.len();
            if skipped > LONGEST_MATTER {
                let message = format!("more than Project Gutenberg's licence follows the book, from line {first}");
                return Err(Error::new(message)
                    .hint("put the other text in a file of its own, or count all of it with --turn-off gutenberg"));
            }
        }
        Ok(None)
    }

    fn read_opening(&mut self, marker: &Line) -> Result<()> {
        self.is_inside = true;
        let mut lines = Vec::new();
        while lines.len() < OPENING_LINES
            && let Some(line) = self.line_of_book()?
        {
            lines.push(line);
        }
        // A long title carries the marker on to a second line.
        let closes_marker = |line: &Line| line.text.trim_ascii_end().ends_with(b"*");
        if !closes_marker(marker) && lines.first().is_some_and(closes_marker) {
            lines.remove(0);
        }
        // One book's last paragraph is not to run on into the next book.
        self.opening.push_back(Line::new("\n", marker.number));
        let mut is_first = true;
        for paragraph in lines.chunk_by(|a, b| !a.is_blank() && !b.is_blank()) {
            let is_note = (is_first && CREDIT.is_match(&paragraph[0].text))
                || paragraph.iter().any(|line| ABOUT_THE_FILE.is_match(&line.text));
            is_first &= paragraph[0].is_blank();
            if !is_note || paragraph.len() > NOTE_LINES {
                self.opening.extend(paragraph.iter().cloned());
            }
        }
        Ok(())
    }
}
