//! The cues of subtitles, one on each line.

use super::{Line, Lines};
use crate::corpus::fixed_regex::FixedRegex;
use crate::error::Result;
use crate::model::Cleaning;

static TIMING: FixedRegex = FixedRegex::new(r"(?m-u)^\s*[0-9]+:[0-9:.,]+ *--> *[0-9]+:[0-9]");
/// Tags, SubStation's overrides and marks of direction, none of which take room.
static STYLING: FixedRegex = FixedRegex::new(r"(?-u)</?[0-9A-Za-z][^<>]*>|\{\\[^{}]*\}|&(lrm|rlm);");
/// SubStation's breaks and WebVTT's escapes.
static ESCAPE: FixedRegex = FixedRegex::new(r"(?-u)\\[Nnh]|&(amp|lt|gt|nbsp);");

/// How a file lays its cues out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// SubRip and WebVTT: a cue is what lies between a line of times and a blank one.
    Timed,
    /// SubStation Alpha: a cue is the tenth field of a line that starts with `Dialogue:`.
    SubStation,
}

impl Kind {
    /// The kind of a file with this start, if it holds subtitles.
    pub fn of(start: &[u8]) -> Option<Self> {
        let start = start.trim_ascii_start();
        let mut first_lines = start.split(|&byte| byte == b'\n').take(2);
        if start.starts_with(b"[Script Info]") {
            Some(Self::SubStation)
        } else if start.starts_with(b"WEBVTT") || first_lines.any(is_timing) {
            Some(Self::Timed)
        } else {
            None
        }
    }
}

fn is_timing(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"-->").is_some() && TIMING.is_match(line)
}

/// The text of each cue.
pub(super) fn cues(mut lines: Lines<'_>, kind: Kind) -> Lines<'_> {
    Box::new(std::iter::from_fn(move || {
        let cue = match kind {
            Kind::Timed => next_timed(&mut lines),
            Kind::SubStation => next_dialogue(&mut lines),
        };
        cue.map(|cue| cue.map(without_styling)).transpose()
    }))
}

fn next_timed(lines: &mut Lines) -> Result<Option<Line>> {
    let is_timing_or_error = |line: &Result<Line>| line.as_ref().map_or(true, |line| is_timing(&line.text));
    let Some(timing) = lines.find(is_timing_or_error).transpose()? else { return Ok(None) };
    let mut cue = Line::new([], timing.number + 1);
    while let Some(line) = lines.next().transpose()? {
        // YouTube puts a line of one space before a cue's text.
        if line.is_blank() && (line.text == b"\n" || !cue.text.is_empty()) {
            break;
        }
        if !cue.text.is_empty() {
            cue.text.push(b' ');
        }
        cue.text.extend_from_slice(line.text.trim_ascii());
    }
    Ok(Some(cue))
}

fn next_dialogue(lines: &mut Lines) -> Result<Option<Line>> {
    while let Some(line) = lines.next().transpose()? {
        let fields = line.text.strip_prefix(b"Dialogue:").unwrap_or_default();
        if let Some(text) = fields.splitn(10, |&byte| byte == b',').nth(9) {
            return Ok(Some(Line::new(text.trim_ascii(), line.number)));
        }
    }
    Ok(None)
}

fn without_styling(mut cue: Line) -> Line {
    let unescaped = |found: &regex::bytes::Captures| match &found[0] {
        b"&amp;" => b"&",
        b"&lt;" => b"<",
        b"&gt;" => b">",
        _ => b" ",
    };
    cue.text = ESCAPE.replace_all(&STYLING.replace_all(&cue.text, b""), unescaped).into_owned();
    cue.text.push(b'\n');
    cue.cleaned.add(Cleaning::Markup);
    cue
}
