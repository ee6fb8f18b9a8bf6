//! Drawing for terminals with fewer characters. Panes draw with all of Unicode, and the finished frame is
//! simplified here.

use clap::ValueEnum;
use ratatui::buffer::Buffer;
use serde::Deserialize;

/// The characters that a terminal can draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Glyphs {
    #[default]
    Braille,
    Block,
    Ascii,
}

/// Characters that firth draws with, and what stands in for them among blocks and in ASCII.
const STAND_INS: &[(&str, char, char)] = &[
    ("╭┌", '┌', '+'),
    ("╮┐", '┐', '+'),
    ("╰└", '└', '+'),
    ("╯┘", '┘', '+'),
    ("┤", '┤', '+'),
    ("├", '├', '+'),
    ("┬", '┬', '+'),
    ("┴", '┴', '+'),
    ("┼", '┼', '+'),
    ("─╸╺", '─', '-'),
    ("━", '═', '='),
    ("│┃", '│', '|'),
    ("█▉▊▇", '█', '#'),
    ("▋▌▍", '▌', '='),
    ("▐", '▐', '='),
    ("▎▏▕", ' ', ' '),
    ("▆▅", '▀', '*'),
    ("▄▃", '▄', '-'),
    ("▂▁", '_', '_'),
    ("░", '░', '.'),
    ("●•", '•', '*'),
    ("○◌", 'o', 'o'),
    ("▶▸›", '>', '>'),
    ("◂‹", '<', '<'),
    ("→", '→', '>'),
    ("←", '←', '<'),
    ("↑", '↑', '^'),
    ("↓", '↓', 'v'),
    ("·", '·', '.'),
    ("×", 'x', 'x'),
    ("…≈", '~', '~'),
    ("–−", '-', '-'),
    ("±", '±', '~'),
    ("␣", '_', '_'),
    ("°", '°', 'o'),
    ("α", 'α', 'a'),
    ("σ", 'σ', 's'),
    ("Σ", 'Σ', 'S'),
    ("∞", '∞', '8'),
    ("≤", '≤', '<'),
    ("≥", '≥', '>'),
    ("✓", '+', '+'),
    ("√", '√', 'V'),
    ("ᵀ", 'T', 'T'),
    ("²", '²', '2'),
    ("₀", '0', '0'),
    ("₁", '1', '1'),
    ("₂", '2', '2'),
];

impl Glyphs {
    /// Replaces what the terminal cannot draw. The letters of words are left as they are.
    pub fn simplify(self, frame: &mut Buffer) {
        if self == Self::Braille {
            return;
        }
        for cell in frame.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
            if let Some(stand_in) = cell.symbol().parse().ok().and_then(|glyph| self.stand_in(glyph)) {
                cell.set_char(stand_in);
            }
        }
    }

    fn stand_in(self, glyph: char) -> Option<char> {
        let (block, ascii) = match u32::from(glyph).checked_sub(0x2800).filter(|&dots| dots < 256) {
            Some(dots) => match (dots & 0x1b != 0, dots & 0xe4 != 0) {
                (true, true) => ('█', ':'),
                (true, false) => ('▀', '\''),
                (false, true) => ('▄', '.'),
                (false, false) => (' ', ' '),
            },
            None => {
                STAND_INS.iter().find(|(glyphs, ..)| glyphs.contains(glyph)).map(|&(_, block, ascii)| (block, ascii))?
            }
        };
        Some(if self == Self::Ascii { ascii } else { block })
    }
}
