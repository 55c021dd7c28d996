//! Narrowing offers, with the reasons that a refusal will give.

use super::builtin::{Op, builtins};
use super::offering::{Struck, action_named};
use super::targets::{converted, stands_for};
use super::values::{Game, Offered, Range, Text};
use super::{Context, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{ActionSpec, Atom, Ty, Value, Word};
use crate::state::{Fault, Move, Offer, bits, fault};

type C = Context;
type V = Value;

pub fn add(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Offer "offer.only(allowed, reason)",
            "Keeps the moves whose last argument of that type is in `allowed`; with `true` or `false`, all or none; `none` allows nothing. The others are refused with `reason`, which may be backtick text.",
            |c: &mut C, offers, allowed: V, reason| narrow(c, offers, allowed, true, reason) => op(Op::Only);
        Offer "offer.except(barred, reason)", "The opposite of `only`.",
            |c: &mut C, offers, barred: V, reason| narrow(c, offers, barred, false, reason) => op(Op::Except);
        Offer "offer.if_possible(allowed, reason)", "Like `only`, unless that would leave no move: following suit.",
            if_possible => calling_back();
        Offer "g.refuse(action, values, reason)",
            "Gives the reason for refusing moves that were never offered, where the first argument of that type is among `values`.", refuse => op(Op::ForPeople);
        Offer "offer.count", "How many moves are left in it.", count => calling_back();
        Offer "offer.is_empty", "Whether none are.", |c: &mut C, offers| Ok(count(c, offers)? == 0) => calling_back();
        Offer "offer.choosing(number, reason)", "Where an argument is a choice of several: keeps the moves that choose so many. A range will do too.",
            |c: &mut C, offers, count: i64, reason| choosing(c, offers, count..count.saturating_add(1), reason) => op(Op::Choosing);
        Offer "offer.choosing(number, reason)", "", |c: &mut C, offers, counts: Range, reason| choosing(c, offers, counts.numbers(), reason) => op(Op::Choosing);
    }
}

impl Context {
    /// Keeps a reason, if reasons are wanted and there is room. Offers that follow each other share its text.
    fn explain(&mut self, offer: Offer, only_last: bool, reason: Text) {
        let Some(all) = self.offering.struck.as_ref().filter(|all| all.len() < limits::REASONS) else { return };
        let text = self.text(reason.0);
        let text = &text[..text.floor_char_boundary(limits::REASON_BYTES)];
        let reason =
            all.last().filter(|last| *last.reason == *text).map_or_else(|| text.into(), |it| it.reason.clone());
        self.offering.struck.get_or_insert_default().push(Struck { offer, only_last, reason, narrowed_by: None });
    }
}

#[inline]
pub fn places(c: &C, offers: Offered) -> std::ops::Range<usize> {
    let end = c.offering.offers.list.len().min(offers.0.end as usize);
    end.min(offers.0.start as usize)..end
}

/// The last of a move's arguments that has this type; else the last of its action's that such values can stand for.
pub fn narrowed_argument(action: &ActionSpec, arity: usize, ty: Ty) -> Option<usize> {
    let given = ty.item()?;
    let is_exact = |at: &usize| action.args[*at].atom == given;
    let chosen = || action.choice.filter(is_exact);
    let converted = || action.args.iter().rposition(|arg| stands_for(given, arg.atom));
    (0..arity).rfind(is_exact).or_else(chosen).or_else(converted)
}

/// The part of an offer's set that is, or is not, among `values`. An offer that is empty fits any, since compiled
/// code does not make it at all.
#[inline(always)]
fn part(c: &mut C, offer: &Offer, values: Value, inside: bool) -> Result<u64, Fault> {
    let (width, flip) = (usize::from(offer.width), if inside { 0 } else { u64::MAX });
    match values.ty {
        Ty::One(set) if offer.narrowed_by == Some(set) => {
            Ok(c.scratch.zip(offer.set, values.bits as u64, width, |offered, set| offered & (set ^ flip)))
        }
        Ty::BOOLEAN if width == 1 => Ok(offer.set & ((values.bits as u64).wrapping_neg() ^ flip)),
        _ if c.scratch.is_empty(offer.set, width) => Ok(offer.set),
        _ => part_by_argument(c, offer, values, inside),
    }
}

