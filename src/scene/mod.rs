//! What a view looks like, as data, and its renderers.
//!
//! `build` makes a [`Scene`] from one viewer's view. [`terminal`] and [`html`] draw it, and see nothing else.
//! JSON is for programs: it gives the whole view, whatever the ruleset says about drawing.

mod build;
mod choices;
mod face;
mod frames;
#[cfg(feature = "cli")]
pub mod html;
mod json;
mod legend;
mod markup;
mod model;
pub mod terminal;
pub mod text;
mod thing;

pub use build::{Cast, Faces, ending, heading};
#[cfg(feature = "serve")]
pub use build::{badge, motions};
pub use frames::{replay_ending, replay_json, replay_text};
pub use json::{json, position as view_json};
#[cfg(feature = "serve")]
pub use markup::Text;
pub use model::{Point, Scene, Shape, Story};
pub use thing::Thing;

use crate::game::{Game, Ply};
use crate::spec::{Seat, Spec};
use crate::state::{View, Viewer};
use text::{Block, WIDTH};

/// [`terminal::position`] of a view's scene.
pub fn position(spec: &Spec, view: &View) -> String {
    terminal::position(&Scene::of(spec, view))
}

/// [`terminal::paragraph`] of a ply's story.
pub fn paragraph(spec: &Spec, ply: &Ply, viewer: Viewer, faces: Faces) -> Block {
    terminal::paragraph(&Story::of(spec, ply, viewer, faces))
}

/// Plain lines on a ply: first the move, as `SEAT: MOVE`, or `setup`; then what came of it.
pub fn story(spec: &Spec, ply: &Ply, viewer: Viewer, faces: Faces) -> Vec<String> {
    let story = Story::of(spec, ply, viewer, faces);
    std::iter::once(&story.act).chain(&story.effects).map(ToString::to_string).collect()
}

/// The [`heading`], for a terminal.
pub fn title(spec: &Spec) -> String {
    terminal::styled(&heading(spec))
}

/// The [`ending`], for a terminal.
pub fn result(game: &Game) -> Option<Block> {
    Some(text::wrap(&terminal::styled(&ending(game)?), WIDTH))
}

/// A seat's name, for a terminal.
pub fn seat(spec: &Spec, seat: Seat) -> String {
    terminal::styled(&build::badge(spec, seat).named())
}
