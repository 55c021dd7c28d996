//! Work on every core, whose results come in an order that does not depend on the cores.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::bots::learn::Learner;
use crate::diagnostic::{Diagnostic, limits};
use crate::game::Rules;

/// Jobs that each thread does before their results are taken and dropped.
const BATCH: usize = 512;

/// Hears how far the work is.
pub trait Progress: Sync {
    /// So many jobs begin, of this sort: "games".
    fn begin(&self, jobs: u64, sort: &str);

    /// Any thread may call it, once for each job.
    fn tick(&self);
}

pub struct Crew<'a> {
    pool: ThreadPool,
    pub stop: &'a AtomicBool,
    progress: &'a dyn Progress,
}

impl<'a> Crew<'a> {
    /// With no `threads`, there is one on each core.
    pub fn new(threads: usize, stop: &'a AtomicBool, progress: &'a dyn Progress) -> Result<Self, Diagnostic> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build();
        let pool = pool.map_err(|error| {
            Diagnostic::past_limit(format!("cannot start the threads: {error}")).help("give fewer `--jobs`")
        })?;
        Ok(Self { pool, stop, progress })
    }

    pub fn learner(&self, rules: &Rules) -> Learner<'a> {
        Learner::new(rules, self.pool.current_num_threads(), self.stop)
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Does the jobs, which are counted from 0, and gives their results in that order. Once `stop` is set, it ends
    /// with the last job before any that was cut short.
    pub fn results<'c, T: Send + 'c>(
        &'c self,
        jobs: u64,
        sort: &str,
        work: &'c (dyn Fn(u64) -> T + Sync),
    ) -> impl Iterator<Item = T> + use<'c, 'a, T> {
        self.progress.begin(jobs, sort);
        let size = BATCH * self.pool.current_num_threads();
        let batches = (0..jobs).step_by(size).take_while(|_| !self.is_stopped());
        batches.flat_map(move |first| {
            let (end, next) = (jobs.min(first + size as u64), AtomicU64::new(first));
            // Games differ a hundredfold in length, so threads take them one by one, and in order.
            let do_next = || {
                let at = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < end && !self.is_stopped())?;
                let result = work(at);
                self.progress.tick();
                (!self.is_stopped()).then_some((at, result))
            };
            let by_thread = self.pool.broadcast(|_| Vec::from_iter(std::iter::from_fn(do_next)));
            let mut done: Vec<_> = by_thread.into_iter().flatten().collect();
            done.sort_unstable_by_key(|(at, _)| *at);
            done.into_iter().zip(first..).map_while(|((at, result), due)| (at == due).then_some(result))
        })
    }
}
