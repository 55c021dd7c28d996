//! A room at which each person has a screen of their own.
//!
//! It adds what one keyboard has no need of: links, secret moves that are made early, the others' consent, and notes.
//! And it is stricter about the disk: a move that cannot be saved is not made.

mod consent;
mod early;
mod hosting;
mod kept;
mod links;
mod notes;
mod offer;
mod outlook;
mod reasons;

use std::path::{Path, PathBuf};

pub use consent::Wish;
pub use hosting::{NewGame, Sight};
pub use kept::Kept;
pub use links::{Guest, Links};
pub use offer::Offer;
pub use outlook::{Entry, Outlook, Picture};

use super::request::{Answer, Chaining, Client, Notice, Refusal, Request, Revision};
use super::thinking::Hint;
use super::{BotMove, BotTurn, Options, Room, Saving, Start, StateFolder, Update, moves};
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::game::{Act, Game, Ply, Rules};
use crate::spec::{Seat, Seats, Spec};
use crate::state::{Recall, Viewer};
use consent::Proposal;
use early::Ahead;
use kept::Place;

/// Bots wait for the host after so many moves in a row.
const BOT_STREAK: usize = 2000;

/// How a table is first laid.
pub struct Opening {
    pub start: Start,
    pub kept: Kept,
    /// The record beside which that was found.
    pub found_at: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub overwrite: bool,
}

pub struct Table {
    room: Room,
    kept: Kept,
    /// The record beside which something is kept, and what.
    written: Option<(PathBuf, Kept)>,
    /// The file that the host named. Later games are numbered after it.
    first_record: Option<PathBuf>,
    /// For each seat, the oldest revision that its move may name.
    floors: Vec<Revision>,
    ahead: Vec<Option<Ahead>>,
    proposal: Option<Proposal>,
    /// What has happened besides moves, since a person last moved. With a seat, it is for that seat alone.
    news: Vec<(Option<Seat>, String)>,
    /// What has gone wrong since the last move, and with the last edit of the rules. Only the host is told.
    trouble: Option<String>,
    broken_edit: Option<String>,
    /// For the host's terminal.
    notices: Vec<Notice>,
}

impl Table {
    pub fn open(Opening { start, mut kept, found_at, record, overwrite }: Opening) -> Result<Self, Error> {
        let bots = kept.bots.iter().map(|(seat, bot)| Ok((seat.clone(), bot.parse().map_err(Diagnostic::error)?)));
        let options = Options {
            bots: bots.collect::<Result<_, Diagnostic>>()?,
            viewed_seats: Vec::new(),
            max_moves: BOT_STREAK,
            allows_edits: false,
            recall: if kept.has_aid { Recall::All } else { Recall::Nothing },
            interpret: false,
            saving: Saving::Always,
            folder: StateFolder::find(),
        };
        let is_autosave = |file: &Path| options.folder.as_ref().is_some_and(|folder| folder.holds(file));
        let own = start.file().filter(|file| found_at.is_some() && !is_autosave(file)).map(Path::to_owned);
        let written = found_at.filter(|_| record.is_none()).map(|path| (path, Kept::default()));
        let first_record = record.or(own);
        kept.seed = start.seed;
        let (mut room, notices) = Room::open(start, options)?;
        if let Some(path) = first_record.clone() {
            if path.exists() && !path.is_file() {
                let fault = Diagnostic::error(format!("{} is not a plain file", path.display()));
                return Err(fault.because(Cause::File).help("give another name").into());
            }
            room.files.record_in(&room.game, path, overwrite)?;
        }
        let (floors, ahead, proposal, news, trouble, broken_edit) = Default::default();
        let mut table =
            Self { room, kept, written, first_record, floors, ahead, proposal, news, trouble, broken_edit, notices };
        table.notices.extend(table.room.flush());
        table.room.files.fault.clone().map_or(Ok(()), Err)?;
        table.forget_played_moves();
        table.follow(Seats::NONE);
        table.keep()?;
        table.catch_up();
        Ok(table)
    }

    /// Whether what was kept beside a record is of the game that it now holds.
    pub fn was_of(kept: &Kept, start: &Start) -> bool {
        kept.game == kept::mark(&start.game)
    }

