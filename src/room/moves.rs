//! A client's moves, taking them back, and giving up.

use std::collections::VecDeque;

use super::request::{Answer, Chaining, Client, Notice, Refusal};
use super::secrets;
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::{Act, Game, Ply};
use crate::notation::{Leeway, Phrase, Reader, Written, texts};
use crate::scene;
use crate::spec::{Seat, Seats};
use crate::state::{Recall, Viewer};

pub fn mover(game: &Game) -> Result<Seat, Diagnostic> {
    game.to_move().ok_or_else(|| Diagnostic::error("the game has ended").because(Cause::GameOver))
}

fn check_turn(game: &Game, client: Client, mover: Seat) -> Result<(), Diagnostic> {
    let waiting = || Diagnostic::error(format!("{} is to move", game.spec().seat_name(mover)));
    if client.seats.contains(mover) { Ok(()) } else { Err(waiting().because(Cause::OutOfTurn)) }
}

fn played(game: &Game, from: usize, passed: Vec<serde_json::Value>) -> Answer {
    let is_secret = |ply: &Ply| matches!(ply.act, Act::Move(_, made) if game.spec().action(made.action).secret);
    Answer::Played { is_secret: game.plies()[from..].iter().any(is_secret), passed }
}

pub fn play_only_move(game: &mut Game, client: Client) -> Result<Answer, Refusal> {
    let Some(mover) = game.to_move() else { return Ok(Answer::Done) };
    check_turn(game, client, mover)?;
    let &[made] = game.legal() else { return Ok(Answer::Done) };
    game.play(made, None)?;
    Ok(played(game, game.plies().len() - 1, Vec::new()))
}

/// A line of moves, and who sends it.
pub struct Line<'a> {
    pub text: &'a str,
    pub chaining: Chaining,
    pub client: Client,
    pub recall: Recall,
}

impl Line<'_> {
    pub fn play(&self, game: &mut Game, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        let written =
            Reader::line(game.spec(), self.text).map_err(|it| Diagnostic::from(it).or_because(Cause::Syntax))?;
        let (Written::Moves(phrases), comment) = written else {
            return Err(Refusal::new(Cause::Syntax, "this line holds no move"));
        };
        let moves = phrases.iter().flat_map(|phrase| phrase.moves(game.spec()).into_iter().enumerate());
        let (mut moves, before): (VecDeque<_>, _) = (moves.collect(), game.plies().len());
        if moves.is_empty() {
            return Err(Refusal::new(Cause::Syntax, "this line holds no move"));
        }
        let (mut passed, is_guarded) = (Vec::new(), self.chaining == Chaining::Guarded);
        let outcome = game.all_or_nothing(|game| {
            let mut last = None;
            for at in 0.. {
                moves.pop_front_if(|(_, phrase)| phrase.rest().is_empty());
                let Some((repetition, phrase)) = moves.front_mut() else { break };
                if at > 0 && self.chaining == Chaining::Traced {
                    passed.push(scene::json(game, self.client.viewer, self.recall));
                }
                let expected = last.filter(|_| *repetition > 0 && is_guarded);
                last = game.to_move();
                let fault = match self.play_phrase(game, expected, phrase) {
                    Ok(true) => continue,
                    Ok(false) => break,
                    Err(fault) => fault,
                };
                if is_guarded && game.plies()[before..].iter().any(|ply| ply.reveals) {
                    // Once the turn has passed, the next seat may be the one to read this.
                    let is_open =
                        last.is_some_and(|seat| self.client.seats.contains(seat)) || !secrets::are_private(game);
                    let words = is_open.then(|| texts(phrase.rest()).join(" "));
                    return Ok(Some(Notice::NotPlayed { words, why: fault.message }));
                }
                let undone = if at > 0 { ", so none of this line was played" } else { "" };
                return Err(Diagnostic { message: format!("{}{undone}", fault.message), ..fault });
            }
            Ok(None)
        });
        notices.extend(outcome?);
        comment.into_iter().for_each(|comment| game.comment(comment));
        Ok(played(game, before, passed))
    }

    /// Makes its next move. False if the rest of the line is a comment.
    fn play_phrase(&self, game: &mut Game, expected: Option<Seat>, phrase: &mut Phrase) -> Result<bool, Diagnostic> {
        let mover = mover(game).map_err(|fault| fault.help("`new` plays again, and `undo` goes back"))?;
        phrase.check_seat(game).map_err(|fault| fault.or_because(Cause::OutOfTurn))?;
        let name = game.spec().seat_name(mover).to_owned();
        if let Some(other) = expected.filter(|&seat| seat != mover) {
            let message = format!("{name} is to move, not {}", game.spec().seat_name(other));
            return Err(Diagnostic::error(message).because(Cause::OutOfTurn));
        }
        check_turn(game, self.client, mover)?;
        // Where a move can reveal something, a mistyped number must not be played as two.
        let leeway = if secrets::are_kept_from(game, Viewer::Public) { Leeway::Words } else { Leeway::RunTogether };
        let made = phrase.take(game, leeway).map_err(|fault| {
            let Client { viewer, sees_in_turn, .. } = self.client;
            match sees_in_turn || viewer == Viewer::Seat(mover) || !secrets::are_kept_from(game, viewer) {
                true => fault.or_because(Cause::IllegalMove),
                false => Diagnostic::error(format!("this is not a legal move for {name}")).because(Cause::IllegalMove),
            }
        })?;
        let goes_on = !phrase.is_followed_by_comment(game, made)?;
        game.play(made, None).map(|()| goes_on).map_err(|error| Diagnostic::from(error).or_because(Cause::Script))
    }
}

