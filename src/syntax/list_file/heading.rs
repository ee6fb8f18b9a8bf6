//! Telling the title and heading of a list from its words. The user is told of every line that is taken for one.

use std::path::Path;

use super::is_number;
use crate::input::sheet::{TITLE_LINES, TextRow};
use crate::job::Job;

/// What a column of words is called, in the singular.
const WORD_COLUMNS: [&str; 10] =
    ["word", "term", "token", "lemma", "stopword", "wordlist", "occupation", "profession", "vocabulary", "attribute"];

/// The last line above a list's items.
pub struct Heading(TextRow);

impl Heading {
    /// Takes any title and heading off the top of some rows.
    pub fn take(rows: &mut Vec<TextRow>, path: &Path, job: &Job) -> Option<Self> {
        let lines = over_numbers(rows).or_else(|| named(rows, path)).or_else(|| set_apart(rows)).unwrap_or(0);
        let is_sheet =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv") || end.eq_ignore_ascii_case("tsv"));
        // A sheet usually has a heading, and one in lower case looks like any other word.
        if lines == 0 && is_sheet && rows.len() > 1 && !has_number(&rows[0]) {
            let first = rows[0].cells.join(" ");
            job.note(format!("{}: took `{first}` for an item; if it is a heading, put `# ` before it", path.display()));
        }
        let taken: Vec<TextRow> = rows.drain(..lines).collect();
        for row in &taken {
            note(row, path, job);
        }
        taken.into_iter().last().map(Self)
    }

    /// The one column that it names as that of the words, if a row has the same columns.
    pub fn word_column(&self, row: &TextRow) -> Option<usize> {
        let headings = self.0.headings();
        // A data frame leaves its column of row numbers without a heading.
        let unheaded = row.cells.len().checked_sub(headings.len())?;
        let mut columns = (0..headings.len()).filter(|&column| WORD_COLUMNS.contains(&singular(&headings[column])));
        let column = columns.next().filter(|_| columns.next().is_none())?;
        (unheaded == 0 || (unheaded == 1 && is_number(&row.cells[0]))).then_some(column + unheaded)
    }
}

/// Tells the user that a row is not among the items.
pub fn note(row: &TextRow, path: &Path, job: &Job) {
    job.note(format!("{}:{}: took `{}` for a heading", path.display(), row.line, row.cells.join(" ")));
}

/// A heading without a plural or a number at its end.
fn singular(heading: &str) -> &str {
    let heading = heading.trim_end_matches(|c: char| c.is_ascii_digit());
    heading.strip_suffix('s').unwrap_or(heading)
}

fn has_number(row: &TextRow) -> bool {
    row.cells.len() > 1 && row.cells.iter().any(|cell| is_number(cell))
}

/// Whether a cell has a digit, or is what a program writes for a missing number.
fn is_figure(cell: &str) -> bool {
    let is_missing =
        ["na", "n/a", "nan", "inf", "infinity", "null", "none", "-"].iter().any(|mark| cell.eq_ignore_ascii_case(mark));
    is_missing || cell.starts_with('#') || cell.contains(char::is_numeric)
}

/// How many lines with no number stand above lines that mostly have one.
fn over_numbers(rows: &[TextRow]) -> Option<usize> {
    let first_wide = rows.iter().take(TITLE_LINES + 1).position(|row| row.cells.len() > 1)?;
    let mut lines = first_wide + usize::from(!has_number(&rows[first_wide]));
    // A heading may have a second line, as it has under merged cells.
    if lines > first_wide
        && rows.get(lines).is_some_and(|row| row.cells.len() > 1 && !row.cells.iter().any(|cell| is_figure(cell)))
    {
        lines += 1;
    }
    let (top, body) = rows.split_at(lines);
    let (heading, titles) = top.split_last()?;
    let is_title = |row: &TextRow| row.cells.len() > 1 || row.cells[0].contains(' ') || is_capitalised(row);
    // One word above another that has a note of its count is still a word.
    let has_a_body = body.len() > 1 || heading.cells.len() > 1;
    let is_numbered = 2 * body.iter().filter(|row| has_number(row)).count() > body.len();
    (has_a_body && is_numbered && titles.iter().all(is_title)).then_some(lines)
}

/// How many lines reach down to one that names its column, or the file. Only titles, which have spaces, stand above.
fn named(rows: &[TextRow], path: &Path) -> Option<usize> {
    let file = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_name = |heading: &String| {
        // `family.txt` may well start with "family", so the file's name counts only as a plural.
        let names_the_file = *heading == file && file.ends_with('s');
        names_the_file || WORD_COLUMNS.contains(&singular(heading)) || singular(heading) == "pair"
    };
    let names_a_column = |row: &TextRow| row.headings().iter().any(is_name) && !has_number(row);
    let titles =
        rows.iter().take(TITLE_LINES).take_while(|row| !names_a_column(row) && row.cells[0].contains(' ')).count();
    (rows.len() > titles + 1 && names_a_column(&rows[titles])).then_some(titles + 1)
}

/// How many lines at the top are unlike all the rest: capitalised above lower case, or sentences above single words.
fn set_apart(rows: &[TextRow]) -> Option<usize> {
    let has_capital = |row: &TextRow| row.cells.iter().any(|cell| cell.contains(char::is_uppercase));
    let capitalised = rows.iter().take(TITLE_LINES).take_while(|row| is_capitalised(row)).count();
    let titles_have_spaces = rows[..capitalised.saturating_sub(1)].iter().all(|row| row.cells[0].contains(' '));
    if capitalised > 0
        && titles_have_spaces
        && rows.len() > capitalised + 1
        && !rows[capitalised..].iter().any(has_capital)
    {
        return Some(capitalised);
    }
    let is_title = |row: &TextRow| matches!(&row.cells[..], [cell] if cell.split(' ').count() > 3 || (cell.len() > 3 && cell.ends_with(':')));
    let titles = rows.iter().take(TITLE_LINES).take_while(|row| is_title(row)).count();
    (titles > 0 && rows.len() > titles + 1 && !rows[titles..].iter().any(is_title)).then_some(titles)
}

/// Whether every cell starts as `Animals` does.
fn is_capitalised(row: &TextRow) -> bool {
    let mut cells = row.cells.iter().map(|cell| cell.trim_matches('"'));
    cells.all(|cell| cell.starts_with(char::is_uppercase) && cell.chars().count() > 1)
}
