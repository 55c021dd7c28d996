//! The `values` section: what the script works out for pieces, kinds and seats, and the screen shows.

use super::reader::Reader;
use super::yaml::{Entry, Node};
use super::{Atom, Word, Zone, identifier};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub struct ValueSpec {
    pub name: String,
    pub function: Word,
    /// A piece, a kind or a seat.
    pub of: Atom,
    pub label: String,
    /// Where it is shown; everywhere, if this is empty.
    zones: Vec<Zone>,
    pub help: String,
}

impl ValueSpec {
    pub fn is_shown_in(&self, zone: Zone) -> bool {
        self.zones.is_empty() || self.zones.contains(&zone)
    }
}

impl Reader {
    pub fn value(&mut self, name: &str, Entry { node, .. }: &Entry) -> Result<(), Diagnostic> {
        let of = match node.text().or_else(|| node.text_of("of")).unwrap_or_default().to_lowercase().as_str() {
            "kind" => Atom::Kind,
            "seat" => Atom::Seat,
            _ => self.need_identity(node).map(|_| Atom::Piece)?,
        };
        if let Some(zones) = node.get("in").filter(|_| of == Atom::Seat) {
            return Err(zones.error("a seat's value is shown beside its name, and in no zone").help("remove `in`"));
        }
        let zones = node.get("in").map_or(&[][..], Node::items).iter().map(|item| self.zones_named(item));
        let value = ValueSpec {
            zones: zones.collect::<Result<Vec<_>, _>>()?.concat(),
            name: name.into(),
            function: self.spec.words.intern(&identifier(name)),
            of,
            label: node.prose_of("label").unwrap_or_else(|| name.replace('_', " ")),
            help: node.prose_of("help").unwrap_or_default(),
        };
        self.spec.values.push(value);
        Ok(())
    }

    /// A shared zone, or every seat's copy of one.
    pub(super) fn zones_named(&self, node: &Node) -> Result<Vec<Zone>, Diagnostic> {
        let (spec, name) = (&self.spec, node.to_string().to_lowercase());
        let zones: Vec<Zone> = spec.zone_ids().filter(|&zone| spec.zone(zone).name == name).collect();
        let names: indexmap::IndexSet<&String> = spec.zone_ids().map(|zone| &spec.zone(zone).name).collect();
        let unknown = || node.error(format!("there is no zone `{name}`")).lacking(&name).suggest(&name, names);
        if zones.is_empty() { Err(unknown()) } else { Ok(zones) }
    }
}
