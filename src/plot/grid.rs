//! A table as a figure: cells of text in columns, some of them shaded or with a bar.

use super::Ink;

/// Rows under a header. All of its text is escaped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// What it shows.
    pub title: String,
    /// How to read it.
    pub caption: String,
    /// The columns' names.
    pub header: Vec<Cell>,
    /// The rows, each as long as the header.
    pub rows: Vec<Vec<Cell>>,
}

/// One cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// What it says.
    pub text: String,
    /// Whether it is set to the right, as numbers are.
    pub is_number: bool,
    /// The colour of its text.
    pub ink: Ink,
    /// What is drawn with it.
    pub fill: Fill,
}

/// A cell's value as a picture, from −1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fill {
    /// Nothing.
    #[default]
    None,
    /// A shade behind the text.
    Shade(f64),
    /// A bar after the text.
    Bar(f64),
}

impl Cell {
    /// Plain words.
    pub fn words(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A plain number, or the name of a column of them.
    pub fn number(text: impl Into<String>) -> Self {
        Self { is_number: true, ..Self::words(text) }
    }

    /// This cell in an ink.
    #[must_use]
    pub fn inked(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    /// This cell with a fill.
    #[must_use]
    pub fn filled(self, fill: Fill) -> Self {
        Self { fill, ..self }
    }
}
