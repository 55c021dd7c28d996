//! Typed declarations: `vars`, `piece_state` and `attributes` share one form.

use super::reader::{self, Reader};
use super::yaml::{Entry, Node, Yaml};
use super::{Atom, Domain, NONE, Seat, SeenBy, Spec, Ty};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};

#[derive(Clone, Debug)]
pub struct VarSpec {
    pub name: String,
    pub ty: Ty,
    /// One value, or the items of a list or set.
    pub start: Vec<i64>,
    pub domain: Domain,
    pub per_seat: bool,
    pub seen_by: SeenBy,
    pub label: String,
    pub show: bool,
    pub help: String,
    offset: usize,
    size: usize,
    copies: usize,
}

impl VarSpec {
    /// Where a position keeps the var: a value, a set's words, or a list's length and items.
    #[inline]
    pub fn slots(&self, seat: Option<Seat>) -> std::ops::Range<usize> {
        let start = self.offset + seat.map_or(0, Seat::index) * self.size;
        start..start + self.size
    }

    pub fn end(&self) -> usize {
        self.offset + self.copies * self.size
    }

    /// Each seat, or just `None` for a shared var.
    pub fn holders(&self) -> impl Iterator<Item = Option<Seat>> + use<> {
        let per_seat = self.per_seat;
        (0..self.copies).map(move |index| per_seat.then(|| Seat::at(index)))
    }
}

/// One field of a piece's state. Unless pieces are told apart, all share a byte, as digits of a mixed-radix number.
#[derive(Clone, Debug)]
pub struct StateSpec {
    pub name: String,
    pub ty: Ty,
    pub atom: Atom,
    pub domain: Domain,
    pub start: i64,
    pub label: String,
    pub show: bool,
    pub help: String,
    /// What each digit stands for, with the start first.
    digits: Vec<i64>,
    stride: usize,
}

impl StateSpec {
    fn digit(&self, state: u8) -> usize {
        usize::from(state) / self.stride % self.digits.len()
    }

    /// The values that it may have, with the start first; of an endless range, the first few.
    pub fn first_values(&self) -> Vec<i64> {
        let allowed = match &self.domain {
            Domain::Listed(values) => values.clone(),
            domain => (self.start..).take(256).filter(|&value| domain.allows(value)).collect(),
        };
        if self.digits.len() > 1 { self.digits.clone() } else { allowed }
    }

    pub fn unpack(&self, state: u8) -> i64 {
        self.digits[self.digit(state)]
    }

    pub fn pack(&self, state: u8, value: i64) -> Option<u8> {
        let digit = self.digits.iter().position(|&allowed| allowed == value)?;
        u8::try_from(usize::from(state) - self.digit(state) * self.stride + digit * self.stride).ok()
    }

    #[inline]
    pub fn allows(&self, value: i64) -> bool {
        value == NONE || self.domain.allows(value)
    }
}

pub(super) struct Declared {
    pub ty: Ty,
    pub start: Vec<i64>,
    pub domain: Domain,
}

impl Spec {
    /// "a number from 0 to 3", "red or green"
    pub fn describe_domain(&self, atom: Atom, domain: &Domain) -> String {
        match domain {
            Domain::Open => Ty::One(atom).described(),
            Domain::Between(low, i64::MAX) => format!("a number from {low} up"),
            Domain::Between(low, high) if *low == -i64::MAX => format!("a number up to {high}"),
            Domain::Between(low, high) => format!("a number from {low} to {high}"),
            Domain::Listed(values) => prose::either(values.iter().map(|&value| self.spell(atom, value))),
        }
    }
}

