//! Runs a study: bots play one or more rulesets on the same seeds, and what was asked for is kept.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::lead::{self, LeadWatch};
use super::play::Side;
use super::result::{Control, End};
use super::study::LEARNERS;
use super::worth::{Catalogue, Survey};
use super::{Crew, CsvTable, GameResult, Lineup, Plan, RulesetInfo, Shard, Study};
use crate::bots::learn::{Course, Halt};
use crate::bots::{BotSpec, ReadyBot};
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Rules};
use crate::record;
use crate::spec::Seat;

/// Each of a comparison's learners has this part of the effort.
const EFFORT_DIVISOR: u32 = 6;
/// In a run of at least so many games with one bot, so many test whether it is any better than random.
const CONTROLS: u64 = 100;
/// One deal in so many is also played on the ladder, whose searches are slow.
const LADDER_PERIOD: u64 = 5;
/// The simulations of the searches at the top of the usual ladder.
const LADDER_SEARCHES: [u32; 2] = [25, 100];
/// Where no kind is dealt or chosen, more games than these would not show what any is worth.
const FRUITLESS: u64 = 100;

/// What a study is to find out.
pub enum Question {
    /// Who wins, how and how soon, and how the sides differ in that.
    Figures,
    /// Also how much skill counts, by these bots from the weakest up. With none, they are chosen to suit the rules.
    Skill(Vec<BotSpec>),
    /// How the figures differ with the bot in the seats. There is one for each side.
    Bots(Vec<BotSpec>),
    /// What each kind is worth.
    Worth(Catalogue),
}

pub struct Playtest<'a> {
    /// Each with its label. The others are compared with the first.
    pub rulesets: Vec<(String, Rules)>,
    pub question: Question,
    pub lineup: Lineup,
    /// For each ruleset, in all shards together.
    pub games: u64,
    pub shard: Shard,
    /// The file for a row on each game.
    pub csv: Option<&'a Path>,
    /// The folder for the records of games worth a look.
    pub examples: Option<&'a Path>,
}

pub struct Played {
    /// If the run was stopped, its plan has only the games that were played.
    pub study: Study,
    pub was_stopped: bool,
    /// Each file is tried, so that one that fails loses neither the others nor the figures.
    pub unwritten: Vec<Diagnostic>,
}

/// A side, with all that is done beside each of its games.
struct Entrant {
    side: Side,
    random: ReadyBot,
    /// So many of the first games are also played against random bots.
    controls: u64,
    /// In so many of the first, the lead may be told by playouts.
    played_out: u64,
    ladder: Vec<ReadyBot>,
    survey: Option<Survey>,
}

impl Playtest<'_> {
    /// Plays until done, or until the crew is stopped.
    pub fn run(&self, crew: &Crew) -> Result<Played, Diagnostic> {
        self.rulesets.iter().try_for_each(|(_, rules)| self.lineup.check(rules))?;
        let lineup = self.lineup(crew)?;
        let entrants = (0..self.rulesets.len()).map(|at| self.entrant(at, &lineup, crew));
        let entrants = entrants.collect::<Result<Vec<_>, _>>()?;
        let mut table = self.csv.map(CsvTable::new).transpose()?;
        let mut study = Study::new(self.plan(&lineup, &entrants[0]), self.shard);
        study.note_learners(entrants.iter().flat_map(|it| it.side.learners()).collect());

        let (numbers, sides) = (self.shard.numbers(study.plan.games), entrants.len() as u64);
        let (mut played, due, mut results) = (0, numbers.end - numbers.start, Vec::new());
        let play = |at: u64| entrants[(at % sides) as usize].play(numbers.start + at / sides, crew.stop);
        for result in crew.results(due.saturating_mul(sides), "games", &play) {
            results.push(result);
            if results.len() == entrants.len() {
                played += 1;
                study.add(&results);
                table.as_mut().map_or(Ok(()), |table| table.add(&study.plan, &results))?;
                results.clear();
            }
        }
        let was_stopped = played < due;
        if was_stopped {
            study.plan.games = played;
        }
        // A run that was stopped at once has nothing to put in place of an earlier table.
        let written = table.filter(|_| study.plan.games > 0).map(CsvTable::finish);
        let saved = self.examples.map(|folder| save_examples(&study, &entrants, folder));
        let unwritten = written.into_iter().chain(saved).filter_map(Result::err).collect();
        Ok(Played { study, was_stopped, unwritten })
    }

    /// Two learners of the same rules have different habits. So each side of a comparison of rules has several, and
    /// the differences among those show how much is the luck of learning.
    fn courses(&self, course: Course) -> Vec<Course> {
        if self.rulesets.len() == 1 || matches!(self.question, Question::Bots(_)) {
            return vec![course];
        }
        (1..=LEARNERS as u64).map(|seed| Course { seed, ..course.divided(EFFORT_DIVISOR) }).collect()
    }

    /// It has no bots if each side has its own.
    fn lineup(&self, crew: &Crew) -> Result<Lineup, Halt> {
        if let Question::Bots(_) = self.question {
            return Ok(Lineup { bots: Vec::new(), ..self.lineup });
        }
        let (rulesets, course) = (self.rulesets.iter().map(|(_, rules)| rules), BotSpec::LEARNED.course());
        self.lineup.suiting(rulesets, self.games, self.courses(course)[0], |rules| crew.learner(rules))
    }

    fn entrant(&self, at: usize, lineup: &Lineup, crew: &Crew) -> Result<Entrant, Halt> {
        let (rules, mut lineup) = (&self.rulesets[at].1, lineup.clone());
        if let Question::Bots(bots) = &self.question {
            lineup.bots = vec![bots[at].clone()];
        }
        let learner = crew.learner(rules);
        let side = Side::new(rules, &lineup, &learner, &|course| self.courses(course))?;
        let ready = |bot: &BotSpec| Ok::<_, Halt>(bot.prepare(rules, &learner, &[bot.course()])?.remove(0));
        let ladder = match &self.question {
            Question::Skill(bots) if bots.is_empty() => usual_ladder(side.judge().is_some()),
            Question::Skill(bots) => bots.clone(),
            _ => Vec::new(),
        };
        let is_in_doubt = lineup.bots.iter().all(|bot| *bot == lineup.bots[0] && *bot != BotSpec::RANDOM);
        let survey = matches!(self.question, Question::Worth(_)).then(|| Survey::make(&side, self.games, crew));
        Ok(Entrant {
            random: ready(&BotSpec::RANDOM)?,
            controls: if is_in_doubt && self.games >= CONTROLS { CONTROLS } else { 0 },
            played_out: if survey.is_none() && side.judge().is_none() { lead::games_to_play_out(rules) } else { 0 },
            ladder: ladder.iter().map(ready).collect::<Result<_, _>>()?,
            survey,
            side,
        })
    }

    fn plan(&self, Lineup { bots, rotate, seed, max_moves }: &Lineup, first: &Entrant) -> Plan {
        let names = |bots: &[BotSpec]| bots.iter().map(ToString::to_string).collect();
        let is_fruitless = first.survey.as_ref().is_some_and(Survey::is_empty);
        Plan {
            version: Plan::VERSION.into(),
            sides: self.rulesets.iter().map(|(label, rules)| (label.clone(), RulesetInfo::of(rules))).collect(),
            bots: names(bots),
            bots_by_side: if let Question::Bots(bots) = &self.question { names(bots) } else { Vec::new() },
            ladder: first.ladder.iter().map(|bot| bot.spec.to_string()).collect(),
            catalogue: if let Question::Worth(catalogue) = &self.question { Some(catalogue.clone()) } else { None },
            rotate: *rotate,
            games: if is_fruitless { self.games.min(FRUITLESS) } else { self.games },
            seed: *seed,
            max_moves: *max_moves,
        }
    }
}

