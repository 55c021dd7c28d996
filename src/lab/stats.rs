//! Estimates and their intervals.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that a plain interval misses the truth.
pub const ALPHA: f64 = 0.05;

/// A value, and the interval in which the truth is likely to lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// With no part of it outside these bounds.
    pub fn within(self, least: f64, most: f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(|it| it.clamp(least, most));
        Self { value, low, high }
    }

    /// The standard error that its 95% interval stands for.
    pub fn error(&self) -> f64 {
        (self.high - self.low) / (2.0 * critical(ALPHA))
    }

    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn scaled(self, by: f64) -> Self {
        Self { value: self.value * by, low: self.low * by, high: self.high * by }
    }
}

/// The sum of some whole numbers, and of their squares. Zeros add nothing, so their count is kept elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub total: i128,
    pub squares: u128,
}

impl Sums {
    pub fn of(value: i128) -> Self {
        Self { total: value, squares: value.unsigned_abs().saturating_pow(2) }
    }

    pub fn join(&mut self, other: Self) {
        self.total = self.total.saturating_add(other.total);
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// The standard deviation of `count` numbers.
    pub fn deviation(&self, count: u64) -> f64 {
        let (n, total) = (count as f64, self.total as f64);
        // In whole numbers where they fit: large values with a small spread would cancel in floating point.
        let exact = || self.squares.checked_mul(count.into())?.checked_sub(self.total.unsigned_abs().checked_pow(2)?);
        let spread = exact().map_or(self.squares as f64 * n - total * total, |spread| spread as f64);
        (spread.max(0.0) / (n * (n - 1.0)).max(1.0)).sqrt()
    }

    /// Student's interval for the mean. One number says nothing about the spread, so its interval is endless.
    pub fn mean(&self, count: u64, alpha: f64) -> Estimate {
        let n = count.max(1) as f64;
        let margin =
            student(count, alpha).map_or(f64::INFINITY, |quantile| quantile * self.deviation(count) / n.sqrt());
        Estimate::around(self.total as f64 / n, margin)
    }

    /// Agresti and Min's interval for the difference of two rates, from paired differences of -1, 0 or 1.
    pub fn paired_rates(&self, pairs: u64, alpha: f64) -> Estimate {
        let (n, total) = (pairs as f64 + 2.0, self.total as f64);
        let margin = critical(alpha) * (self.squares as f64 + 1.0 - total * total / n).max(0.0).sqrt() / n;
        let value = total / pairs.max(1) as f64;
        Estimate {
            value,
            low: (total / n - margin).clamp(-1.0, 1.0).min(value),
            high: (total / n + margin).clamp(-1.0, 1.0).max(value),
        }
    }
}

/// How far the mean of all may be from the truth, going by how groups differ. Each is a total and a count.
pub fn margin_among(groups: &[(f64, f64)], alpha: f64) -> Option<f64> {
    let (size, (total, count)) =
        (groups.len() as f64, groups.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1)));
    let quantile = student(groups.len() as u64, alpha)?;
    let squares: f64 = groups.iter().map(|(own, games)| (own - games * total / count).powi(2)).sum();
    Some(quantile * (squares * size / (size - 1.0)).sqrt() / count)
}

/// How many standard errors a two-sided interval reaches to either side.
pub fn critical(alpha: f64) -> f64 {
    Normal::standard().inverse_cdf(1.0 - alpha / 2.0)
}

/// The same, where the error is itself taken from so many numbers. One number says nothing about it.
pub fn student(count: u64, alpha: f64) -> Option<f64> {
    match count {
        // The library's quantile loses accuracy out here, where it is the normal one anyway.
        10_000.. => Some(critical(alpha)),
        _ => StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok().map(|t| t.inverse_cdf(1.0 - alpha / 2.0)),
    }
}

