//! Piles and vars: what each seat has, and what lies between them.

use indexmap::IndexMap;

use super::Builder;
use crate::scene::markup::Text;
use crate::scene::model::{Area, Contents, Counter, Gathering, Pile, Run, Stack};
use crate::spec::{Atom, Cell, DrawAs, Form, Kind, NONE, Seat, Ty, VarSpec, Zone};
use crate::state::{Piece, Subject};

impl Builder<'_> {
    /// A seat's own, or what all share.
    pub fn area(&self, seat: Option<Seat>) -> Area {
        let spec = self.spec;
        let is_here = |&id: &Zone| spec.zone(id).seat == seat && !(seat.is_some() && spec.zone(id).drawing.together);
        let vars = spec.vars.iter().filter(|var| var.show && var.per_seat == seat.is_some());
        let values = seat.into_iter().flat_map(|seat| self.view.values_of(Subject::Seat(seat)));
        let values = values.filter_map(|computed| {
            let (name, it) = (spec.values[computed.value].name.clone(), self.value(computed)?);
            Some(Counter { name, label: it.label, value: it.value.map(Text::from), dice: Vec::new() })
        });
        Area {
            piles: spec.zone_ids().filter(is_here).filter_map(|id| self.pile(id)).collect(),
            counters: vars.filter_map(|var| self.counter(var, seat)).chain(values).collect(),
        }
    }

    pub fn gatherings(&self) -> Vec<Gathering> {
        let spec = self.spec;
        let gathering = |first: Zone| {
            let own = |seat: Seat| Some((self.cast.badge(seat), self.pile(Zone::at(first.index() + seat.index()))?));
            // Starting after the seat to move gives the order in which the pieces came.
            let start = self.view.position.to_move().map_or(0, Seat::index);
            let seats = (0..spec.seats.len()).map(|at| Seat::at((start + at) % spec.seats.len()));
            Gathering {
                label: spec.zone(first).drawing.label.clone(),
                piles: seats.filter_map(own).collect(),
                is_swept: false,
            }
        };
        let firsts =
            spec.zone_ids().filter(|&id| spec.zone(id).drawing.together && spec.zone(id).seat == Some(Seat(0)));
        firsts.map(gathering).filter(|it| !it.piles.is_empty()).collect()
    }

    /// None for a zone that is empty, not shown, or a board.
    fn pile(&self, id: Zone) -> Option<Pile> {
        let (zone, size) = (self.spec.zone(id), self.view.position.size(id));
        if size == 0 || !self.is_wanted(id) || (zone.has_cells() && !self.is_behind_a_screen(id)) {
            return None;
        }
        let contents = match zone.form {
            _ if zone.has_cells() => self.screened(id),
            _ if zone.drawing.how == DrawAs::Count => Contents::Counted,
            Form::Stack => self.ordered(Cell::at(zone.span.start)),
            _ => self.heap(id),
        };
        Some(Pile {
            zone: id,
            name: zone.name.clone(),
            label: zone.drawing.label.clone(),
            size,
            is_private: zone.viewers != self.spec.everyone(),
            contents,
        })
    }

    fn ordered(&self, cell: Cell) -> Contents {
        let has_no_owner_to_tell =
            |piece| super::faces::owner_to_tell(self.spec, self.spec.zone_of(cell), piece).is_none();
        let is_blank = |piece: Piece| piece.kind().is_none() && piece.state == 0 && has_no_owner_to_tell(piece);
        match self.view.position.pieces(self.spec, cell).all(is_blank) {
            true => Contents::FaceDown { known: Vec::new(), is_whole: false },
            false => Contents::Stack(self.stack(cell)),
        }
    }

    fn heap(&self, id: Zone) -> Contents {
        let run = |(kind, count): (Kind, usize)| (self.loose_face(id, Some(kind)), count);
        let seen: Vec<Run> = self.view.position.contents(self.spec, id).map(run).collect();
        let known = self.view.known_in(id).iter().copied().map(run).collect();
        match (seen.is_empty(), self.spec.zone(id).viewers.is_empty()) {
            (true, true) => Contents::FaceDown { known, is_whole: false },
            (true, false) => Contents::Held { known },
            (false, true) => Contents::FaceDown { known: seen, is_whole: true },
            (false, false) => Contents::Spread(seen),
        }
    }

    fn screened(&self, id: Zone) -> Contents {
        let (mut shown, mut hidden) = (IndexMap::<Stack, Vec<String>>::new(), self.view.position.size(id));
        for cell in self.spec.zone(id).cells().filter(|&cell| self.view.position.top(cell).is_some()) {
            let stack = self.stack(cell);
            hidden = hidden.saturating_sub(stack.height);
            shown.entry(stack).or_default().push(self.spec.cell_name(cell).into());
        }
        Contents::Screened { shown: shown.into_iter().collect(), hidden }
    }

    /// None while it says nothing: false, empty or none.
    fn counter(&self, var: &VarSpec, seat: Option<Seat>) -> Option<Counter> {
        let counter = |value| Counter { name: var.name.clone(), label: var.label.clone(), value, dice: Vec::new() };
        let Some(items) = self.view.var(self.spec, var, seat) else {
            let marks = vec!["?"; self.view.length(var, seat).unwrap_or(1)];
            return (!marks.is_empty()).then(|| counter(Some(marks.join(" ").into())));
        };
        let spelt = |&item: &i64| match var.ty.item().unwrap_or(Atom::Number) {
            Atom::Seat if item != NONE => self.cast.badge(Seat::at(item as usize)).named(),
            atom => self.view.position.spell(self.spec, atom, item).into(),
        };
        match (var.ty, &items[..]) {
            (_, [] | [NONE]) | (Ty::One(Atom::Boolean), [0]) => None,
            (Ty::One(Atom::Boolean), _) => Some(counter(None)),
            _ => {
                let dice = if self.holds_dice(var) { items.clone() } else { Vec::new() };
                Some(Counter { dice, ..counter(Some(Text::join(items.iter().map(spelt), " "))) })
            }
        }
    }

    fn holds_dice(&self, var: &VarSpec) -> bool {
        let mut dice = self.spec.lots.iter().filter(|lot| lot.atom == Atom::Number && !lot.is_open());
        let is_named = |die: &str| var.name.ends_with("dice") || var.name.strip_suffix('s') == Some(die);
        var.ty == Ty::List(Atom::Number) && dice.any(|die| is_named(&die.name))
    }
}
