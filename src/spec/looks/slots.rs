//! Which of a kind's attributes goes where on its face.

use std::collections::HashSet;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::design::{Design, Figure, Paragraph, Phrase, Stretch};
use crate::diagnostic::limits;
use crate::spec::picture::is_picture_name;
use crate::spec::yaml::Node;
use crate::spec::{Attribute, Kind, Spec, Ty};

/// The widest cost that fits in the corner, and the widest value that is shown as a figure unasked.
const COST_WIDTH: usize = 3;
const FIGURE_WIDTH: usize = 6;
/// Further numbers go into the text.
const FIGURES: usize = 5;

/// An attribute by its name or its column's heading, in any letter case.
pub(super) fn find<'a>(spec: &'a Spec, name: &str) -> Option<&'a Attribute> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_'], "-");
    let wanted = plain(name);
    spec.attributes.iter().find(|it| plain(&it.name) == wanted || plain(&it.heading) == wanted)
}

/// The attributes that are the engine's business: effects, and the counts and cells of the setup.
pub(super) fn unshown(spec: &Spec) -> HashSet<String> {
    let starts = spec.tree.section("zones").flat_map(|(_, zone)| zone.node.section("start"));
    let lines = starts.flat_map(|line| std::iter::once(line).chain(line.1.node.entries()));
    let events = spec.abilities.events.iter().map(|&event| spec.words.text(event).to_owned());
    lines.filter_map(|(_, entry)| entry.node.text()).chain(events).collect()
}

/// A kind, with those of its attributes that have no place yet.
pub(super) struct Unplaced<'a> {
    spec: &'a Spec,
    kind: Kind,
    left: Vec<&'a Attribute>,
}

impl<'a> Unplaced<'a> {
    pub fn of(spec: &'a Spec, kind: Kind, unshown: &HashSet<String>) -> Self {
        let own = &spec.kinds[kind.index()];
        let is_shown = |attribute: &&Attribute| {
            let Some(node) = &attribute.written[kind.index()] else { return false };
            match attribute.name.as_str() {
                "label" => own.label.as_ref().is_none_or(|label| node.origin.is_cell() && *label != as_written(node)),
                "colour" | "edges" => node.origin.is_cell() && !node.is_list(),
                name => !unshown.contains(name),
            }
        };
        Self { spec, kind, left: spec.attributes.iter().filter(is_shown).collect() }
    }

    /// What the kind has for an attribute, as the designer wrote it. None if that is nothing, or false.
    fn value(&self, attribute: &Attribute) -> Option<String> {
        let (spec, kind) = (self.spec, self.kind);
        let words = match &attribute.written[kind.index()] {
            Some(node) if node.is_map() => {
                let amounts = node.entries().filter(|(_, amount)| !amount.node.is_null());
                amounts.map(|(name, amount)| format!("{} {name}", amount.node)).collect::<Vec<_>>().join(", ")
            }
            Some(node) if node.origin.is_cell() => as_written(node),
            _ if attribute.is_blank(kind) && attribute.ty == Ty::BOOLEAN => return None,
            Some(node) => node.items().iter().map(as_written).collect::<Vec<_>>().join(", "),
            None if attribute.is_blank(kind) => return None,
            None => spec.spell_attribute(attribute, kind),
        };
        Some(words).filter(|words| !words.is_empty())
    }

    /// What the kind has under a name, be that an attribute or not.
    pub fn words(&self, name: &str) -> Option<String> {
        let own = &self.spec.kinds[self.kind.index()];
        let words = match name {
            "name" => own.name.clone(),
            "label" => own.label.clone().unwrap_or_else(|| titled(&own.name)),
            "text" if !own.text.is_empty() => own.text.clone(),
            "help" => own.help.clone(),
            _ => self.value(find(self.spec, name)?)?,
        };
        Some(words).filter(|words| !words.is_empty())
    }

