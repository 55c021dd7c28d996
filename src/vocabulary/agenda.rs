//! Questions and steps that wait on the agenda.

use super::builtin::builtins;
use super::preconditions::argument;
use super::values::Game;
use super::{Context, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{Kind, Seat, Seats, Spec, Ty, Value, Word};
use crate::state::{Fault, Step, fault, past_limit};

type C = Context;
type V = Value;

/// What a hook that changes the game leaves to be done after it.
#[derive(Clone, Debug, Default)]
pub struct Acting {
    /// The steps that it has added, in the order written.
    pub queued: Vec<Step>,
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("The agenda");
    builtins! { vocabulary;
        Effect "g.ask(seats, question, ...)",
            "Asks each of these seats for one move, starting from `g.me`. The function named `question` offers the answers, and gets up to three more arguments.",
            |c: &mut C, _: Game, seats, name| queue(c, seats, name, true, &[]);
        Effect "g.ask(seats, question, ...)", "", |c: &mut C, _: Game, seats, name, a: V| queue(c, seats, name, true, &[a]);
        Effect "g.ask(seats, question, ...)", "",
            |c: &mut C, _: Game, seats, name, a: V, b: V| queue(c, seats, name, true, &[a, b]);
        Effect "g.ask(seats, question, ...)", "",
            |c: &mut C, _: Game, seats, name, a: V, b: V, d: V| queue(c, seats, name, true, &[a, b, d]);
        Effect "g.then(step, ...)",
            "Runs the function named `step` once all that was asked before this line is answered.",
            |c: &mut C, _: Game, name| then(c, name, &[]);
        Effect "g.then(step, ...)", "", |c: &mut C, _: Game, name, a: V| then(c, name, &[a]);
        Effect "g.then(step, ...)", "", |c: &mut C, _: Game, name, a: V, b: V| then(c, name, &[a, b]);
        Effect "g.then(step, ...)", "", |c: &mut C, _: Game, name, a: V, b: V, d: V| then(c, name, &[a, b, d]);
        Effect "g.then_for(seats, step, ...)", "Like `then`, once for each of these seats as `g.me`.",
            |c: &mut C, _: Game, seats, name| queue(c, seats, name, false, &[]);
        Effect "g.then_for(seats, step, ...)", "",
            |c: &mut C, _: Game, seats, name, a: V| queue(c, seats, name, false, &[a]);
        Effect "g.then_for(seats, step, ...)", "",
            |c: &mut C, _: Game, seats, name, a: V, b: V| queue(c, seats, name, false, &[a, b]);
        Effect "g.then_for(seats, step, ...)", "",
            |c: &mut C, _: Game, seats, name, a: V, b: V, d: V| queue(c, seats, name, false, &[a, b, d]);
        Effect "g.then_always(step, ...)", "Like `then`, and the step stays even if `g.me` is put out of the game: for the end of a round.",
            |c: &mut C, _: Game, name| then_always(c, name, &[]);
        Effect "g.then_always(step, ...)", "", |c: &mut C, _: Game, name, a: V| then_always(c, name, &[a]);
        Effect "g.then_always(step, ...)", "", |c: &mut C, _: Game, name, a: V, b: V| then_always(c, name, &[a, b]);
        Effect "g.then_always(step, ...)", "", |c: &mut C, _: Game, name, a: V, b: V, d: V| then_always(c, name, &[a, b, d]);
        Effect "g.resolve(kind)", "Like `then`, for the kind's own function `effect_KIND(g)`.",
            |c: &mut C, _: Game, kind| then(c, effect(c.spec(), kind)?, &[])
            => needs(argument(1, |spec, kind| effect(spec, Kind::at(kind as usize)).map(drop)));
        Effect "g.cancel(step)", "Drops the next pending step or question of that name.", cancel;
    }
}

#[inline]
fn then(c: &mut C, name: Word, args: &[Value]) -> Result<(), Fault> {
    queue(c, Seats::only(c.me()), name, false, args)
}

#[inline]
fn queue(c: &mut C, mut seats: Seats, name: Word, asks: bool, args: &[Value]) -> Result<(), Fault> {
    let (mut seat, arity) = (c.me(), args.len() as u8);
    let mut step = Step { arity, ..Step::bare(name, seat, asks) };
    for (at, arg) in args.iter().enumerate() {
        match arg.ty {
            Ty::Nothing => {}
            Ty::One(atom) if atom.is_storable() => (step.types[at], step.args[at]) = (Some(atom), arg.bits),
            ty => {
                fault!("a step cannot keep {}", ty.described(); help "pass single values, such as a kind, a cell or a number")
            }
        }
    }
    while let Some(due) = if seats.contains(seat) { Some(seat) } else { seats.after(seat) } {
        (seat, seats) = (due, seats - Seats::only(due));
        c.acting.queued.push(Step { seat, ..step });
    }
    if c.acting.queued.len() + c.table.position.agenda.len() > limits::AGENDA {
        past_limit!("more than the limit of {} steps are pending", limits::AGENDA);
    }
    Ok(())
}

pub fn effect(spec: &Spec, kind: Kind) -> Result<Word, Fault> {
    let Some(name) = spec.kinds[kind.index()].effect else {
        let name = crate::spec::identifier(&spec.kinds[kind.index()].written);
        fault!("{name} has no effect"; help "add `fn effect_{name}(g)` to the script");
    };
    Ok(name)
}

fn cancel(c: &mut C, _: Game, name: Word) -> Result<(), Fault> {
    let agenda = &mut c.table.position.agenda;
    if let Some(at) = c.acting.queued.iter().position(|step| step.name == name) {
        c.acting.queued.remove(at);
    } else if let Some(at) = agenda.iter().rposition(|step| step.name == name) {
        agenda.remove(at);
    } else {
        fault!("no step `{}` is pending", c.text(name));
    }
    Ok(())
}

#[inline]
fn then_always(c: &mut C, name: Word, args: &[Value]) -> Result<(), Fault> {
    then(c, name, args)?;
    c.acting.queued.last_mut().into_iter().for_each(|step| step.outlives_seat = true);
    Ok(())
}

/// Drops the steps of a seat that is out of the game.
pub fn drop_steps(c: &mut C, seat: Seat) -> Result<(), Fault> {
    let is_dropped = |step: &Step| step.seat == seat && !step.outlives_seat;
    let pending = || c.table.position.agenda.iter().chain(c.acting.queued.iter().rev());
    // A step that waits for other seats' answers, and that they have no copy of, is for the whole table.
    let is_for_all = |&(at, step): &(usize, &Step)| {
        let others = |it: &&Step| it.seat != seat;
        is_dropped(step)
            && !step.asks
            && pending().skip(at).filter(others).any(|it| it.asks)
            && pending().filter(others).all(|it| it.name != step.name)
    };
    if let Some((_, step)) = pending().enumerate().take_while(|_| c.is_strict).find(is_for_all) {
        let (name, step) = (c.spec().seat_name(seat), c.text(step.name));
        c.slip(
            format!("the step `{step}` is dropped here with {name}, who added it, while others are still to answer"),
            format!("if it is for the whole table, add it with `g.then_always(\"{step}\")`"),
        )?;
    }
    c.table.position.agenda.retain(|step| !is_dropped(step));
    c.acting.queued.retain(|step| !is_dropped(step));
    Ok(())
}
