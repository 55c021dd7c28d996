//! Calls that must fail whenever they run, whatever the position. Each test here is the one made in play.

use super::{Builtin, cells, flow, vars, zones};
use crate::spec::{Kind, Spec, Ty, Zone};
use crate::state::{self, Fault};

impl Builtin {
    /// `known` has each argument that the rules alone decide. Any seat's own zone stands for the others'.
    pub fn precondition(&self, spec: &Spec, known: &[Option<i64>]) -> Result<(), Fault> {
        let zone = |bits: i64| Zone::at(bits as usize);
        let on_cells = ["area.", "zone.cell", "zone.row", "zone.column", "zone.fitting"];
        match (self.usage, known) {
            (usage, &[Some(area), ..])
                if self.params[0] == Ty::ZONE && on_cells.iter().any(|it| usage.starts_with(it)) =>
            {
                cells::need_cells(spec.zone(zone(area)))
            }
            ("zone.top", &[Some(pile)]) if spec.zone(zone(pile)).has_cells() => {
                Err(zones::no_top(spec.zone(zone(pile))))
            }
            ("zone.shuffle()", &[Some(pile)]) => state::need_face_down(spec.zone(zone(pile))),
            ("zone.deal_round(zone, number)", &[_, Some(first), _])
            | ("zone.pass_round(number)", &[Some(first), _]) => zones::owner_in_round(spec.zone(zone(first))).map(drop),
            ("g.resolve(kind)", &[_, Some(kind)]) => flow::effect(spec, Kind::at(kind as usize)).map(drop),
            ("g.VAR = value" | "seat.VAR = value", &[_, Some(value)]) if !self.params[1].is_collection() => {
                let is_this = |name: &String| self.declared.as_ref().is_some_and(|(_, own)| own == name);
                spec.vars.iter().find(|var| is_this(&var.name)).map_or(Ok(()), |var| vars::allow(spec, var, &[value]))
            }
            _ => Ok(()),
        }
    }
}
