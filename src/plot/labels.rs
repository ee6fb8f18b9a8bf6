//! Finding room for labels, so that none covers a point or another label.

/// Which cells of a grid are taken.
pub struct Room {
    width: usize,
    taken: Vec<bool>,
}

impl Room {
    /// An empty grid.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, taken: vec![false; width * height] }
    }

    /// Whether a cell is free.
    pub fn is_free(&self, [x, y]: [usize; 2]) -> bool {
        !self.taken[y * self.width + x]
    }

    /// Takes one cell. Gives whether it was free.
    pub fn take(&mut self, [x, y]: [usize; 2]) -> bool {
        !std::mem::replace(&mut self.taken[y * self.width + x], true)
    }

    /// Takes a run of `length` cells beside a point, if one is free with a cell to spare at each end, and gives
    /// where it starts. Of the free runs it prefers the one with the least `clutter` under it, then the right of
    /// the point, its left, above and below.
    pub fn place(
        &mut self,
        point: [usize; 2],
        length: usize,
        clutter: impl Fn([usize; 2]) -> bool,
    ) -> Option<[usize; 2]> {
        let [x, y] = point.map(|at| at as isize);
        let span = length as isize;
        let middle = (x - span / 2).min(self.width as isize - span).max(0);
        let starts = [[x + 2, y], [x - 1 - span, y], [middle, y - 1], [middle, y + 1]];
        self.take_run(&starts, length, 1, clutter)
    }

    /// Takes a run of `length` cells over a point or near it, if one is free with two cells to spare at each end.
    pub fn place_over(&mut self, point: [usize; 2], length: usize) -> Option<[usize; 2]> {
        let [x, y] = point.map(|at| at as isize);
        let span = length as isize;
        let start =
            |[across, down]: [isize; 2]| [(x - span / 2 + across).min(self.width as isize - span).max(0), y + down];
        let shift = (span / 3).max(2);
        let starts = [[0, 0], [0, -1], [0, 1], [shift, 0], [-shift, 0]].map(start);
        self.take_run(&starts, length, 2, |_| false)
    }

    fn take_run(
        &mut self,
        starts: &[[isize; 2]],
        length: usize,
        gap: usize,
        clutter: impl Fn([usize; 2]) -> bool,
    ) -> Option<[usize; 2]> {
        let starts = starts.iter().filter_map(|&[x, y]| Some([usize::try_from(x).ok()?, usize::try_from(y).ok()?]));
        let is_free = |&[x, y]: &[usize; 2]| {
            let row = self.taken.get(y * self.width..(y + 1) * self.width).filter(|_| x + length <= self.width);
            row.is_some_and(|row| !row[x.saturating_sub(gap)..(x + length + gap).min(self.width)].contains(&true))
        };
        let [x, y] =
            starts.filter(is_free).min_by_key(|&[x, y]| (x..x + length).filter(|&x| clutter([x, y])).count())?;
        self.taken[y * self.width + x..][..length].fill(true);
        Some([x, y])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_round_a_point_until_no_side_is_left() {
        let mut room = Room::new(13, 3);
        room.take([6, 1]);
        let places: Vec<_> = (0..5).map(|_| room.place([6, 1], 4, |_| false)).collect();
        assert_eq!(places, [Some([8, 1]), Some([1, 1]), Some([4, 0]), Some([4, 2]), None]);
    }
}
