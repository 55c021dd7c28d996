//! rhai's syntax tree, read into one of our own. No other module depends on its unstable shape.

use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, BinaryExpr, Expr, FlowControl, Module, Position, ScriptFuncDef, Stmt};

#[derive(Clone, Debug)]
pub struct Syntax {
    pub at: Position,
    pub construct: Construct,
}

#[derive(Clone, Debug)]
pub enum Construct {
    Nothing,
    Number(i64),
    Boolean(bool),
    Word(String),
    Interpolation(Vec<Syntax>),
    List(Vec<Syntax>),
    Variable(String),
    /// A function or an operator.
    Call(String, Vec<Syntax>),
    Chain(Box<Syntax>, Vec<Link>),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
    Coalesce(Vec<Syntax>),
    Block(Vec<Syntax>),
    /// Condition, then, else.
    If(Box<[Syntax; 3]>),
    /// With no condition, `loop`.
    While(Option<Box<Syntax>>, Box<Syntax>),
    For {
        item: (String, Position),
        counter: Option<(String, Position)>,
        over: Box<Syntax>,
        body: Box<Syntax>,
    },
    Let {
        name: String,
        constant: bool,
        value: Box<Syntax>,
    },
    Assign {
        target: Box<Syntax>,
        operator: Option<&'static str>,
        value: Box<Syntax>,
    },
    Break,
    Continue,
    Return(Box<Syntax>),
    Throw(Box<Syntax>),
    /// The subject, then each arm's condition and value.
    Switch(Vec<Syntax>),
    /// What only rhai runs, with the parts that can still be checked.
    Foreign(&'static str, Vec<Syntax>),
}

/// One `.property`, `.method(...)` or `[index]`.
#[derive(Clone, Debug)]
pub struct Link {
    pub at: Position,
    /// As rhai names it: `get$count`, `send`, `index$get$`.
    pub name: String,
    pub args: Vec<Syntax>,
    /// Written with `?`: the rest of the chain is skipped if there is nothing here.
    pub optional: bool,
}

pub const INDEX: &str = "index$get$";
/// Ends the name of a method call that a function of the script must not capture.
pub const METHOD: &str = "__method";
pub const MAP: &str = "a map";

impl Syntax {
    /// What it is made of.
    pub fn parts(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        match &self.construct {
            Construct::Interpolation(parts)
            | Construct::List(parts)
            | Construct::Call(_, parts)
            | Construct::And(parts)
            | Construct::Or(parts)
            | Construct::Coalesce(parts)
            | Construct::Block(parts)
            | Construct::Switch(parts)
            | Construct::Foreign(_, parts) => Box::new(parts.iter()),
            Construct::If(parts) => Box::new(parts.iter()),
            Construct::Chain(root, links) => Box::new(links.iter().flat_map(|link| &link.args).chain([&**root])),
            Construct::While(condition, body) => Box::new(condition.as_deref().into_iter().chain([&**body])),
            Construct::For { over: a, body: b, .. } | Construct::Assign { target: a, value: b, .. } => {
                Box::new([&**a, &**b].into_iter())
            }
            Construct::Let { value, .. } | Construct::Return(value) | Construct::Throw(value) => {
                Box::new(std::iter::once(&**value))
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Calls `visit` for this and everything in it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.parts().for_each(|part| part.walk(visit));
    }

    /// More than the steps that rhai counts for one pass through it.
    pub fn steps(&self) -> i64 {
        let mut steps = 8;
        self.walk(&mut |part| {
            steps += 4 + if let Construct::Chain(_, links) = &part.construct { 4 * links.len() as i64 } else { 0 }
        });
        steps
    }
}

/// A function's body has a private type, which only a walk can enter.
pub fn body(function: &Arc<ScriptFuncDef>) -> Syntax {
    let mut module = Module::new();
    module.set_script_fn(function.clone());
    let mut statements = Vec::new();
    AST::new_from_module(module).walk(&mut |path: &[ASTNode]| {
        if let [ASTNode::Stmt(top)] = path {
            statements.push(statement(top));
        }
        true
    });
    Syntax { at: statements.first().map_or(Position::NONE, |first| first.at), construct: Construct::Block(statements) }
}

fn block(statements: &[Stmt], at: Position) -> Syntax {
    Syntax { at, construct: Construct::Block(statements.iter().map(statement).collect()) }
}

pub fn statement(stmt: &Stmt) -> Syntax {
    let mut at = stmt.position();
    let boxed = |expr: &Expr| Box::new(expression(expr));
    let inside = move |flow: &FlowControl| block(flow.body.statements(), at);
    let or_nothing = move |value: &Option<Box<Expr>>| {
        value.as_deref().map_or(Box::new(Syntax { at, construct: Construct::Nothing }), boxed)
    };
    let construct = match stmt {
        Stmt::Noop(_) => Construct::Nothing,
        Stmt::Expr(expr) => return expression(expr),
        Stmt::Block(inner) => return block(inner.statements(), at),
        Stmt::FnCall(call, _) => return expression(&Expr::FnCall(call.clone(), at)),
        Stmt::If(flow, _) => {
            Construct::If(Box::new([expression(&flow.expr), inside(flow), block(flow.branch.statements(), at)]))
        }
        Stmt::While(flow, _) => {
            Construct::While((!flow.expr.is_unit()).then(|| boxed(&flow.expr)), Box::new(inside(flow)))
        }
        Stmt::Do(flow, ..) => Construct::Foreign("a `do` loop", vec![inside(flow), expression(&flow.expr)]),
        Stmt::For(parts, _) => {
            let (item, counter, flow) = &**parts;
            let named = |ident: &rhai::Ident| (ident.name.to_string(), ident.pos);
            let (over, body) = (boxed(&flow.expr), Box::new(inside(flow)));
            Construct::For { item: named(item), counter: counter.as_ref().map(named), over, body }
        }
        Stmt::Var(parts, flags, _) => {
            at = parts.0.pos;
            Construct::Let {
                name: parts.0.name.to_string(),
                constant: flags.contains(ASTFlags::CONSTANT),
                value: boxed(&parts.1),
            }
        }
        Stmt::Assignment(parts) => {
            let (operator, BinaryExpr { lhs, rhs }) = &**parts;
            at = operator.position();
            Construct::Assign {
                target: boxed(lhs),
                operator: operator.get_op_assignment_info().map(|it| it.5),
                value: boxed(rhs),
            }
        }
        Stmt::BreakLoop(Some(value), ..) => Construct::Foreign("`break` with a value", vec![expression(value)]),
        Stmt::BreakLoop(_, flags, _) if flags.contains(ASTFlags::BREAK) => Construct::Break,
        Stmt::BreakLoop(..) => Construct::Continue,
        Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => Construct::Throw(or_nothing(value)),
        Stmt::Return(value, ..) => Construct::Return(or_nothing(value)),
        Stmt::Switch(parts, _) => {
            let arms = parts.1.expressions.iter().flat_map(|arm| [&arm.lhs, &arm.rhs]);
            Construct::Switch([&parts.0].into_iter().chain(arms).map(expression).collect())
        }
        _ => Construct::Foreign("this statement", Vec::new()),
    };
    Syntax { at, construct }
}

fn expression(expr: &Expr) -> Syntax {
    let all = |exprs: &[Expr]| exprs.iter().map(expression).collect();
    let mut at = expr.position();
    let construct = match expr {
        Expr::Unit(_) => Construct::Nothing,
        Expr::BoolConstant(flag, _) => Construct::Boolean(*flag),
        Expr::IntegerConstant(number, _) if *number != crate::spec::NONE => Construct::Number(*number),
        Expr::StringConstant(text, _) => Construct::Word(text.to_string()),
        Expr::CharConstant(..) => Construct::Foreign("a character in single quotes", Vec::new()),
        Expr::InterpolatedString(parts, _) => Construct::Interpolation(all(parts)),
        Expr::Array(items, _) => Construct::List(all(items)),
        Expr::Map(map, _) => Construct::Foreign(MAP, map.0.iter().map(|(_, value)| expression(value)).collect()),
        Expr::Variable(variable, ..) => Construct::Variable(variable.1.to_string()),
        Expr::Stmt(inner) => return block(inner.statements(), at),
        Expr::FnCall(call, _) if call.capture_parent_scope => Construct::Foreign("a call with `!`", all(&call.args)),
        Expr::FnCall(call, position) => {
            at = *position;
            Construct::Call(call.name.to_string(), all(&call.args))
        }
        Expr::And(parts, _) => Construct::And(all(parts)),
        Expr::Or(parts, _) => Construct::Or(all(parts)),
        Expr::Coalesce(parts, _) => Construct::Coalesce(all(parts)),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => {
            let (root, mut links) = (expression(&parts.lhs), Vec::new());
            chain(expr, &parts.rhs, &mut links);
            at = links.last().map_or(root.at, |link| link.at);
            Construct::Chain(Box::new(root), links)
        }
        _ => Construct::Foreign("a closure, or another value of rhai's own", Vec::new()),
    };
    Syntax { at, construct }
}

/// rhai nests a chain to the right: each node says how its right side joins what came before.
fn chain(parent: &Expr, rest: &Expr, links: &mut Vec<Link>) {
    let (Expr::Dot(_, flags, _) | Expr::Index(_, flags, _)) = parent else { return };
    let (first, further) = match rest {
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) if !flags.contains(ASTFlags::BREAK) => {
            (&parts.lhs, Some(&parts.rhs))
        }
        _ => (rest, None),
    };
    let (name, args) = match (parent, first) {
        (Expr::Dot(..), Expr::Property(property, _)) => (format!("get${}", property.2), Vec::new()),
        (Expr::Dot(..), Expr::MethodCall(call, _)) => {
            (call.name.trim_end_matches(METHOD).into(), call.args.iter().map(expression).collect())
        }
        _ => (INDEX.into(), vec![expression(first)]),
    };
    links.push(Link { at: first.position(), name, args, optional: flags.contains(ASTFlags::NEGATED) });
    if let Some(further) = further {
        chain(rest, further, links);
    }
}
