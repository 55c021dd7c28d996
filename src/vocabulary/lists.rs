//! Lists. On rhai they are its arrays; compiled, they are handles, and changing one makes another.

use super::values::List;
use super::{Context, Mark, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{Atom, NONE, Ty};
use crate::state::{Fault, Scratch, fault, past_limit};

type C = Context;
type Any = List<i64>;

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Lists");
    let others = [Atom::Seats, Atom::Kinds, Atom::Cells, Atom::Zone, Atom::Direction, Atom::Die];
    for atom in Atom::PLAIN.into_iter().chain(others).chain(Atom::NEWER) {
        of(vocabulary, atom);
    }
    let sum = |c: &mut C, list: Any| {
        c.spend(Scratch::list_len(list.0))?;
        let total = c.scratch.items(list.0).try_fold(0, i64::checked_add).filter(|&total| total != NONE);
        total.ok_or_else(|| Fault::new("this sum is too large"))
    };
    vocabulary.add(Mark::Fixed, "list.sum", "The sum of a list of numbers.", sum);
    let sorted = |c: &mut C, list: Any| {
        c.spend(Scratch::list_len(list.0) * 4)?;
        let mut items: smallvec::SmallVec<[i64; limits::VAR_ITEMS]> = c.scratch.items(list.0).collect();
        items.sort_unstable();
        c.check_memory().map(|()| Any::new(c.scratch.list(items)))
    };
    vocabulary.add(Mark::Fixed, "list.sorted", "A list of numbers, from the lowest.", sorted);
}

fn of(vocabulary: &mut Vocabulary, atom: Atom) {
    use Mark::Fixed;
    let (list, item) = (Ty::List(atom), Ty::One(atom));
    let len = |_: &mut C, list: Any| Ok(Scratch::list_len(list.0));
    let is_empty = |_: &mut C, list: Any| Ok(Scratch::list_len(list.0) == 0);
    let get = |c: &mut C, list: Any, index: i64| Ok(c.scratch.item(list.0, place(list, index)?));
    vocabulary.add(Fixed, "list.count", "How many items it has; also `len`.", len).typed(&[list], Ty::NUMBER);
    for usage in ["list.len", "list.len()"] {
        vocabulary.add(Fixed, usage, "", len).typed(&[list], Ty::NUMBER).native();
    }
    for (usage, doc) in [("list.is_empty", "Whether it has none."), ("list.is_empty()", "")] {
        vocabulary.add(Fixed, usage, doc, is_empty).typed(&[list], Ty::BOOLEAN).native();
    }
    let doc = "An item, counting from 0, or from the end if negative.";
    vocabulary.add(Fixed, "list[index]", doc, get).typed(&[list, Ty::NUMBER], item).native();
    vocabulary.add(Fixed, "list[index] = item", "Replaces it.", set).typed(&[list, Ty::NUMBER, item], list).native();
    vocabulary.add(Fixed, "list.push(item)", "Adds an item at the end.", push).typed(&[list, item], list).native();
    vocabulary.add(Fixed, "list + list", "One after the other.", join).typed(&[list, list], list).native();
    if atom.member().is_none() {
        let contains = |c: &mut C, list: Any, wanted: i64| {
            c.spend(Scratch::list_len(list.0) * 4)?;
            Ok(c.scratch.items(list.0).any(|item| item == wanted))
        };
        let count = |c: &mut C, list: Any, wanted: i64| {
            c.spend(Scratch::list_len(list.0))?;
            Ok(c.scratch.items(list.0).filter(|&item| item == wanted).count())
        };
        vocabulary
            .add(Fixed, "list.count(item)", "How often it is in the list.", count)
            .typed(&[list, item], Ty::NUMBER);
        let doc = "The list without the first such item, as in `g.dice = g.dice.without(3)`.";
        vocabulary
            .add(Fixed, "list.without(item)", doc, |c: &mut C, list: Any, item: i64| {
                let one = c.scratch.list([item]);
                parted(c, list, Any::new(one), false)
            })
            .typed(&[list, item], list);
        let doc = "The list without one item for each of the other's: a cost after a discount.";
        vocabulary
            .add(Fixed, "list.without(list)", doc, |c: &mut C, list: Any, other: Any| parted(c, list, other, false))
            .typed(&[list, list], list);
        let doc = "The items that `without` would take away: the part of a cost that can be met.";
        vocabulary
            .add(Fixed, "list.within(list)", doc, |c: &mut C, list: Any, other: Any| parted(c, list, other, true))
            .typed(&[list, list], list);
        let doc = "Whether it is in the list; also written `item in list`.";
        vocabulary
            .add(Fixed, "list.contains(item)", doc, contains)
            .typed(&[list, Ty::Optional(atom)], Ty::BOOLEAN)
            .native();
    }
    let pick = |c: &mut C, list: Any| {
        let index = c.table.chance.rng.below(Scratch::list_len(list.0));
        Ok(c.scratch.item(list.0, place(list, index as i64)?))
    };
    vocabulary.add(Mark::Guess, "list.pick()", "A random item.", pick).typed(&[list], item);
}

#[inline]
fn place(list: Any, index: i64) -> Result<usize, Fault> {
    let len = Scratch::list_len(list.0) as i64;
    match if index < 0 { index + len } else { index } {
        at if (0..len).contains(&at) => Ok(at as usize),
        _ => fault!("a list of {len} has no item {index}"; help "items count from 0"),
    }
}

#[inline]
fn push(c: &mut C, list: Any, item: i64) -> Result<Any, Fault> {
    if Scratch::list_len(list.0) >= limits::LIST_ITEMS {
        past_limit!("this list is longer than the limit of {}", limits::LIST_ITEMS);
    }
    c.check_memory()?;
    Ok(List::new(c.scratch.append(list.0, item)))
}

fn set(c: &mut C, list: Any, index: i64, item: i64) -> Result<Any, Fault> {
    let at = place(list, index)?;
    (0..Scratch::list_len(list.0)).try_fold(List::new(0), |made, index| {
        push(c, made, if index == at { item } else { c.scratch.item(list.0, index) })
    })
}

fn join(c: &mut C, first: Any, second: Any) -> Result<Any, Fault> {
    c.spend(Scratch::list_len(second.0) / 16)?;
    (0..Scratch::list_len(second.0)).try_fold(first, |made, index| push(c, made, c.scratch.item(second.0, index)))
}

/// The items that are, or are not, matched by one of the other's, each of which matches once.
fn parted(c: &mut C, list: Any, other: Any, matched: bool) -> Result<Any, Fault> {
    c.spend(Scratch::list_len(list.0) * (1 + Scratch::list_len(other.0) / 16))?;
    c.check_memory().map(|()| Any::new(c.scratch.parted(list.0, other.0, matched)))
}
