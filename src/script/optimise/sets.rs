//! Leaving out the unions and intersections that change nothing.

use std::mem::take;

use super::Optimiser;
use crate::script::tree::{Expr, Term};
use crate::vocabulary::Op;

impl Optimiser<'_> {
    /// What `a | b`, `a & b` or `a - b` comes to, if that is known without working it out.
    pub(super) fn joined(&self, op: Op, a: &mut Term, b: &mut Term) -> Option<Term> {
        let is_nothing = |set: &Term| set.bits() == Some(0) && self.is_self_contained(set.ty);
        match op {
            Op::Union | Op::Without if is_nothing(b) => Some(take(a)),
            Op::Union if is_nothing(a) => Some(take(b)),
            Op::Common if self.holds_all(a, b) => Some(take(b)),
            Op::Common if self.holds_all(b, a) => Some(take(a)),
            _ => None,
        }
    }

    /// Whether `part` is sure to lie within `whole`, which can then be left out.
    fn holds_all(&self, whole: &Term, part: &Term) -> bool {
        let area = match (&part.expr, self.op(part)) {
            (Expr::Builtin(_, args), Some(Op::Area)) => &args[0],
            _ => part,
        };
        let is_within = match (&whole.expr, self.op(whole)) {
            (Expr::Builtin(_, zone), Some(Op::CellsOf)) => zone[0] == *area,
            (Expr::Constant(all), _) if whole.ty == area.ty => area.bits().is_some_and(|bits| {
                let (width, all, bits) =
                    (whole.ty.item().map_or(1, |it| self.context.width_of(it)), *all as u64, bits as u64);
                let words = |set| self.context.scratch.words(set, width);
                words(&bits).iter().zip(words(&all)).all(|(some, all)| some & !all == 0)
            }),
            _ => whole == area,
        };
        is_within && self.effects(whole).is_idle()
    }
}
