//! The game as one viewer may know it.

use std::path::Path;

use super::request::Revision;
use super::saving::SaveFiles;
use super::seating::Seating;
use super::{moves, secrets};
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::{Act, Game, Ply, Rules};
use crate::scene::text::Block;
use crate::scene::{self, Faces};
use crate::spec::{Seat, Seats, Spec};
use crate::state::{Event, Move, Recall, View, Viewer};

/// All that a front end learns of a game. Each part is worked out only when it is asked for.
pub struct Update<'a> {
    pub(super) game: &'a Game,
    pub(super) seating: &'a Seating,
    pub(super) files: &'a SaveFiles,
    pub(super) viewer: Viewer,
    pub(super) recall: Recall,
    pub revision: Revision,
}

impl<'a> Update<'a> {
    pub fn rules(&self) -> &'a Rules {
        self.game.rules()
    }

    pub fn spec(&self) -> &'a Spec {
        self.game.spec()
    }

    pub fn viewer(&self) -> Viewer {
        self.viewer
    }

    /// The seats that no bot plays.
    pub fn people(&self) -> Seats {
        self.seating.people
    }

    pub fn to_move(&self) -> Option<Seat> {
        self.game.to_move()
    }

    pub fn person_to_move(&self) -> Option<Seat> {
        self.to_move().filter(|&seat| self.people().contains(seat))
    }

    pub fn is_bots_turn(&self) -> bool {
        self.seating.bot_to_move(self.game).is_some()
    }

    pub fn do_bots_wait(&self) -> bool {
        self.seating.bots_wait
    }

    /// None unless the viewer may know the moves of a seat that is to move.
    pub fn legal(&self) -> Option<&'a [Move]> {
        self.to_move().filter(|&seat| self.viewer.is_in(Seats::only(seat), self.spec())).map(|_| self.game.legal())
    }

    /// At least one legal move, or why there is none to show.
    pub fn choices(&self) -> Result<&'a [Move], Diagnostic> {
        let name = self.spec().seat_name(moves::mover(self.game)?);
        match self.legal() {
            None => {
                Err(Diagnostic::error(format!("{name} is to move, and may have secrets")).because(Cause::Forbidden))
            }
            Some([]) => Err(Diagnostic::error(format!("{name} has no legal move")).help("`undo` the last edit")),
            Some(legal) => Ok(legal),
        }
    }

    /// With the pieces that the last move turned back still in sight.
    pub fn view(&self) -> View {
        self.game.view(self.viewer, self.recall)
    }

    /// Once they have gone out of sight.
    pub fn settled_view(&self) -> View {
        let mut position = self.game.position().clone();
        position.end_glimpses();
        self.rules().with_values(View::of(self.spec(), &position, self.viewer, self.recall))
    }

    /// The scene of one of those views, with the last move marked.
    pub fn scene(&self, view: &View) -> scene::Scene {
        scene::Scene::after(self.spec(), view, self.game.plies().last())
    }

    pub fn json(&self) -> serde_json::Value {
        scene::json(self.game, self.viewer, self.recall)
    }

    /// None while the game goes on.
    pub fn result(&self) -> Option<Block> {
        scene::result(self.game)
    }

    /// The setup, the moves and the edits.
    pub fn ply_count(&self) -> usize {
        self.game.plies().len()
    }

    /// Who made each ply, if it is a move.
    pub fn movers(&self) -> impl DoubleEndedIterator<Item = Option<Seat>> + use<'a> {
        self.game.plies().iter().map(|ply| if let Act::Move(seat, _) = ply.act { Some(seat) } else { None })
    }

    /// Whether pieces that are turned back stay in view anyway.
    pub fn never_forgets(&self) -> bool {
        self.recall == Recall::All || self.viewer == Viewer::Referee
    }

    /// A paragraph for each ply from `first` on. Those from `fresh` on give the faces of what they turned up.
    pub fn story(&self, first: usize, fresh: usize) -> Vec<Block> {
        let told = |(at, ply): (usize, &Ply)| {
            let faces = if at >= fresh || self.never_forgets() { Faces::Told } else { Faces::Forgotten };
            scene::paragraph(self.spec(), ply, self.viewer, faces)
        };
        self.game.plies().iter().enumerate().skip(first).map(told).collect()
    }

    /// The first ply that has anything to tell.
    pub fn first_eventful(&self) -> usize {
        usize::from(self.game.plies().first().is_some_and(|setup| setup.events.is_empty()))
    }

    /// Whether the plies from `fresh` on showed the viewer a piece that has gone out of sight again.
    pub fn has_glimpse(&self, fresh: usize) -> bool {
        let (spec, plies) = (self.spec(), self.game.plies().get(fresh..).unwrap_or_default());
        let mut events = plies.iter().flat_map(|ply| &ply.events).filter_map(|event| event.seen_by(self.viewer, spec));
        let mut shown = Vec::new();
        let went_back = events.any(|event| match event {
            Event::Turned { piece, cell } => {
                shown.extend(piece.kind().map(|_| cell));
                false
            }
            Event::TurnedBack { cell } => shown.contains(&cell),
            _ => false,
        });
        went_back
            || (!plies.is_empty() && self.game.bare_view(self.viewer, Recall::Nothing).glimpsed().next().is_some())
    }

    /// Whether seats have secrets from each other, and not only from all.
    pub fn has_private_secrets(&self) -> bool {
        secrets::are_private(self.game)
    }

    /// Whether the position, or [`Self::story`] of these plies, holds anything that not everyone knows.
    pub fn holds_secrets(&self, first: usize, fresh: usize) -> bool {
        let (spec, public) = (self.spec(), Self { viewer: Viewer::Public, ..*self });
        let is_private = |viewers: Seats| self.viewer.is_in(viewers, spec) && viewers != spec.everyone();
        let position = |update: &Self| scene::position(spec, &update.view());
        // What is not drawn can still show in the legal moves.
        spec.zone_ids().any(|zone| is_private(spec.zone(zone).viewers) && self.game.position().size(zone) > 0)
            || spec.vars.iter().any(|var| var.holders().any(|it| is_private(var.seen_by.viewers(it, spec.everyone()))))
            || position(self) != position(&public)
            || self.story(first, fresh) != public.story(first, fresh)
    }

    /// Where the game is saved as it goes.
    pub fn file(&self) -> Option<&'a Path> {
        self.files.file.as_deref()
    }

    /// Whether the user named that file.
    pub fn is_file_named(&self) -> bool {
        self.files.named_in_use().is_some()
    }

    /// Why the game is not on disk, though it should be.
    pub fn save_fault(&self) -> Option<&'a Diagnostic> {
        self.files.fault.as_ref()
    }
}
