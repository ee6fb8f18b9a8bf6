//! Moving about the atlas by keys and by the mouse, and marking parts of it.

use ratatui::layout::Position;

use super::{AtlasView, Steering, camera, regions, tree};
use crate::model::WordId;
use crate::query::map::{AtlasAnswer, Scene, Subject, Surface};
use crate::tui::keys::{Motion, Pointer};
use crate::tui::session::Session;
use crate::tui::widgets::Zoom;

/// The least hop of the cursor, in dots: among rows that can be told apart, and in a crowd.
const STRIDES: [f64; 2] = [2.0, 7.0];

impl AtlasView {
    /// What is in sight on a surface. In the tree, the level is the selected region's.
    pub(super) fn scene(&self, surface: Surface, atlas: &AtlasAnswer) -> Scene {
        let mut scene = atlas.scene(surface, self.camera(atlas).view(atlas.bounds));
        if let Some((regions, region)) = regions(atlas).zip(self.region_in_tree(atlas)) {
            scene.level = regions.all[region].level;
        }
        scene
    }

    /// Brings what is known of the screen up to date, since several keys can come between two frames.
    fn refresh(&mut self, atlas: &AtlasAnswer) {
        let Some(cells) = self.seen.as_ref().map(|seen| seen.grid.cells) else { return };
        let scene = self.scene(Surface::Terminal { cells, palette: 1 }, atlas);
        if let Some(seen) = &mut self.seen {
            (seen.grid, seen.level) = (scene.grid, scene.level);
        }
    }

    /// Puts the cursor on a row, and brings that into sight.
    pub(super) fn go_to(&mut self, row: Option<WordId>, atlas: &AtlasAnswer) {
        let Some(place) = row.and_then(|id| atlas.place(id)) else { return };
        self.leave_tree(atlas);
        self.cursor = row;
        if let Some(seen) = &self.seen {
            self.camera.keep_in_sight(place, seen.grid.view);
        }
        self.refresh(atlas);
    }

    pub(super) fn steer(&mut self, step: Motion, atlas: &AtlasAnswer) {
        let heading = match step {
            _ if matches!(step, Motion::To(_)) || self.region_in_tree(atlas).is_some() => {
                if let Some((regions, region)) = regions(atlas).zip(self.region(atlas)) {
                    self.steering = Steering::Tree(Some(tree::step(regions, region, step, &mut self.list)));
                }
                return self.refresh(atlas);
            }
            Motion::Left => (0, -1.0),
            Motion::Right => (0, 1.0),
            Motion::Down => (1, -1.0),
            Motion::Up => (1, 1.0),
            _ => return self.go_to(self.in_order(step, atlas), atlas),
        };
        let Some((seen, from)) = self.seen.as_ref().zip(self.row(atlas).and_then(|id| atlas.place(id))) else { return };
        if self.steering == Steering::Pan {
            let middle = self.camera.pan(heading.0, heading.1, seen.grid.view, atlas.bounds);
            self.cursor = camera::row_at(atlas, &seen.grid, middle);
            self.refresh(atlas);
        } else {
            let stride = STRIDES[usize::from(!seen.shows_rows)];
            self.go_to(camera::row_towards(atlas, &seen.grid, from, heading, stride), atlas);
        }
    }

    /// Where a page key leads: through the lit rows, or through all, which reaches those that lie on top of others.
    fn in_order(&self, step: Motion, atlas: &AtlasAnswer) -> Option<WordId> {
        let mut rows = atlas.lit_rows(self.found.hits()).unwrap_or_else(|| atlas.space.words().ids().collect());
        rows.retain(|&id| atlas.place(id).is_some());
        let now = self.row(atlas);
        let next = match (step, rows.iter().position(|&id| Some(id) == now)) {
            (Motion::PageDown, Some(at)) => (at + 1) % rows.len(),
            (Motion::PageUp, Some(at)) if at > 0 => at - 1,
            (Motion::PageUp | Motion::Last, _) => rows.len().checked_sub(1)?,
            _ => 0,
        };
        rows.get(next).copied()
    }

    pub(super) fn zoom(&mut self, zoom: Zoom, atlas: &AtlasAnswer) {
        self.leave_tree(atlas);
        self.cursor = self.row(atlas);
        let place = self.cursor.and_then(|id| atlas.place(id)).unwrap_or_default();
        match zoom {
            Zoom::In => self.camera.zoom_to(1, place),
            Zoom::Out => self.camera.zoom_to(-1, place),
            Zoom::Whole => self.camera = Default::default(),
            Zoom::Pan => self.steering = if self.steering == Steering::Pan { Steering::Hop } else { Steering::Pan },
        }
        self.finish_zoom(atlas);
    }

