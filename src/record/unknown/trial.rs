//! Playing the steps of a record on one set of guesses, as far as they explain it.

use super::berths::Berths;
use super::facts::{Glance, Subject, seen_events};
use super::steps::{Deed, Step, Steps};
use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::game::{Act, Detail, Game, Hearing, PlayError, Rules};
use crate::notation::texts;
use crate::record::line::located;
use crate::spec::{Atom, Kind, NONE, Spec};
use crate::state::{Chance, ChanceSource, Drawn, Given, Guessing, Hold, Mismatch, Move, Viewer};

/// What a step costs besides its script, in steps of compiled code.
const STEP_EFFORT: u64 = 1000;
/// A move that names a kind which its seat lacks is further from legal than any other.
const NOT_HELD: usize = 1 << 20;

/// How a step went, and so how it is tried again.
#[derive(Clone, Default)]
pub struct Guess {
    pub act: Option<Act>,
    /// Each outcome, and whether it was guessed. `NONE` asks for a new guess.
    pub drawn: Vec<(Drawn, bool)>,
    /// The outcomes of its line that are left for the next move.
    pub left: Vec<usize>,
}

impl Guess {
    pub fn made(&self) -> Option<Move> {
        if let Some(Act::Move(_, made)) = self.act { Some(made) } else { None }
    }
}

/// Where the guesses stop explaining the record, with clues to better ones.
pub struct Snag {
    /// One past the last step, if it is the result that does not fit.
    pub step: usize,
    /// The lower, the nearer that step is to being explained.
    pub distance: usize,
    /// Kinds that should have been there, and kinds that were there instead.
    pub wanted: Vec<Kind>,
    pub unwanted: Vec<Kind>,
    pub why: Why,
}

pub enum Why {
    Illegal,
    Failed(PlayError),
    Fact(usize),
    Result(Box<Diagnostic>),
}

pub struct Trial<'s, 'a> {
    pub steps: &'s Steps<'a>,
    pub game: Game,
    pub berths: Berths,
    /// The steps at which what is said is checked. That needs rhai, so it is left out until it has proved to matter.
    pub is_heard: Vec<bool>,
    played: u64,
}

impl<'s, 'a> Trial<'s, 'a> {
    pub fn new(steps: &'s Steps<'a>, rules: &Rules, seed: u64) -> Self {
        let mut game = Game::unstarted(rules, Chance::seeded(seed, rules.spec()), Detail::Quiet);
        game.start_from(steps.layout.clone());
        let only_says = |step: &Step| step.facts.iter().all(|fact| fact.subject == Subject::Says);
        let is_heard = steps.steps.iter().map(only_says).collect();
        Self { steps, game, berths: Berths::new(steps, rules.spec()), is_heard, played: 0 }
    }

    pub fn effort(&self) -> u64 {
        // A game starts with no fuel, which it counts as a whole move's that has been spent.
        let scripts = self.game.effort().saturating_sub(limits::SCRIPT_STEPS.unsigned_abs());
        (self.played + self.berths.played) * STEP_EFFORT + scripts
    }

    /// Plays a step as `guess` has it, and leaves there how it went. `left` is what the step before left of its line.
    pub fn play(&mut self, at: usize, guess: &mut Guess, left: &[usize], hears_all: bool) -> Result<(), Snag> {
        let (steps, rules) = (self.steps, self.game.rules().clone());
        let (step, spec) = (&steps.steps[at], rules.spec());
        self.played += 1;
        let act = self.act(at, guess).ok_or_else(|| self.illegal(at, guess))?;
        guess.act = Some(act.clone());
        let left: Vec<usize> = if step.starts_line { (0..step.outcomes.given.len()).collect() } else { left.into() };
        let (given, holds) = dictate(step, &left, guess, steps.is_partial);
        let has_says = step.facts.iter().any(|fact| fact.subject == Subject::Says);
        let is_heard = has_says && (hears_all || self.is_heard[at]);
        let hearing = match step.facts.is_empty() {
            true => Hearing::Nothing,
            false if is_heard => Hearing::Story,
            false => Hearing::Events,
        };
        let guessing = Guessing { holds: holds.clone(), is_partial: steps.is_partial, may_leave: !step.ends_line };
        if let Err(error) = self.game.attempt(act.clone(), &given, guessing, hearing) {
            return Err(failed(at, error, &given, &left));
        }
        let mut unused: Vec<usize> = (0..given.len()).collect();
        let drawn = self.game.plies().last().into_iter().flat_map(|ply| &ply.drawn).map(|&drawn| {
            let index = unused.iter().position(|&it| given[it].source == drawn.source).map(|it| unused.remove(it));
            (drawn, index.is_none_or(|index| holds[index] != Hold::Fixed))
        });
        guess.drawn = drawn.collect();
        guess.left = unused.into_iter().filter_map(|index| left.get(index).copied()).collect();
        if step.facts.is_empty() {
            return Ok(());
        }
        let (snag, is_answer_right) = self.check(at, is_heard, spec);
        if let (Act::Move(seat, made), Some(is_right)) = (act, is_answer_right) {
            self.berths.learn(spec, self.game.position(), seat, made, is_right);
        }
        snag.map_or(Ok(()), Err)
    }

