//! Questions and steps that wait on the agenda, and the abilities that events trigger.

use std::sync::Arc;

use super::builtin::{Builtin, Named, builtins};
use super::preconditions::argument;
use super::values::{Game, Pieces};
use super::{Context, Mark, Vocabulary, pieces};
use crate::diagnostic::limits;
use crate::spec::{Kind, Seat, Seats, Spec, Ty, Value, Word};
use crate::state::{Fault, Step, Table, fault, past_limit};

type C = Context;
type V = Value;

/// What a hook that changes the game leaves to be done after it.
#[derive(Clone, Debug, Default)]
pub struct Acting {
    /// The steps that it has added, in the order written.
    pub queued: Vec<Step>,
    /// The abilities that it has triggered, likewise.
    pub triggered: Vec<Step>,
}

impl Acting {
    #[inline(never)]
    pub fn clear(&mut self) {
        self.queued.clear();
        self.triggered.clear();
    }
}

/// Adds a builtin once for each number of further arguments, which `$call` gets as a slice.
macro_rules! with_arguments {
    ($vocabulary:expr, $named:ident, $usage:literal, $doc:literal, |$c:ident $(, $arg:ident: $ty:ty)*| $call:expr; $([$($more:ident),*])*) => {{
        let call = |$c: &mut C $(, $arg: $ty)*, args: &[Value]| ($call)(args);
        with_arguments!(@each $vocabulary, $named, $usage, $doc, call, ($($arg: $ty),*); $([$($more),*])*);
    }};
    (@each $vocabulary:expr, $named:ident, $usage:literal, $doc:literal, $call:ident, $fixed:tt; $($more:tt)*) => {
        $(with_arguments!(@one $vocabulary, $named, $usage, $doc, $call, $fixed; $more);)*
    };
    (@one $vocabulary:expr, $named:ident, $usage:literal, $doc:literal, $call:ident, ($($arg:ident: $ty:ty),*); [$($more:ident),*]) => {
        let body = move |c: &mut C, _: Game $(, $arg: $ty)* $(, $more: V)*| $call(c $(, $arg)*, &[$($more),*]);
        Builtin::naming($vocabulary.add(Mark::Effect, $usage, $doc, body), Named::$named);
    };
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("The agenda");
    with_arguments!(vocabulary, Question, "g.ask(seats, question, ...)",
        "Asks each of these seats for one move, starting from `g.me`. The function named `question` offers the answers, and gets up to three more arguments.",
        |c, seats: Seats, name: Word| |args| queue(c, seats, Step::bare(name, c.me(), true), args); [] [a] [a, b] [a, b, d]);
    with_arguments!(vocabulary, Step, "g.then(step, ...)",
        "Runs the function named `step` once all that was asked before this line is answered.",
        |c, name: Word| |args| then(c, step(c, name), args); [] [a] [a, b] [a, b, d]);
    with_arguments!(vocabulary, Step, "g.then_for(seats, step, ...)", "Like `then`, once for each of these seats as `g.me`.",
        |c, seats: Seats, name: Word| |args| queue(c, seats, step(c, name), args); [] [a] [a, b] [a, b, d]);
    with_arguments!(vocabulary, Step, "g.then_always(step, ...)",
        "Like `then`, and the step stays even if `g.me` is put out of the game: for the end of a round.",
        |c, name: Word| |args| then(c, Step { outlives_seat: true, ..step(c, name) }, args); [] [a] [a, b] [a, b, d]);
    builtins! { vocabulary;
        Effect "g.resolve(kind)", "Like `then`, for the kind's own function `effect_KIND(g)`.",
            |c: &mut C, _: Game, kind| then(c, step(c, effect(c.spec(), kind)?), &[])
            => needs(argument(1, |spec, kind| effect(spec, Kind::at(kind as usize)).map(drop)));
        Effect "g.cancel(step)", "Drops the next pending step or question of that name; or, given an event, the latest ability that it triggered, if one still waits.", cancel;
    }
    vocabulary.topic("Events and abilities");
    with_arguments!(vocabulary, Event, "g.raise(event, pieces, ...)",
        "Triggers the ability of each of these pieces that lies face up and reacts to the event. It waits in the queue, with up to two more arguments.",
        |c, event: Word, pieces: Pieces| |args| raise(c, event, pieces, args); [] [a] [a, b]);
    with_arguments!(vocabulary, Event, "g.carry_out(event, kind, ...)",
        "Like `then`, for what a kind does at an event, with no wait in the queue: for a spell, which is never in play.",
        |c, event: Word, kind: Kind| |args| carry_out(c, event, kind, args); [] [a] [a, b]);
    with_arguments!(vocabulary, Step, "g.after_abilities(step, ...)",
        "Like `then`, and the step also waits until the queue is empty: for the end of a turn.",
        |c, name: Word| |args| then(c, Step { waits: true, ..step(c, name) }, args); [] [a] [a, b] [a, b, d]);
}

