//! Picking a few settings out of many. Each figure is taken to change smoothly with the dials, as a Gaussian process,
//! so a look at one setting tells of those around it, and the next looks go where the aims seem to be met.

use indexmap::{IndexMap, IndexSet};

use super::dial::{self, Dial, Setting};
use super::field::Field;
use super::race::first_round;
use super::reading::{Miss, Reading, Term};
use crate::lab::stats::{self, average, dot};
use crate::state::Rng;

/// The settings of the first look, and so many more for each dial.
const FIRST: usize = 10;
const FIRST_FOR_A_DIAL: usize = 3;
/// Then come so many looks, and one more for each dial, at so many settings.
const LOOKS: usize = 4;
const LOOK: usize = 6;
const SHORTLIST: usize = 12;
/// The most settings that the model is asked about at once.
const POOL: usize = 1500;
/// What a change over a dial's whole range counts for, beside a miss of one unit.
const CHANGE: f64 = 2.0;
/// The model cannot tell smaller misses apart.
const FINE: f64 = 0.5;

/// One term of an aim, at each setting that has been looked at.
struct Series {
    aim: usize,
    term: Term,
    /// From its anchor, each with its standard error. None where the games could not tell.
    values: Vec<Option<(f64, f64)>>,
}

struct Model {
    looked_at: Vec<Setting>,
    series: Vec<Series>,
    aims: usize,
    /// How alike each two of those settings are, with the noise of each on the diagonal.
    likeness: Vec<Vec<f64>>,
}

/// The settings that are worth a race.
pub fn shortlist(field: &mut Field) -> Vec<Setting> {
    let (dials, games, mut rng) = (field.dials, first_round(field), Rng::new(field.lineup.seed, u64::MAX));
    let crew = field.crew;
    let home: Setting = dials.iter().map(Dial::home).collect();
    let mut first = spread(dials, FIRST + FIRST_FOR_A_DIAL * dials.len(), &mut rng);
    first.insert(home.clone());
    field.play(&Vec::from_iter(first), games);
    for _ in (0..LOOKS + dials.len()).take_while(|_| !crew.is_stopped()) {
        let (model, pool) = (Model::of(field), pool(field, &mut rng));
        let nearness = model.nearness(dials, &pool);
        let mut picks = IndexSet::new();
        for pick in 0..LOOK {
            // Each pick goes by figures that are as far off as they might be, so that the picks differ.
            let misses = model.misses(&nearness, Some(&mut rng));
            let ranked = ranked(dials, &pool, &misses, pick % 2 == 0);
            let fresh = ranked.filter(|it| !field.has_tried(it) && !picks.contains(*it)).take(LOOK).collect::<Vec<_>>();
            picks.extend(fresh.into_iter().find(|it| field.enter(it)).cloned());
        }
        field.play(&Vec::from_iter(picks), games);
    }
    let (model, pool) = (Model::of(field), pool(field, &mut rng));
    let misses = model.misses(&model.nearness(dials, &pool), None);
    let mut shortlist = IndexSet::from([home]);
    for minds_change in [true, false] {
        let playable = ranked(dials, &pool, &misses, minds_change).take(4 * SHORTLIST);
        shortlist.extend(playable.filter(|it| field.enter(it)).take(SHORTLIST / 2).cloned());
    }
    shortlist.extend(leaders(field).into_iter().take(2));
    shortlist.into_iter().collect()
}

/// Settings in which each dial covers its range evenly, from end to end.
fn spread(dials: &[Dial], count: usize, rng: &mut Rng) -> IndexSet<Setting> {
    let column = |dial: &Dial| {
        let last = dial.values.len() - 1;
        let mut column: Vec<usize> =
            (0..count).map(|at| (at * last + count / 2) / (count - 1)).map(|it| it.min(last)).collect();
        rng.shuffle(&mut column);
        column
    };
    let columns: Vec<Vec<usize>> = dials.iter().map(column).collect();
    (0..count).map(|at| columns.iter().map(|column| column[at]).collect()).collect()
}

/// Those that have been looked at, the nearest first.
fn leaders(field: &Field) -> Vec<Setting> {
    let mut all: Vec<_> = field.playing().map(|(setting, it)| (field.miss(it).likely(), setting.clone())).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, setting)| setting).collect()
}

/// All settings; or, of very many, some from all over and some that differ in a dial or two from the leaders.
fn pool(field: &Field, rng: &mut Rng) -> Vec<Setting> {
    dial::every_setting(field.dials, POOL).unwrap_or_else(|| {
        let (dials, mut pool) = (field.dials, spread(field.dials, POOL / 2, rng));
        for mut setting in leaders(field).into_iter().take(LOOK).cycle().take(POOL / 2) {
            for _ in 0..=rng.below(2) {
                let at = rng.below(dials.len());
                let (count, reach) = (dials[at].values.len(), 1 + dials[at].values.len() / 20);
                let near = (setting[at] + rng.below(2 * reach + 1)).saturating_sub(reach).min(count - 1);
                setting[at] = [near, near, rng.below(count), dials[at].home()][rng.below(4)];
            }
            pool.insert(setting);
        }
        pool.into_iter().collect()
    })
}

