//! The position and all that changes it: pieces, zones, vars, the agenda, chance, knowledge and offers.

pub mod bits;
mod chance;
mod earlier;
mod event;
mod flat;
mod identity;
mod in_play;
mod knowledge;
mod moves;
mod offers;
mod piece;
mod position;
mod random;
mod sample;
mod scratch;
mod showing;
mod step;
mod transfer;
mod unwatched;
mod values;
mod view;

use std::sync::Arc;

pub use chance::{Chance, ChanceSource, Deal, Drawn, Given, Guessing, Hold, Mismatch};
pub use event::{Event, Spot};
pub use flat::Flat;
pub use identity::{PieceId, Whereabouts};
pub use in_play::need_identity;
pub use knowledge::SecretMoves;
pub use moves::Move;
pub use offers::{Offer, Offers};
pub use piece::Piece;
pub use position::{Ending, Position};
pub use random::Rng;
pub use scratch::Scratch;
pub use showing::need_face_down;
pub use step::Step;
pub use transfer::Facing;
pub use values::{Computed, Subject};
pub use view::{Recall, SecretMovesView, View, Viewer};

use crate::diagnostic::Diagnostic;
use crate::spec::{Spec, Zone};

/// A position with all that its effects need.
#[derive(Clone, Debug)]
pub struct Table {
    pub spec: Arc<Spec>,
    pub position: Position,
    pub chance: Chance,
    /// What has happened, if anyone will read it.
    pub log: Option<Vec<Event>>,
    /// Set when chance is used or a piece comes into someone's sight.
    pub disclosed: bool,
    /// The zone of each cell that is plain: see `unwatched`.
    plain_cells: Arc<[Option<Zone>]>,
}

impl Table {
    /// The pieces as the YAML lays them out, before any script has run.
    pub fn new(spec: Arc<Spec>) -> Self {
        let mut position = Position::empty(&spec);
        position.knowledge = Some(Box::new(knowledge::Knowledge::new(&spec)));
        let (chance, plain_cells) = (Chance::quick(Rng::new(0, 0)), unwatched::plain_cells(&spec));
        let mut table = Self { spec, position, chance, log: None, disclosed: false, plain_cells };
        table.lay_out();
        table
    }

    #[inline]
    pub fn tell(&mut self, event: impl FnOnce() -> Event) {
        if let Some(log) = &mut self.log {
            log.push(event());
        }
    }
}

/// Why an effect is impossible. It is one pointer wide, so that results travel in registers.
#[derive(Debug)]
pub struct Fault(pub Box<Diagnostic>);

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    #[cold]
    pub fn help(self, help: impl Into<String>) -> Self {
        self.0.help(help).into()
    }
}

impl From<Diagnostic> for Fault {
    #[cold]
    fn from(fault: Diagnostic) -> Self {
        Self(Box::new(fault))
    }
}

/// Runs `word` in a function of its own, so that the caller keeps no stack for formatting.
#[cold]
#[inline(never)]
pub fn aside(word: impl FnOnce() -> Fault) -> Fault {
    word()
}

/// Returns a [`Fault`], wording it off the hot path.
macro_rules! fault {
    ($message:literal $(, $arg:expr)* $(; help $help:literal)?) => {
        return Err($crate::state::aside(|| $crate::state::Fault::new(format!($message $(, $arg)*))$(.help(format!($help)))?))
    };
}
pub(crate) use fault;

/// Like [`fault`], with the cause that a limit was met.
macro_rules! past_limit {
    ($message:literal $(, $arg:expr)*) => {
        return Err($crate::state::aside(|| $crate::diagnostic::Diagnostic::past_limit(format!($message $(, $arg)*)).into()))
    };
}
pub(crate) use past_limit;
