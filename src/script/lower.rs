//! The compiled path: the typed tree as closures over the function table.
//!
//! Every value is an `i64`, and each variable has a fixed register, above those of all that its function calls.
//! Where a function is entered again while it runs, those registers are saved around the call.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use smallvec::SmallVec;

use super::bulk::ITEMS_A_STEP;
use super::tree::{Expr, Instance, Term};
use crate::diagnostic::limits;
use crate::spec::{NONE, Spec, Ty, Value};
use crate::state::{Scratch, bits};
use crate::vocabulary::{Coercion, Context, Operand, REGISTERS, Range, Signal, Stop, Vocabulary};

pub struct Compiled {
    body: Operand,
    first: usize,
    end: usize,
    /// The register of the first argument that the engine passes.
    passed: usize,
    steps: i64,
    result: Ty,
}

impl Compiled {
    #[inline(always)]
    pub fn run(&self, context: &mut Context, args: impl Iterator<Item = i64>) -> Result<i64, Stop> {
        for (at, arg) in args.enumerate() {
            context.machine.registers[(self.passed + at) % REGISTERS] = arg;
        }
        let value = self.enter(context)?;
        // rhai makes a few more sets than this did, so near the limit it must decide.
        if context.scratch.len() > limits::SCRATCH_WORDS / 2 { Err(context.bail(())) } else { Ok(value) }
    }

    /// Runs it while other compiled code waits.
    pub fn run_within(&self, context: &mut Context, args: &[Value]) -> Result<Value, Stop> {
        self.keeping_registers(context, |context| self.run(context, args.iter().map(|arg| arg.bits)))
            .map(|bits| Value { ty: self.result, bits })
    }

    #[inline]
    fn keeping_registers(
        &self,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> Result<i64, Stop>,
    ) -> Result<i64, Stop> {
        let (used, start) = (Operand::FIRST_FREE..self.end, context.machine.saved.len());
        context.machine.saved.extend_from_slice(&context.machine.registers[used.clone()]);
        let value = work(context);
        context.machine.registers[used].copy_from_slice(&context.machine.saved[start..]);
        context.machine.saved.truncate(start);
        value
    }

    #[inline(always)]
    fn enter(&self, context: &mut Context) -> Result<i64, Stop> {
        charge(context, self.steps)?;
        self.body
            .run(context)
            .or_else(|stop| if let Signal::Return(value) = context.machine.signal { Ok(value) } else { Err(stop) })
    }
}

#[inline(always)]
fn charge(context: &mut Context, steps: i64) -> Result<(), Stop> {
    context.fuel -= steps;
    if context.fuel < 0 { Err(context.bail(())) } else { Ok(()) }
}

#[inline(always)]
fn raise(context: &mut Context, signal: Signal) -> Result<i64, Stop> {
    context.machine.signal = signal;
    Err(Stop)
}

/// One pass through a loop. False if it left the loop.
#[inline(always)]
fn pass(context: &mut Context, body: &Operand, steps: i64) -> Result<bool, Stop> {
    charge(context, steps)?;
    match body.run(context) {
        Ok(_) => Ok(true),
        Err(stop) => match context.machine.signal {
            Signal::Continue => Ok(true),
            Signal::Break => Ok(false),
            _ => Err(stop),
        },
    }
}