/// Zero if there are none.
pub fn average(values: impl IntoIterator<Item = f64>) -> f64 {
    let (total, count) = values.into_iter().fold((0.0, 0.0), |(total, count), value| (total + value, count + 1.0));
    total / f64::max(count, 1.0)
}

/// Zero if there are none.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let middle = [values.len().saturating_sub(1) / 2, values.len() / 2];
    average(middle.into_iter().filter_map(|at| values.get(at).copied()))
}

/// Solves `matrix · x = right`, for a symmetric matrix that is positive definite.
pub fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for at in 0..right.len() {
        let (pivot, value) = (matrix[at].clone(), right[at]);
        for (row, right) in matrix.iter_mut().zip(&mut right).skip(at + 1) {
            let factor = row[at] / pivot[at];
            row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
            *right -= factor * value;
        }
    }
    for (at, row) in matrix.iter().enumerate().rev() {
        right[at] = (right[at] - dot(&row[at + 1..], &right[at + 1..])) / row[at];
    }
    right
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Wilson's 95% interval for a rate, which stays honest near 0 and 1.
pub fn rate(hits: u64, count: u64) -> Estimate {
    let (n, z) = (count.max(1) as f64, critical(ALPHA));
    let value = (hits as f64 / n).min(1.0);
    let (centre, shrink) = (value + z * z / (2.0 * n), 1.0 + z * z / n);
    let margin = z * (value * (1.0 - value) / n + z * z / (4.0 * n * n)).sqrt();
    Estimate { value, low: ((centre - margin) / shrink).max(0.0), high: ((centre + margin) / shrink).min(1.0) }
}

/// The games that would show a difference of this size four times in five, to two figures.
pub fn games_to_settle(difference: f64, deviation: f64, alpha: f64) -> Option<u64> {
    let root = (critical(alpha) + Normal::standard().inverse_cdf(0.8)) * deviation / difference;
    let games = Some(root * root).filter(|games| games.is_finite())?.ceil() as u64;
    let step = 10u64.pow(games.checked_ilog10()?.saturating_sub(1));
    Some(games.div_ceil(step).saturating_mul(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(values: impl IntoIterator<Item = i128>) -> Sums {
        let mut sums = Sums::default();
        values.into_iter().for_each(|value| sums.join(Sums::of(value)));
        sums
    }

    #[track_caller]
    fn assert_near(estimate: Estimate, low: f64, high: f64) {
        assert!((estimate.low - low).abs() < 6e-4 && (estimate.high - high).abs() < 6e-4, "{estimate:?}");
    }

    #[test]
    fn intervals_match_worked_values() {
        assert_near(rate(585, 1000), 0.554, 0.615);
        assert_near(rate(0, 10), 0.0, 0.2775);
        assert_near(sums([1, 2, 3, 4, 5]).mean(5, ALPHA), 1.0368, 4.9632);
    }

    #[test]
    fn a_small_spread_survives_beside_large_values() {
        assert_eq!(sums([1, 2, 3].map(|value| value + (1 << 50))).deviation(3), 1.0);
    }

    #[test]
    fn equations_are_solved_and_medians_found() {
        assert_eq!(solve(vec![vec![4.0, 2.0], vec![2.0, 3.0]], vec![2.0, -1.0]), [1.0, -1.0]);
        assert_eq!([median([9.0, 1.0, 2.0]), median([1.0, 2.0]), median([])], [2.0, 1.5, 0.0]);
    }

    #[test]
    fn a_handful_of_games_settles_nothing() {
        assert!(!sums([7]).mean(1, ALPHA).excludes_zero());
        assert!(!sums([1, 1]).paired_rates(2, ALPHA).excludes_zero());
    }

    #[test]
    fn five_points_between_unrelated_even_games_take_1600_a_side() {
        assert_eq!(games_to_settle(0.05, 0.5f64.sqrt(), ALPHA), Some(1600));
        assert_eq!(games_to_settle(0.0, 0.5, ALPHA), None);
    }
}
