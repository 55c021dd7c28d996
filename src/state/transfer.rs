//! Moving pieces, and what each seat learns from watching.

use super::knowledge::Lapse;
use super::piece::one_by_one;
use super::showing::need_heap;
use super::{Event, Fault, Piece, Spot, Table, bits, fault, past_limit};
use crate::diagnostic::limits;
use crate::spec::{Cell, Form, Kind, Seat, Seats, Zone};

/// How a piece is laid on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// As the zone's `seen_by` says.
    Usual,
    /// Seen by its owner alone.
    Down,
}

impl Table {
    pub(super) fn lay_out(&mut self) {
        let spec = self.spec.clone();
        for zone in spec.zone_ids() {
            for start in &spec.zone(zone).start {
                let piece = Piece::new(start.kind, start.owner, spec.everyone());
                let to = start.cell.map_or(Spot::Zone(zone), Spot::Cell);
                (0..start.count).for_each(|_| self.lay(piece, Spot::Zone(spec.the_box()), to, Facing::Usual));
            }
            if spec.zone(zone).shuffled {
                self.mix(zone);
            }
        }
        self.position.renumber(&spec);
    }

    /// Where a piece sent to `to` comes to lie: in a zone of cells, on the first empty one.
    #[inline(always)]
    pub(super) fn landing(&self, to: Spot) -> Result<Spot, Fault> {
        if self.position.in_play.is_some() && self.spec.zone(to.zone(&self.spec)).is_in_play() {
            self.need_room(1)?;
        }
        match to {
            Spot::Cell(cell) => {
                if self.position.top(cell).is_some() && self.spec.geometry.cells[cell.index()].stack.is_none() {
                    fault!("there is already a piece on {}", self.spec.cell_name(cell);
                        help "send or remove that piece first, or offer only empty cells");
                }
                Ok(to)
            }
            Spot::Zone(id) => match self.spec.zone(id) {
                zone if zone.form == Form::Heap => Ok(to),
                zone if zone.form == Form::Stack => Ok(Spot::Cell(Cell::at(zone.span.start))),
                zone => {
                    let free = |index: usize| zone.mask[index] & !self.position.occupied(index);
                    let word = (0..self.spec.geometry.width).find(|&index| free(index) != 0);
                    let Some(word) = word else { fault!("{} has no empty cell left", zone.title) };
                    Ok(Spot::Cell(Cell::at(word * 64 + free(word).trailing_zeros() as usize)))
                }
            },
        }
    }

    /// The piece as it will lie at `to`.
    #[inline(always)]
    fn arrived(&self, piece: Piece, from: Zone, to: Zone, facing: Facing) -> Piece {
        let zone = self.spec.zone(to);
        let owner = if zone.has_cells() { zone.seat.or(piece.owner()) } else { zone.seat };
        let seen = match facing {
            Facing::Down => owner.map_or(Seats::NONE, Seats::only),
            Facing::Usual if from == to && zone.has_cells() => piece.seen,
            Facing::Usual => zone.seen_by.viewers(owner, self.spec.everyone()),
        };
        let followed = if zone.screened || zone.form == Form::Heap { Seats::NONE } else { piece.known };
        let mut arrived = piece.owned_by(owner);
        (arrived.seen, arrived.known) = (seen, seen | followed);
        arrived
    }

    /// Lays down a piece that has been lifted from `from`. `to` is a heap, or a cell with room.
    #[inline(always)]
    fn lay(&mut self, piece: Piece, from: Spot, to: Spot, facing: Facing) {
        if self.position.in_play.is_some() {
            self.lay_identified(piece, from, to, facing)
        } else {
            self.lay_plain(piece, from, to, facing)
        }
    }

