//! Where everything lies. Only storage is here: who learns what is in `transfer` and `showing`.

mod cells;
mod heaps;

use std::hash::{Hash, Hasher};

use super::earlier::Earlier;
use super::identity::InPlay;
use super::knowledge::Knowledge;
use super::{Piece, Step, bits};
use crate::spec::{Atom, Form, Kind, NONE, Seat, Seats, Spec, Ty, VarSpec, Word, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// Empty for a draw, and for a game that all have lost.
    pub winners: Seats,
    pub is_lost: bool,
    pub reason: Word,
}

/// Two positions are equal if all lies alike, however many turns it took and whatever was deduced on the way.
#[derive(Debug)]
pub struct Position {
    /// Whose turn it is. A question on the agenda may be for someone else.
    pub turn: Seat,
    /// The seats that are not out of the game.
    pub playing: Seats,
    pub ending: Option<Ending>,
    /// Each seat's score once the game has ended, if it keeps scores.
    pub scores: Vec<i64>,
    /// The next step is the last.
    pub agenda: Vec<Step>,
    pub vars: Vec<i64>,
    /// How many turns have ended.
    pub turns: u32,
    /// None in playouts, where nobody will ask for a view.
    pub(super) knowledge: Option<Box<Knowledge>>,
    /// None unless the ruleset tells its pieces apart.
    pub(super) in_play: Option<Box<InPlay>>,
    /// None unless the ruleset has a `history`.
    pub(super) earlier: Option<Earlier>,
    /// Each zone's size. Then for each zone and kind the loose pieces: all of a heap's, and elsewhere
    /// those that are shuffled and not yet looked at.
    counts: Vec<u32>,
    /// The occupied cells; each seat's; each kind's. Then for each zone the kinds that it has loose.
    sets: Vec<u64>,
    tops: Vec<Piece>,
    /// The pieces under the top ones, lowest first.
    stacks: Vec<Vec<Piece>>,
    /// The seats that have seen every piece that was ever laid on a cell.
    least_seen: Seats,
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    zones: usize,
    kinds: usize,
    width: usize,
    kind_width: usize,
    by_kind: usize,
    loose_kinds: usize,
}

/// Like `clone_from`, and quicker where the two are of one length, as they nearly always are.
#[inline(always)]
pub(super) fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    if to.len() != from.len() {
        from.clone_into(to);
    } else if !from.is_empty() {
        to.copy_from_slice(from);
    }
}

impl Position {
    pub(super) fn empty(spec: &Spec) -> Self {
        let (zones, kinds, cells) = (spec.zones.len(), spec.kinds.len(), spec.geometry.cells.len());
        let (width, kind_width) = (spec.width(Atom::Cells), spec.width(Atom::Kinds));
        let by_kind = (1 + spec.seats.len()) * width;
        let loose_kinds = by_kind + kinds * width;
        let mut position = Self {
            turn: Seat(0),
            playing: spec.everyone(),
            ending: None,
            scores: Vec::new(),
            agenda: Vec::new(),
            vars: vec![0; spec.vars.last().map_or(0, VarSpec::end)],
            turns: 0,
            knowledge: None,
            in_play: spec.identity.as_ref().map(|_| Box::new(InPlay::new(spec))),
            earlier: (!spec.history.is_empty()).then(Earlier::default),
            counts: vec![0; zones * (1 + kinds)],
            sets: vec![0; loose_kinds + zones * kind_width],
            tops: vec![Piece::ABSENT; cells],
            stacks: vec![Vec::new(); spec.geometry.stacks],
            least_seen: spec.everyone(),
            layout: Layout { zones, kinds, width, kind_width, by_kind, loose_kinds },
        };
        for var in &spec.vars {
            var.holders().for_each(|seat| position.set_var(var, seat, &var.start));
        }
        position
    }

    /// Copies all but what the seats know, reusing this position's memory.
    #[inline]
    pub fn copy_untracked(&mut self, other: &Self) {
        self.untrack();
        self.copy_table(other);
    }

    fn copy_table(&mut self, other: &Self) {
        (self.turn, self.playing, self.ending) = (other.turn, other.playing, other.ending);
        (self.turns, self.least_seen, self.layout) = (other.turns, other.least_seen, other.layout);
        copy(&mut self.scores, &other.scores);
        copy(&mut self.vars, &other.vars);
        copy(&mut self.counts, &other.counts);
        copy(&mut self.sets, &other.sets);
        copy(&mut self.tops, &other.tops);
        if self.agenda.len() + other.agenda.len() + other.stacks.len() > 0 {
            self.agenda.clone_from(&other.agenda);
            self.stacks.clone_from(&other.stacks);
        }
        if other.in_play.is_some() || other.earlier.is_some() {
            self.in_play.clone_from(&other.in_play);
            self.earlier.clone_from(&other.earlier);
        }
    }

