//! The `published` section: the tags of the records that other programs write of this game.

use super::reader::Reader;
use super::yaml::Node;
use super::{Atom, Form, Kind, Zone};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Default)]
pub struct Published {
    /// What a `Variant` tag may call these rules, besides their name and title.
    pub variants: Vec<String>,
    /// The tag that gives a start position, and its fields.
    pub tag: Option<String>,
    pub fields: Vec<Field>,
    /// The cell, as it is named, that each letter stands for in a set of cells. A variant may lack that cell.
    pub letters: Vec<(char, String)>,
    pub royal: Option<Kind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Grid(Zone),
    Var(usize),
    Turn,
    MoveNumber,
}

impl Reader {
    pub fn published(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let items = |key| section.get(key).map_or(&[][..], Node::items);
        let placed = |node: &Node, fault: Diagnostic| fault.at(node.origin.place());
        let mut letters = Vec::new();
        for (cell, entry) in section.section("letters") {
            let letter = entry.node.to_string().parse().map_err(|_| entry.node.error("this must be one letter"))?;
            letters.push((letter, cell.to_owned()));
        }
        let royal = section.get("royal").map(|it| self.spec.find_kind(&it.to_string()).map_err(|err| placed(it, err)));
        let published = Published {
            variants: items("variants").iter().map(Node::to_string).collect(),
            tag: section.text_of("tag"),
            fields: items("fields").iter().map(|item| self.field(item)).collect::<Result<_, _>>()?,
            letters,
            royal: royal.transpose()?,
        };
        if published.tag.is_some() == published.fields.is_empty() {
            return Err(section.error("a start position needs both a `tag` and its `fields`"));
        }
        self.spec.published = published;
        Ok(())
    }

    fn field(&self, item: &Node) -> Result<Field, Diagnostic> {
        let (spec, word) = (&self.spec, item.to_string().to_lowercase());
        match (spec.find_zone(&word), spec.find_var(&word), word.as_str()) {
            (Ok(zone), ..) if matches!(spec.zone(zone).form, Form::Grid { .. }) => Ok(Field::Grid(zone)),
            (_, Ok((var, None)), _)
                if !spec.vars[var].ty.is_collection() || spec.vars[var].ty.item() == Some(Atom::Cell) =>
            {
                Ok(Field::Var(var))
            }
            (.., "turn") => Ok(Field::Turn),
            (.., "move_number") => Ok(Field::MoveNumber),
            _ => Err(item
                .error(format!("`{item}` cannot be a field of a start position"))
                .help("a field is a grid, a var that holds one value or a set of cells, `turn` or `move_number`")),
        }
    }
}
