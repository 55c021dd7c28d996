//! The table of functions that scripts may call.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::body::Body;
use super::preconditions::Precondition;

use super::{Context, Operand, Role};
use crate::spec::{Spec, Ty, Value};
use crate::state::Fault;

/// What a function does, which decides where it may be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Depends on its arguments and the rules alone.
    Fixed,
    /// Reads the position.
    Pure,
    /// Changes the position, or uses chance.
    Effect,
    /// Adds to the legal moves, or narrows them.
    Offer,
    /// Ends the game, or tells of it.
    Report,
    /// Picks at random for a bot.
    Guess,
}

impl Mark {
    pub const fn is_allowed(self, role: Role) -> bool {
        match self {
            Self::Fixed => true,
            Self::Pure => !matches!(role, Role::Loading),
            Self::Effect => matches!(role, Role::Acting | Role::Imagining),
            Self::Offer => matches!(role, Role::Offering),
            Self::Report => matches!(role, Role::Acting | Role::Judging),
            Self::Guess => matches!(role, Role::Imagining),
        }
    }
}

/// The usage of each builtin that the first release had. Any other gives way: see `Builtin::is_newer`.
static FORMAT_1: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("format-1.txt").lines().collect());

/// What a builtin's quoted argument names, so that it can be checked and compiled at load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// A step or a question, with its arguments after it.
    Step,
    Question,
    /// A function that offers moves and takes no argument.
    Offering,
    /// A function of `g` alone that gives true or false.
    Test,
    /// A number for each member of the receiver.
    Gauge,
    /// An event, with what reacts to it and then its arguments.
    Event,
    /// A part under `history`.
    Part,
}

/// The builtins that the compiler knows, to rearrange them or to fuse them with their neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Me,
    /// `seat.ZONE`, which is the seat's number and a constant.
    OwnZone,
    /// `zone.cells`.
    CellsOf,
    /// `cell.occupied`; or with false, `cell.is_empty`.
    Occupied(bool),
    /// `cell.owner` and `cell.kind`.
    OwnerOn,
    KindOn,
    Not,
    Less,
    AtMost,
    More,
    AtLeast,
    Union,
    Common,
    Without,
    Contains,
    Meets,
    Count,
    IsEmpty,
    /// It gives some of an area's cells. Given a zone, it does what its namesake does for the zone's cells.
    Area,
    Offer,
    Only,
    Except,
    Choosing,
    Plus,
    /// Only people hear from it. Compiled code runs when nobody listens, so it leaves the call out.
    ForPeople,
}

/// When a builtin can neither fail nor take more than a few steps, so that its call can be moved or left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sure {
    Never,
    Always,
    /// Given a hand or a bag in first place.
    OfHeap,
    /// Given a zone with cells there.
    OfCells,
}

type Call = Box<dyn Fn(&mut Context, &[Value]) -> Result<i64, Fault> + Send + Sync>;
type Compile = Box<dyn Fn(Ty, Vec<Operand>) -> Option<Operand> + Send + Sync>;

pub struct Builtin {
    /// As rhai names it: `send`, `|`, `get$count`, `set$turn`, `index$get$`.
    pub name: String,
    /// As the manual shows it: `zone.send(kind, place)`. A name in capitals stands for one from the YAML.
    pub usage: &'static str,
    pub doc: &'static str,
    /// The manual's heading for it.
    pub topic: &'static str,
    pub mark: Mark,
    pub params: Vec<Ty>,
    pub result: Ty,
    /// rhai has it built in, and this builtin only mirrors that for type checks and compiled code.
    pub native: bool,
    /// The YAML section and name that gave rise to it.
    pub declared: Option<(&'static str, String)>,
    /// Format 1 did not have it, so it gives way to whatever a ruleset calls by its name.
    pub is_newer: bool,
    pub ends_game: bool,
    /// What its first word names.
    pub names: Option<Named>,
    pub op: Option<Op>,
    pub sure: Sure,
    /// It may run a function of the script.
    pub calls_back: bool,
    precondition: Option<Precondition>,
    call: Call,
    compile: Compile,
}

impl Builtin {
    /// `args` have the builtin's types.
    pub fn call(&self, context: &mut Context, args: &[Value]) -> Result<i64, Fault> {
        (self.call)(context, args)
    }

