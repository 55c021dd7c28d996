//! One game, boiled down to numbers.

use serde::{Deserialize, Serialize};

use super::RulesetInfo;
use super::lead::Lead;
use super::worth::Worth;
use crate::game::Game;
use crate::spec::{Atom, Cell, Seat, Seats, Spec};
use crate::state::Move;

/// A group of figures. Each has a name within its topic: a seat's, an action's, or one of those below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Seats,
    FirstTurn,
    Bots,
    Results,
    Endings,
    Starts,
    Length,
    Scores,
    Actions,
    Kinds,
    Measures,
    Choices,
    Lead,
    Suspense,
}

pub const STARTER: &str = "the starter";
pub const OTHERS: &str = "another seat";
pub const WON: &str = "won";
pub const DRAWN: &str = "drawn";
pub const LOST: &str = "lost by all";
pub const UNFINISHED: &str = "unfinished";
pub const FAILED: &str = "script error";
pub const MOVES: &str = "moves";
pub const TURNS: &str = "turns";
pub const CHOICES: &str = "choices a move";
pub const FORCED: &str = "forced";
pub const LEAD_CHANGES: &str = "lead changes";
pub const COMEBACKS: &str = "comebacks";
pub const SETTLED: &str = "winner settled";
/// A game's mean number of choices, and any share of a game, is kept in so many parts, to be a whole number.
pub const PARTS: u64 = 1000;

impl Topic {
    pub const ALL: [Self; 14] = {
        use Topic::*;
        [
            Seats, FirstTurn, Bots, Results, Endings, Starts, Length, Choices, Lead, Suspense, Scores, Actions, Kinds,
            Measures,
        ]
    };

    /// Whether each game counts 0 or 1.
    pub fn is_rate(self) -> bool {
        self <= Self::Starts
    }

    /// Whether it is a percentage: a rate, or the mean of a share of each game.
    pub fn is_share(self) -> bool {
        self.is_rate() || matches!(self, Self::Choices | Self::Suspense)
    }

    /// Whether only some games have its figures, so that those games are counted apart.
    pub fn is_occasional(self) -> bool {
        self >= Self::Choices
    }

    pub fn is_about_winning(self) -> bool {
        self <= Self::Bots
    }

    /// Whether only finished games count. The length of any other is that of the limit.
    pub fn needs_an_end(self) -> bool {
        matches!(self, Self::Length | Self::Scores | Self::Lead | Self::Suspense)
    }
}

#[derive(Clone, Debug, Default)]
pub enum End {
    Finished {
        winners: Seats,
        is_lost: bool,
        reason: String,
    },
    #[default]
    Unfinished,
    Failed(Mishap),
}

/// A script error, with the game up to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mishap {
    /// The file and line, or else the message: errors with the same key are taken for one.
    pub key: String,
    pub message: String,
    pub shown: String,
    pub record: String,
}

/// How a bot did among weaker ones, and how one of those did in its place on the same deal.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub wins: [bool; 2],
    /// 1 if the bot did better, and -1 if worse. Between equal results, the points decide.
    pub lead: i8,
}

