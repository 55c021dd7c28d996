//! The thread that owns the table. It does one job at a time, and after each sends what has changed to whoever listens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use axum::extract::ws::Utf8Bytes;
use axum::http::StatusCode;
use tokio::sync::{broadcast, oneshot};

use super::Address;
use super::frame::{self, Frame};
use super::guard::Denial;
use super::hosting::Hall;
use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::room::table::{Guest, Kept, Links, NewGame, Opening, Table};
use crate::room::{Notice, Refusal, Start, Watch};

/// How often the ruleset's files are looked at, and what waits for the disk is tried again.
const TICK: Duration = Duration::from_millis(250);
/// Bots that play among themselves are slowed to this, while anyone watches.
const PACE: Duration = Duration::from_millis(500);
/// Before a bot's move that could not be saved is tried again.
const RETRY: Duration = Duration::from_secs(2);
/// Frames that a slow page may be behind.
const BACKLOG: usize = 32;

type Job = Box<dyn FnOnce(&mut Keeper) + Send>;

/// Where other threads hand in jobs.
#[derive(Clone)]
pub struct Desk(pub Sender<Job>);

impl Desk {
    pub fn post(&self, job: impl FnOnce(&mut Keeper) + Send + 'static) {
        _ = self.0.send(Box::new(job));
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Keeper) -> Result<T, Denial> + Send + 'static,
    ) -> Result<T, Denial> {
        let (answer, answered) = oneshot::channel();
        self.post(move |keeper| _ = answer.send(job(keeper)));
        answered.await.unwrap_or_else(|_| Err(stopped()))
    }
}

pub fn stopped() -> Denial {
    Denial::new(StatusCode::SERVICE_UNAVAILABLE, Cause::Invalid, "the table has stopped")
}

/// Runs work that may take long and recurse deep.
pub fn think(work: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(work).is_ok()
}

/// A table, or what it will be laid with once the host has chosen a game.
pub enum Laying {
    Laid(Box<Table>),
    Unlaid(Unlaid),
}

pub struct Unlaid {
    pub kept: Kept,
    pub record: Option<PathBuf>,
    pub overwrite: bool,
}

impl Laying {
    pub fn links(&self) -> &Links {
        match self {
            Self::Laid(table) => table.links(),
            Self::Unlaid(unlaid) => &unlaid.kept.links,
        }
    }
}

/// The open pages of one link.
struct Audience {
    frames: broadcast::Sender<Utf8Bytes>,
    last: Utf8Bytes,
}

pub struct Keeper {
    laying: Laying,
    desk: Desk,
    links: Arc<RwLock<Links>>,
    address: Arc<Address>,
    watch: Option<Watch>,
    tell: fn(Notice),
    audiences: BTreeMap<Guest, Audience>,
    /// What has been worked out since the table last changed.
    frames: BTreeMap<Guest, Frame>,
    positions: BTreeMap<Guest, String>,
    /// Counts the loads of rules, so that a page knows when to fetch their looks again.
    pub edition: u64,
    /// The stage of the game that a bot is thinking about, and its stop.
    thinking: Option<(u64, Arc<AtomicBool>)>,
    bots_rest_until: Instant,
    /// Those whose hint is being worked out.
    pub advised: BTreeSet<Guest>,
}

impl Keeper {
    pub fn new(
        laying: Laying,
        desk: Desk,
        links: Arc<RwLock<Links>>,
        address: Arc<Address>,
        watch: Option<Watch>,
        tell: fn(Notice),
    ) -> Self {
        let (audiences, frames, positions, edition, thinking, advised) = Default::default();
        let bots_rest_until = Instant::now();
        Self {
            laying,
            desk,
            links,
            address,
            watch,
            tell,
            audiences,
            frames,
            positions,
            edition,
            thinking,
            bots_rest_until,
            advised,
        }
    }

