//! `rulebox check`

use std::io::Write;
use std::path::PathBuf;

use super::shared::{Failure, GameArgs, report};
use crate::check::{self, Plan};
use crate::diagnostic::prose::counted;
use crate::diagnostic::{Severity, printable};
use crate::disk;

/// Find a ruleset's faults, by loading and playing it under every option
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox check my-game\n  rulebox check my-game --players 3 --games 5000 --seed 2")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Random games for each choice of players and options [default: as many as take a second or two]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Another seed plays other games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to save the games that show a fault
    #[arg(long, value_name = "FOLDER", default_value = "findings")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let files = self.game.choices.files(&self.game.game)?;
        let (settings, interpret) = (self.game.choices.settings(), self.game.choices.interpret);
        let games = self.games.map(|games| games as usize);
        let (name, plan) =
            (printable(&files.top().name), Plan { settings, seed: self.seed, games, interpret, folder: &self.out });
        let found = check::check(&files, &plan).or_else(|error| {
            writeln!(anstream::stderr(), "{}\n", error.styled())?;
            let errors = counted(error.faults.len(), "error");
            writeln!(anstream::stdout(), "{name}: {errors} at load, which may hide others; mend and check again")?;
            Err(Failure::Reported)
        })?;
        for finding in &found.findings {
            let saved = finding.record.as_ref().map(|(sort, text)| {
                match disk::create_numbered(&self.out, &format!("{}-{sort}", disk::file_stem(&name)), "record", text) {
                    Ok(path) => format!("to see it: rulebox replay {}", path.display()),
                    Err(fault) => format!("its game could not be saved: {}", fault.message),
                }
            });
            report(&saved.into_iter().fold(finding.fault.clone(), |fault, note| fault.note(note)));
            let _ = writeln!(anstream::stderr());
        }
        let mut out = anstream::stdout();
        for obstacle in &found.obstacles {
            let place = obstacle.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
            let line = format!("`{}` stays on rhai, which is slower: {place}{}", obstacle.hook, obstacle.why);
            writeln!(out, "{}", printable(&line))?;
        }
        let (errors, warnings) = (found.count(Severity::Error), found.count(Severity::Warning));
        let verdict = match (errors, warnings) {
            (0, 0) => "no faults found".into(),
            _ => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        };
        let (games, moves, choices) =
            (counted(found.games, "random game"), counted(found.moves, "move"), counted(found.loaded, "choice"));
        let written = writeln!(out, "{name}: {verdict} ({games}, {moves}, {choices} of players and options)");
        if found.ran_out_of_time {
            writeln!(out, "These rules are slow, so the check stopped early; `--games N` plays on regardless.")?;
        }
        if errors > 0 { Err(Failure::Reported) } else { Ok(written?) }
    }
}