    pub fn rules(&self) -> &Rules {
        self.room.game.rules()
    }

    fn spec(&self) -> &Spec {
        self.room.game.spec()
    }

    pub fn links(&self) -> &Links {
        &self.kept.links
    }

    /// What all seats know, and where the game is saved.
    pub fn public(&self) -> Update<'_> {
        self.room.update_for(Viewer::Public)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// None for a seat that the present game does not have.
    fn seat_of(&self, guest: &Guest) -> Option<Seat> {
        let Guest::Seat(name) = guest else { return None };
        self.spec().seats.iter().position(|seat| seat.name == *name).map(Seat::at)
    }

    fn place(&self, seat: Seat) -> &Place {
        static VACANT: Place = Place { name: String::new(), early: Vec::new(), lead: 0 };
        self.kept.places.get(self.spec().seat_name(seat)).unwrap_or(&VACANT)
    }

    fn place_mut(&mut self, seat: Seat) -> &mut Place {
        self.kept.places.entry(self.room.game.spec().seat_name(seat).into()).or_default()
    }

    fn client(&self, guest: &Guest) -> Client {
        let people = self.room.seating.people;
        let (seats, viewer) = match (guest, self.kept.sight) {
            (Guest::Host, Sight::Referee) => (Seats::NONE, Viewer::Referee),
            (Guest::Host, Sight::InTurn) => {
                let lone = people.iter().next().filter(|_| people.len() == 1);
                (people, self.public().person_to_move().or(lone).map_or(Viewer::Public, Viewer::Seat))
            }
            _ => self.seat_of(guest).map_or((Seats::NONE, Viewer::Public), |it| (Seats::only(it), Viewer::Seat(it))),
        };
        Client { seats: seats & people, viewer, sees_in_turn: false, is_host: *guest == Guest::Host }
    }

    /// The client of a guest who plays some seat.
    fn player(&self, guest: &Guest) -> Result<Client, Refusal> {
        let client = self.client(guest);
        let why = match guest {
            _ if !client.seats.is_empty() => return Ok(client),
            Guest::Seat(name) if self.seat_of(guest).is_some() => format!("a bot is playing {name}"),
            Guest::Seat(name) => format!("{name} has no seat in this game"),
            Guest::Host | Guest::Watcher => "this link plays no seat".into(),
        };
        Err(Refusal::new(if matches!(guest, Guest::Seat(_)) { Cause::OutOfTurn } else { Cause::Forbidden }, why))
    }

    fn revision_of(&self, seat: Option<Seat>) -> Revision {
        let lead = seat.map_or(0, |seat| self.place(seat).lead);
        (self.room.game.plies().len() as u64).wrapping_add(self.kept.offset).wrapping_add(lead)
    }

    fn check_revision(&self, guest: &Guest, revision: Revision) -> Result<(), Refusal> {
        let seat = self.seat_of(guest);
        let present = self.revision_of(seat);
        let floor = seat.map_or(present, |seat| self.floors[seat.index()]);
        if (floor..=present).contains(&revision) { Ok(()) } else { Err(Refusal::Stale) }
    }

    /// The position as JSON, with its revision and the moves that may be made early.
    pub fn position(&self, guest: &Guest) -> serde_json::Value {
        let (mut position, seat) = (self.room.update_for(self.client(guest).viewer).json(), self.seat_of(guest));
        position["revision"] = self.revision_of(seat).into();
        if let Some(ahead) = seat.and_then(|seat| self.open_ahead(seat)) {
            position["early"] = ahead.moves.iter().map(|made| made.spelt(self.spec())).collect();
        }
        position
    }

