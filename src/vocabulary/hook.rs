//! The script's functions that the engine calls, and the way back to them from a builtin.

use super::{Context, Role, Stop};
use crate::diagnostic::limits::{self, ACTION_ARGS, STEP_ARGS};
use crate::spec::{Action, Atom, Spec, Ty, Value, Word, identifier};
use crate::state::{Fault, Move, Step, past_limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    Setup,
    Moves,
    Outcome,
    Score,
    Evaluate,
    Imagine,
    Captures,
    /// The seat to move has no legal move.
    Stuck,
    Action(Action),
    /// An action's function that also takes the arguments of the question that it answers.
    Answer(Action),
    /// A step of the agenda that has an effect.
    Step(Word),
    /// One that offers answers.
    Question(Word),
    /// A function that is named in the YAML or in a call, and only reads: a value, a test, a notation.
    Query(Word),
}

impl Hook {
    /// The name of its script function.
    pub fn name(self, spec: &Spec) -> String {
        match self {
            Self::Setup => "setup".into(),
            Self::Moves => "moves".into(),
            Self::Outcome => "outcome".into(),
            Self::Score => "score".into(),
            Self::Evaluate => "evaluate".into(),
            Self::Imagine => "imagine".into(),
            Self::Captures => "captures".into(),
            Self::Stuck => "no_moves".into(),
            Self::Action(action) | Self::Answer(action) => format!("on_{}", identifier(&spec.action(action).written)),
            Self::Step(name) | Self::Question(name) | Self::Query(name) => spec.words.text(name).into(),
        }
    }

    pub const fn role(self) -> Role {
        match self {
            Self::Setup | Self::Stuck | Self::Action(_) | Self::Answer(_) | Self::Step(_) => Role::Acting,
            Self::Moves | Self::Question(_) => Role::Offering,
            Self::Outcome => Role::Judging,
            Self::Score | Self::Evaluate | Self::Query(_) => Role::Reading,
            Self::Imagine => Role::Imagining,
            Self::Captures => Role::Loading,
        }
    }
}

/// The script, as its builtins see it.
pub trait Callback: Send + Sync + std::fmt::Debug {
    fn call(&self, context: &mut Context, hook: Hook, args: &[Value]) -> Result<Value, Fault>;

    /// The same for a function of one argument, to be called again and again. None unless it is compiled and gives a
    /// number, a boolean or none.
    fn gauge(&self, name: Word, of: Atom) -> Option<&dyn Measure>;
}

pub trait Measure {
    fn of(&self, context: &mut Context, member: i64) -> Result<i64, Stop>;
}

/// The arguments of one call of a hook.
pub type Args = smallvec::SmallVec<[Value; ACTION_ARGS + STEP_ARGS]>;

impl Context {
    /// Calls the script from within a builtin.
    pub fn call_back(&mut self, hook: Hook, args: &[Value]) -> Result<Value, Fault> {
        self.calling_back(hook, |context, script| script.call(context, hook, args))
    }

    /// Lets `work` call a hook as often as it likes.
    #[inline(always)]
    pub(super) fn calling_back<T>(
        &mut self,
        hook: Hook,
        work: impl FnOnce(&mut Self, &dyn Callback) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let script = self.script.clone().ok_or_else(|| Fault::new("no game is running"))?;
        if self.machine.callbacks >= limits::CALLBACK_DEPTH {
            past_limit!(
                "`{}` leads back to itself, deeper than the limit of {}",
                hook.name(self.spec()),
                limits::CALLBACK_DEPTH
            );
        }
        self.machine.callbacks += 1;
        let value = work(self, &*script);
        self.machine.callbacks -= 1;
        value
    }

    /// A step's own arguments, with its sets and lists made again.
    #[inline]
    pub fn arguments(&mut self, step: &Step) -> [Value; STEP_ARGS] {
        let mut args = [Value::NOTHING; STEP_ARGS];
        for (at, arg) in args.iter_mut().enumerate().take(step.arity.into()) {
            *arg = match step.types[at] {
                Ty::Nothing => Value::NOTHING,
                ty if ty.has_items() => Value { ty, bits: self.pack(ty, step.values(at)) },
                ty => Value { ty, bits: step.args[at] },
            };
        }
        args
    }

    /// The function that carries a move out, and what it gets: the move's arguments, with a choice of several
    /// as one list; then as many of the question's as it asks for.
    pub fn handler(&mut self, made: Move, question: Option<&Step>) -> (Hook, Args) {
        let action = self.table.spec.action(made.action);
        let (single, extra) = (action.choice.unwrap_or(action.args.len()), action.extra);
        let mut args = Args::from_slice(&made.values(&self.table.spec)[..single]);
        if action.choice.is_some() {
            let chosen = made.args[single..made.arity.into()].iter().map(|&item| item.into());
            args.push(Value { ty: Ty::List(action.args[single].atom), bits: self.scratch.list(chosen) as i64 });
        }
        let asked = question.filter(|_| extra > 0).map_or([Value::NOTHING; STEP_ARGS], |step| self.arguments(step));
        args.extend_from_slice(&asked[..extra]);
        (if extra == 0 { Hook::Action(made.action) } else { Hook::Answer(made.action) }, args)
    }
}
