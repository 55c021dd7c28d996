//! Choosing moves. A bot gets its seat's view, never the position, and has its own random stream.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::game::Rules;
use crate::state::{Move, Recall, Rng, View};

pub trait Bot: Send {
    /// How much its view remembers.
    fn recall(&self) -> Recall;

    /// One of `legal`, which is not empty. Once `stop` is set, it answers as soon as it can.
    fn choose(&mut self, view: &View, legal: &[Move], stop: &AtomicBool) -> Result<Move, Diagnostic>;
}

/// A bot as the command line names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BotSpec {
    Random,
}

impl BotSpec {
    pub fn build(&self, _rules: &Rules, rng: Rng) -> Box<dyn Bot> {
        Box::new(Random(rng))
    }
}

impl FromStr for BotSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "random" { Ok(Self::Random) } else { Err(format!("there is no bot `{text}`")) }
    }
}

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("random")
    }
}

struct Random(Rng);

impl Bot for Random {
    fn recall(&self) -> Recall {
        Recall::Nothing
    }

    fn choose(&mut self, _: &View, legal: &[Move], _: &AtomicBool) -> Result<Move, Diagnostic> {
        legal.get(self.0.below(legal.len())).copied().ok_or_else(|| Diagnostic::error("no move is legal"))
    }
}
