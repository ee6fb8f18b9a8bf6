//! A scene as a plot: dust for the crowd, names for its regions, and points for the rows that stand out.

use hashbrown::HashSet;

use super::{Lights, Scene, Surface};
use crate::analysis::map::geography::Colours;
use crate::model::{Level, WordId};
use crate::plot::density::{Density, Grain};
use crate::plot::{Aspect, Ink, Mark, Plot, Point, Stroke};
use crate::query::map::{AtlasAnswer, Paint};
use crate::text;

/// The share of their dots that rows keep when others are lit.
const DIMMED: f32 = 0.3;
/// The share that they keep beside the selected region.
const UNSELECTED: f32 = 0.5;
/// Within so many columns and rows, the strongest region colours a cell. Specks of the others would only be noise.
const SMOOTHING: [usize; 2] = [2, 1];
/// Rows get labels once a cell that has any has at most so many, and there are two cells for each.
const LABELLED_CROWDING: f64 = 2.6;
/// Lit or marked rows are drawn one by one if there are at least so many cells of text for each.
const CELLS_FOR_A_POINT: f64 = 30.0;

/// What a point of a picture stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A row.
    Row(WordId),
    /// A region, whose name it is.
    Region(usize),
    /// A value of the column that gives the colours.
    Value,
}

/// A scene, drawn.
#[derive(Default)]
pub struct Picture {
    /// The plot.
    pub plot: Plot,
    /// What each of its points stands for.
    pub subjects: Vec<Subject>,
    /// How many rows are in view.
    pub rows_in_view: usize,
    /// Whether they are far enough apart to have labels.
    pub shows_rows: bool,
}

/// A picture in the making.
pub(super) struct Painter<'a> {
    pub atlas: &'a AtlasAnswer,
    pub scene: &'a Scene,
    level: Option<Level<'a>>,
    /// The colour of each region, if those are what colour shows.
    pub colours: Option<Colours>,
    class_inks: Vec<Ink>,
    pub picture: Picture,
}

impl AtlasAnswer {
    /// Draws a scene.
    pub fn picture(&self, scene: &Scene, lights: &Lights) -> Picture {
        let geography = self.geography.as_ref();
        let palette = scene.surface.palette();
        let mut painter = Painter {
            atlas: self,
            scene,
            level: geography.map(|geography| geography.regions.level(scene.level)),
            colours: geography.filter(|_| matches!(*self.paint, Paint::Regions)).map(|it| it.colours(palette)),
            class_inks: self.paint.inks(palette),
            picture: Picture::default(),
        };
        painter.paint(lights);
        let plot = Plot { aspect: Aspect::Exact, window: Some(scene.grid.view), ..painter.picture.plot };
        Picture { plot, ..painter.picture }
    }

    /// The rows that are lit: those that a search found and that pass the filter, if there is either.
    pub fn lit_rows(&self, hits: Option<&[WordId]>) -> Option<Vec<WordId>> {
        match (hits, &self.lit) {
            (Some(hits), Some(lit)) => Some(hits.iter().copied().filter(|&id| lit.has(id)).collect()),
            (hits, lit) => hits.or(lit.as_ref().map(|lit| &*lit.rows)).map(Vec::from),
        }
    }
}

