//! The `actions`, `dice` and `lots` sections.

use std::ops::RangeInclusive;

use super::reader::{self, Reader};
use super::yaml::{Entry, Node};
use super::{Atom, Domain, Ty, Word, identifier};
use crate::diagnostic::{Cause, Diagnostic, limits};

#[derive(Clone, Debug)]
pub struct ActionSpec {
    pub name: String,
    /// The name as the YAML spells it, for scripts.
    pub written: String,
    pub args: Vec<ArgSpec>,
    /// How many of `args` must be given.
    pub required: usize,
    /// Where a choice of several starts. The arguments from there on are in no order, and are one list to the script.
    pub choice: Option<usize>,
    /// How many arguments of the question that it answers its function takes.
    pub extra: usize,
    /// The script functions that spell it as is customary, and mark what it leads to.
    pub notation: Option<Word>,
    pub mark: Option<Word>,
    pub secret: bool,
    /// It is meant to pass on something hidden.
    pub reveals: bool,
    pub help: String,
}

#[derive(Clone, Debug)]
pub struct ArgSpec {
    pub name: String,
    pub atom: Atom,
    pub domain: Domain,
    /// A cell is spelt with its seat or zone, where others have its name.
    pub is_qualified: bool,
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

    /// The usual names and the types of what its function takes, after `g` and before a question's arguments.
    pub fn params(&self) -> impl Iterator<Item = (String, Ty)> {
        let single = self.args.iter().enumerate().take(self.choice.unwrap_or(usize::MAX));
        let chosen =
            self.choice.map(|first| &self.args[first]).map(|arg| (format!("{}s", arg.name), Ty::List(arg.atom)));
        single
            .map(|(at, arg)| (arg.name.clone(), self.arg_type(at)))
            .chain(chosen)
            .map(|(name, ty)| (identifier(&name), ty))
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

impl LotSpec {
    /// It has no faces of its own, and picks from what the script gives it.
    pub fn is_open(&self) -> bool {
        self.faces.is_empty()
    }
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
            choice: None,
            extra: 0,
            notation: node.text_of("notation").map(|name| self.spec.words.intern(&identifier(&name))),
            mark: node.text_of("mark").map(|name| self.spec.words.intern(&identifier(&name))),
            secret: node.is_on("secret"),
            reveals: node.is_on("reveals"),
            help: node.text().or_else(|| node.text_of("help")).unwrap_or_default(),
        };
        for item in node.get("args").map_or(&[][..], Node::items) {
            let (arg, counts, is_choice) = self.argument(item)?;
            let optional = *counts.start() == 0;
            if action.choice.is_some() {
                return Err(item.error("nothing can follow a choice of several").help("put the choice last"));
            }
            if is_choice && action.required < action.args.len() {
                return Err(item.error("a choice cannot follow an optional argument").help("make two actions of it"));
            }
            if action.args.len().saturating_add(*counts.end()) > limits::ACTION_ARGS {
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
            action.choice = is_choice.then_some(action.args.len());
            action.required += counts.start();
            action.args.extend(std::iter::repeat_n(arg, *counts.end()));
        }
        if let Some(mark) = node.get("mark").filter(|_| action.notation.is_none()) {
            return Err(mark
                .error("a mark follows a customary spelling, and this action has none")
                .help("add `notation`"));
        }
        self.spec.actions.push(action);
        Ok(())
    }

    /// Also gives how often it may be given, and whether that is as a choice of several.
    fn argument(&mut self, item: &Node) -> Result<(ArgSpec, RangeInclusive<usize>, bool), Diagnostic> {
        let (name, node) = item.entries().next().map_or((None, item), |(name, entry)| (Some(name), &entry.node));
        let (node, is_optional) = node.get("optional").map_or((node, name == Some("optional")), |list| (list, true));
        let name = name.filter(|name| *name != "optional");
        let text = node.to_string().to_lowercase();
        let (is_qualified, text) = (text.contains("any cell"), text.replace("any cell", "cell"));
        let choice = choice(&text);
        let ty = choice.as_ref().map_or(Ty::parse(&text), |(_, atom)| Some(Ty::One(*atom)));
        let (atom, domain, optional) = match ty.filter(|ty| ty.item() != Some(Atom::Piece)) {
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
                return Err(
                    fault.suggest(&node.to_string(), Atom::PLAIN.into_iter().chain([Atom::Target]).map(Atom::name))
                );
            }
        };
        let arg = ArgSpec { name: name.unwrap_or(atom.name()).into(), atom, domain, is_qualified };
        Ok(choice.map_or((arg.clone(), usize::from(!optional)..=1, false), |(counts, _)| (arg, counts, true)))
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
        let sort = entry.node.text().and_then(|text| Ty::parse(&format!("list of {}", text.to_lowercase()))?.item());
        if let Some(atom) = sort.filter(|&atom| atom != Atom::Seat) {
            self.spec.lots.push(LotSpec { name: name.to_lowercase(), atom, faces: Vec::new() });
            return Ok(());
        }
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

/// `2 kinds`, `up to 3 kinds`, `1 to 3 kinds` or `1..3 kinds`.
fn choice(text: &str) -> Option<(RangeInclusive<usize>, Atom)> {
    let (counts, name) = text.rsplit_once(' ')?;
    let atom = Ty::parse(&format!("list of {name}"))?.item()?;
    let counts = counts.replace("up to ", "0..").replace(" to ", "..");
    let (least, most) = counts.split_once("..").unwrap_or((&counts, &counts));
    Some((least.trim().parse().ok()?..=most.trim().parse().ok().filter(|&most| most > 0)?, atom))
        .filter(|it| !it.0.is_empty())
}
