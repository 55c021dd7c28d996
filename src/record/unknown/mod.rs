//! Records with `?` for what their writer never saw.
//!
//! A search finds a *world*: a choice of the unknowns under which the record is an ordinary game. A seat that saw
//! none of the unknowns has the same view in every world, but for what it later learned of them. So that is what is
//! shown, and several worlds are played side by side to find what the record leaves open even to that seat.

mod berths;
mod changes;
mod facts;
mod own;
mod search;
mod steps;
mod trial;

pub use own::seat_text;
pub use steps::{CHANCE_TAG, SEAT_TAG, Steps, has_unknowns};

use crate::diagnostic::{Diagnostic, limits};
use crate::game::{Act, Detail, Game, Layout, Rules};
use crate::spec::{Seat, Seats};
use crate::state::{Chance, Drawn, Given, Position, Rng, Viewer};
use facts::Sight;
use search::Search;
use steps::Deed;
use trial::Guess;

/// How many further worlds are played beside the first: as many as make up so many plies, within these bounds.
const RIVAL_PLIES: usize = 600;
const RIVALS: std::ops::RangeInclusive<usize> = 2..=64;
/// The effort after which no further world is looked for.
const RIVAL_EFFORT: u64 = 8_000_000;
/// The positions that a bot is given to think in, and the effort that may go into them.
const IMAGINED: usize = 2000;
const IMAGINING_EFFORT: u64 = 150_000_000;

/// A game with nothing unknown: each ply with its outcomes.
#[derive(Clone)]
struct World(Vec<(Act, Vec<Given>)>);

impl World {
    fn guessed(guesses: &[Guess]) -> Self {
        let ply = |guess: &Guess| Some((guess.act.clone()?, guess.drawn.iter().map(|(it, _)| given(it)).collect()));
        Self(guesses.iter().map_while(ply).collect())
    }

    fn of(game: &Game) -> Self {
        Self(game.plies().iter().map(|ply| (ply.act.clone(), ply.drawn.iter().map(given).collect())).collect())
    }

    fn start(&self, rules: &Rules, layout: Option<&Layout>, seed: u64) -> Result<Game, Diagnostic> {
        let mut game = Game::unstarted(rules, Chance::seeded(seed, rules.spec()), Detail::Story);
        game.start_from(layout.cloned());
        self.advance(&mut game).map(|_| game)
    }

    /// Plays the next ply. False if there is none.
    fn advance(&self, game: &mut Game) -> Result<bool, Diagnostic> {
        let Some((act, given)) = self.0.get(game.plies().len()) else { return Ok(false) };
        match act {
            Act::Setup => game.set_up(Some(given)),
            Act::Move(_, made) => game.play(*made, Some(given)),
            Act::Edit(edit) => game.edit(edit.clone(), Some(given)),
        }?;
        Ok(true)
    }
}

fn given(drawn: &Drawn) -> Given {
    Given { source: drawn.source, value: drawn.value }
}

/// The world in which a record is being replayed, and the others that it is held against.
pub struct Unknowns<'a> {
    steps: Steps<'a>,
    guesses: Vec<Guess>,
    world: World,
    rivals: Vec<(World, Game)>,
    seed: u64,
    effort: u64,
}

impl<'a> Unknowns<'a> {
    /// With the game after its setup. A line that cannot be explained ends the steps, and its fault waits its turn.
    pub fn explain(mut steps: Steps<'a>, rules: &Rules, seed: u64) -> Result<(Self, Game), Diagnostic> {
        let mut search = Search::new(&steps, rules, seed);
        let (solved, effort) = (search.solve(limits::GUESSING_STEPS), search.effort());
        let guesses = match solved {
            Ok(()) => search.guesses,
            Err(unexplained) if unexplained.guesses.is_empty() => return Err(*unexplained.fault),
            Err(unexplained) => {
                steps.cut(unexplained.guesses.len(), *unexplained.fault);
                unexplained.guesses
            }
        };
        let world = World::guessed(&guesses);
        let mut game = world.start(rules, steps.layout.as_ref(), seed)?;
        steps
            .record
            .heading
            .iter()
            .map(String::as_str)
            .chain(steps.steps[0].comments.iter().copied())
            .for_each(|it| game.comment(it));
        Ok((Self { steps, guesses, world, rivals: Vec::new(), seed, effort }, game))
    }

    /// Whether anything had to be guessed.
    pub fn are_any(&self) -> bool {
        let is_hidden = |step: &steps::Step| matches!(step.deed, Deed::Hidden(_));
        self.steps.steps.iter().any(is_hidden) || self.guesses.iter().flat_map(|it| &it.drawn).any(|it| it.1)
    }

