//! `rulebox serve`

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anstyle::{Ansi256Color, Style};
use serde_json::json;

use super::play::seat_and_bot;
use super::shared::{Choices, Failure, report};
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Error, printable};
use crate::room::table::{Guest, Kept, Links, Opening, Table};
use crate::room::{Notice, Start, StateFolder, Watch};
use crate::scene::text;
use crate::state::Rng;
use crate::web::{self, Address, Laying, PublicUrl, Unlaid};

const USUAL_PORT: u16 = 8080;

const EXAMPLES: &str = "Examples:
  rulebox serve                                     choose a built-in game in the browser
  rulebox serve dragon-crossing --bot red=medium    against a bot
  rulebox serve hearts --lan                        with friends on this network, and their phones
  rulebox serve mine/ --watch --record a.record     every save of the rules reaches every screen
  rulebox serve --resume a.record                   bring that table back, with the same links";

/// Play a game in the browser, with a link for each seat
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in name, or the path of a ruleset's folder or YAML file [default: the host chooses]
    game: Option<String>,
    #[command(flatten)]
    choices: Choices,
    /// The port to listen on; 0 takes any free one [default: 8080 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let in other machines on this network, and print QR codes
    #[arg(long)]
    lan: bool,
    /// The address of a reverse proxy or tunnel that leads here, for the links
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Let a bot play a seat: easy, medium, hard, random, greedy or mcts:N
    #[arg(long, value_name = "SEAT=BOT", value_parser = seat_and_bot)]
    bot: Vec<(String, BotSpec)>,
    /// Deal the same game again
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save the game in this file as it goes, and later games beside it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let --record replace another game
    #[arg(long)]
    overwrite: bool,
    /// Bring back the table that kept this record, or go on from any other; with no FILE, the last game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "players", "set"])]
    resume: Option<Option<PathBuf>>,
    /// With --resume: go on under this ruleset, a built-in name or a path
    #[arg(long, value_name = "GAME", requires = "resume", conflicts_with = "game")]
    rules: Option<String>,
    /// Replay the game under the new rules whenever one of their files is saved
    #[arg(long)]
    watch: bool,
    /// Let the seats ask a bot for hints
    #[arg(long)]
    hints: bool,
    /// Keep showing pieces that have been seen
    #[arg(long)]
    aid: bool,
    /// Print the links as one JSON object
    #[arg(long)]
    json: bool,
}

