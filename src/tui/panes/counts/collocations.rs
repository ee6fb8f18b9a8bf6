//! A word's contexts in a ranking, over the arithmetic and the lines of the selected one.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::concordance;
use crate::analysis::counts::collocations::{Association, Collocate};
use crate::error::Result;
use crate::math::contingency::Contingency;
use crate::model::Term;
use crate::query::args::{FilterArgs, RecountArgs, SKIMMED_ROWS};
use crate::query::counts::collocations::{CollocationsAnswer, CollocationsArgs};
use crate::query::counts::concordance::{ConcordanceAnswer, ConcordanceArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options;
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Field};

/// The cells that each figure takes, with the gap before it.
const FIGURE_WIDTH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Lines,
    Measure,
    Window,
    Floor,
    Filter,
}

/// The collocates of the subject, or of what is typed.
pub struct CollocationsView {
    field: Field,
    /// The options. The field has the word.
    query: CollocationsArgs,
    cursor: Cursor,
}

fn heading(measure: Association) -> &'static str {
    match measure {
        Association::Count => "count",
        Association::Pmi => "PMI",
        Association::LogDice => "logDice",
        Association::LogLikelihood => "G²",
    }
}

fn figure(measure: Association, cell: Contingency) -> String {
    match measure {
        Association::Count => text::count(cell.count),
        Association::Pmi | Association::LogDice => text::fixed(measure.of(cell), 2),
        Association::LogLikelihood => text::fixed(measure.of(cell), 1),
    }
}

/// How a figure comes from the counts, up to its equals sign.
fn working(measure: Association, cell: Contingency) -> String {
    let count = text::count(cell.count);
    let expected = text::fixed(cell.expected(), 2);
    match measure {
        Association::Count => format!("chance would give {expected}; count"),
        Association::Pmi => format!("PMI = log₂({count} seen / {expected} by chance)"),
        Association::LogDice => {
            let totals = format!("{} + {}", text::count(cell.row_total), text::count(cell.column_total));
            format!("logDice = 14 + log₂(2 × {count} / ({totals}))")
        }
        Association::LogLikelihood => format!("{count} seen, {expected} by chance; G²"),
    }
}

fn has_text(session: &Session) -> bool {
    session.model().is_some_and(|model| model.corpus.is_some())
}

/// Whether the detail stands beside the list, and not under it.
fn is_wide(session: &Session) -> bool {
    session.size.width >= WIDE
}

/// The rows for lines of text in the detail.
fn line_rows(session: &Session) -> usize {
    let height = usize::from(session.size.height);
    match (has_text(session), is_wide(session)) {
        (false, _) => 0,
        (true, true) => height,
        (true, false) => height / 5,
    }
}

/// What a measure says, and its scale.
fn meaning(measure: Association) -> &'static str {
    match measure {
        Association::Count => "A count alone favours words that are frequent everywhere, such as \"the\".",
        Association::Pmi => {
            "PMI counts the doublings over chance: 0 is chance, and 3 is eight times it. It favours rare words."
        }
        Association::LogDice => {
            "logDice sets the meetings against how often the two occur at all: 14 if they are never apart, and one less \
            for each halving. It does not depend on the size of the text."
        }
        Association::LogLikelihood => {
            "G² is the evidence that the count is not chance, and grows with the text. Chance passes 15 about once in \
            10,000 tries."
        }
    }
}

impl CollocationsView {
    fn asked(&self, session: &Session) -> Option<CollocationsArgs> {
        let typed = Some(Term::from(self.field.meaning().trim())).filter(|word| !word.text.is_empty());
        Some(CollocationsArgs { word: typed.or_else(|| session.subject())?, ..self.query.clone() })
    }

    /// Puts what is typed in focus, if it is a word of the model.
    fn focus(&self, session: &mut Session) {
        let word = Term::from(self.field.text().trim());
        if session.find(&word).is_some() {
            session.follow(word);
        }
    }

    /// The concordance of the word with the selected context.
    fn lines(&self, ranking: &CollocationsAnswer) -> ConcordanceArgs {
        let lines = ConcordanceArgs::of(ranking.word.term.clone(), self.selected(ranking));
        ConcordanceArgs { recount: ranking.query.recount, ..lines }
    }