impl Painter<'_> {
    fn paint(&mut self, lights: &Lights) {
        let every_row = 0..self.atlas.layout.places.len();
        let all = self.count(every_row.clone(), |row| self.region_of(row));
        let regions = all.owners(SMOOTHING);
        let classed = self.atlas.paint.heading().map(|_| self.count(every_row, |row| self.group_of(row)));
        let classes = classed.as_ref().map(|classed| classed.owners([1, 0]));
        let lit_rows = self.atlas.lit_rows(lights.hits);
        let lit = lit_rows.as_ref().map(|rows| self.count(rows.iter().map(|id| id.row()), |row| self.group_of(row)));
        let marked = self.count(lights.marks.iter().map(|id| id.row()), |_| 0);

        match &lit {
            Some(lit) => {
                let ground = all.stipple(|cell| if lit.covers(cell) { 0.0 } else { DIMMED });
                self.sprinkle(&ground, |_, _| Ink::Faint);
                let owners = lit.owners([1, 0]);
                self.sprinkle(&lit.stipple(|_| 1.0), |painter, grain| painter.ink_of_grain(grain, &owners));
            }
            None => self.lay_ground(&all, &regions, classes.as_ref().unwrap_or(&regions), lights.spotlight),
        }
        self.picture.rows_in_view = all.total();
        let [letters, lines] = self.scene.surface.text();
        let are_apart = all.crowding() <= LABELLED_CROWDING && 2.0 * all.total() as f64 <= letters * lines;
        self.picture.shows_rows = self.is_few(&all) || are_apart && self.scene.is_detail && lights.spotlight.is_none();
        self.add_cursor(lights);
        if self.is_few(&marked) {
            self.add_rows(lights.marks.iter().copied(), Mark::Disc, Some(Ink::Marked));
        } else {
            self.sprinkle(&marked.stipple(|_| 1.0), |_, _| Ink::Marked);
        }
        let few_lit = lit_rows.filter(|_| lit.as_ref().is_some_and(|lit| self.is_few(lit)));
        self.add_rows(few_lit.iter().flatten().copied(), Mark::Disc, Some(Ink::Selected));

        let front = lit.as_ref().unwrap_or(&all);
        match (self.atlas.paint.names_on_the_map(self.scene.surface.palette()), classed) {
            (Some(names), Some(classed)) => {
                let named = lit.as_ref().unwrap_or(&classed);
                self.name_classes(&named.holdings(&named.owners(SMOOTHING)), names);
            }
            _ => {
                let bright = (0..regions.len()).filter(|&cell| front.covers(cell) && few_lit.is_none());
                let bright: HashSet<usize> = bright.filter_map(|cell| regions[cell]).collect();
                self.name_regions(all.holdings(&regions), &bright, lights.spotlight);
            }
        }
        if self.picture.shows_rows && few_lit.is_none() {
            // Where every row is a point, no name may cover one.
            let mark = if self.is_few(&all) { Mark::Disc } else { Mark::Speck };
            self.add_rows(self.rows_to_label(front).into_iter(), mark, None);
        }
    }

    /// Draws all the rows, given each cell's region and the group that colours it.
    fn lay_ground(
        &mut self,
        all: &Density,
        regions: &[Option<usize>],
        owners: &[Option<usize>],
        spotlight: Option<usize>,
    ) {
        let whole = |region: Option<usize>| self.atlas.geography.as_ref()?.regions.all[region?].parent;
        let is_grey = |cell: usize| spotlight.is_some() && whole(regions[cell]) != whole(spotlight);
        let weight = |cell: usize| match spotlight {
            _ if is_grey(cell) => DIMMED,
            Some(_) if regions[cell] != spotlight => UNSELECTED,
            _ => 1.0,
        };
        let (grey, coloured): (Vec<_>, Vec<_>) = all.stipple(weight).into_iter().partition(|grain| is_grey(grain.cell));
        self.sprinkle(&grey, |_, _| Ink::Faint);
        self.sprinkle(&coloured, |painter, grain| painter.ink_of_grain(grain, owners));
    }

    fn count(&self, rows: impl Iterator<Item = usize>, group_of: impl Fn(usize) -> usize) -> Density {
        Density::of(self.scene.grid, &self.atlas.layout.places, rows, group_of)
    }

    pub fn is_few(&self, density: &Density) -> bool {
        let [letters, lines] = self.scene.surface.text();
        density.total() as f64 * CELLS_FOR_A_POINT <= letters * lines
    }

    fn region_of(&self, row: usize) -> usize {
        self.level.as_ref().and_then(|level| level.region_of(row)).unwrap_or(0)
    }

    /// The region or class that gives a row its colour.
    fn group_of(&self, row: usize) -> usize {
        if self.colours.is_some() { self.region_of(row) } else { self.atlas.paint.class_of(row) }
    }

    pub fn ink_of(&self, group: usize) -> Ink {
        match &self.colours {
            Some(colours) => Ink::Series(colours[self.scene.level - 1][group]),
            None => self.class_inks.get(group).copied().unwrap_or(self.class_inks[0]),
        }
    }

    /// A cell of a terminal has one colour, its owner's. In a figure, each grain has its own.
    fn ink_of_grain(&self, grain: Grain, owners: &[Option<usize>]) -> Ink {
        let owner = owners[grain.cell].filter(|_| matches!(self.scene.surface, Surface::Terminal { .. }));
        self.ink_of(owner.unwrap_or_else(|| self.group_of(grain.point)))
    }

    fn sprinkle(&mut self, grains: &[Grain], ink: impl Fn(&Self, Grain) -> Ink) {
        for &grain in grains {
            let speck = (self.atlas.layout.places[grain.point].map(f64::from), ink(self, grain));
            self.picture.plot.dust.push(speck);
        }
    }

    pub fn add(&mut self, point: Point, subject: Subject) {
        self.picture.plot.points.push(point);
        self.picture.subjects.push(subject);
    }

    /// Adds the row under the cursor, with lines to its true neighbours if those could be told from the crowd.
    fn add_cursor(&mut self, lights: &Lights) {
        self.add_rows(lights.cursor.into_iter(), Mark::Disc, Some(Ink::Selected));
        if let Some(point) = self.picture.plot.points.first_mut().filter(|_| !self.picture.shows_rows) {
            // Over a crowd, the opening of a text would take the room of a region's name.
            point.label = text::truncate(&point.label, 14).into();
        }
        let Some(from) = lights.cursor.and_then(|id| self.atlas.place(id)).filter(|_| self.picture.shows_rows) else {
            return;
        };
        let ends = lights.nearest.iter().filter_map(|&id| self.atlas.place(id));
        self.picture.plot.pointers.extend(ends.map(|to| Stroke::new([from, to], Ink::Faint)));
    }

    /// Adds a point for each of some rows that is in view and has none yet, in its own ink unless one is given.
    fn add_rows(&mut self, rows: impl Iterator<Item = WordId>, mark: Mark, ink: Option<Ink>) {
        for id in rows {
            let Some(at) = self.atlas.place(id).filter(|&at| self.scene.grid.view.contains(at)) else { continue };
            if !self.picture.subjects.contains(&Subject::Row(id)) {
                let label = self.atlas.space.words().label(id).shown;
                let ink = ink.unwrap_or_else(|| self.ink_of(self.group_of(id.row())));
                self.add(Point { at, label, mark, ink }, Subject::Row(id));
            }
        }
    }
}
