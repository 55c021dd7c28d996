//! The hooks that every move runs, kept where a runner reaches them without going through the rules.

use std::sync::Arc;

use super::lower::Compiled;
use super::{Hook, Path, Script};
use crate::spec::{Action, Spec};
use crate::state::Move;
use crate::vocabulary::Context;

#[derive(Clone)]
pub struct Shortcuts {
    /// None where the script lacks the hook.
    pub moves: Option<Shortcut>,
    pub outcome: Option<Shortcut>,
    pub handlers: Arc<[Handler]>,
}

/// Empty for a hook that stays on rhai.
#[derive(Clone)]
pub struct Shortcut(Option<Arc<Compiled>>);

pub struct Handler {
    arity: usize,
    /// Empty too unless it takes just the move's own arguments, one by one.
    code: Shortcut,
}

impl Script {
    pub fn shortcuts(&self, spec: &Spec) -> Shortcuts {
        let shortcut = |hook| Shortcut(self.hooks.direct(hook).cloned());
        let handler = |id| {
            let action = spec.action(id);
            let is_plain = action.choice.is_none() && action.extra == 0;
            let code = if is_plain { shortcut(Hook::Action(id)) } else { Shortcut(None) };
            Handler { arity: action.args.len(), code }
        };
        let [moves, outcome] = [Hook::Moves, Hook::Outcome].map(|hook| self.has(hook).then(|| shortcut(hook)));
        Shortcuts { moves, outcome, handlers: (0..spec.actions.len()).map(Action::at).map(handler).collect() }
    }
}

impl Shortcut {
    /// None if the hook must be called through the script.
    #[inline(always)]
    pub fn compiled(&self, path: Path) -> Option<&Compiled> {
        self.0.as_deref().filter(|_| path == Path::Compiled)
    }
}

impl Handler {
    /// Likewise. Its arguments are put in place.
    #[inline(always)]
    pub fn compiled(&self, context: &mut Context, made: &Move, path: Path) -> Option<&Compiled> {
        let code = self.code.compiled(path)?;
        match self.arity {
            0 => {}
            1 => code.pass(context, std::iter::once(made.bits(0))),
            arity => code.pass(context, (0..arity).map(|at| made.bits(at))),
        }
        Some(code)
    }
}
