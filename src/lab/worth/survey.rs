//! A few games before the study, which decide how it is run. They are in no figure, and are the same in every shard.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use super::Way;
use super::scout::{Notes, Scout, Sighting};
use super::watch::Watch;
use crate::bots::appraisal::Scales;
use crate::diagnostic::limits::ACTION_ARGS;
use crate::game::Game;
use crate::lab::odds::{Example, Odds};
use crate::lab::play::Side;
use crate::lab::stats::average;
use crate::lab::{Crew, GameResult};
use crate::spec::{Action, Kind, Seat};
use crate::state::Rng;

/// It takes a part of the study's games, within these bounds.
const PART: u64 = 20;
const SIZE: std::ops::RangeInclusive<u64> = 40..=200;
/// The number of its first game, which no study reaches.
const FIRST: u64 = 1 << 60;
/// One choice in so many is made at random. A game with fewer has just one, so all else in it is as the bots play.
pub const PERIOD: usize = 8;
/// A kind counts as chosen, and not as dealt, unless it is dealt so many times more often.
const MOSTLY_DEALT: usize = 3;

/// What an action does with the kinds that it is about. Of an action's arguments, those that come first here count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// The seat gets one that it names.
    Takes,
    /// It keeps one of its own, and loses the rest.
    Drafts,
    /// It names one of its own.
    Plays,
    Names,
    /// It names none, and always gets something.
    Fetches,
}

#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub does: Use,
    /// Which arguments count.
    pub args: [bool; ACTION_ARGS],
    /// Some of its choices are made at random, as trials of this sort.
    pub tried_as: Option<Way>,
}

pub struct Survey {
    /// For each action.
    pub(super) roles: Vec<Option<Role>>,
    /// A game's first random choice is one of so many.
    pub(super) span: usize,
    /// One game in so many has no random choice.
    pub(super) plain: usize,
    /// What a seat could expect before a trial. Taking that from its result leaves the trial less noise.
    pub(super) odds: Odds,
    pub(super) usual_scores: Vec<f64>,
    has_deals: bool,
}

impl Survey {
    /// For a study of so many games.
    pub fn make(side: &Side, games: u64, crew: &Crew) -> Self {
        let (spec, size) = (side.rules.spec(), (games / PART).clamp(*SIZE.start(), *SIZE.end()).min(games));
        let scout = |at: u64| {
            let mut scout = Scout::new(side, at);
            (side.play(FIRST + at, &mut scout, crew.stop).0, scout.notes)
        };
        let (results, mut notes): (Vec<GameResult>, Vec<Notes>) = crew.results(size, "first games", &scout).unzip();
        let example = |(result, notes): (&GameResult, &mut Notes)| Example {
            standings: std::mem::take(&mut notes.standings),
            shares: std::array::from_fn(|seat| u8::from(result.winners().contains(Seat::at(seat))).into()),
        };
        let examples: Vec<Example> = results.iter().zip(&mut notes).map(example).collect();
        let yardstick = Scales::new(&side.rules, side.judge(), Rng::new(0, 0)).yardstick;
        let usual_score =
            |seat| average(results.iter().filter_map(|it| it.scores.get(seat)).map(|&it: &i64| it as f64));

        let dealable: BTreeSet<Kind> = notes.iter().flat_map(|it| &it.dealable).copied().collect();
        let mut uses: Vec<_> = (0..spec.actions.len()).map(|action| role(Action::at(action), &notes)).collect();
        let is_main = |role: &Role| role.tried_as == Some(Way::Chosen);
        let chosen: BTreeSet<Kind> =
            uses.iter().flatten().filter(|(role, _)| is_main(role)).flat_map(|(_, kinds)| kinds).copied().collect();
        // Random choices spoil the bots' play, so they are made only where nothing else tells.
        for (role, kinds) in uses.iter_mut().flatten().filter(|(role, _)| !is_main(role)) {
            let is_needed = kinds.iter().any(|kind| !dealable.contains(kind) && !chosen.contains(kind));
            role.tried_as = is_needed.then_some(Way::Named);
        }
        let roles: Vec<Option<Role>> = uses.into_iter().map(|it| it.map(|(role, _)| role)).collect();
        let is_tried = |action: &Action| roles[action.index()].is_some_and(|role| role.tried_as.is_some());
        let choices = |notes: &Notes| notes.choices.iter().filter(|offered| offered.iter().any(is_tried)).count();
        let span = notes.iter().map(choices).max().unwrap_or(0).min(PERIOD);
        Self {
            span,
            plain: match span {
                0 => 1,
                _ if dealable.is_subset(&chosen) => 4,
                _ => 2,
            },
            odds: Odds::fit(&examples, spec.seats.len(), yardstick),
            usual_scores: (0..spec.seats.len()).map(usual_score).collect(),
            has_deals: notes.iter().any(|it| it.has_deals),
            roles,
        }
    }

