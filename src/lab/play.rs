//! Bots playing games, on every core.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::GameResult;
use super::result::{Control, End, Mishap, Moment};
use crate::bots::learn::{Course, Halt, Learner};
use crate::bots::{Bot, BotSpec, ReadyBot};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};
use crate::game::{Detail, Game, Rules};
use crate::record;
use crate::spec::Seat;
use crate::state::{Rng, Viewer};

/// Games that each thread plays before their results are summed and dropped.
const BATCH: usize = 512;
/// In a run of at least so many games with one bot, so many test whether it is any better than random.
const CONTROLS: u64 = 100;

/// Who plays, and for how long.
#[derive(Clone, Debug)]
pub struct Lineup {
    /// One for each seat, or one for all. With none, one is chosen to suit the rules.
    pub bots: Vec<BotSpec>,
    pub rotate: bool,
    pub seed: u64,
    pub max_moves: u64,
}

impl Lineup {
    pub fn check(&self, rules: &Rules) -> Result<(), Diagnostic> {
        let (seats, given) = (&rules.spec().seats, self.bots.len());
        if given > 1 && given != seats.len() {
            let message = format!("{given} bots are named for {}", prose::counted(seats.len(), "seat"));
            let order = prose::all_of(seats.iter().map(|seat| &seat.name));
            return Err(Diagnostic::error(message)
                .because(Cause::PlayerCount)
                .help(format!("name one bot for all, or one each for {order}")));
        }
        Ok(())
    }
}

/// A ruleset with bots in its seats.
pub struct Side {
    rules: Rules,
    lineup: Lineup,
    /// For each bot of the lineup, its learners, which take the games in turn.
    bots: Vec<Vec<ReadyBot>>,
    random: ReadyBot,
    /// So many of the first games are also played against random bots.
    controls: u64,
}

impl Side {
    /// The bots learn what they must, each by the `courses` that follow from its own.
    pub fn new(
        rules: &Rules,
        lineup: &Lineup,
        games: u64,
        learner: &Learner,
        courses: &dyn Fn(Course) -> Vec<Course>,
    ) -> Result<Self, Halt> {
        let prepare = |bot: &BotSpec| bot.prepare(rules, learner, &courses(bot.course()));
        let is_in_doubt = lineup.bots.iter().all(|bot| *bot == lineup.bots[0] && *bot != BotSpec::RANDOM);
        Ok(Self {
            rules: rules.clone(),
            lineup: lineup.clone(),
            bots: lineup.bots.iter().map(prepare).collect::<Result<_, _>>()?,
            random: prepare(&BotSpec::RANDOM)?.remove(0),
            controls: if is_in_doubt && games >= CONTROLS { CONTROLS } else { 0 },
        })
    }

    /// The names of the bots that go by what they learned.
    pub fn learners(&self) -> impl Iterator<Item = String> {
        self.bots.iter().map(|bots| &bots[0]).filter(|bot| bot.has_learned()).map(|bot| bot.spec.to_string())
    }

    /// Plays the game of this number, which is the same whenever and wherever it is played.
    /// There is no game if the setup fails, and it is worthless if `stop` is set meanwhile.
    pub fn play(&self, number: u64, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        let (count, seats) = (self.bots.len(), self.rules.spec().seats.len());
        let (shift, lap) = match self.lineup.rotate {
            true => (((number - 1) % count as u64) as usize, (number - 1) / count as u64),
            false => (0, number - 1),
        };
        let bots = self.bots.iter().cycle().skip(count - shift).take(seats);
        let seated: Vec<&ReadyBot> = bots.map(|learners| &learners[(lap % learners.len() as u64) as usize]).collect();
        let (mut result, game) = self.play_with(&seated, number, stop);
        result.lap = lap;
        if number <= self.controls && !matches!(result.end, End::Failed(_)) {
            let (seat, mut others) = (((number - 1) % seats as u64) as usize, vec![&self.random; seats]);
            let by_chance = self.play_with(&others, number, stop).0;
            others[seat] = seated[seat];
            result.control = Some(Control::of(&self.play_with(&others, number, stop).0, &by_chance, Seat::at(seat)));
        }
        (result, game)
    }

    fn play_with(&self, seated: &[&ReadyBot], number: u64, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        let mut seeds = Rng::new(self.lineup.seed, number);
        // Spreadsheets keep only fifteen digits.
        let (deal, thought) = (seeds.next_u64() % 10u64.pow(15), seeds.next_u64());
        let mut result = GameResult::new(self.rules.spec(), number, deal.to_string());
        result.bots = seated.iter().map(|bot| bot.spec.to_string()).collect();
        let mut game = match Game::new(&self.rules, deal, Detail::Quiet, None) {
            Ok(game) => game,
            Err(error) => {
                result.end = End::Failed(mishap(&error.into(), format!("# The setup failed with `--seed {deal}`.\n")));
                return (result, None);
            }
        };
        let mut bots: Vec<_> =
            seated.iter().zip(0..).map(|(bot, seat)| bot.build(&self.rules, Rng::new(thought, seat))).collect();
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
