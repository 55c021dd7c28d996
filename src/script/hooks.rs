//! The functions that the engine calls: finding, checking and compiling each.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::infer::Checker;
use super::lower::{Compiled, Lowering};
use super::names::Constants;
use super::parse::Program;
use super::syntax::Construct;
use crate::diagnostic::{Diagnostic, Faults, Place, Source, limits, prose};
use crate::spec::{Action, Atom, Files, Spec, Ty, Value, Word, identifier};
use crate::vocabulary::{Context, Role, Vocabulary};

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
    /// A step of the agenda that has an effect.
    Step(Word),
    /// One that offers answers.
    Question(Word),
}

/// The hooks that are found by name alone. Any newer one is named in the YAML.
pub const FIXED: [Hook; 8] =
    [Hook::Setup, Hook::Moves, Hook::Outcome, Hook::Score, Hook::Evaluate, Hook::Imagine, Hook::Captures, Hook::Stuck];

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
            Self::Action(action) => format!("on_{}", identifier(&spec.action(action).written)),
            Self::Step(name) | Self::Question(name) => spec.words.text(name).into(),
        }
    }

    pub(super) const fn role(self) -> Role {
        match self {
            Self::Setup | Self::Stuck | Self::Action(_) | Self::Step(_) => Role::Acting,
            Self::Moves | Self::Question(_) => Role::Offering,
            Self::Outcome => Role::Judging,
            Self::Score | Self::Evaluate => Role::Reading,
            Self::Imagine => Role::Imagining,
            Self::Captures => Role::Loading,
        }
    }

    /// What it must give, if the engine reads that.
    pub(super) const fn result(self) -> Option<Ty> {
        match self {
            Self::Score | Self::Evaluate => Some(Ty::NUMBER),
            Self::Captures | Self::Imagine => Some(Ty::BOOLEAN),
            _ => None,
        }
    }

    /// Its parameters' usual names, and their types.
    fn params(self, spec: &Spec) -> Vec<(String, Ty)> {
        let game = ("g".to_owned(), Ty::GAME);
        match self {
            Self::Score | Self::Evaluate | Self::Imagine => vec![game, ("seat".into(), Ty::SEAT)],
            Self::Captures => vec![("attacker".into(), Ty::KIND), ("defender".into(), Ty::KIND)],
            Self::Action(action) => {
                let action = spec.action(action);
                let args = action.args.iter().enumerate().map(|(at, arg)| (identifier(&arg.name), action.arg_type(at)));
                std::iter::once(game).chain(args).collect()
            }
            _ => vec![game],
        }
    }
}

/// Why a hook stays on rhai.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub hook: String,
    pub place: Option<Place>,
    pub why: String,
}

/// A hook's compiled forms: one, or for a step, one for each list of argument types that it is given.
type Overloads = Vec<(Vec<Ty>, Arc<Compiled>)>;

#[derive(Default)]
pub struct Hooks {
    entries: Vec<Option<Overloads>>,
    /// The only form of each hook that is no step, one load away.
    direct: Vec<Option<Arc<Compiled>>>,
    actions: usize,
    pub obstacles: Vec<Obstacle>,
    pub doomed: Vec<Diagnostic>,
}

impl Hooks {
    #[inline]
    fn index(&self, hook: Hook) -> usize {
        match hook {
            Hook::Setup => 0,
            Hook::Moves => 1,
            Hook::Outcome => 2,
            Hook::Score => 3,
            Hook::Evaluate => 4,
            Hook::Imagine => 5,
            Hook::Captures => 6,
            Hook::Stuck => 7,
            Hook::Action(action) => FIXED.len() + action.index(),
            Hook::Step(name) => FIXED.len() + self.actions + 2 * name.index(),
            Hook::Question(name) => FIXED.len() + self.actions + 2 * name.index() + 1,
        }
    }

