//! A collection's queries from the worst, and beside them what each retrieved and what it missed.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::retrieval::{DEPTH, MEASURES, Missed, QueryResult};
use crate::analysis::ranking::Scored;
use crate::error::Result;
use crate::model::{Label, Term, WordId};
use crate::query::encoder::find::FindArgs;
use crate::query::models::evaluate::EvaluateArgs;
use crate::query::models::retrieval::{ModelResults, RetrievalAnswer};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::sides;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor};

#[derive(Clone, Copy)]
pub enum Action {
    Find,
    NextModel,
}

/// The results of `evaluate --queries`.
pub struct RetrievalView {
    query: EvaluateArgs,
    model: usize,
    queries: Cursor,
    /// The cursor among the selected query's rows, while it is there.
    rows: Option<Cursor>,
}

/// A row that a query retrieved or missed.
enum Item<'a> {
    Retrieved { rank: usize, row: Scored, grade: Option<f64> },
    Missed(&'a Missed),
}

impl Item<'_> {
    fn row(&self) -> Option<WordId> {
        match self {
            Self::Retrieved { row, .. } => Some(row.id),
            Self::Missed(missed) => missed.row,
        }
    }
}

fn items(result: &QueryResult) -> Vec<Item<'_>> {
    let retrieved = (1..).zip(&result.page).map(|(rank, &(row, grade))| Item::Retrieved { rank, row, grade });
    retrieved.chain(result.missed.iter().map(Item::Missed)).collect()
}

impl RetrievalView {
    fn model<'a>(&self, answer: &'a RetrievalAnswer) -> &'a ModelResults {
        &answer.models[self.model % answer.models.len()]
    }

    /// The place of the selected query.
    fn place(&self, answer: &RetrievalAnswer) -> usize {
        self.queries.of(&self.model(answer).worst_first()).copied().unwrap_or(0)
    }

    fn draw_means(&self, screen: &mut Screen, area: &mut Rect, answer: &RetrievalAnswer) {
        let theme = screen.theme;
        let longest = answer.models.iter().map(|model| text::width(&text::escape(&model.name))).max().unwrap_or(0);
        let name_width = longest.min(usize::from(area.width).saturating_sub(69));
        for model in &answer.models {
            let is_shown = std::ptr::eq(model, self.model(answer));
            let name = text::pad(&text::escape(&model.name), name_width);
            let style = if is_shown { theme.title } else { Style::new() }.patch(sides::style(&model.name, screen));
            let mut line = Line::from(Span::styled(format!(" {name}"), style));
            for (measure, mean) in MEASURES.iter().zip(model.means()) {
                line.extend([Span::styled(format!("  {measure} "), theme.faint), text::fixed(mean, 4).into()]);
            }
            screen.write(area, [line]);
        }
    }

    fn draw_queries(&mut self, screen: &mut Screen, panel: Rect, answer: &RetrievalAnswer) {
        let model = self.model(answer);
        let order = model.worst_first();
        let area = screen.panel(panel, "queries, the worst first");
        screen.caption(panel, &format!("{} of {}, by {}", self.queries.at(order.len()) + 1, order.len(), MEASURES[0]));
        let has_cursor = self.rows.is_none();
        widgets::list(screen, area, &mut self.queries, order.len(), |screen, row, is_selected| {
            let theme = screen.theme;
            let style = match (is_selected, has_cursor) {
                (true, true) => theme.selected,
                (true, false) => theme.title,
                (false, _) => Style::new(),
            };
            let score = format!("{} ", text::fixed(model.results[order[row]].scores[0], 2));
            let asked = text::escape(&answer.queries[order[row]].text).into_owned();
            Line::from(vec![Span::styled(score, sides::style(&model.name, screen)), Span::styled(asked, style)])
        });
    }

    fn draw_query(&mut self, screen: &mut Screen, panel: Rect, answer: &RetrievalAnswer) {
        let theme = screen.theme;
        let place = self.place(answer);
        let model = self.model(answer);
        let (query, result) = (&answer.queries[place], &model.results[place]);
        let mut area = screen.panel(panel, &format!("query {}", text::escape(&query.id)));
        let found = result.page.iter().filter(|(_, grade)| grade.is_some_and(|grade| grade >= 1.0)).count();
        screen.caption(panel, &format!("found {found} of {} relevant", found + result.missed.len()));
        let asked = text::escape(&query.text);
        let lines = (usize::from(area.height) / 5).max(1);
        screen.write_wrapped(&mut area, &text::truncate(&asked, lines * usize::from(panel.width) * 4 / 5), theme.title);
        screen.write(&mut area, [Span::styled("rank           grade", theme.faint)]);

        let items = items(result);
        let words = model.space.words();
        let width = usize::from(area.width).saturating_sub(21);
        let has_cursor = self.rows.is_some();
        let line = |screen: &Screen, at: usize, is_selected: bool| {
            let (rank, state, grade, style) = match &items[at] {
                &Item::Retrieved { rank, grade: Some(grade), .. } if grade >= 1.0 => {
                    (rank.to_string(), "found", Some(grade), theme.positive)
                }
                &Item::Retrieved { rank, grade: None, .. } => (rank.to_string(), "unjudged", None, theme.faint),
                &Item::Retrieved { rank, grade, .. } => (rank.to_string(), "wrong", grade, theme.faint),
                Item::Missed(Missed { judged, rank, .. }) => (
                    rank.map_or(format!(">{DEPTH}"), |rank| rank.to_string()),
                    "missed",
                    Some(judged.grade),
                    theme.negative,
                ),
            };
            let grade = text::pad_start(&grade.map(|grade| grade.to_string()).unwrap_or_default(), 5);
            let mut line = Line::from(Span::styled(format!("{rank:>4}  {state:<9}{grade}"), style));
            match (&items[at], items[at].row()) {
                (_, Some(id)) => {
                    line.extend(widgets::word(screen, &words.label(id), width, is_selected && has_cursor, Style::new()))
                }
                (Item::Missed(missed), None) => {
                    line.push_span(Span::styled(
                        format!(" #{} is not in the model", text::escape(&missed.judged.key)),
                        theme.faint,
                    ));
                }
                (Item::Retrieved { .. }, None) => {}
            }
            line
        };
        match &mut self.rows {
            Some(cursor) => widgets::list(screen, area, cursor, items.len(), line),
            None => {
                // Where all do not fit, what was missed still gets a share of the room.
                let height = usize::from(area.height);
                let missed = result.missed.len().min((height / 2).max(height.saturating_sub(result.page.len())));
                let shown =
                    (0..result.page.len().min(height - missed)).chain(result.page.len()..result.page.len() + missed);
                let lines: Vec<Line> = shown.map(|at| line(screen, at, false)).collect();
                screen.write(&mut area, lines);
            }
        }
    }
}

