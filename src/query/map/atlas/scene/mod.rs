//! How much of an atlas is shown on a surface: the view, the level of its regions, and what is lit.

mod labels;
mod picture;

pub use picture::Subject;

use super::AtlasAnswer;
use crate::model::WordId;
use crate::plot::density::Grid;
use crate::plot::{Viewport, svg};

/// How much wider or taller than true a picture may be drawn, to fill its surface.
const STRETCH: f64 = 1.45;
/// The room round a picture, as a share of its size.
const MARGIN: f64 = 0.05;
/// The cells of text that a typical region must cover for its level to be shown.
const REGION_CELLS: f64 = 55.0;

/// What a picture is made for.
#[derive(Clone, Copy, Debug)]
pub enum Surface {
    /// So many columns and rows of a terminal, which has so many colours for groups.
    Terminal { cells: [usize; 2], palette: usize },
    /// An SVG figure.
    Figure,
}

impl Surface {
    /// The cells of its grid. A figure's dots are two and a half pixels apart.
    fn cells(self) -> [usize; 2] {
        match self {
            Self::Terminal { cells, .. } => cells.map(|count| count.max(1)),
            Self::Figure => [(svg::CANVAS[0] / 5.0) as usize, (svg::CANVAS[1] / 10.0) as usize],
        }
    }

    /// The letters across and the lines down that it has room for.
    fn text(self) -> [f64; 2] {
        match self {
            Self::Terminal { .. } => self.cells().map(|count| count as f64),
            Self::Figure => [svg::CANVAS[0] / 7.5, svg::CANVAS[1] / 16.0],
        }
    }

    fn palette(self) -> usize {
        match self {
            Self::Terminal { palette, .. } => palette,
            Self::Figure => svg::PALETTE,
        }
    }
}

/// A part of an atlas, on a surface.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// What is in view.
    pub grid: Grid,
    /// The level of the regions that are shown.
    pub level: usize,
    surface: Surface,
    /// Whether less than the whole is in view.
    is_detail: bool,
}

/// What stands out in a picture, besides the rows that pass the filter.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lights<'a> {
    /// The row under the cursor.
    pub cursor: Option<WordId>,
    /// Its true neighbours.
    pub nearest: &'a [WordId],
    /// A region of the scene's level. The other parts of its whole are thin beside it, and all else is grey.
    pub spotlight: Option<usize>,
    /// The rows that a search found, if there is one.
    pub hits: Option<&'a [WordId]>,
    /// The marked rows.
    pub marks: &'a [WordId],
}

impl AtlasAnswer {
    /// The scene that shows at least `view`.
    pub fn scene(&self, surface: Surface, view: Viewport) -> Scene {
        let cells = surface.cells();
        let dots = [2.0 * cells[0] as f64, 4.0 * cells[1] as f64];
        let scales = [0, 1].map(|axis| view.size[axis] * (1.0 + MARGIN) / dots[axis]);
        let size = [0, 1].map(|axis| scales[axis].max(scales[1 - axis] / STRETCH) * dots[axis]);
        let is_detail = view.size[0] < self.bounds.size[0];
        let [letters, lines] = surface.text();
        let least_area = REGION_CELLS * size[0] * size[1] / (letters * lines);
        let geography = self.geography.as_ref().filter(|_| is_detail);
        let level = geography.map_or(1, |geography| geography.level_for(least_area));
        Scene { grid: Grid::new(Viewport { size, ..view }, cells), level, surface, is_detail }
    }
}
