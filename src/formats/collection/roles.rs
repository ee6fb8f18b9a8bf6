//! Which column of a table is the id and which the text, and whether the rows are words or a collection's.

use hashbrown::HashSet;

use super::headings::{self, ROW};
use super::table::{Headings, INDEX, KeyFault, Table, bytes};
use crate::error::{Error, Result};
use crate::formats::limits;
use crate::formats::options::ReadOptions;
use crate::formats::text::number::excerpt;
use crate::formats::vocab::scheme::scheme_of;
use crate::model::{Column, ColumnKind, Naming, Records, Scheme, Vocabulary};
use crate::text;

/// A column whose cells have this many words on average is prose.
const PROSE_WORDS: f64 = 3.0;

/// Labels are words if they have fewer than this many on average, which leaves room for some phrases.
const PHRASE_WORDS: f64 = 1.5;

/// Where the ids are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdColumn {
    At(usize),
    /// There is none, and the rows are numbered.
    Rows,
}

/// The columns that the user, or the file itself, has named.
#[derive(Clone, Copy, Default)]
pub struct Named {
    pub id: Option<IdColumn>,
    pub text: Option<usize>,
}

impl Named {
    /// What `--id` and `--text` name. With `--meta` they may be that table's, and the join checks them.
    pub fn of(table: &Table, options: &ReadOptions) -> Result<Self> {
        let find = |name: &str| match table.find(name) {
            None if options.meta.is_none() => Err(table.unknown(name)),
            place => Ok(place),
        };
        let id = match options.id() {
            Some(ROW) if !table.names().any(|name| name == ROW) => Some(IdColumn::Rows),
            name => name.map(find).transpose()?.flatten().map(IdColumn::At),
        };
        Ok(Self { id, text: options.text().map(find).transpose()?.flatten() })
    }
}

/// What a table's rows are called.
pub struct Roles {
    pub id: IdColumn,
    pub text: Option<usize>,
    /// Whether the ids are words.
    pub are_words: bool,
    /// The ids. Words may be fewer than the rows, since a list of nothing but words keeps only the first of each.
    pub keys: Vocabulary,
}

impl Roles {
    /// The roles in a table that has vectors, or that names a matrix's rows.
    pub fn of(table: &Table, mut named: Named) -> Result<Self> {
        if let Some(declared) = &table.declared
            && let Some(id) = table.find(&declared.id)
            && named.id.is_none()
            && let Ok(keys) = table.keys(id)
        {
            let text = named.text.or_else(|| table.find(declared.text.as_ref()?)).filter(|&text| text != id);
            return Ok(Self { id: IdColumn::At(id), text, are_words: declared.words && text.is_none(), keys });
        }
        named.text = named.text.or_else(|| text_column(table, named.id));
        if named.id.is_none()
            && let Some(text) = named.text
            && let Some(keys) = words(table, text)?
        {
            return Ok(Self { id: IdColumn::At(text), text: None, are_words: true, keys });
        }
        let mut roles = Self::of_collection(table, named)?;
        if let (None, IdColumn::At(id), None) = (named.id, roles.id, roles.text) {
            roles.are_words = ids_are_words(table, id);
        }
        Ok(roles)
    }

    /// The same where no row can be left out, even for a repeated word.
    pub fn of_every_row(table: &Table, named: Named) -> Result<Self> {
        match Self::of(table, named)? {
            roles if roles.keys.len() == table.len() => Ok(roles),
            _ => Self::of_collection(table, Named { id: Some(IdColumn::Rows), text: Some(0) }),
        }
    }

    /// The roles in a table whose rows are not words, with only the text that is named.
    pub fn of_collection(table: &Table, named: Named) -> Result<Self> {
        let (id, keys) = match named.id {
            Some(IdColumn::At(place)) => (IdColumn::At(place), need_keys(table, place)?),
            Some(IdColumn::Rows) => (IdColumn::Rows, row_numbers(table)),
            None => id_column(table, named.text)?,
        };
        Ok(Self { id, text: named.text.filter(|&text| id != IdColumn::At(text)), are_words: false, keys })
    }

    /// Which columns were taken, for a note that goes on to the vectors.
    pub fn describe(&self, table: &Table) -> Vec<String> {
        let ids = match self.id {
            IdColumn::At(place) if self.are_words => format!("labels from {}", table.describe(place)),
            IdColumn::At(place) => format!("ids from {}", table.describe(place)),
            IdColumn::Rows => "the rows' numbers as ids".into(),
        };
        [ids].into_iter().chain(self.text.map(|text| format!("texts from {}", table.describe(text)))).collect()
    }

