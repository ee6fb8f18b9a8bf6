//! The debias view: words before and after, side by side, and the test of what is left.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{Stage, figure, largest};
use crate::analysis::bias::debias::BeforeAfter;
use crate::error::Result;
use crate::model::Term;
use crate::query::Query;
use crate::query::args::OutputArgs;
use crate::query::bias::debias::{DebiasAnswer, DebiasArgs};
use crate::text;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::lists;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    View,
    Make,
    Pairs,
    Words,
}

/// What debiasing does, or would do.
pub struct DebiasView {
    query: DebiasArgs,
    cursor: Cursor,
}

impl View for DebiasView {
    type Answer = DebiasAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        super::view_key(Action::View),
        super::debias_key(Action::Make),
        super::pairs_key(Action::Pairs),
        super::words_key(Action::Words),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<DebiasArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, debiased: &DebiasAnswer) {
        self.cursor.step(step, debiased.words.len());
    }

    fn selected(&self, debiased: &DebiasAnswer) -> Option<Term> {
        self.cursor.of(&debiased.words).map(|word| word.label.term.clone())
    }

    fn offers(&self, action: Action, debiased: Option<&DebiasAnswer>, _: &Session) -> bool {
        match action {
            Action::View => true,
            Action::Make => debiased.is_some_and(|debiased| debiased.made.is_none()),
            Action::Pairs | Action::Words => debiased.is_none_or(|debiased| debiased.made.is_none()),
        }
    }

    fn act(&mut self, action: Action, _: Option<&DebiasAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::View => {
                session.audited = self.query.audited.clone();
                Stage::Debias.next(session)
            }
            Action::Make => Reply::show(DebiasArgs { preview: false, ..self.query.clone() }),
            Action::Pairs => lists::pair_menu("direction"),
            Action::Words => lists::word_menu(Vec::new(), session),
        })
    }

    fn accept(&mut self, action: Action, text: &str, _: Option<&DebiasAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.preview = true;
        self.query.output = OutputArgs::default();
        self.cursor = Cursor::default();
        match action {
            Action::Words => lists::accept("words", text, &mut self.query.audited.words, session),
            _ => lists::accept("pairs", text, &mut self.query.audited.pairs, session),
        }
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, debiased: &DebiasAnswer) {
        Stage::Debias.draw_strip(screen, &mut area);
        let (panel, detail) = screen.beside(area, 60);
        let theme = screen.theme;
        let words = &debiased.words;
        let mut inner = screen.panel(panel, &format!("{} on {}", debiased.list.title(), debiased.direction.name()));
        let caption = match &debiased.made {
            Some(made) => format!("made {}; M switches", text::escape(&made.entry.name)),
            None => "a preview: D makes the model".into(),
        };
        screen.caption(panel, &caption);
        let word_width = (usize::from(inner.width) / 4).clamp(12, 20);
        let side = usize::from(inner.width).saturating_sub(word_width + 1) / 2;
        let half = side.saturating_sub(7) / 2;
        let largest = largest(words.iter().flat_map(|word| [word.projections.before, word.projections.after]));
        let heading = format!("{:word_width$} {:^column$}{:^column$}", "", "before", "after", column = 2 * half + 7);
        screen.write(&mut inner, [Span::styled(heading, theme.faint)]);
        widgets::list(screen, inner, &mut self.cursor, words.len(), |screen, row, is_selected| {
            let style = if words[row].is_neutral { Style::new() } else { theme.note };
            let mut line = Line::from_iter(widgets::word(screen, &words[row].label, word_width, is_selected, style));
            for value in [words[row].projections.before, words[row].projections.after] {
                line.extend(widgets::signed_bar(value / largest, half, theme));
                line.push_span(format!("{} ", text::signed(value, 2)));
            }
            line
        });
        if let Some(area) = detail {
            draw_measures(screen, area, debiased);
        }
    }
}

fn draw_measures(screen: &mut Screen, panel: Rect, debiased: &DebiasAnswer) {
    let theme = screen.theme;
    let residue = debiased.residue;
    let mut area = screen.panel(panel, "before → after");
    let change = |name: &str, both: BeforeAfter, area: Rect| {
        let shown =
            [both.before, both.after].map(|value| if value.is_nan() { "–".into() } else { text::fixed(value, 3) });
        figure(name, shown.join(" → "), theme.title, area)
    };
    let lists = format!("{} kept, {} equalised", debiased.kept, text::plural(debiased.equalised, "pair"));
    let lines = [
        Span::styled("what goes", theme.key).into(),
        change("direct bias", debiased.direct_bias, area),
        change("pairs' gap", debiased.pair_gap, area),
        Span::styled(lists, theme.faint).into(),
        Line::default(),
        Span::styled("what is left", theme.key).into(),
    ];
    screen.write(&mut area, lines);
    if residue.accuracy.before.is_nan() {
        return screen.write_wrapped(&mut area, "the model has too few words for this test", theme.faint);
    }
    let clusters = format!(
        "how well 2-means tells the {} most biased words' sides; chance is 0.5",
        text::thousands(2 * residue.each_side)
    );
    let neighbours = format!("how a word's old lean goes with that of its {} nearest", residue.neighbours);
    for (name, both, meaning) in
        [("clustering", residue.accuracy, clusters), ("neighbours", residue.correlation, neighbours)]
    {
        let line = change(name, both, area);
        screen.write(&mut area, [line]);
        screen.write_wrapped(&mut area, &format!("{meaning}\n"), theme.faint);
    }
}
