//! Learning a judgement by self-play. Budgets count work and not time, and games are played in fixed batches, so
//! what is learned depends only on the rules and the version.

mod network;
mod review;
mod self_play;
mod store;
mod survey;
mod training;
mod trial;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use review::Review;
pub use store::{Surroundings, settle_in};
pub use training::Lesson;
pub use trial::{Rival, Trial};

use crate::diagnostic::{Diagnostic, limits};
use crate::game::{PlayError, Rules};

/// An effort is a percentage of the usual one.
pub const USUAL_EFFORT: u32 = 100;
/// The work of the usual effort. A unit is roughly a nanosecond of one core.
const WORK: u64 = 64_000_000_000;

/// One way to learn a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    pub effort: u32,
    /// Each seed gives a learner with habits of its own.
    pub seed: u64,
}

impl Course {
    pub const fn of(effort: u32) -> Self {
        Self { effort, seed: 0 }
    }

    /// The same with a part of the effort.
    pub fn divided(self, by: u32) -> Self {
        Self { effort: self.effort.div_ceil(by), ..self }
    }

    fn work(self) -> u64 {
        WORK / u64::from(USUAL_EFFORT) * u64::from(self.effort)
    }
}

/// Why nothing was learned.
#[derive(Debug)]
pub enum Halt {
    Stopped,
    Failed(Diagnostic),
}

impl From<PlayError> for Halt {
    fn from(error: PlayError) -> Self {
        Self::Failed(Diagnostic::from(error).note("a bot met this while it played itself, to learn the game"))
    }
}

impl From<Halt> for Diagnostic {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stopped => Self::error("the learning was stopped"),
            Halt::Failed(fault) => fault,
        }
    }
}

/// Learns one ruleset, or recalls what was learned of it.
pub struct Learner<'a> {
    rules: Rules,
    /// Threads; 0 for one on each core.
    jobs: usize,
    stop: &'a AtomicBool,
}

impl<'a> Learner<'a> {
    pub fn new(rules: &Rules, jobs: usize, stop: &'a AtomicBool) -> Self {
        // Work is counted differently on rhai.
        Self { rules: rules.clone().compiled(), jobs, stop }
    }

    pub fn lesson(&self, course: Course) -> Result<Arc<Lesson>, Halt> {
        store::recall(&self.rules, course, "lesson", &|| self.in_pool(&|| training::train(self, course)))
    }

    /// How what is learned does against a rival.
    pub fn trial(&self, course: Course, rival: Rival) -> Result<Trial, Halt> {
        let lesson = self.lesson(course)?;
        let novice = (rival == Rival::LessEffort).then(|| self.lesson(course.divided(trial::LESS))).transpose()?;
        let play = || self.in_pool(&|| trial::play(self, course, &lesson, rival, novice.as_deref()));
        store::recall(&self.rules, course, &format!("{rival:?}"), &play).map(|trial| *trial)
    }

    /// Whether what is learned clearly beats a rival. Rules that fail are left for the games to report.
    pub fn helps(&self, course: Course, rival: Rival) -> Result<bool, Halt> {
        match self.trial(course, rival) {
            Err(Halt::Failed(_)) => Ok(false),
            trial => Ok(trial?.is_stronger() == Some(true)),
        }
    }

    fn in_pool<T: Send>(&self, work: &(dyn Fn() -> Result<T, Halt> + Sync)) -> Result<T, Halt> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).stack_size(limits::STACK_BYTES).build();
        let refused = |error| Halt::Failed(Diagnostic::past_limit(format!("cannot start the threads: {error}")));
        let done = pool.map_err(refused)?.install(work);
        self.show("", 1.0);
        done
    }

    fn go_on(&self) -> Result<(), Halt> {
        if self.stop.load(Ordering::Relaxed) { Err(Halt::Stopped) } else { Ok(()) }
    }

    fn show(&self, doing: &str, share: f64) {
        store::show(&format!("{doing} {}", self.rules.spec().title), share);
    }
}
