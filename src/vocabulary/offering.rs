//! Offering moves.

use std::sync::Arc;

use super::builtin::{Op, builtins};
use super::targets::{converted, stands_for};
use super::values::{Cells, Game, Offered, Range, Text};
use super::{Context, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{Action, ActionSpec, Atom, Direction, Domain, Ty, Value, Word};
use crate::state::{Fault, Move, Offer, Offers, bits, fault, past_limit};

type C = Context;
type V = Value;

/// What a hook that offers moves writes to.
#[derive(Clone, Debug, Default)]
pub struct Offering {
    pub offers: Offers,
    /// Kept only while a refusal is being explained.
    pub struck: Option<Vec<Struck>>,
    pub prompt: Option<String>,
    /// Only a few of the moves will be asked about, so `only_if_after` puts its trials off.
    pub puts_off_trials: bool,
}

/// Moves that were offered and then ruled out.
#[derive(Clone, Debug)]
pub struct Struck {
    pub offer: Offer,
    /// It stands for every move that has the offer's last argument in that place.
    pub only_last: bool,
    pub reason: Arc<str>,
    /// In a choice of several: the members that it was narrowed by, and whether they were the ones allowed.
    pub narrowed_by: Option<(Arc<[i64]>, bool)>,
}

pub fn add(vocabulary: &mut Vocabulary, c: &Context) {
    let ready = || {
        let spec = c.table.spec.clone();
        move |ty, args| super::prepared::offer(&spec, ty, args)
    };
    let spec = c.table.spec.clone();
    vocabulary.topic("Offering moves");
    builtins! { vocabulary;
        Offer "g.offer(action, ...)",
            "Makes moves legal. Each argument is one value, or a set, list or range of them; every combination is offered. `none` leaves an optional argument out, and for any other offers nothing.",
            |c: &mut C, _: Game, action| offer(c, action, &[]) => op(Op::Offer) => shortcut(ready());
        Offer "g.offer(action, ...)", "", |c: &mut C, _: Game, action, a: V| offer(c, action, &[a]) => op(Op::Offer) => shortcut(ready());
        Offer "g.offer(action, ...)", "", |c: &mut C, _: Game, action, a: V, b: V| offer(c, action, &[a, b]) => op(Op::Offer) => shortcut(ready());
        Offer "g.offer(action, ...)", "", |c: &mut C, _: Game, action, a: V, b: V, d: V| offer(c, action, &[a, b, d]) => op(Op::Offer) => shortcut(ready());
        Offer "g.offer(action, ...)", "",
            |c: &mut C, _: Game, action, a: V, b: V, d: V, e: V| offer(c, action, &[a, b, d, e]) => op(Op::Offer) => shortcut(ready());
        Offer "g.offer_steps(action, cells, direction)",
            "For an action that takes two cells: offers a step from each of these cells in that direction.",
            offer_steps => shortcut(move |ty, args| super::prepared::steps(&spec, ty, args));
        Offer "g.offered", "All that has been offered so far, to narrow at once.", |c: &mut C, _: Game| Ok(since(c, 0));
        Offer "g.prompt(text)", "Tells the seat to move what is wanted of it.", |c: &mut C, _: Game, text: Text| {
            if c.offering.struck.is_some() {
                c.offering.prompt = Some(c.text(text.0).into());
            }
            Ok(())
        } => op(Op::ForPeople);
    }
    super::narrowing::add(vocabulary);
}

#[inline]
pub fn action_named(c: &C, name: Word) -> Result<Action, Fault> {
    if name.index() >= c.spec().actions.len() {
        fault!("there is no action `{}`", c.text(name); help "declare it under `actions`");
    }
    Ok(Action::at(name.index()))
}

#[inline(always)]
pub fn since(c: &C, start: usize) -> Offered {
    Offered(Range { start: start as i32, end: c.offering.offers.list.len() as i32 })
}

pub fn offer(c: &mut C, name: Word, mut args: &[Value]) -> Result<Offered, Fault> {
    let (id, start) = (action_named(c, name)?, c.offering.offers.list.len());
    let action = c.spec().action(id);
    if action.choice.is_some() {
        return super::choices::offer(c, id, args).map(|()| since(c, start));
    }
    while let [given @ .., Value { ty: Ty::Nothing, .. }] = args
        && given.len() >= action.required
    {
        args = given;
    }
    if args.len() < action.required || args.len() > action.args.len() {
        fault!("this offer does not fit `{}`", action.usage(); help "give one argument for each that the action takes");
    }
    let mut offer = Offer::single(Move { arity: args.len() as u8, ..Move::bare(id) });
    let mut plain = true;
    for (at, (arg, wanted)) in args.iter().zip(&action.args).enumerate() {
        let set = match arg.ty {
            Ty::One(atom) if atom == wanted.atom => {
                offer.base.args[at] = argument(c, id, at, arg.bits)?;
                continue;
            }
            Ty::Nothing => return Ok(since(c, start)),
            Ty::One(set) if set.member() == Some(wanted.atom) => Some(arg.bits as u64),
            Ty::List(Atom::Number) if wanted.atom == Atom::Number => small_numbers(c, arg.bits as u64, &wanted.domain),
            ty if ty == Ty::EmptyList || ty.is_collection() && ty.item() == Some(wanted.atom) => None,
            ty if ty.item().is_some_and(|given| stands_for(given, wanted.atom)) => {
                return offer_converted(c, id, name, args);
            }
            ty => {
                fault!("`{}` takes {} here, not {}", action.usage(), Ty::One(wanted.atom).described(), ty.described())
            }
        };
        plain &= set.is_some() && offer.open.is_none();
        if let Some(set) = set {
            offer = offer.opened(at, set, c.spec());
        }
    }
    if plain {
        c.offering.offers.push(&offer).map(drop)?
    } else {
        expand(c, offer, args, 0)?
    }
    Ok(since(c, start))
}

#[inline(never)]
fn offer_converted(c: &mut C, id: Action, name: Word, args: &[Value]) -> Result<Offered, Fault> {
    let convert = |(at, &arg): (usize, &Value)| converted(c, arg, c.spec().action(id).args[at].atom);
    let args: super::hook::Args = args.iter().enumerate().map(convert).collect();
    offer(c, name, &args)
}

/// A list of numbers as one word of bits, if they fit.
#[inline(always)]
pub fn small_numbers(c: &C, list: u64, domain: &Domain) -> Option<u64> {
    let (mut set, mut all) = (0u64, 0);
    for number in c.scratch.items(list) {
        (set, all) = (set | 1 << (number & 63), all | number);
    }
    let is_allowed = || matches!(domain, Domain::Open) || bits::ones(set).all(|number| domain.allows(number as i64));
    ((0..64).contains(&all) && is_allowed()).then_some(set)
}

#[inline]
pub fn argument(c: &C, action: Action, at: usize, value: i64) -> Result<i32, Fault> {
    let (action, spec) = (c.spec().action(action), c.spec());
    let wanted = &action.args[at];
    match i32::try_from(value) {
        Ok(small) if wanted.domain.allows(value) && (wanted.atom != Atom::Word || is_typable(c, value)) => Ok(small),
        _ => fault!("`{}` cannot be offered with `{}`", action.name, spec.spell(wanted.atom, value);
            help "an argument is one word, or a number of up to nine digits, among those that the action declares"),
    }
}

fn is_typable(c: &C, word: i64) -> bool {
    crate::spec::is_name(c.text(Word::at(word as usize)))
}

/// Makes an offer for each item of the lists, and of every set but the last.
fn expand(c: &mut C, mut offer: Offer, args: &[Value], from: usize) -> Result<(), Fault> {
    let varies = |&at: &usize| args[at].ty.is_collection() && offer.open != Some(at as u8);
    let Some(at) = (from..args.len()).find(varies) else { return c.offering.offers.push(&offer).map(drop) };
    let last = !(at + 1..args.len()).any(|later| varies(&later));
    if last && offer.open.is_none() && args[at].ty == Ty::Range {
        return offer_numbers(c, offer, at, Range::from_bits(args[at].bits).numbers());
    }
    let mut with = |c: &mut C, item| {
        c.spend(1)?;
        offer.base.args[at] = argument(c, offer.base.action, at, item)?;
        if last { c.offering.offers.push(&offer).map(drop) } else { expand(c, offer, args, at + 1) }
    };
    let handle = args[at].bits as u64;
    match args[at].ty {
        Ty::Range => Range::from_bits(args[at].bits).numbers().try_for_each(|item| with(c, item)),
        Ty::One(set) => (0..c.width_of(set)).try_for_each(|index| {
            let word = c.scratch.word(handle, c.width_of(set), index);
            bits::ones(word).try_for_each(|bit| with(c, (index * 64 + bit) as i64))
        }),
        _ => (0..crate::state::Scratch::list_len(handle)).try_for_each(|index| with(c, c.scratch.item(handle, index))),
    }
}

/// Offers a range of numbers 64 at a time.
fn offer_numbers(c: &mut C, offer: Offer, at: usize, numbers: std::ops::Range<i64>) -> Result<(), Fault> {
    if c.spec().action(offer.base.action).args[at].domain != Domain::Open {
        numbers
            .clone()
            .try_for_each(|number| c.spend(1).and_then(|()| argument(c, offer.base.action, at, number)).map(drop))?;
    }
    if numbers.end - numbers.start > limits::OFFERED_MOVES as i64 {
        past_limit!("this range has more numbers than the limit of {} legal moves", limits::OFFERED_MOVES);
    }
    for first in (numbers.start & !63..numbers.end).step_by(64) {
        let span = (numbers.start - first).max(0) as usize..(numbers.end - first) as usize;
        let mut part = offer.opened(at, bits::span_word(&span, 0), c.spec());
        part.base.args[at] = first as i32;
        c.spend(1)?;
        c.offering.offers.push(&part)?;
    }
    Ok(())
}

pub fn is_step(action: &ActionSpec) -> bool {
    action.required <= 2 && matches!(&action.args[..], [a, b, ..] if a.atom == Atom::Cell && b.atom == Atom::Cell)
}

#[inline(never)]
pub fn offer_steps(c: &mut C, _: Game, name: Word, from: Cells, direction: Direction) -> Result<Offered, Fault> {
    let (id, start) = (action_named(c, name)?, c.offering.offers.list.len());
    let action = c.spec().action(id);
    if !is_step(action) {
        fault!("`{}` is not a step from one cell to another", action.usage(); help "declare it with `args: [cell, cell]`");
    }
    let base = Move { arity: 2, ..Move::bare(id) };
    let towards = |c: &mut C, from| c.scratch.shift(from, c.width, &c.table.spec.geometry.way(direction).shifts);
    let mut offer = Offer::single(base).opened(1, 0, c.spec());
    offer.back = direction.opposite();
    if offer.back.is_some() {
        offer.set = towards(c, from.0);
        c.offering.offers.push(&offer)?;
    } else {
        // A link may lead to one cell from several, so each start gets its own offer.
        c.each_cell(from.0, |c, cell| {
            let start = c.scratch.gather(c.width, [cell.index()]);
            (offer.set, offer.base.args[0]) = (towards(c, start), cell.0.into());
            c.offering.offers.push(&offer).map(drop)
        })?;
    }
    Ok(since(c, start))
}
