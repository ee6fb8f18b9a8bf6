//! A small table's factors, its reconstruction from the first few, and its rows as points.

use ndarray::Array2;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::{Label, Weight};
use crate::query::args::WeightArgs;
use crate::query::counts::svd::{SvdAnswer, SvdArgs, SvdShown};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::options::after;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets;

const SHOWS: [SvdShown; 3] = [SvdShown::Factors, SvdShown::Rebuilt, SvdShown::Map];
/// The cells that a box's borders and margins take across.
const FRAME: usize = 4;

type Rows = Vec<Vec<Span<'static>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Show,
    Project,
    Weight,
    Scroll,
}

/// The decomposition of a table.
pub struct SvdView {
    query: SvdArgs,
    /// The first row in sight.
    top: usize,
    /// The column that is kept in sight.
    column: usize,
}

impl View for SvdView {
    type Answer = SvdAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←→", label: "rank" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("v", Action::Show, "view", "the factors, the rebuilt table, or the rows as points"),
        bind("p", Action::Project, "project", "project a new row"),
        bind("w", Action::Weight, "weighting", "factorise counts, PPMI or TF-IDF"),
        bind("c", Action::Scroll, "", "bring further columns into sight"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<SvdArgs>()?.clone(), top: 0, column: 0 })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, answer: &SvdAnswer) {
        let rank = answer.factors.svd.rank();
        let kept = self.query.rank.unwrap_or(rank).min(rank);
        match step {
            Motion::Left => self.query.rank = Some(kept.max(2) - 1),
            Motion::Right => self.query.rank = Some(rank.min(kept + 1)),
            Motion::Up => self.top = self.top.saturating_sub(1),
            Motion::Down => self.top += 1,
            Motion::First | Motion::PageUp => self.top = 0,
            Motion::Last | Motion::PageDown => self.top = answer.rows.len(),
            Motion::To(_) => {}
        }
    }

    fn explain(&self, answer: &SvdAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let factors = &answer.factors;
        let prose = format!(
            "The table is U × S × Vᵀ: U and Vᵀ give each row's and column's part in a component, and S its strength. \
            Keeping {} of {} leaves a squared error of {}, which is the sum of the squares of the strengths that are \
            dropped. No other table of that rank comes closer.",
            factors.kept,
            text::plural(factors.svd.rank(), "component"),
            text::fixed(factors.squared_error(), 3)
        );
        let share = text::fixed(100.0 * factors.share_kept(), 1);
        Some(Explanation::new(format!("rank {} keeps {share}% of the sum of squares", factors.kept), prose))
    }

    fn offers(&self, action: Action, _: Option<&SvdAnswer>, _: &Session) -> bool {
        action != Action::Weight || self.query.matrix.is_none()
    }

    fn act(&mut self, action: Action, answer: Option<&SvdAnswer>, _: &mut Session) -> Result<Reply> {
        match action {
            Action::Show => self.query.show = after(&SHOWS, self.query.show),
            Action::Scroll => self.column = (self.column + 2) % answer.map_or(1, |answer| answer.columns.len() + 1),
            Action::Weight => {
                let now = self.query.weights.weight.unwrap_or(Weight::Count);
                let weight = Some(after(&[Weight::Count, Weight::Ppmi, Weight::Tfidf], now));
                self.query.weights = WeightArgs { weight, ..WeightArgs::default() };
            }
            Action::Project => {
                let zeros = || vec!["0"; answer.map_or(0, |answer| answer.columns.len())].join(",");
                return Ok(Reply::Ask { prompt: "new row", text: self.query.project.clone().unwrap_or_else(zeros) });
            }
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&SvdAnswer>, _: &mut Session) -> Result<Reply> {
        self.query.project = Some(text.trim().into()).filter(|row: &String| !row.is_empty());
        Ok(Reply::Done)
    }

    fn switch_model(&mut self, _: &Session) {
        if self.query.matrix.is_none() {
            self.query.rows = None;
            self.query.cols = None;
            self.query.project = None;
        }
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, answer: &SvdAnswer) {
        let findings = findings(answer, screen.theme);
        let mut below = widgets::take_bottom(&mut area, findings.len()).inner(ratatui::layout::Margin::new(2, 0));
        screen.write(&mut below, findings);
        // As many of the three as there is room for, starting with the one that was asked for.
        let height = answer.rows.len() + 3;
        let mut show = self.query.show;
        for left in (0..(usize::from(area.height) / height.max(9)).clamp(1, SHOWS.len())).rev() {
            let others = left * height.max(9);
            let room = usize::from(area.height) - others;
            let part = widgets::take_top(&mut area, if left == 0 || show == SvdShown::Map { room } else { height });
            let in_sight = usize::from(part.height).saturating_sub(3);
            self.top = self.top.min(answer.rows.len().saturating_sub(in_sight));
            match (show, answer.plot()) {
                (SvdShown::Factors, _) => self.draw_factors(screen, part, answer),
                (SvdShown::Map, Some(plot)) => {
                    let inner = screen.panel(part, &plot.title);
                    widgets::plot(screen, inner, &plot, None);
                }
                _ => self.draw_rebuilt(screen, part, answer),
            }
            show = after(&SHOWS, show);
        }
    }
}

