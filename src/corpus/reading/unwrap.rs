//! Telling hard-wrapped prose from a sentence or record on each line, and joining its lines into paragraphs.

use std::borrow::Cow;

use hashbrown::HashSet;
use unicode_width::UnicodeWidthStr;

use super::{LONGEST_PART, Line, Lines};
use crate::corpus::{sentence_ends, words};
use crate::error::Result;
use crate::model::Cleaning;

/// The widths, in columns, at which prose is wrapped.
const MARGINS: std::ops::RangeInclusive<usize> = 30..=132;
/// A line is full if the next word would take it to this share of the margin. Lines that were set in a
/// proportional font, or wrapped by hand, differ so much.
const FULL: f64 = 0.8;
/// Text with no spaces has no first word to measure.
const WIDEST_WORD: usize = 15;
/// Past this many lines without a blank one, blank lines are not what ends a paragraph.
const LONG_PARAGRAPH: usize = 100;
/// What marks a word as broken at the end of a line. Scanning programs write `¬`.
const HYPHENS: [char; 4] = ['-', '\u{2010}', '\u{ad}', '¬'];

/// How a text is wrapped.
pub(super) struct Wrapping {
    margin: usize,
    /// Whether blank lines part the paragraphs. If not, short lines and indents do.
    has_blank_lines: bool,
    /// The words that the text spells with a hyphen inside a line, or `None` if it never breaks a word.
    compounds: Option<HashSet<String>>,
}

fn text_of(line: &Line) -> Cow<'_, str> {
    String::from_utf8_lossy(line.text.trim_ascii_end())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The letters before a line's last hyphen and those that open the next line, if there are both.
fn halves_of_word<'a>(line: &'a str, next: &'a str) -> Option<(&'a str, &'a str)> {
    let before = line.strip_suffix(HYPHENS)?.rsplit(|c: char| !c.is_alphabetic()).next()?;
    let after = next.trim_start().split(|c: char| !c.is_alphabetic()).next()?;
    (!before.is_empty() && !after.is_empty()).then_some((before, after))
}

impl Wrapping {
    /// The wrapping of a text that starts with these lines, if it is wrapped.
    ///
    /// It is if many lines stop in the middle of a sentence, and nearly all of those are full. Records of one length
    /// pass that test too, so the text must also have sentences, and lines that start in lower case.
    pub fn of(sample: &[Line], may_break_words: bool) -> Option<Self> {
        let is_far_too_long = |line: &&Line| line.text.len() > 4 * MARGINS.end();
        if sample.len() < 2 || 10 * sample.iter().filter(is_far_too_long).count() > sample.len() {
            return None;
        }
        let lines: Vec<Cow<str>> = sample.iter().map(text_of).collect();
        let mut widths: Vec<usize> = lines.iter().filter(|line| !line.is_empty()).map(|line| line.width()).collect();
        widths.sort_unstable();
        let margin = *widths.get(widths.len() * 9 / 10)?;
        let paragraphs = lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty()).count();
        // A few blank lines, as between pages or chapters, do not make paragraphs.
        let has_blank_lines = paragraphs > 1 && widths.len() < 20 * paragraphs;
        let mut wrapping = Self { margin, has_blank_lines, compounds: None };

