//! The fields of a line in word2vec's and GloVe's files.

use super::number;
use crate::input::Head;

/// The first line of a word2vec file.
#[derive(Clone, Copy)]
pub struct SizeLine {
    pub rows: u64,
    pub dimensions: u64,
}

impl SizeLine {
    /// Reads a line that holds just two whole numbers.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let mut fields = str::from_utf8(line).ok()?.split_ascii_whitespace();
        let rows = fields.next()?.parse().ok()?;
        let dimensions = fields.next()?.parse().ok()?;
        fields.next().is_none().then_some(Self { rows, dimensions })
    }
}

/// What follows the size line at the start of a file.
#[derive(PartialEq, Eq)]
pub enum AfterSizeLine {
    /// A word and its numbers as text, or nothing.
    Numbers,
    Other,
}

/// What follows a file's first line, if that is a [`SizeLine`].
pub fn after_size_line(head: &Head) -> Option<AfterSizeLine> {
    let mut lines = head.lines().map(|(_, line)| line);
    let size = SizeLine::parse(lines.next()?)?;
    let has_numbers = |line| FieldSeparator::SpacesOrTabs.trailing_numbers(line) as u64 >= size.dimensions.min(3);
    Some(if lines.next().is_none_or(has_numbers) { AfterSizeLine::Numbers } else { AfterSizeLine::Other })
}

/// What stands between the fields of a line. A tab may be part of a word, so it separates only where it must.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldSeparator {
    Spaces,
    SpacesOrTabs,
}

impl FieldSeparator {
    /// The separator under which the first lines end in the most numbers.
    pub fn of(head: &Head) -> Self {
        if Self::SpacesOrTabs.usual_numbers(head) > Self::Spaces.usual_numbers(head) {
            Self::SpacesOrTabs
        } else {
            Self::Spaces
        }
    }

    /// How many numbers the first lines usually end in, under the separator that gives the most.
    pub fn most_numbers(head: &Head) -> usize {
        Self::Spaces.usual_numbers(head).max(Self::SpacesOrTabs.usual_numbers(head))
    }

    /// How many numbers the first lines usually end in.
    pub fn usual_numbers(self, head: &Head) -> usize {
        let rows = head.lines().map(|(_, line)| line).filter(|line| SizeLine::parse(line).is_none());
        number::commonest(rows.map(|line| self.trailing_numbers(line)).filter(|&count| count > 0)).unwrap_or(0)
    }

    #[inline]
    pub fn is(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self == Self::SpacesOrTabs)
    }

    pub fn fields(self, line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
        line.split(move |&byte| self.is(byte)).filter(|field| !field.is_empty())
    }

    /// How many numbers end a line, always leaving a field for the word.
    pub fn trailing_numbers(self, line: &[u8]) -> usize {
        let after_word = line.iter().position(|&byte| self.is(byte)).unwrap_or(line.len());
        self.fields(&line[after_word..]).rev().take_while(|field| number::parse(field).is_some()).count()
    }
}

/// word2vec's formats end a word at a space.
pub fn space_fault(word: &[u8]) -> Option<&'static str> {
    word.contains(&b' ').then_some("has a space")
}