impl SvdView {
    /// Draws a grid in a box, and says in its border what is out of sight.
    fn draw_grid(&self, screen: &mut Screen, area: Rect, title: &str, mut rows: Rows, focus: usize) {
        let inner = screen.panel(area, title);
        let all = rows.len() - 1;
        let in_sight = usize::from(inner.height).saturating_sub(1);
        let top = self.top.min(all.saturating_sub(in_sight));
        rows.drain(1..=top);
        let beyond = widgets::figures(screen, inner, &rows, focus);
        let hidden = (in_sight < all && beyond.is_empty()).then(|| format!("{}–{} of {all}", top + 1, top + in_sight));
        screen.caption(area, &hidden.unwrap_or(beyond));
    }

    fn draw_factors(&self, screen: &mut Screen, mut area: Rect, answer: &SvdAnswer) {
        let theme = screen.theme;
        let svd = &answer.factors.svd;
        let rank = answer.factors.svd.rank();
        let numbers = |count: usize| (1..=count).map(|number| number.to_string()).collect::<Vec<_>>();
        let cell = |value: f64, component: usize| {
            // Rounded first, so that a zero that is not quite zero has no colour.
            let heat = theme.heat((value * 100.0).round() / 100.0);
            Span::styled(text::fixed(value, 2), if component < answer.factors.kept { heat } else { theme.faint })
        };
        let u = grid(&names(&answer.rows), &numbers(rank), theme, |row, column| cell(svd.u[[row, column]], column));
        let vt = grid(&numbers(rank), &names(&answer.columns), theme, |row, column| cell(svd.vt[[row, column]], row));
        let values: Vec<_> = answer.factors.singular_values().collect();
        let s = grid(&numbers(values.len()), &[String::new()], theme, |row, _| {
            Span::styled(
                text::fixed(values[row], 3),
                if row < answer.factors.kept { theme.matched } else { theme.faint },
            )
        });
        let [u_width, s_width, vt_width] = [&u, &s, &vt].map(|rows| widgets::figures_width(rows) + FRAME);
        let u_width = usize::from(area.width).saturating_sub(s_width) * u_width / (u_width + vt_width);
        self.draw_grid(screen, widgets::take_left(&mut area, u_width), "U: the rows", u, self.column);
        self.draw_grid(screen, widgets::take_left(&mut area, s_width), "S", s, 0);
        self.draw_grid(screen, area, "Vᵀ: the columns", vt, self.column);
    }

