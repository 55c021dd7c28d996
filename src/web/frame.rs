//! A frame: all that a page shows at one moment, as JSON. Its parts are HTML, under the ids of the elements that they fill.

use std::collections::HashMap;

use axum::extract::ws::Utf8Bytes;
use indexmap::IndexSet;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::guard::Denial;
use super::hosting::{self, Hall};
use crate::diagnostic::prose;
use crate::room::table::{Entry, Guest, Offer, Outlook, Picture, Table, Wish};
use crate::scene::html::{Painter, Purpose, Sitting, Stock, token};
use crate::scene::{self, Story, Text};
use crate::spec::{Atom, Kind, Seat, Seats, Spec};
use crate::state::Move;

#[derive(Clone)]
pub struct Frame {
    pub text: Utf8Bytes,
    pub title: String,
    pub ply: usize,
    pub has_ended: bool,
}

/// The policy forbids style attributes, so the script applies them. Text cannot hold such a quotation mark: it is escaped.
pub fn safe(markup: Markup) -> String {
    markup.into_string().replace(" style=\"", " data-style=\"")
}

pub fn of(table: &mut Table, guest: &Guest, hall: &Hall, edition: u64) -> Frame {
    let outlook = table.outlook(guest);
    let (spec, title) = (table.rules().spec(), scene::heading(table.rules().spec()).to_string());
    let (ply, has_ended) = (outlook.ply, outlook.ending.is_some());
    let purpose = if outlook.seats.is_empty() { Purpose::Watching } else { Purpose::Playing };
    let frame = json!({
        "revision": outlook.revision,
        "ply": ply,
        "index": outlook.story.last().map_or(0, |entry| entry.index),
        "ended": has_ended,
        "plays": !outlook.seats.is_empty(),
        "title": title,
        "edition": edition,
        "name": outlook.name,
        "cover": outlook.picture.own.filter(|_| outlook.is_shared).map(|seat| spec.seat_name(seat)),
        "lingers": outlook.picture.scene.has_glimpse(),
        "motions": outlook.motions,
        "offer": outlook.offer.as_ref().map(|it| offer(spec, it)),
        "parts": {
            "table": safe(picture(spec, &outlook.picture, purpose, edition)),
            "news": safe(news(spec, &outlook)),
            "last": safe(html! { @if let Some(story) = &outlook.picture.story { (told(story)) } }),
            "status": safe(status(spec, guest, &outlook)),
            "controls": safe(controls(&outlook)),
            "story": safe(story(&outlook.story)),
            "host": safe(html! { @if *guest == Guest::Host { (hosting::panel(table, hall)) } }),
        },
    });
    Frame { text: frame.to_string().into(), title, ply, has_ended }
}

/// Before there is a game.
pub fn unlaid(guest: &Guest) -> Frame {
    let table = match guest {
        Guest::Host => hosting::shelf(),
        _ => html! { p.shelf { "The host is choosing a game." } },
    };
    let frame = json!({ "title": "rulebox", "unlaid": true, "edition": 0, "parts": { "table": safe(table) } });
    Frame { text: frame.to_string().into(), title: "rulebox".into(), ply: 0, has_ended: false }
}

pub fn past(table: &Table, guest: &Guest, index: usize, edition: u64) -> Result<Value, Denial> {
    let past = table.past(guest, index)?;
    let last = html! { @if let Some(story) = &past.story { (told(story)) } };
    Ok(json!({ "table": safe(picture(table.rules().spec(), &past, Purpose::Watching, edition)), "last": safe(last) }))
}

/// They start from the page's link. A browser may keep a picture for as long as the edition of the rules stays the same.
pub fn picture_urls(spec: &Spec, edition: u64) -> HashMap<String, String> {
    let url = |(at, name): (usize, &String)| (name.clone(), format!("?picture={at}&{edition}"));
    spec.looks.pictures.iter().enumerate().map(url).collect()
}

fn picture(spec: &Spec, Picture { scene, own, captions, story }: &Picture, purpose: Purpose, edition: u64) -> Markup {
    let (mut painter, rolls) =
        (Painter::new(purpose, picture_urls(spec, edition)), story.as_ref().map_or(&[][..], |story| &story.rolls));
    let stock = match spec.kinds.len() {
        1 => Stock::Alike,
        _ if spec.attributes.iter().any(|attribute| attribute.name == "suit") => Stock::Suited,
        _ => Stock::Mixed,
    };
    let tabletop = painter.tabletop(scene, &Sitting { plan: &spec.tabletop, own: *own, captions, rolls, stock });
    html! { (painter.pictures()) (tabletop) }
}

/// Each move is its verb and then its arguments, by their places in `verbs` and `words`.
fn offer(spec: &Spec, offer: &Offer) -> Value {
    let (mut verbs, mut words) = (IndexSet::new(), IndexSet::new());
    let mut number = |&made: &Move| {
        let args = spec.action(made.action).args.iter().take(made.arity.into()).enumerate().map(|(at, arg)| {
            let label = (arg.atom == Atom::Kind).then(|| &spec.kinds[Kind::at(made.bits(at) as usize).index()].label);
            let thing = offer.thing(spec, made, at).map(|thing| thing.to_string());
            words.insert_full((spec.spell_arg(arg, made.bits(at)), thing, label.and_then(Option::as_ref))).0
        });
        std::iter::once(verbs.insert_full(made.action).0).chain(args).collect::<Vec<_>>()
    };
    let moves: Vec<_> = offer.moves.iter().map(&mut number).collect();
    let verbs = verbs.into_iter().map(|id| spec.action(id)).map(|action| {
        let args: Vec<String> = action.args.iter().map(|arg| arg.name.replace('_', " ")).collect();
        json!({ "name": action.name, "help": action.help, "args": args, "choice": action.choice })
    });
    let words = words.into_iter().map(|(word, thing, label)| json!({ "word": word, "thing": thing, "label": label }));
    json!({ "verbs": verbs.collect::<Value>(), "words": words.collect::<Value>(), "moves": moves })
}

