//! Records: games as text that someone could write down at a real table.

mod read;
mod replay;
mod rules;
mod write;

pub use read::{Record, Tag};
pub use replay::Replay;
pub use rules::RulesCache;
pub use write::{relative, save, text, write_ply};
