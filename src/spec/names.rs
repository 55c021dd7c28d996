//! From values to their spelling, and back. Names are matched in any letter case.

use super::{Action, Atom, Attribute, Cell, Direction, Form, Kind, Lot, NONE, Seat, Seats, Spec, Ty, Word, Zone, yaml};
use crate::diagnostic::{Diagnostic, prose};

/// A name as scripts spell it.
pub fn identifier(name: &str) -> String {
    name.replace('-', "_")
}

fn position<'a>(mut names: impl Iterator<Item = &'a String>, text: &str) -> Option<usize> {
    let text = text.to_lowercase();
    names.position(|name| *name == text)
}

impl Spec {
    pub fn seat_name(&self, seat: Seat) -> &str {
        &self.seats[seat.index()].name
    }

    /// A zone or var as records name it: `board`, or `blue.hand` for a seat's own.
    pub fn title_of(&self, name: &str, seat: Option<Seat>) -> String {
        seat.map_or_else(|| name.into(), |seat| format!("{}.{name}", self.seat_name(seat)))
    }

    pub fn kind_name(&self, kind: Kind) -> &str {
        &self.kinds[kind.index()].name
    }

    pub fn cell_name(&self, cell: Cell) -> &str {
        &self.geometry.cells[cell.index()].name
    }

    /// A single value as it is written in moves and records.
    pub fn spell(&self, atom: Atom, bits: i64) -> String {
        let index = bits as usize;
        match atom {
            _ if bits == NONE => "none".into(),
            Atom::Number => bits.to_string(),
            Atom::Boolean => (bits != 0).to_string(),
            Atom::Word => self.words.text(Word::at(index)).to_lowercase(),
            Atom::Seat => self.seat_name(Seat::at(index)).into(),
            Atom::Kind => self.kind_name(Kind::at(index)).into(),
            Atom::Cell => self.cell_name(Cell::at(index)).into(),
            Atom::Target => match self.target_seat(bits) {
                Some(seat) => self.seat_name(seat).into(),
                None => self.qualified_name(Cell::at(index)),
            },
            Atom::Zone => self.zone(Zone::at(index)).title.clone(),
            Atom::Direction => self.geometry.way(Direction::at(index)).name.clone(),
            Atom::Die | Atom::SeatLot | Atom::WordLot | Atom::OpenLot => self.lots[Lot::at(index).index()].name.clone(),
            _ => atom.name().into(),
        }
    }

    pub fn spell_arg(&self, arg: &super::ArgSpec, bits: i64) -> String {
        self.spell(if arg.is_qualified { Atom::Target } else { arg.atom }, bits)
    }

    /// `c3`, `moon.3`, `market.3` or `moon.field.3`: the shortest that means this cell in any position.
    /// A seat's own cell always has the seat, and so does not change its spelling with the number of players.
    pub fn qualified_name(&self, cell: Cell) -> String {
        let (id, name) = (self.zone_of(cell), self.cell_name(cell));
        let has_twin = |zone: Zone| zone != id && self.zone(zone).cells().any(|other| self.cell_name(other) == name);
        let own = |seat| self.zone_ids().filter(move |&zone| self.zone(zone).seat == Some(seat));
        match self.zone(id).seat {
            Some(seat) if !own(seat).any(has_twin) && self.find_zone(self.seat_name(seat)).is_err() => {
                format!("{}.{name}", self.seat_name(seat))
            }
            None if !self.zone_ids().any(has_twin) && self.seats.iter().all(|seat| seat.name != name) => name.into(),
            _ => self.full_cell_name(cell),
        }
    }

    /// A cost, or any list in which the order does not matter: `red×2 blue`.
    pub fn spell_amounts(&self, atom: Atom, items: &[i64]) -> String {
        let mut amounts = std::collections::BTreeMap::<i64, usize>::new();
        items.iter().for_each(|&item| *amounts.entry(item).or_default() += 1);
        let spelt = |(item, count)| {
            if count == 1 { self.spell(atom, item) } else { format!("{}×{count}", self.spell(atom, item)) }
        };
        amounts.into_iter().map(spelt).collect::<Vec<_>>().join(" ")
    }