fn named(spec: &Spec, seat: Seat) -> Text {
    scene::badge(spec, seat).named()
}

fn all_named(spec: &Spec, seats: Seats) -> Text {
    Text::all_of(seats.iter().map(|seat| named(spec, seat)))
}

/// Scripts and messages quote words as the terminal does, between backticks.
fn quoting(line: &str) -> Markup {
    html! { @for (at, words) in line.split('`').enumerate() { @if at % 2 == 1 { (Text::strong(words)) } @else { (Text::from(words)) } } }
}

fn status(spec: &Spec, guest: &Guest, outlook: &Outlook) -> Markup {
    let chosen = prose::all_of(&outlook.early);
    html! {
        @match (&outlook.ending, &outlook.offer, outlook.to_move) {
            (Some(ending), ..) => (result(spec, ending, outlook)),
            (_, Some(offer), Some(mover)) => {
                h2.yours { @if *guest == Guest::Host { (named(spec, mover)) " to move" } @else { "Your move" } }
                @if let Some(prompt) = &offer.prompt { p.prompt { (quoting(prompt)) } }
                @if offer.is_early { p.quiet { "It is secret, so you need not wait for " (named(spec, mover)) "." } }
            },
            (_, None, Some(mover)) => {
                h2.thinking[outlook.is_bots_turn && !outlook.do_bots_wait] {
                    @if outlook.do_bots_wait { "The bots wait for the host" }
                    @else if outlook.is_bots_turn { (named(spec, mover)) " is thinking" }
                    @else { "Waiting for " (named(spec, mover)) }
                }
                @if !chosen.is_empty() { p { "You have chosen: " (chosen) } }
                @if let (Guest::Seat(name), true) = (guest, outlook.seats.is_empty()) { p { "You are not playing " (name) " now." } }
            },
            _ => {},
        }
    }
}

fn result(spec: &Spec, ending: &Text, outlook: &Outlook) -> Markup {
    let own = Some(outlook.seats).filter(|seats| seats.len() == 1);
    html! {
        h2.result {
            @if own.is_some_and(|own| own & outlook.winners == own) { "You win!" } @else { "The game is over" }
        }
        p { (ending) }
        @if !outlook.scores.is_empty() {
            ul.scores {
                @for (seat, score) in spec.everyone().iter().zip(&outlook.scores) {
                    li.winner[outlook.winners.contains(seat)] { (token(&scene::badge(spec, seat))) b { (score) } }
                }
            }
        }
    }
}

fn news(spec: &Spec, outlook: &Outlook) -> Markup {
    html! {
        @for line in &outlook.news { p { span { (quoting(line)) } } }
        @if let Some(proposal) = outlook.proposal {
            @let wish = if proposal.wish == Wish::Undo { " asks to take back their last move." } else { " asks for a rematch." };
            p.proposal {
                @if outlook.seats == Seats::only(proposal.by) {
                    span { "Waiting for " (all_named(spec, proposal.waiting)) " to agree." }
                    button data-ask="decline" { "Never mind" }
                } @else if (outlook.seats & proposal.waiting).is_empty() {
                    span { (named(spec, proposal.by)) (wish) " Waiting for " (all_named(spec, proposal.waiting)) "." }
                } @else {
                    span { (named(spec, proposal.by)) (wish) }
                    button.primary data-ask="agree" { "Agree" }
                    button data-ask="decline" { "No" }
                }
            }
        }
    }
}

fn controls(outlook: &Outlook) -> Markup {
    let (plays, has_ended) = (!outlook.seats.is_empty(), outlook.ending.is_some());
    html! {
        @if plays && has_ended { button.primary data-ask="rematch" { "Rematch" } }
        @if outlook.may_hint { button data-hint { "Hint" } }
        @if plays || outlook.may_undo { button data-ask="undo" disabled[!outlook.may_undo] { "Undo" } }
        @if plays && !has_ended { button data-ask="resign" data-sure="Give up this game?" { "Resign" } }
    }
}

fn told(story: &Story) -> Markup {
    html! {
        span.act { @if let Some(number) = story.number { span.quiet { (number) ". " } } (story.act) }
        @if !story.effects.is_empty() { " " span.effects { (Text::join(story.effects.clone(), "; ")) } }
    }
}

pub fn story(entries: &[Entry]) -> Markup {
    html! {
        @if entries.first().is_some_and(|first| first.index > 0) { li { button.link data-whole-story { "From the start" } } }
        @for Entry { index, story, notes } in entries {
            li {
                button.entry data-past=(index) title="See this position" { (told(story)) }
                @for (author, text) in notes { p.pinned { b { (author) } " " (text) } }
            }
        }
    }
}