    fn finish_zoom(&mut self, atlas: &AtlasAnswer) {
        if !self.camera.is_zoomed() {
            self.steering = Steering::Hop;
        }
        self.refresh(atlas);
    }

    /// A click selects, a drag marks a box, and the wheel zooms. Gives whether the mouse was the map's.
    pub(super) fn take_pointer(
        &mut self,
        pointer: Pointer,
        at: Position,
        atlas: &AtlasAnswer,
        session: &mut Session,
    ) -> bool {
        let is_held = matches!(pointer, Pointer::Drag | Pointer::Release) && self.pressed.is_some();
        let Some(seen) = self.seen.as_ref().filter(|seen| is_held || seen.area.contains(at)) else { return false };
        let (area, grid) = (seen.area, seen.grid);
        let place = |[x, y]: [f64; 2]| grid.place([x - f64::from(area.x), y - f64::from(area.y)]);
        let middle = place([at.x, at.y].map(|at| f64::from(at) + 0.5));
        let label = seen.labels.iter().find(|(cells, _)| cells.contains(at)).map(|&(_, subject)| subject);
        match (pointer, self.pressed) {
            (Pointer::Wheel(steps), _) => {
                self.leave_tree(atlas);
                self.camera.zoom_about(steps, middle, atlas.bounds);
                self.cursor = camera::row_at(atlas, &grid, middle);
                self.finish_zoom(atlas);
            }
            (Pointer::Press, _) => {
                let row = match label {
                    Some(Subject::Row(id)) => Some(id),
                    Some(Subject::Region(region)) => {
                        regions(atlas).and_then(|regions| regions.all.get(region)?.name.example)
                    }
                    Some(Subject::Value) | None => camera::row_at(atlas, &grid, middle),
                };
                if let Some(id) = row.filter(|_| row == self.row(atlas) && label.is_some()) {
                    session.follow(atlas.space.words().label(id).term);
                }
                self.leave_tree(atlas);
                (self.cursor, self.pressed, self.corners) = (row, Some(at), None);
            }
            (Pointer::Drag | Pointer::Release, Some(start)) => {
                // The box takes in the whole of the cells at its corners.
                let near = place([start.x.min(at.x), start.y.min(at.y)].map(f64::from));
                let far = place([start.x.max(at.x), start.y.max(at.y)].map(|at| f64::from(at) + 1.0));
                self.corners = (start != at).then_some((near, Some(far)));
                if pointer == Pointer::Release {
                    self.mark_box(atlas, session);
                    self.pressed = None;
                }
            }
            (Pointer::Drag | Pointer::Release, None) => {}
        }
        true
    }

    /// The least and greatest x and y of the box that is being drawn.
    pub(super) fn open_box(&self, atlas: &AtlasAnswer) -> Option<[[f64; 2]; 2]> {
        let (from, to) = self.corners?;
        let to = to.or_else(|| atlas.place(self.row(atlas)?))?;
        Some([f64::min, f64::max].map(|pick| [0, 1].map(|axis| pick(from[axis], to[axis]))))
    }

    pub(super) fn mark_box(&mut self, atlas: &AtlasAnswer, session: &mut Session) {
        if let Some([low, high]) = self.open_box(atlas) {
            let is_inside = |at: [f64; 2]| (0..2).all(|axis| (low[axis]..=high[axis]).contains(&at[axis]));
            self.mark(atlas.space.words().ids().filter(|&id| atlas.place(id).is_some_and(is_inside)), atlas, session);
        }
        self.corners = None;
    }

    /// Marks some rows: those of them that are lit, if any rows are.
    pub(super) fn mark(&self, rows: impl Iterator<Item = WordId>, atlas: &AtlasAnswer, session: &mut Session) {
        let mut lit = atlas.lit_rows(self.found.hits());
        if let Some(lit) = &mut lit {
            lit.sort_unstable();
        }
        let rows = rows.filter(|id| lit.as_ref().is_none_or(|lit| lit.binary_search(id).is_ok()));
        session.marked.extend(rows.map(|id| atlas.space.words().label(id).term));
    }
}