    #[inline(always)]
    pub(super) fn lay_plain(&mut self, piece: Piece, from: Spot, to: Spot, facing: Facing) {
        let arrived = self.arrived(piece, from.zone(&self.spec), to.zone(&self.spec), facing);
        match (to, piece.kind()) {
            (Spot::Cell(cell), _) => self.position.push(&self.spec, cell, arrived),
            (Spot::Zone(zone), Some(kind)) => self.position.adjust_heap(zone, kind, 1),
            (Spot::Zone(_), None) => {}
        }
        if self.position.is_tracked() {
            self.watch(piece, arrived, from, to);
        }
    }

    #[inline(never)]
    fn watch(&mut self, piece: Piece, arrived: Piece, from: Spot, to: Spot) {
        let (source, target) = (from.zone(&self.spec), to.zone(&self.spec));
        let mut told = if matches!(to, Spot::Cell(_)) { arrived } else { piece };
        (told.seen, told.known) = (piece.seen | arrived.seen, Seats::NONE);
        told.state = if self.spec.identity.is_some() { 0 } else { told.state };
        let was_open = piece.seen == self.spec.everyone();
        self.tell(|| Event::Moved { piece: told, from, to, was_open });
        self.disclosed |= !(arrived.seen - piece.seen).is_empty();

        let emptied = (self.position.size(source) == 0).then(|| self.position.loose(source).to_vec());
        let Some(knowledge) = &mut self.position.knowledge else { return };
        for seat in self.spec.everyone().iter() {
            match (piece.known.contains(seat), arrived.known.contains(seat), piece.kind()) {
                (true, false, Some(kind)) => knowledge.lose_track(seat, target, kind),
                (false, true, Some(kind)) => knowledge.identify(seat, source, kind),
                (false, false, _) => knowledge.pass_unseen(seat, source, target),
                _ => {}
            }
            emptied.iter().for_each(|nothing| knowledge.settle(seat, source, nothing));
        }
        if let Spot::Cell(cell) = from {
            knowledge.forget_cell(cell);
        }
        let seats = arrived.known - arrived.seen;
        if let (Spot::Cell(cell), false) = (to, seats.is_empty() || self.spec.zone(target).many) {
            knowledge.lapses.push(Lapse { cell, seats, fresh: false });
        }
    }

    /// Brings a new piece into the game. Everyone sees it on its way: a kind that came from nowhere
    /// unseen would be a secret that no seat could reason about.
    #[inline(always)]
    pub fn put(&mut self, kind: Kind, owner: Option<Seat>, to: Spot) -> Result<(), Fault> {
        self.put_unwatched(kind, owner, to).map_or_else(|| self.put_anywhere(kind, owner, to), Ok)
    }

    #[inline(never)]
    fn put_anywhere(&mut self, kind: Kind, owner: Option<Seat>, to: Spot) -> Result<(), Fault> {
        let (to, everyone) = (self.landing(to)?, self.spec.everyone());
        let zone = to.zone(&self.spec);
        if self.position.size(zone) >= limits::PIECES {
            past_limit!("{} would hold more than the limit of {} pieces", self.spec.zone(zone).title, limits::PIECES);
        }
        self.lay(Piece::new(kind, owner, everyone), Spot::Zone(self.spec.the_box()), to, Facing::Usual);
        Ok(())
    }

    /// Moves a piece of a chosen kind: out of a heap, or the first or topmost such piece.
    #[inline(always)]
    pub fn send_kind(&mut self, from: Spot, kind: Kind, to: Spot, facing: Facing) -> Result<(), Fault> {
        if facing == Facing::Usual && self.send_kind_unwatched(from, kind, to).is_some() {
            return Ok(());
        }
        self.send_any_kind(from, kind, to, facing)
    }

    #[inline(never)]
    fn send_any_kind(&mut self, from: Spot, kind: Kind, to: Spot, facing: Facing) -> Result<(), Fault> {
        let zone = from.zone(&self.spec);
        if self.spec.zone(zone).form != Form::Heap {
            return self.send_placed_kind(from, kind, to, facing);
        }
        if self.position.loose(zone)[kind.index()] == 0 {
            fault!("{} holds no {}", self.spec.zone(zone).title, self.spec.kind_name(kind);
                help "offer only the kinds that it holds, or ask `.has(kind)` first");
        }
        let to = self.landing(to)?;
        self.send_loose(zone, kind, to, facing);
        Ok(())
    }

