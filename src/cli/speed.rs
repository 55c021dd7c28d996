//! `rulebox perft` and `rulebox bench`

use std::io::Write;
use std::time::{Duration, Instant};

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

/// Time uniformly random games, from the setup to the end, on one thread
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox bench connect-four\n  rulebox bench hex --set size=19 --seconds 5 --json")]
pub struct Bench {
    #[command(flatten)]
    game: GameArgs,
    /// How long to play
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Print {"playouts_per_s":...,"moves_per_s":...,"load_ms":...}
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    text.parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or_else(|| "give a number of seconds".into())
}

impl Bench {
    pub fn run(self) -> Result<(), Failure> {
        let start = Instant::now();
        let mut runner = Runner::new(&self.game.load()?, Rng::new(0, 0));
        runner.start()?;
        let (load, start) = (start.elapsed(), Instant::now());
        let (mut playouts, mut moves, mut unfinished, mut next_look) = (0u64, 0, 0u64, 0);
        // Reading the clock costs as much as a short game, so it is read once in a thousand moves.
        loop {
            let limit = crate::diagnostic::limits::GAME_MOVES;
            let made = runner.without_rollback(|runner| runner.start().and_then(|()| runner.playout(limit)))?;
            (playouts, moves) = (playouts + 1, moves + made);
            unfinished += u64::from(runner.position().ending.is_none());
            if moves + playouts as usize >= next_look {
                next_look = moves + playouts as usize + 1000;
                if start.elapsed() >= self.seconds {
                    break;
                }
            }
        }
        let rate = |count: f64| (count / start.elapsed().as_secs_f64()).round() as u64;
        let (games, moves, load) = (rate(playouts as f64), rate(moves as f64), load.as_micros() as f64 / 1000.0);
        if unfinished > 0 {
            super::shared::report(&Diagnostic::warning(format!("{unfinished} of {playouts} games did not end")));
        }
        let mut out = anstream::stdout();
        if self.json {
            return Ok(writeln!(out, "{}", json!({ "playouts_per_s": games, "moves_per_s": moves, "load_ms": load }))?);
        }
        Ok(writeln!(out, "{games} playouts a second\n{moves} moves a second\n{load:.1} ms to load and set up")?)
    }
}
