//! Why two words are alike: their cosine, and the contexts that they share.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{explain, vector};
use crate::analysis::words::similarity::{Explanation, SharedContext};
use crate::error::Result;
use crate::model::{Label, Term, Weight};
use crate::plot::{Axis, Ink, Plot, Point};
use crate::query::args::DEFAULT_ROWS;
use crate::query::counts::table::{DEFAULT_SIDE, TableArgs};
use crate::query::words::similarity::{SimilarityAnswer, SimilarityArgs};
use crate::query::{Answer, Query};
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Listed, record};

/// From this width, the two vectors stand beside the contexts.
const ROOM_FOR_VECTORS: u16 = 110;
/// With this many rows left under them, one is plotted against the other.
const ROOM_FOR_PLOT: u16 = 12;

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

    fn explain(
        &self,
        answer: &SimilarityAnswer,
        _: Option<&dyn Answer>,
        _: &Session,
    ) -> Option<explanation::Explanation> {
        let [a, b] = answer.words.each_ref().map(|word| text::truncate(&word.label.term.text, 24));
        let mut prose = explain::cosine(answer.cosine);
        if let Some(sd) = answer.sd {
            prose += &format!(" From one training run to the next it varies by about {}.", text::fixed(sd, 3));
        }
        if let Some(Explanation { weigher, exact, contexts }) = &answer.explanation
            && let Some(shared) = self.cursor.of(contexts)
        {
            let context = weigher.counts().contexts().text(shared.context);
            prose += &match exact {
                true => format!(
                    " The context {context} gives {} of it: its two values multiplied, and divided by the same lengths.",
                    text::fixed(shared.contribution, 3)
                ),
                false => format!(
                    " Both occur near {context} more than chance would have it; a PPMI of 3 is 8 times as often. The \
                     support multiplies ln(count) × PPMI for the two. It orders the list, and is no part of the cosine."
                ),
            };
        }
        Some(explanation::Explanation::new(format!("cosine {} of {a} and {b}", text::fixed(answer.cosine, 4)), prose))
    }

    fn waiting(&self, session: &Session) -> Vec<String> {
        let has_counts = session.model().is_some_and(|model| model.counts.is_some());
        Vec::from_iter(has_counts.then(|| "Reading the counts".into()))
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
            let has_both = answer.explanation.is_some() && answer.space.dense().is_some();
            let (contexts, vectors) =
                if has_both && area.width >= ROOM_FOR_VECTORS { screen.beside(area, 45) } else { (area, None) };
            draw(screen, contexts, answer, Some(&mut self.cursor));
            if let Some(panel) = vectors {
                let mut area = screen.panel(panel, "their vectors, at length 1");
                draw_vectors(screen, &mut area, answer);
            }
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
        let advice = textwrap::wrap(":attach CORPUS shows their contexts", usize::from(area.width).max(1));
        let mut last_rows = widgets::take_bottom(&mut area, advice.len());
        screen.write(&mut last_rows, advice.into_iter().map(|line| Span::styled(line, theme.faint)));
        return draw_vectors(screen, &mut area, answer);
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
    let for_words = width.saturating_sub(1 + if has_parts { 8 } else { 0 });
    let column = (text::width(a).max(text::width(b)) + 1).min(for_words / 3).clamp(7, 16);
    let title = format!("shared ({weight})");
    let first = contexts.iter().take(100).map(|shared| weigher.counts().contexts().label(shared.context).shown);
    let word_width = widgets::word_width(first.chain([title.clone()]), for_words.saturating_sub(2 * column).min(24));
    let bar_width = width.saturating_sub(word_width + 2 * column + 10);
    let cell = |content: &str| format!(" {}", text::pad_start(content, column - 1));
    let ranked_by = if *exact { "    part" } else { " support" };
    let heading = format!(" {}{}{}", text::pad(&title, word_width), cell(a), cell(b));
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

/// The two vectors, and their product, whose sum is the cosine.
fn draw_vectors(screen: &mut Screen, area: &mut Rect, answer: &SimilarityAnswer) {
    let [a, b] = &answer.words;
    let product = &a.unit * &b.unit;
    let strips = [(&*a.label.shown, &a.unit), (&b.label.shown, &b.unit), ("product, summing to the cosine", &product)];
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let strips = strips.map(|(name, values)| (name, values.iter().map(|&value| value as f32).collect::<Vec<_>>()));
    let blocks = |rows| strips.each_ref().map(|(name, values)| vector::lines(name, values, width, rows, screen.theme));
    let height_of = |blocks: &[Vec<Line>; 3]| blocks.iter().map(Vec::len).sum::<usize>();
    let blocks = (2..=height / 3).rev().map(blocks).find(|it| height_of(it) <= height).unwrap_or_else(|| blocks(1));
    let gap = vec![Line::default(); usize::from(height_of(&blocks) + 2 <= height)];
    screen.write(area, blocks.join(&gap[..]));
    if area.height >= ROOM_FOR_PLOT {
        draw_dimensions(screen, *area, answer);
    }
}

/// A point for each dimension. The nearer the cosine is to 1, the closer they lie to the diagonal.
fn draw_dimensions(screen: &mut Screen, mut area: Rect, answer: &SimilarityAnswer) {
    let [a, b] = &answer.words;
    let heading = widgets::wrap(
        [Span::raw("a point for each dimension"), Span::styled(" · like signs add to the cosine", screen.theme.faint)],
        area.width.into(),
    );
    screen.write(&mut area, [Line::default()].into_iter().chain(heading));
    let point = |(&x, &y): (&f64, &f64)| Point::new([x, y], "", Ink::Signed((x * y).signum()));
    let plot = Plot {
        points: a.unit.iter().zip(&b.unit).map(point).collect(),
        axes: Some([Axis::titled(&a.label.shown), Axis::titled(&b.label.shown)]),
        ..Plot::default()
    };
    widgets::plot(screen, area, &plot, None);
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_wide_screen_has_the_vectors_too_and_a_context_is_explained() {
        let mut explorer = Explorer::on(&["sample:english"]);
        explorer
            .run("similarity frog toad")
            .lacks("their vectors")
            .resize(120, 36)
            .shows("product, summing to the cosine");
        explorer.press("H").shows("of frog and toad").shows("Both occur near");
        explorer.press("H").resize(200, 50).shows("a point for each dimension");
    }

    #[test]
    fn one_key_leads_from_a_cosine_to_its_contexts_to_a_cell_to_the_text_and_esc_leads_back() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("neighbours tea").press("d").screen());
        explorer.press("d").shows("[Tables]").shows("tea × ").press("d").shows("in the text");
        explorer.press("esc esc").shows("the parts add up").press("esc").shows("nearest to tea");
    }
}
