//! Infers the typed tree from the hooks' argument types and the function table.

use std::collections::HashMap;

use indexmap::IndexMap;
use rhai::Position;

use super::names::Constants;
use super::parse::Program;
use super::syntax::Syntax;
use super::tree::{Actions, Call, Expr, Instance, Term};
use crate::diagnostic::{Diagnostic, Severity, limits};
use crate::spec::Ty;
use crate::vocabulary::{Context, Role, Vocabulary};

/// Syntax terms to look at in all, since each function is checked once for each list of types.
const BUDGET: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typing {
    Full,
    /// Nothing is known of what a `switch` gives, or a function that calls itself.
    Format1,
}

pub struct Checker<'a> {
    pub program: &'a Program,
    pub vocabulary: &'a Vocabulary,
    pub constants: &'a Constants,
    pub context: &'a mut Context,
    pub instances: Vec<Instance>,
    pub typing: Typing,
    /// A function that no hook reaches has no role.
    known: IndexMap<(usize, Vec<Ty>, Option<Role>), usize>,
    /// The instances being checked, outermost first, each with whether it has called itself.
    pub open: Vec<(usize, bool)>,
    pub work: usize,
    pub frame: Frame,
}

pub struct Variable {
    pub name: String,
    /// Where it is declared, and which of those declared there it is.
    key: (Position, usize),
    pub ty: Ty,
    pub constant: bool,
}

/// One pass through one function.
#[derive(Default)]
pub struct Frame {
    pub role: Option<Role>,
    pub is_own: bool,
    pub variables: Vec<Variable>,
    pub scope: Vec<usize>,
    /// The types that variables turned out to need. Widening one calls for another pass.
    widened: HashMap<(Position, usize), Ty>,
    again: bool,
    pub returns: Option<Ty>,
    pub breaks: bool,
    /// Inside a branch that these options never take.
    pub dead: bool,
    pub obstacle: Option<(Position, String)>,
    pub faults: Vec<Diagnostic>,
    pub doomed: Vec<Diagnostic>,
    pub slips: Vec<Diagnostic>,
    pub callees: Vec<usize>,
    pub later: Vec<Call>,
    pub actions: Actions,
}

impl<'a> Checker<'a> {
    pub fn new(
        program: &'a Program,
        vocabulary: &'a Vocabulary,
        constants: &'a Constants,
        context: &'a mut Context,
        typing: Typing,
    ) -> Self {
        let (instances, known, frame) = Default::default();
        Self { program, vocabulary, constants, context, instances, typing, known, open: Vec::new(), work: 0, frame }
    }

    /// None for a function that lies too deep to follow. One that calls itself is first taken to give nothing there,
    /// and is checked again until what it gives stays the same.
    pub fn instance(&mut self, function: usize, args: &[Ty], role: Option<Role>) -> Option<usize> {
        let key = (function, args.to_vec(), role);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        if self.open.len() >= limits::CALL_DEPTH || self.work > BUDGET {
            return None;
        }
        let (index, outer) = (self.instances.len(), std::mem::take(&mut self.frame));
        self.instances.push(Instance { function, ..Instance::default() });
        self.known.insert(key, index);
        let known = self.known.len();
        self.instances[index] = loop {
            self.open.push((index, false));
            let instance = self.function(function, args, role);
            let (assumed, calls_itself) = (self.instances[index].result, self.open.pop().is_some_and(|it| it.1));
            if !calls_itself || assumed.join(instance.result) == assumed {
                break Instance { result: assumed.join(instance.result), ..instance };
            }
            self.instances[index].result = assumed.join(instance.result);
            self.instances.truncate(index + 1);
            self.known.truncate(known);
        };
        self.frame = outer;
        Some(index)
    }

    /// The faults in the value of a top-level `const` that working it out does not show.
    pub fn constant(&mut self, value: &Syntax) -> Vec<Diagnostic> {
        self.frame = Frame { role: Some(Role::Loading), ..Frame::default() };
        self.term(value);
        std::mem::take(&mut self.frame).faults
    }

