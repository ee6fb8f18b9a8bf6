//! A vocabulary as lines of text: one word each, a word with its count or id, or a table.

use super::labels::Labels;
use crate::error::{Error, Result};
use crate::formats::text::number;
use crate::input::sheet::is_label_name;

type Row = Vec<Vec<u8>>;

/// The words for a matrix of so many rows. A blank line is a word, since skipping it would shift the rest.
pub fn read(text: &[u8], rows: usize) -> Result<Labels> {
    let mut lines = lines(text, rows);
    // OpenKE's lists start with their number of entries.
    if lines.len() == rows + 1 && whole(lines[0]) == Some(rows as u64) {
        lines.remove(0);
    }
    // "word" may be a header or the first word: only the number of lines can tell.
    let is_one_over = lines.len() == rows + 1;
    let mut table = cells(text, &lines, is_one_over);
    let header = if is_one_over && table.first().is_some_and(is_header) { table.remove(0) } else { Row::new() };
    let width = table.first().map_or(0, Vec::len);
    let is_text =
        |&column: &usize| table.iter().any(|row| row.get(column).is_some_and(|cell| number::parse(cell).is_none()));
    let named = header.iter().position(|name| is_label_name(name));
    let column = named.or_else(|| (0..width).find(is_text)).unwrap_or(0);
    let mut labels: Labels =
        table.iter().map(|row| row.get(column).cloned().unwrap_or_default()).collect::<Vec<_>>().into();

    for other in (0..width).filter(|&other| other != column) {
        let numbers: Option<Vec<u64>> = table.iter().map(|row| whole(row.get(other)?)).collect();
        let Some(numbers) = numbers else { continue };
        // Only in `word number` lines with no header is it plain what the number is for.
        let is_bare_pair = header.is_empty() && width == 2 && column == 0;
        if !numbers.contains(&0) && are_falling(&numbers) {
            labels.frequencies = is_bare_pair.then_some(numbers);
            continue;
        }
        let Some(places) = places(&numbers).filter(|places| !places.is_sorted()) else { continue };
        if is_bare_pair {
            let mut placed: Vec<_> = places.into_iter().zip(labels.words).collect();
            placed.sort_unstable();
            labels.words = placed.into_iter().map(|(_, word)| word).collect();
            labels.notes.push("took the number after each word for its row".into());
        } else if header.get(other).is_none_or(|name| is_id_name(name)) {
            return Err(out_of_order(&format!("column {}", other + 1)));
        }
    }
    Ok(labels)
}

/// The index of a shuffled data frame looks just like the ids of a sorted vocabulary.
pub fn out_of_order(column: &str) -> Error {
    Error::new(format!("{column} numbers the words in another order than the lines"))
        .hint("if it gives each word's row of the matrix, sort by it; if not, remove it")
}

/// The lines, without any blank ones at the end that the matrix has no rows for.
fn lines(text: &[u8], rows: usize) -> Vec<&[u8]> {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.strip_suffix(&[end]).unwrap_or(text).split(|&byte| byte == end);
    let mut lines: Vec<&[u8]> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    // A space after every word is how the list was typed or printed.
    if lines.iter().all(|line| line.is_empty() || line.ends_with(b" ")) {
        for line in &mut lines {
            *line = line.trim_ascii_end();
        }
    }
    let filled = lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1);
    lines.truncate(filled.max(rows));
    lines
}