impl View for RetrievalView {
    type Answer = RetrievalAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "queries and rows" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("f", Action::Find, "find", "search with this query, to try other wordings"),
        bind("a", Action::NextModel, "next model", "show another model's queries"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<EvaluateArgs>().filter(|query| query.queries.is_some())?.clone();
        Some(Self { query, model: 0, queries: Cursor::default(), rows: None })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        vec!["Running the queries…".into()]
    }

    fn step(&mut self, step: Motion, answer: &RetrievalAnswer) {
        let len = items(&self.model(answer).results[self.place(answer)]).len();
        match (step, &mut self.rows) {
            (Motion::Left, _) => self.rows = None,
            (Motion::Right, rows) => *rows = rows.take().or_else(|| Some(Cursor::default())),
            (step, Some(rows)) => rows.step(step, len),
            (step, None) => self.queries.step(step, answer.queries.len()),
        }
    }

    fn selected(&self, answer: &RetrievalAnswer) -> Option<Term> {
        self.selected_row(answer).map(|label| label.term)
    }

    fn selected_row(&self, answer: &RetrievalAnswer) -> Option<Label> {
        let model = self.model(answer);
        let id = self.rows.as_ref()?.of(&items(&model.results[self.place(answer)]))?.row()?;
        Some(model.space.words().label(id))
    }

    fn explain(&self, answer: &RetrievalAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let place = self.place(answer);
        let [gain, first, recall, deep_recall] = self.model(answer).results[place].scores;
        let prose = format!(
            "This adds up the grades of the first 10 rows, counting later ones less, as a share of the best possible: 1 \
            is perfect. Its mrr@10, 1 ÷ the rank of the first relevant row, is {}. Its recall says that {:.0}% of the \
            relevant rows are in the first 10, and {:.0}% in the first {DEPTH}. The top line has the means of all queries.",
            text::fixed(first, 2),
            100.0 * recall,
            100.0 * deep_recall
        );
        let title = format!("{} {} of query {}", MEASURES[0], text::fixed(gain, 2), answer.queries[place].id);
        Some(Explanation::new(title, prose))
    }

    fn offers(&self, action: Action, answer: Option<&RetrievalAnswer>, _: &Session) -> bool {
        match action {
            Action::Find => answer.is_some(),
            Action::NextModel => answer.is_some_and(|answer| answer.models.len() > 1),
        }
    }

    fn act(&mut self, action: Action, answer: Option<&RetrievalAnswer>, _: &mut Session) -> Result<Reply> {
        Ok(match (action, answer) {
            (Action::Find, Some(answer)) => {
                let EvaluateArgs { prompt, nearness, models, .. } = self.query.clone();
                Reply::show(FindArgs {
                    prompt,
                    nearness,
                    models,
                    ..FindArgs::of(&answer.queries[self.place(answer)].text)
                })
            }
            (Action::NextModel, _) => {
                (self.model, self.queries, self.rows) = (self.model + 1, Cursor::default(), None);
                Reply::Done
            }
            (Action::Find, None) => Reply::Done,
        })
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, answer: &RetrievalAnswer) {
        self.draw_means(screen, &mut area, answer);
        let (queries, detail) = match screen.beside(area, 35) {
            (queries, Some(detail)) if detail.width >= 70 => (queries, detail),
            _ => {
                let height = (usize::from(area.height) / 3).max(3);
                (widgets::take_top(&mut area, height), area)
            }
        };
        self.draw_queries(screen, queries, answer);
        self.draw_query(screen, detail, answer);
    }
}

#[cfg(test)]
mod tests {
    use crate::model::records::films;
    use crate::tui::testing::Explorer;
    use crate::workspace::Entry;

    #[test]
    fn the_worst_query_opens_beside_what_it_retrieved_and_missed() {
        let folder = tempfile::tempdir().unwrap();
        let [judgements, queries] = ["qrels.txt", "queries.jsonl"].map(|name| folder.path().join(name));
        std::fs::write(&judgements, "q1 0 7 1\nq2 0 7 2\nq2 0 h48 0\nq2 0 gone 1\n").unwrap();
        let lines =
            [r#"{"id":"q1","text":"in space","vector":[0,1]}"#, r#"{"id":"q2","text":"a monster","vector":[1,0]}"#];
        std::fs::write(&queries, lines.join("\n")).unwrap();
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.add(Entry::unsaved("films", films()));
        explorer.run(&format!("evaluate {} --queries {}", judgements.display(), queries.display()));
        insta::assert_snapshot!(explorer.screen());
        explorer.press("H").shows("ndcg@10 0.33 of query q2").press("H");
        explorer.press("↓").shows("found 1 of 1 relevant").press("→ i").shows("1979");
    }
}
