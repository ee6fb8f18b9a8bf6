//! A word or phrase in the text, with its occurrences in a column.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::corpus::{ConcordanceLine, LineOrder, Side};
use crate::error::Result;
use crate::model::{Named, Term};
use crate::query::args::{ModelsArgs, RecountArgs, SKIMMED_ROWS};
use crate::query::counts::concordance::{ConcordanceAnswer, ConcordanceArgs, TextLines, padded_place, place};
use crate::query::export::MAX_LINES;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::{options, sides};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Sort,
    NextText,
    Regex,
}

/// The lines behind a word, a phrase or a cell. The texts of several models are pages, of which one is in sight.
pub struct ConcordanceView {
    field: Field,
    /// The options. The field has the word.
    query: ConcordanceArgs,
    /// The name of the model whose lines are in sight.
    page: String,
    cursor: Cursor,
}

/// The rows for the selected line's passage, on a terminal of this height.
fn passage_rows(height: u16) -> usize {
    usize::from(height) / 5
}

fn current_name(session: &Session) -> String {
    session.workspace.current().map(|entry| entry.name.clone()).unwrap_or_default()
}

impl ConcordanceView {
    /// What is typed. A half-typed word is completed, but a pattern is not.
    fn keyword(&self) -> String {
        let is_pattern = self.query.regex || self.field.text().contains('*');
        if is_pattern { self.field.text().into() } else { self.field.meaning() }
    }

    /// The query as it stands. Unless models were chosen, it runs across the series of the current one.
    fn asked(&self, session: &Session) -> Option<ConcordanceArgs> {
        let word = Some(Term::from(self.keyword().trim())).filter(|word| !word.text.is_empty())?;
        let mut query = ConcordanceArgs { word, ..self.query.clone() };
        let current = session.workspace.current().ok()?;
        if query.models.models.is_none() && current.series.is_some() {
            let series = session.workspace.entries().iter().filter(|entry| entry.series == current.series);
            query.models = ModelsArgs::named(series);
        }
        Some(query)
    }

    /// The place of the page in sight.
    fn page_among(&self, occurrences: &ConcordanceAnswer) -> usize {
        occurrences.texts.iter().position(|text| text.model == self.page).unwrap_or(0)
    }

    fn turn_to(&mut self, page: Option<&TextLines>) {
        if let Some(page) = page {
            self.page = page.model.clone();
            self.cursor = Cursor::default();
        }
    }

    fn draw_lines(&mut self, screen: &mut Screen, area: Rect, lines: &[ConcordanceLine]) {
        let theme = screen.theme;
        let width = usize::from(area.width);
        let place = |line| place(line, (width / 5).max(12));
        let in_sight = &lines[self.cursor.scroll(lines.len(), area.height.into())];
        let margin = in_sight.iter().map(|line| text::width(&place(line))).max().unwrap_or(0);
        let left = left_width(lines.first(), width.saturating_sub(margin + 1));
        widgets::list(screen, area, &mut self.cursor, lines.len(), |_, row, is_selected| {
            let style = if is_selected { theme.selected } else { theme.faint };
            let mut line = Line::from(Span::styled(padded_place(&place(&lines[row]), margin), style));
            line.push_span(" ");
            line.extend(keyword_in_context(&lines[row], left, theme));
            line
        });
    }
}

