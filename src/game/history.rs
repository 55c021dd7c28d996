//! A real game: seeded chance, tracked knowledge, and a history to go back and forth in.

use std::sync::Arc;

use super::{Edit, Layout, PlayError, Rules, Runner};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::spec::{Seat, Seats, Spec};
use crate::state::{Chance, Deal, Drawn, Event, Given, Move, Position, Recall, Rng, View, Viewer};

/// Whether anyone will read what happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Each ply keeps its events and narration, for which effects run on rhai.
    Story,
    Quiet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    Setup,
    Move(Seat, Move),
    Edit(Edit),
}

/// One step of a game's history, with every secret in it.
#[derive(Clone, Debug)]
pub struct Ply {
    pub act: Act,
    /// The moves made so far, with this one. The setup and edits are not moves.
    pub number: usize,
    pub drawn: Vec<Drawn>,
    pub events: Vec<Event>,
    /// It used chance, or let a seat see a piece.
    pub reveals: bool,
    /// The move as it is customarily written, if the story is kept and the ruleset says how. It may be secret.
    pub customary: Option<String>,
    /// Comments that a record had after it.
    pub comments: Vec<String>,
}

/// The players stopped before the rules ended the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stopped {
    pub winners: Seats,
    pub how: Termination,
    /// As a record's tag words it.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Resigned,
    Agreed,
    /// The record gives a result, and not one of these as its reason.
    Other,
}

pub struct Game {
    pub(super) runner: Runner,
    /// It takes the place of the usual start.
    layout: Option<Layout>,
    /// The setup comes first.
    plies: Vec<Ply>,
    undone: Vec<Ply>,
    legal: Vec<Move>,
    /// In all of `plies`.
    outcomes: usize,
    story_bytes: usize,
    pub stopped: Option<Stopped>,
    /// The tags of the record that it came from.
    pub tags: Vec<(String, String)>,
}

impl Game {
    /// Sets a game up. Chance is `given` by a record, or else comes from the seed.
    pub fn new(rules: &Rules, seed: u64, detail: Detail, given: Option<&[Given]>) -> Result<Self, PlayError> {
        let mut game = Self::unstarted(rules, Chance::seeded(seed, rules.spec()), detail);
        game.set_up(given)?;
        Ok(game)
    }

    /// The pieces as the YAML lays them out. [`Self::set_up`] or [`Self::resample`] comes next.
    pub fn unstarted(rules: &Rules, chance: Chance, detail: Detail) -> Self {
        let mut runner = Runner::new(rules, chance.rng.clone());
        runner.context.table.chance = chance;
        runner.context.table.log = (detail == Detail::Story).then(Vec::new);
        runner.context.reports.measures = Some(Vec::new());
        let (plies, undone, legal, tags) = Default::default();
        Self { runner, layout: None, plies, undone, legal, outcomes: 0, story_bytes: 0, stopped: None, tags }
    }

    pub fn set_up(&mut self, given: Option<&[Given]>) -> Result<(), PlayError> {
        self.forget();
        self.advance(Act::Setup, given)
    }

    /// Comes before [`Self::set_up`].
    pub fn start_from(&mut self, layout: Option<Layout>) {
        self.layout = layout;
    }

    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// A game at the same position to try moves in. It has no history, and chance of its own.
    pub fn fork(&self) -> Result<Self, PlayError> {
        let mut fork = Self::unstarted(self.rules(), Chance::quick(Rng::new(0, 0)), Detail::Quiet);
        fork.take_position(self).map(|()| fork)
    }

    /// Takes a random position that fits `view`, to ask what a seat would be told there. It has no history.
    pub fn resample(&mut self, view: &View) -> Result<(), PlayError> {
        self.forget();
        // Nobody reads the story of a deal, and telling it would keep `imagine` on rhai.
        let log = self.runner.context.table.log.take();
        let dealt = self.runner.resample_tracked(view);
        self.runner.context.table.log = log;
        dealt.map(|()| self.list())
    }

    /// Takes the position of another game of the same rules, likewise.
    pub fn take_position(&mut self, other: &Self) -> Result<(), PlayError> {
        self.restore(other.position())
    }

    pub fn restore(&mut self, position: &Position) -> Result<(), PlayError> {
        self.forget();
        self.runner.context.table.position.clone_from(position);
        self.runner.offer().map(|()| self.list())
    }

    fn forget(&mut self) {
        (self.plies, self.outcomes, self.story_bytes) = Default::default();
    }

    /// The chance that a move had used when its script failed.
    pub fn drawn_before_failure(&self) -> &[Drawn] {
        &self.runner.drawn
    }

    /// The pieces that chance picked in the last ply, if it was told to note them.
    pub fn deals(&self) -> &[Deal] {
        self.runner.context.table.chance.deals()
    }

    pub fn rules(&self) -> &Rules {
        &self.runner.rules
    }

    pub fn spec(&self) -> &Spec {
        self.runner.spec()
    }

