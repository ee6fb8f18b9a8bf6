//! What Search shows before anything is typed: the atlas, and things to try that work on this model.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::find;
use crate::model::{Model, Term};
use crate::query::Query;
use crate::query::map::{AtlasAnswer, MapArgs};
use crate::query::words::analogy::{AnalogyAnswer, AnalogyArgs};
use crate::text;
use crate::tui::panes::PANES;
use crate::tui::panes::map::{self, glance};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::Shown;
use crate::tui::widgets;
use crate::workspace::ModelSpec;

/// The fewest rows that have regions worth showing.
const FEWEST_ROWS: usize = 300;
/// The most rows whose atlas is worked out without being asked for.
const MOST_LAID_OUT: usize = 3000;
/// The most rows whose stored atlas is shown. Each frame visits them all, and the first key must not wait for one.
const MOST_SHOWN: usize = 400_000;
/// The fewest rows that the list of regions is given.
const LEAST_FOR_REGIONS: usize = 7;

/// The places of the two [asides], which come after that of the list's own map.
const ATLAS: usize = 1;
const ANALOGY: usize = 2;

/// The query for the atlas, if it is stored or quick to make.
fn atlas(session: &Session) -> Option<Query> {
    let rows = session.model().filter(|model| model.vectors.is_some())?.words.len();
    let stored = map::opening(session).filter(|_| (FEWEST_ROWS..=MOST_SHOWN).contains(&rows));
    let quick = || MapArgs { all: true, ..MapArgs::default() }.into();
    stored.or_else(|| (FEWEST_ROWS..=MOST_LAID_OUT).contains(&rows).then(quick))
}

/// Whether the atlas takes the place of the list.
pub fn has_atlas(session: &Session) -> bool {
    atlas(session).is_some()
}

/// What is worked out in the background: the atlas, and an analogy that the model gets right.
pub fn asides(session: &Session) -> Vec<Option<Query>> {
    vec![atlas(session), (!find::suits(session)).then(|| AnalogyArgs { k: 1, ..AnalogyArgs::example() }.into())]
}

/// Something to try.
struct Suggestion {
    /// The keys to press first, by their names.
    keys: String,
    /// What to type after them.
    typed: String,
    /// What comes of it, escaped.
    outcome: String,
}

/// Words the suggestions for the keys that work just now.
struct Guide {
    is_typing: bool,
}

impl Guide {
    fn press(keys: &str, outcome: impl Into<String>) -> Suggestion {
        Suggestion { keys: keys.into(), typed: String::new(), outcome: outcome.into() }
    }

    /// A key that would be a letter in the field.
    fn key(&self, key: &str, outcome: impl Into<String>) -> Suggestion {
        Self::press(&if self.is_typing { format!("esc {key}") } else { key.into() }, outcome)
    }

    fn pane(&self, title: &str, outcome: impl Into<String>) -> Suggestion {
        self.key(&(1 + PANES.iter().take_while(|pane| pane.title != title).count()).to_string(), outcome)
    }

    fn search(&self, word: &str, outcome: &str) -> Suggestion {
        Suggestion { typed: text::escape(word).into(), ..Self::press(if self.is_typing { "" } else { "/" }, outcome) }
    }

    fn command(line: &str, outcome: impl Into<String>) -> Suggestion {
        Suggestion { typed: format!(":{line}"), ..Self::press("", outcome) }
    }

    /// The way to the atlas, or to making it.
    fn atlas(&self, session: &Session, model: &Model) -> Option<Suggestion> {
        let noun = model.words.noun();
        if map::opening(session).is_some() {
            return Some(self.pane("Map", format!("Zoom into the atlas, down to single {noun}s")));
        }
        let outcome =
            if has_atlas(session) { "Zoom into the atlas".into() } else { format!("Draw an atlas of every {noun}") };
        (model.words.len() >= FEWEST_ROWS).then(|| Self::command("map --all", outcome))
    }

