//! Seats and turns, the agenda, endings, narration and dice.

use super::builtin::builtins;
use super::code::ME;
use super::values::{Die, Game, SeatLot, Text, WordLot};
use super::{Context, Mark, Operand, Ranking, Vocabulary};
use crate::diagnostic::limits;
use crate::spec::{Kind, Seat, Seats, Spec, Ty, Value, Word};
use crate::state::{Ending, Event, Fault, Step, fault};

type C = Context;
type V = Value;

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Seats and turns");
    vocabulary
        .add(Mark::Pure, "g.me", "The seat that is to move, or has just moved.", |c: &mut C, _: Game| Ok(c.me()))
        .shortcut(|ty, _| Ok(Operand::register(ty, ME)));
    builtins! { vocabulary;
        Pure "g.turn", "Whose turn it is. It differs from `g.me` while another seat answers a question.",
            |c: &mut C, _: Game| Ok(c.table.position.turn);
        Pure "g.seats", "The seats that are still in the game.", |c: &mut C, _: Game| Ok(c.table.position.playing);
        Fixed "g.all_seats", "The seats that began it.", |c: &mut C, _: Game| Ok(c.spec().everyone());
        Pure "g.others", "`g.seats` without `g.me`.",
            |c: &mut C, _: Game| Ok(c.table.position.playing - Seats::only(c.me()));
        Pure "seat.next", "The next seat round the table that is still in the game.",
            |c: &mut C, seat: Seat| Ok(next(c, seat));
        Pure "seat.previous", "The seat before it.", |c: &mut C, seat: Seat| Ok(onward(c, seat, -1));
        Pure "seat.onward(number)", "The seat so many places on; back, if negative.",
            |c: &mut C, seat: Seat, places: i64| Ok(onward(c, seat, places));
        Fixed "seat.number", "Its place in `seats`, from 1.", |_: &mut C, seat: Seat| Ok(seat.index() + 1);
        Pure "seats.after(seat)", "The first of these seats after the given one, going round the table.",
            |_: &mut C, seats: Seats, seat: Seat| Ok(seats.after(seat));
        Effect "g.end_turn()", "Passes the turn to the next seat. Without it, the same seat moves again.",
            |c: &mut C, _: Game| give_turn(c, next(c, c.table.position.turn));
        Effect "g.give_turn(seat)", "Ends the turn and starts that seat's.", |c: &mut C, _: Game, seat| give_turn(c, seat);
        Effect "g.eliminate(seat)", "Puts a seat out of the game: turns skip it, and its steps are dropped.", eliminate;
        Effect "g.reinstate(seats)", "Brings those of these seats that are out back into the game, as for a new round.", reinstate;
    }
    agenda(vocabulary);
    vocabulary.topic("Endings and narration");
    builtins! { vocabulary;
        Report "g.win(seats, reason)", "Ends the game with these winners. The first ending counts.",
            |c: &mut C, _: Game, winners: Seats, reason: Word| end(c, winners, reason, None);
        Report "g.tie(reason)", "Ends the game as a draw.", |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, None);
        Report "g.lose(reason)", "Ends the game with a loss for all, as when a team fails.", |c: &mut C, _: Game, reason| {
            c.table.position.ending.get_or_insert(Ending { winners: Seats::NONE, is_lost: true, reason });
            Ok(())
        };
        Report "g.highest_wins(reason)", "Ends the game, won by the highest `score` of the seats still in it. Ties share the win; if all tie, it is a draw.",
            |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, Some(Ranking::Highest));
        Report "g.lowest_wins(reason)", "The same for the lowest `score`.",
            |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, Some(Ranking::Lowest));
        Report "g.say(text)", "Tells everyone.", |c: &mut C, _: Game, text| say(c, c.spec().everyone(), text) => for_people();
        Report "g.tell(seats, text)", "Tells only these seats.", |c: &mut C, _: Game, to, text| say(c, to, text) => for_people();
        Report "g.measure(name, number)", "Adds to a figure of your own, which `playtest` reports per game.", measure;
    }
    vocabulary.topic("Dice and lots");
    builtins! { vocabulary;
        Effect "die.roll()", "Rolls it, in sight of all.", |c: &mut C, die: Die| Ok(c.table.roll(die.0, c.spec().everyone()));
        Effect "die.roll_for(seats)", "Rolls it so that only these seats see. Keep the result in a secret var.",
            |c: &mut C, die: Die, to| Ok(c.table.roll(die.0, to));
        Effect "lot.draw()", "Draws one of its words, or a seat that is still in the game.",
            |c: &mut C, lot: SeatLot| Ok(Seat::at(c.table.roll(lot.0, c.spec().everyone()) as usize));
        Effect "lot.draw()", "", |c: &mut C, lot: WordLot| Ok(Word::at(c.table.roll(lot.0, c.spec().everyone()) as usize));
        Effect "lot.draw_for(seats)", "The same, seen only by these seats.",
            |c: &mut C, lot: SeatLot, to| Ok(Seat::at(c.table.roll(lot.0, to) as usize));
        Effect "lot.draw_for(seats)", "", |c: &mut C, lot: WordLot, to| Ok(Word::at(c.table.roll(lot.0, to) as usize));
    }
}

