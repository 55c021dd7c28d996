//! From a seat's view to a whole position that it could be in.

use super::{PlayError, Runner};
use crate::diagnostic::Diagnostic;
use crate::script::Hook;
use crate::spec::{Atom, Value};
use crate::state::{Move, View, Viewer};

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
            let fits = if view.secret_moves.is_some() && attempt < REPLAYS {
                self.replay_secret_moves(view)?
            } else {
                self.deal(view, tracked)?
            };
            if !tracked {
                self.context.table.position.untrack();
            }
            match fits.then(|| self.offer()) {
                Some(Ok(())) => return Ok(()),
                Some(Err(error)) if self.context.fuel < 0 => return Err(error),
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
        }
        if tracked {
            let table = &mut self.context.table;
            view.restore_knowledge(&table.spec, &mut table.position);
        }
        Ok(true)
    }

    /// Deals the position before the secret moves, and makes them again: the viewer's as they were, the
    /// others' from what would have been offered. False unless that leads to the same view.
    fn replay_secret_moves(&mut self, view: &View) -> Result<bool, PlayError> {
        let Some(secret_moves) = &view.secret_moves else { return Ok(false) };
        if !self.deal(&secret_moves.before, true)? {
            return Ok(false);
        }
        for &(seat, made) in &secret_moves.moves {
            if self.position().to_move() != Some(seat) || self.offer().is_err() {
                return Ok(false);
            }
            let own = view.viewer == Viewer::Seat(seat);
            let choices: Vec<Move> =
                self.moves().filter(|it| if own { *it == made } else { it.action == made.action }).collect();
            let chosen = choices.get(self.rng().below(choices.len()));
            if chosen.is_none_or(|&chosen| self.apply(chosen).is_err()) {
                return Ok(false);
            }
        }
        Ok(View::of(self.spec(), self.position(), view.viewer, view.recall) == *view)
    }
}