    /// Makes a move, or keeps it until its turn comes. Either way it is on disk when this returns.
    pub fn play(&mut self, guest: &Guest, revision: Revision, text: &str) -> Result<(), Refusal> {
        self.check_revision(guest, revision)?;
        let client = self.player(guest)?;
        moves::mover(&self.room.game)?;
        notes::check_unsigned(self.spec(), text)?;
        if let Some(seat) = self.seat_of(guest).filter(|&seat| self.open_ahead(seat).is_some()) {
            return self.play_early(seat, client, text);
        }
        let (seat, length) = (self.room.game.to_move(), self.room.game.plies().len());
        let played = self.request(client, Request::Line(text.into(), Chaining::Guarded));
        let unplayed = played.map_err(|refusal| self.confide(refusal))?;
        self.news =
            unplayed.into_iter().map(|why| (seat, format!("The rest of the line was not played: {why}."))).collect();
        self.after_moves(length, self.choosing() - client.seats);
        self.catch_up();
        Ok(())
    }

    /// Has the room carry a request out, and gives why any part of it was not played.
    fn request(&mut self, client: Client, request: Request) -> Result<Vec<String>, Refusal> {
        let client = Client { is_host: true, ..client };
        let reply = self.saved(|room| room.apply(client, room.revision, request))?;
        let mut unplayed = Vec::new();
        for notice in reply.notices {
            match notice {
                Notice::NotPlayed { why, .. } => unplayed.push(why),
                other => self.notices.push(other),
            }
        }
        Ok(unplayed)
    }

    /// Goes forward or back in the game; and if that cannot be saved, returns to where it was.
    fn saved<T>(&mut self, work: impl FnOnce(&mut Room) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let room = &mut self.room;
        let (length, stopped, do_bots_wait) =
            (room.game.plies().len(), room.game.stopped.clone(), room.seating.bots_wait);
        let done = work(room)?;
        let Some(fault) = room.files.fault.clone() else { return Ok(done) };
        if room.game.plies().len() > length {
            room.game.undo(room.game.plies().len() - length)?;
        }
        while room.game.plies().len() < length && room.game.redo()? {}
        (room.game.stopped, room.seating.bots_wait, room.files.is_behind) = (stopped, do_bots_wait, true);
        // The record may have been written, and only the copy of its rules not.
        self.notices.extend(room.flush());
        Err(self.unsaved(fault))
    }

    /// Tells the host why, and gives the refusal for a guest, who is not told the host's paths.
    fn unsaved(&mut self, fault: Diagnostic) -> Refusal {
        self.complain(format!("The game cannot be saved, so no move can be made: {}", fault.brief()), fault.into());
        let message =
            "nothing was done, since the game cannot be saved: the host's disk is full, or cannot be written to";
        Refusal::new(Cause::File, message)
    }

    /// A script's fault may quote any secret, so it goes to the host's terminal, and only its place to the host's page.
    fn confide(&mut self, refusal: Refusal) -> Refusal {
        let Refusal::Fault(error) = &refusal else { return refusal };
        let is_scripts =
            |fault: &&Diagnostic| fault.cause == Cause::Script || fault.place.is_some() && fault.cause == Cause::Limit;
        let Some(fault) = error.faults.iter().find(is_scripts) else { return refusal };
        let told = match &fault.place {
            _ if !super::secrets::are_kept_from(&self.room.game, self.client(&Guest::Host).viewer) => fault.to_string(),
            Some(at) => format!("The rules failed at line {} of {}. The terminal says why.", at.line(), at.source.name),
            None => "The rules failed. The terminal says why.".into(),
        };
        self.complain(told, error.clone());
        Refusal::new(Cause::Script, "the ruleset's script failed on this move, and the host has been told why")
    }

    fn complain(&mut self, told: String, error: Error) {
        if self.trouble.as_ref() != Some(&told) {
            self.notices.extend(error.faults.into_iter().map(Notice::Warning));
        }
        self.trouble = Some(told);
    }

    /// The seats that have a secret move to make early.
    fn choosing(&self) -> Seats {
        self.spec().everyone().iter().filter(|&seat| self.open_ahead(seat).is_some()).collect()
    }

    /// Follows the moves that were added to `length` plies, while some seats were `choosing` a later one.
    fn after_moves(&mut self, length: usize, choosing: Seats) {
        let is_secret = |ply: &Ply| matches!(ply.act, Act::Move(_, made) if self.spec().action(made.action).secret);
        let choosing = if self.room.game.plies()[length..].iter().all(is_secret) { choosing } else { Seats::NONE };
        (self.proposal, self.trouble) = (None, None);
        self.follow(choosing);
        self.keep_or_complain();
    }

