//! Calls of the script's own functions.

use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::{Compiled, Lowering};
use crate::diagnostic::limits;
use crate::script::tree::Term;
use crate::spec::Ty;
use crate::vocabulary::{Operand, REGISTERS, value};

impl Lowering<'_> {
    pub(super) fn call(&self, ty: Ty, callee: usize, args: &[Term]) -> Option<Operand> {
        let function = self.done.get(&callee)?.clone()?;
        let passed = args.iter().enumerate().filter(|(_, arg)| arg.ty != Ty::GAME);
        let args = passed
            .map(|(at, arg)| Some((function.registers.start + at, self.term(arg)?)))
            .collect::<Option<Vec<_>>>()?;
        // An argument may call a function that shares the callee's registers, so none is stored before all are known.
        Some(match args.len() {
            0 => enter(ty, function, <[_; 0]>::try_from(args).ok()?),
            1 => enter(ty, function, <[_; 1]>::try_from(args).ok()?),
            2 => enter(ty, function, <[_; 2]>::try_from(args).ok()?),
            3 => enter(ty, function, <[_; 3]>::try_from(args).ok()?),
            4 => enter(ty, function, <[_; 4]>::try_from(args).ok()?),
            _ => Operand::code(ty, move |c| {
                let values = args.iter().map(|(_, arg)| arg.run(c)).collect::<Result<SmallVec<[i64; 8]>, _>>()?;
                args.iter()
                    .zip(values)
                    .for_each(|((register, _), value)| c.machine.registers[register % REGISTERS] = value);
                function.enter(c)
            }),
        })
    }

    pub(super) fn recur(&self, ty: Ty, callee: usize, frames: usize, args: &[Term]) -> Option<Operand> {
        let (link, args) = (self.links[callee].clone(), self.terms(args)?);
        // It must give up no later than rhai, which also counts the calls that lead here and away.
        let room = limits::CALL_DEPTH.saturating_sub(self.instances.iter().map(|it| it.depth).max().unwrap_or(0));
        Some(Operand::code(ty, move |c| {
            let values = args.iter().map(|arg| arg.run(c)).collect::<Result<SmallVec<[i64; 8]>, _>>()?;
            let function = link.get().and_then(Weak::upgrade).filter(|_| c.machine.depth + frames <= room);
            let function = function.ok_or_else(|| c.bail(()))?;
            c.machine.depth += frames;
            let value = function.keeping_registers(c, |c| {
                c.machine.registers[function.registers.start..][..values.len()].copy_from_slice(&values);
                function.enter(c)
            });
            c.machine.depth -= frames;
            value
        }))
    }
}

fn enter<const N: usize>(ty: Ty, function: Arc<Compiled>, args: [(usize, Operand); N]) -> Operand {
    Operand::code(ty, move |c| {
        let mut values = [0; N];
        for at in 0..N {
            values[at] = value!(args[at].1, c);
        }
        for at in 0..N {
            c.machine.registers[args[at].0 % REGISTERS] = values[at];
        }
        function.enter(c)
    })
}
