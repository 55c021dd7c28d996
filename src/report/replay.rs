//! A page that steps through a game. It is built from one viewer's views, so it holds no other secret.

use maud::{PreEscaped, Render, html};

use super::page;
use super::table::{Table, empty_board};
use crate::diagnostic::Diagnostic;
use crate::game::{Act, Game};
use crate::lab::Board;
use crate::scene::text::unstyled;
use crate::scene::{self, Faces};
use crate::spec::{Atom, Cell, Spec, Zone};
use crate::state::{Recall, Viewer};

/// Browsers give up on much more.
const MOST_BYTES: usize = 64 << 20;

pub struct ReplayPage {
    viewer: Viewer,
    recall: Recall,
    boards: Vec<(Zone, Board)>,
    positions: String,
    moves: Vec<String>,
}

impl ReplayPage {
    pub fn new(spec: &Spec, viewer: Viewer, recall: Recall) -> Self {
        Self { viewer, recall, boards: Board::all(spec), positions: String::new(), moves: Vec::new() }
    }

    /// Adds the position that a game is in, with the story of the move that led there.
    pub fn add(&mut self, game: &Game) -> Result<(), Diagnostic> {
        let (spec, Some(ply)) = (game.spec(), game.plies().last()) else { return Ok(()) };
        if self.positions.len() > MOST_BYTES {
            return Err(Diagnostic::error(format!(
                "the page ends after {} positions, at its limit of 64 MB",
                self.moves.len()
            )));
        }
        let named: Vec<Cell> = match ply.act {
            Act::Move(_, made) if !spec.action(made.action).secret => {
                let args = spec.action(made.action).args.iter().zip(made.args).take(made.arity.into());
                args.filter(|(arg, _)| arg.atom == Atom::Cell).map(|(_, cell)| Cell::at(cell as usize)).collect()
            }
            _ => Vec::new(),
        };
        let story = scene::story(spec, ply, self.viewer, Faces::Told);
        let Some((made, effects)) = story.split_first() else { return Ok(()) };
        let title = if matches!(ply.act, Act::Move(..)) { format!("{}. {made}", ply.number) } else { made.clone() };
        let table = Table { spec, view: &game.view(self.viewer, self.recall), named: &named };
        let position = html! {
            article hidden {
                p.story {
                    b { (title) }
                    @if !effects.is_empty() { " — " (effects.join("; ")) }
                    @for comment in ply.comments.iter().filter(|_| self.viewer == Viewer::Referee) { span.quiet { " # " (comment) } }
                }
                div.table { (table.draw(&self.boards)) }
            }
        };
        position.render_to(&mut self.positions);
        self.moves.push(title);
        Ok(())
    }

    /// `game` stands at the last position that was added.
    pub fn finish(self, game: &Game) -> String {
        let spec = game.spec();
        let witness = if let Viewer::Seat(seat) = self.viewer { spec.seat_name(seat) } else { "the referee" };
        let result = scene::result(game).map_or("The game has not ended.".into(), |lines| unstyled(&lines.join(" ")));
        let body = html! {
            svg width="0" height="0" aria-hidden="true" { defs { @for (zone, board) in &self.boards { (empty_board(*zone, board)) } } }
            nav {
                button #first title="Home" { "First" }
                button #back title="Left arrow" { "Back" }
                button #next title="Right arrow" { "Next" }
                button #last title="End" { "Last" }
                input #slider type="range" min="0" max=(self.moves.len().saturating_sub(1)) value="0" aria-label="Position";
            }
            noscript { "This page needs JavaScript to step through the game." }
            div.replay {
                main { (PreEscaped(&self.positions)) p #result hidden { b { (result) } } }
                select #moves size="24" aria-label="Moves" { @for made in &self.moves { option { (made) } } }
            }
            script { (PreEscaped(include_str!("replay.js"))) }
        };
        page::page(&unstyled(&scene::title(spec)), &format!("As {witness} saw it"), &body)
    }
}
