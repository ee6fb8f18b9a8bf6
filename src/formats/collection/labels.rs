//! Finding the column that holds a table's texts, and telling whether they are words.

use hashbrown::HashSet;

use super::headings;
use super::table::{Headings, INDEX, Table, bytes};
use crate::error::Result;
use crate::formats::limits;
use crate::model::{ColumnKind, Vocabulary};

/// A column whose cells have this many words on average is prose.
pub const PROSE_WORDS: f64 = 3.0;

/// Labels are words if they have fewer than this many on average, which leaves room for some phrases.
const PHRASE_WORDS: f64 = 1.5;

/// The column that plainly holds the texts or labels, if one does. `id` is a column that is known to be the ids.
pub fn text_column(table: &Table, id: Option<usize>) -> Option<usize> {
    let samples: Vec<Vec<String>> = (0..table.fields.len()).map(|place| table.sample(place)).collect();
    let filled = (0..samples.len()).filter(|&place| id != Some(place) && !samples[place].is_empty());
    let texts = filled.clone().filter(|&place| {
        table.column(place).kind() == ColumnKind::Text && !samples[place].iter().all(|text| is_json_list(text))
    });
    let is_varied = |&place: &usize| 2 * samples[place].iter().collect::<HashSet<_>>().len() > samples[place].len();
    let called = |names: &[&str], among: &mut dyn Iterator<Item = usize>| {
        let rank = |place: usize| names.iter().position(|name| headings::is_among(table.name(place), &[name]));
        let ranked = among.filter_map(|place| Some((rank(place)?, table.name(place).matches('.').count(), place)));
        ranked.min().map(|(_, _, place)| place)
    };
    let prose = || {
        let words = |&place: &usize| mean_words(&samples[place]);
        let wordiest = texts.clone().filter(is_varied).max_by(|a, b| words(a).total_cmp(&words(b)));
        wordiest.filter(|place| words(place) >= PROSE_WORDS)
    };
    // Ids in text are labels enough, and the other columns only describe them.
    let is_id = |&place: &usize| headings::may_be_id(table.name(place)) || id == Some(place);
    let has_spelt_ids = (0..samples.len())
        .filter(is_id)
        .any(|place| table.column(place).kind() == ColumnKind::Text && is_varied(&place));
    let others = texts.clone().filter(|place| !has_spelt_ids && !is_id(place));
    let has_ids = id.is_some() || (0..samples.len()).any(|place| is_id(&place));
    called(&headings::WORD, &mut filled.clone().filter(is_varied))
        .or_else(|| called(&headings::TEXT, &mut texts.clone()))
        .or_else(prose)
        .or_else(|| called(&headings::LABEL, &mut texts.clone().filter(is_varied)))
        .or_else(|| others.clone().filter(is_varied).min_by_key(|&place| are_codes(&samples[place])))
        .or_else(|| others.clone().next().filter(|_| !has_ids))
}

fn is_json_list(text: &str) -> bool {
    text.starts_with(['[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// A script that has no spaces gets a word for each run of 24 bytes.
pub fn mean_words(texts: &[String]) -> f64 {
    let words = |text: &String| text.split_whitespace().map(|word| word.len().div_ceil(24)).sum::<usize>();
    texts.iter().map(words).sum::<usize>() as f64 / texts.len().max(1) as f64
}

/// The distinct labels, if the table is one of words.
pub fn words(table: &Table, text: usize) -> Result<Option<Vocabulary>> {
    let name = table.name(text);
    let is_called_words = headings::is_among(name, &headings::WORD);
    let is_alone = table.fields.len() == 1;
    let most_words = if is_alone { PROSE_WORDS } else { PHRASE_WORDS };
    let are_short = || mean_words(&table.sample(text)) < most_words && !headings::is_among(name, &["title"]);
    let has_ids = table.names().any(|other| headings::may_be_id(other) && other != INDEX);
    if !is_called_words && (has_ids || !are_short()) {
        return Ok(None);
    }
    let column = table.as_text(text);
    if let Some(row) = table.rows().find(|&row| bytes(&column, row).len() > limits::WORD_BYTES) {
        return Err(limits::word_too_long().at(table.place(row)));
    }
    let keys: Vocabulary = table.rows().map(|row| bytes(&column, row)).collect();
    // Published lists of words have a few twice. Any other table's repeats are rows in their own right.
    let most_repeats = match table.headings {
        _ if is_alone && is_called_words => table.len() / 2,
        Headings::None if is_alone && mean_words(&table.sample(text)) < PHRASE_WORDS => table.len() / 100,
        _ => 0,
    };
    Ok((table.len() - keys.len() <= most_repeats).then_some(keys))
}

/// Whether a column that was taken for the ids, for want of any text, is after all one of words.
pub fn ids_are_words(table: &Table, id: usize) -> bool {
    let name = table.name(id);
    let are_spelt = !are_codes(&table.sample(id));
    if table.fields.len() == 1 {
        are_spelt || name == INDEX || !headings::may_be_id(name)
    } else {
        are_spelt && name == INDEX
    }
}

/// Whether most of some labels have a digit and no space, as `q17` has.
fn are_codes(labels: &[String]) -> bool {
    let is_code = |label: &&String| label.contains(|c: char| c.is_ascii_digit()) && !label.contains(' ');
    2 * labels.iter().filter(is_code).count() > labels.len()
}
