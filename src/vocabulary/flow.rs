//! Seats, turns and dice.

use super::body::Lean;
use super::builtin::{Op, builtins};

use super::values::{Die, Game, SeatLot, WordLot};
use super::{Context, Form, Mark, Operand, Vocabulary};
use crate::spec::{Seat, Seats, Word};
use crate::state::{Event, Fault, fault};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Seats and turns");
    vocabulary
        .add(Mark::Pure, "g.me", "The seat that is to move, or has just moved.", |c: &mut C, _: Game| Ok(c.me()))
        .op(Op::Me)
        .sure()
        .shortcut(|_, _| Ok(Operand::me()));
    builtins! { vocabulary;
        Pure "g.turn", "Whose turn it is. It differs from `g.me` while another seat answers a question.",
            |c: &mut C, _: Game| Ok(c.table.position.turn) => sure();
        Pure "g.seats", "The seats that are still in the game.", |c: &mut C, _: Game| Ok(c.table.position.playing) => sure();
        Fixed "g.all_seats", "The seats that began it.", |c: &mut C, _: Game| Ok(c.spec().everyone());
        Pure "g.others", "`g.seats` without `g.me`.",
            |c: &mut C, _: Game| Ok(c.table.position.playing - Seats::only(c.me())) => sure();
        Pure "seat.next", "The next seat round the table that is still in the game.",
            |c: &mut C, seat: Seat| Ok(next(c, seat)) => sure() => shortcut(|ty, mut args| {
                args.pop().map(|seat| Operand::formed(ty, Form::Next(0), seat, |c, seat| Ok(c.next_seat(seat)))).ok_or(args)
            });
        Pure "seat.previous", "The seat before it.", |c: &mut C, seat: Seat| Ok(onward(c, seat, -1)) => sure();
        Pure "seat.onward(number)", "The seat so many places on; back, if negative.",
            |c: &mut C, seat: Seat, places: i64| Ok(onward(c, seat, places));
        Fixed "seat.number", "Its place in `seats`, from 1.", |_: &mut C, seat: Seat| Ok(seat.index() + 1) => sure();
        Pure "seats.after(seat)", "The first of these seats after the given one, going round the table.",
            |_: &mut C, seats: Seats, seat: Seat| Ok(seats.after(seat));
        Effect "g.end_turn()", "Passes the turn to the next seat. Without it, the same seat moves again.",
            |c: &mut C, _: Game| give_turn(c, next(c, c.table.position.turn));
        Effect "g.give_turn(seat)", "Ends the turn and starts that seat's.", Lean(|c: &mut C, _: Game, seat| give_turn(c, seat));
        Effect "g.eliminate(seat)", "Puts a seat out of the game: turns skip it, and its steps are dropped.", eliminate;
        Effect "g.reinstate(seats)", "Brings those of these seats that are out back into the game, as for a new round.", reinstate;
    }
    super::agenda::add(vocabulary);
    super::reports::add(vocabulary);
    vocabulary.topic("Dice and lots");
    builtins! { vocabulary;
        Effect "die.roll()", "Rolls it, in sight of all.", Lean(|c: &mut C, die: Die| Ok(c.table.roll(die.0, c.spec().everyone())));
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

#[inline(always)]
fn next(c: &C, seat: Seat) -> Seat {
    Seat(c.next_seat(seat.0.into()) as u8)
}

pub fn onward(c: &C, seat: Seat, places: i64) -> Seat {
    let ring = c.table.position.playing | Seats::only(seat);
    (0..places.rem_euclid(ring.len() as i64)).fold(seat, |seat, _| ring.after(seat).unwrap_or(seat))
}

#[inline(always)]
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
    super::agenda::drop_steps(c, seat)?;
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