    fn draw_rebuilt(&self, screen: &mut Screen, mut area: Rect, answer: &SvdAnswer) {
        let theme = screen.theme;
        let columns = names(&answer.columns);
        let largest = answer.factors.table.fold(0.0, |most, value| value.abs().max(most));
        let table = |rows: &[String], cells: &Array2<f64>, places| {
            grid(rows, &columns, theme, |row, column| {
                let value = (cells[[row, column]] * 100.0).round() / 100.0;
                Span::styled(text::fixed(value, places), theme.heat(value / largest))
            })
        };
        let places = if answer.factors.table.iter().all(|value| value.fract() == 0.0) { 0 } else { 2 };
        let original = table(&names(&answer.rows), &answer.factors.table, places);
        let rebuilt = table(&vec![String::new(); answer.rows.len()], &answer.factors.rebuilt, 2);
        let [left, right] = [&original, &rebuilt].map(|rows| widgets::figures_width(rows) + FRAME);
        let width = usize::from(area.width) * left / (left + right);
        let left = widgets::take_left(&mut area, width);
        let title = answer.weight.map_or("the matrix".into(), |weight| format!("the table: {weight}"));
        self.draw_grid(screen, left, &title, original, self.column);
        self.draw_grid(screen, area, &format!("rebuilt at rank {}", answer.factors.kept), rebuilt, self.column);
    }
}

fn names(labels: &[Label]) -> Vec<String> {
    labels.iter().map(|label| label.shown.clone()).collect()
}

fn grid(rows: &[String], columns: &[String], theme: &Theme, cell: impl Fn(usize, usize) -> Span<'static>) -> Rows {
    let headings = columns.iter().map(|name| Span::styled(name.clone(), theme.title));
    let line = |(row, name): (usize, &String)| {
        [name.clone().into()].into_iter().chain((0..columns.len()).map(|column| cell(row, column))).collect()
    };
    [["".into()].into_iter().chain(headings).collect()].into_iter().chain(rows.iter().enumerate().map(line)).collect()
}

/// The lines under the boxes: what the rank costs, and where the new row falls.
fn findings(answer: &SvdAnswer, theme: &Theme) -> Vec<Line<'static>> {
    let line = |parts: &[(&'static str, String)]| -> Line {
        let part =
            |(name, figure): &(_, String)| [Span::styled(*name, Style::new()), Span::styled(figure.clone(), theme.key)];
        parts.iter().flat_map(part).collect()
    };
    let list = |numbers: &ndarray::Array1<f64>, figure: fn(f64) -> String| {
        numbers.iter().map(|&number| figure(number)).collect::<Vec<_>>().join("  ")
    };
    let mut lines = vec![line(&[
        ("the table's rank ", answer.factors.svd.rank().to_string()),
        (" · kept ", answer.factors.kept.to_string()),
        (" · squared error ", text::fixed(answer.factors.squared_error(), 3)),
        (" · share kept ", format!("{}%", text::fixed(100.0 * answer.factors.share_kept(), 1))),
    ])];
    if let Some((row, projection)) = answer.new_row.as_ref().zip(answer.projection()) {
        let [there, back] =
            [projection.coordinates, projection.rebuilt].map(|numbers| list(&numbers, |number| text::fixed(number, 2)));
        lines.push(line(&[("new row ", list(row, |number| number.to_string())), ("  × V = ", there)]));
        lines.push(line(&[("and back, × Vᵀ = ", back)]));
    }
    lines
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_error_and_the_new_row_follow_the_rank() {
        let mut explorer = Explorer::on(&["sample:topics"]);
        explorer.run("svd").shows("12.481").shows("9.509").shows("1.346").shows("squared error 0.000");
        explorer.press("← p ctrl-u").type_in("5 0 0 0 0").press("enter");
        insta::assert_snapshot!(explorer.resize(80, 28).screen());
        explorer.press("H").shows("rank 2 keeps 99.3%");
    }

    #[test]
    fn a_typed_matrix_has_its_own_rank() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("svd --matrix 1,-2,3/2,-3,5/1,1,0").shows("the table's rank 2").press("v v").shows("component 1");
        explorer.run("svd --matrix 1,2/3").shows("differ in length");
        explorer.run("svd --matrix 0").shows("all zero");
        explorer.run("svd --project 1,2").shows("each of the 5 columns");
    }
}