    fn draw_list(&mut self, screen: &mut Screen, mut area: Rect, ranking: &CollocationsAnswer) {
        let theme = screen.theme;
        let rows = ranking.rows();
        let by = ranking.query.by;
        let rank_width = text::thousands(ranking.found.ranked.len()).len().max(2);
        // A narrow terminal keeps only the figure that the list is ranked by.
        let measures = if area.width < 60 { &[by][..] } else { &Association::ALL };
        let room = usize::from(area.width).saturating_sub(rank_width + 2 + measures.len() * FIGURE_WIDTH);
        let in_sight = &rows[self.cursor.clone().scroll(rows.len(), usize::from(area.height).saturating_sub(1))];
        let words = in_sight.iter().map(|row| ranking.contexts.label(row.context).shown);
        let word_width = widgets::word_width(words, (room / 2).max(room.min(14)));
        let bar_width = (room - word_width).saturating_sub(2);

        let mut header = Line::from(" ".repeat(rank_width + 1 + word_width));
        for &measure in measures {
            let style = if measure == by { theme.key } else { theme.faint };
            let name = if measure == by { format!("↓{}", heading(measure)) } else { heading(measure).into() };
            header.push_span(Span::styled(text::pad_start(&name, FIGURE_WIDTH), style));
        }
        screen.write(&mut area, [header]);

        let best = by.score(rows[0].cell).max(f64::MIN_POSITIVE);
        widgets::list(screen, area, &mut self.cursor, rows.len(), |screen, row, is_selected| {
            let Collocate { context, cell } = rows[row];
            let is_sure = ranking.found.sure_ranks.is_none_or(|sure| row < sure);
            let rank = if is_sure { text::thousands(row + 1) } else { "·".into() };
            let mut line = Line::from(Span::styled(text::pad_start(&rank, rank_width), theme.faint));
            line.extend(widgets::word(screen, &ranking.contexts.label(context), word_width, is_selected, Style::new()));
            for &measure in measures {
                let style = if measure == by { Style::new() } else { theme.faint };
                line.push_span(Span::styled(text::pad_start(&figure(measure, cell), FIGURE_WIDTH), style));
            }
            line.push_span(Span::styled(format!("  {}", widgets::bar(by.score(cell) / best, bar_width)), theme.accent));
            line
        });
    }

    fn draw_detail(&self, screen: &mut Screen, panel: Rect, ranking: &CollocationsAnswer) {
        let Some(&Collocate { context, cell }) = self.cursor.of(ranking.rows()) else { return };
        let by = ranking.query.by;
        let context = ranking.contexts.label(context);
        let mut inner = screen.panel(panel, &format!("{} with {}", ranking.word.shown, context.shown));
        let theme = screen.theme;
        let is_wide = is_wide(screen.session);
        for measure in Association::ALL.into_iter().filter(|&measure| is_wide || measure == by) {
            let result = Span::styled(figure(measure, cell), if measure == by { theme.matched } else { theme.title });
            screen.write(&mut inner, [Line::from_iter([format!("{} = ", working(measure, cell)).into(), result])]);
            if is_wide {
                screen.write_wrapped(&mut inner, meaning(measure), theme.faint);
                screen.write(&mut inner, [""]);
            }
        }
        if let Some(lines) = screen.detail::<ConcordanceAnswer>()
            && lines.word == ranking.word
            && lines.context == Some(context)
        {
            concordance::write_lines(screen, inner, &lines);
        }
    }
}

