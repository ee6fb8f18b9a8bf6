//! What one cell of a table holds.

use crate::error::{Error, Result};
use crate::formats::text::number;
use crate::input::sheet::{Row, Separator};

/// The mark before a table's decimals. The other of the two may then stand between thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// The first rows have only whole numbers, so a later `1.234` could be either.
    Unknown,
}

impl DecimalMark {
    /// The mark that some rows use, or an error if `1,234` or `1.234` could be either.
    pub(super) fn of<'a>(cells: impl Iterator<Item = (&'a Row, &'a [u8])>, separator: Separator) -> Result<Self> {
        let mut doubtful = None;
        let mut has_whole = false;
        for (row, cell) in cells {
            match (Self::Point.number(cell), Self::Comma.number(cell)) {
                (Some(_), None) => return Ok(Self::Point),
                (None, Some(_)) => return Ok(Self::Comma),
                (Some(a), Some(b)) if a.total_cmp(&b).is_ne() => doubtful = doubtful.or(Some((row, cell))),
                (Some(_), Some(_)) => has_whole = true,
                (None, None) => {}
            }
        }
        match doubtful {
            Some((row, cell)) if separator != Separator::Comma && (has_whole || cell.contains(&b',')) => {
                Err(in_doubt(format!("{} on line {}", number::excerpt(cell), row.line)))
            }
            None if separator != Separator::Comma => Ok(Self::Unknown),
            _ => Ok(Self::Point),
        }
    }

    /// A cell as a number, or why it is not one.
    pub fn read(self, cell: &[u8]) -> Result<f64> {
        self.number(cell).ok_or_else(|| match Self::Point.number(cell) {
            Some(_) if self == Self::Unknown => in_doubt(number::excerpt(cell)),
            _ => number::not_a_number(cell),
        })
    }

    /// A cell as a number.
    pub(super) fn number(self, cell: &[u8]) -> Option<f64> {
        let cell = cell.trim_ascii();
        // Spreadsheets' accounting formats write a negative number in brackets.
        if let [b'(', inner @ .., b')'] = cell {
            let is_unsigned = matches!(inner, [b'0'..=b'9' | b'.' | b',', ..]);
            return is_unsigned.then(|| self.number(inner)).flatten().map(|value| -value);
        }
        if self == Self::Unknown && !cell.iter().all(u8::is_ascii_digit) {
            return match (Self::Point.number(cell), Self::Comma.number(cell)) {
                (Some(a), Some(b)) if a.total_cmp(&b).is_ne() => None,
                (a, b) => a.or(b),
            };
        }
        if self != Self::Comma
            && let Ok(plain) = fast_float2::parse(cell)
        {
            return Some(plain);
        }
        self.written_out(cell)
    }

    /// A number as a spreadsheet shows one, such as `−1.234,5`. Marks between thousands must be three digits apart.
    fn written_out(self, cell: &[u8]) -> Option<f64> {
        let mark = if self == Self::Point { '.' } else { ',' };
        let other_mark = if self == Self::Point { ',' } else { '.' };
        let text = str::from_utf8(cell).ok().filter(|text| text.len() < 64)?.replace('−', "-");
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
        let groups: Vec<&str> = whole.split([other_mark, ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let leading = groups[0].trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&leading.len())
            && !leading.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
        if groups.len() > 1 && !is_grouped {
            return None;
        }
        let point = if fraction.is_empty() { "" } else { "." };
        fast_float2::parse(format!("{}{point}{fraction}", groups.concat())).ok()
    }
}

/// Appends the numbers of a cell that holds a whole vector, as Python, NumPy or JSON prints one.
pub fn read_list(cell: &[u8], values: &mut Vec<f32>) -> Result<()> {
    for field in list_fields(cell) {
        if field == b"..." {
            return Err(Error::new(
                "the vector was printed with \"...\" in place of most of its numbers, which are lost",
            )
            .hint("save it again from the arrays themselves, each turned into a list by .tolist()"));
        }
        values.push(number::parse(field).ok_or_else(|| number::not_a_number(field))?);
    }
    Ok(())
}

fn in_doubt(cell: String) -> Error {
    Error::new(format!("{cell} could be a decimal or have its thousands marked"))
        .hint("save the numbers with no mark between thousands, or save the table with commas between cells")
}

/// Whether a cell is empty, or has the dash that people and spreadsheets put for nothing.
pub fn is_blank(cell: &[u8]) -> bool {
    ["", "-", "–", "—"].iter().any(|blank| blank.as_bytes() == cell.trim_ascii())
}

fn list_fields(cell: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_wrapper = |field: &[u8]| {
        matches!(field, b"" | b"array" | b"tensor") || field.starts_with(b"np.") || field.starts_with(b"dtype=")
    };
    cell.split(|byte| byte.is_ascii_whitespace() || b",;[](){}".contains(byte)).filter(move |field| !is_wrapper(field))
}

/// The kinds of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    Number,
    List,
    Text,
}

pub(super) fn kind(cell: &[u8]) -> Kind {
    let cell = cell.trim_ascii();
    if is_blank(cell) {
        Kind::Empty
    } else if DecimalMark::Point.number(cell).is_some() || DecimalMark::Comma.number(cell).is_some() {
        Kind::Number
    } else if is_list(cell) {
        Kind::List
    } else {
        Kind::Text
    }
}

/// Whether a cell is numbers in brackets, or a run of decimals set apart by spaces or commas.
fn is_list(cell: &[u8]) -> bool {
    let fields: Vec<_> = list_fields(cell).collect();
    let is_bracketed = matches!(cell.last(), Some(b']' | b')' | b'}'));
    let has_decimals = fields.len() > 1 && fields.iter().any(|field| field.contains(&b'.'));
    (is_bracketed || has_decimals)
        && !fields.is_empty()
        && fields.iter().all(|field| number::parse(field).is_some() || *field == b"...")
}

/// How many numbers a cell holds.
pub(super) fn numbers_in(cell: &[u8]) -> usize {
    match kind(cell) {
        Kind::Number => 1,
        Kind::List => list_fields(cell).count(),
        Kind::Empty | Kind::Text => 0,
    }
}