#[inline]
fn step(c: &C, name: Word) -> Step {
    Step::bare(name, c.me(), false)
}

#[inline]
fn then(c: &mut C, step: Step, args: &[Value]) -> Result<(), Fault> {
    queue(c, Seats::only(c.me()), step, args)
}

#[inline]
fn queue(c: &mut C, mut seats: Seats, mut step: Step, args: &[Value]) -> Result<(), Fault> {
    args.iter().try_for_each(|&arg| give(c, &mut step, arg))?;
    let mut seat = c.me();
    while let Some(due) = if seats.contains(seat) { Some(seat) } else { seats.after(seat) } {
        (seat, seats) = (due, seats - Seats::only(due));
        c.acting.queued.push(Step { seat, ..step.clone() });
    }
    if c.acting.queued.len() + c.table.position.agenda.len() > limits::AGENDA {
        past_limit!("more than the limit of {} steps are pending", limits::AGENDA);
    }
    Ok(())
}

/// Adds an argument to a step.
#[inline]
fn give(c: &mut C, step: &mut Step, arg: Value) -> Result<(), Fault> {
    let at = usize::from(step.arity);
    step.arity += 1;
    match arg.ty {
        Ty::Nothing => {}
        ty if !ty.is_storable() => {
            fault!("a step cannot keep {}", ty.described(); help "pass single values, sets or lists")
        }
        ty if ty.has_items() => (step.types[at], step.args[at]) = keep_items(c, step, arg)?,
        ty => (step.types[at], step.args[at]) = (ty, arg.bits),
    }
    Ok(())
}

#[inline(never)]
fn keep_items(c: &mut C, step: &mut Step, arg: Value) -> Result<(Ty, i64), Fault> {
    let mut items = c.items(arg);
    c.spend(items.len())?;
    match arg.ty {
        // rhai's empty lists have no type, and a position must not depend on the path that made it.
        Ty::List(_) | Ty::EmptyList if items.is_empty() => return Ok((Ty::EmptyList, 0)),
        Ty::One(_) => items.sort_unstable(),
        _ => {}
    }
    Arc::make_mut(step.items.get_or_insert_default()).extend(&items);
    Ok((arg.ty, items.len() as i64))
}

fn event_named(c: &C, name: Word) -> Result<usize, Fault> {
    let Some(event) = c.spec().event(name) else {
        fault!("there is no event `{}`", c.text(name); help "list it under `events`");
    };
    Ok(event)
}

