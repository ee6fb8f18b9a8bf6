//! The part of a long text that shows why it matches.

use std::ops::Range;

use super::search::Pattern;
use crate::text;

/// The least text that an excerpt goes on for, in bytes, which is more than any line of a screen.
const LENGTH: usize = 1200;

/// A piece of an excerpt, escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Its text.
    pub text: String,
    /// Whether it is what was looked for.
    pub is_hit: bool,
}

/// A text on one line, from a place such that its first `cells` have the best hit. `…` stands for what is left out.
pub fn excerpt(text: &str, pattern: Option<&Pattern>, cells: usize) -> Vec<Piece> {
    let text = text.trim();
    let start = pattern.and_then(|pattern| pattern.best_hit(text)).map_or(0, |hit| start_for(text, hit, cells));
    let end = text.floor_char_boundary(start + LENGTH.max(cells * char::MAX_LEN_UTF8));
    let hits = pattern.map(|pattern| pattern.hits(text)).unwrap_or_default();
    let cut = |is_cut: bool| is_cut.then(|| Piece { text: "…".into(), is_hit: false });
    let shown = pieces(text, start..end, &hits).map(|(text, is_hit)| Piece { text: one_line(text), is_hit });
    cut(start > 0).into_iter().chain(shown).chain(cut(end < text.len())).collect()
}

/// A part of a text, cut where its hits begin and end. Each piece comes with whether it is one.
pub fn pieces<'t>(text: &'t str, part: Range<usize>, hits: &[Range<usize>]) -> impl Iterator<Item = (&'t str, bool)> {
    let first = hits.partition_point(|hit| hit.end <= part.start);
    let inside = hits[first..].iter().take_while(move |hit| hit.start < part.end);
    let ends = inside.flat_map(|hit| [(hit.start, false), (hit.end, true)]).chain([(part.end, false)]);
    let mut start = part.start;
    let piece = move |(end, is_hit): (usize, bool)| {
        let end = end.clamp(start, part.end);
        (&text[std::mem::replace(&mut start, end)..end], is_hit)
    };
    ends.map(piece).filter(|(piece, _)| !piece.is_empty())
}

/// Where to start: at the beginning if the hit shows from there, and otherwise a few words before it.
fn start_for(text: &str, hit: Range<usize>, cells: usize) -> usize {
    let reach = cells * char::MAX_LEN_UTF8;
    let width = |part: Range<usize>| text::width(&one_line(&text[part]));
    if hit.end <= reach && width(0..hit.end) + usize::from(hit.end < text.len()) * cells / 8 <= cells {
        return 0;
    }
    let from_hit = width(hit.start..text.floor_char_boundary(hit.start + reach));
    let mut room = (cells / 3).max(cells.saturating_sub(from_hit + 1));
    let mut start = hit.start;
    for (at, letter) in text[..hit.start].char_indices().rev().take(reach) {
        let Some(left) = room.checked_sub(width(at..at + letter.len_utf8())) else { break };
        (room, start) = (left, at);
    }
    let next_word = text[start..hit.start].find(' ').filter(|_| start > 0);
    next_word.map_or(start, |space| start + space + 1)
}

/// Text with each run of white space as one space, escaped.
pub fn one_line(text: &str) -> String {
    let mut line = String::new();
    for letter in text.chars() {
        if !letter.is_whitespace() {
            line.push(letter);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    text::escape(&line).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::words::text_search::TextPattern;

    fn shown(text: &str, typed: &str, cells: usize) -> String {
        let pattern = Pattern::Text(TextPattern::new(typed).unwrap());
        let mark = |piece: Piece| if piece.is_hit { format!("[{}]", piece.text) } else { piece.text };
        excerpt(text, Some(&pattern), cells).into_iter().map(mark).collect()
    }

    #[test]
    fn a_text_starts_at_its_beginning_unless_the_hit_would_be_out_of_sight() {
        let text = "one two three\n\nfour five six seven eight nine ten eleven twelve \x1b";
        assert_eq!(shown(text, "two", 24), "one [two] three four five six seven eight nine ten eleven twelve \\e");
        assert_eq!(shown(text, "seven", 24), "…six [seven] eight nine ten eleven twelve \\e");
        assert_eq!(shown(text, "twelve", 24), "…ten eleven [twelve] \\e");
    }

    #[test]
    fn a_hit_is_in_sight_in_a_long_text_with_no_spaces() {
        let text = format!("{}猫{}", "霧".repeat(5000), "霧".repeat(5000));
        assert!(shown(&text, "猫", 12).starts_with("…霧霧[猫]霧") && shown(&text, "猫", 12).ends_with("霧…"));
    }
}
