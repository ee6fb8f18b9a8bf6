//! What a token's contexts are, and what they are called. Counting and the concordance both ask here.

use super::blocks::{Passage, TextLayout};
use super::{Sentence, conllu, files};
use crate::input::Source;
use crate::model::{ContextKind, Design, Distance, Document, Sides};

/// Which side of a word something stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Before it.
    Left,
    /// After it.
    Right,
}

/// A token in another's window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindowToken {
    /// Its position in the sentence.
    pub position: usize,
    /// The side that it stands on.
    pub side: Side,
    /// What it adds to its count.
    pub weight: f64,
}

impl Side {
    /// How far the window reaches on this side.
    pub fn reach(self, design: &Design) -> usize {
        match (self, design.sides) {
            (Self::Left, Sides::Right) | (Self::Right, Sides::Left) => 0,
            _ => design.window,
        }
    }

    /// The name of the column that a word on this side is counted in.
    pub fn column(self, design: &Design, word: &[u8]) -> Vec<u8> {
        match (design.sides, self) {
            (Sides::Apart, Self::Left) => [b"left-", word].concat(),
            (Sides::Apart, Self::Right) => [b"right-", word].concat(),
            _ => word.into(),
        }
    }
}

/// What a context adds to its count from `distance` tokens away.
pub(super) fn weight(design: &Design, distance: usize) -> f64 {
    match design.distance {
        Distance::Flat => 1.0,
        Distance::Linear => (design.window + 1 - distance) as f64 / design.window as f64,
        Distance::Harmonic => 1.0 / distance as f64,
    }
}

/// The window of the token at `position` in a sentence of `length` tokens, from left to right.
pub fn window(design: &Design, position: usize, length: usize) -> impl Iterator<Item = WindowToken> {
    let reached =
        position.saturating_sub(Side::Left.reach(design))..length.min(position + 1 + Side::Right.reach(design));
    reached.filter(move |&other| other != position).map(move |other| WindowToken {
        position: other,
        side: if other < position { Side::Left } else { Side::Right },
        weight: weight(design, other.abs_diff(position)),
    })
}

/// Both ends of each dependency, as a token, the token that is its context, and that context's name.
pub(super) fn dependencies(design: &Design, sentence: &Sentence) -> impl Iterator<Item = (usize, usize, Vec<u8>)> {
    sentence.links.iter().flat_map(|link| {
        let relation = &sentence.spellings[link.relation.clone()];
        let name = |joint: &[u8], other| match design.context {
            ContextKind::Linked => [relation, joint, sentence.word(other)].concat(),
            _ => sentence.word(other).into(),
        };
        [(link.dependent, link.head, name(b"-of-", link.head)), (link.head, link.dependent, name(b"-", link.dependent))]
    })
}

/// Follows which document the passages of a corpus are in.
pub(super) struct Documents {
    /// What a document is, outside tables.
    unit: Document,
    /// Whether a row of a table is one, as it is unless a design says otherwise.
    takes_rows: bool,
    files: Vec<String>,
    open: Option<OpenDocument>,
}

struct OpenDocument {
    source: usize,
    /// Its first line.
    line: u64,
    /// What it is called in its table.
    row: Option<String>,
}

impl Documents {
    pub fn new(design: &Design, sources: &[Source]) -> Self {
        let unit = design.document.unwrap_or(if sources.len() > 1 { Document::File } else { Document::Line });
        Self { unit, takes_rows: design.document.is_none(), files: files::distinct_names(sources), open: None }
    }

    /// Moves on to a passage. Every passage must be shown, in order.
    pub fn enter(&mut self, source: usize, passage: Passage) {
        let row = passage.row.filter(|_| self.takes_rows);
        let starts_another = row.is_some()
            || self.unit == Document::Line
            || (passage.layout == TextLayout::Conllu && conllu::opens_document(passage.text));
        let goes_on = |open: &OpenDocument| open.source == source && (open.line == passage.line || !starts_another);
        if !self.open.as_ref().is_some_and(goes_on) {
            let row = row.map(|row| row.id.clone().unwrap_or_else(|| format!("row-{}", row.number)));
            self.open = Some(OpenDocument { source, line: passage.line, row });
        }
        if passage.layout == TextLayout::Prose && passage.text.trim_ascii().is_empty() && !passage.continues {
            self.open = None;
        }
    }

    /// The name of the column for the last passage's document: its file, and its row or first line if a file holds
    /// many.
    pub fn name(&self) -> String {
        let Some(OpenDocument { source, line, row }) = &self.open else { return String::new() };
        let file = &self.files[*source];
        match row {
            Some(row) if self.files.len() == 1 => row.clone(),
            Some(row) => format!("{file}#{row}"),
            None if self.unit == Document::File => file.clone(),
            None if self.files.len() == 1 => format!("line-{line}"),
            None => format!("{file}#{line}"),
        }
    }
}
