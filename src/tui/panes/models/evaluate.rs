//! Benchmark scores, and beside them what the model got wrong.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::Term;
use crate::query::args::ModelsArgs;
use crate::query::models::evaluate::{EvaluateAnswer, EvaluateArgs, ScoreRow};
use crate::query::{Query, paths, unparse};
use crate::report::Value;
use crate::text;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The cells of a model's column.
const COLUMN: usize = 11;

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

impl EvaluateView {
    fn draw_table(&mut self, screen: &mut Screen, mut area: Rect, scores: &EvaluateAnswer, rows: &[ScoreRow]) {
        let theme = screen.theme;
        let models = scores.members.len();
        let in_sight = self.column.scroll(models, (usize::from(area.width).saturating_sub(20) / COLUMN).max(1));
        let name_width = usize::from(area.width).saturating_sub(COLUMN * in_sight.len()).min(32);
        let heading =
            |model: usize| format!(" {}", text::pad_start(&text::escape(&scores.members[model].name), COLUMN - 1));
        screen.write(
            &mut area,
            [Span::styled(" ".repeat(name_width) + &in_sight.clone().map(heading).collect::<String>(), theme.faint)],
        );
        let column = self.column.at(models);
        widgets::list(screen, area, &mut self.row, rows.len(), |_, row, is_selected| {
            let row = &rows[row];
            let (name, style) = row
                .section
                .map_or((row.benchmark.into(), theme.title), |section| (format!("  {section}"), Style::new()));
            let best = row.scores.iter().map(|score| score.value).fold(f64::NAN, f64::max);
            let mut line = Line::from(Span::styled(text::pad(&text::escape(&name), name_width), style));
            for model in in_sight.clone() {
                let value = row.scores[model].value;
                let style = if models > 1 && value == best { theme.accent } else { Style::new() };
                let figure = Span::styled(
                    Value::from(value).shown(),
                    if is_selected && model == column { theme.selected } else { style },
                );
                line.extend([" ".repeat(COLUMN.saturating_sub(figure.width())).into(), figure]);
            }
            line
        });
    }

    fn draw_misses(&self, screen: &mut Screen, area: Rect, rows: &[ScoreRow]) {
        let Some(score) = self.row.of(rows).and_then(|row| self.column.of(&row.scores)) else { return };
        let theme = screen.theme;
        let mut area = screen.panel(area, &text::escape(&score.name));
        let pearson =
            score.pearson.map(|pearson| format!(", pearson {}", Value::from(pearson).shown())).unwrap_or_default();
        let figure = format!("{} {}{pearson}", score.measure.name(), Value::from(score.value).shown());
        let coverage = format!("{} of {} answered", text::thousands(score.answered), text::thousands(score.total));
        screen.write(&mut area, [figure, coverage, String::new()]);
        if !score.misses.is_empty() {
            screen.write(
                &mut area,
                [Span::styled(if score.pearson.is_some() { "furthest out" } else { "some mistakes" }, theme.faint)],
            );
            screen.write(&mut area, score.misses.iter().map(|miss| text::escape(miss)));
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
        let (mut table, mut detail) =
            screen.beside(area, (100 * wanted).div_ceil(usize::from(area.width).max(1)).clamp(45, 100) as u16);
        if detail.is_some_and(|detail| detail.width < 30) {
            table = area;
            detail = Some(widgets::take_bottom(&mut table, usize::from(area.height) * 2 / 5));
        }
        let inner = screen.panel(table, if scores.built_in { "scores on model-labelled sets" } else { "scores" });
        screen.caption(table, &options::caption(&scores.members[0].space, None));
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
        explorer.press("a").press("↓ → → →").shows("1970-2021").shows("33 of 144 answered");
    }
}