/// Takes back `count` moves of people, with the bots' moves that followed each.
pub fn undo(game: &mut Game, people: Seats, count: usize) -> Result<Notice, Refusal> {
    let is_typed = |ply: &Ply| !matches!(ply.act, Act::Move(seat, _) if !people.is_empty() && !people.contains(seat));
    let ages = game.plies()[1..].iter().rev().enumerate().filter(|(_, ply)| is_typed(ply));
    let (age, _) = ages.take(count).last().ok_or_else(|| Diagnostic::error("there is nothing to undo"))?;
    let undone = game.undo(age + 1)?;
    let moves = undone.iter().filter(|ply| matches!(ply.act, Act::Move(..))).count();
    Ok(Notice::TookBack { moves, edits: undone.len() - moves, had_revealed: undone.iter().any(|ply| ply.reveals) })
}

pub fn redo(game: &mut Game, people: Seats, count: usize) -> Result<(), Refusal> {
    if game.stopped.is_some() {
        let fault = Diagnostic::error("the game has ended").because(Cause::GameOver);
        return Err(fault.help("`undo` lets it go on").into());
    }
    let before = game.plies().len();
    let is_bots_turn = |game: &Game| !people.is_empty() && game.to_move().is_some_and(|seat| !people.contains(seat));
    for _ in 0..count {
        if !game.redo()? {
            break;
        }
        while is_bots_turn(game) && !game.legal().is_empty() && game.redo()? {}
    }
    if game.plies().len() == before { Err(Diagnostic::error("there is nothing to redo").into()) } else { Ok(()) }
}

/// The seat that a client's resignation is for. Only where nobody else plays does a host give up for a bot.
pub fn resigner(game: &Game, client: Client, people: Seats) -> Result<Seat, Refusal> {
    let (mover, own) = (mover(game)?, client.seats & game.position().playing);
    match (client.viewer, own.iter().next()) {
        _ if own.contains(mover) => Ok(mover),
        (Viewer::Seat(seat), _) if own.contains(seat) => Ok(seat),
        (_, Some(seat)) if own.len() == 1 => Ok(seat),
        (_, Some(_)) => {
            let message = format!("{} is to move; resign on your own turn", game.spec().seat_name(mover));
            Err(Refusal::new(Cause::OutOfTurn, message))
        }
        (Viewer::Seat(seat), None) if client.is_host && people.is_empty() => Ok(seat),
        (_, None) if client.is_host && people.is_empty() => Ok(mover),
        (_, None) => Err(Refusal::new(Cause::Forbidden, "only a seat that is still in the game can resign")),
    }
}
