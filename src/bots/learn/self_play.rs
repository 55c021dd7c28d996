//! One game of a model against itself, as positions with the values that they should have had.
//!
//! A position's target is its outlook, which is the value after the best move with average luck, plus a share of
//! what later outlooks gain on their own positions' values. So neither the luck of the game nor a move that was
//! only being tried out passes for something that the position held.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Learner;
use crate::bots::lookahead::{Judge, Lookahead, Weighed, unless_flawed};
use crate::bots::round::{Round, is_secret};
use crate::bots::value::{Fact, Model, Moment, Values, worth_of_a_draw};
use crate::game::PlayError;
use crate::spec::{Atom, Seat};
use crate::state::{Move, Position, Rng};

/// The most moves weighed in one position.
const BREADTH: usize = 64;
/// A result counts for a little less with each move that it takes, so that a winner gets on with it.
const DISCOUNT: f32 = 0.998;
/// A move that luck decides is tried so many more times for its outlook.
const LUCKS: usize = 3;
/// How much more a move seems worth if it names a kind that the seat fancies.
const FANCY: f32 = 0.05;
/// The work of trying a move, of judging it for one seat, of reading a fact, and of a step of the script.
const MOVE_WORK: u64 = 200;
const SEAT_WORK: u64 = 150;
const FACT_WORK: u64 = 15;
const STEP_WORK: u64 = 1;
/// Setting a game up counts for so many moves.
const SETUP_MOVES: u64 = 100;

pub struct Example {
    pub facts: Vec<(Fact, i32)>,
    pub moment: Moment,
    pub targets: Values,
}

/// How games are played at one point of the learning.
#[derive(Clone, Copy)]
pub struct Manner {
    /// The share of moves that are made at random.
    pub whim: f32,
    /// The share of games in which one seat fancies one kind. A single random move seldom shows what a plan is worth.
    pub fancy: f32,
    /// How far a target looks to what came later, and not to the model's value of the next position.
    pub lambda: f32,
    /// A game is a draw after so many moves, and is cut short after so much work.
    pub longest: usize,
    pub most_work: u64,
}

pub struct Episode {
    /// Empty if the script failed.
    pub examples: Vec<Example>,
    pub fault: Option<PlayError>,
    pub last: Position,
    pub ranks_lowest_first: bool,
    pub moves: Vec<(Seat, Move)>,
    /// How many of them were not forced.
    pub choices: usize,
    /// How many moves were tried.
    pub tried: u64,
    pub work: u64,
}

struct Player {
    look: Lookahead,
    /// What the runner had counted by the first move, which is no work of this game.
    idle_effort: u64,
    manner: Manner,
    examples: Vec<Example>,
    /// One for each example.
    outlooks: Vec<Values>,
    made: Vec<(Seat, Move)>,
    choices: usize,
    /// Moves with the positions that they were made in. None is made twice, or games would go round in circles.
    tried: FxHashSet<(u64, Move)>,
    moves: Vec<Move>,
    weighed: Vec<Weighed>,
    fancy: Option<(Seat, i32)>,
    round: Round,
    /// The position before a round of secret picks, and how many moves had been made then.
    before_round: Option<(Position, usize)>,
}

pub fn play(learner: &Learner, model: &Arc<Model>, manner: Manner, mut rng: Rng) -> Episode {
    let spec = learner.rules.spec();
    let fancy = (Seat::at(rng.below(spec.seats.len())), rng.below(spec.kinds.len()) as i32);
    let fancy = Some(fancy).filter(|_| (rng.below(1000) as f32) < 1000.0 * manner.fancy);
    let mut player = Player {
        look: Lookahead::new(&learner.rules, Judge::learned(model, learner.rules.spec()), rng),
        idle_effort: 0,
        manner,
        examples: Vec::new(),
        outlooks: Vec::new(),
        made: Vec::new(),
        choices: 0,
        tried: FxHashSet::default(),
        moves: Vec::new(),
        weighed: Vec::new(),
        fancy,
        round: Round::default(),
        before_round: None,
    };
    let fault = player.play_out(learner, model).err();
    Episode {
        work: player.work(),
        examples: if fault.is_none() { player.examples } else { Vec::new() },
        fault,
        last: player.look.position().clone(),
        ranks_lowest_first: player.look.runner.ranks_lowest_first(),
        moves: player.made,
        choices: player.choices,
        tried: player.look.work,
    }
}

impl Player {
    fn work(&self) -> u64 {
        let facts = if let Judge::Learned(appraiser) = &self.look.judge { appraiser.work } else { 0 };
        let each = MOVE_WORK + SEAT_WORK * self.look.spec().seats.len() as u64;
        (self.look.work + SETUP_MOVES) * each
            + facts * FACT_WORK
            + (self.look.runner.effort() - self.idle_effort) * STEP_WORK
    }

