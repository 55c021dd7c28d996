//! The `table` section: where things lie in the browser, which is no part of the rules.

use super::reader::{self, Reader};
use super::yaml::Node;
use super::{Atom, Spec};
use crate::diagnostic::Diagnostic;

/// Rows of the names of zones, vars and values. What they leave out comes after them.
#[derive(Clone, Debug, Default)]
pub struct Tabletop {
    pub middle: Vec<Vec<String>>,
    pub seat: Vec<Vec<String>>,
    pub colour: Option<String>,
}

impl Reader {
    pub fn tabletop(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let (middle, seat) = (rows(&self.spec, section, "middle")?, rows(&self.spec, section, "seat")?);
        self.spec.tabletop = Tabletop { middle, seat, colour: reader::colour(section) };
        Ok(())
    }
}

fn rows(spec: &Spec, section: &Node, key: &str) -> Result<Vec<Vec<String>>, Diagnostic> {
    let zones = spec.zone_ids().map(|id| spec.zone(id)).map(|it| (&it.name, it.seat.is_some() && !it.drawing.together));
    let vars = spec.vars.iter().map(|var| (&var.name, var.per_seat));
    let values = spec.values.iter().filter(|value| value.of == Atom::Seat).map(|value| (&value.name, true));
    let known: Vec<(String, bool)> =
        zones.chain(vars).chain(values).map(|(name, is_own)| (name.to_lowercase(), is_own)).collect();
    let may_lie_here = |is_own: bool| is_own || key == "middle";
    let name = |row: &Node, word: &str| match known.iter().find(|(name, _)| *name == word.to_lowercase()) {
        Some((name, is_own)) if may_lie_here(*is_own) => Ok(name.clone()),
        Some(_) => Err(row.error(format!("`{word}` belongs to no seat")).help("put it under `middle`")),
        None => {
            let names = known.iter().filter(|(_, is_own)| may_lie_here(*is_own)).map(|(name, _)| name);
            let fault = row.error(format!("there is no zone or var `{word}`")).lacking(word);
            Err(fault.suggest(word, names.collect::<indexmap::IndexSet<_>>()))
        }
    };
    let row = |row: &Node| {
        let words = row.items().iter().map(Node::to_string).collect::<Vec<_>>().join(" ");
        words.split([' ', ',']).filter(|word| !word.is_empty()).map(|word| name(row, word)).collect()
    };
    section.get(key).map_or(&[][..], Node::items).iter().map(row).collect()
}
