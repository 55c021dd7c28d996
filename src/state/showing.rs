//! Effects that change only what is seen or known: turning, showing, shuffling, rolling.

use std::ops::Range;

use smallvec::SmallVec;

use super::knowledge::Lapse;
use super::{Event, Fault, Piece, Table, fault};
use crate::spec::{Atom, Cell, Form, Kind, Lot, Seats, SeenBy, Zone, ZoneSpec};

/// Refuses to shuffle what someone would watch.
pub fn need_face_down(zone: &ZoneSpec) -> Result<(), Fault> {
    if zone.form != Form::Heap && (zone.seen_by != SeenBy::Nobody || zone.screened) {
        fault!("{} cannot be shuffled, since its pieces are seen", zone.name;
            help "give it `seen_by: nobody`, or send its pieces to a bag and draw them again");
    }
    Ok(())
}

pub(super) fn need_heap(zone: &ZoneSpec, done: &str) -> Result<(), Fault> {
    if zone.form != Form::Heap {
        fault!("only a hand or a bag can be {done}, and {} is neither", zone.name; help "use a pile that is not `ordered`");
    }
    Ok(())
}

impl Table {
    /// Settles what a piece is, if it was shuffled and not yet looked at. `seen` are about to see it.
    pub fn decide(&mut self, cell: Cell, level: usize, seen: Seats) -> Kind {
        let piece = self.position.piece_at(&self.spec, cell, level);
        piece.kind().unwrap_or_else(|| {
            let kind = self.chance.decide(&self.spec, &self.position, (cell, level), seen);
            self.chance.note_deal(&self.position, self.spec.zone_of(cell), self.spec.zone_of(cell), kind);
            self.position.adjust_loose(self.spec.zone_of(cell), kind, -1);
            self.position.replace(&self.spec, cell, level, piece.of_kind(kind));
            self.disclosed = true;
            kind
        })
    }

    /// Lets `seats` see a piece from now on.
    pub fn turn_up(&mut self, cell: Cell, level: usize, seats: Seats) -> Kind {
        let kind = self.decide(cell, level, seats);
        let mut piece = self.position.piece_at(&self.spec, cell, level);
        if (seats - piece.seen).is_empty() {
            return kind;
        }
        if let Some(knowledge) = &mut self.position.knowledge {
            (seats - piece.known).iter().for_each(|seat| knowledge.identify(seat, self.spec.zone_of(cell), kind));
        }
        (piece.seen, piece.known) = (piece.seen | seats, piece.known | seats);
        self.position.replace(&self.spec, cell, level, piece);
        self.disclosed = true;
        piece.known = Seats::NONE;
        self.tell(|| Event::Turned { piece, cell });
        kind
    }

    /// Turns a cell's top piece face down. It is still shown with this move.
    pub fn turn_back(&mut self, cell: Cell) -> Result<(), Fault> {
        let level = self.top_level(cell)?;
        let mut piece = self.position.piece_at(&self.spec, cell, level);
        let usual = match self.spec.zone(self.spec.zone_of(cell)).seen_by {
            SeenBy::All => Seats::NONE,
            seen_by => seen_by.viewers(piece.owner(), self.spec.everyone()),
        };
        let seats = piece.seen - usual;
        if seats.is_empty() {
            return Ok(());
        }
        piece.seen = piece.seen & usual;
        self.position.replace(&self.spec, cell, level, piece);
        if let Some(knowledge) = &mut self.position.knowledge {
            knowledge.forget_cell(cell);
            knowledge.lapses.push(Lapse { cell, seats, fresh: true });
        }
        self.tell(|| Event::TurnedBack { cell });
        Ok(())
    }

    /// Shows all of a zone. A heap is shown once; pieces with places stay in sight.
    pub fn show(&mut self, zone: Zone, to: Seats) {
        for cell in self.spec.zone(zone).cells() {
            for level in (0..self.position.height(&self.spec, cell)).rev() {
                self.turn_up(cell, level, to);
            }
        }
        if self.spec.zone(zone).form == Form::Heap {
            self.show_heap(zone, to, false);
        }
    }

    /// Shows a heap while the other seats have their eyes closed.
    pub fn show_secretly(&mut self, zone: Zone, to: Seats) -> Result<(), Fault> {
        need_heap(self.spec.zone(zone), "shown in secret")?;
        self.show_heap(zone, to, true);
        Ok(())
    }

    fn show_heap(&mut self, zone: Zone, to: Seats, is_secret: bool) {
        if !self.position.is_tracked() {
            return;
        }
        let (content, viewers) = (self.position.loose(zone).to_vec(), self.spec.zone(zone).viewers);
        if let Some(knowledge) = &mut self.position.knowledge {
            (to - viewers).iter().for_each(|seat| knowledge.settle(seat, zone, &content));
        }
        self.disclosed |= !is_secret;
        let kinds = Some(self.position.contents(&self.spec, zone).collect());
        self.tell(|| Event::Shown { zone, kinds, to, is_secret });
    }

    /// Shows everyone that a heap holds a piece of this kind.
    pub fn show_kind(&mut self, zone: Zone, kind: Kind) -> Result<(), Fault> {
        let (heap, everyone) = (self.spec.zone(zone), self.spec.everyone());
        if heap.form != Form::Heap {
            fault!("only a hand or a bag can show one kind"; help "use `cell.reveal()` for a piece on a cell");
        }
        if self.position.loose(zone)[kind.index()] == 0 {
            fault!("{} holds no {} to show", heap.title, self.spec.kind_name(kind));
        }
        if let Some(knowledge) = &mut self.position.knowledge {
            for seat in (everyone - heap.viewers).iter() {
                let bound = &mut knowledge.bounds_mut(seat, zone)[kind.index()];
                *bound = (*bound).max(1);
            }
        }
        self.disclosed = true;
        self.tell(|| Event::Shown { zone, kinds: Some(vec![(kind, 1)]), to: everyone, is_secret: false });
        Ok(())
    }