    /// The rows' ids with the other columns. Words that have none are a plain vocabulary.
    pub fn into_vocabulary(self, table: &Table) -> Vocabulary {
        let others: Vec<usize> = (0..table.fields.len()).filter(|&place| self.id != IdColumn::At(place)).collect();
        let scheme = if self.are_words { scheme_of(&self.keys) } else { Scheme::Plain };
        let keys = self.keys.with_scheme(scheme);
        if self.are_words && others.is_empty() {
            return keys;
        }
        let naming = match others.iter().position(|&place| self.text == Some(place)) {
            Some(text) => Naming::Text(text),
            None if self.are_words => Naming::Words,
            None => Naming::Ids,
        };
        let column = |&place: &usize| -> Column {
            if self.text == Some(place) { table.as_text(place) } else { table.column(place).clone() }
        };
        let (id_name, are_whole) = match self.id {
            IdColumn::At(place) => (table.name(place), table.is_whole(place)),
            IdColumn::Rows => (ROW, true),
        };
        let records = Records::new(id_name, naming, others.iter().map(column).collect());
        keys.with_records(
            records.expect("a table's columns have one length and their own names").with_whole_ids(are_whole),
        )
    }
}

/// The column that plainly holds the texts or labels, if one does.
pub fn text_column(table: &Table, id: Option<IdColumn>) -> Option<usize> {
    let samples: Vec<Vec<String>> = (0..table.fields.len()).map(|place| table.sample(place)).collect();
    let filled = (0..samples.len()).filter(|&place| id != Some(IdColumn::At(place)) && !samples[place].is_empty());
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
    let is_id = |&place: &usize| headings::may_be_id(table.name(place)) || id == Some(IdColumn::At(place));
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
fn mean_words(texts: &[String]) -> f64 {
    let words = |text: &String| text.split_whitespace().map(|word| word.len().div_ceil(24)).sum::<usize>();
    texts.iter().map(words).sum::<usize>() as f64 / texts.len().max(1) as f64
}

/// The distinct labels, if the table is one of words.
fn words(table: &Table, text: usize) -> Result<Option<Vocabulary>> {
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
fn ids_are_words(table: &Table, id: usize) -> bool {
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

fn id_column(table: &Table, text: Option<usize>) -> Result<(IdColumn, Vocabulary)> {
    let places = 0..table.fields.len();
    let is_called = |place: usize, name: &str| table.name(place).trim().eq_ignore_ascii_case(name);
    let is_filled = |&place: &usize| !table.sample(place).is_empty();
    let called = |name: &&str| places.clone().filter(is_filled).find(|&place| is_called(place, name));
    if let Some(place) = headings::ID.iter().find_map(called) {
        match table.keys(place) {
            Ok(keys) => return Ok((IdColumn::At(place), keys)),
            Err(KeyFault::Missing { .. }) => {}
            Err(repeat) => return Err(unfit_for_ids(table, place, repeat)),
        }
    }
    let named = places.clone().filter(|&place| headings::may_be_id(table.name(place)));
    let is_first_key = |&first: &usize| {
        let is_unnamed_text = table.headings == Headings::None && table.column(first).kind() == ColumnKind::Text;
        match text {
            Some(text) => {
                text != first && (is_unnamed_text || (table.headings == Headings::None && table.is_whole(first)))
            }
            None => true,
        }
    };
    let mut likely = named.chain(places.take(1).filter(is_first_key)).filter(|&place| can_be_id(table, place));
    let found = likely.find_map(|place| Some((IdColumn::At(place), table.keys(place).ok()?)));
    Ok(found.unwrap_or_else(|| (IdColumn::Rows, row_numbers(table))))
}

fn can_be_id(table: &Table, place: usize) -> bool {
    table.column(place).kind() == ColumnKind::Text || table.is_whole(place)
}

fn row_numbers(table: &Table) -> Vocabulary {
    table.numbers.iter().map(u32::to_string).collect()
}

/// A column's values, which must be fit to be ids.
pub fn need_keys(table: &Table, place: usize) -> Result<Vocabulary> {
    table.keys(place).map_err(|fault| unfit_for_ids(table, place, fault))
}

/// An error with the place of the first id that will not do, and the columns that would.
fn unfit_for_ids(table: &Table, place: usize, fault: KeyFault) -> Error {
    let column = table.describe(place);
    let error = match fault {
        KeyFault::Missing { row } => Error::new(format!("this row has no id in {column}")).at(table.place(row)),
        KeyFault::Repeated { row, earlier } => {
            let id = excerpt(bytes(&table.as_text(place), row));
            Error::new(format!("the id {id} in {column} is repeated from {}", table.place(earlier)))
                .at(table.place(row))
        }
    };
    let is_choice = |&other: &usize| {
        can_be_id(table, other) && mean_words(&table.sample(other)) < PROSE_WORDS && table.keys(other).is_ok()
    };
    let choices: Vec<&str> = (0..table.fields.len()).filter(is_choice).map(|other| table.name(other)).collect();
    error.hint(if choices.is_empty() {
        format!("no column has an id for each row; --id {ROW} goes by the rows' numbers")
    } else {
        let listed = choices.join(", ");
        format!("--id can name {}; --id {ROW} goes by the rows' numbers", text::truncate(&listed, 200))
    })
}
