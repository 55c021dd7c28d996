use std::path::Path;

use super::Game;
use crate::diagnostic::{Error, Source};
use crate::game::Detail;
use crate::record::{self, Replay, RulesCache};

/// A recorded game, as read. Its moves are checked when it is replayed.
///
/// ```
/// let text = "[Game \"pig\"]\n[Event \"Friday\"]\np1: roll\n* die: 6\np1: hold\n";
/// let record = &rulebox::Record::parse(text)?[0];
/// assert_eq!(record.tag("Event"), Some("Friday"));
///
/// let game = record.replay(0)?;
/// assert_eq!(game.to_move(), Some("p2"));
/// assert!(game.record_text().ends_with("p1: roll\n* die: 6\np1: hold\n"));
///
/// let broken = &rulebox::Record::parse(&text.replace('6', "7"))?[0];
/// assert_eq!(broken.replay(0).unwrap_err().location(), Some(("record", 4)));
/// # Ok::<(), rulebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record(record::Record);

impl Record {
    /// The records of a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        Ok(record::Record::open(path.as_ref())?.map(Self).collect())
    }

    /// The records of a text. A ruleset's path in it starts from the current folder.
    pub fn parse(text: &str) -> Result<Vec<Self>, Error> {
        Ok(record::Record::split(&Source::new("record", text), Path::new(""))?.map(Self).collect())
    }

    /// A tag's value, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.0.tag(name).map(|tag| tag.value.as_str())
    }

    /// The game at the record's end, ready to go on. `seed` deals what nobody has seen yet.
    pub fn replay(&self, seed: u64) -> Result<Game, Error> {
        let rules = self.0.rules(None, &mut RulesCache::default())?;
        Ok(Game(Replay::whole(&self.0, &rules, seed, Detail::Quiet)?))
    }
}
