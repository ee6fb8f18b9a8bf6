//! The Tables pane: counts and their weightings as a heat map, with the selected cell's arithmetic and lines.

mod arithmetic;
mod explanation;
mod grid;
mod working;

use std::sync::Arc;

use self::grid::{Grid, Selected};
use hashbrown::HashSet;
use ratatui::layout::Rect;
use ratatui::text::Line;

use crate::analysis::counts::edits::{CellName, Edit};
use crate::analysis::counts::table::WeightedTable as Cells;
use crate::error::{Error, Result};
use crate::model::{Term, Vocabulary, Weight, WordId};
use crate::query::args::{RecountArgs, SKIMMED_ROWS};
use crate::query::counts::collocations::CollocationsArgs;
use crate::query::counts::concordance::ConcordanceArgs;
use crate::query::counts::table::{DEFAULT_SIDE, MAX_COSINES, NOT_KEPT, TableArgs};
use crate::query::{Answer, Query, paths};
use crate::syntax::list::{List, Pair};
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::panes::options::{self, after};
use crate::tui::screen::{Screen, WIDE};
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, View};
use crate::tui::widgets;

/// The rows of the terminal that the tabs, the notes, the footer and the table's own frame and margins take.
const OTHER_ROWS: usize = 8;
/// The rows that the working takes under the table, without lines of the text and with them.
const WORKING_ROWS: [usize; 2] = [4, 8];
/// The width of the working where it stands beside the table.
const WORKING_WIDTH: usize = 54;
/// The most rows and columns that are chosen to fill a screen.
const LARGEST_SIDE: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Attach,
    Weight,
    Alpha,
    Shift,
    Window,
    Lines,
    Collocations,
    Edit,
    Undo,
    Cosines,
    AddRow,
    AddColumn,
    RemoveRow,
    RemoveColumn,
    SortRows,
    SortColumns,
}

/// A table of counts.
pub struct TableView {
    query: TableArgs,
    grid: Grid,
}

impl TableView {
    /// Names the rows and columns, so that they stay as they are now.
    fn pin(&mut self, cells: &Cells, rows: &[WordId], columns: &[WordId]) {
        self.query.around = None;
        self.query.cell = None;
        self.query.rows = Some(List::of(rows.iter().map(|&id| cells.words.label(id).term)));
        self.query.cols = Some(List::of(columns.iter().map(|&id| cells.counts().contexts().label(id).term)));
    }

    fn start_afresh(&mut self, around: Option<Term>, rows: Option<List>) {
        let set = std::mem::take(&mut self.query.set);
        *self = Self {
            query: TableArgs {
                around,
                rows,
                weights: self.query.weights.clone(),
                recount: self.query.recount,
                set,
                ..TableArgs::default()
            },
            grid: Grid::default(),
        };
    }

    /// The concordance of the selected cell.
    fn lines(&self, cells: &Cells, k: usize) -> ConcordanceArgs {
        let Selected { word, context } = self.grid.selected(cells);
        ConcordanceArgs {
            k,
            recount: self.query.recount,
            ..ConcordanceArgs::of(cells.words.label(word).term, Some(cells.counts().contexts().label(context).term))
        }
    }

    /// Changes the selected count. The cosines come into sight, to be seen to follow.
    fn edit(&mut self, count: &str, cells: &Cells) -> Result<Reply> {
        let Selected { word, context } = self.grid.selected(cells);
        let cell = CellName(Pair(cells.words.label(word).term, cells.counts().contexts().label(context).term));
        self.query.set.push(Edit::new(cell, count)?);
        self.query.cosines = cells.rows.len() <= MAX_COSINES;
        Ok(Reply::Done)
    }

    /// Steps to the next window. The rows and columns stay, so that the same cells are seen to change.
    fn change_window(&mut self, cells: Option<&Cells>, session: &Session) {
        if let Some(cells) = cells {
            self.grid.take_over(cells);
            self.pin(cells, &cells.rows, &cells.columns);
        }
        options::next_window(&mut self.query.recount, session);
    }

