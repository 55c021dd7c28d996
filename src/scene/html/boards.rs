//! Boards: grids and layouts as pictures, and slots as rows of cards.

use maud::{Markup, html};

use super::canvas::Canvas;
use super::{Painter, Purpose, backdrops, pieces, tone, triangles};
use crate::scene::Thing;
use crate::scene::face::Face;
use crate::scene::legend::Legend;
use crate::scene::markup::{Colour, Text};
use crate::scene::model::{Arrangement, Berth, Board, Grid, Look, Point, Shape, Space, Touch};

impl Painter {
    pub(super) fn board(&mut self, board: &Board, has_company: bool) -> Markup {
        let points = board.spaces.iter().map(|space| space.at);
        let (canvas, content) = match &board.arrangement {
            Arrangement::Series { columns, .. } => {
                return html! { figure.series { figcaption { (board.title()) } (self.series(board, *columns)) } };
            }
            &Arrangement::Layout { rows, .. } if board.look == Look::Triangles => {
                let canvas = triangles::canvas(board);
                let content = self.triangles(&canvas, board, rows);
                (canvas, content)
            }
            Arrangement::Grid(grid) | Arrangement::Map(Some(grid)) => {
                let canvas = grid_canvas(board, grid);
                let content = self.laid(&canvas, board, grid.shape, backdrops::grid(&canvas, board, grid));
                (canvas, content)
            }
            Arrangement::Map(None) => {
                let board = &spread(board);
                let canvas = Canvas::new(Shape::Square, board.spaces.iter().map(|space| space.at), 22);
                let content = self.laid(&canvas, board, Shape::Square, backdrops::map(&canvas, board));
                (canvas, content)
            }
            Arrangement::Layout { .. } => {
                let canvas = Canvas::new(Shape::Square, points, 6);
                let content = self.laid(&canvas, board, Shape::Square, backdrops::layout(&canvas, board));
                (canvas, content)
            }
        };
        html! {
            figure.drawn.light[board.look != Look::Plain] style={ "--natural:" (canvas.natural_width()) "px;--aspect:" (canvas.aspect()) } {
                @if has_company || board.owner.is_some() { figcaption { (board.title()) } }
                (canvas.picture(&board.title().to_string(), &content))
            }
        }
    }

    /// The pieces on a backdrop, and the marks of the last move.
    fn laid(&mut self, canvas: &Canvas, board: &Board, shape: Shape, backdrop: Markup) -> Markup {
        let is_round = board.look == Look::Points || matches!(board.arrangement, Arrangement::Map(_));
        let is_playing = self.purpose == Purpose::Playing;
        let is_lit = |space: &Space| board.look == Look::Chequered && space.berth == Berth::Cell;
        let touches = || board.spaces.iter().filter_map(|space| Some((space, touched(space.touch?))));
        let is_shown = |space: &&Space| space.stack.height > 0 || board.is_counted && space.berth.offset().is_none();
        let (corners, others): (Vec<_>, Vec<_>) =
            board.spaces.iter().filter(is_shown).partition(|it| matches!(it.berth, Berth::Corner(..)));
        html! {
            use href=(self.link(backdrop)) {}
            @for (space, _) in touches().filter(|(space, _)| is_lit(space)) {
                path.lit transform=(canvas.translation(space.at)) d=(canvas.outline()) {}
            }
            @for space in others.into_iter().chain(corners) {
                @let (x, y) = canvas.spot(space);
                @let picture = self.portrait(space, shape).unwrap_or_else(|| occupant(canvas, board, space, shape));
                use.piece href=(self.link(picture)) x=(x) y=(y)
                    data-at=[self.is_live().then_some(Thing::Cell(space.cell))] data-piece=[self.is_live().then(|| space.stack.words().to_string())] {
                    title { (space.name) ": " (space.stack.words().to_string()) }
                }
            }
            @for (space, touch) in touches().filter(|(space, _)| !is_lit(space)) {
                @let (x, y) = canvas.spot(space);
                @match space.berth {
                    Berth::Edge(..) | Berth::Corner(..) => circle.spark cx=(x) cy=(y) r="2.5" {},
                    _ if is_round => circle.touch.(touch) cx=(x) cy=(y) r="21" {},
                    _ => path.touch.(touch) transform={ (canvas.translation(space.at)) " scale(.94)" } d=(canvas.outline()) {},
                }
            }
            @for space in board.spaces.iter().filter(|_| is_playing) {
                (self.spot(board, space, canvas.spot(space), target(canvas, space, is_round)))
            }
        }
    }

