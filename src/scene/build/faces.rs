//! Gives seats and kinds their marks and colours, and pieces their faces.

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexSet;

use super::Builder;
use super::tiles::{self, Joints};
use crate::scene::face::{Badge, Face, Front, Status};
use crate::scene::markup::Colour::{self, Blue, Cyan, Green, Magenta, Red, Yellow};
use crate::scene::model::Stack;
use crate::spec::{Atom, Cell, DrawAs, Kind, Seat, Spec, StateSpec, Ty, Zone};
use crate::state::{Computed, Piece, Subject};

/// For seats that neither declare a colour nor are named after one.
const PALETTE: [Colour; 6] = [Cyan, Yellow, Magenta, Green, Red, Blue];

pub fn badge(spec: &Spec, seat: Seat) -> Badge {
    let own = &spec.seats[seat.index()];
    let colour = Colour::named(own.colour.as_deref().unwrap_or(&own.name));
    let colour = colour.unwrap_or(PALETTE[seat.index() % PALETTE.len()]);
    Badge { name: own.name.clone(), mark: seat_mark(spec, seat.index()), has_symbol: own.symbol.is_some(), colour }
}

/// A seat's symbol; else its initial, if all initials differ; else its number. A shared mark gets the number added.
fn seat_mark(spec: &Spec, seat: usize) -> String {
    let initials: IndexSet<char> = spec.seats.iter().filter_map(|seat| seat.name.chars().next()).collect();
    let wanted = |at: usize| {
        let initial = initials.get_index(at).filter(|_| initials.len() == spec.seats.len());
        spec.seats[at].symbol.clone().or(initial.map(char::to_string)).unwrap_or_else(|| (at + 1).to_string())
    };
    let mark = wanted(seat);
    let is_shared = (0..spec.seats.len()).any(|other| other != seat && wanted(other) == mark);
    if is_shared { format!("{mark}{}", seat + 1) } else { mark }
}

/// A kind's symbol; else as much of its name as tells it from the other names and from the symbols.
fn kind_mark(spec: &Spec, kind: Kind) -> String {
    let own = &spec.kinds[kind.index()];
    own.symbol.clone().unwrap_or_else(|| {
        let shared = |other: &str| own.name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let clash = spec.kinds.iter().filter(|other| other.name != own.name).map(|other| shared(&other.name)).max();
        let whole = own.name.chars().count();
        let least = if whole <= 2 { whole } else { clash.unwrap_or(0) + 1 };
        let start = |length| own.name.chars().take(length).collect::<String>().to_uppercase();
        let is_free = |mark: &String| spec.kinds.iter().all(|other| other.symbol.as_ref() != Some(mark));
        (least..whole).map(start).find(is_free).unwrap_or_else(|| start(whole))
    })
}

/// The owner, unless the zone says it already.
pub fn owner_to_tell(spec: &Spec, zone: Zone, piece: Piece) -> Option<Seat> {
    piece.owner().filter(|&owner| spec.zone(zone).seat != Some(owner))
}

/// The seats and kinds of a ruleset. Each is worked out once, and a kind only if it is on show.
pub struct Cast<'a> {
    spec: &'a Spec,
    badges: Vec<Badge>,
    fronts: Vec<OnceCell<Rc<Front>>>,
    joints: Joints,
}

impl<'a> Cast<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let badges = spec.everyone().iter().map(|seat| badge(spec, seat)).collect();
        Self { spec, badges, fronts: vec![OnceCell::new(); spec.kinds.len()], joints: Joints::new(spec) }
    }

    pub fn badge(&self, seat: Seat) -> Badge {
        self.badges[seat.index()].clone()
    }

    /// A piece that lies nowhere.
    pub fn loose(&self, kind: Kind, owner: Option<Seat>) -> Face {
        Face { front: Some(self.front(kind)), owner: owner.map(|seat| self.badge(seat)), ..Face::default() }
    }

    fn front(&self, kind: Kind) -> Rc<Front> {
        let (spec, own) = (self.spec, &self.spec.kinds[kind.index()]);
        let front = || Front {
            kind,
            name: own.name.clone(),
            mark: kind_mark(spec, kind),
            has_symbol: own.symbol.is_some(),
            colour: own.colour.as_deref().and_then(Colour::named),
            label: own.label.clone(),
            text: own.text.clone(),
            caption: own.caption(),
            help: own.help.clone(),
            is_plain: spec.kind_ids().filter(|it| spec.kinds[it.index()].symbol.is_none()).eq([kind]),
            is_only_token: spec.kind_ids().filter(|&it| tiles::glyphs(spec, it).is_none()).eq([kind]),
            tile: self.joints.tile(spec, kind),
            design: own.design.clone(),
        };
        self.fronts[kind.index()].get_or_init(|| Rc::new(front())).clone()
    }
}