    fn for_words(&self, session: &Session, model: &Model, solved: Option<&AnalogyAnswer>) -> Vec<Option<Suggestion>> {
        let word = session.subject().map(|word| word.to_string());
        let origin = session.workspace.current().ok().and_then(|entry| entry.origin.as_ref());
        // The tour closes the open models, so it is not held out to someone who has brought their own.
        let is_sample = origin.is_some_and(|origin| matches!(origin.spec, ModelSpec::Sample(_)));
        let has_jobs =
            ["she", "he", "nurse", "engineer"].into_iter().all(|word| session.find(&Term::bare(word)).is_some());
        let is_right = |solved: &&AnalogyAnswer| solved.answers.expected.is_some_and(|expected| expected.rank == 1);
        let sum = solved
            .filter(is_right)
            .and_then(|it| Some(format!("{} = {}", it.expression, it.expression.expected.as_ref()?)));
        let neighbours = |word: &String| format!("What is like {}, and why", text::escape(word));
        vec![
            word.as_ref().map(|word| self.search(word, "Find it, or any other word")),
            Some(self.pane("Analogy", sum.unwrap_or_else(|| "Add and subtract words".into()))),
            model.words.splitter().map(|_| Self::command("tokenise unbelievably", "See a word cut into tokens")),
            self.atlas(session, model),
            is_sample.then(|| Self::command("lesson tour", "New here? Take the tour")),
            has_atlas(session).then(|| Self::press("↓", format!("List {}", text::plural(model.words.len(), "word")))),
            word.as_ref().map(|word| self.pane("Neighbours", neighbours(word))),
            has_jobs.then(|| self.pane("Bias", "Which jobs lean to she or he")),
            Some(self.pane("Model", "Check the model's health")),
        ]
    }

    fn for_rows(&self, session: &Session, model: &Model) -> Vec<Option<Suggestion>> {
        let first = model.words.ids().next().map(|id| model.words.label(id).stored).unwrap_or_default();
        let words = first.split_whitespace().take(20).filter(|word| word.chars().all(char::is_alphabetic));
        let word = words.filter(|word| text::width(word) <= 20).max_by_key(|word| word.len());
        let has_columns = session.records().is_some_and(|records| !records.columns().is_empty());
        let by_meaning =
            if find::has_encoder(session) { "Search by meaning" } else { "Search by meaning, once an encoder is open" };
        vec![
            word.map(|word| self.search(word, "Find rows by their words")),
            Some(Guide::press("ctrl-t", by_meaning)),
            self.atlas(session, model),
            has_atlas(session)
                .then(|| Self::press("↓", format!("List {}", text::plural(model.words.len(), model.words.noun())))),
            has_columns.then(|| self.key("V", "Count and filter by column")),
            Some(self.pane("Neighbours", "See a row's neighbours")),
            Some(Self::command("duplicates", "Find rows that repeat")),
            Some(self.pane("Model", "Check the vectors' health")),
        ]
    }
}

impl Suggestion {
    fn lines(self, screen: &Screen, width: usize) -> Vec<Line<'static>> {
        let theme = screen.theme;
        let mut keys = Vec::new();
        if !self.keys.is_empty() {
            keys.extend([Span::styled("press ", theme.faint), Span::styled(self.keys + " ", theme.key)]);
        }
        if !self.typed.is_empty() {
            keys.extend([Span::styled("type ", theme.faint), Span::styled(self.typed, theme.key)]);
        }
        let indented = |mut line: Line<'static>| {
            line.spans.insert(0, "  ".into());
            line
        };
        let outcome = widgets::wrap([Span::raw(self.outcome)], width.saturating_sub(2));
        widgets::wrap(keys, width).into_iter().chain(outcome.into_iter().map(indented)).collect()
    }
}

