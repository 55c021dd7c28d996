//! A position with all taken out that its viewer may not know.

use std::collections::{BTreeMap, HashSet};

use super::knowledge::Lapse;
use super::{Move, Piece, Position};
use crate::spec::{Cell, Form, Kind, NONE, Seat, Seats, Spec, Ty, VarSpec, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Sees every secret decided so far.
    Referee,
    Seat(Seat),
    /// Sees what every seat sees.
    Public,
}

impl Viewer {
    pub fn is_in(self, audience: Seats, spec: &Spec) -> bool {
        match self {
            Self::Referee => true,
            Self::Seat(seat) => audience.contains(seat),
            Self::Public => audience == spec.everyone(),
        }
    }
}

/// How much a view remembers of pieces that have gone out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recall {
    /// For people, who remember for themselves. Such a view cannot be resampled.
    Nothing,
    /// The last so many pieces that were turned back, and all that is known of piles.
    Last(usize),
    All,
}

/// Zones whose unknown pieces are known together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pool {
    /// What is left when each zone has its lower bounds.
    pub free: Vec<Kind>,
    pub shares: Vec<Share>,
    /// The zone that is dealt last, and takes what is left.
    pub last: Zone,
    /// Those of its bounds that any deal would keep. Such pieces are dealt from like the free ones, or they would be too
    /// rare elsewhere: of three red and a blue, the one that was drawn would be as likely blue as red.
    pub spare: Vec<(Kind, usize)>,
}

impl Pool {
    /// `free` has a count for each kind.
    fn new(spec: &Spec, free: &[usize], shares: Vec<Share>) -> Self {
        let size = |share: &&Share| share.free + share.bounds.iter().map(|(_, count)| count).sum::<usize>();
        let is_deck = |share: &&Share| spec.zone(share.zone).viewers.is_empty();
        let last = shares.iter().max_by_key(|share| (is_deck(share), size(share))).unwrap_or(&shares[0]);
        let elsewhere = free.iter().sum::<usize>().saturating_sub(last.free);
        let is_spare = |(kind, _): &(Kind, usize)| is_deck(&last) && elsewhere > 0 && free[kind.index()] >= elsewhere;
        let copies = |(kind, &count)| std::iter::repeat_n(Kind::at(kind), count);
        let (last, spare) = (last.zone, last.bounds.iter().copied().filter(is_spare).collect());
        Self { free: free.iter().enumerate().flat_map(copies).collect(), shares, last, spare }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Share {
    pub zone: Zone,
    pub bounds: Vec<(Kind, usize)>,
    /// How many of the free pieces lie here.
    pub free: usize,
}

/// The secret moves that have not come to light, with the arguments of other seats' moves taken out.
#[derive(Clone, Debug)]
pub struct SecretMovesView {
    pub before: View,
    pub moves: Vec<(Seat, Move)>,
    pub is_over: bool,
}

/// All that screens, JSON and bots are built from.
#[derive(Clone, Debug)]
pub struct View {
    pub viewer: Viewer,
    pub recall: Recall,
    /// A hidden heap has its size and no content, a hidden piece no kind, a screened piece no cell.
    pub position: Position,
    pub(super) pools: Vec<Pool>,
    pub(super) lapses: Vec<Lapse>,
    pub secret_moves: Option<Box<SecretMovesView>>,
    /// Empty until the script has been asked: see `Game::view`.
    pub values: Vec<super::Computed>,
    /// The positions that it is resampled to, where a record implies more than the view itself holds.
    pub worlds: Option<std::sync::Arc<[Position]>>,
}

/// The secret moves are left out: they say how a position came about, not what it is.
impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        (self.viewer, &self.position, &self.pools, &self.lapses)
            == (other.viewer, &other.position, &other.pools, &other.lapses)
    }
}

