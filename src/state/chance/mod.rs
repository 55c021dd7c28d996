//! The one door for chance. A position learns what a shuffled piece is only by asking here.

mod dealer;

use std::collections::HashMap;

use dealer::Dealer;

use super::{Position, Rng, bits};
use crate::diagnostic::Diagnostic;
use crate::spec::{Atom, Cell, Kind, Lot, Seat, Seats, Spec, Zone};

/// A source of chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChanceSource {
    Zone(Zone),
    Lot(Lot),
}

impl ChanceSource {
    pub fn all(spec: &Spec) -> impl Iterator<Item = Self> + use<> {
        spec.zone_ids().map(Self::Zone).chain((0..spec.lots.len()).map(|lot| Self::Lot(Lot::at(lot))))
    }

    pub fn name(self, spec: &Spec) -> &str {
        match self {
            Self::Zone(zone) => &spec.zone(zone).title,
            Self::Lot(lot) => &spec.lots[lot.index()].name,
        }
    }

    /// The type of its outcomes.
    pub fn atom(self, spec: &Spec) -> Atom {
        match self {
            Self::Zone(_) => Atom::Kind,
            Self::Lot(lot) => spec.lots[lot.index()].atom,
        }
    }

    /// Reads one of its outcomes.
    pub fn read(self, spec: &Spec, text: &str) -> Result<i64, Diagnostic> {
        let Self::Lot(lot) = self else { return spec.read(Atom::Kind, text) };
        let lot = &spec.lots[lot.index()];
        if lot.is_open() {
            return spec.read(lot.atom, text);
        }
        let names = || lot.faces.iter().map(|&face| spec.spell(lot.atom, face));
        let unknown = || Diagnostic::error(format!("`{}` cannot come up {text}", lot.name)).suggest(text, names());
        names().position(|name| name == text.to_lowercase()).map(|at| lot.faces[at]).ok_or_else(unknown)
    }

    fn index(self, spec: &Spec) -> usize {
        match self {
            Self::Zone(zone) => zone.index(),
            Self::Lot(lot) => spec.zones.len() + lot.index(),
        }
    }
}

/// An outcome, and who saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawn {
    pub source: ChanceSource,
    pub value: i64,
    pub seen: Seats,
    /// It names a piece that stays on its cell, which people must remember themselves.
    pub in_place: bool,
}

/// A piece that chance has picked, and what else it could have been.
#[derive(Clone, Debug)]
pub struct Deal {
    pub from: Zone,
    /// The same zone, if the piece was only looked at.
    pub to: Zone,
    pub kind: Kind,
    /// How many pieces of each kind it was picked from.
    pub bag: Vec<u32>,
    /// Whose turn it was.
    pub turn: Seat,
}

/// An outcome that a record dictates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Given {
    pub source: ChanceSource,
    pub value: i64,
}

/// How firmly an outcome is dictated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Fixed,
    /// Any other will do, if it is not possible.
    Guess,
    /// Likewise, and it need not be drawn at all.
    Spare,
}

/// How the outcomes of a move are taken while a record's unknowns are searched for.
#[derive(Clone, Debug)]
pub struct Guessing {
    /// One for each that is dictated.
    pub holds: Vec<Hold>,
    /// Those that are missing are guessed.
    pub is_partial: bool,
    /// Those that are left over are for a later move.
    pub may_leave: bool,
}

/// How dictated outcomes fail to fit a move. Outcomes are counted from 0, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Impossible { index: usize },
    Missing { source: ChanceSource, needed: usize, given: usize },
    LeftOver { index: usize, needed: usize },
}

#[derive(Clone, Debug)]
pub struct Chance {
    /// The only stream of a playout.
    pub rng: Rng,
    dealer: Option<Box<Dealer>>,
}

/// The state of chance before a move.
#[derive(Debug)]
pub struct Mark(Rng, Vec<u32>);

impl Chance {
    pub fn quick(rng: Rng) -> Self {
        Self { rng, dealer: None }
    }

    pub fn seeded(seed: u64, spec: &Spec) -> Self {
        let rounds = vec![0; spec.zones.len() + spec.lots.len()];
        let (dealt, unused) = (HashMap::new(), HashMap::new());
        let dealer = Dealer {
            seed,
            rounds,
            dealt,
            given: None,
            lenient: false,
            guessing: None,
            unused,
            mismatch: None,
            drawn: Vec::new(),
            deals: None,
        };
        Self { rng: Rng::new(seed, 0), dealer: Some(Box::new(dealer)) }
    }

