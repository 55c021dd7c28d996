//! `rulebox tune`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::shared::{Failure, GameArgs, report};
use super::study::{Match, Reporting};
use super::{interrupt, new};
use crate::diagnostic::{Diagnostic, Severity, limits, printable};
use crate::disk;
use crate::lab::tune::{Aim, Tune, Tuning, Variation};

const EXAMPLES: &str = "Aims:
  seats                   every seat wins as often (the default)
  first-turn              the starter wins as often as any seat
  moves=40, turns=10..14  the length of a game
  draws=..5%              the share of games that are drawn
  wins=60%, wins:red=40%  the share that are won, by anyone or by one seat
  ending:REASON=20%       the share that end for that reason
  measure:NAME=3          a game's total of `g.measure(NAME, ...)`
  worth, worth:A,B        all kinds, or these, are worth the same

Examples:
  rulebox tune my-game/ --vary head_start=0..20 --out my-game-fair/
  rulebox tune pig --vary goal=20..200:5 --aim turns=15
  rulebox tune warband --vary kinds.gate-ox.cost=1..7 --aim worth:gate-ox";

const GAMES: &str =
    "The most games for any one setting. Most get far fewer, and the best gets half as many again, afresh";

/// Search for the values that make a game even, or as long or as close as you want it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("games", |it| it.default_value("6000").help(GAMES)))]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// An option, a YAML path or `players`, and its values: 0..20, 0..100:5 or a,b,c. An option alone takes all of its own
    #[arg(long, required = true, value_name = "NAME=VALUES")]
    vary: Vec<Variation>,
    /// What to aim for; several must all be met
    #[arg(long)]
    aim: Vec<Aim>,
    /// How near its target a share must be
    #[arg(long, value_name = "POINTS", default_value_t = 2.0, value_parser = points)]
    within: f64,
    /// Write the best setting as a variant, in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: Match,
    #[command(flatten)]
    reporting: Reporting,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text.trim_end_matches('%').parse().ok().filter(|points| (0.01..=50.0).contains(points));
    points.ok_or("give from 0.01 to 50 percentage points")
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.load()?;
        self.reporting.check(None, &[])?;
        self.out.as_deref().map_or(Ok(()), disk::check_vacant)?;
        let aims = if self.aim.is_empty() { vec![Aim::even_seats()] } else { self.aim };
        let (lineup, games) = (self.play.lineup(), self.play.games);
        let tune = Tune { rules, variations: self.vary, aims, tolerance: self.within / 100.0, lineup, games };
        interrupt::catch();
        let tuning = self.play.threads.work(|crew| tune.run(crew))?;
        report_passed_over(&tuning);
        let written =
            self.out.as_deref().filter(|_| !tuning.was_stopped).map(|it| (it, new::write_variant(&tuning.rules, it)));
        let shown = self.reporting.print(&tuning);
        match written {
            Some((folder, written)) => written.map(|()| tell_written(folder))?,
            None if tuning.was_stopped => {
                let unwritten = if self.out.is_some() { ", so no variant is written" } else { "" };
                report(&Diagnostic::warning(format!("stopped after {} games{unwritten}", tuning.games)));
                return Err(Failure::Reported);
            }
            None => {}
        }
        shown
    }
}

fn tell_written(folder: &Path) {
    _ = writeln!(std::io::stderr(), "Made the variant {}.", printable(&folder.to_string_lossy()));
}

/// The first in full, and then a line each.
fn report_passed_over(tuning: &Tuning) {
    for (at, (setting, why)) in tuning.passed_over.iter().enumerate().take(limits::FAULTS) {
        let passed_over = |why: &str| format!("passed over {}: {why}", tuning.spell(setting));
        report(&match at {
            0 => Diagnostic { severity: Severity::Warning, message: passed_over(&why.message), ..why.clone() },
            _ => Diagnostic::warning(passed_over(&why.brief())),
        });
    }
}
