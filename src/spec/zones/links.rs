//! A zone's `links`: named ways between its cells.

use std::ops::Range;

use super::Form;
use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::spec::geometry::{Joint, Joints};
use crate::spec::reader::{self, Reader};
use crate::spec::yaml::{Node, Yaml};
use crate::spec::{Cell, Zone};

impl Reader {
    pub(super) fn links(
        &self,
        node: &Node,
        zone: Zone,
        copies: &Range<usize>,
        joints: &mut Joints,
    ) -> Result<(), Diagnostic> {
        let two_way = node.get("two_way").map_or(&[][..], Node::items);
        let names = || node.section("links").map(|(name, _)| name);
        if let Some(item) = two_way.iter().find(|item| names().all(|name| name != item.to_string())) {
            return Err(item
                .error(format!("this zone has no link `{item}`"))
                .lacking(&item.to_string())
                .suggest(&item.to_string(), names()));
        }
        node.get("links").map_or(Ok(()), |links| reader::check_count(links, "links", limits::NAMES))?;
        let makes_lines = self.spec.zone(zone).form == Form::Named;
        for (name, link) in node.section("links") {
            reader::check_name(name, &link.key)?;
            let is_two_way = two_way.iter().any(|item| item.to_string() == name);
            let are_apart = link.node.items().iter().any(Node::is_list);
            for path in paths(&link.node, are_apart) {
                let path = path?;
                let cell = |node: &Node| self.own_cell(&node.to_string(), node, zone, copies);
                let cells = path.iter().filter(|_| path.len() > 1).map(cell).collect::<Result<Vec<_>, _>>()?;
                for at in 1..cells.len() {
                    let Some((from, to)) = cells[at - 1].zip(cells[at]) else { continue };
                    let path = are_apart.then(|| beyond(&cells, at));
                    joints.link(name, Joint { from, to, is_two_way, makes_lines, path });
                }
                if joints.touching.len() > 32 * limits::CELLS {
                    return Err(link
                        .key
                        .error(format!("links join more than the limit of {} pairs", 16 * limits::CELLS))
                        .because(Cause::Limit));
                }
            }
        }
        Ok(())
    }
}

/// A link's one path, its several, or the pairs of its map.
fn paths(link: &Node, are_apart: bool) -> impl Iterator<Item = Result<Vec<Node>, Diagnostic>> {
    let lists = if are_apart { link.items() } else { std::slice::from_ref(link) };
    let path = |list: &Node| {
        if list.is_list() {
            return reader::expanded(list, 2 * limits::CELLS);
        }
        Err(list
            .error(format!("`{list}` stands alone among paths"))
            .help("write each path as a list: `[[a, b], [c, d]]`"))
    };
    let pairs = link.entries().flat_map(|(from, entry)| {
        let from = Node { value: Yaml::Text(from.into()), origin: entry.key.clone() };
        entry.node.items().iter().map(move |to| Ok(vec![from.clone(), to.clone()]))
    });
    lists.iter().filter(|_| link.is_list()).map(path).chain(pairs)
}

/// The cells before and after the step to `cells[at]`. A path that ends where it began is a ring.
fn beyond(cells: &[Option<Cell>], at: usize) -> (Option<Cell>, Option<Cell>) {
    let last = cells.len() - 1;
    let round = |index: usize| cells[index].filter(|_| cells[0] == cells[last]);
    (if at > 1 { cells[at - 2] } else { round(last - 1) }, if at < last { cells[at + 1] } else { round(1) })
}
