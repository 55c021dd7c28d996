use std::fmt;
use std::path::Path;

use super::{Ruleset, View, refused};
use crate::diagnostic::{Diagnostic, Error, Source};
use crate::game::{self, Rules};
use crate::spec::{Seats, Spec};
use crate::state::{self, Position, Recall, Viewer};
use crate::{notation, record};

/// A move. It displays as it is typed, such as `place b2`.
#[derive(Clone)]
pub struct Move {
    pub(super) made: state::Move,
    pub(super) rules: Rules,
}

impl Move {
    pub(super) fn list(rules: &Rules, moves: impl Iterator<Item = state::Move>) -> Vec<Self> {
        moves.map(|made| Self { made, rules: rules.clone() }).collect()
    }

    /// The engine's move, if this is a move of those rules.
    pub(super) fn under(&self, rules: &Rules) -> Result<state::Move, Error> {
        let same =
            self.rules.fingerprint() == rules.fingerprint() && self.rules.spec().settings == rules.spec().settings;
        if same { Ok(self.made) } else { Err(Error::new(format!("`{self}` is a move of another ruleset"))) }
    }

    /// Its verb.
    pub fn action(&self) -> &str {
        &self.rules.spec().action(self.made.action).name
    }

    /// Its arguments, as they are typed.
    pub fn args(&self) -> Vec<String> {
        self.made.words(self.rules.spec()).split_off(1)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.made.spelt(self.rules.spec()))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({self})")
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.made == other.made && self.under(&other.rules).is_ok()
    }
}

impl Eq for Move {}

impl std::hash::Hash for Move {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.made.hash(hasher);
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// In seat order; empty for a draw, or if all have lost.
    pub winners: Vec<String>,
    /// All seats have lost, as in a co-operative game.
    pub lost_by_all: bool,
    /// Each seat's score, in seat order; empty if the game keeps none. Under `scores: halves` it counts half points.
    pub scores: Vec<i64>,
    /// As the ruleset words it; or, from a record, how the players stopped early.
    pub reason: String,
}

impl Outcome {
    /// Whether nobody has won, and nobody lost.
    pub fn is_draw(&self) -> bool {
        self.winners.is_empty() && !self.lost_by_all
    }

    pub(super) fn of(spec: &Spec, position: &Position) -> Option<Self> {
        let ending = position.ending?;
        Some(Self {
            lost_by_all: ending.is_lost,
            scores: position.scores.clone(),
            ..Self::new(spec, ending.winners, spec.words.text(ending.reason))
        })
    }

    fn new(spec: &Spec, winners: Seats, reason: &str) -> Self {
        let winners = winners.iter().map(|seat| spec.seat_name(seat).into()).collect();
        Self { winners, lost_by_all: false, scores: Vec::new(), reason: reason.into() }
    }
}

/// A game in play, with every secret in it. A move that fails changes nothing.
///
/// ```
/// let mut game = rulebox::Ruleset::load("tic-tac-toe")?.start(0)?;
/// assert_eq!(game.play_typed("place a1; place b1; place a2; place b2")?.len(), 4);
/// assert_eq!(game.play_typed("place a1").unwrap_err().message(), "a1 is taken");
///
/// let winning = game.legal().into_iter().find(|it| it.args() == ["a3"]).unwrap();
/// game.play(&winning)?;
/// assert_eq!(game.outcome().unwrap().winners, ["x"]);
///
/// game.undo()?;
/// assert_eq!(game.to_move(), Some("x"));
/// # Ok::<(), rulebox::Error>(())
/// ```
pub struct Game(pub(super) game::Game);

impl Game {
    /// The rules that it is played by.
    pub fn ruleset(&self) -> Ruleset {
        Ruleset(self.0.rules().clone())
    }

    /// The seat to move; none once the game is over.
    pub fn to_move(&self) -> Option<&str> {
        self.0.to_move().map(|seat| self.0.spec().seat_name(seat))
    }

    /// The legal moves, each once, in a fixed order.
    pub fn legal(&self) -> Vec<Move> {
        Move::list(self.0.rules(), self.0.legal().iter().copied())
    }

    /// Makes a legal move.
    pub fn play(&mut self, made: &Move) -> Result<(), Error> {
        self.0.play(made.under(self.0.rules())?, None).map_err(refused)
    }

    /// Makes the moves of a line as the REPL takes it, all or none, and gives them.
    /// A refusal says why in the game's terms.
    pub fn play_typed(&mut self, line: &str) -> Result<Vec<Move>, Error> {
        let line = Source::new("", line);
        let moves = notation::moves(line.text.trim(), self.0.spec()).map_err(Diagnostic::from)?;
        let play = |game: &mut game::Game| {
            let mut played = Vec::new();
            for mut phrase in moves {
                while !phrase.rest().is_empty() {
                    let made = phrase.take(game, notation::Leeway::Words)?;
                    game.play(made, None)?;
                    played.push(Move { made, rules: game.rules().clone() });
                }
            }
            Ok::<_, Diagnostic>(played)
        };
        self.0.all_or_nothing(play).map_err(Diagnostic::into)
    }

    /// Takes back the last move; false if there is none. Making it again brings the same draws.
    pub fn undo(&mut self) -> Result<bool, Error> {
        self.0.undo(1).map(|undone| !undone.is_empty()).map_err(refused)
    }

    /// None while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let early = |it: &game::Stopped| Outcome {
            lost_by_all: self.0.is_lost(),
            ..Outcome::new(self.0.spec(), it.winners, &it.words)
        };
        Outcome::of(self.0.spec(), self.0.position()).or_else(|| self.0.stopped.as_ref().map(early))
    }

    /// All that a seat may know, remembering everything that it has seen.
    pub fn view(&self, seat: &str) -> Result<View, Error> {
        let seat = self.0.spec().find_seat(seat)?;
        let legal = if self.0.to_move() == Some(seat) { self.legal() } else { Vec::new() };
        Ok(View { seat, seen: self.0.view(Viewer::Seat(seat), Recall::All), legal, rules: self.0.rules().clone() })
    }

    /// The game so far, as the text of a record.
    pub fn record_text(&self) -> String {
        record::text(&self.0, Path::new(""))
    }

    /// Writes the record to a file, whole or not at all. A ruleset that is not built in is packed beside it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(record::save(&self.0, path.as_ref())?)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("rules", self.0.rules()).field("to_move", &self.to_move()).finish_non_exhaustive()
    }
}