fn raise(c: &mut C, name: Word, listeners: Pieces, args: &[Value]) -> Result<(), Fault> {
    let event = event_named(c, name)?;
    let ability = |table: &Table, id| {
        let ability = table.spec.ability(event, table.position.kind_of(&table.spec, id)?)?;
        table.position.lying(&table.spec, id).is_none_or(|piece| piece.seen == table.spec.everyone()).then_some(ability)
    };
    let reacting = pieces::keep(c, listeners, |table, id| ability(table, id).is_some())?;
    if c.scratch.is_empty(reacting.0, c.piece_width) {
        return Ok(());
    }
    pieces::each(c, reacting, |c, id| {
        let seat = c.table.position.controller(c.spec(), id).unwrap_or(c.me());
        let mut step = Step { ability: ability(&c.table, id).map(|it| (it, 0)), ..Step::bare(name, seat, false) };
        std::iter::once(&Value { ty: Ty::PIECE, bits: id.0.into() })
            .chain(args)
            .try_for_each(|&arg| give(c, &mut step, arg))?;
        c.acting.triggered.push(step);
        if c.acting.triggered.len() + c.table.position.triggered().len() > limits::ABILITIES {
            past_limit!("more than the limit of {} abilities are waiting", limits::ABILITIES);
        }
        Ok(())
    })
}

fn carry_out(c: &mut C, name: Word, kind: Kind, args: &[Value]) -> Result<(), Fault> {
    let Some(ability) = c.spec().ability(event_named(c, name)?, kind) else { return Ok(()) };
    let args: smallvec::SmallVec<[Value; 4]> =
        std::iter::once(Value { ty: Ty::KIND, bits: kind.0.into() }).chain(args.iter().copied()).collect();
    (0..ability.effects(c.spec()).len()).try_for_each(|part| {
        let function = ability.effects(c.spec())[part].function;
        then(c, Step { ability: Some((ability, part as u8)), ..step(c, function) }, &args)
    })
}

pub fn effect(spec: &Spec, kind: Kind) -> Result<Word, Fault> {
    let Some(name) = spec.kinds[kind.index()].effect else {
        let name = crate::spec::identifier(&spec.kinds[kind.index()].written);
        fault!("{name} has no effect"; help "add `fn effect_{name}(g)` to the script");
    };
    Ok(name)
}

fn cancel(c: &mut C, _: Game, name: Word) -> Result<(), Fault> {
    let drop_one = |steps: &mut Vec<Step>, latest: bool| {
        let mut places = (0..steps.len()).filter(|&at| steps[at].name == name);
        if latest { places.next_back() } else { places.next() }.map(|at| steps.remove(at)).is_some()
    };
    let (is_event, Table { position, spec, .. }) = (c.spec().event(name).is_some(), &mut c.table);
    // What `carry_out` has added is one step for each effect.
    let drop_effects = |steps: &mut Vec<Step>, latest: bool| {
        let is_first = |step: &Step| step.ability.is_some_and(|(it, part)| part == 0 && it.event(spec) == name);
        let found = if latest { steps.iter().rposition(is_first) } else { steps.iter().position(is_first) };
        let Some((at, (ability, _))) = found.and_then(|at| Some((at, steps[at].ability?))) else { return false };
        let count = ability.effects(spec).len();
        steps
            .drain(if latest { (at + 1).saturating_sub(count)..at + 1 } else { at..steps.len().min(at + count) })
            .count()
            > 0
    };
    let dropped = drop_effects(&mut c.acting.queued, false)
        || drop_effects(&mut position.agenda, true)
        || drop_one(&mut c.acting.queued, false)
        || drop_one(&mut position.agenda, true)
        || drop_one(&mut c.acting.triggered, true)
        || position.triggered_mut().is_some_and(|steps| drop_one(steps, true));
    if !dropped && !is_event {
        fault!("no step `{}` is pending", c.text(name));
    }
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
    let position = &mut c.table.position;
    position.triggered_mut().into_iter().for_each(|steps| steps.retain(|step| !is_dropped(step)));
    for steps in [&mut position.agenda, &mut c.acting.queued, &mut c.acting.triggered] {
        steps.retain(|step| !is_dropped(step));
    }
    Ok(())
}
