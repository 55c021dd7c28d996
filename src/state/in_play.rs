//! Coming into play, leaving it and being attached, in a ruleset that tells its pieces apart.

use super::identity::{Identity, PieceId, Whereabouts};
use super::{Event, Facing, Fault, Piece, Spot, Table, aside, fault};
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::{Cell, Form, IdentitySpec, Kind, Spec, Zone};

pub fn need_identity(spec: &Spec) -> Result<&IdentitySpec, Fault> {
    let Some(identity) = &spec.identity else {
        fault!("this game does not tell its pieces apart"; help "add `identity: true` to the YAML");
    };
    Ok(identity)
}

impl Table {
    #[inline]
    pub(super) fn need_room(&self, pieces: usize) -> Result<(), Fault> {
        if self.position.room_in_play(&self.spec) >= pieces {
            return Ok(());
        }
        Err(aside(|| {
            let most = self.spec.identity.as_ref().map_or(0, |it| it.most);
            let fault = Diagnostic::past_limit(format!("more pieces are in play than the limit of {most}"));
            let help = format!("raise it with `identity: NUMBER`, up to {}", limits::IN_PLAY);
            if most < limits::IN_PLAY { fault.help(help) } else { fault }.into()
        }))
    }

    /// Lays a piece down, and begins, moves or ends its identity.
    #[inline(never)]
    pub(super) fn lay_identified(&mut self, mut piece: Piece, from: Spot, mut to: Spot, facing: Facing) {
        let (id, source, target) = (self.position.id_of(piece), from.zone(&self.spec), to.zone(&self.spec));
        let Some(in_play) = &mut self.position.in_play else { return };
        match (to, id) {
            (Spot::Cell(cell), Some(id)) if self.spec.zone(target).is_in_play() => {
                in_play.change(id, |it| it.cell = cell)
            }
            (Spot::Cell(cell), None) if self.spec.zone(target).is_in_play() => {
                let owner = self.spec.zone(source).seat.or(piece.owner()).or(self.spec.zone(target).seat);
                let identity = Identity { is: Whereabouts::OnCell, cell, owner, kind: None, controller: None };
                piece.state = in_play.add(&self.spec, identity).0;
            }
            (_, Some(id)) => {
                self.end_identity(id, piece);
                piece.state = 0;
                let destination = to;
                to = self.final_place(piece.kind(), to);
                self.lay_plain(piece, from, to, facing);
                return self.shed(id, destination);
            }
            (_, None) => {}
        }
        self.lay_plain(piece, from, to, facing);
    }

    /// A token that leaves play ceases to exist.
    fn final_place(&self, kind: Option<Kind>, to: Spot) -> Spot {
        let is_token = self.spec.identity.as_ref().zip(kind).is_some_and(|(it, kind)| it.tokens.contains(&kind));
        if is_token { Spot::Zone(self.spec.the_box()) } else { to }
    }

    /// What is remembered of a piece that has left its cell is only what everyone saw.
    fn end_identity(&mut self, id: PieceId, piece: Piece) {
        let kind = piece.kind().filter(|_| piece.seen == self.spec.everyone());
        let Some(in_play) = &mut self.position.in_play else { return };
        in_play.change(id, |it| *it = Identity { is: Whereabouts::Gone, kind, controller: piece.owner(), ..*it });
    }

    /// What is still attached to a piece that leaves play follows it into a pile, or else goes to the box.
    fn shed(&mut self, host: PieceId, to: Spot) {
        let is_pile = !self.spec.zone(to.zone(&self.spec)).has_cells();
        for (_, id) in self.position.attached(host) {
            self.detach(id, if is_pile { to } else { Spot::Zone(self.spec.the_box()) });
        }
    }

    /// `to` is a pile, or a cell with room.
    fn detach(&mut self, id: PieceId, to: Spot) {
        let (Some(kind), Some(IdentitySpec { attached, .. })) = (self.position.identity(id).kind, &self.spec.identity)
        else {
            return;
        };
        let (attached, controller) = (*attached, self.position.controller(&self.spec, id));
        let cell = self.position.identity(self.position.bearer(id)).cell;
        self.position.adjust_heap(attached, kind, -1);
        let mut piece = Piece::new(kind, controller, self.spec.everyone());
        piece.state = id.0;
        if let Some(in_play) = &mut self.position.in_play {
            in_play.change(id, |it| *it = Identity { is: Whereabouts::OnCell, cell, kind: None, ..*it });
        }
        self.lay_identified(piece, Spot::Zone(attached), to, Facing::Usual);
    }

    /// Ends the identities of a zone's pieces, which are about to be shuffled, and gives them new ones.
    pub(super) fn estrange(&mut self, zone: Zone) {
        for cell in self.spec.zone(zone).cells() {
            for level in 0..self.position.height(&self.spec, cell) {
                let mut piece = self.position.piece_at(&self.spec, cell, level);
                let Some(id) = self.position.id_of(piece) else { continue };
                self.end_identity(id, piece);
                self.shed(id, Spot::Zone(self.spec.the_box()));
                let Some(in_play) = &mut self.position.in_play else { return };
                let owner = self.spec.zone(zone).seat;
                let identity = Identity { is: Whereabouts::OnCell, cell, owner, kind: None, controller: None };
                piece.state = in_play.add(&self.spec, identity).0;
                self.position.replace(&self.spec, cell, level, piece);
            }
        }
    }

