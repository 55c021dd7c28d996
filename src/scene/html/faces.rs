//! The face of a card, tile or token, the same at the table and on paper. It fills the width that it is given.
//!
//! A face has no style attribute and no script. All that depends on the ruleset is in [`stylesheet`].

use std::fmt::Write;

use indexmap::IndexSet;
use maud::{Markup, html};

use super::fitting::{self, Fit, LABELS, TEXTS};
use super::{pieces, tone};
use crate::scene::face::{Face, Front, Status};
use crate::scene::model::Shape;
use crate::spec::{Back, Cut, Design, Figure, Rgb, Size, Spec, Stretch, stable_hash};

/// The CSS for all faces of a ruleset, to follow [`super::STYLE`]. `url` says where the page finds each of
/// `spec.looks.pictures`, and must give nothing that could end a quoted string.
pub fn stylesheet(spec: &Spec, mut url: impl FnMut(&str) -> Option<String>) -> String {
    let (mut css, designs) = (include_str!("faces.css").to_owned(), || spec.kinds.iter().map(|kind| &*kind.design));
    let mut rule = |selector: &str, body: String| _ = writeln!(css, "{selector} {{ {body} }}");
    let measures = |size: Size| {
        let (width, height) = fitting::extent(size);
        format!("--across: {width:.3}; --down: {height:.3};")
    };
    let colours = |colour: Rgb| {
        format!("--face-tone: #{:06x}; --face-on: {};", colour.0, if colour.is_light() { "#16130c" } else { "#fff" })
    };
    let picture = |url: &str| format!("--face-picture: url(\"{url}\");");

    let sizes: IndexSet<Size> = designs().map(|it| it.size).collect();
    let usual = sizes.iter().rev().max_by_key(|&&size| designs().filter(|it| it.size == size).count());
    rule(".face", measures(usual.copied().unwrap_or_default()));
    sizes.iter().for_each(|&size| rule(&format!(".{}", size_class(size)), measures(size)));
    let tones = designs().flat_map(|it| [it.colour, it.back.colour]).chain([spec.looks.back.colour]).flatten();
    tones
        .collect::<IndexSet<_>>()
        .into_iter()
        .for_each(|it| rule(&format!(".face.{}", tone_class(Some(it))), colours(it)));
    spec.looks.back.colour.into_iter().for_each(|it| rule(".face.face-hidden", colours(it)));
    for name in &spec.looks.pictures {
        let hidden = if spec.looks.back.picture.as_ref() == Some(name) { ", .face-hidden .face-art" } else { "" };
        url(name).into_iter().for_each(|url| rule(&format!(".{}{hidden}", picture_class(name)), picture(&url)));
    }
    LABELS
        .iter()
        .enumerate()
        .for_each(|(at, (size, _))| rule(&format!(".face-label-{at}"), format!("--size: {size};")));
    TEXTS.iter().enumerate().for_each(|(at, (size, _))| rule(&format!(".face-text-{at}"), format!("--size: {size};")));
    css
}

fn size_class(size: Size) -> String {
    format!("face-{}x{}", size.width, size.height)
}

fn tone_class(colour: Option<Rgb>) -> String {
    colour.map(|colour| format!("face-tone-{:06x}", colour.0)).unwrap_or_default()
}

fn picture_class(name: &str) -> String {
    format!("face-picture-{:x}", stable_hash(name))
}

/// A piece as its viewer has it: a back if its kind is hidden, and otherwise its design with its present values.
/// `imprint` is the small print along its foot.
pub fn face(face: &Face, imprint: &str) -> Markup {
    let owner = face.owner.as_ref();
    let Some(front) = face.front.as_deref() else {
        return html! {
            span.face.face-back.face-hidden.(owner.map_or("", tone)).face-owned[owner.is_some()] {
                span.face-sheet { span.face-art { @if let Some(owner) = owner { span.face-title { (owner.mark) } } } }
            }
        };
    };
    let design = &*front.design;
    // A tile or token lies among other seats' pieces, so it takes its owner's colour.
    let rim = owner.filter(|_| design.cut != Cut::Card);
    html! {
        span.face.{ "face-" (design.cut.noun()) }.(size_class(design.size)).(tone_class(design.colour))
            .(rim.map_or("", tone)).face-owned[rim.is_some()].face-remembered[face.is_remembered] {
            span.face-sheet {
                @match design.cut {
                    Cut::Token => (token(face, front)),
                    Cut::Tile if face.tile().is_some() && design.picture.is_none() => {
                        svg.face-ways viewBox="-24 -24 48 48" role="img" aria-label=(design.label) { (pieces::tile(face, Shape::Square)) }
                        (foot(face, front, imprint))
                    },
                    Cut::Card | Cut::Tile => { (card(face, design)) (foot(face, front, imprint)) },
                }
            }
        }
    }
}

