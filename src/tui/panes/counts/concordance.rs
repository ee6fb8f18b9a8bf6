//! A word in the text, with its occurrences in a column.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::corpus::{ConcordanceLine, Side};
use crate::model::Term;
use crate::query::Query;
use crate::query::args::SKIMMED_ROWS;
use crate::query::counts::concordance::{ConcordanceAnswer, ConcordanceArgs};
use crate::query::export::MAX_LINES;
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::View;
use crate::tui::widgets::{self, Cursor};

/// The rows for the selected line's passage, on a terminal of this height.
fn passage_rows(height: u16) -> usize {
    usize::from(height) / 4
}

/// The lines behind a word or a cell.
pub struct ConcordanceView {
    query: ConcordanceArgs,
    cursor: Cursor,
}

impl View for ConcordanceView {
    type Answer = ConcordanceAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<ConcordanceArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        // As many words as fill the passage under the list, at about seven cells each.
        let fitting = passage_rows(session.size.height) * usize::from(session.size.width) / 15;
        let reach = self.query.reach.max(fitting.min(200));
        Some(
            ConcordanceArgs {
                reach,
                k: self.cursor.wanted(self.query.k, SKIMMED_ROWS, MAX_LINES),
                ..self.query.clone()
            }
            .into(),
        )
    }

    fn all_rows(&self) -> Option<Query> {
        Query::from(self.query.clone()).for_all_rows()
    }

    fn step(&mut self, step: Motion, occurrences: &ConcordanceAnswer) {
        self.cursor.step(step, occurrences.found.lines.len());
    }

    fn follow(&mut self, word: &Term, _: Option<&ConcordanceAnswer>, _: &Session) {
        self.query.word = word.clone();
        self.query.context = None;
        self.cursor = Cursor::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, occurrences: &ConcordanceAnswer) {
        let lines = &occurrences.found.lines;
        let theme = screen.theme;
        if let Some(line) = self.cursor.of(lines).filter(|_| area.height > 14) {
            let place = format!("{}:{}", text::escape(&line.file), line.line);
            let rows = passage_rows(screen.session.size.height) + 2;
            let mut inner = screen.panel(widgets::take_bottom(&mut area, rows), &text::truncate_start(&place, 70));
            screen.write_wrapped(
                &mut inner,
                &text::escape(&[&*line.left, &line.word, &line.right].concat()),
                Style::new(),
            );
        }
        let with = occurrences.context.as_ref().map(|context| format!(" with {}", context.shown)).unwrap_or_default();
        let inner = screen.panel(area, &format!("{}{with} in the text", occurrences.word.shown));
        let count = text::plural(lines.len(), "line");
        screen.caption(area, &if occurrences.found.complete { count } else { format!("the first {count}") });
        let place = occurrences.places();
        let in_sight = &lines[self.cursor.scroll(lines.len(), inner.height.into())];
        let margin = in_sight.iter().map(|line| text::width(&place(line))).max().unwrap_or(0);
        widgets::list(screen, inner, &mut self.cursor, lines.len(), |_, row, is_selected| {
            let mut line = keyword_in_context(&lines[row], usize::from(inner.width).saturating_sub(margin + 1), theme);
            let style = if is_selected { theme.selected } else { theme.faint };
            line.spans.splice(..0, [Span::styled(text::pad_start(&place(&lines[row]), margin), style), " ".into()]);
            line
        });
    }
}

/// A line in `width` cells, with its word lit in the middle and its context lit where it stands.
pub fn keyword_in_context(line: &ConcordanceLine, width: usize, theme: &Theme) -> Line<'static> {
    let pieces = |text: &str, side: Side| {
        let lit = line.context.clone().filter(|(at, _)| *at == side).map_or(0..0, |(_, bytes)| bytes);
        let part = |bytes| text::escape(text.get(bytes).unwrap_or_default()).into_owned();
        [0..lit.start, lit.clone(), lit.end..text.len()].map(part).into_iter().zip([
            Style::new(),
            theme.key,
            Style::new(),
        ])
    };
    let word = text::escape(&line.word).into_owned();
    let mut room = width.saturating_sub(text::width(&word)) / 2;
    let mut spans = vec![Span::styled(word, theme.matched)];
    for (piece, style) in pieces(&line.left, Side::Left).rev() {
        let piece = text::truncate_start(&piece, room).into_owned();
        room -= text::width(&piece);
        spans.insert(0, Span::styled(piece, style));
    }
    spans.insert(0, " ".repeat(room).into());
    spans.extend(pieces(&line.right, Side::Right).map(|(piece, style)| Span::styled(piece, style)));
    spans.into()
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_lines_behind_a_cell_have_their_word_in_a_column() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).run("concordance cat the").screen());
    }

    #[test]
    fn a_word_that_is_too_rare_for_the_vocabulary_is_still_found() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("count sample:tiny --min-count 50").run("concordance queen").shows("queen in the text");
    }

    #[test]
    fn a_model_with_no_text_says_so() {
        Explorer::on(&["sample:textbook"]).run("concordance cherry").shows("but not the text");
    }
}
