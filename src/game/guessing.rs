//! What a search for a record's unknowns asks of a game.

use super::{Act, Game, PlayError};
use crate::state::{Given, Guessing, Rng};

/// How much is noted of what happens in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hearing {
    Nothing,
    /// All but what the script says, so that it can run compiled.
    Events,
    Story,
}

impl Game {
    pub fn listen(&mut self, hearing: Hearing) {
        self.runner.context.table.log = (hearing != Hearing::Nothing).then(Vec::new);
        self.runner.is_mute = hearing == Hearing::Events;
    }

    /// The stream from which guesses come.
    pub fn rng(&mut self) -> &mut Rng {
        self.runner.rng()
    }

    /// Makes a ply of which some outcomes are only guesses, or changes nothing. A setup starts the game again.
    pub fn attempt(
        &mut self,
        act: Act,
        given: &[Given],
        guessing: Guessing,
        hearing: Hearing,
    ) -> Result<(), PlayError> {
        self.listen(hearing);
        self.runner.context.table.chance.guess(Some(guessing));
        let done = match act {
            Act::Setup => self.set_up(Some(given)),
            Act::Move(_, made) => self.play(made, Some(given)),
            Act::Edit(edit) => self.edit(edit, Some(given)),
        };
        let chance = &mut self.runner.context.table.chance;
        chance.guess(None);
        chance.begin(None);
        // A failure takes back what was drawn from the stream, and the next guess must not be the same.
        chance.rng.next_u64();
        self.listen(Hearing::Nothing);
        self.take_printed();
        done
    }
}