/// The lines in cells. Words hold commas and spaces too, so those separate only where every line bears it out.
fn cells(text: &[u8], lines: &[&[u8]], may_have_header: bool) -> Vec<Row> {
    let Some(&first) = lines.first() else { return Vec::new() };
    if first.contains(&b'\t') {
        return lines.iter().map(|line| line.split(|&byte| byte == b'\t').map(Vec::from).collect()).collect();
    }
    let body = &lines[usize::from(may_have_header)..];
    let separates = |separator: &u8| {
        let is_numbered = |line: &&[u8]| {
            let mut cells = line.split(|byte| byte == separator);
            matches!((cells.next().map(whole), cells.next_back().map(whole)), (Some(a), Some(b)) if a.or(b).is_some())
        };
        let is_filled = |line: &&&[u8]| line.iter().any(|byte| byte != separator);
        let names_label = may_have_header && first.split(|byte| byte == separator).any(is_label_name);
        first.contains(separator)
            && is_filled(&&first)
            && (names_label || body.iter().filter(is_filled).all(is_numbered))
    };
    if let Some(separator) = [b',', b';'].into_iter().find(separates) {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text);
        let records = reader.into_byte_records().flatten();
        let mut table: Vec<Row> = records.map(|record| record.iter().map(Vec::from).collect()).collect();
        while table.pop_if(|row| row.iter().all(Vec::is_empty)).is_some() {}
        return table;
    }
    let is_spaced = ends_in_numbers(body);
    let row = |line: &&[u8]| match memchr::memrchr(b' ', line).filter(|_| is_spaced) {
        Some(space) => vec![line[..space].into(), line[space + 1..].into()],
        None => vec![line.to_vec()],
    };
    lines.iter().map(row).collect()
}

/// Whether each line is a word, a space and its count or id, and not a label such as `page 7`.
fn ends_in_numbers(lines: &[&[u8]]) -> bool {
    let split = |line: &&[u8]| {
        let space = memchr::memrchr(b' ', line)?;
        Some((line[..space].to_vec(), whole(&line[space + 1..])?))
    };
    let Some((words, numbers)) = lines.iter().map(split).collect::<Option<(Vec<_>, Vec<_>)>>() else { return false };
    let single_words: hashbrown::HashSet<_> = words.iter().filter(|word| !word.contains(&b' ')).collect();
    are_falling(&numbers) || single_words.len() == words.len()
}

fn is_header(row: &Row) -> bool {
    match &row[..] {
        [only] => is_label_name(only),
        // pandas heads a series with its missing name and a 0.
        _ => row.first().is_some_and(Vec::is_empty) || row.iter().all(|cell| number::parse(cell).is_none()),
    }
}

pub fn is_id_name(name: &[u8]) -> bool {
    let name = name.trim_ascii().to_ascii_lowercase();
    name.ends_with(b"_id") || matches!(&name[..], b"" | b"id" | b"idx" | b"index" | b"row")
}

fn whole(cell: &[u8]) -> Option<u64> {
    str::from_utf8(cell).ok()?.trim().parse().ok()
}

/// Whether counts fall, as GloVe and word2vec write them. word2vec puts `</s>` first whatever its count.
fn are_falling(counts: &[u64]) -> bool {
    counts.iter().skip(usize::from(counts.len() > 3)).is_sorted_by(|a, b| a >= b)
}

/// The rows that some numbers name, if they name each once, from 0 or from 1.
pub fn places(numbers: &[u64]) -> Option<Vec<u64>> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    let base = *sorted.first().filter(|&&least| least <= 1)?;
    (base..).zip(sorted).all(|(place, number)| place == number).then(|| numbers.iter().map(|id| id - base).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        let labels = read(text.as_bytes(), 3).and_then(|labels| labels.exactly(3));
        labels.map_or_else(|error| error.headline(), |labels| String::from_utf8(labels.words.join(&b'|')).unwrap())
    }

    #[test]
    fn a_number_beside_each_word_is_no_part_of_it() {
        for text in [
            "cat 0\ndog 1\neel 2",
            "cat 5\ndog 90\neel 7",
            "word count\ncat 9\ndog 4\neel 4",
            "cat,9\ndog,4\neel,4\n,\n",
            "1;cat\n2;dog\n3;eel",
            ",0\n0,cat\n1,dog\n2,eel",
            "word\trank\ncat\t2\ndog\t1\neel\t3",
            "dog\t1\neel\t2\ncat\t0",
            "eel 2\ndog 1\ncat 0",
            "dog,2\ncat,1\neel,3",
        ] {
            assert_eq!(words(text), "cat|dog|eel", "{text}");
        }
        assert_eq!(words("page 1\npage 2\npage 3"), "page 1|page 2|page 3");
    }

    #[test]
    fn words_are_never_shifted_or_reordered_on_a_guess() {
        assert!(words("the\t9\ncat\t5\ndog\t4\neel\t2").contains("4 words, but the matrix has 3 rows"));
        assert!(words("word,id\ncat,1\ndog,2\neel,0").contains("column 2 numbers the words in another order"));
    }
}
