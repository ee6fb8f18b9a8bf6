//! The rows of a bare matrix as a collection: by their numbers, by ids, by labels that are no words, or by a table.

use super::ids::IdColumn;
use super::json::document;
use super::roles::{Named, Roles};
use super::side_table;
use super::table::{Headings, Places, Table};
use crate::error::Result;
use crate::formats::options::ReadOptions;
use crate::formats::vocab::label_lines;
use crate::formats::vocab::labels::{Labels, mismatch};
use crate::input::{Head, Source, is_binary};
use crate::job::Job;
use crate::model::{Cells, Column};

fn table_of(columns: Vec<Column>, rows: usize, source: &Source) -> Table {
    let places = Places::Files(vec![(source.to_string(), rows)]);
    Table::new(columns.into_iter().map(Into::into).collect(), rows, places, Headings::Columns)
}

/// Rows that have nothing but their numbers.
pub fn numbered(rows: usize, source: &Source) -> Result<Labels> {
    let table = table_of(Vec::new(), rows, source);
    Ok(Roles::of_collection(&table, Named::default())?.into_vocabulary(&table).into())
}

/// Rows that have whole numbers as ids.
pub fn with_ids(ids: Vec<i64>, source: &Source) -> Result<Labels> {
    let rows = ids.len();
    let table = table_of(Vec::from_iter(Column::new("id", Cells::Wholes(ids.into()), None)), rows, source);
    let roles = Roles::of_collection(&table, Named { id: Some(IdColumn::At(0)), text: None });
    let roles = roles.map_err(|error| error.hint("add each vector once, under an id of its own"))?;
    Ok(roles.into_vocabulary(&table).into())
}

/// A list of labels as it is if they are words, or else as the texts of numbered rows, so that none is left out.
pub fn of_labels(labels: Labels, source: &Source) -> Result<Labels> {
    if labels.frequencies.is_some() {
        return Ok(labels);
    }
    let name = source.file_name().to_lowercase();
    let heading = if name.contains("vocab") || name.contains("word") { "word" } else { "label" };
    let texts = Column::new(heading, Cells::Texts(labels.words.iter().collect()), None);
    let mut table = table_of(Vec::from_iter(texts), labels.words.len(), source);
    table.headings = Headings::None;
    let roles = Roles::of(&table, Named { id: None, text: Some(0) })?;
    if roles.are_words {
        return Ok(labels);
    }
    let mut rows = Labels::from(roles.into_vocabulary(&table));
    rows.notes = labels.notes;
    rows.notes.push("the labels are long or repeated, so the rows' numbers are their ids".into());
    Ok(rows)
}

/// The rows of a table with a header, if a file of words is one and has a row for each of the matrix's.
pub fn of_table(source: &Source, rows: usize, options: &ReadOptions, job: &Job) -> Result<Option<Labels>> {
    let head = Head::of(source, options.encoding)?;
    // Any other JSON document is a vocabulary.
    let lists_objects = head.text.iter().filter(|byte| !byte.is_ascii_whitespace()).take(2).eq(b"[{");
    if document::is_document(&head) && !lists_objects {
        return Ok(None);
    }
    let is_structured = side_table::is_structured(&head);
    let is_csv = source.file_name().to_lowercase().ends_with(".csv");
    let has_cells = head.lines().next().is_some_and(|(_, line)| line.iter().any(|byte| b"\t,;".contains(byte)));
    if !is_structured && (is_binary(&head.text) || !(is_csv || has_cells)) {
        return Ok(None);
    }
    let table = match side_table::read(source, Some(rows), options, job) {
        Ok(table) if is_structured && table.len() != rows => {
            return Err(mismatch(table.len(), rows).hint("it needs a row for each vector"));
        }
        Ok(table) if table.len() == rows && table.headings != Headings::None => table,
        Err(error) if is_structured => return Err(error),
        _ => return job.check().map(|()| None),
    };
    let roles = Roles::of_every_row(&table, Named::of(&table, options)?)?;
    if roles.are_words
        && let Some(place) = (0..table.fields.len()).find(|&place| gives_another_order(table.column(place)))
    {
        return Err(label_lines::out_of_order(&table.describe(place)));
    }
    let note = format!("read {}", roles.describe(&table).join(" and "));
    let mut labels = Labels::from(roles.into_vocabulary(&table));
    labels.notes.extend((table.fields.len() > 1).then_some(note));
    labels.notes.extend(table.notes);
    Ok(Some(labels))
}

/// Whether a column is named as ids are, and has every row's number once but not in order.
fn gives_another_order(column: &Column) -> bool {
    let Cells::Wholes(numbers) = column.cells() else { return false };
    let places = || label_lines::places(&numbers.iter().map(|&number| number as u64).collect::<Vec<_>>());
    label_lines::is_id_name(column.name().as_bytes()) && places().is_some_and(|places| !places.is_sorted())
}
