//! `for` and `while`.

use super::Lowering;
use super::function::charge;
use crate::spec::{NONE, Ty};
use crate::state::{Scratch, bits};
use crate::vocabulary::{Context, Operand, REGISTERS, Range, Signal, Stop, value};

/// One pass through a loop. False if it left the loop.
#[inline(always)]
fn pass(context: &mut Context, body: &Operand, steps: i64) -> Result<bool, Stop> {
    charge(context, steps)?;
    if body.run(context).is_ok() { Ok(true) } else { goes_on(context) }
}

#[inline(never)]
fn goes_on(context: &Context) -> Result<bool, Stop> {
    match context.machine.signal {
        Signal::Continue => Ok(true),
        Signal::Break => Ok(false),
        _ => Err(Stop),
    }
}

/// The body of a `for` loop, and the registers of its item and its counter.
struct Each {
    item: usize,
    counter: usize,
    body: Operand,
    steps: i64,
}

impl Each {
    #[inline(always)]
    fn visit(&self, context: &mut Context, item: i64, count: usize) -> Result<bool, Stop> {
        context.machine.registers[self.item % REGISTERS] = item;
        context.machine.registers[self.counter % REGISTERS] = count as i64;
        pass(context, &self.body, self.steps)
    }
}

pub fn repeat(ty: Ty, condition: Operand, body: Operand, steps: i64) -> Operand {
    Operand::code(ty, move |c| {
        while value!(condition, c) != 0 && pass(c, &body, steps)? {}
        Ok(NONE)
    })
}

impl Lowering<'_> {
    pub(super) fn for_loop(
        &self,
        (item, counter): (usize, Option<usize>),
        over: Operand,
        body: Operand,
        steps: i64,
    ) -> Operand {
        let each = Each { item, counter: counter.unwrap_or(Operand::WASTE), body, steps };
        match over.ty {
            Ty::Range => Operand::code(Ty::Nothing, move |c| {
                for (count, number) in Range::from_bits(value!(over, c)).numbers().enumerate() {
                    if !each.visit(c, number, count)? {
                        break;
                    }
                }
                Ok(NONE)
            }),
            Ty::One(set) => {
                let width = self.spec.width(set);
                Operand::code(Ty::Nothing, move |c| {
                    let (set, mut count) = (value!(over, c) as u64, 0);
                    for index in 0..width {
                        for bit in bits::ones(c.scratch.word(set, width, index)) {
                            if !each.visit(c, (index * 64 + bit) as i64, count)? {
                                return Ok(NONE);
                            }
                            count += 1;
                        }
                    }
                    Ok(NONE)
                })
            }
            _ => Operand::code(Ty::Nothing, move |c| {
                let list = value!(over, c) as u64;
                for index in 0..Scratch::list_len(list) {
                    if !each.visit(c, c.scratch.item(list, index), index)? {
                        break;
                    }
                }
                Ok(NONE)
            }),
        }
    }
}
