//! A view as boards and cards.

use maud::{Markup, html};

use super::page;
use crate::lab::Board;
use crate::scene::text::unstyled;
use crate::scene::{board, marks, piles};
use crate::spec::{Cell, DrawAs, Form, Kind, Seat, Spec, Zone};
use crate::state::{Piece, View};

/// A board without pieces. Each is in the page once, and every position refers to it.
pub fn empty_board(zone: Zone, board: &Board) -> Markup {
    html! {
        g id={ "board-" (zone.index()) } {
            @for place in &board.places {
                g transform=(page::centre(board, place)) {
                    path.cell d=(page::outline(board)) {}
                    text.name y="-17" { (place.name) }
                }
            }
        }
    }
}

pub struct Table<'a> {
    pub spec: &'a Spec,
    pub view: &'a View,
    /// The cells that the last move named.
    pub named: &'a [Cell],
}

impl Table<'_> {
    pub fn draw(&self, boards: &[(Zone, Board)]) -> Markup {
        let Self { spec, view, .. } = *self;
        html! {
            div.boards {
                @for (zone, board) in boards.iter().filter(|(zone, _)| board::is_drawn(spec, view, *zone)) {
                    figure {
                        @if boards.len() > 1 { figcaption { (board.title) } }
                        (self.board(*zone, board))
                    }
                }
            }
            div.seats {
                @for seat in spec.everyone().iter() {
                    section class={ "seat " (marks::seat_colour(spec, seat)) } {
                        h3 {
                            (spec.seat_name(seat))
                            @if view.position.to_move() == Some(seat) { span.quiet { " is to move" } }
                            @if !view.position.playing.contains(seat) { span.quiet { " is out of the game" } }
                        }
                        (self.holdings(Some(seat)))
                    }
                }
                section.seat { (self.holdings(None)) }
            }
        }
    }

    fn board(&self, zone: Zone, board: &Board) -> Markup {
        let content = html! {
            use href={ "#board-" (zone.index()) } {}
            @for place in &board.places {
                @let cell = Cell(place.cell);
                @if self.named.contains(&cell) { path.named transform=(page::centre(board, place)) d=(page::outline(board)) {} }
                @if let Some(piece) = self.view.position.top(cell) {
                    g transform=(page::centre(board, place)) {
                        title { (place.name) ": " (unstyled(&piles::stack(self.spec, self.view, cell))) }
                        @if let Some(tile) = self.tile_under(cell, piece) {
                            (self.piece(cell, tile, board.hex))
                            g transform="translate(13 13) scale(.5)" { (self.piece(cell, piece, board.hex)) }
                        } @else {
                            (self.piece(cell, piece, board.hex))
                        }
                        @let height = self.view.position.height(self.spec, cell);
                        @if height > 1 && !self.is_counters(cell) { text.name x="16" y="-16" { "×" (height) } }
                    }
                }
            }
        };
        if !self.spec.zone(zone).drawing.crop {
            return page::board_picture(board, &board.title, &content);
        }
        let (files, ranks) = board::window(self.spec, self.view, self.spec.zone(zone));
        let mut cropped = board.clone();
        cropped.places.retain(|place| {
            let cell = &self.spec.geometry.cells[usize::from(place.cell)];
            files.contains(&usize::from(cell.file - 1)) && ranks.contains(&usize::from(cell.rank - 1))
        });
        page::board_picture(&cropped, &board.title, &content)
    }

    /// What a seat's piece stands on, if that is nobody's.
    fn tile_under(&self, cell: Cell, top: Piece) -> Option<Piece> {
        self.view.position.pieces(self.spec, cell).rfind(|piece| top.owner().is_some() && piece.owner().is_none())
    }

    /// Whether the pieces here are all the same, so that only their number matters.
    fn is_counters(&self, cell: Cell) -> bool {
        let zone = self.spec.zone_of(cell);
        let is_plain = |piece: Piece| piece.kind().is_some() && marks::owner_to_tell(self.spec, zone, piece).is_none();
        self.spec.kinds.len() == 1
            && self.spec.zone(zone).many
            && self.view.position.pieces(self.spec, cell).all(is_plain)
    }

    /// An owned piece is a disc in its owner's colour, and any other a tile. A heap shows its number.
    fn piece(&self, cell: Cell, piece: Piece, hex: bool) -> Markup {
        let (spec, height) = (self.spec, self.view.position.height(self.spec, cell));
        let zone = spec.zone_of(cell);
        let face = match piece.kind() {
            Some(_) if self.is_counters(cell) => {
                return html! { circle.token r="14" cy="4" {} text y="4" { (height) } };
            }
            Some(kind) if spec.zone(zone).form == Form::Slots => spec.kind_name(kind).into(),
            _ => unstyled(&marks::piece_mark(spec, zone, piece)),
        };
        let colour =
            piece.owner().map(|owner| marks::seat_colour(spec, owner)).or(piece.kind().map(|kind| self.colour(kind)));
        let size = (64 / face.chars().count().max(1)).clamp(5, 15);
        html! {
            g.(colour.unwrap_or("back")).remembered[piece.kind().is_some() && piece.seen.is_empty()] {
                @if piece.owner().is_some() || hex { circle.token r="16" cy="4" {} } @else { rect.token x="-20" y="-12" width="40" height="33" rx="4" {} }
                text y="4" style={ "font-size:" (size) "px" } { (face) }
            }
        }
    }

    fn colour(&self, kind: Kind) -> &str {
        self.spec.kinds[kind.index()].colour.as_deref().unwrap_or_default()
    }

    /// The piles and vars of a seat, or those that all share.
    fn holdings(&self, seat: Option<Seat>) -> Markup {
        let Self { spec, view, .. } = *self;
        let own = spec.zone_ids().filter(|&id| spec.zone(id).seat == seat && view.position.size(id) > 0);
        let vars = spec.vars.iter().filter(|var| var.show && var.per_seat == seat.is_some());
        html! {
            @for id in own.filter(|&id| piles::is_wanted(spec, view, id)) {
                @let label = &spec.zone(id).drawing.label;
                @if board::is_behind_a_screen(spec, view, id) {
                    p { (label) ": " (unstyled(&piles::behind_a_screen(spec, view, id))) }
                } @else if !spec.zone(id).has_cells() {
                    div.pile { span.quiet { (label) } div.cards { (self.cards(id)) } }
                }
            }
            @for var in vars.filter_map(|var| piles::var(spec, view, var, seat)) { p { (unstyled(&var)) } }
        }
    }

    fn cards(&self, id: Zone) -> Markup {
        let Self { spec, view, .. } = *self;
        let zone = spec.zone(id);
        let mut runs: Vec<(Option<Kind>, usize)> = match (zone.form, zone.drawing.how) {
            (_, DrawAs::Count) => Vec::new(),
            (Form::Stack, how) => {
                let pieces = view.position.pieces(spec, Cell::at(zone.span.start)).rev();
                let kinds: Vec<_> =
                    pieces.take(if how == DrawAs::Top { 1 } else { usize::MAX }).map(Piece::kind).collect();
                kinds.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
            }
            // A deck is drawn face down, even for the referee.
            _ if zone.viewers.is_empty() => Vec::new(),
            _ => view
                .position
                .contents(spec, id)
                .chain(view.known_in(id).iter().copied())
                .map(|(kind, count)| (Some(kind), count))
                .collect(),
        };
        let unshown = view.position.size(id).saturating_sub(runs.iter().map(|(_, count)| count).sum());
        runs.extend((unshown > 0).then_some((None, unshown)));
        html! {
            @for (kind, count) in runs {
                @match kind {
                    Some(kind) => span class={ "card " (self.colour(kind)) } { (spec.kind_name(kind)) @if count > 1 { small { "×" (count) } } },
                    None => span.card.back title="face down" { (count) },
                }
            }
        }
    }
}
