//! Who was ahead as a game went on: lead changes, comebacks, and when the winner was settled.

use super::play::Onlooker;
use super::result::{COMEBACKS, LEAD_CHANGES, SETTLED};
use super::{Summary, Topic};
use crate::bots::ReadyBot;
use crate::bots::appraisal::{Scales, Standing, Yardstick};
use crate::game::{Act, Game, Rules, Runner};
use crate::spec::{Seat, Seats};
use crate::state::Rng;

/// With nothing else to go by, a position is played out so often, for at most so many moves.
const PLAYOUTS: usize = 64;
const LONGEST_PLAYOUT: usize = 400;
/// The random moves that a run may spend on that, in so many of its games.
const PLAYOUT_MOVES: usize = 2_000_000;
const PLAYED_OUT: std::ops::RangeInclusive<usize> = 30..=200;
/// Fewer games allow no finding.
const ENOUGH: u64 = 20;

/// Of a game that some won and others lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    pub yardstick: Yardstick,
    pub changes: u32,
    /// The winner was behind at half time.
    pub is_comeback: bool,
    /// From this move on, the winner was ahead.
    pub settled: u64,
}

/// How many of a run's games can be followed by playouts.
pub fn games_to_play_out(rules: &Rules) -> u64 {
    const PROBES: usize = 8;
    let mut runner = Runner::new(rules, Rng::new(0, 0));
    let mut probe = || runner.start().and_then(|()| runner.playout(LONGEST_PLAYOUT)).ok();
    let is_needed = Scales::new(rules, None, Rng::new(0, 0)).yardstick == Yardstick::Playouts;
    if !is_needed || rules.spec().seats.len() < 2 || !rules.script().obstacles().is_empty() {
        return 0;
    }
    let Some(moves) = (0..PROBES).map(|_| probe()).sum::<Option<usize>>() else { return 0 };
    let each = (moves / PROBES).pow(2) * PLAYOUTS / (2 * rules.spec().seats.len());
    let games = (PLAYOUT_MOVES / each.max(1)).min(*PLAYED_OUT.end());
    if PLAYED_OUT.contains(&games) { games as u64 } else { 0 }
}

/// Weighs the position once a round. Within a round, whoever has just moved would seem to lead.
pub struct LeadWatch {
    /// None if there is nothing to go by, or it has failed.
    scales: Option<Scales>,
    /// Each with its move. A round is a turn for each seat; or, in a game that takes no turns, a move for each.
    by_turns: Vec<(u64, Standing)>,
    by_moves: Vec<(u64, Standing)>,
    movers: Seats,
}

impl LeadWatch {
    pub fn new(rules: &Rules, judge: Option<&ReadyBot>, may_play_out: bool, number: u64) -> Self {
        let scales = (rules.spec().seats.len() > 1).then(|| Scales::new(rules, judge, Rng::new(0, number)));
        let scales = scales.filter(|it| may_play_out || it.yardstick != Yardstick::Playouts);
        Self { scales, by_turns: Vec::new(), by_moves: Vec::new(), movers: Seats::NONE }
    }

    fn takes_turns(&self) -> bool {
        self.by_turns.len() >= 2
    }

    /// `game` has been seen to its end.
    pub fn lead(&self, game: &Game) -> Option<Lead> {
        let (yardstick, everyone) = (self.scales.as_ref()?.yardstick, game.spec().everyone());
        let winners = game.winners().filter(|&winners| !winners.is_empty() && winners != everyone)?;
        let rounds = if self.takes_turns() || self.by_moves.is_empty() { &self.by_turns } else { &self.by_moves };
        let wants_few = yardstick == Yardstick::Score && game.ranks_lowest_first();
        // Those who share a win are one side, and so are the rest.
        let sides: Vec<Seats> = match winners.len() {
            1 => everyone.iter().map(Seats::only).collect(),
            _ => vec![winners, everyone - winners],
        };
        let course = Course { sides, winners, sign: if wants_few { -1.0 } else { 1.0 }, margin: margin(yardstick) };
        course.lead(rounds, game.plies().last()?.number as u64, yardstick)
    }
}

