//! What the commands have in common: naming a game, and failing.

use std::io::{self, Write};
use std::path::Path;

use crate::diagnostic::{Diagnostic, Error};
use crate::game::{PlayError, Rules};
use crate::spec::{Files, Home, Settings};

/// Why a command ends with status 1. A closed pipe is the exception, and ends quietly.
#[derive(Debug)]
pub enum Failure {
    Refused(Error),
    /// The command has said why itself.
    Reported,
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Refused(fault.into())
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        Diagnostic::from(error).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Writes a fault or a warning to standard error. There is nowhere to report it if that fails.
pub fn report(fault: &Diagnostic) {
    let _ = writeln!(anstream::stderr(), "{}", fault.styled());
}

/// The choices that every command with a GAME takes.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Choices {
    /// How many play
    #[arg(long, value_name = "N")]
    pub players: Option<usize>,
    /// Set an option, or any YAML path such as zones.deck.start.joker=2
    #[arg(long, value_name = "NAME=VALUE", value_parser = Settings::pair)]
    pub set: Vec<(String, String)>,
    /// Run the script on rhai alone, never compiled
    #[arg(long)]
    pub interpret: bool,
}

impl Choices {
    pub fn settings(&self) -> Settings {
        Settings { players: self.players, set: self.set.clone() }
    }

    /// Also warns of likely slips, since a result for rules that were not meant misleads.
    pub fn load(&self, game: &str) -> Result<Rules, Error> {
        self.load_quietly(game).inspect(|rules| rules.script().warnings().for_each(report))
    }

    pub fn files(&self, game: &str) -> Result<Files, Diagnostic> {
        Ok(Files::open(Home::find(game, Path::new(""))?)?.lending(&self.settings()))
    }

    pub fn load_quietly(&self, game: &str) -> Result<Rules, Error> {
        let rules = Rules::load(self.files(game)?, &self.settings())?;
        Ok(if self.interpret { rules.interpreted() } else { rules })
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct GameArgs {
    /// A built-in name, or the path of a ruleset's folder or YAML file
    pub game: String,
    #[command(flatten)]
    pub choices: Choices,
}

impl GameArgs {
    pub fn load(&self) -> Result<Rules, Error> {
        self.choices.load(&self.game)
    }
}
