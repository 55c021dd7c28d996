//! `rulebox suggest`

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use serde_json::json;

use super::shared::{Failure, report};
use crate::bots::BotSpec;
use crate::diagnostic::Diagnostic;
use crate::game::Detail;
use crate::record::{Record, Replay, RulesCache};
use crate::state::Rng;

const EXAMPLES: &str = "Examples:
  rulebox suggest friday.record
  rulebox suggest friday.record --bot mcts:20000 --seed 7 --json";

/// Ask a bot for the next move at the end of a record
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A record, or - for standard input. Of several records, the last is taken
    file: PathBuf,
    /// random, greedy, mcts:N, easy, medium or hard. It sees only what the seat to move may know
    #[arg(long, default_value = "hard")]
    bot: BotSpec,
    /// The same seed gives the same move
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The record's game, if it names none or another: a built-in name or a path
    #[arg(long, value_name = "GAME")]
    rules: Option<String>,
    /// Print {"move":"..."}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let record = Record::open_with(&self.file, self.rules.is_some())?
            .last()
            .ok_or_else(|| Diagnostic::error("there is no record here"))?;
        let mut cache = RulesCache::default();
        let rules = record.rules(self.rules.as_deref(), &mut cache)?;
        record.remarks(&rules, &mut cache).for_each(|remark| report(&remark));
        let mut replay = Replay::start(&record, &rules, 0, Detail::Quiet)?;
        replay.weigh_unknowns()?;
        replay.finish()?;
        let (game, seat) = (&replay.game, replay.advised_seat()?);
        let mut bot = self.bot.build(&rules, Rng::new(self.seed, 0));
        let view = replay.view_for_advice(bot.recall(), self.seed)?;
        let made = bot.choose(&view, game.legal(), &AtomicBool::new(false))?.spelt(rules.spec());
        let (seat, mut out) = (rules.spec().seat_name(seat), anstream::stdout());
        Ok(if self.json { writeln!(out, "{}", json!({ "move": made })) } else { writeln!(out, "{seat}: {made}") }?)
    }
}
