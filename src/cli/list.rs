//! `rulebox list`

use std::io::Write;

use super::shared::Failure;
use crate::spec::{Files, Home, Settings, Spec, built_in_names};

/// List the built-in games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rulebox list")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let names = built_in_names();
        let width = names.iter().map(String::len).max().unwrap_or_default();
        let mut out = anstream::stdout();
        let heading = anstyle::Style::new().bold();
        writeln!(out, "{heading}{:width$}  players{heading:#}", "game")?;
        for name in names {
            let spec = Spec::load(&Files::open(Home::BuiltIn(name.clone()))?, &Settings::default())?;
            let (fewest, most) = spec.players.into_inner();
            let players = if fewest == most { most.to_string() } else { format!("{fewest}-{most}") };
            writeln!(out, "{name:width$}  {players:7}  {}", spec.about)?;
        }
        Ok(())
    }
}
