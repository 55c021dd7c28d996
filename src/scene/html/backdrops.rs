//! Boards without their pieces.

use std::collections::HashSet;

use maud::{Markup, html};

use super::canvas::{CELL, Canvas};
use super::{pieces, tone};
use crate::scene::model::{Arrangement, Board, Grid, Look, Point, Shape, Space};

/// From the middle of a cell at the edge to its file's or rank's heading.
const TO_HEADING: i32 = 35;

/// The class that gives a cell its region's colour.
pub fn hue(board: &Board, space: &Space) -> &'static str {
    space.region.map_or("", |region| board.regions[region].colour.name())
}

pub fn grid(canvas: &Canvas, board: &Board, grid: &Grid) -> Markup {
    let (is_map, is_chequered) = (matches!(board.arrangement, Arrangement::Map(_)), board.look == Look::Chequered);
    let is_lined = board.look == Look::Points || is_map;
    html! {
        g.wooden[is_lined].chequered[is_chequered].grooved[board.has_parts()] {
            (canvas.frame())
            @for space in board.cells().filter(|space| !is_lined || space.region.is_some()) {
                @let is_dark = grid.is_dark(space.at) && !is_lined && (is_chequered || !board.has_parts());
                path.cell.dark[is_dark].(hue(board, space)).region[space.region.is_some()] transform=(canvas.translation(space.at)) d=(canvas.outline()) {}
            }
            @if is_map { (links(canvas, board, 6.0)) } @else if is_lined { path.ruled d=(rules(canvas, board, grid.shape)) {} }
            @for space in &board.spaces {
                @let (x, y) = canvas.spot(space);
                @if is_map || space.is_dotted { circle.dot cx=(x) cy=(y) r=(if is_map { 6 } else { 4 }) {} }
                @if space.berth.offset().is_some() && space.region.is_some() { circle.cell.region.(hue(board, space)) cx=(x) cy=(y) r="5" {} }
            }
            (headings(canvas, board, grid))
        }
    }
}

/// The lines between neighbouring points.
fn rules(canvas: &Canvas, board: &Board, shape: Shape) -> String {
    let points: HashSet<Point> = board.cells().map(|space| space.at).collect();
    let steps: &[(i16, u16)] = if shape == Shape::Hexagon { &[(2, 0), (1, 1), (-1, 1)] } else { &[(2, 0), (0, 1)] };
    let line = |from: Point, (right, down): (i16, u16)| {
        let to = points.get(&Point { x: from.x.checked_add_signed(right)?, y: from.y + down })?;
        let [(x, y), (to_x, to_y)] = [from, *to].map(|point| canvas.centre(point));
        Some(format!("M{x} {y}L{to_x} {to_y}"))
    };
    board.cells().flat_map(|space| steps.iter().filter_map(|&step| line(space.at, step))).collect()
}

/// Squares are headed beside the first rank and file. The headings of hexagons hug their outline, along the slant.
fn headings(canvas: &Canvas, board: &Board, grid: &Grid) -> Markup {
    let points: HashSet<Point> = board.cells().map(|space| space.at).collect();
    let (is_hex, is_cut) = (grid.shape == Shape::Hexagon, points.len() < grid.files.len() * grid.depth);
    let is_there = |point: &Point| !is_hex || points.contains(point);
    let away = TO_HEADING + if board.has_parts() { 7 } else { 0 };
    let (slant, outward) = (if is_hex { CELL / 2 - 4 } else { 0 }, if grid.first_rank_on_top { -away } else { away });
    let file = |file: usize| {
        let mut cells = (0..grid.depth).map(|rank| grid.point(file, rank)).filter(is_there);
        // On the far side they cannot meet the ranks' headings.
        let (end, side) = if is_hex && is_cut { (cells.next_back(), -1) } else { (cells.next(), 1) };
        end.map(|end| canvas.centre(end)).map(|(x, y)| (x - side * slant, y + side * outward))
    };
    let rank = |rank: usize| {
        (0..grid.files.len()).map(|file| grid.point(file, rank)).find(is_there).map(|it| canvas.centre(it))
    };
    html! {
        @for (at, label) in grid.files.iter().enumerate() { @if let Some((x, y)) = file(at) { text.heading x=(x) y=(y) { (label) } } }
        @for (at, label) in grid.ranks.iter().enumerate() { @if let Some((x, y)) = rank(at) { text.heading x=(x - away) y=(y) { (label) } } }
    }
}

/// An arrowhead touches the rim of the cell that a one-way link leads to.
fn links(canvas: &Canvas, board: &Board, radius: f64) -> Markup {
    html! {
        @for link in &board.links {
            @let [(x, y), (to_x, to_y)] = [link.from, link.to].map(|end| canvas.centre(board.spaces[end].at));
            path.link d={ "M" (x) " " (y) "L" (to_x) " " (to_y) } {}
            @if link.is_one_way {
                @let degrees = f64::from(to_y - y).atan2(f64::from(to_x - x)).to_degrees().round();
                path.dot d="M0 0-10 5V-5Z" transform={ "translate(" (to_x) " " (to_y) ") rotate(" (degrees) ") translate(" (-radius) ")" } {}
            }
        }
    }
}

/// Empty places with their names, and the links between them.
pub fn map(canvas: &Canvas, board: &Board) -> Markup {
    let radius = if board.look == Look::Points { 7 } else { 21 };
    html! {
        (canvas.frame())
        (links(canvas, board, radius.into()))
        @for space in &board.spaces {
            g transform=(canvas.translation(space.at)) {
                circle.cell.place.(hue(board, space)).region[space.region.is_some()] r=(radius) {}
                @if space.is_dotted { circle.dot r="4" {} }
                text.caption.haloed y="31" font-size=(pieces::fitting(&space.name, 84, 12)) { (space.name) }
            }
        }
    }
}

/// Empty named cells, each with its name.
pub fn layout(canvas: &Canvas, board: &Board) -> Markup {
    html! {
        (canvas.frame())
        @for space in &board.spaces {
            @let owner = space.owner.as_ref().filter(|_| board.owner.is_none());
            @let name = owner.map(|owner| format!("{} ", owner.name)).unwrap_or_default() + space.name.as_str();
            g.(owner.map_or("", tone)) transform=(canvas.translation(space.at)) {
                rect.cell.owned[owner.is_some()].(hue(board, space)).region[space.region.is_some()] x="-22.5" y="-22.5" width="45" height="45" rx="8" {}
                text.caption y="-16" font-size=(pieces::fitting(&name, 44, 8)) { (name) }
            }
        }
    }
}
