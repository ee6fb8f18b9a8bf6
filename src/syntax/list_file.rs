//! A file of words or pairs, as typed in an editor or saved from a spreadsheet.

use std::path::Path;

use super::list::{self, Pair};
use crate::error::{At, Error, Result};
use crate::input::Source;
use crate::input::sheet::{self, TextRow};
use crate::job::Job;
use crate::memory;
use crate::model::Term;

/// The most text that a list may have.
pub const MAX_BYTES: u64 = 1 << 28;

/// The memory that a cell takes besides its letters, as part of a row and then as a word, with spare capacity.
const CELL_BYTES: usize = 320;

/// Headings that say what a column is, and are not among its words.
const HEADINGS: [&str; 8] = ["word", "words", "term", "terms", "token", "tokens", "pair", "pairs"];

/// A list's words: one a line, or all on one line.
pub fn words(path: &Path, job: &Job) -> Result<Vec<Term>> {
    let rows = rows(path, job)?;
    // Beside a word, a number is its count or its place.
    let texts = |cells: &[String]| {
        (0..cells.len()).filter(|&column| sheet::number(&cells[column]).is_none()).collect::<Vec<_>>()
    };
    let usual = rows.iter().find_map(|row| Some(texts(&row.cells)).filter(|texts| texts.len() == 1));
    let mut words = Vec::new();
    for TextRow { line, cells } in &rows {
        match (&texts(cells)[..], usual.as_deref()) {
            (texts, _) if cells.len() == 1 || (rows.len() == 1 && (cells.len() > 2 || texts != [0])) => {
                words.extend(cells.iter().map(|cell| Term::from(&**cell)));
            }
            (&[column], _) | ([], Some(&[column])) if column < cells.len() => words.push(Term::from(&*cells[column])),
            _ => {
                let error = Error::new(format!("expected one word on the line, found {} columns", cells.len()));
                return Err(error
                    .at_line(path.display(), *line)
                    .hint("keep one column; put quotes round a word with a comma"));
            }
        }
    }
    Ok(words)
}

/// A list's pairs: `she:he`, or two columns.
pub fn pairs(path: &Path, job: &Job) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for (place, TextRow { line, cells }) in rows(path, job)?.into_iter().enumerate() {
        let written: Result<Vec<Pair>> = cells.iter().map(|cell| list::pair(cell)).collect();
        let columns: Vec<&str> = match &cells[..] {
            [cell] => sheet::split(cell, ' ').filter(|word| !word.is_empty()).collect(),
            cells => cells.iter().map(String::as_str).collect(),
        };
        match (written, &columns[..]) {
            (Ok(written), _) => pairs.extend(written),
            (_, &[first, second]) => pairs.push(Pair(first.into(), second.into())),
            _ if place == 0 && cells.len() == 1 => note_title(path, &cells, job),
            (Err(error), _) => return Err(error.at_line(path.display(), line)),
        }
    }
    Ok(pairs)
}

/// The filled cells of each line, below any title or heading.
fn rows(path: &Path, job: &Job) -> Result<Vec<TextRow>> {
    let source = Source::named(path, job)?;
    let need = |bytes| memory::need(bytes, "this word list", "keep fewer words in it").at(path.display());
    need(3 * source.size()?.min(MAX_BYTES) as usize)?;
    let content = source.whole_text("word list", MAX_BYTES, job)?;
    let most_cells = content.bytes().filter(|byte| b"\n\t;,".contains(byte)).count();
    need(2 * content.len() + most_cells * CELL_BYTES)?;
    let mut rows: Vec<_> =
        (1..).zip(content.lines()).map(|(line, text)| TextRow { line, cells: cells(text) }).collect();
    rows.retain(|row| row.cells.first().is_some_and(|cell| !cell.starts_with("# ") && cell != "sep="));
    // A heading, and any title above it. A title has spaces, so a list that merely holds "word" keeps it.
    let is_heading = |row: &TextRow| {
        row.cells
            .iter()
            .any(|cell| HEADINGS.contains(&&*cell.trim_matches('"').to_lowercase().replace(['1', ' ', '_'], "")))
    };
    let titles = rows.iter().take(3).take_while(|row| !is_heading(row) && row.cells[0].contains(' ')).count();
    if rows.len() > titles + 1 && is_heading(&rows[titles]) {
        for row in rows.drain(..=titles) {
            note_title(path, &row.cells, job);
        }
    } else if rows.len() > 2 && is_capitalised(&rows[0]) && !rows[1..].iter().any(has_capital) {
        note_title(path, &rows.remove(0).cells, job);
    }
    Ok(rows)
}

