//! Telling a benchmark's layout from its content, and finding the columns of a table.

use hashbrown::HashSet;

use super::header::Header;
use super::rows::{self, SEPARATORS};
use crate::input::sheet::{Separator, TITLE_LINES, TextRow, number};

/// Rows from the start that decide the layout.
const SAMPLE: usize = 200;

/// What the rows of a file are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BenchmarkLayout {
    /// A table whose header says what it holds.
    Headed { header: Header, line: u64 },
    /// SCWS: two words, their parts of speech, two passages with the word between `<b>` tags, and ratings.
    Passages,
    /// Two words and a rating, perhaps among other columns.
    Pairs,
    /// Four words.
    Analogies,
    /// BATS: a word and its counterparts, between slashes. Every two lines make an analogy.
    Relation,
    /// A prompt, the right choice and the wrong ones.
    Synonyms,
    /// A numbered prompt, then a lettered choice a line. The answers are in another file.
    Lettered,
}

impl BenchmarkLayout {
    /// The first separator under which a header names the columns, or one layout explains at least half the rows.
    pub fn detect(text: &str) -> Option<(Self, Separator)> {
        SEPARATORS.into_iter().find_map(|separator| {
            let rows = || rows::split(text, separator);
            if let Some((header, line)) =
                rows().take(TITLE_LINES + 1).find_map(|row| Some((Header::of(&row)?, row.line)))
            {
                return Some((Self::Headed { header, line }, separator));
            }
            let items = rows().filter(|row| !row.is_comment() && rows::section(row).is_none());
            let votes: Vec<Option<Self>> = items.take(SAMPLE).map(|row| Self::of(&row, separator)).collect();
            let count = |layout: &&Self| votes.iter().flatten().filter(|vote| vote == layout).count();
            let layout = votes.iter().flatten().max_by_key(count).filter(|layout| 2 * count(layout) >= votes.len())?;
            Some((layout.clone(), separator))
        })
    }

    fn of(row: &TextRow, separator: Separator) -> Option<Self> {
        let cells = row.unnumbered();
        let words = cells.iter().filter(|cell| number(cell).is_none()).count();
        let is_sentence =
            separator == Separator::Spaces && cells.last().is_some_and(|cell| cell.ends_with(['.', '?', '!', ',']));
        match (words, cells.len() - words) {
            _ if cells.iter().filter(|cell| cell.contains("<b>")).count() == 2 => Some(Self::Passages),
            _ if cells.len() == 2 && label(cells[0]).is_some() => Some(Self::Lettered),
            _ if is_sentence => None,
            (2..=5, 1..) => Some(Self::Pairs),
            (3.., 0) if separator == Separator::Bar => Some(Self::Synonyms),
            (2, 0) if !cells.iter().any(|cell| cell.contains(' ')) => Some(Self::Relation),
            (4, 0) => Some(Self::Analogies),
            (5, 0) => Some(Self::Synonyms),
            _ => None,
        }
    }
}

/// What stands before a word in the lettered layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemMarker {
    /// A question's number: `12.`
    Question,
    /// A choice's letter, counted from 0: `b.`
    Choice(usize),
}

/// Reads a cell as a label.
pub fn label(cell: &str) -> Option<ItemMarker> {
    match cell.trim_matches(['(', ')', '.', ':']).to_ascii_lowercase().as_bytes() {
        [] => None,
        [letter @ b'a'..=b'h'] => Some(ItemMarker::Choice(usize::from(letter - b'a'))),
        digits => digits.iter().all(u8::is_ascii_digit).then_some(ItemMarker::Question),
    }
}

/// Where a table of rated pairs has them.
pub struct PairColumns {
    pub first: usize,
    pub second: usize,
    pub rating: usize,
}

/// The columns of the two words and of the rating: those that the header names, or else the first two of words and
/// the first of numbers after them. SimLex-999 has a part of speech before its rating, and other numbers after it.
pub fn pair_columns(rows: &[TextRow]) -> Option<PairColumns> {
    let sample: Vec<&TextRow> = rows.iter().filter(|row| row.filled().len() > 2).take(SAMPLE).collect();
    let columns = 0..sample.iter().map(|row| row.cells.len()).max()?;
    let mostly = |fits: fn(&str) -> bool| -> Vec<usize> {
        let fitting = |column| sample.iter().filter(|row| row.cell(column).is_some_and(fits)).count();
        columns.clone().filter(|&column| 2 * fitting(column) >= sample.len()).collect()
    };
    let numbers = mostly(|cell| number(cell).is_some());
    let mut words = mostly(|cell| number(cell).is_none());
    words.retain(|column| !numbers.contains(column));
    let is_header = |row: &&&TextRow| row.cell(*numbers.last().unwrap_or(&0)).is_some() && !is_rated(row, &numbers);
    let headings = sample.iter().take_while(|row| !is_rated(row, &numbers)).filter(is_header).last();
    let headings = headings.map(|row| row.headings()).unwrap_or_default();
    let named = |columns: &[usize], names: &[&str]| -> Vec<usize> {
        let has = |column: usize, name: &str| headings.get(column).is_some_and(|heading| heading.contains(name));
        names.iter().flat_map(|name| columns.iter().copied().filter(move |&column| has(column, name))).collect()
    };

    let tags = named(&words, &["pos", "speech"]);
    words.retain(|column| !tags.contains(column));
    let (first, second) = match (&named(&words, &["word", "term"])[..], &words[..]) {
        (&[first, second], _) | (_, &[first, second, ..]) => (first, second),
        _ => return None,
    };
    let is_spread =
        |column: &usize| headings.get(*column).is_some_and(|name| name.starts_with("sd") || name.contains("std"));
    let ratings: Vec<usize> = numbers.iter().copied().filter(|column| !is_spread(column)).collect();
    let rating = named(&ratings, &["mean", "average", "avg", "sim", "gold", "score", "rating", "related", "human"]);
    let rating = rating.first().or_else(|| ratings.iter().find(|&&column| column > second))?;
    Some(PairColumns { first, second, rating: *rating })
}

/// Whether a row has a number in every column of numbers that it fills. A header may number its raters' columns.
fn is_rated(row: &TextRow, numbers: &[usize]) -> bool {
    numbers.iter().filter_map(|&column| row.cell(column)).all(|cell| number(cell).is_some())
}

/// Of five columns of words, the first or last if it takes so few values that it must name sections of analogies.
pub fn section_column(rows: &[TextRow]) -> Option<usize> {
    let values = |column: usize| {
        rows.iter().filter_map(|row| row.unnumbered().get(column).copied()).collect::<HashSet<_>>().len()
    };
    let is_five_wide = rows.last()?.unnumbered().len() == 5;
    [0, 4]
        .into_iter()
        .min_by_key(|&column| values(column))
        .filter(|&column| is_five_wide && values(column) * 10 <= rows.len())
}