    fn play_out(&mut self, learner: &Learner, model: &Model) -> Result<(), PlayError> {
        *self.look.runner.rng() = Rng::new(self.look.rng.next_u64(), 0);
        self.look.runner.start()?;
        self.idle_effort = self.look.runner.effort();
        let (seats, mut here) = (self.look.spec().seats.len(), self.look.position().clone());
        let draw =
            model.traits.scoring.map_or(worth_of_a_draw(seats), |it| it.blend(worth_of_a_draw(seats), it.par as f32));
        let mut values = self.look.values()?;
        let mut gain = Values::default();
        while self.work() <= self.manner.most_work && !learner.stop.load(Ordering::Relaxed) {
            let (Some(mover), Judge::Learned(appraiser)) = (self.look.position().to_move(), &self.look.judge) else {
                break;
            };
            if self.made.len() >= self.manner.longest {
                gain = values.map(|value| draw - value);
                break;
            }
            here.copy_untracked(self.look.position());
            let (facts, moment) = (appraiser.facts().to_vec(), Moment::of(&here, &model.traits));
            self.examples.push(Example { facts, moment, targets: values });
            let (best, made) = self.choose(&here, mover)?;
            let (sum, tries) = self.try_again(&here, best, made)?;
            self.make(&here, mover, made)?;
            values = self.look.values()?;
            let own = f32::from(best == made || tries == 0.0);
            self.outlooks.push(std::array::from_fn(|seat| (sum[seat] + own * values[seat]) / (tries + own)));
        }
        for (example, outlook) in self.examples.iter_mut().zip(&self.outlooks).rev() {
            for seat in 0..seats {
                let target = draw + DISCOUNT * (outlook[seat] + gain[seat] - draw);
                gain[seat] = self.manner.lambda * (target - example.targets[seat]);
                example.targets[seat] = target.clamp(0.0, 1.0);
            }
        }
        Ok(())
    }

    /// The sum of the values that the best move leads to in further tries, and how many those are. The tries that
    /// chose it would flatter it.
    fn try_again(&mut self, here: &Position, best: Move, made: Move) -> Result<(Values, f32), PlayError> {
        let is_sure = self.moves.iter().zip(&self.weighed).any(|(&it, weighed)| it == best && !weighed.is_lucky);
        let is_needless = best == made && is_sure || self.manner.whim >= 1.0;
        let (mut sum, mut tries) = (Values::default(), 0.0);
        for _ in (0..LUCKS).filter(|_| !is_needless) {
            let luck = Rng::new(self.look.rng.next_u64(), 0);
            let tried = self.look.try_move(here, best, &luck).and_then(|is_lucky| Ok((is_lucky, self.look.values()?)));
            let Some((is_lucky, values)) = unless_flawed(tried)? else { break };
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            tries += 1.0;
            if !is_lucky {
                break;
            }
        }
        Ok((sum, tries))
    }

    /// The move that seems best, and the one to make.
    fn choose(&mut self, here: &Position, mover: Seat) -> Result<(Move, Move), PlayError> {
        self.look.list(BREADTH, &mut self.moves);
        self.weighed.clear();
        if let [only] = self.moves[..] {
            return Ok((only, only));
        }
        self.choices += 1;
        let place = FxBuildHasher.hash_one(here);
        let is_fresh = |made: &Move| !self.tried.contains(&(place, *made));
        if self.moves.iter().any(is_fresh) {
            self.moves.retain(is_fresh);
        }
        self.look.rng.shuffle(&mut self.moves);
        let (mut best, mut made) = (0, 0);
        if self.manner.whim < 1.0 {
            let guessed = unless_flawed(self.guess_picks(mover))?.flatten();
            let weighed =
                self.look.weigh(guessed.as_ref().unwrap_or(here), &self.moves, Some(self.round), &mut self.weighed);
            if unless_flawed(weighed)?.is_some() {
                let first = |value: &dyn Fn(usize) -> f32| {
                    (0..self.moves.len()).fold(0, |best, at| if value(at) > value(best) { at } else { best })
                };
                best = first(&|at| self.weighed[at].value);
                made = first(&|at| self.weighed[at].value + FANCY * f32::from(self.is_fancied(mover, self.moves[at])));
            }
            if (self.look.rng.below(1000) as f32) < 1000.0 * self.manner.whim {
                made = 0;
            }
        }
        self.tried.insert((place, self.moves[made]));
        Ok((self.moves[best], self.moves[made]))
    }

    fn is_fancied(&self, mover: Seat, made: Move) -> bool {
        let mut args = made.arguments(self.look.spec());
        self.fancy.is_some() && args.any(|(arg, kind)| arg.atom == Atom::Kind && self.fancy == Some((mover, kind)))
    }

    /// The position with the others' secret picks made anew, since the mover has not seen them.
    fn guess_picks(&mut self, mover: Seat) -> Result<Option<Position>, PlayError> {
        let Some((before, start)) = self.before_round.as_ref().filter(|_| !self.round.is_only(mover)) else {
            return Ok(None);
        };
        let runner = &mut self.look.runner;
        runner.load(before);
        runner.offer()?;
        for &(seat, made) in &self.made[*start..] {
            let pick = if seat == mover { runner.moves().find(|&it| it == made) } else { runner.random_move() };
            let Some(pick) = pick.filter(|_| runner.position().to_move() == Some(seat)) else { return Ok(None) };
            self.look.work += 1;
            runner.play(pick)?;
        }
        let is_same = runner.position().to_move() == Some(mover)
            && self.moves.iter().all(|&made| runner.moves().any(|it| it == made));
        Ok(is_same.then(|| runner.position().clone()))
    }

    fn make(&mut self, here: &Position, mover: Seat, made: Move) -> Result<(), PlayError> {
        let luck = Rng::new(self.look.rng.next_u64(), 0);
        self.look.runner.load(here);
        self.look.play(made, &luck)?;
        self.round.add(here);
        if is_secret(self.look.spec(), made) && self.round.next(self.look.position()).is_some() {
            self.before_round.get_or_insert_with(|| (here.clone(), self.made.len()));
        } else {
            (self.round, self.before_round) = (Round::default(), None);
        }
        self.made.push((mover, made));
        Ok(())
    }
}
