//! `rulebox play`

use std::path::PathBuf;

use super::interrupt;
use super::shared::{Choices, Failure};
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic};
use crate::disk;
use crate::repl::{self, Halt};
use crate::room::{self, Notebook, Saving, Start, StateFolder};
use crate::state::{Recall, Rng};

const EXAMPLES: &str = "Examples:
  rulebox play dragon-crossing                    two people at one keyboard
  rulebox play dragon-crossing --bot red=medium   against a bot
  rulebox play dragonic --players 4 --aid         seen tiles stay visible
  rulebox play --resume                           go on with the last game
  rulebox play mine/ --open --watch               reload the rules on every save
  rulebox play hearts --notes south               keep a record at a real table, with hints";

/// Play a game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in name, or the path of a ruleset's folder or YAML file
    #[arg(required_unless_present = "resume")]
    game: Option<String>,
    #[command(flatten)]
    choices: Choices,
    /// Deal the same game again
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Let a bot play a seat: easy, medium, hard, random, greedy or mcts:N
    #[arg(long, value_name = "SEAT=BOT", value_parser = seat_and_bot)]
    bot: Vec<(String, BotSpec)>,
    /// Stop bots that have made so many moves in a row
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: u32,
    /// Save the game in this file as it goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record and `save` replace another game without asking
    #[arg(long)]
    overwrite: bool,
    /// Go on from the end of a record; with no FILE, with the last game and its bots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "players", "set"])]
    resume: Option<Option<PathBuf>>,
    /// With --resume: go on under this ruleset, a built-in name or a path
    #[arg(long, value_name = "GAME", requires = "resume", conflicts_with = "game")]
    rules: Option<String>,
    /// Show every secret, and allow a referee's edits
    #[arg(long)]
    open: bool,
    /// Show only what this seat may know
    #[arg(long = "as", value_name = "SEAT", conflicts_with = "open")]
    seat: Option<String>,
    /// Keep showing pieces that have been seen
    #[arg(long)]
    aid: bool,
    /// Reload the rules whenever one of their files is saved
    #[arg(long)]
    watch: bool,
    /// Read one move a line, and print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Deal nothing, and keep this seat's record of a game at a real table
    #[arg(long, value_name = "SEAT", conflicts_with_all = ["bot", "open", "seat", "watch", "json"])]
    notes: Option<String>,
}

pub(super) fn seat_and_bot(text: &str) -> Result<(String, BotSpec), String> {
    let (seat, bot) = text.split_once('=').ok_or_else(|| format!("write SEAT=BOT, as in `--bot SEAT={text}`"))?;
    Ok((seat.trim().into(), bot.trim().parse()?))
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        match self.notes.clone() {
            Some(seat) => self.keep_notes(&seat),
            None => self.play(),
        }
    }

    fn keep_notes(self, seat: &str) -> Result<(), Failure> {
        let notebook = match (&self.game, self.resume.flatten()) {
            (Some(game), _) => {
                let rules = self.choices.load_quietly(game)?;
                let stem = disk::file_stem(&rules.spec().name);
                let free =
                    || (1..).map(|it| PathBuf::from(disk::numbered(&stem, it, "record"))).find(|it| !it.exists());
                Notebook::begin(&rules, seat, &self.record.or_else(free).unwrap_or_default(), self.overwrite)?
            }
            (None, Some(file)) => {
                let mut notebook = Notebook::resume(&file, seat, self.rules.as_deref())?;
                self.record.filter(|it| !disk::is_same_file(it, &file)).map_or(Ok(()), |it| notebook.save_as(it))?;
                notebook
            }
            (None, None) => return Err(Diagnostic::error("`--notes` goes on only from a file: `--resume FILE`").into()),
        };
        if repl::is_terminal() {
            interrupt::catch();
        }
        let recall = if self.aid { Recall::All } else { Recall::Nothing };
        ended(repl::keep_notes(notebook, recall, self.seed.unwrap_or(1), &interrupt::STOP))
    }

    fn play(self) -> Result<(), Failure> {
        let Self { bot: mut bots, seat, mut record, open, aid, json, watch, overwrite, .. } = self;
        let (seed, interpret) = (self.seed.map_or_else(Rng::fresh_seed, Ok)?, self.choices.interpret);
        let folder = StateFolder::find();
        let start = match (self.game, self.resume.flatten()) {
            (Some(game), _) => Start::fresh(&self.choices.load_quietly(&game)?, seed)?,
            (None, Some(file)) => Start::resume(&file, self.rules.as_deref(), seed, interpret)?,
            (None, None) => {
                let none = || Diagnostic::error("no game has been saved yet").because(Cause::File);
                let latest = folder.as_ref().and_then(StateFolder::latest);
                let latest = latest.ok_or_else(|| none().help("name one: `--resume FILE`"))?;
                if bots.is_empty() {
                    bots = latest.bots.iter().filter_map(|bot| seat_and_bot(bot).ok()).collect();
                }
                let start = Start::resume(&latest.file, self.rules.as_deref(), seed, interpret)?;
                record = record.or_else(|| start.file().filter(|_| latest.is_named).map(PathBuf::from));
                start
            }
        };
        let is_typed = !json && repl::is_terminal();
        if is_typed {
            interrupt::catch();
        }
        let room = room::Options {
            bots,
            viewed_seats: seat.iter().cloned().collect(),
            max_moves: self.max_moves as usize,
            allows_edits: open,
            recall: if aid { Recall::All } else { Recall::Nothing },
            interpret,
            saving: if is_typed { Saving::Always } else { Saving::OnFlush },
            folder,
        };
        ended(repl::play(start, room, repl::Options { seat, record, open, json, watch, overwrite }, &interrupt::STOP))
    }
}

fn ended(played: Result<(), Halt>) -> Result<(), Failure> {
    match played {
        Ok(()) | Err(Halt::Quit) => Ok(()),
        Err(Halt::Refused(error)) => Err(error.into()),
        Err(Halt::Output(error)) => Err(error.into()),
    }
}
