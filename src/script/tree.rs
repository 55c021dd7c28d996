//! The typed tree: a script function for one list of argument types.

use std::hash::{Hash, Hasher};

use rhai::Position;

use crate::diagnostic::Diagnostic;
use crate::spec::{Action, NONE, Ty, Word, Zone};
use crate::vocabulary::{Coercion, Hook};

#[derive(Clone, Debug)]
pub struct Term {
    pub ty: Ty,
    pub expr: Expr,
    pub impact: Impact,
    pub note: Note,
    /// Where it is written, if it is a whole statement.
    pub at: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Constant(i64),
    Local(usize),
    Store(usize, Box<Term>),
    Builtin(usize, Vec<Term>),
    Convert(Coercion, Box<Term>),
    /// Calls an [`Instance`].
    Call(usize, Vec<Term>),
    /// Calls one that is still running, so many calls further out.
    Recur(usize, usize, Vec<Term>),
    /// True if the two are equal, or with `false`, if they differ.
    Equal(bool, Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    Coalesce(Box<[Term; 2]>),
    /// The first part gives a number, which says which of the others runs, counting from 0.
    Cases(Vec<Term>),
    Block(Vec<Term>),
    List(Vec<Term>),
    While {
        condition: Box<Term>,
        body: Box<Term>,
        steps: i64,
    },
    For {
        item: usize,
        counter: Option<usize>,
        over: Box<Term>,
        body: Box<Term>,
        steps: i64,
    },
    Break,
    Continue,
    Return(Box<Term>),
    /// Hands the move to rhai.
    Bail,
    /// Worked out when first needed, and kept in this variable and the next until the first is set to none.
    Kept(usize, Box<Term>),
    /// Depends on these few values alone, so each result is kept for good.
    Table(Vec<Input>, Box<Term>),
    /// Stands for so many offers that would have been narrowed to nothing.
    Unmade(Box<Term>),
    /// Stands for so many steps that were saved.
    Charge(i64),
}

/// One side of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    /// None for `g.me`.
    pub variable: Option<usize>,
    /// The table holds `count` values, from this one up.
    pub least: i64,
    pub count: usize,
}

/// Terms are equal if they do the same, wherever they are written.
impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        (self.ty, &self.expr) == (other.ty, &other.expr)
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.ty, &self.expr).hash(hasher);
    }
}

impl Default for Term {
    fn default() -> Self {
        Self::never()
    }
}

/// The terms that an expression is made of, in the order in which they first run, as two slices.
macro_rules! parts {
    ($expr:expr, $one:path, $($reference:tt)+) => {
        match $expr {
            Expr::Constant(_) | Expr::Local(_) | Expr::Break | Expr::Continue | Expr::Bail
            | Expr::Charge(_) => Default::default(),
            Expr::Store(_, one)
            | Expr::Convert(_, one)
            | Expr::Return(one)
            | Expr::Kept(_, one)
            | Expr::Table(_, one)
            | Expr::Unmade(one) => ($one($($reference)+ **one), Default::default()),
            Expr::Builtin(_, all) | Expr::Call(_, all) | Expr::Recur(_, _, all) | Expr::Cases(all)
            | Expr::Block(all) | Expr::List(all) => {
                ($($reference)+ all[..], Default::default())
            }
            Expr::Equal(_, two) | Expr::Coalesce(two) => ($($reference)+ two[..], Default::default()),
            Expr::If(three) => ($($reference)+ three[..], Default::default()),
            Expr::While { condition: head, body, .. } | Expr::For { over: head, body, .. } => {
                ($one($($reference)+ **head), $one($($reference)+ **body))
            }
        }
    };
}

/// How much it matters when a term runs, relative to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    /// It offers, reports or jumps, which changes nothing that other terms read.
    Output,
    /// It changes the position or a variable.
    Change,
}

/// What is known of a value beyond its type.
#[derive(Clone, Debug, Default)]
pub enum Note {
    #[default]
    None,
    /// The words that it can be.
    Words(Vec<i64>),
    /// It is an offer of this action.
    Offers(Action),
    /// It is some seat's own zone, of which this is the first seat's.
    Own(Zone),
    /// It is an `if` without an `else`.
    Partial,
}