    #[inline]
    pub fn get(&self, hook: Hook) -> Option<&Overloads> {
        self.entries.get(self.index(hook))?.as_ref()
    }

    #[inline(always)]
    pub fn compiled(&self, hook: Hook, args: &[Value]) -> Option<&Compiled> {
        if matches!(hook, Hook::Step(_) | Hook::Question(_)) {
            self.form(hook, args)
        } else {
            self.direct.get(self.index(hook))?.as_deref()
        }
    }

    fn form(&self, hook: Hook, args: &[Value]) -> Option<&Compiled> {
        let forms = self.get(hook)?;
        let fits = |types: &[Ty]| {
            types.len() == args.len() && types.iter().zip(args).all(|(&ty, arg)| ty == arg.ty || ty.join(arg.ty) == ty)
        };
        forms.iter().find(|(types, _)| fits(types)).map(|(_, compiled)| &**compiled)
    }

    /// Also gives warnings.
    pub fn build(
        files: &Files,
        program: &Program,
        vocabulary: &Vocabulary,
        constants: &Constants,
        context: &mut Context,
        faults: &mut Faults,
    ) -> (Self, Vec<Diagnostic>) {
        let spec = context.table.spec.clone();
        let mut checker = Checker::new(program, vocabulary, constants, context);
        let mut wanted = roots(files, program, &spec, faults);
        let hook_names: Vec<String> = FIXED.into_iter().chain(actions(&spec)).map(|hook| hook.name(&spec)).collect();
        if faults.len() == 0 {
            program.constants.iter().flat_map(|it| checker.constant(&it.value)).for_each(|fault| faults.add(fault));
        }
        let (mut found, mut reached, mut doomed) = (Vec::new(), HashSet::new(), IndexMap::new());
        let (mut next, mut slips) = (0, IndexMap::new());
        while let Some((hook, types)) = wanted.get(next).cloned().filter(|_| !faults.is_full()) {
            next += 1;
            let name = hook.name(&spec);
            let Some(function) = program.find(&name, types.len()) else { continue };
            let root = checker.instance(function, &types, Some(hook.role()));
            for index in root.map(|root| reach(&checker, root, &mut reached)).unwrap_or_default() {
                let instance = &checker.instances[index];
                instance.faults.iter().for_each(|fault| faults.add(fault.clone()));
                slips.extend(instance.slips.iter().map(|warning| (warning.spot(), warning.clone())));
                doomed.extend(instance.doomed.iter().map(|warning| (warning.spot(), warning.clone())));
                for step in &instance.agenda {
                    let hook = if step.asks { Hook::Question(step.name) } else { Hook::Step(step.name) };
                    let step = (hook, std::iter::once(Ty::GAME).chain(step.args.iter().copied()).collect());
                    if !wanted.contains(&step) {
                        wanted.push(step);
                    }
                }
            }
            if let Some((root, result)) = root.zip(hook.result()) {
                let given = checker.instances[root].result;
                if given != Ty::Any && given.join(result) != result {
                    faults.add(wrong_result(&name, result, &given.described()).at(program.functions[function].place()));
                }
            }
            found.push((hook, types, function, root));
        }
        let used: HashSet<usize> = reached.iter().map(|&index| checker.instances[index].function).collect();
        let mut warnings = check_unused(&mut checker, &used, &hook_names, files.top().script.as_ref(), faults);
        warnings.extend(slips.into_values().take(limits::FAULTS));

        let doomed = doomed.into_values().take(limits::FAULTS).collect();
        let mut hooks = Self { actions: spec.actions.len(), doomed, ..Self::default() };
        let mut lowering = Lowering::new(vocabulary, &checker.instances, &spec);
        for (hook, types, function, root) in found {
            let index = hooks.index(hook);
            hooks.entries.resize_with(hooks.entries.len().max(index + 1), || None);
            let forms = hooks.entries[index].get_or_insert_default();
            let instance = root.map(|root| &checker.instances[root]);
            let typed = instance.is_some_and(|it| hook.result().is_none() || it.result != Ty::Any);
            let (place, why) = match (instance.and_then(|it| it.obstacle.clone()), root.filter(|_| typed)) {
                (Some((at, why)), _) => (program.lines.place(at), why),
                (_, None) => (None, "its result is not always of one type".into()),
                (_, Some(root)) => match lowering.function(root) {
                    Some(compiled) => {
                        forms.push((types[1..].to_vec(), compiled));
                        continue;
                    }
                    None => (None, "it has too many variables".into()),
                },
            };
            let place = place.or_else(|| Some(program.functions[function].place()));
            hooks.obstacles.push(Obstacle { hook: hook.name(&spec), place, why });
        }
        let only = |forms: &Option<Overloads>| Some(forms.as_ref()?.first()?.1.clone());
        hooks.direct = hooks.entries.iter().take(FIXED.len() + hooks.actions).map(only).collect();
        (hooks, warnings)
    }
}

