//! A ruleset's script: checked at load, compiled where it can be, and run on rhai otherwise.
//! [`Script::call`] is the one seam above it.

mod advice;
mod bridge;
mod bulk;
mod calls;
mod clashes;
mod copies;
mod effects;
mod errors;
mod hooks;
mod infer;
mod lints;
mod lower;
mod names;
mod optimise;
mod parse;
mod profile;
mod roots;
mod sandbox;
mod shortcuts;
mod switch;
mod syntax;
mod terms;
mod tree;
mod type_errors;
mod unused;
mod words;

use std::sync::Arc;

pub use crate::vocabulary::Hook;
pub use clashes::is_property;
pub use hooks::Obstacle;
pub use profile::{Probe, Spot};
#[cfg(test)]
pub use roots::FIXED as FIXED_HOOKS;
pub use shortcuts::Shortcuts;
pub use words::placeholders;

use crate::diagnostic::{Cause, Diagnostic, Error, Faults, Severity, Source, limits};
use crate::spec::{Atom, Files, Spec, Value, Word};
use crate::state::Fault;
use crate::vocabulary::{Callback, Context, Measure, Role, Vocabulary};
use hooks::Hooks;
use infer::{Checker, Typing};
use names::Constants;
use parse::Program;
use sandbox::Sandbox;

/// About how many of compiled code's steps take as long as one of rhai's.
const INTERPRETER_COST: u64 = 100;

/// Why a hook did not finish.
#[derive(Debug)]
pub enum Failure {
    /// Compiled code gave up, and left the position half changed. Only rhai can say why.
    Bailed,
    Error(Box<Diagnostic>),
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Error(Box::new(fault))
    }
}

/// Which of the two paths runs a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    /// Where the hook compiled; rhai elsewhere.
    Compiled,
    Rhai,
}

pub struct Script {
    program: Program,
    constants: Constants,
    sandbox: Sandbox,
    hooks: Hooks,
    probe: Option<Probe>,
    pub vocabulary: Arc<Vocabulary>,
    /// What is probably a slip, and does not stop the game.
    pub slips: Vec<Diagnostic>,
}

struct Handle(Arc<Script>);

impl std::fmt::Debug for Handle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Script")
    }
}

impl Callback for Handle {
    fn call(&self, context: &mut Context, hook: Hook, args: &[Value]) -> Result<Value, Fault> {
        match self.0.hooks.compiled(hook, args).filter(|_| !context.machine.is_interpreting) {
            Some(function) => function.run_within(context, args).map_err(|_| Fault::new("the script failed")),
            None => Ok(self.0.interpret(context, hook, args)?),
        }
    }

    fn gauge(&self, name: Word, of: Atom) -> Option<&dyn Measure> {
        self.0.hooks.compiled(Hook::Query(name), &[Value::one(of, 0)])?.as_measure()
    }
}

impl Script {
    /// Gives the script, and a context that holds its constants and the pieces as the YAML lays them out.
    pub fn load(files: &Files, mut spec: Spec, probe: Option<Probe>) -> Result<(Self, Box<Context>), Error> {
        let mut program = Program::parse(files, &[])?;
        program.declare_words(&mut spec);
        let mut context = Box::new(Context::new(Arc::new(spec)));
        let vocabulary = Arc::new(Vocabulary::new(&mut context));
        let mut faults = Faults::default();
        let mut constants = Constants::declared(&mut context, &mut faults);
        clashes::check_declared(&vocabulary, context.spec(), &mut faults);
        let captured = clashes::captured_methods(&program, &vocabulary, &mut faults);
        if !captured.is_empty() {
            program = Program::parse(files, &Vec::from_iter(captured.keys().copied()))?;
        }
        let mut sandbox = Sandbox::new(&vocabulary, &constants, &captured.into_values().collect());
        for constant in program.constants_in_order() {
            match constants.evaluate(constant, &program, &sandbox, &mut context) {
                Ok(()) => sandbox = sandbox.with(&constants),
                Err(fault) => faults.add(fault),
            }
        }
        let mut build = |typing, faults: &mut Faults| {
            let checker = Checker::new(&program, &vocabulary, &constants, &mut context, typing);
            Hooks::build(files, checker, probe.as_ref(), faults)
        };
        let is_sound = faults.len() == 0;
        let (mut hooks, mut warnings) = build(Typing::Full, &mut faults);
        // Format 1 did not look through `switch` or recursion, and what it loaded must still load.
        if is_sound && faults.len() > 0 && program.may_need_format_1_typing() {
            let mut others = Faults::default();
            (hooks, warnings) = build(Typing::Format1, &mut others);
            if others.len() == 0 {
                let found = std::mem::take(&mut faults).finish().err().into_iter().flat_map(|error| error.faults);
                warnings.extend(found.map(|fault| Diagnostic { severity: Severity::Warning, ..fault }));
            }
        }
        faults.finish()?;
        warnings.extend(lints::warnings(&program, context.spec()));
        Ok((Self { program, constants, sandbox, hooks, probe, vocabulary, slips: warnings }, context))
    }

    /// The faults that show in the scripts whatever the YAML says.
    pub fn syntax_faults(files: &Files) -> Vec<Diagnostic> {
        Program::parse(files, &[]).err().map_or_else(Vec::new, |error| error.faults)
    }

