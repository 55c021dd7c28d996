//! Working out at load what is constant, putting short functions in place of their calls, and leaving out what nobody reads.

use std::mem::{replace, take};

use super::kinds::Case;
use super::variables::{Census, reads, renumber};
use super::{Effects, Optimiser, VARIABLES, size};
use crate::diagnostic::limits;
use crate::script::tree::{Expr, Term};
use crate::spec::{Atom, NONE, Ty, Value, Zone};
use crate::vocabulary::{Mark, Op};

/// A function stands in for its calls up to so many terms, and so many steps.
const INLINE_TERMS: usize = 60;
const INLINE_STEPS: i64 = 400;
/// One that was cut down for a known kind is still charged for the whole.
const SPECIAL_STEPS: i64 = 4000;
/// In a loop over cells, a branch that stands for so many steps of other functions is charged them only when it is taken.
const BRANCH_STEPS: i64 = 16;
/// Each guard nests what follows it, so only so many statements are straightened.
const GUARDED: usize = 32;
/// A loop that does nothing is left out if it has no more passes than this.
const IDLE_PASSES: usize = 8;

/// Does away with the jumps to the end of a function or a loop's body, where nothing else would run:
/// `if c { return x; } rest` becomes `if c { x } else { rest }`.
pub fn straighten(term: &mut Term, ty: Ty, is_exit: fn(&Expr) -> bool) {
    let exits = |term: &Term| match &term.expr {
        Expr::Block(parts) => parts.last().is_some_and(|last| is_exit(&last.expr)),
        expr => is_exit(expr),
    };
    match &mut term.expr {
        expr if is_exit(expr) => {
            let value = if let Expr::Return(value) = expr { take(&mut **value) } else { Term::nothing() };
            *term = Term { at: term.at, ..value };
            return straighten(term, ty, is_exit);
        }
        Expr::If(parts) => parts[1..].iter_mut().for_each(|branch| straighten(branch, ty, is_exit)),
        Expr::Block(parts) => {
            let is_guard = |term: &Term| matches!(&term.expr, Expr::If(it) if exits(&it[1]) && it[2].bits().is_some());
            let guard = parts[..parts.len() - 1].iter().position(is_guard).filter(|_| parts.len() <= GUARDED);
            if let Some(at) = guard {
                let rest = Term::new(ty, Expr::Block(parts.split_off(at + 1)));
                parts[at].parts_mut().last().into_iter().zip([rest]).for_each(|(otherwise, rest)| *otherwise = rest);
            }
            parts.last_mut().into_iter().for_each(|last| straighten(last, ty, is_exit));
        }
        _ => return,
    }
    term.ty = ty;
}

/// Makes one block of blocks within blocks.
pub fn flatten(term: &mut Term) {
    term.parts_mut().for_each(flatten);
    let Expr::Block(parts) = &mut term.expr else { return };
    for mut part in take(parts) {
        let at = part.at;
        let value = if let Expr::Store(_, value) = &mut part.expr { &mut **value } else { &mut part };
        if let Expr::Block(inner) = &mut value.expr {
            let last = inner.pop().unwrap_or_else(Term::nothing);
            parts.extend(inner.drain(..).map(|it| Term { at: it.at.or_else(at), ..it }));
            value.turn_into(last);
        }
        parts.push(part);
    }
}

/// One pass through one function.
struct Folder<'a, 'b> {
    optimiser: &'a mut Optimiser<'b>,
    census: Census,
    /// For each variable, the leaf that it always equals.
    known: Vec<Option<Term>>,
    /// What the function, or one pass through the loop at hand, is charged.
    steps: i64,
    is_in_sweep: bool,
}

impl Optimiser<'_> {
    pub(super) fn fold(&mut self, body: &mut Term, steps: &mut i64) {
        let (census, known) = (self.census(body), vec![None; self.frame.variables]);
        let mut folder = Folder { census, known, steps: *steps, is_in_sweep: false, optimiser: self };
        folder.fold(body);
        *steps = folder.steps;
    }

    fn can_stand_in(&self, Case { body, steps, .. }: &Case, most_steps: i64) -> bool {
        *steps <= most_steps && size(body) <= INLINE_TERMS && !self.effects(body).has_any(Effects::STEERS)
    }

    /// Leaves of a term only what it does, for a place where its value is not wanted.
    pub(super) fn discard(&self, term: &mut Term) {
        let is_idle = self.own_effects(term).is_idle();
        match &mut term.expr {
            Expr::If(parts) => {
                parts[1..].iter_mut().for_each(|branch| self.discard(branch));
                if parts[1..].iter().all(|branch| branch.bits().is_some()) {
                    *term = Term { at: term.at, ..take(&mut parts[0]) };
                    self.discard(term);
                }
            }
            Expr::Coalesce(_) => {}
            _ if is_idle => {
                let mut parts: Vec<Term> = term.parts_mut().map(take).collect();
                parts.iter_mut().for_each(|part| self.discard(part));
                parts.retain(|part| part.bits().is_none());
                let last = parts.pop().unwrap_or_else(Term::nothing).after(parts);
                *term = Term { at: last.at.or_else(term.at), ..last };
            }
            _ => {}
        }
    }
}