    /// Lets a move be given fewer outcomes than it needs, or more.
    pub fn lenient(mut self) -> Self {
        self.dealer.iter_mut().for_each(|dealer| dealer.lenient = true);
        self
    }

    /// Keeps the [`Deal`]s of each move.
    pub fn noting_deals(mut self) -> Self {
        self.dealer.iter_mut().for_each(|dealer| dealer.deals = Some(Vec::new()));
        self
    }

    pub fn deals(&self) -> &[Deal] {
        self.dealer.as_ref().and_then(|dealer| dealer.deals.as_deref()).unwrap_or_default()
    }

    pub fn forget_deals(&mut self) {
        self.dealer.iter_mut().flat_map(|dealer| &mut dealer.deals).for_each(Vec::clear);
    }

    /// Comes before the piece leaves the loose ones.
    #[inline]
    pub(super) fn note_deal(&mut self, position: &Position, from: Zone, to: Zone, kind: Kind) {
        if let Some(deals) = self.dealer.as_mut().and_then(|dealer| dealer.deals.as_mut()) {
            deals.push(Deal { from, to, kind, bag: position.loose(from).to_vec(), turn: position.turn });
        }
    }

    /// The piece that has just been decided is on its way to this zone.
    #[inline]
    pub(super) fn redirect_deal(&mut self, to: Zone) {
        if let Some(deal) = self.dealer.as_mut().and_then(|dealer| dealer.deals.as_mut()?.last_mut()) {
            deal.to = to;
        }
    }

    /// Holds for the moves that are begun from now on.
    pub fn guess(&mut self, guessing: Option<Guessing>) {
        self.dealer.iter_mut().for_each(|dealer| dealer.guessing.clone_from(&guessing));
    }

    /// Goes back to before the setup, with every card still where it was.
    pub fn restart(&mut self) {
        self.dealer.iter_mut().for_each(|dealer| dealer.rounds.fill(0));
    }

    /// Starts a move, whose outcomes are dictated or else come from the seed.
    pub fn begin(&mut self, given: Option<&[Given]>) {
        if let Some(dealer) = &mut self.dealer {
            dealer.given = given.map(<[Given]>::to_vec);
            dealer.restart_move();
        }
    }

    /// Ends a move with its outcomes.
    pub fn finish(&mut self) -> Result<Vec<Drawn>, Mismatch> {
        let Some(dealer) = &mut self.dealer else { return Ok(Vec::new()) };
        let count = |source| dealer.drawn.iter().filter(|drawn| drawn.source == source).count();
        let unused = dealer.unused.iter().filter_map(|(source, queue)| Some((*queue.front()?, *source)));
        let is_needed =
            |index: usize| dealer.guessing.as_ref().is_none_or(|it| !it.may_leave && it.holds[index] != Hold::Spare);
        let unused = unused.filter(|(index, _)| is_needed(*index));
        match (dealer.mismatch, unused.min_by_key(|(index, _)| *index)) {
            (Some(Mismatch::Missing { source, .. }), _) => {
                let given = dealer.given.iter().flatten().filter(|given| given.source == source).count();
                Err(Mismatch::Missing { source, needed: count(source), given })
            }
            (Some(mismatch), _) => Err(mismatch),
            (None, Some((index, source))) if !dealer.lenient => {
                Err(Mismatch::LeftOver { index, needed: count(source) })
            }
            (None, _) => Ok(std::mem::take(&mut dealer.drawn)),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.rng.clone(), self.dealer.as_ref().map(|dealer| dealer.rounds.clone()).unwrap_or_default())
    }

    /// Takes back the outcomes since `mark`.
    pub fn rewind(&mut self, mark: &Mark) {
        self.rng = mark.0.clone();
        self.forget_deals();
        if let Some(dealer) = &mut self.dealer {
            dealer.rounds.clone_from(&mark.1);
            dealer.restart_move();
        }
    }

