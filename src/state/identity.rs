//! Pieces in play as things of their own, with any amount of state, and other pieces attached.
//!
//! A piece has an identity only while everyone can follow it: on a cell that is not screened, or attached to such
//! a piece. So this table is public. An identity that has ended stays as a memory for as long as a var or a step
//! holds it. Between moves all are numbered by where they lie, so that equal positions are equal.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::position::copy;
use super::{Piece, Position, Step};
use crate::spec::{Atom, Cell, Kind, NONE, PieceOrder, Seat, Spec, Ty};

/// Counted from 1, since 0 is the state of a piece that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whereabouts {
    OnCell,
    Attached(PieceId),
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub is: Whereabouts,
    /// Where it lies, or last lay. None of this is kept for an attached piece, which has its host's.
    pub cell: Cell,
    /// The seat that it came into play from.
    pub owner: Option<Seat>,
    /// Only for a piece that is not on a cell, and only if everyone saw it.
    pub(super) kind: Option<Kind>,
    /// Only for a piece that is gone.
    pub(super) controller: Option<Seat>,
}

const NOBODY: Identity = Identity { is: Whereabouts::Gone, cell: Cell(0), owner: None, kind: None, controller: None };

#[derive(Debug)]
pub(super) struct InPlay {
    /// By id. The first stands for no piece.
    pub identities: Vec<Identity>,
    /// Each one's state, field by field.
    pub states: Vec<i64>,
    /// The abilities that have triggered and wait, oldest first.
    pub triggered: Vec<Step>,
    pub is_numbered: bool,
    /// Memory in which to number them anew.
    spare: (Vec<Identity>, Vec<i64>),
}

impl InPlay {
    pub fn new(spec: &Spec) -> Self {
        let states = spec.states.iter().map(|state| state.start).collect();
        Self { identities: vec![NOBODY], states, triggered: Vec::new(), is_numbered: true, spare: Default::default() }
    }

    /// There must be room.
    pub fn add(&mut self, spec: &Spec, identity: Identity) -> PieceId {
        self.identities.push(identity);
        self.states.extend(spec.states.iter().map(|state| state.start));
        self.is_numbered = false;
        PieceId((self.identities.len() - 1) as u8)
    }

    pub fn change(&mut self, id: PieceId, change: impl FnOnce(&mut Identity)) {
        self.identities.get_mut(usize::from(id.0)).filter(|_| id.0 != 0).map(change);
        self.is_numbered = false;
    }

    fn key(&self) -> impl Eq + Hash {
        (&self.identities, &self.states, &self.triggered)
    }
}

impl Position {
    #[inline]
    pub(super) fn identities(&self) -> &[Identity] {
        self.in_play.as_ref().map_or(&[], |in_play| &in_play.identities)
    }

    #[inline]
    pub fn identity(&self, id: PieceId) -> &Identity {
        self.identities().get(usize::from(id.0)).unwrap_or(&NOBODY)
    }

    /// None unless the ruleset tells its pieces apart, and this one is in play.
    #[inline]
    pub fn id_of(&self, piece: Piece) -> Option<PieceId> {
        (self.in_play.is_some() && piece.state != 0).then_some(PieceId(piece.state))
    }

    /// All that are in play, on cells or attached.
    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = (PieceId, &Identity)> + Clone {
        let all = self.identities().iter().enumerate().map(|(id, identity)| (PieceId(id as u8), identity));
        all.filter(|(_, identity)| identity.is != Whereabouts::Gone)
    }

    /// Every id is less than this.
    #[inline]
    pub fn ids_given(&self) -> usize {
        self.identities().len()
    }

    /// How many more pieces can come into play before they are next numbered.
    #[inline]
    pub fn room_in_play(&self, spec: &Spec) -> usize {
        spec.identity.as_ref().map_or(usize::MAX, |it| (it.most + 1).saturating_sub(self.identities().len()))
    }

    /// Its cell and level, and the piece as it lies there.
    #[inline(never)]
    pub fn locate(&self, spec: &Spec, id: PieceId) -> Option<(Cell, usize, Piece)> {
        let cell = Some(self.identity(id)).filter(|it| it.is == Whereabouts::OnCell)?.cell;
        let mut levels =
            (0..self.height(spec, cell)).rev().map(|level| (cell, level, self.piece_at(spec, cell, level)));
        levels.find(|(.., piece)| piece.state == id.0)
    }

