//! Looking one move ahead. A move is over once its seat has answered what it is asked, and the others have made
//! the secret picks that go with it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::lookahead::Lookahead;
use super::round::{Round, is_secret};
use super::value::{worth, worth_of_a_draw};
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Move, Position, Rng, View};

/// Positions imagined where a move's value depends on luck or on what is hidden.
const SAMPLES: usize = 12;
/// To learn whether it does, so many moves are tried again on so many further positions.
const PROBES: usize = 3;
const PROBE_SAMPLES: usize = 2;
/// How many questions in a row are followed, and how many ways to answer them: for all moves, and at least for each.
const QUESTIONS: usize = 3;
const ANSWERS: usize = 1024;
const FEWEST_ANSWERS: usize = 4;

/// Winning comes before any standing: fields compare in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Merit {
    /// What endings gain over a draw.
    pub result: f64,
    pub standing: f64,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    plan: &'a [Move],
    total: Merit,
    samples: f64,
    wins: f64,
    is_lucky: bool,
}

struct Greedy<'a> {
    look: &'a mut Lookahead,
    view: &'a View,
    me: Seat,
    sample: Position,
    luck: Rng,
    candidates: Vec<Candidate<'a>>,
    /// Whether the move being tried has drawn on luck.
    is_lucky: bool,
}

/// Of each plan its index and its merit, the best first. A plan is one move, or several of the same seat.
pub fn rank<'a>(
    look: &'a mut Lookahead,
    view: &'a View,
    plans: impl Iterator<Item = &'a [Move]>,
    stop: &AtomicBool,
) -> Result<Vec<(usize, Merit)>, PlayError> {
    let candidate = |plan| Candidate { plan, total: Merit::default(), samples: 0.0, wins: 0.0, is_lucky: false };
    let mut greedy = Greedy {
        view,
        me: view.position.to_move().unwrap_or(view.position.turn),
        sample: look.position().clone(),
        luck: look.rng.clone(),
        candidates: plans.map(candidate).collect(),
        is_lucky: false,
        look,
    };
    let mut fault = greedy.weigh(stop)?;
    if fault.is_some() || greedy.is_uncertain()? {
        for _ in 1..SAMPLES {
            fault = greedy.weigh(stop)?;
        }
    }
    // A move that fails in every position is the script's fault, and steering round it would hide that.
    if let Some(fault) = fault.filter(|_| greedy.candidates.iter().any(|candidate| candidate.samples == 0.0)) {
        return Err(fault);
    }
    let mut ranked: Vec<_> = greedy.candidates.iter().map(|it| greedy.merit(it)).enumerate().collect();
    ranked.sort_by(|(_, a), (_, b)| b.result.total_cmp(&a.result).then(b.standing.total_cmp(&a.standing)));
    Ok(ranked)
}

impl<'a> Greedy<'a> {
    fn merit(&self, candidate: &Candidate) -> Merit {
        let (Merit { result, standing }, samples) = (candidate.total, candidate.samples.max(1.0));
        // A learned standing has the chances of winning and losing in it, so only a sure win comes before it.
        let is_weighed = self.look.has_learned() && (candidate.wins < samples || self.look.plays_for_points);
        Merit { result: if is_weighed { 0.0 } else { result / samples }, standing: standing / samples }
    }

    fn imagine(&mut self) -> Result<(), PlayError> {
        let world = self.look.rng.next_u64();
        self.look.imagine(self.view, world)?;
        self.sample.clone_from(self.look.position());
        self.luck = Rng::new(world, 1);
        Ok(())
    }

    fn try_plan(&mut self, plan: &[Move]) -> Result<Merit, PlayError> {
        let reach = Reach {
            round: Round::of(self.view),
            questions: QUESTIONS,
            answers: (ANSWERS / self.candidates.len()).max(FEWEST_ANSWERS),
        };
        self.is_lucky = false;
        let mut reached = None;
        for pair in plan.windows(2) {
            self.look.runner.load(reached.as_ref().unwrap_or(&self.sample));
            self.is_lucky |= self.look.play(pair[0], &self.luck)?;
            if !self.look.offers(self.me, pair[1]) {
                return merit(self.look, self.me);
            }
            reached.get_or_insert_with(|| self.sample.clone()).copy_untracked(self.look.position());
        }
        let from = reached.as_ref().unwrap_or(&self.sample);
        reach.follow(self.look, from, plan[plan.len() - 1], &self.luck, self.me, &mut self.is_lucky)
    }

