//! The order in which a move runs the script's hooks: its own function, the agenda, the outcome, and the next offers.

use super::Runner;
use super::secret_moves::{begin_tracked_move, keep_secret};
use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::script::{Failure, Hook, Path};
use crate::spec::{Atom, Seat, Seats, Value};
use crate::state::{Fault, Move, Step, Table};
use crate::vocabulary::{Context, Ranking};

impl Runner {
    #[inline(always)]
    pub(super) fn begin(&mut self, me: Seat) {
        // Only a hook that failed, or `imagine`, leaves steps behind.
        if self.context.acting.queued.len() + self.context.acting.triggered.len() > 0 {
            self.context.acting.clear();
        }
        self.context.table.disclosed = false;
        self.resume(me);
    }

    /// Runs the setup, up to the first move.
    #[inline]
    pub(super) fn open(&mut self, path: Path) -> Result<(), Failure> {
        self.begin(Seat(0));
        if self.rules.script().has(Hook::Setup) {
            self.call(Hook::Setup, &[], path)?;
        }
        self.settle(Seat(0), None, path)
    }

    #[inline(always)]
    pub(super) fn call(&mut self, hook: Hook, args: &[Value], path: Path) -> Result<i64, Failure> {
        self.rules.script().call(&mut self.context, hook, args, path)
    }

    #[inline]
    pub(super) fn read(&mut self, hook: Hook, seat: Seat, path: Path) -> Result<i64, Failure> {
        self.context.set_me(seat);
        self.call(hook, &[Value::one(Atom::Seat, seat.0.into())], path)
    }

    #[inline(always)]
    pub(super) fn make(&mut self, made: Move, path: Path) -> Result<(), Failure> {
        let position = &mut self.context.table.position;
        if position.is_tracked() || position.ending.is_some() || !position.agenda.is_empty() {
            return self.make_in_full(made, path);
        }
        let mover = position.turn;
        position.remember(self.rules.spec());
        self.handle(mover, made, None, path)
    }

    /// For a move that may answer a question, or be watched.
    #[inline(never)]
    fn make_in_full(&mut self, made: Move, path: Path) -> Result<(), Failure> {
        let position = &mut self.context.table.position;
        let Some(mover) = position.to_move() else { return Err(super::game_over().into()) };
        let secret = self.rules.spec().action(made.action).secret;
        let secret_moves = position.is_tracked().then(|| begin_tracked_move(position, secret)).flatten();
        position.remember(self.rules.spec());
        let question = position.agenda.pop();
        self.handle(mover, made, question.as_ref(), path)?;
        if let Some(secret_moves) = secret_moves {
            keep_secret(&mut self.context.table, *secret_moves, mover, made);
        }
        Ok(())
    }

    #[inline(always)]
    fn handle(&mut self, mover: Seat, made: Move, question: Option<&Step>, path: Path) -> Result<(), Failure> {
        self.begin(mover);
        match self.shortcuts.handlers[made.action.index()].compiled(&mut self.context, &made, path) {
            Some(code) if code.completes(&mut self.context) => {}
            Some(_) => return Err(Failure::Bailed),
            None => _ = self.call_handler(made, question, path)?,
        }
        self.settle(mover, Some(&made), path)
    }

    #[inline(never)]
    fn call_handler(&mut self, made: Move, question: Option<&Step>, path: Path) -> Result<i64, Failure> {
        let (hook, args) = self.context.handler(made, question);
        self.call(hook, &args, path)
    }

    /// Runs the agenda up to its next question, then judges the outcome.
    #[inline(always)]
    pub(super) fn settle(&mut self, mover: Seat, made: Option<&Move>, path: Path) -> Result<(), Failure> {
        if !self.context.acting.queued.is_empty()
            || !self.position().agenda.is_empty()
            || self.position().tells_pieces_apart()
        {
            self.run_agenda(mover, made, path)?;
        }
        if let Some(outcome) = self.shortcuts.outcome.as_ref().filter(|_| self.position().ending.is_none()) {
            self.context.set_me(mover);
            match outcome.compiled(path) {
                Some(code) if code.completes(&mut self.context) => {}
                Some(_) => return Err(Failure::Bailed),
                None => _ = self.interpret(Hook::Outcome)?,
            }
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
    pub(super) fn unstick(&mut self, path: Path) -> Result<(), Failure> {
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
        let context = &mut *self.context;
        context.scratch.truncate(self.floor);
        context.effort += (limits::SCRIPT_STEPS - context.fuel) as u64;
        context.fuel = limits::SCRIPT_STEPS;
        context.set_me(me);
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
        if self.position().ending.is_some() {
            return Ok(());
        }
        if !self.position().agenda.is_empty() {
            self.ask(path)?;
        } else {
            self.resume(self.position().turn);
            match self.shortcuts.moves.as_ref().map(|moves| moves.compiled(path)) {
                Some(Some(code)) if !code.completes(&mut self.context) => return Err(Failure::Bailed),
                Some(None) => _ = self.interpret(Hook::Moves)?,
                _ => {}
            }
        }
        if self.context.offering.offers.tally(&self.context.scratch) {
            Ok(())
        } else {
            self.in_offering(path, Context::settle_offers)
        }
    }

    /// Does what is left to do of the offering, which may hold trials that were put off.
    #[inline(never)]
    pub(super) fn in_offering<T>(
        &mut self,
        path: Path,
        work: fn(&mut Context) -> Result<T, Fault>,
    ) -> Result<T, Failure> {
        let was = std::mem::replace(&mut self.context.machine.is_interpreting, path == Path::Rhai);
        let result = work(&mut self.context);
        self.context.machine.is_interpreting = was;
        result.map_err(|fault| fault.0.at(self.offering_place()).into())
    }

    #[inline(never)]
    fn ask(&mut self, path: Path) -> Result<i64, Failure> {
        let Some(question) = self.position().agenda.last().cloned() else { return Ok(0) };
        self.resume(question.seat);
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
}
