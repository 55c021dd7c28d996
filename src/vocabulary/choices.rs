//! Offering a choice of several, in no order. Its members are kept from the lowest, so that each choice is one move.

use smallvec::SmallVec;

use super::Context;
use super::offering::argument;
use super::targets::converted;
use crate::spec::{Action, Atom, Ty, Value, Zone};
use crate::state::{Fault, Move, Offer, fault};

type C = Context;

/// Members from the lowest, each with how often it may be chosen.
type Pool = SmallVec<[(i64, usize); 32]>;

pub fn offer(c: &mut C, id: Action, args: &[Value]) -> Result<(), Fault> {
    let action = c.spec().action(id);
    let first = action.choice.unwrap_or_default();
    if !(first..=first + 1).contains(&args.len()) {
        fault!("this offer does not fit `{}`", action.usage(); help "give one argument for the whole choice: a set, a zone or a list");
    }
    extend(c, Move::bare(id), args, first)
}

/// Goes through every value of the arguments before the choice.
fn extend(c: &mut C, made: Move, args: &[Value], first: usize) -> Result<(), Fault> {
    let (at, action) = (usize::from(made.arity), c.spec().action(made.action));
    let atom = action.args[at].atom;
    let given = converted(c, args.get(at).copied().unwrap_or(Value::NOTHING), atom);
    let is_zone = at == first && given.ty == Ty::ZONE && atom == Atom::Kind;
    if given.ty.item().is_some_and(|item| item != atom) && !is_zone {
        fault!(
            "`{}` takes {} here, not {}",
            c.spec().action(made.action).usage(),
            Ty::One(atom).described(),
            given.ty.described()
        );
    }
    let mut items = if given.ty == Ty::Nothing { SmallVec::new() } else { c.items(given) };
    c.spend(items.len())?;
    if at < first {
        return items
            .into_iter()
            .try_for_each(|item| with(c, made, item).and_then(|made| extend(c, made, args, first)));
    }
    let mut pool: Pool = match given.ty {
        Ty::ZONE => {
            let contents = c.table.position.contents(c.spec(), Zone::at(given.bits as usize));
            contents.map(|(kind, count)| (kind.0.into(), count)).collect()
        }
        Ty::Range => items.iter().map(|&item| (item, 1)).collect(),
        Ty::One(set) if set.member().is_some() => items.iter().map(|&item| (item, 1)).collect(),
        _ => {
            items.sort_unstable();
            return exactly(c, made, &items);
        }
    };
    if !pool.is_sorted_by(|a, b| a.0 < b.0) {
        pool.sort_unstable();
        pool = pool.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|it| it.1).sum())).collect();
    }
    if c.spec().action(made.action).required == first {
        c.offering.offers.push(&Offer::single(made))?;
    }
    choose(c, made, &mut pool)
}

fn with(c: &C, mut made: Move, item: i64) -> Result<Move, Fault> {
    made.args[usize::from(made.arity)] = argument(c, made.action, made.arity.into(), item)?;
    Ok(Move { arity: made.arity + 1, ..made })
}

/// A list, a single value or none is one choice, as it stands.
fn exactly(c: &mut C, made: Move, items: &[i64]) -> Result<(), Fault> {
    let (action, arity) = (c.spec().action(made.action), usize::from(made.arity) + items.len());
    if items.is_empty() && arity < action.required {
        return Ok(());
    }
    if !(action.required..=action.args.len()).contains(&arity) {
        fault!("`{}` cannot be offered with a choice of {}", action.usage(), items.len();
            help "a list is offered as one choice; to choose among things, give a set or a zone");
    }
    let made = items.iter().try_fold(made, |made, &item| with(c, made, item))?;
    c.offering.offers.push(&Offer::single(made)).map(drop)
}

/// Offers each choice that has what `made` has, and more from the pool.
fn choose(c: &mut C, made: Move, pool: &mut [(i64, usize)]) -> Result<(), Fault> {
    let (at, action) = (usize::from(made.arity), c.spec().action(made.action));
    let (atom, is_enough, is_full) = (action.args[at].atom, at + 1 >= action.required, at + 1 == action.args.len());
    c.spend(pool.len())?;
    let mut left = pool.iter().filter(|(_, count)| *count > 0).map(|&(item, _)| item);
    if is_enough && atom.set().is_some() {
        let set = c.scratch.gather(c.table.spec.width(atom), left.map(|item| item as usize));
        let offer = Offer::single(Move { arity: made.arity + 1, ..made }).opened(at, set, c.spec());
        c.offering.offers.push(&offer)?.narrowed_by = None;
    } else if is_enough {
        left.try_for_each(|item| {
            with(c, made, item).and_then(|made| c.offering.offers.push(&Offer::single(made)).map(drop))
        })?;
    }
    for next in (0..pool.len()).filter(|_| !is_full) {
        let (item, count) = pool[next];
        if count > 0 {
            pool[next].1 -= 1;
            choose(c, with(c, made, item)?, &mut pool[next..])?;
            pool[next].1 += 1;
        }
    }
    Ok(())
}