    pub fn compile(&self, args: Vec<Operand>) -> Option<Operand> {
        (self.compile)(self.result, args)
    }

    /// The name as a script writes it.
    pub fn word(&self) -> &str {
        self.name.strip_prefix("get$").or_else(|| self.name.strip_prefix("set$")).unwrap_or(&self.name)
    }

    /// The usage, with the ruleset's own name in it.
    pub fn spelt_usage(&self) -> String {
        self.usage.replace(rhai_name(self.usage).1, self.word())
    }

    /// Gives the types of a builtin whose Rust function works on bare bits.
    pub(super) fn typed(&mut self, params: &[Ty], result: Ty) -> &mut Self {
        (self.params, self.result) = (params.to_vec(), result);
        self
    }

    /// Why this call would fail in any position.
    pub fn check_precondition(&self, spec: &Spec, known: &[Option<i64>]) -> Result<(), Fault> {
        self.precondition.as_ref().map_or(Ok(()), |test| test(spec, known))
    }

    pub(super) fn needs(&mut self, precondition: Precondition) -> &mut Self {
        self.precondition = Some(precondition);
        self
    }

    pub(super) fn ending(&mut self) -> &mut Self {
        self.ends_game = true;
        self
    }

    pub(super) fn naming(&mut self, names: Named) -> &mut Self {
        self.names = Some(names);
        self.calls_back = matches!(names, Named::Offering | Named::Test | Named::Gauge);
        self
    }

    pub(super) fn calling_back(&mut self) -> &mut Self {
        self.calls_back = true;
        self
    }

    pub(super) fn op(&mut self, op: Op) -> &mut Self {
        self.op = Some(op);
        self
    }

    pub(super) fn sure(&mut self) -> &mut Self {
        self.sure_of(Sure::Always)
    }

    pub(super) fn sure_of(&mut self, sure: Sure) -> &mut Self {
        self.sure = sure;
        self
    }

    pub(super) fn native(&mut self) -> &mut Self {
        self.native = true;
        self
    }

    /// Compiles some calls to something cheaper that means the same. `shortcut` gives the others' arguments back.
    pub(super) fn shortcut(
        &mut self,
        shortcut: impl Fn(Ty, Vec<Operand>) -> Result<Operand, Vec<Operand>> + Send + Sync + 'static,
    ) -> &mut Self {
        let usual = std::mem::replace(&mut self.compile, Box::new(|_, _| None));
        self.compile = Box::new(move |ty, args| shortcut(ty, args).map_or_else(|args| usual(ty, args), Some));
        self
    }

    /// Why the builtin cannot be called here, if it cannot.
    pub fn refusal(&self, role: Role) -> Option<Fault> {
        let name = if self.name.starts_with("set$") {
            format!("setting `{}`", self.word())
        } else {
            format!("`{}`", self.word())
        };
        let here = match role {
            _ if self.mark.is_allowed(role) => return None,
            Role::Acting => "while a move is carried out",
            Role::Offering => "while moves are offered",
            Role::Judging => "while the outcome is judged",
            Role::Reading => "while a position is only read",
            Role::Imagining => "in `imagine`",
            Role::Loading => "before there is a game",
        };
        let (what, help) = match self.mark {
            Mark::Effect => ("changes the game", "move it into `setup`, an action's `on_` function or a `then` step"),
            Mark::Offer => ("shapes the legal moves", "move it into `moves`, or into a question put with `g.ask`"),
            Mark::Report => ("reports on the game", "move it into `outcome` or an action's `on_` function"),
            Mark::Guess => {
                ("guesses for a bot", "outside `imagine`, chance comes from a shuffled zone, a die or a lot")
            }
            Mark::Pure | Mark::Fixed => {
                ("reads the position", "constants and `captures` can use only kinds and options")
            }
        };
        Some(Fault::new(format!("{name} {what}, which cannot be done {here}")).help(help))
    }
}

#[derive(Default)]
pub struct Vocabulary {
    pub builtins: Vec<Builtin>,
    by_name: HashMap<String, Vec<usize>>,
    topic: &'static str,
    declared: Option<(&'static str, String)>,
}

impl Vocabulary {
    /// The builtins of a name, with their indices.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Builtin)> + Clone + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&index| (index, &self.builtins[index]))
    }

