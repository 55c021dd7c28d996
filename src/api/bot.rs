use std::sync::atomic::AtomicBool;

use super::{Move, View};
use crate::bots::{self, BotSpec};
use crate::diagnostic::Error;
use crate::game::{Rules, Runner};
use crate::state::{self, Recall, Rng};

/// Something that chooses moves. It gets its seat's view, and so cannot cheat.
///
/// ```
/// use rulebox::{Bot, Error, Move, Ruleset, View};
///
/// /// Plays the move that wins most often in random games.
/// struct Gambler;
///
/// impl Bot for Gambler {
///     fn choose(&mut self, view: &View) -> Result<Move, Error> {
///         let mut best = None;
///         for candidate in view.legal() {
///             let mut wins = 0;
///             for seed in 0..50 {
///                 let mut sample = view.resample(seed)?;
///                 sample.play(candidate)?;
///                 let outcome = sample.play_out(1000)?;
///                 wins += outcome.map_or(0, |it| usize::from(it.winners == [view.seat()]));
///             }
///             best = best.filter(|&(most, _)| most >= wins).or(Some((wins, candidate)));
///         }
///         best.map(|(_, made)| made.clone()).ok_or_else(|| Error::new("no move is legal"))
///     }
/// }
///
/// let rules = Ruleset::load("connect-four")?;
/// let (mut game, mut rival) = (rules.start(1)?, rules.bot("random", 1)?);
/// while let Some(seat) = game.to_move() {
///     let view = game.view(seat)?;
///     let made = if seat == "red" { Gambler.choose(&view)? } else { rival.choose(&view)? };
///     game.play(&made)?;
/// }
/// assert_eq!(game.outcome().unwrap().winners, ["red"]);
/// # Ok::<(), Error>(())
/// ```
pub trait Bot {
    /// One of [`View::legal`].
    fn choose(&mut self, view: &View) -> Result<Move, Error>;
}

impl<B: Bot + ?Sized> Bot for Box<B> {
    fn choose(&mut self, view: &View) -> Result<Move, Error> {
        (**self).choose(view)
    }
}

impl<B: Bot + ?Sized> Bot for &mut B {
    fn choose(&mut self, view: &View) -> Result<Move, Error> {
        (**self).choose(view)
    }
}

struct BuiltIn {
    bot: Box<dyn bots::Bot>,
    rules: Rules,
}

pub(super) fn built_in(rules: &Rules, name: &str, seed: u64) -> Result<Box<dyn Bot + Send>, Error> {
    let bot = name.parse::<BotSpec>().map_err(Error::new)?.build(rules, Rng::new(seed, 0));
    Ok(Box::new(BuiltIn { bot, rules: rules.clone() }))
}

impl Bot for BuiltIn {
    fn choose(&mut self, view: &View) -> Result<Move, Error> {
        let legal = view.legal.iter().map(|made| made.under(&self.rules)).collect::<Result<Vec<_>, _>>()?;
        let forgetful = match self.bot.recall() {
            // Any position that fits a view shows the same to a seat that remembers less.
            recall @ Recall::Last(_) if !legal.is_empty() => {
                let mut runner = Runner::new(&self.rules, Rng::new(0, 0));
                runner.resample_tracked(&view.seen).map_err(super::refused)?;
                Some(state::View::of(self.rules.spec(), runner.position(), view.seen.viewer, recall))
            }
            _ => None,
        };
        let made = self.bot.choose(forgetful.as_ref().unwrap_or(&view.seen), &legal, &AtomicBool::new(false))?;
        Ok(Move { made, rules: self.rules.clone() })
    }
}