/// Whether every cell starts as `Animals` does. Alone above words in lower case, such a row is a heading.
fn is_capitalised(row: &TextRow) -> bool {
    row.cells.iter().all(|cell| cell.starts_with(char::is_uppercase) && cell.chars().count() > 1)
}

fn has_capital(row: &TextRow) -> bool {
    row.cells.iter().any(|cell| cell.contains(char::is_uppercase))
}

fn note_title(path: &Path, cells: &[String], job: &Job) {
    job.note(format!("{}: took `{}` for a heading", path.display(), cells.join(" ")));
}

fn cells(line: &str) -> Vec<String> {
    let separator = ['\t', ';', ','].into_iter().find(|&mark| sheet::split(line, mark).count() > 1).unwrap_or('\t');
    sheet::split(line, separator).filter(|cell| !matches!(*cell, "" | "\"\"")).map(unquote).collect()
}

/// Takes off quotes that protect nothing, since some programs quote every cell.
fn unquote(cell: &str) -> String {
    let term = Term::from(cell);
    let is_pair = list::pair(&term.text).is_ok() && !term.text.contains(['"', ',']);
    if term.needs_quotes() && !is_pair { cell.into() } else { term.text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::list::List;

    fn read<T: std::fmt::Display>(content: &[u8], reader: fn(&Path, &Job) -> Result<Vec<T>>) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        let outcome = reader(file.path(), &Job::default());
        outcome.map_or_else(
            |error| error.headline().replace(&*file.path().to_string_lossy(), ""),
            |items| List::of(items).to_string(),
        )
    }

    #[test]
    fn a_list_of_words_reads_the_same_however_it_was_saved() {
        for content in [
            "nurse\npilot\n",
            "\u{feff}nurse\r\n\r\n pilot \r\n",
            "nurse\rpilot",
            "nurse, pilot",
            "Jobs\nnurse\npilot",
            "My list of jobs;\n;\nWord;Count\nnurse;1,5\n\"pilot\";2\n",
            ",word\n0,nurse\n1,pilot\n",
            "# jobs\nnurse,,\npilot,,\n",
        ] {
            assert_eq!(read(content.as_bytes(), words), "nurse,pilot", "{content:?}");
        }
    }

    #[test]
    fn a_word_may_look_like_a_number() {
        assert_eq!(read(b"1984,2001,war", words), "1984,2001,war");
        assert_eq!(read(b"nan,granny", words), "nan,granny");
        assert_eq!(read(b"war\t9\n1990\t5\ninfinity\t2", words), "war,1990,infinity");
    }

    #[test]
    fn a_list_of_pairs_reads_the_same_however_it_was_saved() {
        for content in [
            "she:he\nher:his",
            "Female,Male\nshe,he\nher,his",
            "she;he\r\nher;his",
            "she he\nher\this",
            "Gender\n\"she:he\"\n\"her:his\"",
        ] {
            assert_eq!(read(content.as_bytes(), pairs), "she:he,her:his", "{content:?}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_line() {
        assert_eq!(read(b"a\nb,c\n", words), ":2: expected one word on the line, found 2 columns");
        assert_eq!(read(b"a:b\nc\n", pairs), ":2: `c` is not a pair");
        assert_eq!(read(b"a\ncaf\xe9\n", words), ":2: this is not UTF-8 text");
    }
}
