//! A scene as HTML, with its boards in SVG. `maud` escapes all text that goes in.

mod backdrops;
mod blank;
mod boards;
mod canvas;
mod cards;
pub mod faces;
mod fitting;
mod pieces;
mod tabletop;
mod triangles;

pub use blank::Blank;
pub use canvas::Canvas;
#[cfg(feature = "serve")]
pub use tabletop::{Sitting, Stock};

use std::collections::HashMap;

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, Render, html};

use super::choices::Choices;
use super::face::Badge;
use super::markup::{Colour, Role, Text};
use super::model::{Area, Roll, Scene, Story};

/// The looks of all that is drawn here. The page gives it `--paper`, `--ink`, `--quiet`, `--line` and `--wash`.
pub const STYLE: &str = include_str!("scene.css");

/// More moves on offer are only counted.
const CHOICES_LISTED: usize = 2000;

/// Draws the scenes of one page. A picture that recurs, such as an empty board or a piece, is in the page once.
#[derive(Default)]
pub struct Painter {
    pictures: IndexSet<String>,
    purpose: Purpose,
    /// Where the page finds each of the ruleset's own pictures. Without one, a piece on a board bears its mark.
    urls: HashMap<String, String>,
    stock: tabletop::Stock,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Reading,
    /// Pieces are marked, so that they can glide.
    Watching,
    /// Cells can be pointed at too.
    Playing,
}

impl Painter {
    pub fn new(purpose: Purpose, urls: HashMap<String, String>) -> Self {
        Self { purpose, urls, ..Self::default() }
    }

    pub fn scene(&mut self, scene: &Scene) -> Markup {
        let has_middle = !(scene.gatherings.is_empty() && is_bare(&scene.shared));
        html! {
            @if let Some(it) = &scene.story { (story(it)) }
            div.table {
                @if !scene.boards.is_empty() {
                    div.playfield {
                        @for board in &scene.boards { (self.board(board, scene.boards.len() > 1)) }
                        (self.legend(&scene.boards))
                    }
                }
                div.areas {
                    @if has_middle {
                        section.area.middle {
                            @for it in &scene.gatherings { (self.gathering(it)) }
                            (self.area(&scene.shared))
                        }
                    }
                    @for player in &scene.players {
                        section.area.seat.(tone(&player.badge)).to-move[player.is_to_move].out[player.is_out] {
                            h3 {
                                (token(&player.badge)) (player.badge.name)
                                @if player.is_to_move { span.turn { "to move" } }
                                @if player.is_out { span.turn { "out of the game" } }
                            }
                            (self.area(&player.area))
                        }
                    }
                }
            }
            (choices(&scene.choices))
        }
    }

    /// What the scenes refer to, for the page to hold once.
    pub fn pictures(&self) -> Markup {
        html! {
            svg.pictures width="0" height="0" aria-hidden="true" {
                defs { @for (at, picture) in self.pictures.iter().enumerate() { g id={ "p" (at) } { (PreEscaped(picture)) } } }
            }
        }
    }

    /// The size of [`Self::pictures`], near enough.
    pub fn bytes(&self) -> usize {
        self.pictures.iter().map(String::len).sum()
    }

    /// The link by which a `use` element shows a picture.
    fn link(&mut self, picture: Markup) -> String {
        format!("#p{}", self.pictures.insert_full(picture.into_string()).0)
    }

    fn area(&mut self, area: &Area) -> Markup {
        html! {
            @for pile in &area.piles { div.pile { span.label { (pile.label) } (self.pile(pile)) } }
            @if !area.counters.is_empty() {
                div.counters {
                    @for counter in &area.counters {
                        @match &counter.value {
                            Some(value) => span.counter { span.label { (counter.label) } " " b { (value) } },
                            None => span.counter.flag { (counter.label) },
                        }
                    }
                }
            }
        }
    }
}

fn is_bare(area: &Area) -> bool {
    area.piles.is_empty() && area.counters.is_empty()
}

/// The class that colours a seat's things. A terminal cannot show black, so rulesets give such a seat another colour.
fn tone(badge: &Badge) -> &'static str {
    seat_tone(&badge.name, badge.colour)
}

/// The same, for a page that draws things of its own.
pub fn tone_of(spec: &crate::spec::Spec, seat: crate::spec::Seat) -> &'static str {
    tone(&super::build::badge(spec, seat))
}

fn seat_tone(name: &str, colour: Colour) -> &'static str {
    if name == "black" { "black" } else { colour.name() }
}

/// A seat's mark, as it is on its pieces.
pub fn token(badge: &Badge) -> Markup {
    html! { span.token.(tone(badge)) { (badge.mark) } }
}

impl Render for Text {
    fn render(&self) -> Markup {
        html! {
            @for span in self.spans() {
                @match span.role {
                    Role::Plain | Role::Kind(None) => (span.words),
                    Role::Strong => b { (span.words) },
                    Role::Quiet => span.quiet { (span.words) },
                    Role::Seat(colour) => b.tinted.(seat_tone(&span.words, colour)) { (span.words) },
                    Role::Kind(Some(colour)) => span.tinted.(colour.name()) { (span.words) },
                }
            }
        }
    }
}

fn story(story: &Story) -> Markup {
    html! {
        div.story {
            div {
                h2 { (story.numbering()) (story.act) }
                p { (Text::join(story.effects.clone(), "; ")) }
                @for comment in &story.comments { p.comment { (comment) } }
            }
            @if !story.rolls.is_empty() { div.dice { @for roll in &story.rolls { (die(roll)) } } }
        }
    }
}

/// Pips for 1 to 6, and any other outcome in words.
fn die(roll: &Roll) -> Markup {
    const PAIRS: [(i8, i8); 3] = [(9, -9), (9, 9), (9, 0)];
    let value = roll.value.as_deref().unwrap_or("?");
    let label = format!("{}: {value}", roll.die);
    html! {
        @if let Ok(pips @ 1..=6) = value.parse::<usize>() {
            svg.die viewBox="-20 -20 40 40" role="img" aria-label=(label) {
                title { (label) }
                @if pips % 2 == 1 { circle r="3.6" {} }
                @for &(x, y) in &PAIRS[..pips / 2] { circle cx=(x) cy=(y) r="3.6" {} circle cx=(-x) cy=(-y) r="3.6" {} }
            }
        } @else {
            span.die title=(label) { (value) }
        }
    }
}

fn choices(choices: &Choices) -> Markup {
    let count = choices.count();
    let summary = format!("{} on offer", crate::diagnostic::prose::counted(count, "move"));
    html! {
        @match count {
            0 => {},
            1..=CHOICES_LISTED => details.choices { summary { (summary) } (branches(choices)) },
            _ => p.choices { (summary) },
        }
    }
}

fn branches(choices: &Choices) -> Markup {
    html! {
        ul {
            @if choices.is_whole { li.quiet { "nothing more" } }
            @for (words, rest) in choices.branches() {
                li { span { (words.join(" · ")) } @if !rest.next.is_empty() { (branches(rest)) } }
            }
        }
    }
}