    /// One of a heap's pieces, all equally likely. The heap is not empty.
    #[inline]
    pub(super) fn draw(&mut self, spec: &Spec, position: &Position, zone: Zone, seen: Seats) -> Kind {
        let pick = |rng: &mut Rng| pick_loose(position, zone, position.size(zone), rng);
        let Some(dealer) = &mut self.dealer else { return pick(&mut self.rng) };
        if dealer.guessing.is_some() {
            return dealer.guess_piece(position, zone, seen, false, &mut self.rng);
        }
        let possible = |kind: i64| position.loose(zone).get(kind as usize).is_some_and(|&count| count > 0);
        Kind::at(dealer.next(spec, ChanceSource::Zone(zone), seen, possible, |rng| pick(rng).0.into()) as usize)
    }

    /// The same in a playout. None in a real game, and from an empty heap.
    #[inline(always)]
    pub(super) fn draw_quickly(&mut self, position: &Position, zone: Zone) -> Option<Kind> {
        let size = position.size(zone);
        (self.dealer.is_none() && size > 0).then(|| pick_loose(position, zone, size, &mut self.rng))
    }

    #[inline(always)]
    pub(super) fn roll(&mut self, spec: &Spec, lot: Lot, faces: &[i64], seen: Seats) -> i64 {
        if self.dealer.is_none() { faces[self.rng.below(faces.len())] } else { self.roll_dealt(spec, lot, faces, seen) }
    }

    #[inline(never)]
    fn roll_dealt(&mut self, spec: &Spec, lot: Lot, faces: &[i64], seen: Seats) -> i64 {
        let pick = |rng: &mut Rng| faces[rng.below(faces.len())];
        let Some(dealer) = &mut self.dealer else { return pick(&mut self.rng) };
        if dealer.guessing.is_some() {
            let (source, supply) = (ChanceSource::Lot(lot), |face| if faces.contains(&face) { usize::MAX } else { 0 });
            let value = dealer.guess(source, &supply, &mut || pick(&mut self.rng));
            dealer.drawn.push(Drawn { source, value, seen, in_place: false });
            return value;
        }
        dealer.next(spec, ChanceSource::Lot(lot), seen, |face| faces.contains(&face), pick)
    }

    pub(super) fn shuffle(&mut self, zone: Zone) {
        self.dealer.iter_mut().for_each(|dealer| dealer.rounds[zone.index()] += 1);
    }

    /// What the undecided piece at a level of a cell is.
    pub(super) fn decide(&mut self, spec: &Spec, position: &Position, at: (Cell, usize), seen: Seats) -> Kind {
        let zone = spec.zone_of(at.0);
        let Some(dealer) = &mut self.dealer else {
            return pick_loose(position, zone, position.loose(zone).iter().sum::<u32>() as usize, &mut self.rng);
        };
        if dealer.guessing.is_some() {
            return dealer.guess_piece(position, zone, seen, spec.zone(zone).has_cells(), &mut self.rng);
        }
        let source = ChanceSource::Zone(zone);
        let key = (source, dealer.rounds[zone.index()], at.0, at.1);
        let possible = |kind: i64| position.loose(zone).get(kind as usize).is_some_and(|&count| count > 0);
        let value = dealer.known(key, possible).unwrap_or_else(|| {
            dealer.lay_out(spec, position, zone);
            dealer.dealt.get(&key).copied().unwrap_or_default()
        });
        dealer.drawn.push(Drawn { source, value, seen, in_place: spec.zone(zone).has_cells() });
        Kind::at(value as usize)
    }
}

#[inline(always)]
fn pick_loose(position: &Position, zone: Zone, size: usize, rng: &mut Rng) -> Kind {
    let (kinds, counts) = (position.loose_kinds(zone), position.loose(zone));
    let index = rng.below(size);
    if counts.len() <= 12 {
        // With no branch on the index, which is random and so would be mispredicted.
        let (mut total, mut passed) = (0, 0);
        for &count in counts {
            total += count as usize;
            passed += usize::from(total <= index);
        }
        return Kind::at(if passed < counts.len() { passed } else { 0 });
    }
    if bits::count(kinds) == size {
        return Kind::at(bits::nth(kinds, index));
    }
    let mut total = 0;
    let found = bits::members(kinds).find(|&kind| {
        total += counts[kind] as usize;
        total > index
    });
    Kind::at(found.unwrap_or_default())
}