    /// Tries every move on one more imagined position. Gives the last fault, which may be the sample's own.
    fn weigh(&mut self, stop: &AtomicBool) -> Result<Option<PlayError>, PlayError> {
        self.imagine()?;
        let mut fault = None;
        for at in (0..self.candidates.len()).take_while(|_| !stop.load(Ordering::Relaxed)) {
            match self.try_plan(self.candidates[at].plan) {
                Ok(Merit { result, standing }) => {
                    let Candidate { total, samples, wins, is_lucky, .. } = &mut self.candidates[at];
                    *total = Merit { result: total.result + result, standing: total.standing + standing };
                    *samples += 1.0;
                    *wins += f64::from(result > 0.0);
                    *is_lucky |= self.is_lucky;
                }
                Err(error) if error.is_limit() => return Err(error),
                Err(error) => fault = Some(error),
            }
        }
        Ok(fault)
    }

    /// Whether the leader, or one of a few other moves, turns out differently in another position.
    fn is_uncertain(&mut self) -> Result<bool, PlayError> {
        let better = |best: Candidate<'a>, next: &Candidate<'a>| if next.total > best.total { *next } else { best };
        let leader = self.candidates.iter().fold(self.candidates[0], better);
        // A few tries can agree by luck, and a win by luck would pass for a sure one.
        if leader.is_lucky && leader.wins > 0.0 {
            return Ok(true);
        }
        let mut probes: Vec<Candidate> = self.candidates.iter().take(PROBES).copied().chain([leader]).collect();
        probes.extend(self.candidates.iter().skip(PROBES).find(|it| it.is_lucky));
        for _ in 0..PROBE_SAMPLES {
            self.imagine()?;
            if probes.iter().any(|probe| self.try_plan(probe.plan).ok() != Some(probe.total)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// That of the present position.
fn merit(look: &mut Lookahead, me: Seat) -> Result<Merit, PlayError> {
    let seats = look.spec().seats.len();
    let result = look.position().ending.map_or(0.0, |ending| worth(ending, me, seats) - worth_of_a_draw(seats));
    Ok(Merit { result: result.into(), standing: look.standing(me)? })
}

/// How far a move may still be followed.
#[derive(Clone, Copy)]
struct Reach {
    round: Round,
    questions: usize,
    answers: usize,
}

impl Reach {
    fn follow(
        mut self,
        look: &mut Lookahead,
        from: &Position,
        made: Move,
        luck: &Rng,
        me: Seat,
        is_lucky: &mut bool,
    ) -> Result<Merit, PlayError> {
        *is_lucky |= look.try_move(from, made, luck)?;
        let mut goes_on = look.position().turns == from.turns;
        if is_secret(look.spec(), made) {
            self.round.add(from);
            *is_lucky |= look.finish_round(&mut self.round, me)?;
            goes_on &= self.round.next(look.position()).is_some();
        }
        let position = look.position();
        let is_asked = !position.agenda.is_empty() && position.to_move() == Some(me);
        if !(is_asked && goes_on && self.questions > 0 && self.answers > 0) {
            return merit(look, me);
        }
        let (asked, seed, mut answers) = (position.clone(), luck.clone().next_u64(), Vec::new());
        look.runner.offer()?;
        look.list(self.answers, &mut answers);
        let next = Self { questions: self.questions - 1, answers: self.answers / answers.len().max(2), ..self };
        let mut best: Option<(Merit, Move, bool)> = None;
        for answer in answers {
            let mut is_lucky = false;
            let merit = next.follow(look, &asked, answer, &Rng::new(seed, 0), me, &mut is_lucky)?;
            best = best.filter(|(best, ..)| *best >= merit).or(Some((merit, answer, is_lucky)));
        }
        match best {
            // The answer must be chosen before its luck is known.
            Some((_, answer, true)) => next.follow(look, &asked, answer, &Rng::new(seed, 1), me, is_lucky),
            best => Ok(best.map(|(merit, ..)| merit).unwrap_or_default()),
        }
    }
}