    #[inline(always)]
    fn send_loose(&mut self, from: Zone, kind: Kind, to: Spot, facing: Facing) {
        self.position.adjust_heap(from, kind, -1);
        let zone = self.spec.zone(from);
        self.lay(Piece::new(kind, zone.seat, zone.viewers), Spot::Zone(from), to, facing);
    }

    fn send_placed_kind(&mut self, from: Spot, kind: Kind, to: Spot, facing: Facing) -> Result<(), Fault> {
        let zone = from.zone(&self.spec);
        let cells = match from {
            Spot::Cell(cell) => cell.index()..cell.index() + 1,
            Spot::Zone(_) => self.spec.zone(zone).span.clone(),
        };
        if self.spec.zone(zone).many {
            self.blur(cells.clone(), self.spec.everyone());
        }
        let find = |wanted: &dyn Fn(Piece) -> bool| {
            cells.clone().map(Cell::at).find_map(|cell| {
                let depth = self.position.pieces(&self.spec, cell).rev().position(wanted)?;
                Some((cell, self.position.height(&self.spec, cell) - 1 - depth))
            })
        };
        let among_shuffled = self.spec.zone(zone).form == Form::Stack && self.position.loose(zone)[kind.index()] > 0;
        let found = find(&|piece| piece.kind() == Some(kind));
        let Some((cell, level)) = found.or_else(|| find(&|piece| among_shuffled && piece.is_undecided())) else {
            let place =
                if let Spot::Cell(cell) = from { self.spec.cell_name(cell) } else { &self.spec.zone(zone).title };
            if self.position.loose(zone)[kind.index()] > 0 {
                fault!("nobody has looked where the {} lies since the shuffle", self.spec.kind_name(kind);
                    help "first `reveal()` the cells, or `show_to([])` to let only the script look");
            }
            fault!("{place} holds no {}", self.spec.kind_name(kind));
        };
        if found.is_none() {
            // Searching a shuffled pile for a kind takes no chance.
            self.position.adjust_loose(zone, kind, -1);
            self.position.replace(&self.spec, cell, level, Piece::shuffled().of_kind(kind));
        }
        self.send_level(cell, level, to, facing).map(drop)
    }

    /// Moves the top piece of a cell. Its kind stays open only if it is shuffled and stays in its zone.
    #[inline(always)]
    pub fn send_top(&mut self, cell: Cell, to: Spot, facing: Facing) -> Result<Option<Kind>, Fault> {
        if facing == Facing::Usual
            && let Some(kind) = self.send_top_unwatched(cell, to)
        {
            return Ok(Some(kind));
        }
        self.send_any_top(cell, to, facing)
    }

    #[inline(never)]
    fn send_any_top(&mut self, cell: Cell, to: Spot, facing: Facing) -> Result<Option<Kind>, Fault> {
        let level = self.top_level(cell)?;
        self.send_level(cell, level, to, facing)
    }

    #[inline]
    pub fn top_level(&self, cell: Cell) -> Result<usize, Fault> {
        match self.position.height(&self.spec, cell).checked_sub(1) {
            Some(level) => Ok(level),
            None => fault!("there is no piece on {}", self.spec.cell_name(cell); help "ask `.occupied` first"),
        }
    }

    #[inline]
    pub(super) fn send_level(
        &mut self,
        cell: Cell,
        level: usize,
        to: Spot,
        facing: Facing,
    ) -> Result<Option<Kind>, Fault> {
        let to = self.landing(to)?;
        let piece = self.position.piece_at(&self.spec, cell, level);
        if self.position.is_tracked() {
            let zone = self.spec.zone(self.spec.zone_of(cell));
            if zone.screened {
                self.blur(zone.span.clone(), self.spec.everyone() - zone.viewers - piece.seen);
            }
        }
        if piece.is_undecided() {
            let (source, target) = (self.spec.zone_of(cell), to.zone(&self.spec));
            if source != target {
                self.decide(cell, level, self.arrived(piece, source, target, facing).seen);
                self.chance.redirect_deal(target);
            }
        }
        let piece = self.position.pull(&self.spec, cell, level);
        self.lay(piece, Spot::Cell(cell), to, facing);
        Ok(piece.kind())
    }