impl View {
    pub fn of(spec: &Spec, position: &Position, viewer: Viewer, recall: Recall) -> Self {
        let mut masked = Position::empty(spec);
        masked.copy_untracked(position);
        let lapses = remembered(spec, position, viewer, recall);
        let mut view = Self {
            viewer,
            recall,
            position: masked,
            pools: Vec::new(),
            lapses,
            secret_moves: None,
            values: Vec::new(),
            worlds: None,
        };
        if viewer == Viewer::Referee {
            return view;
        }
        let mut pools: BTreeMap<Zone, (Vec<usize>, Vec<Share>)> = BTreeMap::new();
        for zone in (0..spec.zones.len()).map(Zone::at).filter(|&zone| position.size(zone) > 0) {
            let unknown = view.mask_zone(spec, position, zone);
            let (Viewer::Seat(seat), Some(knowledge)) = (viewer, &position.knowledge) else { continue };
            if recall == Recall::Nothing || unknown.is_empty() {
                continue;
            }
            let (content, shares) = pools.entry(knowledge.pool(seat, zone)).or_default();
            content.resize(spec.kinds.len(), 0);
            unknown.iter().for_each(|(kind, count)| content[kind.index()] += count);
            let bounds = knowledge.bounds(seat, zone).iter().enumerate().filter(|(_, bound)| **bound > 0);
            let bounds: Vec<_> = bounds.map(|(kind, &bound)| (Kind::at(kind), bound as usize)).collect();
            bounds
                .iter()
                .for_each(|(kind, bound)| content[kind.index()] = content[kind.index()].saturating_sub(*bound));
            let total = |kinds: &[(Kind, usize)]| kinds.iter().map(|(_, count)| count).sum::<usize>();
            shares.push(Share { zone, free: total(&unknown).saturating_sub(total(&bounds)), bounds });
        }
        view.pools = pools.into_values().map(|(free, shares)| Pool::new(spec, &free, shares)).collect();
        view.pools.sort_by_key(|pool| pool.shares[0].zone);
        view.mask_vars_and_steps(spec);
        view.secret_moves = secret_moves(spec, position, viewer, recall);
        view
    }

    /// Hides what the viewer does not know in a zone, and returns it.
    fn mask_zone(&mut self, spec: &Spec, position: &Position, id: Zone) -> Vec<(Kind, usize)> {
        let zone = spec.zone(id);
        if zone.form == Form::Heap && self.sees_into(spec, id) {
            return Vec::new();
        }
        let loose = position.loose(id).iter().enumerate().filter(|(_, count)| **count > 0);
        let mut unknown: Vec<_> = loose.map(|(kind, &count)| (Kind::at(kind), count as usize)).collect();
        self.position.clear_loose(id);
        let recalled: HashSet<Cell> = self.lapses.iter().map(|lapse| lapse.cell).collect();
        let own = if let Viewer::Seat(seat) = self.viewer { Seats::only(seat) } else { spec.everyone() };
        for cell in zone.cells() {
            let height = position.height(spec, cell);
            for level in (0..height).rev() {
                let piece = position.piece_at(spec, cell, level);
                let in_mind = self.recall == Recall::All
                    || (zone.many && self.recall != Recall::Nothing)
                    || (level + 1 == height && recalled.contains(&cell));
                if self.viewer.is_in(if in_mind { piece.known } else { piece.seen }, spec) {
                    continue;
                }
                unknown.extend(piece.kind().map(|kind| (kind, 1)));
                if zone.screened && !self.sees_into(spec, id) {
                    self.position.pull(spec, cell, level);
                } else {
                    let mut masked = piece.masked();
                    masked.known = piece.known - own;
                    self.position.replace(spec, cell, level, masked);
                }
            }
        }
        self.position.set_size(id, position.size(id));
        unknown
    }

    fn mask_vars_and_steps(&mut self, spec: &Spec) {
        for var in &spec.vars {
            for seat in var.holders().filter(|&seat| !sees_var(spec, self.viewer, var, seat)) {
                // The length of a secret list is public, like the size of a hand.
                let skip = usize::from(matches!(var.ty, Ty::List(_)));
                self.position.vars[var.slots(seat)][skip..].fill(NONE);
            }
        }
        for step in self.position.steps_mut() {
            let (hidden, mover) = step.secret;
            if !self.viewer.is_in(Seats::only(mover), spec) {
                super::bits::ones(hidden.into()).for_each(|at| step.values_mut(at).fill(NONE));
            }
        }
    }

