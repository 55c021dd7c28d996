//! Typed moves and edits, and taking them back.

use super::{Halt, Mode, Session, commands};
use crate::diagnostic::{Diagnostic, prose};
use crate::game::{Act, Edit, Game, Ply};
use crate::notation::{self, Phrase, Written, texts};
use crate::scene;
use crate::spec::{Seat, Seats};
use crate::state::Viewer;

/// Whose moves a line may hold, and what it may be told about them.
struct Typist {
    seats: Seats,
    /// The seats whose refusals may be explained.
    sees: Seats,
    /// `flip 3 9` stops when the turn passes: at a keyboard, that is never meant as the next seat's move.
    repeats_for_one_seat: bool,
}

impl Session {
    /// Plays all of a line's moves or none, unless a person has seen something by then. Gives whether anyone may read the line again.
    pub(super) fn play_line(&mut self, line: &str) -> Result<bool, Halt> {
        let (written, comment) = notation::written(line).map_err(Diagnostic::from)?;
        let before = self.game.plies().len();
        match written {
            Written::Blank if comment.is_some() => return Ok(false),
            Written::Blank => return self.play_only_move().map(|()| false),
            Written::Edit(words) => self.edit(&texts(&words))?,
            Written::Moves(phrases) => self.play_chain(&phrases)?,
            Written::Tags(_) | Written::Chance { .. } => {
                let fault = Diagnostic::error("this line belongs in a record, and chance is dealt for you here");
                return Err(fault.help("`load FILE` goes on from a record").into());
            }
        }
        comment.into_iter().for_each(|comment| self.game.comment(comment));
        self.changed()?;
        let is_secret =
            |ply: &Ply| matches!(ply.act, Act::Move(_, made) if self.game.spec().action(made.action).secret);
        Ok(!self.game.plies()[before..].iter().any(is_secret))
    }

    fn play_only_move(&mut self) -> Result<(), Halt> {
        match (self.game.to_move(), self.game.legal()) {
            _ if self.bot_to_move().is_some() => self.bots_wait = false,
            (Some(_), &[only]) => {
                self.game.play(only, None)?;
                self.changed()?;
            }
            _ => self.is_stale |= self.mode == Mode::Terminal,
        }
        Ok(())
    }

    fn typist(&self) -> Typist {
        let (spec, people, at_keyboard) = (self.game.spec(), self.seating.people, self.mode == Mode::Terminal);
        let is_guarded = at_keyboard && self.is_shared() && self.has_private_secrets();
        let sees = match self.viewer() {
            Viewer::Seat(seat) if !self.is_shared() && self.has_secrets_to_keep() => Seats::only(seat),
            _ => spec.everyone(),
        };
        let seats = if is_guarded { people & self.game.to_move().map_or(Seats::NONE, Seats::only) } else { people };
        Typist { seats, sees, repeats_for_one_seat: at_keyboard }
    }

    fn play_chain(&mut self, phrases: &[Phrase]) -> Result<(), Halt> {
        let (typist, viewer, recall, mode) = (self.typist(), self.viewer(), self.recall(), self.mode);
        let moves = phrases.iter().flat_map(|phrase| phrase.moves(self.game.spec()).into_iter().enumerate());
        let (moves, before): (Vec<_>, _) = (moves.collect(), self.game.plies().len());
        let mut passed = String::new();
        let played = self.game.all_or_nothing(|game| {
            let mut last = None;
            for (at, (repetition, phrase)) in moves.iter().enumerate() {
                if at > 0 && mode == Mode::Json {
                    passed += &format!("{}\n", scene::json(game, viewer, recall));
                }
                let expected = last.filter(|_| *repetition > 0 && typist.repeats_for_one_seat);
                last = game.to_move();
                let Err(fault) = typist.play(game, expected, phrase) else { continue };
                // Taking these back would be a free look.
                if mode == Mode::Terminal && game.plies()[before..].iter().any(|ply| ply.reveals) {
                    return Ok(Some(format!(
                        "`{}` was not played: {}.",
                        texts(&phrase.words).join(" "),
                        fault.message
                    )));
                }
                let undone = if at > 0 { ", so none of this line was played" } else { "" };
                return Err(Diagnostic { message: format!("{}{undone}", fault.message), ..fault });
            }
            Ok(None)
        });
        self.notices.extend(played.inspect_err(|_| _ = self.game.take_printed())?);
        Ok(self.console.write(&passed)?)
    }