    /// With every secret. What a seat is shown must come from [`Self::view`].
    pub fn position(&self) -> &Position {
        self.runner.position()
    }

    pub fn view(&self, viewer: Viewer, recall: Recall) -> View {
        self.rules().with_values(self.bare_view(viewer, recall))
    }

    /// Without the ruleset's values, which a bot works out for itself.
    pub fn bare_view(&self, viewer: Viewer, recall: Recall) -> View {
        View::of(self.spec(), self.position(), viewer, recall)
    }

    /// None once the rules have ended the game, or the players have stopped.
    pub fn to_move(&self) -> Option<Seat> {
        self.position().to_move().filter(|_| self.stopped.is_none())
    }

    /// In the order offered. Empty at the end, and where a referee's edit has left no move.
    pub fn legal(&self) -> &[Move] {
        if self.stopped.is_some() { &[] } else { &self.legal }
    }

    /// The winners, once the game has ended or the players have stopped. Empty if nobody won.
    pub fn winners(&self) -> Option<Seats> {
        self.position().ending.map(|ending| ending.winners).or(self.stopped.as_ref().map(|stopped| stopped.winners))
    }

    /// Whether the game has ended with a loss for all, which is no draw.
    pub fn is_lost(&self) -> bool {
        let gave_up_alone = |stopped: &Stopped| {
            stopped.how == Termination::Resigned && stopped.winners.is_empty() && self.position().playing.len() == 1
        };
        self.position().ending.is_some_and(|ending| ending.is_lost) || self.stopped.as_ref().is_some_and(gave_up_alone)
    }

    /// Whether the script has said that the fewest points win.
    pub fn ranks_lowest_first(&self) -> bool {
        self.runner.ranks_lowest_first()
    }

    /// A seat gives up, and all others that are still in the game win. With no other, the game is lost.
    pub fn resign(&mut self, seat: Seat) {
        let winners = self.position().playing - Seats::only(seat);
        self.stopped = Some(Stopped { winners, how: Termination::Resigned, words: "resigned".into() });
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// The moves so far, with who made each.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = (Seat, Move)> {
        self.plies.iter().filter_map(|ply| if let Act::Move(seat, made) = ply.act { Some((seat, made)) } else { None })
    }

    pub fn comment(&mut self, text: &str) {
        self.plies.last_mut().into_iter().for_each(|ply| ply.comments.push(text.into()));
    }

    /// Takes back the last comment.
    pub fn uncomment(&mut self) {
        self.plies.last_mut().into_iter().for_each(|ply| _ = ply.comments.pop());
    }

    /// The game as it stood after so many plies, without their stories.
    pub fn earlier(&self, length: usize) -> Result<Self, PlayError> {
        let mut game = Self::unstarted(self.rules(), Chance::seeded(0, self.spec()), Detail::Quiet);
        game.start_from(self.layout.clone());
        self.plies.iter().take(length).try_for_each(|ply| game.advance(ply.act.clone(), Some(&ply.given())))?;
        Ok(game)
    }

    /// The totals of `g.measure` so far.
    pub fn measures(&self) -> impl Iterator<Item = (&str, i64)> {
        self.runner.measures().iter().map(|&(name, total)| (self.spec().words.text(name), total))
    }

