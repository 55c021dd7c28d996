//! Values that are worked out once. Each use is charged the steps that the first took, as it would be on rhai.

use std::sync::OnceLock;

use super::function::charge;
use crate::script::tree::Input;
use crate::spec::{NONE, Ty};
use crate::vocabulary::{Context, Operand, REGISTERS, Stop};

/// The value, and its steps.
#[inline(never)]
fn measured(c: &mut Context, value: &Operand) -> Result<(i64, i64), Stop> {
    let fuel = c.fuel;
    value.run(c).map(|value| (value, fuel - c.fuel))
}

/// Kept in a register and the next, until the first is set to none.
pub fn until_cleared(ty: Ty, register: usize, value: Operand) -> Operand {
    Operand::code(ty, move |c| {
        let (kept, steps) = (register % REGISTERS, (register + 1) % REGISTERS);
        if c.machine.registers[kept] == NONE {
            (c.machine.registers[kept], c.machine.registers[steps]) = measured(c, &value)?;
        } else {
            charge(c, c.machine.registers[steps])?;
        }
        Ok(c.machine.registers[kept])
    })
}

/// Kept for all games and threads, by the values of `inputs`. A function's variables start at the register `first`.
pub fn in_table(ty: Ty, inputs: &[Input], first: usize, value: Operand) -> Option<Operand> {
    let side = |input: &Input| {
        let operand = input.variable.map_or_else(Operand::me, |slot| Operand::register(Ty::Any, first + slot));
        Some((operand.plus(Ty::Any, -input.least).as_leaf()?, input.count))
    };
    let sides: Vec<_> = inputs.iter().map(side).collect::<Option<_>>()?;
    let entries = inputs.iter().map(|input| input.count).product();
    let table = Table { entries: vec![OnceLock::new(); entries], value };
    Some(match sides[..] {
        [(only, _)] => Operand::code(ty, move |c| table.get(c, only.get(c) as usize)),
        _ => Operand::code(ty, move |c| {
            let mut at = 0;
            for &(input, count) in &sides {
                let Some(place) = Some(input.get(c) as usize).filter(|&it| it < count) else {
                    return table.value.run(c);
                };
                at = at * count + place;
            }
            table.get(c, at)
        }),
    })
}

struct Table {
    entries: Vec<OnceLock<(i64, i64)>>,
    value: Operand,
}

impl Table {
    #[inline(always)]
    fn get(&self, c: &mut Context, at: usize) -> Result<i64, Stop> {
        // `check` must meet the slips that other games pass over.
        match self.entries.get(at).and_then(OnceLock::get).filter(|_| !c.is_strict) {
            Some(&(value, steps)) => charge(c, steps).map(|()| value),
            None => self.work_out(c, at),
        }
    }

    #[inline(never)]
    fn work_out(&self, c: &mut Context, at: usize) -> Result<i64, Stop> {
        let found = measured(c, &self.value)?;
        self.entries.get(at).inspect(|entry| _ = entry.set(found));
        Ok(found.0)
    }
}
