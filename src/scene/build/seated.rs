//! A scene for someone who sits at the table, and points at things.

use std::collections::BTreeSet;

use super::Builder;
use super::faces::Cast;
use crate::game::Ply;
use crate::scene::Thing;
use crate::scene::face::Face;
use crate::scene::model::{Arrangement, Berth, Board, Contents, Gathering, Look, Pile, Point, Scene, Space};
use crate::spec::{Seat, Spec};
use crate::state::{Event, Position, Spot, View, Viewer};

impl Scene {
    /// Like [`Self::after`], with every slot to choose from, and a trick that the ply has swept away still in sight.
    pub fn seated(spec: &Spec, view: &View, ply: Option<&Ply>) -> Self {
        let builder = Builder { spec, view, cast: Cast::new(spec), keeps_empty_slots: true };
        let mut scene = builder.scene(ply);
        if scene.gatherings.is_empty() {
            scene.gatherings.extend(ply.and_then(|ply| builder.swept(ply)));
        }
        scene
    }

    /// Turns each shared board on which the seat starts at the far side. A tile's picture would not turn with it.
    pub fn turn_to(&mut self, spec: &Spec, seat: Seat, opening: &Position) {
        if spec.attributes.iter().any(|attribute| attribute.name == "edges") {
            return;
        }
        let boards = self.boards.iter_mut().filter(|board| board.owner.is_none());
        boards.filter(|board| starts_afar(spec, board, seat, opening)).for_each(turn);
    }

    /// Turns back the pieces that lay face up only for a while, and that are out of sight in the `present`.
    pub fn forget(&mut self, spec: &Spec, present: &View) {
        let is_forgotten = |space: &&mut Space| {
            let is_in_sight = present.position.top(space.cell).is_some_and(|piece| piece.kind().is_some());
            spec.zone(space.zone).viewers.is_empty() && present.position.top(space.cell).is_some() && !is_in_sight
        };
        for space in self.boards.iter_mut().flat_map(|board| &mut board.spaces).filter(is_forgotten) {
            for (face, _) in &mut space.stack.runs {
                *face = Face { front: None, is_remembered: false, showing: Vec::new(), ..face.clone() };
            }
        }
    }

    /// Whether it shows a piece that the last move has already put out of sight.
    pub fn has_glimpse(&self) -> bool {
        let touched = self.boards.iter().flat_map(|board| &board.spaces).filter(|space| space.touch.is_some());
        let mut on_boards = touched.flat_map(|space| &space.stack.runs);
        self.gatherings.iter().any(|it| it.is_swept) || on_boards.any(|(face, _)| face.is_remembered)
    }
}

impl Builder<'_> {
    fn swept(&self, ply: &Ply) -> Option<Gathering> {
        let (spec, mut gone) = (self.spec, Vec::new());
        for event in ply.events.iter().filter_map(|event| event.seen_by(self.view.viewer, spec)) {
            if let Event::Moved { piece, from: Spot::Zone(zone), was_open: true, .. } = event
                && spec.zone(zone).drawing.together
                && let Some(seat) = spec.zone(zone).seat
            {
                gone.push((seat, zone, piece.kind()));
            }
        }
        gone.sort_unstable();
        let first = spec.zone(gone.first()?.1);
        gone.retain(|it| spec.zone(it.1).name == first.name);
        let pile = |own: &[(Seat, _, _)]| {
            let ((seat, zone, _), label) = (own[0], first.drawing.label.clone());
            let contents = Contents::Spread(own.iter().map(|it| (self.loose_face(zone, it.2), 1)).collect());
            let name = first.name.clone();
            (self.cast.badge(seat), Pile { zone, name, label, size: own.len(), is_private: false, contents })
        };
        let piles = gone.chunk_by(|a, b| a.0 == b.0).map(pile).collect();
        Some(Gathering { label: format!("last {}", first.drawing.label), piles, is_swept: true })
    }
}

/// It goes by the seat's pieces, or where no piece has an owner, by its cells.
fn starts_afar(spec: &Spec, board: &Board, seat: Seat, opening: &Position) -> bool {
    let pieces =
        |space: &Space| opening.pieces(spec, space.cell).map(|it| (it.owner(), space.at.y)).collect::<Vec<_>>();
    let mut owned: Vec<_> = board.cells().flat_map(pieces).filter(|it| it.0.is_some()).collect();
    if owned.is_empty() {
        owned.extend(board.cells().map(|space| (spec.zone(space.zone).seat, space.at.y)));
    }
    let ([_, top], [_, bottom]) = frame(board);
    let rows = owned.iter().filter(|it| it.0 == Some(seat)).map(|it| i64::from(it.1));
    rows.map(|row| 2 * row - i64::from(top) - i64::from(bottom)).sum::<i64>() < 0
}

/// The least and the greatest coordinates.
fn frame(board: &Board) -> ([u16; 2], [u16; 2]) {
    let points: Vec<Point> = match &board.arrangement {
        Arrangement::Grid(grid) | Arrangement::Map(Some(grid)) => {
            vec![grid.point(0, 0), grid.point(grid.files.len() - 1, grid.depth - 1)]
        }
        _ => board.spaces.iter().map(|space| space.at).collect(),
    };
    let (xs, ys) = (|| points.iter().map(|it| it.x), || points.iter().map(|it| it.y));
    ([xs().min(), ys().min()].map(Option::unwrap_or_default), [xs().max(), ys().max()].map(Option::unwrap_or_default))
}

fn turn(board: &mut Board) {
    let ([left, top], [right, bottom]) = frame(board);
    match &mut board.arrangement {
        Arrangement::Series { .. } | Arrangement::Map(None) => return,
        Arrangement::Grid(grid) | Arrangement::Map(Some(grid)) => {
            grid.files.reverse();
            grid.ranks.reverse();
        }
        Arrangement::Layout { .. } => {}
    }
    for space in &mut board.spaces {
        // Long points are only mirrored, so that both seats bear off on the same side.
        let x = if board.look == Look::Triangles { space.at.x } else { (left + right).saturating_sub(space.at.x) };
        space.at = Point { x, y: (top + bottom).saturating_sub(space.at.y) };
        if let Berth::Edge(x, y) | Berth::Corner(x, y) = &mut space.berth {
            (*x, *y) = (-*x, -*y);
        }
    }
}

/// From where to where the viewer saw pieces go. Their faces and their order are left out, since either could tell a secret.
pub fn motions(spec: &Spec, ply: &Ply, viewer: Viewer) -> BTreeSet<(String, String)> {
    let key = |spot| match spot {
        Spot::Cell(cell) => Thing::Cell(cell).to_string(),
        Spot::Zone(zone) => Thing::Zone(zone).to_string(),
    };
    let motion = |event| {
        let Event::Moved { piece, from, to, was_open } = event else { return None };
        // Where a piece shows its face on arriving, the cell that it left would tell what had lain there.
        let from = if !was_open && piece.kind().is_some() { Spot::Zone(from.zone(spec)) } else { from };
        Some((key(from), key(to)))
    };
    ply.events.iter().filter_map(|event| event.seen_by(viewer, spec)).filter_map(motion).collect()
}
