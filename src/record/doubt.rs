//! What may be shown of a replay, and asked of it, when its record leaves something unknown.

use super::Replay;
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::Game;
use crate::spec::Seat;
use crate::state::{Drawn, Recall, View, Viewer};

impl Replay<'_> {
    /// Whether [`Self::game`] holds guesses. Nothing of it may then be shown but through [`Self::shown_to`].
    pub fn has_guesses(&self) -> bool {
        self.witnesses.is_some()
    }

    /// Makes [`Self::dissent`] possible, at the cost of further searches. It comes before the first step.
    pub fn weigh_unknowns(&mut self) -> Result<(), Diagnostic> {
        let unknowns = self.unknowns.as_mut().filter(|_| self.witnesses.is_some());
        unknowns.map_or(Ok(()), |unknowns| unknowns.find_rivals(self.game.rules()))
    }

    /// The seats that saw none of the unknowns when they happened.
    pub fn witnesses(&self) -> &[Seat] {
        self.witnesses.as_deref().unwrap_or_default()
    }

    /// Who stands in for a viewer that would see guesses.
    pub fn shown_to(&self, viewer: Viewer) -> Viewer {
        let Some(witnesses) = &self.witnesses else { return viewer };
        let seat = match viewer {
            Viewer::Seat(seat) => Some(seat).filter(|seat| witnesses.contains(seat)),
            Viewer::Referee => {
                self.game.to_move().filter(|seat| witnesses.contains(seat)).or(witnesses.first().copied())
            }
            Viewer::Public => None,
        };
        seat.map_or(Viewer::Public, Viewer::Seat)
    }

    /// The game as it stands under other guesses, where that would look different to a viewer.
    pub fn dissent(&self, viewer: Viewer) -> Vec<&Game> {
        self.unknowns.as_ref().map(|unknowns| unknowns.dissent(&self.game, viewer)).unwrap_or_default()
    }

    /// What looks different there, as the `=` lines that would settle it name it.
    pub fn open_questions(&self, viewer: Viewer) -> Vec<String> {
        self.unknowns.as_ref().map(|unknowns| unknowns.open_questions(&self.game, viewer)).unwrap_or_default()
    }

    /// The outcomes of the last move of a record with unknowns, each with whether it was guessed.
    pub fn last_drawn(&self) -> &[(Drawn, bool)] {
        self.unknowns.as_ref().map_or(&[], |unknowns| unknowns.last_drawn())
    }

    /// Refuses to go by guesses where a viewer would see them.
    pub fn check_known(&self, viewer: Viewer) -> Result<(), Diagnostic> {
        if self.dissent(viewer).is_empty() {
            return Ok(());
        }
        let number = self.game.plies().last().map_or(0, |ply| ply.number);
        let fault =
            Diagnostic::error(format!("after move {number}, the position depends on something that is unknown"));
        let subject = self.open_questions(viewer).into_iter().next().unwrap_or_else(|| "ZONE".into());
        Err(fault.because(Cause::Chance).help(format!("where it came to light, add a line such as `= {subject}: ...`")))
    }

    /// The seat to move at the record's end, if the record says all that this seat knows.
    pub fn advised_seat(&self) -> Result<Seat, Diagnostic> {
        self.check_known(Viewer::Public)?;
        let Some(seat) = self.game.to_move() else {
            let message = format!("the game in {} has ended, so there is no move to suggest", self.record.source.name);
            let help = "cut its last moves and its `Result` to ask about an earlier position";
            return Err(Diagnostic::error(message).because(Cause::GameOver).help(help));
        };
        if self.shown_to(Viewer::Seat(seat)) != Viewer::Seat(seat) {
            let name = self.game.spec().seat_name(seat);
            let fault =
                Diagnostic::error(format!("{name} is to move, and what {name} has seen is unknown to this record"));
            return Err(fault.because(Cause::Chance).help("add the moves up to the writer's turn"));
        }
        self.check_known(Viewer::Seat(seat)).map(|()| seat)
    }

    /// That seat's view. A bot that resamples it gets only positions that explain the whole record.
    pub fn view_for_advice(&self, recall: Recall, seed: u64) -> Result<View, Diagnostic> {
        let viewer = Viewer::Seat(self.advised_seat()?);
        let mut view = self.game.bare_view(viewer, recall);
        if let Some(unknowns) = self.unknowns.as_ref().filter(|_| self.has_guesses()) {
            let mut positions = unknowns.imagine(self.game.rules(), seed);
            positions.retain(|it| View::of(self.game.spec(), it, viewer, recall).position == view.position);
            positions.push(self.game.position().clone());
            view.worlds = Some(positions.into());
        }
        Ok(view)
    }
}