    /// Moves a piece that is in play, from wherever it is.
    pub fn send_piece(&mut self, id: PieceId, to: Spot) -> Result<(), Fault> {
        match self.position.locate(&self.spec, id) {
            Some((cell, level, _)) => self.send_level(cell, level, to, Facing::Usual).map(drop),
            None if self.position.bearer(id) != id => self.landing(to).map(|to| self.detach(id, to)),
            None => Err(self.gone(id)),
        }
    }

    #[cold]
    fn gone(&self, id: PieceId) -> Fault {
        let name = self.position.spell(&self.spec, crate::spec::Atom::Piece, id.0.into());
        Fault::new(format!("{name} is no longer in play")).help("ask `.is_in_play` first")
    }

    /// The cell of a piece that others can be attached to.
    fn host_cell(&self, host: PieceId) -> Result<Cell, Fault> {
        match *self.position.identity(host) {
            Identity { is: Whereabouts::OnCell, cell, .. } => Ok(cell),
            Identity { is: Whereabouts::Gone, .. } => Err(self.gone(host)),
            _ => {
                fault!("nothing can be attached to a piece that is attached itself"; help "attach it to that piece's `.host`")
            }
        }
    }

    /// Brings a piece into play, face up on another: from a hand or a bag, or with no zone, from the box.
    pub fn attach(&mut self, from: Option<Zone>, kind: Kind, host: PieceId) -> Result<PieceId, Fault> {
        let (attached, cell) = (need_identity(&self.spec)?.attached, self.host_cell(host)?);
        self.need_room(1)?;
        let owner = match from {
            Some(zone) if self.spec.zone(zone).form != Form::Heap => {
                fault!("{} is no hand or bag", self.spec.zone(zone).title; help "for a piece in play, write `piece.attach_to(host)`")
            }
            Some(zone) => self
                .send_kind(Spot::Zone(zone), kind, Spot::Zone(attached), Facing::Usual)
                .map(|()| self.spec.zone(zone).seat)?,
            None => self.put(kind, None, Spot::Zone(attached)).map(|()| None)?,
        };
        let owner = owner.or(self.position.controller(&self.spec, host));
        self.tell(|| Event::Attached { kind, cell });
        let identity =
            Identity { is: Whereabouts::Attached(host), cell: Cell(0), owner, kind: Some(kind), controller: None };
        Ok(self.position.in_play.as_mut().map_or(PieceId(0), |in_play| in_play.add(&self.spec, identity)))
    }

    /// Attaches a piece that is in play already. It stays itself, and what it bore goes along to the new host.
    pub fn reattach(&mut self, id: PieceId, host: PieceId) -> Result<(), Fault> {
        let (attached, cell) = (need_identity(&self.spec)?.attached, self.host_cell(host)?);
        let kind = match self.position.locate(&self.spec, id) {
            _ if id == host => fault!("a piece cannot be attached to itself"),
            Some((from, level, _)) => {
                let kind = self.turn_up(from, level, self.spec.everyone());
                let piece = self.position.pull(&self.spec, from, level);
                self.lay_plain(piece, Spot::Cell(from), Spot::Zone(attached), Facing::Usual);
                kind
            }
            None => self
                .position
                .identity(id)
                .kind
                .filter(|_| self.position.bearer(id) != id)
                .ok_or_else(|| self.gone(id))?,
        };
        self.tell(|| Event::Attached { kind, cell });
        let borne = self.position.attached(id);
        let Some(in_play) = &mut self.position.in_play else { return Ok(()) };
        for (kind, id) in borne.into_iter().chain([(kind, id)]) {
            in_play.change(id, |it| {
                *it = Identity { is: Whereabouts::Attached(host), cell: Cell(0), kind: Some(kind), ..*it }
            });
        }
        Ok(())
    }

    /// Sets one field of a piece's state. One that has left play stays as it was last.
    #[inline]
    pub fn set_state_of(&mut self, id: PieceId, field: usize, value: i64) -> Result<(), Fault> {
        if !self.spec.states[field].allows(value) {
            return Err(self.unfit_state(field, value));
        }
        let is_gone = self.position.identity(id).is == Whereabouts::Gone;
        if let Some(in_play) = self.position.in_play.as_mut().filter(|_| !is_gone) {
            in_play.states[usize::from(id.0) * self.spec.states.len() + field] = value;
        }
        Ok(())
    }

    /// Sets one field of the state of a cell's top piece.
    pub fn set_state(&mut self, cell: Cell, field: usize, value: i64) -> Result<(), Fault> {
        let level = self.top_level(cell)?;
        let mut piece = self.position.piece_at(&self.spec, cell, level);
        if self.spec.identity.is_some() {
            let Some(id) = self.position.id_of(piece) else {
                fault!("a piece behind a screen is not in play, so it has no state"; help "keep it in a secret var");
            };
            return self.set_state_of(id, field, value);
        }
        piece.state = self.spec.states[field].pack(piece.state, value).ok_or_else(|| self.unfit_state(field, value))?;
        self.position.replace(&self.spec, cell, level, piece);
        Ok(())
    }

    #[cold]
    fn unfit_state(&self, field: usize, value: i64) -> Fault {
        let field = &self.spec.states[field];
        let allowed = self.spec.describe_domain(field.atom, &field.domain);
        Fault::new(format!("`{}` cannot be {}", field.name, self.spec.spell(field.atom, value)))
            .help(format!("it is {allowed}"))
    }
}
