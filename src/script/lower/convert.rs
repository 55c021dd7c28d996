//! A value as the type that its use calls for.

use super::Lowering;
use crate::spec::{Atom, NONE, Ty};
use crate::vocabulary::{Coercion, Context, Form, Operand, value};

impl Lowering<'_> {
    pub(super) fn convert(&self, ty: Ty, coercion: Coercion, value: Operand) -> Operand {
        let cells = self.spec.geometry.cells.len() % 64;
        match coercion {
            // Cells are the first of the targets.
            Coercion::Aim(Ty::One(Atom::Cells)) if self.is_narrow(ty) => return value.typed(ty),
            Coercion::Stand(given, _) if given.item() == Some(Atom::Cell) && self.is_narrow(ty) => {
                return value.typed(ty);
            }
            Coercion::Aim(Ty::One(Atom::Seats)) | Coercion::Stand(Ty::One(Atom::Seats), _) if self.is_narrow(ty) => {
                return Operand::one(ty, value, move |_, seats| Ok(seats << cells));
            }
            Coercion::Aim(Ty::SEAT) if self.is_narrow(ty) => {
                return Operand::one(ty, value, move |_, seat| Ok(1 << cells << (seat & 63)));
            }
            Coercion::Aim(Ty::One(Atom::Pieces)) | Coercion::Stand(Ty::One(Atom::Pieces), _) if self.is_narrow(ty) => {
                return Operand::one(ty, value, |c, pieces| Ok(c.cells_under(pieces)));
            }
            Coercion::Listed => return Operand::one(ty, value, Context::listed),
            Coercion::Stand(Ty::PIECE, _) => return Operand::one(ty, value, |c, piece| Ok(c.cell_under(piece))),
            Coercion::Single(set) if !matches!(value.ty, Ty::Optional(_)) && self.spec.width(set) == 1 => {
                return Operand::formed(ty, Form::Single, value, |_, member| Ok(1 << (member & 63)));
            }
            _ => {}
        }
        // A set's bits may look like none.
        if value.ty.is_collection() || matches!(coercion, Coercion::Stand(..)) {
            return Operand::code(ty, move |c| {
                value.run(c).and_then(|bits| coercion.apply(c, bits).map_err(|it| c.bail(it)))
            });
        }
        let present = |c: &mut Context, bits| if bits == NONE { Err(c.bail(())) } else { Ok(bits) };
        match coercion {
            Coercion::Present(_) => Operand::one(ty, value, present),
            Coercion::Single(set) if self.spec.width(set) == 1 => {
                Operand::one(ty, value, move |c, bits| Ok(1 << (present(c, bits)? & 63)))
            }
            _ => Operand::code(ty, move |c| {
                let bits = value!(value, c);
                present(c, bits).and_then(|bits| coercion.apply(c, bits).map_err(|fault| c.bail(fault)))
            }),
        }
    }
}
