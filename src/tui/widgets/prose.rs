//! Running text in several styles: wrapped, or cut to a width.

use std::borrow::Cow;

use ratatui::text::{Line, Span};

use crate::text;

/// Wraps a paragraph, and gives each line's pieces the styles of the spans that they came from.
pub fn wrap<'t>(paragraph: impl IntoIterator<Item = Span<'t>>, width: usize) -> Vec<Line<'static>> {
    let mut plain = String::new();
    let mut ends = Vec::new();
    for span in paragraph {
        plain.push_str(&span.content);
        ends.push((plain.len(), span.style));
    }
    let mut end = 0;
    let styled = |line: Cow<str>| {
        let mut start = end + plain[end..].find(&*line).unwrap_or(0);
        end = start + line.len();
        let mut styled = Line::default();
        for &(span_end, style) in &ends[ends.partition_point(|&(span_end, _)| span_end <= start)..] {
            if start < span_end.min(end) {
                styled.push_span(Span::styled(plain[start..span_end.min(end)].to_owned(), style));
            }
            start = span_end;
            if start >= end {
                break;
            }
        }
        styled
    };
    let options = textwrap::Options::new(width.max(1)).word_separator(textwrap::WordSeparator::AsciiSpace);
    let lines = textwrap::wrap(&plain, options.word_splitter(textwrap::WordSplitter::NoHyphenation));
    lines.into_iter().map(styled).collect()
}

/// Some spans in exactly `cells`: padded, or cut and ending in `…`.
pub fn fit(spans: impl IntoIterator<Item = Span<'static>>, cells: usize) -> Vec<Span<'static>> {
    let mut spans = spans.into_iter().peekable();
    let mut fitted = Vec::new();
    let mut room = cells;
    while let Some(mut span) = spans.next() {
        let width = text::width(&span.content);
        let is_cut = width + usize::from(spans.peek().is_some()) > room;
        if is_cut {
            span.content = text::truncate(&format!("{}…", span.content), room).into_owned().into();
        }
        room -= text::width(&span.content);
        fitted.push(span);
        if is_cut {
            break;
        }
    }
    fitted.push(" ".repeat(room).into());
    fitted
}
