//! Plays moves on one position. Real games, bots and benchmarks all go through here.

use std::sync::Arc;

use super::Rules;
use super::secret_moves::{begin_tracked_move, keep_secret};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::script::{Failure, Hook, Path, Shortcuts};
use crate::spec::{Atom, Seat, Seats, Spec, Ty, Value, Word};
use crate::state::{Chance, Drawn, Event, Mismatch, Move, Position, Rng, Step, Table};
use crate::vocabulary::{Context, Ranking};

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
    shortcuts: Shortcuts,
    backup: Position,
    /// Where the constants end in scratch memory.
    floor: usize,
    skips_rollback: bool,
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
        self.context.table.position.copy_untracked(&self.rules.fresh().table.position);
        self.set_up()
    }

    pub(super) fn set_up(&mut self) -> Result<(), PlayError> {
        self.context.reports.measures.iter_mut().for_each(Vec::clear);
        self.transact(|runner, path| {
            runner.begin(Seat(0));
            if runner.rules.script().has(Hook::Setup) {
                runner.call(Hook::Setup, &[], path)?;
            }
            runner.settle(Seat(0), None, path)?;
            runner.go_on(path)
        })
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

    /// Uniform among the listed moves; None if there are none, as at the end.
    #[inline(always)]
    pub fn random_move(&mut self) -> Option<Move> {
        let count = Some(self.count()).filter(|&count| count > 0)?;
        let index = self.rng().below(count);
        Some(self.nth(index))
    }

    /// Plays random moves to the end, or until `limit` are made. Gives how many were.
    pub fn playout(&mut self, limit: usize) -> Result<usize, PlayError> {
        for made in 0..limit {
            let Some(next) = self.random_move() else { return Ok(made) };
            // As `play` does, but in line, so that the move stays in registers.
            if self.skips_rollback {
                let path = self.rules.path;
                self.make(next, path).and_then(|()| self.go_on(path)).map_err(unexplained)?;
            } else {
                self.play(next)?;
            }
        }
        Ok(limit)
    }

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

    #[inline(always)]
    pub(super) fn begin(&mut self, me: Seat) {
        let context = &mut *self.context;
        context.scratch.truncate(self.floor);
        context.acting.queued.clear();
        context.acting.triggered.clear();
        context.effort += (limits::SCRIPT_STEPS - context.fuel) as u64;
        (context.fuel, context.table.disclosed) = (limits::SCRIPT_STEPS, false);
        context.set_me(me);
    }

    #[inline(always)]
    pub(super) fn call(&mut self, hook: Hook, args: &[Value], path: Path) -> Result<i64, Failure> {
        self.rules.script().call(&mut self.context, hook, args, path)
    }

    #[inline]
    fn read(&mut self, hook: Hook, seat: Seat, path: Path) -> Result<i64, Failure> {
        self.context.set_me(seat);
        self.call(hook, &[Value::one(Atom::Seat, seat.0.into())], path)
    }

    #[inline(always)]
    fn make(&mut self, made: Move, path: Path) -> Result<(), Failure> {
        let position = &mut self.context.table.position;
        let Some(mover) = position.to_move() else { return Err(super::game_over().into()) };
        let secret = self.shortcuts.handlers[made.action.index()].is_secret;
        let secret_moves = position.is_tracked().then(|| begin_tracked_move(position, secret)).flatten();
        position.remember(self.rules.spec());
        let question = position.agenda.pop();
        self.begin(mover);
        match self.shortcuts.handlers[made.action.index()].run(&mut self.context, made, path) {
            Some(done) => done?,
            None => self.call_handler(made, question, path)?,
        };
        self.settle(mover, secret.then_some(made), path)?;
        if let Some(secret_moves) = secret_moves {
            keep_secret(&mut self.context.table, *secret_moves, mover, made);
        }
        Ok(())
    }

    #[inline(never)]
    fn call_handler(&mut self, made: Move, question: Option<Step>, path: Path) -> Result<i64, Failure> {
        let (hook, args) = self.context.handler(made, question.as_ref());
        self.call(hook, &args, path)
    }

    /// Runs the agenda up to its next question, then judges the outcome.
    #[inline(always)]
    pub(super) fn settle(&mut self, mover: Seat, secret: Option<Move>, path: Path) -> Result<(), Failure> {
        if !self.context.acting.queued.is_empty()
            || !self.position().agenda.is_empty()
            || self.position().tells_pieces_apart()
        {
            self.run_agenda(mover, secret, path)?;
        }
        if let Some(outcome) = self.shortcuts.outcome.as_ref().filter(|_| self.position().ending.is_none()) {
            self.context.set_me(mover);
            outcome.run(&mut self.context, path).unwrap_or_else(|| self.interpret(Hook::Outcome))?;
        }
        if self.position().ending.is_some() {
            return self.conclude(path);
        }
        let position = &mut self.context.table.position;
        if !position.playing.contains(position.turn) {
            position.turn = position.playing.after(position.turn).unwrap_or(position.turn);
        }
        Ok(())
    }

    #[inline(never)]
    fn conclude(&mut self, path: Path) -> Result<(), Failure> {
        self.context.table.position.drop_steps();
        let seats = self.spec().everyone();
        if self.rules.script().has(Hook::Score) {
            for seat in seats.iter() {
                let score = self.read(Hook::Score, seat, path)?;
                self.context.table.position.scores.push(score);
            }
        }
        let Context { reports, table: Table { position, .. }, .. } = &mut *self.context;
        let Some((ranking, ending)) = reports.ranking.zip(position.ending.as_mut()) else { return Ok(()) };
        let scores = || position.playing.iter().filter_map(|seat| position.scores.get(seat.index()).copied());
        let best = if ranking == Ranking::Highest { scores().max() } else { scores().min() };
        let winners: Seats =
            position.playing.iter().filter(|seat| position.scores.get(seat.index()) == best.as_ref()).collect();
        ending.winners = if winners == seats && seats.len() > 1 { Seats::NONE } else { winners };
        Ok(())
    }

    /// Lists the moves that follow a move or the setup.
    #[inline(always)]
    pub(super) fn go_on(&mut self, path: Path) -> Result<(), Failure> {
        self.gather(path)?;
        if self.count() == 0 && self.position().ending.is_none() { self.unstick(path) } else { Ok(()) }
    }

    /// Lets the script's `no_moves` deal with each seat that has none, a few times round the table at most.
    #[inline(never)]
    fn unstick(&mut self, path: Path) -> Result<(), Failure> {
        let mut fuel = limits::SCRIPT_STEPS;
        for _ in 0..4 * limits::SEATS {
            let stuck = self.position().to_move().filter(|_| self.count() == 0 && fuel > 0);
            let Some(seat) = stuck.filter(|_| self.rules.script().has(Hook::Stuck)) else { break };
            self.context.table.position.agenda.pop();
            self.context.table.position.take_secret_moves();
            self.resume(seat);
            self.call(Hook::Stuck, &[], path)?;
            self.settle(seat, None, path)?;
            fuel -= limits::SCRIPT_STEPS - self.context.fuel;
            self.gather(path)?;
            fuel -= limits::SCRIPT_STEPS - self.context.fuel;
        }
        self.list(path)
    }

    /// Begins another hook of the same move.
    #[inline(always)]
    fn resume(&mut self, me: Seat) {
        let disclosed = self.context.table.disclosed;
        self.begin(me);
        self.context.table.disclosed = disclosed;
    }

    #[inline(always)]
    pub(super) fn list(&mut self, path: Path) -> Result<(), Failure> {
        self.gather(path)?;
        match self.position().to_move() {
            Some(seat) if self.count() == 0 => Err(self.stuck(seat).into()),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn gather(&mut self, path: Path) -> Result<(), Failure> {
        self.context.offering.offers.clear();
        let Some(seat) = self.position().to_move() else { return Ok(()) };
        self.resume(seat);
        if let Some(question) = self.position().agenda.last() {
            self.ask(question.clone(), path)?;
        } else if let Some(moves) = &self.shortcuts.moves {
            moves.run(&mut self.context, path).unwrap_or_else(|| self.interpret(Hook::Moves))?;
        }
        let Context { offering, table, scratch, .. } = &mut *self.context;
        offering.offers.close(&table.spec, scratch).map_err(|fault| fault.0.at(self.offering_place()).into())
    }

    #[inline(never)]
    fn ask(&mut self, question: Step, path: Path) -> Result<i64, Failure> {
        let args = self.context.arguments(&question);
        self.call(Hook::Question(question.name), &args[..question.arity.into()], path)
    }

    #[inline(never)]
    fn interpret(&mut self, hook: Hook) -> Result<i64, Failure> {
        self.call(hook, &[], Path::Rhai)
    }

    #[cold]
    fn offering_place(&self) -> Option<crate::diagnostic::Place> {
        let hook = self.position().agenda.last().map_or(Hook::Moves, |step| Hook::Question(step.name));
        self.rules.script().place_of(&hook.name(self.spec()))
    }

    #[cold]
    fn stuck(&self, seat: Seat) -> Diagnostic {
        Diagnostic::error(format!(
            "{} is left with no legal move, and the game has not ended",
            self.spec().seat_name(seat)
        ))
        .because(Cause::Script)
        .at(self.offering_place().or_else(|| self.rules.script().place_of("setup")))
        .help(match self.offering_place() {
            Some(_) => "offer a move such as `pass`, or end the game or the turn in `fn no_moves(g)`",
            None => "no question is pending: ask another with `g.ask`, end the game, or add `fn moves(g)`",
        })
    }

    pub(super) fn take_events(&mut self) -> Vec<Event> {
        self.context.table.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn measures(&self) -> &[(Word, i64)] {
        self.context.reports.measures.as_deref().unwrap_or_default()
    }
}

#[cold]
fn unexplained(failure: Failure) -> PlayError {
    PlayError::Script(match failure {
        Failure::Error(fault) => fault,
        Failure::Bailed => Box::new(Diagnostic::error("the script failed").because(Cause::Script)),
    })
}
