//! Writing a model as a table: its ids, its columns and its vectors.

pub mod lines;
pub mod parquet;

use hashbrown::HashSet;

use super::ids::IdColumn;
use super::roles::{Named, Roles};
use super::table::{Declared, Headings, Places, Table, fresh_name};
use crate::model::{Cells, Column, Model, Naming, Vectors, Vocabulary, WordId};

/// The setting of a collection's provenance that names the column that its vectors were in.
pub const VECTOR_COLUMN: &str = "vector_column";

/// What a writer of tables is given.
pub struct Output<'a> {
    /// The ids, and then the others.
    pub columns: Vec<Column>,
    pub vector_name: String,
    pub vectors: &'a Vectors,
    declared: Declared,
}

impl<'a> Output<'a> {
    pub fn of(model: &Model, vectors: &'a Vectors) -> Self {
        let words = &model.words;
        let records = words.records();
        let others = records.map_or(&[][..], |records| records.columns());
        let mut names: HashSet<String> = others.iter().map(|column| column.name().into()).collect();
        let id = fresh_name(records.map_or("word", |records| records.id_name()), &mut names);
        let text = records.and_then(|records| records.text_column()).map(|column| column.name().into());
        let are_words = records.is_none_or(|records| records.naming() == Naming::Words);
        Self {
            columns: Column::new(&id, ids(words), None).into_iter().chain(others.iter().cloned()).collect(),
            vector_name: fresh_name(model.provenance.setting(VECTOR_COLUMN).unwrap_or("vector"), &mut names),
            vectors,
            declared: Declared { id, text, words: are_words },
        }
    }

    /// The options that a file which cannot declare its ids and its text needs, to be read with the same ones.
    pub fn note_on_reading(&self) -> Option<String> {
        let fields = self.columns.iter().cloned().map(Into::into).collect();
        let table = Table::new(fields, self.vectors.len(), Places::Files(Vec::new()), Headings::Columns);
        let Declared { id, text, .. } = &self.declared;
        let is_same =
            |roles: Roles| roles.id == IdColumn::At(0) && roles.text.map(|text| table.name(text)) == text.as_deref();
        if Roles::of(&table, Named::default()).is_ok_and(is_same) {
            return None;
        }
        let options = ["--id", id, "--text", text.as_ref().unwrap_or(id)];
        Some(format!("to read the same ids and texts from it, add {}", shlex::try_join(options).ok()?))
    }
}

fn ids(words: &Vocabulary) -> Cells {
    let whole = |id: WordId| str::from_utf8(words.bytes(id)).ok()?.parse::<i64>().ok();
    let are_whole = words.records().is_some_and(|records| records.has_whole_ids());
    match are_whole.then(|| words.ids().map(whole).collect::<Option<Vec<_>>>()).flatten() {
        Some(numbers) => Cells::Wholes(numbers.into()),
        None => Cells::Texts(words.ids().map(|id| words.bytes(id)).collect()),
    }
}