    /// A cell's top piece, if it has a picture of its own.
    fn portrait(&self, space: &Space, shape: Shape) -> Option<Markup> {
        let url = |face: &Face| self.urls.get(face.front.as_ref()?.design.picture.as_ref()?);
        let (top, stack) = (space.stack.top().filter(|_| space.berth.offset().is_none())?, &space.stack);
        let draw = |face: &Face| url(face).map(|url| pieces::portrait(face, url, shape));
        let ground = stack.ground().filter(|_| stack.height > 1);
        let (above, below) = (draw(top), ground.and_then(draw));
        (above.is_some() || below.is_some()).then(|| html! {
            @if let Some(ground) = ground { (below.unwrap_or_else(|| pieces::tile(ground, shape))) }
            g transform=[ground.map(|_| "scale(.62)")] { (above.unwrap_or_else(|| pieces::piece(top))) }
            @if stack.height > 1 + usize::from(ground.is_some()) { (pieces::pin(15, -15, &stack.height.to_string())) }
        })
    }

    pub(super) fn is_live(&self) -> bool {
        self.purpose != Purpose::Reading
    }

    fn series(&mut self, board: &Board, columns: Option<usize>) -> Markup {
        html! {
            div.slots style=[columns.map(|columns| format!("--columns:{columns}"))] {
                @for space in &board.spaces {
                    div.slot.(space.touch.map_or("", touched)) {
                        span.label.(backdrops::hue(board, space)).tinted[space.region.is_some()] { (space.name) }
                        @if board.is_counted {
                            span.tally { (space.stack.height) }
                        } @else if space.stack.height == 0 {
                            span.card.vacant {}
                        } @else {
                            (self.stacked(&space.stack))
                        }
                    }
                }
            }
        }
    }

    pub(super) fn legend(&mut self, boards: &[Board]) -> Markup {
        let is_picture = |board: &Board, _: &Space| !matches!(board.arrangement, Arrangement::Series { .. });
        let Legend { kinds, notes } = Legend::of(boards, is_picture);
        let regions = || boards.iter().flat_map(|board| &board.regions);
        let unowned = |face: &Face| Face { owner: None, is_remembered: false, state: Vec::new(), ..face.clone() };
        html! {
            @if !kinds.is_empty() || !notes.is_empty() || regions().next().is_some() {
                ul.legend {
                    @for face in kinds.into_iter().map(unowned) {
                        @let glyph = boards.iter().flat_map(|board| &board.spaces).find(|it| it.glyph.is_some() && it.stack.top().is_some_and(|top| top.front == face.front));
                        li { @let own = face.front.as_ref().and_then(|it| self.urls.get(it.design.picture.as_ref()?)).map(|url| pieces::portrait(&face, url, Shape::Square));
                            (self.icon(own.or(glyph.and_then(figure)).unwrap_or_else(|| pieces::piece(&face)))) (Text::from(face.front.as_ref().map(|it| it.name.as_str()))) (face.told_attribute()) }
                    }
                    @for region in regions() { li.note { span.swatch.(region.colour.name()) {} (region.name) } }
                    @for note in &notes { li.note { (note) } }
                }
            }
        }
    }

    /// A picture of one cell's size, on its own.
    pub(super) fn icon(&mut self, picture: Markup) -> Markup {
        html! { svg.icon viewBox="-24 -24 48 48" aria-hidden="true" { use href=(self.link(picture)) {} } }
    }
}

pub(super) fn touched(touch: Touch) -> &'static str {
    match touch {
        Touch::Named => "named",
        Touch::Changed => "changed",
    }
}

