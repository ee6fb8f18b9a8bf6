//! Why two words are alike: their cosine, and the contexts that they share.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::words::similarity::{Explanation, SharedContext};
use crate::error::Result;
use crate::model::{Label, Term, Weight};
use crate::query::Query;
use crate::query::args::DEFAULT_ROWS;
use crate::query::counts::table::{DEFAULT_SIDE, TableArgs};
use crate::query::words::similarity::{SimilarityAnswer, SimilarityArgs};
use crate::syntax::list::List;
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Listed, record};

#[derive(Clone, Copy)]
pub enum Action {
    Cell,
}

/// Two words' shared contexts.
pub struct SimilarityView {
    query: SimilarityArgs,
    cursor: Cursor,
}

impl SimilarityView {
    /// The selected context and those after it.
    fn onwards<'a>(&self, answer: &'a SimilarityAnswer) -> impl Iterator<Item = Label> + use<'a> {
        let cursor = self.cursor;
        answer.explanation.iter().flat_map(move |Explanation { weigher, contexts, .. }| {
            contexts[cursor.at(contexts.len())..].iter().map(|shared| weigher.counts().contexts().label(shared.context))
        })
    }
}

impl View for SimilarityView {
    type Answer = SimilarityAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] =
        &[bind("d", Action::Cell, "in the table", "open this context's cells in Tables")];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<SimilarityArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(
            SimilarityArgs {
                k: self.cursor.wanted(self.query.k, DEFAULT_ROWS, usize::from(u16::MAX)),
                ..self.query.clone()
            }
            .into(),
        )
    }

    fn all_rows(&self, _: &Session) -> Option<Query> {
        Query::from(self.query.clone()).for_all_rows()
    }

    fn step(&mut self, step: Motion, answer: &SimilarityAnswer) {
        let contexts = answer.explanation.as_ref().map_or(0, |explanation| explanation.contexts.len());
        self.cursor.step(step, if is_of_rows(answer) { answer.words.len() } else { contexts });
    }

    fn selected(&self, answer: &SimilarityAnswer) -> Option<Term> {
        if is_of_rows(answer) {
            return self.cursor.of(&answer.words).map(|row| row.label.term.clone());
        }
        self.onwards(answer).next().map(|label| label.term)
    }

    fn offers(&self, _: Action, answer: Option<&SimilarityAnswer>, _: &Session) -> bool {
        answer.and_then(|answer| self.onwards(answer).next()).is_some()
    }

    fn act(&mut self, Action::Cell: Action, answer: Option<&SimilarityAnswer>, _: &mut Session) -> Result<Reply> {
        let contexts = answer.into_iter().flat_map(|answer| self.onwards(answer)).take(DEFAULT_SIDE);
        let rows = List::of([&self.query.a, &self.query.b]);
        let cols = List::of(contexts.map(|label| label.term));
        Ok(Reply::show(TableArgs {
            rows: Some(rows),
            cols: Some(cols),
            weights: self.query.space.weights.clone(),
            ..TableArgs::default()
        }))
    }

    fn follow(&mut self, word: &Term, _: Option<&SimilarityAnswer>, _: &Session) {
        self.query.a = word.clone();
        self.cursor = Cursor::default();
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, answer: &SimilarityAnswer) {
        let area = super::working::draw(screen, area, answer);
        if is_of_rows(answer) {
            draw_rows(screen, area, answer, &mut self.cursor);
        } else {
            draw(screen, area, answer, Some(&mut self.cursor));
        }
    }
}

/// Whether it compares two rows of a collection, which are explained by their texts and not by counts.
fn is_of_rows(answer: &SimilarityAnswer) -> bool {
    answer.explanation.is_none() && answer.space.words().is_collection()
}

/// The cosine of two rows, above their records.
fn draw_rows(screen: &mut Screen, mut area: Rect, answer: &SimilarityAnswer, cursor: &mut Cursor) {
    let title = format!("cosine {} · {:.1}°", text::fixed(answer.cosine, 4), answer.angle());
    let inner = screen.panel(widgets::take_top(&mut area, 4 + usize::from(has_fields(screen, answer))), &title);
    let row = |row: usize| Listed { figures: Vec::new(), label: answer.words[row].label.clone(), style: Style::new() };
    widgets::records(screen, inner, cursor, answer.words.len(), None, row);
    record::pair(screen, area, &answer.words[0].label, &answer.words[1].label);
}

fn has_fields(screen: &Screen, answer: &SimilarityAnswer) -> bool {
    answer.space.words().records().is_some_and(|records| !screen.session.fields.among(records).is_empty())
}