    fn rearrange(&mut self, action: Action, cells: &Cells) {
        let Selected { word, context } = self.grid.selected(cells);
        let mut rows = cells.rows.clone();
        let mut columns = cells.columns.clone();
        let value = |word, context| cells.cell(word, context).map_or(f64::NEG_INFINITY, |cell| cell.value);
        match action {
            Action::RemoveRow => rows.retain(|&row| row != word),
            Action::RemoveColumn => columns.retain(|&column| column != context),
            Action::SortRows => rows.sort_by(|&a, &b| value(b, context).total_cmp(&value(a, context))),
            _ => columns.sort_by(|&a, &b| value(word, b).total_cmp(&value(word, a))),
        }
        self.grid
            .move_to(rows.iter().position(|&row| row == word), columns.iter().position(|&column| column == context));
        self.pin(cells, &rows, &columns);
    }
}

impl Home for TableView {
    fn home() -> Self {
        Self { query: TableArgs::default(), grid: Grid::default() }
    }
}

impl View for TableView {
    type Answer = Cells;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "cell" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("C", Action::Attach, "count a corpus", "count a corpus and attach it to the model").like("attach"),
        bind("w", Action::Weight, "weighting", "counts, probabilities, PMI, PPMI or TF-IDF"),
        bind("a", Action::Alpha, "alpha", "smooth the contexts: α of 1, 0.75 or 0.5"),
        bind("d c", Action::Lines, "in the text", "the lines of the corpus behind this cell").like("concordance"),
        bind("o", Action::Collocations, "collocates", "rank all the contexts of this row's word").like("collocations"),
        options::window_key(Action::Window),
        bind("e", Action::Edit, "edit", "change this count, on a copy of the table"),
        bind("u", Action::Undo, "undo", "take back the last change"),
        bind("+", Action::AddRow, "add word", "add rows"),
        bind("s", Action::SortRows, "sort", "sort the rows by this column"),
        bind("*", Action::AddColumn, "add context", "add columns"),
        bind("v", Action::Cosines, "cosines", "show this row's cosine with each of the others"),
        bind("A", Action::Shift, "shift", "shift PMI down by log₂ k: k of 1, 5 or 15"),
        bind("S", Action::SortColumns, "", "sort the columns by this row"),
        bind("x -", Action::RemoveRow, "remove", "take this row away"),
        bind("X", Action::RemoveColumn, "", "take this column away"),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let query = query.downcast::<TableArgs>()?.clone();
        if let Some(word) = &query.around {
            session.follow(word.clone());
        }
        Some(Self { query, grid: Grid::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let model = session.model().filter(|model| model.counts.is_some())?;
        let below = if session.size.width >= WIDE { 0 } else { WORKING_ROWS[usize::from(model.corpus.is_some())] };
        let roomy =
            usize::from(session.size.height).saturating_sub(OTHER_ROWS + below).clamp(DEFAULT_SIDE, LARGEST_SIDE);
        let is_chosen_here = self.query.k == DEFAULT_SIDE && (self.query.rows.is_none() || self.query.cols.is_none());
        Some(TableArgs { k: if is_chosen_here { roomy } else { self.query.k }, ..self.query.clone() }.into())
    }

    fn invitation(&self, session: &Session) -> Vec<String> {
        if session.is_collection() {
            return options::not_for_rows(
                "These tables count words beside words, and a collection has rows",
                "Press V to count the values of its columns, and to filter every pane by them.",
            );
        }
        let lines = [
            "This model has vectors, but no co-occurrence counts",
            "Press C to count a corpus and attach it: a text file or a folder.",
            "Or press M and choose sample:tiny or sample:textbook.",
        ];
        lines.map(String::from).into()
    }

    fn detail(&self, cells: &Cells, session: &Session) -> Option<Query> {
        let has_lines = self.offers(Action::Lines, Some(cells), session);
        has_lines.then(|| self.lines(cells, usize::from(session.size.height).saturating_sub(OTHER_ROWS).max(1)).into())
    }

    fn explain(&self, cells: &Cells, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        Some(explanation::of_cell(cells, self.grid.selected(cells)))
    }

    fn step(&mut self, step: Motion, cells: &Cells) {
        self.grid.step(step, cells);
    }

    fn selected(&self, cells: &Cells) -> Option<Term> {
        Some(cells.words.label(self.grid.selected(cells).word).term)
    }

    fn offers(&self, action: Action, cells: Option<&Cells>, session: &Session) -> bool {
        if action == Action::Undo {
            return !self.query.set.is_empty();
        }
        if action == Action::Window {
            return options::has_window(session) && (cells.is_some() || self.query.recount.window.is_some());
        }
        let Some(cells) = cells else { return action == Action::Attach && !session.is_collection() };
        let Selected { word, context } = self.grid.selected(cells);
        match action {
            Action::Attach => false,
            Action::Alpha | Action::Shift => cells.weigher.weighting().weight.is_pmi(),
            Action::Lines => {
                session.model().is_some_and(|model| model.corpus.is_some())
                    && cells.counts().count(word, context) != Some(0.0)
            }
            Action::Edit => cells.cell(word, context).is_some(),
            Action::Cosines => (2..=MAX_COSINES).contains(&cells.rows.len()),
            Action::RemoveRow => cells.rows.len() > 1,
            Action::RemoveColumn => cells.columns.len() > 1,
            _ => true,
        }
    }

    fn act(&mut self, action: Action, cells: Option<&Cells>, session: &mut Session) -> Result<Reply> {
        if action == Action::Undo {
            self.query.set.pop();
            return Ok(Reply::Done);
        }
        if action == Action::Window {
            self.change_window(cells, session);
            return Ok(Reply::Done);
        }
        let Some(cells) = cells else { return Ok(Reply::Type("attach ".into())) };
        let weights = &mut self.query.weights;
        let now = cells.weigher.weighting();
        match action {
            Action::Weight => weights.weight = Some(after(&weights_of(cells), now.weight)),
            Action::Alpha => weights.alpha = Some(after(&[1.0, 0.75, 0.5], now.alpha)).filter(|&alpha| alpha != 1.0),
            Action::Shift => weights.shift = Some(after(&[1.0, 5.0, 15.0], now.shift)).filter(|&shift| shift != 1.0),
            Action::Lines => return Ok(Reply::show(self.lines(cells, SKIMMED_ROWS))),
            Action::Collocations => {
                let word = cells.words.label(self.grid.selected(cells).word).term;
                return Ok(Reply::show(CollocationsArgs { recount: self.query.recount, ..CollocationsArgs::of(word) }));
            }
            Action::Edit => return Ok(Reply::Ask { prompt: "new count", text: String::new() }),
            Action::Cosines => self.query.cosines ^= true,
            Action::AddRow => return Ok(Reply::Ask { prompt: "add words", text: String::new() }),
            Action::AddColumn => return Ok(Reply::Ask { prompt: "add contexts", text: String::new() }),
            _ => self.rearrange(action, cells),
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, action: Action, text: &str, cells: Option<&Cells>, _: &mut Session) -> Result<Reply> {
        let cells = cells.ok_or_else(|| Error::new("there is no table to change"))?;
        if action == Action::Edit {
            return self.edit(text, cells);
        }
        Ok(Reply::LookUp { list: paths::list(text)?, vocabulary: vocabulary_for(action, cells).clone() })
    }

    fn take_words(&mut self, action: Action, vocabulary: &Arc<Vocabulary>, words: &[WordId], cells: &Cells) {
        // Another model may have become current since they were asked for.
        if !Arc::ptr_eq(vocabulary, vocabulary_for(action, cells)) {
            return;
        }
        let mut rows = cells.rows.clone();
        let mut columns = cells.columns.clone();
        if action == Action::AddRow {
            self.grid.move_to(append(&mut rows, words), None);
        } else {
            self.grid.move_to(None, append(&mut columns, words));
        }
        self.pin(cells, &rows, &columns);
    }

    fn follow(&mut self, word: &Term, cells: Option<&Cells>, session: &Session) {
        // A table that is shown whole stays as it is.
        let is_current = |cells: &&Cells| session.model().is_some_and(|model| Arc::ptr_eq(&model.words, &cells.words));
        let whole = cells
            .filter(is_current)
            .filter(|cells| cells.rows.len() == cells.words.len() && self.query.around.is_some());
        match whole.zip(session.find(word)) {
            Some((_, id)) => self.grid.move_to(Some(id.row()), None),
            None => self.start_afresh(Some(word.clone()), None),
        }
    }

    fn take_marks(&mut self, session: &Session) {
        match &session.marked[..] {
            [] => self.start_afresh(session.subject(), None),
            marked => {
                let focus = session.focus().filter(|focus| !marked.contains(focus));
                self.start_afresh(None, Some(List::of(focus.into_iter().chain(marked))));
            }
        }
    }

    fn switch_model(&mut self, session: &Session) {
        self.query.set.clear();
        self.query.recount = RecountArgs::default();
        let is_pruned =
            session.model().and_then(|model| model.counts.as_ref()).is_some_and(|counts| counts.is_pruned());
        self.query.weights.weight.take_if(|&mut weight| is_pruned && weight == Weight::Tfidf);
        self.start_afresh(session.subject(), None);
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, cells: &Cells) {
        let rows = cells.rows.len();
        let height = usize::from(area.height);
        let panel = if area.width >= WIDE && 2 * (rows + grid::OTHER_ROWS) > height {
            let width = usize::from(area.width) - WORKING_WIDTH;
            widgets::take_left(&mut area, width)
        } else {
            let below = if height > 11 { working::rows_needed(screen, area, cells, self.grid.place(cells)) } else { 0 };
            let panel = widgets::take_top(&mut area, grid::height(rows, height).min(height.saturating_sub(below)));
            area.height = if below > 0 { area.height } else { 0 };
            panel
        };
        let inner = screen.panel_with(panel, title(cells, screen.theme));
        let beyond = self.grid.draw(screen, inner, cells);
        let edited = cells.original.as_ref().map(|_| "an edited copy".into());
        let dropped = cells.has_dropped_cell().then(|| format!("{NOT_KEPT} = count not kept"));
        let remarks = edited.into_iter().chain(dropped).chain(Some(beyond).filter(|beyond| !beyond.is_empty()));
        screen.caption(panel, &remarks.collect::<Vec<_>>().join("; "));
        if !area.is_empty() {
            working::draw(screen, area, cells, self.grid.place(cells));
        }
    }
}

/// The vocabulary that an action adds from: the words for rows, and the contexts for columns.
fn vocabulary_for(action: Action, cells: &Cells) -> &Arc<Vocabulary> {
    if action == Action::AddRow { &cells.words } else { cells.counts().contexts() }
}

/// Adds the words that a side lacks, and gives the place of the last one named.
fn append(side: &mut Vec<WordId>, words: &[WordId]) -> Option<usize> {
    let mut present: HashSet<WordId> = side.iter().copied().collect();
    side.extend(words.iter().filter(|&&word| present.insert(word)));
    side.iter().position(|word| Some(word) == words.last())
}

/// The weightings that a table can have. TF-IDF needs to know of every cell whether it is zero.
fn weights_of(cells: &Cells) -> Vec<Weight> {
    Weight::ALL.into_iter().filter(|&weight| weight != Weight::Tfidf || !cells.counts().is_pruned()).collect()
}

fn title(cells: &Cells, theme: &Theme) -> Line<'static> {
    let weighting = cells.weigher.weighting();
    let weights = weights_of(cells);
    let chosen = weights.iter().take_while(|&&weight| weight != weighting.weight).count();
    let mut title = widgets::choices(weights, chosen, theme);
    if weighting.weight.is_pmi() {
        title.push_span(format!(" · α {}", weighting.alpha));
        title.extend((weighting.shift != 1.0).then(|| format!(" · k {}", weighting.shift).into()));
    }
    title.extend(cells.window.map(|window| format!(" · window {window}").into()));
    title
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_textbooks_cell_is_worked_out() {
        insta::assert_snapshot!(Explorer::on(&["sample:textbook"]).run("table").press("G →").screen());
    }

    #[test]
    fn the_weighting_changes_and_the_cursor_stays() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("table").press("G → a").shows("α 0.75").shows("= 0.2260");
        explorer.press("w w").shows("[count]").shows("[3,982]").press("w w ↑ ↑").shows("[-∞]");
    }

