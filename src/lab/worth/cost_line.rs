//! What is usual for a cost, and which kinds are far from that.

use super::{KindWorth, Way};
use crate::lab::stats::{self, ALPHA, average, median};

/// Fewer kinds make no line.
const FEWEST: usize = 4;
/// A kind is far off if it is so many times further than the usual one. For a bell curve that is two deviations.
const FAR: f64 = 3.0;

/// It is fitted by least squares, without the kinds that are far off, which would draw it along.
#[derive(Clone, Debug)]
pub struct CostLine {
    pub base: f64,
    pub slope: f64,
    /// For each kind of the ranking, if it is among those that the line is of.
    pub offsets: Vec<Option<Offset>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Offset {
    /// Its worth, less what is usual for its cost.
    pub above: f64,
    pub is_far: bool,
}

#[derive(Clone, Copy)]
struct Point {
    cost: f64,
    worth: f64,
    error: f64,
}

impl CostLine {
    /// No kind is far off by less than `least`.
    pub fn through(kinds: &[KindWorth], least: f64) -> Option<Self> {
        // Being dealt a card and paying for one are not to be compared.
        let priced =
            |way: Way| kinds.iter().filter(move |it| it.cost.and(it.ways.first()).is_some_and(|it| it.way == way));
        let way =
            [Way::Turned, Way::Named, Way::Dealt, Way::Chosen].into_iter().max_by_key(|&it| priced(it).count())?;
        let point = |kind: &KindWorth| {
            let worth = kind.ways.first().filter(|it| it.way == way)?.worth;
            Some(Point { cost: kind.cost? as f64, worth: worth.value, error: worth.error() })
        };
        Self::fit(&kinds.iter().map(point).collect::<Vec<_>>(), least)
    }

    fn fit(all: &[Option<Point>], least: f64) -> Option<Self> {
        let points = || all.iter().flatten();
        points().nth(FEWEST - 1)?;
        // A line through medians, as Theil's and Sen's is, shows which those are.
        let pairs = points().flat_map(|a| points().filter(|b| b.cost > a.cost).map(move |b| (a, b)));
        let slope = median(pairs.map(|(a, b)| (b.worth - a.worth) / (b.cost - a.cost)));
        let rough = Self::held_against(all, median(points().map(|it| it.worth - slope * it.cost)), slope, least);

        let usual =
            || all.iter().zip(&rough.offsets).filter(|(_, it)| it.is_some_and(|it| !it.is_far)).flat_map(|(it, _)| it);
        let (cost, worth) = (average(usual().map(|it| it.cost)), average(usual().map(|it| it.worth)));
        let spread = average(usual().map(|it| (it.cost - cost).powi(2)));
        let slope = if spread > 0.0 { average(usual().map(|it| (it.cost - cost) * it.worth)) / spread } else { slope };
        Some(Self::held_against(all, worth - slope * cost, slope, least))
    }

    fn held_against(all: &[Option<Point>], base: f64, slope: f64, least: f64) -> Self {
        let points = || all.iter().flatten();
        let above = |point: &Point| point.worth - base - slope * point.cost;
        let (count, middle) = (points().count() as f64, average(points().map(|it| it.cost)));
        let spread = points().map(|it| (it.cost - middle).powi(2)).sum::<f64>().max(f64::MIN_POSITIVE);
        let (usual_error, critical) = (median(points().map(|it| it.error)), stats::critical(ALPHA / count));
        let far = least.max(FAR * median(points().map(|it| above(it).abs())));
        let offset = |point: &Point| {
            let of_line = usual_error * (1.0 / count + (point.cost - middle).powi(2) / spread).sqrt();
            let luck = critical * (point.error.powi(2) + of_line.powi(2)).sqrt();
            Offset { above: above(point), is_far: above(point).abs() > luck.max(far) }
        };
        Self { base, slope, offsets: all.iter().map(|point| point.as_ref().map(offset)).collect() }
    }

    pub fn at(&self, cost: f64) -> f64 {
        self.base + self.slope * cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Rng;

    /// The kinds that are called far off, of forty on one line. The first is `planted` above it.
    fn far_off(planted: f64, rng: &mut Rng) -> Vec<usize> {
        let mut point = |at: usize| {
            let noise = (0..12).map(|_| rng.below(1001) as f64 / 1000.0).sum::<f64>() - 6.0;
            let cost = (at % 6) as f64;
            Some(Point { cost, worth: 2.0 * cost + noise + if at == 0 { planted } else { 0.0 }, error: 1.0 })
        };
        let line = CostLine::fit(&(0..40).map(&mut point).collect::<Vec<_>>(), 1.0).unwrap();
        (0..40).filter(|&at| line.offsets[at].unwrap().is_far).collect()
    }

    #[test]
    fn one_kind_among_many_is_found_and_luck_seldom_names_any() {
        let mut rng = Rng::new(1, 0);
        assert!((0..200).filter(|_| far_off(7.0, &mut rng) == [0]).count() >= 185);
        assert!((0..200).filter(|_| !far_off(0.0, &mut rng).is_empty()).count() <= 14);
    }
}
