//! `--meta`: a table's columns, joined to a model's rows by id or in order.

use std::sync::Arc;

use hashbrown::HashSet;

use super::headings::{self, ROW};
use super::ids::{IdColumn, need_keys};
use super::labels::text_column;
use super::roles::{Named, Roles};
use super::side_table;
use super::table::{Field, Table, bytes, fresh_name};
use crate::error::{At, Error, Result};
use crate::formats::options::ReadOptions;
use crate::formats::text::number::excerpt;
use crate::job::Job;
use crate::model::{Cell, Column, ColumnBuilder, ColumnKind, Model, Naming, Records, Vocabulary, WordId, find_column};
use crate::text;

/// A model with the columns of the table that `--meta` names, if it names one. Notes are left with the job.
pub fn join_meta(model: Model, options: &ReadOptions, job: &Job) -> Result<Model> {
    let Some(path) = &options.meta else { return Ok(model) };
    let words = &*model.words;
    let own_options = ReadOptions { member: None, ..options.clone() };
    let table = side_table::open(path, Some(words.len()), &own_options, job)?;
    let join = Join { words, table: &table, options, job };
    if words.scheme().is_tokenizer() && !join.is_about_tokens() {
        return Ok(model);
    }
    options.meta();
    let joined = join.vocabulary().at(path.display())?;
    table.notes.iter().for_each(|note| job.note(note));
    Ok(Model { words: Arc::new(joined), ..model })
}

struct Join<'a> {
    words: &'a Vocabulary,
    table: &'a Table,
    options: &'a ReadOptions,
    job: &'a Job,
}

