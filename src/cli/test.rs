//! `rulebox test`

use std::io::Write;

use anstyle::AnsiColor;

use super::shared::{Failure, GameArgs};
use crate::diagnostic::{Diagnostic, printable};
use crate::scenario::{self, Suite};

/// Run a ruleset's own scenarios, and replay the records kept with it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox test my-game\n  rulebox test dragon-crossing rainbow")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Run only those whose name or file holds this text
    filter: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let (files, choices) = (self.game.load()?.files().clone(), &self.game.choices);
        let (name, folder) = (printable(&files.top().name).into_owned(), scenario::folder(&files.top().home));
        let verdicts =
            Suite::new(files, choices.settings(), choices.interpret).run(self.filter.as_deref().unwrap_or(""));
        if verdicts.is_empty() {
            let matching = self.filter.map(|filter| format!(" named with `{filter}`")).unwrap_or_default();
            let help =
                format!("they are `.yaml` and `.record` files in the folder `{folder}`, beside the ruleset's YAML");
            return Err(Diagnostic::error(format!("{name} has no scenarios or records{matching}")).help(help).into());
        }
        let mut out = anstream::stdout();
        let mut written = verdicts.iter().try_for_each(|verdict| {
            let (word, colour) =
                if verdict.result.is_ok() { ("ok    ", AnsiColor::Green) } else { ("FAILED", AnsiColor::Red) };
            let style = colour.on_default();
            writeln!(out, "{style}{word}{style:#} {}", printable(&verdict.name))
        });
        let failures: Vec<_> = verdicts.iter().filter_map(|it| Some((&it.name, it.result.as_ref().err()?))).collect();
        for (name, error) in &failures {
            let _ = writeln!(anstream::stderr(), "\n---- {}\n{}\n", printable(name), error.styled());
        }
        written = written.and_then(|()| {
            writeln!(out, "{name}: {} passed, {} failed", verdicts.len() - failures.len(), failures.len())
        });
        // A closed pipe must not hide a failure.
        if failures.is_empty() { Ok(written?) } else { Err(Failure::Reported) }
    }
}
