//! Bots playing games, on every core.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::GameResult;
use super::result::{End, Mishap, Moment};
use crate::bots::{Bot, BotSpec};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};
use crate::game::{Detail, Game, Rules};
use crate::record;
use crate::state::{Rng, Viewer};

/// Games that each thread plays before their results are summed and dropped.
const BATCH: usize = 512;

/// Who plays, and for how long.
#[derive(Clone, Debug)]
pub struct Lineup {
    /// One for each seat, or one for all.
    pub bots: Vec<BotSpec>,
    pub rotate: bool,
    pub seed: u64,
    pub max_moves: u64,
}

/// A ruleset with bots in its seats.
pub struct Side {
    rules: Rules,
    lineup: Lineup,
}

impl Side {
    pub fn new(rules: Rules, lineup: Lineup) -> Result<Self, Diagnostic> {
        let (seats, given) = (&rules.spec().seats, lineup.bots.len());
        if given != 1 && given != seats.len() {
            let message = format!("{given} bots are named for {}", prose::counted(seats.len(), "seat"));
            let order = prose::all_of(seats.iter().map(|seat| &seat.name));
            return Err(Diagnostic::error(message)
                .because(Cause::PlayerCount)
                .help(format!("name one bot for all, or one each for {order}")));
        }
        Ok(Self { rules, lineup })
    }

    /// Plays the game of this number, which is the same whenever and wherever it is played.
    /// There is no game if the setup fails, and it is worthless if `stop` is set meanwhile.
    pub fn play(&self, number: u64, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        let Lineup { bots, rotate, seed, .. } = &self.lineup;
        let mut seeds = Rng::new(*seed, number);
        // Spreadsheets keep only fifteen digits.
        let (deal, thought) = (seeds.next_u64() % 10u64.pow(15), seeds.next_u64());
        let shift = if *rotate { ((number - 1) % bots.len() as u64) as usize } else { 0 };
        let seated = || bots.iter().cycle().skip(bots.len() - shift).take(self.rules.spec().seats.len());
        let mut result = GameResult::new(self.rules.spec(), number, deal.to_string());
        result.bots = seated().map(BotSpec::to_string).collect();
        let mut game = match Game::new(&self.rules, deal, Detail::Quiet, None) {
            Ok(game) => game,
            Err(error) => {
                result.end = End::Failed(mishap(&error.into(), format!("# The setup failed with `--seed {deal}`.\n")));
                return (result, None);
            }
        };
        let mut bots: Vec<_> =
            seated().zip(0..).map(|(bot, seat)| bot.build(&self.rules, Rng::new(thought, seat))).collect();
        let played = self.play_out(&mut game, &mut bots, &mut result, stop);
        result.close(&game);
        game.tags.extend([("Bots".into(), result.bots.join(" ")), ("Seed".into(), result.source.clone())]);
        if let Err(fault) = played {
            result.end = End::Failed(mishap(&fault, record::text(&game, Path::new(""))));
        }
        (result, Some(game))
    }

    fn play_out(
        &self,
        game: &mut Game,
        bots: &mut [Box<dyn Bot>],
        result: &mut GameResult,
        stop: &AtomicBool,
    ) -> Result<(), Diagnostic> {
        let spec = self.rules.spec();
        while let Some(seat) = game.to_move().filter(|_| result.moves < self.lineup.max_moves) {
            let (bot, name) = (&mut bots[seat.index()], spec.seat_name(seat));
            let made = match bot.blind_choice(game.legal()) {
                Some(made) => made,
                None => bot.choose(&game.bare_view(Viewer::Seat(seat), bot.recall()), game.legal(), stop).inspect_err(
                    |fault| {
                        game.comment(&format!("Here {name}'s bot looked ahead, and met an error: {}", fault.brief()));
                    },
                )?,
            };
            let before = Moment::of(game);
            game.play(made, None).map_err(Diagnostic::from).inspect_err(|fault| {
                game.comment(&format!("Here `{name}: {}` failed: {}", made.spelt(spec), fault.brief()));
            })?;
            result.note(spec, before, seat, made);
        }
        Ok(())
    }
}

fn mishap(fault: &Diagnostic, record: String) -> Mishap {
    let line = fault.place.as_ref().map(|place| format!("{}:{}", place.source.name, place.line()));
    Mishap { key: line.unwrap_or_else(|| fault.brief()), message: fault.brief(), shown: fault.to_string(), record }
}

/// Plays these games on every side. `take` gets each game's results, one a side, in the order of their numbers.
/// Once `stop` is set, it ends with the last game before any that was cut short.
pub fn play_all(
    sides: &[Side],
    numbers: Range<u64>,
    jobs: usize,
    stop: &AtomicBool,
    tick: impl Fn() + Sync,
    mut take: impl FnMut(&[GameResult]) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(limits::STACK_BYTES).build();
    let pool = pool.map_err(|error| {
        Diagnostic::past_limit(format!("cannot start the threads: {error}")).help("give fewer `--jobs`")
    })?;
    let batch = (BATCH * pool.current_num_threads()).div_ceil(sides.len());
    let goes_on = || !stop.load(Ordering::Relaxed);
    for first in numbers.clone().step_by(batch).take_while(|_| goes_on()) {
        let (count, next) = ((numbers.end - first).min(batch as u64) as usize * sides.len(), AtomicUsize::new(0));
        // Games differ a hundredfold in length, so threads take them one by one, and in order.
        let play_next = || {
            let at = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < count)?;
            let (result, _) = sides[at % sides.len()].play(first + (at / sides.len()) as u64, stop);
            tick();
            goes_on().then_some((at, result))
        };
        let mut played: Vec<_> =
            pool.broadcast(|_| Vec::from_iter(std::iter::from_fn(play_next))).into_iter().flatten().collect();
        played.sort_unstable_by_key(|(at, _)| *at);
        let results: Vec<GameResult> =
            played.into_iter().zip(0..).map_while(|((at, result), due)| (at == due).then_some(result)).collect();
        results.chunks_exact(sides.len()).try_for_each(&mut take)?;
    }
    Ok(())
}