    pub(super) fn topic(&mut self, topic: &'static str) {
        (self.topic, self.declared) = (topic, None);
    }

    /// The builtins that follow are called `name`, whatever their usage says.
    pub(super) fn declare(&mut self, section: &'static str, name: &str) {
        self.declared = Some((section, name.into()));
    }

    /// Adds builtins that, given a zone in first place, need it to have cells.
    pub(super) fn on_cells(&mut self, add: impl FnOnce(&mut Self)) {
        let first = self.builtins.len();
        add(self);
        for builtin in self.builtins[first..].iter_mut().filter(|it| it.params[0] == Ty::ZONE) {
            builtin.needs(super::preconditions::has_cells());
        }
    }

    pub(super) fn add<S, F: Body<S>>(
        &mut self,
        mark: Mark,
        usage: &'static str,
        doc: &'static str,
        body: F,
    ) -> &mut Builtin {
        let compiled = body.clone();
        let call = Box::new(move |context: &mut Context, args: &[Value]| body.call(context, args));
        let compile = Box::new(move |ty, args| compiled.clone().compile(ty, args));
        self.push(mark, (usage, doc), (F::params(), F::result()), call, compile)
    }

    fn push(
        &mut self,
        mark: Mark,
        (usage, doc): (&'static str, &'static str),
        (params, result): (Vec<Ty>, Ty),
        call: Call,
        compile: Compile,
    ) -> &mut Builtin {
        let (prefix, word) = rhai_name(usage);
        let word = self.declared.as_ref().map_or(word.into(), |(_, name)| crate::spec::identifier(name));
        let (name, topic, declared) = (format!("{prefix}{word}"), self.topic, self.declared.clone());
        let is_newer = !FORMAT_1.contains(usage);
        self.by_name.entry(name.clone()).or_default().push(self.builtins.len());
        self.builtins.push_mut(Builtin {
            name,
            usage,
            doc,
            topic,
            mark,
            params,
            result,
            native: false,
            declared,
            is_newer,
            ends_game: false,
            names: None,
            op: None,
            sure: Sure::Never,
            calls_back: false,
            precondition: None,
            call,
            compile,
        })
    }
}

/// rhai's prefix and name for a usage.
fn rhai_name(usage: &str) -> (&'static str, &str) {
    let member = |text| str::rsplit(text, '.').next().unwrap_or_default();
    match (usage.split_once('('), usage.split(' ').collect::<Vec<_>>().as_slice()) {
        (Some((call, _)), _) => ("", member(call)),
        (_, [target, "=", _]) if target.ends_with(']') => ("", "index$set$"),
        (_, [target, "=", _]) => ("set$", member(target)),
        (_, [_, operator, _]) => ("", operator),
        _ if usage.ends_with(']') => ("", "index$get$"),
        _ if usage.contains('.') => ("get$", member(usage)),
        _ => ("", usage.get(..1).unwrap_or_default()),
    }
}

/// Adds builtins, each written as `Mark "usage", "doc", function;`, with any `=> method()` for the new builtin.
macro_rules! builtins {
    ($table:expr; $($mark:ident $usage:literal, $doc:literal, $body:expr $(=> $method:ident($($arg:expr),*))*;)*) => {
        $($table.add(super::Mark::$mark, $usage, $doc, $body)$(.$method($($arg),*))*;)*
    };
}
pub(super) use builtins;
