//! Telling rows of numbers from prose.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::fields::SizeLine;
use super::number;
use super::table::separator;
use crate::input::Head;
use crate::input::sheet::Separator;

/// Whether the first line below any comments has CoNLL-U's ten fields: an id, and then mostly words.
pub fn is_conllu(head: &Head) -> bool {
    let Some((_, line)) = head.lines().find(|(_, line)| !line.starts_with(b"#")) else { return false };
    let fields: Vec<_> = line.split(|&byte| byte == b'\t').collect();
    fields.len() == 10
        && line[0].is_ascii_digit()
        && fields[1..].iter().filter(|field| !number::is_numeral(field)).count() > 4
}

/// Whether the lines are mostly rows of numbers, well formed or not. Such a file is never taken for prose.
pub fn is_tabular(head: &Head) -> bool {
    let mut lines = 0usize;
    let mut rows = 0;
    // Lines of two fields that end in a number. A few of them show nothing, since prose has "Chapter 1".
    let mut pairs = 0;
    for (_, line) in head.lines() {
        if SizeLine::parse(line).is_some() {
            pairs += 1;
            lines += 1;
            continue;
        }
        let fields = line.split(|byte| b" \t,;\"[]()".contains(byte)).filter(|field| !field.is_empty());
        let are_numbers: Vec<bool> = fields.map(number::is_numeral).collect();
        lines += usize::from(!are_numbers.is_empty());
        rows += usize::from(ends_in_two_cells_of_numbers(line) || is_mostly_numbers(&are_numbers));
        pairs += usize::from(matches!(are_numbers[..], [_, true]));
    }
    let is_all_pairs = pairs > 1 && pairs + 1 >= lines;
    // Two lines are left out of the count, since a title and a header may stand above even a very short table.
    let is_mostly_rows = (rows > 0 || is_all_pairs) && 2 * (rows + pairs) >= lines.saturating_sub(2);
    is_mostly_rows
        || separator::gives_a_table(head, Separator::Comma, 2)
        || separator::gives_a_table(head, Separator::Semicolon, 2)
        // Corpora with a few numbers beside each text are usually in TSV.
        || separator::gives_a_table(head, Separator::Tab, 4)
}

fn ends_in_two_cells_of_numbers(line: &[u8]) -> bool {
    let last_cells = line.rsplit(|byte| b"\t,;".contains(byte)).take(2);
    last_cells.filter(|cell| number::is_numeral(cell.trim_ascii())).count() == 2 && !ends_in_grouped_number(line)
}

/// Whether a line's last word is one number with commas between its thousands, as a sum in prose is.
fn ends_in_grouped_number(line: &[u8]) -> bool {
    static GROUPED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" \$?[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?$").expect("the pattern is valid"));
    GROUPED.is_match(line)
}

/// Whether most of a line's fields are numbers, or a long run of them follows a label of many words.
fn is_mostly_numbers(are_numbers: &[bool]) -> bool {
    let numbers = are_numbers.iter().filter(|&&is_number| is_number).count();
    let longest_run = are_numbers.split(|&is_number| !is_number).map(<[bool]>::len).max().unwrap_or(0);
    (numbers >= 2 && 2 * numbers > are_numbers.len()) || (longest_run >= 16 && 8 * numbers > are_numbers.len())
}
