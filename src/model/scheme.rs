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
    /// The first BPE's: `</w>` ends a word. Decoded, a piece without it ends in `@@`, as subword-nmt writes one.
    EndOfWord,
    /// CLIP's: the same, with each character standing for a byte.
    ByteLevelEndOfWord,
}

impl Scheme {
    /// What ends the stored spelling of a word's last piece.
    pub const WORD_END: &str = "</w>";
    /// What ends the decoded spelling of any other piece.
    pub const CONTINUES: &str = "@@";

    /// Whether a whole word is stored otherwise than it is written.
    pub fn respells(self) -> bool {
        !matches!(self, Self::Plain | Self::WordPiece)
    }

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
            Self::EndOfWord => Some(decode_word_end(token)),
            Self::ByteLevelEndOfWord => Some(decode_word_end(&Self::ByteLevel.decode(token))),
        };
        decoded.map_or(token.into(), Cow::Owned)
    }

    /// The stored spelling of some text.
    pub fn encode(self, text: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Plain | Self::WordPiece => text.into(),
            Self::ByteLevel => text.iter().map(|&byte| char_of(byte)).collect::<String>().into_bytes().into(),
            Self::Metaspace => String::from_utf8_lossy(text).replace(' ', "▁").into_bytes().into(),
            Self::EndOfWord => encode_word_end(text).into(),
            Self::ByteLevelEndOfWord => Self::ByteLevel.encode(&encode_word_end(text)).into_owned().into(),
        }
    }
}

/// Whether a token is like `<|endoftext|>`, and so no piece of a word.
fn is_special(token: &[u8]) -> bool {
    matches!(token, [b'<', _, .., b'>'])
}

fn decode_word_end(token: &[u8]) -> Vec<u8> {
    match token.strip_suffix(Scheme::WORD_END.as_bytes()) {
        Some(word) => word.into(),
        None if is_special(token) => token.into(),
        None => [token, Scheme::CONTINUES.as_bytes()].concat(),
    }
}

fn encode_word_end(text: &[u8]) -> Vec<u8> {
    match text.strip_suffix(Scheme::CONTINUES.as_bytes()) {
        Some(piece) if !piece.is_empty() => piece.into(),
        _ if is_special(text) => text.into(),
        _ => [text, Scheme::WORD_END.as_bytes()].concat(),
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