    /// The seats that saw none of the unknowns when they happened. The writer comes first.
    pub fn witnesses(&self, rules: &Rules) -> Vec<Seat> {
        let mut seats = rules.spec().everyone();
        for (step, guess) in self.steps.steps.iter().zip(&self.guesses) {
            seats = guess.drawn.iter().filter(|it| it.1).fold(seats, |seats, (drawn, _)| seats - drawn.seen);
            if let (Deed::Hidden(_), Some(Act::Move(seat, _))) = (&step.deed, &guess.act) {
                seats = seats - Seats::only(*seat);
            }
        }
        let mut seats: Vec<Seat> = seats.iter().collect();
        seats.sort_by_key(|&seat| Some(seat) != self.steps.writer);
        seats
    }

    /// The outcomes of the last step, each with whether it was guessed.
    pub fn last_drawn(&self) -> &[(Drawn, bool)] {
        self.guesses.last().map_or(&[], |guess| &guess.drawn)
    }

    /// Finds further worlds. It comes before the first step.
    pub fn find_rivals(&mut self, rules: &Rules) -> Result<(), Diagnostic> {
        let count = (RIVAL_PLIES / self.guesses.len()).clamp(*RIVALS.start(), *RIVALS.end());
        let (mut seeds, mut effort) = (Rng::new(self.seed, 2), self.effort);
        for found in (0..count).take_while(|_| self.effort < limits::GUESSING_LINE_STEPS) {
            if found >= *RIVALS.start() && effort > RIVAL_EFFORT {
                break;
            }
            let mut search = Search::new(&self.steps, rules, seeds.next_u64());
            if search.solve(RIVAL_EFFORT + 2 * self.effort).is_ok() {
                let world = World::guessed(&search.guesses);
                let game = world.start(rules, self.steps.layout.as_ref(), self.seed)?;
                self.rivals.push((world, game));
            }
            effort += search.effort();
        }
        Ok(())
    }

    /// Plays the next step in every world. At the end it checks the result, and gives false.
    pub fn step(&mut self, game: &mut Game) -> Result<bool, Diagnostic> {
        let comments = self.steps.steps.get(game.plies().len()).map(|step| &step.comments);
        if self.world.advance(game)? {
            comments.into_iter().flatten().for_each(|comment| game.comment(comment));
            self.rivals.iter_mut().try_for_each(|(world, game)| world.advance(game).map(drop))?;
            return Ok(true);
        }
        self.steps.fault.clone().map_or(Ok(()), Err)?;
        for game in self.rivals.iter_mut().map(|(_, game)| game).chain([game]) {
            self.steps.claims.iter().try_for_each(|claim| claim.settle(self.steps.record, game))?;
        }
        Ok(false)
    }

    /// The worlds in which a viewer is shown something else than in `game`.
    pub fn dissent(&self, game: &Game, viewer: Viewer) -> Vec<&Game> {
        let sight = Sight::of(game, viewer);
        self.rivals.iter().map(|(_, rival)| rival).filter(|rival| Sight::of(rival, viewer) != sight).collect()
    }

    /// What the viewer would have learned from the last ply and the record does not say, as `=` lines name it.
    pub fn open_questions(&self, game: &Game, viewer: Viewer) -> Vec<String> {
        let (spec, sight) = (game.spec(), Sight::of(game, viewer));
        let rivals = self.dissent(game, viewer).into_iter().map(|rival| Sight::of(rival, viewer));
        let subjects: std::collections::BTreeSet<_> =
            rivals.flat_map(|it| sight.differences(&it, spec, viewer)).collect();
        subjects.into_iter().map(|subject| subject.name(spec)).collect()
    }

    /// Positions in which the record could end.
    pub fn imagine(&self, rules: &Rules, seed: u64) -> Vec<Position> {
        /// A walk keeps much of its start, so several are made.
        const WALKS: u64 = 10;
        let (mut seeds, mut positions, mut effort) = (Rng::new(seed, 3), Vec::new(), 0);
        while effort < IMAGINING_EFFORT && positions.len() < IMAGINED {
            let mut search = Search::new(&self.steps, rules, seeds.next_u64());
            let is_solved = search.solve(IMAGINING_EFFORT).is_ok();
            let (end, mut last) = (search.effort() + IMAGINING_EFFORT / WALKS, None);
            for _ in 0..IMAGINED as u64 / WALKS {
                if !is_solved || search.effort() > end {
                    break;
                }
                // Staying put counts too, or positions with many neighbours would come up too often.
                last = search.wander().cloned().or(last);
                positions.extend(last.clone());
            }
            effort += search.effort().max(IMAGINING_EFFORT / WALKS / 4);
        }
        positions
    }
}
