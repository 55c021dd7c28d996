//! A scene as a table to sit at. What can be pointed at has `data-thing`, a place has `data-at`, and a piece that may
//! glide has `data-piece`.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::boards::touched;
use super::{Painter, backdrops, die, pieces, token, tone};
use crate::scene::Thing;
use crate::scene::face::Face;
use crate::scene::markup::Colour;
use crate::scene::model::{Area, Arrangement, Board, Contents, Counter, Gathering, Pile, Roll, Scene, Shape, Space};
use crate::spec::{Seat, Tabletop, Zone};

/// In a hand of up to so many, cards that are alike lie side by side.
const HAND: usize = 14;

/// Who sits where.
pub struct Sitting<'a> {
    pub plan: &'a Tabletop,
    /// The viewer's own seat.
    pub own: Option<Seat>,
    /// For each seat, who plays it.
    pub captions: &'a [String],
    /// The dice that the last move threw.
    pub rolls: &'a [Roll],
    pub stock: Stock,
}

/// What can be told of a game's pieces as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stock {
    #[default]
    Mixed,
    /// They have suits, so a name such as `qs` is that of a playing card.
    Suited,
    /// They are all of one kind, so a pile that is only counted is one of counters and not of cards.
    Alike,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Board,
    Pile,
    Counter,
}

/// Something that lies on the table, under the name by which a ruleset arranges it.
struct Item<'a> {
    name: &'a str,
    sort: Sort,
    markup: Markup,
}

impl Painter {
    pub fn tabletop(&mut self, scene: &Scene, sitting: &Sitting) -> Markup {
        let (plan, count) = (sitting.plan, scene.players.len());
        self.stock = sitting.stock;
        let near = sitting.own.map_or(0, Seat::index);
        let is_in_middle = |name: &str| plan.middle.iter().flatten().any(|it| it.eq_ignore_ascii_case(name));
        let (mut middle, mut seats): (Vec<Item>, Vec<Vec<Item>>) = (Vec::new(), Vec::new());
        for player in &scene.players {
            let (shared, own): (Vec<_>, _) = self.items(&player.area).into_iter().partition(|it| is_in_middle(it.name));
            let named = |it: Item<'_>| html! { div.owned { (player.badge.named()) (it.markup) } };
            middle.extend(shared.into_iter().map(|it| Item { name: it.name, sort: it.sort, markup: named(it) }));
            seats.push(own);
        }
        for board in &scene.boards {
            let item = Item { name: &board.name, sort: Sort::Board, markup: self.any_board(board, scene) };
            let owner = scene.players.iter().position(|it| Some(&it.badge) == board.owner.as_ref());
            let is_planned = plan.seat.iter().flatten().any(|name| *name == board.name);
            // The nearest seat's own pictures are what it plays on, and get the most room.
            let stays = |&owner: &usize| owner != near || is_series(board) || is_planned;
            match owner.filter(stays).filter(|_| !is_in_middle(&board.name)) {
                Some(owner) => seats[owner].push(item),
                None => middle.push(item),
            }
        }
        middle.extend(scene.gatherings.iter().filter_map(|it| self.trick(it)));
        middle.extend(self.items(&scene.shared));
        let areas = || scene.players.iter().map(|it| &it.area).chain([&scene.shared]);
        if areas().flat_map(|area| &area.counters).all(|counter| counter.dice.is_empty()) {
            middle.extend(thrown(sitting.rolls));
        }
        let (boards, middle): (Vec<_>, Vec<_>) =
            middle.into_iter().partition(|it| it.sort == Sort::Board && plan.middle.is_empty());
        let seat = |at: usize| {
            let (player, key) = (&scene.players[at], Thing::Seat(Seat::at(at)));
            html! {
                section.player.(tone(&player.badge)).near[at == near].to-move[player.is_to_move].out[player.is_out]
                    aria-label=(player.badge.name) {
                    h3.plate data-thing=(key) data-at=(key) {
                        (token(&player.badge)) span.who { (player.badge.name) }
                        @if let Some(caption) = sitting.captions.get(at).filter(|it| !it.is_empty()) { small { (caption) } }
                        @if player.is_to_move { span.turn { "to move" } }
                        @if player.is_out { span.turn { "out" } }
                    }
                    (rows(&seats[at], &plan.seat))
                }
            }
        };
        let legend = self.legend(&scene.boards);
        html! {
            div.tabletop.has-board[!boards.is_empty()].(plan.colour.as_deref().unwrap_or_default()).dyed[plan.colour.is_some()] {
                @if count > 1 { div.rivals { @for at in 1..count { (seat((near + at) % count)) } } }
                @if !boards.is_empty() {
                    div.stage data-boards=(boards.len()) { div.boards { @for it in &boards { (it.markup) } } (legend) }
                }
                @if !middle.is_empty() {
                    section.common aria-label="The middle of the table" {
                        (rows(&middle, &plan.middle))
                        @if boards.is_empty() { (legend) }
                    }
                }
                (seat(near))
            }
        }
    }

