//! A table that is read for its columns alone: texts to embed, queries, or what is known of a model's rows.

use std::path::Path;

use super::arrow::folder::Shards;
use super::arrow::{ipc, parquet};
use super::ids::IdColumn;
use super::json::{document, lines};
use super::labels::text_column;
use super::roles::{Named, Roles};
use super::table::Table;
use super::{delimited, headings};
use crate::error::{At, Error, Result};
use crate::formats::format::has_extension;
use crate::formats::options::ReadOptions;
use crate::formats::reading::Reading;
use crate::input::{self, Head, Source, is_binary};
use crate::job::Job;
use crate::model::Vocabulary;
use crate::text;

/// The rows of a table of texts, as a collection that has no vectors yet.
///
/// The table is CSV, TSV, JSON Lines, JSON, Parquet or Arrow, or a folder of shards. `options` may name its id and
/// its text; rows with no id are numbered. Notes on how it was read are left with the job.
pub fn read_table(path: &Path, options: &ReadOptions, job: &Job) -> Result<Vocabulary> {
    rows_with_text(&open(path, None, options, job)?, options, job).at(path.display())
}

/// The same for a file or a pipe that is already open.
pub fn read_table_source(source: &Source, options: &ReadOptions, job: &Job) -> Result<Vocabulary> {
    rows_with_text(&read(source, None, options, job).at(source)?, options, job).at(source)
}

/// Whether a file is a table by its content or its name, and not lines of text.
pub fn is_table(source: &Source, options: &ReadOptions) -> Result<bool> {
    let head = Head::of(source, options.encoding).at(source)?;
    let name = source.file_name();
    let name = Path::new(&name);
    let inner = if input::is_named_as_compressed(name) { name.with_extension("") } else { name.into() };
    let heads_text = head.lines().next().is_some_and(|(_, line)| {
        let cells: Vec<_> = line.split(|byte| b"\t,;".contains(byte)).map(text::from_bytes).collect();
        cells.len() > 1 && cells.iter().any(|cell| cell.trim_matches('"') == headings::TEXT[0])
    });
    Ok(is_structured(&head) || has_extension(&inner, &["csv", "tsv"]) || heads_text || options.text.is_some())
}

/// Whether a file is a table in a format that says so itself.
pub fn is_structured(head: &Head) -> bool {
    parquet::has_signature(head) || ipc::has_signature(head) || lines::has_objects(head) || document::is_document(head)
}

fn rows_with_text(table: &Table, options: &ReadOptions, job: &Job) -> Result<Vocabulary> {
    let mut named = Named::of(table, &ReadOptions { meta: None, ..options.clone() })?;
    let declared = || table.find(table.declared.as_ref()?.text.as_ref()?);
    named.text = named.text.or_else(declared).or_else(|| text_column(table, named.id.and_then(IdColumn::place)));
    let roles = Roles::of_collection(table, named)?;
    if named.text.is_none() {
        let names = table.names().collect::<Vec<_>>().join(", ");
        return Err(Error::new("it is not plain which column of this table holds the text")
            .hint(format!("name it with --text; the columns are {}", text::truncate(&names, 300))));
    }
    job.note(format!("read {}", roles.describe(table).join(" and ")));
    table.notes.iter().for_each(|note| job.note(note));
    Ok(roles.into_vocabulary(table))
}

/// The table in a file or a folder. `rows` is how many it should have, if that is known.
pub fn open(path: &Path, rows: Option<usize>, options: &ReadOptions, job: &Job) -> Result<Table> {
    if !input::is_stdin(path)
        && path.is_dir()
        && let Some(shards) = Shards::in_folder(path, options, job)?
    {
        return shards.read_table(options, job).at(path.display());
    }
    let source = Source::named(path, job)?;
    read(&source, rows, options, job).at(&source)
}

pub fn read(source: &Source, rows: Option<usize>, options: &ReadOptions, job: &Job) -> Result<Table> {
    let head = &Head::of(source, options.encoding)?;
    let reading = &Reading { source, head, members: &[], options, job };
    let table = if parquet::has_signature(head) {
        parquet::read_table(&[source.clone().into()], options, job)
    } else if ipc::has_signature(head) {
        ipc::read_table(&[source.clone().into()], options, job)
    } else if lines::has_objects(head)
        && !(document::is_document(head) && has_extension(source.file_name().as_ref(), &["json"]))
    {
        lines::read_table(reading)
    } else if document::is_document(head) {
        document::read_table(reading)
    } else if is_binary(&head.text) || head.bytes.starts_with(&[0x80]) {
        Err(Error::new("this is not a table").hint("save it as CSV, TSV, JSON Lines, Parquet or Arrow"))
    } else {
        delimited::read(reading, rows)
    }?;
    if table.len() == 0 {
        return Err(Error::new("the table has no rows").hint("check that it was written to its end"));
    }
    Ok(table)
}
