//! A compiled function, and the ways into it.

use std::ops::Range;

use crate::diagnostic::limits;
use crate::spec::{Atom, Ty, Value};
use crate::vocabulary::{Context, Measure, Operand, REGISTERS, Signal, Stop};

/// The functions during which others may be entered again have the registers from this one up, and only those are saved.
pub const SAVED: usize = REGISTERS / 2;

pub struct Compiled {
    pub(super) body: Operand,
    /// Those of its own variables.
    pub(super) registers: Range<usize>,
    /// The register of the first argument that the engine passes.
    pub(super) passed: usize,
    pub(super) steps: i64,
    pub(super) result: Ty,
}

impl Compiled {
    #[inline(always)]
    pub fn run(&self, context: &mut Context, args: impl Iterator<Item = i64>) -> Result<i64, Stop> {
        self.pass(context, args);
        let value = self.enter(context)?;
        if has_room(context) { Ok(value) } else { Err(context.bail(())) }
    }

    #[inline(always)]
    pub fn pass(&self, context: &mut Context, args: impl Iterator<Item = i64>) {
        for (at, arg) in args.enumerate() {
            context.machine.registers[(self.passed + at) % REGISTERS] = arg;
        }
    }

    /// Runs it on the arguments that were passed, for what it does. False if it gave up.
    #[inline(always)]
    pub fn completes(&self, context: &mut Context) -> bool {
        context.fuel -= self.steps;
        context.fuel >= 0 && (self.body.run(context).is_ok() || returned(context).is_ok()) && has_room(context)
    }

    /// Runs it while other compiled code waits.
    #[inline]
    pub fn run_within(&self, context: &mut Context, args: &[Value]) -> Result<Value, Stop> {
        self.keeping_registers(context, |context| self.run(context, args.iter().map(|arg| arg.bits)))
            .map(|bits| Value { ty: self.result, bits })
    }

    pub fn as_measure(&self) -> Option<&dyn Measure> {
        matches!(self.result, Ty::One(Atom::Number | Atom::Boolean) | Ty::Optional(Atom::Number | Atom::Boolean))
            .then_some(self)
    }

    #[inline(always)]
    pub(super) fn keeping_registers(
        &self,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> Result<i64, Stop>,
    ) -> Result<i64, Stop> {
        if self.registers.end <= SAVED {
            return work(context);
        }
        let (used, start) = (SAVED..self.registers.end, context.machine.saved.len());
        context.machine.saved.extend_from_slice(&context.machine.registers[used.clone()]);
        let value = work(context);
        context.machine.registers[used].copy_from_slice(&context.machine.saved[start..]);
        context.machine.saved.truncate(start);
        value
    }

    #[inline(always)]
    pub(super) fn enter(&self, context: &mut Context) -> Result<i64, Stop> {
        charge(context, self.steps)?;
        match self.body.run(context) {
            Ok(value) => Ok(value),
            Err(Stop) => returned(context),
        }
    }
}

impl Measure for Compiled {
    fn of(&self, context: &mut Context, member: i64) -> Result<i64, Stop> {
        self.keeping_registers(context, |context| self.run(context, std::iter::once(member)))
    }
}

/// rhai makes a few more sets than compiled code does, so near the limit it must decide.
#[inline(always)]
fn has_room(context: &Context) -> bool {
    context.scratch.len() <= limits::SCRATCH_WORDS / 2
}

#[inline(never)]
fn returned(context: &Context) -> Result<i64, Stop> {
    if let Signal::Return(value) = context.machine.signal { Ok(value) } else { Err(Stop) }
}

#[inline(always)]
pub fn charge(context: &mut Context, steps: i64) -> Result<(), Stop> {
    context.fuel -= steps;
    if context.fuel < 0 { Err(context.bail(())) } else { Ok(()) }
}
