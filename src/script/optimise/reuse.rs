//! Working a value out once: for good, if it depends only on the rules and a few small values; before a loop that does
//! not change it; or at its first use, if it is written several times.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::variables::{Census, reads};
use super::{Effects, Optimiser, VARIABLES};
use crate::script::tree::{Expr, Input, Term};
use crate::spec::{Atom, NONE, Ty};

/// The least weight of a term that is worth a table; worth keeping through a loop; and worth keeping for a second use.
const TABLED: usize = 3;
const HOISTED: usize = 3;
const SHARED: usize = 6;
/// A term is common to the cases of a loop if one in so many has it.
const COMMON: usize = 4;
/// The most entries of one table, and of all.
const ENTRIES: usize = 4096;
const ALL_ENTRIES: usize = 65_536;
/// The numbers that a table holds: steps and coordinates.
const NUMBERS: std::ops::Range<i64> = -4..28;
/// With wider sets, rhai's making them again and again could fill the scratch memory where compiled code does not.
const WIDEST: usize = 8;

/// What a stretch of code leaves as it is.
struct Steady {
    position: bool,
    variables: Vec<bool>,
}

/// The statements that go before a stretch of code, and what stands in it for each term that they see to.
#[derive(Default)]
struct Preamble {
    before: Vec<Term>,
    stand_ins: FxHashMap<Term, Term>,
}