/// The other side of a kind's pieces, for print.
pub fn back(design: &Design) -> Markup {
    let Back { label, colour, picture } = &design.back;
    html! {
        span.face.face-back.{ "face-" (design.cut.noun()) }.(size_class(design.size)).(tone_class(*colour)) {
            span.face-sheet {
                span.face-art.(picture.as_deref().map(picture_class).unwrap_or_default()) {
                    span.face-title.face-covered[picture.is_some()] { (label) }
                }
            }
        }
    }
}

/// Whether all of a design's words can be seen at its true size. A token shows only its sign and its label.
pub fn is_whole(design: &Design) -> bool {
    design.cut == Cut::Token || Fit::of(design).is_whole
}

fn card(face: &Face, design: &Design) -> Markup {
    let fit = Fit::of(design);
    let statuses = || face.showing.iter().chain(&face.state);
    let is_for =
        |status: &Status, it: &Figure| status.value.is_some() && status.label.eq_ignore_ascii_case(&it.attribute);
    // What the game makes of a number takes the place of what is printed.
    let value = |figure: &Figure| {
        let now = statuses().rfind(|it| is_for(it, figure)).and_then(|it| it.value.as_ref());
        html! { b.face-changed[now.is_some_and(|now| *now != figure.value)] { (now.unwrap_or(&figure.value)) } }
    };
    let is_printed = |status: &Status| {
        let is_type =
            |words: &String| matches!(&design.type_line[..], [Stretch::Words(it)] if it.eq_ignore_ascii_case(words));
        design.cost.iter().chain(&design.values).any(|it| is_for(status, it))
            || status.value.as_ref().is_some_and(is_type)
    };
    let notes: Vec<&Status> = statuses().filter(|it| !it.is_pictured && !is_printed(it)).collect();
    // They tell cards apart at a glance until there is art.
    let initials = design.label.split_whitespace().filter_map(|word| word.chars().find(|it| it.is_alphanumeric()));
    let initials = (design.picture.is_none() && design.symbol.is_none()).then(|| initials.take(2).collect::<String>());
    html! {
        span.face-head {
            @if let Some(cost) = &design.cost { span.face-cost.face-long[fitting::width(&cost.value) > 1.2] title=(cost.attribute) { (value(cost)) } " " }
            span.face-label.{ "face-label-" (fit.label) } { (design.label) } " "
        }
        span.face-art.(design.picture.as_deref().map(picture_class).unwrap_or_default()) data-initials=[initials] {
            @if let Some(symbol) = &design.symbol { span.face-symbol.face-long[fitting::width(symbol) > 2.0] { (symbol) } " " }
            @if !notes.is_empty() || !face.attached.is_empty() {
                span.face-notes {
                    @for status in notes { span { (status.words(" ")) } " " }
                    @for it in &face.attached { span.face-attached title=(it.text) { "+ " (it.design.label) } " " }
                }
            }
        }
        @if !design.type_line.is_empty() { span.face-type { (phrase(&design.type_line)) } " " }
        @if !design.text.is_empty() {
            span.face-text.{ "face-text-" (fit.text) } {
                @for it in &design.text { span { @if !it.heading.is_empty() { b { (it.heading) } " " } (phrase(&it.words)) } " " }
            }
        }
        @if !design.values.is_empty() {
            span.face-values {
                @for it in &design.values {
                    span.face-signed[it.has_icon] {
                        (value(it)) " "
                        @if it.has_icon { span { (phrase(&it.caption)) } } @else { small { (phrase(&it.caption)) } }
                    } " "
                }
            }
        }
    }
}

fn token(face: &Face, front: &Front) -> Markup {
    let (design, owner) = (&front.design, face.owner.as_ref());
    let usual = owner.filter(|_| front.is_plain).map_or(&front.mark, |owner| &owner.mark);
    let sign = design.symbol.as_ref().unwrap_or(usual);
    html! {
        span.face-art.(design.picture.as_deref().map(picture_class).unwrap_or_default()) {
            @if design.picture.is_none() { span.face-symbol.face-long[fitting::width(sign) > 2.0] { (sign) } " " }
        }
        span.face-label.face-long[fitting::width(&design.label) > 4.5] { (design.label) } " "
        @if let Some(owner) = owner { span.face-foot { (owner.name) } }
    }
}

/// The owner, the name to type where the label does not tell it, and the small print.
fn foot(face: &Face, front: &Front, imprint: &str) -> Markup {
    let is_told = front.design.label.to_lowercase().replace(' ', "-") == front.name.replace('_', "-");
    html! {
        span.face-foot {
            @if let Some(owner) = &face.owner { b.face-owner.(tone(owner)) { (owner.name) } " " }
            span { @if !is_told && front.label.is_some() { (front.name) } } " "
            span { (imprint) }
        }
    }
}

fn phrase(phrase: &[Stretch]) -> Markup {
    html! {
        @for stretch in phrase {
            @match stretch {
                Stretch::Words(words) => (words),
                Stretch::Icon { word, picture } => span.face-icon.(picture_class(picture)) role="img" aria-label=(word) {},
            }
        }
    }
}
