//! Searching one position of a game for a review: what a move gave away, how the seats stand, and what luck may bring.

use std::sync::atomic::{AtomicBool, Ordering};

use super::solver::Solver;
use super::{Forecast, Standing};
use crate::bots::ReadyBot;
use crate::bots::lookahead::{Budget, Failures, Lookahead, Reach, unless_flawed};
use crate::bots::round::is_secret;
use crate::bots::sight::situation;
use crate::bots::tree::Tree;
use crate::bots::value::{Mean, Values};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::SEATS;
use crate::game::{PlayError, Rules};
use crate::spec::Action;
use crate::state::{Ending, Move, Position, Rng, View, Viewer};

/// Two moves are compared by so many searches that share nothing. How those differ is the search's own noise.
const SEARCHES: usize = 8;
/// Whatever the bot, there are so many simulations. With fewer, noise would pass for luck.
const MODEST: Budget = Budget { simulations: 1000, moves: None, depth: None };
/// What a simulation may cost, where the bot sets no bound on that.
const MOVES_A_SIMULATION: u64 = 40;
/// Random moves cost little and say little, so a search with no judge gets so many times the bot's budget.
const UNJUDGED: f64 = 4.0;
/// The share of that which goes into a position's chances, for all seats together.
const GLANCES: f64 = 0.3;
const FEWEST_PASSES: u64 = 4;
/// Nothing is taken to be hidden, or left to luck, if so many imagined positions are alike.
const ALIKE: u64 = 48;
/// A secret pick is searched among so many, so that the rivals cannot count on it.
const PICKS: usize = 8;
/// A bot mixes its secret picks, so it is asked so many more times whether it would make one.
const ASKINGS: u64 = 5;

/// A move beside the best one.
pub struct Appraisal {
    pub best: Move,
    /// What each search found that the move gave away. There is one, if that is exact or nothing.
    pub losses: Vec<f64>,
    pub is_exact: bool,
}

/// What a viewer saw happen.
#[derive(Clone, Copy)]
pub enum Deed {
    Setup,
    Move(Move),
    /// Another seat's secret move.
    Secret(Action),
}

/// It sees only seats' views, and what it finds depends only on those and on its seed.
pub struct Analyst<'a> {
    rules: &'a Rules,
    bot: &'a ReadyBot,
    forecast: &'a dyn Forecast,
    stop: &'a AtomicBool,
    budget: Budget,
    look: Lookahead,
    tree: Tree,
    solver: Solver<'a>,
}

/// Puts the position in place for one line of a search, in one world. Gives the move to begin with, if the search is
/// not to choose it; or nothing at all, if this world does not allow the line.
type Opening<'a> = &'a dyn Fn(&mut Lookahead, usize, u64) -> Result<Option<Option<Move>>, PlayError>;

impl<'a> Analyst<'a> {
    pub fn new(
        rules: &'a Rules,
        bot: &'a ReadyBot,
        forecast: &'a dyn Forecast,
        rng: Rng,
        stop: &'a AtomicBool,
    ) -> Self {
        let (look, solver) = (Lookahead::new(rules, bot.judge(rules), rng), Solver::new(rules, forecast, stop));
        let budget = bot.spec.means(rules).0.unwrap_or(MODEST);
        let budget = Budget { simulations: budget.simulations.max(MODEST.simulations), ..budget };
        Self { rules, bot, forecast, stop, budget, look, tree: Tree::default(), solver }
    }