    fn items<'a>(&mut self, area: &'a Area) -> Vec<Item<'a>> {
        let pile = |pile: &'a Pile| {
            let markup = html! {
                div.pile.hand[pile.is_private && matches!(pile.contents, Contents::Spread(_))] data-at=(Thing::Zone(pile.zone)) {
                    span.label { (pile.label) }
                    (self.heap(pile))
                }
            };
            Item { name: &pile.name, sort: Sort::Pile, markup }
        };
        let counters = area.counters.iter().map(|it| Item { name: &it.name, sort: Sort::Counter, markup: counter(it) });
        area.piles.iter().map(pile).chain(counters).collect()
    }

    fn trick<'a>(&mut self, gathering: &'a Gathering) -> Option<Item<'a>> {
        let markup = html! {
            div.pile.swept[gathering.is_swept] {
                span.label { (gathering.label) }
                div.gathering {
                    @for (seat, pile) in &gathering.piles { div data-at=(Thing::Zone(pile.zone)) { (self.heap(pile)) (seat.named()) } }
                }
            }
        };
        Some(Item { name: &gathering.piles.first()?.1.name, sort: Sort::Pile, markup })
    }

    fn heap(&mut self, pile: &Pile) -> Markup {
        html! {
            @match &pile.contents {
                Contents::Spread(runs) if pile.is_private && pile.size <= HAND => div.cards {
                    @for (face, count) in runs { @for _ in 0..*count { (self.loose(pile.zone, face, 1)) } }
                },
                Contents::Spread(runs) => div.cards { @for (face, count) in runs { (self.loose(pile.zone, face, *count)) } },
                Contents::Stack(stack) => div.cards {
                    @for (at, (face, count)) in stack.runs.iter().enumerate() {
                        @if at > 0 { span.label { "on" } }
                        (self.loose(pile.zone, face, *count))
                    }
                    @if stack.undrawn() > 0 { span.label { "on " (stack.undrawn()) " more" } }
                },
                Contents::Counted if self.stock == Stock::Alike => div.counted { span.token {} b { "×" (pile.size) } },
                _ => (self.pile(pile)),
            }
        }
    }

    /// A piece in a pile. Where room is short, the page shows its chip in place of its card.
    fn loose(&mut self, zone: Zone, face: &Face, count: usize) -> Markup {
        let (front, is_tiled) = (face.front.as_deref(), face.tile().is_some_and(|tile| tile.lines != [None; 4]));
        let suited = front
            .filter(|it| self.stock == Stock::Suited && !face.is_card() && it.design.picture.is_none() && count == 1);
        html! {
            span.held.tiled[is_tiled] data-thing=[front.map(|it| Thing::Kind(zone, it.kind))]
                data-piece=(face.name().to_string()) data-count=(count) {
                @if let Some(card) = suited.and_then(|it| playing_card(&it.name)) {
                    (card)
                } @else {
                    (self.card(&(face.clone(), count)))
                    @if let Some(front) = front.filter(|_| face.tile().is_none()) {
                        span.chip.(front.colour.map_or("plain", Colour::name)) {
                            (front.label.as_ref().unwrap_or(&front.name)) (face.told_state(|_| true)) @if count > 1 { b { " ×" (count) } }
                        }
                    }
                }
            }
        }
    }

    fn any_board(&mut self, board: &Board, scene: &Scene) -> Markup {
        let Arrangement::Series { columns, is_named, .. } = board.arrangement else {
            return html! { (self.board(board, scene.boards.len() > 1)) (self.close_ups(board)) };
        };
        let is_track = is_named && !board.spaces.iter().flat_map(|it| &it.stack.runs).any(|(face, _)| face.is_card());
        html! {
            figure.series.track[is_track] data-at=[board.spaces.first().map(|it| Thing::Zone(it.zone))] {
                figcaption { (board.title()) }
                div.places.in-columns[columns.is_some()] style=[columns.map(|it| format!("--columns:{it};--rows:{}", board.spaces.len().div_ceil(it)))] {
                    @for space in &board.spaces {
                        div.berth.(space.touch.map_or("", touched)).(backdrops::hue(board, space)).region[space.region.is_some()]
                            data-thing=(things(board, space)) data-at=(Thing::Cell(space.cell)) data-label=(told(space)) {
                            (self.occupants(board, space, is_track))
                            span.label { (space.name) }
                        }
                    }
                }
            }
        }
    }

    /// The cards that lie on a picture's cells, which is too small to read them in.
    fn close_ups(&mut self, board: &Board) -> Markup {
        let has_more =
            |face: &Face| face.is_card() || face.front.as_ref().is_some_and(|it| it.design.picture.is_some());
        let mut cells = IndexMap::<&Face, Vec<String>>::new();
        for space in &board.spaces {
            let top = space.stack.top().filter(|top| has_more(top));
            top.into_iter().for_each(|top| cells.entry(top).or_default().push(Thing::Cell(space.cell).to_string()));
        }
        html! { @for (face, keys) in cells { div hidden data-close-up=(keys.join(" ")) { (self.card(&(face.clone(), 1))) } } }
    }

    fn occupants(&mut self, board: &Board, space: &Space, is_track: bool) -> Markup {
        html! {
            @if board.is_counted { span.tally { (space.stack.height) } }
            @else if space.stack.height == 0 { span.gap {} }
            @for (face, count) in &space.stack.runs {
                span.held data-piece=(face.name().to_string()) data-count=(count) {
                    @if is_track {
                        (self.icon(if face.tile().is_some() { pieces::tile(face, Shape::Square) } else { pieces::piece(face) }))
                        @if *count > 1 { span.copies { "×" (count) } }
                    } @else {
                        (self.card(&(face.clone(), *count)))
                    }
                }
            }
            @if !board.is_counted && space.stack.undrawn() > 0 { span.label { "on " (space.stack.undrawn()) " more" } }
        }
    }

    /// What takes the clicks on a cell of a picture. `shape` lies around the origin.
    pub(super) fn spot(&mut self, board: &Board, space: &Space, (x, y): (i32, i32), shape: Markup) -> Markup {
        html! {
            use.spot.taken[space.stack.height > 0] href=(self.link(shape)) x=(x) y=(y)
                data-thing=(things(board, space)) data-at=(Thing::Cell(space.cell)) data-label=(told(space)) {}
        }
    }
}

