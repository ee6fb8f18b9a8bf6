//! The text of XML, TEI and HTML.
//!
//! One forgiving tokeniser reads all three, since corpora are seldom well formed. Each block element gives its own
//! lines, with a blank one after them.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc;

use hashbrown::HashMap;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{IoReader, Span, State, Tokenizer};

use super::{Line, Lines};
use crate::corpus::fixed_regex::FixedRegex;
use crate::input::Stream;
use crate::model::Cleaning;

/// Elements that hold no part of the text: a TEI header, scripts, running heads, deletions and variant readings.
const HIDDEN: &str = "teiheader script style template noscript svg rt rp fw del rdg";
/// In TEI's `<choice>`, the readings that the other one corrects.
const SUPERSEDED: &str = "sic orig abbr";
/// Elements that always start a new line.
const BLOCKS: &str = "ab address article aside blockquote body caption cell closer dd details div doc dt figcaption \
    figure footer h1 h2 h3 h4 h5 h6 head header hr item l lg li main nav note ol opener option p para pre row s section \
    sp speaker stage summary table td text th tr u ul";
/// Elements of TEI and its like that stand inside a line, even at its start.
const INLINE: &str = "a add b c choice corr date em emph expan foreign hi i lem mw name num orgname pc persname \
    placename q quote ref reg rs said seg soCalled span strong supplied term unclear w app";
/// Elements of XML in which a line end is only a space.
const PARAGRAPHS: &str = "ab head l p para s u";
/// HTML's elements that have no end tag.
const VOID: &str = "area base br col embed hr img input link meta source track wbr";

fn is_among(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|other| other.as_bytes().eq_ignore_ascii_case(name))
}

/// Which rules the elements follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Html,
    /// Plain text with some of HTML's tags or entities in it, as a cell of a table may be. Its line ends count.
    HtmlInText,
    Xml,
}

impl Language {
    /// The language of a file with this start and this extension, if it is markup.
    pub fn of(start: &[u8], extension: &str) -> Option<Self> {
        static TAG: FixedRegex = FixedRegex::new(r#"(?i-u)^<[?!]|</[a-z][\w:.-]*>|^<[a-z][\w:.-]*\s+[\w:.-]+=["']"#);
        static HTML: FixedRegex = FixedRegex::new(r"(?i-u)<!doctype html|<html[\s>]|^<(body|div|h[1-6]|p)[\s>]");
        let start = start.trim_ascii_start();
        let is_named_html = ["html", "htm", "xhtml"].contains(&extension);
        let opens_with_tag = start.starts_with(b"<") && TAG.is_match(start);
        if !is_named_html && !opens_with_tag {
            return None;
        }
        Some(if is_named_html || HTML.is_match(&start[..start.len().min(2048)]) { Self::Html } else { Self::Xml })
    }
}

enum Token {
    Start { name: Vec<u8>, is_empty: bool, breaks_word: bool },
    End { name: Vec<u8> },
    Text { text: Vec<u8>, offset: usize },
}

/// The lines of text in a stream of markup.
pub(super) fn lines(stream: Stream, language: Language) -> Lines<'static> {
    let (sender, line_ends) = mpsc::channel();
    let reader = IoReader::new(LineEndFinder { stream, offset: 0, sender });
    let mut tokens = Tokenizer::new_with_emitter(reader, CallbackEmitter::new(gather_tokens()));
    let mut numbers = LineNumbers { line_ends, next_end: None, line: 1 };
    let mut page = Page::new(language);
    Box::new(std::iter::from_fn(move || {
        while page.finished.is_empty() {
            match tokens.next() {
                Some(Ok(Token::Start { name, is_empty, breaks_word })) => {
                    if language != Language::Xml && !is_empty && is_among(&name, "script style") {
                        tokens.set_state(State::RawText);
                    }
                    page.start(name, is_empty, breaks_word);
                }
                Some(Ok(Token::End { name })) => page.end(&name),
                Some(Ok(Token::Text { text, offset })) => page.add_text(&text, numbers.at(offset)),
                Some(Err(error)) => return Some(Err(error.into())),
                None => {
                    page.end_block();
                    break;
                }
            }
        }
        page.finished.pop_front().map(Ok)
    }))
}

/// Puts the tokeniser's events together as whole tags and texts.
fn gather_tokens() -> impl FnMut(CallbackEvent<'_>, Span<usize>) -> Option<Token> {
    let mut tag = Vec::new();
    let mut is_in_break = false;
    let mut breaks_word = false;
    move |event, span| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = without_prefix(name);
                breaks_word = false;
            }
            CallbackEvent::AttributeName { name } => is_in_break = name == b"break",
            CallbackEvent::AttributeValue { value } => breaks_word |= is_in_break && value == b"no",
            CallbackEvent::CloseStartTag { self_closing } => {
                return Some(Token::Start { name: std::mem::take(&mut tag), is_empty: self_closing, breaks_word });
            }
            CallbackEvent::EndTag { name } => return Some(Token::End { name: without_prefix(name) }),
            CallbackEvent::String { value } => {
                let text = value.strip_suffix(b"]]>").unwrap_or(value);
                return Some(Token::Text { text: text.into(), offset: span.start });
            }
            // HTML's rules make a comment of a CDATA section, as far as its first `>`, which may be that of a tag.
            CallbackEvent::Comment { value } => {
                let data = value.strip_prefix(b"[CDATA[")?;
                let before_tag = || &data[..memchr::memrchr(b'<', data).unwrap_or(data.len())];
                let text = data.strip_suffix(b"]]").unwrap_or_else(before_tag);
                return Some(Token::Text { text: text.into(), offset: span.start });
            }
            _ => {}
        }
        None
    }
}

