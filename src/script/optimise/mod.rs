//! Rewrites the typed tree of each function before it is lowered, into one that does the same with less work.
//!
//! The same means failing too: wherever rhai would fail or run out of steps, compiled code must give up. So only what
//! is sure is moved or left out, and what is kept for reuse is charged its steps each time.

mod effects;
mod fold;
mod offers;
mod reuse;

use std::collections::HashMap;

pub use effects::Effects;

use super::tree::{Expr, Instance, Term};
use crate::spec::Ty;
use crate::vocabulary::{Context, Op, Vocabulary};

/// Once so many terms have been looked at, the other functions stay as they are written.
const BUDGET: usize = 200_000;

/// A function that is ready to be lowered.
pub struct Routine {
    pub body: Term,
    pub variables: usize,
    /// What one call is charged.
    pub steps: i64,
    pub effects: Effects,
    /// Its body, if that is a short expression that can stand in place of a call.
    inline: Option<Term>,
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
    /// Of the function at hand.
    variables: usize,
}

impl<'a> Optimiser<'a> {
    pub fn new(vocabulary: &'a Vocabulary, instances: &'a [Instance], context: &'a mut Context) -> Self {
        Self { vocabulary, instances, context, routines: HashMap::new(), work: 0, entries: 0, variables: 0 }
    }

    /// Makes the routine of an instance, and those of all that it calls.
    pub fn add(&mut self, index: usize) {
        if self.routines.contains_key(&index) {
            return;
        }
        let instance = &self.instances[index];
        instance.callees.iter().for_each(|&callee| self.add(callee));
        let (mut body, mut steps, mut inline) = (instance.body.clone(), instance.steps, None);
        self.variables = instance.variables;
        self.work += size(&body);
        if self.work <= BUDGET {
            fold::straighten(&mut body, instance.result, |jump| matches!(jump, Expr::Return(_)));
            // Each round finds variables that the one before left unread.
            (0..2).for_each(|_| self.fold(&mut body, instance.arguments, &mut steps));
            inline = Some(&body).filter(|body| self.can_stand_in(body, steps)).cloned();
            self.narrow_first(&mut body);
            self.fold(&mut body, instance.arguments, &mut steps);
            self.reuse(&mut body, instance.arguments);
        }
        let effects = self.effects(&body);
        self.routines.insert(index, Routine { body, variables: self.variables, steps, effects, inline });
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
        matches!(term.expr, Expr::Constant(_) | Expr::Local(_)) || self.op(term) == Some(Op::Me)
    }

    /// Adds to `before` the working out of a term into a new variable, and leaves that variable in its place.
    fn hold(&mut self, term: &mut Term, before: &mut Vec<Term>) {
        if !self.is_leaf(term) {
            let local = Term { note: term.note.clone(), ..Term::new(term.ty, Expr::Local(self.variables)) };
            before.push(Term::store(self.variables, std::mem::replace(term, local)));
            self.variables += 1;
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

/// How often each variable is set in a term. A loop sets its own.
fn count_stores(term: &Term, stores: &mut [usize]) {
    term.walk(&mut |part| match part.expr {
        Expr::Store(slot, _) => stores[slot] += 1,
        Expr::For { item, counter, .. } => [item].into_iter().chain(counter).for_each(|slot| stores[slot] += 1),
        _ => {}
    });
}

/// The variables that a term reads, each as often as it does.
fn reads(term: &Term) -> Vec<(usize, Ty)> {
    let mut found = Vec::new();
    term.walk(&mut |part| found.extend(if let Expr::Local(slot) = part.expr { Some((slot, part.ty)) } else { None }));
    found
}
