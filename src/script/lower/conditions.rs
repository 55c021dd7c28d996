//! A comparison and the branch that it decides, as one closure.

use super::Lowering;
use crate::script::tree::{Expr, Term};
use crate::spec::Ty;
use crate::vocabulary::{Op, Operand};

#[derive(Clone, Copy)]
enum Relation {
    Equal,
    Less,
    AtMost,
    /// Between two sets of one word, and between such a set and a member.
    Meets,
    Has,
}

pub struct Comparison {
    relation: Relation,
    sides: [Operand; 2],
    /// False if it is the opposite of the relation.
    holds: bool,
}

/// Gives `$use` the relation as a function, so that each has a closure of its own.
macro_rules! related {
    ($relation:expr, |$test:ident| $use:expr) => {
        match $relation {
            Relation::Equal => related!(@ $test = |a: i64, b: i64| a == b, $use),
            Relation::Less => related!(@ $test = |a: i64, b: i64| a < b, $use),
            Relation::AtMost => related!(@ $test = |a: i64, b: i64| a <= b, $use),
            Relation::Meets => related!(@ $test = |a: i64, b: i64| a & b != 0, $use),
            // None, which is negative, is in no set.
            Relation::Has => related!(@ $test = |set: i64, member: i64| (member >= 0) & (set >> (member & 63) & 1 == 1), $use),
        }
    };
    (@ $test:ident = $function:expr, $use:expr) => {{
        let $test = $function;
        $use
    }};
}

impl Comparison {
    pub fn value(self, ty: Ty) -> Operand {
        let Self { relation, sides, holds } = self;
        related!(relation, |test| Operand::pair(ty, sides, move |_, a, b| Ok((test(a, b) == holds).into())))
    }

    pub fn branch(self, ty: Ty, then: Operand, otherwise: Operand) -> Operand {
        let (then, otherwise) = if self.holds { (then, otherwise) } else { (otherwise, then) };
        related!(self.relation, |test| {
            Operand::pair(ty, self.sides, move |c, a, b| if test(a, b) { then.run(c) } else { otherwise.run(c) })
        })
    }
}

impl Lowering<'_> {
    /// The operation of a builtin that works on single words here, and its arguments.
    fn narrow_op<'t>(&self, term: &'t Term) -> Option<(Op, &'t [Term])> {
        let Expr::Builtin(index, args) = &term.expr else { return None };
        let builtin = &self.vocabulary.builtins[*index];
        Some((builtin.op.filter(|_| self.is_narrow(builtin.params[0]))?, args))
    }

    pub(super) fn is_comparison(&self, term: &Term) -> bool {
        use Op::{AtLeast, AtMost, Contains, IsEmpty, Less, Meets, More, Not};
        matches!(&term.expr, Expr::Equal(_, parts) if self.is_narrow(parts[0].ty))
            || matches!(
                self.narrow_op(term),
                Some((Not | Less | AtMost | More | AtLeast | Meets | Contains | IsEmpty, _))
            )
    }

    /// Any condition: one that is no comparison is compared with false.
    pub(super) fn comparison(&self, term: &Term) -> Option<Comparison> {
        let zero = Term::constant(Ty::NUMBER, 0);
        let (relation, a, b, holds) = match (&term.expr, self.narrow_op(term)) {
            (Expr::Equal(wanted, parts), _) if self.is_narrow(parts[0].ty) => {
                (Relation::Equal, &parts[0], &parts[1], *wanted)
            }
            (_, Some((Op::Not, [test]))) => {
                return self.comparison(test).map(|it| Comparison { holds: !it.holds, ..it });
            }
            (_, Some((op @ (Op::Less | Op::AtLeast), [a, b]))) => (Relation::Less, a, b, op == Op::Less),
            (_, Some((op @ (Op::AtMost | Op::More), [a, b]))) => (Relation::AtMost, a, b, op == Op::AtMost),
            (_, Some((Op::Meets, [a, b]))) => (Relation::Meets, a, b, true),
            (_, Some((Op::Contains, [set, member]))) => (Relation::Has, set, member, true),
            (_, Some((Op::IsEmpty, [set]))) => match self.narrow_op(set) {
                Some((Op::Common, [a, b])) => (Relation::Meets, a, b, false),
                _ => (Relation::Equal, set, &zero, true),
            },
            _ => (Relation::Equal, term, &zero, false),
        };
        Some(Comparison { relation, sides: [self.term(a)?, self.term(b)?], holds })
    }
}
