//! A JSON value. Unlike `serde_json`'s, it keeps a list of numbers in 8 bytes for each, and every repeat of a key.

use std::fmt;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use crate::model::Cell;

/// Below this, an f64 holds every whole number.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// What stands for infinity while a text is parsed.
const HUGE: f64 = 1e308;

pub type Object = Vec<(String, Json)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Flag(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    /// A list of nothing but numbers, with NaN for any null among them. It may be empty.
    Numbers(Vec<f64>),
    List(Vec<Json>),
    Object(Object),
}

impl Json {
    pub fn parse(text: &[u8]) -> serde_json::Result<Self> {
        // Python writes NaN and Infinity bare, which JSON forbids. Strings are matched only to be stepped over.
        static BARE: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r#"(?-u)"(?:[^"\\]|\\.)*"|NaN|Infinity"#).ok());
        let as_json = |found: &Captures| match &found[0] {
            b"NaN" => b"null".to_vec(),
            b"Infinity" => format!("{HUGE:e}").into(),
            string => string.into(),
        };
        serde_json::from_slice(text)
            .or_else(|error| serde_json::from_slice(&BARE.as_ref().ok_or(error)?.replace_all(text, as_json)))
    }

    /// The value in a column, where a list or an object is its JSON.
    pub fn into_cell(self) -> Cell<'static> {
        match self {
            Self::Null => Cell::Missing,
            Self::Flag(flag) => Cell::Flag(flag),
            Self::Whole(number) => Cell::Whole(number),
            Self::Number(number) => Cell::Number(number),
            Self::Text(text) => Cell::Text(text.into()),
            nested => Cell::Text(serde_json::to_string(&nested).unwrap_or_default().into()),
        }
    }

    /// A list's items, whatever they are.
    pub fn into_items(self) -> Vec<Self> {
        match self {
            Self::Numbers(numbers) => numbers.into_iter().map(Self::of_number).collect(),
            Self::List(items) => items,
            _ => Vec::new(),
        }
    }

    fn of_number(number: f64) -> Self {
        if number.is_nan() {
            Self::Null
        } else if number.fract() == 0.0 && number.abs() <= EXACT as f64 {
            Self::Whole(number as i64)
        } else {
            Self::Number(number)
        }
    }

    fn as_item_of_numbers(&self) -> Option<f64> {
        match *self {
            Self::Null => Some(f64::NAN),
            Self::Whole(number) if number.unsigned_abs() <= EXACT => Some(number as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Whole(number) => number.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Numbers(numbers) => serializer.collect_seq(numbers.iter().copied().map(Self::of_number)),
            Self::List(items) => items.serialize(serializer),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Whole(number))
    }

    /// A hash that is too large for a column of whole numbers keeps its digits as text.
    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(i64::try_from(number).map_or_else(|_| Json::Text(number.to_string()), Json::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(if number.abs() == HUGE { number * f64::INFINITY } else { number }))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        let mut numbers = Vec::new();
        while let Some(item) = list.next_element::<Json>()? {
            if let Some(number) = item.as_item_of_numbers() {
                numbers.push(number);
                continue;
            }
            let mut items = Json::Numbers(numbers).into_items();
            items.push(item);
            while let Some(item) = list.next_element()? {
                items.push(item);
            }
            return Ok(Json::List(items));
        }
        numbers.shrink_to_fit();
        Ok(Json::Numbers(numbers))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let mut fields = Object::new();
        while let Some(field) = object.next_entry()? {
            fields.push(field);
        }
        Ok(Json::Object(fields))
    }
}