    fn function(&mut self, index: usize, args: &[Ty], role: Option<Role>) -> Instance {
        let function = &self.program.functions[index];
        let body = loop {
            let widened = std::mem::take(&mut self.frame.widened);
            self.frame = Frame { role, is_own: function.is_own, widened, ..Frame::default() };
            for (number, (name, &ty)) in function.params.iter().zip(args).enumerate() {
                self.frame
                    .faults
                    .extend(self.constants.shadowing(name).map(|fault| fault.at(function.place_of_param(name))));
                self.add_variable(name, (Position::NONE, number), ty);
            }
            let body = self.term(&function.body);
            if !self.frame.again {
                break body;
            }
            if self.work > BUDGET {
                self.frame.faults.clear();
                self.obstacle(function.body.at, "the script is too large to work out its types");
                break body;
            }
        };
        let depth = 1 + self.frame.callees.iter().map(|&callee| self.instances[callee].depth).max().unwrap_or(0);
        if depth >= limits::CALL_DEPTH {
            self.obstacle(function.body.at, "its calls go too deep");
        }
        let Frame { variables, returns, obstacle, faults, doomed, slips, callees, later, actions, .. } =
            std::mem::take(&mut self.frame);
        let (result, steps) = (returns.unwrap_or(Ty::Never).join(body.ty), function.body.steps());
        let (variables, takes_game) = (variables.len(), args.first() == Some(&Ty::GAME));
        Instance {
            function: index,
            arguments: args.len(),
            variables,
            takes_game,
            body,
            result,
            steps,
            depth,
            obstacle,
            faults,
            doomed,
            slips,
            callees,
            later,
            actions,
        }
    }

    /// Reports a fault, and gives a term that causes no more.
    pub fn fault(&mut self, at: Position, fault: Diagnostic) -> Term {
        if self.frame.faults.len() < limits::FAULTS {
            self.frame.faults.push(fault.at(self.program.lines.place(at)));
        }
        Term::never()
    }

    /// Notes a line that fails if it ever runs. Whether it does cannot be told, so the rules still load.
    pub fn doom(&mut self, at: Position, fault: Diagnostic) {
        if !self.frame.dead && self.frame.doomed.len() < limits::FAULTS {
            let warning = Diagnostic { severity: Severity::Warning, ..fault };
            self.frame.doomed.push(warning.at(self.program.lines.place(at)));
        }
    }

    /// Notes that only rhai can run this, and gives a term of unknown type.
    pub fn obstacle(&mut self, at: Position, why: &str) -> Term {
        self.frame.obstacle.get_or_insert_with(|| (at, why.into()));
        Term::new(Ty::Any, Expr::Bail)
    }

    fn add_variable(&mut self, name: &str, key: (Position, usize), ty: Ty) -> usize {
        let ty = self.frame.widened.get(&key).map_or(ty, |wider| wider.join(ty));
        self.frame.scope.push(self.frame.variables.len());
        self.frame.variables.push(Variable { name: name.into(), key, ty, constant: false });
        if self.frame.scope.len() >= limits::VARIABLES {
            self.obstacle(key.0, "it has too many variables");
        }
        self.frame.variables.len() - 1
    }

    pub fn declare(&mut self, name: &str, at: Position, ty: Ty) -> usize {
        if let Some(fault) = self.constants.shadowing(name) {
            self.fault(at, fault);
        }
        self.add_variable(name, (at, 0), ty)
    }

    pub fn lookup(&self, name: &str) -> Option<usize> {
        self.frame
            .scope
            .iter()
            .rev()
            .copied()
            .take(2 * limits::VARIABLES)
            .find(|&slot| self.frame.variables[slot].name == name)
    }

    /// Works `term` out into a nameless variable, and gives that variable.
    pub fn hold(&mut self, term: Term, before: &mut Vec<Term>) -> Term {
        if term.bits().is_some() {
            return term;
        }
        let (slot, ty, note) = (self.frame.variables.len(), term.ty, term.note.clone());
        self.frame.variables.push(Variable { name: String::new(), key: (Position::NONE, 0), ty, constant: true });
        before.push(Term::store(slot, term));
        Term { note, ..Term::new(ty, Expr::Local(slot)) }
    }

    /// Makes room in a variable's type for another.
    pub fn widen(&mut self, slot: usize, ty: Ty) {
        let variable = &mut self.frame.variables[slot];
        if variable.ty.join(ty) != variable.ty {
            variable.ty = variable.ty.join(ty);
            self.frame.widened.insert(variable.key, variable.ty);
            self.frame.again = true;
        }
    }

    pub fn store(&mut self, slot: usize, value: Term, at: Position) -> Term {
        self.widen(slot, value.ty);
        if self.frame.variables[slot].ty == Ty::Any {
            self.obstacle(at, &format!("`{}` does not keep one type", self.frame.variables[slot].name));
        }
        Term::store(slot, value)
    }
}