impl Term {
    pub fn new(ty: Ty, expr: Expr) -> Self {
        let most = |terms: &[Self]| terms.iter().map(|term| term.impact).max().unwrap_or(Impact::None);
        let impact = match &expr {
            Expr::Constant(_) | Expr::Local(_) | Expr::Bail => Impact::None,
            Expr::Store(..) | Expr::Recur(..) | Expr::While { .. } | Expr::For { .. } => Impact::Change,
            Expr::Break | Expr::Continue | Expr::Unmade(_) | Expr::Charge(_) => Impact::Output,
            Expr::Return(value) => value.impact.max(Impact::Output),
            Expr::Convert(_, value) | Expr::Kept(_, value) | Expr::Table(_, value) => value.impact,
            Expr::Builtin(_, parts)
            | Expr::Call(_, parts)
            | Expr::Cases(parts)
            | Expr::Block(parts)
            | Expr::List(parts) => most(parts),
            Expr::Equal(_, parts) | Expr::Coalesce(parts) => most(&parts[..]),
            Expr::If(parts) => most(&parts[..]),
        };
        Self { ty, expr, impact, note: Note::None, at: Position::NONE }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (&[Self], &[Self]) = parts!(&self.expr, std::slice::from_ref, &);
        first.iter().chain(rest)
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (first, rest): (&mut [Self], &mut [Self]) = parts!(&mut self.expr, std::slice::from_mut, &mut);
        first.iter_mut().chain(rest)
    }

    /// Whether its first part decides which of the others run.
    pub fn branches(&self) -> bool {
        matches!(self.expr, Expr::If(_) | Expr::Coalesce(_) | Expr::Cases(_))
    }

    /// Calls `visit` for this and everything in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.parts().for_each(|part| part.walk(visit));
    }

    /// Becomes another term that does the same, and keeps its type and its place in the script.
    pub fn turn_into(&mut self, other: Self) {
        *self = Self { ty: self.ty, at: other.at.or_else(self.at), ..other };
    }

    pub fn store(slot: usize, value: Self) -> Self {
        Self::new(Ty::Nothing, Expr::Store(slot, Box::new(value)))
    }

    pub fn constant(ty: Ty, bits: i64) -> Self {
        Self::new(ty, Expr::Constant(bits))
    }

    pub fn nothing() -> Self {
        Self::constant(Ty::Nothing, NONE)
    }

    /// Stands for what has no value: a `throw`, or something already reported. It fits everywhere.
    pub fn never() -> Self {
        Self::new(Ty::Never, Expr::Bail)
    }

    pub fn bits(&self) -> Option<i64> {
        if let Expr::Constant(bits) = self.expr { Some(bits) } else { None }
    }

    /// Whether it always jumps away, so that what follows it never runs.
    pub fn leaves(&self) -> bool {
        match &self.expr {
            Expr::Block(parts) => parts.iter().any(Self::leaves),
            expr => matches!(expr, Expr::Return(_) | Expr::Break | Expr::Continue),
        }
    }

    /// Whether it only works a value out, so that as a statement it does nothing.
    pub fn is_idle(&self) -> bool {
        matches!(self.expr, Expr::Builtin(..)) && self.impact == Impact::None && self.ty != Ty::Nothing
    }

    pub fn word(&self) -> Option<Word> {
        self.bits().filter(|_| self.ty == Ty::WORD).map(|bits| Word::at(bits as usize))
    }

    /// Runs `before`, and then this.
    pub fn after(self, mut before: Vec<Self>) -> Self {
        if before.is_empty() {
            return self;
        }
        let (ty, note) = (self.ty, self.note.clone());
        before.push(self);
        Self { note, ..Self::new(ty, Expr::Block(before)) }
    }
}

/// A call of a hook that the engine will make.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub hook: Hook,
    /// With that of `g`.
    pub types: Vec<Ty>,
    /// What it may give; anything, if this is empty.
    pub result: &'static [Ty],
}

/// The actions that a function names.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    pub offered: Vec<Action>,
    pub quoted: Vec<Action>,
    /// It offers one whose name is worked out in play.
    pub has_unknown: bool,
}

/// By default, one that is still being checked, and has not been seen to give anything yet.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub function: usize,
    /// Its arguments are its first variables.
    pub arguments: usize,
    pub variables: usize,
    /// Its first argument is `g`, which needs no passing.
    pub takes_game: bool,
    pub body: Term,
    pub result: Ty,
    /// What one call is charged.
    pub steps: i64,
    /// How deep its calls go, itself included.
    pub depth: usize,
    /// The first thing in it, or in what it calls, that keeps it on rhai.
    pub obstacle: Option<(Position, String)>,
    pub faults: Vec<Diagnostic>,
    /// Warnings of lines that fail if they ever run.
    pub doomed: Vec<Diagnostic>,
    /// Warnings of lines that can hardly be meant.
    pub slips: Vec<Diagnostic>,
    pub callees: Vec<usize>,
    /// The steps, questions and queries that it has the engine call.
    pub later: Vec<Call>,
    pub actions: Actions,
}