fn agenda(vocabulary: &mut Vocabulary) {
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
        Effect "g.resolve(kind)", "Like `then`, for the kind's own function `effect_KIND(g)`.",
            |c: &mut C, _: Game, kind| then(c, effect(c.spec(), kind)?, &[]);
        Effect "g.cancel(step)", "Drops the next pending step or question of that name.", cancel;
    }
}

#[inline]
fn next(c: &C, seat: Seat) -> Seat {
    c.table.position.playing.after(seat).unwrap_or(seat)
}

pub fn onward(c: &C, seat: Seat, places: i64) -> Seat {
    let ring = c.table.position.playing | Seats::only(seat);
    (0..places.rem_euclid(ring.len() as i64)).fold(seat, |seat, _| ring.after(seat).unwrap_or(seat))
}

#[inline]
fn give_turn(c: &mut C, seat: Seat) -> Result<(), Fault> {
    let position = &mut c.table.position;
    if !position.playing.contains(seat) {
        fault!("{} is out of the game, and cannot have the turn", c.spec().seat_name(seat));
    }
    position.turn = seat;
    position.turns = position.turns.wrapping_add(1);
    Ok(())
}

fn eliminate(c: &mut C, _: Game, seat: Seat) -> Result<(), Fault> {
    let position = &mut c.table.position;
    if position.playing == Seats::only(seat) || !position.playing.contains(seat) {
        fault!("{} is out already, or is the last seat in the game", c.spec().seat_name(seat);
            help "to end the game, use `g.win` or `g.tie`");
    }
    position.playing = position.playing - Seats::only(seat);
    position.agenda.retain(|step| step.seat != seat);
    c.queued.retain(|step| step.seat != seat);
    c.table.tell(|| Event::Out { seat });
    Ok(())
}

fn reinstate(c: &mut C, _: Game, seats: Seats) -> Result<(), Fault> {
    for seat in (seats - c.table.position.playing).iter() {
        c.table.tell(|| Event::Back { seat });
    }
    c.table.position.playing = c.table.position.playing | seats;
    Ok(())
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
        c.queued.push(Step { seat, ..step });
    }
    if c.queued.len() + c.table.position.agenda.len() > limits::AGENDA {
        fault!("more than the limit of {} steps are pending", limits::AGENDA);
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
    if let Some(at) = c.queued.iter().position(|step| step.name == name) {
        c.queued.remove(at);
    } else if let Some(at) = agenda.iter().rposition(|step| step.name == name) {
        agenda.remove(at);
    } else {
        fault!("no step `{}` is pending", c.text(name));
    }
    Ok(())
}

#[inline]
fn end(c: &mut C, winners: Seats, reason: Word, ranking: Option<Ranking>) -> Result<(), Fault> {
    if c.table.position.ending.is_none() {
        c.table.position.ending = Some(Ending { winners, is_lost: false, reason });
        c.ranking = ranking;
    }
    Ok(())
}

#[inline]
fn say(c: &mut C, to: Seats, text: Text) -> Result<(), Fault> {
    let Some(log) = &c.table.log else { return Ok(()) };
    // Past the limit lines are dropped, not refused: a game must not depend on whether anyone listens.
    let said = || log.iter().filter(|event| matches!(event, Event::Said { .. })).nth(limits::NARRATION - 1);
    if log.len() < limits::NARRATION || said().is_none() {
        let text = c.text(text.0).to_owned();
        c.table.tell(|| Event::Said { text, to });
    }
    Ok(())
}

#[inline]
fn measure(c: &mut C, _: Game, name: Word, amount: i64) -> Result<(), Fault> {
    if let Some(measures) = &mut c.measures {
        match measures.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total = total.saturating_add(amount),
            None => measures.push((name, amount)),
        }
    }
    Ok(())
}
