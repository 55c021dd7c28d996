//! What `playtest`, `compare` and `merge` have in common: playing many games, and reporting on them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{Output, check_output};
use super::shared::{Failure, report};
use crate::bots::BotSpec;
use crate::cli::interrupt;
use crate::diagnostic::{Diagnostic, limits, printable};
use crate::game::Rules;
use crate::lab::{self, CsvTable, Lineup, Plan, RulesetInfo, Shard, Side, Study, Summary};
use crate::record;

/// A longer record of a script error is not printed.
const RECORD_LINES: usize = 60;

#[derive(clap::Args)]
pub struct Playing {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=limits::GAMES))]
    games: u64,
    /// One bot for all seats, or one for each: random, greedy, mcts:N, easy, medium or hard
    #[arg(long, value_name = "BOT,...", value_delimiter = ',', default_value = "greedy")]
    bots: Vec<BotSpec>,
    /// Move the bots on by one seat after each game
    #[arg(long)]
    rotate: bool,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Give a game up as unfinished after so many moves
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..limits::GAME_MOVES as u64))]
    max_moves: u64,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Play only the Ith of N parts, and print it for `rulebox merge`
    #[arg(long, value_name = "I/N", conflicts_with = "html")]
    shard: Option<Shard>,
    /// Save the shortest, the longest, and some unfinished and failed games as records
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Write a row for each game
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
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

impl Playing {
    /// Plays each labelled ruleset on the same seeds, and reports.
    pub fn run(&self, rulesets: Vec<(String, Rules)>, reporting: &Reporting) -> Result<(), Failure> {
        let lineup =
            Lineup { bots: self.bots.clone(), rotate: self.rotate, seed: self.seed, max_moves: self.max_moves };
        let plan = Plan {
            version: Plan::VERSION.into(),
            sides: rulesets.iter().map(|(label, rules)| (label.clone(), RulesetInfo::of(rules))).collect(),
            bots: self.bots.iter().map(BotSpec::to_string).collect(),
            rotate: self.rotate,
            games: self.games,
            seed: self.seed,
            max_moves: self.max_moves,
        };
        let sides =
            rulesets.into_iter().map(|(_, rules)| Side::new(rules, lineup.clone())).collect::<Result<Vec<_>, _>>()?;
        if let Some(folder) = &self.save {
            let refused = |error| Diagnostic::error(format!("cannot make the folder {}: {error}", folder.display()));
            std::fs::create_dir_all(folder).map_err(refused)?;
        }
        let (mut sheet, mut study) = (self.sheet(reporting)?, Study::new(plan, self.shard.unwrap_or(Shard::WHOLE)));
        let numbers = study.shard.numbers(self.games);
        let bar = progress_bar((numbers.end - numbers.start) * sides.len() as u64);
        if self.shard.is_none() {
            interrupt::catch();
        }
        lab::run(
            &sides,
            numbers,
            self.jobs.map_or(0, usize::from),
            &interrupt::STOP,
            || bar.inc(1),
            |results| {
                study.add(results);
                sheet.as_mut().map_or(Ok(()), |sheet| sheet.add(&study.plan, results))
            },
        )?;
        drop(bar);
        let played = study.tallies.first().map_or(0, |tally| tally.ledger.games);
        let is_cut_short = self.shard.is_none() && played < self.games;
        if is_cut_short {
            report(&Diagnostic::warning(format!("stopped after {played} of {} games", self.games)));
            study.plan.games = Some(played).filter(|&played| played > 0).ok_or(Failure::Reported)?;
        }
        // Each output is tried, so that one that fails loses none of the others.
        let written = sheet.map_or(Ok(()), CsvTable::finish);
        let saved = self.save.as_ref().map_or(Ok(()), |folder| save(&study, &sides, folder));
        let shown = if self.shard.is_some() { print_shard(&study) } else { reporting.show(&study) };
        written.and(saved)?;
        shown.and(if is_cut_short { Err(Failure::Reported) } else { Ok(()) })
    }

    /// Opens the CSV file if one is wanted, and finds what is wrong with any output before the games are played.
    pub fn sheet(&self, reporting: &Reporting) -> Result<Option<CsvTable>, Diagnostic> {
        self.csv.iter().try_for_each(|path| check_output(path, Output::Sheet))?;
        reporting.check()?;
        self.csv.as_deref().map(CsvTable::new).transpose()
    }
}

impl Reporting {
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.html.iter().try_for_each(|path| check_output(path, Output::Page))
    }

    /// Fails, after all is shown, if a game met a script error.
    pub fn show(&self, study: &Study) -> Result<(), Failure> {
        let written =
            self.html.as_ref().map_or(Ok(()), |path| crate::disk::replace(path, &crate::report::study_page(study)));
        let text = if self.json { format!("{}\n", crate::report::json(study)) } else { crate::report::text(study) };
        anstream::stdout().write_all(text.as_bytes())?;
        for warning in study.comparisons().iter().filter_map(lab::Comparison::warning) {
            report(&Diagnostic::warning(warning).help("raise `--max-moves`, or look at such games with `--save DIR`"));
        }
        written?;
        report_mishaps(study)
    }
}

fn print_shard(study: &Study) -> Result<(), Failure> {
    let text = serde_json::to_string(study).map_err(std::io::Error::from)?;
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

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(games: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(games).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Plays the examples again, which is cheaper than keeping a record of every game.
fn save(study: &Study, sides: &[Side], folder: &Path) -> Result<(), Diagnostic> {
    for ((Summary { tally, .. }, side), place) in study.summaries().zip(sides).zip(1..) {
        let kinds = [
            ("shortest", tally.shortest.as_slice()),
            ("longest", tally.longest.as_slice()),
            ("unfinished", &tally.unfinished),
        ];
        let examples = kinds.into_iter().flat_map(|(kind, examples)| examples.iter().map(move |it| (kind, it.number)));
        for (kind, number) in examples.chain(tally.mishaps.iter().map(|(number, _)| ("error", *number))) {
            let prefix = if sides.len() > 1 { format!("side{place}-") } else { String::new() };
            if let (_, Some(game)) = side.play(number, &AtomicBool::new(false)) {
                record::save(&game, &folder.join(format!("{prefix}{kind}-{number}.record")))?;
            }
        }
    }
    Ok(())
}
