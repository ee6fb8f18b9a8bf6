//! How many rows have each value of a column.

mod grouping;

use hashbrown::HashMap;

use self::grouping::Grouping;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Cell, Column, WordId};
use crate::syntax::condition::{self, Condition};
use crate::text;

/// What the missing value is called.
pub const NO_VALUE: &str = "[no value]";

/// Rows counted between checks for cancellation.
const BLOCK: usize = 1 << 16;

/// A value of a column, or several that are counted as one.
#[derive(Clone, Debug, PartialEq)]
pub enum Group {
    /// One value, or the lack of any.
    Value(Cell<'static>),
    /// The numbers from one up to but not including another. An end that is `None` is open.
    Range(Option<Cell<'static>>, Option<Cell<'static>>),
    /// The dates that start with a year, a month or a day.
    Period(String),
    /// NaN.
    NotANumber,
}

impl Group {
    /// What to call it, not escaped. The missing value has no name.
    pub fn name(&self) -> Option<String> {
        Some(match self {
            Self::Value(Cell::Missing) => return None,
            Self::Value(cell) => cell.to_string(),
            Self::Range(Some(Cell::Whole(from)), Some(Cell::Whole(to))) if from + 1 == *to => from.to_string(),
            Self::Range(Some(Cell::Whole(from)), Some(Cell::Whole(to))) => format!("{from} to {}", to - 1),
            Self::Range(Some(from), Some(to)) => format!("{from} to <{to}"),
            Self::Range(Some(from), None) => format!("{from} and up"),
            Self::Range(None, to) => format!("below {}", to.as_ref().unwrap_or(&Cell::Number(f64::INFINITY))),
            Self::Period(period) => period.clone(),
            Self::NotANumber => "NaN".into(),
        })
    }

    /// The condition that picks its rows, as text. `name` is its column's, as a condition has it.
    pub fn clause(&self, name: &str) -> String {
        match self {
            Self::Value(Cell::Missing) => format!("{name} is null"),
            Self::Value(cell) => format!("{name} = {}", condition::literal(cell)),
            Self::Range(from, to) => {
                let from = from.iter().map(|from| format!("{name} >= {from}"));
                from.chain(to.iter().map(|to| format!("{name} < {to}"))).collect::<Vec<_>>().join(" and ")
            }
            Self::Period(period) => format!("{name} like '{period}%'"),
            Self::NotANumber => format!("{name} is not null and ({name} = {name}) is not true"),
        }
    }
}

/// The condition that a row is in any of some groups of a column.
pub fn any_of(column: &str, groups: &[Group]) -> Result<Condition> {
    let name = condition::name(column);
    let is_listable = |group: &&Group| matches!(group, Group::Value(cell) if *cell != Cell::Missing);
    let is_list = groups.iter().filter(is_listable).count() > 1;
    let (mut listed, mut clauses) = (Vec::new(), Vec::new());
    for group in groups {
        match group {
            Group::Value(cell) if is_list && is_listable(&group) => listed.push(condition::literal(cell)),
            _ => clauses.push(group.clause(&name)),
        }
    }
    let list = is_list.then(|| format!("{name} in ({})", listed.join(", ")));
    list.into_iter().chain(clauses).collect::<Vec<_>>().join(" or ").parse()
}

/// A column's values, counted.
#[derive(Clone)]
pub struct ValueCounts {
    /// The column.
    pub column: Column,
    /// Numbers and dates in their order, and other values with the commonest first. The missing value is last.
    pub groups: Vec<(Group, usize)>,
    /// How many groups there are, listed or not.
    pub total: usize,
}

impl ValueCounts {
    /// Counts a column over some rows, and keeps `k` of its texts. The ranges are those of the whole column, so that
    /// they stay the same under any filter.
    pub fn of(column: &Column, rows: &[WordId], k: usize, job: &Job) -> Result<Self> {
        let grouping = Grouping::of(column);
        let mut counts = HashMap::new();
        for block in rows.chunks(BLOCK) {
            job.check()?;
            for &id in block {
                *counts.entry(grouping.key(id)).or_insert(0) += 1;
            }
        }
        let missing = counts.remove(&None).map(|count| (Group::Value(Cell::Missing), count));
        let mut counts: Vec<_> = counts.into_iter().filter_map(|(key, count)| Some((key?, count))).collect();
        let total = counts.len() + usize::from(missing.is_some());
        if grouping.is_ordered() {
            counts.sort_unstable();
        } else {
            let commonest_first = |a: &(_, usize), b: &(_, usize)| b.1.cmp(&a.1).then_with(|| Ord::cmp(&a.0, &b.0));
            if k < counts.len() {
                counts.select_nth_unstable_by(k, commonest_first);
                counts.truncate(k);
            }
            counts.sort_unstable_by(commonest_first);
        }
        let groups = counts.into_iter().map(|(key, count)| (grouping.group(key), count)).chain(missing).collect();
        Ok(Self { column: column.clone(), groups, total })
    }