/// A game to go on with, and the table that was kept beside its record.
type Resumed = (Start, Option<(PathBuf, Kept)>);

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let seed = self.seed.map_or_else(Rng::fresh_seed, Ok)?;
        let (start, found) = match (&self.game, &self.resume) {
            (Some(game), _) => (Some(Start::fresh(&self.choices.load_quietly(game)?, seed)?), None),
            (None, Some(file)) => self.resume(file.as_deref(), seed).map(|(start, found)| (Some(start), found))?,
            (None, None) => self.check_gameless().map(|()| (None, None))?,
        };
        let (found_at, kept) = found.unzip();
        let listener = self.listen(kept.as_ref().map(|kept| kept.port))?;
        let mut kept = kept.map_or_else(|| Links::fresh().map(|links| Kept::new(links, seed)), Ok)?;
        kept.port = listener.local_addr()?.port();
        (kept.allows_hints, kept.has_aid) = (kept.allows_hints || self.hints, kept.has_aid || self.aid);
        if !self.bot.is_empty() {
            kept.bots = self.bot.iter().map(|(seat, bot)| (seat.clone(), bot.to_string())).collect();
        }
        let address = Address::new(kept.port, self.lan, self.public_url.clone());
        let (record, overwrite) = (self.record.clone(), self.overwrite);
        let watch = start.as_ref().filter(|_| self.watch).map(|start| Watch::new(start.rules())).transpose()?;
        let laying = match start {
            Some(start) => Laying::Laid(Box::new(Table::open(Opening { start, kept, found_at, record, overwrite })?)),
            None => Laying::Unlaid(Unlaid { kept, record, overwrite }),
        };
        self.announce(&laying, &address)?;
        Ok(web::serve(listener, address, laying, watch, tell)?)
    }

    fn check_gameless(&self) -> Result<(), Diagnostic> {
        if self.watch || !self.bot.is_empty() || self.choices.players.is_some() || !self.choices.set.is_empty() {
            let fault = Diagnostic::error("`--bot`, `--players`, `--set` and `--watch` need a game");
            return Err(fault.help("name one, as in `rulebox serve hearts --bot east=medium`"));
        }
        Ok(())
    }

    fn resume(&self, file: Option<&Path>, seed: u64) -> Result<Resumed, Error> {
        let latest = || StateFolder::find()?.latest().map(|latest| latest.file);
        let none =
            || Diagnostic::error("no game has been saved yet").because(Cause::File).help("name one: `--resume FILE`");
        let file = file.map(Path::to_owned).or_else(latest).ok_or_else(none)?;
        let open = |file: &Path, seed| Start::resume(file, self.rules.as_deref(), seed, self.choices.interpret);
        if let Some((record, kept)) = Kept::find(&file)? {
            let start = open(&record, self.seed.unwrap_or(kept.seed))?;
            if self.rules.is_some() || Table::was_of(&kept, &start) {
                return Ok((start, Some((record, kept))));
            }
        }
        Ok((open(&file, seed)?, None))
    }

    /// A table that is resumed wants its old port, for the sake of the pages that are still open.
    fn listen(&self, old: Option<u16>) -> Result<TcpListener, Diagnostic> {
        let bind = |port| TcpListener::bind((if self.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST }, port));
        let (wanted, may_move) = (self.port.or(old), self.public_url.is_none());
        let port = wanted.unwrap_or(USUAL_PORT);
        bind(port).or_else(|error| if wanted.is_none() && may_move { bind(0) } else { Err(error) }).map_err(|error| {
            let why = match error.kind() {
                ErrorKind::AddrInUse => "another program is using it, perhaps another table".into(),
                kind => kind.to_string(),
            };
            Diagnostic::error(format!("cannot listen on port {port}: {why}"))
                .help("give another with `--port`; 0 takes any free one")
        })
    }

    fn announce(&self, laying: &Laying, address: &Address) -> io::Result<()> {
        let link = |guest: Guest| address.link(&laying.links().path(&guest).unwrap_or_default());
        let update = if let Laying::Laid(table) = laying { Some(table.public()) } else { None };
        let people = update.iter().flat_map(|update| update.people().iter().map(|seat| update.spec().seat_name(seat)));
        let seats: Vec<(&str, String)> = people.map(|name| (name, link(Guest::Seat(name.into())))).collect();
        let (host, watch, mut out) = (link(Guest::Host), link(Guest::Watcher), anstream::stdout().lock());
        if self.lan && !address.is_shared() {
            report(&Diagnostic::warning("this computer is on no network, so the links work only here"));
        }
        if self.json {
            let seats: serde_json::Value = seats.into_iter().collect();
            writeln!(out, "{}", json!({ "host": host, "watch": watch, "seats": seats }))?;
            return out.flush();
        }
        match &update {
            Some(update) => {
                writeln!(out, "{} is on the table. Open your seat's link:\n", crate::scene::title(update.spec()))?
            }
            None => writeln!(out, "Open the host's link to choose a game:\n")?,
        }
        let width = seats.iter().map(|(name, _)| text::width(name)).fold("watch".len(), usize::max);
        let ink = Style::new().fg_color(Some(Ansi256Color(16).into())).bg_color(Some(Ansi256Color(231).into()));
        for (name, link) in &seats {
            writeln!(out, "  {}  {link}", text::pad(name, width))?;
            if let Some(code) = web::qr_code(link).filter(|_| address.is_shared()) {
                code.lines().try_for_each(|line| writeln!(out, "  {ink}{line}{ink:#}"))?;
                writeln!(out)?;
            }
        }
        writeln!(out, "  {:width$}  {watch}\n  {:width$}  {host}\n", "watch", "host")?;
        if let [_, others @ ..] = &address.neighbours[..]
            && !others.is_empty()
        {
            writeln!(out, "If a link does not open, try {} in it.", crate::diagnostic::prose::either(others))?;
        }
        let file = update.as_ref().and_then(|update| update.file()).map(|file| format!(" {}", file.display()));
        writeln!(
            out,
            "Every move is saved. Ctrl-C stops the table, and `rulebox serve --resume{}` brings it back.",
            file.unwrap_or_default()
        )?;
        out.flush()
    }
}

fn tell(notice: Notice) {
    let line = match notice {
        Notice::Warning(warning) => return report(&warning),
        Notice::Printed(line) => line,
        Notice::LastGameIn(file) => format!("The last game is in {}.", file.display()),
        Notice::WholeGameIn(file) => {
            format!("The edit has cut the game short. The whole of it is in {}.", file.display())
        }
        Notice::Displaced { from, to } => {
            format!("Something else has changed {}, so the game is now saved in {}.", from.display(), to.display())
        }
        Notice::BotsHalted(moves) => format!("The bots have made {moves} moves in a row, and wait for the host."),
        _ => return,
    };
    _ = writeln!(anstream::stderr(), "{}", printable(&line));
}
