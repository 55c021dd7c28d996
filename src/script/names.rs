//! The names that scripts can use without declaring them. The engine's own give way to a ruleset's.

use std::sync::Arc;

use indexmap::IndexMap;
use rhai::{AST, Dynamic, Module, Stmt};

use super::parse::{Constant, Program};
use super::sandbox::Sandbox;

use super::{bridge, errors};
use crate::diagnostic::{Diagnostic, Faults, limits, prose};
use crate::spec::{Atom, Choice, Direction, Kind, Ty, Value, identifier};
use crate::vocabulary::{Context, Role};

pub struct Named {
    /// None if only rhai can hold it.
    pub value: Option<Value>,
    dynamic: Dynamic,
    /// What it is, such as "a kind". None for the engine's own names, which a ruleset may reuse.
    pub role: Option<&'static str>,
    /// The words that an option could have been.
    pub words: Vec<i64>,
}

#[derive(Default)]
pub struct Constants(IndexMap<String, Named>);

impl Constants {
    pub fn declared(context: &mut Context, faults: &mut Faults) -> Self {
        let (mut constants, spec) = (Self::default(), context.table.spec.clone());
        let mut add = |context: &Context, name: &str, value, origin: Option<(&'static str, &str)>, words| {
            let named = Named {
                value: Some(value),
                dynamic: bridge::to_dynamic(context, value),
                role: origin.map(|it| it.0),
                words,
            };
            let old = constants.0.insert(identifier(name), named).and_then(|old| old.role);
            if let Some((old, (new, section))) = old.zip(origin) {
                let fault =
                    Diagnostic::error(format!("`{name}` names both {old} and {new}")).help("rename one of them");
                faults.add(fault.at(spec.place_of(section, name)));
            }
        };
        add(context, "none", Value::NOTHING, None, Vec::new());
        add(context, "players", Value::one(Atom::Number, spec.seats.len() as i64), None, Vec::new());
        for (name, first, stride) in [("directions", 0, 1), ("orthogonals", 0, 2), ("diagonals", 1, 2)] {
            let bits = context.scratch.list((first..8).step_by(stride)) as i64;
            add(context, name, Value { ty: Ty::List(Atom::Direction), bits }, None, Vec::new());
        }
        for (name, set) in [
            ("no_cells", Atom::Cells),
            ("no_kinds", Atom::Kinds),
            ("no_seats", Atom::Seats),
            ("no_pieces", Atom::Pieces),
            ("no_targets", Atom::Targets),
        ] {
            let bits = context.pack(Ty::One(set), &[]);
            add(context, name, Value::one(set, bits), None, Vec::new());
        }
        for (index, way) in spec.geometry.named_ways().iter().enumerate() {
            let origin = Direction::at(index).opposite().is_none().then_some(("a link", "zones"));
            add(context, &way.name, Value::one(Atom::Direction, index as i64), origin, Vec::new());
        }
        for (seat, index) in spec.seats.iter().zip(0..) {
            add(context, &seat.written, Value::one(Atom::Seat, index), Some(("a seat", "seats")), Vec::new());
        }
        let word = |choice: &Choice| spec.words.find(&choice.to_string()).map(|word| i64::from(word.0));
        for option in &spec.options {
            let (value, words) = match &option.chosen {
                Choice::Number(number) => (Value::one(Atom::Number, *number), Vec::new()),
                Choice::Flag(flag) => (Value::one(Atom::Boolean, (*flag).into()), Vec::new()),
                chosen => (
                    Value::one(Atom::Word, word(chosen).unwrap_or_default()),
                    option.values.iter().filter_map(word).collect(),
                ),
            };
            add(context, &option.name, value, Some(("an option", "options")), words);
        }
        for (kind, index) in spec.kinds.iter().zip(0..).filter(|(kind, _)| !kind.is_from_sheet) {
            add(context, &kind.written, Value::one(Atom::Kind, index), Some(("a kind", "kinds")), Vec::new());
        }
        let (own, of_sheets) = spec.families.split_at(spec.families.len() - spec.sheets().count());
        let family = |context: &mut Context, kinds: &[Kind]| {
            let (ty, members) = (Ty::One(Atom::Kinds), kinds.iter().map(|kind| kind.0.into()).collect::<Vec<_>>());
            Value { ty, bits: context.pack(ty, &members) }
        };
        for (name, kinds) in own {
            let value = family(context, kinds);
            add(context, name, value, Some(("a family of kinds", "kinds")), Vec::new());
        }
        // A new row of a sheet must break no script, so its name gives way to any other.
        let rows = spec.kinds.iter().zip(0..).filter(|(kind, _)| kind.is_from_sheet);
        let mut listed: Vec<_> = of_sheets.iter().map(|(name, kinds)| (name, family(context, kinds))).collect();
        listed.extend(rows.map(|(kind, index)| (&kind.written, Value::one(Atom::Kind, index))));
        for (name, value) in listed {
            let named = Named {
                value: Some(value),
                dynamic: bridge::to_dynamic(context, value),
                role: None,
                words: Vec::new(),
            };
            constants.0.entry(identifier(name)).or_insert(named);
        }
        constants
    }

