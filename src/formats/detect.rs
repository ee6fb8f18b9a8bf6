//! Telling a file's format from its first bytes. Names say little: a `.bin` may be any of four things.

use super::binary::fasttext;
use super::tensor::{gguf, npy, safetensors};
use super::text::table::{SheetLayout, separator};
use super::text::word2vec_text::FieldSeparator;
use super::text::{json_lines, number};
use super::{Format, native, refusal};
use crate::error::{Error, Result};
use crate::input::sheet::{Separator, TITLE_LINES};
use crate::input::{Head, is_binary};

/// The numbers of rows and dimensions, if a line holds just two whole numbers.
pub(super) fn header(line: &[u8]) -> Option<(u64, u64)> {
    let mut fields = str::from_utf8(line).ok()?.split_ascii_whitespace().map(|field| field.parse().ok());
    let header = (fields.next()??, fields.next()??);
    fields.next().is_none().then_some(header)
}

/// The format of a file, or why firth does not read it. Its name only keeps a broken table from passing for prose.
pub(super) fn format(head: &Head, name: &str) -> Result<Format> {
    let format = by_content(head)?;
    let is_tables =
        |end: &&str| ["csv", "tsv", "jsonl", "vec", "bin", "npy", "npz", "firth"].contains(&&*end.to_lowercase());
    match name.rsplit('.').next().filter(is_tables).filter(|_| name.contains('.')) {
        Some(end) if format == Format::Text && !is_conllu(head) => {
            Err(Error::new(format!("this .{end} file has no rows of numbers"))
                .hint("each row needs a label and its numbers; to count its words as prose, use --as text"))
        }
        _ => Ok(format),
    }
}

fn by_content(head: &Head) -> Result<Format> {
    let signed = [(&native::MAGIC[..], Format::Native), (fasttext::MAGIC, Format::FastText), (npy::MAGIC, Format::Npy)];
    if let Some((_, format)) = signed.into_iter().find(|(magic, _)| head.bytes.starts_with(magic)) {
        return Ok(format);
    }
    // A text may begin with these four letters, but not with the small number that follows them.
    if head.bytes.strip_prefix(gguf::MAGIC).is_some_and(|rest| rest.iter().take(4).any(|&byte| byte < 8)) {
        return Ok(Format::Gguf);
    }
    // Before the refusals: the length of a header can begin as a pickle does.
    if safetensors::has_signature(&head.bytes) {
        return Ok(Format::Safetensors);
    }
    if head.lines().take(TITLE_LINES).any(|(_, line)| json_lines::is_row(line)) {
        return Ok(Format::JsonLines);
    }
    refusal::by_signature(head)?;
    let Some((_, first)) = head.lines().next() else {
        return Err(
            Error::new("the file is empty").hint("check that the download or the program that wrote it finished")
        );
    };
    if let Some((_, dimensions)) = header(first) {
        let numbers = head.lines().nth(1).map(|(_, line)| FieldSeparator::SpacesOrTabs.trailing_numbers(line) as u64);
        if numbers.is_none_or(|numbers| numbers >= dimensions.min(3)) {
            return Ok(Format::Word2vecText);
        }
        if is_binary(&head.text) || (str::from_utf8(&head.text).is_err() && !is_tabular(head)) {
            return Ok(Format::Word2vec);
        }
    }
    if is_binary(&head.text) {
        return Err(refusal::unknown_binary(head));
    }
    if is_conllu(head) || !is_tabular(head) {
        return Ok(Format::Text);
    }
    table_format(head)
}

fn table_format(head: &Head) -> Result<Format> {
    if head.lines().take(TITLE_LINES + 1).any(|(_, line)| header(line).is_some()) {
        return Ok(Format::Word2vecText);
    }
    let separator = separator::of(head);
    let plan = SheetLayout::of(head, separator, None);
    if plan.as_ref().is_ok_and(SheetLayout::holds_counts) {
        return Ok(Format::Counts);
    }
    let spaced = FieldSeparator::of(head).1;
    if separator != Separator::Spaces || separator::usual_numbers(head, separator) > spaced {
        return Ok(Format::Csv);
    }
    let starts_with_decimal = |(_, line): &(_, &[u8])| {
        line.trim_ascii_start()
            .split(|&byte| byte == b' ')
            .next()
            .is_some_and(|first| first.contains(&b'.') && number::is_numeral(first))
    };
    if 2 * head.lines().filter(starts_with_decimal).count() > head.lines().count() {
        return Ok(Format::Projector);
    }
    let is_word_and_count = |(_, line): (_, &[u8])| {
        line.rsplit(|&byte| byte == b' ').next().is_some_and(|last| last.iter().all(u8::is_ascii_digit))
    };
    if spaced == 1 && head.lines().all(is_word_and_count) {
        return Err(Error::new("this is a list of words with a whole number each, not vectors")
            .hint("if it is the vocabulary of a matrix, open the matrix and give this with --vocab"));
    }
    Ok(Format::Glove)
}

fn is_conllu(head: &Head) -> bool {
    head.lines().find(|(_, line)| !line.starts_with(b"#")).is_some_and(|(_, line)| {
        let fields: Vec<_> = line.split(|&byte| byte == b'\t').collect();
        fields.len() == 10
            && line[0].is_ascii_digit()
            && fields[1..].iter().filter(|field| !number::is_numeral(field)).count() > 4
    })
}

/// Whether the lines are mostly rows of numbers, well formed or not. Such a file is never taken for prose.
fn is_tabular(head: &Head) -> bool {
    let mut lines = 0usize;
    let mut rows = 0;
    let mut pairs = 0;
    for (_, line) in head.lines() {
        if header(line).is_some() {
            pairs += 1;
            lines += 1;
            continue;
        }
        let is_mark = |byte: &u8| b" \t,;\"[]()".contains(byte);
        let fields: Vec<bool> = line.split(is_mark).filter(|field| !field.is_empty()).map(number::is_numeral).collect();
        let numbers = fields.iter().filter(|&&is_number| is_number).count();
        let last_cells = line.rsplit(|byte| b"\t,;".contains(byte)).take(2);
        let ends_in_cells = last_cells.filter(|cell| number::is_numeral(cell.trim_ascii())).count() == 2;
        let longest_run = fields.split(|&is_number| !is_number).map(<[bool]>::len).max().unwrap_or(0);
        lines += usize::from(!fields.is_empty());
        rows += usize::from(
            ends_in_cells
                || (numbers >= 2 && 2 * numbers > fields.len())
                || (longest_run >= 16 && 8 * numbers > fields.len()),
        );
        pairs += usize::from(matches!(fields[..], [_, true]));
    }
    // A title and a header may stand above even a very short table.
    let rows = if rows > 0 || (pairs > 1 && pairs + 1 >= lines) { rows + pairs } else { 0 };
    (rows > 0 && 2 * rows >= lines.saturating_sub(2))
        || [Separator::Comma, Separator::Semicolon].iter().any(|&mark| separator::gives_a_table(head, mark))
}
