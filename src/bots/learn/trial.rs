//! A match between what was learned and another way to play.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Course, Halt, Learner, Lesson};
use crate::bots::lookahead::{Budget, Judge};
use crate::bots::thinker::{Bot, Random, Thinker};
use crate::bots::value::{worth, worth_of_a_draw};
use crate::game::{Detail, Game};
use crate::spec::{Seat, Seats};
use crate::state::{Recall, Rng, Viewer};

/// By how much the effort of [`Rival::LessEffort`] is divided.
pub const LESS: u32 = 4;
/// A trial has between so many games, as a part of the effort of learning allows.
const FEWEST: u64 = 16;
const MOST: u64 = 400;
const PART: u64 = 12;
const LONGEST: usize = 1000;
/// Searches are tried at this size. A larger one would take longer than the learning.
const SEARCH: Budget = Budget { simulations: 30, moves: Some(4000), depth: None };
/// A lead of so many standard errors is clear, and one of so many ends a trial of searches early.
const CLEAR: f64 = 2.0;
const DECISIVE: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rival {
    Random,
    /// `greedy` as it plays with no learning.
    Greedy,
    /// A small search as it plays with no learning, against the same search with it.
    Search,
    /// What a part of the effort teaches.
    LessEffort,
}

/// The learner takes each seat in turn, and the rival has the others. Where the seats are one team, each has all the
/// seats for a game of its own, on the same deal.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Trial {
    pub games: u64,
    pub wins: u64,
    /// Summed over the rival's seats.
    rival_wins: u64,
    rival_seats: u64,
    /// The sum of the learner's leads in thousandths of a win, and of their squares.
    lead: i64,
    squares: i64,
}

impl Trial {
    /// The share of games that the learner won, and that each seat of the rival's did.
    pub fn rates(&self) -> [f64; 2] {
        [self.wins as f64 / self.games.max(1) as f64, self.rival_wins as f64 / self.rival_seats.max(1) as f64]
    }

    /// The lead, in standard errors of a match between equals.
    fn certainty(&self) -> f64 {
        self.lead as f64 / (self.squares.max(1) as f64).sqrt()
    }

    /// None if the difference may be luck.
    pub fn is_stronger(&self) -> Option<bool> {
        (self.certainty().abs() >= CLEAR).then_some(self.lead > 0)
    }
}

struct Match<'a> {
    learner: &'a Learner<'a>,
    lesson: &'a Lesson,
    rival: Rival,
    novice: Option<&'a Lesson>,
    /// The moves that the bots may try in one game.
    most_work: u64,
}

#[derive(Default)]
struct Played {
    winners: Seats,
    values: Vec<f32>,
    work: u64,
}

pub fn play(
    learner: &Learner,
    course: Course,
    lesson: &Lesson,
    rival: Rival,
    novice: Option<&Lesson>,
) -> Result<Trial, Halt> {
    let budget = course.work() / PART / lesson.move_work.max(1);
    let contest = Match { learner, lesson, rival, novice, most_work: (budget / 4).max(60_000) };
    let seats = learner.rules.spec().seats.len() as u64;
    let batch = seats * 8u64.div_ceil(seats);
    let (mut trial, mut work) = (Trial::default(), 0);
    let is_settled = |trial: &Trial| rival == Rival::Search && trial.certainty().abs() >= DECISIVE;
    while trial.games < FEWEST || trial.games < MOST && work < budget && !is_settled(&trial) {
        learner.show("testing what it learned of", (work as f64 / budget as f64).min(0.99));
        let numbers = (0..batch as usize).into_par_iter().with_max_len(1);
        let games: Vec<_> = numbers.map(|at| contest.pair(trial.games + at as u64)).collect();
        learner.go_on()?;
        for (game, spent) in games {
            trial.games += 1;
            trial.wins += game.wins;
            (trial.rival_wins, trial.rival_seats) =
                (trial.rival_wins + game.rival_wins, trial.rival_seats + game.rival_seats);
            (trial.lead, trial.squares) = (trial.lead + game.lead, trial.squares + game.lead * game.lead);
            work += spent;
        }
    }
    Ok(trial)
}

impl Match<'_> {
    /// One game of the trial, and its work.
    fn pair(&self, number: u64) -> (Trial, u64) {
        let spec = self.learner.rules.spec();
        let seat = Seat::at(number as usize % spec.seats.len());
        let is_one_team = self.lesson.model.traits.is_one_team;
        let own = self.game(number, if is_one_team { spec.everyone() } else { Seats::only(seat) });
        let control = is_one_team.then(|| self.game(number, Seats::NONE));
        let (theirs, rivals) = match &control {
            Some(control) => (control, Seats::only(seat)),
            None => (&own, spec.everyone() - Seats::only(seat)),
        };
        let usual = rivals.iter().map(|rival| theirs.values[rival.index()]).sum::<f32>() / rivals.len() as f32;
        let trial = Trial {
            wins: own.winners.contains(seat).into(),
            rival_wins: (theirs.winners & rivals).len() as u64,
            rival_seats: rivals.len() as u64,
            lead: (1000.0 * (own.values[seat.index()] - usual)) as i64,
            ..Trial::default()
        };
        (trial, own.work + control.map_or(0, |it| it.work))
    }

    fn bot(&self, is_learner: bool, rng: Rng) -> Box<dyn Bot> {
        let rules = &self.learner.rules;
        let judge = match if is_learner { Some(self.lesson) } else { self.novice } {
            Some(lesson) => Judge::learned(&lesson.model, rules.spec()),
            None if self.rival == Rival::Random => return Box::new(Random(rng)),
            None => Judge::of(rules),
        };
        Box::new(Thinker::new(rules, judge, (self.rival == Rival::Search).then_some(SEARCH), Recall::All, rng))
    }

    /// A game that fails or goes on too long is a draw.
    fn game(&self, number: u64, learners: Seats) -> Played {
        let (rules, traits) = (&self.learner.rules, &self.lesson.model.traits);
        let (everyone, seats) = (rules.spec().everyone(), rules.spec().seats.len());
        let mut played = Played { values: vec![worth_of_a_draw(seats); seats], ..Played::default() };
        let Ok(mut game) = Game::new(rules, number, Detail::Quiet, None) else { return played };
        let bot = |seat: Seat| self.bot(learners.contains(seat), Rng::new(!number, seat.0.into()));
        let mut bots: Vec<_> = everyone.iter().map(bot).collect();
        for moves in 1..=LONGEST as u64 {
            let is_wanted = played.work < self.most_work && self.learner.go_on().is_ok();
            let Some(seat) = game.to_move().filter(|_| is_wanted) else { break };
            let bot = &mut bots[seat.index()];
            let made = bot.blind_choice(game.legal()).or_else(|| {
                bot.choose(&game.bare_view(Viewer::Seat(seat), Recall::All), game.legal(), self.learner.stop).ok()
            });
            played.work = 10 * moves + bots.iter().map(|bot| bot.work()).sum::<u64>();
            if made.is_none_or(|made| game.play(made, None).is_err()) {
                break;
            }
        }
        if let Some((ending, values)) = game.position().ending.zip(traits.outcome(game.position(), seats)) {
            let value = |seat: Seat| if traits.is_one_team { values[seat.index()] } else { worth(ending, seat, seats) };
            (played.winners, played.values) = (ending.winners, everyone.iter().map(value).collect());
        }
        played
    }
}