    /// Redoes a deal for a bot: a cell's top piece and one in a heap exchange their kinds, and nothing else.
    pub fn redeal(&mut self, cell: Cell, kind: Kind, heap: Zone) -> Result<(), Fault> {
        let zone = self.spec.zone(heap);
        if zone.form != Form::Heap {
            fault!("{} is no hand or bag", zone.title; help "to trade with a piece on a cell, write `cell.redeal(other)`");
        }
        if self.position.loose(heap)[kind.index()] == 0 {
            fault!("{} holds no {}", zone.title, self.spec.kind_name(kind); help "pick from its `.kinds`");
        }
        let old = self.recast(cell, kind)?;
        self.position.adjust_heap(heap, kind, -1);
        self.position.adjust_heap(heap, old, 1);
        Ok(())
    }

    /// The same between the top pieces of two cells.
    pub fn redeal_cells(&mut self, a: Cell, b: Cell) -> Result<(), Fault> {
        let first = self.decide(a, self.top_level(a)?, Seats::NONE);
        let second = self.recast(b, first)?;
        self.recast(a, second).map(drop)
    }

    /// Gives the kind that it had.
    fn recast(&mut self, cell: Cell, kind: Kind) -> Result<Kind, Fault> {
        let level = self.top_level(cell)?;
        let old = self.decide(cell, level, Seats::NONE);
        let piece = self.position.piece_at(&self.spec, cell, level);
        self.position.replace(&self.spec, cell, level, piece.of_kind(kind));
        Ok(old)
    }

    /// A heap has no order, so shuffling one changes nothing.
    pub fn shuffle(&mut self, id: Zone) -> Result<(), Fault> {
        need_face_down(self.spec.zone(id))?;
        if self.spec.zone(id).form == Form::Heap {
            return Ok(());
        }
        if self.position.in_play.is_some() && self.spec.zone(id).is_in_play() {
            self.need_room(self.position.size(id))?;
            self.estrange(id);
        }
        self.mix(id);
        self.tell(|| Event::Shuffled { zone: id });
        Ok(())
    }

    /// Erases the places of a zone's pieces, and not what it is known to hold.
    pub(super) fn mix(&mut self, zone: Zone) {
        let shuffled = Piece::shuffled().owned_by(self.spec.zone(zone).seat);
        for cell in self.spec.zone(zone).cells() {
            for level in (0..self.position.height(&self.spec, cell)).rev() {
                let piece = self.position.piece_at(&self.spec, cell, level);
                let Some(kind) = piece.kind() else { continue };
                let mut shuffled = shuffled;
                shuffled.state = self.position.id_of(piece).map_or(0, |id| id.0);
                self.position.replace(&self.spec, cell, level, shuffled);
                self.position.adjust_loose(zone, kind, 1);
                if let Some(knowledge) = &mut self.position.knowledge {
                    piece.known.iter().for_each(|seat| knowledge.lose_track(seat, zone, kind));
                }
            }
        }
        if let Some(knowledge) = &mut self.position.knowledge {
            knowledge.lapses.retain(|lapse| self.spec.zone_of(lapse.cell) != zone);
        }
        self.chance.shuffle(zone);
    }

    /// These seats cannot see which piece is about to leave these cells, so they lose the places of those that
    /// they only remember. Otherwise a memory that stayed would tell them which it was not.
    pub(super) fn blur(&mut self, cells: Range<usize>, seats: Seats) {
        if !self.position.is_tracked() {
            return;
        }
        for cell in cells.map(Cell::at) {
            for level in 0..self.position.height(&self.spec, cell) {
                let mut piece = self.position.piece_at(&self.spec, cell, level);
                let losing = (piece.known - piece.seen) & seats;
                let Some(kind) = piece.kind().filter(|_| !losing.is_empty()) else { continue };
                piece.known = piece.known - losing;
                self.position.replace(&self.spec, cell, level, piece);
                if let Some(knowledge) = &mut self.position.knowledge {
                    losing.iter().for_each(|seat| knowledge.lose_track(seat, self.spec.zone_of(cell), kind));
                    let lapses = knowledge.lapses.iter_mut().filter(|lapse| lapse.cell == cell);
                    lapses.for_each(|lapse| lapse.seats = lapse.seats - losing);
                }
            }
        }
    }

    /// Picks one of these outcomes for an open lot, in sight of all. There is at least one.
    pub fn pick(&mut self, lot: Lot, outcomes: &[i64]) -> i64 {
        let to = self.spec.everyone();
        let value = self.chance.roll(&self.spec, lot, outcomes, to);
        self.disclosed = true;
        self.tell(|| Event::Rolled { lot, value: Some(value), to });
        value
    }

    /// Rolls a die or draws a lot, in sight of these seats.
    #[inline(always)]
    pub fn roll(&mut self, lot: Lot, to: Seats) -> i64 {
        let spec = &self.spec.lots[lot.index()];
        let value = if spec.atom == Atom::Seat {
            self.draw_seat(lot, to)
        } else {
            self.chance.roll(&self.spec, lot, &spec.faces, to)
        };
        self.disclosed = true;
        self.tell(|| Event::Rolled { lot, value: Some(value), to });
        value
    }

    #[inline(never)]
    fn draw_seat(&mut self, lot: Lot, to: Seats) -> i64 {
        let playing: SmallVec<[i64; 16]> = self.position.playing.iter().map(|seat| seat.0.into()).collect();
        self.chance.roll(&self.spec, lot, &playing, to)
    }
}