    /// `view` is the mover's.
    pub fn appraise(&mut self, view: &View, legal: &[Move], made: Move) -> Result<Appraisal, Diagnostic> {
        let me = view.position.to_move().unwrap_or(view.position.turn).index();
        let settled = |best, loss: f32, is_exact| Appraisal { best, losses: vec![loss.into()], is_exact };
        if legal.len() < 2 {
            return Ok(settled(made, 0.0, true));
        }
        let open = self.only_position(view)?;
        let (mut solved, mut own) = (None, None);
        if let Some(position) = &open {
            solved = self.solver.solve(&mut self.look, position)?;
            own = self.solver.solve_move(&mut self.look, position, made)?.map(|values| values[me]);
        }
        let best = match (solved, own) {
            (_, Some(1.0)) => return Ok(settled(made, 0.0, true)),
            (Some((values, _)), Some(own)) if own >= values[me] => return Ok(settled(made, 0.0, true)),
            (Some((values, best)), Some(own)) => return Ok(settled(best, values[me] - own, true)),
            (Some((_, best)), None) => best,
            (None, _) => self.ask(view, legal)?,
        };
        if best == made {
            return Ok(settled(made, 0.0, false));
        }
        let mut lines = vec![best, made];
        let is_pick = lines.iter().any(|&it| is_secret(self.rules.spec(), it));
        if is_pick {
            lines.extend(legal.iter().filter(|it| ![best, made].contains(it)).take(PICKS - 2));
        }
        self.gauge(view)?;
        let mut losses = Vec::new();
        for _ in 0..SEARCHES {
            let opening =
                |look: &mut Lookahead, line, world| look.imagine(view, world).map(|()| Some(Some(lines[line])));
            let found = self.search(lines.len(), 1.0 / SEARCHES as f64, open.is_some(), &opening)?;
            let [most, got] = [(solved.map(|it| it.0[me]), 0), (own, 1)]
                .map(|(exact, line)| exact.or(found[line].map(|values| values[me])));
            losses.extend(most.zip(got).map(|(most, got)| f64::from(most - got)));
        }
        if is_pick && losses.iter().all(|&loss| loss > 0.0) && self.might_pick(view, legal, made)? {
            return Ok(settled(made, 0.0, false));
        }
        Ok(Appraisal { best, losses, is_exact: false })
    }

    fn ask(&mut self, view: &View, legal: &[Move]) -> Result<Move, Diagnostic> {
        self.bot.build(self.rules, Rng::new(self.look.rng.next_u64(), 0)).choose(view, legal, self.stop)
    }