    /// Each group's name and count, and then how many of the `rows` that were counted have other values.
    pub fn tally(&self, rows: usize) -> Vec<(String, usize)> {
        let named = |(group, count): &(Group, usize)| (group.name().unwrap_or(NO_VALUE.into()), *count);
        let mut tally: Vec<_> = self.groups.iter().map(named).collect();
        let others = self.total - self.groups.len();
        let rest = rows - tally.iter().map(|(_, count)| count).sum::<usize>();
        tally.extend((others > 0).then(|| (format!("[{}]", text::plural(others, "other value")), rest)));
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ColumnBuilder, Naming, Records, Vocabulary};

    /// Each group's name and count. It fails unless each group's condition picks just the rows that were counted.
    fn counted(cells: impl IntoIterator<Item = Cell<'static>>) -> String {
        let mut column = ColumnBuilder::new("my column");
        cells.into_iter().for_each(|cell| column.push(&cell));
        let column = column.finish();
        let records = Records::new("id", Naming::Ids, vec![column.clone()]).unwrap();
        let words = (0..column.len()).map(|row| row.to_string()).collect::<Vocabulary>().with_records(records);
        let counts = ValueCounts::of(&column, &words.ids().collect::<Vec<_>>(), 99, &Job::default()).unwrap();
        let picked = |groups: &[Group]| any_of("my column", groups).unwrap().bind(&words).unwrap().rows(&words).len();
        for (group, count) in &counts.groups {
            assert_eq!(picked(std::slice::from_ref(group)), *count, "{group:?}");
        }
        assert_eq!(picked(&counts.groups.iter().map(|(group, _)| group.clone()).collect::<Vec<_>>()), column.len());
        let entry = |(group, count): &(Group, usize)| format!("{}: {count}", group.name().unwrap_or_default());
        counts.groups.iter().map(entry).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn texts_go_by_count_and_a_few_numbers_by_size() {
        assert_eq!(counted(["b".into(), Cell::Missing, "it's".into(), "it's".into()]), "it's: 2, b: 1, : 1");
        assert_eq!(counted([3, -1, 3].map(Cell::Whole)), "-1: 1, 3: 2");
        assert_eq!(counted([0.5, -0.0, 0.0].map(Cell::Number)), "0: 2, 0.5: 1");
        assert_eq!(counted([true, false, true].map(Cell::Flag)), "false: 1, true: 2");
    }

    #[test]
    fn many_numbers_fall_in_round_ranges() {
        assert!(counted((1948..=2020).map(Cell::Whole)).starts_with("below 1950: 2, 1950 to 1959: 10, 1960 to 1969"));
        let tenths = counted((0..=100).map(|step| Cell::Number(f64::from(step) / 100.0)));
        assert!(tenths.contains("0.2 to <0.3: 10, 0.3 to <0.4: 10") && tenths.ends_with("1 and up: 1"), "{tenths}");
    }

    #[test]
    fn a_long_tail_gets_ranges_that_widen() {
        let views = counted((1..=1000).map(|rank| Cell::Whole(1_000_000 / (rank * rank))));
        assert!(views.contains("10 to 99: 216, 100 to 999: 69"), "{views}");
    }

    #[test]
    fn many_dates_fall_in_months() {
        let dates =
            (1..=5).flat_map(|month| (10..20).map(move |day| Cell::Text(format!("2020-0{month}-{day}").into())));
        assert!(counted(dates).starts_with("2020-01: 10, 2020-02: 10"));
    }

    #[test]
    fn every_row_is_in_one_group_whatever_the_numbers() {
        counted([f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(Cell::Number));
        counted((0..50).map(|step| Cell::Number(f64::MAX / 25.0 * f64::from(step - 25))));
        counted((0..50).map(|step| Cell::Number(f64::from(step) * 5e-324)));
        counted((0..50).map(|step| Cell::Whole(i64::MAX - step)));
        counted((0..50).map(|step| Cell::Whole(1_700_000_000_000_000_000 + step * 101)));
    }
}