impl Control {
    pub fn of(with_bot: &GameResult, without: &GameResult, seat: Seat) -> Self {
        let wins = [with_bot, without].map(|game| game.winners().contains(seat));
        let [own, other] = [with_bot, without].map(|game| match game.end {
            End::Finished { winners, .. } if winners.contains(seat) => 2 + usize::from(winners.len() == 1),
            End::Finished { winners: Seats::NONE, is_lost: false, .. } | End::Unfinished | End::Failed(_) => 1,
            End::Finished { .. } => 0,
        });
        // Alone, a seat may always win. Whether more points are better is not known, but any clear change is skill.
        let points = |game: &GameResult| game.scores.first().copied().filter(|_| game.bots.len() == 1);
        Self { wins, lead: own.cmp(&other).then(points(with_bot).cmp(&points(without))) as i8 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct GameResult {
    /// Its place in the run, from 1.
    pub number: u64,
    /// The seed of its deal, or the file of its record.
    pub source: String,
    /// Who played each seat. Empty for people.
    pub bots: Vec<String>,
    /// How often the bots had gone round the seats before it.
    pub lap: u64,
    pub control: Option<Control>,
    /// For each step of the ladder, if this deal was also played there.
    pub ladder: Vec<Control>,
    pub lead: Option<Lead>,
    pub worth: Option<Worth>,
    pub end: End,
    /// Who took the first turn. Answers to questions before it, such as a bid for the lead, are no turn.
    pub starter: Option<Seat>,
    pub movers: Seats,
    pub moves: u64,
    pub turns: u64,
    pub choices: u64,
    /// The moves that had no alternative.
    pub forced: u64,
    pub scores: Vec<i64>,
    pub measures: Vec<(String, i64)>,
    pub actions: Vec<u32>,
    pub kinds: Vec<u32>,
    /// The last cell that each move named.
    pub named: Vec<Cell>,
    /// The cells occupied at the end, and whether by a winner.
    pub held: Vec<(Cell, bool)>,
    last_turn: Option<u32>,
}

/// What must be noted of a position before a move changes it.
#[derive(Clone, Copy)]
pub struct Moment {
    choices: usize,
    turn: u32,
    is_question: bool,
}

impl Moment {
    pub fn of(game: &Game) -> Self {
        let position = game.position();
        Self { choices: game.legal().len(), turn: position.turns, is_question: !position.agenda.is_empty() }
    }
}

impl GameResult {
    pub fn new(spec: &Spec, number: u64, source: String) -> Self {
        let (actions, kinds) = (vec![0; spec.actions.len()], vec![0; spec.kinds.len()]);
        Self { number, source, actions, kinds, ..Self::default() }
    }

    pub fn note(&mut self, spec: &Spec, before: Moment, seat: Seat, made: Move) {
        if !before.is_question && self.starter.is_none() {
            (self.starter, self.turns, self.last_turn) = (Some(seat), 0, None);
        }
        self.turns += u64::from(self.last_turn.replace(before.turn) != Some(before.turn));
        self.movers = self.movers | Seats::only(seat);
        self.moves += 1;
        self.choices += before.choices as u64;
        self.forced += u64::from(before.choices == 1);
        self.actions[made.action.index()] += 1;
        let args = || made.arguments(spec);
        let of = |atom| args().filter(move |(arg, _)| arg.atom == atom).map(|(_, value)| value as usize);
        of(Atom::Kind).for_each(|kind| self.kinds[kind] += 1);
        self.named.extend(of(Atom::Cell).next_back().map(Cell::at));
    }

    /// Notes how the game stands when it is over or given up.
    pub fn close(&mut self, game: &Game) {
        let (spec, position) = (game.spec(), game.position());
        self.starter = self.starter.or(game.moves().next().map(|(seat, _)| seat));
        self.measures = game.measures().map(|(name, total)| (name.into(), total)).collect();
        let Some(winners) = game.winners() else { return };
        let ruled = position.ending.map(|ending| spec.words.text(ending.reason));
        let reason = ruled.or(game.stopped.as_ref().map(|stopped| &*stopped.words)).filter(|it| !it.is_empty());
        self.end =
            End::Finished { winners, is_lost: game.is_lost(), reason: reason.unwrap_or("no reason given").into() };
        self.scores.clone_from(&position.scores);
        for cell in (0..spec.geometry.cells.len()).map(Cell::at) {
            let Some(piece) = position.top(cell) else { continue };
            self.held.push((cell, piece.owner().is_some_and(|owner| winners.contains(owner))));
        }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.end, End::Finished { .. })
    }

    pub fn winners(&self) -> Seats {
        if let End::Finished { winners, .. } = self.end { winners } else { Seats::NONE }
    }

    pub fn result(&self) -> &'static str {
        match self.end {
            End::Finished { is_lost: true, .. } => LOST,
            End::Finished { winners: Seats::NONE, .. } => DRAWN,
            End::Finished { .. } => WON,
            End::Unfinished => UNFINISHED,
            End::Failed(_) => FAILED,
        }
    }

    /// Whether this game is one of those that a topic's figures are over.
    pub fn counts_in(&self, topic: Topic) -> bool {
        match topic {
            Topic::Choices => self.moves > 0,
            Topic::Lead | Topic::Suspense => self.lead.is_some(),
            _ => self.is_finished() || !topic.needs_an_end(),
        }
    }

    /// Gives each of this game's numbers. Most that are zero are left out.
    pub fn values<'a>(&'a self, ruleset: &'a RulesetInfo, mut give: impl FnMut(Topic, &'a str, i64)) {
        let winners = self.winners();
        winners.iter().for_each(|seat| give(Topic::Seats, &ruleset.seats[seat.index()], 1));
        if let Some(starter) = self.starter {
            give(Topic::Starts, &ruleset.seats[starter.index()], 1);
            give(Topic::FirstTurn, STARTER, winners.contains(starter).into());
            give(Topic::FirstTurn, OTHERS, (!(winners - Seats::only(starter)).is_empty()).into());
        }
        // A bot that holds two winning seats has still won one game.
        let winning = || winners.iter().filter_map(|seat| self.bots.get(seat.index()));
        let firsts = winning().enumerate().filter(|(at, bot)| !winning().take(*at).any(|earlier| earlier == *bot));
        firsts.for_each(|(_, bot)| give(Topic::Bots, bot, 1));
        give(Topic::Results, self.result(), 1);
        if let End::Finished { reason, .. } = &self.end {
            give(Topic::Endings, reason, 1);
            give(Topic::Length, MOVES, self.moves as i64);
            give(Topic::Length, TURNS, self.turns as i64);
            give(Topic::Length, CHOICES, (self.choices * PARTS / self.moves.max(1)) as i64);
            ruleset.seats.iter().zip(&self.scores).for_each(|(seat, &score)| give(Topic::Scores, seat, score));
        }
        if let Some(forced) = (self.forced * PARTS).checked_div(self.moves) {
            give(Topic::Choices, FORCED, forced as i64);
        }
        if let Some(lead) = self.lead {
            give(Topic::Lead, LEAD_CHANGES, lead.changes.into());
            give(Topic::Suspense, COMEBACKS, i64::from(lead.is_comeback) * PARTS as i64);
            give(Topic::Suspense, SETTLED, (lead.settled * PARTS / self.moves.max(1)) as i64);
        }
        for (topic, names, counts) in
            [(Topic::Actions, &ruleset.actions, &self.actions), (Topic::Kinds, &ruleset.kinds, &self.kinds)]
        {
            let played = names.iter().zip(counts).filter(|(_, count)| **count > 0);
            played.for_each(|(name, &count)| give(topic, name, count.into()));
        }
        self.measures.iter().for_each(|(name, total)| give(Topic::Measures, name, *total));
    }
}