    /// Whether the viewer sees what lies in a heap, or behind a screen.
    pub fn sees_into(&self, spec: &Spec, zone: Zone) -> bool {
        self.viewer.is_in(spec.zone(zone).viewers, spec)
    }

    /// A var's value or items; None if it is secret.
    pub fn var(&self, spec: &Spec, var: &VarSpec, seat: Option<Seat>) -> Option<Vec<i64>> {
        sees_var(spec, self.viewer, var, seat).then(|| self.position.var(var, seat))
    }

    /// How many items a list holds, which is public even if they are not. None for any other var.
    pub fn length(&self, var: &VarSpec, seat: Option<Seat>) -> Option<usize> {
        matches!(var.ty, Ty::List(_)).then(|| self.position.var(var, seat).len())
    }

    /// The least that a hidden zone is known to hold, besides the pieces known by their places.
    pub fn known_in(&self, zone: Zone) -> &[(Kind, usize)] {
        let share = self.pools.iter().flat_map(|pool| &pool.shares).find(|share| share.zone == zone);
        share.map_or(&[], |share| &share.bounds)
    }

    /// The cells whose pieces the latest move turned back. They are shown with that move only.
    pub fn glimpsed(&self) -> impl Iterator<Item = Cell> {
        self.lapses.iter().filter(|lapse| lapse.fresh).map(|lapse| lapse.cell)
    }

    /// Whether the viewer would see this piece without remembering it.
    pub fn is_in_sight(&self, spec: &Spec, piece: Piece) -> bool {
        self.viewer.is_in(piece.seen, spec)
    }
}

pub(super) fn sees_var(spec: &Spec, viewer: Viewer, var: &VarSpec, seat: Option<Seat>) -> bool {
    viewer.is_in(var.seen_by.viewers(seat, spec.everyone()), spec)
}

/// The pieces out of sight that the viewer still has in mind, oldest first.
fn remembered(spec: &Spec, position: &Position, viewer: Viewer, recall: Recall) -> Vec<Lapse> {
    let limit = match recall {
        Recall::Nothing => 0,
        Recall::Last(count) => count,
        Recall::All => usize::MAX,
    };
    let out_of_sight = |lapse: &&Lapse| {
        let hidden = |piece: Piece| viewer == Viewer::Referee || !viewer.is_in(piece.seen, spec);
        let before = |piece: Piece| viewer.is_in(lapse.seats | piece.seen, spec);
        position.top(lapse.cell).is_some_and(|piece| hidden(piece) && before(piece))
    };
    let lapses = position.knowledge.iter().flat_map(|knowledge| &knowledge.lapses).rev().filter(out_of_sight);
    // A forgetful bot gets no second look at what the last move turned back.
    let shown = |lapse: &Lapse| lapse.fresh && recall == Recall::Nothing;
    let kept = lapses.enumerate().filter(|(age, lapse)| *age < limit || shown(lapse));
    let mut kept: Vec<Lapse> = kept.map(|(_, lapse)| *lapse).collect();
    kept.reverse();
    kept
}

fn secret_moves(spec: &Spec, position: &Position, viewer: Viewer, recall: Recall) -> Option<Box<SecretMovesView>> {
    let secret_moves = position.knowledge.as_ref()?.secret_moves.as_ref().filter(|_| recall != Recall::Nothing)?;
    let own = |seat| viewer == Viewer::Seat(seat);
    if secret_moves.moves.iter().all(|&(seat, _)| own(seat)) {
        return None;
    }
    let moves =
        secret_moves.moves.iter().map(|&(seat, made)| (seat, if own(seat) { made } else { Move::bare(made.action) }));
    Some(Box::new(SecretMovesView {
        before: View::of(spec, &secret_moves.before, viewer, recall),
        moves: moves.collect(),
        is_over: secret_moves.is_over,
    }))
}
