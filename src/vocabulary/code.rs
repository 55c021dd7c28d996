//! The pieces that compiled scripts are made of.

use super::Context;
use crate::spec::Ty;

/// How many variables all compiled functions of a ruleset have together.
pub const REGISTERS: usize = 1024;
/// Always 0, so that a constant is this register plus a number.
const ZERO: usize = 0;
pub(super) const ME: usize = 1;

/// Compiled code is unwinding, for the reason in [`Machine::signal`].
#[derive(Clone, Copy, Debug)]
pub struct Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Something is wrong, and rhai must run the move again to say what.
    Bail,
    Return(i64),
    Break,
    Continue,
}

/// What compiled code keeps while it runs.
#[derive(Clone, Debug)]
pub struct Machine {
    pub signal: Signal,
    /// Its variables.
    pub registers: [i64; REGISTERS],
    /// The variables of calls that wait while the same function runs again.
    pub saved: Vec<i64>,
    /// How deep functions have called themselves, and builtins the script.
    pub depth: usize,
    pub(super) callbacks: usize,
    /// rhai is running, so what builtins call back runs there too.
    pub is_interpreting: bool,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            signal: Signal::Bail,
            registers: [0; REGISTERS],
            saved: Vec::new(),
            depth: 0,
            callbacks: 0,
            is_interpreting: false,
        }
    }
}

type Code = Box<dyn Fn(&mut Context) -> Result<i64, Stop> + Send + Sync>;

/// A compiled expression: a closure, or without a call, a register plus a number.
pub struct Operand {
    code: Option<Code>,
    register: u16,
    plus: i64,
    pub ty: Ty,
}

impl Operand {
    /// The first register that compiled functions may use.
    pub const FIRST_FREE: usize = ME + 1;

    pub fn constant(ty: Ty, value: i64) -> Self {
        Self { code: None, register: ZERO as u16, plus: value, ty }
    }

    pub fn register(ty: Ty, register: usize) -> Self {
        Self { code: None, register: register as u16, plus: 0, ty }
    }

    pub fn code(ty: Ty, code: impl Fn(&mut Context) -> Result<i64, Stop> + Send + Sync + 'static) -> Self {
        Self { code: Some(Box::new(code)), register: 0, plus: 0, ty }
    }

    pub fn typed(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    /// Whether running it can have an effect or fail.
    pub fn is_code(&self) -> bool {
        self.code.is_some()
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        (!self.is_code() && usize::from(self.register) == ZERO).then_some(self.plus)
    }

    pub(super) fn plus(self, ty: Ty, number: i64) -> Self {
        if self.is_code() {
            return Self::code(ty, move |context| Ok(self.run(context)? + number));
        }
        Self { plus: self.plus + number, ty, ..self }
    }

    #[inline(always)]
    pub fn run(&self, context: &mut Context) -> Result<i64, Stop> {
        match &self.code {
            Some(code) => code(context),
            None => Ok(context.machine.registers[usize::from(self.register) % REGISTERS].wrapping_add(self.plus)),
        }
    }
}

impl Context {
    #[cold]
    pub fn bail<E>(&mut self, _cause: E) -> Stop {
        self.machine.signal = Signal::Bail;
        Stop
    }
}
