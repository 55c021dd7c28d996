//! Code for one kind. Where cards are data, a script asks each what it is and does accordingly; for any one kind the
//! answers are known at load, and little of the script is left.

use std::mem::{replace, take};

use super::variables::Census;
use super::{BUDGET, Frame, Optimiser, size};
use crate::script::tree::{Expr, Term};
use crate::spec::{Atom, Ty};

/// With more kinds, loading would take too long.
const KINDS: usize = 200;

impl Optimiser<'_> {
    /// Gives each outermost loop over kinds a body for each kind, if the kind decides a branch in it.
    pub(super) fn by_kind(&mut self, term: &mut Term, census: &Census) {
        if let Expr::For { item, over, body, steps, .. } = &mut term.expr
            && over.ty.item() == Some(Atom::Kind)
            && census.stores[*item] == 1
        {
            let frame = Frame { variables: self.frame.variables, elsewhere: census.clone().less(body) };
            let outer = replace(&mut self.frame, frame);
            let cases = self.cases(*item, body, *steps);
            self.frame = outer;
            if let Some(cases) = cases {
                self.frame.variables = cases.iter().map(|case| case.variables).fold(self.frame.variables, usize::max);
                *steps = cases.iter().map(|case| case.steps).fold(*steps, i64::max);
                let kind = Term::new(Ty::KIND, Expr::Local(*item));
                let parts = [kind].into_iter().chain(cases.into_iter().map(|case| case.body)).collect();
                **body = Term::new(Ty::Nothing, Expr::Cases(parts));
                return;
            }
        }
        term.parts_mut().for_each(|part| self.by_kind(part, census));
    }

    /// Only one runs at a time, so they share their variables.
    fn cases(&mut self, item: usize, body: &Term, steps: i64) -> Option<Vec<Case>> {
        let (kinds, variables, settled) = (self.context.spec().kinds.len(), self.frame.variables, self.settled);
        let case = |kind: usize| {
            let mut body = body.clone();
            (self.frame.variables, self.work) = (variables, self.work + size(&body));
            fix(&mut body, item, kind as i64);
            let mut steps = steps;
            self.simplify(&mut body, &mut steps);
            self.narrow_first(&mut body);
            self.discard(&mut body);
            self.simplify(&mut body, &mut steps);
            (self.settled > settled && self.work <= BUDGET).then_some(Case {
                body,
                variables: self.frame.variables,
                steps,
            })
        };
        (1..=KINDS).contains(&kinds).then(|| (0..kinds).map(case).collect())?
    }

    /// A function as it is for the kinds among these arguments that are known, if there are any.
    pub(super) fn for_kinds(&mut self, callee: usize, args: &[Term]) -> Option<Case> {
        let Case { body, variables, steps } = self.routines[&callee].plain.as_ref().filter(|_| self.work <= BUDGET)?;
        let known = |(slot, arg): (usize, &Term)| Some((slot, arg.bits().filter(|_| arg.ty == Ty::KIND)?));
        let mut known: Vec<_> = args.iter().enumerate().filter_map(known).collect();
        let elsewhere = Census::of_arguments(args.len());
        let census = (!known.is_empty()).then(|| elsewhere.clone().and(body, *variables))?;
        known.retain(|&(slot, _)| census.stores[slot] == 1);
        let (mut body, mut steps) = (body.clone(), *steps);
        let outer = replace(&mut self.frame, Frame { variables: *variables, elsewhere });
        self.work += size(&body);
        known.into_iter().for_each(|(slot, kind)| fix(&mut body, slot, kind));
        self.simplify(&mut body, &mut steps);
        Some(Case { body, variables: replace(&mut self.frame, outer).variables, steps })
    }
}

/// A body, with the number of its function's variables and what it is charged.
#[derive(Clone)]
pub struct Case {
    pub body: Term,
    pub variables: usize,
    pub steps: i64,
}

/// Puts a constant wherever a variable is read.
fn fix(term: &mut Term, slot: usize, bits: i64) {
    if term.expr == Expr::Local(slot) {
        *term = Term { expr: Expr::Constant(bits), ..take(term) };
    }
    term.parts_mut().for_each(|part| fix(part, slot, bits));
}