    /// Moves the top piece of an ordered pile, or a random one of a heap.
    #[inline]
    pub fn draw(&mut self, from: Zone, to: Spot) -> Result<Kind, Fault> {
        self.draw_unwatched(from, to).map_or_else(|| self.draw_from_any(from, to), Ok)
    }

    #[inline(never)]
    fn draw_from_any(&mut self, from: Zone, to: Spot) -> Result<Kind, Fault> {
        let zone = self.spec.zone(from);
        if self.position.size(from) == 0 {
            fault!("{} is empty, so nothing can be drawn from it", zone.title;
                help "ask `.count` first, or use `refill`, which stops when the pile runs out");
        }
        if zone.form == Form::Heap {
            let to = self.landing(to)?;
            let seen =
                self.arrived(Piece::shuffled().owned_by(zone.seat), from, to.zone(&self.spec), Facing::Usual).seen;
            let kind = self.chance.draw(&self.spec, &self.position, from, seen | zone.viewers);
            self.chance.note_deal(&self.position, from, to.zone(&self.spec), kind);
            self.disclosed = true;
            self.send_loose(from, kind, to, Facing::Usual);
            return Ok(kind);
        }
        if zone.has_cells() || to.zone(&self.spec) == from {
            fault!("pieces are drawn from a pile into another place"; help "to move a cell's piece, use `cell.send(place)`");
        }
        let drawn = self.send_top(Cell::at(zone.span.start), to, Facing::Usual)?;
        drawn.ok_or_else(|| Fault::new("the top piece is not known"))
    }

    /// Moves all pieces of a cell, from the top; onto another stack they keep their order.
    pub fn send_stack(&mut self, cell: Cell, to: Spot) -> Result<(), Fault> {
        if to == Spot::Cell(cell) {
            return Ok(());
        }
        let (height, target) = (self.position.height(&self.spec, cell), self.spec.zone(to.zone(&self.spec)));
        if target.many && (matches!(to, Spot::Cell(_)) || target.form == Form::Stack) {
            self.position.invert(&self.spec, cell);
        }
        (0..height).rev().try_for_each(|top| self.send_level(cell, top, to, Facing::Usual).map(drop))
    }

    /// Gives a zone's shuffled pieces their kinds without chance, since they are about to lose their order.
    fn sort_out(&mut self, zone: Zone) {
        let mut kinds = one_by_one(self.position.loose(zone).to_vec());
        for cell in self.spec.zone(zone).cells() {
            for level in (0..self.position.height(&self.spec, cell)).rev() {
                let piece = self.position.piece_at(&self.spec, cell, level);
                if let Some(kind) = piece.is_undecided().then(|| kinds.next()).flatten() {
                    self.position.replace(&self.spec, cell, level, piece.of_kind(kind));
                }
            }
        }
        self.position.clear_loose(zone);
    }

    /// Moves all that a zone holds. It takes no chance from a heap, or into one.
    #[inline]
    pub fn send_all(&mut self, from: Zone, to: Spot) -> Result<(), Fault> {
        self.send_all_unwatched(from, to).map_or_else(|| self.send_all_of_any(from, to), Ok)
    }

