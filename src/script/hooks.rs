//! Every function that the engine calls: checked for each list of types that it is given, and compiled.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::infer::Checker;
use super::lower::{Compiled, Lowering};
use super::optimise::Optimiser;
use super::profile::Probe;
use super::roots::{self, FIXED};
use super::tree::{Call, Instance};
use super::unused;
use crate::diagnostic::limits::{self, STEP_ARGS};
use crate::diagnostic::{Diagnostic, Faults, Place};
use crate::spec::{Action, Files, Spec, Ty, Value};
use crate::vocabulary::{Hook, Role};

/// Why a hook stays on rhai.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub hook: String,
    pub place: Option<Place>,
    pub why: String,
}

/// A hook as compiled for each list of argument types that it is given.
type Overloads = Vec<(Vec<Ty>, Arc<Compiled>)>;

#[derive(Default)]
pub struct Hooks {
    entries: Vec<Option<Overloads>>,
    /// Each hook whose arguments are always of the same types, one load away.
    direct: Vec<Option<Arc<Compiled>>>,
    actions: usize,
    pub obstacles: Vec<Obstacle>,
    pub doomed: Vec<Diagnostic>,
}

/// A call, the function that it means, and its instance.
type Checked = (Call, usize, Option<usize>);

impl Hooks {
    #[inline]
    fn index(&self, hook: Hook) -> usize {
        let named = FIXED.len() + 2 * self.actions;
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
            Hook::Answer(action) => FIXED.len() + self.actions + action.index(),
            Hook::Step(name) => named + 3 * name.index(),
            Hook::Question(name) => named + 3 * name.index() + 1,
            Hook::Query(name) => named + 3 * name.index() + 2,
        }
    }

    #[inline]
    pub fn get(&self, hook: Hook) -> Option<&Overloads> {
        self.entries.get(self.index(hook))?.as_ref()
    }

    #[inline(always)]
    pub fn compiled(&self, hook: Hook, args: &[Value]) -> Option<&Compiled> {
        if matches!(hook, Hook::Answer(_) | Hook::Step(_) | Hook::Question(_) | Hook::Query(_)) {
            self.overload(hook, args)
        } else {
            self.direct(hook).map(Arc::as_ref)
        }
    }

    #[inline(always)]
    pub fn direct(&self, hook: Hook) -> Option<&Arc<Compiled>> {
        self.direct.get(self.index(hook))?.as_ref()
    }

    #[inline(always)]
    fn overload(&self, hook: Hook, args: &[Value]) -> Option<&Compiled> {
        let fits = |types: &[Ty], at: usize| types[at] == args[at].ty || types[at].join(args[at].ty) == types[at];
        for (types, compiled) in self.get(hook)? {
            if types.len() == args.len() && (0..args.len()).all(|at| fits(types, at)) {
                return Some(compiled);
            }
        }
        None
    }

    /// Also gives warnings.
    pub fn build(
        files: &Files,
        mut checker: Checker,
        probe: Option<&Probe>,
        faults: &mut Faults,
    ) -> (Self, Vec<Diagnostic>) {
        let (program, spec) = (checker.program, checker.context.table.spec.clone());
        let mut calls: IndexSet<Call> = roots::calls(files, program, &spec, faults).into_iter().collect();
        let hook_names: Vec<String> = FIXED.into_iter().chain(roots::actions(&spec)).map(|it| it.name(&spec)).collect();
        if faults.len() == 0 {
            program.constants.iter().flat_map(|it| checker.constant(&it.value)).for_each(|fault| faults.add(fault));
        }
        let (mut checked, mut reached) = (Vec::<Checked>::new(), HashSet::new());
        let (mut doomed, mut slips, mut next) = (IndexMap::new(), IndexMap::new(), 0);
        while let Some(call) = calls.get_index(next).cloned().filter(|_| !faults.is_full()) {
            next += 1;
            let name = call.hook.name(&spec);
            let Some(function) = program.find(&name, call.types.len()) else { continue };
            let root = checker.instance(function, &call.types, Some(call.hook.role()));
            let mut found = Vec::new();
            for instance in reach(&checker.instances, root, &mut reached) {
                found.extend(instance.faults.iter().cloned());
                slips.extend(instance.slips.iter().map(|warning| (warning.spot(), warning.clone())));
                doomed.extend(instance.doomed.iter().map(|warning| (warning.spot(), warning.clone())));
                calls.extend(instance.later.iter().cloned());
            }
            if !found.is_empty() {
                let in_data = super::effects::misspelt_parameters(&mut checker, &spec, &call, function);
                if in_data.is_empty() { found } else { in_data }.into_iter().for_each(|fault| faults.add(fault));
            }
            if call.hook.role() == Role::Offering {
                calls.extend(answers(&spec, &call, &reach(&checker.instances, root, &mut HashSet::new())));
            }
            let given = root.map_or(Ty::Any, |root| checker.instances[root].result);
            if given != Ty::Any && !call.result.is_empty() && call.result.iter().all(|&it| given.join(it) != it) {
                faults.add(
                    roots::wrong_result(&name, call.result, &given.described()).at(program.functions[function].place()),
                );
            }
            checked.push((call, function, root));
        }
        check_answers(&checker, &spec, &calls, faults);
        let used: HashSet<usize> = reached.iter().map(|&index| checker.instances[index].function).collect();
        let mut warnings = unused::check(&mut checker, &used, &hook_names, files.top().script.as_ref(), faults);
        warnings.extend(slips.into_values().take(limits::FAULTS));
        let doomed = doomed.into_values().take(limits::FAULTS).collect();
        let mut hooks = Self { actions: spec.actions.len(), doomed, ..Self::default() };
        hooks.compile(&mut checker, probe, checked);
        (hooks, warnings)
    }

    fn compile(&mut self, checker: &mut Checker, probe: Option<&Probe>, checked: Vec<Checked>) {
        let mut optimiser = Optimiser::new(checker.vocabulary, &checker.instances, checker.context);
        let roots = checked.iter().filter_map(|(.., root)| *root);
        roots.filter(|&root| checker.instances[root].obstacle.is_none()).for_each(|root| optimiser.add(root));
        let (routines, spec) = (optimiser.routines, checker.context.spec());
        let mut lowering = Lowering::new(checker, &routines, probe);
        for (Call { hook, types, result }, function, root) in checked {
            let index = self.index(hook);
            self.entries.resize_with(self.entries.len().max(index + 1), || None);
            let overloads = self.entries[index].get_or_insert_default();
            let instance = root.map(|root| &checker.instances[root]);
            let is_read = matches!(hook, Hook::Query(_)) || !result.is_empty();
            let (place, why) = match (instance.and_then(|it| it.obstacle.clone()), instance.map(|it| it.result)) {
                (Some((at, why)), _) => (checker.program.lines.place(at), why),
                (_, Some(Ty::Text)) if is_read => (None, "it gives text that is put together in play".into()),
                (_, given) if given.is_none_or(|it| is_read && it == Ty::Any) => {
                    (None, "its result is not always of one type".into())
                }
                _ => match root.and_then(|root| lowering.function(root)) {
                    Some(compiled) => {
                        overloads.push((types[1..].to_vec(), compiled));
                        continue;
                    }
                    None => (None, "it has too many variables".into()),
                },
            };
            let place = place.or_else(|| Some(checker.program.functions[function].place()));
            self.obstacles.push(Obstacle { hook: hook.name(spec), place, why });
        }
        let only = |overloads: &Option<Overloads>| Some(overloads.as_ref()?.first()?.1.clone());
        self.direct = self.entries.iter().take(FIXED.len() + self.actions).map(only).collect();
    }
}