fn actions(spec: &Spec) -> impl Iterator<Item = Hook> + use<> {
    (0..spec.actions.len()).map(|action| Hook::Action(Action::at(action)))
}

/// The hooks that the script defines, with their types. Reports those that are missing or misshapen.
fn roots(files: &Files, program: &Program, spec: &Spec, faults: &mut Faults) -> Vec<(Hook, Vec<Ty>)> {
    let Some(script) = files.layers().rev().find_map(|layer| layer.script.as_ref()) else {
        let help = "write its rules in `rules.rhai` beside `game.yaml`, or name the file with `script:`";
        faults.add(Diagnostic::error("this game has no script").at(files.top().yaml.token(1, 1)).help(help));
        return Vec::new();
    };
    let mut roots = Vec::new();
    let effects = spec.kinds.iter().filter_map(|kind| kind.effect).map(Hook::Step);
    let hooks: Vec<Hook> = FIXED.into_iter().chain(actions(spec)).chain(effects).collect();
    for &hook in &hooks {
        let (name, (names, types)): (_, (Vec<String>, Vec<Ty>)) =
            (hook.name(spec), hook.params(spec).into_iter().unzip());
        let header = format!("fn {name}({})", names.join(", "));
        let meant = || {
            let spare = program.names().filter(|other| hooks.iter().all(|hook| hook.name(spec) != *other));
            let bare = name.trim_start_matches("on_");
            let named_bare = program.named(bare).next().map(|_| bare.to_owned());
            match prose::nearest(&name, spare).or(named_bare) {
                Some(other) => format!("rename `fn {other}`, or add `{header}`"),
                None if files.top().script.is_none() => format!("give this variant a script with `{header} {{ ... }}`"),
                None => format!("add `{header} {{ ... }}` to {}", script.name),
            }
        };
        match (program.named(&name).next(), hook) {
            (Some(_), _) if program.find(&name, types.len()).is_some() => roots.push((hook, types)),
            (Some(function), _) => {
                let (wanted, given) = (prose::counted(types.len(), "argument"), function.params.len());
                let fault = Diagnostic::error(format!("`{name}` is called with {wanted}, and this takes {given}"));
                faults.add(fault.at(function.place()).help(format!("write `{header}`")));
            }
            (None, Hook::Moves)
                if !program.calls("ask")
                    || prose::nearest(&name, program.names())
                        .is_some_and(|it| !program.quotes(&it) && it != "no_moves") =>
            {
                let fault = Diagnostic::error("the script has no `moves`, which says what the seat to move may do");
                faults.add(fault.at(script.token(1, 1)).help(meant()));
            }
            (None, Hook::Action(action)) if !faults.is_full() => {
                let action = &spec.action(action).written;
                let fault = Diagnostic::error(format!("nothing says what the action `{action}` does"));
                faults.add(fault.at(spec.place_of("actions", action)).help(meant()));
            }
            (None, _) => {}
        }
    }
    roots
}