/// A card of the usual pack, if the name is that of one: `qs`, `10h`, `th`.
fn playing_card(name: &str) -> Option<Markup> {
    let (rank, suit) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let sign = ["♣", "♦", "♥", "♠"][["c", "d", "h", "s"].iter().position(|it| *it == suit)?];
    let rank = match rank {
        "t" | "10" => "10".into(),
        _ => Some(rank.to_uppercase()).filter(|it| it.len() == 1 && "23456789JQKA".contains(it))?,
    };
    // The selector keeps a browser from drawing an emoji.
    Some(html! { span.card.suited.warm[["d", "h"].contains(&suit)] { b { (rank) } span { (sign) "\u{fe0e}" } } })
}

fn is_series(board: &Board) -> bool {
    matches!(board.arrangement, Arrangement::Series { .. })
}

/// A cell also stands for the kind on top of it, and for the number of its file.
fn things(board: &Board, space: &Space) -> String {
    let kind = space.stack.top().and_then(|top| top.front.as_ref()).map(|front| Thing::Kind(space.zone, front.kind));
    let file = match &board.arrangement {
        Arrangement::Grid(grid) if grid.ranks.is_empty() && grid.shape == Shape::Square => {
            grid.files.get(usize::from(space.at.x.saturating_sub(grid.origin.x) / 2)).and_then(|it| it.parse().ok())
        }
        _ => None,
    };
    let all = [Some(Thing::Cell(space.cell)), kind, file.map(Thing::Number)];
    all.iter().flatten().map(Thing::to_string).collect::<Vec<_>>().join(" ")
}

fn told(space: &Space) -> String {
    if space.stack.height == 0 { space.name.clone() } else { format!("{}: {}", space.name, space.stack.words()) }
}

fn counter(counter: &Counter) -> Markup {
    html! {
        @match &counter.value {
            _ if !counter.dice.is_empty() => div.pile {
                span.label { (counter.label) }
                div.dice {
                    @for &pips in &counter.dice {
                        span.held data-thing=(Thing::Number(pips)) { (die(&Roll { die: counter.label.clone(), value: Some(pips.to_string()) })) }
                    }
                }
            },
            Some(value) => span.counter data-counter=(counter.name) { span.label { (counter.label) } " " b { (value) } },
            None => span.counter.flag { (counter.label) },
        }
    }
}

fn thrown(rolls: &[Roll]) -> Option<Item<'static>> {
    let is_number = |roll: &&Roll| roll.value.as_ref().is_some_and(|value| value.parse::<i64>().is_ok());
    let markup = html! { div.dice.thrown { @for roll in rolls.iter().filter(is_number) { (die(roll)) } } };
    rolls.iter().any(|roll| is_number(&roll)).then_some(Item { name: "", sort: Sort::Pile, markup })
}

/// The rows of a plan; then a row each for the boards, the piles and the counters that it leaves out.
fn rows(items: &[Item], plan: &[Vec<String>]) -> Markup {
    let is_named = |item: &Item, name: &String| item.name.to_lowercase() == *name;
    let planned = plan.iter().map(|row| {
        let named = row.iter().flat_map(|name| items.iter().filter(move |item| is_named(item, name)));
        ("planned", named.collect::<Vec<_>>())
    });
    let rest =
        [("of-boards", Sort::Board), ("of-piles", Sort::Pile), ("of-counters", Sort::Counter)].map(|(class, sort)| {
            let is_left = |item: &&Item| item.sort == sort && !plan.iter().flatten().any(|name| is_named(item, name));
            (class, items.iter().filter(is_left).collect())
        });
    html! {
        @for (class, row) in planned.chain(rest).filter(|(_, row)| !row.is_empty()) {
            div.row.(class) { @for item in row { (item.markup) } }
        }
    }
}