impl Optimiser<'_> {
    pub(super) fn reuse(&mut self, body: &mut Term) {
        self.tabulate(body);
        if [Atom::Cells, Atom::Kinds].iter().all(|&set| self.context.width_of(set) <= WIDEST) {
            self.hoist(body);
            let stores = self.census(body).stores;
            self.share(body, &stores);
        }
    }

    fn tabulate(&mut self, term: &mut Term) {
        let Some(inputs) = self.inputs(term) else { return term.parts_mut().for_each(|part| self.tabulate(part)) };
        self.entries += inputs.iter().map(|input| input.count).product::<usize>();
        *term = Term { at: term.at, ..Term::new(term.ty, Expr::Table(inputs, Box::new(take(term)))) };
    }

    /// The sides of a term's table, if it is worth one.
    fn inputs(&self, term: &Term) -> Option<Vec<Input>> {
        let (spec, effects) = (self.context.spec(), self.effects(term));
        if !self.is_self_contained(term.ty)
            || effects.has_any(Effects::ACTS | Effects::READS)
            || self.weight(term) < TABLED
        {
            return None;
        }
        let input = |(variable, ty)| {
            let (least, count) = match ty {
                Ty::NUMBER => (NUMBERS.start, NUMBERS.count()),
                Ty::BOOLEAN => (0, 2),
                Ty::SEAT => (0, spec.seats.len()),
                Ty::KIND => (0, spec.kinds.len()),
                Ty::CELL => (0, spec.geometry.cells.len()),
                Ty::ZONE => (0, spec.zones.len()),
                Ty::One(Atom::Direction) => (0, spec.geometry.ways.len()),
                _ => return None,
            };
            Some(Input { variable, least, count })
        };
        let variables = reads(term).into_iter().map(|(slot, ty)| (Some(slot), ty));
        let me = effects.has_any(Effects::READS_ME).then_some((None, Ty::SEAT));
        let mut inputs: Vec<Input> = variables.chain(me).map(input).collect::<Option<_>>()?;
        inputs.sort_by_key(|input| input.variable);
        inputs.dedup();
        let entries = inputs.iter().try_fold(1usize, |all, input| all.checked_mul(input.count))?;
        // Sums of numbers seldom stay small, and cost little.
        let mut is_arithmetic = true;
        term.walk(&mut |part| is_arithmetic &= matches!(part.ty, Ty::NUMBER | Ty::BOOLEAN));
        (!is_arithmetic && entries <= ENTRIES && self.entries + entries <= ALL_ENTRIES).then_some(inputs)
    }

    /// Whether a term only works out a value, and the same one wherever it stands in a stretch of code.
    fn is_steady(&self, term: &Term, steady: &Steady) -> bool {
        let unsteady = if steady.position { Effects::ACTS } else { Effects::ACTS | Effects::READS };
        matches!(term.ty, Ty::One(_) | Ty::Optional(_) | Ty::List(_) | Ty::Range)
            && !self.effects(term).has_any(unsteady)
            && reads(term).iter().all(|&(slot, _)| steady.variables.get(slot).is_none_or(|&it| it))
    }

    /// Takes out of each loop what it does not change, the outermost first.
    fn hoist(&mut self, term: &mut Term) {
        let mut preamble = Preamble::default();
        if matches!(term.expr, Expr::For { .. } | Expr::While { .. }) {
            let stores = Census::default().and(term, self.frame.variables).stores;
            let position = !self.effects(term).has_any(Effects::CHANGES);
            let steady = Steady { position, variables: stores.iter().map(|&stores| stores == 0).collect() };
            let repeated = usize::from(matches!(term.expr, Expr::For { .. }));
            term.parts_mut().skip(repeated).for_each(|part| self.take_out(part, &steady, true, &mut preamble));
        }
        term.parts_mut().for_each(|part| self.hoist(part));
        preamble.lead(term);
    }

    fn take_out(&mut self, term: &mut Term, steady: &Steady, always_runs: bool, preamble: &mut Preamble) {
        if self.is_leaf(term) || matches!(term.expr, Expr::Kept(..) | Expr::Table(..)) {
            return;
        }
        if let Some(stand_in) = preamble.stand_ins.get(term) {
            return term.turn_into(stand_in.clone());
        }
        if self.frame.variables < VARIABLES && self.is_steady(term, steady) {
            if always_runs && self.effects(term).is_idle() {
                let written = term.clone();
                self.hold(term, &mut preamble.before);
                return drop(preamble.stand_ins.insert(written, term.clone()));
            } else if self.weight(term) >= HOISTED {
                return self.keep(term, preamble);
            }
        }
        if let Expr::Cases(cases) = &mut term.expr {
            // Few cases run, so what only a few of them need is seldom needed twice.
            let mut uses = FxHashMap::default();
            cases.iter().for_each(|case| self.count_uses(case, steady, &mut uses));
            uses.retain(|_, times| *times * COMMON >= cases.len());
            return cases.iter_mut().for_each(|case| self.keep_repeated(case, &uses, preamble));
        }
        let branches = term.branches();
        for (at, part) in term.parts_mut().enumerate() {
            self.take_out(part, steady, always_runs && (at == 0 || !branches), preamble);
        }
    }

    /// Has a term worked out only when it is first needed after the preamble.
    fn keep(&mut self, term: &mut Term, preamble: &mut Preamble) {
        let kept = preamble.stand_ins.entry(term.clone()).or_insert_with(|| {
            preamble.before.push(Term::store(self.frame.variables, Term::constant(term.ty, NONE)));
            self.frame.variables += 2;
            Term::new(term.ty, Expr::Kept(self.frame.variables - 2, Box::new(term.clone())))
        });
        term.turn_into(kept.clone());
    }

    /// Keeps what a function, or one pass through a loop, works out more than once.
    fn share(&mut self, scope: &mut Term, stores: &[usize]) {
        let mut in_loops = Census::default().and(&Term::nothing(), self.frame.variables);
        loops_in(scope, &mut |it| in_loops = take(&mut in_loops).and(it, self.frame.variables));
        let variables =
            stores.iter().zip(in_loops.stores).map(|(&stores, in_loops)| stores == 1 && in_loops == 0).collect();
        let steady = Steady { position: !self.effects(scope).has_any(Effects::CHANGES), variables };
        let (mut uses, mut preamble) = (FxHashMap::default(), Preamble::default());
        self.count_uses(scope, &steady, &mut uses);
        self.keep_repeated(scope, &uses, &mut preamble);
        loops_in(scope, &mut |it| it.parts_mut().last().into_iter().for_each(|body| self.share(body, stores)));
        preamble.lead(scope);
    }

    fn count_uses(&self, term: &Term, steady: &Steady, uses: &mut FxHashMap<Term, usize>) {
        // Of all cases only one runs.
        if matches!(term.expr, Expr::Cases(_)) || self.weight(term) < SHARED {
            return;
        }
        // The parts of a term that comes again are not worked out again.
        let times =
            self.is_steady(term, steady).then(|| *uses.entry(term.clone()).and_modify(|it| *it += 1).or_insert(1));
        if times.is_none_or(|times| times == 1) {
            term.parts().for_each(|part| self.count_uses(part, steady, uses));
        }
    }

    fn keep_repeated(&mut self, term: &mut Term, uses: &FxHashMap<Term, usize>, preamble: &mut Preamble) {
        if uses.get(term).is_some_and(|&times| times > 1) && self.frame.variables < VARIABLES {
            self.keep(term, preamble);
        } else if self.weight(term) >= SHARED {
            term.parts_mut().for_each(|part| self.keep_repeated(part, uses, preamble));
        }
    }
}

impl Preamble {
    fn lead(self, term: &mut Term) {
        if !self.before.is_empty() {
            *term = Term { at: term.at, ..take(term).after(self.before) };
        }
    }
}

/// Calls `visit` for each outermost loop.
fn loops_in(term: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    match term.expr {
        Expr::For { .. } | Expr::While { .. } => visit(term),
        _ => term.parts_mut().for_each(|part| loops_in(part, visit)),
    }
}
