//! The result that a record claims, in its `Result` tag or after its moves.

use std::cmp::Ordering;

use super::{Record, early_end};
use crate::diagnostic::{Diagnostic, Place};
use crate::game::{Game, Stopped, Termination};
use crate::notation;
use crate::spec::{Seat, Seats, Spec};

pub struct Claim {
    /// None for a game that has not ended.
    pub winners: Option<Seats>,
    /// It is given in points, which also tell of a game that was stopped early.
    is_score: bool,
    /// What makes the claim, as a message calls it.
    speaker: &'static str,
    place: Place,
}

impl Claim {
    pub fn of_tag(record: &Record, spec: &Spec) -> Result<Option<Self>, Diagnostic> {
        let is_blank = |value: &str| value.is_empty() || (value == "?" && record.is_published());
        let Some(tag) = record.tag("Result").filter(|tag| !is_blank(&tag.value)) else { return Ok(None) };
        let claim = Self::read(&tag.value, tag.place.clone(), spec);
        let note = "a `Result` is the winning seats, `draw`, `*`, or two seats' points such as `1-0`";
        claim.map(|claim| Some(Self { speaker: "the tag", ..claim })).map_err(|fault| fault.note(note))
    }

    pub fn read(text: &str, place: Place, spec: &Spec) -> Result<Self, Diagnostic> {
        let text = text.to_lowercase();
        let points = notation::score(&text).flatten().filter(|_| spec.find_seat(&text).is_err());
        let winners = match points {
            Some(_) if spec.seats.len() != 2 => {
                Err(Diagnostic::error(format!("`{text}` is a result for two seats, and {} play", spec.seats.len())))
            }
            Some([first, second]) => Ok(Some(match first.cmp(&second) {
                Ordering::Greater => Seats::only(Seat(0)),
                Ordering::Less => Seats::only(Seat(1)),
                Ordering::Equal => Seats::NONE,
            })),
            None => named_winners(&text, spec),
        };
        let winners = winners.map_err(|fault| fault.at(place.clone()))?;
        Ok(Self { winners, is_score: points.is_some(), speaker: "the result after the moves", place })
    }

    /// Holds it against a game at its record's end, and stops that game if the players did.
    pub fn settle(&self, record: &Record, game: &mut Game) -> Result<(), Diagnostic> {
        let words = record.tag("Termination").map(|tag| tag.value.to_lowercase()).unwrap_or_default();
        match (self.winners, game.winners(), early_end(&words)) {
            (claimed, actual, _) if claimed == actual => {}
            (Some(winners), None, Some(how)) => game.stopped = Some(Stopped { winners, how, words }),
            (Some(winners), None, None) if self.is_score => {
                // To the programs that write it, `normal` is any end but by the clock or an arbiter.
                let words = if ["", "normal"].contains(&words.as_str()) { "stopped early".into() } else { words };
                game.stopped = Some(Stopped { winners, how: Termination::Other, words });
            }
            (claimed, actual, _) => {
                let [claimed, actual] = [claimed, actual].map(|it| game.spec().result(it));
                let help = match game.winners() {
                    None => "if the players stopped early, add `[Termination \"resigned\"]`",
                    Some(_) if game.stopped.is_some() => "it differs from the other result that the record gives",
                    Some(_) if self.is_score => "correct it: the points are in the order of the seats",
                    Some(_) => "correct the tag",
                };
                let fault = Diagnostic::error(format!("{} says that {claimed}, but {actual}", self.speaker));
                return Err(fault.at(self.place.clone()).help(help));
            }
        }
        Ok(())
    }
}

fn named_winners(result: &str, spec: &Spec) -> Result<Option<Seats>, Diagnostic> {
    match result {
        "*" => return Ok(None),
        "draw" => return Ok(Some(Seats::NONE)),
        _ => {}
    }
    let is_seat = |word: &str| spec.find_seat(word).is_ok();
    let names = result.split([' ', ',']).flat_map(|word| {
        let is_whole = is_seat(word);
        word.split(move |c| !is_whole && matches!(c, '&' | '+'))
    });
    let names = names.filter(|name| !name.is_empty() && (*name != "and" || is_seat(name)));
    names.map(|name| spec.find_seat(name)).collect::<Result<_, _>>().map(Some)
}

/// The result of a game of two seats, in points.
pub fn points(winners: Option<Seats>) -> &'static str {
    match winners.map(|it| (it.contains(Seat(0)), it.contains(Seat(1)))) {
        None => "*",
        Some((true, false)) => "1-0",
        Some((false, true)) => "0-1",
        Some(_) => "1/2-1/2",
    }
}