    /// None once the game has ended.
    #[inline]
    pub fn to_move(&self) -> Option<Seat> {
        self.ending.is_none().then(|| self.agenda.last().map_or(self.turn, |step| step.seat))
    }

    #[inline]
    pub fn size(&self, zone: Zone) -> usize {
        self.counts[zone.index()] as usize
    }

    #[inline]
    pub(super) fn set_size(&mut self, zone: Zone, size: usize) {
        self.counts[zone.index()] = size as u32;
    }

    /// The kinds in a zone with their numbers. A kind may come more than once.
    pub fn contents<'a>(&'a self, spec: &'a Spec, zone: Zone) -> impl Iterator<Item = (Kind, usize)> {
        let counts = self.loose(zone);
        let loose = bits::members(self.loose_kinds(zone)).map(|kind| (Kind::at(kind), counts[kind] as usize));
        let placed = spec.zone(zone).cells().flat_map(move |cell| self.pieces(spec, cell));
        loose.chain(placed.filter_map(|piece| Some((piece.kind()?, 1))))
    }

    /// Calls `visit` with each of [`Self::contents`], which is several times quicker for a heap.
    #[inline(always)]
    pub fn visit(&self, spec: &Spec, zone: Zone, mut visit: impl FnMut(Kind, usize)) {
        let counts = self.loose(zone);
        for kind in bits::members(self.loose_kinds(zone)) {
            visit(Kind::at(kind), counts[kind] as usize);
        }
        for cell in spec.zone(zone).cells() {
            self.pieces(spec, cell).filter_map(Piece::kind).for_each(|kind| visit(kind, 1));
        }
    }

    /// How many pieces of a kind a zone holds.
    #[inline(always)]
    pub fn count_of(&self, spec: &Spec, zone: Zone, kind: Kind) -> usize {
        let placed = if spec.zone(zone).span.is_empty() { 0 } else { self.count_placed(spec, zone, kind) };
        self.loose(zone)[kind.index()] as usize + placed
    }

    #[inline(never)]
    fn count_placed(&self, spec: &Spec, zone: Zone, kind: Kind) -> usize {
        let zone = spec.zone(zone);
        if zone.many || zone.form == Form::Stack {
            return zone.cells().flat_map(|cell| self.pieces(spec, cell)).filter(|it| it.kind() == Some(kind)).count();
        }
        zone.mask.iter().enumerate().map(|(at, mask)| (mask & self.of_kind(kind, at)).count_ones() as usize).sum()
    }

    /// A var's value, or the items of its list or set.
    pub fn var(&self, var: &VarSpec, seat: Option<Seat>) -> Vec<i64> {
        let slots = &self.vars[var.slots(seat)];
        match var.ty {
            Ty::List(_) => slots[1..][..slots[0] as usize].to_vec(),
            ty if ty.is_collection() => {
                let words: Vec<u64> = slots.iter().map(|&word| word as u64).collect();
                bits::members(&words).map(|member| member as i64).collect()
            }
            _ => slots.to_vec(),
        }
    }

    pub fn set_var(&mut self, var: &VarSpec, seat: Option<Seat>, items: &[i64]) {
        let slots = &mut self.vars[var.slots(seat)];
        slots.fill(0);
        match var.ty {
            Ty::List(_) => {
                slots[0] = items.len().min(slots.len() - 1) as i64;
                slots[1..].iter_mut().zip(items).for_each(|(slot, item)| *slot = *item);
            }
            ty if ty.is_collection() => items.iter().for_each(|&item| slots[item as usize / 64] |= 1 << (item % 64)),
            _ => slots[0] = items.first().copied().unwrap_or(NONE),
        }
    }

    fn key(&self) -> impl Eq + Hash {
        let flow = (self.turn, self.playing, self.ending, &self.scores, &self.agenda);
        (flow, &self.vars, &self.counts, &self.tops, &self.stacks, &self.in_play)
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        Self {
            scores: self.scores.clone(),
            agenda: self.agenda.clone(),
            vars: self.vars.clone(),
            knowledge: self.knowledge.clone(),
            in_play: self.in_play.clone(),
            earlier: self.earlier.clone(),
            counts: self.counts.clone(),
            sets: self.sets.clone(),
            tops: self.tops.clone(),
            stacks: self.stacks.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.knowledge.clone_from(&other.knowledge);
        self.copy_table(other);
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}
