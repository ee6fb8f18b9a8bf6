//! A sentence with a gap, above the words that could fill it and what each clue says for them.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use crate::error::Result;
use crate::model::Term;
use crate::query::args::{DEFAULT_ROWS, FilterArgs, SpaceArgs, name_space};
use crate::query::counts::gap::{GapAnswer, GapArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::options;
use crate::tui::screen::{Screen, row_of};
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

#[derive(Clone, Copy)]
pub enum Action {
    Space,
    Filter,
}

/// The candidates for a gap.
pub struct GapView {
    field: Field,
    query: GapArgs,
    row: Cursor,
    /// The column that is kept in sight.
    column: usize,
}

impl View for GapView {
    type Answer = GapAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[options::space_key(Action::Space), options::filter_key(Action::Filter)];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let query = query.downcast::<GapArgs>()?.clone();
        let field = Field::new("a sentence with _ for the missing word").with(&query.text.join(" "));
        Some(Self { field, query, row: Cursor::default(), column: 0 })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.row.wanted(self.query.k, DEFAULT_ROWS, options::vocabulary_size(session));
        (!self.field.text().trim().is_empty()).then(|| GapArgs { k, ..self.query.clone() }.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Type a sentence with _ for the missing word".into(), "I drink a cup of _".into()]
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.query.text = vec![self.field.text().into()];
        self.row = Cursor::default();
        self.column = 0;
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, fillers: &GapAnswer) {
        match step {
            Motion::Left => self.column = 0,
            Motion::Right => self.column = (self.column + 4).min(fillers.gap.clues.len()),
            step => self.row.step(step, fillers.best.len()),
        }
    }

    fn selected(&self, fillers: &GapAnswer) -> Option<Term> {
        self.row.of(&fillers.best).map(|word| fillers.gap.space.words().label(word.id).term)
    }

    fn explain(&self, GapAnswer { gap, best }: &GapAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let filler = self.row.of(best)?;
        let word = gap.space.words().label(filler.id).shown;
        let part = match gap.space.dense() {
            Some(_) => format!("its cosine with {word}, which counts for more if the clue is rare"),
            None => format!("its cell in the row of {word}, or nothing if they never met"),
        };
        let prose = format!(
            "Each word near the gap is a clue, and adds {part}. The sum ranks the candidates, but it is not a \
            probability: only its order matters."
        );
        Some(Explanation::new(format!("sum {} for {word}", text::fixed(filler.score, 2)), prose))
    }

    fn offers(&self, action: Action, _: Option<&GapAnswer>, session: &Session) -> bool {
        matches!(action, Action::Filter) || options::has_spaces(session)
    }

    fn act(&mut self, action: Action, _: Option<&GapAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Space => options::next_space(&mut self.query.space, session),
            Action::Filter => options::ask_filter(&self.query.filter),
        })
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&GapAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.filter = options::parse_filter(text, session)?;
        self.row = Cursor::default();
        Ok(Reply::Done)
    }

    fn switch_model(&mut self, _: &Session) {
        self.query.space = SpaceArgs::default();
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, GapAnswer { gap, best }: &GapAnswer) {
        let theme = screen.theme;
        let words = gap.space.words();
        let at = self.row.at(best.len());
        let measure =
            if gap.space.dense().is_some() { "cosines, weighted by rarity".into() } else { name_space(&gap.space) };
        let mut inner = screen.panel(area, &format!("what fits the gap, by {}", measure.replace(" rows", "")));
        for sentence in gap.sentences.iter().take(usize::from(inner.height) / 3) {
            let token = |(word, is_clue): &(Option<String>, bool)| match word {
                Some(word) => Span::styled(word.clone(), if *is_clue { theme.key } else { theme.faint }),
                None => Span::styled(format!("[{}]", words.label(best[at].id).shown), theme.matched),
            };
            let focus = sentence.iter().position(|(word, _)| word.is_none()).unwrap_or(0);
            let line = widgets::running_text(sentence.iter().map(token).collect(), focus, inner.width.into());
            screen.write(&mut inner, [line]);
        }
        widgets::take_top(&mut inner, usize::from(area.height > 14));

        let in_sight = self.row.scroll(best.len(), usize::from(inner.height).saturating_sub(1));
        let supports = |row: usize| gap.clues.iter().map(move |clue| gap.support(best[row].id, clue));
        let largest = in_sight.clone().flat_map(supports).fold(f64::MIN_POSITIVE, |most, part| most.max(part.abs()));
        let clues = gap.clues.iter().map(|clue| Span::styled(clue.label.shown.clone(), theme.key));
        let mut rows = vec![["".into(), Span::styled("sum", theme.title)].into_iter().chain(clues).collect()];
        for (line, row) in (1..).zip(in_sight) {
            let name =
                Span::styled(words.label(best[row].id).shown, if row == at { theme.selected } else { Style::new() });
            let figure = |part: f64| if part == 0.0 { "·".into() } else { text::fixed(part, 2) };
            let parts = supports(row).map(|part| Span::styled(figure(part), theme.heat(part / largest)));
            rows.push([name, Span::styled(figure(best[row].score), theme.title)].into_iter().chain(parts).collect());
            screen.clickable(row_of(inner, line), row);
        }
        let beyond = widgets::figures(screen, inner, &rows, self.column);
        screen.caption(area, if beyond.is_empty() { "each column is what one clue adds" } else { &beyond });
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_selected_word_stands_in_the_gap() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("gap We drink hot _ with sugar.").screen());
        explorer.press("↓").shows("hot [coffee] with").press("H").shows("sum 14.47 for coffee");
        explorer.press("/").type_in("no hole here").press("enter").shows("the text has no gap");
    }
}
