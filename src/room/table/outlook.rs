//! All that one guest's screen shows. Like an update, it holds nothing that the guest may not know.

use std::collections::BTreeSet;

use super::consent::Proposal;
use super::{Guest, Offer, Sight, Table};
use crate::diagnostic::Cause;
use crate::game::{Detail, Game};
use crate::room::request::{Refusal, Revision};
use crate::room::secrets;
use crate::scene::{self, Faces, Scene, Story, Text};
use crate::spec::{Seat, Seats};
use crate::state::{Chance, Recall, Rng, View, Viewer};

/// The story in an outlook goes back so many plies. [`Table::story`] has the rest.
const RECENT: usize = 16;

/// A position, turned towards its viewer.
pub struct Picture {
    pub scene: Scene,
    /// The seat that is drawn nearest.
    pub own: Option<Seat>,
    /// For each seat, who plays it.
    pub captions: Vec<String>,
    /// The ply that led to it.
    pub story: Option<Story>,
}

/// A ply of the story.
pub struct Entry {
    /// Its place among the plies.
    pub index: usize,
    pub story: Story,
    /// Each with its author.
    pub notes: Vec<(String, String)>,
}

pub struct Outlook {
    pub revision: Revision,
    /// The moves made so far.
    pub ply: usize,
    pub picture: Picture,
    pub motions: BTreeSet<(String, String)>,
    pub story: Vec<Entry>,
    /// The seats that the guest moves for.
    pub seats: Seats,
    pub to_move: Option<Seat>,
    pub is_bots_turn: bool,
    pub do_bots_wait: bool,
    pub offer: Option<Offer>,
    /// The moves that the guest has made early.
    pub early: Vec<String>,
    pub ending: Option<Text>,
    pub winners: Seats,
    /// For each seat, once the game has ended.
    pub scores: Vec<String>,
    pub news: Vec<String>,
    pub proposal: Option<Proposal>,
    pub may_undo: bool,
    pub may_hint: bool,
    /// Several people share this screen, and have secrets from each other.
    pub is_shared: bool,
    pub name: String,
}

impl Table {
    pub fn outlook(&mut self, guest: &Guest) -> Outlook {
        let (client, seat, offer) = (self.client(guest), self.seat_of(guest), self.offer(guest));
        let (game, viewer, recall) = (self.game(), client.viewer, self.room.options.recall);
        let (spec, last, update) = (game.spec(), game.plies().last(), self.public());
        let early: Vec<String> = seat.iter().flat_map(|&it| &self.place(it).early).map(|it| it.spelt.clone()).collect();
        // A seat sees its early moves as made.
        let ahead = seat.and_then(|seat| self.ahead[seat.index()].as_ref()).filter(|_| !early.is_empty());
        let view = ahead.map_or(game, |ahead| &ahead.game).view(viewer, recall);
        let mut picture = self.picture(guest, &view, game.plies().len() - 1);
        for (player, it) in picture.scene.players.iter_mut().zip(spec.everyone().iter()) {
            player.is_to_move = game.to_move() == Some(it) || (seat == Some(it) && offer.is_some());
        }
        let is_for_guest = |to: &Option<Seat>| to.is_none_or(|to| viewer == Viewer::Seat(to));
        let news = self.news.iter().filter(|(to, _)| is_for_guest(to)).map(|(_, text)| text.clone());
        Outlook {
            revision: self.revision_of(seat),
            ply: last.map_or(0, |ply| ply.number),
            picture,
            motions: last.map(|ply| scene::motions(spec, ply, viewer)).unwrap_or_default(),
            story: self.story(guest, game.plies().len().saturating_sub(RECENT)),
            seats: client.seats,
            to_move: game.to_move(),
            is_bots_turn: update.is_bots_turn(),
            do_bots_wait: update.is_bots_turn() && update.do_bots_wait(),
            early,
            ending: scene::ending(game),
            winners: game.winners().unwrap_or(Seats::NONE),
            scores: game.position().scores.iter().map(|&score| spec.spell_score(score)).collect(),
            news: self.disclosure(guest).map(String::from).into_iter().chain(news).collect(),
            proposal: self.proposal,
            may_undo: (client.is_host || !client.seats.is_empty()) && self.may_undo(seat),
            may_hint: self.kept.allows_hints && offer.as_ref().is_some_and(|offer| !offer.is_early),
            offer,
            is_shared: client.seats.len() > 1 && secrets::are_private(game),
            name: seat.map(|seat| self.place(seat).name.clone()).unwrap_or_default(),
        }
    }

