//! Functions and constants that nothing reaches.

use std::collections::HashSet;
use std::sync::Arc;

use super::infer::Checker;
use super::syntax::Construct;
use crate::diagnostic::{Diagnostic, Faults, Source, prose};
use crate::spec::{Atom, Spec, Ty, identifier};

/// Checks what can be checked of functions that no hook is known to reach, and warns of likely slips.
pub fn check(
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
        let spec = checker.context.spec();
        let mut effects = spec.abilities.effects.iter().flatten().filter(|it| spec.words.text(it.function) == name);
        if let Some(effect) = effects.next() {
            // Its event may be raised under a name that is worked out in play.
            if effect.origin.is_none()
                && !spec
                    .all_abilities()
                    .filter(|it| it.effects(spec).iter().any(|it| it.function == effect.function))
                    .any(|it| named.contains(spec.words.text(it.event(spec))))
            {
                let warning = Diagnostic::warning(format!("nothing raises the event that `{name}` reacts to"));
                warnings.push(warning.at(function.place()).help("raise it with `g.raise`, or `g.carry_out`"));
            }
            continue;
        }
        if let Some(fault) = misspelt_ability(spec, name) {
            // A variant that removes a kind leaves its functions behind in the base, which is not looked at here.
            faults.add(fault.at(function.place()));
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

/// For a function that is named like a kind's reaction to an event, with one of the two misspelt.
fn misspelt_ability(spec: &Spec, name: &str) -> Option<Diagnostic> {
    let kinds = || spec.kinds.iter().map(|kind| identifier(&kind.written));
    let events = || spec.abilities.events.iter().map(|&event| identifier(spec.words.text(event)));
    let splits = || name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
    let unknown = |what, word: &str, among: Vec<String>| {
        Diagnostic::error(format!("`{name}` reacts to nothing: there is no {what} `{word}`"))
            .lacking(word)
            .suggest(word, among)
    };
    let wrong_event = || splits().rfind(|(kind, _)| events().next().is_some() && kinds().any(|it| it == *kind));
    let wrong_kind = || splits().find(|(_, event)| events().any(|it| it == *event));
    let event = wrong_event().map(|(_, event)| unknown("event", event, events().collect()));
    event.or_else(|| wrong_kind().map(|(kind, _)| unknown("kind", kind, kinds().collect())))
}
