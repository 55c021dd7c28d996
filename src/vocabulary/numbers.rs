//! rhai's own arithmetic and logic, mirrored for type checks and compiled code.

use super::body::Lean;
use super::builtin::Op;
use super::values::{Range, Text};
use super::{Context, Mark, Vocabulary};
use crate::spec::{NONE, Value, Word};
use crate::state::{Fault, fault};

type C = Context;

macro_rules! mirrored {
    ($table:expr; $($usage:literal, $body:expr $(=> $method:ident($($arg:expr),*))*;)*) => {
        $($table.add(Mark::Fixed, $usage, "", $body).native()$(.$method($($arg),*))*;)*
    };
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("");
    mirrored! { vocabulary;
        "a + b", Lean(|_: &mut C, a: i64, b: i64| fitting(a.checked_add(b))) => op(Op::Plus);
        "a - b", Lean(|_: &mut C, a: i64, b: i64| fitting(a.checked_sub(b)));
        "a * b", Lean(|_: &mut C, a: i64, b: i64| fitting(a.checked_mul(b)));
        "a / b", |_: &mut C, a: i64, b: i64| fitting(a.checked_div(b));
        "a % b", |_: &mut C, a: i64, b: i64| fitting(a.checked_rem(b));
        "a ** b", |_: &mut C, a: i64, b: i64| fitting(u32::try_from(b).ok().and_then(|b| a.checked_pow(b)));
        "a << b", |_: &mut C, a: i64, b: i64| fitting(u32::try_from(b).ok().and_then(|b| a.checked_shl(b)));
        "a >> b", |_: &mut C, a: i64, b: i64| fitting(u32::try_from(b).ok().and_then(|b| a.checked_shr(b)));
        "a | b", |_: &mut C, a: i64, b: i64| fitting(Some(a | b));
        "a & b", |_: &mut C, a: i64, b: i64| fitting(Some(a & b));
        "a ^ b", |_: &mut C, a: i64, b: i64| fitting(Some(a ^ b));
        "-a", |_: &mut C, a: i64| fitting(a.checked_neg());
        "abs(a)", |_: &mut C, a: i64| fitting(a.checked_abs());
        "min(a, b)", |_: &mut C, a: i64, b: i64| Ok(a.min(b)) => sure();
        "max(a, b)", |_: &mut C, a: i64, b: i64| Ok(a.max(b)) => sure();
        "a < b", |_: &mut C, a: i64, b: i64| Ok(a < b) => sure() => op(Op::Less);
        "a <= b", |_: &mut C, a: i64, b: i64| Ok(a <= b) => sure() => op(Op::AtMost);
        "a > b", |_: &mut C, a: i64, b: i64| Ok(a > b) => sure() => op(Op::More);
        "a >= b", |_: &mut C, a: i64, b: i64| Ok(a >= b) => sure() => op(Op::AtLeast);
        "a.is_even", |_: &mut C, a: i64| Ok(a % 2 == 0) => sure();
        "a.is_odd", |_: &mut C, a: i64| Ok(a % 2 != 0) => sure();
        "!a", |_: &mut C, a: bool| Ok(!a) => sure() => op(Op::Not);
        "a | b", |_: &mut C, a: bool, b: bool| Ok(a | b) => sure();
        "a & b", |_: &mut C, a: bool, b: bool| Ok(a & b) => sure();
        "a .. b", |_: &mut C, a: i64, b: i64| range(a, Some(b));
        "a ..= b", |_: &mut C, a: i64, b: i64| range(a, b.checked_add(1));
        "range.contains(a)", |_: &mut C, range: Range, a: i64| Ok(range.numbers().contains(&a)) => sure();
        // Only people read text, and compiled code runs when nobody does.
        "text + a", |_: &mut C, _: Text, _: Value| Ok(Text(Word(u32::MAX))) => sure();
    }
}

/// The lowest number stands for none in compiled code, which therefore leaves it to rhai.
#[inline]
fn fitting(number: Option<i64>) -> Result<i64, Fault> {
    match number {
        Some(number) if number != NONE => Ok(number),
        _ => fault!("this divides by zero, or gives too large a number"),
    }
}

#[inline]
fn range(start: i64, end: Option<i64>) -> Result<Range, Fault> {
    end.and_then(|end| Range::new(start, end)).ok_or_else(|| Fault::new("this range is too large"))
}