impl Reader {
    pub fn var(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let Declared { ty, start, domain } = self.declared(name, entry)?;
        let node = &entry.node;
        let per_seat = node.is_on("per_seat");
        let seen_by = SeenBy::read(node).unwrap_or(SeenBy::All);
        let fault = |message: &str, help: &str| Err(entry.key.error(format!("`{name}` {message}")).help(help));
        if !per_seat && matches!(seen_by, SeenBy::Owner | SeenBy::Others) {
            return fault("is shared, so it has no owner", "add `per_seat: true`, or write `seen_by: nobody`");
        }
        let bounded = !matches!(domain, Domain::Open) && domain_size(&domain).is_some();
        match (ty, ty.item()) {
            (_, Some(Atom::Piece)) if seen_by != SeenBy::All => {
                return fault("holds a piece, which cannot be secret", "keep its cell instead");
            }
            (_, Some(Atom::Piece)) => _ = self.need_identity(node)?,
            _ if seen_by == SeenBy::All => {}
            (Ty::One(atom), _) if atom.member().is_some() => {
                return fault("is a set, which cannot be secret", "use a list, or pieces in a hidden zone");
            }
            (_, Some(Atom::Number | Atom::Word)) if !bounded => {
                return fault("is secret, so bots must know what it could be", "add `values`, or `min` and `max`");
            }
            _ => {}
        }
        let size = match ty {
            Ty::List(_) => 1 + limits::VAR_ITEMS,
            Ty::One(atom) if atom.member().is_some() => self.spec.width(atom),
            _ => 1,
        };
        if matches!(ty, Ty::List(_)) && start.len() > limits::VAR_ITEMS {
            let fault = entry
                .key
                .error(format!("`{name}` holds more than the limit of {} items", limits::VAR_ITEMS))
                .because(Cause::Limit);
            return Err(fault.help("shorten `start`"));
        }
        self.spec.vars.push(VarSpec {
            name: name.into(),
            ty,
            start,
            domain,
            per_seat,
            seen_by,
            label: node.prose_of("label").unwrap_or_else(|| name.replace('_', " ")),
            show: node.get("show").and_then(Node::flag).unwrap_or(true),
            help: node.text_of("help").unwrap_or_default(),
            offset: self.spec.vars.last().map_or(0, VarSpec::end),
            size,
            copies: if per_seat { self.spec.seats.len() } else { 1 },
        });
        Ok(())
    }

    pub fn piece_state(&mut self, name: &str, entry: &Entry) -> Result<(), Diagnostic> {
        let Declared { ty, start, domain } = self.declared(name, entry)?;
        let (node, Some(atom), &[start]) = (&entry.node, ty.item().filter(|_| !ty.is_collection()), &start[..]) else {
            let help = "a piece's state is single values; attach pieces to it, or give it several";
            return Err(entry.key.error(format!("`{name}` cannot be {}", ty.described())).help(help));
        };
        if atom == Atom::Piece {
            return Err(entry
                .key
                .error(format!("`{name}` cannot hold a piece"))
                .help("attach that piece, or keep it in a var"));
        }
        let mut digits = match (ty, &domain) {
            (Ty::BOOLEAN, _) => vec![0, 1],
            (Ty::One(_), Domain::Listed(values)) => values.clone(),
            (Ty::NUMBER, Domain::Between(low, high)) => (*low..=*high).take(limits::PIECE_STATES + 1).collect(),
            _ => Vec::new(),
        };
        digits.sort_by_key(|&value| value != start);
        let stride = self.spec.states.iter().fold(1, |stride: usize, state| stride.saturating_mul(state.digits.len()));
        if !(1..=limits::PIECE_STATES).contains(&stride.saturating_mul(digits.len())) {
            self.need_identity(node)?;
        }
        self.spec.states.push(StateSpec {
            name: name.into(),
            ty,
            atom,
            domain,
            start,
            label: node.prose_of("label").unwrap_or_else(|| name.into()),
            show: node.get("show").and_then(Node::flag).unwrap_or(true),
            help: node.text_of("help").unwrap_or_default(),
            digits,
            stride,
        });
        Ok(())
    }

    /// Reads a start value, a type, a list of the values allowed, or a map with those keys.
    pub fn declared(&mut self, name: &str, entry: &Entry) -> Result<Declared, Diagnostic> {
        let node = &entry.node;
        let spelt = |node: &Node| Ty::parse(&node.to_string().to_lowercase());
        let (written, start, values) = match &node.value {
            Yaml::Map(_) => (node.get("type"), node.get("start"), node.get("values")),
            Yaml::List(_) => (None, None, Some(node)),
            Yaml::Text(text)
                if spelt(node).and_then(Ty::item).is_some_and(|it| !Atom::NEWER.contains(&it))
                    || text.starts_with("optional ")
                    || text.starts_with("list of") =>
            {
                (Some(node), None, None)
            }
            _ => (None, Some(node).filter(|node| !node.is_null()), None),
        };
        let values = values.map(|list| reader::expanded(list, limits::LIST_ITEMS)).transpose()?.unwrap_or_default();
        let (min, max) = (node.get("min").and_then(Node::number), node.get("max").and_then(Node::number));
        let examples: Vec<&Node> = start.iter().flat_map(|start| start.items()).chain(&values).collect();
        let ty = match written {
            Some(node) => spelt(node).ok_or_else(|| {
                node.error(format!("there is no type `{node}`"))
                    .lacking(&node.to_string())
                    .suggest(&node.to_string(), Ty::spellings())
            })?,
            None if examples.is_empty() && min.or(max).is_none() => {
                let help = format!("give a start value, as in `{name}: 0`, or a type, as in `{name}: optional seat`");
                return Err(entry.key.error(format!("`{name}` does not say what it holds")).help(help));
            }
            None if start.is_some_and(Node::is_list) => Ty::List(self.atom_of(&examples)),
            None => Ty::One(self.atom_of(&examples)),
        };
        let atom = ty.item().unwrap_or(Atom::Number);
        let domain = if !values.is_empty() {
            Domain::Listed(values.iter().map(|value| self.single(atom, value)).collect::<Result<_, _>>()?)
        } else if min.or(max).is_none() {
            Domain::Open
        } else if atom != Atom::Number || min.zip(max).is_some_and(|(min, max)| min > max) {
            let help = "they bound a number, and `min` is the lower";
            return Err(entry.key.error(format!("`min` and `max` do not fit `{name}`")).help(help));
        } else {
            Domain::Between(min.unwrap_or(-i64::MAX), max.unwrap_or(i64::MAX))
        };
        let start = match (start, ty, &domain) {
            (Some(node), ..) => self.datum(name, ty, &domain, node)?,
            _ if ty.is_collection() => Vec::new(),
            (_, Ty::Optional(_), _) => vec![NONE],
            (.., Domain::Listed(values)) => vec![values[0]],
            (.., Domain::Between(low, high)) => vec![0.clamp(*low, *high)],
            (_, Ty::NUMBER | Ty::BOOLEAN, _) => vec![0],
            (_, Ty::WORD, _) => vec![self.spec.words.intern("").0.into()],
            _ => {
                let help = format!("give it a `start`, or make it `optional {ty}` to start as none");
                return Err(entry.key.error(format!("`{name}` has no {ty} to start with")).help(help));
            }
        };
        Ok(Declared { ty, start, domain })
    }