/// Draws the things to try, and the atlas if there is one. If there is none, gives the area that is left for the list.
pub fn draw(screen: &mut Screen, area: Rect, is_typing: bool) -> Option<Rect> {
    let session = screen.session;
    let Some(model) = session.model() else { return Some(area) };
    let side_width = (area.width / 4).clamp(33, 46);
    let (main, side) = match screen.beside(area, 50) {
        (_, Some(_)) => {
            let mut side = area;
            (widgets::take_left(&mut side, (area.width - side_width).into()), Some(side))
        }
        whole => whole,
    };
    let drawn = screen.aside(ATLAS);
    let atlas = drawn.as_ref().ok().and_then(|answer| AtlasAnswer::from_answer(answer.as_deref()?));
    if let Some(mut side) = side {
        let (guide, solved) = (Guide { is_typing }, screen.aside(ANALOGY).ok().flatten());
        let suggestions = match find::suits(session) {
            true => guide.for_rows(session, model),
            false => guide.for_words(session, model, solved.as_deref().and_then(AnalogyAnswer::from_answer)),
        };
        let lines = fit(screen, suggestions.into_iter().flatten(), side.inner(ratatui::layout::Margin::new(2, 1)));
        let spare = usize::from(side.height).saturating_sub(lines.len() + 2);
        if let Some(atlas) = atlas.filter(|_| spare >= LEAST_FOR_REGIONS) {
            glance::regions(screen, widgets::take_bottom(&mut side, spare), atlas);
        }
        let mut inner = screen.panel(side, "things to try");
        screen.write(&mut inner, lines);
    }
    if !has_atlas(session) {
        return Some(main);
    }
    let words = &model.words;
    let mut inner = screen.panel(main, &format!("atlas of {}", text::plural(words.len(), words.noun())));
    if let Some(atlas) = atlas {
        glance::picture(screen, main, atlas);
        let caption = atlas.trust().into_iter().next().filter(|_| !atlas.is_settled());
        screen.caption(main, &caption.unwrap_or_else(|| format!("similar {}s lie close together", words.noun())));
    } else if let Err(error) = &drawn {
        screen.write_wrapped(&mut inner, &error.headline(), Style::new());
    }
    None
}

/// The lines of the suggestions that fit an area whole, set apart if at least five then do.
fn fit(screen: &Screen, suggestions: impl Iterator<Item = Suggestion>, area: Rect) -> Vec<Line<'static>> {
    let blocks: Vec<Vec<Line>> = suggestions.map(|suggestion| suggestion.lines(screen, area.width.into())).collect();
    let height = usize::from(area.height);
    let rows = |count: usize, gap: usize| blocks.iter().take(count).map(|block| block.len() + gap).sum::<usize>();
    let gap = usize::from(rows(5, 1) <= height + 1);
    let count = (1..=blocks.len()).take_while(|&count| rows(count, gap) <= height + gap).count();
    blocks[..count].join(&vec![Line::default(); gap][..])
}

#[cfg(test)]
mod tests {
    use crate::model::{Model, Provenance, Vectors, Vocabulary};
    use crate::tui::testing::Explorer;
    use crate::workspace::Entry;

    fn numbered(rows: usize) -> Entry {
        let mut random = fastrand::Rng::with_seed(1);
        let vectors = Vectors::new((0..rows * 4).map(|_| random.f32() - 0.5).collect::<Vec<_>>(), 4);
        let words: Vocabulary = (0..rows).map(|row| format!("w{row}")).collect();
        Entry::unsaved("numbered", Model::new(words, Provenance::default()).with_vectors(vectors))
    }

    #[test]
    fn the_explorer_opens_on_the_atlas_and_each_suggestion_does_what_it_says() {
        let mut explorer = Explorer::on(&["sample:english"]);
        insta::assert_snapshot!(explorer.screen());
        explorer.type_in("frog").lacks("things to try").shows("toad").press("ctrl-u").shows("things to try");
        explorer.press("esc 3").shows("man is to king as woman is to").shows("1 queen");
        explorer.press("1").shows("/ type frog").press("6").shows("[Map]").shows("atlas of 30,000 words");
        explorer.press("1 ↓").lacks("atlas").shows("rank 1 ");
    }

    #[test]
    fn enter_follows_no_word_that_the_atlas_hides() {
        Explorer::on(&["sample:english"]).press("enter enter space").shows("things to try");
    }

    #[test]
    fn a_small_model_gets_an_atlas_and_a_large_one_is_told_how_to() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.add(numbered(300)).shows("atlas of 300 words").shows("similar words lie close together");
        explorer.shows("Add and subtract words").lacks("lesson tour");
        explorer.add(numbered(4000)).lacks("atlas of 4,000").shows("type :map --all").shows("w1");
    }

    #[test]
    fn a_collection_has_suggestions_of_its_own() {
        let mut explorer = Explorer::on_chunks();
        explorer.shows("type surveyed").shows("ctrl-t").lacks("subtract").type_in("surveyed").shows("30 rows");
    }
}