    #[inline]
    pub fn has(&self, hook: Hook) -> bool {
        self.hooks.get(hook).is_some()
    }

    /// Runs a hook with `g` and these arguments, and gives its result if that is a number or a boolean.
    #[inline(always)]
    pub fn call(&self, context: &mut Context, hook: Hook, args: &[Value], path: Path) -> Result<i64, Failure> {
        match self.hooks.compiled(hook, args).filter(|_| path == Path::Compiled) {
            Some(function) => function.run(context, args.iter().map(|arg| arg.bits)).map_err(|_| Failure::Bailed),
            None => {
                context.texts.clear();
                Ok(self.interpret(context, hook, args)?.bits)
            }
        }
    }

    /// For a context to keep, so that its builtins can call this script.
    pub fn callback(self: &Arc<Self>) -> Arc<dyn Callback> {
        Arc::new(Handle(self.clone()))
    }

    #[inline(never)]
    fn interpret(&self, context: &mut Context, hook: Hook, args: &[Value]) -> Result<Value, Diagnostic> {
        let name = hook.name(context.spec());
        let game = (hook != Hook::Captures).then_some(Value::one(Atom::Game, 0));
        let args: Vec<_> = game.iter().chain(args).map(|&value| bridge::to_dynamic(context, value)).collect();
        let place = || self.program.place_of(&name);
        if self.program.find(&name, args.len()).is_none() {
            let message = format!("there is no function `{name}` that takes `g` and {} more", args.len() - 1);
            return Err(Diagnostic::error(message).at(place()).help("check the `ask` or `then` that names it"));
        }
        let (role, fuel) = (std::mem::replace(&mut context.role, hook.role()), context.fuel);
        let outer = self.probe.as_ref().map(|probe| (probe, probe.enter(self.first_line(&name))));
        let result = self.sandbox.call(context, &self.program.ast, &name, args);
        outer.into_iter().for_each(|(probe, line)| _ = probe.enter(line));
        context.role = role;
        context.effort += INTERPRETER_COST * (fuel - context.fuel).unsigned_abs();
        let result = result.map_err(|error| {
            let fault = errors::at_run(*error, &self.program.lines, &self.constants);
            // rhai forgets where a script was when it is stopped.
            let endless = || self.program.first_loop(&name).filter(|_| context.fuel < 0);
            let fault = fault.or_because(Cause::Script);
            if fault.place.is_some() { fault } else { fault.at(endless().or_else(place)) }
        })?;
        match (hook, roots::result(hook)) {
            (Hook::Query(_), _) => bridge::to_value(context, &result).map_err(|fault| fault.0.at(place())),
            (_, []) => Ok(Value::NOTHING),
            (_, wanted) => match bridge::to_value(context, &result) {
                Ok(value) if wanted.contains(&value.ty) => Ok(value),
                _ => Err(roots::wrong_result(&name, wanted, &bridge::describe(context, &result)).at(place())),
            },
        }
    }

    /// Runs a snippet with `g` and every function of the script, and shows its value.
    pub fn evaluate(&self, context: &mut Context, source: &Arc<Source>) -> Result<String, Diagnostic> {
        let mut lines = self.program.lines.clone();
        let snippet = parse::snippet(source, &mut lines)?;
        // Its words in quotes must count as fixed, as the script's own do.
        for statement in snippet.statements() {
            syntax::statement(statement).walk(&mut |part| {
                if let syntax::Construct::Word(text) = &part.construct {
                    Arc::make_mut(&mut context.table.spec).words.intern(text);
                }
            });
        }
        (context.role, context.fuel) = (Role::Acting, limits::SCRIPT_STEPS);
        let game = ("g", rhai::Dynamic::from(Value::one(Atom::Game, 0)));
        let value = self.sandbox.run(context, &self.program.ast.merge(&snippet), vec![game]);
        let value = value.map_err(|error| errors::at_run(*error, &lines, &self.constants))?;
        Ok(bridge::show(context, &value))
    }

    /// Whether anything in it ends the game.
    pub fn can_end(&self) -> bool {
        let mut endings = self.vocabulary.builtins.iter().filter(|builtin| builtin.ends_game);
        endings.any(|builtin| self.program.calls(&builtin.name))
    }

    /// Warnings of lines that fail if they ever run.
    pub fn doomed(&self) -> &[Diagnostic] {
        &self.hooks.doomed
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.doomed().iter().chain(&self.slips)
    }

    /// The hooks that stay on rhai, each with the line that keeps it there.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.hooks.obstacles
    }

    /// The functions and constants that are written in this file.
    pub fn names_in(&self, source: &Arc<Source>) -> Vec<&str> {
        let program = &self.program;
        let functions = program.functions.iter().filter(|it| !it.is_closure() && Arc::ptr_eq(&it.source, source));
        let is_here = |at| program.lines.place(at).is_some_and(|place| Arc::ptr_eq(&place.source, source));
        let constants = program.constants.iter().filter(|it| is_here(it.at));
        constants.map(|it| it.name.as_str()).chain(functions.map(|it| it.name.as_str())).collect()
    }

    /// Where a script function is defined.
    pub fn place_of(&self, name: &str) -> Option<crate::diagnostic::Place> {
        self.program.place_of(name)
    }
}

#[cfg(test)]
pub fn is_rhais_own(name: &str) -> bool {
    sandbox::NATIVES.contains_key(name)
}
