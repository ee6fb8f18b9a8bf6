//! `--colour`, and the inks and legends that both kinds of map share.

use std::ffi::OsStr;
use std::fmt;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use serde::{Serialize, Serializer};

use crate::analysis::map::classes::Classes;
use crate::analysis::map::colouring::Colouring;
use crate::error::{Error, Result};
use crate::math::borders::Borders;
use crate::math::stats;
use crate::model::{Column, Label, Vocabulary, WordId};
use crate::plot::Ink;
use crate::report::Value;
use crate::text;

/// What begins the name of a column that would otherwise be taken for one of the other colourings.
const COLUMN: &str = "column:";

/// What colour shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Clusters found in the whole space, not in the picture.
    Cluster,
    /// The list that a word came from.
    List,
    /// A word's projection on a direction.
    Bias,
    /// Nothing.
    None,
    /// A row's value in a column.
    Column(String),
}

impl Colour {
    /// The colourings that need no column.
    pub const ALL: [Self; 4] = [Self::Cluster, Self::List, Self::Bias, Self::None];

    /// The option that asks for a colouring.
    pub fn of(colouring: &Colouring) -> Self {
        match colouring {
            Colouring::Clusters { .. } => Self::Cluster,
            Colouring::Lists => Self::List,
            Colouring::Projections { .. } => Self::Bias,
            Colouring::Column(classes) => Self::Column(classes.column.name().into()),
            Colouring::None => Self::None,
        }
    }
}

impl From<&str> for Colour {
    fn from(typed: &str) -> Self {
        let known = Self::ALL.into_iter().find(|known| known.to_string().eq_ignore_ascii_case(typed));
        known.unwrap_or_else(|| Self::Column(typed.strip_prefix(COLUMN).unwrap_or(typed).into()))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster => f.write_str("cluster"),
            Self::List => f.write_str("list"),
            Self::Bias => f.write_str("bias"),
            Self::None => f.write_str("none"),
            Self::Column(name) if Self::from(name.as_str()) == *self => f.write_str(name),
            Self::Column(name) => write!(f, "{COLUMN}{name}"),
        }
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Takes any text, and offers the colourings that need no column for completion.
#[derive(Clone)]
pub struct ColourParser;

impl TypedValueParser for ColourParser {
    type Value = Colour;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        typed: &OsStr,
    ) -> Result<Colour, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, typed).map(|typed| typed.as_str().into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Colour::ALL.into_iter().map(|colour| PossibleValue::new(colour.to_string()))))
    }
}

/// The column to colour by, or an error that lists what there is.
pub fn column<'a>(words: &'a Vocabulary, name: &str) -> Result<&'a Column> {
    words.records().and_then(|records| records.column(name)).ok_or_else(|| {
        let columns = words.records().into_iter().flat_map(|records| records.other_columns());
        let all = Colour::ALL.into_iter().chain(columns.map(|column| Colour::Column(column.name().into())));
        let all: Vec<String> = all.map(|colour| colour.to_string()).collect();
        Error::new(format!("there is no colouring or column `{name}`")).hint(format!("there are {}", all.join(", ")))
    })
}

/// The ink of each class, and then of the rest. With more classes than colours, neighbours in the picture differ.
pub fn class_inks(classes: &Classes, palette: usize, borders: &Borders) -> Vec<Ink> {
    let count = classes.names.len();
    let inks: Vec<Ink> = if classes.is_ramp {
        (0..count).map(|class| Ink::Ramp(class as f64 / (count - 1).max(1) as f64)).collect()
    } else {
        series(count, palette, borders)
    };
    inks.into_iter().chain([Ink::Faint]).collect()
}

/// An ink for each of some groups: its own, or if there are too few for that, one that its neighbours lack.
pub fn series(groups: usize, palette: usize, borders: &Borders) -> Vec<Ink> {
    let colours = if groups <= palette { (0..groups).collect() } else { borders.colours(palette, |_| None) };
    colours.into_iter().take(groups).map(Ink::Series).collect()
}

/// What the [inks](class_inks) of some classes stand for.
pub fn class_legend(classes: &Classes, inks: &[Ink]) -> Vec<(Ink, String)> {
    inks.iter().copied().zip(classes.names.iter().chain(&classes.rest).cloned()).collect()
}

/// The name of a column in a report. It is set apart from the report's own fields if it is spelt like one.
pub fn field_name(classes: &Classes) -> String {
    let name = classes.column.name();
    let is_taken = ["word", "id", "x", "y", "cluster", "match"].contains(&name);
    if is_taken { format!("{COLUMN}{name}") } else { name.into() }
}

/// A row's value in the column that colours it.
pub fn field(classes: &Classes, id: WordId) -> Value {
    classes.column.cell(id).into()
}

/// The projection at which a lean has its full colour. That is the 90th percentile: scaled to the largest, that of a
/// word like "she", the rest would be grey.
pub fn strong_lean(projections: &[f64]) -> f64 {
    let sizes: Vec<f64> = projections.iter().map(|lean| lean.abs()).filter(|size| size.is_finite()).collect();
    stats::quantile(&sizes, 0.9).max(1e-6)
}

/// What the two ends of a direction stand for.
pub fn lean_legend(poles: &[Label; 2]) -> Vec<(Ink, String)> {
    poles.iter().zip([1.0, -1.0]).map(|(pole, end)| (Ink::Signed(end), format!("towards {}", pole.shown))).collect()
}

/// A column's name as a terminal shows it.
pub fn heading(classes: &Classes) -> String {
    text::escape(classes.column.name()).into()
}