/// The most promising first.
fn ranked<'p>(
    dials: &[Dial],
    pool: &'p [Setting],
    misses: &[f64],
    minds_change: bool,
) -> impl Iterator<Item = &'p Setting> + use<'p> {
    let cost = |(setting, miss): (&'p Setting, &f64)| match minds_change {
        true => (miss.max(FINE) + CHANGE * dial::change(dials, setting), setting),
        false => (*miss, setting),
    };
    let mut ranked: Vec<_> = pool.iter().zip(misses).map(cost).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|(_, setting)| setting)
}

/// How much the figures of two settings have in common: a level, a slope along each dial, and what is near.
fn likeness(dials: &[Dial], a: &Setting, b: &Setting) -> f64 {
    let (mut along, mut apart) = (0.0, 0.0);
    for (dial, (&a, &b)) in dials.iter().zip(a.iter().zip(b)) {
        let unlike = if a == b { (1.0, 0.0) } else { (0.0, 1.0) };
        let (product, square) = dial.place(a).zip(dial.place(b)).map_or(unlike, |(a, b)| (a * b, (a - b) * (a - b)));
        (along, apart) = (along + product, apart + square);
    }
    let distance = 2.0 * f64::sqrt(apart / dials.len() as f64);
    1.0 + 2.0 * along / dials.len() as f64 + 0.5 * (1.0 + distance) * libm::exp(-distance)
}

impl Series {
    fn told(&self) -> impl Iterator<Item = (f64, f64)> {
        self.values.iter().flatten().copied()
    }

    fn mean(&self) -> f64 {
        average(self.told().map(|(value, _)| value))
    }

    /// How much of its variance is noise.
    fn noise(&self) -> f64 {
        let mean = self.mean();
        let noise = average(self.told().map(|(_, error)| error * error));
        noise / average(self.told().map(|(value, _)| (value - mean).powi(2))).max(noise).max(f64::MIN_POSITIVE)
    }
}

impl Model {
    fn of(field: &Field) -> Self {
        let looked_at: Vec<Setting> = field.playing().map(|(setting, _)| setting.clone()).collect();
        let (mut series, mut aims) = (IndexMap::new(), 0);
        for (at, (_, candidate)) in field.playing().enumerate() {
            for (aim, reading) in field.readings(candidate).into_iter().enumerate() {
                aims = aims.max(aim + 1);
                for term in reading.terms.into_iter().filter(|term| term.estimate.error().is_finite()) {
                    let told = (term.estimate.value - term.anchor(), term.estimate.error());
                    let (key, values) = ((aim, term.name.clone()), vec![None; looked_at.len()]);
                    series.entry(key).or_insert(Series { aim, term, values }).values[at] = Some(told);
                }
            }
        }
        let series: Vec<Series> = series.into_values().collect();
        let noise = series.iter().map(Series::noise).fold(1.0, f64::min).max(1e-3);
        let row =
            |a| looked_at.iter().map(|b| likeness(field.dials, a, b) + if a == b { noise } else { 0.0 }).collect();
        Self { likeness: looked_at.iter().map(row).collect(), looked_at, series, aims }
    }

    /// How alike each setting of the pool is to each that has been looked at.
    fn nearness(&self, dials: &[Dial], pool: &[Setting]) -> Vec<Vec<f64>> {
        pool.iter().map(|a| self.looked_at.iter().map(|b| likeness(dials, a, b)).collect()).collect()
    }

    /// How far each setting of the pool seems to be from the aims. With `doubt`, each figure is shaken by its error.
    fn misses(&self, nearness: &[Vec<f64>], mut doubt: Option<&mut Rng>) -> Vec<f64> {
        let mut shake = || doubt.as_mut().map_or(0.0, |rng| (rng.below(2001) as f64 / 1000.0 - 1.0) * f64::sqrt(3.0));
        let mut fit = |series: &Series| {
            let mean = series.mean();
            let values = series.values.iter().map(|it| it.map_or(0.0, |(value, error)| value - mean + error * shake()));
            (mean, stats::solve(self.likeness.clone(), values.collect()))
        };
        let fits: Vec<(f64, Vec<f64>)> = self.series.iter().map(&mut fit).collect();
        let miss = |near: &Vec<f64>| {
            let mut readings = vec![Reading { terms: Vec::new() }; self.aims];
            for (Series { aim, term, .. }, (mean, weights)) in self.series.iter().zip(&fits) {
                readings[*aim].terms.push(term.at(term.anchor() + mean + dot(near, weights)));
            }
            Miss::of(&readings).size
        };
        nearness.iter().map(miss).collect()
    }
}