    fn act(&mut self, at: usize, guess: &Guess) -> Option<Act> {
        let (phrase, is_hidden) = match &self.steps.steps[at].deed {
            Deed::Setup => return Some(Act::Setup),
            Deed::Edit(edit) => return Some(Act::Edit(edit.clone())),
            Deed::Move(phrase) => (phrase, false),
            Deed::Hidden(phrase) => (phrase, true),
        };
        let seat = self.game.to_move().filter(|_| phrase.check_seat(&self.game).is_ok())?;
        // A guess that was changed by its kinds may no longer fit the arguments that are written.
        let is_free = !is_hidden || phrase.words[1..].iter().all(|word| word.text == "?");
        let made = match guess.made().filter(|made| self.game.legal().contains(made)) {
            Some(made) if is_free => made,
            _ if !phrase.has_verb(self.game.spec()) => phrase.interpret(&mut self.game).ok()?,
            old => match &self.game.fitting(&texts(&phrase.words))[..] {
                [] => return None,
                &[only] => only,
                several => {
                    old.filter(|it| several.contains(it)).or_else(|| self.berths.choose(&mut self.game, at, several))?
                }
            },
        };
        Some(Act::Move(seat, made))
    }

    fn illegal(&self, at: usize, guess: &Guess) -> Snag {
        let (spec, position) = (self.game.spec(), self.game.position());
        let (Deed::Move(phrase) | Deed::Hidden(phrase)) = &self.steps.steps[at].deed else {
            return Snag::new(at, Why::Illegal);
        };
        let is_own =
            |zone: &_| spec.zone(*zone).seat == position.to_move() && spec.zone(*zone).viewers != spec.everyone();
        let own = spec.zone_ids().filter(is_own).filter(|&zone| !spec.zone(zone).viewers.is_empty());
        let held: Vec<Kind> = own.flat_map(|zone| position.contents(spec, zone)).map(|(kind, _)| kind).collect();
        let named = phrase.words.iter().skip(usize::from(phrase.has_verb(spec))).filter_map(|word| {
            spec.kinds.iter().position(|kind| kind.name.eq_ignore_ascii_case(word.text)).map(Kind::at)
        });
        let named: Vec<Kind> = guess.made().map_or_else(|| named.collect(), |made| kinds_of(spec, made).collect());
        let wanted: Vec<Kind> = named.iter().copied().filter(|kind| !held.contains(kind)).collect();
        // It holds what it names, so something else that it holds is in the way: a card of the suit that was led.
        let offered = self.game.legal().iter().flat_map(|&made| kinds_of(spec, made));
        let rivals: Vec<Kind> = offered.filter(|kind| held.contains(kind) && !named.contains(kind)).collect();
        let (distance, unwanted) = match wanted.len() {
            _ if phrase.check_seat(&self.game).is_err() => {
                return Snag { distance: usize::MAX, ..Snag::new(at, Why::Illegal) };
            }
            0 if !rivals.is_empty() => (rivals.len(), rivals),
            count => (NOT_HELD * count, held),
        };
        Snag { distance, wanted, unwanted, ..Snag::new(at, Why::Illegal) }
    }

    /// Also gives whether the plainest of the step's facts holds: the first about what all can see.
    fn check(&self, at: usize, is_heard: bool, spec: &Spec) -> (Option<Snag>, Option<bool>) {
        let mut is_answer_right = None;
        let events = seen_events(&self.game, self.steps.writer.map_or(Viewer::Referee, Viewer::Seat));
        let is_writers_turn = self.steps.writer.is_none_or(|seat| self.game.to_move() == Some(seat));
        let choices = if is_writers_turn { self.game.legal().len() } else { 0 };
        let (glance, mut snag) = (Glance { spec, position: self.game.position(), events: &events, choices }, None);
        for (index, fact) in
            self.steps.steps[at].facts.iter().enumerate().filter(|(_, it)| is_heard || it.subject != Subject::Says)
        {
            let gap = fact.gap(&glance, self.steps.writer.is_some());
            is_answer_right = is_answer_right.or((!fact.subject.is_screened(spec)).then_some(gap.is_none()));
            let Some(gap) = gap else { continue };
            let snag: &mut Snag = snag.get_or_insert_with(|| Snag::new(at, Why::Fact(index)));
            let kinds = |names: Vec<String>| {
                names.into_iter().filter_map(|name| spec.kinds.iter().position(|it| it.name == name))
            };
            snag.distance += gap.lacking.len().max(1);
            snag.wanted.extend(kinds(gap.lacking).map(Kind::at));
            snag.unwanted.extend(kinds(gap.surplus).map(Kind::at));
        }
        (snag, is_answer_right)
    }

