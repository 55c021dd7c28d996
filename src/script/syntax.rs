//! rhai's syntax tree, read into one of our own. No other module depends on its unstable shape.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rhai::{AST, ASTFlags, ASTNode, BinaryExpr, Expr, FlowControl, Module, Position, ScriptFuncDef, Stmt};
use rhai::{Dynamic, RangeCase, Token};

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
    Switch(Box<Switch>),
    /// What only rhai runs, with the parts that can still be checked.
    Foreign(&'static str, Vec<Syntax>),
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub subject: Syntax,
    pub arms: Vec<Arm>,
    pub otherwise: Option<Syntax>,
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// rhai keeps only the hash of each: see [`literal`].
    pub values: Vec<u64>,
    pub ranges: Vec<RangeInclusive<i64>>,
    pub guard: Syntax,
    pub value: Syntax,
}

impl Switch {
    fn read(subject: &Expr, cases: &rhai::SwitchCasesCollection) -> Self {
        // rhai also files each range as a value, which only a range could match.
        let as_value = |range: &RangeCase| match range {
            RangeCase::ExclusiveInt(range, _) => hash(&Dynamic::from(range.clone())),
            RangeCase::InclusiveInt(range, _) => hash(&Dynamic::from(range.clone())),
        };
        let ranges: HashSet<u64> = cases.ranges.iter().map(as_value).collect();
        let arm = |(index, BinaryExpr { lhs, rhs }): (usize, &BinaryExpr)| {
            let mut values: Vec<u64> =
                cases.cases.iter().filter(|(_, case)| case.blocks.contains(&index)).map(|(hash, _)| *hash).collect();
            values.retain(|hash| !ranges.contains(hash));
            values.sort_unstable();
            let ranges = cases.ranges.iter().filter(|range| range.index() == index).map(|range| match range {
                RangeCase::ExclusiveInt(range, _) => {
                    range.start.max(-i64::MAX)..=range.end.saturating_sub(1).max(-i64::MAX)
                }
                RangeCase::InclusiveInt(range, _) => *range.start().max(&-i64::MAX)..=*range.end(),
            });
            Arm { values, ranges: ranges.collect(), guard: expression(lhs), value: expression(rhs) }
        };
        let arms = cases.expressions.iter().enumerate().filter(|(index, _)| Some(*index) != cases.def_case);
        let otherwise = cases.def_case.map(|index| expression(&cases.expressions[index].rhs));
        Self { subject: expression(subject), arms: arms.map(arm).collect(), otherwise }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Syntax> {
        let arms = self.arms.iter().flat_map(|arm| [&arm.guard, &arm.value]);
        std::iter::once(&self.subject).chain(arms).chain(&self.otherwise)
    }
}

/// What a token could be as a case of a `switch`, under the hash by which rhai would know it.
pub fn literal(token: &Token) -> Vec<(u64, Construct)> {
    let values: Vec<(Dynamic, _)> = match token {
        Token::IntegerConstant(number) if *number != crate::spec::NONE => {
            [*number, -number].map(|it| (it.into(), Construct::Number(it))).into()
        }
        Token::StringConstant(text) => vec![(text.as_str().into(), Construct::Word(text.to_string()))],
        Token::True | Token::False => vec![((*token == Token::True).into(), Construct::Boolean(*token == Token::True))],
        Token::Unit => vec![(Dynamic::UNIT, Construct::Nothing)],
        _ => Vec::new(),
    };

    values.into_iter().map(|(value, construct)| (hash(&value), construct)).collect()
}

fn hash(value: &Dynamic) -> u64 {
    BuildHasherDefault::<ahash::AHasher>::default().hash_one(value)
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
            | Construct::Foreign(_, parts) => Box::new(parts.iter()),
            Construct::If(parts) => Box::new(parts.iter()),
            Construct::Switch(switch) => Box::new(switch.parts()),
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
        Stmt::Switch(parts, _) => Construct::Switch(Box::new(Switch::read(&parts.0, &parts.1))),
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