/// An element's name without its namespace: `tei:p` is `p`.
fn without_prefix(name: &[u8]) -> Vec<u8> {
    name[memchr::memrchr(b':', name).map_or(0, |colon| colon + 1)..].into()
}

/// A stream that tells where its lines end, since the tokeniser knows only offsets.
struct LineEndFinder {
    stream: Stream,
    offset: usize,
    sender: mpsc::Sender<usize>,
}

impl Read for LineEndFinder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        for end in memchr::memchr_iter(b'\n', &buffer[..read]) {
            self.sender.send(self.offset + end).map_err(io::Error::other)?;
        }
        self.offset += read;
        Ok(read)
    }
}

struct LineNumbers {
    line_ends: mpsc::Receiver<usize>,
    next_end: Option<usize>,
    line: u64,
}

impl LineNumbers {
    /// The line of an offset that is not before any asked for so far.
    fn at(&mut self, offset: usize) -> u64 {
        loop {
            self.next_end = self.next_end.or_else(|| self.line_ends.try_recv().ok());
            if self.next_end.take_if(|end| *end < offset).is_none() {
                return self.line;
            }
            self.line += 1;
        }
    }
}

/// An element that has not ended.
struct Element {
    name: Vec<u8>,
    is_block: bool,
    is_hidden: bool,
    /// Whether a line end in it is only a space.
    flows: bool,
}

/// Lays tags and texts out as lines.
struct Page {
    language: Language,
    open: Vec<Element>,
    /// How many open elements have each name, so that a stray end tag costs no search.
    open_names: HashMap<Vec<u8>, usize>,
    line: Line,
    /// Whether white space is due before the next character.
    owes_space: bool,
    /// Whether white space is passed over, because a word goes on after a line break.
    is_in_word: bool,
    /// The line of the file that the last character came from.
    last_number: u64,
    owes_blank_line: bool,
    finished: VecDeque<Line>,
}

impl Page {
    fn new(language: Language) -> Self {
        Self {
            language,
            open: Vec::new(),
            open_names: HashMap::new(),
            line: Line::default(),
            owes_space: false,
            is_in_word: false,
            last_number: 1,
            owes_blank_line: false,
            finished: VecDeque::new(),
        }
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_hidden)
    }

    fn flows(&self) -> bool {
        self.open.last().map_or(self.language == Language::Html, |element| element.flows)
    }

    fn start(&mut self, name: Vec<u8>, is_empty: bool, breaks_word: bool) {
        let is_html = self.language != Language::Xml;
        let is_block = match &name[..] {
            b"u" | b"s" | b"title" if is_html => name == b"title",
            _ if is_among(&name, BLOCKS) => true,
            // An element of an unknown vocabulary is inline if it stands in running text.
            _ => !is_html && !is_empty && self.line.text.is_empty() && !self.flows() && !is_among(&name, INLINE),
        };
        let is_choice = self.open.last().is_some_and(|parent| parent.name == b"choice");
        let is_hidden = self.is_hidden() || is_among(&name, HIDDEN) || (is_choice && is_among(&name, SUPERSEDED));
        if !is_hidden {
            match &name[..] {
                _ if is_block => self.end_block(),
                _ if breaks_word => self.continue_word(),
                b"br" => self.end_line(),
                b"lb" | b"pb" | b"cb" | b"w" | b"gap" | b"img" | b"sup" => self.owes_space = true,
                _ => {}
            }
        }
        if !is_empty && !is_among(&name, VOID) {
            let flows = name != b"pre" && (self.flows() || is_among(&name, PARAGRAPHS));
            *self.open_names.entry_ref(&name[..]).or_default() += 1;
            self.open.push(Element { name, is_block, is_hidden, flows });
        }
    }

    /// Ends an element, and any inside it that were left open.
    fn end(&mut self, name: &[u8]) {
        if self.open_names.get(name).is_none_or(|&count| count == 0) {
            return;
        }
        while let Some(element) = self.open.pop() {
            *self.open_names.entry_ref(&element.name[..]).or_default() -= 1;
            if element.is_block && !element.is_hidden {
                self.end_block();
            }
            if element.name == name {
                break;
            }
        }
    }

    fn add_text(&mut self, text: &[u8], mut number: u64) {
        if self.is_hidden() {
            return;
        }
        let flows = self.flows();
        for &byte in text {
            if !byte.is_ascii_whitespace() {
                self.add_byte(byte, number);
            } else if byte != b'\n' || flows || self.is_in_word {
                self.owes_space = !self.is_in_word;
            } else if self.line.text.is_empty() {
                self.end_block();
            } else {
                self.end_line();
            }
            number += u64::from(byte == b'\n');
        }
    }

    fn add_byte(&mut self, byte: u8, number: u64) {
        if self.line.text.is_empty() {
            self.line.number = number;
        } else {
            if self.owes_space {
                self.line.text.push(b' ');
            }
            if number > self.last_number {
                self.line.add_joint(number);
            }
        }
        self.line.text.push(byte);
        self.last_number = number;
        self.owes_space = false;
        self.is_in_word = false;
    }

    /// TEI's `<lb break="no"/>`: the line ended inside a word.
    fn continue_word(&mut self) {
        self.line.text.pop_if(|byte| *byte == b'-');
        self.owes_space = false;
        self.is_in_word = true;
    }

    fn end_line(&mut self) {
        if !self.line.text.is_empty() {
            let mut line = std::mem::take(&mut self.line);
            line.text.push(b'\n');
            line.cleaned.add(Cleaning::Markup);
            self.finished.push_back(line);
            self.owes_blank_line = true;
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        if std::mem::take(&mut self.owes_blank_line) {
            self.finished.push_back(Line::new("\n", self.last_number));
        }
    }
}
