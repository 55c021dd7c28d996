//! Rewrites the typed tree of each function before it is lowered, into one that does the same with less work.
//!
//! The same means failing too: wherever rhai would fail or run out of steps, compiled code must give up. So only what
//! is sure is moved or left out, and what is kept for reuse is charged its steps each time.

mod effects;
mod fold;
mod kinds;
mod offers;
mod reuse;
mod sets;
mod sieve;
mod variables;

use std::collections::HashMap;

pub use effects::Effects;
use kinds::Case;
use variables::Census;

use super::tree::{Expr, Instance, Term};
use crate::spec::Ty;
use crate::vocabulary::{Context, Op, Vocabulary};

/// Once so many terms have been looked at, the other functions stay as they are written.
const BUDGET: usize = 200_000;
/// A function with so many variables gets no more.
const VARIABLES: usize = 96;

/// A function that is ready to be lowered.
pub struct Routine {
    pub body: Term,
    pub variables: usize,
    /// What one call is charged.
    pub steps: i64,
    pub effects: Effects,
    /// Its body before anything was kept or planned, if that has no `return` and so can take the place of a call.
    plain: Option<Case>,
}

/// The function at hand.
#[derive(Default)]
struct Frame {
    variables: usize,
    /// What is done with them outside the term that is being worked on.
    elsewhere: Census,
}

pub struct Optimiser<'a> {
    vocabulary: &'a Vocabulary,
    instances: &'a [Instance],
    /// Constants that are worked out go into its scratch memory.
    context: &'a mut Context,
    pub routines: HashMap<usize, Routine>,
    work: usize,
    /// The entries of all tables so far.
    entries: usize,
    /// How many branches were found to be always taken.
    settled: usize,
    frame: Frame,
}

impl<'a> Optimiser<'a> {
    pub fn new(vocabulary: &'a Vocabulary, instances: &'a [Instance], context: &'a mut Context) -> Self {
        let (routines, frame) = (HashMap::new(), Frame::default());
        Self { vocabulary, instances, context, routines, work: 0, entries: 0, settled: 0, frame }
    }

    /// Makes the routine of an instance, and those of all that it calls.
    pub fn add(&mut self, index: usize) {
        if self.routines.contains_key(&index) {
            return;
        }
        let instance = &self.instances[index];
        instance.callees.iter().for_each(|&callee| self.add(callee));
        let (mut body, mut steps, mut plain) = (instance.body.clone(), instance.steps, None);
        self.frame = Frame { variables: instance.variables, elsewhere: Census::of_arguments(instance.arguments) };
        self.work += size(&body);
        if self.work <= BUDGET {
            fold::straighten(&mut body, instance.result, |jump| matches!(jump, Expr::Return(_)));
            self.simplify(&mut body, &mut steps);
            let mut is_plain = true;
            body.walk(&mut |part| is_plain &= !matches!(part.expr, Expr::Return(_) | Expr::Recur(..)));
            plain = is_plain.then(|| Case { body: body.clone(), variables: self.frame.variables, steps });
            let census = self.census(&body);
            self.by_kind(&mut body, &census);
            self.narrow_first(&mut body);
            self.fold(&mut body, &mut steps);
            self.sieve(&mut body);
            self.reuse(&mut body);
            fold::flatten(&mut body);
        }
        let effects = self.effects(&body);
        self.routines.insert(index, Routine { body, variables: self.frame.variables, steps, effects, plain });
    }

    /// Each round finds variables that the one before left unread, or read once.
    fn simplify(&mut self, term: &mut Term, steps: &mut i64) {
        self.fold(term, steps);
        self.sink(term, &self.census(term));
        self.fold(term, steps);
    }

    fn op(&self, term: &Term) -> Option<Op> {
        if let Expr::Builtin(builtin, _) = term.expr { self.vocabulary.builtins[builtin].op } else { None }
    }

    /// A call of the builtin of that name which the compiler knows, and whose first parameter is of the first argument's type.
    fn call(&self, name: &str, args: Vec<Term>) -> Option<Term> {
        let known = self.vocabulary.named(name).filter(|(_, it)| it.op.is_some() && it.params[0] == args[0].ty);
        let index =
            self.vocabulary.closest(known.map(|(index, _)| index), &Vec::from_iter(args.iter().map(|it| it.ty)))?;
        Some(Term::new(self.vocabulary.builtins[index].result, Expr::Builtin(index, args)))
    }

    /// Whether it takes no work to read.
    fn is_leaf(&self, term: &Term) -> bool {
        match (&term.expr, self.op(term)) {
            (Expr::Constant(_) | Expr::Local(_), _) | (_, Some(Op::Me)) => true,
            (Expr::Builtin(_, seat), Some(Op::OwnZone)) => self.is_leaf(&seat[0]),
            _ => false,
        }
    }

    /// Adds to `before` the working out of a term into a new variable, and leaves that variable in its place.
    fn hold(&mut self, term: &mut Term, before: &mut Vec<Term>) {
        if !self.is_leaf(term) {
            let local = Term { note: term.note.clone(), ..Term::new(term.ty, Expr::Local(self.frame.variables)) };
            before.push(Term::store(self.frame.variables, std::mem::replace(term, local)));
            self.frame.variables += 1;
        }
    }

    /// Whether a value of this type is whole in its bits, and no handle on scratch memory.
    fn is_self_contained(&self, ty: Ty) -> bool {
        match ty {
            Ty::One(set) if set.member().is_some() => self.context.width_of(set) == 1,
            ty => matches!(ty, Ty::One(_) | Ty::Optional(_) | Ty::Range),
        }
    }
}

fn size(term: &Term) -> usize {
    1 + term.parts().map(size).sum::<usize>()
}
