//! A compiled function, and the ways into it.

use std::ops::Range;

use crate::diagnostic::limits;
use crate::spec::{Ty, Value};
use crate::vocabulary::{Context, Operand, REGISTERS, Signal, Stop};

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
        for (at, arg) in args.enumerate() {
            context.machine.registers[(self.passed + at) % REGISTERS] = arg;
        }
        let value = self.enter(context)?;
        // rhai makes a few more sets than this did, so near the limit it must decide.
        if context.scratch.len() > limits::SCRATCH_WORDS / 2 { Err(context.bail(())) } else { Ok(value) }
    }

    /// Runs it while other compiled code waits.
    #[inline]
    pub fn run_within(&self, context: &mut Context, args: &[Value]) -> Result<Value, Stop> {
        self.keeping_registers(context, |context| self.run(context, args.iter().map(|arg| arg.bits)))
            .map(|bits| Value { ty: self.result, bits })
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

#[inline(never)]
fn returned(context: &Context) -> Result<i64, Stop> {
    if let Signal::Return(value) = context.machine.signal { Ok(value) } else { Err(Stop) }
}

#[inline(always)]
pub fn charge(context: &mut Context, steps: i64) -> Result<(), Stop> {
    context.fuel -= steps;
    if context.fuel < 0 { Err(context.bail(())) } else { Ok(()) }
}
