//! A page that steps through a game. It is built from one viewer's scenes, so it holds no other secret.

use maud::{Markup, PreEscaped, html};

use super::page;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::scene::html::{Painter, faces};
use crate::scene::{self, Faces, Scene};
use crate::state::{Recall, Viewer};

/// Browsers give up on much more.
const MOST_BYTES: usize = 64 << 20;

/// What a review adds to the page.
#[derive(Default)]
pub struct Commentary {
    pub above: Markup,
    pub below: Markup,
    /// For each position: what is said above it, and what follows its move in the list.
    pub notes: Vec<Markup>,
    pub marks: Vec<String>,
}

pub struct ReplayPage {
    viewer: Viewer,
    recall: Recall,
    painter: Painter,
    positions: Vec<Markup>,
    bytes: usize,
    moves: Vec<String>,
}

impl ReplayPage {
    pub fn new(viewer: Viewer, recall: Recall) -> Self {
        Self { viewer, recall, painter: Painter::default(), positions: Vec::new(), bytes: 0, moves: Vec::new() }
    }

    /// Adds the position that a game is in, with the story of the move that led there.
    pub fn add(&mut self, game: &Game) -> Result<(), Diagnostic> {
        if self.bytes + self.painter.bytes() > MOST_BYTES {
            return Err(Diagnostic::past_limit(format!(
                "the page ends after {} positions, at its limit of 64 MB",
                self.moves.len()
            )));
        }
        let scene = Scene::of_game(game, self.viewer, self.recall, Faces::Told);
        let Some(story) = &scene.story else { return Ok(()) };
        let position = html! { (self.painter.scene(&scene)) };
        self.bytes += position.0.len();
        self.positions.push(position);
        self.moves.push(format!("{}{}", story.numbering(), story.act));
        Ok(())
    }

    /// `game` stands at the last position that was added.
    pub fn finish(self, game: &Game, commentary: &Commentary) -> String {
        let (spec, files) = (game.spec(), game.rules().files());
        let witness = if let Viewer::Seat(seat) = self.viewer { spec.seat_name(seat) } else { "the referee" };
        let result = scene::ending(game).unwrap_or_else(|| "The game has not ended.".into());
        let body = html! {
            style { (PreEscaped(faces::stylesheet(spec, |name| Some(files.picture(name).ok()?.data_url())))) }
            (self.painter.pictures())
            (commentary.above)
            nav {
                button #first title="Home" { "First" }
                button #back title="Left arrow" { "Back" }
                button #next title="Right arrow" { "Next" }
                button #last title="End" { "Last" }
                input #slider type="range" min="0" max=(self.moves.len().saturating_sub(1)) value="0" aria-label="Position";
            }
            noscript { "This page needs JavaScript to step through the game." }
            div.replay {
                main {
                    p #result hidden { b { (result) } }
                    @for (at, position) in self.positions.iter().enumerate() {
                        article hidden { @if let Some(note) = commentary.notes.get(at) { (note) } (position) }
                    }
                }
                select #moves size="24" aria-label="Moves" {
                    @for (at, made) in self.moves.iter().enumerate() {
                        option { (made) @if let Some(mark) = commentary.marks.get(at) { (mark) } }
                    }
                }
            }
            (commentary.below)
            script { (PreEscaped(include_str!("replay.js"))) }
        };
        page::page(&scene::heading(spec).to_string(), &format!("As {witness} saw it"), &body)
    }
}
