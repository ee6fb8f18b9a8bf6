//! JSON objects as a table's rows. A field inside another is a column named `outer.inner`.

use hashbrown::{HashMap, HashSet};

use super::value::{Json, Object};
use crate::error::{Error, Result};
use crate::formats::collection::gather::{Gathered, VectorPlace};
use crate::formats::collection::headings;
use crate::formats::collection::table::{Field, Headings, Places, Table};
use crate::formats::collection::vector_column::{self, Candidate};
use crate::formats::limits;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Loaded;
use crate::formats::text::number::excerpt;
use crate::model::{Cell, ColumnBuilder};
use crate::{memory, text};

/// An object whose first rows have more keys than this is a map, such as a sparse vector, and stays whole.
const MOST_KEYS: usize = 64;

/// An object under a longer path stays whole too, since each of its fields would repeat that path.
pub const LONGEST_PATH: usize = 256;

/// What the first rows show of a table's fields.
#[derive(Default)]
pub struct Survey {
    names: Vec<String>,
    /// The place of each in `candidates`, if it has one.
    seen: HashMap<String, Option<usize>>,
    pub candidates: Vec<Candidate>,
    keys: HashMap<String, HashSet<String>>,
    /// The path that `--vector` gives, which is followed into lists of any length.
    wanted: Option<String>,
}

impl Survey {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Object>, wanted: Option<&str>) -> Self {
        let mut survey = Self { wanted: wanted.map(vector_column::dotted), ..Self::default() };
        for (name, value) in rows.into_iter().flatten() {
            survey.add(name.clone(), value);
        }
        survey
    }

    fn add(&mut self, name: String, value: &Json) {
        let is_wanted = self.wanted.as_ref() == Some(&name);
        let leads_to_wanted = self.wanted.as_deref().is_some_and(|wanted| is_inside(wanted, &name));
        let shape = match value {
            _ if name.len() > LONGEST_PATH => None,
            Json::Object(fields) => {
                for (key, value) in fields {
                    self.keys.entry_ref(&name).or_default().insert(key.clone());
                    self.add(format!("{name}.{key}"), value);
                }
                return;
            }
            Json::List(items) if items.len() == 1 || leads_to_wanted => {
                for (index, item) in items.iter().enumerate() {
                    self.add(format!("{name}.{index}"), item);
                }
                None
            }
            Json::Numbers(numbers) if !numbers.is_empty() => {
                Some((numbers.len(), numbers.iter().any(|number| number.is_finite() && number.fract() != 0.0)))
            }
            Json::Text(text) if is_wanted || headings::may_be_vector(&name) => {
                let length = vector_column::likely_length(|values| vector_column::read_text(text.as_bytes(), values));
                length.map(|length| (length, true))
            }
            Json::Null if is_wanted => Some((0, false)),
            _ => None,
        };
        let place = self.seen.entry_ref(&name).or_insert_with(|| {
            self.names.push(name.clone());
            None
        });
        if let Some((length, has_fractions)) = shape {
            let place = *place.get_or_insert_with(|| {
                self.candidates.push(Candidate { name, has_fractions, length });
                self.candidates.len() - 1
            });
            let candidate = &mut self.candidates[place];
            candidate.has_fractions |= has_fractions;
            candidate.length = candidate.length.max(length);
        }
    }

    /// Whether the rows plainly have vectors. A short list deep in a document is a place or a span.
    pub fn shows_vectors(&self) -> bool {
        let is_plain = |candidate: &Candidate| {
            let name = candidate.name.trim_end_matches(".0");
            !candidate.name.contains('.') || candidate.is_long() || headings::may_be_vector(name)
        };
        self.candidates.iter().any(is_plain)
    }

    /// How to read the rows with their vectors.
    pub fn plan_with_vectors(self, options: &ReadOptions) -> Result<Plan> {
        let vector = vector_column::choose(&self.candidates, &self.names, options)?;
        let vector = vector.ok_or_else(|| vector_column::none_among(self.names.iter().map(String::as_str)))?;
        Ok(self.plan(Some(vector), options))
    }

    pub fn plan(self, vector: Option<String>, options: &ReadOptions) -> Plan {
        let named = options.id.iter().chain(&options.text).map(|path| vector_column::dotted(path));
        let others =
            self.candidates.into_iter().filter(|other| other.is_long() && vector.as_ref() != Some(&other.name));
        let other_vectors: Vec<String> = others.map(|other| other.name).collect();
        Plan {
            paths: named.chain(vector.clone()).chain(other_vectors.iter().take(MOST_KEYS).cloned()).collect(),
            maps: self.keys.into_iter().filter(|(_, keys)| keys.len() > MOST_KEYS).map(|(name, _)| name).collect(),
            other_vectors: other_vectors.into_iter().collect(),
            vector,
        }
    }
}

