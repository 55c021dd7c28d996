//! The compiled path: the typed tree as closures over the function table.
//!
//! Every value is an `i64`, and each variable has a fixed register, above those of all that its function calls.
//! Where a function may be entered again while it runs, those registers are saved around the call.

mod calls;
mod conditions;
mod convert;
mod function;
mod kept;
mod loops;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

pub use function::Compiled;
use function::{SAVED, charge};
use smallvec::SmallVec;

use super::bulk::ITEMS_A_STEP;
use super::infer::Checker;
use super::optimise::{Effects, Routine};
use super::profile::Probe;
use super::tree::{Expr, Instance, Term};
use crate::spec::{NONE, Spec, Ty};
use crate::state::Scratch;
use crate::vocabulary::{Context, Form, Op, Operand, REGISTERS, Signal, Stop, Vocabulary, value};

#[inline(always)]
fn raise(context: &mut Context, signal: Signal) -> Result<i64, Stop> {
    context.machine.signal = signal;
    Err(Stop)
}

pub struct Lowering<'a> {
    vocabulary: &'a Vocabulary,
    instances: &'a [Instance],
    routines: &'a HashMap<usize, Routine>,
    spec: &'a Spec,
    probe: Option<&'a Probe>,
    done: HashMap<usize, Option<Arc<Compiled>>>,
    /// For each instance, the way back to it from a call that it leads to.
    links: Vec<Arc<OnceLock<Weak<Compiled>>>>,
    /// The first register of the function being lowered.
    first: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(checker: &'a Checker, routines: &'a HashMap<usize, Routine>, probe: Option<&'a Probe>) -> Self {
        let (vocabulary, instances, spec) = (checker.vocabulary, &checker.instances[..], checker.context.spec());
        let links = instances.iter().map(|_| Arc::default()).collect();
        Self { vocabulary, instances, routines, spec, probe, done: HashMap::new(), links, first: 0 }
    }

    /// None if the registers do not suffice.
    pub fn function(&mut self, index: usize) -> Option<Arc<Compiled>> {
        if let Some(done) = self.done.get(&index) {
            return done.clone();
        }
        let compiled = self.lower(&self.instances[index], &self.routines[&index]).map(Arc::new);
        compiled.iter().for_each(|it| _ = self.links[index].set(Arc::downgrade(it)));
        self.done.insert(index, compiled.clone());
        compiled
    }

    fn lower(&mut self, instance: &Instance, routine: &Routine) -> Option<Compiled> {
        let is_saved = routine.effects.has_any(Effects::REENTERS);
        let (mut first, last) = if is_saved { (SAVED, REGISTERS) } else { (Operand::FIRST_FREE, SAVED) };
        let mut callees = Vec::new();
        routine
            .body
            .walk(&mut |part| callees.extend(if let Expr::Call(callee, _) = part.expr { Some(callee) } else { None }));
        for callee in callees {
            first = first.max(self.function(callee)?.registers.end);
        }
        let registers = Some(first..first + routine.variables.max(1)).filter(|registers| registers.end <= last)?;
        self.first = first;
        let (body, passed) = (self.term(&routine.body)?, first + usize::from(instance.takes_game));
        Some(Compiled { body, registers, passed, steps: routine.steps, result: instance.result })
    }

    fn terms(&self, terms: &[Term]) -> Option<Vec<Operand>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&self, term: &Term) -> Option<Operand> {
        self.unprobed(term).map(|operand| self.probed(term, operand))
    }

    fn probed(&self, term: &Term, operand: Operand) -> Operand {
        match self.probe.zip(term.at.line()).filter(|_| operand.is_code()) {
            Some((probe, line)) => probe.watching(line, operand),
            None => operand,
        }
    }

    fn unprobed(&self, term: &Term) -> Option<Operand> {
        let ty = term.ty;
        Some(match &term.expr {
            Expr::Constant(bits) if !matches!(ty, Ty::List(_)) || Scratch::list_len(*bits as u64) < ITEMS_A_STEP => {
                Operand::constant(ty, *bits)
            }
            Expr::Constant(bits) => mentioned(Operand::constant(ty, *bits)),
            Expr::Local(slot) if matches!(ty, Ty::List(_)) => mentioned(Operand::register(ty, self.first + slot)),
            Expr::Local(slot) => Operand::register(ty, self.first + slot),
            Expr::Store(slot, value) => {
                let (register, value) = (self.first + slot, self.term(value)?);
                Operand::code(ty, move |c| {
                    c.machine.registers[register % REGISTERS] = value!(value, c);
                    Ok(NONE)
                })
            }
            _ if self.is_comparison(term) => self.comparison(term)?.value(ty),
            _ if let terms @ [_, _, _, ..] = &self.summands(term)[..] => {
                let terms: Vec<_> = terms.iter().map(|term| self.term(term)).collect::<Option<_>>()?;
                match terms.len() {
                    3 => sum(ty, <[_; 3]>::try_from(terms).ok()?),
                    4 => sum(ty, <[_; 4]>::try_from(terms).ok()?),
                    _ => sum(ty, terms),
                }
            }
            Expr::Builtin(builtin, args) => self.builtin(ty, *builtin, self.terms(args)?)?,
            Expr::Kept(slot, value) => kept::until_cleared(ty, self.first + slot, self.term(value)?),
            Expr::Table(inputs, value) => kept::in_table(ty, inputs, self.first, self.term(value)?)?,
            Expr::Unmade(count) => unmade(ty, self.term(count)?),
            &Expr::Charge(steps) => Operand::code(ty, move |c| charge(c, steps).map(|()| NONE)),
            Expr::Convert(coercion, value) => self.convert(ty, *coercion, self.term(value)?),
            Expr::Call(callee, args) => self.call(ty, *callee, args)?,
            Expr::Recur(callee, frames, args) => self.recur(ty, *callee, *frames, args)?,
            Expr::Equal(wanted, parts) => self.equal_sets(*wanted, self.term(&parts[0])?, self.term(&parts[1])?),
            Expr::If(parts) => self.comparison(&parts[0])?.branch(ty, self.term(&parts[1])?, self.term(&parts[2])?),
            Expr::Coalesce(parts) => {
                let (first, rest) = (self.term(&parts[0])?, self.term(&parts[1])?);
                Operand::code(ty, move |c| {
                    first.run(c).and_then(|value| if value == NONE { rest.run(c) } else { Ok(value) })
                })
            }
            Expr::Cases(parts) => {
                let (index, cases) = (self.term(&parts[0])?.as_leaf()?, self.terms(&parts[1..])?);
                Operand::code(ty, move |c| cases.get(index.get(c) as usize).ok_or_else(|| c.bail(()))?.run(c))
            }
            Expr::Block(parts) => self.block(ty, parts)?,
            Expr::List(items) => {
                let items = self.terms(items)?;
                Operand::code(ty, move |c| {
                    let values = items.iter().map(|item| item.run(c)).collect::<Result<SmallVec<[i64; 16]>, _>>()?;
                    Ok(c.scratch.list(values) as i64)
                })
            }
            Expr::While { condition, body, steps } => {
                loops::repeat(ty, self.term(condition)?, self.term(body)?, *steps)
            }
            Expr::For { item, counter, over, body, steps } => {
                let registers = (self.first + item, counter.map(|counter| self.first + counter));
                self.for_loop(registers, self.term(over)?, self.term(body)?, *steps)
            }
            Expr::Break => Operand::code(ty, |c| raise(c, Signal::Break)),
            Expr::Continue => Operand::code(ty, |c| raise(c, Signal::Continue)),
            Expr::Return(value) => {
                let value = self.term(value)?;
                Operand::code(ty, move |c| value.run(c).and_then(|value| raise(c, Signal::Return(value))))
            }
            Expr::Bail => Operand::code(ty, |c| Err(c.bail(()))),
        })
    }

    /// The terms of `a + b + c`.
    fn summands<'t>(&self, term: &'t Term) -> Vec<&'t Term> {
        match &term.expr {
            Expr::Builtin(index, parts) if self.vocabulary.builtins[*index].op == Some(Op::Plus) => {
                self.summands(&parts[0]).into_iter().chain(&parts[1..]).collect()
            }
            _ => vec![term],
        }
    }

    /// Whether a set of this type is a single word.
    fn is_narrow(&self, ty: Ty) -> bool {
        !matches!(ty, Ty::One(set) if set.member().is_some() && self.spec.width(set) > 1)
    }

    fn builtin(&self, ty: Ty, index: usize, args: Vec<Operand>) -> Option<Operand> {
        let builtin = &self.vocabulary.builtins[index];
        let join = match builtin.op.filter(|_| self.is_narrow(builtin.params[0])) {
            Some(op @ (Op::Union | Op::Common | Op::Without)) => op,
            _ => return Some(builtin.compile(args)?.typed(ty)),
        };
        let [a, b] = <[Operand; 2]>::try_from(args).ok()?;
        Some(match (join, a.form(), b.form()) {
            (Op::Without, _, Some((Form::Single, member))) if a.is_code() => {
                Operand::code(ty, move |c| Ok(a.run(c)? & !(1 << (member.get(c) & 63))))
            }
            (Op::Union, ..) => Operand::pair(ty, [a, b], |_, a, b| Ok(a | b)),
            (Op::Common, ..) => Operand::pair(ty, [a, b], |_, a, b| Ok(a & b)),
            _ => Operand::pair(ty, [a, b], |_, a, b| Ok(a & !b)),
        })
    }

    /// Every statement's value goes into a register, so that `let` needs no closure of its own.
    fn block(&self, ty: Ty, parts: &[Term]) -> Option<Operand> {
        let statement = |term: &Term| match &term.expr {
            Expr::Store(slot, value) => Some((self.first + slot, self.probed(term, self.term(value)?))),
            _ => Some((Operand::WASTE, self.term(term)?)),
        };
        let (last, before) = parts.split_last()?;
        let (before, last): (Vec<_>, _) = (before.iter().map(statement).collect::<Option<_>>()?, self.term(last)?);
        Some(match before.len() {
            1 => sequence(ty, <[_; 1]>::try_from(before).ok()?, last),
            2 => sequence(ty, <[_; 2]>::try_from(before).ok()?, last),
            3 => sequence(ty, <[_; 3]>::try_from(before).ok()?, last),
            _ => sequence(ty, before, last),
        })
    }

    /// For sets of several words.
    fn equal_sets(&self, wanted: bool, a: Operand, b: Operand) -> Operand {
        let width = a.ty.item().map_or(1, |member| self.spec.width(member));
        Operand::code(Ty::BOOLEAN, move |c| {
            let (a, b) = (a.run(c)? as u64, b.run(c)? as u64);
            Ok(((c.scratch.words(&a, width) == c.scratch.words(&b, width)) == wanted).into())
        })
    }
}

