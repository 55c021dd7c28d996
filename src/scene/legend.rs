//! What the marks on the boards stand for, and all that a cell holds which its mark cannot show.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;

use super::face::{Badge, Face};
use super::markup::{Text, text};
use super::model::{Berth, Board, Space, Stack};

/// The mark of a cell with nothing on it.
pub const EMPTY: &str = "·";

pub struct Legend<'a> {
    /// A piece of each kind whose mark needs explaining.
    pub kinds: Vec<&'a Face>,
    pub notes: Vec<Text>,
}

impl<'a> Legend<'a> {
    /// `is_marked` tells the cells that a renderer draws by marks from those that it spells out.
    pub fn of(boards: &'a [Board], is_marked: impl Fn(&Board, &Space) -> bool) -> Self {
        let cells = boards.iter().flat_map(|board| board.spaces.iter().map(move |space| (board, space)));
        let cells: Vec<_> = cells.filter(|(board, space)| is_marked(board, space)).collect();
        let ambiguous = ambiguous_marks(cells.iter().flat_map(|(_, space)| in_view(&space.stack)));
        let (mut kinds, mut notes, mut alike) = (BTreeMap::new(), Vec::new(), IndexMap::<Text, Vec<Text>>::new());
        for &(board, space) in &cells {
            let (stack, Some(top)) = (&space.stack, space.stack.top()) else { continue };
            // A wall is a line, and on a long point a seat's own cell tells whose its pieces are.
            let is_pictured = space.berth != Berth::Cell && space.glyph.is_none();
            let is_by_owner =
                |is_plain| is_plain && is_pictured || top.owner.is_some() && (is_plain || stack.ground().is_some());
            if let Some(front) = top.front.as_ref().filter(|it| it.tile.is_none() && !is_by_owner(it.is_plain)) {
                kinds.entry(front.kind).or_insert(top);
            }
            let place = || whereabouts(boards, board, space);
            if !is_told_by_marks(stack) {
                notes.push(text![place(), ": ", stack.words()]);
            } else if in_view(stack).any(|face| ambiguous.contains(&face.mark().to_string())) {
                alike.entry(stack.words()).or_default().push(place());
            } else {
                let state = top.told_state(|status| !status.is_pictured);
                notes.extend((!state.is_empty()).then(|| text![place(), state]));
            }
        }
        notes.extend(alike.into_iter().map(|(what, places)| text![what, " on ", Text::join(places, " ")]));
        Self { kinds: kinds.into_values().collect(), notes }
    }
}

/// The top piece, and the tile that it stands on.
fn in_view(stack: &Stack) -> impl Iterator<Item = &Face> {
    stack.top().into_iter().chain(stack.ground())
}

/// Marks that stand for more than one thing here.
fn ambiguous_marks<'a>(faces: impl Iterator<Item = &'a Face>) -> HashSet<String> {
    let (mut meanings, mut ambiguous) = (HashMap::new(), HashSet::from([EMPTY.to_owned()]));
    for face in faces {
        let (mark, meaning) = (face.mark().to_string(), (&face.owner, face.front.as_ref().map(|it| it.kind)));
        if *meanings.entry(mark.clone()).or_insert(meaning) != meaning {
            ambiguous.insert(mark);
        }
    }
    ambiguous
}

/// Marks show pieces that are all alike, a tile, or one piece on a tile that has nothing to add.
fn is_told_by_marks(stack: &Stack) -> bool {
    match (&stack.runs[..], stack.ground()) {
        ([_], None) | ([(_, 1)], Some(_)) => true,
        ([(top, 1), (_, 1)], Some(tile)) => {
            let is_named = top.owner.is_none() || top.front.as_ref().is_some_and(|it| it.is_plain || it.is_only_token);
            is_named && !top.is_remembered && tile.owner.is_none() && tile.state.iter().all(|it| it.is_pictured)
        }
        _ => false,
    }
}

/// A cell's name, with as much before it as tells it from its namesakes.
fn whereabouts(boards: &[Board], board: &Board, space: &Space) -> Text {
    let has_namesake =
        |other: &Board| other.label != board.label && other.spaces.iter().any(|it| it.name == space.name);
    let label = boards.iter().any(has_namesake).then(|| Text::quiet(&format!("{} ", board.label)));
    text![space.owner.as_ref().map(Badge::owning), label, Text::quiet(&space.name)]
}