    /// Makes a call that can hardly be meant fail, with a warning.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.runner.context.is_strict = is_strict;
    }

    /// The abilities that have been carried out since this was last asked. None are noted before it first is.
    pub fn take_fired(&mut self) -> std::collections::BTreeSet<crate::spec::Ability> {
        self.runner.context.reports.fired.replace(Default::default()).unwrap_or_default()
    }

    /// The work done so far, in steps of compiled code.
    pub fn effort(&self) -> u64 {
        self.runner.effort()
    }

    /// What the script has printed since this was last asked.
    pub fn take_printed(&mut self) -> Vec<String> {
        std::mem::take(&mut self.runner.context.reports.printed)
    }

    /// Tries a snippet of script without changing the game. Gives its value, and what it printed.
    pub fn try_out(&self, snippet: &Arc<Source>) -> Result<(String, Vec<String>), Diagnostic> {
        self.runner.try_out(snippet)
    }

    /// Makes a legal move, or changes nothing.
    pub fn play(&mut self, made: Move, given: Option<&[Given]>) -> Result<(), PlayError> {
        let refused = |fault| PlayError::Script(Box::new(fault));
        let seat = self.to_move().ok_or_else(|| refused(super::game_over()))?;
        if !self.legal.contains(&made) {
            return Err(refused(Diagnostic::error("this move is not legal here").because(Cause::IllegalMove)));
        }
        self.check_spelling(made).map_err(refused)?;
        self.advance(Act::Move(seat, made), given)?;
        self.undone.clear();
        Ok(())
    }

    /// Makes a referee's edit, which reopens a game however it ended; or changes nothing.
    pub fn edit(&mut self, edit: Edit, given: Option<&[Given]>) -> Result<(), PlayError> {
        self.advance(Act::Edit(edit), given)?;
        self.stopped = None;
        self.undone.clear();
        Ok(())
    }

    fn advance(&mut self, act: Act, given: Option<&[Given]>) -> Result<(), PlayError> {
        let limits = [
            (self.plies.len(), limits::GAME_MOVES, "moves"),
            (self.outcomes, limits::GAME_OUTCOMES, "outcomes of chance"),
        ];
        if let Some((_, limit, what)) = limits.into_iter().find(|(count, limit, _)| count > limit) {
            let message = format!("this game has reached the limit of {limit} {what}");
            return Err(PlayError::Script(Box::new(Diagnostic::past_limit(message))));
        }
        let customary = match act {
            Act::Move(_, made) if self.runner.context.table.log.is_some() && !self.runner.is_mute => {
                self.customary(made).map_err(|it| PlayError::Script(Box::new(it)))?
            }
            _ => None,
        };
        run(&mut self.runner, self.layout.as_ref(), &act, given)?;
        let (drawn, events) = (std::mem::take(&mut self.runner.drawn), self.runner.take_events());
        let number = self.plies.last().map_or(0, |ply| ply.number) + usize::from(matches!(act, Act::Move(..)));
        self.plies.push(Ply {
            act,
            number,
            drawn,
            events,
            reveals: self.runner.context.table.disclosed,
            customary,
            comments: Vec::new(),
        });
        self.count_last_ply();
        self.list();
        Ok(())
    }

    /// Keeps what the history holds within bounds, at the cost of the oldest stories.
    fn count_last_ply(&mut self) {
        let Some((last, earlier)) = self.plies.split_last_mut() else { return };
        self.outcomes += last.drawn.len();
        self.story_bytes += last.story_bytes();
        if self.story_bytes > limits::STORY_BYTES {
            for ply in earlier.iter_mut() {
                if self.story_bytes > limits::STORY_BYTES / 2 {
                    self.story_bytes -= ply.story_bytes();
                    ply.events = Vec::new();
                }
            }
        }
    }

    fn list(&mut self) {
        self.legal.clear();
        self.legal.extend(self.runner.moves());
    }

    /// Takes back the last `count` moves or edits, or as many as there are, and gives them, latest first.
    pub fn undo(&mut self, count: usize) -> Result<&[Ply], PlayError> {
        let (kept, before) = (self.plies.len().saturating_sub(count).max(1), self.undone.len());
        // Playing the rest again needs no copy of each position, and leaves the deal as it was.
        let (log, printed) = (self.runner.context.table.log.take(), self.take_printed());
        let replayed = self.plies[..kept]
            .iter()
            .try_for_each(|ply| run(&mut self.runner, self.layout.as_ref(), &ply.act, Some(&ply.given())));
        (self.runner.context.table.log, self.runner.context.reports.printed) = (log, printed);
        replayed?;
        for ply in self.plies.drain(kept..).rev() {
            self.outcomes -= ply.drawn.len();
            self.story_bytes -= ply.story_bytes();
            self.undone.push(ply);
        }
        self.stopped = None;
        self.list();
        Ok(&self.undone[before..])
    }

    /// Makes again what was last taken back. False if there is nothing.
    pub fn redo(&mut self) -> Result<bool, PlayError> {
        let Some(ply) = self.undone.last().cloned() else { return Ok(false) };
        self.advance(ply.act.clone(), Some(&ply.given()))?;
        self.undone.pop();
        ply.comments.iter().for_each(|comment| self.comment(comment));
        Ok(true)
    }

    /// Does all of `work` or none of it: for a line of several moves.
    pub fn all_or_nothing<T, E: From<PlayError>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let (length, undone) = (self.plies.len(), self.undone.clone());
        let result = work(self);
        if result.is_err() && self.plies.len() > length {
            self.undo(self.plies.len() - length)?;
            self.undone = undone;
        }
        result
    }
}

impl Ply {
    fn story_bytes(&self) -> usize {
        self.events.iter().map(Event::bytes).sum()
    }
    fn given(&self) -> Vec<Given> {
        self.drawn.iter().map(|drawn| Given { source: drawn.source, value: drawn.value }).collect()
    }
}

fn run(runner: &mut Runner, layout: Option<&Layout>, act: &Act, given: Option<&[Given]>) -> Result<(), PlayError> {
    let table = &mut runner.context.table;
    table.chance.forget_deals();
    table.chance.begin(given);
    match act {
        Act::Setup => {
            table.chance.restart();
            table.position.clone_from(&runner.rules.fresh().table.position);
            runner.set_up()?;
            runner.context.table.chance.begin(None);
            layout.map_or(Ok(()), |layout| runner.lay_out(layout))
        }
        Act::Move(_, made) => runner.play(*made),
        Act::Edit(edit) => runner.edit(edit),
    }
}
