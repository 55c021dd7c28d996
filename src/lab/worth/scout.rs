//! Following a game to see what its actions do with kinds. No ruleset says whether a move buys, drafts or plays one.

use std::collections::BTreeSet;

use super::holdings::{enriched, gains, holdings, named};
use crate::bots::appraisal::{Scales, Standing};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::ACTION_ARGS;
use crate::game::Game;
use crate::lab::play::{Ask, Onlooker, Side};
use crate::spec::{Action, Atom, Kind, Seat};
use crate::state::{Deal, Move, Rng};

/// Of very many legal moves, only so many are read.
const BREADTH: usize = 2000;
/// In every other game, one move in so many is made at random, to see the actions that the bots shun.
const WHIM: usize = 3;

/// One move, and what had come of it by its seat's next.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub action: Action,
    /// For each argument that named a kind: whether the seat had one, and whether it came to have more.
    pub args: [Option<(bool, bool)>; ACTION_ARGS],
    /// Whether it lost any of those that it had and could have named instead. None if there were none.
    pub lost_the_rest: Option<bool>,
    /// The move itself brought it something, were that only a draw.
    pub has_brought: bool,
}

#[derive(Default)]
pub struct Notes {
    pub sightings: Vec<Sighting>,
    /// The kinds that each action could have named, and those that it brought.
    pub nameable: BTreeSet<(Action, Kind)>,
    pub brought: BTreeSet<(Action, Kind)>,
    /// At each choice, the actions that might be about a kind.
    pub choices: Vec<BTreeSet<Action>>,
    /// The kinds that chance could have put in a seat's zone; and those that it did bring to one from elsewhere.
    pub dealable: BTreeSet<Kind>,
    pub dealt: Vec<Kind>,
    pub has_deals: bool,
    pub standings: Vec<Standing>,
}

/// A move whose seat has not moved since.
struct Pending {
    action: Action,
    named: Vec<(usize, Kind)>,
    before: Vec<usize>,
    rest: BTreeSet<Kind>,
    deals: Vec<Deal>,
    has_brought: bool,
}

pub struct Scout {
    pub notes: Notes,
    /// None once it has failed.
    scales: Option<Scales>,
    whims: Option<Rng>,
    pending: Vec<Option<Pending>>,
    mover: Option<Seat>,
}

impl Scout {
    pub fn new(side: &Side, number: u64) -> Self {
        Self {
            notes: Notes::default(),
            scales: Some(Scales::new(&side.rules, side.judge(), Rng::new(0, 0))),
            whims: (number % 2 == 1).then(|| Rng::new(!side.lineup.seed, number)),
            pending: side.rules.spec().seats.iter().map(|_| None).collect(),
            mover: None,
        }
    }

    fn settle(&mut self, game: &Game, seat: Seat) {
        let Some(Pending { action, named, before, rest, deals, has_brought }) = self.pending[seat.index()].take()
        else {
            return;
        };
        let (spec, position, mut args) = (game.spec(), game.position(), [None; ACTION_ARGS]);
        let (now, gained) = (holdings(spec, position, seat), gains(spec, &before, position, seat, &deals));
        named.into_iter().for_each(|(at, kind)| args[at] = Some((before[kind.index()] > 0, gained.contains(&kind))));
        let lost_the_rest =
            (!rest.is_empty()).then(|| rest.iter().any(|kind| now[kind.index()] < before[kind.index()]));
        self.notes.sightings.push(Sighting { action, args, lost_the_rest, has_brought });
    }
}

impl Onlooker for Scout {
    fn reads_deals(&self) -> bool {
        true
    }

    fn choose(&mut self, game: &Game, ask: Ask) -> Result<Move, Diagnostic> {
        let (spec, position, legal) = (game.spec(), game.position(), game.legal());
        let seat = position.to_move().unwrap_or(position.turn);
        self.settle(game, seat);
        let standing = self.scales.as_mut().and_then(|scales| scales.weigh(position).ok());
        self.scales.take_if(|_| standing.is_none());
        self.notes.standings.push(standing.unwrap_or_else(|| Standing::level(position)));

        let whim = self.whims.as_mut().and_then(|rng| (rng.below(WHIM) == 0).then(|| rng.below(legal.len())));
        let made = whim.and_then(|at| legal.get(at).copied()).map_or_else(|| ask(legal), Ok)?;
        let (before, own) = (holdings(spec, position, seat), Vec::from_iter(named(spec, position, made)));
        let (mut rest, mut offered) = (BTreeSet::new(), BTreeSet::new());
        for &other in legal.iter().step_by(legal.len().div_ceil(BREADTH).max(1)) {
            let takes_kinds = spec.action(other.action).args.iter().any(|arg| arg.atom == Atom::Kind);
            offered.extend((!takes_kinds).then_some(other.action));
            for (_, kind) in named(spec, position, other) {
                offered.insert(other.action);
                self.notes.nameable.insert((other.action, kind));
                let is_passed_over = other.action == made.action && own.iter().all(|(_, own)| *own != kind);
                rest.extend((is_passed_over && before[kind.index()] > 0).then_some(kind));
            }
        }
        self.notes.choices.extend((legal.len() > 1).then_some(offered));
        let pending = Pending { action: made.action, named: own, before, rest, deals: Vec::new(), has_brought: false };
        (self.pending[seat.index()], self.mover) = (Some(pending), Some(seat));
        Ok(made)
    }

    fn see(&mut self, game: &Game) {
        let (spec, position) = (game.spec(), game.position());
        for deal in game.deals() {
            let possible = || spec.kind_ids().filter(|kind| deal.bag[kind.index()] > 0);
            self.notes.has_deals |= possible().count() > 1;
            if spec.zone(deal.to).seat.is_some() && possible().count() > 1 {
                self.notes.dealable.extend(possible());
            }
            let Some(seat) = enriched(spec, deal) else { continue };
            self.notes.dealt.push(deal.kind);
            self.pending[seat.index()].iter_mut().for_each(|pending| pending.deals.push(deal.clone()));
        }
        if let Some((seat, Some(pending))) = self.mover.map(|seat| (seat, &mut self.pending[seat.index()])) {
            let brought = gains(spec, &pending.before, position, seat, &pending.deals);
            pending.has_brought = !brought.is_empty() || !pending.deals.is_empty();
            self.notes.brought.extend(brought.into_iter().map(|kind| (pending.action, kind)));
        }
        if game.to_move().is_none() {
            spec.everyone().iter().for_each(|seat| self.settle(game, seat));
        }
    }
}