/// A list, charged for as on rhai: a move that compiled code can finish must not run out of steps there.
fn mentioned(list: Operand) -> Operand {
    Operand::code(list.ty, move |c| {
        let list = list.run(c)?;
        charge(c, (Scratch::list_len(list as u64) / ITEMS_A_STEP) as i64).map(|()| list)
    })
}

fn sum(ty: Ty, terms: impl AsRef<[Operand]> + Send + Sync + 'static) -> Operand {
    Operand::code(ty, move |c| {
        let mut total = 0i64;
        for term in terms.as_ref() {
            total = total.checked_add(value!(term, c)).filter(|&it| it != NONE).ok_or_else(|| c.bail(()))?;
        }
        Ok(total)
    })
}

fn sequence(ty: Ty, before: impl AsRef<[(usize, Operand)]> + Send + Sync + 'static, last: Operand) -> Operand {
    Operand::code(ty, move |c| {
        for (register, statement) in before.as_ref() {
            c.machine.registers[register % REGISTERS] = value!(statement, c);
        }
        last.run(c)
    })
}

/// Gives a range of no offers.
fn unmade(ty: Ty, count: Operand) -> Operand {
    Operand::one(ty, count, |c, count| {
        c.offering.offers.leave_unmade(count as usize).map(|()| 0).map_err(|fault| c.bail(fault))
    })
}
