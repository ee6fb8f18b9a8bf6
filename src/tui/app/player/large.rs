//! Titles and formulas in large letters, made of block characters.

use ratatui::layout::Size;

use crate::lesson::formula::{Formula, Part};
use crate::tui::look::Glyphs;

/// A line for each character: itself, and then its rows of dots from the top. Rows that it lacks are blank.
const FONT: &str = include_str!("letters.txt");
/// The height of a letter in dots, of which the last is below the line.
const HEIGHT: usize = 8;
/// The width of a space.
const SPACE: usize = 2;
/// The block for each four dots, counting 1 and 2 along the top and 4 and 8 along the bottom.
const BLOCKS: [char; 16] = [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

/// Rows of dots, all of one width.
#[derive(Clone)]
pub struct Picture(Vec<Vec<bool>>);

/// A picture as rows of text, as large as fits, or `None` if it cannot be drawn. `picture` makes it for a width in dots.
pub fn rows(picture: impl Fn(usize) -> Option<Picture>, room: Size, glyphs: Glyphs) -> Option<Vec<String>> {
    // A terminal with few glyphs has the half blocks but not the quarters.
    let dots_to_a_cell: &[usize] = match glyphs {
        Glyphs::Braille => &[1, 2],
        Glyphs::Block => &[1],
        Glyphs::Ascii => &[],
    };
    dots_to_a_cell.iter().find_map(|&across| {
        let width = usize::from(room.width) * across;
        let fits = |picture: &Picture| picture.width() <= width && picture.0.len() <= 2 * usize::from(room.height);
        Some(picture(width).filter(fits)?.blocks(across))
    })
}

impl Picture {
    /// A title, wrapped to a width, if the font has all of its characters.
    pub fn of_title(title: &str, width: usize) -> Option<Self> {
        let mut lines: Vec<Self> = Vec::new();
        for word in title.split_whitespace() {
            let word = Self::of_text(word)?;
            match lines.last_mut() {
                Some(line) if line.width() + SPACE + 2 + word.width() <= width => {
                    *line = Self::in_a_row(&[line.clone(), word], SPACE + 2);
                }
                _ => lines.push(word),
            }
        }
        Some(Self::stacked(&lines, 2))
    }

    /// Formulas, one above another, if the font has all of their characters.
    pub fn of_formulas<'a>(formulas: impl Iterator<Item = &'a Formula>) -> Option<Self> {
        let part = |part: &Part| match part {
            Part::Text(text) => Self::of_text(text),
            Part::Fraction(above, below) => {
                let (above, below) = (Self::of_text(above)?, Self::of_text(below)?);
                let width = above.width().max(below.width());
                // With a blank row under it, the bar is level with the middle of a sign beside it.
                let bar = Self(vec![vec![true; width], vec![false; width]]);
                Some(Self::stacked(&[above, bar, below], 1))
            }
        };
        let formula = |formula: &Formula| {
            Some(Self::in_a_row(&formula.0.iter().map(part).collect::<Option<Vec<_>>>()?, SPACE + 2))
        };
        Some(Self::stacked(&formulas.map(formula).collect::<Option<Vec<_>>>()?, 4))
    }

    fn of_text(text: &str) -> Option<Self> {
        Some(Self::in_a_row(&text.chars().map(Self::of_letter).collect::<Option<Vec<_>>>()?, 1))
    }

    fn of_letter(letter: char) -> Option<Self> {
        let letter = match letter {
            ' ' => return Some(Self(vec![vec![false; SPACE]; HEIGHT])),
            '−' | '–' | '—' => '-',
            '’' | '‘' => '\'',
            '“' | '”' => '"',
            letter => letter,
        };
        let rows = FONT.lines().find_map(|line| line.strip_prefix(letter))?.split_whitespace();
        let mut rows: Vec<Vec<bool>> = rows.map(|row| row.chars().map(|dot| dot == '#').collect()).collect();
        rows.resize(HEIGHT, vec![false; rows.first()?.len()]);
        Some(Self(rows))
    }

    fn width(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    /// Pictures from left to right, with their middles level.
    fn in_a_row(pictures: &[Self], gap: usize) -> Self {
        let height = pictures.iter().map(|picture| picture.0.len()).max().unwrap_or(HEIGHT);
        let row = |row: usize| {
            let part = |picture: &Self| {
                let own = row.checked_sub((height - picture.0.len()) / 2).and_then(|row| picture.0.get(row));
                own.cloned().unwrap_or_else(|| vec![false; picture.width()])
            };
            pictures.iter().map(part).collect::<Vec<_>>().join(&vec![false; gap][..])
        };
        Self((0..height).map(row).collect())
    }

    /// Pictures from top to bottom, centred.
    fn stacked(pictures: &[Self], gap: usize) -> Self {
        let width = pictures.iter().map(Self::width).max().unwrap_or(0);
        let centred = |row: &Vec<bool>| {
            let mut row = [&vec![false; (width - row.len()) / 2][..], &row[..]].concat();
            row.resize(width, false);
            row
        };
        let parts: Vec<Vec<_>> = pictures.iter().map(|picture| picture.0.iter().map(centred).collect()).collect();
        Self(parts.join(&vec![vec![false; width]; gap][..]))
    }

    /// Rows of text, whose cells are each two dots high and one or two across.
    fn blocks(&self, across: usize) -> Vec<String> {
        let dot = |x: usize, y: usize| usize::from(self.0.get(y).and_then(|row| row.get(x)) == Some(&true));
        let block = |left: usize, top: usize| {
            let right = left + across - 1;
            BLOCKS[dot(left, top) + 2 * dot(right, top) + 4 * dot(left, top + 1) + 8 * dot(right, top + 1)]
        };
        let row = |top| (0..self.width()).step_by(across).map(|left| block(left, top)).collect();
        (0..self.0.len()).step_by(2).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_has_every_letter_and_digit_and_each_is_a_rectangle() {
        for letter in
            FONT.lines().filter_map(|line| line.chars().next()).chain(('0'..='z').filter(char::is_ascii_alphanumeric))
        {
            let picture = Picture::of_letter(letter).unwrap();
            assert!(picture.0.iter().all(|row| row.len() == picture.width()), "{letter}");
        }
    }

    #[test]
    fn letters_are_as_large_as_fits_and_the_terminal_allows() {
        let drawn = |title, width, glyphs| rows(|dots| Picture::of_title(title, dots), Size::new(width, 4), glyphs);
        assert_eq!(drawn("T", 5, Glyphs::Braille).unwrap(), ["▀▀█▀▀", "  █  ", "  █  ", "  ▀  "]);
        assert_eq!(drawn("T", 3, Glyphs::Braille).unwrap(), ["▀▛▘", " ▌ ", " ▌ ", " ▘ "]);
        assert_eq!(
            [drawn("T", 3, Glyphs::Block), drawn("T", 9, Glyphs::Ascii), drawn("猫", 9, Glyphs::Braille)],
            [None, None, None]
        );
    }
}
