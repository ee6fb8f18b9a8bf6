//! A word's senses in a corpus: the typical sentences of each, and all of them on a map.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::{lit, margin};
use crate::encoder::passages;
use crate::error::Result;
use crate::model::Term;
use crate::plot::{Ink, Mark, Point};
use crate::query::encoder::context::ContextArgs;
use crate::query::encoder::senses::{DEFAULT_TYPICAL, MAX_SENSES, SensesAnswer, SensesArgs, Typical};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The height of the box with the selected sentence.
const PASSAGE_ROWS: usize = 5;
/// The cells of the map for each sentence, from which all can be drawn as discs.
const CELLS_FOR_A_DISC: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    More,
    Fewer,
    All,
    Word,
    Compare,
}

/// The senses of a word.
pub struct SensesView {
    query: SensesArgs,
    /// Whether every sentence is listed, and not only the typical ones.
    lists_all: bool,
    /// How many sentences of each sense fill the list, as it was last drawn.
    fitting: usize,
    cursor: Cursor,
}

impl SensesView {
    /// Each sense's heading, as its first sentence with `true`, and then its sentences.
    fn rows(&self, groups: &SensesAnswer) -> Vec<(Typical, bool)> {
        let k = if self.query.k == DEFAULT_TYPICAL { self.fitting.max(DEFAULT_TYPICAL) } else { self.query.k };
        let typical = groups.typical(if self.lists_all { usize::MAX } else { k });
        typical
            .into_iter()
            .flat_map(|one| (one.rank == 0).then_some((one, true)).into_iter().chain([(one, false)]))
            .collect()
    }
}

impl View for SensesView {
    type Answer = SensesAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("+ =", Action::More, "more", "one sense more"),
        bind("-", Action::Fewer, "fewer", "one sense fewer"),
        bind("a", Action::All, "all", "every sentence, or the typical ones"),
        bind("d", Action::Compare, "compare", "compare the most typical sentences, layer by layer"),
        bind("W", Action::Word, "word", "another word"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self {
            query: query.downcast::<SensesArgs>()?.clone(),
            lists_all: false,
            fitting: 0,
            cursor: Cursor::default(),
        })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        vec!["Reading the sentences…".into()]
    }

    fn step(&mut self, step: Motion, groups: &SensesAnswer) {
        self.cursor.step(step, self.rows(groups).len());
    }

    fn selected(&self, groups: &SensesAnswer) -> Option<Term> {
        Some(groups.word.clone())
    }

    fn explain(&self, groups: &SensesAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let &(Typical { sense, cosine, .. }, is_heading) = self.cursor.of(&self.rows(groups))?;
        let word = &groups.word.text;
        Some(if is_heading {
            let prose = format!(
                "The sentences are grouped by the vector that {word} has in each. The separation (the silhouette) is near \
                1 if the groups stand apart, and near 0 if they are arbitrary. There are always groups, so read them \
                before calling them senses."
            );
            let silhouette = text::fixed(groups.grouping.silhouette, 2);
            Explanation::new(format!("{} · separation {silhouette}", groups.heading(sense)), prose)
        } else {
            let prose = format!(
                "This compares the vector of {word} in this sentence with the mean of its group. The nearer to 1, the \
                more typical the sentence is, and the most typical come first."
            );
            Explanation::new(format!("cosine {} with the centre of sense {}", text::fixed(cosine, 2), sense + 1), prose)
        })
    }

    fn offers(&self, action: Action, groups: Option<&SensesAnswer>, _: &Session) -> bool {
        action == Action::Word || groups.is_some()
    }

    fn act(&mut self, action: Action, groups: Option<&SensesAnswer>, _: &mut Session) -> Result<Reply> {
        let Some(groups) = groups.filter(|_| action != Action::Word) else {
            return Ok(Reply::Ask { prompt: "word", text: String::new() });
        };
        let count = self.query.senses.unwrap_or(groups.grouping.groups.len());
        Ok(match action {
            Action::More | Action::Fewer => {
                self.query.senses =
                    Some(if action == Action::More { count + 1 } else { count - 1 }.clamp(1, MAX_SENSES));
                Reply::Go
            }
            Action::Compare => {
                let typical = groups.typical(if count > 3 { 1 } else { 2 });
                let sentences =
                    typical.iter().map(|one| passages::typed(&groups.sample[one.sentence].passage)).collect();
                Reply::show(ContextArgs {
                    word: groups.word.clone(),
                    sentences,
                    layer: self.query.layer,
                    all_layers: false,
                })
            }
            Action::All | Action::Word => {
                self.lists_all = !self.lists_all;
                self.cursor = Cursor::default();
                Reply::Done
            }
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&SensesAnswer>, _: &mut Session) -> Result<Reply> {
        if text.trim().is_empty() {
            return Ok(Reply::Done);
        }
        self.query.word = text.trim().into();
        self.query.senses = None;
        self.cursor = Cursor::default();
        Ok(Reply::Go)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, groups: &SensesAnswer) {
        let listed = usize::from(area.height).saturating_sub(PASSAGE_ROWS + 3);
        let taken = |k: usize| groups.grouping.groups.iter().map(|sense| 1 + sense.len().min(k)).sum::<usize>();
        self.fitting = (0..listed).rfind(|&k| taken(k) <= listed).unwrap_or(0);
        let rows = self.rows(groups);
        let theme = screen.theme;
        let Some(&(chosen, _)) = self.cursor.of(&rows) else { return };
        if area.height > 14 {
            let quoted = &groups.sample[chosen.sentence];
            let place = format!("{}:{}", text::escape(&quoted.file), quoted.line);
            let mut inner =
                screen.panel(widgets::take_bottom(&mut area, PASSAGE_ROWS), &text::truncate_start(&place, 70));
            screen.write_wrapped(&mut inner, &text::escape(&quoted.passage.text), Style::new());
        }
        let (list, beside) = screen.beside(area, 68);
        let mut inner = screen
            .panel(list, &format!("senses of {} in {}", text::show(&groups.word.text), text::escape(&groups.corpus)));
        let sample = groups.sample.len();
        let silhouette = text::fixed(groups.grouping.silhouette, 2);
        screen.caption(
            list,
            &format!("{sample} of {} · separation {silhouette} of 1", text::plural(groups.found, "sentence")),
        );
        screen.write(&mut inner, [Span::styled("cosine with the centre of its sense", theme.faint)]);
        widgets::list(screen, inner, &mut self.cursor, rows.len(), |_, row, is_selected| match rows[row] {
            (Typical { sense, .. }, true) => {
                Span::styled(groups.heading(sense), margin(is_selected, theme.ink(Ink::Series(sense)), theme)).into()
            }
            (Typical { sentence, cosine, .. }, false) => {
                let mut line = lit(&groups.sample[sentence].passage, usize::from(inner.width).saturating_sub(5), theme);
                let cosine = Span::styled(text::fixed(cosine, 2), margin(is_selected, theme.faint, theme));
                line.spans.splice(..0, [cosine, " ".into()]);
                line
            }
        });
        if let Some((area, mut map)) = beside.zip(groups.plot()) {
            let inner = screen.panel(area, &format!("map of layer {}", groups.layer));
            screen.caption(area, "× is selected");
            if sample * CELLS_FOR_A_DISC <= usize::from(inner.width) * usize::from(inner.height) {
                map.points.iter_mut().for_each(|point| point.mark = Mark::Disc);
            }
            let selected = Point::new(groups.map.places[chosen.sentence], "", Ink::Plain);
            map.points.insert(0, Point { mark: Mark::Cross, ..selected });
            widgets::plot(screen, inner, &map, None);
        }
    }
}
