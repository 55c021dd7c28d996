//! `switch`, as the chain of `if`s that it means. rhai tries the single values first, and then the ranges.

use rhai::Position;

use super::infer::{Checker, Typing};
use super::syntax::{Arm, Construct, Switch, Syntax};
use super::tree::Term;
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::{Atom, Ty};

impl Checker<'_> {
    pub fn switch(&mut self, switch: &Switch, at: Position) -> Term {
        let (subject, mut before) = (self.value(&switch.subject), Vec::new());
        if super::bridge::type_id(subject.ty) == super::bridge::type_id(Ty::KIND) {
            let message = format!("`switch` cannot match {}", subject.ty.described());
            return self.fault(at, Diagnostic::error(message).help("use `if` and `else if` with `==`"));
        }
        let literals = &self.program.literals;
        let is_known = switch.arms.iter().flat_map(|arm| &arm.values).all(|hash| literals.contains_key(hash));
        let cases: usize = switch.arms.iter().map(|arm| arm.values.len() + arm.ranges.len()).sum();
        let is_plain = matches!(subject.ty, Ty::One(_) | Ty::Optional(_) | Ty::Nothing);
        if self.typing == Typing::Format1 || !is_known || !is_plain || cases > 2 * limits::EXPRESSION_DEPTH {
            switch.parts().skip(1).for_each(|part| _ = self.term(part));
            return self.obstacle(at, "this `switch` is not compiled; `if` is");
        }
        let subject = self.hold(subject, &mut before);
        let mut branches = Vec::new();
        for by_range in [false, true] {
            for arm in &switch.arms {
                let Some(matches) = self.matches(&subject, arm, by_range) else { continue };
                let guard = self.guarded(&matches, true, |checker| checker.condition(&arm.guard));
                let condition = Self::branch(matches, guard, Term::constant(Ty::BOOLEAN, 0));
                let value = self.guarded(&condition, true, |checker| checker.term(&arm.value));
                branches.push((condition, value));
            }
        }
        let otherwise = switch.otherwise.as_ref().map_or_else(Term::nothing, |value| self.term(value));
        let chain =
            branches.into_iter().rev().fold(otherwise, |rest, (condition, value)| Self::branch(condition, value, rest));
        chain.after(before)
    }

    /// Whether the subject is one of an arm's values, or in one of its ranges. None if it has none.
    fn matches(&mut self, subject: &Term, arm: &Arm, by_range: bool) -> Option<Term> {
        let (at, [no, yes]) = (arm.value.at, [0, 1].map(|bits| Term::constant(Ty::BOOLEAN, bits)));
        let mut tests = Vec::new();
        for hash in arm.values.iter().filter(|_| !by_range) {
            let construct = self.program.literals.get(hash).cloned().unwrap_or(Construct::Nothing);
            let value = self.value(&Syntax { at, construct });
            tests.push(self.equal(true, vec![subject.clone(), value], at));
        }
        for range in arm.ranges.iter().filter(|_| by_range && subject.ty.item() == Some(Atom::Number)) {
            let [low, high] = [(">=", range.start()), ("<=", range.end())]
                .map(|(sign, &end)| self.apply(sign, vec![subject.clone(), Term::constant(Ty::NUMBER, end)], at));
            let is_given = self.equal(false, vec![subject.clone(), Term::nothing()], at);
            tests.push(Self::branch(is_given, Self::branch(low, high, no.clone()), no.clone()));
        }
        tests.into_iter().rev().reduce(|rest, test| Self::branch(test, yes.clone(), rest))
    }
}