#[inline(never)]
fn part_by_argument(c: &mut C, offer: &Offer, values: Value, inside: bool) -> Result<u64, Fault> {
    let width = usize::from(offer.width);
    let whole = |c: &mut C, keep: bool| if keep { offer.set } else { c.scratch.build(width, |_| 0) };
    if values.ty == Ty::BOOLEAN {
        return Ok(whole(c, (values.bits != 0) == inside));
    }
    let (action, arity) = (c.spec().action(offer.base.action), usize::from(offer.base.arity));
    let Some(at) = narrowed_argument(action, arity, values.ty) else {
        if matches!(values.ty, Ty::EmptyList | Ty::Nothing) {
            return Ok(whole(c, !inside));
        }
        fault!("these moves cannot be narrowed by {}", values.ty.described();
            help "give a set of something that the action takes, or a condition that is true or false");
    };
    // Every member of a choice must pass.
    let (atom, narrowed) = (
        action.args[at].atom,
        action.choice.filter(|&first| at >= first).map_or(at..arity.min(at + 1), |first| first..arity),
    );
    let values = converted(c, values, atom);
    let has = |c: &C, value: i64| match values.ty {
        Ty::Range => Range::from_bits(values.bits).numbers().contains(&value),
        Ty::List(_) => c.scratch.items(values.bits as u64).any(|item| item == value),
        Ty::One(set) if set.member().is_some() => {
            bits::contains(c.scratch.words(&(values.bits as u64), c.width_of(set)), value as usize)
        }
        _ => values.bits == value,
    };
    let open = offer.open.map(usize::from).filter(|open| narrowed.contains(open));
    let others_pass = narrowed.filter(|&at| Some(at) != open).all(|at| has(c, offer.base.args[at].into()) == inside);
    let Some(at) = open.filter(|_| others_pass) else { return Ok(whole(c, others_pass)) };
    let set = match values.ty {
        Ty::One(set) if set.member().is_some() => values.bits as u64,
        Ty::Nothing => c.scratch.build(width, |_| 0),
        _ if atom == Atom::Number => {
            let first = i64::from(offer.base.args[at]);
            bits::ones(offer.set).filter(|&bit| has(c, first + bit as i64)).fold(0, |set, bit| set | 1 << bit)
        }
        _ => {
            let members = c.items(values);
            c.scratch.gather(width, members.into_iter().map(|member| member as usize))
        }
    };
    let flip = if inside { 0 } else { u64::MAX };
    Ok(c.scratch.zip(offer.set, set, width, |offered, set| offered & (set ^ flip)))
}

#[inline(always)]
fn narrow(c: &mut C, offers: Offered, values: Value, inside: bool, reason: Text) -> Result<Offered, Fault> {
    // Nearly always it is one offer, of one word, narrowed by a condition or by a set for its open argument.
    let flip = if inside { 0 } else { u64::MAX };
    match (c.offering.offers.list.get_mut(offers.0.start as usize..offers.0.end as usize), values.ty) {
        _ if c.offering.struck.is_some() => {}
        (Some([]), _) => return Ok(offers),
        (Some([offer]), Ty::One(atom))
            if offer.width == 1 && (atom == Atom::Boolean || offer.narrowed_by == Some(atom)) =>
        {
            offer.set &= flip ^ if atom == Atom::Boolean { values.bits.wrapping_neg() } else { values.bits } as u64;
            return Ok(offers);
        }
        _ => {}
    }
    narrow_each(c, offers, values, inside, reason)
}

#[inline(never)]
fn narrow_each(c: &mut C, offers: Offered, values: Value, inside: bool, reason: Text) -> Result<Offered, Fault> {
    let places = places(c, offers);
    let items = if matches!(values.ty, Ty::List(_)) { crate::state::Scratch::list_len(values.bits as u64) } else { 0 };
    c.spend(places.len() * (1 + items / 64))?;
    let known = c.offering.struck.as_ref().map(Vec::len);
    for at in places {
        let offer = c.offering.offers.list[at];
        let kept = part(c, &offer, values, inside)?;
        cut(c, at, kept, reason);
    }
    if c.offering.struck.as_ref().map(Vec::len) != known {
        blame(c, known.unwrap_or_default(), values, inside);
    }
    Ok(offers)
}