/// The instances that `root` leads to and that were not reached before.
fn reach(checker: &Checker, root: usize, reached: &mut HashSet<usize>) -> Vec<usize> {
    let (mut pending, mut found) = (vec![root], Vec::new());
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            found.push(index);
            pending.extend(&checker.instances[index].callees);
        }
    }
    found
}

/// Checks what can be checked of functions that no hook is known to reach, and warns of likely slips.
fn check_unused(
    checker: &mut Checker,
    used: &HashSet<usize>,
    hooks: &[String],
    own: Option<&Arc<Source>>,
    faults: &mut Faults,
) -> Vec<Diagnostic> {
    let (program, sound) = (checker.program, faults.len() == 0);
    let (mut warnings, mut named, mut variables) = (Vec::new(), HashSet::new(), HashSet::new());
    for body in program.bodies() {
        body.walk(&mut |part| {
            if let Construct::Word(name) | Construct::Call(name, _) | Construct::Variable(name) = &part.construct {
                named.insert(name.clone());
            }
            if let Construct::Variable(name) = &part.construct {
                variables.insert(name.clone());
            }
        });
    }
    for (index, function) in program.functions.iter().enumerate() {
        // A hook with the wrong parameters is reported already, and its body would only echo that.
        let is_misshapen = faults.len() > 0 && hooks.contains(&function.name);
        if used.contains(&index) || !function.is_own || is_misshapen || faults.is_full() {
            continue;
        }
        let guess = |name: &String| if name == "g" { Ty::One(Atom::Game) } else { Ty::Any };
        let types: Vec<Ty> = function.params.iter().map(guess).collect();
        for fault in checker.instance(index, &types, None).iter().flat_map(|&it| &checker.instances[it].faults) {
            let captured =
                function.is_closure() && fault.unknown.as_deref().is_some_and(|name| variables.contains(name));
            let help = "a closure sees only its own parameters and the constants: use a `for` loop instead";
            faults.add(if captured { fault.clone().help(help) } else { fault.clone() });
        }
        let name = &function.name;
        if !sound || function.is_closure() || warnings.len() >= 10 || named.contains(name) {
            continue;
        }
        let unused = |what: &str| Diagnostic::warning(format!("`{name}` {what}")).at(function.place());
        match prose::nearest(name, hooks).filter(|hook| program.named(hook).all(|it| !it.is_own)) {
            Some(hook) => faults.add(
                Diagnostic::error(format!("the engine calls no function `{name}`"))
                    .at(function.place())
                    .help(format!("did you mean `{hook}`?")),
            ),
            None if name.starts_with("on_") => {
                warnings.push(unused("handles no action").help("declare it under `actions`"))
            }
            None if name.starts_with("effect_") => {
                warnings.push(unused("is the effect of no kind").help("check the name"))
            }
            None => warnings.push(
                unused("is never called").suggest(name, prose::nearest(name, program.names().filter(|it| it != name))),
            ),
        }
    }
    for constant in program.constants.iter().filter(|it| sound && !named.contains(&it.name)).take(10) {
        let others = program.constants.iter().map(|it| &it.name).filter(|other| named.contains(*other));
        let warning =
            Diagnostic::warning(format!("the constant `{}` is never used", constant.name)).help("use it or remove it");
        let meant = prose::nearest(&constant.name, others);
        let place = program.lines.place(constant.at);
        // A base's constant may lose its use when a variant replaces a function.
        if place.as_ref().zip(own).is_some_and(|(place, own)| Arc::ptr_eq(&place.source, own)) {
            warnings.push(warning.at(place).suggest(&constant.name, meant));
        }
    }
    warnings
}

pub(super) fn wrong_result(name: &str, wanted: Ty, given: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` must give {}, and it gives {given}", wanted.described()))
        .help("make that its last line, in every branch")
}
