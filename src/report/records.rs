//! The columns that a report gains when its words are rows of a collection.

use std::sync::Arc;

use super::{Report, Value};
use crate::error::{Error, Result};
use crate::model::{Naming, Record, Records, unknown_column};

/// Where an added column gets its value: from the record of the word at this place in the row.
enum Source {
    Id(usize),
    Field(usize, String),
}

impl<'a> Report<'a> {
    /// Adds an id for each column whose words are a collection's rows: `id` for `word`, and `NAME_id` for another.
    #[must_use]
    pub fn with_ids(self) -> Self {
        let mut added = Vec::new();
        for (place, record) in self.record_columns() {
            let name = self.name_beside(place, "id");
            if record.records.naming() != Naming::Words && !self.columns.contains(&name) {
                added.push((name, Source::Id(place)));
            }
        }
        self.with_sources(added)
    }

    /// Adds the ids, and then these columns of the rows' records.
    pub fn with_records(self, fields: &[String]) -> Result<Self> {
        let report = self.with_ids();
        let Some(first_field) = fields.first().filter(|_| !report.is_empty() || report.columns.is_empty()) else {
            return Ok(report);
        };
        let columns = report.record_columns();
        if columns.is_empty() {
            let has_words = report.rows().take(1).flatten().any(|value| matches!(value, Value::Word(_)));
            let idle = || Error::new("this answer lists no rows of a model").hint("leave the option out");
            return Err(if has_words { unknown_column(first_field, []) } else { idle() }.at("--fields"));
        }
        let mut added: Vec<(String, Source)> = Vec::new();
        for (place, record) in columns {
            for column in record.records.chosen(fields)? {
                let mut name = report.name_beside(place, column.name());
                // The answer's own columns keep their names.
                while report.columns.contains(&name) || report.headlines.contains(&&*name) {
                    name = format!("field_{name}");
                }
                if !added.iter().any(|(other, _)| *other == name) {
                    added.push((name, Source::Field(place, column.name().into())));
                }
            }
        }
        // A layout of its own would not show the fields.
        Ok(Self { layout: None, grid: None, ..report.with_sources(added) })
    }

    /// The records of each column whose words have some.
    pub(crate) fn records(&self) -> Vec<Arc<Records>> {
        self.record_columns().into_iter().map(|(_, record)| record.records).collect()
    }

    /// The places of the columns whose words have records, each with an example.
    fn record_columns(&self) -> Vec<(usize, Record)> {
        const LOOKED_AT: usize = 20;
        let rows: Vec<Vec<Value>> = self.rows().take(LOOKED_AT).collect();
        let example = |place| rows.iter().find_map(|row| record_at(row, place)).map(|record| (place, record.clone()));
        (0..self.columns.len()).filter_map(example).collect()
    }

    fn name_beside(&self, place: usize, name: &str) -> String {
        match &*self.columns[place] {
            "word" => name.into(),
            other => format!("{other}_{name}"),
        }
    }

    fn with_sources(mut self, added: Vec<(String, Source)>) -> Self {
        let (names, sources): (Vec<String>, Vec<Source>) = added.into_iter().unzip();
        self.columns.extend(names);
        let earlier = self.row;
        let row = move |place: usize| {
            let mut row = earlier(place);
            for source in &sources {
                row.push(source.value(&row).unwrap_or(Value::Null));
            }
            row
        };
        Self { row: Box::new(row), ..self }
    }
}

impl Source {
    fn value(&self, row: &[Value]) -> Option<Value> {
        match self {
            Self::Id(place) => Some(record_at(row, *place)?.key.clone().into()),
            Self::Field(place, name) => {
                let record = record_at(row, *place)?;
                Some(record.records.column(name)?.cell(record.row).into())
            }
        }
    }
}

fn record_at(row: &[Value], place: usize) -> Option<&Record> {
    if let Value::Word(label) = row.get(place)? { label.record.as_deref() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::records::films;
    use crate::model::{Label, WordId};
    use crate::report::{OutputFormat, Printer};

    fn printed(fields: &[&str], format: OutputFormat) -> Result<String> {
        let words = films().words;
        let labels: Vec<Label> = [3, 4].map(|row| words.label(WordId(row))).into();
        let report = Report::of(["word", "rating"], &labels, |label| [label.into(), 0.5.into()]);
        let fields: Vec<String> = fields.iter().map(ToString::to_string).collect();
        let mut out = Vec::new();
        Printer::new(&mut out, format, 80).print(&report.with_records(&fields)?, &[])?;
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn rows_gain_their_ids_and_the_fields_that_are_named() {
        assert_eq!(
            printed(&[], OutputFormat::Tsv).unwrap(),
            "word\trating\tid\nHamlet\t0.5\th 00\n=1+1\\nto be\t0.5\t12\n"
        );
        assert_eq!(
            printed(&["Year", "source", "rating", "title"], OutputFormat::Csv).unwrap(),
            "word,rating,id,year,meta.source,field_rating,title\nHamlet,0.5,h 00,,imdb,6,Hamlet\n\
             \"'=1+1\nto be\",0.5,12,-44,Wiki,1,\"'=1+1\nto be\"\n"
        );
    }

    #[test]
    fn an_unknown_field_is_refused_with_the_choices() {
        let error = printed(&["yaer"], OutputFormat::Tsv).unwrap_err().to_string();
        assert!(error.contains("`yaer`") && error.contains("title, year, meta.source"), "{error}");
    }
}
