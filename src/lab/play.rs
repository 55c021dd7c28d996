//! Bots playing one game.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::GameResult;
use super::result::{End, Mishap, Moment};
use crate::bots::learn::{Course, Halt, Learner, Rival};
use crate::bots::{Bot, BotSpec, ReadyBot};
use crate::diagnostic::{Cause, Diagnostic, prose};
use crate::game::{Detail, Game, Rules};
use crate::record;
use crate::script::Hook;
use crate::state::{Chance, Move, Rng, Viewer};

/// Fewer games only show whether the rules run, and nobody wants to wait for that.
const WORTH_LEARNING: u64 = 10;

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

    /// With no bot named, all these rulesets get the same one: a difference of bots would pass for one of rules.
    pub(super) fn suiting<'r, 's>(
        &self,
        rulesets: impl Iterator<Item = &'r Rules>,
        games: u64,
        course: Course,
        learner: impl Fn(&Rules) -> Learner<'s>,
    ) -> Result<Self, Halt> {
        if !self.bots.is_empty() {
            return Ok(self.clone());
        }
        for rules in rulesets.filter(|rules| games >= WORTH_LEARNING && !rules.script().has(Hook::Evaluate)) {
            if learner(rules).helps(course, Rival::Greedy)? {
                return Ok(Self { bots: vec![BotSpec::LEARNED], ..*self });
            }
        }
        Ok(Self { bots: vec![BotSpec::GREEDY], ..*self })
    }
}

/// The mover's bot, which chooses among any of the legal moves.
pub type Ask<'a> = &'a mut dyn FnMut(&[Move]) -> Result<Move, Diagnostic>;

/// Follows a game as it is played.
pub trait Onlooker {
    /// Whether it reads [`Game::deals`].
    fn reads_deals(&self) -> bool {
        false
    }

    /// The move to make. It may overrule the bot.
    fn choose(&mut self, game: &Game, ask: Ask) -> Result<Move, Diagnostic> {
        ask(game.legal())
    }

    /// Comes after the setup, and after each move.
    fn see(&mut self, _game: &Game) {}
}

impl Onlooker for () {}

/// A ruleset with bots in its seats.
pub struct Side {
    pub rules: Rules,
    pub lineup: Lineup,
    /// For each bot of the lineup, its learners, which take the games in turn.
    bots: Vec<Vec<ReadyBot>>,
}

impl Side {
    /// The bots learn what they must, each by the `courses` that follow from its own.
    pub fn new(
        rules: &Rules,
        lineup: &Lineup,
        learner: &Learner,
        courses: &dyn Fn(Course) -> Vec<Course>,
    ) -> Result<Self, Halt> {
        let prepare = |bot: &BotSpec| bot.prepare(rules, learner, &courses(bot.course()));
        let bots = lineup.bots.iter().map(prepare).collect::<Result<_, _>>()?;
        Ok(Self { rules: rules.clone(), lineup: lineup.clone(), bots })
    }

    /// With one bot in every seat.
    pub fn of(rules: &Rules, bot: ReadyBot, seed: u64, max_moves: u64) -> Self {
        let lineup = Lineup { bots: vec![bot.spec.clone()], rotate: false, seed, max_moves };
        Self { rules: rules.clone(), lineup, bots: vec![vec![bot]] }
    }

    /// The names of the bots that go by what they learned.
    pub fn learners(&self) -> impl Iterator<Item = String> {
        self.bots.iter().map(|bots| &bots[0]).filter(|bot| bot.has_learned()).map(|bot| bot.spec.to_string())
    }

    /// The bot by whose judgement games are followed, if that is not the ruleset's own.
    pub fn judge(&self) -> Option<&ReadyBot> {
        self.bots.iter().map(|bots| &bots[0]).find(|bot| bot.has_learned())
    }

    /// Who has each seat in the game of this number, and how often the bots have gone round the seats before it.
    pub fn seated(&self, number: u64) -> (Vec<&ReadyBot>, u64) {
        let (count, seats) = (self.bots.len(), self.rules.spec().seats.len());
        let (shift, lap) = match self.lineup.rotate {
            true => (((number - 1) % count as u64) as usize, (number - 1) / count as u64),
            false => (0, number - 1),
        };
        let bots = self.bots.iter().cycle().skip(count - shift).take(seats);
        (bots.map(|learners| &learners[(lap % learners.len() as u64) as usize]).collect(), lap)
    }

    /// Plays the game of this number, which is the same whenever and wherever it is played.
    /// There is no game if the setup fails, and it is worthless if `stop` is set meanwhile.
    pub fn play(&self, number: u64, onlooker: &mut dyn Onlooker, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        let (seated, lap) = self.seated(number);
        let (mut result, game) = self.play_with(&seated, number, onlooker, stop);
        result.lap = lap;
        (result, game)
    }

    /// The same deal, with other bots.
    pub fn play_with(
        &self,
        seated: &[&ReadyBot],
        number: u64,
        onlooker: &mut dyn Onlooker,
        stop: &AtomicBool,
    ) -> (GameResult, Option<Game>) {
        let mut seeds = Rng::new(self.lineup.seed, number);
        // Spreadsheets keep only fifteen digits.
        let (deal, thought) = (seeds.next_u64() % 10u64.pow(15), seeds.next_u64());
        let mut result = GameResult::new(self.rules.spec(), number, deal.to_string());
        result.bots = seated.iter().map(|bot| bot.spec.to_string()).collect();
        let chance = Chance::seeded(deal, self.rules.spec());
        let chance = if onlooker.reads_deals() { chance.noting_deals() } else { chance };
        let mut game = Game::unstarted(&self.rules, chance, Detail::Quiet);
        if let Err(error) = game.set_up(None) {
            result.end = End::Failed(mishap(&error.into(), format!("# The setup failed with `--seed {deal}`.\n")));
            return (result, None);
        }
        onlooker.see(&game);
        let mut bots: Vec<_> =
            seated.iter().zip(0..).map(|(bot, seat)| bot.build(&self.rules, Rng::new(thought, seat))).collect();
        let played = self.play_out(&mut game, &mut bots, &mut result, onlooker, stop);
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
        onlooker: &mut dyn Onlooker,
        stop: &AtomicBool,
    ) -> Result<(), Diagnostic> {
        let spec = self.rules.spec();
        while let Some(seat) = game.to_move().filter(|_| result.moves < self.lineup.max_moves) {
            let (bot, name) = (&mut bots[seat.index()], spec.seat_name(seat));
            let mut ask = |moves: &[Move]| match bot.blind_choice(moves) {
                Some(made) => Ok(made),
                None => bot.choose(&game.bare_view(Viewer::Seat(seat), bot.recall()), moves, stop),
            };
            let made = onlooker.choose(game, &mut ask).inspect_err(|fault| {
                game.comment(&format!("Here {name}'s bot looked ahead, and met an error: {}", fault.brief()));
            })?;
            let before = Moment::of(game);
            game.play(made, None).map_err(Diagnostic::from).inspect_err(|fault| {
                game.comment(&format!("Here `{name}: {}` failed: {}", made.spelt(spec), fault.brief()));
            })?;
            result.note(spec, before, seat, made);
            onlooker.see(game);
        }
        Ok(())
    }
}

fn mishap(fault: &Diagnostic, record: String) -> Mishap {
    let line = fault.place.as_ref().map(|place| format!("{}:{}", place.source.name, place.line()));
    Mishap { key: line.unwrap_or_else(|| fault.brief()), message: fault.brief(), shown: fault.to_string(), record }
}
