//! The search for guesses that explain a record.
//!
//! It plays the record until a line does not fit, changes an earlier guess as that line suggests, and plays on from
//! the change. A change stays if the record is then explained at least as far. Effort is counted, not timed, so every
//! machine finds the same.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::changes::{Changes, hidden_pieces};
use super::facts::Subject;
use super::steps::{Deed, Steps};
use super::trial::{Guess, Snag, Trial, Why};
use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::game::Rules;
use crate::spec::Kind;
use crate::state::{Position, Rng};

/// After so many changes that get no further, one that loses ground is now and then kept, to leave a dead end.
const PATIENCE: usize = 120;
/// After so many, a line that gives clues, or that few unknowns lie before, is held to be impossible.
const HOPELESS: usize = 5000;
const FEW_UNKNOWNS: usize = 2;
/// Only so many of the latest steps keep the position before them.
const SAVED: usize = 1000;

pub struct Search<'s, 'a> {
    trial: Trial<'s, 'a>,
    rules: Rules,
    rng: Rng,
    pub guesses: Vec<Guess>,
    /// The position before each step at which something is guessed.
    saved: Vec<Option<Position>>,
    /// None once all is explained.
    snag: Option<Snag>,
    /// The pieces out of sight where the guesses end.
    hidden: Vec<(Kind, bool)>,
}

/// The steps from one of them on, as they went in a trial.
struct Run {
    from: usize,
    steps: Vec<(Guess, Option<Position>)>,
    snag: Option<Snag>,
}

/// The first step that could not be explained, with the guesses that explain those before it.
pub struct Unexplained {
    pub guesses: Vec<Guess>,
    pub fault: Box<Diagnostic>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(steps: &'s Steps<'a>, rules: &Rules, seed: u64) -> Self {
        let (trial, count) = (Trial::new(steps, rules, seed), steps.steps.len());
        let (guesses, saved) = (vec![Guess::default(); count], vec![None; count]);
        Self { trial, rules: rules.clone(), rng: Rng::new(seed, 1), guesses, saved, snag: None, hidden: Vec::new() }
    }

    pub fn effort(&self) -> u64 {
        self.trial.effort()
    }

    /// It gives up once it has spent `budget`.
    pub fn solve(&mut self, budget: u64) -> Result<(), Unexplained> {
        self.rerun(false);
        self.gather_clues();
        let (mut furthest, mut tries, mut effort_there) = ((0, usize::MAX, self.guesses.clone()), 0, 0);
        loop {
            let Some(snag) = &self.snag else {
                if self.is_all_heard() {
                    return Ok(());
                }
                furthest.0 = 0;
                continue;
            };
            if snag.step > furthest.0 {
                (furthest.0, furthest.1, tries, effort_there) = (snag.step, usize::MAX, 0, self.effort());
            }
            let is_out_of_turn = snag.distance == usize::MAX;
            let has_clues =
                is_out_of_turn || !snag.wanted.is_empty() || !snag.unwanted.is_empty() || self.trial.berths.has_clues();
            let (changed, unknowns) = self.propose();
            let is_hopeless = unknowns == 0 || (tries > HOPELESS && (has_clues || unknowns <= FEW_UNKNOWNS));
            let is_spent = self.effort() > budget || self.effort() - effort_there > limits::GUESSING_LINE_STEPS;
            let Some(snag) = self.snag.as_ref() else { continue };
            if (tries >= PATIENCE || is_hopeless || is_spent) && snag.step == furthest.0 && snag.distance <= furthest.1
            {
                furthest = (snag.step, snag.distance, self.guesses.clone());
            }
            if is_hopeless || is_spent || matches!(&snag.why, Why::Failed(error) if error.is_limit()) {
                let is_sure = is_hopeless || (tries > HOPELESS / 5 && has_clues);
                return Err(self.give_up((furthest.1 < usize::MAX).then_some(furthest.2), unknowns, tries, is_sure));
            }
            let (step, distance) = (snag.step, snag.distance);
            tries += 1;
            let run = self.run(changed, false);
            let is_kept = run.snag.as_ref().is_none_or(|new| match new.step.cmp(&step) {
                Ordering::Greater => true,
                Ordering::Equal => new.distance <= distance || self.rng.below(8) == 0,
                Ordering::Less => tries > PATIENCE && step == furthest.0 && self.rng.below(PATIENCE / 4) == 0,
            });
            if is_kept {
                self.keep(run);
            }
        }
    }

