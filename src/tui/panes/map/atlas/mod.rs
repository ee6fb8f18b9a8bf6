//! The atlas: every row of a model, from its largest regions down to its words, with their tree beside it.

mod camera;
mod draw;
pub mod glance;
mod lights;
mod moving;
#[cfg(test)]
mod tests;
mod tree;

use camera::Camera;
use lights::Found;
use ratatui::layout::{Position, Rect};

use super::{colours, explanation};
use crate::error::Result;
use crate::model::{Regions, Term, WordId};
use crate::plot::Plot;
use crate::plot::density::Grid;
use crate::query::args::{FilterArgs, SpaceArgs};
use crate::query::map::clusters::{ClustersAnswer, ClustersArgs};
use crate::query::map::{AnyMap, AtlasAnswer, Colour, Drawn, Lights, MapArgs, Subject, Surface};
use crate::query::words::neighbours::NeighboursArgs;
use crate::query::{Answer, Query};
use crate::syntax::condition::Condition;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, Pointer, bind};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Reply, Shown, View};
use crate::tui::widgets::{Cursor, Field, Zoom};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Zoom(Zoom),
    Tree,
    Map,
    MarkRegion,
    BeginBox,
    EndBox,
    Near,
    Colour,
    Filter,
    Seed,
    Space,
}

/// What the arrows do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Steering {
    Hop,
    Pan,
    /// They move in the tree, where this region is selected, and the map follows.
    Tree(Option<usize>),
}

/// The map as it was last drawn, which is what keys and clicks are about.
struct Seen {
    area: Rect,
    grid: Grid,
    level: usize,
    shows_rows: bool,
    labels: Vec<(Rect, Subject)>,
}

/// A map of every row.
pub struct AtlasView {
    query: MapArgs,
    /// The `clusters` that it was opened on, which is then what is copied and exported.
    listing: Option<ClustersArgs>,
    field: Field,
    camera: Camera,
    steering: Steering,
    cursor: Option<WordId>,
    list: Cursor,
    /// Where a box begins, and where it has been dragged to. One that was begun with a key ends at the cursor.
    corners: Option<([f64; 2], Option<[f64; 2]>)>,
    /// Where the mouse's button went down.
    pressed: Option<Position>,
    found: Found,
    /// While the picture settles, the session's filter as it was. A new one waits, or the layout would start afresh.
    settling_under: Option<Option<Condition>>,
    seen: Option<Seen>,
}

impl Shown for AtlasAnswer {
    fn from_answer(answer: &dyn Answer) -> Option<&Self> {
        match answer.downcast::<AnyMap>() {
            Some(AnyMap { drawn: Drawn::Atlas(atlas), .. }) => Some(atlas),
            _ => answer.downcast::<ClustersAnswer>()?.atlas.as_ref(),
        }
    }
}

fn regions(atlas: &AtlasAnswer) -> Option<&Regions> {
    atlas.geography.as_ref().map(|geography| &*geography.regions)
}

impl AtlasView {
    /// The row under the cursor. Until one is chosen, it is the one that stands for the selected or largest region.
    fn row(&self, atlas: &AtlasAnswer) -> Option<WordId> {
        let example = |region: usize| regions(atlas)?.all.get(region)?.name.example;
        let chosen = self.region_in_tree(atlas).and_then(example).or(self.cursor);
        let mut rows = chosen.into_iter().chain(example(0)).chain(atlas.space.words().ids());
        rows.find(|&id| atlas.place(id).is_some())
    }

    /// The selected region, if the arrows are in the tree.
    fn region_in_tree(&self, atlas: &AtlasAnswer) -> Option<usize> {
        let Steering::Tree(region) = self.steering else { return None };
        let regions = regions(atlas)?;
        let level = self.listing.as_ref().map_or(1, |listing| listing.level);
        let first = || regions.all.iter().position(|region| region.level == level);
        region.filter(|&region| region < regions.all.len()).or_else(first)
    }

    /// The selected region, or else the one on screen that the cursor is in.
    fn region(&self, atlas: &AtlasAnswer) -> Option<usize> {
        let level = self.seen.as_ref().map_or(1, |seen| seen.level);
        self.region_in_tree(atlas).or_else(|| regions(atlas)?.holding(self.row(atlas)?.row(), level))
    }

    /// The camera. In the tree it shows the whole of which the selected region is a part.
    fn camera(&self, atlas: &AtlasAnswer) -> Camera {
        match self.region_in_tree(atlas).zip(atlas.geography.as_ref()) {
            Some((region, geography)) => {
                let whole = geography.regions.all[region].parent;
                whole.map(|whole| Camera::on(geography.extents[whole], atlas.bounds)).unwrap_or_default()
            }
            None => self.camera,
        }
    }