    fn disclosure(&self, guest: &Guest) -> Option<&'static str> {
        match self.kept.sight {
            _ if *guest == Guest::Host => None,
            Sight::Referee => Some("The host is looking at every secret."),
            Sight::InTurn => Some("The host is playing for every seat, and sees what each of them sees."),
            Sight::Public => self.kept.has_host_looked.then_some("The host has looked at this game's secrets."),
        }
    }

    fn offer(&mut self, guest: &Guest) -> Option<Offer> {
        let (seats, mover) = (self.client(guest).seats, self.game().to_move()?);
        if seats.contains(mover) {
            let moves = self.game().legal().to_vec();
            return self.place(mover).early.is_empty().then(|| Offer::new(&mut self.room.game, mover, moves, false));
        }
        let seat = self.seat_of(guest)?;
        let ahead = self.ahead[seat.index()].as_mut().filter(|ahead| !ahead.moves.is_empty())?;
        Some(Offer::new(&mut ahead.game, seat, ahead.moves.clone(), true))
    }

    /// Whether a ply is told with the faces that it turned up. People must remember those for themselves.
    fn faces(&self, viewer: Viewer, index: usize) -> Faces {
        let is_fresh = index + 1 == self.game().plies().len() || self.game().to_move().is_none();
        if is_fresh || self.room.update_for(viewer).never_forgets() { Faces::Told } else { Faces::Forgotten }
    }

    /// The plies from `first` on.
    pub fn story(&self, guest: &Guest, first: usize) -> Vec<Entry> {
        let viewer = self.client(guest).viewer;
        let entry = |(index, ply)| {
            let story = Story::of(self.spec(), ply, viewer, self.faces(viewer, index));
            Entry { index, story, notes: self.notes(guest, ply) }
        };
        self.game().plies().iter().enumerate().skip(first).map(entry).collect()
    }

    /// The position after the ply at `index`.
    pub fn past(&self, guest: &Guest, index: usize) -> Result<Picture, Refusal> {
        if index >= self.game().plies().len() {
            return Err(Refusal::new(Cause::Stale, "the game has not come so far"));
        }
        let (viewer, recall) = (self.client(guest).viewer, self.room.options.recall);
        let mut picture = self.picture(guest, &self.game().earlier(index + 1)?.view(viewer, recall), index);
        if self.faces(viewer, index) == Faces::Forgotten {
            picture.scene.forget(self.spec(), &self.game().bare_view(viewer, Recall::Nothing));
        }
        Ok(picture)
    }

    fn picture(&self, guest: &Guest, view: &View, index: usize) -> Picture {
        let (spec, ply) = (self.spec(), self.game().plies().get(index));
        // At a shared screen with nothing to hide, the table stays as it is.
        let turns = *guest != Guest::Host || secrets::are_private(self.game()) || self.room.seating.people.len() == 1;
        let own = if let Viewer::Seat(seat) = view.viewer { Some(seat).filter(|_| turns) } else { None };
        let mut scene = Scene::seated(spec, view, ply);
        if !scene.boards.is_empty() {
            let opening = Game::unstarted(self.rules(), Chance::quick(Rng::new(0, 0)), Detail::Quiet);
            scene.turn_to(spec, own.unwrap_or_default(), opening.position());
        }
        let caption = |seat| match (self.bot(seat), &self.place(seat).name) {
            (Some(bot), _) => format!("{bot} bot"),
            (None, name) if name.is_empty() && self.seat_of(guest) == Some(seat) => "you".into(),
            (None, name) => name.clone(),
        };
        let story = ply.map(|ply| Story::of(spec, ply, view.viewer, self.faces(view.viewer, index)));
        Picture { scene, own, captions: spec.everyone().iter().map(caption).collect(), story }
    }
}
