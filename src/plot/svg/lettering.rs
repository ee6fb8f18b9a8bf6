//! Text on a page: how wide it may be, and where a label has room.

use crate::text;

/// The side of a square of the grid on which room is counted, in pixels.
const GRAIN: f64 = 2.0;

/// The most that a line of text takes at a font size. The reader's font is unknown, so these are the widths of a
/// broad one.
pub fn width(line: &str, size: f64) -> f64 {
    let ems = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.34,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' | '\\' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 1.0,
        'a'..='z' | '0'..='9' | '_' => 0.64,
        _ if letter.is_ascii() => 0.82,
        _ => [0.0, 0.85, 1.3][text::width(letter.encode_utf8(&mut [0; 4])).min(2)],
    };
    size * line.chars().map(ems).sum::<f64>()
}

/// A rectangle on the page.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// Its middle.
    pub centre: [f64; 2],
    /// Its width and height.
    pub size: [f64; 2],
}

/// What is on a square of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Nothing,
    /// A line or a speck, which a label avoids if it can.
    Clutter,
    /// A point or a label, which a label never touches.
    Solid,
}

/// A place found for a label.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The room that it takes.
    pub patch: Patch,
    /// Whether it is left of its point (−1), over or under it (0), or right of it (1).
    pub side: f64,
    /// Where a line to its point starts, if it stands too far off to do without one.
    pub leader: Option<[f64; 2]>,
}

/// Which parts of the plotting area are taken.
pub struct Room {
    squares: [usize; 2],
    cover: Vec<Cover>,
}

impl Room {
    /// An empty area of this many pixels.
    pub fn new(extent: [f64; 2]) -> Self {
        let squares = extent.map(|pixels| (pixels / GRAIN).ceil() as usize);
        Self { squares, cover: vec![Cover::Nothing; squares[0] * squares[1]] }
    }

    fn squares(&self, patch: Patch) -> impl Iterator<Item = usize> + use<> {
        let [across, down] = [0, 1].map(|axis| {
            let [low, high] = [-0.5, 0.5].map(|half| (patch.centre[axis] + half * patch.size[axis]) / GRAIN);
            low as usize..(high.ceil() as usize).min(self.squares[axis])
        });
        let width = self.squares[0];
        down.flat_map(move |row| across.clone().map(move |column| row * width + column))
    }

    /// Puts something on a patch.
    pub fn cover(&mut self, patch: Patch, cover: Cover) {
        for square in self.squares(patch) {
            self.cover[square] = self.cover[square].max(cover);
        }
    }

    /// Clutters the squares along a line.
    pub fn cross(&mut self, from: [f64; 2], to: [f64; 2]) {
        let steps = ((to[0] - from[0]).hypot(to[1] - from[1]) / GRAIN).clamp(1.0, 2000.0).ceil();
        for step in 0..=steps as usize {
            let centre = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps);
            self.cover(Patch { centre, size: [1.0; 2] }, Cover::Clutter);
        }
    }

    /// How many cluttered squares a patch has, or `None` if it leaves the area or touches something solid.
    fn clutter(&self, patch: Patch) -> Option<usize> {
        let is_inside = |axis: usize| {
            let half = patch.size[axis] / 2.0;
            (half..=self.squares[axis] as f64 * GRAIN - half).contains(&patch.centre[axis])
        };
        let add = |sum, square: usize| match self.cover[square] {
            Cover::Nothing => Some(sum),
            Cover::Clutter => Some(sum + 1),
            Cover::Solid => None,
        };
        (is_inside(0) && is_inside(1)).then(|| self.squares(patch).try_fold(0, add))?
    }

    /// Takes a place for a name of this size over a point, or just above or below it.
    pub fn place_over(&mut self, [x, y]: [f64; 2], size: [f64; 2]) -> Option<Patch> {
        let x = x.min(self.squares[0] as f64 * GRAIN - size[0] / 2.0).max(size[0] / 2.0);
        let patches = [0.0, -0.6, 0.6, -1.1, 1.1].map(|lines| Patch { centre: [x, y + lines * size[1]], size });
        let patch = patches.into_iter().find(|&patch| self.clutter(patch).is_some())?;
        self.cover(patch, Cover::Solid);
        Some(patch)
    }

    /// Takes the clearest place for a label of this size round a point, at the first of some gaps that has one.
    pub fn place(&mut self, point: [f64; 2], size: [f64; 2], gaps: &[f64]) -> Option<Spot> {
        const SIDES: [[f64; 2]; 8] =
            [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]];
        let spot_at = |gap: f64, side: [f64; 2]| {
            let corner = [0, 1].map(|axis| point[axis] + side[axis] * gap / side[0].hypot(side[1]));
            let patch = Patch { centre: [0, 1].map(|axis| corner[axis] + side[axis] * size[axis] / 2.0), size };
            Some((self.clutter(patch)?, Spot { patch, side: side[0], leader: (gap > gaps[0]).then_some(corner) }))
        };
        let clearest = |&gap: &f64| SIDES.into_iter().filter_map(|side| spot_at(gap, side)).min_by_key(|spot| spot.0);
        let (_, spot) = gaps.iter().find_map(clearest)?;
        self.cover(spot.patch, Cover::Solid);
        if let Some(corner) = spot.leader {
            self.cross(point, corner);
        }
        Some(spot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_labels_of_a_crowd_overlap() {
        let mut room = Room::new([300.0, 200.0]);
        let mut random = fastrand::Rng::with_seed(2);
        let mut place = |_| room.place([300.0 * random.f64(), 200.0 * random.f64()], [41.3, 13.0], &[7.0, 20.0]);
        let patches: Vec<Patch> = (0..200).filter_map(&mut place).map(|spot| spot.patch).collect();
        assert!(patches.len() > 30);
        for (at, a) in patches.iter().enumerate() {
            let is_apart = |b: &Patch| (0..2).any(|axis| (a.centre[axis] - b.centre[axis]).abs() >= a.size[axis]);
            assert!(patches[..at].iter().all(is_apart));
        }
    }
}
