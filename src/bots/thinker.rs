//! What every bot can do, and what those that look ahead have in common.

use std::sync::atomic::AtomicBool;

use super::greedy;
use super::lookahead::{Budget, Judge, Lookahead};
use super::repetition::Repetitions;
use super::search::Search;
use super::tactics::Tactics;
use crate::diagnostic::Diagnostic;
use crate::game::{PlayError, Rules};
use crate::state::{Move, Recall, Rng, View};

/// The most moves that are weighed. Of more, a random choice is.
const BREADTH: usize = 5000;

pub trait Bot: Send {
    /// How much its view remembers.
    fn recall(&self) -> Recall;

    /// Its move, if it needs no view to choose. Making a view costs more than a random move does.
    fn blind_choice(&mut self, _legal: &[Move]) -> Option<Move> {
        None
    }

    /// One of `legal`, which is not empty. Once `stop` is set, it answers as soon as it can.
    fn choose(&mut self, view: &View, legal: &[Move], stop: &AtomicBool) -> Result<Move, Diagnostic>;

    /// How many moves it has tried in its head.
    fn work(&self) -> u64 {
        0
    }
}

pub struct Random(pub Rng);

impl Bot for Random {
    fn recall(&self) -> Recall {
        Recall::Nothing
    }

    fn blind_choice(&mut self, legal: &[Move]) -> Option<Move> {
        legal.get(self.0.below(legal.len())).copied()
    }

    fn choose(&mut self, _: &View, legal: &[Move], _: &AtomicBool) -> Result<Move, Diagnostic> {
        self.blind_choice(legal).ok_or_else(no_move)
    }
}

/// Fetches a judge that may have to be learned first. It gives None if it was stopped.
pub type LateJudge = Box<dyn Fn(&AtomicBool) -> Result<Option<Judge>, Diagnostic> + Send>;

/// A bot that looks ahead. It breaks ties at random, and does not go round in circles.
pub struct Thinker {
    look: Lookahead,
    /// None for one that looks only one move ahead.
    search: Option<Search>,
    late_judge: Option<LateJudge>,
    recall: Recall,
    repetitions: Repetitions,
}

impl Thinker {
    pub fn new(rules: &Rules, judge: Judge, budget: Option<Budget>, recall: Recall, rng: Rng) -> Self {
        let (look, search) = (Lookahead::new(rules, judge, rng), budget.map(Search::new));
        Self { look, search, late_judge: None, recall, repetitions: Repetitions::default() }
    }

    /// It fetches its judge at the first move that needs one, so a forced move never waits for that.
    pub fn judging_by(self, late_judge: LateJudge) -> Self {
        Self { late_judge: Some(late_judge), ..self }
    }

    fn best(&mut self, view: &View, moves: &mut Vec<Move>, stop: &AtomicBool) -> Result<Move, Diagnostic> {
        let tactics = self.search.as_ref().map(|_| Tactics::narrow(&mut self.look, view, moves, stop));
        let tactics = tactics.transpose().map_err(imagined)?;
        if let [only] = moves[..] {
            return Ok(only);
        }
        if let Some(fetch) = &self.late_judge {
            let Some(judge) = fetch(stop)? else { return Ok(moves[0]) };
            (self.look.judge, self.late_judge) = (judge, None);
        }
        moves.truncate(BREADTH);
        match self.search.as_mut().zip(tactics) {
            Some((search, tactics)) => search.best(&mut self.look, tactics, view, moves, stop),
            None => greedy::rank(&mut self.look, view, moves.chunks(1), stop).map(|ranked| moves[ranked[0].0]),
        }
        .map_err(imagined)
    }
}

impl Bot for Thinker {
    fn recall(&self) -> Recall {
        self.recall
    }

    fn blind_choice(&mut self, legal: &[Move]) -> Option<Move> {
        if let [only] = legal { Some(*only) } else { None }
    }

    fn choose(&mut self, view: &View, legal: &[Move], stop: &AtomicBool) -> Result<Move, Diagnostic> {
        if let Some(only) = self.blind_choice(legal) {
            return Ok(only);
        }
        let mut moves: Vec<Move> = self.repetitions.at(&view.position).still_worth_trying(legal).collect();
        // From here on, taking the first of equals breaks ties at random.
        self.look.rng.shuffle(&mut moves);
        let chosen = match moves[..] {
            [] => return Err(no_move()),
            [only] => only,
            _ => self.best(view, &mut moves, stop)?,
        };
        self.repetitions.at(&view.position).add(chosen);
        Ok(chosen)
    }

    fn work(&self) -> u64 {
        self.look.work
    }
}

fn imagined(error: PlayError) -> Diagnostic {
    Diagnostic::from(error).note("a bot met this while looking ahead, in a position that it imagined")
}

fn no_move() -> Diagnostic {
    Diagnostic::error("no move is legal")
}
