//! What only the host's page has: the links, who is here, and the choice of a game.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::Address;
use crate::diagnostic::prose;
use crate::room::table::{Guest, Sight, Table};
use crate::scene::{self, html::token};
use crate::spec::{Choice, Files, Home, OptionSpec, Seat, Settings, Spec, built_in_names};

const BOTS: [&str; 4] = ["easy", "medium", "hard", "random"];

/// What the server knows, and the table does not.
pub struct Hall<'a> {
    pub address: &'a Address,
    /// How many pages each guest has open.
    pub pages: BTreeMap<Guest, usize>,
    pub is_watching_files: bool,
}

impl Hall<'_> {
    fn pages_of(&self, guest: &Guest) -> usize {
        self.pages.get(guest).copied().unwrap_or(0)
    }

    fn link(&self, table: &Table, guest: &Guest, verb: &str) -> Markup {
        html! {
            @if let Some(path) = table.links().path(guest) {
                @let link = self.address.link(&path);
                div.handout {
                    a.button href=(link) target="_blank" rel="noreferrer" { (verb) }
                    button data-copy=(link) { "Copy link" }
                    @if self.address.is_shared() { button data-code=(path) data-link=(link) { "QR code" } }
                }
            }
        }
    }
}

pub fn panel(table: &Table, hall: &Hall) -> Markup {
    let (update, spec) = (table.public(), table.rules().spec());
    let sights = [
        (Sight::Public, "public", "what all seats know"),
        (Sight::InTurn, "in_turn", "each seat in turn, and play it"),
        (Sight::Referee, "referee", "every secret"),
    ];
    html! {
        @for trouble in table.troubles() { pre.trouble role="alert" { (trouble) } }
        @if update.is_bots_turn() && update.do_bots_wait() { button.primary data-ask="resume_bots" { "Let the bots go on" } }
        ul.guests {
            @for seat in spec.everyone().iter() {
                @let (name, bot) = (spec.seat_name(seat), table.bot(seat).map(ToString::to_string));
                @let guest = Guest::Seat(name.into());
                li {
                    (token(&scene::badge(spec, seat))) b { (name) }
                    @if bot.is_none() { @if hall.pages_of(&guest) > 0 { span.here { "connected" } } @else { span.away { "not here" } } }
                    select id={ "bot-" (seat.index()) } data-ask="bot" data-seat=(name) aria-label={ "Who plays " (name) } { (players(bot.as_deref())) }
                    @if bot.is_none() { (hall.link(table, &guest, "Sit here")) }
                }
            }
            li {
                b { "Watchers" } span.quiet { (hall.pages_of(&Guest::Watcher)) " connected" }
                (hall.link(table, &Guest::Watcher, "Watch"))
            }
        }
        @if !hall.address.is_shared() { p.quiet { "These links work on this computer only. For friends, start with " code { "--lan" } "." } }
        label.field {
            span { "Show here" }
            select #sight data-ask="sight" { @for (sight, value, words) in sights { option value=(value) selected[sight == table.sight()] { (words) } } }
            small.quiet { "The seats are told if you see their secrets." }
        }
        label { input #hints type="checkbox" data-ask="hints" checked[table.allows_hints()]; " Allow hints" }
        button data-form="" { "New game…" }
        @if hall.is_watching_files { p.quiet { "Saving the ruleset replays this game under the new rules." } }
        @if let Some(file) = update.file() { p.quiet { "Saved in " code { (file.display()) } } }
        @if update.to_move().is_none() { p.quiet { code { "rulebox review" } " and " code { "rulebox playtest --records" } " read it." } }
    }
}

/// Who may play a seat.
fn players(bot: Option<&str>) -> Markup {
    html! {
        option value="" selected[bot.is_none()] { "a person" }
        @for name in BOTS.into_iter().chain(bot.filter(|bot| !BOTS.contains(bot))) {
            option value=(name) selected[bot == Some(name)] { (name) " bot" }
        }
    }
}

pub fn shelf() -> Markup {
    let load = |name: String| Spec::load(&Files::open(Home::BuiltIn(name)).ok()?, &Settings::default()).ok();
    html! {
        div.shelf {
            h2 { "Choose a game" }
            ul {
                @for spec in built_in_names().into_iter().filter_map(load) {
                    @let (fewest, most) = spec.players.clone().into_inner();
                    li {
                        button data-form=(spec.name) {
                            b { (spec.title) } span { (spec.about) }
                            small.quiet { @if fewest < most { (fewest) " to " } (prose::counted(most, "player")) }
                        }
                    }
                }
            }
            p.quiet { "For a game of your own: " code { "rulebox serve PATH" } }
        }
    }
}

/// `game` is empty for the ruleset that is on the table.
pub fn form(game: &str, spec: &Spec, table: Option<&Table>) -> Markup {
    let names = spec.seats.iter().map(|seat| &seat.name).chain(&spec.absent).take(*spec.players.end());
    let bot = |at: usize| match table.filter(|_| game.is_empty()) {
        Some(table) => table.bot(Seat::at(at)).map(ToString::to_string),
        None => (at > 0).then(|| "medium".into()),
    };
    html! {
        form #new-game {
            h2 { "A new game" }
            label.field {
                span { "Game" }
                select name="game" {
                    @if let Some(table) = table { option value="" { (table.rules().spec().title) " (on the table)" } }
                    @for name in built_in_names() { option selected[name == game] { (name) } }
                }
                small.quiet { (spec.about) }
            }
            label.field hidden[spec.players.start() == spec.players.end()] {
                span { "Players" }
                select name="players" { @for count in spec.players.clone() { option selected[count == spec.seats.len()] { (count) } } }
            }
            @for (at, name) in names.enumerate() {
                label.field hidden[at >= spec.seats.len()] { span { (name) } select data-seat=(name) { (players(bot(at).as_deref())) } }
            }
            @for option in &spec.options {
                label.field { span { (option.name.replace('_', " ")) } (input(option)) small.quiet { (option.help) } }
            }
            p.trouble role="alert" hidden {}
            p { button.primary { "Start" } @if table.is_some() { " " small.quiet { "The present game keeps its record." } } }
        }
    }
}

fn input(option: &OptionSpec) -> Markup {
    html! {
        @if option.values.is_empty() {
            input data-option=(option.name) value=(option.chosen) min=[option.min] max=[option.max] required
                type=(if matches!(option.chosen, Choice::Number(_)) { "number" } else { "text" });
        } @else {
            select data-option=(option.name) { @for value in &option.values { option selected[*value == option.chosen] { (value) } } }
        }
    }
}