    /// What a kind has for an attribute.
    pub fn spell_attribute(&self, attribute: &Attribute, kind: Kind) -> String {
        match (attribute.ty, &attribute.values[kind.index()]) {
            (Ty::List(atom), items) if attribute.is_cost => self.spell_amounts(atom, items),
            (ty, items) => self.spell_all(ty, items),
        }
    }

    /// A value of a declared type, or the items of a list or set.
    pub fn spell_all(&self, ty: Ty, items: &[i64]) -> String {
        items.iter().map(|&item| self.spell(ty.item().unwrap_or(Atom::Number), item)).collect::<Vec<_>>().join(" ")
    }

    /// A kind's attributes, but for those that are false, zero or empty: `royal`, `cost: 3`.
    pub fn traits(&self, kind: Kind) -> Vec<String> {
        let told = |it: &Attribute| match it.ty {
            _ if it.is_blank(kind) => None,
            Ty::BOOLEAN => Some(it.name.clone()),
            _ => Some(format!("{}: {}", it.name, self.spell_attribute(it, kind))),
        };
        let own = &self.kinds[kind.index()];
        let is_prose =
            |name: &str| (name == "label" && own.label.is_some()) || (name == "text" && !own.text.is_empty());
        self.attributes.iter().filter(|it| !is_prose(&it.name)).filter_map(told).collect()
    }

    /// "blue and red won"
    pub fn result(&self, winners: Option<Seats>) -> String {
        match winners {
            None => "the game has not ended".into(),
            Some(Seats::NONE) => "nobody won".into(),
            Some(seats) => format!("{} won", prose::all_of(seats.iter().map(|seat| self.seat_name(seat)))),
        }
    }

    pub fn find_seat(&self, text: &str) -> Result<Seat, Diagnostic> {
        let names = || self.seats.iter().map(|seat| &seat.name);
        let unknown = || Diagnostic::error(format!("there is no seat `{text}`")).lacking(text).suggest(text, names());
        position(names(), text).map(Seat::at).ok_or_else(unknown)
    }

    pub fn find_action(&self, text: &str) -> Option<Action> {
        position(self.actions.iter().map(|action| &action.name), text).map(Action::at)
    }

    pub fn find_kind(&self, text: &str) -> Result<Kind, Diagnostic> {
        let names = || self.kinds.iter().map(|kind| &kind.name);
        let unknown =
            || Diagnostic::error(format!("there is no kind `{text}`")).lacking(text).help("this game has no kinds");
        position(names(), text).map(Kind::at).ok_or_else(|| unknown().suggest(text, names()))
    }

    /// A zone by its title: `board`, or `blue.hand`.
    pub fn find_zone(&self, text: &str) -> Result<Zone, Diagnostic> {
        let titles = || self.zones[..self.the_box().index()].iter().map(|zone| &zone.title);
        let unknown = || Diagnostic::error(format!("there is no zone `{text}`")).lacking(text).suggest(text, titles());
        position(titles(), text).map(Zone::at).ok_or_else(unknown)
    }

    /// A var's index and holder, by its title: `round`, or `blue.points`.
    pub fn find_var(&self, text: &str) -> Result<(usize, Option<Seat>), Diagnostic> {
        let all = || self.vars.iter().enumerate().flat_map(|(index, var)| var.holders().map(move |seat| (index, seat)));
        let title = |&(var, seat): &(usize, Option<Seat>)| self.title_of(&self.vars[var].name, seat);
        let unknown = || {
            Diagnostic::error(format!("there is no var `{text}`"))
                .lacking(text)
                .suggest(text, all().map(|it| title(&it)))
        };
        all().find(|it| title(it).to_lowercase() == text.to_lowercase()).ok_or_else(unknown)
    }

