//! A move: an action with its arguments.

use crate::diagnostic::limits::ACTION_ARGS;
use crate::spec::{Action, ArgSpec, Atom, Cell, NONE, Spec, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub action: Action,
    pub arity: u8,
    /// Zero past `arity`.
    pub args: [i32; ACTION_ARGS],
}

impl Move {
    #[inline]
    pub const fn bare(action: Action) -> Self {
        Self { action, arity: 0, args: [0; ACTION_ARGS] }
    }

    /// None for an argument that is left out.
    #[inline(always)]
    pub fn bits(&self, at: usize) -> i64 {
        if at < self.arity.into() { self.args[at % ACTION_ARGS].into() } else { NONE }
    }

    /// The arguments as the action's handler gets them: those left out are none.
    #[inline]
    pub fn values(&self, spec: &Spec) -> [Value; ACTION_ARGS] {
        let (action, mut values) = (spec.action(self.action), [Value::NOTHING; ACTION_ARGS]);
        for (at, value) in values.iter_mut().enumerate().take(action.args.len()) {
            *value = Value { ty: action.arg_type(at), bits: self.bits(at) };
        }
        values
    }

    /// The arguments that it has, each with its declaration.
    pub fn arguments<'a>(
        &self,
        spec: &'a Spec,
    ) -> impl DoubleEndedIterator<Item = (&'a ArgSpec, i32)> + Clone + use<'a> {
        spec.action(self.action).args.iter().zip(self.args).take(self.arity.into())
    }

    /// The action and then each argument, in plain lower case.
    pub fn words(&self, spec: &Spec) -> Vec<String> {
        let args = self.arguments(spec).map(|(arg, bits)| spec.spell_arg(arg, bits.into()));
        std::iter::once(spec.action(self.action).name.clone()).chain(args).collect()
    }

    /// The cells that it names.
    pub fn cells<'a>(&self, spec: &'a Spec) -> impl Iterator<Item = Cell> + use<'a> {
        let is_cell =
            |atom, bits: i32| atom == Atom::Cell || (atom == Atom::Target && spec.target_cell(bits.into()).is_some());
        self.arguments(spec)
            .filter(move |(arg, bits)| is_cell(arg.atom, *bits))
            .map(|(_, bits)| Cell::at(bits as usize))
    }

    pub fn spelt(&self, spec: &Spec) -> String {
        self.words(spec).join(" ")
    }
}
