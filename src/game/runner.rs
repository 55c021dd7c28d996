//! Plays moves on one position. Real games, bots and benchmarks all go through here.

use super::Rules;
use crate::diagnostic::{Cause, Diagnostic};
use crate::script::{Failure, Hook, Path, Shortcuts};
use crate::spec::{Spec, Word};
use crate::state::{Chance, Drawn, Event, Mismatch, Move, Position, Rng};
use crate::vocabulary::Context;

/// Why an offered move could not be made.
#[derive(Debug)]
pub enum PlayError {
    /// The script failed, or left a seat with no legal move.
    Script(Box<Diagnostic>),
    /// The outcomes that a record dictates do not fit.
    Chance(Mismatch),
}

impl PlayError {
    /// Such a fault is no accident of one imagined position, and costs too much to meet again.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Script(fault) if fault.cause == Cause::Limit)
    }
}

impl From<PlayError> for Diagnostic {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Script(fault) => *fault,
            PlayError::Chance(_) => {
                Self::error("the chance that was recorded does not fit this move").because(Cause::Chance)
            }
        }
    }
}

/// A position and the memory to play on it. Reuse one: after its first game it allocates nothing.
#[derive(Clone)]
pub struct Runner {
    pub(super) rules: Rules,
    pub(super) context: Box<Context>,
    pub(super) shortcuts: Shortcuts,
    backup: Position,
    /// Where the constants end in scratch memory.
    pub(super) floor: usize,
    pub(super) skips_rollback: bool,
    /// Its events are noted without what the script says.
    pub(super) is_mute: bool,
    /// How often compiled code gave up on what rhai then did without fault.
    pub bail_outs: u64,
    /// The outcomes of the last move, if chance is seeded.
    pub(super) drawn: Vec<Drawn>,
}

impl Runner {
    /// A runner for playouts, whose chance comes from `rng`. It has no game until [`Self::start`],
    /// [`Self::load`] or [`Self::resample`].
    pub fn new(rules: &Rules, rng: Rng) -> Self {
        let mut context = rules.context();
        context.table.chance = Chance::quick(rng);
        let (backup, floor) = (context.table.position.clone(), context.scratch.len());
        Self {
            rules: rules.clone(),
            context,
            shortcuts: rules.script().shortcuts(rules.spec()),
            backup,
            floor,
            skips_rollback: false,
            is_mute: false,
            bail_outs: 0,
            drawn: Vec::new(),
        }
    }

    #[inline]
    pub fn spec(&self) -> &Spec {
        self.context.spec()
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.context.table.position
    }

