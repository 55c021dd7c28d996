//! What only the host may do. The front end vouches that it is the host who asks.

use std::path::PathBuf;

use super::{Guest, Table};
use crate::bots::BotSpec;
use crate::diagnostic::Error;
use crate::disk;
use crate::game::Rules;
use crate::room::request::{Answer, Cut, Notice, Refusal};
use crate::room::{Start, secrets};
use crate::spec::Seat;
use crate::state::Viewer;

/// How much the host is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sight {
    #[default]
    Public,
    Referee,
    /// The host plays every person's seat, and sees each in its turn.
    InTurn,
}

pub struct NewGame {
    pub rules: Rules,
    pub bots: Vec<(String, BotSpec)>,
}

impl Table {
    pub fn sight(&self) -> Sight {
        self.kept.sight
    }

    /// Once the host has been shown a secret, the seats are told so for the rest of the game.
    pub fn set_sight(&mut self, sight: Sight) {
        self.kept.sight = sight;
        self.note_sight();
        self.keep_or_complain();
    }

    fn note_sight(&mut self) {
        self.kept.has_host_looked |= match self.kept.sight {
            Sight::Public => false,
            Sight::Referee => true,
            Sight::InTurn => secrets::are_kept_from(self.game(), Viewer::Public),
        };
    }

    pub fn allows_hints(&self) -> bool {
        self.kept.allows_hints
    }

    pub fn allow_hints(&mut self, is_allowed: bool) {
        self.kept.allows_hints = is_allowed;
        self.keep_or_complain();
    }

    /// What has gone wrong, for the host's page.
    pub fn troubles(&self) -> impl Iterator<Item = &str> {
        self.broken_edit.iter().chain(&self.trouble).map(String::as_str)
    }

    pub fn bot(&self, seat: Seat) -> Option<&BotSpec> {
        let mut bots = self.room.options.bots.iter();
        bots.rfind(|(name, _)| self.spec().find_seat(name).is_ok_and(|it| it == seat)).map(|(_, bot)| bot)
    }

    /// Puts a bot on a seat, or with None takes it off.
    pub fn seat_bot(&mut self, name: &str, bot: Option<BotSpec>) -> Result<(), Refusal> {
        let (seat, room) = (self.spec().find_seat(name)?, &mut self.room);
        let name = room.game.spec().seat_name(seat).to_owned();
        let news = if bot.is_some() { format!("A bot now plays {name}.") } else { format!("The bot has left {name}.") };
        room.options.bots.retain(|(other, _)| room.game.spec().find_seat(other).is_ok_and(|it| it != seat));
        room.options.bots.extend(bot.map(|bot| (name, bot)));
        room.reseat()?;
        (self.news, self.proposal) = (vec![(None, news)], None);
        self.place_mut(seat).early.clear();
        self.place_mut(seat).lead += 1;
        self.floors[seat.index()] = self.revision_of(Some(seat));
        self.look_ahead(seat);
        self.keep_or_complain();
        Ok(())
    }

    /// Lets bots that were stopped go on.
    pub fn resume_bots(&mut self) {
        (self.room.seating.bots_wait, self.room.seating.streak) = (false, 0);
    }

    /// The last game keeps its record, and this one gets the next free name beside it.
    pub fn new_game(&mut self, NewGame { rules, bots }: NewGame) -> Result<(), Refusal> {
        let (before, room) = (self.revision_of(None), &mut self.room);
        let start = Start::fresh(&rules, room.next_seed())?;
        let last_bots = std::mem::replace(&mut room.options.bots, bots);
        if let Err(refusal) = room.turn_to(start, false, &mut self.notices) {
            room.options.bots = last_bots;
            return Err(refusal);
        }
        room.reseat()?;
        if let Some(path) = self.next_record().filter(|_| self.room.files.file.is_none()) {
            self.room.files.record_in(&self.room.game, path, false)?;
        }
        self.room.files.is_wanted = self.written.is_some();
        self.notices.extend(self.room.settle(Answer::Replaced, Vec::new()).notices);
        self.kept.places.values_mut().for_each(|place| place.early.clear());
        (self.news, self.broken_edit) = (vec![(None, "This is a new game.".into())], None);
        (self.kept.has_host_looked, self.kept.sight) =
            (false, if self.kept.sight == Sight::InTurn { self.kept.sight } else { Sight::Public });
        self.note_sight();
        self.after_change(before);
        Ok(())
    }

    fn next_record(&self) -> Option<PathBuf> {
        let first = self.first_record.as_ref()?;
        let stem = first.file_stem()?.to_string_lossy();
        // A table that was resumed from `friday-2` goes on with `friday-3`.
        let is_numbered = |(stem, number): &(&str, &str)| {
            number.parse::<u16>().is_ok() && first.with_file_name(disk::numbered(stem, 1, "record.table")).exists()
        };
        let stem = stem.rsplit_once('-').filter(is_numbered).map_or(&*stem, |(stem, _)| stem);
        (2..)
            .map(|it| first.with_file_name(disk::numbered(stem, it, "record")))
            .find(|it| it.symlink_metadata().is_err())
    }

    /// Replays the game under the rules as they now stand on disk. If they are broken, play goes on under the old ones.
    pub fn reload(&mut self) -> Result<(), Error> {
        let (before, viewer, mut notices) = (self.revision_of(None), self.client(&Guest::Host).viewer, Vec::new());
        let answer = self.room.reload(viewer, &mut notices).map_err(Error::from).inspect_err(|error| {
            self.broken_edit = Some(error.to_string());
            self.notices.extend(error.faults.iter().cloned().map(Notice::Warning));
        })?;
        self.broken_edit = None;
        for notice in self.room.settle(answer, notices).notices {
            let Notice::Reloaded { moves, cut } = notice else {
                self.notices.push(notice);
                continue;
            };
            let (news, why) = match cut {
                None => ("The rules have changed, and the game goes on under the new ones.".into(), None),
                Some(Cut::Setup { why }) => ("The rules have changed the setup, so this is a new game.".into(), why),
                Some(Cut::Move { told, why }) => {
                    let (told, why) = (told.unwrap_or_else(|| "the next move".into()), why.map(|it| format!(": {it}")));
                    let why = format!(
                        "The new rules forbid {told}{}. Mend the edit, and the rest comes back.",
                        why.unwrap_or_default()
                    );
                    (format!("The rules have changed, and the game has gone back to move {moves}."), Some(why))
                }
            };
            (self.news, self.broken_edit) = (vec![(None, news)], why);
        }
        self.forget_played_moves();
        self.after_change(before);
        Ok(())
    }
}
