//! Asking the script about a runner's position, which stays as it is.

use std::sync::Arc;

use super::runner::unexplained;
use super::{PlayError, Runner};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::script::{Failure, Hook, Path};
use crate::spec::{Atom, Seat, Ty, Value};
use crate::state::{Chance, Rng};
use crate::vocabulary::Ranking;

impl Runner {
    /// The ruleset's `evaluate`: higher is better for `seat`. None if it has none.
    #[inline]
    pub fn evaluate(&mut self, seat: Seat) -> Result<Option<i64>, PlayError> {
        self.rate(Hook::Evaluate, seat)
    }

    /// The ruleset's `score`, were the game to end here. None if it has none.
    pub fn score(&mut self, seat: Seat) -> Result<Option<i64>, PlayError> {
        self.rate(Hook::Score, seat)
    }

    #[inline(always)]
    fn rate(&mut self, hook: Hook, seat: Seat) -> Result<Option<i64>, PlayError> {
        if !self.rules.script().has(hook) {
            return Ok(None);
        }
        // It cannot change the position, so there is nothing to restore.
        let (top, first) = (self.context.scratch.len(), self.rules.path);
        let mut ask = |path| {
            self.context.fuel = limits::SCRIPT_STEPS;
            let value = self.read(hook, seat, path);
            self.context.scratch.truncate(top);
            value
        };
        match ask(first) {
            Err(Failure::Bailed) => ask(Path::Rhai).inspect(|_| self.bail_outs += 1),
            value => value,
        }
        .map(Some)
        .map_err(unexplained)
    }

    /// One of the ruleset's `values` of a piece or a seat, as a number or a truth: of a collection, its size.
    /// It is 0 if it is anything else, or fails short of a limit.
    pub fn value(&mut self, index: usize, me: Seat, subject: i64) -> Result<Value, PlayError> {
        let (value, number) = (&self.rules.spec().values[index], |bits| Value::one(Atom::Number, bits));
        let found = self.rules.consult(&mut self.context, me, |context| {
            let found = context.call_back(Hook::Query(value.function), &[Value::one(value.of, subject)])?.settled();
            context.effort += (limits::SCRIPT_STEPS - context.fuel).unsigned_abs();
            Ok(match found.ty {
                Ty::One(Atom::Number | Atom::Boolean) => found,
                ty if ty.is_collection() => number(context.items(found).len() as i64),
                _ => number(0),
            })
        });
        found.or_else(
            |fault| if fault.cause == Cause::Limit { Err(PlayError::Script(fault.into())) } else { Ok(number(0)) },
        )
    }

    /// Whether the script has said that the fewest points win.
    pub fn ranks_lowest_first(&self) -> bool {
        self.context.reports.ranking.is_some_and(|ranking| ranking != Ranking::Highest)
    }

    /// Tries a snippet of script on a copy of the position, and shows its value.
    pub fn try_out(&self, snippet: &Arc<Source>) -> Result<(String, Vec<String>), Diagnostic> {
        let mut context = self.context.clone();
        context.table.chance = Chance::quick(Rng::new(Rng::fresh_seed()?, 0));
        context.set_me(self.position().to_move().unwrap_or(self.position().turn));
        context.reports.printed.clear();
        let value = self.rules.script().evaluate(&mut context, snippet)?;
        Ok((value, context.reports.printed))
    }
}
