//! The people at one screen or pipe: which seats they play, and so what they are shown.

use super::messages::Messages;
use crate::diagnostic::Diagnostic;
use crate::room::{Client, Notice, Room, Update};
use crate::spec::Seat;
use crate::state::Viewer;

/// Seats go by name, since `load` and `reload` may renumber them.
pub struct Sitting {
    pub room: Room,
    pub messages: Messages,
    /// The seat of `--as`.
    fixed: Option<String>,
    sees_all: bool,
    /// Whose secrets are on a shared screen.
    seated: Option<String>,
    /// Why saving last failed. It is reported once, and not at every move.
    told_fault: Option<String>,
}

impl Sitting {
    pub fn new(room: Room, fixed: Option<String>, sees_all: bool) -> Self {
        Self { room, messages: Messages::default(), fixed, sees_all, seated: None, told_fault: None }
    }

    pub fn public(&self) -> Update<'_> {
        self.room.update_for(Viewer::Public)
    }

    pub fn update(&self) -> Update<'_> {
        self.room.update_for(self.viewer())
    }

    fn find(&self, name: Option<&String>) -> Option<Seat> {
        self.public().spec().find_seat(name?).ok()
    }

    pub fn viewer(&self) -> Viewer {
        let people = self.public().people();
        let seat = match &self.fixed {
            Some(name) => self.find(Some(name)),
            None if self.sees_all || people.is_empty() => return Viewer::Referee,
            None if people.len() == 1 => people.iter().next(),
            None => self.seated(),
        };
        seat.map_or(Viewer::Public, Viewer::Seat)
    }

    /// Whether the view follows the move from one person to the next.
    pub fn is_shared(&self) -> bool {
        self.public().people().len() > 1 && self.fixed.is_none() && !self.sees_all
    }

    /// Whether what is typed or printed may hold secrets of other seats than the one shown.
    pub fn is_fixed(&self) -> bool {
        self.fixed.is_some()
    }

    pub fn seated(&self) -> Option<Seat> {
        self.find(self.seated.as_ref())
    }

    pub fn seat(&mut self, seat: Option<Seat>) {
        self.seated = seat.map(|seat| self.public().spec().seat_name(seat).to_owned());
    }

    /// The host, who moves for every person.
    pub fn client(&self) -> Client {
        Client { seats: self.public().people(), viewer: self.viewer(), sees_in_turn: self.is_shared(), is_host: true }
    }

    pub fn prompt(&self) -> String {
        let public = self.public();
        format!("{}> ", public.person_to_move().map_or("", |seat| public.spec().seat_name(seat)))
    }

    /// Has a room's notices said, and also that saving has begun to fail.
    pub fn note(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            if !(self.is_fixed() && matches!(notice, Notice::Printed(_))) {
                self.messages.add(notice);
            }
        }
        let fault = self.public().save_fault().cloned();
        let told = std::mem::replace(&mut self.told_fault, fault.as_ref().map(|fault| fault.message.clone()));
        if let Some(fault) = fault.filter(|_| told != self.told_fault) {
            let warning = Diagnostic { notes: fault.notes, ..Diagnostic::warning(fault.message) };
            self.messages.add(Notice::Warning(warning.help("play goes on; `save FILE` writes the game elsewhere")));
        }
    }

    pub fn save(&mut self) {
        let notice = self.room.flush();
        self.note(notice);
    }
}
