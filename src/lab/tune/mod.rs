//! Which values make a game what its designer wants.
//!
//! A few settings race each other on the same deals. Of many, a model picks those that race. The best of many always
//! looks too good, so the winner's figures come from games that the search never saw.

mod aim;
mod dial;
mod field;
mod findings;
mod model;
mod race;
mod reading;

pub use aim::Aim;
pub use dial::{Dial, Variation};
pub use findings::Outcome;
pub use reading::{Reading, Term};

use super::{Crew, Lineup, Plan, RulesetInfo};
use crate::bots::BotSpec;
use crate::diagnostic::{Diagnostic, Error, limits};
use crate::game::Rules;
use dial::Setting;
use field::{Candidate, Field};

/// So many settings all race. Of more, the model picks some.
const RACED: usize = 32;
/// How often the winner of those is then raced against its neighbours.
const POLISHINGS: usize = 3;
/// The confirmation has this part of the games, and the rules as they were have this part of those.
const CONFIRMING: u64 = 2;
const BEFORE: u64 = 3;
/// The number of the first fresh game, which no search reaches.
const FRESH: u64 = 1 << 50;

pub struct Tune {
    /// The rules as they are.
    pub rules: Rules,
    pub variations: Vec<Variation>,
    pub aims: Vec<Aim>,
    /// How near its target a rate must be, as a share.
    pub tolerance: f64,
    pub lineup: Lineup,
    /// The most for any one setting.
    pub games: u64,
}

/// A setting, and what some games showed of each aim.
pub struct Tried {
    /// For each dial, the place of its value.
    pub setting: Setting,
    pub games: u64,
    pub readings: Vec<Reading>,
}

pub struct Tuning {
    pub plan: Plan,
    pub dials: Vec<Dial>,
    pub aims: Vec<Aim>,
    /// All that the search played. It picked the best of these figures, so they flatter it.
    pub tried: Vec<Tried>,
    /// Each with why.
    pub passed_over: Vec<(Setting, Diagnostic)>,
    /// On fresh deals, unless the search was stopped before that.
    pub best: Tried,
    pub is_confirmed: bool,
    /// The rules as they were, on some of those deals. None if they are the best, or cannot be played.
    pub before: Option<Vec<Reading>>,
    /// With the best setting.
    pub rules: Rules,
    /// In all.
    pub games: u64,
    pub was_stopped: bool,
}

impl Tune {
    /// All that is wrong with the request is found before any game is played.
    pub fn run(self, crew: &Crew) -> Result<Tuning, Error> {
        if self.variations.len() > limits::DIALS {
            return Err(
                Diagnostic::past_limit(format!("at most {} things can be varied at once", limits::DIALS)).into()
            );
        }
        let dials = Dial::all(&self.variations, &self.rules)?;
        let aims = self.aims.iter().map(|aim| aim.fitted(self.rules.spec(), self.tolerance));
        let aims: Vec<Aim> = aims.collect::<Result<_, _>>()?;
        self.lineup.check(&self.rules)?;
        let (rulesets, course) = (std::iter::once(&self.rules), BotSpec::LEARNED.course());
        let lineup =
            self.lineup.suiting(rulesets, self.games, course, |it| crew.learner(it)).map_err(Diagnostic::from)?;

        let mut field = Field::new(&self.rules, &dials, &aims, &lineup, self.games, crew);
        let found = search(&mut field);
        let Some((setting, searched)) = found.and_then(|it| Some((it.clone(), field.candidate(&it)?))) else {
            return Err(field.hopeless().into());
        };
        let (rules, mut best) = (searched.rules().clone(), field.tried(&setting, searched));

        let games = self.games.div_ceil(CONFIRMING);
        let fresh = field.play_afresh(&rules, FRESH, games)?.filter(|it| it.games() > 0);
        if let Some(fault) = fresh.as_ref().and_then(Candidate::fault) {
            return Err(fault
                .note(format!("that was with {}, the best of the search", dial::spell(&dials, &setting)))
                .into());
        }
        let is_confirmed = fresh.is_some();
        best = fresh.map_or(best, |fresh| field.tried(&setting, &fresh));
        let is_change = dials.iter().zip(&setting).any(|(dial, &at)| !dial.is_present(at));
        let before = if is_change { field.play_afresh(&self.rules, FRESH, games.div_ceil(BEFORE))? } else { None };
        let before =
            before.filter(|it| it.games() > 0 && it.fault().is_none()).map(|it| field.tried(&setting, &it).readings);

        let plan = Plan {
            version: Plan::VERSION.into(),
            sides: vec![(self.rules.spec().name.clone(), RulesetInfo::of(&self.rules))],
            bots: lineup.bots.iter().map(ToString::to_string).collect(),
            rotate: lineup.rotate,
            games: self.games,
            seed: lineup.seed,
            max_moves: lineup.max_moves,
            ..Plan::default()
        };
        let (games, was_stopped, (tried, passed_over)) = (field.played, crew.is_stopped(), field.close());
        Ok(Tuning { plan, dials, aims, tried, passed_over, best, is_confirmed, before, rules, games, was_stopped })
    }
}

/// None if no setting could be played.
fn search(field: &mut Field) -> Option<Setting> {
    if let Some(all) = dial::every_setting(field.dials, RACED) {
        return race::run(field, all);
    }
    let shortlist = model::shortlist(field);
    let mut winner = race::run(field, shortlist)?;
    for _ in 0..POLISHINGS {
        match race::run(field, dial::around(field.dials, &winner)) {
            Some(better) if better != winner => winner = better,
            _ => break,
        }
    }
    Some(winner)
}

impl Tuning {
    /// "size=7, komi=5"
    pub fn spell(&self, setting: &Setting) -> String {
        dial::spell(&self.dials, setting)
    }
}