/// The instances that `root` leads to and that were not reached before.
pub(super) fn reach<'a>(
    instances: &'a [Instance],
    root: Option<usize>,
    reached: &mut HashSet<usize>,
) -> Vec<&'a Instance> {
    let (mut pending, mut found) = (Vec::from_iter(root), Vec::new());
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            pending.extend(&found.push_mut(&instances[index]).callees);
        }
    }
    found
}

/// The calls of the actions that a hook offers, where their functions take its arguments too.
fn answers(spec: &Spec, offering: &Call, instances: &[&Instance]) -> Vec<Call> {
    let is_vague = instances.iter().any(|it| it.actions.has_unknown);
    let named = instances.iter().flat_map(|it| if is_vague { &it.actions.quoted } else { &it.actions.offered });
    let answer = |&action: &Action| {
        let asked = offering.types[1..].iter().copied().chain([Ty::Nothing; STEP_ARGS]).take(spec.action(action).extra);
        let types = [Ty::GAME].into_iter().chain(spec.action(action).params().map(|(_, ty)| ty)).chain(asked).collect();
        Call { hook: Hook::Answer(action), types, result: &[] }
    };
    named.filter(|&&action| spec.action(action).extra > 0).map(answer).collect()
}

/// An action's function may take more than the action has only if some question gives that much.
fn check_answers(checker: &Checker, spec: &Spec, calls: &IndexSet<Call>, faults: &mut Faults) {
    for (id, action) in spec.actions.iter().enumerate().filter(|(_, action)| action.extra > 0) {
        let hook = Hook::Answer(Action::at(id));
        let is_given = calls.iter().any(|call| call.hook == hook && call.types.last() != Some(&Ty::Nothing));
        if let Some(function) =
            checker.program.named(&hook.name(spec)).next().filter(|_| !is_given && faults.len() == 0)
        {
            let params: Vec<String> = ["g".into()].into_iter().chain(action.params().map(|(name, _)| name)).collect();
            let fault = roots::misshapen(&function.name, &params, function.params.len(), function.place());
            faults.add(fault.note("it may take the arguments of a question too, but none that offers it has so many"));
        }
    }
}
