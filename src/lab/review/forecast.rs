//! What endings and standings are worth in one ruleset, going by some games of a quick bot against itself.

use crate::bots::ReadyBot;
use crate::bots::appraisal::{Forecast, Scales, Standing, Values, worth};
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Rules};
use crate::lab::Crew;
use crate::lab::odds::{Example, Odds};
use crate::lab::play::{Ask, Onlooker, Side};
use crate::spec::Seat;
use crate::state::{Ending, Move, Rng};

/// Games are played in so many batches of this size, or until they have had so many moves.
const BATCHES: u64 = 12;
const BATCH: u64 = 16;
const MOVES: usize = 8000;
const LONGEST: u64 = 500;
/// One move in so many is made at random, or a game with no luck would be the same each time.
const WHIM: usize = 12;

pub struct Prospects {
    seats: usize,
    /// The most that each seat was seen to get. One that wins only with its team has then had a whole win.
    tops: Values,
    odds: Odds,
}

struct Follower {
    scales: Scales,
    rng: Rng,
    standings: Vec<Standing>,
}

impl Onlooker for Follower {
    fn choose(&mut self, game: &Game, ask: Ask) -> Result<Move, Diagnostic> {
        self.standings.push(self.scales.weigh(game.position())?);
        let whim = (self.rng.below(WHIM) == 0).then(|| self.rng.below(game.legal().len()));
        whim.and_then(|at| game.legal().get(at).copied()).map_or_else(|| ask(game.legal()), Ok)
    }
}

fn shares(ending: Ending, seats: usize, tops: &Values) -> Values {
    std::array::from_fn(|seat| match worth(ending, Seat::at(seat), seats) {
        _ if seat >= seats => 0.0,
        won if ending.winners.contains(Seat::at(seat)) => (won / tops[seat]).min(1.0),
        other => other,
    })
}

impl Prospects {
    /// It depends on the rules and the bot alone.
    pub fn gauge(rules: &Rules, bot: &ReadyBot, crew: &Crew) -> Self {
        let (side, seats) = (Side::of(rules, bot.greedy(), 0, LONGEST), rules.spec().seats.len());
        let scales = || Scales::new(rules, Some(bot), Rng::new(0, 0));
        let mut games: Vec<(Vec<Standing>, Option<Ending>)> = Vec::new();
        for batch in 0..BATCHES {
            if games.iter().map(|(standings, _)| standings.len()).sum::<usize>() >= MOVES {
                break;
            }
            let play = |at: u64| {
                let number = 1 + batch * BATCH + at;
                let mut follower = Follower { scales: scales(), rng: Rng::new(1, number), standings: Vec::new() };
                let ending = side.play(number, &mut follower, crew.stop).1.and_then(|game| game.position().ending);
                (follower.standings, ending)
            };
            games.extend(crew.results(BATCH, "practice games", &play));
        }
        let top = |seat: Seat| {
            let wins = games.iter().filter_map(|(_, ending)| *ending).filter(|it| it.winners.contains(seat));
            wins.map(|ending| worth(ending, seat, seats)).reduce(f32::max).unwrap_or(1.0)
        };
        let tops = std::array::from_fn(|seat| top(Seat::at(seat)));
        let example = |(standings, ending): (_, Option<Ending>)| {
            Some(Example { standings, shares: shares(ending?, seats, &tops) })
        };
        let examples: Vec<Example> = games.into_iter().filter_map(example).collect();
        Self { seats, tops, odds: Odds::fit(&examples, seats, scales().yardstick) }
    }
}

impl Forecast for Prospects {
    fn ended(&self, ending: Ending) -> Values {
        shares(ending, self.seats, &self.tops)
    }

    fn expected(&self, standing: &Standing) -> Values {
        self.odds.chances(standing)
    }
}
