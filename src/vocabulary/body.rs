//! From one Rust function to a builtin's signature, its call from rhai and its compiled call.

use super::values::Typed;
use super::{Context, Operand, value};
use crate::spec::{Ty, Value};
use crate::state::Fault;

/// A function so small and so common that it is worth a second closure, for when all its arguments are leaves.
#[derive(Clone)]
pub(super) struct Lean<F>(pub F);

/// A Rust function that can be a builtin.
pub(super) trait Body<Signature>: Clone + Send + Sync + 'static {
    fn params() -> Vec<Ty>;
    fn result() -> Ty;
    fn call(&self, context: &mut Context, args: &[Value]) -> Result<i64, Fault>;
    fn compile(self, ty: Ty, args: Vec<Operand>) -> Option<Operand>;
}

macro_rules! body {
    ($($arg:ident: $Arg:ident),*) => {
        impl<F, R: Typed, $($Arg: Typed),*> Body<(R, $($Arg),*)> for F
        where
            F: Fn(&mut Context, $($Arg),*) -> Result<R, Fault> + Clone + Send + Sync + 'static,
        {
            fn params() -> Vec<Ty> {
                vec![$($Arg::TY),*]
            }

            fn result() -> Ty {
                R::TY
            }

            fn call(&self, context: &mut Context, args: &[Value]) -> Result<i64, Fault> {
                let [$($arg),*] = args else { return Err(Fault::new("wrong number of arguments")) };
                self(context, $($Arg::unpack($arg.bits, $arg.ty)),*).map(R::pack)
            }

            fn compile(self, ty: Ty, args: Vec<Operand>) -> Option<Operand> {
                let [$($arg),*] = <[Operand; _]>::try_from(args).ok()?;
                Some(Operand::code(ty, move |context| {
                    // `g` carries nothing, and is always a constant.
                    $(let $arg = $Arg::unpack(if matches!($Arg::TY, Ty::GAME) { 0 } else { value!($arg, context) }, $arg.ty);)*
                    self(context, $($arg),*).map(R::pack).map_err(|fault| context.bail(fault))
                }))
            }
        }

        impl<F, R: Typed, $($Arg: Typed),*> Body<(R, $($Arg),*)> for Lean<F>
        where
            F: Fn(&mut Context, $($Arg),*) -> Result<R, Fault> + Clone + Send + Sync + 'static,
        {
            fn params() -> Vec<Ty> {
                F::params()
            }

            fn result() -> Ty {
                R::TY
            }

            fn call(&self, context: &mut Context, args: &[Value]) -> Result<i64, Fault> {
                Body::call(&self.0, context, args)
            }

            fn compile(self, ty: Ty, args: Vec<Operand>) -> Option<Operand> {
                let [$($arg),*] = &args[..] else { return None };
                let ($(Some($arg),)*) = ($($arg.as_leaf().map(|leaf| (leaf, $arg.ty)),)*) else { return self.0.compile(ty, args) };
                Some(Operand::code(ty, move |context| {
                    $(let $arg = $Arg::unpack(if matches!($Arg::TY, Ty::GAME) { 0 } else { $arg.0.get(context) }, $arg.1);)*
                    (self.0)(context, $($arg),*).map(R::pack).map_err(|fault| context.bail(fault))
                }))
            }
        }
    };
}

body!(a: A);
body!(a: A, b: B);
body!(a: A, b: B, c: C);
body!(a: A, b: B, c: C, d: D);
body!(a: A, b: B, c: C, d: D, e: E);
body!(a: A, b: B, c: C, d: D, e: E, f: G);