impl Onlooker for LeadWatch {
    fn see(&mut self, game: &Game) {
        let (position, Some(ply)) = (game.position(), game.plies().last()) else { return };
        let (Act::Move(mover, _), Some(next), true) = (&ply.act, game.to_move(), self.scales.is_some()) else { return };
        self.movers = self.movers | Seats::only(*mover);
        let since = position.turns.saturating_sub(self.by_turns.last().map_or(0, |(_, it)| it.turns));
        let ends_turns = since as usize >= position.playing.len();
        let ends_moves = !self.takes_turns() && next != *mover && (position.playing - self.movers).is_empty();
        let Some(scales) = self.scales.as_mut().filter(|_| ends_turns || ends_moves) else { return };
        let weighed = match scales.yardstick {
            Yardstick::Playouts => scales.play_out(position, PLAYOUTS, LONGEST_PLAYOUT),
            _ => scales.weigh(position),
        };
        let Ok(standing) = weighed.inspect_err(|_| self.scales = None) else { return };
        self.by_turns.extend(ends_turns.then_some((ply.number as u64, standing)));
        if ends_moves {
            self.by_moves.push((ply.number as u64, standing));
            self.movers = Seats::NONE;
        }
    }
}

/// A smaller lead may be the yardstick's own noise.
fn margin(yardstick: Yardstick) -> f32 {
    match yardstick {
        Yardstick::Evaluate | Yardstick::Score => 0.0,
        Yardstick::Learned => 0.2,
        Yardstick::Playouts => 0.25,
    }
}

/// How to read the standings of a game that has ended.
struct Course {
    sides: Vec<Seats>,
    winners: Seats,
    sign: f32,
    margin: f32,
}

impl Course {
    /// How far a side is ahead of the best of the others.
    fn ahead(&self, standing: &Standing, side: Seats) -> f32 {
        let of = |seat: Seat| self.sign * standing.seats[seat.index()];
        let best = |seats: Seats| seats.iter().map(of).fold(f32::MIN, f32::max);
        best(side)
            - self.sides.iter().filter(|&&other| other != side).map(|&other| best(other)).fold(f32::MIN, f32::max)
    }

    fn lead(&self, rounds: &[(u64, Standing)], moves: u64, yardstick: Yardstick) -> Option<Lead> {
        let (_, half_time) = rounds.iter().min_by_key(|(made, _)| (2 * made).abs_diff(moves))?;
        let leader = |it: &Standing| self.sides.iter().copied().find(|&side| self.ahead(it, side) > self.margin);
        let (mut leading, mut changes, mut settled) = (None, 0, moves);
        for (made, side) in rounds.iter().map(|(made, it)| (*made, leader(it))).chain([(moves, Some(self.winners))]) {
            changes += u32::from(leading.zip(side).is_some_and(|(old, new)| old != new));
            leading = side.or(leading);
            settled = if side == Some(self.winners) { settled.min(made) } else { moves };
        }
        Some(Lead { yardstick, changes, is_comeback: self.ahead(half_time, self.winners) < -self.margin, settled })
    }
}

impl Summary<'_> {
    pub(super) fn suspense(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        let Some(yardstick) = self.tally.yardstick.filter(|_| ledger.count(Topic::Lead) >= ENOUGH) else {
            let is_long = self.tally.length_within(0.5)? as usize > 4 * self.ruleset.seats.len();
            let is_contest = self.ruleset.seats.len() > 1 && !self.is_one_team() && !self.ruleset.evaluates;
            // Shards of the first release count no choices, and followed no lead either.
            let was_followed = ledger.count(Topic::Choices) >= ENOUGH && !self.plan.is_of_people();
            let is_blind = self.tally.yardstick.is_none() && ledger.names(Topic::Scores).next().is_none();
            return (is_long && is_contest && was_followed && is_blind && self.draws() < ledger.finished).then(|| {
                "Nothing tells who is ahead, so lead changes are not counted: that takes an `evaluate`, a `score` or a \
                 `:learned` bot."
                    .into()
            });
        };
        let by = match yardstick {
            Yardstick::Learned => "what the bots learned".into(),
            Yardstick::Evaluate => "`evaluate`".into(),
            Yardstick::Score => "the score".into(),
            Yardstick::Playouts => format!("random play from each round of {} games", ledger.count(Topic::Lead)),
        };
        let [comebacks, settled] = [COMEBACKS, SETTLED].map(|name| self.figure(Topic::Suspense, name).estimate);
        let verdict = match () {
            () if settled.high < 0.4 => "Games are decided early. ",
            () if comebacks.high < 0.1 => "Comebacks are rare. ",
            () if settled.low > 0.8 => "Games stay open until near the end. ",
            () => "",
        };
        Some(format!(
            "{verdict}Going by {by}, the lead changes {} times a game, and {} of winners were behind at half time. On \
             average the winner is ahead for good after {} of the moves.",
            self.share(Topic::Lead, LEAD_CHANGES),
            Topic::Suspense.spell(comebacks.value),
            Topic::Suspense.spell(settled.value),
        ))
    }
}
