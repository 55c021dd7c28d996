//! `rulebox compare`

use clap::error::ErrorKind;

use super::shared::{Choices, Failure};
use super::study::{Playing, Reporting};
use crate::diagnostic::{Cause, Diagnostic, Error, printable};
use crate::game::Rules;
use crate::spec::Settings;

const EXAMPLES: &str = "Examples:
  rulebox compare dragon-crossing haunted-crossing --games 2000
  rulebox compare dragon-crossing --vary size=7,5,9 --html sizes.html
  rulebox compare dragon-crossing --vary zones.deck.start.ghost=4,0,8
  rulebox compare dragonic --vary players=2,3,4";

/// Play two or more versions of a game on the same deals, and see what differs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Built-in names or paths. The others are compared with the first
    #[arg(required = true, value_name = "GAME")]
    rulesets: Vec<String>,
    /// Compare values of an option, of any YAML path, or of `players`
    #[arg(long, value_name = "NAME=V1,V2,...", value_parser = variation)]
    vary: Option<(String, Vec<String>)>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    reporting: Reporting,
}

/// Splits the values at commas, except within YAML's brackets.
fn variation(text: &str) -> Result<(String, Vec<String>), String> {
    let ((name, values), mut depth) = (Settings::pair(text)?, 0);
    let is_between = |c: char| {
        depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
        c == ',' && depth == 0
    };
    let values: Vec<String> = values.split(is_between).map(|value| value.trim().into()).collect();
    if values.len() < 2 || values.iter().any(String::is_empty) {
        return Err("give two or more values, as in size=5,7".into());
    }
    Ok((name, values))
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let sides: Result<Vec<_>, Error> = match (&self.rulesets[..], &self.vary) {
            ([game], Some((name, values))) => values.iter().map(|value| self.variant(game, name, value)).collect(),
            (games @ [_, _, ..], None) => {
                games.iter().map(|game| Ok((printable(game).into(), self.choices.load(game)?))).collect()
            }
            _ => clap::Error::raw(
                ErrorKind::WrongNumberOfValues,
                "name two or more games, or one game and `--vary NAME=V1,V2`\n",
            )
            .exit(),
        };
        self.playing.run(sides?, &self.reporting)
    }

    fn variant(&self, game: &str, name: &str, value: &str) -> Result<(String, Rules), Error> {
        let mut choices = self.choices.clone();
        if name == "players" {
            let refused = |_| Diagnostic::error(format!("`{value}` is not a number of players")).because(Cause::Syntax);
            choices.players = Some(value.parse().map_err(refused)?);
        } else {
            choices.set.retain(|(set, _)| set != name);
            choices.set.push((name.into(), value.into()));
        }
        let last = name.rsplit('.').next().unwrap_or(name);
        Ok((printable(&format!("{last}={value}")).into(), choices.load(game)?))
    }
}