    #[inline(never)]
    fn send_all_of_any(&mut self, from: Zone, to: Spot) -> Result<(), Fault> {
        let target = to.zone(&self.spec);
        if target == from {
            fault!("{} cannot be sent to itself", self.spec.zone(from).title);
        }
        if self.position.size(from) == 0 {
            return Ok(());
        }
        let (zone, into_heap) = (self.spec.zone(from), self.spec.zone(target).form == Form::Heap);
        if zone.form != Form::Heap {
            let mut cells = zone.cells();
            if into_heap {
                self.sort_out(from);
            }
            return cells.try_for_each(|cell| self.send_stack(cell, to));
        }
        let blind = self.spec.everyone() - zone.viewers - self.spec.zone(target).viewers;
        if let (Some(knowledge), true) = (&mut self.position.knowledge, into_heap) {
            blind.iter().for_each(|seat| knowledge.pour_unseen(seat, from, target));
        }
        for index in 0..self.position.loose_kinds(from).len() {
            for kind in bits::ones(self.position.loose_kinds(from)[index]).map(|bit| Kind::at(index * 64 + bit)) {
                for _ in 0..self.position.loose(from)[kind.index()] {
                    let to = self.landing(to)?;
                    self.send_loose(from, kind, to, Facing::Usual);
                }
            }
        }
        Ok(())
    }

    /// Moves all of each heap at once, along ways that lead round in circles. What a seat knew of a heap goes along.
    pub fn exchange(&mut self, ways: &[(Zone, Zone)]) -> Result<(), Fault> {
        ways.iter().try_for_each(|&(from, _)| need_heap(self.spec.zone(from), "swapped or passed round"))?;
        let ways: Vec<_> = ways.iter().copied().filter(|(from, to)| from != to).collect();
        let contents: Vec<_> = ways.iter().map(|&(from, _)| self.position.loose(from).to_vec()).collect();
        let known = self.position.knowledge.clone();
        for (&(from, to), content) in ways.iter().zip(&contents) {
            one_by_one(content.iter().copied()).for_each(|it| self.send_loose(from, it, Spot::Zone(to), Facing::Usual));
        }
        // Piece by piece, one that leaves a heap would be taken for one that had just come.
        let Some(mut known) = known else { return Ok(()) };
        for seat in self.spec.everyone().iter() {
            known.exchange_unseen(seat, &ways);
            for (&(from, to), content) in ways.iter().zip(&contents) {
                if self.spec.zone(to).viewers.contains(seat) {
                    known.settle(seat, to, &vec![0; content.len()]);
                } else if self.spec.zone(from).viewers.contains(seat) {
                    known.settle(seat, to, content);
                }
            }
        }
        self.position.knowledge = Some(known);
        Ok(())
    }

    /// Moves all but the top piece of a face-up ordered pile.
    pub fn send_under_top(&mut self, from: Zone, to: Spot) -> Result<(), Fault> {
        let zone = self.spec.zone(from);
        if zone.form != Form::Stack || zone.viewers != self.spec.everyone() {
            fault!("{} has no top piece that everyone sees", zone.name; help "give it `ordered: true` and `seen_by: all`");
        }
        let cell = Cell::at(zone.span.start);
        let Some(level) = self.position.size(from).checked_sub(1) else { return Ok(()) };
        let top = self.position.pull(&self.spec, cell, level);
        self.send_all(from, to)?;
        self.position.push(&self.spec, cell, top);
        Ok(())
    }

    /// Changes who owns the top piece of a cell.
    #[inline(always)]
    pub fn give(&mut self, cell: Cell, owner: Seat) -> Result<(), Fault> {
        self.give_unwatched(cell, owner).map_or_else(|| self.give_level(cell, self.top_level(cell)?, owner), Ok)
    }
    pub fn give_level(&mut self, cell: Cell, level: usize, owner: Seat) -> Result<(), Fault> {
        let zone = self.spec.zone(self.spec.zone_of(cell));
        if zone.seat.is_some_and(|seat| seat != owner) {
            fault!("all that lies in {} belongs to that seat", zone.title; help "send the piece to another zone");
        }
        let piece = self.position.piece_at(&self.spec, cell, level);
        self.position.replace(&self.spec, cell, level, piece.owned_by(Some(owner)));
        self.tell(|| Event::ChangedOwner { cell, owner });
        Ok(())
    }
}
