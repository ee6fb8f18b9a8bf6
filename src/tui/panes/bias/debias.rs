//! The debias view: words before and after, side by side, and the test of what is left.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::drawing::{self, BarColumns};
use super::{Stage, explanations};
use crate::analysis::bias::debias::BeforeAfter;
use crate::error::Result;
use crate::model::Term;
use crate::query::args::OutputArgs;
use crate::query::bias::debias::{DebiasAnswer, DebiasArgs, Shift};
use crate::query::bias::sides::Sides;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::look::Theme;
use crate::tui::panes::lists;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The cells for the name of a measure, and the space after it.
const NAME_WIDTH: usize = 12;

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

    fn explain(&self, debiased: &DebiasAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        Some(explanations::shift(debiased, self.cursor.at(debiased.words.len())))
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
        let title = format!("{} on", debiased.list.title());
        let mut inner = drawing::sided_panel(screen, panel, &title, &Sides::of(&debiased.direction));
        let caption = match &debiased.made {
            Some(made) => format!("made {}; M switches", text::escape(&made.entry.name)),
            None => "a preview: D makes the model".into(),
        };
        screen.caption(panel, &caption);
        let leans = |word: &Shift| [word.projections.before, word.projections.after];
        let names = words.iter().map(|word| word.label.shown.clone());
        let columns = BarColumns::new(names, words.iter().flat_map(leans), 2, inner.width.into());
        let before = text::pad(" before", columns.bar_width());
        let heading = format!(" {}{before}  after", " ".repeat(columns.word_width));
        screen.write(&mut inner, [Span::styled(heading, theme.faint)]);
        widgets::list_with_both_ends(screen, inner, &mut self.cursor, words.len(), |screen, row, is_selected| {
            let style = if words[row].is_neutral { Style::new() } else { theme.note };
            let word = widgets::word(screen, &words[row].label, columns.word_width, is_selected, style);
            word.into_iter()
                .chain(leans(&words[row]).into_iter().flat_map(|lean| columns.bar(lean, lean, theme)))
                .collect()
        });
        if let Some(area) = detail {
            draw_measures(screen, area, debiased);
        }
    }
}

/// A measure of bias, before and after.
struct Measure {
    name: &'static str,
    both: BeforeAfter,
    meaning: String,
}

/// How much is said of each measure.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fullness {
    Bars,
    Meanings,
    Figures,
}

impl Measure {
    fn lines(&self, fullness: Fullness, area: Rect, theme: &Theme) -> Vec<Line<'static>> {
        let BeforeAfter { before, after } = self.both;
        let shown = [before, after].map(|value| if value.is_nan() { "–".into() } else { text::fixed(value, 3) });
        let change = Span::styled(shown.join(" → "), theme.title);
        let mut lines = vec![Line::from_iter([text::pad(self.name, NAME_WIDTH).into(), change])];
        if fullness != Fullness::Figures {
            lines.extend(drawing::paragraph(&self.meaning, theme.faint, area));
        }
        if fullness == Fullness::Bars {
            let cells = usize::from(area.width).saturating_sub(NAME_WIDTH);
            lines.extend([("before", before), ("after", after)].map(|(when, value)| {
                let bar = widgets::bar(value / before.max(after).max(f64::MIN_POSITIVE), cells);
                Line::from_iter([Span::styled(text::pad(when, NAME_WIDTH), theme.faint), bar.into()])
            }));
            lines.push(Line::default());
        }
        lines
    }
}

/// What debiasing takes away, and what it leaves.
fn measures(debiased: &DebiasAnswer) -> [[Measure; 2]; 2] {
    let residue = debiased.residue;
    let measure = |name, both, meaning| Measure { name, both, meaning };
    let if_tested = |meaning| if residue.accuracy.before.is_nan() { "too few words to test".into() } else { meaning };
    let clustered = text::thousands(2 * residue.each_side);
    let clustering = format!("how well 2-means tells the {clustered} most biased words' sides; chance is 0.5");
    let neighbours = format!("how a word's old lean goes with that of its {} nearest", residue.neighbours);
    let gap = format!("the most that a word favours one side of {}", text::plural(debiased.equalised, "pair"));
    [
        [
            measure(
                "direct bias",
                debiased.direct_bias,
                format!("the mean size of the lean; it is kept in {}", text::plural(debiased.kept, "word")),
            ),
            measure("pairs' gap", debiased.pair_gap, gap),
        ],
        [
            measure("clustering", residue.accuracy, if_tested(clustering)),
            measure("neighbours", residue.correlation, if_tested(neighbours)),
        ],
    ]
}

/// Draws the four measures in two boxes, as fully as there is room for.
fn draw_measures(screen: &mut Screen, mut area: Rect, debiased: &DebiasAnswer) {
    let theme = screen.theme;
    let inner = drawing::inside(area);
    let measures = measures(debiased);
    let lines = |fullness| {
        measures.each_ref().map(|two| two.iter().flat_map(|one| one.lines(fullness, inner, theme)).collect::<Vec<_>>())
    };
    let fits = |[gone, left]: &[Vec<Line>; 2]| gone.len() + left.len() + 4 <= area.height.into();
    let fullest = [Fullness::Bars, Fullness::Meanings].into_iter().map(lines).find(fits);
    let [gone, left] = fullest.unwrap_or_else(|| lines(Fullness::Figures));
    drawing::fitted_panel(screen, &mut area, "what goes", gone);
    let mut inner = screen.panel(area, "what is left");
    screen.write(&mut inner, left);
}
