//! The Map pane: words as a scatter plot, as vectors or as a tree, and the atlas of them all.

mod atlas;
mod colours;
mod draw;
mod explanation;

pub use atlas::{AtlasView, glance};
use ratatui::layout::Rect;

use super::{lists, options};
use crate::analysis::map::layout::MapLayout;
use crate::error::Result;
use crate::math::linkage::Linkage;
use crate::model::Term;
use crate::plot::{Plot, svg};
use crate::query::args::{FilterArgs, SpaceArgs};
use crate::query::map::{AnyMap, Colour, Drawn, MapAnswer, MapArgs, MapMethod};
use crate::query::words::neighbours::NeighboursArgs;
use crate::query::{Answer, Query};
use crate::syntax::list::List;
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, Shown, View};
use crate::tui::widgets::{Cursor, PlotCursor, Zoom};

/// The menu item for the neighbourhood of the word in focus.
const NEAR: &str = "near the focus";
/// What begins the menu items for the most frequent words.
const FIRST: &str = "the first ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Atlas,
    Method,
    Words,
    Colour,
    Filter,
    Axes,
    Unit,
    Join,
    Pairs,
    Seed,
    Linkage,
    Space,
    Zoom(Zoom),
}

/// A map. With no words of its own, it is of the neighbourhood of the word in focus.
pub struct MapView {
    query: MapArgs,
    /// The selected point of a scatter plot.
    point: PlotCursor,
    /// The selected row of a tree.
    row: Cursor,
    /// The x axis, while the y axis is being asked for.
    typed_x: Option<String>,
}

impl Shown for MapAnswer {
    fn from_answer(answer: &dyn Answer) -> Option<&Self> {
        if let Drawn::Words(chart) = &answer.downcast::<AnyMap>()?.drawn { Some(chart) } else { None }
    }
}

/// What the pane opens on in place of an example's neighbourhood: the atlas, if it is ready and nothing is chosen.
pub fn opening(session: &Session) -> Option<Query> {
    let survey = session.model()?.vectors.as_ref()?.survey();
    let seed =
        survey.layout().zip(survey.regions()).filter(|(layout, regions)| layout.seed == regions.origin.seed)?.0.seed;
    let atlas = MapArgs { all: true, seed, ..MapArgs::default() };
    (session.focus().is_none() && session.marked.is_empty()).then(|| atlas.into())
}

impl Home for MapView {
    fn home() -> Self {
        Self { query: MapArgs::default(), point: PlotCursor::default(), row: Cursor::default(), typed_x: None }
    }
}

impl MapView {
    /// The selected word's point.
    fn at(&self, chart: &MapAnswer) -> usize {
        match &chart.layout {
            MapLayout::Tree(tree, _) => tree.leaves()[self.row.at(tree.points())],
            _ => self.point.at(chart.places.len()),
        }
    }

    fn rewind(&mut self) {
        (self.point, self.row) = Default::default();
    }

    fn show_words(&mut self, lists: Vec<List>, top: Option<usize>) {
        let filter = FilterArgs { top, ..self.query.filter.clone() };
        self.query = MapArgs { lists, filter, near: None, join: None, ..self.query.clone() };
        self.rewind();
    }

    fn use_method(&mut self, method: MapMethod, [x, y]: [Option<String>; 2]) {
        self.query = MapArgs {
            method: Some(method).filter(|&method| method != MapMethod::Pca),
            x,
            y,
            unit: false,
            ..self.query.clone()
        };
        self.rewind();
    }
}

/// Where the cursor has to go for the first point that is wanted.
fn place_of(chart: &MapAnswer, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
    match &chart.layout {
        MapLayout::Tree(tree, _) => tree.leaves().into_iter().position(is_wanted),
        _ => (0..chart.places.len()).position(is_wanted),
    }
}

