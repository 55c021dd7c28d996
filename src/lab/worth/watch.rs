//! The trials of one game.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::{enriched, gains, holdings, named};
use super::sums::{Counts, Trials};
use super::survey::{PERIOD, Role, Survey, Use};
use super::{Way, Worth};
use crate::bots::appraisal::{Scales, Standing};
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Game};
use crate::lab::GameResult;
use crate::lab::play::{Ask, Onlooker, Side};
use crate::spec::{Action, Kind, Seat, Spec};
use crate::state::{Chance, Deal, Move, Rng};

/// The most moves that are tried to see what they fetch.
const FETCHES: usize = 64;

/// A way of getting kinds, with the name of its action or zone.
type Route<'a> = (Way, &'a str);

/// One seat's trials of one kind.
#[derive(Clone, Copy, Default)]
struct Surprises {
    total: f64,
    squares: f64,
    /// Each times the seat's chance of winning beforehand.
    foreseen: f64,
    has_got: bool,
    has_missed: bool,
}

/// What must be noted before a move.
struct Before {
    mover: Seat,
    standing: Standing,
    /// The action and what the mover had, if it is to be counted by what it fetches.
    fetch: Option<(Action, Vec<usize>)>,
}

pub struct Watch<'a> {
    survey: &'a Survey,
    side: &'a Side,
    spec: &'a Spec,
    /// None once it has failed.
    scales: Option<Scales>,
    rng: Rng,
    /// The choices to let pass before a random one. None in a plain game, the only sort in which anything is counted.
    wait: Option<usize>,
    /// A game to try moves in.
    spare: Option<Game>,
    /// None during the setup.
    before: Option<Before>,
    surprises: BTreeMap<(Route<'a>, Seat), Vec<Surprises>>,
    taken: BTreeMap<(Route<'a>, Kind), u64>,
    flows: Vec<Flow>,
}

/// How the pieces of one kind came and went.
#[derive(Clone, Copy, Default)]
struct Flow {
    dealt_in: u64,
    /// From one of the seat's own zones to another.
    dealt_within: u64,
    gained: u64,
    played: u64,
    chosen: u64,
}

impl<'a> Watch<'a> {
    pub fn new(survey: &'a Survey, side: &'a Side, number: u64) -> Self {
        let (spec, mut rng) = (side.rules.spec(), Rng::new(!side.lineup.seed, number));
        let wait = (rng.below(survey.plain) > 0).then(|| rng.below(survey.span));
        let scales = Some(Scales::new(&side.rules, side.judge(), Rng::new(0, 0)));
        let (spare, before, surprises, taken) = Default::default();
        let flows = vec![Flow::default(); spec.kinds.len()];
        Self { survey, side, spec, scales, rng, wait, spare, before, surprises, taken, flows }
    }

    fn role(&self, action: Action) -> Option<Role> {
        self.survey.roles[action.index()]
    }

    /// `expected` is how many of each kind the seat could expect to get.
    fn note_trial(&mut self, route: Route<'a>, seat: Seat, got: &[Kind], expected: impl Iterator<Item = f64>) {
        let (odds, kinds) = (&self.survey.odds, self.spec.kinds.len());
        let foreseen = |before: &Before| odds.chance(&before.standing, seat.index());
        let chance = self.before.as_ref().map_or(odds.usual[seat.index()].into(), foreseen);
        let all = self.surprises.entry((route, seat)).or_insert_with(|| vec![Surprises::default(); kinds]);
        for ((sums, expected), kind) in all.iter_mut().zip(expected).zip(self.spec.kind_ids()) {
            let surprise = got.iter().filter(|&&it| it == kind).count() as f64 - expected;
            sums.total += surprise;
            sums.squares += surprise * surprise;
            sums.foreseen += surprise * chance;
            sums.has_got |= surprise > 0.0;
            sums.has_missed |= surprise < 0.0;
        }
    }

    fn note_deal(&mut self, deal: &Deal) {
        let zone = self.spec.zone(deal.to);
        // What is turned up for all falls to the mover, or to the seat whose turn it has become.
        let turner = |before: &Before| if deal.turn == before.standing.turn { before.mover } else { deal.turn };
        let alone = (self.spec.seats.len() == 1).then_some(Seat(0));
        let Some(seat) = zone.seat.or(self.before.as_ref().map(turner)).or(alone) else { return };
        let route = (if zone.seat.is_some() { Way::Dealt } else { Way::Turned }, zone.name.as_str());
        let size: f64 = deal.bag.iter().map(|&count| f64::from(count)).sum();
        self.note_trial(route, seat, &[deal.kind], deal.bag.iter().map(|&count| f64::from(count) / size));
        *self.taken.entry((route, deal.kind)).or_default() += 1;
        let (flow, is_new) = (&mut self.flows[deal.kind.index()], enriched(self.spec, deal).is_some());
        flow.dealt_in += u64::from(is_new);
        flow.dealt_within += u64::from(!is_new && zone.seat.is_some() && deal.from != deal.to);
    }

    fn count(&mut self, action: Action, kinds: &[Kind]) {
        let Some(Role { does, tried_as, .. }) = self.role(action) else { return };
        for &kind in kinds {
            let flow = &mut self.flows[kind.index()];
            flow.chosen += 1;
            flow.gained += u64::from(matches!(does, Use::Takes | Use::Fetches));
            flow.played += u64::from(matches!(does, Use::Drafts | Use::Plays));
            if let Some(way) = tried_as {
                *self.taken.entry(((way, &self.spec.action(action).name), kind)).or_default() += 1;
            }
        }
    }

    /// The kinds that a move names with the arguments that count, in order.
    fn named(&self, game: &Game, made: Move) -> Vec<Kind> {
        let counts = |(at, _): &(usize, Kind)| self.role(made.action).is_some_and(|role| role.args[*at]);
        let mut kinds: Vec<Kind> = named(self.spec, game.position(), made).filter(counts).map(|(_, it)| it).collect();
        kinds.sort_unstable();
        kinds
    }

    /// Where a move would lead, with luck that is not the game's. None if it would fail.
    fn try_move(&mut self, game: &Game, made: Move) -> Option<&Game> {
        let start = || Game::unstarted(&self.side.rules, Chance::seeded(0, self.spec).noting_deals(), Detail::Quiet);
        let spare = self.spare.get_or_insert_with(start);
        spare.take_position(game).and_then(|()| spare.play(made, None)).ok().map(|()| &*spare)
    }

    /// The actions that could be tried here. One that will still be on offer after the bot's own move is left for
    /// then: made too soon, any choice would look bad.
    fn triable(&mut self, game: &Game, own: Move) -> Vec<Action> {
        let is_triable = |made: &&Move| {
            let role = self.role(made.action).filter(|role| role.tried_as.is_some());
            role.is_some_and(|role| role.does == Use::Fetches || !self.named(game, **made).is_empty())
        };
        let mut actions: BTreeSet<Action> = game.legal().iter().filter(is_triable).map(|made| made.action).collect();
        if actions.iter().any(|&action| action != own.action) {
            let goes_on = |it: &&Game| it.to_move() == game.to_move() && it.position().turns == game.position().turns;
            let later = self.try_move(game, own).filter(goes_on).map_or(&[][..], Game::legal);
            actions.retain(|&action| action == own.action || later.iter().all(|made| made.action != action));
        }
        actions.into_iter().collect()
    }

    /// The legal moves, by the kinds that they get through this action. All others get none.
    fn options(&mut self, game: &Game, seat: Seat, action: Action) -> Vec<(Vec<Kind>, Vec<Move>)> {
        let (spec, fetches) = (self.spec, self.role(action).is_some_and(|role| role.does == Use::Fetches));
        let (had, mut tried, mut options) = (holdings(spec, game.position(), seat), 0, BTreeMap::<_, Vec<_>>::new());
        for &made in game.legal() {
            let kinds = match made.action == action {
                true if !fetches => self.named(game, made),
                true if tried < FETCHES => {
                    tried += 1;
                    let after = self.try_move(game, made);
                    after.map(|it| gains(spec, &had, it.position(), seat, it.deals())).unwrap_or_default()
                }
                _ => Vec::new(),
            };
            options.entry(kinds).or_default().push(made);
        }
        options.into_iter().collect()
    }

    /// If it is time for a trial, chance picks the kinds and the bot picks the move among those that get them.
    fn overrule(&mut self, game: &Game, seat: Seat, own: Move, ask: Ask) -> Result<Move, Diagnostic> {
        let Some(wait) = self.wait.filter(|_| game.legal().len() > 1) else { return Ok(own) };
        let actions = self.triable(game, own);
        if actions.is_empty() || wait > 0 {
            self.wait = Some(wait - usize::from(!actions.is_empty()));
            return Ok(own);
        }
        // What the bots like to do gets most of the trials.
        let keeps_own = actions.contains(&own.action) && self.rng.below(2) == 0;
        let action = if keeps_own { own.action } else { actions[self.rng.below(actions.len())] };
        let options = self.options(game, seat, action);
        let Some(way) = self.role(action).and_then(|role| role.tried_as).filter(|_| options.len() > 1) else {
            return Ok(own);
        };
        let mut offered = vec![0u32; self.spec.kinds.len()];
        options.iter().flat_map(|(kinds, _)| kinds).for_each(|kind| offered[kind.index()] += 1);
        let (kinds, moves) = &options[self.rng.below(options.len())];
        let expected = offered.into_iter().map(|count| f64::from(count) / options.len() as f64);
        self.note_trial((way, &self.spec.action(action).name), seat, kinds, expected);
        self.wait = Some(PERIOD - 1);
        if moves.contains(&own) { Ok(own) } else { ask(moves) }
    }

    pub fn finish(self, result: &GameResult) -> Worth {
        let mut games: BTreeMap<(Route, Kind), (Surprises, [f64; 2])> = BTreeMap::new();
        for (&(route, seat), all) in &self.surprises {
            let won = f64::from(u8::from(result.winners().contains(seat)));
            let usual = self.survey.usual_scores[seat.index()];
            let scored = result.scores.get(seat.index()).map_or(0.0, |&score| score as f64 - usual);
            for (own, kind) in all.iter().zip(self.spec.kind_ids()).filter(|(it, _)| it.squares > 0.0) {
                let (sums, [wins, score]) = games.entry((route, kind)).or_default();
                sums.squares += own.squares;
                sums.has_got |= own.has_got;
                sums.has_missed |= own.has_missed;
                *wins += own.total * won - own.foreseen;
                *score += own.total * scored;
            }
        }
        let plays = |role: &Role| matches!(role.does, Use::Drafts | Use::Plays);
        let mut worth = Worth::of_game(self.wait.is_none(), self.survey.roles.iter().flatten().any(plays));
        for (((way, name), kind), (sums, products)) in games {
            worth.add_trials(kind, way, name, Trials::of_game(sums.squares, products, sums.has_got, sums.has_missed));
        }
        if self.wait.is_none() {
            for (((way, name), kind), taken) in self.taken {
                worth.add_trials(kind, way, name, Trials::taken(taken));
            }
            for (flow, kind) in self.flows.iter().zip(self.spec.kind_ids()) {
                // One that was bought into a deck is to be played each time that it is drawn.
                let had = flow.dealt_in + flow.dealt_within.max(flow.gained);
                let (drawn, unplayed) = (flow.dealt_in + flow.dealt_within, had.saturating_sub(flow.played));
                worth.add_counts(kind, Counts { drawn, chosen: flow.chosen, had, unplayed });
            }
        }
        worth
    }
}

impl Onlooker for Watch<'_> {
    fn reads_deals(&self) -> bool {
        true
    }

    fn choose(&mut self, game: &Game, ask: Ask) -> Result<Move, Diagnostic> {
        let position = game.position();
        let mover = position.to_move().unwrap_or(position.turn);
        let standing = self.scales.as_mut().and_then(|scales| scales.weigh(position).ok());
        self.scales.take_if(|_| standing.is_none());
        let standing = standing.unwrap_or_else(|| Standing::level(position));
        self.before = Some(Before { mover, standing, fetch: None });
        let own = ask(game.legal())?;
        if self.wait.is_some() {
            return self.overrule(game, mover, own, ask);
        }
        self.count(own.action, &self.named(game, own));
        let fetches = self.role(own.action).is_some_and(|role| role.does == Use::Fetches);
        let fetch = fetches.then(|| (own.action, holdings(self.spec, position, mover)));
        self.before = Some(Before { mover, standing, fetch });
        Ok(own)
    }

    fn see(&mut self, game: &Game) {
        if self.wait.is_some() {
            return;
        }
        game.deals().iter().for_each(|deal| self.note_deal(deal));
        if let Some(Before { mover, fetch: Some((action, had)), .. }) = self.before.take() {
            self.count(action, &gains(self.spec, &had, game.position(), mover, game.deals()));
        }
    }
}