impl Join<'_> {
    /// An encoder may be open beside the model that the table is for, and some of its tokens look like ids.
    fn is_about_tokens(&self) -> bool {
        self.table.len() == self.words.len() || self.table.names().any(|name| headings::is_among(name, &headings::WORD))
    }

    fn own_columns(&self) -> &[Column] {
        self.words.records().map_or(&[], |records| records.columns())
    }

    /// The table's column that an option names. It is no error if the model has that column instead.
    fn named(&self, name: Option<&str>) -> Result<Option<usize>> {
        let Some(name) = name else { return Ok(None) };
        let is_own = self
            .words
            .records()
            .is_some_and(|own| own.column(name).is_some() || find_column(name, [own.id_name()]).is_some());
        match self.table.find(name) {
            None if !is_own && name != ROW => Err(self.table.unknown(name)),
            place => Ok(place),
        }
    }

    fn vocabulary(&self) -> Result<Vocabulary> {
        let id = self.named(self.options.id())?;
        let text = self.named(self.options.text())?;
        let is_in_order = id.is_none() && self.options.id() == Some(ROW);
        if self.words.records().is_some_and(|records| records.is_numbered()) {
            return self.name_rows(id.map(IdColumn::At).or(is_in_order.then_some(IdColumn::Rows)), text);
        }
        let key = if id.is_some() || is_in_order { id } else { self.key_column()? };
        let rows = match key {
            Some(key) => self.by_id(key)?,
            None => self.in_order()?.into_iter().map(Some).collect(),
        };
        Ok(self.add_columns(&rows, key, text))
    }

    /// The column that has the most of the model's ids, among those that could be ids.
    fn key_column(&self) -> Result<Option<usize>> {
        let table = self.table;
        let own_name = self.words.records().map(|records| records.id_name());
        let is_named = |&place: &usize| {
            let name = table.name(place);
            Some(name) == own_name || headings::may_be_id(name) || headings::is_among(name, &headings::WORD)
        };
        let matches = |place: usize| {
            let column = table.as_text(place);
            table.rows().filter_map(|row| self.words.get(bytes(&column, row))).collect::<HashSet<_>>().len()
        };
        let enough = self.words.len().min(table.len()).div_ceil(2);
        let likely = (0..table.fields.len())
            .filter(|&place| is_named(&place) || place == 0 || table.column(place).kind() == ColumnKind::Text);
        let counted = likely.map(|place| (matches(place), is_named(&place), place)).rev();
        let best = counted
            .filter(|&(count, is_named, _)| count >= if is_named { 1 } else { enough })
            .max_by_key(|&(count, is_named, _)| (count, is_named));
        match (best, (0..table.fields.len()).find(is_named)) {
            (Some((_, _, place)), _) => Ok(Some(place)),
            (None, Some(place)) => Err(self.no_match(place)),
            (None, None) => Ok(None),
        }
    }

    fn no_match(&self, key: usize) -> Error {
        let example = excerpt(self.words.bytes(WordId(0)));
        let names = self.table.names().collect::<Vec<_>>().join(", ");
        Error::new(format!("{} has none of the model's ids, such as {example}", self.table.describe(key))).hint(
            format!(
                "name another with --id; the columns are {}\nto join the rows in order, use --id {ROW}",
                text::truncate(&names, 300)
            ),
        )
    }

    /// For each of the model's rows, the table's that has its id.
    fn by_id(&self, key: usize) -> Result<Vec<Option<WordId>>> {
        let keys = need_keys(self.table, key)?;
        let rows: Vec<Option<WordId>> = self.words.ids().map(|id| keys.get(self.words.bytes(id))).collect();
        let joined = rows.iter().flatten().count();
        if joined == 0 {
            return Err(self.no_match(key));
        }
        let all = text::plural(rows.len(), self.words.noun());
        let mut note = format!("joined the table by {}", self.table.describe(key));
        if let Some(lacking) = rows.iter().position(Option::is_none) {
            let example = excerpt(self.words.bytes(WordId::from_row(lacking)));
            note += &format!("; it has {} of the model's {all}, and not {example}", text::thousands(joined));
        }
        if joined < keys.len() {
            note += &format!("; left out {} of it that the model lacks", text::plural(keys.len() - joined, "row"));
        }
        self.job.note(note);
        Ok(rows)
    }

    /// The table's rows, if there is one for each of the model's.
    fn in_order(&self) -> Result<Vec<WordId>> {
        let rows = self.words.len();
        let is_cut_short = self.options.first == Some(rows) && self.table.len() > rows;
        if self.table.len() != rows && !is_cut_short {
            let table = text::plural(self.table.len(), "row");
            let error = Error::new(format!("the table has {table}, but the model has {}", text::thousands(rows)));
            return Err(error.hint("a table that is joined in order needs a header, and a row for each vector"));
        }
        self.job.note("joined the table in order");
        Ok(self.words.ids().collect())
    }

    /// For rows that have only numbers, the table's rows of those numbers. There are gaps where a row had no vector.
    fn by_number(&self) -> Result<Vec<WordId>> {
        let number = |id| str::from_utf8(self.words.bytes(id)).ok()?.parse().ok().map(WordId);
        let rows: Option<Vec<WordId>> = self.words.ids().map(number).collect();
        let fits = |rows: &Vec<WordId>| {
            let last = rows.iter().max().map_or(0, |last| last.row());
            rows.len() <= last && last < self.table.len()
        };
        match rows.filter(fits) {
            Some(rows) => {
                self.job.note("joined the table by the rows' numbers");
                Ok(rows)
            }
            None => self.in_order(),
        }
    }

    /// The rows of a model that has no ids, named by the table as if it had been in the same file.
    fn name_rows(&self, id: Option<IdColumn>, text: Option<usize>) -> Result<Vocabulary> {
        let rows = self.by_number()?;
        let mut table = if rows.len() == self.table.len() { self.table.clone() } else { self.table.select(&rows) };
        let own_text = self.words.records().and_then(|records| records.text_column()).map(Column::name);
        let mut names: HashSet<String> = self.own_columns().iter().map(|column| column.name().into()).collect();
        for field in &mut table.fields {
            field.column = apart(field.column.clone(), &mut names);
        }
        table.fields.extend(self.own_columns().iter().cloned().map(Field::from));
        let text = text.or_else(|| table.find(own_text?));
        let roles = Roles::of_every_row(&table, Named { id, text })?;
        self.job.note(format!("read {}", roles.describe(&table).join(" and ")));
        Ok(roles.into_vocabulary(&table))
    }

    /// The model's own rows, with the columns of the table's that go with them.
    fn add_columns(&self, rows: &[Option<WordId>], key: Option<usize>, text: Option<usize>) -> Vocabulary {
        let table = self.table;
        let own = self.words.records();
        let mut naming = own.map_or(Naming::Words, |records| records.naming());
        // A file of words may hold nodes or products, whose table calls them ids.
        let are_ids = key.is_some_and(|key| headings::may_be_id(table.name(key)));
        let wants_text = naming == Naming::Ids || (naming == Naming::Words && are_ids);
        let text = text.or_else(|| text_column(table, key).filter(|_| wants_text));

        let mut columns = self.own_columns().to_vec();
        let mut names: HashSet<String> = columns.iter().map(|column| column.name().into()).collect();
        for place in (0..table.fields.len()).filter(|&place| Some(place) != key) {
            let column = if Some(place) == text { table.as_text(place) } else { table.column(place).clone() };
            if Some(place) == text {
                naming = Naming::Text(columns.len());
                self.job.note(format!("read texts from {}", table.describe(place)));
            }
            columns.push(apart(gather(&column, rows), &mut names));
        }
        let id_name = own.map(|records| records.id_name()).or(key.map(|key| table.name(key))).unwrap_or("word");
        let are_whole = own.map_or_else(
            || key.is_some_and(|key| table.is_whole(key)) && rows.iter().all(Option::is_some),
            |records| records.has_whole_ids(),
        );
        let records = Records::new(id_name, naming, columns).expect("the columns have one length and their own names");
        self.words.clone().with_records(records.with_whole_ids(are_whole))
    }
}

/// A column under its own name or, if the model has one of that name, under `meta.` and it.
fn apart(column: Column, taken: &mut HashSet<String>) -> Column {
    let name = if taken.contains(column.name()) { format!("meta.{}", column.name()) } else { column.name().into() };
    column.named(fresh_name(&name, taken))
}

fn gather(column: &Column, rows: &[Option<WordId>]) -> Column {
    let mut gathered = ColumnBuilder::new(column.name());
    for row in rows {
        gathered.push(&row.map_or(Cell::Missing, |row| column.cell(row)));
    }
    gathered.finish()
}
