//! Whole zones: what they hold, and moving pieces between them.

use super::body::Lean;
use super::builtin::{Sure, builtins};
use super::preconditions::{has_top, is_a_seats, is_face_down};
use super::values::{Game, Kinds, Typed};
use super::{Context, Vocabulary};
use crate::spec::{Cell, Form, Kind, Seat, Seats, Zone, ZoneSpec};
use crate::state::{Facing, Fault, Spot, bits, fault};

type C = Context;

/// A zone or a cell, where the manual says `place`.
pub trait Destination: Typed {
    fn spot(self) -> Spot;
}

impl Destination for Zone {
    #[inline]
    fn spot(self) -> Spot {
        Spot::Zone(self)
    }
}

impl Destination for Cell {
    #[inline]
    fn spot(self) -> Spot {
        Spot::Cell(self)
    }
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Zones");
    builtins! { vocabulary;
        Fixed "g.kinds", "Every kind of the game.", |c: &mut C, _: Game| {
            let span = 0..c.spec().kinds.len();
            Ok(Kinds(c.scratch.build(c.kind_width, |index| bits::span_word(&span, index))))
        };
        Pure "zone.count", "How many pieces it holds.", Lean(|c: &mut C, zone| Ok(c.table.position.size(zone))) => sure();
        Pure "zone.is_empty", "Whether it holds none.", Lean(|c: &mut C, zone| Ok(c.table.position.size(zone) == 0)) => sure();
        Pure "zone.kinds", "The kinds that it holds.", Lean(kinds) => sure_of(Sure::OfHeap);
        Pure "zone.has(kinds)", "Whether it holds a piece of this kind, or of any of these.", |c: &mut C, zone, wanted: Kinds| {
            let held = kinds(c, zone)?;
            let both = c.scratch.zip(held.0, wanted.0, c.kind_width, |held, wanted| held & wanted);
            Ok(!c.scratch.is_empty(both, c.kind_width))
        } => sure_of(Sure::OfHeap);
        Pure "zone.contains(kind)", "The same for one kind; also written `kind in zone`.",
            Lean(|c: &mut C, zone, kind: Option<Kind>| Ok(kind.map_or(Ok(0), |kind| count(c, zone, kind))? > 0)) => sure_of(Sure::OfHeap);
        Pure "zone.count(kinds)", "How many of its pieces are of these kinds.", count_all => sure_of(Sure::OfHeap);
        Pure "zone.count(kinds)", "", Lean(count) => sure_of(Sure::OfHeap);
        Pure "zone.top", "The top piece of an ordered pile, or the only piece of another.", top => needs(has_top());
        Fixed "zone.owner", "The seat whose own zone it is.", |c: &mut C, zone| Ok(c.spec().zone(zone).seat);
    }
    moving::<Zone>(vocabulary);
    moving::<Cell>(vocabulary);
    builtins! { vocabulary;
        Effect "zone.refill(pile, number)", "Draws from `pile` until this zone holds `number` pieces, or the pile is empty.",
            |c: &mut C, zone, pile, size: i64| {
                if zone == pile {
                    c.slip("a zone that is refilled from itself stays as it is", "name the pile to draw from")?;
                }
                let wanted = size.saturating_sub(c.table.position.size(zone) as i64);
                deal(c, pile, zone, wanted.clamp(0, c.table.position.size(pile) as i64))
            };
        Effect "zone.deal_round(zone, number)",
            "Deals `number` pieces to each seat still in the game, one at a time, starting with the given seat's zone.", deal_round => needs(is_a_seats(1));
        Effect "zone.swap(other)", "Exchanges all that two hands or bags hold.", |c: &mut C, a, b| exchange(c, &[(a, b), (b, a)]);
        Effect "zone.pass_round(number)",
            "Given any seat's own hand or bag, passes that of each seat in the game so many seats on; back, if negative.", pass_round => needs(is_a_seats(0));
        Effect "zone.send_face_down(kind, cell)", "Like `send`, but only the piece's owner sees it.",
            |c: &mut C, zone, kind, cell| send(c, Spot::Zone(zone), kind, Spot::Cell(cell), Facing::Down);
        Effect "zone.put(kind)", "Takes a new piece out of the box, in sight of all.",
            |c: &mut C, zone, kind| c.table.put(kind, None, Spot::Zone(zone));
        Effect "zone.remove(kind)", "Puts one such piece back in the box.",
            |c: &mut C, zone, kind| send(c, Spot::Zone(zone), kind, Spot::Zone(c.spec().the_box()), Facing::Usual);
        Effect "zone.clear()", "Puts all its pieces back in the box.", |c: &mut C, zone| send_all(c, zone, c.spec().the_box());
        Effect "zone.shuffle()", "Shuffles a face-down ordered pile, or the pieces on a zone's cells. Other piles have no order.",
            |c: &mut C, zone| c.spend(placed(c, zone)).and_then(|()| c.table.shuffle(zone)) => needs(is_face_down());
        Effect "zone.show()", "Shows everyone what it holds.", |c: &mut C, zone| show(c, zone, c.spec().everyone());
        Effect "zone.show_to(seats)", "Shows it to these seats only. Unless it is screened, the others see that it is shown, and to whom.", show;
        Effect "zone.show_secretly(seats)", "Shows them a hand or a bag while the others have their eyes closed.",
            |c: &mut C, zone, to| c.spend(c.spec().kinds.len()).and_then(|()| c.table.show_secretly(zone, to));
        Effect "zone.show(kind)", "Shows everyone one piece of a hand, which stays there.",
            |c: &mut C, zone, kind| c.table.show_kind(zone, kind);
    }
}

