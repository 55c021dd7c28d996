//! From a seat's view to a whole position that it could be in.

use super::{PlayError, Runner};
use crate::diagnostic::Diagnostic;
use crate::script::Hook;
use crate::spec::{Atom, NONE, Value};
use crate::state::{Move, SecretMovesView, Step, View, Viewer};

/// How often a sample that dead-ends is drawn again.
const ATTEMPTS: usize = 1000;
/// Of those, how many replay the secret moves that have not come to light.
const REPLAYS: usize = 100;

impl Runner {
    /// Takes a random position that fits `view`, and lists its moves. Nobody's knowledge is tracked in it.
    #[inline]
    pub fn resample(&mut self, view: &View) -> Result<(), PlayError> {
        self.sample(view, false)
    }

    /// Like [`Self::resample`], with the viewer's knowledge, so that the position shows the same view.
    pub fn resample_tracked(&mut self, view: &View) -> Result<(), PlayError> {
        self.sample(view, true)
    }

    /// Whether the script has an `imagine`, which makes resampling much slower.
    pub fn imagines(&self) -> bool {
        self.rules.script().has(Hook::Imagine)
    }

    fn sample(&mut self, view: &View, tracked: bool) -> Result<(), PlayError> {
        let mut last = None;
        for attempt in 0..ATTEMPTS {
            let fits = match &view.secret_moves {
                _ if let Some(worlds) = &view.worlds => {
                    let table = &mut self.context.table;
                    let world = &worlds[table.chance.rng.below(worlds.len())];
                    if tracked {
                        table.position.clone_from(world)
                    } else {
                        table.position.copy_untracked(world)
                    }
                    true
                }
                Some(run) if !run.is_over && attempt < REPLAYS => {
                    self.replay(run)? && View::of(self.spec(), self.position(), view.viewer, view.recall) == *view
                }
                Some(run) if attempt < 2 * REPLAYS && view.position.steps().any(Step::is_sealed) => {
                    self.deal_with_steps(view, run, tracked)?
                }
                _ => self.deal(view, tracked)?,
            };
            if !tracked {
                self.context.table.position.untrack();
            }
            match fits.then(|| self.offer()) {
                Some(Ok(())) => return Ok(()),
                Some(Err(error)) if error.is_limit() => return Err(error),
                failed => last = failed.and_then(Result::err).or(last),
            }
        }
        let script = self.rules.script();
        Err(last.unwrap_or_else(|| {
            let fault = Diagnostic::error(format!("`imagine` found no position in {ATTEMPTS} tries"));
            PlayError::Script(Box::new(
                fault.at(script.place_of("imagine")).help(
                    "let it rearrange the hidden pieces so that they fit, instead of waiting for a deal that does",
                ),
            ))
        }))
    }

    /// False if `imagine` turns the deal down.
    fn deal(&mut self, view: &View, tracked: bool) -> Result<bool, PlayError> {
        let table = &mut self.context.table;
        view.fill(&table.spec, &mut table.position, &mut table.chance.rng);
        if let (Viewer::Seat(seat), true) = (view.viewer, self.imagines()) {
            let accepted = self.transact(|runner, path| {
                runner.begin(seat);
                runner.call(Hook::Imagine, &[Value::one(Atom::Seat, seat.0.into())], path)
            })?;
            if accepted == 0 {
                return Ok(false);
            }
            self.context.table.position.renumber(self.rules.spec());
        }
        if tracked {
            let table = &mut self.context.table;
            view.restore_knowledge(&table.spec, &mut table.position);
        }
        Ok(true)
    }

    /// Deals the position before the secret moves, and makes them again: the viewer's as they were, the
    /// others' from what would have been offered. False if they cannot be.
    fn replay(&mut self, run: &SecretMovesView) -> Result<bool, PlayError> {
        if !self.deal(&run.before, true)? {
            return Ok(false);
        }
        for &(seat, made) in &run.moves {
            if self.position().to_move() != Some(seat) || self.offer().is_err() {
                return Ok(false);
            }
            let own = run.before.viewer == Viewer::Seat(seat);
            let choices: Vec<Move> =
                self.moves().filter(|it| if own { *it == made } else { it.action == made.action }).collect();
            let chosen = choices.get(self.rng().below(choices.len()));
            if chosen.is_none_or(|&chosen| self.apply(chosen).is_err()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Deals the present position, with hidden arguments of its steps that the secret moves could have given them.
    fn deal_with_steps(&mut self, view: &View, run: &SecretMovesView, tracked: bool) -> Result<bool, PlayError> {
        if !self.replay(run)? {
            return Ok(false);
        }
        let mut replayed: Vec<Step> = self.position().steps().cloned().collect();
        let fits = self.deal(view, tracked)?;
        for (step, seen) in self.context.table.position.steps_mut().zip(view.position.steps()) {
            let is_same =
                |it: &Step| (it.name, it.seat, it.secret, it.types) == (seen.name, seen.seat, seen.secret, seen.types);
            let Some(twin) = replayed.iter().position(is_same).map(|at| replayed.remove(at)) else { continue };
            for at in (0..step.arity.into()).filter(|&at| seen.values(at).contains(&NONE)) {
                step.values_mut(at).iter_mut().zip(twin.values(at)).for_each(|(value, twin)| *value = *twin);
            }
        }
        Ok(fits)
    }
}