    /// Follows the last step.
    pub fn check_result(&mut self) -> Result<(), Snag> {
        let settled = self.steps.claims.iter().try_for_each(|claim| claim.settle(self.steps.record, &mut self.game));
        self.game.stopped = None;
        settled.map_err(|fault| Snag::new(self.steps.steps.len(), Why::Result(Box::new(fault))))
    }

    /// What is wrong on the guesses that have just met this snag.
    pub fn explain(&mut self, snag: Snag) -> Diagnostic {
        let rules = self.game.rules().clone();
        let (spec, step) = match (snag.why, self.steps.steps.get(snag.step)) {
            (Why::Result(fault), _) => return *fault,
            (why, Some(step)) => (rules.spec(), (why, step)),
            (_, None) => return Diagnostic::error("the record cannot be explained"),
        };
        match step {
            (Why::Failed(error), step) => {
                let who = match step.deed {
                    Deed::Setup => "the setup",
                    Deed::Edit(_) => "this edit",
                    _ => self.game.to_move().map_or("", |seat| spec.seat_name(seat)),
                };
                step.outcomes.explain(error, spec, who, Some(step.place.clone()))
            }
            (Why::Fact(index), step) => {
                let fact = &step.facts[index];
                let told = format!("{}: {}", fact.subject.name(spec), fact.values.join(" "));
                let fault = Diagnostic::error(format!("this move does not lead to `{}`", told.trim_end()));
                fault.because(Cause::Chance).at(fact.place.clone())
            }
            (_, step) => {
                let fault = match &step.deed {
                    Deed::Move(phrase) => phrase.interpret(&mut self.game).err(),
                    Deed::Hidden(phrase) => phrase.check_seat(&self.game).err(),
                    _ => None,
                };
                let other = || Diagnostic::error(format!("`{}` is not legal here", step.place.text()));
                located(fault.unwrap_or_else(other).or_because(Cause::IllegalMove), Some(step.place.clone()))
            }
        }
    }
}

impl Snag {
    pub fn new(step: usize, why: Why) -> Self {
        Self { step, distance: 0, wanted: Vec::new(), unwanted: Vec::new(), why }
    }
}

fn kinds_of(spec: &Spec, made: Move) -> impl Iterator<Item = Kind> {
    let args = made.arguments(spec);
    args.filter(|(arg, _)| arg.atom == Atom::Kind).map(|(_, kind)| Kind::at(kind as usize))
}

/// The outcomes that are written, with the guesses in the place of each `?` and after them.
fn dictate(step: &Step, left: &[usize], guess: &Guess, is_partial: bool) -> (Vec<Given>, Vec<Hold>) {
    let mut earlier: Vec<Given> =
        guess.drawn.iter().rev().map(|(it, _)| Given { source: it.source, value: it.value }).collect();
    let mut all: (Vec<_>, Vec<_>) = Default::default();
    for written in left.iter().map(|&index| step.outcomes.given[index]) {
        let before = earlier.iter().rposition(|it| it.source == written.source).map(|at| earlier.remove(at));
        all.extend([if written.value == NONE {
            (before.unwrap_or(written), Hold::Guess)
        } else {
            (written, Hold::Fixed)
        }]);
    }
    all.extend(earlier.into_iter().rev().filter(|_| is_partial).map(|given| (given, Hold::Spare)));
    all
}

/// The outcome at fault is counted as in its line. One that is not there to draw was taken by an earlier guess.
fn failed(at: usize, error: PlayError, given: &[Given], left: &[usize]) -> Snag {
    let (mismatch, taken) = match error {
        PlayError::Chance(Mismatch::Impossible { index }) => {
            (Mismatch::Impossible { index: left[index] }, Some(given[index]))
        }
        PlayError::Chance(Mismatch::LeftOver { index, needed }) => {
            (Mismatch::LeftOver { index: left[index], needed }, None)
        }
        error => return Snag { distance: NOT_HELD - 1, ..Snag::new(at, Why::Failed(error)) },
    };
    let taken = taken.filter(|it| matches!(it.source, ChanceSource::Zone(_)));
    let unwanted = taken.map(|it| Kind::at(it.value as usize)).into_iter().collect();
    let done = if let Mismatch::Impossible { index } = mismatch { index } else { 0 };
    Snag {
        distance: (NOT_HELD / 2).saturating_sub(done),
        unwanted,
        ..Snag::new(at, Why::Failed(PlayError::Chance(mismatch)))
    }
}