    /// Plays on past the facts that do not fit, so that all their clues are known before the first change.
    fn gather_clues(&mut self) {
        let (Some(Snag { step, why: Why::Fact(_), .. }), true) = (&self.snag, self.trial.berths.has_clues()) else {
            return;
        };
        let mut left = self.guesses[*step].left.clone();
        for at in step + 1..self.guesses.len() {
            let mut guess = Guess::default();
            match self.trial.play(at, &mut guess, &left, false) {
                Ok(()) | Err(Snag { why: Why::Fact(_), .. }) => left = guess.left,
                Err(_) => break,
            }
        }
    }

    /// Checks the guesses against all that was said. From now on it does so wherever they fail.
    fn is_all_heard(&mut self) -> bool {
        let steps = self.trial.steps.steps.iter().zip(&self.trial.is_heard);
        let mut unheard = steps.filter(|(_, is_heard)| !**is_heard).flat_map(|(step, _)| &step.facts);
        if unheard.any(|fact| fact.subject == Subject::Says) {
            self.rerun(true);
        }
        let Some(snag) = &self.snag else { return true };
        self.trial.is_heard.get_mut(snag.step).into_iter().for_each(|is_heard| *is_heard = true);
        false
    }

    fn give_up(&mut self, best: Option<Vec<Guess>>, unknowns: usize, tries: usize, is_sure: bool) -> Unexplained {
        self.guesses = best.unwrap_or_else(|| self.guesses.clone());
        let Run { steps, snag, .. } = self.run_from(0, BTreeMap::new(), false);
        let snag = snag.or(self.snag.take()).unwrap_or_else(|| Snag::new(0, Why::Illegal));
        let guesses = steps.into_iter().take(snag.step).map(|(guess, _)| guess).collect();
        let fault = self.trial.explain(snag);
        let fault = match (unknowns, is_sure) {
            (0, _) => fault,
            _ if fault.cause == Cause::Limit => fault,
            (_, true) => {
                let message = format!("no choice of the unknowns explains this: {}", fault.message);
                let note = format!("the search tried {tries}, and each fails here or on an earlier line");
                Diagnostic { message, help: None, ..fault }
                    .note(note)
                    .help("look for a slip in this line, or in an earlier one")
            }
            (_, false) => {
                let message =
                    format!("the search for the unknowns has grown too large, and stops here: {}", fault.message);
                let fault = Diagnostic::past_limit(message).at(fault.place);
                fault
                    .note(format!(
                        "no choice that explains this line was found in {tries} tries, which is past the limit"
                    ))
                    .help("look for a slip; or write down more of what was seen, in place of `?` or as `= ZONE: KIND`")
            }
        };
        Unexplained { guesses, fault: Box::new(fault) }
    }

    /// A change, and how many unknowns it could choose from.
    fn propose(&mut self) -> (BTreeMap<usize, Guess>, usize) {
        let end = self.snag.as_ref().map_or(usize::MAX, |snag| snag.step + 1).min(self.guesses.len());
        let is_arranged = self.trial.berths.has_clues() && self.rng.below(4) > 0;
        let arranged = is_arranged.then(|| self.trial.berths.arrange(end, &mut self.rng)).flatten();
        let mut changes = Changes::new(self.rules.spec(), self.trial.steps, &self.guesses[..end], &mut self.rng);
        let anywhere: Vec<Kind> = self.hidden.iter().map(|(kind, _)| *kind).collect();
        let held: Vec<Kind> = self.hidden.iter().filter(|(_, is_held)| *is_held).map(|(kind, _)| *kind).collect();
        let (wanted, unwanted) = self.snag.as_ref().map_or((&[][..], &[][..]), |it| (&it.wanted, &it.unwanted));
        arranged.into_iter().flatten().for_each(|(step, made)| changes.make(step, made));
        if changes.changed.is_empty() && !changes.one_in(5) {
            let mut unwanted = if unwanted.is_empty() || changes.one_in(8) { held.clone() } else { unwanted.to_vec() };
            let wanted = match wanted {
                [] => changes.any(&anywhere).into_iter().collect(),
                _ if changes.one_in(2) => changes.any(wanted).into_iter().collect(),
                _ => wanted.to_vec(),
            };
            for new in wanted {
                let Some(old) = changes.any(&unwanted).or_else(|| changes.any(&anywhere)) else { break };
                unwanted.iter().position(|&it| it == old).map(|at| unwanted.swap_remove(at));
                changes.trade(old, new);
            }
        }
        if changes.changed.is_empty() || changes.one_in(16) {
            changes.shake(self.trial.berths.has_clues());
        }
        // A step that failed has not left its guesses behind, and draws them afresh.
        let is_open = |snag: &Snag| matches!(snag.why, Why::Failed(_)) && self.trial.steps.is_open(snag.step);
        let unknowns = changes.unknowns() + usize::from(self.snag.as_ref().is_some_and(is_open));
        (changes.changed, unknowns)
    }

