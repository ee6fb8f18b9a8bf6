//! How a tokenizer spells text in its vocabulary.

use std::borrow::Cow;

/// The spelling convention of a vocabulary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheme {
    /// Words stand as they are written.
    #[default]
    Plain,
    /// BERT's: `##` marks a piece that continues a word.
    WordPiece,
    /// GPT-2's: each character stands for a byte, and `Ġ` for a space.
    ByteLevel,
    /// SentencePiece's: `▁` stands for a space.
    Metaspace,
}

impl Scheme {
    /// Whether rows are a tokenizer's pieces, whose row numbers are ids and not frequency ranks.
    pub fn is_tokenizer(self) -> bool {
        self != Self::Plain
    }

    /// Whether a whole word is stored with the space before it.
    pub fn marks_word_starts(self) -> bool {
        matches!(self, Self::ByteLevel | Self::Metaspace)
    }

    /// The text that a stored token stands for.
    pub fn decode(self, token: &[u8]) -> Cow<'_, [u8]> {
        let decoded = match self {
            Self::Plain | Self::WordPiece => None,
            Self::ByteLevel => str::from_utf8(token).ok().and_then(|token| token.chars().map(byte_of).collect()),
            Self::Metaspace => str::from_utf8(token).ok().map(|token| token.replace('▁', " ").into_bytes()),
        };
        decoded.map_or(token.into(), Cow::Owned)
    }

    /// The stored spelling of some text.
    pub fn encode(self, text: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Plain | Self::WordPiece => text.into(),
            Self::ByteLevel => text.iter().map(|&byte| char_of(byte)).collect::<String>().into_bytes().into(),
            Self::Metaspace => String::from_utf8_lossy(text).replace(' ', "▁").into_bytes().into(),
        }
    }
}

/// Printable bytes stand for themselves; the other 68, in order, are U+0100 onward.
fn char_of(byte: u8) -> char {
    let moved = |place: u8| char::from_u32(0x100 + u32::from(place)).unwrap_or_default();
    match byte {
        0..=32 => moved(byte),
        127..=160 => moved(byte - 127 + 33),
        173 => moved(67),
        _ => byte.into(),
    }
}

fn byte_of(c: char) -> Option<u8> {
    match u32::from(c) {
        code @ (33..=126 | 161..=172 | 174..=255) => Some(code as u8),
        code @ 0x100..=0x120 => Some((code - 0x100) as u8),
        code @ 0x121..=0x142 => Some((code - 0x121 + 127) as u8),
        0x143 => Some(173),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_level_spells_every_byte() {
        let all: Vec<u8> = (0..=255).collect();
        assert_eq!(Scheme::ByteLevel.decode(&Scheme::ByteLevel.encode(&all)), all);
        assert_eq!(Scheme::ByteLevel.encode(" snïb\n".as_bytes()), "ĠsnÃ¯bĊ".as_bytes());
    }
}
