//! Which groups of points lie next to each other in a picture, and colours that keep them apart.

/// The side of the grid on which borders are found, in squares for each square root of the number of groups.
const FINENESS: f64 = 5.0;
/// Groups border on each other when they hold squares this near.
const REACH: isize = 2;

/// The commonest of a stream of groups, if any is in the majority, in constant room (Boyer and Moore 1991).
#[derive(Clone, Copy, Debug, Default)]
pub struct Vote {
    leader: u32,
    lead: u32,
    /// How many have voted.
    pub count: u32,
}

impl Vote {
    /// Counts a vote.
    #[inline]
    pub fn cast(&mut self, group: u32) {
        self.leader = if self.lead == 0 { group } else { self.leader };
        self.lead = if self.leader == group { self.lead + 1 } else { self.lead - 1 };
        self.count += 1;
    }

    /// The group that leads, if any has voted.
    pub fn winner(self) -> Option<usize> {
        (self.count > 0).then_some(self.leader as usize)
    }
}

/// The least and the greatest x and y of some places. With none that is finite, the least are the greater.
pub fn bounds(places: impl Iterator<Item = [f64; 2]>) -> [[f64; 2]; 2] {
    let widen = |[low, high]: [[f64; 2]; 2], [x, y]: [f64; 2]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    };
    let finite = places.filter(|[x, y]| x.is_finite() && y.is_finite());
    finite.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], widen)
}

/// Each group's neighbours, with the length of the border that it shares with each.
#[derive(Clone, Debug, Default)]
pub struct Borders(Vec<Vec<(u32, f32)>>);

impl Borders {
    /// The borders of `groups` groups, from each point's place and group.
    pub fn of(points: impl Iterator<Item = ([f64; 2], usize)> + Clone, groups: usize) -> Self {
        let [low, high] = bounds(points.clone().map(|point| point.0));
        let side = (FINENESS * (groups as f64).sqrt()).ceil() as usize;
        let mut squares = vec![Vote::default(); side * side];
        for (at, group) in points {
            let along = |axis: usize| (at[axis] - low[axis]) / (high[axis] - low[axis]) * side as f64;
            let [x, y] = [0, 1].map(|axis| (along(axis) as usize).min(side - 1));
            squares[y * side + x].cast(group as u32);
        }
        let mut borders = Self(vec![Vec::new(); groups]);
        let steps = (-REACH..=REACH).flat_map(|down| (-REACH..=REACH).map(move |across| [across, down]));
        let steps: Vec<_> = steps.filter(|&[across, down]| (down, across) > (0, 0)).collect();
        for (square, vote) in squares.iter().enumerate() {
            let Some(group) = vote.winner() else { continue };
            for &[across, down] in &steps {
                let x = (square % side).checked_add_signed(across).filter(|&x| x < side);
                let other = x.and_then(|x| squares.get((square / side + down as usize) * side + x)?.winner());
                if let Some(other) = other {
                    borders.join(group, other, 1.0 / (across * across + down * down).pow(2) as f32);
                }
            }
        }
        borders
    }

    /// The borders of groups that stand in a row, given the group at each place in it.
    pub fn in_a_row(row: &[usize], groups: usize) -> Self {
        let mut borders = Self(vec![Vec::new(); groups]);
        for pair in row.windows(2) {
            borders.join(pair[0], pair[1], 1.0);
        }
        borders
    }

    fn join(&mut self, a: usize, b: usize, length: f32) {
        for (from, to) in [(a, b), (b, a)].into_iter().filter(|_| a != b) {
            match self.0[from].iter_mut().find(|border| border.0 as usize == to) {
                Some(border) => border.1 += length,
                None => self.0[from].push((to as u32, length)),
            }
        }
    }

    /// One of `palette` colours for each group: one that no neighbour has, or else the one with the shortest border.
    /// Of equals it takes the group's `favourite`, and then the least used.
    pub fn colours(&self, palette: usize, favourite: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
        let palette = palette.max(1);
        let mut colours: Vec<Option<usize>> = vec![None; self.0.len()];
        let mut uses = vec![0; palette];
        let mut clashes = vec![0f32; palette];
        // Favourites go first, while they are free. The second round mends what the first could not foresee.
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by_key(|&group| favourite(group).is_none());
        for &group in order.iter().chain(&order) {
            clashes.fill(0.0);
            for &(other, length) in &self.0[group] {
                if let Some(colour) = colours[other as usize] {
                    clashes[colour] += length;
                }
            }
            let liked = colours[group].or(favourite(group));
            let cost = |&colour: &usize| (clashes[colour].to_bits(), Some(colour) != liked, uses[colour]);
            let colour = (0..palette).min_by_key(cost).unwrap_or(0);
            uses[colour] += usize::from(colours[group].is_none());
            colours[group] = Some(colour);
        }
        colours.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_squares_of_a_board_that_touch_share_a_colour() {
        let points =
            (0..90 * 90).map(|at| ([f64::from(at % 90), f64::from(at / 90)], (at / 900 * 9 + at % 90 / 10) as usize));
        let colours = Borders::of(points, 81).colours(8, |_| None);
        let touch = |a: usize, b: usize| (a % 9).abs_diff(b % 9) <= 1 && (a / 9).abs_diff(b / 9) <= 1;
        assert!((0..81).all(|a| (0..a).all(|b| !touch(a, b) || colours[a] != colours[b])));
    }

    #[test]
    fn few_groups_have_a_colour_each_even_in_one_place() {
        let points = (0..5).map(|group| ([1.0, 1.0], group));
        assert_eq!(Borders::of(points, 5).colours(8, |_| None), [0, 1, 2, 3, 4]);
    }
}