impl Folder<'_, '_> {
    fn fold(&mut self, term: &mut Term) {
        match &mut term.expr {
            Expr::For { over, body, steps, .. } => {
                self.fold(over);
                let outer = self.is_in_sweep;
                self.is_in_sweep |= over.ty.item() == Some(Atom::Cell);
                self.fold_pass(body, steps);
                self.is_in_sweep = outer;
            }
            Expr::While { condition, body, steps } => {
                let before = self.steps;
                self.fold(condition);
                *steps += self.steps - before;
                self.fold_pass(body, steps);
            }
            // The side that is never taken is not worth folding.
            Expr::If(parts) => {
                self.fold(&mut parts[0]);
                let taken = parts[0].bits().map_or(1..3, |holds| if holds != 0 { 1..2 } else { 2..3 });
                self.optimiser.settled += usize::from(taken.len() == 1);
                parts[taken].iter_mut().for_each(|part| self.fold_branch(part));
            }
            Expr::Cases(_) => {}
            _ => term.parts_mut().for_each(|part| self.fold(part)),
        }
        if let Some(simpler) = self.simpler(term) {
            term.turn_into(simpler);
        }
    }

    fn fold_branch(&mut self, branch: &mut Term) {
        let before = self.steps;
        self.fold(branch);
        if self.is_in_sweep && self.steps - before >= BRANCH_STEPS && branch.bits().is_none() {
            let charge = Term::new(Ty::Nothing, Expr::Charge(replace(&mut self.steps, before) - before));
            *branch = Term { at: branch.at, ..take(branch).after(vec![charge]) };
        }
    }

    fn fold_pass(&mut self, body: &mut Term, steps: &mut i64) {
        let outer = replace(&mut self.steps, *steps);
        straighten(body, Ty::Nothing, |jump| *jump == Expr::Continue);
        self.fold(body);
        self.optimiser.discard(body);
        *steps = replace(&mut self.steps, outer);
    }

    /// What a term can be replaced by, now that its parts are folded.
    fn simpler(&mut self, term: &mut Term) -> Option<Term> {
        let ty = term.ty;
        match &mut term.expr {
            Expr::Local(slot) => self.known[*slot].clone(),
            Expr::Store(slot, value) => self.store(*slot, value),
            Expr::Builtin(builtin, args) => self.builtin(*builtin, args),
            Expr::Convert(coercion, value) if value.ty.item() != Some(Atom::Piece) => {
                Some(Term::constant(ty, coercion.apply(self.optimiser.context, value.bits()?).ok()?))
            }
            Expr::Equal(wanted, parts) if self.optimiser.is_self_contained(parts[0].ty) => {
                Some(Term::constant(ty, ((parts[0].bits()? == parts[1].bits()?) == *wanted).into()))
            }
            Expr::Coalesce(parts) => Some(take(&mut parts[usize::from(parts[0].bits()? == NONE)])),
            Expr::If(parts) => branch(ty, parts),
            Expr::Block(parts) => Some(self.block(ty, take(parts))),
            Expr::Call(callee, args) => self.inline(*callee, args),
            Expr::For { over, body, steps, .. } if body.bits().is_some() => {
                let passes = self.optimiser.context.items(Value { ty: over.ty, bits: over.bits()? }).len();
                (passes <= IDLE_PASSES).then(|| self.steps += *steps * passes as i64).map(|()| Term::nothing())
            }
            _ => None,
        }
    }

    fn store(&mut self, slot: usize, value: &mut Term) -> Option<Term> {
        if self.census.reads[slot] == 0 {
            self.optimiser.discard(value);
            return Some(Term::nothing().after(vec![take(value)]));
        }
        let is_steady = self.optimiser.is_leaf(value) && self.census.holds_steady(value);
        (self.census.stores[slot] == 1 && is_steady)
            .then(|| self.known[slot] = Some(take(value)))
            .map(|()| Term::nothing())
    }

    fn builtin(&mut self, index: usize, args: &mut Vec<Term>) -> Option<Term> {
        let (builtin, context) = (&self.optimiser.vocabulary.builtins[index], &mut *self.optimiser.context);
        match builtin.op {
            Some(op @ (Op::Union | Op::Common | Op::Without)) if args.iter().any(|arg| arg.bits().is_none()) => {
                let [a, b] = &mut args[..] else { return None };
                self.optimiser.joined(op, a, b)
            }
            Some(Op::ForPeople) => {
                Some(self.block(Ty::Nothing, take(args).into_iter().chain([Term::nothing()]).collect()))
            }
            Some(Op::Area) if builtin.params[0] == Ty::ZONE => {
                let zone =
                    Some(context.table.spec.zone(Zone::at(args[0].bits()? as usize))).filter(|it| it.has_cells())?;
                let cells = context.scratch.build(zone.mask.len(), |index| zone.mask[index]);
                let cells = Term::constant(Ty::One(Atom::Cells), cells as i64);
                self.optimiser.call(&builtin.name, [cells].into_iter().chain(args[1..].iter().cloned()).collect())
            }
            _ if builtin.mark == Mark::Fixed && context.scratch.len() <= limits::SCRATCH_WORDS / 8 => {
                let values: Option<Vec<_>> =
                    args.iter().map(|arg| Some(Value { ty: arg.ty, bits: arg.bits()? })).collect();
                // What `check` would point at, and what takes many steps, is left to be worked out in play.
                (context.fuel, context.is_strict) = (INLINE_STEPS, true);
                let bits = values.and_then(|values| builtin.call(context, &values).ok());
                context.is_strict = false;
                bits.inspect(|_| self.steps += INLINE_STEPS - context.fuel)
                    .map(|bits| Term::constant(builtin.result, bits))
            }
            _ => None,
        }
    }

