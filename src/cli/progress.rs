//! The bar that shows how far many games are. It draws on standard error, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::lab::Progress;

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, jobs: u64, sort: &str) {
        self.0.set_length(jobs);
        self.0.set_message(sort.to_owned());
        // Time spent on learning, or on other games, says nothing of how long these take.
        self.0.reset();
    }

    fn tick(&self) {
        self.0.inc(1);
    }
}
