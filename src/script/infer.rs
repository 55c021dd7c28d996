//! Infers the typed tree from the hooks' argument types and the function table.

use std::collections::HashMap;

use rhai::Position;

use super::misfit;
use super::names::Constants;
use super::parse::Program;
use super::syntax::{Form, Syntax};
use super::tree::{Expr, Instance, Node, Note, StepUse};
use crate::diagnostic::{Diagnostic, Severity, limits};
use crate::spec::{NONE, Ty};
use crate::vocabulary::{Context, Mode, Vocabulary};

/// Syntax nodes to look at in all, since each function is checked once for each list of types.
const BUDGET: usize = 2_000_000;

pub struct Checker<'a> {
    pub program: &'a Program,
    pub vocabulary: &'a Vocabulary,
    pub constants: &'a Constants,
    pub context: &'a mut Context,
    pub instances: Vec<Instance>,
    /// None while an instance is being checked. A function that no hook reaches has no mode.
    known: HashMap<(usize, Vec<Ty>, Option<Mode>), Option<usize>>,
    depth: usize,
    work: usize,
    pub frame: Frame,
}

pub struct Variable {
    name: String,
    /// Where it is declared, and which of those declared there it is.
    key: (Position, usize),
    pub ty: Ty,
    pub constant: bool,
}

/// One pass through one function.
#[derive(Default)]
pub struct Frame {
    pub mode: Option<Mode>,
    pub is_own: bool,
    pub variables: Vec<Variable>,
    scope: Vec<usize>,
    /// The types that variables turned out to need. Widening one calls for another pass.
    widened: HashMap<(Position, usize), Ty>,
    again: bool,
    returns: Option<Ty>,
    breaks: bool,
    /// Inside a branch that these options never take.
    pub dead: bool,
    pub obstacle: Option<(Position, String)>,
    pub faults: Vec<Diagnostic>,
    pub doomed: Vec<Diagnostic>,
    pub callees: Vec<usize>,
    pub agenda: Vec<StepUse>,
}

impl<'a> Checker<'a> {
    pub fn new(
        program: &'a Program,
        vocabulary: &'a Vocabulary,
        constants: &'a Constants,
        context: &'a mut Context,
    ) -> Self {
        let (instances, known, frame) = (Vec::new(), HashMap::new(), Frame::default());
        Self { program, vocabulary, constants, context, instances, known, depth: 0, work: 0, frame }
    }

    /// None for a function that calls itself, or lies too deep to follow.
    pub fn instance(&mut self, function: usize, args: &[Ty], mode: Option<Mode>) -> Option<usize> {
        let key = (function, args.to_vec(), mode);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        if self.depth >= limits::CALL_DEPTH || self.work > BUDGET {
            return None;
        }
        self.known.insert(key.clone(), None);
        self.depth += 1;
        let outer = std::mem::take(&mut self.frame);
        let instance = self.function(function, args, mode);
        self.frame = outer;
        self.depth -= 1;
        self.instances.push(instance);
        self.known.insert(key, Some(self.instances.len() - 1));
        Some(self.instances.len() - 1)
    }

    /// The faults in the value of a top-level `const` that working it out does not show.
    pub fn constant(&mut self, value: &Syntax) -> Vec<Diagnostic> {
        self.frame = Frame { mode: Some(Mode::Loading), ..Frame::default() };
        self.node(value);
        std::mem::take(&mut self.frame).faults
    }

