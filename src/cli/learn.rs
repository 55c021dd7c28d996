//! `rulebox learn`, and what bots that learn need of any command.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use etcetera::BaseStrategy;
use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use super::shared::{Failure, GameArgs};
use crate::bots::learn::{self, Course, Learner, Surroundings, USUAL_EFFORT};
use crate::diagnostic::{Diagnostic, limits, printable};
use crate::report::LessonReport;

const EXAMPLES: &str = "Examples:
  rulebox learn my-game/
  rulebox learn caravan --players 3 --effort 400
  rulebox playtest caravan --bots greedy:learned,greedy --rotate";

/// Let the bots learn a game by playing it, and see how strong they get and what they find to matter
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How much to learn, as a percentage of the usual
    #[arg(long, value_name = "N", default_value_t = USUAL_EFFORT, value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::EFFORT)))]
    effort: u32,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.load()?;
        interrupt::catch();
        if !std::io::stderr().is_terminal() {
            writeln!(std::io::stderr(), "learning {}", printable(&rules.spec().title))?;
        }
        let learner = Learner::new(&rules, self.jobs.map_or(0, usize::from), &interrupt::STOP);
        let review = learner.review(Course::of(self.effort)).map_err(Diagnostic::from)?;
        let report = LessonReport { rules: &rules, effort: self.effort, review };
        let text = if self.json { format!("{}\n", report.json()) } else { report.text() };
        Ok(anstream::stdout().write_all(text.as_bytes())?)
    }
}

/// Lets bots keep what they learn in the user's cache, and show how far they are.
pub fn settle_in() {
    let cache = etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("rulebox"));
    learn::settle_in(Surroundings { cache, progress });
}

/// It draws on standard error, and only if that is a terminal.
fn progress(doing: &str, share: f64) {
    static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
    let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    if share >= 1.0 {
        return bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }
    let bar = bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(1000).with_style(style).with_message(printable(doing).into_owned())
    });
    bar.set_position((1000.0 * share) as u64);
}
