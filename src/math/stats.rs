//! Summaries of samples. One that is undefined, as for too few values or values that never vary, is NaN.

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation, which divides by n − 1.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len().saturating_sub(1) as f64).sqrt()
}

/// The value below which a share of the sample lies, interpolated between its neighbours as NumPy does.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let place = share.clamp(0.0, 1.0) * last as f64;
    let below = sorted[place.floor() as usize];
    let above = sorted[place.ceil() as usize];
    below + (above - below) * place.fract()
}

/// Each value's rank from 1, the smallest first. Ties share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut before = 0;
    for tie in order.chunk_by(|&a, &b| values[a] == values[b]) {
        for &index in tie.iter() {
            ranks[index] = before as f64 + (tie.len() + 1) as f64 / 2.0;
        }
        before += tie.len();
    }
    ranks
}

/// Pearson's correlation of two samples of one length.
pub fn pearson(xs: &[f64], ys: &[f64]) -> f64 {
    assert_eq!(xs.len(), ys.len(), "paired samples");
    // A mean is rounded, so a constant sample would otherwise seem to vary.
    if [xs, ys].iter().any(|values| values.iter().all(|&value| value == values[0])) {
        return f64::NAN;
    }
    let x_mean = mean(xs);
    let y_mean = mean(ys);
    let mut xy = 0.0;
    let mut xx = 0.0;
    let mut yy = 0.0;
    for (x, y) in xs.iter().zip(ys).map(|(x, y)| (x - x_mean, y - y_mean)) {
        xy += x * y;
        xx += x * x;
        yy += y * y;
    }
    (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0)
}

/// Spearman's correlation: Pearson's on the [`ranks`].
pub fn spearman(xs: &[f64], ys: &[f64]) -> f64 {
    pearson(&ranks(xs), &ranks(ys))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_ranks() {
        assert_eq!(ranks(&[7.0, -0.0, 7.0, 0.0, 9.0, 7.0]), [4.0, 1.5, 4.0, 1.5, 6.0, 4.0]);
    }

    #[test]
    fn correlations_are_scipys() {
        let xs = [1.0, 2.0, 3.0, 4.0, 5.0];
        let ys = [5.0, 6.0, 7.0, 8.0, 7.0];
        assert!((spearman(&xs, &ys) - 0.820_782_681_668_123).abs() < 1e-12);
        assert!((pearson(&xs, &[10.0, 9.0, 2.5, 6.0, 4.0]) + 0.742_610_657_232_505).abs() < 1e-12);
    }

    #[test]
    fn spread_and_quantiles_are_numpys() {
        let values = [9.0, 2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0];
        assert!((standard_deviation(&values) - (32.0f64 / 7.0).sqrt()).abs() < 1e-12);
        assert_eq!([0.0, 0.5, 0.75, 1.0].map(|share| quantile(&values, share)), [2.0, 4.5, 5.5, 9.0]);
    }

    #[test]
    fn what_is_undefined_is_nan() {
        let constant = pearson(&[0.1, 0.1, 0.1], &[1.0, 2.0, 3.0]);
        let undefined = [mean(&[]), standard_deviation(&[1.0]), quantile(&[], 0.5), spearman(&[], &[]), constant];
        assert!(undefined.iter().all(|value| value.is_nan()));
    }
}