    pub fn find_cell_in(&self, zone: Zone, text: &str) -> Result<Cell, Diagnostic> {
        let name = text.to_lowercase();
        let cell = self.zone(zone).cells().find(|&cell| !name.is_empty() && self.cell_name(cell) == name);
        let why = || match self.zone(zone).spot_named(text).filter(|_| self.zone(zone).chart.is_some()) {
            Some(_) => format!("the {} has a gap there", self.zone(zone).name),
            None => self.extent(zone),
        };
        cell.ok_or_else(|| Diagnostic::error(format!("there is no cell `{text}`: {}", why())).lacking(text))
    }

    /// A cell as `ZONE.CELL` or `SEAT.CELL`, or by its name alone if only one zone has it.
    pub fn find_cell(&self, text: &str) -> Result<Cell, Diagnostic> {
        let (seat, text) = match text.rsplit_once('.') {
            None => (None, text),
            Some((holder, name)) => match (self.find_zone(holder), self.find_seat(holder)) {
                (Err(_), Ok(seat)) => (Some(seat), name),
                (zone, _) => return self.find_cell_in(zone?, name),
            },
        };
        let is_meant = |zone: &super::ZoneSpec| zone.has_cells() && (seat.is_none() || zone.seat == seat);
        let boards: Vec<Zone> = self.zone_ids().filter(|&zone| is_meant(self.zone(zone))).collect();
        let found: Vec<Cell> = boards.iter().filter_map(|&zone| self.find_cell_in(zone, text).ok()).collect();
        match (&found[..], boards.first()) {
            ([cell], _) => Ok(*cell),
            ([], Some(&zone)) => self.find_cell_in(zone, text),
            ([], None) => Err(Diagnostic::error(format!("there is no cell `{text}`: no zone has cells")).lacking(text)),
            _ => Err(Diagnostic::error(format!("several zones have a cell `{text}`"))
                .help(format!("write {}", prose::either(found.iter().map(|&cell| self.full_cell_name(cell)))))),
        }
    }

    /// `board.a1`, `north.side.store`
    pub fn full_cell_name(&self, cell: Cell) -> String {
        format!("{}.{}", self.zone(self.zone_of(cell)).title, self.cell_name(cell))
    }

    /// "the board is a1 to e5"
    pub fn extent(&self, zone: Zone) -> String {
        let zone = self.zone(zone);
        let names: Vec<&str> = zone.cells().map(|cell| self.cell_name(cell)).collect();
        match (zone.form, names.first(), names.last()) {
            (Form::Named, ..) => format!("the {} has {}", zone.name, prose::all_of(&names)),
            (Form::Slots | Form::Grid { .. }, Some(first), Some(last)) => {
                format!("the {} is {first} to {last}", zone.name)
            }
            _ => format!("`{}` is a pile, which has no cells", zone.name),
        }
    }

    /// Reads a single value of a plain type. A word must be one that the rules spell out.
    pub fn read(&self, atom: Atom, text: &str) -> Result<i64, Diagnostic> {
        let expected = |what: &str| Diagnostic::error(format!("`{text}` is not {what}"));
        match atom {
            Atom::Number => text.parse().ok().filter(|&n| n != NONE).ok_or_else(|| expected("a whole number")),
            Atom::Boolean => yaml::parse_flag(text).map(i64::from).ok_or_else(|| expected("`true` or `false`")),
            Atom::Seat => Ok(self.find_seat(text)?.0.into()),
            Atom::Kind => Ok(self.find_kind(text)?.0.into()),
            Atom::Cell => Ok(self.find_cell(text)?.0.into()),
            Atom::Target => match self.find_seat(text) {
                Ok(seat) => Ok((self.geometry.cells.len() + seat.index()) as i64),
                Err(fault) if self.geometry.cells.is_empty() => Err(fault),
                Err(_) => self.read(Atom::Cell, text),
            },
            Atom::Piece => Err(expected("a piece: only a script can name one")),
            _ => {
                let lower = text.to_lowercase();
                let mut words = (0..self.words.len()).map(Word::at);
                let word =
                    self.words.find(text).or_else(|| words.find(|&w| self.words.text(w).to_lowercase() == lower));
                word.map(|word| word.0.into()).ok_or_else(|| expected("a word of this game"))
            }
        }
    }
}
