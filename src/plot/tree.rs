//! A dendrogram with a row for each leaf and its root to the right, as a plot or in box-drawing characters.

use std::ops::Range;

use super::{Axis, Ink, Plot, Point, Stroke};
use crate::math::linkage::Tree;

/// A leaf, or the joint of two branches.
#[derive(Clone, Copy)]
struct Node {
    /// Its row, which for a joint is midway between its branches'.
    row: f64,
    distance: f64,
    /// The ink of all its leaves, or faint if they differ.
    ink: Ink,
}

/// A tree, laid out.
pub struct Dendrogram<'a> {
    tree: &'a Tree,
    /// The point in each row.
    pub leaves: Vec<usize>,
    nodes: Vec<Node>,
}

impl<'a> Dendrogram<'a> {
    /// Lays out a tree whose points have these inks.
    pub fn new(tree: &'a Tree, inks: &[Ink]) -> Self {
        let leaves = tree.leaves();
        let mut nodes: Vec<_> = inks.iter().map(|&ink| Node { row: 0.0, distance: 0.0, ink }).collect();
        for (row, &leaf) in leaves.iter().enumerate() {
            nodes[leaf].row = row as f64;
        }
        for merge in &tree.merges {
            let [a, b] = merge.parts.map(|part| nodes[part]);
            let ink = if a.ink == b.ink { a.ink } else { Ink::Faint };
            nodes.push(Node { row: (a.row + b.row) / 2.0, distance: merge.distance, ink });
        }
        Self { tree, leaves, nodes }
    }

    /// The distance at the root.
    pub fn height(&self) -> f64 {
        self.tree.merges.last().map_or(0.0, |root| root.distance)
    }

    /// Each branch, as the node that it leaves and the joint that it reaches.
    fn branches(&self) -> impl Iterator<Item = (Node, Node)> {
        let joints = self.tree.merges.iter().zip(&self.nodes[self.leaves.len()..]);
        joints.flat_map(|(merge, &joint)| merge.parts.map(|part| (self.nodes[part], joint)))
    }

    /// As a plot. `name` gives a point's escaped name.
    pub fn plot(&self, measure: &str, name: impl Fn(usize) -> String) -> Plot {
        let elbow = |(from, to): (Node, Node)| {
            Stroke::new([[from.distance, -from.row], [to.distance, -from.row], [to.distance, -to.row]], to.ink)
        };
        let ticks = self.leaves.iter().map(|&leaf| (-self.nodes[leaf].row, name(leaf))).collect();
        Plot {
            points: self.nodes[..self.leaves.len()]
                .iter()
                .map(|leaf| Point::new([0.0, -leaf.row], "", leaf.ink))
                .collect(),
            strokes: self.branches().map(elbow).collect(),
            axes: Some([Axis::titled(measure), Axis { title: String::new(), ticks }]),
            ..Plot::default()
        }
    }

    /// Some rows as `width` characters each, with their inks.
    pub fn cells(&self, rows: Range<usize>, width: usize) -> Vec<Vec<(char, Ink)>> {
        const LEFT: usize = 1;
        const RIGHT: usize = 2;
        const UP: usize = 4;
        const DOWN: usize = 8;
        const BY_ARMS: [char; 16] = [' ', '─', '─', '─', '│', '╯', '╰', '┴', '│', '╮', '╭', '┬', '│', '┤', '├', '┼'];
        let mut grid = vec![vec![(0, Ink::Faint); width]; rows.len()];
        let mut add = |row: usize, column: usize, arm: usize, ink: Ink| {
            if let Some(cell) = row.checked_sub(rows.start).and_then(|row| grid.get_mut(row)?.get_mut(column)) {
                *cell = (cell.0 | arm, if cell.0 == 0 { ink } else { cell.1 });
            }
        };
        let column = |node: Node| (node.distance / self.height() * width.saturating_sub(1) as f64).round() as usize;
        for leaf in self.nodes[..self.leaves.len()].iter() {
            add(leaf.row as usize, 0, LEFT, leaf.ink);
        }
        for (from, to) in self.branches() {
            let row = from.row as usize;
            let joint_row = to.row as usize;
            for above in row.min(joint_row).max(rows.start.saturating_sub(1))..row.max(joint_row).min(rows.end) {
                add(above, column(to), DOWN, to.ink);
                add(above + 1, column(to), UP, to.ink);
            }
            for left in (column(from)..column(to)).take_while(|_| rows.contains(&row)) {
                add(row, left, RIGHT, from.ink);
                add(row, left + 1, LEFT, from.ink);
            }
        }
        grid.into_iter().map(|row| row.into_iter().map(|(arms, ink)| (BY_ARMS[arms], ink)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::linkage::Merge;

    #[test]
    fn branches_are_as_long_as_their_distances_in_any_part_of_the_tree() {
        let merge = |parts, distance, size| Merge { parts, distance, size };
        let tree = Tree { merges: vec![merge([0, 2], 0.2, 2), merge([1, 3], 0.4, 2), merge([4, 5], 0.6, 4)] };
        let lines = |rows| -> Vec<String> {
            let cells = Dendrogram::new(&tree, &[Ink::Plain; 4]).cells(rows, 7);
            cells.iter().map(|row| row.iter().map(|cell| cell.0).collect()).collect()
        };
        assert_eq!(lines(0..4), ["──┬───╮", "──╯   │", "────┬─╯", "────╯  "]);
        assert_eq!(lines(1..3), lines(0..4)[1..3]);
    }
}
