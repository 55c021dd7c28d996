//! `rulebox perft`

use std::io::Write;

use serde_json::json;

use super::shared::{Failure, GameArgs};
use crate::diagnostic::Diagnostic;
use crate::game::Runner;
use crate::state::{Move, Position, Rng};

/// Count the sequences of moves from the start, in a game without chance
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox perft tic-tac-toe 9\n  rulebox perft hex 5 --set size=3 --json")]
pub struct Perft {
    #[command(flatten)]
    game: GameArgs,
    /// The longest sequences to count
    #[arg(value_parser = clap::value_parser!(u16).range(..=1000))]
    depth: u16,
    /// Print {"counts":[...]}
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.game.load()?, Rng::new(0, 0));
        runner.start()?;
        let mut counts = vec![0; self.depth.into()];
        let mut levels = vec![(runner.position().clone(), Vec::new()); counts.len()];
        count(&mut runner, &mut counts, &mut levels)?;
        let mut out = anstream::stdout();
        if self.json {
            return Ok(writeln!(out, "{}", json!({ "counts": counts }))?);
        }
        Ok(counts.iter().zip(1..).try_for_each(|(count, depth)| writeln!(out, "{depth:>3}  {count}"))?)
    }
}

fn count(runner: &mut Runner, counts: &mut [u64], levels: &mut [(Position, Vec<Move>)]) -> Result<(), Failure> {
    if runner.rng().clone().next_u64() != Rng::new(0, 0).next_u64() {
        let fault = Diagnostic::error("this game has chance, so its move sequences cannot be counted");
        return Err(fault.help("`rulebox playtest` measures such a game").into());
    }
    let (Some((here, deeper)), Some(((position, moves), below))) = (counts.split_first_mut(), levels.split_first_mut())
    else {
        return Ok(());
    };
    *here += runner.count() as u64;
    if deeper.is_empty() {
        return Ok(());
    }
    position.clone_from(runner.position());
    moves.clear();
    moves.extend(runner.moves());
    for &made in moves.iter() {
        runner.load(position);
        runner.play(made)?;
        count(runner, deeper, below)?;
    }
    Ok(())
}