impl View for MapView {
    type Answer = MapAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("A", Action::Atlas, "atlas", "draw every row, with its regions named"),
        bind("m", Action::Method, "method", "PCA, t-SNE, UMAP, axes of your own, or a tree"),
        bind("L", Action::Words, "words", "draw a list, the marked words, a neighbourhood or the most frequent"),
        bind("u", Action::Unit, "length 1", "scale the vectors to length 1, so that only their angles are left"),
        Zoom::In.key(Action::Zoom(Zoom::In)),
        Zoom::Out.key(Action::Zoom(Zoom::Out)),
        Zoom::Pan.key(Action::Zoom(Zoom::Pan)),
        Zoom::Whole.key(Action::Zoom(Zoom::Whole)),
        bind("c", Action::Colour, "colour", "colour by cluster, by list, by bias, by a column or not at all"),
        bind("f", Action::Filter, "", "light up some of the words: --match REGEX, --only LIST, --where CONDITION"),
        bind("p", Action::Pairs, "pairs", "choose the direction that colours the words"),
        bind("a", Action::Axes, "axes", "choose the axes: expressions, or columns of the counts"),
        bind("s", Action::Seed, "seed", "run t-SNE or UMAP again from another seed"),
        bind("b", Action::Linkage, "linkage", "join branches by average, complete, single or Ward's linkage"),
        bind("J", Action::Join, "join", "draw pairs joined by lines, to see whether their offsets are parallel"),
        options::space_key(Action::Space),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self {
            query: query.downcast::<MapArgs>().filter(|map| !map.is_atlas() && map.output.is_none())?.clone(),
            ..Self::home()
        })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        if self.query.has_words() {
            return Some(self.query.clone().into());
        }
        // The number of neighbours is as many as the pane has room to label.
        let k = (usize::from(session.size.width) * usize::from(session.size.height) / 90).clamp(10, 59);
        Some(MapArgs { near: Some(session.subject()?.to_string()), k, ..self.query.clone() }.into())
    }

    fn step(&mut self, step: Motion, chart: &MapAnswer) {
        match &chart.layout {
            MapLayout::Tree(tree, _) => self.row.step(step, tree.points()),
            _ => self.point.step(step, &chart.picture(svg::PALETTE)),
        }
    }

    fn selected(&self, chart: &MapAnswer) -> Option<Term> {
        Some(chart.words.label(self.at(chart)).term)
    }

    fn select(&mut self, word: &Term, chart: &MapAnswer) -> bool {
        let wanted = text::fold(&word.text);
        let place = place_of(chart, |point| text::fold(&chart.words.label(point).term.text) == wanted);
        if let Some(place) = place {
            self.step(Motion::To(place), chart);
        }
        place.is_some()
    }

    fn detail(&self, chart: &MapAnswer, _: &Session) -> Option<Query> {
        Some(NeighboursArgs { space: self.query.space.clone(), ..NeighboursArgs::of(self.selected(chart)?) }.into())
    }

    fn explain(&self, chart: &MapAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        explanation::of_map(chart, self.at(chart))
    }

    fn offers(&self, action: Action, chart: Option<&MapAnswer>, session: &Session) -> bool {
        match action {
            Action::Zoom(zoom) => self.point.can(zoom) && chart.is_some_and(|chart| chart.method() != MapMethod::Tree),
            Action::Unit => chart.is_some_and(MapAnswer::has_vectors),
            Action::Pairs => self.query.colour == Some(Colour::Bias),
            Action::Seed => matches!(self.query.method(), MapMethod::Tsne | MapMethod::Umap),
            Action::Linkage => self.query.method() == MapMethod::Tree,
            Action::Space => options::has_spaces(session),
            Action::Atlas
            | Action::Method
            | Action::Words
            | Action::Colour
            | Action::Filter
            | Action::Axes
            | Action::Join => true,
        }
    }

    fn act(&mut self, action: Action, chart: Option<&MapAnswer>, session: &mut Session) -> Result<Reply> {
        match action {
            Action::Method => self.use_method(options::after(&MapMethod::ALL, self.query.method()), [None, None]),
            Action::Words => {
                let first =
                    [200, 1000, 2000].map(|top| (format!("{FIRST}{top}"), "in most models, the most frequent".into()));
                let near = (NEAR.into(), "the map follows it".into());
                return Ok(lists::word_menu([near].into_iter().chain(first).collect(), session));
            }
            Action::Atlas => {
                let colour = self.query.colour.clone().filter(|colour| matches!(colour, Colour::Column(_)));
                let space = self.query.space.clone();
                return Ok(Reply::show(MapArgs { all: true, colour, space, ..MapArgs::default() }));
            }
            Action::Colour if colours::has_columns(session) => return Ok(colours::menu(Colour::ALL, session)),
            Action::Colour => {
                let now = self.query.colour.clone().or(chart.map(|chart| Colour::of(&chart.colouring)));
                let mut later = Colour::ALL.into_iter().skip_while(|colour| Some(colour) != now.as_ref());
                self.query.colour = later.nth(1).or(Some(Colour::Cluster));
            }
            Action::Filter => return Ok(options::ask_filter(&self.query.filter)),
            Action::Axes => {
                self.typed_x = None;
                return Ok(Reply::Ask {
                    prompt: "x axis (she - he, or context:WORD)",
                    text: self.query.x.clone().unwrap_or_default(),
                });
            }
            Action::Unit => self.query.unit = !self.query.unit,
            Action::Join => return Ok(lists::pair_menu("pairs to join")),
            Action::Pairs => return Ok(lists::pair_menu("direction")),
            Action::Seed => self.query.seed = self.query.seed.wrapping_add(1),
            Action::Linkage => self.query.linkage = options::after(&Linkage::ALL, self.query.linkage),
            Action::Space => return Ok(options::next_space(&mut self.query.space, session)),
            Action::Zoom(zoom) => {
                if let Some(chart) = chart {
                    self.point.zoom(zoom, &chart.picture(svg::PALETTE));
                }
            }
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, action: Action, text: &str, _: Option<&MapAnswer>, session: &mut Session) -> Result<Reply> {
        let given = |axis: &str| Some(axis.to_owned()).filter(|axis| !axis.is_empty());
        let top = text.strip_prefix(FIRST).and_then(|top| top.parse().ok());
        match action {
            Action::Axes => match self.typed_x.take() {
                Some(x) => self.use_method(MapMethod::Axes, [given(&x), given(text)]),
                None => {
                    self.typed_x = Some(text.into());
                    return Ok(Reply::Ask { prompt: "y axis", text: self.query.y.clone().unwrap_or_default() });
                }
            },
            Action::Colour => self.query.colour = Some(text.into()),
            Action::Filter => {
                // More words than this map takes would make it an atlas.
                let filter = options::parse_filter(text, session)?;
                let query = MapArgs { filter, ..self.query.clone() };
                if query.has_words() && query.is_atlas() {
                    return Ok(Reply::show(query));
                }
                self.query = query;
            }
            Action::Pairs => return lists::accept("pairs", text, &mut self.query.pairs, session),
            Action::Words if text == NEAR || top.is_some() => self.show_words(Vec::new(), top),
            _ => {
                let mut list = self.query.lists.first().or(self.query.join.as_ref()).cloned().unwrap_or(List::of([""]));
                let reply =
                    lists::accept(if action == Action::Join { "pairs" } else { "words" }, text, &mut list, session)?;
                if matches!(reply, Reply::Done) && !text.is_empty() {
                    self.show_words((action == Action::Words).then(|| list.clone()).into_iter().collect(), None);
                    self.query.join = (action == Action::Join).then_some(list);
                }
                return Ok(reply);
            }
        }
        Ok(Reply::Done)
    }

    /// A neighbourhood moves to the word. On any other map, the cursor does.
    fn follow(&mut self, word: &Term, chart: Option<&MapAnswer>, session: &Session) {
        if self.query.near.is_some() || !self.query.has_words() {
            self.query.near = self.query.near.as_ref().map(|_| word.to_string());
            return self.rewind();
        }
        let Some(chart) = chart else { return };
        let id = session.find(word);
        if let Some(place) = place_of(chart, |point| Some(chart.words.ids[point]) == id) {
            self.step(Motion::To(place), chart);
        }
    }

    fn take_marks(&mut self, session: &Session) {
        self.show_words((session.marked.len() > 1).then(|| List::of(&session.marked)).into_iter().collect(), None);
    }

    /// Keeps what the new model can draw too, so that the two can be compared.
    fn switch_model(&mut self, session: &Session) {
        let near_is_known = self.query.near.iter().all(|near| session.knows(&near.as_str().into()));
        if !near_is_known || !self.query.lists.iter().chain(&self.query.join).all(|list| lists::has_word(list, session))
        {
            self.query = MapArgs::default();
        }
        self.query.space = SpaceArgs::default();
        self.query.filter = FilterArgs { top: self.query.filter.top, ..FilterArgs::default() };
        self.query.colour.take_if(|colour| !colours::suits(colour, session));
        self.rewind();
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, chart: &MapAnswer) {
        draw::pane(self, screen, area, chart);
    }

    fn plot(&self, chart: &MapAnswer) -> Option<Plot> {
        Some(self.point.framed(chart.picture(svg::PALETTE)))
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn it_opens_on_the_neighbourhood_of_the_focus_and_follows_a_clicked_word() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("focus tea").press("6").screen());
        explorer.click("sugar").click("● sugar").shows("near sugar");
    }

    #[test]
    fn each_kind_of_picture_is_explained() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("focus tea").press("6 H").shows("trustworthiness 0.93, and 85% of neighbours kept");
        explorer.run("map tea,cat -x cup -y dog").shows("tea at (").press("m").shows("in the tree");
    }

    #[test]
    fn any_point_of_a_large_map_can_be_selected() {
        let mut explorer = Explorer::on(&["sample:english"]);
        let last = explorer.vocabulary().label(crate::model::WordId(2099)).term;
        explorer.run("map --top 2100 --colour none").run(&format!("select {last}")).shows(&format!("╭ {last} ─"));
        explorer.run("select nonesuch").shows("is not on screen");
        explorer.run(&format!("select {last} --column 65535")).shows("has no columns");
    }

    #[test]
    fn the_textbooks_words_are_vectors_with_their_angles() {
        let mut explorer = Explorer::on(&["sample:textbook"]);
        insta::assert_snapshot!(explorer.run("map cherry,digital,information -x pie -y computer").screen());
        explorer.press("u").shows("at length 1");
    }

    #[test]
    fn every_method_colour_and_source_is_a_key_away() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("map list:animals list:foods --steps 3").shows("[PCA]").press("m").shows("perplexity");
        explorer.press("m").shows("[UMAP]").shows("trustworthiness");
        explorer.press("m").shows("[axes]").press("m").shows("average").press("b c").shows("towards");
        explorer.press("a").type_in("she - he").press("enter enter").shows("with she - he").press("+").shows("zoom 2");
        explorer.run("mark cat,dog,tea").shows("cat, dog, tea").press("U").shows("near cat");
    }
}
