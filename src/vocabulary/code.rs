//! The pieces that compiled scripts are made of.

use super::Context;
use crate::spec::{Seat, Ty};

/// How many variables all compiled functions of a ruleset have together.
pub const REGISTERS: usize = 2048;
/// Always 0, so that a constant is this register plus a number.
const ZERO: usize = 0;
const ME: usize = 1;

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

type Code = dyn Fn(&mut Context) -> Result<i64, Stop> + Send + Sync;

/// A register plus a number, or the var in that slot of the position. It takes no call to read.
#[derive(Clone, Copy)]
pub struct Leaf {
    register: u16,
    plus: i64,
    is_var: bool,
}

impl Leaf {
    #[inline(always)]
    pub fn get(&self, context: &Context) -> i64 {
        let sum = context.machine.registers[usize::from(self.register) % REGISTERS].wrapping_add(self.plus);
        if self.is_var { context.table.position.vars.get(sum as usize).copied().unwrap_or(0) } else { sum }
    }
}

/// An operand's value, as `operand.run(context)?` gives it. A leaf goes through no `Result` here.
macro_rules! value {
    ($operand:expr, $context:expr) => {
        match $operand.code_or_leaf() {
            Ok(code) => code($context)?,
            Err(leaf) => leaf.get($context),
        }
    };
}
pub(crate) use value;

/// A compiled expression: a closure, or else a leaf.
pub struct Operand {
    code: Option<Box<Code>>,
    leaf: Leaf,
    /// What the closure does with the leaf, if that is known.
    form: Option<Form>,
    pub ty: Ty,
}

/// Small functions of one leaf. Whatever is given their value can do their work itself, and save a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The set of just that member.
    Single,
    /// The next seat, plus a number.
    Next(u16),
    KindOf,
    Attached,
    Neighbours,
}

impl Operand {
    /// A register for values that nobody reads.
    pub const WASTE: usize = ME + 1;
    /// The first register that compiled functions may use.
    pub const FIRST_FREE: usize = ME + 2;

    pub fn constant(ty: Ty, value: i64) -> Self {
        Self { code: None, form: None, leaf: Leaf { register: ZERO as u16, plus: value, is_var: false }, ty }
    }

    pub fn register(ty: Ty, register: usize) -> Self {
        Self { code: None, form: None, leaf: Leaf { register: register as u16, plus: 0, is_var: false }, ty }
    }

    pub fn me() -> Self {
        Self::register(Ty::SEAT, ME)
    }

    pub fn code(ty: Ty, code: impl Fn(&mut Context) -> Result<i64, Stop> + Send + Sync + 'static) -> Self {
        Self { code: Some(Box::new(code)), ..Self::constant(ty, 0) }
    }

    /// Works on the value of an operand, by a closure that suits whether that is a leaf. One that calls nothing has no
    /// registers to save, and takes half the time.
    pub fn one(
        ty: Ty,
        only: Self,
        work: impl Fn(&mut Context, i64) -> Result<i64, Stop> + Send + Sync + 'static,
    ) -> Self {
        match only.code {
            None => Self::code(ty, move |c| work(c, only.leaf.get(c))),
            Some(only) => Self::code(ty, move |c| (*only)(c).and_then(|only| work(c, only))),
        }
    }

    /// The same for two.
    pub fn pair(
        ty: Ty,
        [a, b]: [Self; 2],
        work: impl Fn(&mut Context, i64, i64) -> Result<i64, Stop> + Send + Sync + 'static,
    ) -> Self {
        match (a.code, b.as_leaf()) {
            (None, Some(b)) => Self::code(ty, move |c| work(c, a.leaf.get(c), b.get(c))),
            (Some(a), Some(b)) => Self::code(ty, move |c| (*a)(c).and_then(|a| work(c, a, b.get(c)))),
            (code, None) => {
                let a = Self { code, ..a };
                Self::code(ty, move |c| {
                    let (a, b) = (value!(a, c), value!(b, c));
                    work(c, a, b)
                })
            }
        }
    }

    /// [`Self::one`] for work that has a form.
    pub fn formed(
        ty: Ty,
        form: Form,
        only: Self,
        work: impl Fn(&mut Context, i64) -> Result<i64, Stop> + Send + Sync + 'static,
    ) -> Self {
        Self { leaf: only.leaf, form: only.as_leaf().map(|_| form), ..Self::one(ty, only, work) }
    }

    /// The same for a leaf that is at hand.
    pub fn of_leaf(
        ty: Ty,
        form: Option<Form>,
        leaf: Leaf,
        work: impl Fn(&mut Context, i64) -> Result<i64, Stop> + Send + Sync + 'static,
    ) -> Self {
        Self { leaf, form, ..Self::code(ty, move |c| work(c, leaf.get(c))) }
    }

    pub fn form(&self) -> Option<(Form, Leaf)> {
        self.form.map(|form| (form, self.leaf))
    }

    pub fn typed(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    /// Whether running it can have an effect or fail.
    pub fn is_code(&self) -> bool {
        self.code.is_some()
    }

    pub fn as_leaf(&self) -> Option<Leaf> {
        self.code.is_none().then_some(self.leaf)
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.as_leaf().filter(|leaf| usize::from(leaf.register) == ZERO && !leaf.is_var).map(|leaf| leaf.plus)
    }

    pub fn plus(self, ty: Ty, number: i64) -> Self {
        match self.as_leaf().filter(|leaf| !leaf.is_var) {
            Some(leaf) => Self { code: None, form: None, leaf: Leaf { plus: leaf.plus + number, ..leaf }, ty },
            None if let (Some((Form::Next(0), seat)), Ok(plus)) = (self.form(), number.try_into()) => {
                Self::of_leaf(ty, Some(Form::Next(plus)), seat, move |c, seat| Ok(c.next_seat(seat) + number))
            }
            None => Self::code(ty, move |context| Ok(value!(self, context) + number)),
        }
    }

    /// The var in the slot that this gives, if this is a leaf and no var itself.
    pub(super) fn as_slot(&self, ty: Ty, first: usize) -> Option<Self> {
        let leaf = self.as_leaf().filter(|leaf| !leaf.is_var)?;
        Some(Self { code: None, form: None, leaf: Leaf { plus: leaf.plus + first as i64, is_var: true, ..leaf }, ty })
    }

    /// The closure itself, since a call through its box would be one more.
    #[inline(always)]
    pub fn code_or_leaf(&self) -> Result<&Code, &Leaf> {
        match &self.code {
            Some(code) => Ok(&**code),
            None => Err(&self.leaf),
        }
    }

    #[inline(always)]
    pub fn run(&self, context: &mut Context) -> Result<i64, Stop> {
        match self.code_or_leaf() {
            Ok(code) => code(context),
            Err(leaf) => Ok(leaf.get(context)),
        }
    }
}

impl Context {
    /// The seat that the running hook is about.
    #[inline]
    pub fn me(&self) -> Seat {
        Seat(self.machine.registers[ME] as u8)
    }

    #[inline]
    pub fn set_me(&mut self, seat: Seat) {
        self.machine.registers[ME] = seat.0.into();
    }

    /// `seat.next`, as bits.
    #[inline(always)]
    pub(super) fn next_seat(&self, seat: i64) -> i64 {
        self.table.position.playing.after(Seat(seat as u8)).map_or(seat, |next| next.0.into())
    }

    #[cold]
    #[inline(never)]
    pub fn bail<E>(&mut self, _cause: E) -> Stop {
        self.machine.signal = Signal::Bail;
        Stop
    }
}
