//! Which regions and rows of a scene are worth a label, and how long it may be.

use hashbrown::{HashMap, HashSet};

use super::picture::Painter;
use super::{Subject, Surface};
use crate::model::WordId;
use crate::plot::density::{Density, Holding};
use crate::plot::{Ink, Mark, Point};
use crate::text;

/// The cells of text for each name, at least: in a crowd, and among labelled rows. More would hide the picture.
const CELLS_FOR_A_NAME: [f64; 2] = [45.0, 220.0];
/// A region is named if this share of its rows is in view and in its own cells. The rest are its strays.
const PRESENCE: f64 = 0.3;
/// In a crowd it is named too if it holds this many cells of text.
const WIDE: f64 = 30.0;
/// One that holds fewer cells than this has its name above it, so that the name does not hide it.
const SMALL: f64 = 22.0;

impl Painter<'_> {
    /// All the rows if they are few, or else the first of each patch that has room for one label.
    pub(super) fn rows_to_label(&self, density: &Density) -> Vec<WordId> {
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

    /// The cells of text that so many cells of the grid make.
    fn as_text(&self, cells: usize) -> f64 {
        let [letters, lines] = self.scene.surface.text();
        cells as f64 * letters * lines / self.scene.grid.cells.iter().product::<usize>() as f64
    }

    fn place_for_name(&self, holding: &Holding) -> [f64; 2] {
        if self.as_text(holding.cells) < SMALL && !self.picture.shows_rows { holding.shore } else { holding.heart }
    }

    /// Names the regions that are plainly in view. Those that are not `bright` come last, and are faint.
    pub(super) fn name_regions(
        &mut self,
        mut holdings: Vec<Holding>,
        bright: &HashSet<usize>,
        spotlight: Option<usize>,
    ) {
        let Some(geography) = &self.atlas.geography else { return };
        let regions = &geography.regions.all;
        let shows_rows = self.picture.shows_rows;
        let all_cells = self.as_text(self.scene.grid.cells.iter().product());
        let empty_cells = all_cells - self.as_text(holdings.iter().map(|holding| holding.cells).sum());
        holdings.retain(|holding| match spotlight {
            Some(selected) => regions[holding.group].parent == regions[selected].parent,
            None => {
                let is_present = holding.points as f64 >= PRESENCE * regions[holding.group].size as f64;
                !self.scene.is_detail || is_present || !shows_rows && self.as_text(holding.cells) >= WIDE
            }
        });
        holdings.sort_by_key(|holding| (Some(holding.group) != spotlight, !bright.contains(&holding.group)));
        holdings.truncate((all_cells / CELLS_FOR_A_NAME[usize::from(shows_rows)]) as usize + 1);
        let spare_cells = empty_cells / (1.5 * holdings.len() as f64);
        for holding in holdings {
            let Holding { group, cells, .. } = holding;
            // A name may be half again as wide as its region. Among rows, it takes two terms to look unlike one.
            let room = 1.5 * (2.0 * self.as_text(cells).max(spare_cells)).sqrt();
            let label = regions[group].name.opening(room as usize, 1 + usize::from(shows_rows));
            let ink = match self.scene.surface {
                _ if !bright.contains(&group) => Ink::Faint,
                Surface::Figure if self.colours.is_some() => self.ink_of(group),
                _ => Ink::Plain,
            };
            self.add(Point { at: self.place_for_name(&holding), label, mark: Mark::Name, ink }, Subject::Region(group));
        }
    }

    /// Names the values of the column that gives the colours.
    pub(super) fn name_classes(&mut self, holdings: &[Holding], names: &[String]) {
        for holding in holdings {
            if let Some(name) = names.get(holding.group) {
                let (at, label) = (self.place_for_name(holding), text::truncate(name, 24).into());
                self.add(Point { at, label, mark: Mark::Name, ink: self.ink_of(holding.group) }, Subject::Value);
            }
        }
    }
}