/// Draws an answer in a panel: as the view itself if there is a cursor, and otherwise as a detail.
pub fn draw(screen: &mut Screen, panel: Rect, answer: &SimilarityAnswer, cursor: Option<&mut Cursor>) {
    let theme = screen.theme;
    let [a, b] = answer.words.each_ref().map(|word| &word.label.shown);
    let mut area = screen.panel(panel, &format!("{a} and {b}"));
    let cosine = Span::styled(text::fixed(answer.cosine, 4), theme.title);
    let sd = answer.sd.map(|sd| format!(" · sd {}", text::fixed(sd, 3))).unwrap_or_default();
    screen.write(
        &mut area,
        [
            Line::from_iter(["cosine ".into(), cosine, sd.into(), format!(" · {:.1}°", answer.angle()).into()]),
            Line::default(),
        ],
    );
    let Some(Explanation { weigher, exact, contexts }) = &answer.explanation else {
        return draw_vectors(screen, area, answer);
    };
    if contexts.is_empty() {
        let among = if weigher.counts().is_pruned() { "among the counts that were kept" } else { "in the counts" };
        return screen.write_wrapped(&mut area, &format!("they share no context {among}"), theme.faint);
    }
    screen.caption(panel, if *exact { "the parts add up to the cosine" } else { "evidence from the counts" });
    let weight = weigher.weighting().weight;
    let figure = |value: f64| match weight {
        Weight::Count => text::count(value),
        _ => text::fixed(value, if weight == Weight::Probability { 5 } else { 1 }),
    };
    let width = usize::from(area.width);
    let has_parts = *exact || cursor.is_some();
    let column = (width / 6).clamp(7, 12);
    let word_width = width.saturating_sub(2 * column + 1 + if has_parts { 8 } else { 0 }).min(24);
    let bar_width = width.saturating_sub(word_width + 2 * column + 10);
    let cell = |content: &str| format!(" {}", text::pad_start(content, column - 1));
    let ranked_by = if *exact { "    part" } else { " support" };
    let heading = format!(" {}{}{}", text::pad(&format!("shared ({weight})"), word_width), cell(a), cell(b));
    screen.write(&mut area, [Span::styled(heading + if has_parts { ranked_by } else { "" }, theme.faint)]);
    let row = |screen: &Screen, row: usize, is_selected: bool| {
        let SharedContext { context, values, support, .. } = contexts[row];
        let mut line = Line::from_iter(widgets::word(
            screen,
            &weigher.counts().contexts().label(context),
            word_width,
            is_selected,
            Style::new(),
        ));
        line.extend(values.map(|value| cell(&figure(value)).into()));
        line.extend(has_parts.then(|| format!("{:>8}", text::fixed(support, if *exact { 3 } else { 1 })).into()));
        let bar = || format!(" {}", widgets::bar(support / contexts[0].support, bar_width));
        line.extend((bar_width > 2).then(|| Span::styled(bar(), theme.accent)));
        line
    };
    match cursor {
        Some(cursor) => widgets::list(screen, area, cursor, contexts.len(), row),
        None => {
            let lines: Vec<_> =
                (0..contexts.len().min(area.height.into())).map(|place| row(screen, place, false)).collect();
            screen.write(&mut area, lines);
        }
    }
}

/// With no counts to explain them, the two vectors, and their product, whose sum is the cosine.
fn draw_vectors(screen: &mut Screen, mut area: Rect, answer: &SimilarityAnswer) {
    let [a, b] = &answer.words;
    let theme = screen.theme;
    let rows = (usize::from(area.height).saturating_sub(6) / 3).max(1);
    let shown = (rows * usize::from(area.width)).min(a.unit.len());
    let product = &a.unit * &b.unit;
    for (name, values) in
        [(&*a.label.shown, &a.unit), (&b.label.shown, &b.unit), ("their product; its sum is the cosine", &product)]
    {
        let values: Vec<f32> = values.iter().take(shown).map(|&value| value as f32).collect();
        let strip = widgets::strip(&values, area.width.into(), theme);
        screen.write(&mut area, [Span::styled(name, theme.faint).into()].into_iter().chain(strip));
    }
    if shown < a.unit.len() {
        screen
            .write(&mut area, [Span::styled(format!("the first {shown} of {} dimensions", a.unit.len()), theme.faint)]);
    }
    screen.write_wrapped(&mut area, "\n:attach CORPUS shows their contexts", theme.faint);
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn one_key_leads_from_a_cosine_to_its_contexts_to_a_cell_to_the_text_and_esc_leads_back() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("neighbours tea").press("d").screen());
        explorer.press("d").shows("[Tables]").shows("tea × ").press("d").shows("in the text");
        explorer.press("esc esc").shows("the parts add up").press("esc").shows("nearest to tea");
    }
}
