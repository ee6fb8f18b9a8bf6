//! Periods and groups from a column of a table of documents.

use std::collections::BTreeMap;

use super::{Amount, Division, Period, too_few};
use crate::corpus::blocks::blocks;
use crate::corpus::years;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::model::{Design, RowChoice, Rows};
use crate::text;

/// The most groups. A column with more values is one of names or ids.
const MOST_GROUPS: usize = 100;

/// The most bytes in a group's name, which is also that of its file.
const LONGEST_NAME: usize = 100;

/// The rows that have one value in the column, in any letter case.
struct Value {
    /// As the first of them spells it.
    name: String,
    amount: Amount,
}

/// A period for each span of years if the column mostly holds dates, and otherwise a group for each of its values.
/// There are at least two.
pub fn periods_by_column(
    sources: &[Source],
    column: &str,
    design: &Design,
    division: &Division,
    job: &Job,
) -> Result<Vec<Period>> {
    let mut values = values(sources, column, design, job)?;
    if let Some(empty) = values.remove("") {
        note_left_out(empty.amount.texts, &format!("with no {column}"), job);
    }
    let mut years = BTreeMap::<u32, Amount>::new();
    let mut undated = Vec::new();
    for value in values.values() {
        match years::of_date(&value.name) {
            Some(year) => *years.entry(year).or_default() += value.amount,
            None => undated.push(value),
        }
    }
    let rows_undated: usize = undated.iter().map(|value| value.amount.texts).sum();
    let is_dated = years.values().map(|amount| amount.texts).sum::<usize>() > rows_undated;
    let period = |name: String, rows: Rows, amount: Amount, is_group: bool| {
        let rows = Some(RowChoice { column: column.into(), rows });
        Period { name, is_group, sources: sources.into(), rows, amount }
    };

    let periods: Vec<Period> = if is_dated && (years.len() > 1 || *division != Division::Natural) {
        if let Some(first) = undated.first() {
            note_left_out(rows_undated, &format!("whose {column} is not a date, such as `{}`", first.name), job);
        }
        let spans = division.periods(&years, job);
        let start = spans.first().map_or(u32::MAX, |span| span.first);
        note_left_out(years.range(..start).map(|(_, amount)| amount.texts).sum(), "from before the first period", job);
        let rows = |span: &super::Years| Rows::Years { first: span.first, last: span.last };
        spans.iter().map(|span| period(span.name(), rows(span), span.amount, false)).collect()
    } else {
        check_groups(&values, column, division)?;
        let mut groups: Vec<Value> = values.into_values().collect();
        groups.sort_by_cached_key(|group| text::natural_key(&group.name));
        // The months of one year are in order of time, if they are written with the year first.
        let is_group =
            !is_dated || !groups.iter().all(|group| group.name.bytes().take(4).all(|byte| byte.is_ascii_digit()));
        groups
            .into_iter()
            .map(|group| period(group.name.clone(), Rows::Group(group.name), group.amount, is_group))
            .collect()
    };
    match too_few(&periods) {
        Some(message) => Err(Error::new(message).hint("choose another column, or another division of the years")),
        None => Ok(periods),
    }
}

/// The column's values, by their lower case.
fn values(sources: &[Source], column: &str, design: &Design, job: &Job) -> Result<BTreeMap<String, Value>> {
    let design = Design { rows: Some(RowChoice { column: column.into(), rows: Rows::All }), ..design.clone() };
    let mut values = BTreeMap::<String, Value>::new();
    let mut last_row = None;
    for block in blocks(sources, &design, "reading the table", job)? {
        let block = block?;
        for passage in block.passages() {
            let Some(row) = passage.row else { continue };
            let name = row.group.as_deref().unwrap_or_default();
            if name.len() > LONGEST_NAME {
                let error = Error::new(format!("this row's {column} is too long to be a date or the name of a group"));
                return Err(error.at_line(&sources[block.source], passage.line).hint("choose another column for --by"));
            }
            let value = values
                .entry(name.to_lowercase())
                .or_insert_with(|| Value { name: name.into(), amount: Amount::default() });
            let is_new = last_row.replace((block.source, row.number)) != Some((block.source, row.number));
            value.amount += Amount { texts: is_new.into(), bytes: passage.text.len() as u64 };
        }
    }
    Ok(values)
}

fn check_groups(values: &BTreeMap<String, Value>, column: &str, division: &Division) -> Result<()> {
    if let Some(first) = values.values().next().filter(|_| *division != Division::Natural) {
        return Err(Error::new(format!("{column} holds values such as `{}`, and not years", first.name))
            .hint("leave out --from, --every and --periods for a model of each value"));
    }
    if values.len() > MOST_GROUPS {
        let error = Error::new(format!("{column} has {}", text::plural(values.len(), "different value")));
        return Err(error.hint(format!("choose a column with dates, or with at most {MOST_GROUPS} values")));
    }
    Ok(())
}

fn note_left_out(rows: usize, reason: &str, job: &Job) {
    if rows > 0 {
        job.note(format!("left out {} {reason}", text::plural(rows, "row")));
    }
}
