//! One field of a report.

use serde::ser::{Serialize, Serializer};

use crate::model::{Cell, Label, Term};
use crate::text;

/// A field's value, which knows how to be read by a person and by a program.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Not known, or not applicable.
    Null,
    /// Yes or no.
    Flag(bool),
    /// A whole number: a rank, a line, a size.
    Whole(u64),
    /// A whole number that is not an amount, such as a year, and so has no commas.
    Integer(i64),
    /// A count, which is whole unless distance weighting made it otherwise.
    Count(f64),
    /// A measurement. One that is not finite is `null` in JSON.
    Number(f64),
    /// Numbers as they are stored.
    Vector(Vec<f32>),
    /// Text, perhaps untrusted.
    Text(String),
    /// A word of a model.
    Word(Label),
    /// Several values.
    List(Vec<Value>),
    /// Several named values.
    Record(Vec<(String, Value)>),
    /// Texts, perhaps untrusted, each with how often it occurs.
    Tally(Vec<(String, usize)>),
}

impl Value {
    /// A list of values.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// Several named values.
    pub fn record(fields: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Whether it is aligned to the right in a table.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Integer(_) | Self::Count(_) | Self::Number(_))
    }

    /// For a person: rounded, and escaped for a terminal.
    pub fn shown(&self) -> String {
        match self {
            Self::Null => "–".into(),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            Self::Whole(number) => text::thousands(*number),
            Self::Count(count) => text::count(*count),
            Self::Number(number) if number.is_nan() => "–".into(),
            Self::Number(small) if *small != 0.0 && small.abs() < 1e-4 => format!("{small:.1e}"),
            Self::Number(number) => text::fixed(*number, 4),
            Self::Text(words) => text::escape(words).into(),
            Self::Word(label) => label.shown.clone(),
            Self::Integer(_) | Self::Vector(_) => self.exact(),
            Self::List(items) => join(items.iter().map(Self::shown), ", "),
            Self::Tally(counts) => {
                let counted = |(name, count): &(String, usize)| {
                    format!("{} ({})", text::truncate(&text::show(name), 40), text::thousands(*count))
                };
                join(counts.iter().map(counted), ", ")
            }
            Self::Record(fields) => {
                let named = |(name, value): &(String, Self)| match value {
                    Self::Word(_) => value.shown(),
                    _ => format!("{} {}", text::escape(name), value.shown()),
                };
                format!("({})", join(fields.iter().map(named), ", "))
            }
        }
    }

    /// For a program: at full precision, with words as stored, not escaped.
    pub fn exact(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Flag(flag) => flag.to_string(),
            Self::Whole(number) => number.to_string(),
            Self::Integer(number) => number.to_string(),
            Self::Count(number) | Self::Number(number) => number.to_string(),
            Self::Text(words) => words.clone(),
            Self::Word(label) => label.stored.clone(),
            Self::Vector(numbers) => join(numbers.iter().map(f32::to_string), " "),
            Self::List(items) => join(items.iter().map(Self::exact), " "),
            Self::Tally(counts) => join(counts.iter().map(|(name, count)| format!("{name}={count}")), " "),
            Self::Record(fields) => join(fields.iter().map(|(name, value)| format!("{name}={}", value.exact())), " "),
        }
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Whole(number) => number.serialize(serializer),
            Self::Integer(number) => number.serialize(serializer),
            Self::Count(count) if *count == *count as u64 as f64 => (*count as u64).serialize(serializer),
            Self::Count(number) | Self::Number(number) => number.serialize(serializer),
            Self::Vector(numbers) => numbers.serialize(serializer),
            Self::Text(words) => words.serialize(serializer),
            Self::Word(label) => label.stored.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Tally(counts) => serializer.collect_map(counts.iter().map(|(name, count)| (name, count))),
            Self::Record(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $convert:expr,)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

value_from! {
    bool => Value::Flag,
    u64 => Value::Whole,
    usize => |number| Value::Whole(number as u64),
    f64 => Value::Number,
    String => Value::Text,
    &str => |words: &str| Value::Text(words.into()),
    Label => Value::Word,
    &Label => |label: &Label| Value::Word(label.clone()),
    &Term => |term: &Term| Value::Word(term.into()),
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl From<Cell<'_>> for Value {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Missing => Self::Null,
            Cell::Flag(flag) => Self::Flag(flag),
            Cell::Whole(number) => Self::Integer(number),
            Cell::Number(number) => Self::Number(number),
            Cell::Text(text) => Self::Text(text.into_owned()),
        }
    }
}