    fn edit(&mut self, words: &[&str]) -> Result<(), Halt> {
        if !self.options.open {
            return Err(Diagnostic::error("only a referee may edit the position").help("start with `--open`").into());
        }
        Ok(self.game.edit(Edit::parse(self.game.spec(), words)?, None)?)
    }

    /// Takes back `count` moves of people, with the bots' moves that followed each.
    pub(super) fn undo(&mut self, count: usize) -> Result<(), Halt> {
        if self.game.stopped.take().is_some() {
            self.notice("The game goes on.");
            return self.changed();
        }
        let people = self.seating.people;
        let is_typed =
            |ply: &Ply| !matches!(ply.act, Act::Move(seat, _) if !people.is_empty() && !people.contains(seat));
        let ages = self.game.plies()[1..].iter().rev().enumerate().filter(|(_, ply)| is_typed(ply));
        let (age, _) = ages.take(count).last().ok_or_else(|| Diagnostic::error("there is nothing to undo"))?;
        let undone = self.game.undo(age + 1)?;
        let (count, revealed) = (undone.len(), undone.iter().any(|ply| ply.reveals));
        let moves = prose::counted(count, "move");
        let warning = if revealed { " That goes back past something that was revealed." } else { "" };
        self.notice(format!("Took back {moves}.{warning}"));
        self.changed()?;
        self.bots_wait = true;
        Ok(())
    }

    pub(super) fn redo(&mut self, count: usize) -> Result<(), Halt> {
        let before = self.game.plies().len();
        for _ in 0..count {
            if self.game.stopped.is_some() || !self.game.redo()? {
                break;
            }
            while !self.seating.people.is_empty() && self.bot_to_move().is_some() && self.game.redo()? {}
        }
        if self.game.plies().len() == before {
            return Err(Diagnostic::error("there is nothing to redo").into());
        }
        self.changed()?;
        self.bots_wait = self.seating.people.is_empty();
        Ok(())
    }

    /// The person at the keyboard gives up, and all others who are still in the game win.
    pub(super) fn resign(&mut self) -> Result<(), Halt> {
        let mover = self.game.to_move().ok_or_else(|| Diagnostic::error("the game has ended"))?;
        let seat = match self.viewer() {
            Viewer::Seat(seat) if !self.seating.people.contains(mover) => seat,
            _ => mover,
        };
        self.game.resign(seat);
        self.changed()
    }
}

impl Typist {
    fn play(&self, game: &mut Game, expected: Option<Seat>, phrase: &Phrase) -> Result<(), Diagnostic> {
        let verb = phrase.words.first().map_or("", |word| word.text);
        if let Some(fault) = meant_command(game, verb) {
            return Err(fault);
        }
        let Some(mover) = game.to_move() else {
            return Err(Diagnostic::error("the game has ended").help("`new` plays again, and `undo` goes back"));
        };
        phrase.check_seat(game)?;
        let name = game.spec().seat_name(mover).to_owned();
        if let Some(other) = expected.filter(|&seat| seat != mover) {
            return Err(Diagnostic::error(format!("{name} is to move, not {}", game.spec().seat_name(other))));
        }
        if !self.seats.contains(mover) {
            return Err(Diagnostic::error(format!("{name} is to move")));
        }
        let made = phrase.interpret(game).map_err(|fault| match self.sees.contains(mover) {
            true => fault,
            false => Diagnostic::error(format!("this is not a legal move for {name}")),
        })?;
        Ok(game.play(made, None)?)
    }
}

/// The refusal for a word that is no action, and is or resembles a command.
fn meant_command(game: &Game, verb: &str) -> Option<Diagnostic> {
    let actions = || game.spec().actions.iter().map(|action| action.name.as_str());
    let nearest = prose::nearest(verb, actions().chain(commands::names()))?;
    if actions().any(|action| action == nearest) {
        return None;
    }
    Some(match nearest.eq_ignore_ascii_case(verb) {
        true => Diagnostic::error(format!("`{nearest}` is a command, and needs a line of its own")),
        false => Diagnostic::error(format!("there is no move `{verb}`")).help(format!("did you mean `{nearest}`?")),
    })
}
