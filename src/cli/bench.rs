//! `rulebox bench`

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use super::shared::{self, Failure, GameArgs};
use crate::diagnostic::{Diagnostic, limits};
use crate::game::{PlayError, Rules, Runner};
use crate::report::Profile;
use crate::script::Probe;
use crate::state::Rng;

/// How long the profiler waits between two looks at the script.
const SAMPLING: Duration = Duration::from_micros(200);

/// Time uniformly random games, from the setup to the end, on one thread
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rulebox bench connect-four\n  rulebox bench hex --set size=19 --seconds 5 --json\n  rulebox bench my-game/ --profile"
)]
pub struct Bench {
    #[command(flatten)]
    game: GameArgs,
    /// How long to play
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Then play as long again, and say which functions and lines of the script take the time
    #[arg(long)]
    profile: bool,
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

#[derive(Default)]
struct Played {
    playouts: usize,
    moves: usize,
    unfinished: usize,
}

impl Bench {
    pub fn run(self) -> Result<(), Failure> {
        let start = Instant::now();
        let rules = self.game.load()?;
        let mut runner = Runner::new(&rules, Rng::new(0, 0));
        runner.start()?;
        let (load, start) = (start.elapsed().as_micros() as f64 / 1000.0, Instant::now());
        let Played { playouts, moves, unfinished } = self.play(&mut runner)?;
        let rate = |count: usize| (count as f64 / start.elapsed().as_secs_f64()).round() as u64;
        let (games, moves) = (rate(playouts), rate(moves));
        if unfinished > 0 {
            shared::report(&Diagnostic::warning(format!("{unfinished} of {playouts} games did not end")));
        }
        let (profile, mut out) = (self.profile.then(|| self.profile(&rules)).transpose()?, anstream::stdout());
        if self.json {
            let mut figures = json!({ "playouts_per_s": games, "moves_per_s": moves, "load_ms": load });
            profile.iter().for_each(|profile| figures["profile"] = profile.json());
            return Ok(writeln!(out, "{figures}")?);
        }
        writeln!(out, "{games} playouts a second\n{moves} moves a second\n{load:.1} ms to load and set up")?;
        Ok(profile.iter().try_for_each(|profile| write!(out, "\n{}", profile.text()))?)
    }

    fn play(&self, runner: &mut Runner) -> Result<Played, PlayError> {
        let (mut played, mut next_look, start) = (Played::default(), 0, Instant::now());
        loop {
            played.moves += runner.random_game(limits::GAME_MOVES)?;
            played.playouts += 1;
            played.unfinished += usize::from(runner.position().ending.is_none());
            // Reading the clock costs as much as a short game, so it is read once in a thousand moves.
            if played.moves + played.playouts >= next_look {
                next_look = played.moves + played.playouts + 1000;
                if start.elapsed() >= self.seconds {
                    return Ok(played);
                }
            }
        }
    }

    fn profile(&self, rules: &Rules) -> Result<Profile, Failure> {
        let (probe, is_done) = (Probe::default(), AtomicBool::new(false));
        let rules = rules.probed(probe.clone())?;
        let mut samples = BTreeMap::<usize, usize>::new();
        std::thread::scope(|threads| {
            threads.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::thread::sleep(SAMPLING);
                    *samples.entry(probe.line()).or_default() += 1;
                }
            });
            let played = self.play(&mut Runner::new(&rules, Rng::new(0, 0)));
            is_done.store(true, Ordering::Relaxed);
            played
        })?;
        Ok(Profile::new(samples.into_iter().map(|(line, count)| (rules.script().spot(line), count))))
    }
}
