//! A loop that asks each cell of a board what it holds goes only through the cells that give the answer it looks for.

use std::mem::take;

use super::variables::{Census, reads};
use super::{Effects, Optimiser};
use crate::script::tree::{Expr, Term};
use crate::spec::{Atom, NONE, Ty, Value};
use crate::vocabulary::Op;

/// The loop at hand.
struct Sweep {
    cell: usize,
    /// What is done with variables in it.
    census: Census,
}

/// Some of the cells that a loop goes through.
struct Sifted {
    cells: Term,
    /// Each of them passes the test, which can then be left out.
    is_exact: bool,
}

impl Optimiser<'_> {
    pub(super) fn sieve(&mut self, term: &mut Term) {
        term.parts_mut().for_each(|part| self.sieve(part));
        let Some(passes) = self.passes_of_a_sweep(term) else { return };
        let census = Census::default().and(term, self.frame.variables);
        let Expr::For { item, over, body, steps, .. } = &mut term.expr else { return };
        let (sweep, mut skips_offers) = (Sweep { cell: *item, census }, false);
        let is_unmade = |side: &Term| matches!(&side.expr, Expr::Unmade(count) if count.bits() == Some(1));
        while sweep.census.stores[*item] == 1
            && let Expr::If(parts) = &mut body.expr
            && let Some(idle) = (1..3).find(|&side| parts[side].bits().is_some() || is_unmade(&parts[side]))
            && let Some(Sifted { cells, is_exact }) = self.sift(&sweep, over, &parts[0], idle == 2)
        {
            (**over, skips_offers) = (cells, skips_offers || is_unmade(&parts[idle]));
            if !is_exact {
                break;
            }
            let rest = take(&mut parts[3 - idle]);
            body.turn_into(rest);
        }
        // rhai goes through them all, and its limits count for that.
        if over.bits().is_none() {
            let mut before = vec![Term::new(Ty::Nothing, Expr::Charge(take(steps) * passes))];
            let unmade = Expr::Unmade(Box::new(Term::constant(Ty::NUMBER, passes)));
            before.extend(skips_offers.then(|| Term::new(Ty::Nothing, unmade)));
            *term = Term { at: term.at, ..take(term).after(before) };
        }
    }

    /// How many cells a loop goes through: if they are known, hold one piece at most, and it changes nothing and never
    /// stops early.
    fn passes_of_a_sweep(&self, term: &Term) -> Option<i64> {
        let Expr::For { counter: None, over, body, .. } = &term.expr else { return None };
        let bits = over.bits().filter(|_| over.ty == Ty::One(Atom::Cells))?;
        let cells = self.context.items(Value { ty: over.ty, bits });
        let is_flat = |cell: &i64| self.context.spec().geometry.cells[*cell as usize].stack.is_none();
        (cells.iter().all(is_flat) && !self.effects(body).has_any(Effects::CHANGES | Effects::JUMPS))
            .then_some(cells.len() as i64)
    }

    /// Those of `cells` for which a test may come out as wanted. For the others it is sure not to fail.
    fn sift(&self, sweep: &Sweep, cells: &Term, test: &Term, wanted: bool) -> Option<Sifted> {
        let is_cell = |term: &Term| term.expr == Expr::Local(sweep.cell);
        let is_steady = |term: &Term| {
            self.effects(term).is_idle() && reads(term).iter().all(|&(slot, _)| sweep.census.stores[slot] == 0)
        };
        let some = |name, more: &[&Term]| self.call(name, [cells].iter().chain(more).copied().cloned().collect());
        let (cells, is_exact) = match (&test.expr, self.op(test)) {
            (Expr::Builtin(_, test), Some(Op::Not)) => return self.sift(sweep, cells, &test[0], !wanted),
            (Expr::Builtin(_, cell), Some(Op::Occupied(holds))) if is_cell(&cell[0]) => {
                (some(if holds == wanted { "get$occupied" } else { "get$empty" }, &[])?, true)
            }
            (Expr::Builtin(_, args), Some(Op::Contains)) if is_cell(&args[1]) && is_steady(&args[0]) => {
                (some(if wanted { "&" } else { "-" }, &[&args[0]])?, true)
            }
            (Expr::Equal(is_equal, sides), _) => {
                let asks = |side: &Term| matches!(&side.expr, Expr::Builtin(_, it) if it.len() == 1 && is_cell(&it[0]));
                let asked = sides.iter().position(asks)?;
                let other = Some(&sides[1 - asked]).filter(|other| is_steady(other))?;
                match (self.op(&sides[asked])?, other.ty, *is_equal == wanted) {
                    (Op::OwnerOn, Ty::SEAT, true) => (some("of", &[other])?, true),
                    (Op::OwnerOn, Ty::SEAT, false) => (some("-", &[&some("of", &[other])?])?, true),
                    // Asking for the kind of a shuffled piece fails, so each piece must be asked.
                    (Op::KindOn, Ty::KIND, true) => (some("get$occupied", &[])?, false),
                    (Op::KindOn | Op::OwnerOn, _, false) if other.bits() == Some(NONE) => {
                        (some("get$occupied", &[])?, false)
                    }
                    _ => return None,
                }
            }
            // `a && b` and `a || b`.
            (Expr::If(parts), _) => {
                let settled = (1..3).find(|&side| parts[side].bits() == Some((!wanted).into()))?;
                (self.sift(sweep, cells, &parts[0], settled == 2)?.cells, false)
            }
            _ => return None,
        };
        Some(Sifted { cells, is_exact })
    }
}