pub struct Lowering<'a> {
    vocabulary: &'a Vocabulary,
    instances: &'a [Instance],
    spec: &'a Spec,
    done: HashMap<usize, Option<Arc<Compiled>>>,
    /// For each instance, the way back to it from a call that it leads to.
    links: Vec<Arc<OnceLock<Weak<Compiled>>>>,
    /// The first register of the function being lowered.
    first: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(vocabulary: &'a Vocabulary, instances: &'a [Instance], spec: &'a Spec) -> Self {
        Self {
            vocabulary,
            instances,
            spec,
            done: HashMap::new(),
            links: instances.iter().map(|_| Arc::default()).collect(),
            first: 0,
        }
    }

    /// None if the registers do not suffice.
    pub fn function(&mut self, index: usize) -> Option<Arc<Compiled>> {
        if let Some(done) = self.done.get(&index) {
            return done.clone();
        }
        let compiled = self.lower(&self.instances[index]).map(Arc::new);
        compiled.iter().for_each(|it| _ = self.links[index].set(Arc::downgrade(it)));
        self.done.insert(index, compiled.clone());
        compiled
    }

    fn lower(&mut self, instance: &Instance) -> Option<Compiled> {
        let mut first = Operand::FIRST_FREE;
        for &callee in &instance.callees {
            first = first.max(self.function(callee)?.end);
        }
        let end = Some(first + instance.variables).filter(|&end| end <= REGISTERS)?;
        self.first = first;
        let body = self.tail(&instance.body)?;
        Some(Compiled {
            body,
            first,
            end,
            passed: first + usize::from(instance.takes_game),
            steps: instance.steps,
            result: instance.result,
        })
    }

    /// A term whose value is the function's: here `return` needs no unwinding.
    fn tail(&self, term: &Term) -> Option<Operand> {
        match &term.expr {
            Expr::Return(value) => self.tail(value),
            Expr::If(parts) => {
                Some(branch(term.ty, self.term(&parts[0])?, self.tail(&parts[1])?, self.tail(&parts[2])?))
            }
            Expr::Block(parts) => self.tail_block(term.ty, parts),
            _ => self.term(term),
        }
    }

    fn tail_block(&self, ty: Ty, parts: &[Term]) -> Option<Operand> {
        let (last, before) = parts.split_last()?;
        let returns = |term: &Term| match &term.expr {
            Expr::Block(parts) => parts.last().is_some_and(|last| matches!(last.expr, Expr::Return(_))),
            expr => matches!(expr, Expr::Return(_)),
        };
        // `if c { return x; } rest` is `if c { x } else { rest }`.
        let guard = before.iter().enumerate().filter(|_| parts.len() <= 32).find_map(|(at, term)| match &term.expr {
            Expr::If(guard) if returns(&guard[1]) && guard[2].bits().is_some() => Some((at, guard)),
            _ => None,
        });
        let Some((at, guard)) = guard else { return Some(sequence(ty, self.terms(before)?, self.tail(last)?)) };
        let rest = self.tail_block(ty, &parts[at + 1..])?;
        Some(sequence(ty, self.terms(&parts[..at])?, branch(ty, self.term(&guard[0])?, self.tail(&guard[1])?, rest)))
    }

    fn terms(&self, terms: &[Term]) -> Option<Vec<Operand>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&self, term: &Term) -> Option<Operand> {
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
                    c.machine.registers[register % REGISTERS] = value.run(c)?;
                    Ok(NONE)
                })
            }
            Expr::Builtin(builtin, args) => self.vocabulary.builtins[*builtin].compile(self.terms(args)?)?.typed(ty),
            Expr::Convert(coercion, value) => self.convert(ty, *coercion, self.term(value)?),
            Expr::Call(callee, args) => self.call(ty, *callee, args)?,
            Expr::Recur(callee, frames, args) => self.recur(ty, *callee, *frames, args)?,
            Expr::Equal(wanted, parts) => self.equal(*wanted, self.term(&parts[0])?, self.term(&parts[1])?),
            Expr::If(parts) => branch(ty, self.term(&parts[0])?, self.term(&parts[1])?, self.term(&parts[2])?),
            Expr::Coalesce(parts) => {
                let (first, rest) = (self.term(&parts[0])?, self.term(&parts[1])?);
                Operand::code(ty, move |c| {
                    first.run(c).and_then(|value| if value == NONE { rest.run(c) } else { Ok(value) })
                })
            }
            Expr::Block(parts) => {
                let mut parts = self.terms(parts)?;
                let last = parts.pop()?;
                sequence(ty, parts, last)
            }
            Expr::List(items) => {
                let items = self.terms(items)?;
                Operand::code(ty, move |c| {
                    let values = items.iter().map(|item| item.run(c)).collect::<Result<SmallVec<[i64; 16]>, _>>()?;
                    Ok(c.scratch.list(values) as i64)
                })
            }
            Expr::While { condition, body, steps } => {
                let (condition, body, steps) = (self.term(condition)?, self.term(body)?, *steps);
                Operand::code(ty, move |c| {
                    while condition.run(c)? != 0 && pass(c, &body, steps)? {}
                    Ok(NONE)
                })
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

    fn convert(&self, ty: Ty, coercion: Coercion, value: Operand) -> Operand {
        // A set's bits may look like none.
        if value.ty.is_collection() {
            return Operand::code(ty, move |c| {
                value.run(c).and_then(|bits| coercion.apply(c, bits).map_err(|it| c.bail(it)))
            });
        }
        let present =
            move |c: &mut Context| value.run(c).and_then(|bits| if bits == NONE { Err(c.bail(())) } else { Ok(bits) });
        match coercion {
            Coercion::Present(_) => Operand::code(ty, present),
            Coercion::Single(set) if self.spec.width(set) == 1 => {
                Operand::code(ty, move |c| Ok(1 << (present(c)? & 63)))
            }
            _ => Operand::code(ty, move |c| {
                present(c).and_then(|bits| coercion.apply(c, bits).map_err(|fault| c.bail(fault)))
            }),
        }
    }

    fn call(&self, ty: Ty, callee: usize, args: &[Term]) -> Option<Operand> {
        let function = self.done.get(&callee)?.clone()?;
        let passed = args.iter().enumerate().filter(|(_, arg)| arg.ty != Ty::GAME);
        let mut args =
            passed.map(|(at, arg)| Some((function.first + at, self.term(arg)?))).collect::<Option<Vec<_>>>()?;
        // An argument may call a function that shares the callee's registers, so none is stored before all are known.
        Some(match args.len() {
            0 => Operand::code(ty, move |c| function.enter(c)),
            1 => {
                let (register, arg) = args.pop()?;
                Operand::code(ty, move |c| {
                    c.machine.registers[register % REGISTERS] = arg.run(c)?;
                    function.enter(c)
                })
            }
            _ => Operand::code(ty, move |c| {
                let mut values = SmallVec::<[i64; 8]>::new();
                for (_, arg) in &args {
                    values.push(arg.run(c)?);
                }
                args.iter()
                    .zip(values)
                    .for_each(|((register, _), value)| c.machine.registers[register % REGISTERS] = value);
                function.enter(c)
            }),
        })
    }

    fn recur(&self, ty: Ty, callee: usize, frames: usize, args: &[Term]) -> Option<Operand> {
        let (link, args) = (self.links[callee].clone(), self.terms(args)?);
        // It must give up no later than rhai, which also counts the calls that lead here and away.
        let room = limits::CALL_DEPTH.saturating_sub(self.instances.iter().map(|it| it.depth).max().unwrap_or(0));
        Some(Operand::code(ty, move |c| {
            let values = args.iter().map(|arg| arg.run(c)).collect::<Result<SmallVec<[i64; 8]>, _>>()?;
            let function = link.get().and_then(Weak::upgrade).filter(|_| c.machine.depth + frames <= room);
            let function = function.ok_or_else(|| c.bail(()))?;
            c.machine.depth += frames;
            let value = function.keeping_registers(c, |c| {
                c.machine.registers[function.first..][..values.len()].copy_from_slice(&values);
                function.enter(c)
            });
            c.machine.depth -= frames;
            value
        }))
    }

    fn equal(&self, wanted: bool, a: Operand, b: Operand) -> Operand {
        let width = match a.ty {
            Ty::One(set) if set.member().is_some() => self.spec.width(set),
            _ => 1,
        };
        if width == 1 {
            return Operand::code(Ty::BOOLEAN, move |c| Ok(((a.run(c)? == b.run(c)?) == wanted).into()));
        }
        Operand::code(Ty::BOOLEAN, move |c| {
            let (a, b) = (a.run(c)? as u64, b.run(c)? as u64);
            Ok(((c.scratch.words(&a, width) == c.scratch.words(&b, width)) == wanted).into())
        })
    }

    fn for_loop(&self, (item, counter): (usize, Option<usize>), over: Operand, body: Operand, steps: i64) -> Operand {
        let visit = move |c: &mut Context, value: i64, count: usize| {
            c.machine.registers[item % REGISTERS] = value;
            if let Some(counter) = counter {
                c.machine.registers[counter % REGISTERS] = count as i64;
            }
            pass(c, &body, steps)
        };
        match over.ty {
            Ty::Range => Operand::code(Ty::Nothing, move |c| {
                for (count, number) in Range::from_bits(over.run(c)?).numbers().enumerate() {
                    if !visit(c, number, count)? {
                        break;
                    }
                }
                Ok(NONE)
            }),
            Ty::One(set) => {
                let width = self.spec.width(set);
                Operand::code(Ty::Nothing, move |c| {
                    let (set, mut count) = (over.run(c)? as u64, 0);
                    for index in 0..width {
                        for bit in bits::ones(c.scratch.word(set, width, index)) {
                            if !visit(c, (index * 64 + bit) as i64, count)? {
                                return Ok(NONE);
                            }
                            count += 1;
                        }
                    }
                    Ok(NONE)
                })
            }
            _ => Operand::code(Ty::Nothing, move |c| {
                let list = over.run(c)? as u64;
                for index in 0..Scratch::list_len(list) {
                    if !visit(c, c.scratch.item(list, index), index)? {
                        break;
                    }
                }
                Ok(NONE)
            }),
        }
    }
}

/// A list, charged for as on rhai: a move that compiled code can finish must not run out of steps there.
fn mentioned(list: Operand) -> Operand {
    Operand::code(list.ty, move |c| {
        let list = list.run(c)?;
        charge(c, (Scratch::list_len(list as u64) / ITEMS_A_STEP) as i64).map(|()| list)
    })
}

fn branch(ty: Ty, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
    Operand::code(ty, move |c| if condition.run(c)? != 0 { then.run(c) } else { otherwise.run(c) })
}

fn sequence(ty: Ty, mut before: Vec<Operand>, last: Operand) -> Operand {
    before.retain(Operand::is_code);
    match <[Operand; 1]>::try_from(before) {
        Ok([first]) => Operand::code(ty, move |c| first.run(c).and_then(|_| last.run(c))),
        Err(before) if before.is_empty() => last.typed(ty),
        Err(before) => Operand::code(ty, move |c| {
            for statement in &before {
                statement.run(c)?;
            }
            last.run(c)
        }),
    }
}