    fn might_pick(&mut self, view: &View, legal: &[Move], made: Move) -> Result<bool, Diagnostic> {
        for _ in 0..ASKINGS {
            if self.ask(view, legal)? == made {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each seat's chances, going by what the viewer knows.
    pub fn chances(&mut self, view: &View) -> Result<Option<Values>, PlayError> {
        if let Some(ending) = view.position.ending {
            return Ok(Some(self.forecast.ended(ending)));
        }
        let open = self.only_position(view)?;
        if let Some(position) = &open
            && let Some((values, _)) = self.solver.solve(&mut self.look, position)?
        {
            return Ok(Some(values));
        }
        self.gauge(view)?;
        let opening = |look: &mut Lookahead, _, world| look.imagine(view, world).map(|()| Some(None));
        Ok(self.search(1, self.glance(), open.is_some(), &opening)?[0])
    }

    /// The chances that the viewer could expect after a deed, before it saw how that turned out. None if it could
    /// only turn out as it did. Of the setup, `before` is the same as `after`.
    pub fn expectation(&mut self, before: &View, deed: Deed, after: &View) -> Result<Option<Values>, PlayError> {
        let opening = |look: &mut Lookahead, _, world| Ok(imagine_deed(look, before, deed, world)?.then_some(None));
        let first = self.look.rng.next_u64();
        self.look.imagine(after, first)?;
        let (real, mut varies) = (self.sight(after.viewer), false);
        for world in (1..=ALIKE).map(|more| first.wrapping_add(more)) {
            let happens = unless_flawed(imagine_deed(&mut self.look, before, deed, world))? == Some(true);
            varies = happens && self.sight(after.viewer) != real;
            if varies {
                break;
            }
        }
        if !varies {
            return Ok(None);
        }
        self.gauge(before)?;
        Ok(self.search(1, self.glance(), false, &opening)?[0])
    }

    /// What a viewer sees of the imagined position.
    fn sight(&self, viewer: Viewer) -> (u64, Option<Ending>) {
        let (spec, position) = (self.look.spec(), self.look.position());
        let seat = if let Viewer::Seat(seat) = viewer { seat } else { position.turn };
        (situation(spec, position, seat, 0, &[]), position.ending)
    }

    /// The share of the budget for one seat's chances.
    fn glance(&self) -> f64 {
        GLANCES / self.rules.spec().seats.len().max(2) as f64
    }

    /// The one position that fits a view, if there is no other.
    fn only_position(&mut self, view: &View) -> Result<Option<Position>, PlayError> {
        let first = self.look.rng.next_u64();
        self.look.imagine(view, first)?;
        let position = self.look.position().clone();
        for more in 1..=ALIKE {
            self.look.imagine(view, first.wrapping_add(more))?;
            if *self.look.position() != position {
                return Ok(None);
            }
        }
        Ok(Some(position))
    }

    fn gauge(&mut self, view: &View) -> Result<(), PlayError> {
        view.position.to_move().map_or(Ok(()), |mover| self.look.gauge(view, mover, Reach::Near))
    }

    /// Gives each line the same worlds and the same luck, for a share of the budget. Later simulations count for
    /// more, since the tree has by then found the better replies.
    fn search(
        &mut self,
        lines: usize,
        share: f64,
        is_open: bool,
        open: Opening,
    ) -> Result<Vec<Option<Values>>, PlayError> {
        let share = if self.look.has_judge() { share } else { share * UNJUDGED };
        let moves = self.budget.moves.unwrap_or(u64::from(self.budget.simulations) * MOVES_A_SIMULATION);
        let end = self.look.work + (moves as f64 * share) as u64;
        let passes = (f64::from(self.budget.simulations) * share) as u64 / lines as u64;
        let (first, mut failures) = (self.look.rng.next_u64(), Failures::default());
        let mut means = vec![[Mean::default(); SEATS]; lines];
        self.tree.clear(&self.look, 1);
        for pass in 1..=passes.max(FEWEST_PASSES) {
            if pass > FEWEST_PASSES && self.look.work >= end || self.stop.load(Ordering::Relaxed) {
                break;
            }
            for (line, means) in means.iter_mut().enumerate() {
                let world = first.wrapping_add(pass);
                let opened = open(&mut self.look, line, world);
                match opened.and_then(|it| it.map(|first| self.simulate(first, world, is_open)).transpose()) {
                    Ok(Some((values, weight))) => {
                        means.iter_mut().zip(values).for_each(|(mean, value)| mean.add(value, weight * pass as f32));
                    }
                    Ok(None) => {}
                    Err(error) => failures.forgive(error, (pass * lines as u64) as u32)?,
                }
            }
        }
        Ok(means.into_iter().map(|means| (means[0].weight > 0.0).then(|| means.map(Mean::value))).collect())
    }

    /// The tree steers by the bot's own values, and the place where it stops is read as chances.
    fn simulate(&mut self, first: Option<Move>, world: u64, is_open: bool) -> Result<(Values, f32), PlayError> {
        let is_exact = is_open && !self.look.plays_for_points;
        let finding = self.tree.simulate(&mut self.look, first.as_slice(), world, is_exact, self.budget.depth)?;
        let values = match finding.reached {
            Some(ending) => self.forecast.ended(ending),
            None => {
                let standing = unless_flawed(Standing::of(&mut self.look))?;
                self.forecast.expected(&standing.unwrap_or_else(|| Standing::level(self.look.position())))
            }
        };
        Ok((values, finding.weight))
    }
}

/// Does a deed in one of the worlds that fit a view. False if it is not legal there.
fn imagine_deed(look: &mut Lookahead, before: &View, deed: Deed, world: u64) -> Result<bool, PlayError> {
    let luck = Rng::new(world, u64::MAX - 1);
    let is_it = |made: &Move| match deed {
        Deed::Move(seen) => *made == seen,
        Deed::Secret(action) => made.action == action,
        Deed::Setup => false,
    };
    if let Deed::Setup = deed {
        look.work += 1;
        *look.runner.rng() = luck;
        return look.runner.start().map(|()| true);
    }
    look.imagine(before, world)?;
    let moves: Vec<Move> = look.runner.moves().filter(is_it).collect();
    let Some(&made) = moves.get(look.rng.below(moves.len())) else { return Ok(false) };
    look.play(made, &luck).map(|_| true)
}
