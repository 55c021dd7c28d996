//! Typing calls, chains and assignments.

use std::any::TypeId;

use rhai::Position;

use super::bridge::type_id;
use super::infer::{Checker, Typing};
use super::parse::shown;
use super::sandbox::NATIVES;
use super::syntax::{Construct, INDEX, Link, Syntax};
use super::tree::{Expr, Impact, Note, Term};
use super::type_errors::{bare, incomparable, unfit_call};
use crate::diagnostic::{Diagnostic, limits, prose};
use crate::spec::{Atom, NONE, Ty, Value};
use crate::vocabulary::{Builtin, Coercion, Mark};

impl Checker<'_> {
    pub fn call(&mut self, name: &str, args: &[Syntax], at: Position) -> Term {
        let args = self.values(args);
        if let Some(function) = self.program.find(name, args.len()) {
            return self.script_call(function, args, at);
        }
        if let Some(function) = self.program.named(name).next().filter(|_| self.vocabulary.named(name).next().is_none())
        {
            let (name, wanted) = (shown(name), prose::counted(function.params.len(), "argument"));
            let fault = Diagnostic::error(format!("`{name}` takes {wanted}, and this gives {}", args.len()));
            return self.fault(at, fault.help(format!("call it as `{name}({})`", function.params.join(", "))));
        }
        match name {
            "==" | "!=" => self.equal(name == "==", args, at),
            "print" | "debug" => Term { ty: Ty::Nothing, ..self.obstacle(at, "`print` needs rhai") },
            "push" | "type_of" | "call" | "curry" => self.obstacle(at, &format!("`{name}(...)` is not compiled")),
            // rhai reads a variable in first place only after it has worked out the other arguments.
            _ if matches!(args.first(), Some(Term { expr: Expr::Local(_), .. }))
                && name.starts_with(char::is_alphabetic)
                && args.iter().any(|arg| arg.impact == Impact::Change) =>
            {
                self.apply_after_rest(args, |checker, args| checker.apply(name, args, at))
            }
            _ => self.apply(name, args, at),
        }
    }

    fn apply_after_rest(&mut self, args: Vec<Term>, apply: impl FnOnce(&mut Self, Vec<Term>) -> Term) -> Term {
        let mut before = Vec::new();
        let held = |(at, arg)| if at == 0 { arg } else { self.hold(arg, &mut before) };
        let args = args.into_iter().enumerate().map(held).collect();
        apply(self, args).after(before)
    }

    fn script_call(&mut self, function: usize, args: Vec<Term>, at: Position) -> Term {
        let types: Vec<Ty> = args.iter().map(|arg| arg.ty).collect();
        if types.contains(&Ty::Never) {
            return Term::never();
        }
        let Some(index) = self.instance(function, &types, self.frame.role) else {
            return self.obstacle(at, "its calls go too deep");
        };
        let first_waits = matches!(args.first(), Some(Term { expr: Expr::Local(_), .. }))
            && args.iter().any(|arg| arg.impact == Impact::Change);
        if let Some(outward) = self.open.iter().rev().position(|&(open, _)| open == index) {
            if self.typing == Typing::Format1 {
                return self.obstacle(at, "a function that calls itself is not compiled here");
            }
            let at = self.open.len() - 1 - outward;
            self.open[at].1 = true;
            let call = |checker: &mut Self, args| {
                Term::new(checker.instances[index].result, Expr::Recur(index, outward + 1, args))
            };
            return if first_waits { self.apply_after_rest(args, call) } else { call(self, args) };
        }
        let callee = &self.instances[index];
        let (ty, impact) = (callee.result, callee.body.impact);
        self.frame.obstacle = self.frame.obstacle.take().or(callee.obstacle.clone());
        self.frame.callees.push(index);
        let call = |_: &mut Self, args| {
            let term = Term::new(ty, Expr::Call(index, args));
            Term { impact: term.impact.max(impact), ..term }
        };
        if first_waits { self.apply_after_rest(args, call) } else { call(self, args) }
    }

    pub fn equal(&mut self, wanted: bool, args: Vec<Term>, at: Position) -> Term {
        let Ok([a, b]) = <[Term; 2]>::try_from(args) else { return Term::never() };
        let is_set = |ty: Ty| matches!(ty, Ty::One(atom) if atom.member().is_some());
        match a.ty.join(b.ty) {
            _ if a.ty == Ty::Never || b.ty == Ty::Never => return Term::never(),
            Ty::One(_) | Ty::Optional(_) | Ty::Nothing => {}
            Ty::Any
                if a.ty != Ty::Any
                    && b.ty != Ty::Any
                    && (is_set(a.ty) || is_set(b.ty) || ![a.ty, b.ty].contains(&Ty::Nothing)) =>
            {
                return self.fault(at, incomparable(a.ty, b.ty));
            }
            _ => return Term { ty: Ty::BOOLEAN, ..self.obstacle(at, "comparing lists or texts is not compiled") },
        }
        self.check_word(&a.note, &b, at);
        self.check_word(&b.note, &a, at);
        let known = |term: &Term| {
            term.bits().or(matches!((term.ty, &term.expr), (Ty::Nothing, Expr::Local(_))).then_some(NONE))
        };
        match (known(&a), known(&b)) {
            (Some(x), Some(y)) if !is_set(a.ty) => Term::constant(Ty::BOOLEAN, ((x == y) == wanted).into()),
            _ => Term::new(Ty::BOOLEAN, Expr::Equal(wanted, Box::new([a, b]))),
        }
    }

    pub fn convert(&mut self, term: Term, wanted: Ty) -> Term {
        match Coercion::between(term.ty, wanted) {
            None | Some((Coercion::Same, _)) => term,
            Some((coercion, _)) => match term.bits().map(|bits| coercion.apply(self.context, bits)) {
                Some(Ok(bits)) => Term::constant(wanted, bits),
                _ => Term::new(wanted, Expr::Convert(coercion, Box::new(term))),
            },
        }
    }

    /// Calls one of the table's builtins, or failing that one of rhai's own functions.
    pub fn apply(&mut self, name: &str, args: Vec<Term>, at: Position) -> Term {
        let types: Vec<Ty> = args.iter().map(|arg| arg.ty).collect();
        if types.contains(&Ty::Never) || (name == INDEX && types[0] == Ty::EmptyList) {
            return Term::never();
        }
        let vocabulary = self.vocabulary;
        let Some(index) = vocabulary.closest(vocabulary.named(name).map(|(index, _)| index), &types) else {
            // The script has tested for none, and does not come here with it.
            if self.frame.dead && types.contains(&Ty::Nothing) && vocabulary.named(name).next().is_some() {
                return Term::never();
            }
            return self.apply_native(name, &types, at);
        };
        let builtin = &vocabulary.builtins[index];
        if types[0] == Ty::Any && (NATIVES.contains_key(name) || name.contains('$')) {
            return self.obstacle(at, "the type of this is not known");
        }
        if let Some(refusal) = self.frame.role.and_then(|role| builtin.refusal(role)) {
            return self.fault(at, *refusal.0);
        }
        let note = self.check_words(builtin, &args, at);
        if types.contains(&Ty::Any) {
            let fitting = vocabulary.named(name).filter(|(_, builtin)| builtin.cost(types.iter().copied()).is_some());
            let ty = fitting.map(|(_, builtin)| builtin.result).reduce(|a, b| if a == b { a } else { Ty::Any });
            let ty = ty.filter(|_| !builtin.native).unwrap_or(Ty::Any);
            return Term { ty, note, ..self.obstacle(at, "the type of an argument is not known") };
        }
        self.certain_fault(builtin, &args).into_iter().for_each(|fault| self.doom(at, fault));
        let args: Vec<Term> =
            args.into_iter().zip(&builtin.params).map(|(arg, &wanted)| self.convert(arg, wanted)).collect();
        if let Some(folded) = self.fold(builtin, &args, at) {
            return Term { note, ..folded };
        }
        let term = Term::new(builtin.result, Expr::Builtin(index, args));
        let impact = match builtin.mark {
            Mark::Fixed | Mark::Pure => Impact::None,
            Mark::Offer | Mark::Report => Impact::Output,
            Mark::Effect | Mark::Guess => Impact::Change,
        };
        Term { impact: term.impact.max(impact), note, ..term }
    }

    /// Why this call would fail in any position.
    fn certain_fault(&self, builtin: &Builtin, args: &[Term]) -> Option<Diagnostic> {
        let is_needed = |(arg, wanted): &(&Term, &Ty)| {
            matches!(arg.ty, Ty::Optional(_))
                && matches!(Coercion::between(arg.ty, **wanted), Some((Coercion::Present(_) | Coercion::Single(_), _)))
        };
        for (arg, _) in args.iter().zip(&builtin.params).filter(is_needed) {
            let needs = |what| Diagnostic::error(format!("`{}` needs a value here, and {what}", bare(&builtin.name)));
            if matches!(arg.note, Note::Partial) {
                return Some(needs("this `if` may give none").help("add an `else`"));
            }
            // rhai compares none with anything, and finds it false.
            if arg.bits() == Some(NONE) && !builtin.native {
                let help = "look for a cell off the board, or an attribute that this kind lacks";
                return Some(needs("there never is one").help(help));
            }
        }
        let known = |arg: &Term| if let Note::Own(zone) = arg.note { Some(zone.0.into()) } else { arg.bits() };
        builtin
            .check_precondition(self.context.spec(), &args.iter().map(known).collect::<Vec<_>>())
            .err()
            .map(|fault| *fault.0)
    }

    /// Works out at load what depends on the rules alone. That also finds a misspelt `cell("z9")`.
    fn fold(&mut self, builtin: &Builtin, args: &[Term], at: Position) -> Option<Term> {
        if builtin.mark != Mark::Fixed || self.context.scratch.len() > limits::SCRATCH_WORDS / 8 {
            return None;
        }
        let values =
            args.iter().map(|arg| Some(Value { ty: arg.ty, bits: arg.bits()? })).collect::<Option<Vec<_>>>()?;
        self.context.fuel = limits::SCRIPT_STEPS / 100;
        match builtin.call(self.context, &values) {
            Ok(bits) => Some(Term::constant(builtin.result, bits)),
            Err(fault) if !self.frame.dead && [Ty::ZONE, Ty::WORD].contains(&args[0].ty) && self.context.fuel >= 0 => {
                let help = fault.0.help.clone().unwrap_or_else(|| "name one that the YAML declares".into());
                Some(self.fault(at, fault.0.help(help)))
            }
            Err(_) => None,
        }
    }

    fn apply_native(&mut self, name: &str, types: &[Ty], at: Position) -> Term {
        let anything = TypeId::of::<rhai::Dynamic>();
        let fits = |params: &Vec<TypeId>| {
            let each = |(&ty, &param): (&Ty, &TypeId)| [type_id(ty), param].contains(&anything) || type_id(ty) == param;
            params.len() == types.len() && types.iter().zip(params).all(each)
        };
        if ["<", "<=", ">", ">="].contains(&name) && types.iter().any(|ty| ty.item() == Some(Atom::Word)) {
            let help =
                "rhai would go by the alphabet: give each kind a number, as in `j: { value: 11 }`, and compare that";
            return self.fault(
                at,
                Diagnostic::error(format!("words have no order, so `{name}` cannot compare them")).help(help),
            );
        }
        let is_operator = !name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_ours = |ty: &Ty| type_id(*ty) == type_id(Ty::KIND);
        let built_in = match types {
            // Only a map can have a property that the table lacks.
            [Ty::Any] if name.starts_with("get$") => self.program.has_maps,
            [Ty::Any, ..] if name.contains('$') || name == "call" => true,
            [Ty::WORD | Ty::Text, Ty::NUMBER] if name == INDEX => true,
            [a, b] if is_operator => types.contains(&Ty::Any) || (type_id(*a) == type_id(*b) && !is_ours(a)),
            _ => false,
        };
        if built_in || NATIVES.get(name).is_some_and(|overloads| overloads.iter().any(fits)) {
            return self.obstacle(at, &format!("`{}` is not compiled for these types", bare(name)));
        }
        if self.frame.faults.len() >= limits::FAULTS {
            return Term::never();
        }
        let unknown = self.vocabulary.named(name).next().is_none() && !is_operator;
        let fault = match self.program.named(name).next() {
            Some(function) => Diagnostic::error(format!("`{}` is a function of the script, not a method", shown(name)))
                .help(format!("call it as `{}({})`", shown(name), function.params.join(", "))),
            None if unknown && !name.contains('$') => match prose::nearest(name, self.program.names()) {
                Some(other) => {
                    Diagnostic::error(format!("there is no function `{}`", shown(name))).suggest(name, [other])
                }
                None if name.starts_with("base_") || name.contains("__") => {
                    Diagnostic::error(format!("there is no function `{}`", shown(name)))
                        .help("`base_NAME` is the function that this variant's own `fn NAME` replaces")
                }
                None => *unfit_call(self.vocabulary, name, types).0,
            },
            None => *unfit_call(self.vocabulary, name, types).0,
        };
        self.fault(at, fault)
    }

    /// The receiver and each link's arguments. rhai works out all the arguments first, so where the
    /// order could show, they are held in variables.
    fn operands(&mut self, root: &Syntax, links: &[Link], before: &mut Vec<Term>) -> (Term, Vec<Vec<Term>>) {
        let mut args: Vec<Vec<Term>> = links.iter().map(|link| self.values(&link.args)).collect();
        let root = self.value(root);
        let changes = |link: &Link| {
            self.vocabulary.named(&link.name).any(|(_, builtin)| matches!(builtin.mark, Mark::Effect | Mark::Guess))
        };
        if root.impact == Impact::Change
            || args.iter().flatten().any(|arg| arg.impact != Impact::None)
            || links.iter().any(|link| link.optional)
            || links.iter().rev().skip(1).any(changes)
        {
            args = args.into_iter().map(|args| args.into_iter().map(|arg| self.hold(arg, before)).collect()).collect();
        }
        (root, args)
    }

    pub fn chain(&mut self, root: &Syntax, links: &[Link]) -> Term {
        if let [path @ .., Link { name, args, at, optional: false }] = links
            && let ("push", [item]) = (name.as_str(), &args[..])
        {
            let item = self.value(item);
            return self.update(root, path, Some("push"), item, *at);
        }
        let mut before = Vec::new();
        let (receiver, args) = self.operands(root, links, &mut before);
        let list =
            if let (Expr::Local(slot), Ty::EmptyList) = (&receiver.expr, receiver.ty) { Some(*slot) } else { None };
        let term = self.links(receiver, links, &mut args.into_iter());
        // One of rhai's own methods may have filled the list with anything.
        list.filter(|_| term.ty == Ty::Any).into_iter().for_each(|slot| self.widen(slot, Ty::Any));
        term.after(before)
    }

    fn links(&mut self, mut receiver: Term, links: &[Link], args: &mut dyn Iterator<Item = Vec<Term>>) -> Term {
        let Some((link, rest)) = links.split_first() else { return receiver };
        if link.optional && receiver.ty == Ty::Nothing {
            return receiver;
        }
        let mut before = Vec::new();
        let skips = link.optional && matches!(receiver.ty, Ty::Optional(_));
        let was_dead = self.frame.dead;
        if skips {
            self.frame.dead |= receiver.bits() == Some(NONE);
            receiver = Term { note: Note::None, ..self.hold(receiver, &mut before) };
        }
        let absent = Term::new(
            Ty::BOOLEAN,
            Expr::Equal(true, Box::new([if skips { receiver.clone() } else { Term::nothing() }, Term::nothing()])),
        );
        let operands = std::iter::once(receiver).chain(args.next().unwrap_or_default()).collect();
        let mut next = self.apply(&link.name, operands, link.at);
        if link.name == "push" {
            next = self.obstacle(link.at, "`push` is compiled only at the end of a chain");
        }
        let term = self.links(next, rest, args);
        self.frame.dead = was_dead;
        if !skips {
            return term;
        }
        Term::new(term.ty.join(Ty::Nothing), Expr::If(Box::new([absent, Term::nothing(), term]))).after(before)
    }

    pub fn assign(&mut self, target: &Syntax, operator: Option<&str>, value: &Syntax, at: Position) -> Term {
        let value = self.value(value);
        match &target.construct {
            Construct::Chain(root, links) => self.update(root, links, operator, value, at),
            _ => self.update(target, &[], operator, value, at),
        }
    }

    /// Sets a variable, a property, or an item of a list in either. rhai works out the value first.
    fn update(&mut self, root: &Syntax, links: &[Link], operator: Option<&str>, mut value: Term, at: Position) -> Term {
        let mut before = Vec::new();
        let (index, links) = match links {
            [path @ .., last] if last.name == INDEX => (last.args.first(), path),
            _ => (None, links),
        };
        let simple = links.iter().all(|link| link.args.is_empty()) && matches!(root.construct, Construct::Variable(_));
        if value.impact != Impact::None || !simple || index.is_some() {
            value = self.hold(value, &mut before);
        }
        if links.iter().any(|link| link.optional) || (index.is_some() && !simple) {
            self.obstacle(at, "this form of assignment is not compiled");
        }
        let index = index.map(|index| self.value(index)).map(|index| self.hold(index, &mut before));
        let combined = |checker: &mut Self, old: &dyn Fn(&mut Self) -> Term| {
            let Some(index) = index else { return checker.combine(old, operator, value, at) };
            let item = |checker: &mut Self| {
                let list = old(checker);
                checker.apply(INDEX, vec![list, index.clone()], at)
            };
            let (list, new) = (old(checker), checker.combine(&item, operator, value, at));
            checker.apply("index$set$", vec![list, index, new], at)
        };
        let Some((last, path)) = links.split_last() else {
            let slot = if let Construct::Variable(name) = &root.construct { self.lookup(name) } else { None };
            let Some(slot) = slot.filter(|&slot| !self.frame.variables[slot].constant) else {
                let fault =
                    Diagnostic::error("this cannot be changed").help("copy it with `let`, or keep it under `vars`");
                return if self.term(root).ty == Ty::Never { Term::never() } else { self.fault(root.at, fault) };
            };
            let new = combined(self, &|checker| checker.term(root));
            return self.store(slot, new, at).after(before);
        };
        let (receiver, args) = self.operands(root, path, &mut before);
        let mut holder = self.links(receiver, path, &mut args.into_iter());
        let Some(property) = last.name.strip_prefix("get$") else {
            return self.obstacle(at, "this changes a copy");
        };
        if holder.impact != Impact::None {
            holder = self.hold(holder, &mut before);
        }
        let old = self.apply(&last.name, vec![holder.clone()], last.at);
        if old.ty == Ty::Never {
            return old;
        }
        let new = combined(self, &|_| old.clone());
        self.check_word(&old.note, &new, at);
        self.apply(&format!("set${property}"), vec![holder, new], last.at).after(before)
    }

    /// The new value that `old OPERATOR= value` stands for.
    fn combine(&mut self, old: &dyn Fn(&mut Self) -> Term, operator: Option<&str>, value: Term, at: Position) -> Term {
        let Some(mut operator) = operator else { return value };
        let mut old = old(self);
        let is_list = |ty| matches!(ty, Ty::List(_) | Ty::EmptyList);
        if operator == "+" && is_list(old.ty) && !is_list(value.ty) {
            operator = "push";
        }
        if let ("push", Ty::EmptyList, Ty::One(atom) | Ty::Optional(atom)) = (operator, old.ty, value.ty) {
            old.ty = Ty::List(atom);
        }
        self.apply(operator, vec![old, value], at)
    }
}
