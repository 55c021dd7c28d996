//! `rulebox review`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::interrupt;
use super::output::{Output, check_outputs};
use super::shared::{Failure, report};
use super::study::Threads;
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Severity, prose};
use crate::disk;
use crate::game::Detail;
use crate::lab::review::Reviewer;
use crate::record::{Record, Replay, RulesCache};
use crate::report::ReplayPage;
use crate::state::{Recall, Viewer};

const EXAMPLES: &str = "Examples:
  rulebox review friday.record --html friday.html
  rulebox review friday.record --as red --bot mcts:5000
  rulebox review club.pgn --rules chess --number 3";

/// Find where a recorded game was lost: what each move gave away, and what was luck
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A record, or - for standard input
    file: PathBuf,
    /// Of several records in the file, the Nth [default: the last]
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// Judge only this seat's moves, and go only by what it saw
    #[arg(long = "as", value_name = "SEAT")]
    seat: Option<String>,
    /// The bot that looks for better moves: greedy, mcts:N, easy, medium or hard
    #[arg(long, default_value = "hard")]
    bot: BotSpec,
    /// The same seed gives the same review
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The record's game, if it names none or another: a built-in name or a path
    #[arg(long, value_name = "GAME")]
    rules: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object for each move that is judged
    #[arg(long)]
    json: bool,
    /// Also write the replay as a page, with a graph of each seat's chances
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.html
            .iter()
            .try_for_each(|path| check_outputs(&[(path, Output::Page)], std::slice::from_ref(&self.file)))?;
        let (record, mut cache) = (self.record()?, RulesCache::default());
        let rules = record.rules(self.rules.as_deref(), &mut cache)?;
        record.remarks(&rules, &mut cache).for_each(|remark| report(&remark));
        let mut replay =
            Replay::start(&record, &rules, 0, if self.html.is_some() { Detail::Story } else { Detail::Quiet })?;
        replay.weigh_unknowns()?;
        let viewer = self.viewer(&replay)?;

        let (mut reviewer, mut page) = (Reviewer::new(&rules, viewer), ReplayPage::new(viewer, Recall::Nothing));
        let (mut shown, mut cut) = (0, None);
        loop {
            let known = replay.check_known(viewer);
            reviewer.add(&replay.game, known.is_ok());
            if cut.is_none() {
                cut = known.and_then(|()| self.html.as_ref().map_or(Ok(()), |_| page.add(&replay.game))).err();
                shown += usize::from(cut.is_none());
            }
            if !replay.step()? {
                break;
            }
        }
        reviewer.close(&replay.game);
        cut.into_iter().for_each(|why| report(&Diagnostic { severity: Severity::Warning, ..why }));

        interrupt::catch();
        let review = self.threads.work(|crew| reviewer.run(&self.bot, self.seed, crew))?;
        let written = self.html.as_ref().filter(|_| shown > 0).map_or(Ok(()), |path| {
            // The page gives the result of its last position, which must hold no guess.
            let unshown = replay.game.plies().len() - shown;
            if unshown > 0 {
                replay.game.undo(unshown)?;
            }
            disk::replace(path, &page.finish(&replay.game, &review.commentary()))
        });
        anstream::stdout().write_all(if self.json { review.json_lines() } else { review.text() }.as_bytes())?;
        written?;
        if review.was_stopped {
            let moves = prose::counted(review.steps.last().map_or(0, |step| step.number), "move");
            report(&Diagnostic::warning(format!("stopped after {moves}")));
            return Err(Failure::Reported);
        }
        Ok(())
    }

    fn record(&self) -> Result<Record, Diagnostic> {
        let wanted = self.number.map_or(usize::MAX, usize::from);
        let (record, count) = Record::open_with(&self.file, self.rules.is_some())?.zip(1..).take(wanted).last().unzip();
        let count: usize = count.unwrap_or(0);
        let held = || format!("{} holds {}", self.file.display(), prose::counted(count, "record"));
        if self.number.is_none() && count > 1 {
            report(&Diagnostic::remark(format!("{}, and this is the last", held())).help("`--number N` picks another"));
        }
        record.filter(|_| self.number.is_none() || count == wanted).ok_or_else(|| Diagnostic::error(held()))
    }

    /// A record with unknowns is reviewed as its writer saw it.
    fn viewer(&self, replay: &Replay) -> Result<Viewer, Diagnostic> {
        let spec = replay.game.spec();
        let asked = self.seat.as_ref().map(|seat| spec.find_seat(seat)).transpose()?;
        if !replay.has_guesses() {
            return Ok(asked.map_or(Viewer::Referee, Viewer::Seat));
        }
        let witnesses = replay.witnesses();
        if let Some(&seat) = witnesses.iter().find(|&&seat| asked.is_none_or(|asked| asked == seat)) {
            if asked.is_none() {
                let name = spec.seat_name(seat);
                report(&Diagnostic::remark(format!(
                    "this record leaves things unknown, so it is reviewed as {name} saw it"
                )));
            }
            return Ok(Viewer::Seat(seat));
        }
        let who = asked.map_or("each seat", |seat| spec.seat_name(seat));
        let fault =
            Diagnostic::error(format!("what {who} has seen is unknown to this record, so its moves cannot be judged"));
        Err(match witnesses.first() {
            Some(&seat) => fault.help(format!("`--as {}` can be reviewed", spec.seat_name(seat))),
            None => fault.help("write out all that one seat saw"),
        }
        .because(Cause::Chance))
    }
}