impl Builder<'_> {
    /// A piece of a heap, which has no owner or state.
    pub fn loose_face(&self, zone: Zone, kind: Option<Kind>) -> Face {
        let (spec, wanted) = (self.spec, &self.spec.zone(zone).drawing.showing);
        let shown = wanted.iter().filter_map(|name| {
            let attribute = spec.attributes.iter().find(|it| it.name.to_lowercase() == *name)?;
            let value = Some(spec.spell_attribute(attribute, kind?)).filter(|it| !it.is_empty())?;
            Some(Status { label: attribute.name.clone(), value: Some(value), is_computed: false, is_pictured: false })
        });
        let values = kind.into_iter().flat_map(|kind| self.view.values_of(Subject::Kind(zone, kind)));
        Face {
            front: kind.map(|kind| self.cast.front(kind)),

            showing: shown.chain(values.filter_map(|it| self.value(it))).collect(),
            ..Face::default()
        }
    }

    /// None while it says nothing: false or empty.
    pub fn value(&self, computed: &Computed) -> Option<Status> {
        let (spec, position) = (self.spec, &self.view.position);
        let value = match (computed.ty, &computed.items[..]) {
            (_, []) | (Ty::BOOLEAN, [0]) => return None,
            (Ty::BOOLEAN, _) => None,
            (Ty::List(atom @ (Atom::Kind | Atom::Word)), items) => Some(spec.spell_amounts(atom, items)),
            (ty, items) => {
                let spelt = items.iter().map(|&item| position.spell(spec, ty.item().unwrap_or(Atom::Number), item));
                Some(spelt.collect::<Vec<_>>().join(" "))
            }
        };
        Some(Status { label: spec.values[computed.value].label.clone(), value, is_computed: true, is_pictured: false })
    }

    fn face(&self, zone: Zone, piece: Piece) -> Face {
        let (spec, position, id) = (self.spec, &self.view.position, self.view.position.id_of(piece));
        let state = || spec.states.iter().enumerate().map(|(at, it)| (it, position.state(spec, piece, at)));
        let rotation = state().find(|(field, _)| field.name == tiles::ROTATION).map_or(0, |(_, value)| value);
        let status = |(field, value): (&StateSpec, i64)| Status {
            label: field.label.clone(),
            value: ((field.atom, value) != (Atom::Boolean, 1)).then(|| spec.spell(field.atom, value)),
            is_computed: false,
            is_pictured: field.name == tiles::ROTATION
                && piece.kind().is_some_and(|kind| tiles::pictures(spec, kind, rotation)),
        };
        let values = id.into_iter().flat_map(|id| self.view.values_of(Subject::Piece(id)));
        let changed = state().filter(|&(field, value)| field.show && value != field.start);
        Face {
            owner: owner_to_tell(spec, zone, piece).map(|owner| self.cast.badge(owner)),
            is_remembered: piece.kind().is_some() && (piece.seen.is_empty() || !self.view.is_in_sight(spec, piece)),
            rotation,
            state: values.filter_map(|it| self.value(it)).chain(changed.map(status)).collect(),
            attached: id.iter().flat_map(|&id| position.attached(id)).map(|(kind, _)| self.cast.front(kind)).collect(),
            ..self.loose_face(zone, piece.kind())
        }
    }

    /// What lies on a cell, as far as its zone has it drawn.
    pub fn stack(&self, cell: Cell) -> Stack {
        let (id, height) = (self.spec.zone_of(cell), self.view.position.height(self.spec, cell));
        let drawn = match self.spec.zone(id).drawing.how {
            DrawAs::Pieces => height,
            DrawAs::Top => 1,
            DrawAs::Count | DrawAs::Nothing => 0,
        };
        let pieces = self.view.position.pieces(self.spec, cell).rev().take(drawn);
        let faces: Vec<Face> = pieces.map(|piece| self.face(id, piece)).collect();
        Stack { runs: faces.chunk_by(|a, b| a == b).map(|run| (run[0].clone(), run.len())).collect(), height }
    }
}
