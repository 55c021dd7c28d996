//! Costs. One is a list with an item for each unit: kinds that are paid from a zone, or the names of a seat's vars.

use smallvec::SmallVec;

use super::builtin::builtins;
use super::values::List;
use super::zones::{self, Destination};
use super::{Context, Mark, Vocabulary, vars};
use crate::diagnostic::limits;
use crate::spec::{Atom, Attribute, Cell, Kind, NONE, Seat, Ty, Word, Zone};
use crate::state::{Facing, Fault, Scratch, Spot, fault, past_limit};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Costs");
    builtins! { vocabulary;
        Pure "zone.contents", "Its pieces as a list of kinds, with an item for each.", |c: &mut C, zone| listed(c, zone, |kind| [kind.0.into()]);
        Pure "zone.can_pay(cost)", "Whether it holds a piece for each item of a list of kinds.", can_pay;
        Effect "zone.pay(cost, place)", "Moves a piece for each item.", pay::<Zone>;
        Effect "zone.pay(cost, place)", "", pay::<Cell>;
        Pure "seat.can_pay(cost)", "For a cost in the seat's own vars, such as `{ gold: 2, wood: 1 }`: whether it has that much.",
            |c: &mut C, seat, cost| Ok(balances(c, seat, cost, -1)?.iter().all(|&(_, left)| left >= 0));
        Effect "seat.pay(cost)", "Takes that much off those vars.", |c: &mut C, seat, cost| settle(c, seat, cost, -1);
        Effect "seat.gain(cost)", "Adds that much to them.", |c: &mut C, seat, cost| settle(c, seat, cost, 1);
    }
}

/// `zone.NAME` for an attribute that holds kinds, as the sum is for one that holds a number.
pub fn gathered(vocabulary: &mut Vocabulary, attribute: &Attribute) {
    if let Some(atom) = attribute.ty.item().filter(|&atom| atom == Atom::Kind || attribute.is_cost) {
        let values: std::sync::Arc<[Vec<i64>]> = attribute.values.clone().into();
        let doc = "For an attribute that holds kinds, or a cost: those of all the zone's pieces, as one list. With `without`, a lasting discount.";
        let gather = move |c: &mut C, zone| {
            listed(c, zone, |kind| values[kind.index()].iter().copied().filter(|&it| it != NONE))
        };
        vocabulary.add(Mark::Pure, "zone.KINDS", doc, gather).typed(&[Ty::ZONE], Ty::List(atom));
    }
}

/// What `items` gives for each of a zone's pieces.
fn listed<I: IntoIterator<Item = i64>>(c: &mut C, zone: Zone, items: impl Fn(Kind) -> I) -> Result<List<Kind>, Fault> {
    let mut list = c.scratch.list([]);
    c.table.position.visit(&c.table.spec, zone, |kind, count| {
        for _ in 0..count.min(limits::LIST_ITEMS + 1) {
            for item in items(kind).into_iter().take((limits::LIST_ITEMS + 1).saturating_sub(Scratch::list_len(list))) {
                list = c.scratch.append(list, item);
            }
        }
    });
    if Scratch::list_len(list) > limits::LIST_ITEMS {
        past_limit!("this list is longer than the limit of {}", limits::LIST_ITEMS);
    }
    c.spend(Scratch::list_len(list) + c.table.position.size(zone))?;
    c.check_memory().map(|()| List::new(list))
}

/// Each item once, with how often it comes.
fn tally(c: &mut C, list: u64) -> Result<SmallVec<[(i64, usize); 8]>, Fault> {
    let mut items: SmallVec<[i64; limits::VAR_ITEMS]> = c.scratch.items(list).collect();
    items.sort_unstable();
    c.spend(items.len()).map(|()| items.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect())
}

fn can_pay(c: &mut C, zone: Zone, cost: List<Kind>) -> Result<bool, Fault> {
    for (kind, wanted) in tally(c, cost.0)? {
        if zones::count(c, zone, Kind::at(kind as usize))? < wanted {
            return Ok(false);
        }
    }
    Ok(true)
}

fn pay<D: Destination>(c: &mut C, zone: Zone, cost: List<Kind>, to: D) -> Result<(), Fault> {
    if !can_pay(c, zone, cost)? {
        let cost = c.spec().spell_all(Ty::List(Atom::Kind), &c.scratch.items(cost.0).collect::<Vec<_>>());
        fault!("{} cannot pay {cost}", c.spec().zone(zone).title; help "ask `.can_pay(cost)` first");
    }
    (0..Scratch::list_len(cost.0)).try_for_each(|at| {
        let kind = Kind::at(c.scratch.item(cost.0, at) as usize);
        zones::send(c, Spot::Zone(zone), kind, to.spot(), Facing::Usual)
    })
}

/// Each var of a cost, with what the seat would then have.
fn balances(c: &mut C, seat: Seat, cost: List<Word>, sign: i64) -> Result<SmallVec<[(usize, i64); 8]>, Fault> {
    let balance = |c: &C, (word, count): (i64, usize)| {
        let name = c.text(Word::at(word as usize));
        let Some(var) = c.spec().vars.iter().position(|var| var.per_seat && var.ty == Ty::NUMBER && var.name == name)
        else {
            fault!("this cost is in `{name}`, and seats have no such number"; help "declare it under `vars`, with `per_seat: true`");
        };
        let held = c.table.position.vars[c.spec().vars[var].slots(Some(seat)).start];
        Ok((var, held.saturating_add(sign * count as i64).max(-i64::MAX)))
    };
    tally(c, cost.0)?.into_iter().map(|it| balance(c, it)).collect()
}

fn settle(c: &mut C, seat: Seat, cost: List<Word>, sign: i64) -> Result<(), Fault> {
    for (var, left) in balances(c, seat, cost, sign)? {
        if sign < 0 && left < 0 {
            fault!("{} has too little {}", c.spec().seat_name(seat), c.spec().vars[var].name; help "ask `.can_pay(cost)` first");
        }
        vars::assign(&mut c.table, var, Some(seat), &[left])?;
    }
    Ok(())
}