    /// Takes a step among the guesses that explain the whole record. Gives the position at its end, if that was one.
    pub fn wander(&mut self) -> Option<&Position> {
        let (changed, _) = self.propose();
        let run = Some(self.run(changed, true)).filter(|run| run.snag.is_none())?;
        self.keep(run);
        Some(self.trial.game.position())
    }

    fn rerun(&mut self, hears_all: bool) {
        let run = self.run_from(0, BTreeMap::new(), hears_all);
        self.keep(run);
    }

    fn run(&mut self, changed: BTreeMap<usize, Guess>, hears_all: bool) -> Run {
        let first = changed.keys().next().copied().or(self.snag.as_ref().map(|snag| snag.step)).unwrap_or(0);
        let from = self.saved.iter().take(first + 1).rposition(Option::is_some).unwrap_or(0);
        self.run_from(from, changed, hears_all)
    }

    fn run_from(&mut self, from: usize, mut changed: BTreeMap<usize, Guess>, hears_all: bool) -> Run {
        let (steps, mut run) = (self.trial.steps, Run { from, steps: Vec::new(), snag: None });
        if self.trial.berths.has_clues() {
            let hidden = (from..steps.steps.len()).filter(|&at| matches!(steps.steps[at].deed, Deed::Hidden(_)));
            let kept = |at| Some((at, changed.get(&at).unwrap_or(&self.guesses[at]).made()?));
            self.trial.berths.kept = hidden.filter_map(kept).collect();
        }
        let saved = self.saved.get(from).and_then(Option::as_ref).filter(|_| from > 0);
        if let Some(Err(error)) = saved.map(|position| self.trial.game.restore(position)) {
            return Run { snag: Some(Snag::new(from, Why::Failed(error))), ..run };
        }
        for at in from..steps.steps.len() {
            let mut guess = changed.remove(&at).unwrap_or_else(|| self.guesses[at].clone());
            let position = (at > 0 && steps.is_open(at)).then(|| self.trial.game.position().clone());
            let before = run.steps.last().map(|(guess, _)| guess).or(self.guesses.get(at.wrapping_sub(1)));
            let played = self.trial.play(at, &mut guess, before.map_or(&[], |it| &it.left), hears_all);
            run.steps.push((guess, position));
            if let Some(old) = run.steps.len().checked_sub(SAVED) {
                run.steps[old].1 = None;
            }
            if let Err(snag) = played {
                return Run { snag: Some(snag), ..run };
            }
        }
        Run { snag: self.trial.check_result().err(), ..run }
    }

    /// Follows the run, while the game still stands where that ended.
    fn keep(&mut self, Run { from, steps, snag }: Run) {
        let end = from + steps.len();
        for (at, (guess, position)) in (from..).zip(steps) {
            (self.guesses[at], self.saved[at]) = (guess, position);
        }
        self.saved[end..].fill(None);
        self.saved[..end.saturating_sub(SAVED)].fill(None);
        (self.snag, self.hidden) = (snag, hidden_pieces(self.rules.spec(), self.trial.game.position()));
    }
}