    fn atom_of(&self, examples: &[&Node]) -> Atom {
        let fits = |atom| examples.iter().all(|node| self.spec.read(atom, &node.to_string()).is_ok());
        if examples.iter().all(|node| node.number().is_some()) {
            return Atom::Number;
        }
        [Atom::Boolean, Atom::Seat, Atom::Kind].into_iter().find(|&atom| fits(atom)).unwrap_or(Atom::Word)
    }

    /// A value of a declared type: one number, or the items of a list or set.
    pub fn datum(&mut self, name: &str, ty: Ty, domain: &Domain, node: &Node) -> Result<Vec<i64>, Diagnostic> {
        let atom = ty.item().unwrap_or(Atom::Number);
        if matches!(ty, Ty::Optional(_)) && atom != Atom::Word && node.to_string() == "none" {
            return Ok(vec![NONE]);
        }
        let units = if node.is_map() && matches!(ty, Ty::List(_)) { Some(units(node)?) } else { None };
        let items = if let Some(units) = &units {
            units
        } else if ty.is_collection() {
            node.items()
        } else {
            std::slice::from_ref(node)
        };
        if items.len() > limits::LIST_ITEMS {
            return Err(node
                .error(format!("this list is longer than the limit of {}", limits::LIST_ITEMS))
                .because(Cause::Limit));
        }
        let read = |item: &Node| match self.single(atom, item)? {
            value if domain.allows(value) => Ok(value),
            _ => self.in_any_case(atom, domain, item).ok_or_else(|| {
                let help = format!("write {}", self.spec.describe_domain(atom, domain));
                item.error(format!("`{name}` cannot be `{item}`")).help(help)
            }),
        };
        items.iter().map(read).collect()
    }

    /// A sheet says `Spell` for the word `spell`.
    fn in_any_case(&self, atom: Atom, domain: &Domain, item: &Node) -> Option<i64> {
        let Domain::Listed(values) = domain else { return None };
        let plain = |word: String| word.to_lowercase().replace(' ', "-");
        values
            .iter()
            .copied()
            .find(|&it| item.origin.is_cell() && plain(self.spec.spell(atom, it)) == plain(item.to_string()))
    }
}

/// `{ red: 2, blue: 1 }` as `[red, red, blue]`.
fn units(amounts: &Node) -> Result<Vec<Node>, Diagnostic> {
    let mut units = Vec::new();
    for (name, Entry { key, node }) in amounts.entries().filter(|(_, entry)| !entry.node.is_null()) {
        let count = reader::count(node, "an amount", 0..=limits::LIST_ITEMS - units.len())?;
        units.extend(std::iter::repeat_n(Node { origin: key.clone(), ..node.with(Yaml::Text(name.into())) }, count));
    }
    Ok(units)
}

/// How many values a bounded domain allows, if they can be drawn from.
fn domain_size(domain: &Domain) -> Option<u32> {
    match domain {
        Domain::Open => None,
        Domain::Between(low, high) => u32::try_from(high.checked_sub(*low)?.checked_add(1)?).ok(),
        Domain::Listed(values) => u32::try_from(values.len()).ok(),
    }
}