    /// Replaces each `{attribute}`, and leaves any other braces for the icons.
    pub fn fill(&self, pattern: &str) -> String {
        let mut parts = pattern.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let is_known = |name: &str| ["name", "label"].contains(&name) || find(self.spec, name).is_some();
            match part.split_once('}').filter(|(name, _)| is_known(name) && text.len() < limits::TEXT_BYTES) {
                Some((name, rest)) => text.extend([self.words(name).unwrap_or_default().as_str(), rest]),
                None => text.extend(["{", part]),
            }
        }
        text
    }

    /// The attribute of that name, or else the first that names a picture, with its value.
    pub fn picture(&self, name: Option<&str>) -> Option<(&'a str, &'a Node)> {
        let given = |it: &'a Attribute| Some((it.name.as_str(), it.written[self.kind.index()].as_ref()?));
        match name {
            Some(name) => given(find(self.spec, name)?).filter(|(_, node)| !node.is_null()),
            None => self.left.iter().copied().filter_map(given).find(|(_, node)| is_picture_name(&node.to_string())),
        }
    }

    /// Gives an attribute its place.
    pub fn take(&mut self, name: &str) -> Option<&'a Attribute> {
        let attribute = find(self.spec, name)?;
        self.left.retain(|it| it.name != attribute.name);
        Some(attribute)
    }

    /// Fills in the words of a design, as `keys` say.
    pub fn place(mut self, design: &mut Design, keys: &Node, icons: &IndexMap<String, Stretch>) {
        let named = |key: &str| keys.text_of(key).unwrap_or_else(|| key.into());
        let listed = |key| keys.get(key).map(|list| list.items().iter().map(Node::to_string).collect::<Vec<_>>());
        design.label =
            keys.text_of("label").map_or_else(|| self.fill("{label}"), |label| capitalised(&self.fill(&label)));
        if design.symbol.is_some() && design.symbol == self.words("symbol") {
            self.take("symbol");
        }
        let cost = find(self.spec, &named("cost"));
        design.cost = cost.and_then(|it| self.figure(it, icons)).filter(|it| it.value.width() <= COST_WIDTH);
        let long_cost = cost.filter(|_| self.take(&named("cost")).is_some() && design.cost.is_none());
        design.type_line = with_icons(&self.words(&named("type")).unwrap_or_default(), icons);
        self.take(&named("type"));

        let mut text: Vec<Paragraph> = long_cost.and_then(|it| self.paragraph(it, icons)).into_iter().collect();
        for name in listed("text").unwrap_or_default() {
            let phrase = name.contains([' ', '{', '.']) && find(self.spec, &name).is_none();
            let words = if phrase { Some(self.fill(&name)) } else { self.words(&name) };
            text.extend(match self.take(&name) {
                Some(flag) if flag.ty == Ty::BOOLEAN => self.paragraph(flag, icons),
                _ => words.map(|words| plain(&words, icons)),
            });
        }
        let is_figure = |it: &&&Attribute| {
            it.name != "text" && it.is_mostly_numbers && self.value(it).is_some_and(|it| it.width() <= FIGURE_WIDTH)
        };
        let numbers = || self.left.iter().filter(is_figure).take(FIGURES).map(|it| it.name.clone()).collect();
        let values: Vec<&Attribute> =
            listed("values").unwrap_or_else(numbers).iter().filter_map(|it| self.take(it)).collect();
        design.values = values.iter().filter_map(|it| self.figure(it, icons)).collect();
        if keys.get("text").is_none() {
            let says = if self.words("text").is_some() { "text" } else { "help" };
            self.take(says);
            text.extend(self.words(says).map(|words| plain(&words, icons)));
            text.extend(self.left.iter().filter_map(|it| self.paragraph(it, icons)));
        }
        design.text = text;
    }

    fn figure(&self, attribute: &Attribute, icons: &IndexMap<String, Stretch>) -> Option<Figure> {
        let icon = icons.get(&attribute.name);
        let caption = vec![icon.cloned().unwrap_or_else(|| Stretch::Words(attribute.heading.clone()))];
        Some(Figure {
            attribute: attribute.name.clone(),
            caption,
            has_icon: icon.is_some(),
            value: self.value(attribute)?,
        })
    }

    /// A flag of the YAML is just its name. A cell always reads as it is written.
    fn paragraph(&self, attribute: &Attribute, icons: &IndexMap<String, Stretch>) -> Option<Paragraph> {
        let (heading, words) = (titled(&attribute.heading), self.value(attribute)?);
        let is_cell = attribute.written[self.kind.index()].as_ref().is_some_and(|node| node.origin.is_cell());
        Some(match attribute.ty {
            // A keyword, which the card's text has already.
            Ty::BOOLEAN if is_cell && attribute.is_keyword => return None,
            Ty::BOOLEAN if !is_cell => Paragraph { heading, words: Phrase::new() },
            _ => Paragraph { heading: heading + ":", words: with_icons(&words, icons) },
        })
    }
}

fn as_written(node: &Node) -> String {
    node.origin.is_cell().then(|| node.written()).flatten().unwrap_or_else(|| node.to_string())
}

fn plain(words: &str, icons: &IndexMap<String, Stretch>) -> Paragraph {
    Paragraph { heading: String::new(), words: with_icons(words, icons) }
}

/// `Ruby pin` for `ruby-pin`. A heading that has capitals of its own stays as it is.
fn titled(name: &str) -> String {
    if name.contains(char::is_uppercase) {
        return name.into();
    }
    capitalised(&name.replace(['-', '_'], " "))
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn with_icons(text: &str, icons: &IndexMap<String, Stretch>) -> Phrase {
    let (mut phrase, mut done) = (Phrase::new(), 0);
    for (at, _) in text.match_indices(['{', '[']).filter(|_| !icons.is_empty()) {
        let inside = &text[at + 1..];
        let Some(end) = inside.find(['{', '[', '}', ']']).filter(|&end| inside[end..].starts_with(['}', ']'])) else {
            continue;
        };
        if let Some(icon) = icons.get(&inside[..end].to_lowercase()) {
            phrase.extend([Stretch::Words(text[done..at].into()), icon.clone()]);
            done = at + end + 2;
        }
    }
    phrase.push(Stretch::Words(text[done..].into()));
    phrase.retain(|stretch| !matches!(stretch, Stretch::Words(words) if words.is_empty()));
    phrase
}
