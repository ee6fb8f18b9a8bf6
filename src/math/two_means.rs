//! Splitting points in two by k-means.

use super::kernels::dot_rows;

/// The most rounds of Lloyd's algorithm from one start.
const ROUNDS: usize = 100;

/// The side of each row of a row-major matrix, in the split with the least variance of those from some random starts.
pub fn two_means(matrix: &[f32], width: usize, starts: usize, seed: u64) -> Vec<bool> {
    let rows = matrix.chunks(width).collect::<Vec<_>>();
    let mut random = fastrand::Rng::with_seed(seed);
    let squared = |centre: &[f32]| centre.iter().map(|value| value * value).sum::<f32>();
    let settle = |first: [usize; 2]| {
        let mut centres = first.map(|row| rows[row].to_vec());
        let mut sides = Vec::new();
        let mut along = vec![0.0; rows.len()];
        for _ in 0..ROUNDS {
            let between: Vec<f32> = centres[1].iter().zip(&centres[0]).map(|(to, from)| to - from).collect();
            dot_rows(matrix, &between, &mut along);
            let border = (squared(&centres[1]) - squared(&centres[0])) / 2.0;
            let next: Vec<bool> = along.iter().map(|&along| along > border).collect();
            if std::mem::replace(&mut sides, next) == sides {
                break;
            }
            centres = [false, true]
                .map(|side| mean(rows.iter().zip(&sides).filter(|row| *row.1 == side).map(|row| *row.0), width));
        }
        // The total sum of squares is fixed, so the more of it the centres have, the less is left within the groups.
        let explained = sides.iter().fold([0.0; 2], |[a, b], &side| if side { [a, b + 1.0] } else { [a + 1.0, b] });
        (explained[0] * squared(&centres[0]) + explained[1] * squared(&centres[1]), sides)
    };
    let firsts =
        (0..starts).filter(|_| !rows.is_empty()).map(|_| [0; 2].map(|_| random.u32(..rows.len() as u32) as usize));
    firsts.map(settle).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sides)| sides).unwrap_or_default()
}

fn mean<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    let mut count = 0f32;
    for row in rows {
        for (sum, value) in sum.iter_mut().zip(row) {
            *sum += value;
        }
        count += 1.0;
    }
    sum.into_iter().map(|sum| sum / count.max(1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_start_cuts_a_rectangle_across_its_length() {
        let sides = two_means(&[0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 3.0, 1.0], 2, 10, 1);
        assert!(sides[0] == sides[1] && sides[2] == sides[3] && sides[0] != sides[2]);
        assert_eq!(two_means(&[1.0; 6], 2, 10, 1), [false; 3]);
    }
}
