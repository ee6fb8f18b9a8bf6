//! Benchmark scores, and beside them what the model got wrong.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::evaluation::{BenchmarkScore, Metric};
use crate::error::Result;
use crate::model::Term;
use crate::plot::{Axis, Ink, Mark, Plot, Point};
use crate::query::args::ModelsArgs;
use crate::query::models::evaluate::{EvaluateAnswer, EvaluateArgs, ScoreRow};
use crate::query::{Answer, Query, paths, unparse};
use crate::report::Value;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::{options, sides};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The cells of a model's column.
const COLUMN: usize = 11;
/// The cells that say how many items a lone model answered.
const ANSWERED: usize = 18;
/// With this many rows to spare under the scores, a set of pairs is plotted there.
const ROOM_FOR_PLOT: usize = 14;
/// More pairs than this are drawn as specks.
const MOST_DISCS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Files,
    Models,
    Space,
}

/// A row for each benchmark and section, and a column for each model.
pub struct EvaluateView {
    query: EvaluateArgs,
    row: Cursor,
    column: Cursor,
}

/// A benchmark's name, or a section's, set in under it.
fn name(row: &ScoreRow) -> String {
    text::escape(&row.section.map_or(row.benchmark.into(), |section| format!("  {section}"))).into()
}

/// Each pair's cosine against its rating.
fn draw_pairs(screen: &mut Screen, panel: Rect, score: &BenchmarkScore) {
    let mark = if score.rated.len() > MOST_DISCS { Mark::Speck } else { Mark::Disc };
    let plot = Plot {
        points: score.rated.iter().map(|&at| Point { mark, ..Point::new(at, "", Ink::Accent) }).collect(),
        axes: Some([Axis::titled("rating"), Axis::titled("cosine")]),
        ..Plot::default()
    };
    let inner = screen.panel(panel, "each pair's cosine against its rating");
    widgets::plot(screen, inner, &plot, None);
}

impl EvaluateView {
    fn score<'a>(&self, rows: &[ScoreRow<'a>]) -> Option<&'a BenchmarkScore> {
        self.column.of(&self.row.of(rows)?.scores).copied()
    }

    fn draw_table(&mut self, screen: &mut Screen, mut area: Rect, scores: &EvaluateAnswer, rows: &[ScoreRow]) {
        let theme = screen.theme;
        let models = scores.members.len();
        let in_sight = self.column.scroll(models, (usize::from(area.width).saturating_sub(20) / COLUMN).max(1));
        let room = usize::from(area.width).saturating_sub(COLUMN * in_sight.len());
        let name_width = rows.iter().map(|row| text::width(&name(row))).max().unwrap_or(0).min(room).min(32);
        let bar_width = (room - name_width).checked_sub(ANSWERED).filter(|_| models == 1);
        let colours: Vec<Style> = scores.members.iter().map(|member| sides::style(&member.name, screen)).collect();
        let mut headings = Line::from(" ".repeat(name_width));
        for model in in_sight.clone() {
            let name = text::pad_start(&text::escape(&scores.members[model].name), COLUMN - 1);
            headings.push_span(Span::styled(format!(" {name}"), colours[model]));
        }
        headings.extend(bar_width.map(|_| Span::styled(text::pad_start("answered", ANSWERED - 1), theme.faint)));
        screen.write(&mut area, [headings]);
        let column = self.column.at(models);
        widgets::list(screen, area, &mut self.row, rows.len(), |_, row, is_selected| {
            let row = &rows[row];
            let style = if row.section.is_none() { theme.title } else { Style::new() };
            let best = row.scores.iter().map(|score| score.value).fold(f64::NAN, f64::max);
            let mut line = Line::from(Span::styled(text::pad(&name(row), name_width), style));
            for model in in_sight.clone() {
                let value = row.scores[model].value;
                let style = if models > 1 && value == best { theme.title.patch(colours[model]) } else { Style::new() };
                let figure = Span::styled(
                    Value::from(value).shown(),
                    if is_selected && model == column { theme.selected } else { style },
                );
                line.extend([" ".repeat(COLUMN.saturating_sub(figure.width())).into(), figure]);
            }
            if let Some(cells) = bar_width {
                let BenchmarkScore { value, answered, total, .. } = row.scores[0];
                let answered = format!("{} of {}", text::thousands(*answered), text::thousands(*total));
                line.push_span(Span::styled(text::pad_start(&answered, ANSWERED - 1) + " ", theme.faint));
                line.push_span(Span::styled(widgets::bar(value.max(0.0), cells), colours[0]));
            }
            line
        });
    }

    fn draw_misses(&self, screen: &mut Screen, area: Rect, rows: &[ScoreRow]) {
        let Some(score) = self.score(rows) else { return };
        let theme = screen.theme;
        let mut area = screen.panel(area, &text::escape(&score.name));
        let pearson =
            score.pearson.map(|pearson| format!(", pearson {}", Value::from(pearson).shown())).unwrap_or_default();
        let figure = format!("{} {}{pearson}", score.measure.name(), Value::from(score.value).shown());
        let coverage = format!("{} of {} answered", text::thousands(score.answered), text::thousands(score.total));
        screen.write(&mut area, [figure, coverage, String::new()]);
        if !score.misses.is_empty() {
            let heading = if score.pearson.is_some() { "where rating and cosine differ most" } else { "some mistakes" };
            screen.write(&mut area, [Span::styled(heading, theme.faint)]);
            let wrapping = textwrap::Options::new(usize::from(area.width).max(1)).subsequent_indent("  ");
            for miss in &score.misses {
                screen.write(&mut area, textwrap::wrap(&text::escape(miss), &wrapping));
            }
        }
    }
}

