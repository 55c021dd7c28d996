//! `rulebox pack`

use std::io::Write;
use std::path::PathBuf;

use super::shared::{Failure, GameArgs, report};
use crate::diagnostic::Diagnostic;
use crate::spec::Settings;

/// Write a ruleset, with all that it extends, as one file to send to a friend
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox pack my-game --out my-game.pack.yaml\n  rulebox play my-game.pack.yaml")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A new file to write, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.load()?;
        let text = rules.files().pack(&rules.spec().looks.pictures)?;
        if self.game.choices.settings() != Settings::default() {
            let warning = Diagnostic::warning("a pack holds the rules as written, without `--players` and `--set`");
            report(&warning.help("to keep them, pack the variant that `rulebox new NAME --from GAME --set ...` makes"));
        }
        let Some(path) = &self.out else { return Ok(anstream::stdout().write_all(text.as_bytes())?) };
        Ok(crate::disk::create(path, &text)?)
    }
}
