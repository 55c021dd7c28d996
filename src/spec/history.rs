//! The `history` section: the parts of a position whose earlier states are remembered.

use super::reader::Reader;
use super::yaml::Entry;
use super::{SeenBy, Word, Zone};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub struct PartSpec {
    pub name: Word,
    pub zones: Vec<Zone>,
    pub vars: Vec<usize>,
    /// Who is to move is part of it.
    pub has_turn: bool,
}

impl Reader {
    pub fn part(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let mut part =
            PartSpec { name: self.spec.words.intern(name), zones: Vec::new(), vars: Vec::new(), has_turn: false };
        let spec = &self.spec;
        for item in entry.node.items() {
            let word = item.to_string().to_lowercase();
            let seen_by =
                match (self.zones_named(item), spec.vars.iter().position(|var| var.name.to_lowercase() == word)) {
                    (Ok(zones), _) => {
                        part.zones.extend(&zones);
                        spec.zone(zones[0]).seen_by
                    }
                    (_, Some(var)) if spec.vars[var].ty.item() == Some(super::Atom::Piece) => {
                        let help = "keep its cell in a var instead";
                        return Err(item
                            .error(format!("`{item}` holds a piece, which is never the same as an earlier one"))
                            .help(help));
                    }
                    (_, Some(var)) => spec.vars[*part.vars.push_mut(var)].seen_by,
                    _ if word == "turn" => {
                        part.has_turn = true;
                        SeenBy::All
                    }
                    _ => {
                        let zones = spec.zone_ids().map(|zone| spec.zone(zone).name.as_str());
                        let names = zones.chain(spec.vars.iter().map(|var| var.name.as_str())).chain(["turn"]);
                        return Err(item
                            .error(format!("there is no zone or var `{item}`"))
                            .lacking(&word)
                            .suggest(&word, names));
                    }
                };
            if seen_by != SeenBy::All {
                let message =
                    format!("not everyone sees `{item}`, so knowing that it was the same before would tell a secret");
                return Err(item.error(message).help("list only zones and vars with `seen_by: all`"));
            }
        }
        if entry.node.items().is_empty() {
            let help = "list its zones and vars, and `turn` for the seat to move";
            return Err(entry.key.error(format!("`{name}` does not say what it is made of")).help(help));
        }
        self.spec.history.push(part);
        Ok(())
    }
}