    fn function(&mut self, index: usize, args: &[Ty], mode: Option<Mode>) -> Instance {
        let function = &self.program.functions[index];
        let body = loop {
            let widened = std::mem::take(&mut self.frame.widened);
            self.frame = Frame { mode, is_own: function.is_own, widened, ..Frame::default() };
            for (number, (name, &ty)) in function.params.iter().zip(args).enumerate() {
                self.frame
                    .faults
                    .extend(self.constants.shadowing(name).map(|fault| fault.at(function.place_of_param(name))));
                self.add_variable(name, (Position::NONE, number), ty);
            }
            let body = self.node(&function.body);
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
        let Frame { variables, returns, obstacle, faults, doomed, callees, agenda, .. } =
            std::mem::take(&mut self.frame);
        let (result, steps) = (returns.unwrap_or(Ty::Never).join(body.ty), function.body.steps());
        let (variables, takes_game) = (variables.len(), args.first() == Some(&Ty::GAME));
        Instance {
            function: index,
            variables,
            takes_game,
            body,
            result,
            steps,
            depth,
            obstacle,
            faults,
            doomed,
            callees,
            agenda,
        }
    }

    /// Reports a fault, and gives a node that causes no more.
    pub fn fault(&mut self, at: Position, fault: Diagnostic) -> Node {
        if self.frame.faults.len() < limits::FAULTS {
            self.frame.faults.push(fault.at(self.program.lines.place(at)));
        }
        Node::never()
    }

    /// Notes a line that fails if it ever runs. Whether it does cannot be told, so the rules still load.
    pub fn doom(&mut self, at: Position, fault: Diagnostic) {
        if !self.frame.dead && self.frame.doomed.len() < limits::FAULTS {
            let warning = Diagnostic { severity: Severity::Warning, ..fault };
            self.frame.doomed.push(warning.at(self.program.lines.place(at)));
        }
    }

    /// Notes that only rhai can run this, and gives a node of unknown type.
    pub fn obstacle(&mut self, at: Position, why: &str) -> Node {
        self.frame.obstacle.get_or_insert_with(|| (at, why.into()));
        Node::new(Ty::Any, Expr::Bail)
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

    fn declare(&mut self, name: &str, at: Position, ty: Ty) -> usize {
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

    /// Works `node` out into a nameless variable, and gives that variable.
    pub fn hold(&mut self, node: Node, before: &mut Vec<Node>) -> Node {
        if node.bits().is_some() {
            return node;
        }
        let (slot, ty, note) = (self.frame.variables.len(), node.ty, node.note.clone());
        self.frame.variables.push(Variable { name: String::new(), key: (Position::NONE, 0), ty, constant: true });
        before.push(Node::new(Ty::Nothing, Expr::Store(slot, Box::new(node))));
        Node { note, ..Node::new(ty, Expr::Local(slot)) }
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

    pub fn store(&mut self, slot: usize, value: Node, at: Position) -> Node {
        self.widen(slot, value.ty);
        if self.frame.variables[slot].ty == Ty::Any {
            self.obstacle(at, &format!("`{}` does not keep one type", self.frame.variables[slot].name));
        }
        Node::new(Ty::Nothing, Expr::Store(slot, Box::new(value)))
    }

    /// A node whose value is used.
    pub fn value(&mut self, syntax: &Syntax) -> Node {
        let node = self.node(syntax);
        if node.ty == Ty::Any {
            self.obstacle(syntax.at, "the type of this is not always the same");
        }
        if node.ty == Ty::GAME && node.bits().is_none() {
            self.obstacle(syntax.at, "`g` is worked out here, not just passed on");
        }
        node
    }

    pub fn values(&mut self, parts: &[Syntax]) -> Vec<Node> {
        parts.iter().map(|part| self.value(part)).collect()
    }

    fn condition(&mut self, syntax: &Syntax) -> Node {
        let node = self.value(syntax);
        let help = match node.ty {
            Ty::BOOLEAN | Ty::Any | Ty::Never => return node,
            Ty::Optional(crate::spec::Atom::Boolean) => return self.convert(node, Ty::BOOLEAN),
            Ty::Optional(_) => "compare it, as in `!= none`",
            ty if ty.is_collection() || ty == Ty::ZONE => "ask `.is_empty`, or compare `.count`",
            _ => "compare it with `==`, `<` or the like",
        };
        let message = format!("a condition must be true or false, and this is {}", node.ty.described());
        self.fault(syntax.at, Diagnostic::error(message).help(help))
    }

    /// Checks a part that runs only when `condition` is `wanted`.
    fn guarded(&mut self, condition: &Node, wanted: bool, check: impl FnOnce(&mut Self) -> Node) -> Node {
        let was_dead = self.frame.dead;
        self.frame.dead |= condition.bits() == Some((!wanted).into());
        let node = check(self);
        self.frame.dead = was_dead;
        node
    }

    fn branch(condition: Node, then: Node, otherwise: Node) -> Node {
        let ty = then.ty.join(otherwise.ty);
        match condition.bits() {
            Some(0) => Node { ty, ..otherwise },
            Some(_) => Node { ty, ..then },
            None => Node::new(ty, Expr::If(Box::new([condition, then, otherwise]))),
        }
    }

    /// `&&` goes on while its parts are true, and `||` while they are false.
    fn logic(&mut self, parts: &[Syntax], goes_on: bool) -> Node {
        let Some((first, rest)) = parts.split_first() else { return Node::never() };
        let first = self.condition(first);
        if rest.is_empty() {
            return first;
        }
        if rest.len() > limits::EXPRESSION_DEPTH {
            return Node { ty: Ty::BOOLEAN, ..self.obstacle(parts[0].at, "this condition is too long") };
        }
        let rest = self.guarded(&first, goes_on, |checker| checker.logic(rest, goes_on));
        let stop = Node::constant(Ty::BOOLEAN, (!goes_on).into());
        Node {
            ty: Ty::BOOLEAN,
            ..if goes_on { Self::branch(first, rest, stop) } else { Self::branch(first, stop, rest) }
        }
    }

    pub fn node(&mut self, syntax: &Syntax) -> Node {
        self.work += 1;
        let at = syntax.at;
        match &syntax.form {
            Form::Nothing => Node::nothing(),
            Form::Number(number) => Node::constant(Ty::NUMBER, *number),
            Form::Boolean(flag) => Node::constant(Ty::BOOLEAN, (*flag).into()),
            Form::Word(text) => match self.context.spec().words.find(text) {
                Some(word) => Node::constant(Ty::WORD, word.0.into()),
                None => Node::constant(Ty::Text, NONE),
            },
            Form::Interpolation(parts) => {
                let parts = parts.iter().map(|part| self.node(part)).collect();
                Node::constant(Ty::Text, NONE).after(parts)
            }
            Form::List(items) => self.list(items, at),
            Form::Variable(name) => self.variable(name, at),
            Form::Call(name, args) => self.call(name, args, at),
            Form::Chain(root, links) => self.chain(root, links),
            Form::And(parts) => self.logic(parts, true),
            Form::Or(parts) => self.logic(parts, false),
            Form::Coalesce(parts) if parts.len() > limits::EXPRESSION_DEPTH => self.obstacle(at, "this is too long"),
            Form::Coalesce(parts) => {
                let or_else = |rest: Node, first: Node| {
                    let present = match first.ty {
                        Ty::Nothing => Ty::Never,
                        Ty::Optional(atom) => Ty::One(atom),
                        _ => return first,
                    };
                    Node::new(present.join(rest.ty), Expr::Coalesce(Box::new([first, rest])))
                };
                self.values(parts).into_iter().rev().reduce(or_else).unwrap_or_else(Node::never)
            }
            Form::Block(statements) => {
                let (outer, was_dead) = (self.frame.scope.len(), self.frame.dead);
                let (mut nodes, mut leaves) = (Vec::new(), false);
                for statement in statements {
                    leaves |= nodes.push_mut(self.node(statement)).leaves();
                    self.frame.dead |= leaves;
                }
                self.frame.scope.truncate(outer);
                self.frame.dead = was_dead;
                let node = nodes.pop().unwrap_or_else(Node::nothing).after(nodes);
                Node { ty: if leaves { Ty::Never } else { node.ty }, ..node }
            }
            Form::If(parts) => {
                let condition = self.condition(&parts[0]);
                let then = self.guarded(&condition, true, |checker| checker.node(&parts[1]));
                let otherwise = self.guarded(&condition, false, |checker| checker.node(&parts[2]));
                let node = Self::branch(condition, then, otherwise);
                let lacks_else = matches!(&parts[2].form, Form::Block(statements) if statements.is_empty());
                if lacks_else && matches!(node.expr, Expr::If(_)) { Node { note: Note::Partial, ..node } } else { node }
            }
            Form::While(condition, body) => {
                let endless = condition.is_none();
                let condition = condition.as_ref().map_or(Node::constant(Ty::BOOLEAN, 1), |it| self.condition(it));
                let (body, breaks) = self.loop_body(body);
                let expr = Expr::While { condition: Box::new(condition), body, steps: syntax.steps() };
                Node::new(if endless && !breaks { Ty::Never } else { Ty::Nothing }, expr)
            }
            Form::For { item, counter, over, body } => self.for_loop(item, counter.as_ref(), over, body),
            Form::Let { name, constant, value } => {
                let value = self.value(value);
                let slot = self.declare(name, at, value.ty);
                self.frame.variables[slot].constant = *constant;
                self.store(slot, value, at)
            }
            Form::Assign { target, operator, value } => self.assign(target, *operator, value, at),
            Form::Break => {
                self.frame.breaks = true;
                Node::new(Ty::Never, Expr::Break)
            }
            Form::Continue => Node::new(Ty::Never, Expr::Continue),
            Form::Return(value) => {
                let value = self.node(value);
                self.frame.returns = Some(self.frame.returns.unwrap_or(Ty::Never).join(value.ty));
                Node::new(Ty::Never, Expr::Return(Box::new(value)))
            }
            Form::Throw(value) => {
                self.node(value);
                Node::never()
            }
            Form::Switch(parts) => {
                let types: Vec<Ty> = parts.iter().map(|part| self.node(part).ty).collect();
                if super::bridge::type_id(types[0]) == super::bridge::type_id(Ty::KIND) {
                    let message = format!("`switch` cannot match {}", types[0].described());
                    return self.fault(at, Diagnostic::error(message).help("use `if` and `else if` with `==`"));
                }
                self.obstacle(at, "`switch` is not compiled; `if` is")
            }
            Form::Foreign(what, parts) => {
                self.frame.breaks = true;
                parts.iter().for_each(|part| _ = self.node(part));
                self.obstacle(at, &format!("{what} is not compiled"))
            }
        }
    }

    fn list(&mut self, items: &[Syntax], at: Position) -> Node {
        let items = self.values(items);
        match items.iter().map(|item| item.ty).reduce(Ty::join) {
            None => Node::constant(Ty::EmptyList, 0),
            Some(Ty::Never) => Node::never(),
            Some(Ty::One(atom) | Ty::Optional(atom)) if items.iter().all(|item| item.ty != Ty::Nothing) => {
                let items: Vec<Node> = items.into_iter().map(|item| self.convert(item, Ty::One(atom))).collect();
                match items.iter().map(Node::bits).collect::<Option<Vec<_>>>() {
                    Some(bits) => Node::constant(Ty::List(atom), self.context.scratch.list(bits) as i64),
                    None => Node::new(Ty::List(atom), Expr::List(items)),
                }
            }
            _ => self.obstacle(at, "a compiled list holds single values of one type"),
        }
    }

    fn variable(&mut self, name: &str, at: Position) -> Node {
        if let Some(slot) = self.lookup(name) {
            let ty = self.frame.variables[slot].ty;
            return if ty == Ty::GAME { Node::constant(ty, 0) } else { Node::new(ty, Expr::Local(slot)) };
        }
        match self.constants.get(name) {
            Some(named) => match named.value {
                Some(value) if named.words.is_empty() => Node::constant(value.ty, value.bits),
                Some(value) => Node { note: Note::Words(named.words.clone()), ..Node::constant(value.ty, value.bits) },
                None => self.obstacle(at, &format!("the constant `{name}` is of a type that is not compiled")),
            },
            None if self.frame.dead || self.frame.scope.len() > 2 * limits::VARIABLES => Node::never(),
            None if self.frame.faults.len() >= limits::FAULTS => Node::never(),
            None if self.context.spec().absent.contains(&name.to_lowercase()) => {
                let count = self.context.spec().seats.len();
                let fault = Diagnostic::error(format!("`{name}` does not play when `players` is {count}"));
                self.fault(at, fault.help(format!("name it only inside `if players > {count} {{ ... }}`")))
            }
            None => {
                let locals: Vec<&str> =
                    self.frame.scope.iter().map(|&slot| self.frame.variables[slot].name.as_str()).collect();
                let fault = misfit::with_holder(self.vocabulary, name, self.constants.unknown(name, &locals));
                self.fault(at, fault)
            }
        }
    }

    /// Also says whether the body can leave the loop.
    fn loop_body(&mut self, body: &Syntax) -> (Box<Node>, bool) {
        let outer = std::mem::take(&mut self.frame.breaks);
        let body = Box::new(self.node(body));
        (body, std::mem::replace(&mut self.frame.breaks, outer))
    }

    fn for_loop(
        &mut self,
        item: &(String, Position),
        counter: Option<&(String, Position)>,
        over: &Syntax,
        body: &Syntax,
    ) -> Node {
        let mut collection = self.value(over);
        let ty = match (collection.ty, collection.ty.item()) {
            (Ty::EmptyList | Ty::Never, _) => Ty::Never,
            (Ty::Any, _) => Ty::Any,
            (ty, Some(atom)) if ty.is_collection() => Ty::One(atom),
            (ty, _) => {
                collection = self.fault(over.at, misfit::not_a_collection(ty));
                Ty::Never
            }
        };
        let outer = self.frame.scope.len();
        let counter = counter.map(|(name, at)| self.declare(name, *at, Ty::NUMBER));
        let item = self.declare(&item.0, item.1, ty);
        let (steps, (body, _)) = (body.steps(), self.loop_body(body));
        self.frame.scope.truncate(outer);
        Node::new(Ty::Nothing, Expr::For { item, counter, over: Box::new(collection), body, steps })
    }
}
