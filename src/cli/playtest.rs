//! `rulebox playtest`

use std::path::{Path, PathBuf};

use super::shared::{Choices, Failure, report};
use super::study::{Playing, Reporting};
use crate::bots::BotSpec;
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::game::Rules;
use crate::lab::{self, CsvTable, Question};

const EXAMPLES: &str = "Examples:
  rulebox playtest dragon-crossing --html report.html
  rulebox playtest connect-four --bots mcts:500,greedy --rotate --games 200
  rulebox playtest dragonic --players 3 --bots greedy:memory=4 --save games/
  rulebox playtest pig --ladder
  rulebox playtest --records friday/
  rulebox playtest --records open-2020.pgn --rules othello";

/// Let bots play many games, and see who wins, how and how soon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("set", |it| it.requires("game")), mut_arg("players", |it| it.requires("game")))]
pub struct Args {
    /// A built-in name, or the path of a ruleset's folder or YAML file
    #[arg(required_unless_present = "records")]
    game: Option<String>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    playing: Playing,
    /// Also measure how much skill counts: on a fifth of the deals, each of these bots plays the one before it
    /// [default: random,greedy,mcts:25,mcts:100]
    #[arg(long, value_name = "BOT,...", value_delimiter = ',', num_args = 0..=1)]
    ladder: Option<Vec<BotSpec>>,
    /// Play nothing, and count the games recorded in this folder or file
    #[arg(long, value_name = "DIR", conflicts_with_all = ["games", "bots", "rotate", "seed", "max_moves", "shard", "save", "ladder"])]
    records: Option<PathBuf>,
    /// With --records: replay them under this ruleset, as published files need
    #[arg(long, value_name = "GAME", requires = "records")]
    rules: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.as_ref().map(|game| self.choices.load(game)).transpose()?;
        if self.ladder.as_ref().is_some_and(|bots| bots.len() == 1) {
            let fault = Diagnostic::error("a ladder needs two bots or more");
            return Err(fault.help("name them from the weakest up, as in `--ladder random,greedy,mcts:100`").into());
        }
        let question = self.ladder.clone().map_or(Question::Figures, Question::Skill);
        match (&self.records, rules) {
            (None, Some(rules)) => {
                self.playing.run(vec![(rules.spec().name.clone(), rules)], question, &self.reporting)
            }
            (records, rules) => self.count(records.as_deref().unwrap_or(Path::new(".")), rules.as_ref()),
        }
    }

    fn count(&self, records: &Path, wanted: Option<&Rules>) -> Result<(), Failure> {
        let csv = self.playing.csv.as_deref();
        self.reporting.check(csv, &[records.into()])?;
        let (mut sheet, mut refused) = (csv.map(CsvTable::new).transpose()?, false);
        let complain = |error: Error| {
            refused |= error.faults.iter().any(|fault| fault.severity == Severity::Error);
            error.faults.iter().for_each(report);
        };
        let rules = lab::RecordedRules { wanted, instead: self.rules.as_deref() };
        let study = lab::read_records(records, rules, complain, |plan, results| {
            sheet.as_mut().map_or(Ok(()), |sheet| sheet.add(plan, results))
        })?;
        let written = sheet.map_or(Ok(()), CsvTable::finish);
        let shown = self.reporting.show(&study);
        refused |= written.inspect_err(report).is_err();
        shown?;
        if refused { Err(Failure::Reported) } else { Ok(()) }
    }
}