    /// The piece as it lies on its cell.
    #[inline(always)]
    pub fn lying(&self, spec: &Spec, id: PieceId) -> Option<Piece> {
        let cell = Some(self.identity(id)).filter(|it| matches!(it.is, Whereabouts::OnCell))?.cell;
        match self.top(cell) {
            Some(top) if top.state == id.0 => Some(top),
            _ => Some(self.locate(spec, id)?.2),
        }
    }

    #[inline(always)]
    pub fn kind_of(&self, spec: &Spec, id: PieceId) -> Option<Kind> {
        match self.identity(id).kind {
            None => self.lying(spec, id)?.kind(),
            known => known,
        }
    }

    /// The piece on a cell that this one is, or is attached to; or itself, if it is gone.
    #[inline]
    pub fn bearer(&self, id: PieceId) -> PieceId {
        if let Whereabouts::Attached(host) = self.identity(id).is { host } else { id }
    }

    #[inline]
    pub fn controller(&self, spec: &Spec, id: PieceId) -> Option<Seat> {
        let id = self.bearer(id);
        self.lying(spec, id).map_or(self.identity(id).controller, Piece::owner)
    }

    /// In the order of their kinds.
    pub fn attached(&self, host: PieceId) -> SmallVec<[(Kind, PieceId); 4]> {
        let attached = self.ids().filter(|(_, identity)| identity.is == Whereabouts::Attached(host));
        let mut attached: SmallVec<_> = attached.filter_map(|(id, identity)| Some((identity.kind?, id))).collect();
        attached.sort_unstable();
        attached
    }

    /// A number by which pieces sort as the ruleset's `order` says. Its lowest byte is the piece's own.
    #[inline(always)]
    pub fn rank(&self, spec: &Spec, id: PieceId) -> u64 {
        let (bearer, turn) = (self.bearer(id), self.turn.0);
        let controller = self.lying(spec, bearer).map_or(self.identity(bearer).controller, Piece::owner);
        // Counting on from a seat in a byte puts those before it last, and nobody's pieces come after that.
        let from = |first: u8| controller.map_or(256, |it| it.0.wrapping_sub(first).into());
        let round: u64 = match spec.abilities.order {
            PieceOrder::ActiveFirst => from(turn),
            PieceOrder::ActiveLast => from(turn + 1),
            PieceOrder::Cells => 0,
        };
        round << 32 | u64::from(self.identity(bearer).cell.0) << 16 | u64::from(bearer != id) << 8 | u64::from(id.0)
    }

    /// One field of a piece's state, however the ruleset keeps it.
    #[inline]
    pub fn state(&self, spec: &Spec, piece: Piece, field: usize) -> i64 {
        match self.in_play {
            Some(_) => self.state_of(spec, PieceId(piece.state), field),
            None => spec.states[field].unpack(piece.state),
        }
    }

    #[inline]
    pub fn state_of(&self, spec: &Spec, id: PieceId, field: usize) -> i64 {
        let kept = self.in_play.as_ref().and_then(|it| it.states.get(usize::from(id.0) * spec.states.len() + field));
        kept.copied().unwrap_or_else(|| spec.states[field].start)
    }

    /// A single value for people to read. A piece goes by its kind, if everyone sees that.
    pub fn spell(&self, spec: &Spec, atom: Atom, bits: i64) -> String {
        if atom != Atom::Piece || bits == NONE {
            return spec.spell(atom, bits);
        }
        let id = PieceId(bits as u8);
        let is_open = self.locate(spec, id).is_none_or(|(.., piece)| piece.seen == spec.everyone());
        self.kind_of(spec, id).filter(|_| is_open).map_or("a face-down piece", |kind| spec.kind_name(kind)).into()
    }

    #[inline]
    pub fn tells_pieces_apart(&self) -> bool {
        self.in_play.is_some()
    }

    /// Empties the agenda and the queue of abilities.
    pub fn drop_steps(&mut self) {
        self.agenda.clear();
        self.triggered_mut().into_iter().for_each(Vec::clear);
    }

    /// The abilities that wait to be carried out, oldest first.
    #[inline]
    pub fn triggered(&self) -> &[Step] {
        self.in_play.as_ref().map_or(&[], |in_play| &in_play.triggered)
    }

    #[inline]
    pub fn triggered_mut(&mut self) -> Option<&mut Vec<Step>> {
        self.in_play.as_mut().map(|in_play| &mut in_play.triggered)
    }