pub(super) fn grid_canvas(board: &Board, grid: &Grid) -> Canvas {
    // A square grid's headings line its whole frame, whatever has been cut from it.
    let corners = [grid.point(0, 0), grid.point(grid.files.len() - 1, grid.depth - 1)];
    let corners = corners.into_iter().filter(|_| grid.shape == Shape::Square);
    Canvas::new(
        grid.shape,
        board.spaces.iter().map(|space| space.at).chain(corners),
        if board.has_parts() { 30 } else { 22 },
    )
}

/// What a finger can hit of a space, and the dot and the ring that light it.
fn target(canvas: &Canvas, space: &Space, is_round: bool) -> Markup {
    html! {
        @if space.berth.offset().is_some() {
            circle.hit r="10" {} circle.ring r="7" {} circle.pip r="4" {}
        } @else {
            path.hit d=(canvas.outline()) {}
            @if is_round { circle.ring r="22" {} } @else { path.ring transform="scale(.92)" d=(canvas.outline()) {} }
            circle.pip r="6" {}
        }
    }
}

/// A map with room between its cells for links and names, unless it has that already.
pub(super) fn spread(board: &Board) -> Board {
    let taken: std::collections::HashSet<Point> = board.spaces.iter().map(|space| space.at).collect();
    let is_crowded = taken
        .iter()
        .any(|&Point { x, y }| taken.contains(&Point { x: x + 2, y }) || taken.contains(&Point { x, y: y + 1 }));
    let mut board = board.clone();
    board
        .spaces
        .iter_mut()
        .filter(|_| is_crowded)
        .for_each(|space| space.at = Point { x: 2 * space.at.x, y: 2 * space.at.y });
    board
}

fn occupant(canvas: &Canvas, board: &Board, space: &Space, shape: Shape) -> Markup {
    let top = space.stack.top().filter(|_| space.stack.height == 1);
    let usual = || {
        let stone = top.filter(|_| board.look != Look::Plain).and_then(|top| pieces::stone(top, top.owner.as_ref()?));
        figure(space).or(stone).unwrap_or_else(|| pieces::stack(&space.stack, shape))
    };
    // Nobody's piece of the one plain kind is a wall, and on a corner the joint of two.
    let wall = top.filter(|top| top.owner.is_none()).and_then(|top| top.front.as_ref()).filter(|front| front.is_plain);
    let own = top
        .and_then(|top| top.owner.as_ref().map(tone).or(top.front.as_ref()?.colour.map(Colour::name)))
        .unwrap_or("timber");
    match (space.berth, &board.arrangement) {
        (Berth::Edge(..), _) => {
            let ((x, y), half) = (canvas.offset(space), if shape == Shape::Hexagon { 11 } else { 21 });
            let degrees = f64::from(y).atan2(f64::from(x)).to_degrees().round();
            html! {
                rect.wall.(own) x="-4" y=(-half) width="8" height=(2 * half) rx="2" transform={ "rotate(" (degrees) ")" } {}
                @if wall.is_none() { g transform="scale(.32)" { (usual()) } }
            }
        }
        (Berth::Corner(..), _) if wall.is_some() => html! { rect.wall.(own) x="-4" y="-4" width="8" height="8" {} },
        (Berth::Corner(..), _) => html! { g transform="scale(.48)" { (usual()) } },
        (_, Arrangement::Grid(_)) if board.has_parts() => html! { g transform="scale(.8)" { (usual()) } },
        (_, Arrangement::Grid(_)) if board.look == Look::Points => html! { g transform="scale(1.2)" { (usual()) } },
        (_, Arrangement::Grid(_) | Arrangement::Map(_)) => usual(),
        // Smaller, to leave room for the cell's name.
        _ => html! { g transform="translate(0 5) scale(.72)" { (usual()) } },
    }
}

fn figure(space: &Space) -> Option<Markup> {
    Some(pieces::figure(space.glyph.as_ref()?, space.stack.top()?.owner.as_ref().or(space.owner.as_ref())?))
}
