//! The weights as they are being learned. They belong to terms, and are folded into a row for each fact.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::self_play::Example;
use crate::bots::value::{Fact, HEADS, HIDDEN, LINEAR, Model, Moment, ONE, Row, Term, Traits, Values};
use crate::spec::Spec;
use crate::state::Rng;

/// The most rows of facts, over all seats. Facts that come up after that are passed over.
const ROWS: usize = 60_000;
/// Up to so many rows, facts are taken up before they have been seen.
const FORESEEN: usize = 6000;
/// A term is measured from its mean if it is in more than this share of positions.
const COMMON: f32 = 0.3;
/// Adam's memories of the gradient and of its square, and the decay of the weights.
const MOMENTUM: f32 = 0.9;
const PATIENCE: f32 = 0.999;
const DECAY: f32 = 0.05;
const ZERO: Row = [0.0; HIDDEN];

/// An example, with its facts by number.
pub struct Sample {
    facts: Vec<(u32, f32)>,
    moment: Moment,
    targets: Vec<f32>,
}

impl Sample {
    pub fn size(&self) -> usize {
        self.facts.len()
    }
}

#[derive(Clone)]
struct Weights {
    row: Row,
    gradient: Row,
    momentum: Row,
    squares: Row,
    is_touched: bool,
}

/// A term's weights apply to its amount less `mean`, times `scale`.
struct Input {
    mean: f32,
    scale: f32,
    weights: Weights,
}

pub struct Network {
    pub traits: Traits,
    seats: usize,
    /// For each seat, a fact's terms.
    facts: IndexMap<Fact, Vec<Vec<(usize, f32)>>, FxBuildHasher>,
    inputs: IndexMap<Term, Input, FxBuildHasher>,
    bias: Weights,
    heads: [Weights; HEADS],
    /// For each fact and seat, during one update: its row, and the gradient of that.
    folded: Vec<(Row, Row)>,
    /// `PATIENCE` to the power of the updates so far.
    youth: f32,
}

#[inline]
fn add(sum: &mut Row, row: &Row, times: f32) {
    for at in 0..HIDDEN {
        sum[at] += row[at] * times;
    }
}

fn dot(a: &Row, b: &Row) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Weights {
    fn new(size: f32, rng: &mut Rng) -> Self {
        let row = std::array::from_fn(|_| size * (rng.below(2001) as f32 / 1000.0 - 1.0));
        Self { row, gradient: ZERO, momentum: ZERO, squares: ZERO, is_touched: false }
    }

    #[inline]
    fn push(&mut self, gradient: &Row, times: f32) {
        add(&mut self.gradient, gradient, times);
        self.is_touched = true;
    }

    fn step(&mut self, rate: f32, maturity: f32) {
        if !std::mem::take(&mut self.is_touched) {
            return;
        }
        for at in 0..HIDDEN {
            // The least gradient keeps the sums clear of numbers so small that processors are slow with them.
            let gradient = std::mem::take(&mut self.gradient[at]) + 1e-12;
            self.momentum[at] += (1.0 - MOMENTUM) * (gradient - self.momentum[at]);
            self.squares[at] += (1.0 - PATIENCE) * (gradient * gradient - self.squares[at]);
            let step = self.momentum[at] / ((self.squares[at] / maturity).sqrt() + 0.02);
            self.row[at] -= rate * (step + DECAY * self.row[at]);
        }
    }
}

impl Network {
    /// Its terms are scaled to suit `examples`.
    pub fn new(spec: &Spec, traits: Traits, examples: Vec<Example>, rng: &mut Rng) -> Self {
        let mut network = Self {
            traits,
            seats: spec.seats.len(),
            facts: IndexMap::default(),
            inputs: IndexMap::default(),
            bias: Weights::new(0.1, rng),
            heads: std::array::from_fn(|head| Weights::new(if head % 3 == 0 { 0.15 } else { 0.0 }, rng)),
            folded: Vec::new(),
            youth: 1.0,
        };
        let samples: Vec<_> = examples.into_iter().map(|example| network.sample(spec, example)).collect();
        let mut sums = vec![[0.0f64; 3]; network.inputs.len()];
        for (sample, seat) in samples.iter().zip((0..network.seats).cycle()) {
            for (term, amount) in network.amounts(sample, seat) {
                let amount = f64::from(amount);
                sums[term] = [sums[term][0] + 1.0, sums[term][1] + amount, sums[term][2] + amount * amount];
            }
        }
        let (all, size) = (samples.len() as f64, (0.5 / (network.inputs.len() as f32).sqrt()).min(0.2));
        for (input, [count, total, squares]) in network.inputs.values_mut().zip(sums) {
            let (mean, count) = if count > f64::from(COMMON) * all { (total / all, all) } else { (0.0, count) };
            if count > 0.0 {
                let spread = (squares / count - mean * mean).max(0.25).sqrt();
                (input.mean, input.scale) = (mean as f32, 1.0 / spread as f32);
            }
            input.weights = Weights::new(size, rng);
        }
        // A card that nobody has had yet must count for what is printed on it, or nobody will ever want it.
        for fact in Fact::of_heaps(spec) {
            if network.folded.len() < FORESEEN && !network.facts.contains_key(&fact) {
                network.meet(spec, fact, 1.0);
            }
        }
        network
    }