impl View for EvaluateView {
    type Answer = EvaluateAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("b", Action::Files, "benchmarks", "score on files or folders of your own; none is the built-in sets"),
        bind("a", Action::Models, "all models", "score the other open models too, or only the current one"),
        options::space_key(Action::Space),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self {
            query: query.downcast::<EvaluateArgs>().filter(|query| query.queries.is_none())?.clone(),
            row: Cursor::default(),
            column: Cursor::default(),
        })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let mut query = EvaluateArgs { sections: true, ..self.query.clone() };
        // The models are named in the query, so that its shell command scores the same ones.
        if query.models.models.is_none() && session.workspace.entries().len() > 1 {
            query.models = ModelsArgs::named(session.workspace.current().ok());
        }
        Some(query.into())
    }

    fn step(&mut self, step: Motion, scores: &EvaluateAnswer) {
        match step {
            Motion::Left => self.column.step(Motion::Up, scores.members.len()),
            Motion::Right => self.column.step(Motion::Down, scores.members.len()),
            step => self.row.step(step, scores.rows(true).len()),
        }
    }

    fn explain(&self, scores: &EvaluateAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let score = self.score(&scores.rows(true))?;
        let meaning = match score.measure {
            Metric::Spearman => {
                "The pairs are put in order by their cosines and by their ratings, and this says how well the two \
                orders agree: 1 is perfectly, and 0 not at all."
            }
            Metric::Accuracy => "This is the share of the questions for which the model's first answer is right.",
        };
        let prose = format!(
            "{meaning} It rests on the {} of {} whose words the model has, so compare models only where they \
            answer about as many.",
            text::thousands(score.answered),
            text::plural(score.total, "item")
        );
        let figure = Value::from(score.value).shown();
        Some(Explanation::new(format!("{} {figure} on {}", score.measure.name(), score.name), prose))
    }

    fn offers(&self, action: Action, _: Option<&EvaluateAnswer>, session: &Session) -> bool {
        match action {
            Action::Files => true,
            Action::Models => session.workspace.entries().len() > 1,
            Action::Space => self.query.models.models.is_none() && options::has_spaces(session),
        }
    }

    fn act(&mut self, action: Action, _: Option<&EvaluateAnswer>, session: &mut Session) -> Result<Reply> {
        match action {
            Action::Files => {
                let files: Vec<String> =
                    self.query.files.iter().map(|file| Term::bare(file.to_string_lossy()).to_string()).collect();
                return Ok(Reply::Ask { prompt: "benchmark files", text: files.join(" ") });
            }
            Action::Models if self.query.models.models.is_some() => self.query.models = ModelsArgs::default(),
            Action::Models => {
                (self.query.models, self.query.space) =
                    (ModelsArgs::named(session.workspace.companions()), Default::default())
            }
            Action::Space => drop(options::next_space(&mut self.query.space, session)),
        }
        Ok(Reply::Go)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&EvaluateAnswer>, _: &mut Session) -> Result<Reply> {
        self.query.files = unparse::split(text).iter().map(|file| paths::file(file)).collect::<Result<_>>()?;
        self.row = Cursor::default();
        Ok(Reply::Go)
    }

    fn switch_model(&mut self, _: &Session) {
        self.query.space = Default::default();
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, scores: &EvaluateAnswer) {
        let rows = scores.rows(true);
        let wanted = 26 + COLUMN * scores.members.len();
        let (mut table, mut detail) = screen.beside(
            area,
            (100 * wanted).div_ceil(usize::from(area.width).max(1)).clamp(if area.width < 110 { 45 } else { 55 }, 100)
                as u16,
        );
        if detail.is_some_and(|detail| detail.width < 30) {
            table = area;
            detail = Some(widgets::take_bottom(&mut table, usize::from(area.height) * 2 / 5));
        }
        let spare = usize::from(table.height).saturating_sub(rows.len() + 3);
        if let Some(score) = self.score(&rows).filter(|score| spare >= ROOM_FOR_PLOT && !score.rated.is_empty()) {
            draw_pairs(screen, widgets::take_bottom(&mut table, spare), score);
        }
        let inner = screen.panel(table, if scores.built_in { "scores on model-labelled sets" } else { "scores" });
        let best = (scores.members.len() > 1).then(|| "the best is bold".into());
        let space = Some(options::caption(&scores.members[0].space, None)).filter(|space| !space.is_empty());
        screen.caption(table, &space.into_iter().chain(best).collect::<Vec<_>>().join(" · "));
        self.draw_table(screen, inner, scores, &rows);
        if let Some(area) = detail {
            self.draw_misses(screen, area, &rows);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn scores_stand_beside_what_went_wrong_and_other_models_can_join() {
        let mut explorer = Explorer::on(&["sample:union"]);
        insta::assert_snapshot!(explorer.run("evaluate").screen());
        explorer.press("H").shows("spearman 0.4971 on built-in pairs").press("H");
        explorer.press("a").press("↓ → → →").shows("1970-2021").shows("33 of 144 answered");
    }

    #[test]
    fn a_tall_screen_plots_a_set_of_pairs() {
        let mut explorer = Explorer::on(&["sample:english"]);
        explorer.run("evaluate").lacks("against its rating").resize(200, 50).shows("against its rating");
        explorer.press("↓").lacks("against its rating");
    }
}
