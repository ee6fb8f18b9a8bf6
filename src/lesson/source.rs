//! Changes to a lesson's own Markdown, for print.

use std::ops::Range;

use pulldown_cmark::{Alignment, Event, Tag, TagEnd};

use super::markdown::{parser, surplus_cells};
use crate::text;

/// The widest that a table's column is padded.
const WIDEST: usize = 60;

/// Markdown less its comments, which are for the teacher alone. In code, `<!--` is only text.
pub fn without_comments(markdown: &str) -> String {
    let mut kept = String::new();
    let mut done = 0;
    for (event, bytes) in parser(markdown).into_offset_iter() {
        if !matches!(event, Event::Html(_) | Event::InlineHtml(_)) {
            continue;
        }
        while let Some(found) = markdown.get(bytes.start.max(done)..bytes.end).and_then(|html| html.find("<!--")) {
            let start = bytes.start.max(done) + found;
            kept += &markdown[done..start];
            done = markdown[start..].find("-->").map_or(markdown.len(), |end| start + end + "-->".len());
        }
    }
    kept += &markdown[done..];
    kept.trim().into()
}

/// Markdown whose tables have their columns lined up, so that they read as tables whether or not it is rendered.
pub fn with_aligned_tables(markdown: &str) -> String {
    let mut kept = String::new();
    let mut done = 0;
    let mut alignments = Vec::new();
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut cell_end = 0;
    for (event, Range { start, end }) in parser(markdown).into_offset_iter() {
        match (event, rows.last_mut()) {
            (Event::Start(Tag::Table(columns)), _) => (alignments, rows) = (columns, Vec::new()),
            (Event::Start(Tag::TableHead | Tag::TableRow), _) => rows.push(Vec::new()),
            (Event::Start(Tag::TableCell), Some(row)) => {
                cell_end = cell_end.max(end);
                row.push(markdown[start..end].trim().into());
            }
            (Event::End(TagEnd::TableRow), Some(row)) => {
                let surplus = surplus_cells(markdown, cell_end..end);
                if let Some(last) = row.last_mut().filter(|_| !surplus.is_empty()) {
                    *last += &format!(" | {surplus}").replace("\\|", "|").replace('|', "\\|");
                }
            }
            // One in a list or a quotation has marks before its rows, and stays as it is.
            (Event::End(TagEnd::Table), _) if start == 0 || markdown[..start].ends_with('\n') => {
                kept += &markdown[done..start];
                kept += &table(&alignments, &rows);
                done = start + markdown[start..end].trim_end().len();
            }
            _ => {}
        }
    }
    kept + &markdown[done..]
}

fn table(alignments: &[Alignment], rows: &[Vec<String>]) -> String {
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| text::width(cell)).max();
    let widths: Vec<_> = (0..alignments.len()).map(|column| widest(column).unwrap_or(0).clamp(3, WIDEST)).collect();
    let columns = || alignments.iter().zip(&widths);
    let padded = |(cell, (alignment, &width)): (&String, (&Alignment, &usize))| {
        let width = width.max(text::width(cell));
        if *alignment == Alignment::Right { text::pad_start(cell, width) } else { text::pad(cell, width) }
    };
    let dashes = |(alignment, &width): (&Alignment, &usize)| {
        let [left, right] = match alignment {
            Alignment::None => ['-', '-'],
            Alignment::Left => [':', '-'],
            Alignment::Center => [':', ':'],
            Alignment::Right => ['-', ':'],
        };
        format!("{left}{}{right}", "-".repeat(width - 2))
    };
    let mut lines: Vec<Vec<String>> = rows.iter().map(|row| row.iter().zip(columns()).map(padded).collect()).collect();
    lines.insert(1, columns().map(dashes).collect());
    lines.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tables_columns_are_lined_up_and_it_loses_no_cell() {
        let aligned = with_aligned_tables("So:\n\nword|n\n-|-:\n**cherry**|12|more\npie\n\nNext.");
        let table = [
            "| word       |          n |",
            "| ---------- | ---------: |",
            "| **cherry** | 12 \\| more |",
            "| pie        |            |",
        ];
        assert_eq!(aligned, format!("So:\n\n{}\n\nNext.", table.join("\n")));
    }
}
