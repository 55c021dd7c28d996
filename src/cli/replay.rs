//! `rulebox replay`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::shared::Failure;
use crate::game::Detail;
use crate::record::{Record, Replay, RulesCache};

/// Check records, and show them move by move
#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let mut cache = RulesCache::default();
        for file in &self.files {
            for record in Record::open(file)? {
                let rules = record.rules(None, &mut cache)?;
                let mut replay =
                    Replay::start(&record, &rules, 0, if self.json { Detail::Story } else { Detail::Quiet })?;
                loop {
                    let (game, spec) = (&replay.game, rules.spec());
                    let legal: Vec<String> = game.legal().iter().map(|made| made.spelt(spec)).collect();
                    let mut line = json!({ "ply": game.plies().len() - 1, "to_move": game.to_move().map(|seat| spec.seat_name(seat)), "legal": legal });
                    if let Some(ending) = game.position().ending {
                        line["winners"] = ending.winners.iter().map(|seat| spec.seat_name(seat)).collect();
                        if !game.position().scores.is_empty() {
                            line["scores"] = spec
                                .seats
                                .iter()
                                .map(|seat| seat.name.clone())
                                .zip(game.position().scores.clone())
                                .collect();
                        }
                    }
                    writeln!(std::io::stdout(), "{line}")?;
                    if !replay.step()? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