    /// Works out a top-level `const`, which rhai alone would hide from every function.
    pub fn evaluate(
        &mut self,
        constant: &Constant,
        program: &Program,
        sandbox: &Sandbox,
        context: &mut Context,
    ) -> Result<(), Diagnostic> {
        let (name, place) = (&constant.name, || program.lines.place(constant.at));
        if let Some(fault) = self.shadowing(name) {
            return Err(fault.at(place()));
        }
        let Stmt::Var(parts, ..) = &constant.statement else { return Ok(()) };
        context.role = Role::Loading;
        let known = |name| self.get(name).map_or(Dynamic::UNIT, |named| named.dynamic.clone());
        let above = constant.above.iter().map(|name| (name.as_str(), known(name))).collect();
        let ast = AST::new([Stmt::Expr(Box::new(parts.1.clone()))], program.ast.shared_lib().clone());
        let result = sandbox.run(context, &ast, above).map_err(|error| errors::at_run(*error, &program.lines, self));
        let dynamic = result.as_ref().map_or(Dynamic::UNIT, Clone::clone);
        let value = bridge::to_value(context, &dynamic).ok().filter(|value| value.ty != Ty::Text && result.is_ok());
        self.0.insert(name.clone(), Named { value, dynamic, role: Some("a constant"), words: Vec::new() });
        if result.is_err() {
            context.fuel = context.fuel.max(limits::SCRIPT_STEPS / 100);
        }
        result.map(drop).map_err(|fault| if fault.place.is_some() { fault } else { fault.at(place()) })
    }

    pub fn get(&self, name: &str) -> Option<&Named> {
        self.0.get(name)
    }

    pub fn weights(&self) -> impl Iterator<Item = (String, usize)> {
        self.0.iter().map(|(name, named)| (name.clone(), super::bulk::weight(&named.dynamic)))
    }

    pub fn module(&self) -> Arc<Module> {
        let mut module = Module::new();
        self.0.iter().for_each(|(name, named)| _ = module.set_var(name, named.dynamic.clone()));
        module.build_index();
        Arc::new(module)
    }

    /// The fault of giving a variable this name, if it is one.
    pub fn shadowing(&self, name: &str) -> Option<Diagnostic> {
        let role = self.get(name)?.role?;
        Some(Diagnostic::error(format!("`{name}` is already {role}")).help("give this variable another name"))
    }

    pub fn unknown(&self, name: &str, locals: &[&str]) -> Diagnostic {
        let help = match prose::nearest(name, locals.iter().copied().chain(self.0.keys().map(String::as_str))) {
            _ if name == "g" => "make `g` this function's first parameter, and pass it in each call".into(),
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("declare it with `let` or in the YAML; a word needs quotes: \"{name}\""),
        };
        Diagnostic::error(format!("`{name}` is not known here")).lacking(name).help(help)
    }
}