/// Its bots go by what they learn, if those of the playtest do.
fn usual_ladder(learns: bool) -> Vec<BotSpec> {
    let thinkers = std::iter::once("greedy".into()).chain(LADDER_SEARCHES.map(|size| format!("mcts:{size}")));
    let thinkers = thinkers.filter_map(|name| format!("{name}{}", if learns { ":learned" } else { "" }).parse().ok());
    std::iter::once(BotSpec::RANDOM).chain(thinkers).collect()
}

impl Entrant {
    /// The game of this number, and none of those beside it.
    fn play_alone(&self, number: u64, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        if let Some(survey) = &self.survey {
            return survey.play(&self.side, number, stop);
        }
        let mut watch = LeadWatch::new(&self.side.rules, self.side.judge(), number <= self.played_out, number);
        let (mut result, game) = self.side.play(number, &mut watch, stop);
        result.lead = game.as_ref().and_then(|game| watch.lead(game));
        (result, game)
    }

    fn play(&self, number: u64, stop: &AtomicBool) -> GameResult {
        let (mut result, _) = self.play_alone(number, stop);
        if matches!(result.end, End::Failed(_)) {
            return result;
        }
        let seats = self.side.rules.spec().seats.len();
        let contest = |bot: &ReadyBot, weaker: &ReadyBot, seat: usize| {
            let mut seated = vec![weaker; seats];
            let without = self.side.play_with(&seated, number, &mut (), stop).0;
            seated[seat] = bot;
            Control::of(&self.side.play_with(&seated, number, &mut (), stop).0, &without, Seat::at(seat))
        };
        if number <= self.controls {
            let seat = ((number - 1) % seats as u64) as usize;
            result.control = Some(contest(self.side.seated(number).0[seat], &self.random, seat));
        }
        if (number - 1).is_multiple_of(LADDER_PERIOD) {
            let seat = ((number - 1) / LADDER_PERIOD % seats as u64) as usize;
            result.ladder = self.ladder.windows(2).map(|bots| contest(&bots[1], &bots[0], seat)).collect();
        }
        result
    }
}

/// Plays the examples again, which is cheaper than keeping a record of every game.
fn save_examples(study: &Study, entrants: &[Entrant], folder: &Path) -> Result<(), Diagnostic> {
    for ((tally, entrant), place) in study.tallies.iter().zip(entrants).zip(1..) {
        let sorts = [
            ("shortest", tally.shortest.as_slice()),
            ("longest", tally.longest.as_slice()),
            ("unfinished", &tally.unfinished),
        ];
        let examples = sorts.into_iter().flat_map(|(sort, examples)| examples.iter().map(move |it| (sort, it.number)));
        let prefix = if entrants.len() > 1 { format!("side{place}-") } else { String::new() };
        for (sort, number) in examples.chain(tally.mishaps.iter().map(|(number, _)| ("error", *number))) {
            if let (_, Some(game)) = entrant.play_alone(number, &AtomicBool::new(false)) {
                record::save_new(&game, folder, &format!("{prefix}{sort}-{number}"))?;
            }
        }
    }
    Ok(())
}
