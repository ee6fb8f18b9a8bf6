//! Choosing a few places from a long list, so that they cover it.

/// At most `count` of some items, evenly spaced.
pub fn evenly<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|place| items[place * items.len() / count].clone()).collect()
}

/// At most `count` places below `len`, from the first to the last, whose logarithms are evenly spaced.
pub fn by_logarithm(len: usize, count: usize) -> Vec<usize> {
    if len <= count {
        return (0..len).collect();
    }
    let place = |step: usize| {
        let exponent = step as f64 / (count - 1) as f64;
        let place = (len as f64).powf(exponent).round() as usize - 1;
        // The first few would otherwise round to the same place.
        place.max(step)
    };
    (0..count).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_places_start_at_the_first_and_never_repeat() {
        assert_eq!(evenly(&[0, 1, 2, 3, 4, 5], 3), [0, 2, 4]);
        assert_eq!(evenly(&[0, 1], 3), [0, 1]);
    }

    #[test]
    fn logarithmic_places_run_from_end_to_end_without_repeats() {
        assert_eq!(by_logarithm(1000, 4), [0, 9, 99, 999]);
        assert!((0..300).all(|len| by_logarithm(len, 10).is_sorted_by(|a, b| a < b)));
        assert!((1..300).all(|len| by_logarithm(len, 10).last() == Some(&(len - 1))));
    }
}