impl View for CollocationsView {
    type Answer = CollocationsAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("c d", Action::Lines, "in the text", "the lines of the corpus in which the two meet").like("concordance"),
        bind("m", Action::Measure, "measure", "rank by count, PMI, logDice or log-likelihood"),
        options::window_key(Action::Window),
        bind("n", Action::Floor, "floor", "how often a context must meet the word"),
        options::filter_key(Action::Filter),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let query = query.downcast::<CollocationsArgs>()?.clone();
        let view = Self { field: Field::new("a word").with(&query.word.to_string()), query, cursor: Cursor::default() };
        view.focus(session);
        Some(view)
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let k = self.cursor.wanted(self.query.k, SKIMMED_ROWS, usize::MAX);
        Some(CollocationsArgs { k, ..self.asked(session)? }.into())
    }

    fn all_rows(&self, session: &Session) -> Option<Query> {
        Query::from(self.asked(session)?).for_all_rows()
    }

    fn detail(&self, ranking: &CollocationsAnswer, session: &Session) -> Option<Query> {
        let k = line_rows(session);
        (k > 0).then(|| ConcordanceArgs { k, ..self.lines(ranking) }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn step(&mut self, step: Motion, ranking: &CollocationsAnswer) {
        self.cursor.step(step, ranking.rows().len());
    }

    fn selected(&self, ranking: &CollocationsAnswer) -> Option<Term> {
        Some(ranking.contexts.label(self.cursor.of(ranking.rows())?.context).term)
    }

    fn explain(&self, ranking: &CollocationsAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let &Collocate { context, cell } = self.cursor.of(ranking.rows())?;
        let (by, context) = (ranking.query.by, ranking.contexts.label(context).shown);
        let (count, expected) = (text::count(cell.count), text::fixed(cell.expected(), 2));
        let prose =
            format!("Their count in one window is {count}, where chance would give {expected}. {}", meaning(by));
        Some(Explanation::new(
            format!("{} {} of {} with {context}", heading(by), figure(by, cell), ranking.word.shown),
            prose,
        ))
    }

    fn offers(&self, action: Action, ranking: Option<&CollocationsAnswer>, session: &Session) -> bool {
        match action {
            Action::Lines => ranking.is_some() && has_text(session),
            Action::Window => options::has_window(session),
            Action::Measure | Action::Floor | Action::Filter => true,
        }
    }

    fn act(&mut self, action: Action, ranking: Option<&CollocationsAnswer>, session: &mut Session) -> Result<Reply> {
        match action {
            Action::Lines => return Ok(ranking.map_or(Reply::Done, |ranking| Reply::show(self.lines(ranking)))),
            Action::Floor => {
                let floor = self.query.min_count.or(ranking.map(|ranking| ranking.floor));
                let text = floor.map(|floor| floor.to_string()).unwrap_or_default();
                return Ok(Reply::Ask { prompt: "fewest meetings", text });
            }
            Action::Filter => return Ok(options::ask_filter(&self.query.filter)),
            Action::Measure => self.query.by = options::after_named(self.query.by),
            Action::Window => options::next_window(&mut self.query.recount, session),
        }
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn accept(
        &mut self,
        action: Action,
        text: &str,
        _: Option<&CollocationsAnswer>,
        session: &mut Session,
    ) -> Result<Reply> {
        if action == Action::Floor {
            self.query.min_count = Some(options::parse_floor(text)?);
        } else {
            self.query.filter = options::parse_filter(text, session)?;
        }
        self.cursor = Cursor::default();
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn commit(&mut self, _: Option<&CollocationsAnswer>, session: &mut Session) {
        self.field.set(&self.field.meaning());
        self.focus(session);
    }

    fn follow(&mut self, word: &Term, _: Option<&CollocationsAnswer>, _: &Session) {
        if self.field.text() != word.to_string() {
            self.field.set(&word.to_string());
            self.cursor = Cursor::default();
        }
    }

    fn switch_model(&mut self, _: &Session) {
        self.query.recount = RecountArgs::default();
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, ranking: &CollocationsAnswer) {
        if is_wide(screen.session) {
            let width = usize::from(area.width) * if has_text(screen.session) { 45 } else { 62 } / 100;
            let list = widgets::take_left(&mut area, width);
            self.draw_detail(screen, std::mem::replace(&mut area, list), ranking);
        } else if area.height > 12 {
            let detail = widgets::take_bottom(&mut area, line_rows(screen.session) + 3);
            self.draw_detail(screen, detail, ranking);
        }
        let inner = screen.panel(area, &format!("collocates of {}", ranking.word.shown));
        let all = ranking.found.ranked.len();
        let remarks = [
            Some(text::plural(all, if ranking.found.sure_ranks.is_some() { "kept context" } else { "context" })),
            Some(format!("met {}+ times", ranking.floor)),
            ranking.window.map(|window| format!("window {window}")),
            ranking.query.filter.describe().map(|filter| text::escape(&filter).into()),
        ];
        screen.caption(area, &remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        self.draw_list(screen, inner, ranking);
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn a_rows_collocates_are_one_key_from_the_table_and_their_lines_another() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("table --rows cat").press("o").screen());
        explorer.press("m").shows("↓G²").press("W W").shows("window 1").press("c").shows("cat with");
    }

    #[test]
    fn a_figure_is_explained_and_a_wide_screen_works_out_every_measure() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("collocations cherry --by pmi").press("H").shows("PMI 4.38 of cherry with pie").press("H");
        explorer.lacks("logDice = 14").resize(200, 50).shows("logDice = 14").shows("PMI = log₂(442 seen");
    }

    #[test]
    fn a_floor_that_nothing_reaches_can_be_lowered() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("collocations cherry --min-count 500").shows("lower --min-count");
        explorer.press("n ctrl-u").type_in("9").press("enter").shows("3 contexts");
    }
}
