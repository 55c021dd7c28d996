//! Offers whose form is checked once, at load: single values and up to two sets, of the very types that the action takes.

use super::offering::{self, since, small_numbers};
use super::values::{Cells, Game, Typed};
use super::{Context, Operand, Stop, value};
use crate::spec::{Action, ActionSpec, Atom, Direction, NONE, Spec, Ty, Value, Word};
use crate::state::{Move, Offer, bits};

/// Whether an offer with arguments of these types is prepared.
pub fn is_prepared(action: &ActionSpec, types: &[Ty]) -> bool {
    let fits = |(at, &ty): (usize, &Ty)| {
        let atom = action.args[at].atom;
        // None offers nothing, unless the argument can be left out.
        let may_be_none = ty == Ty::Optional(atom) && at < action.required && atom.set().is_some();
        ty == Ty::One(atom) || may_be_none || atom.set().map(Ty::One) == Some(ty)
    };
    action.choice.is_none()
        && (action.required..=action.args.len()).contains(&types.len())
        && types.iter().enumerate().all(fits)
        && types.iter().filter(|ty| ty.is_collection()).count() <= 2
}

/// An argument that is worked out in play, and its place in the move.
struct Argument {
    at: usize,
    value: Operand,
    /// It is a number or a word, which not every one will do for.
    is_checked: bool,
}

fn action_named<'s>(spec: &'s Spec, word: &Operand) -> Option<(Action, &'s ActionSpec)> {
    let index = word.as_constant()? as usize;
    Some((Action::at(index), spec.actions.get(index)?))
}

pub fn offer(spec: &Spec, ty: Ty, mut args: Vec<Operand>) -> Result<Operand, Vec<Operand>> {
    let Some((id, action)) = action_named(spec, &args[1]) else { return Err(args) };
    let types: Vec<Ty> = args[2..].iter().map(|arg| arg.ty).collect();
    let mut offer = Offer::single(Move { arity: types.len() as u8, ..Move::bare(id) });
    if types == [Ty::List(Atom::Number)] && is_prepared(action, &[Ty::NUMBER]) {
        return Ok(numbers(spec, ty, offer.opened(0, 0, spec), args.swap_remove(2)));
    }
    if !is_prepared(action, &types) {
        return Err(args);
    }
    let open = types.iter().rposition(|ty| ty.is_collection());
    offer = open.map_or(offer, |at| offer.opened(at, 0, spec));
    let is_checked = |at: usize| action.args[at].atom.set().is_none();
    let mut args: Vec<Argument> =
        args.drain(2..).enumerate().map(|(at, value)| Argument { at, value, is_checked: is_checked(at) }).collect();
    let is_plain = |arg: &Argument| !arg.is_checked && matches!(arg.value.ty, Ty::One(atom) if atom.member().is_none());
    let set = |args: &mut Vec<Argument>| args.pop().map_or(Operand::constant(Ty::Any, 1), |arg| arg.value);
    Ok(match (&args[..], open) {
        ([], _) => Operand::code(ty, move |c| add(c, &offer, &[], 1)),
        ([_], Some(0)) => {
            let set = set(&mut args);
            Operand::code(ty, move |c| {
                let set = value!(set, c);
                add(c, &offer, &[], set as u64)
            })
        }
        ([only], None) if is_plain(only) => Operand::one(ty, set(&mut args), move |c, only| add(c, &offer, &[only], 1)),
        ([first, second], None) if is_plain(first) && is_plain(second) => {
            let (second, first) = (set(&mut args), set(&mut args));
            Operand::pair(ty, [first, second], move |c, first, second| add(c, &offer, &[first, second], 1))
        }
        ([first, _], Some(1)) if is_plain(first) => {
            let (set, first) = (set(&mut args), set(&mut args));
            Operand::pair(ty, [first, set], move |c, first, set| add(c, &offer, &[first], set as u64))
        }
        _ => Operand::code(ty, move |c| any(c, offer, &args)),
    })
}

/// Makes an offer with this set and these first arguments, unless that is empty.
#[inline(always)]
fn add(c: &mut Context, offer: &Offer, first: &[i64], set: u64) -> Result<i64, Stop> {
    let offers = &mut c.offering.offers;
    let start = offers.list.len();
    let done = if offer.width == 1 && set == 0 {
        offers.leave_unmade(1)
    } else {
        offers.push(offer).map(|offer| {
            offer.set = set;
            (0..first.len()).for_each(|at| offer.base.args[at] = first[at] as i32);
        })
    };
    done.map(|()| since(c, start).pack()).map_err(|fault| c.bail(fault))
}

fn any(c: &mut Context, mut offer: Offer, args: &[Argument]) -> Result<i64, Stop> {
    let (mut outer, mut is_whole) = (None, true);
    for arg in args {
        let (at, bits) = (arg.at % offer.base.args.len(), value!(arg.value, c));
        match arg.value.ty {
            _ if offer.open == Some(at as u8) => offer.set = bits as u64,
            Ty::One(set) if set.member().is_some() => outer = Some((at, bits as u64, c.width_of(set))),
            _ if arg.is_checked => {
                offer.base.args[at] = offering::argument(c, offer.base.action, at, bits).map_err(|it| c.bail(it))?
            }
            _ => (offer.base.args[at], is_whole) = (bits as i32, is_whole && bits != NONE),
        }
    }
    let start = c.offering.offers.list.len();
    match outer.filter(|_| is_whole) {
        None if is_whole => return add(c, &offer, &[], offer.set),
        None => {}
        Some((at, set, width)) => {
            for index in 0..width {
                for bit in bits::ones(c.scratch.word(set, width, index)) {
                    offer.base.args[at] = (64 * index + bit) as i32;
                    c.spend(1).map_err(|it| c.bail(it))?;
                    add(c, &offer, &[], offer.set)?;
                }
            }
        }
    }
    Ok(since(c, start).pack())
}

/// A list of numbers, which nearly always fit one word of bits.
fn numbers(spec: &Spec, ty: Ty, offer: Offer, list: Operand) -> Operand {
    let domain = spec.action(offer.base.action).args[0].domain.clone();
    Operand::code(ty, move |c| {
        let bits = value!(list, c);
        if let Some(set) = small_numbers(c, bits as u64, &domain) {
            return add(c, &offer, &[], set);
        }
        let offered = offering::offer(c, Word::at(offer.base.action.index()), &[Value { ty: list.ty, bits }]);
        offered.map(Typed::pack).map_err(|fault| c.bail(fault))
    })
}

/// `offer_steps` on a board whose directions are strides.
pub fn steps(spec: &Spec, ty: Ty, mut args: Vec<Operand>) -> Result<Operand, Vec<Operand>> {
    let id = action_named(spec, &args[1]).filter(|(_, action)| offering::is_step(action)).map(|(id, _)| id);
    let Some((id, strides)) = id.zip(spec.geometry.strides) else { return Err(args) };
    let offer = Offer::single(Move { arity: 2, ..Move::bare(id) }).opened(1, 0, spec);
    let (direction, from) = (args.swap_remove(3), args.swap_remove(2));
    Ok(Operand::pair(ty, [from, direction], move |c, from, direction| match strides.get(direction as usize) {
        Some(stride) => {
            let mut offer = offer;
            offer.back = Direction(direction as u8 % 8).opposite();
            add(c, &offer, &[], stride.from(from as u64))
        }
        None => offering::offer_steps(c, Game, Word::at(id.index()), Cells(from as u64), Direction(direction as u8))
            .map(Typed::pack)
            .map_err(|fault| c.bail(fault)),
    }))
}