        let mut joints = 0;
        let mut run_on = 0;
        let mut full = 0;
        let mut lower_case = 0;
        let mut broken = 0;
        for pair in lines.windows(2).filter(|pair| !pair[0].is_empty() && !pair[1].is_empty()) {
            joints += 1;
            if !sentence_ends::ends_sentence(&pair[0]) {
                let is_broken = halves_of_word(&pair[0], &pair[1]).is_some();
                run_on += 1;
                broken += usize::from(is_broken);
                full += usize::from(is_broken || wrapping.is_full(&pair[0], &pair[1]));
                lower_case +=
                    usize::from(pair[1].trim_start().starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase()));
            }
        }
        let with_sentence_end = lines.iter().filter(|line| sentence_ends::holds_end(line)).count();
        let with_cells = lines.iter().filter(|line| line.trim().contains('\t')).count();
        let is_wrapped = run_on > 0
            && (MARGINS.contains(&margin) || (margin < *MARGINS.start() && broken > 0))
            && 3 * run_on >= joints
            && 3 * full >= 2 * run_on
            && 4 * lower_case >= run_on
            && 20 * with_sentence_end >= widths.len()
            && 2 * with_cells < widths.len();
        if !is_wrapped {
            return None;
        }
        if may_break_words {
            let words = lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphabetic() && c != '-'));
            wrapping.compounds = Some(words.filter(|word| word.contains('-')).map(str::to_lowercase).collect());
        }
        Some(wrapping)
    }

    fn is_full(&self, line: &str, next: &str) -> bool {
        let word = next.split_whitespace().next().unwrap_or_default();
        (line.width() + 1 + word.width().min(WIDEST_WORD)) as f64 >= FULL * self.margin as f64
    }

    /// Whether a paragraph ends between two lines with no blank one between them.
    fn parts(&self, line: &str, next: &str) -> bool {
        if halves_of_word(line, next).is_some() {
            return false;
        }
        let is_indented = sentence_ends::ends_sentence(line) && indent(next) > indent(line);
        is_indented || !self.is_full(line, next) || line.width() > 2 * self.margin
    }

    /// Whether the hyphen between two halves is there only because the line ended.
    fn is_one_word(&self, before: &str, after: &str) -> bool {
        let is_name = after.starts_with(char::is_uppercase) && !before.ends_with(char::is_uppercase);
        let compound = format!("{before}-{after}").to_lowercase();
        !is_name && self.compounds.as_ref().is_some_and(|compounds| !compounds.contains(&compound))
    }

    /// The text with a paragraph on each line. Blank lines stay.
    pub fn paragraphs(self, lines: Lines<'_>) -> Lines<'_> {
        let mut joiner = Joiner { wrapping: self, lines, ahead: None };
        Box::new(std::iter::from_fn(move || joiner.next_paragraph().transpose()))
    }
}

struct Joiner<'a> {
    wrapping: Wrapping,
    lines: Lines<'a>,
    ahead: Option<Line>,
}

impl Joiner<'_> {
    fn next_line(&mut self) -> Result<Option<Line>> {
        self.ahead.take().map(Ok).or_else(|| self.lines.next()).transpose()
    }

    fn next_paragraph(&mut self) -> Result<Option<Line>> {
        let Some(mut paragraph) = self.next_line()? else { return Ok(None) };
        if paragraph.is_blank() || paragraph.continues {
            return Ok(Some(paragraph));
        }
        let mut last = text_of(&paragraph).into_owned();
        while let Some(line) = self.next_line()? {
            let next = text_of(&line).into_owned();
            let awaits_blank_line = self.wrapping.has_blank_lines && paragraph.joints.len() < LONG_PARAGRAPH;
            if line.is_blank() || line.continues || (!awaits_blank_line && self.wrapping.parts(&last, &next)) {
                self.ahead = Some(line);
                break;
            }
            paragraph.text.truncate(paragraph.text.trim_ascii_end().len());
            match halves_of_word(&last, &next) {
                Some((before, after)) if self.wrapping.is_one_word(before, after) => {
                    let hyphen = last.chars().next_back().map_or(0, char::len_utf8);
                    paragraph.text.truncate(paragraph.text.len() - hyphen);
                }
                Some(_) => {}
                None if last.ends_with(words::is_unspaced) && next.trim_start().starts_with(words::is_unspaced) => {}
                None if paragraph.text.len() >= LONGEST_PART => {
                    paragraph.text.push(b' ');
                    paragraph.continues = true;
                    self.ahead = Some(line);
                    break;
                }
                None => paragraph.text.push(b' '),
            }
            paragraph.add_joint(line.number);
            paragraph.text.extend_from_slice(line.text.trim_ascii_start());
            paragraph.cleaned.add(Cleaning::Unwrap);
            last = next;
        }
        Ok(Some(paragraph))
    }
}