fn moving<P: Destination>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Effect "zone.send(kind, place)", "Moves one piece of that kind to a zone or a cell.",
            Lean(|c: &mut C, zone, kind, to: P| send(c, Spot::Zone(zone), kind, to.spot(), Facing::Usual));
        Effect "zone.send_all(place)", "Moves all its pieces. In a zone of cells they fill the empty ones in order.", send_all::<P>;
        Effect "zone.send_all(kinds, place)", "Moves all its pieces of these kinds.", send_kinds::<P>;
        Effect "zone.send_all_but_top(place)", "Moves all but the top piece of a face-up ordered pile.",
            |c: &mut C, zone, to: P| c.spend(c.table.position.size(zone)).and_then(|()| c.table.send_under_top(zone, to.spot()));
        Effect "zone.draw(place)", "Moves the top piece of an ordered pile, or a random piece of another, and gives its kind.",
            |c: &mut C, zone, to: P| c.table.draw(zone, to.spot());
        Effect "zone.draw(place, number)", "Draws so many.", deal::<P>;
    }
}

/// How many pieces a walk over the zone meets one by one.
#[inline]
pub fn placed(c: &C, id: Zone) -> usize {
    let zone = c.spec().zone(id);
    if zone.span.is_empty() { 0 } else { zone.span.len() + c.table.position.size(id) }
}

#[inline(always)]
fn kinds(c: &mut C, zone: Zone) -> Result<Kinds, Fault> {
    if !matches!(c.spec().zone(zone).form, Form::Heap) {
        return placed_kinds(c, zone);
    }
    Ok(Kinds(c.scratch.build(c.kind_width, |index| c.table.position.loose_kinds(zone)[index])))
}

#[inline(never)]
fn placed_kinds(c: &mut C, zone: Zone) -> Result<Kinds, Fault> {
    let contents = c.table.position.contents(&c.table.spec, zone);
    let kinds = c.scratch.gather(c.kind_width, contents.map(|(kind, _)| kind.index()));
    c.spend(placed(c, zone)).map(|()| Kinds(kinds))
}

#[inline(always)]
pub fn count(c: &mut C, zone: Zone, kind: Kind) -> Result<usize, Fault> {
    if c.spec().zone(zone).many {
        c.spend(placed(c, zone))?;
    }
    Ok(c.table.position.count_of(c.spec(), zone, kind))
}

fn count_all(c: &mut C, zone: Zone, wanted: Kinds) -> Result<usize, Fault> {
    c.spend(placed(c, zone))?;
    let mut total = 0;
    c.table.position.visit(c.spec(), zone, |kind, count| total += count * usize::from(c.has_kind(wanted.0, kind)));
    Ok(total)
}