    #[test]
    fn a_pruned_table_steps_over_tf_idf() {
        let mut explorer = Explorer::on(&["sample:english"]);
        explorer.run("table --rows frog --cols pond").press("w").shows("[count]");
        assert!(!explorer.screen().contains("TF-IDF"));
    }

    #[test]
    fn the_table_and_its_lines_follow_the_window() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        let table = "table --rows cat,dog --cols the,milk --weight count";
        let own = explorer.run(table).shows("window 5").screen();
        let narrow = explorer.press("W").shows("window 10").press("W").shows("window 1 ").screen();
        assert_eq!(explorer.press("W W").screen(), own);
        let counted = explorer.run("count sample:tiny --window 1").run(table).screen();
        let body = |screen: &str| screen.lines().filter(|line| line.starts_with('│')).collect::<String>();
        assert_eq!(body(&narrow), body(&counted));
        assert_ne!(body(&narrow), body(&own));
    }

    #[test]
    fn rows_and_columns_are_added_removed_and_sorted() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("table --rows cat,dog --cols milk,the").press("+").type_in("tea").press("enter *").type_in("hot");
        insta::assert_snapshot!(explorer.press("enter s ← X").screen());
    }

    #[test]
    fn an_edit_moves_marginals_ppmi_and_cosines_and_can_be_taken_back() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        let before = explorer.run("table --cell information:data --cosines").shows("= 0.0944").screen();
        insta::assert_snapshot!(explorer.press("e").type_in("100").press("enter").screen());
        assert_eq!(explorer.press("u").screen(), before);
    }

    #[test]
    fn a_large_screen_has_more_rows_with_the_working_beside_them() {
        let mut explorer = Explorer::on(&["sample:english"]);
        let screen = explorer.resize(200, 50).run("table --around frog").shows("of 42").screen();
        assert!(screen.lines().any(|line| line.contains("[PPMI]") && line.contains("frog × ")), "{screen}");
        explorer.shows("the row of frog").shows("the column of ");
    }

    #[test]
    fn a_cell_is_explained_under_every_weighting() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.resize(140, 30).run("table --cell strawberry:sugar --weight count").press("H");
        explorer.shows("count 19 of strawberry and sugar").shows("0.42");
        explorer.press("w").shows("probability 0.0016 of").press("w").shows("PMI 5.51 of").shows("45.62 times");
        explorer.press("w").shows("PPMI 5.51 of").press("w").shows("TF-IDF 0.51 of").shows("3 of the 5 columns");
        explorer.run("table --cell strawberry:data --weight pmi").shows("never met");
        explorer.run("open sample:english").run("table --rows frog --cols senate").shows("was not kept");
    }

    #[test]
    fn after_a_whole_table_another_models_opens_on_its_first_row() {
        Explorer::on(&["sample:textbook"]).press("esc 4").run("open sample:tiny").press("4").shows("╭ cat × ");
    }

    #[test]
    fn marked_words_become_the_rows() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("neighbours tea").press("space 4").shows("•coffee").shows("tea ×");
        assert!(!explorer.screen().contains(" cat "));
    }
}