    /// The agenda, and then the abilities that wait.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.agenda.iter().chain(self.triggered())
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.agenda.iter_mut().chain(self.in_play.iter_mut().flat_map(|in_play| &mut in_play.triggered))
    }

    /// Numbers the pieces by where they lie, and forgets those that are gone and that nothing holds.
    /// No script may be running, since its variables would keep the old numbers.
    #[inline]
    pub fn renumber(&mut self, spec: &Spec) {
        if self.in_play.as_ref().is_some_and(|in_play| !in_play.is_numbered) {
            self.number_anew(spec);
        }
    }

    #[inline(never)]
    fn number_anew(&mut self, spec: &Spec) {
        let mut numbers = Numbers { old: [0; 256], new: [0; 256], count: 1 };
        if spec.has_unstacked_pieces() {
            self.restate_tops(|id| numbers.of(id));
        } else {
            let mut cells: SmallVec<[Cell; 32]> =
                self.ids().filter(|(_, it)| it.is == Whereabouts::OnCell).map(|(_, it)| it.cell).collect();
            cells.sort_unstable();
            cells.dedup();
            cells.iter().for_each(|&cell| self.restate(spec, cell, |id| numbers.of(id)));
        }
        let mut attached: SmallVec<[_; 16]> = SmallVec::new();
        for (id, it) in self.identities().iter().enumerate() {
            if let Whereabouts::Attached(host) = it.is {
                attached.push((numbers.of(host.0), it.kind, it.owner, id as u8));
            }
        }
        attached.sort_unstable();
        attached.iter().for_each(|&(.., id)| _ = numbers.of(id));
        let in_play = numbers.count;
        self.renumber_held(spec, &mut numbers);

        let Some(table) = &mut self.in_play else { return };
        let InPlay { identities, states, spare, .. } = &mut **table;
        let fields = spec.states.len();
        std::mem::swap(identities, &mut spare.0);
        std::mem::swap(states, &mut spare.1);
        identities.clear();
        states.clear();
        for id in numbers.old[..numbers.count].iter().map(|&id| usize::from(id)) {
            if let Whereabouts::Attached(host) = &mut identities.push_mut(spare.0[id]).is {
                host.0 = numbers.new[usize::from(host.0)];
            }
            states.extend_from_slice(&spare.1[id * fields..][..fields]);
        }
        // A memory is forgotten when the last var or step lets go of it, which nothing here would notice.
        table.is_numbered = numbers.count == in_play;
    }

    fn renumber_held(&mut self, spec: &Spec, numbers: &mut Numbers) {
        let mut renumber = |ids: &mut [i64], ty: Ty| {
            ids.iter_mut().filter(|id| **id != NONE).for_each(|id| *id = numbers.of(*id as u8).into());
            if ty == Ty::One(Atom::Pieces) {
                ids.sort_unstable();
            }
        };
        for var in spec.vars.iter().filter(|var| matches!(var.ty.item(), Some(Atom::Piece))) {
            for seat in var.holders() {
                let mut ids = self.var(var, seat);
                renumber(&mut ids, var.ty);
                self.set_var(var, seat, &ids);
            }
        }
        for step in self.steps_mut() {
            for at in step.places_of(Atom::Piece) {
                let ty = step.types[at];
                renumber(step.values_mut(at), ty);
            }
        }
    }
}

/// New numbers, handed out in the order in which the old ones are met.
struct Numbers {
    old: [u8; 256],
    new: [u8; 256],
    count: usize,
}

impl Numbers {
    #[inline]
    fn of(&mut self, id: u8) -> u8 {
        if id != 0 && self.new[usize::from(id)] == 0 {
            (self.new[usize::from(id)], self.old[self.count % 256]) = (self.count as u8, id);
            self.count += 1;
        }
        self.new[usize::from(id)]
    }
}

impl Clone for InPlay {
    fn clone(&self) -> Self {
        Self {
            identities: self.identities.clone(),
            states: self.states.clone(),
            triggered: self.triggered.clone(),
            spare: Default::default(),
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        copy(&mut self.identities, &other.identities);
        copy(&mut self.states, &other.states);
        if self.triggered.len() + other.triggered.len() > 0 {
            self.triggered.clone_from(&other.triggered);
        }
        self.is_numbered = other.is_numbered;
    }
}

impl PartialEq for InPlay {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for InPlay {}

impl Hash for InPlay {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}