/// Lets the reasons from `first` on name just the members of a choice that failed.
#[cold]
fn blame(c: &mut C, first: usize, values: Value, inside: bool) {
    let (spec, mut struck) = (c.table.spec.clone(), c.offering.struck.take().unwrap_or_default());
    let action = spec.action(struck[first].offer.base.action);
    if let Some(atom) = action.choice.map(|at| action.args[at].atom) {
        let values = converted(c, values, atom);
        let members =
            (values.ty.item() == Some(atom) && values.ty != Ty::Range).then(|| (c.items(values)[..].into(), inside));
        struck[first..].iter_mut().for_each(|it| it.narrowed_by.clone_from(&members));
    }
    c.offering.struck = Some(struck);
}

/// Leaves an offer only this part of its set.
#[inline]
pub fn cut(c: &mut C, at: usize, kept: u64, reason: Text) {
    if c.offering.struck.is_some() {
        strike(c, c.offering.offers.list[at], kept, reason);
    }
    c.offering.offers.list[at].set = kept;
}

#[cold]
fn strike(c: &mut C, mut offer: Offer, kept: u64, reason: Text) {
    offer.set = c.scratch.zip(offer.set, kept, offer.width.into(), |offered, kept| offered & !kept);
    if !c.scratch.is_empty(offer.set, offer.width.into()) {
        c.explain(offer, false, reason);
    }
}

/// It only explains: what is legal is still what was offered.
#[inline]
fn refuse(c: &mut C, _: Game, name: Word, values: Value, reason: Text) -> Result<(), Fault> {
    let action = action_named(c, name)?;
    let (args, Some(given)) = (&c.spec().action(action).args, values.ty.item()) else { return Ok(()) };
    let exact = args.iter().position(|arg| arg.atom == given);
    let Some(at) = exact.or_else(|| args.iter().position(|arg| stands_for(given, arg.atom))) else { return Ok(()) };
    let atom = args[at].atom;
    if c.offering.struck.is_some() {
        let values = converted(c, values, atom);
        for item in c.items(values).into_iter().filter_map(|item| i32::try_from(item).ok()) {
            let mut base = Move { arity: at as u8 + 1, ..Move::bare(action) };
            base.args[at] = item;
            c.explain(Offer::single(base), true, reason);
        }
    }
    Ok(())
}

#[inline]
fn if_possible(c: &mut C, offers: Offered, allowed: Value, reason: Text) -> Result<Offered, Fault> {
    c.hold_trials(places(c, offers))?;
    for at in places(c, offers) {
        c.spend(1)?;
        let offer = c.offering.offers.list[at];
        let kept = part(c, &offer, allowed, true)?;
        if !c.scratch.is_empty(kept, offer.width.into()) {
            return narrow(c, offers, allowed, true, reason);
        }
    }
    Ok(offers)
}

#[inline]
fn count(c: &mut C, offers: Offered) -> Result<usize, Fault> {
    c.hold_trials(places(c, offers))?;
    Ok(c.offering.offers.list[places(c, offers)].iter().map(|it| c.scratch.count(it.set, it.width.into())).sum())
}

fn choosing(c: &mut C, offers: Offered, counts: std::ops::Range<i64>, reason: Text) -> Result<Offered, Fault> {
    for at in places(c, offers) {
        c.spend(1)?;
        let Offer { base, width, set, .. } = c.offering.offers.list[at];
        if c.scratch.is_empty(set, width.into()) {
            continue;
        }
        let Some(first) = c.spec().action(base.action).choice else {
            fault!("`{}` has no choice of several", c.spec().action(base.action).usage(); help "declare one, as in `args: [up to 3 kinds]`");
        };
        if !counts.contains(&(i64::from(base.arity) - first as i64)) {
            let nothing = c.scratch.build(width.into(), |_| 0);
            cut(c, at, nothing, reason);
        }
    }
    Ok(offers)
}
