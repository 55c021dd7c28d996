//! What lies on a cell, as a picture around the origin. A piece bears its mark unless it is black or white, so colour only repeats it.

use std::f64::consts::TAU;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::canvas::outline;
use super::tone;
use crate::scene::face::{Badge, Face, Line};
use crate::scene::markup::Colour;
use crate::scene::model::{Shape, Stack};

/// The most counters that are drawn around their number.
const BEADS: usize = 16;
/// The middles of a square's sides, clockwise from the top.
const SIDES: [(i8, i8); 4] = [(0, -24), (24, 0), (0, 24), (-24, 0)];

/// The largest size of type, up to `most`, at which text takes no more than about `room`.
pub fn fitting(text: &str, room: usize, most: usize) -> usize {
    (room * 5 / 3 / text.width().max(1)).clamp(3, most)
}

pub fn stack(stack: &Stack, shape: Shape) -> Markup {
    let Some(top) = stack.top() else { return counters(stack.height) };
    let drawn = stack.height - stack.undrawn();
    let has_state = stack.runs.iter().flat_map(|(face, _)| &face.state).any(|status| !status.is_pictured);
    let in_view = if stack.ground().is_some() { 2 } else { 1 };
    html! {
        @if let Some(ground) = stack.ground() {
            (tile(ground, shape))
            @if let Some(owner) = &ground.owner {
                g.(tone(owner)) transform="translate(-14 14) scale(.42)" { (disc(&owner.mark, "")) }
            }
            @if drawn > 1 { g transform="scale(.62)" { (piece(top)) } }
        } @else {
            @if drawn > 1 { g transform="translate(-2.5 3)" { (piece(stack.runs.get(1).map_or(top, |(face, _)| face))) } }
            (piece(top))
        }
        @if drawn > in_view { (pin(15, -15, &drawn.to_string())) }
        @if has_state { (pin(15, 15, "!")) }
    }
}

/// A seat's piece is a disc in its colour, and any other a chit.
pub fn piece(face: &Face) -> Markup {
    let mark = face.kind_mark();
    html! {
        @if let Some(owner) = &face.owner {
            g.(tone(owner)).remembered[face.is_remembered] { (disc(&owner.mark, &mark)) }
        } @else {
            g.(face.front.as_ref().map_or("back", |it| it.colour.map_or("plain", Colour::name))).remembered[face.is_remembered] {
                rect.chit x="-18" y="-18" width="36" height="36" rx="7" {}
                text.chit-mark font-size=(fitting(&mark, 28, 20)) { (mark) }
            }
        }
    }
}

/// A kind's own picture, with its owner's mark in a corner. A tile fills its cell, and turns.
pub fn portrait(face: &Face, url: &str, shape: Shape) -> Markup {
    let (half, turn) = (if face.tile().is_some() { 24 } else { 20 }, if shape == Shape::Hexagon { 60 } else { 90 });
    html! {
        g.(face.owner.as_ref().map_or("plain", tone)).remembered[face.is_remembered] {
            @if face.tile().is_none() { rect.chit x="-22" y="-22" width="44" height="44" rx="5" {} }
            image href=(url) x=(-half) y=(-half) width=(2 * half) height=(2 * half) preserveAspectRatio="xMidYMid slice"
                transform={ "rotate(" (face.rotation.rem_euclid(12) * turn) ")" } {}
            @if let Some(owner) = &face.owner { g transform="translate(-14 14) scale(.42)" { (disc(&owner.mark, "")) } }
        }
    }
}

/// Black and white need no owner's mark to be told apart. None for a piece that has more to tell than its kind.
pub fn stone(face: &Face, owner: &Badge) -> Option<Markup> {
    let front = face.front.as_ref().filter(|_| !face.is_remembered && face.state.is_empty())?;
    let owners_mark = if ["black", "white"].contains(&tone(owner)) { "" } else { &owner.mark };
    Some(html! { g.stone.(tone(owner)) { (disc(owners_mark, if front.is_plain { "" } else { &front.mark })) } })
}

/// A glyph in its owner's colour. Unicode has each chess piece as an outline and as a solid, so the one is filled with the other.
pub fn figure(glyph: &str, owner: &Badge) -> Markup {
    let is_outline = |it: char| ('♔'..='♙').contains(&it);
    let solid: String =
        glyph.chars().map(|it| char::from_u32(it as u32 + 6).filter(|_| is_outline(it)).unwrap_or(it)).collect();
    // The selector keeps a browser from drawing an emoji.
    html! {
        g.figure.(tone(owner)) font-size=(fitting(glyph, 30, 44)) {
            text.solid { (solid) "\u{fe0e}" }
            @if solid != glyph { text.outline { (glyph) } }
        }
    }
}

fn disc(owner: &str, kind: &str) -> Markup {
    let size = fitting(&[owner, kind].concat(), 30, 19);
    html! {
        circle.shadow r="19" cy="1.5" {}
        circle.disc r="19" {}
        text.disc-mark font-size=(size) {
            @if kind.is_empty() { (owner) } @else { tspan font-size=(size * 2 / 3) { (owner) } (kind) }
        }
    }
}

/// A small label on a piece's corner.
pub fn pin(x: i8, y: i8, label: &str) -> Markup {
    html! { circle.pin cx=(x) cy=(y) r="8" {} text.pin-mark x=(x) y=(y) font-size=(fitting(label, 13, 11)) { (label) } }
}

fn counters(count: usize) -> Markup {
    let place = |bead: usize| {
        let (sin, cos) = (TAU * bead as f64 / count.min(BEADS) as f64).sin_cos();
        ((18.0 * sin).round(), (-18.0 * cos).round())
    };
    html! {
        @for (x, y) in (0..count.min(BEADS)).map(place) { circle.bead cx=(x) cy=(y) r="3.2" {} }
        text.count.none[count == 0] font-size=(fitting(&count.to_string(), 24, 19)) { (count) }
    }
}

/// A tile with lines that run out to its sides; or with its character, if it has none.
pub fn tile(face: &Face, shape: Shape) -> Markup {
    let lines = face.tile().filter(|_| shape == Shape::Square).map_or([None; 4], |tile| tile.lines_at(face.rotation));
    let colour = face.front.as_ref().and_then(|front| front.colour);
    html! {
        g.(colour.map_or("blue", Colour::name)) {
            path.tile d=(outline(shape)) {}
            @if lines == [None; 4] { text.glyph font-size="28" { (face.kind_mark()) } }
            @for line in [Line::Thick, Line::Double, Line::Thin] {
                @let ends: Vec<_> = SIDES.into_iter().zip(lines).filter(|it| it.1 == Some(line)).map(|it| it.0).collect();
                @if !ends.is_empty() { (way(line, &ends)) }
            }
        }
    }
}

/// Two ends are joined by a curve. Any other number meet in the middle.
fn way(line: Line, ends: &[(i8, i8)]) -> Markup {
    let path: String = match ends {
        [(x, y), (to_x, to_y)] => format!("M{x} {y}Q0 0 {to_x} {to_y}"),
        _ => ends.iter().map(|(x, y)| format!("M{x} {y}L0 0")).collect(),
    };
    html! {
        path.way.thick[line != Line::Thin] d=(path) {}
        @if ends.len() == 1 { circle.source r="9" {} }
        @if line == Line::Double { path.way.gap d=(path) {} }
    }
}
