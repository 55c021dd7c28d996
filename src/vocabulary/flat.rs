//! Shorter compiled calls for the commonest questions about pieces, in a ruleset that [`Flat`] suits. A call costs more
//! than most of these do, so `it.kind.attack` or `it.neighbours().attack` is one closure.

use std::sync::Arc;

use super::values::Typed;
use super::{Context, Form, Operand, Stop};
use crate::spec::{NONE, Spec, Ty};
use crate::state::{Flat, PieceId, bits};

type C = Context;

/// For a builtin of one argument.
pub trait Shortcut: Fn(Ty, Vec<Operand>) -> Result<Operand, Vec<Operand>> + Send + Sync + 'static {}
impl<F: Fn(Ty, Vec<Operand>) -> Result<Operand, Vec<Operand>> + Send + Sync + 'static> Shortcut for F {}

fn shortcut<F: Fn(Ty, Operand) -> Operand + Send + Sync + 'static>(spec: &Spec, compile: F) -> impl Shortcut + use<F> {
    let suits = Flat::suits(spec);
    move |ty, mut args: Vec<Operand>| args.pop_if(|_| suits).map(|only| compile(ty, only)).ok_or(args)
}

#[inline(always)]
fn flat(c: &C) -> Flat<'_> {
    Flat::of(&c.table.position)
}

#[inline(always)]
fn in_cells(c: &mut C, cells: Option<&Option<u64>>) -> Result<i64, Stop> {
    let Some(Some(cells)) = cells else { return Err(c.bail(())) };
    Ok(flat(c).on(cells & c.table.position.occupied(0)) as i64)
}

pub fn in_zone(spec: &Spec) -> impl Shortcut + use<> {
    let masks: Arc<[_]> =
        spec.zones.iter().map(|zone| zone.mask.first().copied().filter(|_| zone.has_cells())).collect();
    shortcut(spec, move |ty, zone| match (zone.form(), masks.clone()) {
        (Some((Form::Next(first), seat)), masks) => Operand::of_leaf(ty, None, seat, move |c, seat| {
            in_cells(c, masks.get(usize::from(first) + c.next_seat(seat) as usize))
        }),
        (_, masks) => Operand::one(ty, zone, move |c, zone| in_cells(c, masks.get(zone as usize))),
    })
}

#[inline(always)]
fn next_to(c: &C, pieces: u64) -> u64 {
    flat(c).on(c.spec().geometry.touching.narrow(flat(c).cells(pieces)) & c.table.position.occupied(0))
}

pub fn neighbours(spec: &Spec) -> impl Shortcut + use<> {
    shortcut(spec, |ty, pieces| match pieces.form() {
        Some((Form::Single, id)) => {
            Operand::of_leaf(ty, Some(Form::Neighbours), id, |c, id| Ok(next_to(c, 1 << (id & 63)) as i64))
        }
        _ => Operand::one(ty, pieces, |c, pieces| Ok(next_to(c, pieces as u64) as i64)),
    })
}

#[inline(always)]
fn borne_by(c: &C, host: i64) -> u64 {
    let has_any = c.spec().identity.as_ref().is_some_and(|it| c.table.position.size(it.attached) > 0);
    if has_any { flat(c).attached(PieceId(host as u8)) } else { 0 }
}

pub fn attached(spec: &Spec) -> impl Shortcut + use<> {
    shortcut(spec, |ty, host| Operand::formed(ty, Form::Attached, host, |c, host| Ok(borne_by(c, host) as i64)))
}

#[inline(always)]
fn kind_of(c: &mut C, id: i64) -> Result<i64, Stop> {
    flat(c).kind(id as usize).map(Typed::pack).ok_or_else(|| c.bail(()))
}

pub fn kind(spec: &Spec) -> impl Shortcut + use<> {
    shortcut(spec, |ty, id| Operand::formed(ty, Form::KindOf, id, kind_of))
}

pub fn controller(spec: &Spec) -> impl Shortcut + use<> {
    shortcut(spec, |ty, id| Operand::one(ty, id, |c, id| Ok(flat(c).controller(PieceId(id as u8)).pack())))
}

/// A kind's attribute, from its value for each kind.
pub fn attribute(values: Arc<[i64]>) -> impl Shortcut {
    move |ty, args: Vec<Operand>| match (args[0].form(), values.clone()) {
        (Some((Form::KindOf, id)), values) => {
            Ok(Operand::of_leaf(ty, None, id, move |c, id| Ok(values[kind_of(c, id)? as usize])))
        }
        _ => Err(args),
    }
}

#[inline(always)]
fn total(c: &mut C, values: &[i64], pieces: u64) -> Result<i64, Stop> {
    let (flat, mut total) = (flat(c), 0i64);
    for id in bits::ones(pieces) {
        let more = flat.kind(id).and_then(|kind| total.checked_add(*values.get(kind.index())?));
        let Some(more) = more.filter(|&it| it != NONE) else { return Err(c.bail(())) };
        total = more;
    }
    Ok(total)
}

/// The sum of one over some pieces.
pub fn sum(spec: &Spec, values: Arc<[i64]>) -> impl Shortcut + use<> {
    shortcut(spec, move |ty, pieces| match (pieces.form(), values.clone()) {
        (Some((Form::Attached, host)), values) => {
            Operand::of_leaf(ty, None, host, move |c, host| total(c, &values, borne_by(c, host)))
        }
        (Some((Form::Neighbours, id)), values) => {
            Operand::of_leaf(ty, None, id, move |c, id| total(c, &values, next_to(c, 1 << (id & 63))))
        }
        (_, values) => Operand::one(ty, pieces, move |c, pieces| total(c, &values, pieces as u64)),
    })
}
