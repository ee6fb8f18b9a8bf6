//! Arguments that several commands share.

mod audited;
mod cleaning;
mod corpus;
mod encoder;
mod encoding;
mod fields;
mod filter;
mod measure;
mod models;
mod output;
mod phrases;
mod reading;
mod searched;
mod series;
mod space;
mod training;
mod window;

use std::num::NonZeroUsize;

pub use audited::AuditArgs;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use cleaning::CleaningArgs;
pub use corpus::CorpusArgs;
pub use encoder::{
    encoder_and_corpus, find_corpus, find_encoder, find_tokenizer, load_encoder, load_tokenizer, quotations,
};
pub use encoding::EncodingArgs;
pub use fields::{Fields, check_filter};
pub use filter::FilterArgs;
pub use measure::MeasureArgs;
pub use models::{ModelsArgs, describe_members};
pub use output::{Delivery, ModelAnswer, OutputArgs};
pub use phrases::PhraseArgs;
pub use reading::ReadingArgs;
pub use searched::QueryEncoder;
use serde::Serialize;
pub use series::{SeriesAnswer, SeriesOutputArgs};
pub use space::{SpaceArgs, WeightArgs, describe_graph, describe_space, name_space};
pub use training::TrainingArgs;
pub use window::RecountArgs;

use crate::model::Named;

/// The number of rows in an answer unless more are asked for.
pub const DEFAULT_ROWS: usize = 10;
/// The same for lists that are skimmed: matches, lines of text and changes.
pub const SKIMMED_ROWS: usize = 20;

/// Parses one of a library enum's values by the name under which it serialises, in any letter case.
pub fn one_of<T: Serialize + Copy + Send + Sync>(all: &'static [T]) -> impl TypedValueParser<Value = T> {
    let name = |value: &T| serde_json::to_value(value).ok().and_then(|name| name.as_str().map(String::from));
    PossibleValuesParser::new(all.iter().filter_map(name)).try_map(move |typed| {
        let is_typed = |value: &&T| name(value).is_some_and(|name| name.eq_ignore_ascii_case(&typed));
        all.iter().find(is_typed).copied().ok_or("not one of the possible values")
    })
}

/// Parses one of a setting's values by its name.
pub fn named<T: Named>() -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(T::NAMES.iter().map(|(_, name)| name));
    names.try_map(|typed| T::from_name(&typed.to_lowercase()).ok_or("not one of the possible values"))
}

/// Parses a whole number from 1 up.
pub fn at_least_one(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "expected a whole number from 1 up")
}

/// Parses a number above 0 and at most `most`.
pub fn above_zero_up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone + Send + Sync {
    move |text| {
        let number = text.parse().ok().filter(|&number| number > 0.0 && number <= most);
        number.ok_or_else(|| format!("expected a number above 0 and at most {most}"))
    }
}
