use std::path::Path;

use super::{Bot, Game, refused};
use crate::diagnostic::Error;
use crate::game::{self, Detail, Rules};
use crate::spec;

/// What is chosen for a game: the number of players, and options.
///
/// ```
/// use rulebox::{Ruleset, Settings};
///
/// let settings = Settings::new().players(3).set("order", "drawn");
/// assert_eq!(Ruleset::load_with("dragonic", &settings)?.seats(), ["p1", "p2", "p3"]);
/// # Ok::<(), rulebox::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings(spec::Settings);

impl Settings {
    /// The ruleset's defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// As `--players`.
    #[must_use]
    pub fn players(mut self, count: usize) -> Self {
        self.0.players = Some(count);
        self
    }

    /// As `--set`: an option, or a YAML path.
    #[must_use]
    pub fn set(mut self, name: &str, value: &str) -> Self {
        self.0.set.push((name.into(), value.into()));
        self
    }
}

/// A game's rules, loaded and checked. It never changes, is cheap to clone, and serves many games and threads.
///
/// ```
/// let rules = rulebox::Ruleset::load("tic-tac-toe")?;
/// assert_eq!(rules.title(), "Tic-tac-toe");
///
/// let error = rulebox::Ruleset::load("tic-tac-tow").unwrap_err();
/// assert!(error.to_string().contains("did you mean `tic-tac-toe`?"));
/// # Ok::<(), rulebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ruleset(pub(super) Rules);

impl Ruleset {
    /// The names of the built-in games.
    pub fn built_in_names() -> Vec<String> {
        spec::built_in_names()
    }

    /// Loads a built-in game, or the ruleset in a folder or YAML file; `./hex` is a folder even if a built-in
    /// has its name. The error lists every fault found.
    pub fn load(game: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(game, &Settings::new())
    }

    /// Like [`Self::load`], with players and options.
    pub fn load_with(game: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        Rules::open(&game.as_ref().to_string_lossy(), &settings.0).map(Self)
    }

    /// The game's name, for people.
    pub fn title(&self) -> &str {
        &self.0.spec().title
    }

    /// The seats that play, in order.
    pub fn seats(&self) -> Vec<&str> {
        self.0.spec().seats.iter().map(|seat| seat.name.as_str()).collect()
    }

    /// Sets a game up. A seed gives the same game on every platform.
    pub fn start(&self, seed: u64) -> Result<Game, Error> {
        game::Game::new(&self.0, seed, Detail::Quiet, None).map(Game).map_err(refused)
    }

    /// One of the engine's bots, named as on the command line, for one seat of one game.
    pub fn bot(&self, name: &str, seed: u64) -> Result<Box<dyn Bot + Send>, Error> {
        super::bot::built_in(&self.0, name, seed)
    }
}