    /// Follows any change that is not a move. `before` is the revision that it began at.
    fn after_change(&mut self, before: Revision) {
        self.kept.offset = (before + 1).wrapping_sub(self.room.game.plies().len() as u64);
        (self.proposal, self.trouble) = (None, None);
        self.follow(Seats::NONE);
        self.keep_or_complain();
        self.catch_up();
    }

    /// Works out anew what each seat may do. Those that were `choosing` a secret move, and still are, need not look again.
    fn follow(&mut self, choosing: Seats) {
        let everyone = self.spec().everyone();
        self.floors.resize(everyone.len(), 0);
        self.ahead.resize_with(everyone.len(), || None);
        for seat in everyone.iter() {
            self.look_ahead(seat);
            let goes_on = self.room.game.to_move() == Some(seat) || self.open_ahead(seat).is_some();
            if !(choosing.contains(seat) && goes_on) {
                self.floors[seat.index()] = self.revision_of(Some(seat));
            }
        }
    }

    /// Brings the file beside the record up to date.
    fn keep(&mut self) -> Result<(), Diagnostic> {
        let (room, kept) = (&self.room, &mut self.kept);
        room.seating.people.iter().try_for_each(|seat| kept.links.add_seat(room.game.spec().seat_name(seat)))?;
        let name =
            |seat: &str| room.game.spec().find_seat(seat).map(|seat| room.game.spec().seat_name(seat).to_owned());
        kept.bots =
            room.options.bots.iter().filter_map(|(seat, bot)| Some((name(seat).ok()?, bot.to_string()))).collect();
        (kept.seed, kept.game) = (room.seed, kept::mark(&room.game));
        let Some(file) = &room.files.file else { return Ok(()) };
        if self.written.as_ref().is_some_and(|(path, written)| path == file && written == kept) {
            return Ok(());
        }
        kept.write(file)?;
        match self.written.replace((file.clone(), kept.clone())) {
            Some((old, _)) if !crate::disk::is_same_file(&old, file) => kept::leave_address(&old, file),
            _ => Ok(()),
        }
    }

    /// For what the record already holds, or the game can do without.
    fn keep_or_complain(&mut self) {
        if let Err(fault) = self.room.files.fault.clone().map_or(Ok(()), Err).and(self.keep()) {
            self.complain(format!("The table cannot be saved: {}", fault.brief()), fault.into());
        }
    }

    /// Saves a game even if no move has been made in it.
    fn save_now(&mut self) -> Result<(), Diagnostic> {
        self.room.files.is_wanted = true;
        self.room.files.is_behind = true;
        self.notices.extend(self.room.flush());
        self.room.files.fault.clone().map_or(Ok(()), Err)
    }

    /// Whether anything waits for the disk, and [`Self::catch_up`] should be tried now and then.
    pub fn is_held_up(&self) -> bool {
        self.room.game.to_move().is_some_and(|seat| !self.place(seat).early.is_empty())
    }

    pub fn bot_turn(&mut self) -> Option<BotTurn> {
        self.room.bot_turn()
    }

    /// It changes whenever a bot's thinking has become useless.
    pub fn stage(&self) -> u64 {
        self.room.revision
    }

    pub fn apply_bot_move(&mut self, made: BotMove) -> Result<(), Refusal> {
        let length = self.room.game.plies().len();
        let reply = self.saved(|room| room.apply_bot_move(made)).map_err(|refusal| self.confide(refusal))?;
        self.notices.extend(reply.notices);
        if matches!(reply.answer, Answer::Played { .. }) {
            self.after_moves(length, self.choosing());
            self.catch_up();
        }
        Ok(())
    }

    /// A hint for a guest who is to move, still to be thought about.
    pub fn hint(&self, guest: &Guest, bot: &BotSpec) -> Result<Box<Hint>, Refusal> {
        let client = self.player(guest)?;
        if !self.kept.allows_hints {
            return Err(Refusal::new(Cause::Forbidden, "the host does not allow hints"));
        }
        self.room.hint(client, bot)
    }

    fn game(&self) -> &Game {
        &self.room.game
    }
}