    pub fn run(mut self, jobs: &Receiver<Job>) {
        let mut tick = Instant::now();
        loop {
            if tick <= Instant::now() {
                self.tick();
                tick = Instant::now() + TICK;
            }
            self.publish();
            self.rouse_bot();
            match jobs.recv_timeout(tick.saturating_duration_since(Instant::now())) {
                Ok(job) => job(&mut self),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    pub fn table(&mut self) -> Result<&mut Table, Denial> {
        match &mut self.laying {
            Laying::Laid(table) => Ok(table),
            Laying::Unlaid(_) => Err(Diagnostic::error("the host has not chosen a game yet").into()),
        }
    }

    /// The table, for a job after which any screen may have to change.
    pub fn change(&mut self) -> Result<&mut Table, Denial> {
        self.frames.clear();
        self.positions.clear();
        self.table()
    }

    pub fn start(&mut self, game: NewGame) -> Result<(), Denial> {
        if let Laying::Unlaid(Unlaid { kept, record, overwrite }) = &self.laying {
            let mut kept = kept.clone();
            kept.bots = game.bots.iter().map(|(seat, bot)| (seat.clone(), bot.to_string())).collect();
            let start = Start::fresh(&game.rules, kept.seed)?;
            let opening = Opening { start, kept, found_at: None, record: record.clone(), overwrite: *overwrite };
            self.laying = Laying::Laid(Box::new(Table::open(opening)?));
            self.frames.clear();
        } else {
            self.change()?.new_game(game)?;
        }
        self.follow_rules();
        Ok(())
    }

    fn follow_rules(&mut self) {
        self.edition += 1;
        if let (Laying::Laid(table), Some(watch)) = (&self.laying, &mut self.watch) {
            // A built-in game has no files, and the watch then stays as it is.
            _ = watch.follow(table.rules());
        }
    }

    fn tick(&mut self) {
        if self.table().is_ok_and(|table| table.is_held_up()) {
            self.change().map(Table::catch_up).unwrap_or_default();
        }
        if !self.watch.as_mut().is_some_and(Watch::has_changed) {
            return;
        }
        match (self.change().map(Table::reload), &mut self.watch) {
            (Ok(Err(error)), Some(watch)) => watch.include(&error),
            _ => self.follow_rules(),
        }
    }

    fn rouse_bot(&mut self) {
        let is_watched = self.audiences.values().any(|it| it.frames.receiver_count() > 0);
        let Laying::Laid(table) = &mut self.laying else { return };
        if let Some((stage, stop)) = &self.thinking {
            return stop.store(*stage != table.stage(), Ordering::Relaxed);
        }
        let Some(turn) = (self.bots_rest_until <= Instant::now()).then(|| table.bot_turn()).flatten() else { return };
        if is_watched && table.public().people().is_empty() {
            self.bots_rest_until = Instant::now() + PACE;
        }
        let (stop, desk) = (Arc::new(AtomicBool::new(false)), self.desk.clone());
        let thinking = (table.stage(), stop.clone());
        let has_begun = think(move || {
            let made = turn.think(&stop);
            desk.post(|keeper| {
                keeper.thinking = None;
                if let Ok(Err(Refusal::Fault(_))) = keeper.change().map(|table| table.apply_bot_move(made)) {
                    keeper.bots_rest_until = Instant::now() + RETRY;
                }
            });
        });
        self.thinking = has_begun.then_some(thinking);
    }

    /// A frame that is the same as the last is not sent, so nobody learns that something has happened out of their sight.
    fn publish(&mut self) {
        if let Laying::Laid(table) = &mut self.laying {
            table.take_notices().into_iter().for_each(self.tell);
            if *self.links.read().unwrap_or_else(PoisonError::into_inner) != *table.links() {
                *self.links.write().unwrap_or_else(PoisonError::into_inner) = table.links().clone();
            }
        }
        self.audiences.retain(|_, audience| audience.frames.receiver_count() > 0);
        for guest in self.audiences.keys().cloned().collect::<Vec<_>>() {
            let Frame { text, .. } = self.frame(&guest);
            if let Some(audience) = self.audiences.get_mut(&guest).filter(|audience| audience.last != text) {
                _ = audience.frames.send(text.clone());
                audience.last = text;
            }
        }
    }

    pub fn frame(&mut self, guest: &Guest) -> Frame {
        if let Some(frame) = self.frames.get(guest) {
            return frame.clone();
        }
        let pages = self.audiences.iter().map(|(guest, audience)| (guest.clone(), audience.frames.receiver_count()));
        let hall = Hall { address: &self.address, pages: pages.collect(), is_watching_files: self.watch.is_some() };
        let frame = match &mut self.laying {
            Laying::Laid(table) => frame::of(table, guest, &hall, self.edition),
            Laying::Unlaid(_) => frame::unlaid(guest),
        };
        self.frames.entry(guest.clone()).or_insert(frame).clone()
    }

    pub fn position(&mut self, guest: &Guest) -> Result<String, Denial> {
        if let Some(position) = self.positions.get(guest) {
            return Ok(position.clone());
        }
        let position = self.table()?.position(guest).to_string();
        Ok(self.positions.entry(guest.clone()).or_insert(position).clone())
    }

    /// The present frame, and all that follow it.
    pub fn join(&mut self, guest: &Guest) -> Result<(Utf8Bytes, broadcast::Receiver<Utf8Bytes>), Denial> {
        let last = self.frame(guest).text;
        let fresh = || Audience { frames: broadcast::Sender::new(BACKLOG), last };
        let audience = self.audiences.entry(guest.clone()).or_insert_with(fresh);
        if audience.frames.receiver_count() >= if *guest == Guest::Watcher { limits::WATCHERS } else { limits::PAGES } {
            return Err(Denial::too_many("this link is open in too many pages"));
        }
        let joined = (audience.last.clone(), audience.frames.subscribe());
        self.count_guests();
        Ok(joined)
    }

    /// Only the host is shown who is here.
    pub fn count_guests(&mut self) {
        self.frames.remove(&Guest::Host);
    }
}
