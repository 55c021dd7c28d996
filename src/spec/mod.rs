//! From YAML to a validated description of what is in the box.

mod abilities;
mod actions;
mod arithmetic;
mod attributes;
mod bundle;
mod files;
mod fingerprint;
pub mod format;
mod geometry;
mod history;
mod home;
mod identity;
mod ids;
mod kinds;
mod layer;
mod looks;
mod names;
mod options;
mod pack;
mod picture;
mod published;
mod reader;
mod released;
mod schema;
pub mod shape;
pub mod sheets;
mod shelf;
mod slips;
mod start;
mod tabletop;
#[cfg(test)]
mod tests;
mod types;
mod values;
mod vars;
pub mod yaml;
mod zones;

use std::ops::RangeInclusive;

pub use abilities::{Abilities, Ability, Effect, PieceOrder};
pub use actions::{ActionSpec, ArgSpec, LotSpec};
pub use attributes::Attribute;
pub use files::Files;
pub use fingerprint::stable_hash;
pub use geometry::{Geometry, Hop, Part, Shifts, Stride, Way};
pub use history::PartSpec;
pub use home::{Home, built_in_names};
pub use identity::IdentitySpec;
pub use ids::{Action, Cell, Direction, Kind, Lot, Seat, Seats, Word, Words, Zone};
pub use kinds::KindSpec;
pub use looks::{Back, Cut, Design, Figure, Looks, Rgb, Size, Stretch};
pub use names::identifier;
pub use options::{Choice, OptionSpec, Settings};
pub use picture::Picture;
pub use published::{Field, Published};
pub use reader::is_name;
pub use schema::json_schema;
pub use tabletop::Tabletop;
pub use types::{Atom, Domain, NONE, Ty, Value};
pub use values::ValueSpec;
pub use vars::{StateSpec, VarSpec};
pub use zones::{DrawAs, Form, Look, Pattern, SeenBy, ZoneSpec};

/// The components of a game, for one number of players and one choice of options.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub title: String,
    pub about: String,
    pub author: String,
    pub version: String,
    /// The YAML after `extends`, options and `--set`.
    pub tree: yaml::Node,
    /// The seats that play.
    pub seats: Vec<SeatSpec>,
    /// Seats that are declared and do not play at this number of players.
    pub absent: Vec<String>,
    pub players: RangeInclusive<usize>,
    pub options: Vec<OptionSpec>,
    /// What was set, in its plain spelling.
    pub settings: Settings,
    pub kinds: Vec<KindSpec>,
    /// The kinds made by each product.
    pub families: Vec<(String, Vec<Kind>)>,
    /// Each is a family too.
    sheets: shelf::Sheets,
    pub attributes: Vec<Attribute>,
    pub states: Vec<StateSpec>,
    /// A seat's own zones follow each other in seat order. After the declared zones comes the box.
    pub zones: Vec<ZoneSpec>,
    the_box: Zone,
    pub geometry: Geometry,
    pub vars: Vec<VarSpec>,
    pub lots: Vec<LotSpec>,
    pub actions: Vec<ActionSpec>,
    /// None unless pieces in play are told apart.
    pub identity: Option<IdentitySpec>,
    pub abilities: Abilities,
    pub values: Vec<ValueSpec>,
    pub history: Vec<PartSpec>,
    pub published: Published,
    pub looks: Looks,
    pub tabletop: Tabletop,
    /// `score` counts half points.
    pub has_half_points: bool,
    pub words: Words,
    /// Likely slips in the YAML.
    pub warnings: Vec<crate::diagnostic::Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct SeatSpec {
    pub name: String,
    /// The name as the YAML spells it, for scripts.
    pub written: String,
    pub symbol: Option<String>,
    pub colour: Option<String>,
}

impl Spec {
    #[inline]
    pub fn everyone(&self) -> Seats {
        Seats::first(self.seats.len())
    }

    #[inline]
    pub fn zone(&self, zone: Zone) -> &ZoneSpec {
        &self.zones[zone.index()]
    }

    #[inline]
    pub fn zone_of(&self, cell: Cell) -> Zone {
        self.geometry.cells[cell.index()].zone
    }

    /// Where removed pieces go. Nobody sees into it.
    #[inline]
    pub fn the_box(&self) -> Zone {
        self.the_box
    }

    /// The declared zones.
    pub fn zone_ids(&self) -> impl Iterator<Item = Zone> + Clone + use<> {
        (0..self.the_box().index()).map(Zone::at)
    }

    pub fn sheets(&self) -> impl Iterator<Item = &sheets::Sheet> {
        self.sheets.iter().map(|(_, sheet)| &**sheet)
    }

    /// For each kind, its pieces in all zones at setup.
    pub fn copies(&self) -> Vec<usize> {
        let mut copies = vec![0; self.kinds.len()];
        self.zones.iter().flat_map(|zone| &zone.start).for_each(|start| copies[start.kind.index()] += start.count);
        copies
    }

    pub fn kind_ids(&self) -> impl Iterator<Item = Kind> + Clone + use<> {
        (0..self.kinds.len()).map(Kind::at)
    }

    #[inline]
    pub fn action(&self, action: Action) -> &ActionSpec {
        &self.actions[action.index()]
    }

    #[inline]
    pub fn target_cell(&self, target: i64) -> Option<Cell> {
        (0..self.geometry.cells.len() as i64).contains(&target).then(|| Cell::at(target as usize))
    }

    #[inline]
    pub fn target_seat(&self, target: i64) -> Option<Seat> {
        let seat = usize::try_from(target).ok()?.checked_sub(self.geometry.cells.len())?;
        (seat < self.seats.len()).then(|| Seat::at(seat))
    }

    /// A score in whole points.
    pub fn spell_score(&self, score: i64) -> String {
        spell_score(score, self.has_half_points)
    }

    /// Machine words in a set of this type.
    #[inline]
    pub fn width(&self, set: Atom) -> usize {
        match set {
            Atom::Cells | Atom::Cell => self.geometry.width,
            Atom::Kinds | Atom::Kind => self.kinds.len().div_ceil(64).max(1),
            Atom::Pieces | Atom::Piece => self.identity.as_ref().map_or(1, |it| it.most / 64 + 1),
            Atom::Targets | Atom::Target => (self.geometry.cells.len() + self.seats.len()).div_ceil(64),
            _ => 1,
        }
    }

    /// The place in the YAML of an entry of a section, such as a zone.
    pub fn place_of(&self, section: &str, name: &str) -> Option<crate::diagnostic::Place> {
        let entry = self.tree.section(section).find(|(key, _)| key.to_lowercase() == name.to_lowercase());
        let origin = entry.map_or(&self.tree.get(section).unwrap_or(&self.tree).origin, |(_, entry)| &entry.key);
        Some(origin.place())
    }
}

/// `7`, or where it counts half points, `3.5`.
pub fn spell_score(score: i64, is_in_halves: bool) -> String {
    match score {
        _ if !is_in_halves => score.to_string(),
        _ if score % 2 == 0 => (score / 2).to_string(),
        _ => format!("{}{}.5", if score < 0 { "-" } else { "" }, (score / 2).abs()),
    }
}
