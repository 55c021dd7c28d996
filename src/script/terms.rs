//! Typing expressions, blocks and loops.

use rhai::Position;

use super::infer::Checker;
use super::syntax::{Construct, Syntax};
use super::tree::{Expr, Note, Term};
use super::type_errors;
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::{Action, Atom, NONE, Ty};
use crate::vocabulary::Coercion;

impl Checker<'_> {
    /// A term whose value is used.
    pub fn value(&mut self, syntax: &Syntax) -> Term {
        let term = self.term(syntax);
        if term.ty == Ty::Any {
            self.obstacle(syntax.at, "the type of this is not always the same");
        }
        if term.ty == Ty::GAME && term.bits().is_none() {
            self.obstacle(syntax.at, "`g` is worked out here, not just passed on");
        }
        term
    }

    pub fn values(&mut self, parts: &[Syntax]) -> Vec<Term> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    pub fn condition(&mut self, syntax: &Syntax) -> Term {
        let term = self.value(syntax);
        let help = match term.ty {
            Ty::BOOLEAN | Ty::Any | Ty::Never => return term,
            Ty::Optional(Atom::Boolean) => return self.convert(term, Ty::BOOLEAN),
            Ty::Optional(_) => "compare it, as in `!= none`",
            ty if ty.is_collection() || ty == Ty::ZONE => "ask `.is_empty`, or compare `.count`",
            _ => "compare it with `==`, `<` or the like",
        };
        let message = format!("a condition must be true or false, and this is {}", term.ty.described());
        self.fault(syntax.at, Diagnostic::error(message).help(help))
    }

    /// Checks a part that runs only when `condition` is `wanted`.
    pub fn guarded(&mut self, condition: &Term, wanted: bool, check: impl FnOnce(&mut Self) -> Term) -> Term {
        let was_dead = self.frame.dead;
        self.frame.dead |= condition.bits() == Some((!wanted).into());
        let term = check(self);
        self.frame.dead = was_dead;
        term
    }

    pub fn branch(condition: Term, then: Term, otherwise: Term) -> Term {
        let ty = then.ty.join(otherwise.ty);
        match condition.bits() {
            Some(0) => Term { ty, ..otherwise },
            Some(_) => Term { ty, ..then },
            None => Term::new(ty, Expr::If(Box::new([condition, then, otherwise]))),
        }
    }

    /// `&&` goes on while its parts are true, and `||` while they are false.
    fn logic(&mut self, parts: &[Syntax], goes_on: bool) -> Term {
        let Some((first, rest)) = parts.split_first() else { return Term::never() };
        let first = self.condition(first);
        if rest.is_empty() {
            return first;
        }
        if rest.len() > limits::EXPRESSION_DEPTH {
            return Term { ty: Ty::BOOLEAN, ..self.obstacle(parts[0].at, "this condition is too long") };
        }
        let rest = self.guarded(&first, goes_on, |checker| checker.logic(rest, goes_on));
        let stop = Term::constant(Ty::BOOLEAN, (!goes_on).into());
        Term {
            ty: Ty::BOOLEAN,
            ..if goes_on { Self::branch(first, rest, stop) } else { Self::branch(first, stop, rest) }
        }
    }

    pub fn term(&mut self, syntax: &Syntax) -> Term {
        self.work += 1;
        let at = syntax.at;
        match &syntax.construct {
            Construct::Nothing => Term::nothing(),
            Construct::Number(number) => Term::constant(Ty::NUMBER, *number),
            Construct::Boolean(flag) => Term::constant(Ty::BOOLEAN, (*flag).into()),
            Construct::Word(text) => match self.context.spec().words.find(text) {
                Some(word) => {
                    let is_action = word.index() < self.context.spec().actions.len();
                    self.frame.actions.quoted.extend(is_action.then(|| Action::at(word.index())));
                    Term::constant(Ty::WORD, word.0.into())
                }
                None => Term::constant(Ty::Text, NONE),
            },
            Construct::Interpolation(parts) => {
                let parts = parts.iter().map(|part| self.term(part)).collect();
                Term::constant(Ty::Text, NONE).after(parts)
            }
            Construct::List(items) => self.list(items, at),
            Construct::Variable(name) => self.variable(name, at),
            Construct::Call(name, args) => self.call(name, args, at),
            Construct::Chain(root, links) => self.chain(root, links),
            Construct::And(parts) => self.logic(parts, true),
            Construct::Or(parts) => self.logic(parts, false),
            Construct::Coalesce(parts) if parts.len() > limits::EXPRESSION_DEPTH => {
                self.obstacle(at, "this is too long")
            }
            Construct::Coalesce(parts) => {
                let or_else = |rest: Term, first: Term| {
                    let present = match first.ty {
                        Ty::Nothing => Ty::Never,
                        Ty::Optional(atom) => Ty::One(atom),
                        _ => return first,
                    };
                    Term::new(present.join(rest.ty), Expr::Coalesce(Box::new([first, rest])))
                };
                self.values(parts).into_iter().rev().reduce(or_else).unwrap_or_else(Term::never)
            }
            Construct::Block(statements) => {
                let (outer, was_dead) = (self.frame.scope.len(), self.frame.dead);
                let (mut terms, mut leaves) = (Vec::new(), false);
                for statement in statements {
                    if let Some(idle) = terms.last().filter(|it: &&Term| it.is_idle()) {
                        let warning = Diagnostic::warning(format!(
                            "this works out {}, and does nothing with it",
                            idle.ty.described()
                        ));
                        let help = "nothing is changed in place: keep the result, as in `let it = ...` or `it = ...`";
                        let place = self.program.lines.place(statements[terms.len() - 1].at);
                        self.frame.slips.push(warning.at(place).help(help));
                    }
                    let term = self.term(statement);
                    leaves |= terms.push_mut(Term { at: term.at.or_else(statement.at), ..term }).leaves();
                    self.frame.dead |= leaves;
                }
                self.frame.scope.truncate(outer);
                self.frame.dead = was_dead;
                let term = terms.pop().unwrap_or_else(Term::nothing).after(terms);
                Term { ty: if leaves { Ty::Never } else { term.ty }, ..term }
            }
            Construct::If(parts) => {
                let condition = self.condition(&parts[0]);
                let then = self.guarded(&condition, true, |checker| checker.term(&parts[1]));
                let otherwise = self.guarded(&condition, false, |checker| checker.term(&parts[2]));
                let term = Self::branch(condition, then, otherwise);
                let lacks_else = matches!(&parts[2].construct, Construct::Block(statements) if statements.is_empty());
                if lacks_else && matches!(term.expr, Expr::If(_)) { Term { note: Note::Partial, ..term } } else { term }
            }
            Construct::While(condition, body) => {
                let endless = condition.is_none();
                let condition = condition.as_ref().map_or(Term::constant(Ty::BOOLEAN, 1), |it| self.condition(it));
                let (body, breaks) = self.loop_body(body);
                let expr = Expr::While { condition: Box::new(condition), body, steps: syntax.steps() };
                Term::new(if endless && !breaks { Ty::Never } else { Ty::Nothing }, expr)
            }
            Construct::For { item, counter, over, body } => self.for_loop(item, counter.as_ref(), over, body),
            Construct::Let { name, constant, value } => {
                let value = self.value(value);
                let slot = self.declare(name, at, value.ty);
                self.frame.variables[slot].constant = *constant;
                self.store(slot, value, at)
            }
            Construct::Assign { target, operator, value } => self.assign(target, *operator, value, at),
            Construct::Break => {
                self.frame.breaks = true;
                Term::new(Ty::Never, Expr::Break)
            }
            Construct::Continue => Term::new(Ty::Never, Expr::Continue),
            Construct::Return(value) => {
                let value = self.term(value);
                self.frame.returns = Some(self.frame.returns.unwrap_or(Ty::Never).join(value.ty));
                Term::new(Ty::Never, Expr::Return(Box::new(value)))
            }
            Construct::Throw(value) => {
                self.term(value);
                Term::never()
            }
            Construct::Switch(switch) => self.switch(switch, at),
            Construct::Foreign(what, parts) => {
                self.frame.breaks = true;
                parts.iter().for_each(|part| _ = self.term(part));
                self.obstacle(at, &format!("{what} is not compiled"))
            }
        }
    }

    fn list(&mut self, items: &[Syntax], at: Position) -> Term {
        let items = self.values(items);
        match items.iter().map(|item| item.ty).reduce(Ty::join) {
            None => Term::constant(Ty::EmptyList, 0),
            Some(Ty::Never) => Term::never(),
            Some(Ty::One(atom) | Ty::Optional(atom)) if items.iter().all(|item| item.ty != Ty::Nothing) => {
                let items: Vec<Term> = items.into_iter().map(|item| self.convert(item, Ty::One(atom))).collect();
                match items.iter().map(Term::bits).collect::<Option<Vec<_>>>() {
                    Some(bits) => Term::constant(Ty::List(atom), self.context.scratch.list(bits) as i64),
                    None => Term::new(Ty::List(atom), Expr::List(items)),
                }
            }
            _ => self.obstacle(at, "a compiled list holds single values of one type"),
        }
    }

    fn variable(&mut self, name: &str, at: Position) -> Term {
        if let Some(slot) = self.lookup(name) {
            let ty = self.frame.variables[slot].ty;
            return if ty == Ty::GAME { Term::constant(ty, 0) } else { Term::new(ty, Expr::Local(slot)) };
        }
        match self.constants.get(name) {
            Some(named) => match named.value {
                Some(value) if named.words.is_empty() => Term::constant(value.ty, value.bits),
                Some(value) => Term { note: Note::Words(named.words.clone()), ..Term::constant(value.ty, value.bits) },
                None => self.obstacle(at, &format!("the constant `{name}` is of a type that is not compiled")),
            },
            None if self.frame.dead || self.frame.scope.len() > 2 * limits::VARIABLES => Term::never(),
            None if self.frame.faults.len() >= limits::FAULTS => Term::never(),
            None if self.context.spec().absent.contains(&name.to_lowercase()) => {
                let count = self.context.spec().seats.len();
                let fault = Diagnostic::error(format!("`{name}` does not play when `players` is {count}"));
                self.fault(at, fault.help(format!("name it only inside `if players > {count} {{ ... }}`")))
            }
            None => {
                let locals: Vec<&str> =
                    self.frame.scope.iter().map(|&slot| self.frame.variables[slot].name.as_str()).collect();
                let fault = type_errors::with_holder(self.vocabulary, name, self.constants.unknown(name, &locals));
                self.fault(at, fault)
            }
        }
    }

    /// Also says whether the body can leave the loop.
    fn loop_body(&mut self, body: &Syntax) -> (Box<Term>, bool) {
        let outer = std::mem::take(&mut self.frame.breaks);
        let body = Box::new(self.term(body));
        (body, std::mem::replace(&mut self.frame.breaks, outer))
    }

    fn for_loop(
        &mut self,
        item: &(String, Position),
        counter: Option<&(String, Position)>,
        over: &Syntax,
        body: &Syntax,
    ) -> Term {
        let mut collection = self.value(over);
        if collection.ty == Ty::One(Atom::Pieces) {
            collection = Term::new(Ty::List(Atom::Piece), Expr::Convert(Coercion::Listed, Box::new(collection)));
        }
        let ty = match (collection.ty, collection.ty.item()) {
            (Ty::EmptyList | Ty::Never, _) => Ty::Never,
            (Ty::Any, _) => Ty::Any,
            (ty, Some(atom)) if ty.is_collection() => Ty::One(atom),
            (ty, _) => {
                collection = self.fault(over.at, type_errors::not_a_collection(ty));
                Ty::Never
            }
        };
        let outer = self.frame.scope.len();
        let counter = counter.map(|(name, at)| self.declare(name, *at, Ty::NUMBER));
        let item = self.declare(&item.0, item.1, ty);
        let (steps, (body, _)) = (body.steps(), self.loop_body(body));
        self.frame.scope.truncate(outer);
        Term::new(Ty::Nothing, Expr::For { item, counter, over: Box::new(collection), body, steps })
    }
}
