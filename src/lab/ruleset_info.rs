//! What a report needs to know of a ruleset, so that shards can be merged where the rules are not.

use serde::{Deserialize, Serialize};

use crate::game::Rules;
use crate::script::Hook;
use crate::spec::{Atom, Cell, Form, Spec, Zone};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesetInfo {
    pub name: String,
    pub title: String,
    pub fingerprint: String,
    /// As the first release worked it out, which is all that its shards hold.
    #[serde(default)]
    pub first_fingerprint: String,
    #[serde(default)]
    pub has_half_points: bool,
    /// `NAME=VALUE` for all that is not as the YAML has it.
    pub settings: Vec<String>,
    /// Whether the script has an `evaluate`.
    pub evaluates: bool,
    pub seats: Vec<String>,
    pub actions: Vec<String>,
    pub kinds: Vec<String>,
    pub boards: Vec<Board>,
}

/// A zone's cells, laid out for drawing: for heat maps, which shards must carry, and for scenes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub title: String,
    pub hex: bool,
    #[serde(rename = "places")]
    pub sites: Vec<Site>,
}

/// Where a cell is drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub cell: u16,
    pub name: String,
    /// In half cells from the left, since hexagons are staggered.
    pub x: u16,
    /// In rows from the top.
    pub y: u16,
}

impl RulesetInfo {
    pub fn of(rules: &Rules) -> Self {
        let spec = rules.spec();
        let is_default = |name: &str| spec.options.iter().any(|it| it.name == name && it.chosen == it.default);
        let changed = spec.settings.set.iter().filter(|(name, _)| !is_default(name));
        let mut settings: Vec<String> = changed.map(|(name, value)| format!("{name}={value}")).collect();
        settings.sort();
        Self {
            name: spec.name.clone(),
            title: spec.title.clone(),
            fingerprint: rules.fingerprint().into(),
            first_fingerprint: rules.files().first_fingerprint(),
            has_half_points: spec.has_half_points,
            settings,
            evaluates: rules.script().has(Hook::Evaluate),
            seats: spec.seats.iter().map(|seat| seat.name.clone()).collect(),
            actions: spec.actions.iter().map(|action| action.name.clone()).collect(),
            kinds: match spec.actions.iter().flat_map(|action| &action.args).any(|arg| arg.atom == Atom::Kind) {
                true => spec.kinds.iter().map(|kind| kind.name.clone()).collect(),
                false => Vec::new(),
            },
            boards: Board::all(spec),
        }
    }

    /// Whether the two are the same rules, whichever version of rulebox described them.
    pub fn is_same(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
            || self.first_fingerprint == other.fingerprint
            || self.fingerprint == other.first_fingerprint
    }

    /// "Hex, size=9"
    pub fn heading(&self) -> String {
        std::iter::once(&self.title).chain(&self.settings).cloned().collect::<Vec<_>>().join(", ")
    }
}

/// Slots in a row, unless the ruleset says otherwise.
const COLUMNS: usize = 10;

impl Board {
    /// The zones that have cells. A layout that takes in other seats' cells is drawn once.
    fn all(spec: &Spec) -> Vec<Self> {
        let mut drawn = vec![false; spec.geometry.cells.len()];
        let mut boards = Vec::new();
        for zone in spec.zone_ids().filter(|&zone| spec.zone(zone).has_cells()) {
            if spec.zone(zone).cells().any(|cell| !drawn[cell.index()]) {
                let board = Self::of(spec, zone);
                board.sites.iter().for_each(|site| drawn[usize::from(site.cell)] = true);
                boards.push(board);
            }
        }
        boards
    }

    pub fn of(spec: &Spec, id: Zone) -> Self {
        let zone = spec.zone(id);
        let hex = matches!(zone.form, Form::Grid { hex: true, .. });
        let in_rows = |at: usize, columns: usize| (2 * (at % columns), at / columns);
        let mut spots: Vec<(Cell, (usize, usize))> = Vec::new();
        for (y, row) in zone.drawing.layout.iter().enumerate() {
            spots.extend(row.iter().enumerate().filter_map(|(x, cell)| Some(((*cell)?, (2 * x, y)))));
        }
        let (laid, below) = (spots.len(), zone.drawing.layout.len());
        let rest: Vec<Cell> = zone.cells().filter(|cell| spots.iter().all(|(laid, _)| laid != cell)).collect();
        for (at, cell) in rest.into_iter().enumerate() {
            let place = &spec.geometry.cells[cell.index()];
            let (x, y) = match zone.form {
                _ if laid == 0 && (zone.is_grid() || zone.chart.is_some()) => {
                    let (x, rank) = (2 * usize::from(place.file - 1), usize::from(place.rank - 1));
                    (if hex { x + rank } else { x }, if zone.from_top { rank } else { zone.size().1 - 1 - rank })
                }
                _ => in_rows(at, zone.drawing.columns.unwrap_or(COLUMNS).max(1)),
            };
            spots.push((cell, (x, y + below)));
        }
        let shared = spots.iter().any(|&(cell, _)| spec.zone_of(cell) != id);
        let name = |cell| match spec.zone(spec.zone_of(cell)).seat.filter(|_| shared) {
            Some(seat) => format!("{} {}", spec.seat_name(seat), spec.cell_name(cell)),
            None => spec.cell_name(cell).into(),
        };
        let site = |(cell, (x, y)): (Cell, _)| Site { cell: cell.0, name: name(cell), x: x as u16, y: y as u16 };
        let title = if shared { &zone.name } else { &zone.title };
        Self { title: title.clone(), hex, sites: spots.into_iter().map(site).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Settings;

    #[test]
    fn a_board_has_its_first_rank_where_the_terminal_does() {
        for (game, row) in [("tic-tac-toe", 2), ("battleships", 0), ("hex", 10)] {
            let ruleset = RulesetInfo::of(&Rules::open(game, &Settings::default()).unwrap());
            let first = &ruleset.boards[0].sites[0];
            assert_eq!((first.name.as_str(), first.y), ("a1", row), "{game}");
        }
    }
}