    pub fn terms(&self) -> usize {
        self.inputs.len()
    }

    /// Takes note of the facts that are new.
    pub fn sample(&mut self, spec: &Spec, Example { facts, moment, targets }: Example) -> Sample {
        let mut numbered = Vec::with_capacity(facts.len());
        for (fact, amount) in facts {
            let number = self.facts.get_index_of(&fact).or_else(|| self.meet(spec, fact, amount as f32));
            numbered.extend(number.map(|number| (number as u32, amount as f32)));
        }
        Sample { facts: numbered, moment, targets: targets[..self.seats].into() }
    }

    fn meet(&mut self, spec: &Spec, fact: Fact, amount: f32) -> Option<usize> {
        if self.folded.len() >= ROWS {
            return None;
        }
        let mut number = |(term, times): (Term, f32)| {
            let entry = self.inputs.entry(term);
            let (number, scale) = (entry.index(), 1.0 / (times * amount).abs().max(1.0));
            entry.or_insert_with(|| Input { mean: 0.0, scale, weights: Weights::new(0.0, &mut Rng::new(0, 0)) });
            (number, times)
        };
        let seats =
            spec.everyone().iter().map(|seat| Term::of(fact, spec, seat).into_iter().map(&mut number).collect());
        let terms = seats.collect();
        self.folded.resize(self.folded.len() + self.seats, (ZERO, ZERO));
        Some(self.facts.insert_full(fact, terms).0)
    }

    /// The amount of each term that a sample has, for one seat.
    fn amounts(&self, sample: &Sample, seat: usize) -> IndexMap<usize, f32, FxBuildHasher> {
        let mut amounts = IndexMap::default();
        for &(fact, amount) in &sample.facts {
            for &(term, times) in &self.facts[fact as usize][seat] {
                *amounts.entry(term).or_default() += amount * times;
            }
        }
        amounts
    }

    fn fold(&self, fact: usize, seat: usize) -> Row {
        let mut row = ZERO;
        for &(term, times) in &self.facts[fact][seat] {
            let input = &self.inputs[term];
            add(&mut row, &input.weights.row, times * input.scale);
        }
        row
    }

    fn folded_bias(&self) -> Row {
        let mut bias = self.bias.row;
        for input in self.inputs.values().filter(|input| input.mean != 0.0) {
            add(&mut bias, &input.weights.row, -input.mean * input.scale);
        }
        bias
    }

    pub fn model(&self) -> Model {
        let whole = |row: Row| row.map(|weight| (weight * ONE) as i32);
        let rows = (0..self.folded.len()).map(|at| whole(self.fold(at / self.seats, at % self.seats)));
        Model {
            traits: self.traits,
            facts: self.facts.keys().copied().zip((0..).step_by(self.seats)).collect(),
            rows: rows.collect(),
            bias: whole(self.folded_bias()),
            heads: std::array::from_fn(|head| whole(self.heads[head].row)),
        }
    }

    /// Folds the facts that the samples have, and gives their numbers.
    fn prepare(&mut self, samples: &[&Sample]) -> Vec<usize> {
        let mut is_used = vec![false; self.facts.len()];
        samples.iter().for_each(|it| it.facts.iter().for_each(|&(fact, _)| is_used[fact as usize] = true));
        let used: Vec<usize> = (0..is_used.len()).filter(|&fact| is_used[fact]).collect();
        for &fact in &used {
            for seat in 0..self.seats {
                self.folded[fact * self.seats + seat] = (self.fold(fact, seat), ZERO);
            }
        }
        used
    }