    fn block(&self, ty: Ty, parts: Vec<Term>) -> Term {
        let (count, mut flat) = (parts.len(), Vec::new());
        for (at, mut part) in parts.into_iter().enumerate() {
            if at + 1 < count {
                self.optimiser.discard(&mut part);
            }
            match part.expr {
                Expr::Block(inner) => {
                    flat.extend(inner.into_iter().map(|it| Term { at: it.at.or_else(part.at), ..it }))
                }
                _ => flat.push(part),
            }
        }
        let last = flat.pop().unwrap_or_else(Term::nothing);
        flat.retain(|part| part.bits().is_none());
        Term { ty, ..last.after(flat) }
    }

    fn inline(&mut self, callee: usize, args: &[Term]) -> Option<Term> {
        let special = self.optimiser.for_kinds(callee, args);
        let optimiser = &*self.optimiser;
        let routine = &optimiser.routines[&callee];
        let (case, is_still) =
            (special.as_ref().or(routine.plain.as_ref())?, !routine.effects.has_any(Effects::CHANGES));
        let uses = |slot: usize| reads(&case.body).iter().filter(|it| it.0 == slot).count();
        let can_wait = |(slot, arg): (usize, &Term)| {
            optimiser.is_leaf(arg) || is_still && uses(slot) <= 1 && optimiser.effects(arg).is_idle()
        };
        let most_steps = if special.is_some() { SPECIAL_STEPS } else { INLINE_STEPS };
        if !(optimiser.can_stand_in(case, most_steps) && args.iter().enumerate().all(can_wait)) {
            // A value with variables of its own could be neither kept nor planned with.
            return special
                .filter(|_| routine.effects.has_any(Effects::OFFERS))
                .and_then(|case| self.splice(case, args));
        }
        let mut body = case.body.clone();
        self.steps += case.steps;
        substitute(&mut body, args);
        self.fold(&mut body);
        Some(body)
    }

    /// Takes in a function whose variables become the caller's.
    fn splice(&mut self, Case { mut body, variables, steps }: Case, args: &[Term]) -> Option<Term> {
        let first = self.optimiser.frame.variables;
        self.optimiser.frame.variables = Some(first + variables).filter(|&all| all <= VARIABLES)?;
        renumber(&mut body, first);
        let mut body = body.after((first..).zip(args).map(|(slot, arg)| Term::store(slot, arg.clone())).collect());
        self.census = take(&mut self.census).and(&body, first + variables);
        self.known.resize(first + variables, None);
        self.steps += steps;
        self.fold(&mut body);
        Some(body)
    }
}

fn substitute(term: &mut Term, args: &[Term]) {
    match term.expr {
        Expr::Local(slot) => args.get(slot).into_iter().for_each(|arg| term.turn_into(arg.clone())),
        _ => term.parts_mut().for_each(|part| substitute(part, args)),
    }
}

/// Takes the side that a constant says; and turns `if a && b` into two tests, where the other side is a constant.
fn branch(ty: Ty, parts: &mut [Term; 3]) -> Option<Term> {
    if let Some(holds) = parts[0].bits() {
        return Some(take(&mut parts[if holds != 0 { 1 } else { 2 }]));
    }
    if (parts[1].bits(), parts[2].bits(), ty) == (Some(1), Some(0), Ty::BOOLEAN) {
        return Some(take(&mut parts[0]));
    }
    let [Term { expr: Expr::If(test), .. }, then, otherwise] = parts else { return None };
    // The side on which the first test settles it, and the side on which the second is made.
    let (settled, open) = match (test[1].bits(), test[2].bits()) {
        (_, Some(0)) if otherwise.bits().is_some() => (otherwise.clone(), 1),
        (Some(1), _) if then.bits().is_some() => (then.clone(), 2),
        _ => return None,
    };
    let mut second = [take(&mut test[open]), take(then), take(otherwise)];
    let second = branch(ty, &mut second).unwrap_or_else(|| Term::new(ty, Expr::If(Box::new(second))));
    let mut whole = [take(&mut test[0]), settled.clone(), settled];
    whole[open] = second;
    Some(Term::new(ty, Expr::If(Box::new(whole))))
}
