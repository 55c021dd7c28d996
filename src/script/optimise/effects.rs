//! What running a term may do, besides giving its value.

use super::Optimiser;
use crate::script::bulk::ITEMS_A_STEP;
use crate::script::tree::{Expr, Note, Term};
use crate::spec::{Atom, Form, Ty, Zone, ZoneSpec};
use crate::state::Scratch;
use crate::vocabulary::{Builtin, Coercion, Mark, Op, Sure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    pub const NONE: Self = Self(0);
    /// It reads the position.
    pub const READS: Self = Self(1);
    pub const READS_ME: Self = Self(1 << 1);
    /// It changes the position, or uses chance.
    pub const CHANGES: Self = Self(1 << 2);
    /// It makes, narrows or counts offers.
    pub const OFFERS: Self = Self(1 << 3);
    /// It may fail, or take many steps.
    pub const MAY_FAIL: Self = Self(1 << 4);
    /// It sets a variable of its function, or jumps.
    pub const STEERS: Self = Self(1 << 5);
    /// While it runs, a function that is running already may be called again.
    pub const REENTERS: Self = Self(1 << 6);
    /// It may not run to its end. Such a term steers too.
    pub const JUMPS: Self = Self(1 << 7);
    /// With none of these, a term only works out a value.
    pub const ACTS: Self = Self(Self::CHANGES.0 | Self::OFFERS.0 | Self::STEERS.0);

    pub const fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    /// Whether it can be left out or run early, with no difference.
    pub fn is_idle(self) -> bool {
        !self.has_any(Self::ACTS | Self::MAY_FAIL)
    }

    const fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }
}

impl std::ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Optimiser<'_> {
    pub(super) fn effects(&self, term: &Term) -> Effects {
        term.parts().fold(self.own_effects(term), |all, part| all | self.effects(part))
    }

    /// Without those of its parts.
    pub(super) fn own_effects(&self, term: &Term) -> Effects {
        match &term.expr {
            // rhai is charged for each mention of a long list.
            Expr::Constant(bits) => Effects::MAY_FAIL
                .when(matches!(term.ty, Ty::List(_)) && Scratch::list_len(*bits as u64) >= ITEMS_A_STEP),
            Expr::Local(_) => Effects::MAY_FAIL.when(matches!(term.ty, Ty::List(_))),
            Expr::Builtin(builtin, args) => self.of_builtin(&self.vocabulary.builtins[*builtin], &args[0]),
            Expr::Convert(coercion, value) => {
                let is_sure = matches!(
                    (coercion, value.ty),
                    (Coercion::Same | Coercion::Stand(..), _) | (Coercion::Single(_) | Coercion::Aim(_), Ty::One(_))
                );
                Effects::MAY_FAIL.when(!is_sure) | Effects::READS.when(value.ty.item() == Some(Atom::Piece))
            }
            Expr::Call(callee, _) => {
                Effects(self.routines[callee].effects.0 & !(Effects::STEERS | Effects::JUMPS).0) | Effects::MAY_FAIL
            }
            Expr::Recur(..) => Effects(u16::MAX),
            Expr::Store(..) => Effects::STEERS,
            Expr::Break | Expr::Continue | Expr::Return(_) => Effects::STEERS | Effects::JUMPS,
            Expr::While { .. } | Expr::For { .. } => Effects::STEERS | Effects::MAY_FAIL,
            Expr::Unmade(_) => Effects::OFFERS | Effects::MAY_FAIL,
            Expr::Bail | Expr::Charge(_) | Expr::Cases(_) | Expr::Kept(..) | Expr::Table(..) => Effects::MAY_FAIL,
            Expr::Equal(..) | Expr::If(_) | Expr::Coalesce(_) | Expr::Block(_) | Expr::List(_) => Effects::NONE,
        }
    }

    fn of_builtin(&self, builtin: &Builtin, first: &Term) -> Effects {
        let is_sure = match builtin.sure {
            Sure::Never => false,
            Sure::Always => true,
            Sure::OfHeap => self.zone_like(first).is_some_and(|zone| zone.form == Form::Heap),
            Sure::OfCells => self.zone_like(first).is_some_and(ZoneSpec::has_cells),
        };
        let own = match builtin.mark {
            _ if builtin.op == Some(Op::Me) => Effects::READS_ME,
            Mark::Fixed => Effects::NONE,
            Mark::Pure => Effects::READS,
            Mark::Offer => Effects::OFFERS,
            Mark::Effect | Mark::Report | Mark::Guess => Effects::CHANGES,
        };
        own | Effects::MAY_FAIL.when(!is_sure) | Effects::REENTERS.when(builtin.calls_back)
    }

    /// The zone that a term gives, or another seat's zone of that name.
    fn zone_like(&self, term: &Term) -> Option<&ZoneSpec> {
        let zone = if let Note::Own(zone) = term.note { zone } else { Zone::at(term.bits()? as usize) };
        self.context.spec().zones.get(zone.index())
    }

    /// About how many small builtins take as long as the term.
    pub(super) fn weight(&self, term: &Term) -> usize {
        let own = match &term.expr {
            Expr::Table(..) | Expr::Kept(..) => return 2,
            _ if self.is_leaf(term) => 0,
            Expr::Builtin(builtin, _) => {
                let builtin = &self.vocabulary.builtins[*builtin];
                if builtin.sure == Sure::Never && !builtin.native { 3 } else { 1 }
            }
            Expr::Call(..) => 8,
            _ => 1,
        };
        own + term.parts().map(|part| self.weight(part)).sum::<usize>()
    }
}
