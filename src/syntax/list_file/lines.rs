//! A list's lines without their comments, cut into cells.

use super::is_number;
use crate::input::sheet::{self, TextRow};
use crate::model::Term;
use crate::syntax::list;

/// What a `|` means in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bars {
    /// It starts a comment, as in Snowball's stop lists.
    Comments,
    /// It stands between cells or inside a word, if there is one at all.
    Other,
}

/// Bars start comments if a line starts with one, or if only some of the words have one after them.
pub fn bars(content: &str) -> Bars {
    let lines = || content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';']));
    let has_spaced_bar = |line: &str| line.contains(" |") || line.contains("\t|");
    let opens_with_bar = lines().any(|line| line.starts_with("| ") || line.starts_with("|\t"));
    let some_lack_one = lines().skip_while(|line| !has_spaced_bar(line)).any(|line| !line.contains('|'));
    let has_other_separator = lines().any(|line| line.split('|').next().is_some_and(|item| item.contains([',', ';'])));
    if (opens_with_bar || some_lack_one) && !has_other_separator { Bars::Comments } else { Bars::Other }
}

/// The words of a list in Snowball's layout, where a line may hold several before its comment.
pub fn snowball_words(content: &str) -> impl Iterator<Item = &str> {
    let lines = content.lines().filter(|line| !line.starts_with("# "));
    lines.flat_map(|line| line.split('|').next().unwrap_or_default().split_whitespace())
}

/// The filled cells of each line that is not a comment.
pub fn rows(content: &str) -> Vec<TextRow> {
    // If every line starts with a semicolon, the first column is empty.
    let first_item = content.lines().position(|line| !line.trim().is_empty() && !line.starts_with(';'));
    let mut rows = Vec::new();
    for (place, line) in content.lines().enumerate() {
        let is_comment = first_item.is_some_and(|first| is_semicolon_comment(line, place < first));
        let cells = if is_comment { Vec::new() } else { cells(line) };
        if cells.first().is_some_and(|cell| !cell.starts_with("# ") && !cell.starts_with("```") && cell != "sep=") {
            rows.push(TextRow { line: place as u64 + 1, cells });
        }
    }
    split_off_counts(&mut rows);
    rows
}

/// Among the items, a comment has a space or another semicolon after its first, since `;D` is an emoticon.
fn is_semicolon_comment(line: &str, is_above_the_items: bool) -> bool {
    let Some(rest) = line.strip_prefix(';') else { return false };
    rest.starts_with([' ', ';']) || (is_above_the_items && rest.starts_with(char::is_alphabetic))
}

fn cells(line: &str) -> Vec<String> {
    // sense2vec joins a tag to its word with a bar: `duck|NOUN`.
    let is_tagged = line.rsplit('|').next().is_some_and(|tag| tag.bytes().all(|byte| byte.is_ascii_uppercase()));
    let separators = if is_tagged { &['\t', ';', ','][..] } else { &['\t', ';', '|', ','] };
    let separator = separators.iter().copied().find(|&mark| sheet::split(line, mark).count() > 1).unwrap_or('\t');
    let cells = sheet::split(line, separator).map(str::trim).filter(|cell| !matches!(*cell, "" | "\"\""));
    cells.map(unquote).collect()
}

/// Takes off quotes that protect nothing, since some programs quote every cell.
fn unquote(cell: &str) -> String {
    let term = Term::from(cell);
    let is_pair = list::pair(&term.text).is_ok() && !term.text.contains(['"', ',']);
    if term.needs_quotes() && !is_pair && !is_number(&term.text) { cell.into() } else { term.text }
}

/// Makes two cells of `the 1061396`, if every line after the first is like it.
fn split_off_counts(rows: &mut [TextRow]) {
    let pieces = |row: &TextRow| -> Option<Vec<String>> {
        let [cell] = &row.cells[..] else { return None };
        Some(cell.split_whitespace().map(unquote).collect::<Vec<_>>()).filter(|pieces| pieces.len() == 2)
    };
    let is_counted = |row| pieces(row).is_some_and(|pieces| is_number(&pieces[0]) != is_number(&pieces[1]));
    if rows.len() > 2 && rows[1..].iter().all(is_counted) {
        for row in rows {
            if let Some(pieces) = pieces(row) {
                row.cells = pieces;
            }
        }
    }
}
