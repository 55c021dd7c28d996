//! What a seat may ask for besides a move: to take one back, to give up, or to play again.

use super::early::imagine;
use super::{Guest, NewGame, Table, notes};
use crate::diagnostic::{Cause, prose};
use crate::game::{Act, Detail, Game};
use crate::room::request::{Answer, Refusal, Request, Revision};
use crate::room::secrets;
use crate::spec::{Seat, Seats};
use crate::state::{Event, Recall, Viewer};

/// A move is tried in so many positions that its seat could not tell apart, to see whether it has learned anything.
const WORLDS: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Undo,
    Rematch,
}

/// It lapses when the game changes.
#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub wish: Wish,
    pub by: Seat,
    /// The people who have yet to agree. Bots always do.
    pub waiting: Seats,
}

impl Table {
    /// Grants a wish, or puts it to the others. The host needs nobody's consent.
    pub fn wish(&mut self, guest: &Guest, revision: Revision, wish: Wish) -> Result<(), Refusal> {
        self.check_revision(guest, revision)?;
        if wish == Wish::Rematch && self.game().to_move().is_some() {
            return Err(Refusal::new(Cause::Invalid, "this game has not ended"));
        }
        if *guest == Guest::Host {
            return self.grant(wish, None);
        }
        let Some(by) = self.player(guest)?.seats.iter().next() else { return Ok(()) };
        let others = self.room.seating.people - Seats::only(by);
        let waiting = match wish {
            _ if self.proposal.is_some_and(|it| wish == Wish::Rematch && it.wish == wish) => {
                return self.answer(guest, revision, true);
            }
            Wish::Undo if !self.place(by).early.is_empty() => return self.change_early(by, |kept| _ = kept.pop()),
            Wish::Undo if !self.may_undo(Some(by)) => {
                return Err(Refusal::new(Cause::Invalid, "you have made no move"));
            }
            Wish::Undo if others.is_empty() || is_free(self.game(), by) => Seats::NONE,
            _ => others,
        };
        if waiting.is_empty() {
            return self.grant(wish, Some(by));
        }
        self.proposal = Some(Proposal { wish, by, waiting });
        Ok(())
    }

    /// The seat that asked may say no too.
    pub fn answer(&mut self, guest: &Guest, revision: Revision, agrees: bool) -> Result<(), Refusal> {
        self.check_revision(guest, revision)?;
        let seats = self.player(guest)?.seats;
        let Some(mut proposal) = self.proposal else { return Err(Refusal::Stale) };
        proposal.waiting = (proposal.waiting - seats) & self.room.seating.people;
        if !agrees {
            let names = prose::all_of(seats.iter().map(|seat| self.spec().seat_name(seat)));
            self.news = Vec::from_iter((!seats.contains(proposal.by)).then(|| (None, format!("{names} says no."))));
        } else if proposal.waiting.is_empty() {
            return self.grant(proposal.wish, Some(proposal.by));
        }
        self.proposal = agrees.then_some(proposal);
        Ok(())
    }

    /// How many plies stood before the last move of a seat; or for the host, of any person.
    fn before_last_move(&self, by: Option<Seat>) -> Option<usize> {
        let people = Some(self.room.seating.people).filter(|it| !it.is_empty()).unwrap_or(self.spec().everyone());
        let movers = by.map_or(people, Seats::only);
        self.game().plies().iter().rposition(|ply| matches!(ply.act, Act::Move(seat, _) if movers.contains(seat)))
    }

    pub(super) fn may_undo(&self, by: Option<Seat>) -> bool {
        let has_early = by.is_some_and(|seat| !self.place(seat).early.is_empty());
        has_early || self.game().stopped.is_some() || self.before_last_move(by).is_some()
    }

    fn grant(&mut self, wish: Wish, by: Option<Seat>) -> Result<(), Refusal> {
        match wish {
            Wish::Undo => self.undo(by),
            Wish::Rematch => {
                self.new_game(NewGame { rules: self.rules().clone(), bots: self.room.options.bots.clone() })
            }
        }
    }

    fn undo(&mut self, by: Option<Seat>) -> Result<(), Refusal> {
        let (before, plies) = (self.revision_of(None), self.game().plies());
        let length = if self.game().stopped.is_some() { Some(plies.len()) } else { self.before_last_move(by) };
        let length = length.ok_or_else(|| Refusal::new(Cause::Invalid, "there is nothing to undo"))?;
        let (count, carried) = (plies.len() - length, notes::carried(&plies[length..]));
        let reply = self.saved(|room| {
            room.game.undo(count)?;
            (room.seating.bots_wait, room.seating.streak) = (room.seating.people.is_empty(), 0);
            Ok(room.settle(Answer::PLAYED, Vec::new()))
        })?;
        self.notices.extend(reply.notices);
        if !carried.is_empty() {
            carried.iter().for_each(|note| self.room.game.comment(note));
            _ = self.save_now();
        }
        let who = by.map_or("The host", |seat| self.spec().seat_name(seat));
        let what = if count == 0 { "the resignation".into() } else { prose::counted(count, "move") };
        self.news = vec![(None, format!("{who} took back {what}."))];
        self.kept.places.values_mut().for_each(|place| place.early.clear());
        self.after_change(before);
        Ok(())
    }

    pub fn resign(&mut self, guest: &Guest, revision: Revision) -> Result<(), Refusal> {
        self.check_revision(guest, revision)?;
        let (before, client) = (self.revision_of(None), self.player(guest)?);
        self.request(client, Request::Resign)?;
        self.news.clear();
        self.after_change(before);
        Ok(())
    }
}

/// Whether the last move is this seat's, and has revealed nothing.
fn is_free(game: &Game, seat: Seat) -> bool {
    let Some(last) = game.plies().last().filter(|last| !last.reveals && game.to_move().is_some()) else { return false };
    let Act::Move(mover, made) = last.act else { return false };
    let viewer = Viewer::Seat(seat);
    if mover != seat || !secrets::are_kept_from(game, viewer) {
        return mover == seat;
    }
    // A shot that misses turns nothing up, and still tells where no ship lies.
    let outcome = |game: &Game| {
        let events = game.plies().last().into_iter().flat_map(|ply| &ply.events);
        let said =
            events.filter_map(|event| event.seen_by(viewer, game.spec())).filter(|it| matches!(it, Event::Said { .. }));
        (said.collect::<Vec<_>>(), crate::scene::view_json(game.spec(), &game.bare_view(viewer, Recall::Nothing)))
    };
    let Ok(earlier) = game.earlier(game.plies().len() - 1) else { return false };
    let (view, real) = (earlier.bare_view(viewer, Recall::All), outcome(game));
    (0..WORLDS).all(|number| {
        imagine(game, &view, number, Detail::Story)
            .is_some_and(|mut it| it.play(made, None).is_ok() && outcome(&it) == real)
    })
}