    /// Fills each seat's hidden layer, and gives the values.
    fn forward(&self, sample: &Sample, bias: &Row, heads: &[Row; HEADS], layers: &mut [Row]) -> Values {
        layers.fill(*bias);
        for &(fact, amount) in &sample.facts {
            for (seat, layer) in layers.iter_mut().enumerate() {
                add(layer, &self.folded[fact as usize * self.seats + seat].0, amount);
            }
        }
        sample.moment.values(heads, layers)
    }

    /// How a seat's hidden sums move its own value and the others', when those are weighted so.
    fn backward(heads: &[Row; HEADS], moment: Moment, seat: usize, layer: &Row, weights: [f32; 2]) -> Row {
        let mut gradient = ZERO;
        for (head, row) in heads.iter().enumerate() {
            add(&mut gradient, row, weights[head / 3] * moment.blend(seat)[head % 3]);
        }
        for at in (LINEAR..HIDDEN).filter(|&at| layer[at] <= 0.0) {
            gradient[at] = 0.0;
        }
        gradient
    }

    /// One step against the cross-entropy of the values and their targets.
    pub fn update(&mut self, samples: &[&Sample], rate: f32) {
        let (used, seats) = (self.prepare(samples), self.seats);
        let (bias, heads) = (self.folded_bias(), std::array::from_fn(|head| self.heads[head].row));
        let (mut layers, mut to_bias) = (vec![ZERO; seats], ZERO);
        for sample in samples {
            let values = self.forward(sample, &bias, &heads, &mut layers);
            let error = |seat: usize| values[seat] - sample.targets[seat];
            let all: f32 = (0..seats).map(error).sum();
            for (seat, layer) in layers.iter().enumerate() {
                let errors = [error(seat), (all - error(seat)) / (seats.max(2) - 1) as f32];
                for (head, weights) in self.heads.iter_mut().enumerate() {
                    weights.push(layer, errors[head / 3] * sample.moment.blend(seat)[head % 3]);
                }
                let gradient = Self::backward(&heads, sample.moment, seat, layer, errors);
                add(&mut to_bias, &gradient, 1.0);
                for &(fact, amount) in &sample.facts {
                    add(&mut self.folded[fact as usize * seats + seat].1, &gradient, amount);
                }
            }
        }
        for fact in used {
            for (terms, (_, gradient)) in self.facts[fact].iter().zip(&self.folded[fact * seats..]) {
                for &(term, times) in terms {
                    let input = &mut self.inputs[term];
                    input.weights.push(gradient, times * input.scale);
                }
            }
        }
        self.bias.push(&to_bias, 1.0);
        self.youth = (self.youth * PATIENCE).max(1e-6);
        for input in self.inputs.values_mut() {
            if input.mean != 0.0 {
                input.weights.push(&to_bias, -input.mean * input.scale);
            }
            input.weights.step(rate, 1.0 - self.youth);
        }
        self.heads.iter_mut().chain([&mut self.bias]).for_each(|weights| weights.step(rate, 1.0 - self.youth));
    }

    /// How far a seat's value moves with the usual spread of each term. Terms that stand in for each other can get
    /// weights of any sign, so a term is left out unless the games bear its sign out.
    pub fn influences(&mut self, samples: &[&Sample]) -> Vec<(Term, f32)> {
        self.prepare(samples);
        let (bias, heads) = (self.folded_bias(), std::array::from_fn(|head| self.heads[head].row));
        let (mut layers, mut slope, mut mean_target) = (vec![ZERO; self.seats], ZERO, 0.0);
        let (mut sums, share) = (vec![[0.0f32; 3]; self.inputs.len()], 1.0 / samples.len() as f32);
        for (sample, seat) in samples.iter().zip((0..self.seats).cycle()) {
            let (value, target) = (self.forward(sample, &bias, &heads, &mut layers)[seat], sample.targets[seat]);
            add(
                &mut slope,
                &Self::backward(&heads, sample.moment, seat, &layers[seat], [value * (1.0 - value), 0.0]),
                share,
            );
            mean_target += share * target;
            for (term, amount) in self.amounts(sample, seat) {
                sums[term].iter_mut().zip([1.0, amount, target]).for_each(|(sum, by)| *sum += share * amount * by);
            }
        }
        let influence = |((&term, input), [mean, squares, with_target]): ((&Term, &Input), [f32; 3])| {
            let influence = dot(&slope, &input.weights.row) * input.scale * (squares - mean * mean).max(0.0).sqrt();
            (influence * (with_target - mean * mean_target) > 1e-6).then_some((term, influence))
        };
        self.inputs.iter().zip(sums).filter_map(influence).collect()
    }
}
