//! `rulebox worth`

use super::shared::{Failure, GameArgs};
use super::study::{Playing, Reporting};
use crate::lab::Question;
use crate::lab::worth::Catalogue;

const EXAMPLES: &str = "Examples:
  rulebox worth warband --html cards.html
  rulebox worth caravan --players 3 --games 4000
  rulebox worth my-game/ --cost mana --bots greedy:learned";

/// Find what each kind of card or piece is worth, in points of win rate
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("games", |it| it.default_value("10000")))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The attribute to hold each kind's worth against [default: cost, price or mana]
    #[arg(long, value_name = "ATTRIBUTE")]
    cost: Option<String>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    reporting: Reporting,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.load()?;
        let question = Question::Worth(Catalogue::of(rules.spec(), self.cost.as_deref())?);
        self.playing.run(vec![(rules.spec().name.clone(), rules)], question, &self.reporting)
    }
}
