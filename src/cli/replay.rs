//! `rulebox replay`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::output::{Output, check_outputs};
use super::shared::{Failure, report};
use crate::diagnostic::{Cause, Diagnostic, Error, printable};
use crate::disk;
use crate::game::Detail;
use crate::record::{Collection, Record, Replay, RulesCache};
use crate::repl::{self, Frame};
use crate::report::{Commentary, ReplayPage};
use crate::scene::{self, text};
use crate::spec::Seat;
use crate::state::{Recall, Viewer};

const EXAMPLES: &str = "Examples:
  rulebox replay friday.record                 every position, with every secret
  rulebox replay friday.record --as red --step walk through it as red saw it
  rulebox replay *.record --quiet              only check them
  rulebox replay friday.record --rules mine/   see how far it stays legal under other rules
  rulebox replay club.pgn --rules chess        read a file as it was published";

/// Check records, and show them move by move
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files of records; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show only what this seat may know
    #[arg(long = "as", value_name = "SEAT")]
    seat: Option<String>,
    /// Replay under this ruleset, a built-in name or a path. The record then needs no `Game` tag
    #[arg(long, value_name = "GAME")]
    rules: Option<String>,
    /// Keep showing pieces that the seat has seen
    #[arg(long)]
    aid: bool,
    /// Walk back and forth through the positions
    #[arg(long, conflicts_with_all = ["json", "quiet"])]
    step: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Print only each record's result
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
    /// Write a page that steps through the game, instead of printing it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "quiet", "step"])]
    html: Option<PathBuf>,
    /// Also write the games to this file, in the plain form; with --as, as that seat's own record
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write them as tournaments publish them: PGN, in the ruleset's notation
    #[arg(long, requires = "record", conflicts_with = "seat")]
    customary: bool,
    /// Let --record replace a file that holds something else
    #[arg(long, requires = "record")]
    overwrite: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.html.iter().try_for_each(|path| check_outputs(&[(path, Output::Page)], &self.files))?;
        self.record.iter().try_for_each(|path| self.check_target(path))?;
        let mut written = self.record.as_deref().map(Collection::new);
        let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
        let (mut cache, mut failed, mut shown) = (RulesCache::default(), false, 0);
        let mut refuse = |out: &mut dyn Write, error: Error| {
            failed = true;
            out.flush().map(|()| error.faults.iter().for_each(report))
        };
        for file in &self.files {
            let records = match Record::open_with(file, self.rules.is_some()) {
                Ok(records) => records,
                Err(fault) => {
                    refuse(&mut out, fault.into())?;
                    continue;
                }
            };
            for record in records {
                match self.replay(&record, &mut cache, &mut out, written.as_mut(), shown == 0) {
                    Err(Failure::Refused(error)) => refuse(&mut out, error)?,
                    other => other?,
                }
                shown += 1;
            }
        }
        out.flush()?;
        written.map_or(Ok(()), |written| written.write(self.overwrite))?;
        if failed { Err(Failure::Reported) } else { Ok(()) }
    }

    fn check_target(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.files.iter().chain(&self.html).any(|other| disk::is_same_file(path, other)) {
            let fault = Diagnostic::error(format!("cannot write {}: this command also uses it", path.display()));
            return Err(fault.because(Cause::WouldReplace).help("give another name"));
        }
        disk::check_replaceable(path)
    }

    fn write(&self, replay: &mut Replay, seat: Option<Seat>, written: &mut Collection) -> Result<(), Diagnostic> {
        // What was guessed must not be written down as if it were known.
        let writer = seat.or(replay.witnesses().first().copied());
        if replay.has_guesses() && (self.customary || !writer.is_some_and(|seat| replay.witnesses().contains(&seat))) {
            let fault = Diagnostic::error("this record leaves too much unknown to be written in that form");
            return Err(fault
                .because(Cause::Chance)
                .help("it can be written only as the record of a seat that saw no `?`"));
        }
        let viewer = writer.map_or(Viewer::Referee, Viewer::Seat);
        while replay.check_known(viewer).and_then(|()| replay.step())? {}
        match writer {
            Some(seat) => written.add_as(&replay.game, seat),
            None if self.customary => written.add_customary(&replay.game),
            None => written.add(&replay.game),
        }
    }

    fn replay(
        &self,
        record: &Record,
        cache: &mut RulesCache,
        out: &mut dyn Write,
        written: Option<&mut Collection>,
        is_first: bool,
    ) -> Result<(), Failure> {
        let rules = record.rules(self.rules.as_deref(), cache)?;
        let seat = self.seat.as_ref().map(|seat| rules.spec().find_seat(seat)).transpose()?;
        let viewer = seat.map_or(Viewer::Referee, Viewer::Seat);
        for warning in record.remarks(&rules, cache) {
            out.flush()?;
            report(&warning);
        }
        if self.html.is_some() && !is_first {
            let message = format!("a page shows one game, so this record of {} is left out", record.source.name);
            return Err(Diagnostic::error(message).at(record.place()).into());
        }
        let detail = if self.quiet && !self.customary { Detail::Quiet } else { Detail::Story };
        let start = || {
            let mut replay = Replay::start(record, &rules, 0, detail)?;
            replay.weigh_unknowns().map(|()| replay)
        };
        let mut replay = start()?;
        self.show(&mut replay, record, viewer, out, is_first)?;
        let Some(written) = written else { return Ok(()) };
        // Each position of a record with unknowns must be checked for guesses, so it is played again.
        let mut replay = if replay.has_guesses() { start()? } else { replay };
        Ok(self.write(&mut replay, seat, written)?)
    }

    fn show(
        &self,
        replay: &mut Replay,
        record: &Record,
        viewer: Viewer,
        out: &mut dyn Write,
        is_first: bool,
    ) -> Result<(), Failure> {
        let (rules, seat) =
            (replay.game.rules().clone(), if let Viewer::Seat(seat) = viewer { Some(seat) } else { None });
        if self.quiet {
            replay.finish()?;
            let name = text::paint(text::PLAIN, &record.source.name);
            return Ok(writeln!(out, "{name}: {}", scene::replay_ending(replay, viewer).join(" "))?);
        }
        if let Some(path) = &self.html {
            return self.write_page(replay, viewer, path);
        }
        let witness = seat.map_or("the referee".into(), |seat| scene::seat(rules.spec(), seat));
        let title = format!("{}, as {witness} saw it", scene::title(rules.spec()));
        if self.step && io::stdin().is_terminal() {
            out.flush()?;
            return self.walk(replay, viewer, &title);
        }
        if !self.json {
            writeln!(out, "{}{title}", if is_first { "" } else { "\n" })?;
        }
        let sees_all = replay.shown_to(viewer) == Viewer::Referee;
        self.play_through(replay, viewer, |frame, printed| {
            out.write_all(frame.text.as_bytes())?;
            // What a script prints is for its designer, and may give any secret away.
            if sees_all && !printed.is_empty() {
                out.flush()?;
                printed.iter().try_for_each(|line| writeln!(anstream::stderr(), "{}", printable(line)))?;
            }
            Ok(())
        })
    }

    /// Gives each position to `take` with what the script printed on the way there, also those before an error.
    fn play_through(
        &self,
        replay: &mut Replay,
        viewer: Viewer,
        mut take: impl FnMut(Frame, Vec<String>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        loop {
            let number = replay.game.plies().last().map_or(0, |ply| ply.number);
            let (mut text, printed) = (self.frame(replay, viewer), replay.game.take_printed());
            // Only the next step finds out that this position is the last, or that the players stopped here.
            let goes_on = replay.step();
            match goes_on {
                Ok(false) if self.json => text = self.frame(replay, viewer),
                Ok(false) => text += &format!("\n{}", text::join(&scene::replay_ending(replay, viewer))),
                _ => {}
            }
            take(Frame { number, text }, printed)?;
            if !goes_on? {
                return Ok(());
            }
        }
    }

    /// The page holds the positions before an error too.
    fn write_page(&self, replay: &mut Replay, viewer: Viewer, path: &Path) -> Result<(), Failure> {
        let viewer = replay.shown_to(viewer);
        let mut page = ReplayPage::new(viewer, self.recall());
        let mut goes_on = Ok(true);
        while let Ok(true) = goes_on {
            goes_on = replay.check_known(viewer).and_then(|()| page.add(&replay.game)).and_then(|()| replay.step());
        }
        if !replay.dissent(viewer).is_empty() {
            // The page gives the result of the last position, which must hold no guess.
            replay.game.undo(1).map_err(Diagnostic::from)?;
        }
        disk::replace(path, &page.finish(&replay.game, &Commentary::default()))?;
        Ok(goes_on.map(drop)?)
    }

    fn walk(&self, replay: &mut Replay, viewer: Viewer, title: &str) -> Result<(), Failure> {
        let mut frames = Vec::new();
        let played = self.play_through(replay, viewer, |frame, _| {
            frames.push(frame);
            Ok(())
        });
        repl::step(title, &frames)?;
        played
    }

    fn recall(&self) -> Recall {
        if self.aid { Recall::All } else { Recall::Nothing }
    }

    fn frame(&self, replay: &Replay, viewer: Viewer) -> String {
        match self.json {
            true => format!("{}\n", scene::replay_json(replay, viewer, self.recall())),
            false => scene::replay_text(replay, viewer, self.recall()),
        }
    }
}
