//! A zone's `draw`: how it looks, which is no part of the rules.

use std::ops::Range;

use crate::diagnostic::{Cause, Diagnostic};
use crate::spec::reader::{self, Reader};
use crate::spec::yaml::Node;
use crate::spec::{Cell, Kind, Zone};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawAs {
    #[default]
    Pieces,
    Count,
    Top,
    Nothing,
}

/// What a board's cells look like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Plain,
    Chequered,
    /// Pieces stand where lines meet.
    Points,
    /// Pieces are stacked along long points, from the top and bottom edges.
    Triangles,
}

/// How a zone is drawn.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub how: DrawAs,
    pub look: Look,
    pub label: String,
    pub columns: Option<usize>,
    pub numbered_files: bool,
    pub crop: bool,
    pub hides_empty: bool,
    pub together: bool,
    /// The name of the zone that hides this one while it holds anything.
    pub until: Option<String>,
    /// The names of the attributes to give beside each kind.
    pub showing: Vec<String>,
    /// Rows of cells and gaps. It may hold cells of other zones.
    pub layout: Vec<Vec<Option<Cell>>>,
    /// Cells that bear a dot, to guide the eye.
    pub dots: Vec<Cell>,
    /// Kinds that have a character of their own for each seat.
    pub glyphs: Vec<(Kind, Vec<String>)>,
}

impl Drawing {
    pub(super) fn read(name: &str, node: &Node) -> Result<Self, Diagnostic> {
        let word = |key| node.text_of(key).unwrap_or_default().to_lowercase();
        let columns = node.get("columns").map(|columns| reader::count(columns, "`columns`", 1..=100));
        Ok(Self {
            how: match word("as").as_str() {
                "count" => DrawAs::Count,
                "top" => DrawAs::Top,
                "nothing" => DrawAs::Nothing,
                _ => DrawAs::Pieces,
            },
            look: match word("look").as_str() {
                "chequered" => Look::Chequered,
                "points" => Look::Points,
                "triangles" => Look::Triangles,
                _ => Look::Plain,
            },
            label: node.prose_of("label").unwrap_or_else(|| name.replace('_', " ")),
            columns: columns.transpose()?,
            numbered_files: word("files") == "numbers",
            crop: node.is_on("crop"),
            hides_empty: node.is_on("hide_empty"),
            together: node.is_on("together"),
            until: node.text_of("until").map(|zone| zone.to_lowercase()),
            showing: node
                .get("showing")
                .map_or(&[][..], Node::items)
                .iter()
                .map(|it| it.to_string().to_lowercase())
                .collect(),
            ..Self::default()
        })
    }
}

impl Reader {
    /// Checks the names that `draw` keys give, once all are known.
    pub fn check_drawings(&mut self, tree: &Node) {
        let zones: Vec<String> = tree.section("zones").map(|(name, _)| name.to_lowercase()).collect();
        let attributes = self.spec.attributes.iter().map(|it| it.name.to_lowercase()).collect();
        for (key, what, names) in [("until", "zone", zones), ("showing", "attribute", attributes)] {
            for node in
                tree.section("zones").filter_map(|(_, zone)| zone.node.get("draw")?.get(key)).flat_map(Node::items)
            {
                let name = node.to_string().to_lowercase();
                if !names.contains(&name) {
                    self.faults
                        .add(node.error(format!("there is no {what} `{name}`")).lacking(&name).suggest(&name, &names));
                }
            }
        }
    }

    /// Reads the keys that name cells and regions.
    pub(super) fn place_drawing(&mut self, node: &Node, id: Zone) -> Result<(), Diagnostic> {
        let Some(draw) = node.get("draw") else { return Ok(()) };
        let glyphs = draw.section("glyphs").filter(|(_, entry)| !entry.node.is_null()).map(|(name, entry)| {
            let kind = self.spec.find_kind(name).map_err(|fault| fault.at(entry.key.place()))?;
            let glyphs: Vec<String> = entry.node.items().iter().map(Node::to_string).collect();
            if glyphs.len() < self.spec.seats.len() || glyphs.iter().any(|it| !(1..=2).contains(&it.chars().count())) {
                let help = "list one for each seat, in their order, of one or two characters";
                return Err(entry.node.error(format!("these cannot be the glyphs of `{name}`")).help(help));
            }
            Ok((kind, glyphs))
        });
        let glyphs = glyphs.collect::<Result<_, _>>()?;
        let dots = draw.get("dots").map_or(Ok(Vec::new()), |dots| self.cells_in(id, dots))?;
        let zone = &mut self.spec.zones[id.index()];
        (zone.drawing.glyphs, zone.drawing.dots) = (glyphs, dots);
        for (name, entry) in draw.section("colours").filter(|(_, entry)| !entry.node.is_null()) {
            if node.section("regions").all(|(region, _)| region != name) {
                let fault = entry.key.error(format!("`{}` has no region `{name}`", zone.name)).lacking(name);
                return Err(fault.suggest(name, node.section("regions").map(|(region, _)| region)));
            }
            let colour = entry.node.to_string().to_lowercase();
            zone.regions.iter_mut().filter(|it| it.name == name).for_each(|it| it.colour = Some(colour.clone()));
        }
        Ok(())
    }

    /// A layout may name the cells of a later zone, so these are read last.
    pub(super) fn layouts(&mut self, tree: &Node) {
        for (name, entry) in tree.section("zones") {
            let is_it = |zone: &super::ZoneSpec| zone.name == name.to_lowercase();
            let Some(first) = self.spec.zones.iter().position(is_it) else { continue };
            let copies = first..first + self.spec.zones[first..].iter().take_while(|zone| is_it(zone)).count();
            let read = copies.clone().try_for_each(|zone| {
                self.spec.zones[zone].drawing.layout = self.layout(&entry.node, Zone::at(zone), &copies)?;
                Ok(())
            });
            read.unwrap_or_else(|fault| self.faults.add(fault));
        }
    }

    fn layout(&self, node: &Node, zone: Zone, copies: &Range<usize>) -> Result<Vec<Vec<Option<Cell>>>, Diagnostic> {
        let rows = node.get("draw").and_then(|draw| draw.get("layout")).map_or(&[][..], Node::items);
        if let Some(row) = rows.iter().enumerate().find(|(at, row)| *at >= 100 || row.to_string().len() > 1000) {
            return Err(row.1.error("a layout has at most 100 rows of 1000 characters").because(Cause::Limit));
        }
        let row = |row: &Node| {
            let cell = |text: &str| match text.split_once('.') {
                Some(("", "")) => Ok(None),
                Some((seat, _)) if self.spec.absent.contains(&seat.to_lowercase()) => Ok(None),
                Some(_) if self.spec.zone(zone).seat.is_none() => {
                    self.spec.find_cell(text).map(Some).map_err(|fault| fault.at(row.origin.place()))
                }
                _ => self.own_cell(text, row, zone, copies),
            };
            row.to_string().split_whitespace().map(cell).collect()
        };
        rows.iter().map(row).collect()
    }
}
