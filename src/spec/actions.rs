//! The `actions`, `dice` and `lots` sections.

use super::reader::{self, Reader};
use super::yaml::{Entry, Node};
use super::{Atom, Domain, Ty};
use crate::diagnostic::{Cause, Diagnostic, limits};

#[derive(Clone, Debug)]
pub struct ActionSpec {
    pub name: String,
    /// The name as the YAML spells it, for scripts.
    pub written: String,
    pub args: Vec<ArgSpec>,
    /// How many of `args` must be given.
    pub required: usize,
    pub secret: bool,
    pub help: String,
}

#[derive(Clone, Debug)]
pub struct ArgSpec {
    pub name: String,
    pub atom: Atom,
    pub domain: Domain,
}

impl ActionSpec {
    /// `place KIND CELL`, `buy KIND [KIND]`
    pub fn usage(&self) -> String {
        let args = self.args.iter().enumerate().map(|(index, arg)| match arg.name.to_uppercase() {
            name if index < self.required => name,
            name => format!("[{name}]"),
        });
        std::iter::once(self.name.clone()).chain(args).collect::<Vec<_>>().join(" ")
    }

    /// The type that the action's handler gets for an argument.
    pub fn arg_type(&self, index: usize) -> Ty {
        if index < self.required { Ty::One(self.args[index].atom) } else { Ty::Optional(self.args[index].atom) }
    }
}

/// A die or a lot.
#[derive(Clone, Debug)]
pub struct LotSpec {
    pub name: String,
    pub atom: Atom,
    /// Equally likely. A lot of seats draws only those that are still in the game.
    pub faces: Vec<i64>,
}

impl Reader {
    pub fn actions(&mut self, tree: &Node) -> Result<(), Diagnostic> {
        if tree.section("actions").next().is_none() {
            let help = "add what players may type, as in `actions: { place: { args: [cell] } }`";
            return Err(tree.error("this game has no actions").help(help));
        }
        for (name, _) in tree.section("actions") {
            self.spec.words.intern(name);
        }
        self.each(tree, "actions", Self::action);
        Ok(())
    }

    fn action(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let node = &entry.node;
        let mut action = ActionSpec {
            name: name.to_lowercase(),
            written: name.into(),
            args: Vec::new(),
            required: 0,
            secret: node.is_on("secret"),
            help: node.text().or_else(|| node.text_of("help")).unwrap_or_default(),
        };
        for item in node.get("args").map_or(&[][..], Node::items) {
            let (arg, optional) = self.argument(item)?;
            if action.args.len() == limits::ACTION_ARGS {
                let help = "split it into two moves, asking for the second with `g.ask`";
                return Err(item
                    .error(format!("an action takes at most {} arguments", limits::ACTION_ARGS))
                    .because(Cause::Limit)
                    .help(help));
            }
            if !optional && action.required < action.args.len() {
                return Err(item
                    .error("a required argument follows an optional one")
                    .help("put the optional ones last"));
            }
            action.required += usize::from(!optional);
            action.args.push(arg);
        }
        self.spec.actions.push(action);
        Ok(())
    }

    fn argument(&mut self, item: &Node) -> Result<(ArgSpec, bool), Diagnostic> {
        let (name, node) = item.entries().next().map_or((None, item), |(name, entry)| (Some(name), &entry.node));
        let (node, is_optional) = node.get("optional").map_or((node, name == Some("optional")), |list| (list, true));
        let name = name.filter(|name| *name != "optional");
        let (atom, domain, optional) = match Ty::parse(&node.to_string().to_lowercase()) {
            _ if node.is_list() => {
                let items = reader::expanded(node, limits::LIST_ITEMS)?;
                let atom = if items.iter().all(|item| item.number().is_some()) { Atom::Number } else { Atom::Word };
                (atom, Domain::Listed(self.typable(atom, &items)?), is_optional)
            }
            Some(Ty::One(atom)) if atom.member().is_none() => (atom, Domain::Open, is_optional),
            Some(Ty::Optional(atom)) => (atom, Domain::Open, true),
            _ => {
                let fault = node.error(format!("`{node}` is not a type of argument"));
                let fault = fault.note("a card or a piece is a `kind`; to name an argument, write `NAME: TYPE`");
                return Err(fault.suggest(&node.to_string(), Atom::PLAIN.map(Atom::name)));
            }
        };
        Ok((ArgSpec { name: name.unwrap_or(atom.name()).into(), atom, domain }, optional))
    }

    /// Values that people will type or write down.
    fn typable(&mut self, atom: Atom, items: &[Node]) -> Result<Vec<i64>, Diagnostic> {
        let read = |item: &Node| {
            reader::check_name(&item.to_string(), &item.origin)?;
            self.single(atom, item)
        };
        items.iter().map(read).collect()
    }

    pub fn die(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let faces = if entry.node.is_list() {
            self.typable(Atom::Number, entry.node.items())?
        } else {
            (1..=reader::count(&entry.node, "a die's number of sides", 1..=limits::LIST_ITEMS)? as i64).collect()
        };
        self.add_lot(name, entry, Atom::Number, faces)
    }

    pub fn lot(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        if entry.node.text().is_some() {
            return self.add_lot(name, entry, Atom::Seat, (0..self.spec.seats.len() as i64).collect());
        }
        let faces = self.typable(Atom::Word, entry.node.items())?;
        self.add_lot(name, entry, Atom::Word, faces)
    }

    fn add_lot(&mut self, name: &str, entry: &Entry, atom: Atom, faces: Vec<i64>) -> Result<(), Diagnostic> {
        if faces.is_empty() || faces.len() > limits::LIST_ITEMS {
            let help = format!("list from 1 to {} outcomes", limits::LIST_ITEMS);
            let cause = if faces.is_empty() { Cause::Invalid } else { Cause::Limit };
            return Err(entry.key.error(format!("`{name}` has {} outcomes", faces.len())).because(cause).help(help));
        }
        self.spec.lots.push(LotSpec { name: name.to_lowercase(), atom, faces });
        Ok(())
    }
}