    /// Whether no kind was dealt or could be chosen.
    pub fn is_empty(&self) -> bool {
        !self.has_deals && self.span == 0
    }

    /// One game of the study.
    pub fn play(&self, side: &Side, number: u64, stop: &AtomicBool) -> (GameResult, Option<Game>) {
        let mut watch = Watch::new(self, side, number);
        let (mut result, game) = side.play(number, &mut watch, stop);
        result.worth = Some(watch.finish(&result));
        (result, game)
    }
}

/// What an action does, and with which kinds. None if it has nothing to do with any.
fn role(action: Action, notes: &[Notes]) -> Option<(Role, BTreeSet<Kind>)> {
    let seen: Vec<&Sighting> = notes.iter().flat_map(|it| &it.sightings).filter(|it| it.action == action).collect();
    let kinds = |of: fn(&Notes) -> &BTreeSet<(Action, Kind)>| -> BTreeSet<Kind> {
        notes.iter().flat_map(of).filter(|(its, _)| *its == action).map(|(_, kind)| *kind).collect()
    };
    let (nameable, brought) = (kinds(|it| &it.nameable), kinds(|it| &it.brought));
    let uses: [Option<Use>; ACTION_ARGS] = std::array::from_fn(|at| use_of(&seen, at));
    let (does, kinds) = match () {
        () if !nameable.is_empty() => (uses.into_iter().flatten().min().unwrap_or(Use::Names), nameable),
        // A prize that comes only now and then is no choice, and must not get the credit for the move.
        () if !brought.is_empty() && seen.iter().all(|it| it.has_brought) => (Use::Fetches, brought),
        () => return None,
    };
    let dealt = notes.iter().flat_map(|it| &it.dealt).filter(|kind| kinds.contains(kind)).count();
    let is_main = matches!(does, Use::Takes | Use::Drafts | Use::Fetches) && MOSTLY_DEALT * seen.len() >= dealt;
    let args = uses.map(|it| it.is_none_or(|it| it == does));
    Some((Role { does, args, tried_as: is_main.then_some(Way::Chosen) }, kinds))
}

/// None if this argument was never seen to name a kind.
fn use_of(seen: &[&Sighting], arg: usize) -> Option<Use> {
    let share = |all: &mut dyn Iterator<Item = bool>| average(all.map(|is_so| f64::from(u8::from(is_so))));
    let named = || seen.iter().filter_map(|it| it.args[arg]);
    named().next()?;
    Some(match () {
        () if share(&mut named().map(|(_, has_gained)| has_gained)) >= 0.5 => Use::Takes,
        () if share(&mut named().map(|(had, _)| had)) < 0.9 => Use::Names,
        // The hand that comes in often has the same kinds as the one that was passed on.
        () if share(&mut seen.iter().filter_map(|it| it.lost_the_rest)) >= 0.25 => Use::Drafts,
        () => Use::Plays,
    })
}