#[inline]
fn top(c: &mut C, id: Zone) -> Result<Option<Kind>, Fault> {
    let (zone, position) = (c.spec().zone(id), &c.table.position);
    match zone.form {
        Form::Stack => super::cells::kind(c, Cell::at(zone.span.start)),
        Form::Heap if position.size(id) <= 1 => Ok(bits::members(position.loose_kinds(id)).next().map(Kind::at)),
        _ => Err(no_top(zone)),
    }
}

#[cold]
pub fn no_top(zone: &ZoneSpec) -> Fault {
    let help = if zone.has_cells() { "ask one of its cells for its `kind`" } else { "give the pile `ordered: true`" };
    Fault::new(format!("{} has no top piece", zone.name)).help(help)
}

#[inline(always)]
pub fn send(c: &mut C, from: Spot, kind: Kind, to: Spot, facing: Facing) -> Result<(), Fault> {
    c.spend(placed(c, from.zone(c.spec())) / 16)?;
    c.table.send_kind(from, kind, to, facing)
}

#[inline]
fn send_all<P: Destination>(c: &mut C, zone: Zone, to: P) -> Result<(), Fault> {
    c.spend(c.table.position.size(zone))?;
    c.table.send_all(zone, to.spot())
}

fn send_kinds<P: Destination>(c: &mut C, zone: Zone, wanted: Kinds, to: P) -> Result<(), Fault> {
    c.spend(placed(c, zone))?;
    let found: Vec<_> =
        c.table.position.contents(c.spec(), zone).filter(|&(kind, _)| c.has_kind(wanted.0, kind)).collect();
    let mut each = found.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
    each.try_for_each(|kind| c.spend(1).and_then(|()| send(c, Spot::Zone(zone), kind, to.spot(), Facing::Usual)))
}

#[inline]
fn deal<P: Destination>(c: &mut C, zone: Zone, to: P, count: i64) -> Result<(), Fault> {
    if count < 0 {
        fault!("{count} pieces cannot be drawn");
    }
    (0..count).try_for_each(|_| c.spend(1).and_then(|()| c.table.draw(zone, to.spot()).map(drop)))
}

pub fn owner_in_round(zone: &ZoneSpec) -> Result<Seat, Fault> {
    let Some(seat) = zone.seat else {
        fault!("{} is shared, so it cannot go round the table", zone.title; help "name a seat's own zone");
    };
    Ok(seat)
}

fn deal_round(c: &mut C, from: Zone, first: Zone, count: i64) -> Result<(), Fault> {
    let start = owner_in_round(c.spec().zone(first))?;
    if count < 0 {
        c.slip(format!("`deal_round` deals nothing when asked for {count} pieces"), "give it 0 or more")?;
    }
    let playing = c.table.position.playing;
    let mut seat: Seat = if playing.contains(start) { start } else { playing.after(start).unwrap_or(start) };
    for _ in 0..count.saturating_mul(playing.len() as i64) {
        deal(c, from, Zone::at(first.index() - start.index() + seat.index()), 1)?;
        seat = playing.after(seat).unwrap_or(seat);
    }
    Ok(())
}

fn pass_round(c: &mut C, any: Zone, places: i64) -> Result<(), Fault> {
    let first = any.index() - owner_in_round(c.spec().zone(any))?.index();
    let own = |seat: Seat| Zone::at(first + seat.index());
    let ways: Vec<_> =
        c.table.position.playing.iter().map(|it| (own(it), own(super::flow::onward(c, it, places)))).collect();
    exchange(c, &ways)
}

fn exchange(c: &mut C, ways: &[(Zone, Zone)]) -> Result<(), Fault> {
    c.spend(ways.iter().map(|&(from, _)| c.table.position.size(from) + c.spec().kinds.len()).sum())?;
    c.table.exchange(ways)
}

fn show(c: &mut C, zone: Zone, to: Seats) -> Result<(), Fault> {
    c.spend(placed(c, zone) + c.spec().kinds.len())?;
    c.table.show(zone, to);
    Ok(())
}
