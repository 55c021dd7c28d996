//! What `playtest`, `compare`, `worth`, `tune` and `merge` have in common: playing many games, and reporting on them.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::{Output, check_outputs};
use super::progress::Bar;
use super::shared::{Failure, report};
use crate::bots::BotSpec;
use crate::cli::interrupt;
use crate::diagnostic::{Diagnostic, limits, printable};
use crate::game::Rules;
use crate::lab::{self, Crew, Lineup, Played, Playtest, Question, Shard, Study};
use crate::report::{Report, WorthReport};

/// A longer record of a script error is not printed.
const RECORD_LINES: usize = 60;

/// Who plays, and how much.
#[derive(clap::Args)]
pub struct Match {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=limits::GAMES))]
    pub games: u64,
    /// One bot for all seats, or one for each: random, greedy, mcts:N, easy, medium or hard [default: greedy, or with no
    /// `evaluate`, greedy:learned]
    #[arg(long, value_name = "BOT,...", value_delimiter = ',')]
    pub bots: Vec<BotSpec>,
    /// Move the bots on by one seat after each game
    #[arg(long)]
    rotate: bool,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Give a game up as unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..limits::GAME_MOVES as u64))]
    max_moves: u64,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(clap::Args)]
pub struct Playing {
    #[command(flatten)]
    pub play: Match,
    /// Play only the Ith of N parts, and print it for `rulebox merge`
    #[arg(long, value_name = "I/N", conflicts_with = "html")]
    shard: Option<Shard>,
    /// Save the shortest, the longest, and some unfinished and failed games as records
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Reporting {
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Match {
    pub fn lineup(&self) -> Lineup {
        Lineup { bots: self.bots.clone(), rotate: self.rotate, seed: self.seed, max_moves: self.max_moves }
    }
}

impl Threads {
    /// Does `work` under a progress bar, which is gone before anything is printed.
    pub fn work<T, E: From<Diagnostic>>(&self, work: impl FnOnce(&Crew) -> Result<T, E>) -> Result<T, E> {
        let bar = Bar::new();
        work(&Crew::new(self.jobs.map_or(0, usize::from), &interrupt::STOP, &bar)?)
    }
}

impl Playing {
    /// Plays each labelled ruleset on the same seeds, and reports.
    pub fn run(
        &self,
        rulesets: Vec<(String, Rules)>,
        question: Question,
        reporting: &Reporting,
    ) -> Result<(), Failure> {
        // The reports may go into this folder too.
        self.save.as_deref().map_or(Ok(()), crate::disk::create_folder)?;
        let sheets: Vec<PathBuf> = rulesets.iter().flat_map(|(_, rules)| rules.files().sheet_paths()).collect();
        reporting.check(self.csv.as_deref(), &sheets)?;
        let playtest = Playtest {
            rulesets,
            question,
            lineup: self.play.lineup(),
            games: self.play.games,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            csv: self.csv.as_deref(),
            examples: self.save.as_deref(),
        };
        // Part of a shard is of no use.
        if self.shard.is_none() {
            interrupt::catch();
        }
        let Played { study, was_stopped, unwritten } = self.play.threads.work(|crew| playtest.run(crew))?;
        if was_stopped {
            report(&Diagnostic::warning(format!("stopped after {} of {} games", study.plan.games, self.play.games)));
        }
        let shown = match self.shard {
            Some(_) => print_shard(&study),
            None if study.plan.games == 0 => Ok(()),
            None => reporting.show(&study),
        };
        unwritten.iter().for_each(report);
        match shown {
            Ok(()) | Err(Failure::Output(_)) if was_stopped || !unwritten.is_empty() => Err(Failure::Reported),
            shown => shown,
        }
    }
}

impl Reporting {
    /// Finds what is wrong with the page or the table before the work is done.
    pub fn check(&self, csv: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        let outputs = [csv.map(|path| (path, Output::Sheet)), self.html.as_deref().map(|path| (path, Output::Page))];
        check_outputs(&outputs.into_iter().flatten().collect::<Vec<_>>(), inputs)
    }

    /// A page that cannot be written does not lose the figures.
    pub fn print(&self, result: &dyn Report) -> Result<(), Failure> {
        let written = self.html.as_ref().map_or(Ok(()), |path| crate::disk::replace(path, &result.page()));
        let text = if self.json { format!("{}\n", result.json()) } else { result.text() };
        anstream::stdout().write_all(text.as_bytes())?;
        Ok(written?)
    }

    /// Fails, after all is shown, if a game met a script error.
    pub fn show(&self, study: &Study) -> Result<(), Failure> {
        match study.ranking() {
            Some(ranking) => self.print(&WorthReport { study, ranking }),
            None => self.print(study),
        }?;
        for warning in study.comparisons().iter().filter_map(lab::Comparison::warning) {
            report(&Diagnostic::warning(warning).help("raise `--max-moves`, or look at such games with `--save DIR`"));
        }
        report_mishaps(study)
    }
}

fn print_shard(study: &Study) -> Result<(), Failure> {
    let text = study.write().map_err(std::io::Error::from)?;
    writeln!(std::io::stdout(), "{text}")?;
    report_mishaps(study)
}

fn report_mishaps(study: &Study) -> Result<(), Failure> {
    let mut err = anstream::stderr();
    for summary in study.summaries() {
        for (number, mishap) in &summary.tally.mishaps {
            let record = match mishap.record.lines().count() {
                ..=RECORD_LINES => format!("has this record:\n\n{}", mishap.record),
                _ => "has a long record, which `--save DIR` keeps and `--json` holds.\n".into(),
            };
            let text = format!(
                "\n{}\nGame {number} of {} was the first to meet this, and {record}",
                mishap.shown, summary.label
            );
            text.lines().try_for_each(|line| writeln!(err, "{}", printable(line)))?;
        }
    }
    if study.summaries().any(|summary| summary.errors() > 0) { Err(Failure::Reported) } else { Ok(()) }
}
