//! What a fact means to one seat. A card in a hand is that card, one more card, its cost and its points, each of them
//! the seat's own or a rival's. Weights belong to these terms, so what is learned of one fact carries over to its like.

use serde::{Deserialize, Serialize};

use super::facts::{Fact, Flow, Lie, Sort};
use crate::spec::{Atom, Cell, Direction, Kind, NONE, Seat, Spec, Ty, Word, Zone};

/// In games of more kinds, each would be seen on each cell too seldom to learn anything.
const KINDS_BY_CELL: usize = 16;

/// Zones go by the first of their name, and cells by their place in their zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Topic {
    /// In one zone, or in all of a seat's.
    Count {
        zone: Option<u16>,
        kind: Option<u16>,
        lie: u8,
    },
    Total {
        zone: Option<u16>,
        attribute: u16,
        lie: u8,
    },
    Having {
        zone: Option<u16>,
        attribute: u16,
        item: i64,
        lie: u8,
    },
    Cell {
        zone: u16,
        at: u16,
        kind: Option<u16>,
    },
    /// Ranks count from the seat's own side, and files from the nearer edge.
    Spot {
        zone: u16,
        rank: u16,
        file: Option<u16>,
        kind: Option<u16>,
    },
    Height {
        zone: u16,
        at: Option<u16>,
        height: u16,
    },
    State {
        field: u16,
    },
    Attached {
        kind: Option<u16>,
    },
    Value {
        value: u16,
        flag: Option<u16>,
    },
    Amount {
        var: u16,
    },
    Holds {
        var: u16,
        item: u16,
    },
    Near {
        kind: Option<u16>,
        steps: u16,
    },
    Gap {
        rank: Option<u16>,
        fall: Option<u16>,
    },
    Line {
        own: u16,
    },
    Step {
        name: u16,
        argument: (u16, u16),
    },
    Flow {
        flow: u16,
    },
    Seat(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Term {
    topic: Topic,
    /// How many seats on from the one that judges.
    whose: Option<u8>,
}

impl Term {
    /// The terms of a fact for the seat `me`, each with what one of the fact adds to it.
    pub fn of(fact: Fact, spec: &Spec, me: Seat) -> Vec<(Self, f32)> {
        let (sort, place, mut seat, what, detail) = fact.parts();
        let onward = |seat: usize| ((seat + spec.seats.len() - me.index()) % spec.seats.len()) as u8;
        let mut topics = Vec::new();
        let plain = match sort {
            Sort::Loose => {
                seat = spec.zone(Zone(place)).seat;
                contents(spec, Zone(place), what, Lie::Hidden as u8, seat.is_some(), &mut topics);
                Vec::new()
            }
            Sort::Piece => {
                contents(spec, spec.zone_of(Cell(place)), what, detail as u8, seat.is_some(), &mut topics);
                let is_anywhere = seat.is_none() && detail != Lie::Open as u16;
                if is_anywhere { Vec::new() } else { whereabouts(spec, Cell(place), what, me) }
            }
            Sort::Height => {
                let (zone, at) = locate(spec, Cell(place));
                [None, Some(at)].map(|at| Topic::Height { zone, at, height: what }).into()
            }
            Sort::State => vec![Topic::State { field: what }],
            Sort::Attached => [None, Some(what)].map(|kind| Topic::Attached { kind }).into(),
            Sort::PieceValue => vec![Topic::Value { value: what, flag: detail.checked_sub(1) }],
            Sort::SeatValue => vec![Topic::Value { value: place, flag: None }],
            Sort::Amount => vec![Topic::Amount { var: place }],
            Sort::Holds => {
                let is_seat = spec.vars[usize::from(place)].ty.item() == Some(Atom::Seat);
                vec![Topic::Holds { var: place, item: if is_seat { onward(what.into()).into() } else { what } }]
            }
            Sort::Near => [None, Some(place)].map(|kind| Topic::Near { kind, steps: what }).into(),
            Sort::Gap => {
                let rank = spec.geometry.cells[usize::from(place)].rank;
                let ways = [(None, None), (Some(rank), None), (None, Some(what))];
                ways.map(|(rank, fall)| Topic::Gap { rank, fall }).into()
            }
            Sort::Line => vec![Topic::Line { own: what }],
            Sort::Step => vec![Topic::Step { name: place, argument: (what, detail) }],
            Sort::Flow if place == Flow::Sits as u16 => vec![Topic::Seat(me.0)],
            Sort::Flow => vec![Topic::Flow { flow: place }],
        };
        let whose = seat.map(|seat| onward(seat.index()));
        let all = topics.into_iter().chain(plain.into_iter().map(|topic| (topic, 1.0)));
        all.map(|(topic, amount)| (Self { topic, whose }, amount)).collect()
    }

    /// In the ruleset's words, as said to the seat that judges. None for what is a rival's, or too fine to tell.
    pub fn described(self, spec: &Spec) -> Option<String> {
        let your = match self.whose {
            Some(0) => "your ",
            Some(_) => return None,
            None => "",
        };
        let kind = |kind: Option<u16>| kind.map_or("pieces", |kind| spec.kind_name(Kind(kind)));
        let within = |zone: Option<u16>| match zone.map(|zone| spec.zone(Zone(zone))) {
            Some(zone) => format!("{} {}", if zone.has_cells() { "on" } else { "in" }, zone.name),
            None => "in all".into(),
        };
        let label = |value: u16| &spec.values[usize::from(value)].label;
        let said = match self.topic {
            Topic::Count { zone, kind: which, .. } => format!("{} {}", kind(which), within(zone)),
            Topic::Total { zone, attribute, .. } => {
                format!("{} {}", spec.attributes[usize::from(attribute)].name, within(zone))
            }
            Topic::Having { zone, attribute, item, .. } => {
                let attribute = &spec.attributes[usize::from(attribute)];
                format!("pieces with {} {} {}", attribute.name, spec.spell(attribute.ty.item()?, item), within(zone))
            }
            Topic::Cell { zone, at, kind: which } => {
                let cell = spec.zone(Zone(zone)).cells().nth(at.into())?;
                format!("{} on {}", kind(which), spec.cell_name(cell))
            }
            Topic::State { field } => spec.states[usize::from(field)].name.clone(),
            Topic::Attached { kind: which } => format!("attached {}", kind(which)),
            Topic::Value { value, flag: None } => label(value).clone(),
            Topic::Value { value, flag: Some(flag) } => format!("{} with {}", label(value), label(flag)),
            Topic::Amount { var } => spec.vars[usize::from(var)].name.clone(),
            Topic::Holds { var, item } => {
                let var = &spec.vars[usize::from(var)];
                let atom = var.ty.item().filter(|atom| ![Atom::Seat, Atom::Number, Atom::Piece].contains(atom))?;
                format!("{} being {}", var.name, spec.spell(atom, item.into()))
            }
            Topic::Near { kind: which, steps: 1 } => format!("{} next to a rival's piece", kind(which)),
            Topic::Near { kind: which, steps } => format!("{} within {steps} steps of a rival's piece", kind(which)),
            Topic::Gap { rank: None, fall: None } => "lines that lack one piece".into(),
            Topic::Line { own } => format!("unblocked lines with {own} of your pieces"),
            Topic::Step { name, argument: (0, 0) } => format!("question `{}`", spec.words.text(Word(name.into()))),
            Topic::Flow { flow } if flow == Flow::Turn as u16 => "turn".into(),
            _ => return None,
        };
        Some(format!("{your}{said}"))
    }
}

/// The first zone with this one's name.
fn namesake(spec: &Spec, zone: Zone) -> u16 {
    zone.0 - spec.zone(zone).seat.map_or(0, |seat| seat.0.into())
}

fn locate(spec: &Spec, cell: Cell) -> (u16, u16) {
    let zone = spec.zone_of(cell);
    (namesake(spec, zone), cell.0 - spec.zone(zone).span.start as u16)
}

/// What a piece adds to its zone, and to all that its owner has.
fn contents(spec: &Spec, zone: Zone, kind: u16, lie: u8, is_owned: bool, topics: &mut Vec<(Topic, f32)>) {
    let places = [(Some(namesake(spec, zone)), lie), (None, 0)];
    for &(zone, lie) in &places[..1 + usize::from(is_owned)] {
        topics.push((Topic::Count { zone, kind: None, lie }, 1.0));
        topics.extend((spec.kinds.len() > 1).then_some((Topic::Count { zone, kind: Some(kind), lie }, 1.0)));
        for (it, attribute) in spec.attributes.iter().zip(0..) {
            let items = it.values[usize::from(kind)].iter().copied().filter(|&item| item != NONE);
            if matches!(it.ty, Ty::One(Atom::Number | Atom::Boolean) | Ty::Optional(Atom::Number)) {
                let amounts = items.filter(|&amount| amount != 0).map(|amount| amount.clamp(-10_000, 10_000) as f32);
                topics.extend(amounts.map(|amount| (Topic::Total { zone, attribute, lie }, amount)));
            } else if it.ty.item() == Some(Atom::Word) || it.is_cost {
                topics.extend(items.map(|item| (Topic::Having { zone, attribute, item, lie }, 1.0)));
            }
        }
    }
}

/// Some boards are the same way up for all and some are not, so a cell is told in both ways.
fn whereabouts(spec: &Spec, cell: Cell, kind: u16, me: Seat) -> Vec<Topic> {
    let ((zone, at), board) = (locate(spec, cell), spec.zone(spec.zone_of(cell)));
    let kind = (2..=KINDS_BY_CELL).contains(&spec.kinds.len()).then_some(kind);
    let mut topics = vec![Topic::Cell { zone, at, kind: None }];
    if !board.is_grid() {
        topics.extend(kind.map(|_| Topic::Cell { zone, at, kind }));
        return topics;
    }
    let ((files, ranks), place) = (board.size(), &spec.geometry.cells[cell.index()]);
    let [files, ranks] = [files, ranks].map(|side| side as u16 + 1);
    let (back, left) = (ranks.saturating_sub(place.rank), files.saturating_sub(place.file));
    let (rank, file) = match spec.geometry.forward.get(me.index()).copied().map_or(0, Direction::index) / 2 {
        0 => (place.rank, place.file.min(left)),
        1 => (place.file, place.rank.min(back)),
        2 => (back, place.file.min(left)),
        _ => (left, place.rank.min(back)),
    };
    topics.extend([None, Some(file)].map(|file| Topic::Spot { zone, rank, file, kind: None }));
    topics.extend(kind.map(|_| Topic::Spot { zone, rank, file: Some(file), kind }));
    topics
}
