//! Planning a turn of several moves. A plan runs until the seat has something new to go by: luck has had its say,
//! a hidden piece has come to light, or another seat is to move.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::lookahead::{Lookahead, unless_flawed};
use super::round::is_secret;
use super::sight::situation;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Move, Position, Rng, View};

/// The most moves in a plan, and the most that are weighed at each point of one.
const LONGEST: usize = 12;
const BREADTH: usize = 400;
/// A plan goes on only while it looks the same to its seat in so many imagined positions.
const WORLDS: usize = 3;
/// The plans of each length get this part of the budget that is left.
const PART: u64 = 3;

/// Never empty.
pub type Plan = SmallVec<[Move; 1]>;

/// A plan with its value in one imagined position.
struct Draft {
    plan: Plan,
    value: f32,
}

struct Planner<'a> {
    look: &'a mut Lookahead,
    me: Seat,
    worlds: Vec<Position>,
    luck: Rng,
    /// Where drafts have led, since moves in another order often come to the same.
    seen: FxHashSet<(u64, Option<Move>)>,
    finished: Vec<Draft>,
    /// Those that may go on.
    open: Vec<Draft>,
    /// Luck or hidden pieces have had a say.
    is_noisy: bool,
}

/// The `most` plans that look best, found within about `budget` moves; and each of `moves` that begins none of them.
pub fn find(
    look: &mut Lookahead,
    view: &View,
    moves: &[Move],
    most: usize,
    budget: u64,
    stop: &AtomicBool,
) -> Result<Vec<Plan>, PlayError> {
    let (end, seed, mut worlds) = (look.work + budget, look.rng.next_u64(), Vec::new());
    for world in 0..WORLDS as u64 {
        look.imagine(view, seed.wrapping_add(world))?;
        worlds.push(look.position().clone());
    }
    let mut planner = Planner {
        me: view.position.to_move().unwrap_or(view.position.turn),
        luck: Rng::new(seed, 1),
        seen: FxHashSet::from_iter([(FxBuildHasher.hash_one(&worlds[0]), None)]),
        finished: Vec::new(),
        open: Vec::new(),
        is_noisy: worlds.iter().any(|world| *world != worlds[0]),
        worlds,
        look,
    };
    // With nothing hidden and no luck, the tree finds the best line by itself, and can prove it.
    let is_planned = unless_flawed(planner.search(moves, end, stop))?.is_some() && planner.is_noisy;
    let mut drafts = if is_planned { planner.finished } else { Vec::new() };
    drafts.retain(|draft| draft.plan.len() > 1);
    drafts.sort_by(|a, b| b.value.total_cmp(&a.value));
    let mut plans: Vec<Plan> = drafts.into_iter().take(most).map(|draft| draft.plan).collect();
    let begun: FxHashSet<Move> = plans.iter().map(|plan| plan[0]).collect();
    let is_kept = |made: &&Move| !begun.contains(made);
    plans.splice(..0, moves.iter().filter(is_kept).map(|&made| Plan::from([made])));
    Ok(plans)
}

impl Planner<'_> {
    fn search(&mut self, moves: &[Move], end: u64, stop: &AtomicBool) -> Result<(), PlayError> {
        self.branch(&[], &self.worlds[0].clone(), moves)?;
        for length in 1..=LONGEST {
            let mut drafts = std::mem::take(&mut self.open);
            drafts.sort_by(|a, b| b.value.total_cmp(&a.value));
            let until = self.look.work + end.saturating_sub(self.look.work) / PART;
            for draft in drafts {
                if length == LONGEST || !self.extend(&draft)? {
                    self.finished.push(draft);
                }
                if self.look.work >= until || stop.load(Ordering::Relaxed) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// False if the seat would learn something on the way, so that it cannot yet tell how to go on.
    fn extend(&mut self, draft: &Draft) -> Result<bool, PlayError> {
        let (mut sights, mut moves) = ([0; WORLDS], Vec::new());
        for (world, sight) in self.worlds.iter().zip(&mut sights).rev() {
            self.look.runner.load(world);
            for (at, &made) in draft.plan.iter().enumerate() {
                if at > 0 && !self.look.offers(self.me, made) || self.look.play(made, &self.luck)? {
                    return Ok(false);
                }
            }
            moves.clear();
            moves.extend(self.look.runner.moves().take(BREADTH));
            *sight = situation(self.look.spec(), self.look.position(), self.me, 0, &moves);
        }
        if sights != [sights[0]; WORLDS] || moves.iter().any(|&made| is_secret(self.look.spec(), made)) {
            return Ok(false);
        }
        self.look.list(BREADTH, &mut moves);
        self.look.rng.shuffle(&mut moves);
        self.branch(&draft.plan, &self.look.position().clone(), &moves)?;
        Ok(true)
    }

    fn branch(&mut self, plan: &[Move], from: &Position, moves: &[Move]) -> Result<(), PlayError> {
        for &made in moves {
            let is_lucky = self.look.try_move(from, made, &self.luck)?;
            self.is_noisy |= is_lucky;
            let goes_on =
                !is_lucky && self.look.position().to_move() == Some(self.me) && !is_secret(self.look.spec(), made);
            // Two last moves may come to the same in this world alone, as two wrong guesses do.
            let place = FxBuildHasher.hash_one(self.look.position());
            if self.seen.insert((place, Some(made).filter(|_| !goes_on))) {
                let draft =
                    Draft { plan: plan.iter().copied().chain([made]).collect(), value: self.look.value(self.me)? };
                if goes_on { self.open.push(draft) } else { self.finished.push(draft) }
            }
        }
        Ok(())
    }
}
