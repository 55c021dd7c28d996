//! Where everything lies. Only storage is here: who learns what is in `transfer` and `showing`.

use std::hash::{Hash, Hasher};

use super::earlier::Earlier;
use super::identity::InPlay;
use super::knowledge::Knowledge;
use super::{Piece, Step, bits};
use crate::spec::{Atom, Cell, Form, Kind, NONE, Seat, Seats, Spec, Ty, VarSpec, Word, Zone};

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

    /// How many of each kind lie loose in a zone.
    #[inline]
    pub fn loose(&self, zone: Zone) -> &[u32] {
        &self.counts[self.layout.zones + zone.index() * self.layout.kinds..][..self.layout.kinds]
    }

    #[inline]
    pub fn loose_kinds(&self, zone: Zone) -> &[u64] {
        &self.sets[self.layout.loose_kinds + zone.index() * self.layout.kind_width..][..self.layout.kind_width]
    }

    /// Changes the loose pieces of a kind, and not the zone's size.
    #[inline(always)]
    pub(super) fn adjust_loose(&mut self, zone: Zone, kind: Kind, change: i32) {
        let layout = &self.layout;
        let count = &mut self.counts[layout.zones + zone.index() * layout.kinds + kind.index()];
        *count = count.saturating_add_signed(change);
        let word = &mut self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64];
        *word = *word & !(1 << (kind.0 % 64)) | u64::from(*count > 0) << (kind.0 % 64);
    }

    #[inline(always)]
    pub(super) fn adjust_heap(&mut self, zone: Zone, kind: Kind, change: i32) {
        self.adjust_loose(zone, kind, change);
        self.counts[zone.index()] = self.counts[zone.index()].saturating_add_signed(change);
    }

    #[inline(always)]
    pub(super) fn add_to_heap(&mut self, zone: Zone, kind: Kind, count: u32) {
        let layout = &self.layout;
        self.counts[layout.zones + zone.index() * layout.kinds + kind.index()] += count;
        self.counts[zone.index()] += count;
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64] |= 1 << (kind.0 % 64);
    }

    /// The heap holds such a piece.
    #[inline(always)]
    pub(super) fn take_from_heap(&mut self, zone: Zone, kind: Kind) {
        let layout = &self.layout;
        let count = &mut self.counts[layout.zones + zone.index() * layout.kinds + kind.index()];
        *count -= 1;
        let last = u64::from(*count == 0) << (kind.0 % 64);
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64] ^= last;
        self.counts[zone.index()] = self.counts[zone.index()].saturating_sub(1);
    }

    /// Empties one heap into another.
    #[inline]
    pub(super) fn pour(&mut self, from: Zone, to: Zone) {
        let layout = self.layout;
        let [source, target] = [layout.zones + from.index() * layout.kinds, layout.zones + to.index() * layout.kinds];
        self.counts[to.index()] += std::mem::take(&mut self.counts[from.index()]);
        for index in 0..layout.kind_width {
            let kinds = std::mem::take(&mut self.sets[layout.loose_kinds + from.index() * layout.kind_width + index]);
            self.sets[layout.loose_kinds + to.index() * layout.kind_width + index] |= kinds;
            for kind in bits::ones(kinds).map(|bit| 64 * index + bit) {
                self.counts[target + kind] += std::mem::take(&mut self.counts[source + kind]);
            }
        }
    }

    pub(super) fn clear_loose(&mut self, zone: Zone) {
        let layout = self.layout;
        self.counts[layout.zones + zone.index() * layout.kinds..][..layout.kinds].fill(0);
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width..][..layout.kind_width].fill(0);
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

    /// Whether each of a zone's pieces lies alone on its cell, seen by all.
    #[inline]
    pub(super) fn lies_open(&self, spec: &Spec, zone: Zone) -> bool {
        let (tops, seats) = (&self.tops[spec.zone(zone).span.clone()], spec.everyone());
        !spec.zone(zone).many && self.least_seen == seats
            || tops.iter().filter(|top| top.seen == seats).count() == self.size(zone)
    }

    /// Word `index` of the set of occupied cells.
    #[inline]
    pub fn occupied(&self, index: usize) -> u64 {
        self.sets[index]
    }

    #[inline]
    pub fn of_seat(&self, seat: Seat, index: usize) -> u64 {
        self.sets[(1 + seat.index()) * self.layout.width + index]
    }

    #[inline]
    pub fn of_kind(&self, kind: Kind, index: usize) -> u64 {
        self.sets[self.layout.by_kind + kind.index() * self.layout.width + index]
    }

    #[inline]
    pub fn top(&self, cell: Cell) -> Option<Piece> {
        Some(self.tops[cell.index()]).filter(|piece| piece.is_present())
    }

    #[inline]
    fn under(&self, spec: &Spec, cell: Cell) -> &[Piece] {
        spec.geometry.cells[cell.index()].stack.map_or(&[], |stack| &self.stacks[usize::from(stack)])
    }

    /// A cell's pieces, lowest first.
    #[inline]
    pub fn pieces(&self, spec: &Spec, cell: Cell) -> impl DoubleEndedIterator<Item = Piece> + Clone + use<'_> {
        self.under(spec, cell).iter().copied().chain(self.top(cell))
    }

    #[inline]
    pub fn height(&self, spec: &Spec, cell: Cell) -> usize {
        self.under(spec, cell).len() + usize::from(self.top(cell).is_some())
    }

    #[inline]
    pub(super) fn piece_at(&self, spec: &Spec, cell: Cell, level: usize) -> Piece {
        self.under(spec, cell).get(level).copied().unwrap_or(self.tops[cell.index()])
    }

    #[inline(always)]
    fn mark(&mut self, cell: Cell, piece: Piece, on: bool) {
        let (word, bit, layout) = (cell.index() / 64, cell.index() % 64, &self.layout);
        let mut set = |at: usize| {
            let word = &mut self.sets[at + word];
            *word = if on { *word | 1 << bit } else { *word & !(1 << bit) };
        };
        set(0);
        if let Some(owner) = piece.owner() {
            set((1 + owner.index()) * layout.width);
        }
        if let Some(kind) = piece.kind() {
            set(layout.by_kind + kind.index() * layout.width);
        }
    }

    /// Brings the sets up to date after `gone` has left a cell. An ordered pile is in none of them.
    #[inline]
    fn refresh(&mut self, spec: &Spec, cell: Cell, gone: Piece) {
        self.mark(cell, gone, false);
        if self.top(cell).is_none() || spec.zone(spec.zone_of(cell)).form == Form::Stack {
            return;
        }
        for level in (0..self.height(spec, cell)).rev() {
            let piece = self.piece_at(spec, cell, level);
            self.mark(cell, piece, true);
            if (piece.kind(), piece.owner()) == (gone.kind(), gone.owner()) {
                return;
            }
        }
    }

    /// Lays a piece on an empty cell that holds only one. Everyone sees it, or it comes from another cell.
    #[inline(always)]
    pub(super) fn occupy(&mut self, cell: Cell, zone: Zone, piece: Piece) {
        self.tops[cell.index()] = piece;
        self.counts[zone.index()] += 1;
        self.mark(cell, piece, true);
    }

    /// Takes the only piece off such a cell.
    #[inline(always)]
    pub(super) fn vacate(&mut self, cell: Cell, zone: Zone, piece: Piece) {
        self.tops[cell.index()] = Piece::ABSENT;
        self.counts[zone.index()] -= 1;
        self.mark(cell, piece, false);
    }

    /// Gives the only piece on a cell to a seat.
    #[inline(always)]
    pub(super) fn change_owner(&mut self, cell: Cell, piece: Piece, owner: Seat) {
        let (word, bit, width) = (cell.index() / 64, 1 << (cell.index() % 64), self.layout.width);
        self.tops[cell.index()] = piece.owned_by(Some(owner));
        if let Some(old) = piece.owner() {
            self.sets[(1 + old.index()) * width + word] &= !bit;
        }
        self.sets[(1 + owner.index()) * width + word] |= bit;
    }

    /// Lays a piece on a cell, which must be empty or hold many.
    #[inline(always)]
    pub(super) fn push(&mut self, spec: &Spec, cell: Cell, piece: Piece) {
        let place = &spec.geometry.cells[cell.index()];
        self.least_seen = self.least_seen & piece.seen;
        let covered = std::mem::replace(&mut self.tops[cell.index()], piece);
        if let Some(stack) = place.stack.filter(|_| covered.is_present()) {
            self.stacks[usize::from(stack)].push(covered);
        }
        self.counts[place.zone.index()] += 1;
        if place.stack.is_none() || spec.zone(place.zone).form != Form::Stack {
            self.mark(cell, piece, true);
        }
    }

    /// Takes the piece at a level of an occupied cell.
    #[inline]
    pub(super) fn pull(&mut self, spec: &Spec, cell: Cell, level: usize) -> Piece {
        let place = &spec.geometry.cells[cell.index()];
        let piece = match place.stack.map(|stack| &mut self.stacks[usize::from(stack)]) {
            Some(under) if level < under.len() => under.remove(level),
            under => std::mem::replace(&mut self.tops[cell.index()], under.and_then(Vec::pop).unwrap_or(Piece::ABSENT)),
        };
        self.counts[place.zone.index()] -= 1;
        self.refresh(spec, cell, piece);
        piece
    }

    #[inline]
    pub(super) fn replace(&mut self, spec: &Spec, cell: Cell, level: usize, piece: Piece) {
        let under = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)]);
        let slot = under.and_then(|under| under.get_mut(level)).unwrap_or(&mut self.tops[cell.index()]);
        let old = std::mem::replace(slot, piece);
        self.least_seen = self.least_seen & piece.seen;
        self.refresh(spec, cell, old);
        if spec.zone(spec.zone_of(cell)).form != Form::Stack {
            self.mark(cell, piece, true);
        }
    }

    /// Changes the byte of state of each piece on a cell, on which no set depends.
    pub(super) fn restate(&mut self, spec: &Spec, cell: Cell, mut change: impl FnMut(u8) -> u8) {
        let under = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)]);
        let top = Some(&mut self.tops[cell.index()]).filter(|piece| piece.is_present());
        under.into_iter().flatten().chain(top).for_each(|piece| piece.state = change(piece.state));
    }

    /// Turns a cell's stack upside down.
    pub(super) fn invert(&mut self, spec: &Spec, cell: Cell) {
        if let Some(under) = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)])
            && let Some((lowest, between)) = under.split_first_mut()
        {
            std::mem::swap(lowest, &mut self.tops[cell.index()]);
            between.reverse();
        }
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
