//! `rulebox compare`

use clap::error::ErrorKind;

use super::shared::{Choices, Failure};
use super::study::{Playing, Reporting};
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Error, printable};
use crate::game::Rules;
use crate::lab::Question;
use crate::lab::tune::Variation;
use crate::spec::Settings;

const EXAMPLES: &str = "Examples:
  rulebox compare dragon-crossing haunted-crossing --games 2000
  rulebox compare dragon-crossing --vary size=7,5,9 --html sizes.html
  rulebox compare dragon-crossing --vary zones.deck.start.ghost=4,0,8
  rulebox compare dragonic --vary players=2,3,4
  rulebox compare warband --vary bots=greedy,mcts:50 --games 200";

/// Play two or more versions of a game on the same deals, and see what differs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Built-in names or paths. The others are compared with the first
    #[arg(required = true, value_name = "GAME")]
    rulesets: Vec<String>,
    /// Compare values of an option, of any YAML path, of `players`, or of `bots`
    #[arg(long, value_name = "NAME=V1,V2,...", value_parser = variation)]
    vary: Option<(String, Vec<String>)>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    reporting: Reporting,
}

fn variation(text: &str) -> Result<(String, Vec<String>), String> {
    let (name, values) = Settings::pair(text)?;
    let values = Variation::split(&values);
    if values.len() < 2 || values.iter().any(String::is_empty) {
        return Err("give two or more values, as in size=5,7".into());
    }
    Ok((name, values))
}

/// Ends as for any other wrong command line.
fn misused(why: &str) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{why}\n")).exit()
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let sides: Result<Vec<_>, Error> = match (&self.rulesets[..], &self.vary) {
            ([game], Some((name, values))) if name == "bots" && !self.has_option(game, name) => {
                return self.compare_bots(game, values);
            }
            ([game], Some((name, values))) => values.iter().map(|value| self.variant(game, name, value)).collect(),
            (games @ [_, _, ..], None) => {
                games.iter().map(|game| Ok((printable(game).into(), self.choices.load(game)?))).collect()
            }
            _ => misused("name two or more games, or one game and `--vary NAME=V1,V2`"),
        };
        self.playing.run(sides?, Question::Figures, &self.reporting)
    }

    /// A ruleset's own option keeps its name.
    fn has_option(&self, game: &str, name: &str) -> bool {
        let rules = self.choices.load_quietly(game);
        rules.is_ok_and(|rules| rules.spec().options.iter().any(|option| option.name.eq_ignore_ascii_case(name)))
    }

    fn compare_bots(&self, game: &str, names: &[String]) -> Result<(), Failure> {
        if !self.playing.play.bots.is_empty() {
            misused("`--vary bots=...` names the bots, so leave out `--bots`");
        }
        let bots: Vec<BotSpec> =
            names.iter().map(|name| name.parse().unwrap_or_else(|why: String| misused(&why))).collect();
        let rules = self.choices.load(game)?;
        let sides = bots.iter().map(|bot| (bot.to_string(), rules.clone())).collect();
        self.playing.run(sides, Question::Bots(bots), &self.reporting)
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
