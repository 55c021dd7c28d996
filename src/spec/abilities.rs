//! The keys `events` and `abilities`, and the effects that kinds have in their data.

use super::kinds::Traits;
use super::reader::Reader;
use super::yaml::{Node, Origin};
use super::{Atom, Kind, Spec, Value, Word, identifier};
use crate::diagnostic::{Diagnostic, limits};

/// How pieces follow each other: in a loop, and when several react at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PieceOrder {
    /// By controller, round the table from the seat whose turn it is, and then by cell.
    #[default]
    ActiveFirst,
    ActiveLast,
    Cells,
}

#[derive(Clone, Debug, Default)]
pub struct Abilities {
    pub events: Vec<Word>,
    /// The last to trigger is carried out first.
    pub is_stack: bool,
    pub order: PieceOrder,
    /// The script function that runs before and after each ability.
    pub check: Option<Word>,
    /// By event and then kind: see [`Spec::ability`].
    pub effects: Vec<Vec<Effect>>,
}

/// One call that an ability makes.
#[derive(Clone, Debug)]
pub struct Effect {
    pub function: Word,
    pub params: Vec<Value>,
    /// How many of the event's arguments the function takes after those.
    pub takes: usize,
    /// None for a kind's own function.
    pub origin: Option<Origin>,
}

/// What one kind does at one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ability(u32);

impl Spec {
    #[inline]
    pub fn event(&self, name: Word) -> Option<usize> {
        self.abilities.events.iter().position(|&event| event == name)
    }

    /// None if the kind does not react.
    #[inline]
    pub fn ability(&self, event: usize, kind: Kind) -> Option<Ability> {
        let index = event * self.kinds.len() + kind.index();
        (!self.abilities.effects[index].is_empty()).then_some(Ability(index as u32))
    }

    pub fn all_abilities(&self) -> impl Iterator<Item = Ability> {
        let events = 0..self.abilities.events.len();
        events.flat_map(move |event| self.kind_ids().filter_map(move |kind| self.ability(event, kind)))
    }
}

impl Ability {
    #[inline]
    pub fn effects(self, spec: &Spec) -> &[Effect] {
        &spec.abilities.effects[self.0 as usize]
    }

    pub fn kind(self, spec: &Spec) -> Kind {
        Kind::at(self.0 as usize % spec.kinds.len())
    }

    pub fn event(self, spec: &Spec) -> Word {
        spec.abilities.events[self.0 as usize / spec.kinds.len()]
    }
}

impl Reader {
    pub fn abilities(&mut self, tree: &Node, traits: &Traits) -> Result<(), Diagnostic> {
        self.each(tree, "events", |reader, name, entry| {
            reader.need_identity(&entry.node)?;
            let word = reader.spec.words.intern(name);
            reader.spec.abilities.events.push(word);
            for keys in traits.values() {
                let effects = keys.get(name).map_or(Ok(Vec::new()), |node| reader.effects(node));
                let effects = effects.map_err(|fault| reader.faults.add(fault)).unwrap_or_default();
                reader.spec.abilities.effects.push(effects);
            }
            Ok(())
        });
        let Some(node) = tree.get("abilities") else { return Ok(()) };
        self.need_identity(node)?;
        let (word, abilities) = (|key| node.text_of(key).unwrap_or_default().to_lowercase(), &mut self.spec.abilities);
        abilities.is_stack = word("queue") == "stack";
        abilities.order = match word("order").as_str() {
            "active_last" => PieceOrder::ActiveLast,
            "cells" => PieceOrder::Cells,
            _ => PieceOrder::ActiveFirst,
        };
        abilities.check = node.text_of("check").map(|name| self.spec.words.intern(&identifier(&name)));
        Ok(())
    }

    /// `deal 2`, `discard then draw 1`, or a list of such.
    fn effects(&mut self, node: &Node) -> Result<Vec<Effect>, Diagnostic> {
        let mut effects = Vec::new();
        for item in node.items() {
            let text = item.text().ok_or_else(|| item.error("an effect is a few words, such as `draw 2`"))?;
            let text = text.replace([',', ';'], " then ");
            let words: Vec<&str> = text.split_whitespace().collect();
            for (name, params) in words.split(|it| it.eq_ignore_ascii_case("then")).filter_map(<[_]>::split_first) {
                if params.len() > limits::EFFECT_PARAMS || effects.len() >= limits::EFFECTS {
                    let (effects, params) = (limits::EFFECTS, limits::EFFECT_PARAMS);
                    let message = format!("an ability is limited to {effects} effects, of {params} parameters each");
                    let help = "an effect is the name of a function, and its numbers or words, as in `draw 2`";
                    return Err(Diagnostic::past_limit(message).at(item.origin.place()).help(help));
                }
                if let Some(option) = params.iter().find_map(|it| it.strip_prefix('$')) {
                    let help = format!("read `{option}` in the effect's function");
                    return Err(item.error("an effect's parameters cannot be options").help(help));
                }
                let params = params.iter().map(|text| self.parameter(text)).collect();
                let function = self.spec.words.intern(&identifier(&name.to_lowercase()));
                effects.push(Effect { function, params, takes: 0, origin: Some(item.origin.clone()) });
            }
        }
        Ok(effects)
    }

    fn parameter(&mut self, text: &str) -> Value {
        let read = |atom| Some(Value::one(atom, self.spec.read(atom, text).ok()?));
        let named = [Atom::Number, Atom::Kind, Atom::Seat].into_iter().find_map(read);
        named.unwrap_or_else(|| Value::one(Atom::Word, self.spec.words.intern(text).0.into()))
    }
}
