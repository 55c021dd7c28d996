//! Piles, as cards.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{Painter, faces, pieces, token};
use crate::scene::markup::{Colour, Text, text};
use crate::scene::model::{Contents, Gathering, Pile, Run, Shape, Stack};

/// Up to so many hidden cards in a hand are drawn one by one.
const FANNED: usize = 13;

impl Painter {
    pub(super) fn gathering(&mut self, gathering: &Gathering) -> Markup {
        html! {
            div.pile {
                span.label { (gathering.label) }
                div.gathering { @for (seat, pile) in &gathering.piles { div { (self.pile(pile)) (seat.named()) } } }
            }
        }
    }

    pub(super) fn pile(&mut self, Pile { size, contents, .. }: &Pile) -> Markup {
        html! {
            div.cards {
                @match contents {
                    Contents::Counted => span.card.back.deep[*size > 1] { span.tally { (size) } },
                    Contents::Spread(runs) => @for run in runs { (self.card(run)) },
                    Contents::Stack(stack) => (self.stacked(stack)),
                    Contents::FaceDown { known, is_whole } => {
                        (backs(*size))
                        (aside(if *is_whole { "" } else { "with " }, known))
                    },
                    Contents::Held { known } => {
                        @if *size > FANNED { (backs(*size)) } @else {
                            span.fan { @for _ in 1..*size { span.card.back {} } span.card.back { span.tally { (size) } } }
                        }
                        (aside("with ", known))
                    },
                    Contents::Screened { shown, hidden } => {
                        @if *hidden > 0 { (backs(*hidden)) }
                        @for (stack, cells) in shown { span.aside { (stack.words()) " on " (cells.join(" ")) } }
                    },
                }
            }
        }
    }

    /// From the top.
    pub(super) fn stacked(&mut self, stack: &Stack) -> Markup {
        html! {
            @for (at, run) in stack.runs.iter().enumerate() { @if at > 0 { span.label { "on" } } (self.card(run)) }
            @if stack.undrawn() > 0 { span.label { "on " (stack.undrawn()) " more" } }
        }
    }

    pub(super) fn card(&mut self, (face, count): &Run) -> Markup {
        let front = face.front.as_deref();
        let class = front.map_or("back", |it| it.colour.map_or("plain", Colour::name));
        let help = front.map(|it| it.help.as_str()).filter(|help| !help.is_empty());
        let copies = html! { @if *count > 1 { span.copies { "×" (count) } } };
        if face.is_card() || front.is_some_and(|it| it.design.picture.is_some()) {
            return html! { span.faced title=[help] { (faces::face(face, "")) (copies) } };
        }
        html! {
            span.card.(class).deep[*count > 1].remembered[face.is_remembered] title=[help] {
                @if let Some(front) = front {
                    @if face.tile().is_some() { (self.icon(pieces::tile(face, Shape::Square))) } @else if front.has_symbol { span.symbol { (front.mark) } }
                    span.name.short[front.name.width() <= 3 && !front.has_symbol] { (front.label.as_ref().unwrap_or(&front.name)) }
                }
                span.figures {
                    @for status in face.showing.iter().chain(&face.state) {
                        @match &status.value {
                            Some(value) => small { (status.label) " " b { (value) } },
                            None => small.status { (status.label) },
                        }
                    }
                }
                @if let Some(owner) = &face.owner { (token(owner)) }
                (copies)
            }
        }
    }
}

fn backs(count: usize) -> Markup {
    html! { span.card.back.deep[count > 1] title="face down" { span.tally { (count) } } }
}

/// What is known of cards that lie face down.
fn aside(start: &str, known: &[Run]) -> Markup {
    let name = |(face, count): &Run| Text::from(face.front.as_ref().map(|it| it.name.as_str())).times(*count);
    html! { @if !known.is_empty() { span.aside { (text![start, Text::join(known.iter().map(name), ", ")]) } } }
}
