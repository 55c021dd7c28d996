//! Builtins for the zones, vars, dice and lots that a ruleset declares.

use super::body::Lean;
use super::values::{Game, Typed};
use super::{Context, Mark, Op, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{Atom, Domain, NONE, Seat, Spec, Ty, Value, VarSpec, Zone};
use crate::state::{Fault, Table, fault, past_limit};

type C = Context;

/// `g` or a seat: what a zone or a var belongs to.
trait Holder: Typed {
    const GET: &str;
    const SET: &str;
    fn seat(self) -> Option<Seat>;
}

impl Holder for Game {
    const GET: &str = "g.VAR";
    const SET: &str = "g.VAR = value";
    #[inline]
    fn seat(self) -> Option<Seat> {
        None
    }
}

impl Holder for Seat {
    const GET: &str = "seat.VAR";
    const SET: &str = "seat.VAR = value";
    #[inline]
    fn seat(self) -> Option<Seat> {
        Some(self)
    }
}

pub fn add(vocabulary: &mut Vocabulary, c: &Context) {
    let spec = c.spec();
    vocabulary.topic("Names from the YAML");
    for first in spec.zone_ids().filter(|&zone| spec.zone(zone).seat.is_none_or(|seat| seat == Seat(0))) {
        vocabulary.declare("zones", &spec.zone(first).name);
        if spec.zone(first).seat.is_none() {
            vocabulary.add(Mark::Fixed, "g.ZONE", "A shared zone.", move |_: &mut C, _: Game| Ok(first));
        } else {
            let own = move |_: &mut C, seat: Seat| Ok(Zone::at(first.index() + seat.index()));
            vocabulary
                .add(Mark::Fixed, "seat.ZONE", "A seat's own zone.", own)
                .op(Op::OwnZone)
                .sure()
                .shortcut(move |ty, mut args| args.pop().map(|seat| seat.plus(ty, first.0.into())).ok_or(args));
        }
    }
    for (index, var) in spec.vars.iter().enumerate() {
        vocabulary.declare("vars", &var.name);
        if var.per_seat { access::<Seat>(vocabulary, index, var) } else { access::<Game>(vocabulary, index, var) }
    }
    for (index, lot) in spec.lots.iter().enumerate() {
        let (section, atom) = match lot.atom {
            _ if lot.is_open() => ("lots", Atom::OpenLot),
            Atom::Number => ("dice", Atom::Die),
            Atom::Seat => ("lots", Atom::SeatLot),
            _ => ("lots", Atom::WordLot),
        };
        vocabulary.declare(section, &lot.name);
        let builtin = vocabulary.add(Mark::Fixed, "g.LOT", "A die or a lot.", move |_: &mut C, _: Game| Ok(index));
        builtin.typed(&[Ty::GAME], Ty::One(atom));
    }
}

fn access<H: Holder>(vocabulary: &mut Vocabulary, index: usize, var: &VarSpec) {
    const READ: &str = "A var: shared, or the seat's own.";
    const WRITE: &str = "Sets it; `+=` and the like work too.";
    let (ty, first) = (var.ty, var.slots(None).start);
    let slot = move |holder: H| first + holder.seat().map_or(0, Seat::index);
    // A set of one word is its own handle.
    let is_one_word = var.slots(None).len() == 1 && !matches!(ty, Ty::List(_));
    let get = if !is_one_word {
        vocabulary.add(Mark::Pure, H::GET, READ, move |c: &mut C, holder: H| {
            let slots = &c.table.position.vars[c.table.spec.vars[index].slots(holder.seat())];
            Ok(match ty {
                Ty::List(_) => c.scratch.list(slots[1..][..slots[0] as usize].iter().copied()),
                _ => c.scratch.build(slots.len(), |at| slots[at] as u64),
            } as i64)
        })
    } else {
        vocabulary.add(Mark::Pure, H::GET, READ, move |c: &mut C, holder: H| Ok(c.table.position.vars[slot(holder)]))
    };
    get.typed(&[H::TY], ty)
        .sure()
        .shortcut(move |ty, args| args[0].as_slot(ty, first).filter(|_| is_one_word).ok_or(args));
    let set = match (ty, &var.domain) {
        (Ty::One(set), Domain::Open) if set.member().is_some() && !is_one_word => {
            vocabulary.add(Mark::Effect, H::SET, WRITE, move |c: &mut C, holder: H, set: i64| {
                let slots = &mut c.table.position.vars[c.table.spec.vars[index].slots(holder.seat())];
                let width = slots.len();
                for (at, slot) in slots.iter_mut().enumerate() {
                    *slot = c.scratch.word(set as u64, width, at) as i64;
                }
                Ok(())
            })
        }
        (Ty::One(_) | Ty::Optional(_), Domain::Open) => {
            let set = move |c: &mut C, holder: H, value: i64| {
                c.table.position.vars[slot(holder)] = value;
                Ok(())
            };
            vocabulary.add(Mark::Effect, H::SET, WRITE, Lean(set))
        }
        _ if !ty.is_collection() => {
            vocabulary.add(Mark::Effect, H::SET, WRITE, move |c: &mut C, holder: H, value: i64| {
                allow(c.spec(), &c.spec().vars[index], &[value]).map(|()| c.table.position.vars[slot(holder)] = value)
            })
        }
        _ => vocabulary.add(Mark::Effect, H::SET, WRITE, move |c: &mut C, holder: H, bits: i64| {
            let items = c.items(Value { ty, bits });
            assign(&mut c.table, index, holder.seat(), &items)
        }),
    };
    set.typed(&[H::TY, ty], Ty::Nothing);
    if !ty.is_collection() {
        set.needs(super::preconditions::argument(1, move |spec, value| allow(spec, &spec.vars[index], &[value])));
    }
}

/// Sets a var to a value, or to the items of a list or set, if its declaration allows them.
pub fn assign(table: &mut Table, index: usize, seat: Option<Seat>, items: &[i64]) -> Result<(), Fault> {
    let var = &table.spec.vars[index];
    allow(&table.spec, var, items)?;
    table.position.set_var(var, seat, items);
    Ok(())
}

#[inline]
pub fn allow(spec: &Spec, var: &VarSpec, items: &[i64]) -> Result<(), Fault> {
    let atom = var.ty.item().unwrap_or(Atom::Number);
    if let Some(&item) = items.iter().find(|&&item| item != NONE && !var.domain.allows(item)) {
        let allowed = spec.describe_domain(atom, &var.domain);
        fault!("`{}` cannot be {}", var.name, spec.spell(atom, item); help "it is declared as {allowed}");
    }
    if matches!(var.ty, Ty::List(_)) && items.len() > limits::VAR_ITEMS {
        past_limit!("`{}` would hold more than the limit of {} items", var.name, limits::VAR_ITEMS);
    }
    Ok(())
}