impl View for ConcordanceView {
    type Answer = ConcordanceAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("s", Action::Sort, "sort", "in the order of the text, or by the left, the right or the word"),
        bind("v", Action::NextText, "next model", "the lines of the next model; ← and → go either way"),
        bind("r", Action::Regex, "regex", "take the words as regular expressions, or as words with *"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let query = query.downcast::<ConcordanceArgs>()?.clone();
        let word = &query.word;
        let is_plain = Term::from(word.text.trim()).text == word.text;
        let typed = if is_plain && !word.quoted { word.text.clone() } else { word.to_string() };
        let field = Field::new("a word or phrase; * stands for any letters").with(&typed);
        Some(Self { field, query, page: current_name(session), cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        // As many words as fill the passage under the list, at about seven cells each.
        let fitting = passage_rows(session.size.height) * usize::from(session.size.width) / 15;
        let reach = self.query.reach.max(fitting.min(200));
        let k = self.cursor.wanted(self.query.k, SKIMMED_ROWS, MAX_LINES);
        Some(ConcordanceArgs { reach, k, ..self.asked(session)? }.into())
    }

    fn all_rows(&self, session: &Session) -> Option<Query> {
        Query::from(self.asked(session)?).for_all_rows()
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        ["Type a word or a phrase", "* stands for any letters of one word: free*, or the * of the"]
            .map(String::from)
            .into()
    }

    fn step(&mut self, step: Motion, occurrences: &ConcordanceAnswer) {
        let texts = &occurrences.texts;
        let page = self.page_among(occurrences);
        match step {
            Motion::Left => self.turn_to(texts[..page].last()),
            Motion::Right => self.turn_to(texts.get(page + 1)),
            step => self.cursor.step(step, texts[page].found.lines.len()),
        }
    }

    fn explain(&self, occurrences: &ConcordanceAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let shown = &occurrences.texts[self.page_among(occurrences)];
        let line = self.cursor.of(&shown.found.lines)?;
        let each = match &occurrences.context {
            Some(context) => {
                format!("each time that it was counted with {}, so a sentence may come twice", context.shown)
            }
            None => "each time that it occurs".into(),
        };
        let prose = format!(
            "There is a line for {each}. The margin gives its place: this one is at line {} of {}.",
            line.line, line.file
        );
        Some(Explanation::new(format!("{} with {}", shown.extent(), occurrences.word.shown), prose))
    }

    fn offers(&self, action: Action, occurrences: Option<&ConcordanceAnswer>, _: &Session) -> bool {
        match action {
            Action::NextText => occurrences.is_some_and(|occurrences| occurrences.texts.len() > 1),
            Action::Sort | Action::Regex => true,
        }
    }

    fn act(&mut self, action: Action, occurrences: Option<&ConcordanceAnswer>, _: &mut Session) -> Result<Reply> {
        match (action, occurrences) {
            (Action::Sort, _) => self.query.sort = options::after_named(self.query.sort),
            (Action::Regex, _) => self.query.regex = !self.query.regex,
            (Action::NextText, Some(occurrences)) => {
                let next = (self.page_among(occurrences) + 1) % occurrences.texts.len();
                self.turn_to(occurrences.texts.get(next));
            }
            (Action::NextText, None) => {}
        }
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    /// The context belonged to the word that was there before.
    fn typed(&mut self) {
        self.query.context = None;
        self.query.recount = RecountArgs::default();
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, _: Option<&ConcordanceAnswer>, _: &mut Session) {
        self.field.set(&self.keyword());
    }

    fn follow(&mut self, word: &Term, _: Option<&ConcordanceAnswer>, session: &Session) {
        // Another model's example word must not take the place of what was typed.
        if session.focus() != Some(word) {
            return;
        }
        self.field.set(&word.to_string());
        self.query.regex = false;
        self.typed();
    }

    fn switch_model(&mut self, session: &Session) {
        self.query.models = ModelsArgs::default();
        self.query.recount = RecountArgs::default();
        self.page = current_name(session);
        self.cursor = Cursor::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, occurrences: &ConcordanceAnswer) {
        let page = self.page_among(occurrences);
        let pages = occurrences.texts.len();
        let shown = &occurrences.texts[page];
        if let Some(line) = self.cursor.of(&shown.found.lines).filter(|_| area.height > 14) {
            let rows = passage_rows(screen.session.size.height) + 2;
            draw_passage(screen, widgets::take_bottom(&mut area, rows), line);
        }
        let mut title = occurrences.word.shown.clone();
        if let Some(context) = &occurrences.context {
            title += &format!(" with {}", context.shown);
        }
        title += " in the text";
        let mut title = Line::from(Span::styled(title, screen.theme.title));
        let mut remarks = Vec::new();
        if pages > 1 {
            title.extend([Span::styled(" of ", screen.theme.title), sides::heading(&shown.model, screen)]);
            remarks.push(format!("← model {} of {pages} →", page + 1));
        }
        if self.query.regex {
            remarks.push("regex".into());
        }
        if occurrences.order != LineOrder::Text {
            remarks.push(format!("sorted by the {}", occurrences.order.name()));
        }
        remarks.push(shown.extent());
        let inner = screen.panel_with(area, title);
        screen.caption(area, &remarks.join(" · "));
        if shown.found.lines.is_empty() {
            screen.put(inner, 0, Span::styled("It does not occur in this text.", screen.theme.faint));
        }
        self.draw_lines(screen, inner, &shown.found.lines);
    }
}

/// A line's text in full, under the names of its file and document.
fn draw_passage(screen: &mut Screen, panel: Rect, line: &ConcordanceLine) {
    let place = format!("{}:{}", text::escape(&line.file), line.line);
    let mut inner = screen.panel(panel, &text::truncate_start(&place, usize::from(panel.width).saturating_sub(4)));
    if !line.file.ends_with(&line.document) && line.document != format!("line-{}", line.line) {
        screen.caption(panel, &text::escape(&line.document));
    }
    let [left, word, right] = [&line.left, &line.word, &line.right].map(|part| text::escape(part));
    let whole = format!("{left}{word}{right}");
    let mut start = 0;
    for row in textwrap::wrap(&whole, usize::from(inner.width).max(1)) {
        start += whole.get(start..).and_then(|rest| rest.find(&*row)).unwrap_or(0);
        let within_row = |byte: usize| byte.saturating_sub(start).min(row.len());
        let lit = within_row(left.len())..within_row(left.len() + word.len());
        let piece = |bytes| row.get(bytes).unwrap_or_default();
        let word = Span::styled(piece(lit.clone()), screen.theme.matched);
        screen
            .write(&mut inner, [Line::from_iter([piece(0..lit.start).into(), word, piece(lit.end..row.len()).into()])]);
        start += row.len();
    }
}

/// Writes as many lines as fit, for a view that shows some beside its own answer.
pub fn write_lines(screen: &mut Screen, mut area: Rect, occurrences: &ConcordanceAnswer) {
    let theme = screen.theme;
    let left = left_width(occurrences.lines().next(), area.width.into());
    screen.write(&mut area, occurrences.lines().map(|line| keyword_in_context(line, left, theme)));
}

/// The cells before the keywords, so that they start in one column and the first is in the middle of `width`.
fn left_width(first: Option<&ConcordanceLine>, width: usize) -> usize {
    width.saturating_sub(first.map_or(0, |line| text::width(&text::escape(&line.word)))) / 2
}

/// A line with `left` cells before its keyword, which is lit, as its context is.
fn keyword_in_context(line: &ConcordanceLine, left: usize, theme: &Theme) -> Line<'static> {
    let word = text::escape(&line.word).into_owned();
    let mut room = left;
    let mut spans = vec![Span::styled(word, theme.matched)];
    for piece in pieces(line, Side::Left, theme).into_iter().rev() {
        let fitted = text::truncate_start(&piece.content, room).into_owned();
        room -= text::width(&fitted);
        spans.insert(0, Span::styled(fitted, piece.style));
    }
    spans.insert(0, " ".repeat(room).into());
    spans.extend(pieces(line, Side::Right, theme));
    spans.into()
}

/// One side of a line, escaped: the text before the context, the context if it is on this side, and the rest.
fn pieces(line: &ConcordanceLine, side: Side, theme: &Theme) -> [Span<'static>; 3] {
    let whole = if side == Side::Left { &line.left } else { &line.right };
    let lit = line.context.clone().filter(|(at, _)| *at == side).map_or(0..0, |(_, bytes)| bytes);
    let piece = |bytes| text::escape(whole.get(bytes).unwrap_or_default()).into_owned();
    [piece(0..lit.start).into(), Span::styled(piece(lit.clone()), theme.key), piece(lit.end..whole.len()).into()]
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_lines_behind_a_cell_have_their_word_in_a_column() {
        insta::assert_snapshot!(Explorer::on(&["sample:tiny"]).run("concordance cat the").screen());
    }

    #[test]
    fn a_phrase_with_a_pattern_is_typed_and_sorted() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("concordance cat the").press("/").type_in("a * of").press("enter s s");
        insta::assert_snapshot!(explorer.screen());
    }

    #[test]
    fn each_models_lines_are_a_page() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("count sample:tiny --window 1").run("concordance tea cup --models tiny,tiny-w1");
        explorer
            .shows("in the text of tiny-w1")
            .shows("It does not occur")
            .press("←")
            .shows("model 1 of 2")
            .shows("a cup of");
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