    /// Gives the arrows back to the map, which stays as the tree had it.
    fn leave_tree(&mut self, atlas: &AtlasAnswer) {
        if let Steering::Tree(_) = self.steering {
            (self.camera, self.cursor) = (self.camera(atlas), self.row(atlas));
            self.steering = Steering::Hop;
        }
    }

    /// Starts again from the whole picture, which is going to be another.
    fn rewind(&mut self) {
        (self.camera, self.corners) = Default::default();
        self.steering = if let Steering::Tree(_) = self.steering { Steering::Tree(None) } else { Steering::Hop };
        if let Some(listing) = &mut self.listing {
            listing.level = 1;
        }
    }
}

impl View for AtlasView {
    type Answer = AtlasAnswer;
    type Action = Action;
    const IS_SLOW: bool = true;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("B", Action::EndBox, "mark the box", "mark the rows in the box"),
        bind("+ =", Action::Zoom(Zoom::In), "zoom", "zoom in on the cursor: to finer regions, and then to rows"),
        Zoom::Out.key(Action::Zoom(Zoom::Out)),
        bind("t", Action::Tree, "tree", "move in the tree: → into a region, ← out of it"),
        bind("m", Action::Map, "map", "move on the map again"),
        bind("r", Action::MarkRegion, "mark region", "mark the rows of the selected region"),
        bind("c", Action::Colour, "colour", "colour by region, by a column, by bias or not at all"),
        bind("f", Action::Filter, "filter", "light up some rows: --match REGEX, --only LIST, --where CONDITION"),
        Zoom::Pan.key(Action::Zoom(Zoom::Pan)),
        Zoom::Whole.key(Action::Zoom(Zoom::Whole)),
        bind("b", Action::BeginBox, "box", "begin a box at the cursor, or give it up; the mouse drags one"),
        bind("n", Action::Near, "near", "map the neighbourhood of the selected row by itself"),
        bind("s", Action::Seed, "seed", "draw it again from another seed"),
        options::space_key(Action::Space),
    ];

    fn open(query: &Query, session: &mut Session) -> Option<Self> {
        let listing = query.downcast::<ClustersArgs>().cloned();
        let map = query.downcast::<MapArgs>().filter(|map| map.is_atlas() && map.output.is_none());
        Some(Self {
            query: map.cloned().or(listing.as_ref().map(ClustersArgs::map))?,
            field: Field::new("type to light up what matches"),
            camera: Camera::default(),
            steering: if listing.is_some() { Steering::Tree(None) } else { Steering::Hop },
            listing,
            cursor: session.subject().and_then(|word| session.find(&word)),
            list: Cursor::default(),
            corners: None,
            pressed: None,
            found: Found::default(),
            settling_under: None,
            seen: None,
        })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        let MapArgs { seed, filter, space, colour, .. } = self.query.clone();
        Some(match self.listing.clone().filter(|_| colour.is_none()) {
            Some(listing) => ClustersArgs { seed, filter, space, ..listing }.into(),
            None => self.query.clone().into(),
        })
    }

    /// A search is no part of the main query, so typing never holds up a picture that is settling.
    fn detail(&self, atlas: &AtlasAnswer, _: &Session) -> Option<Query> {
        lights::search(self.field.text(), atlas).or_else(|| {
            let filter = FilterArgs { top: self.query.filter.top, ..FilterArgs::default() };
            let space = self.query.space.clone();
            Some(NeighboursArgs { filter, space, ..NeighboursArgs::of(self.selected(atlas)?) }.into())
        })
    }

    fn step(&mut self, step: Motion, atlas: &AtlasAnswer) {
        self.steer(step, atlas);
    }

    fn point(&mut self, pointer: Pointer, at: Position, atlas: &AtlasAnswer, session: &mut Session) -> bool {
        self.take_pointer(pointer, at, atlas, session)
    }

    fn selected(&self, atlas: &AtlasAnswer) -> Option<Term> {
        Some(atlas.space.words().label(self.row(atlas)?).term)
    }

    fn select(&mut self, word: &Term, atlas: &AtlasAnswer) -> bool {
        let id = atlas.space.words().find_at_once(word).filter(|&id| atlas.place(id).is_some());
        self.go_to(id, atlas);
        id.is_some()
    }

    fn explain(&self, atlas: &AtlasAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        match regions(atlas).zip(self.region_in_tree(atlas)) {
            Some((regions, region)) => Some(explanation::of_region(&regions.all[region], atlas.space.words().noun())),
            None => atlas.layout.faithfulness.map(explanation::of_faithfulness),
        }
    }

    fn offers(&self, action: Action, atlas: Option<&AtlasAnswer>, session: &Session) -> bool {
        let in_tree = matches!(self.steering, Steering::Tree(_));
        // Another query would start the layout afresh.
        let can_ask = atlas.is_none_or(AtlasAnswer::is_settled);
        match action {
            Action::Zoom(Zoom::In) => atlas.is_some_and(|atlas| self.camera(atlas).can_zoom_in()),
            Action::Zoom(_) => atlas.is_some_and(|atlas| self.camera(atlas).is_zoomed()),
            Action::Tree => !in_tree && atlas.and_then(regions).is_some(),
            Action::Map => in_tree && atlas.is_some(),
            Action::MarkRegion => atlas.and_then(regions).is_some(),
            Action::BeginBox | Action::Near => atlas.is_some(),
            Action::EndBox => atlas.is_some() && self.corners.is_some(),
            Action::Colour | Action::Filter | Action::Seed => can_ask,
            Action::Space => options::has_spaces(session),
        }
    }

    fn act(&mut self, action: Action, atlas: Option<&AtlasAnswer>, session: &mut Session) -> Result<Reply> {
        match (action, atlas) {
            (Action::Colour, _) => return Ok(colours::menu([Colour::Cluster, Colour::Bias, Colour::None], session)),
            (Action::Filter, _) => return Ok(options::ask_filter(&self.query.filter)),
            (Action::Seed, _) => {
                self.query.seed = self.query.seed.wrapping_add(1);
                self.rewind();
            }
            (Action::Space, _) => {
                self.rewind();
                return Ok(options::next_space(&mut self.query.space, session));
            }
            (_, None) => {}
            (Action::Zoom(zoom), Some(atlas)) => self.zoom(zoom, atlas),
            (Action::Tree, Some(atlas)) => self.steering = Steering::Tree(self.region(atlas)),
            (Action::Map, Some(atlas)) => self.leave_tree(atlas),
            (Action::MarkRegion, Some(atlas)) => {
                if let Some((regions, region)) = regions(atlas).zip(self.region(atlas)) {
                    self.mark(regions.members(region), atlas, session);
                }
            }
            (Action::BeginBox, Some(atlas)) => {
                self.leave_tree(atlas);
                let here = self.row(atlas).and_then(|id| atlas.place(id));
                self.corners = here.filter(|_| self.corners.is_none()).map(|corner| (corner, None));
            }
            (Action::EndBox, Some(atlas)) => self.mark_box(atlas, session),
            (Action::Near, Some(atlas)) => {
                let near = self.selected(atlas).map(|word| word.to_string());
                return Ok(Reply::show(MapArgs { near, space: self.query.space.clone(), ..MapArgs::default() }));
            }
        }
        Ok(Reply::Done)
    }

    fn accept(&mut self, action: Action, text: &str, _: Option<&AtlasAnswer>, session: &mut Session) -> Result<Reply> {
        if action == Action::Colour {
            self.query.colour = Some(Colour::from(text)).filter(|colour| *colour != Colour::Cluster);
        } else {
            self.query = MapArgs { filter: options::parse_filter(text, session)?, all: true, ..self.query.clone() };
        }
        Ok(Reply::Done)
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn condition(&self, session: &Session) -> Option<Condition> {
        self.settling_under.clone().unwrap_or_else(|| session.condition().cloned())
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn commit(&mut self, atlas: Option<&AtlasAnswer>, session: &mut Session) {
        let typed = self.field.text().trim();
        if let Some(atlas) = atlas.filter(|_| !typed.is_empty()) {
            let exact = session.find(&typed.into()).filter(|&id| atlas.place(id).is_some());
            self.go_to(exact.or_else(|| self.found.hits()?.first().copied()), atlas);
        }
    }

    fn follow(&mut self, word: &Term, atlas: Option<&AtlasAnswer>, session: &Session) {
        match atlas {
            Some(atlas) if session.find(word) != self.row(atlas) => self.go_to(session.find(word), atlas),
            Some(_) => {}
            None => self.cursor = session.find(word),
        }
    }

    fn switch_model(&mut self, session: &Session) {
        let colour = self.query.colour.take().filter(|colour| colours::suits(colour, session));
        self.query = MapArgs { all: true, colour, space: SpaceArgs::default(), ..MapArgs::default() };
        self.cursor = session.subject().and_then(|word| session.find(&word));
        (self.found, self.settling_under) = Default::default();
        self.rewind();
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, atlas: &AtlasAnswer) {
        self.settling_under = (!atlas.is_settled()).then(|| self.condition(screen.session));
        draw::pane(self, screen, area, atlas);
    }

    fn plot(&self, atlas: &AtlasAnswer) -> Option<Plot> {
        let lights = Lights { hits: self.found.hits(), marks: self.found.marks(), ..Lights::default() };
        Some(atlas.figure_of(&self.scene(Surface::Figure, atlas), &lights))
    }
}
