//! How often each variable is set and read, and doing without those that are read once.

use std::mem::take;

use super::{Effects, Optimiser};
use crate::script::tree::{Expr, Term};
use crate::spec::Ty;

/// A value is moved down by so many statements at most.
const FURTHEST: usize = 16;

/// By variable. An argument is set once by its call, and a loop sets its own.
#[derive(Clone, Default)]
pub struct Census {
    pub stores: Vec<usize>,
    pub reads: Vec<usize>,
}

impl Census {
    pub fn of_arguments(count: usize) -> Self {
        Self { stores: vec![1; count], reads: vec![0; count] }
    }

    /// With those of a term, in a function of so many variables.
    pub fn and(mut self, term: &Term, variables: usize) -> Self {
        self.stores.resize(variables, 0);
        self.reads.resize(variables, 0);
        term.walk(&mut |part| match part.expr {
            Expr::Local(slot) => self.reads[slot] += 1,
            Expr::Store(slot, _) => self.stores[slot] += 1,
            Expr::For { item, counter, .. } => [item].into_iter().chain(counter).for_each(|it| self.stores[it] += 1),
            _ => {}
        });
        self
    }

    /// Without those of a term that was counted.
    pub fn less(mut self, term: &Term) -> Self {
        let part = Self::default().and(term, self.stores.len());
        self.stores.iter_mut().zip(part.stores).for_each(|(all, part)| *all -= part);
        self.reads.iter_mut().zip(part.reads).for_each(|(all, part)| *all -= part);
        self
    }

    /// Whether all the variables that a term reads keep the value that they are first given.
    pub fn holds_steady(&self, term: &Term) -> bool {
        reads(term).iter().all(|&(slot, _)| self.stores.get(slot) == Some(&1))
    }
}

/// The variables that a term reads, each as often as it does.
pub fn reads(term: &Term) -> Vec<(usize, Ty)> {
    let mut found = Vec::new();
    term.walk(&mut |part| found.extend(if let Expr::Local(slot) = part.expr { Some((slot, part.ty)) } else { None }));
    found
}

/// Gives a term's variables the numbers from `first` up.
pub fn renumber(term: &mut Term, first: usize) {
    match &mut term.expr {
        Expr::Local(slot) | Expr::Store(slot, _) => *slot += first,
        Expr::For { item, counter, .. } => [item].into_iter().chain(counter).for_each(|slot| *slot += first),
        _ => {}
    }
    term.parts_mut().for_each(|part| renumber(part, first));
}

impl Optimiser<'_> {
    /// Those of the function at hand, of which `term` is the part that is being worked on.
    pub(super) fn census(&self, term: &Term) -> Census {
        self.frame.elsewhere.clone().and(term, self.frame.variables)
    }

    /// Works out each value that is read once where it is read, so that a branch which has no use for it does not.
    pub(super) fn sink(&self, term: &mut Term, census: &Census) {
        term.parts_mut().for_each(|part| self.sink(part, census));
        let Expr::Block(parts) = &mut term.expr else { return };
        for at in (1..parts.len()).rev() {
            let (before, rest) = parts.split_at_mut(at);
            if let Expr::Store(slot, value) = &mut before[at - 1].expr
                && (census.stores[*slot], census.reads[*slot]) == (1, 1)
                && census.holds_steady(value)
                && let Some(place) = self.place_for(*slot, value, rest)
            {
                place.turn_into(take(value));
                before[at - 1] = Term::nothing();
            }
        }
    }

    /// Where these statements read a variable, if its value can wait until then.
    fn place_for<'t>(&self, slot: usize, value: &Term, rest: &'t mut [Term]) -> Option<&'t mut Term> {
        let (own, mut passed) = (self.effects(value), Effects::NONE);
        for statement in rest.iter_mut().take(FURTHEST) {
            passed = passed | self.effects(statement);
            if own.has_any(Effects::ACTS) || own.has_any(Effects::READS) && passed.has_any(Effects::CHANGES) {
                break;
            }
            // rhai is charged for each mention of a list.
            if let Some((place, always_runs)) = mention(statement, slot).filter(|it| !matches!(it.0.ty, Ty::List(_))) {
                return (own.is_idle() || always_runs && !passed.has_any(Effects::JUMPS)).then_some(place);
            }
        }
        None
    }
}

/// Where a term reads a variable outside of any loop, and whether no branch leads round that.
fn mention(term: &mut Term, slot: usize) -> Option<(&mut Term, bool)> {
    let once = match term.expr {
        Expr::Local(read) => return (read == slot).then_some((term, true)),
        Expr::While { .. } => 0,
        Expr::For { .. } => 1,
        _ => usize::MAX,
    };
    let branches = term.branches();
    term.parts_mut().take(once).enumerate().find_map(|(at, part)| {
        mention(part, slot).map(|(place, always_runs)| (place, always_runs && (at == 0 || !branches)))
    })
}