    /// The stream from which this runner draws chance, samples and random moves.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.context.table.chance.rng
    }

    /// Runs `work` without the copy of the position that makes each move atomic. If it fails, it is run
    /// again from the same chance with those copies, so it must begin by starting, loading or resampling,
    /// and must change nothing else until it succeeds.
    #[inline]
    pub fn without_rollback<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, PlayError>,
    ) -> Result<T, PlayError> {
        let (rng, was) = (self.rng().clone(), std::mem::replace(&mut self.skips_rollback, true));
        let result = work(self);
        self.skips_rollback = false;
        let result = result.or_else(|_| {
            *self.rng() = rng;
            work(self)
        });
        self.skips_rollback = was;
        result
    }

    /// Does `work` whole or not at all: compiled if it can, and on rhai where that gives up.
    #[inline]
    pub(super) fn transact<T>(
        &mut self,
        mut work: impl FnMut(&mut Self, Path) -> Result<T, Failure>,
    ) -> Result<T, PlayError> {
        if self.skips_rollback {
            return work(self, self.rules.path).map_err(unexplained);
        }
        self.with_rollback(&mut work)
    }

    #[inline(never)]
    fn with_rollback<T>(
        &mut self,
        work: &mut dyn FnMut(&mut Self, Path) -> Result<T, Failure>,
    ) -> Result<T, PlayError> {
        self.backup.clone_from(&self.context.table.position);
        let (mark, measures) = (self.context.table.chance.mark(), self.context.reports.measures.clone());
        let printed = self.context.reports.printed.len();
        // Narration is written by rhai alone.
        let mut path = if self.context.table.log.is_some() && !self.is_mute { Path::Rhai } else { self.rules.path };
        let mut bailed = false;
        loop {
            self.context.reports.said = (0, 0);
            let result = work(self, path);
            let retry = path == Path::Compiled && result.is_err();
            self.bail_outs += u64::from(bailed && result.is_ok());
            bailed = matches!(result, Err(Failure::Bailed));
            let error = match (result, self.context.table.chance.finish()) {
                (Ok(value), Ok(drawn)) => {
                    self.drawn = drawn;
                    return Ok(value);
                }
                (Err(failure), drawn @ (Ok(_) | Err(Mismatch::LeftOver { .. }))) => {
                    self.drawn = drawn.unwrap_or_default();
                    unexplained(failure)
                }
                (_, Err(mismatch)) => PlayError::Chance(mismatch),
            };
            let Context { table, reports, .. } = &mut *self.context;
            table.position.clone_from(&self.backup);
            table.chance.rewind(&mark);
            table.log.iter_mut().for_each(Vec::clear);
            reports.measures.clone_from(&measures);
            self.context.offering.offers.clear();
            if !retry {
                return Err(error);
            }
            self.context.reports.printed.truncate(printed);
            path = Path::Rhai;
        }
    }

    /// Sets up a new game in which nobody's knowledge is tracked, and lists its moves.
    #[inline]
    pub fn start(&mut self) -> Result<(), PlayError> {
        self.reset();
        self.set_up()
    }

    /// Puts the pieces where the YAML has them.
    #[inline]
    pub(super) fn reset(&mut self) {
        self.context.table.position.copy_untracked(&self.rules.fresh().table.position);
    }

    pub(super) fn set_up(&mut self) -> Result<(), PlayError> {
        self.context.reports.measures.iter_mut().for_each(Vec::clear);
        self.transact(|runner, path| runner.open(path).and_then(|()| runner.go_on(path)))
    }

    /// Takes a copy of a position, without what the seats know. [`Self::offer`] then lists its moves.
    #[inline]
    pub fn load(&mut self, position: &Position) {
        self.context.table.position.copy_untracked(position);
        self.context.offering.offers.clear();
    }

    /// The work done so far, in steps of compiled code.
    pub fn effort(&self) -> u64 {
        self.context.effort
    }

    /// Lists the legal moves. A seat that is left with none is an error.
    #[inline]
    pub fn offer(&mut self) -> Result<(), PlayError> {
        self.transact(Self::list)
    }

    /// Makes a move that was offered, and lists the next ones. On an error the position stays as it was,
    /// with no moves listed.
    #[inline]
    pub fn play(&mut self, made: Move) -> Result<(), PlayError> {
        self.transact(|runner, path| runner.make(made, path).and_then(|()| runner.go_on(path)))
    }

    /// Like [`Self::play`], without listing the next moves.
    #[inline]
    pub fn apply(&mut self, made: Move) -> Result<(), PlayError> {
        // Only listing the moves can tell whether `no_moves` is due.
        if self.rules.script().has(Hook::Stuck) {
            return self.play(made);
        }
        self.context.offering.offers.clear();
        self.transact(|runner, path| runner.make(made, path))
    }

    /// How many moves are listed.
    #[inline]
    pub fn count(&self) -> usize {
        self.context.offering.offers.count()
    }

    /// One of the listed moves; `n` is less than [`Self::count`].
    #[inline(always)]
    pub fn nth(&self, n: usize) -> Move {
        self.context.offering.offers.nth(n, self.spec(), &self.context.scratch)
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.context.offering.offers.moves(self.spec(), &self.context.scratch)
    }

    pub(super) fn take_events(&mut self) -> Vec<Event> {
        self.context.table.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn measures(&self) -> &[(Word, i64)] {
        self.context.reports.measures.as_deref().unwrap_or_default()
    }
}

#[cold]
pub(super) fn unexplained(failure: Failure) -> PlayError {
    PlayError::Script(match failure {
        Failure::Error(fault) => fault,
        Failure::Bailed => Box::new(Diagnostic::error("the script failed").because(Cause::Script)),
    })
}