fn is_inside(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
}

/// How an object becomes a row.
pub struct Plan {
    vector: Option<String>,
    other_vectors: HashSet<String>,
    /// The fields that must be reached, even inside a list or a map.
    paths: Vec<String>,
    maps: HashSet<String>,
}

/// An object with no nesting left.
#[derive(Default)]
pub struct Row {
    cells: Vec<(String, Cell<'static>)>,
    vector: Vec<f32>,
}

impl Plan {
    pub fn row(&self, object: Object) -> Result<Row> {
        let mut row = Row::default();
        for (name, value) in object {
            self.add(name, value, &mut row)?;
        }
        Ok(row)
    }

    fn add(&self, name: String, value: Json, row: &mut Row) -> Result<()> {
        if self.vector.as_ref() == Some(&name) {
            return read_vector(&name, value, &mut row.vector);
        }
        let must_open = || self.paths.iter().any(|path| is_inside(path, &name));
        match value {
            _ if self.other_vectors.contains(&name) => {}
            Json::Object(fields) if (name.len() <= LONGEST_PATH && !self.maps.contains(&name)) || must_open() => {
                for (key, value) in fields {
                    self.add(format!("{name}.{key}"), value, row)?;
                }
            }
            Json::List(items) if must_open() => {
                for (index, item) in items.into_iter().enumerate() {
                    self.add(format!("{name}.{index}"), item, row)?;
                }
            }
            value => row.cells.push((name, value.into_cell())),
        }
        Ok(())
    }
}

fn read_vector(name: &str, value: Json, vector: &mut Vec<f32>) -> Result<()> {
    vector.clear();
    match value {
        Json::Null => {}
        Json::Numbers(numbers) => vector.extend(numbers.into_iter().map(|number| number as f32)),
        Json::Text(text) => vector_column::read_text(text.as_bytes(), vector)?,
        _ => {
            return Err(
                Error::new(format!("there is no list of numbers in the field {name}")).hint("mend or remove that row")
            );
        }
    }
    Ok(())
}

/// Rows, gathered into columns and vectors.
#[derive(Default)]
pub struct Objects {
    columns: Vec<ColumnBuilder>,
    places: HashMap<String, usize>,
    /// Whether there were more fields than a table may have.
    is_too_wide: bool,
    rows: usize,
    pub vectors: Gathered,
}

impl Objects {
    pub fn push(&mut self, row: Row) -> Result<()> {
        self.vectors.push(&row.vector)?;
        for (name, cell) in row.cells {
            let place = match self.places.get(&name) {
                Some(&place) => place,
                None if self.columns.len() == limits::FIELDS => {
                    self.is_too_wide = true;
                    continue;
                }
                None => {
                    self.columns.push(ColumnBuilder::new(&name));
                    *self.places.entry(name).or_insert(self.columns.len() - 1)
                }
            };
            let column = &mut self.columns[place];
            fill_to(column, self.rows);
            if column.len() == self.rows {
                column.push(&cell);
            }
        }
        self.rows += 1;
        Ok(())
    }

    pub fn into_table(self, plan: &Plan, places: Places) -> Result<(Table, Gathered)> {
        let empty_cells: usize = self.columns.iter().map(|column| self.rows - column.len()).sum();
        memory::need(
            empty_cells * size_of::<u64>(),
            "a table of so many fields",
            "keep the fields that most rows have",
        )?;
        let mut fields: Vec<Field> = Vec::new();
        for mut column in self.columns {
            fill_to(&mut column, self.rows);
            let column = column.finish();
            // An object that is null in some rows is no column beside its own fields.
            let is_null = column.missing().is_some_and(|missing| !missing.contains(&0));
            if !(is_null && self.places.keys().chain(&plan.vector).any(|name| is_inside(name, column.name()))) {
                fields.push(column.into());
            }
        }
        let mut table = Table::new(fields, self.rows, places, Headings::Fields);
        let mut others: Vec<String> = plan.other_vectors.iter().cloned().collect();
        others.sort_unstable();
        table.note_left_out(&others, "of other vectors");
        if self.is_too_wide {
            table.notes.push(format!("left out the fields after the first {}", text::thousands(limits::FIELDS)));
        }
        Ok((table, self.vectors))
    }

    pub fn into_model(self, plan: &Plan, places: Places, title: &str, options: &ReadOptions) -> Result<Loaded> {
        let (table, vectors) = self.into_table(plan, places)?;
        let name = plan.vector.as_deref();
        vectors.finish(table, VectorPlace { shown: excerpt(name.unwrap_or_default().as_bytes()), name }, title, options)
    }
}

fn fill_to(column: &mut ColumnBuilder, rows: usize) {
    while column.len() < rows {
        column.push(&Cell::Missing);
    }
}
