//! A scene as a plot: dust for the crowd, names for its regions, and points for the rows that stand out.

use hashbrown::{HashMap, HashSet};

use super::{Lights, Scene, Surface};
use crate::analysis::map::geography::Colours;
use crate::model::{Level, WordId};
use crate::plot::density::{Density, Grain, Holding};
use crate::plot::{Aspect, Ink, Mark, Plot, Point, Stroke};
use crate::query::map::{AtlasAnswer, Paint};
use crate::text;

/// The share of their dots that rows keep when others are lit.
const DIMMED: f32 = 0.3;
/// Within so many columns and rows, the strongest region colours a cell. Specks of the others would only be noise.
const SMOOTHING: [usize; 2] = [2, 1];
/// Rows get labels once a cell that has any has at most so many.
const LABELLED_CROWDING: f64 = 4.0;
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
struct Painter<'a> {
    atlas: &'a AtlasAnswer,
    scene: &'a Scene,
    level: Option<Level<'a>>,
    /// The colour of each region, if those are what colour shows.
    colours: Option<Colours>,
    class_inks: Vec<Ink>,
    picture: Picture,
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

        let is_thin = |cell: usize| lights.spotlight.is_some_and(|region| regions[cell] != Some(region));
        match &lit {
            Some(lit) => {
                let ground = all.stipple(|cell| if lit.covers(cell) { 0.0 } else { DIMMED });
                self.sprinkle(&ground, |_, _| Ink::Faint);
                let owners = lit.owners([1, 0]);
                self.sprinkle(&lit.stipple(|_| 1.0), |painter, grain| painter.ink_of_grain(grain, &owners));
            }
            None => {
                let ground = all.stipple(|cell| if is_thin(cell) { DIMMED } else { 1.0 });
                let owners = classes.as_ref().unwrap_or(&regions);
                self.sprinkle(&ground, |painter, grain| painter.ink_of_grain(grain, owners));
            }
        }
        self.picture.rows_in_view = all.total();
        self.picture.shows_rows = self.is_few(&all) || self.scene.is_detail && all.crowding() <= LABELLED_CROWDING;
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
            (Some(names), Some(classed)) => self.name_classes(&classed.holdings(&classed.owners(SMOOTHING)), names),
            _ => {
                let bright = (0..regions.len()).filter(|&cell| front.covers(cell) && few_lit.is_none());
                let bright: HashSet<usize> = bright.filter_map(|cell| regions[cell]).collect();
                self.name_regions(all.holdings(&regions), &bright, lights.spotlight);
            }
        }
        if self.picture.shows_rows && few_lit.is_none() {
            self.add_rows(self.rows_to_label(front).into_iter(), Mark::Speck, None);
        }
    }

    fn count(&self, rows: impl Iterator<Item = usize>, group_of: impl Fn(usize) -> usize) -> Density {
        Density::of(self.scene.grid, &self.atlas.layout.places, rows, group_of)
    }

    fn is_few(&self, density: &Density) -> bool {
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

    fn ink_of(&self, group: usize) -> Ink {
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

    fn add(&mut self, point: Point, subject: Subject) {
        self.picture.plot.points.push(point);
        self.picture.subjects.push(subject);
    }

    /// Adds the row under the cursor, with lines to its true neighbours if those could be told from the crowd.
    fn add_cursor(&mut self, lights: &Lights) {
        self.add_rows(lights.cursor.into_iter(), Mark::Disc, Some(Ink::Selected));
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

    /// All the rows if they are few, or else the first of each patch that has room for one label.
    fn rows_to_label(&self, density: &Density) -> Vec<WordId> {
        let mut rows: Vec<usize> = density.grains().map(|grain| grain.point).collect();
        rows.sort_unstable();
        if !self.is_few(density) {
            let words = self.atlas.space.words();
            let are_long = rows.iter().take(20).all(|&row| words.text(WordId::from_row(row)).len() > 20);
            let patch = if are_long { [28.0, 3.0] } else { [14.0, 2.0] };
            let size =
                [0, 1].map(|axis| self.scene.grid.view.size[axis] * patch[axis] / self.scene.surface.text()[axis]);
            let mut firsts = HashMap::new();
            rows.retain(|&row| {
                let at = self.atlas.layout.places[row];
                firsts.try_insert([0, 1].map(|axis| (f64::from(at[axis]) / size[axis]).floor() as i64), ()).is_ok()
            });
        }
        rows.into_iter().map(WordId::from_row).collect()
    }

    fn name_regions(&mut self, mut holdings: Vec<Holding>, bright: &HashSet<usize>, spotlight: Option<usize>) {
        let Some(geography) = &self.atlas.geography else { return };
        holdings.sort_by_key(|holding| (Some(holding.group) != spotlight, !bright.contains(&holding.group)));
        let [letters, lines] = self.scene.surface.text();
        let scale = letters * lines / self.scene.grid.cells.iter().product::<usize>() as f64;
        // Any more names would hide the picture.
        let most = (letters * lines / 45.0) as usize + 1;
        for Holding { group, cells, heart } in holdings.into_iter().take(most) {
            let room = 1.5 * (2.0 * scale * cells as f64).sqrt();
            let mut terms = geography.regions.all[group].name.terms.iter().map(|term| text::escape(term));
            let mut label = terms.next().unwrap_or_default().into_owned();
            for term in terms {
                if (text::width(&label) + 2 + text::width(&term)) as f64 > room {
                    break;
                }
                label = format!("{label}, {term}");
            }
            let ink = match self.scene.surface {
                _ if !bright.contains(&group) => Ink::Faint,
                Surface::Figure if self.colours.is_some() => self.ink_of(group),
                _ => Ink::Plain,
            };
            self.add(Point { at: heart, label, mark: Mark::Name, ink }, Subject::Region(group));
        }
    }

    fn name_classes(&mut self, holdings: &[Holding], names: &[String]) {
        for holding in holdings {
            if let Some(name) = names.get(holding.group) {
                let label = text::truncate(name, 24).into();
                let point = Point { at: holding.heart, label, mark: Mark::Name, ink: self.ink_of(holding.group) };
                self.add(point, Subject::Value);
            }
        }
    }
}
