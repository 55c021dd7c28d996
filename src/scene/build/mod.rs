//! From a view to its scene. Nothing else in a scene's making or drawing reads the ruleset.

mod boards;
mod faces;
mod piles;
#[cfg(feature = "serve")]
mod seated;
mod story;
mod tiles;
mod transfers;

pub use faces::{Cast, badge};
#[cfg(feature = "serve")]
pub use seated::motions;
pub use story::{Faces, is_open, move_as_seen};

use super::choices::Choices;
use super::markup::{Text, text};
use super::model::{Player, Scene, Story};
use crate::diagnostic::prose;
use crate::game::{Game, Ply, Termination};
use crate::spec::{DrawAs, Seat, Seats, Spec, Zone};
use crate::state::{Recall, View, Viewer};

impl Scene {
    /// A position, with no word of how it came about or what may follow.
    pub fn of(spec: &Spec, view: &View) -> Self {
        Self::after(spec, view, None)
    }

    /// A position, with the cells that a ply touched.
    pub fn after(spec: &Spec, view: &View, ply: Option<&Ply>) -> Self {
        Builder { spec, view, cast: Cast::new(spec), keeps_empty_slots: false }.scene(ply)
    }

    /// A game's position with its last ply and the moves on offer, as far as the viewer may know them.
    pub fn of_game(game: &Game, viewer: Viewer, recall: Recall, faces: Faces) -> Self {
        let (spec, view, ply) = (game.spec(), &game.view(viewer, recall), game.plies().last());
        let mut scene = Self::after(spec, view, ply);
        scene.story = ply.map(|ply| Story::of(spec, ply, viewer, faces));
        if game.to_move().is_some_and(|seat| viewer.is_in(Seats::only(seat), spec)) {
            scene.choices = game.legal().iter().map(|made| made.words(spec)).collect();
        }
        scene
    }
}

struct Builder<'a> {
    spec: &'a Spec,
    view: &'a View,
    cast: Cast<'a>,
    /// Even where the ruleset hides them, since they may have to be chosen.
    keeps_empty_slots: bool,
}

impl Builder<'_> {
    fn scene(&self, last: Option<&Ply>) -> Scene {
        let position = &self.view.position;
        let player = |seat: Seat| Player {
            badge: self.cast.badge(seat),
            is_to_move: position.to_move() == Some(seat),
            is_out: !position.playing.contains(seat),
            area: self.area(Some(seat)),
        };
        let touched = last.map(|ply| story::touched(self.spec, ply, self.view.viewer)).unwrap_or_default();
        Scene {
            boards: self.boards(&touched),
            players: self.spec.everyone().iter().map(player).collect(),
            gatherings: self.gatherings(),
            shared: self.area(None),
            story: None,
            choices: Choices::default(),
        }
    }

    /// Whether the ruleset wants a zone shown now.
    fn is_wanted(&self, id: Zone) -> bool {
        let zone = self.spec.zone(id);
        let replaces = |other: Zone| {
            let (name, seat) = (&self.spec.zone(other).name, self.spec.zone(other).seat);
            zone.drawing.until.as_ref() == Some(name)
                && (seat.is_none() || zone.seat.is_none() || seat == zone.seat)
                && self.view.position.size(other) > 0
        };
        zone.drawing.how != DrawAs::Nothing && !self.spec.zone_ids().any(replaces)
    }

    /// Such a zone is listed like a pile: as a board it would be all but blank, and crowd out the others.
    fn is_behind_a_screen(&self, id: Zone) -> bool {
        self.spec.zone(id).screened && !self.view.sees_into(self.spec, id)
    }
}

/// The ruleset's title, with the choices that were made.
pub fn heading(spec: &Spec) -> Text {
    let players = (spec.players.start() != spec.players.end()).then(|| prose::counted(spec.seats.len(), "player"));
    let set = spec.settings.set.iter().map(|(name, value)| format!("{name}={value}"));
    let choices: Vec<String> = players.into_iter().chain(set).collect();
    text![Text::strong(&spec.title), (!choices.is_empty()).then(|| format!(" ({})", choices.join(", ")))]
}

/// Who won, why, and the scores. None while the game goes on.
pub fn ending(game: &Game) -> Option<Text> {
    let (spec, position, winners) = (game.spec(), game.position(), game.winners()?);
    let name = |seat| badge(spec, seat).named();
    let verdict = match winners {
        Seats::NONE if game.is_lost() => "The game is lost".into(),
        Seats::NONE => "The game is a draw".into(),
        _ => text![Text::all_of(winners.iter().map(name)), if winners.len() == 1 { " wins" } else { " win" }],
    };
    let reason = match (&game.stopped, position.ending) {
        (Some(stopped), _) if stopped.how == Termination::Resigned => "by resignation",
        (Some(stopped), _) if stopped.how == Termination::Other => &stopped.words,
        (Some(_), _) => "by agreement",
        (None, ending) => ending.map_or("", |ending| spec.words.text(ending.reason)),
    };
    let scores =
        spec.everyone().iter().zip(&position.scores).map(|(it, &score)| text![name(it), " ", spec.spell_score(score)]);
    let scores = (!position.scores.is_empty()).then(|| text![" Scores: ", Text::join(scores, ", "), "."]);
    Some(text![verdict, (!reason.is_empty()).then(|| format!(": {reason}")), ".", scores])
}
