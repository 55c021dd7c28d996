//! The functions that the engine calls by itself: those with fixed names, and those that the YAML names.

use super::parse::Program;
use super::tree::Call;
use crate::diagnostic::{Diagnostic, Faults, Place, prose};
use crate::spec::{Action, Files, Spec, Ty};
use crate::vocabulary::Hook;

/// The hooks that are found by name alone. Any newer one is named in the YAML.
pub const FIXED: [Hook; 8] =
    [Hook::Setup, Hook::Moves, Hook::Outcome, Hook::Score, Hook::Evaluate, Hook::Imagine, Hook::Captures, Hook::Stuck];

/// What it must give, if the engine reads that and it is the same wherever the hook is called.
pub const fn result(hook: Hook) -> &'static [Ty] {
    match hook {
        Hook::Score | Hook::Evaluate => &[Ty::NUMBER],
        Hook::Captures | Hook::Imagine => &[Ty::BOOLEAN],
        _ => &[],
    }
}

pub fn wrong_result(name: &str, wanted: &[Ty], given: &str) -> Diagnostic {
    let wanted = prose::either(wanted.iter().filter(|ty| matches!(ty, Ty::One(_))).map(|ty| ty.described()));
    Diagnostic::error(format!("`{name}` must give {wanted}, and it gives {given}"))
        .help("make that its last line, in every branch")
}

pub fn actions(spec: &Spec) -> impl Iterator<Item = Hook> + use<> {
    (0..spec.actions.len()).map(|action| Hook::Action(Action::at(action)))
}

/// A function that the engine would call.
struct Root {
    hook: Hook,
    /// Its parameters' usual names, and their types.
    params: Vec<(String, Ty)>,
    result: &'static [Ty],
    /// The section and entry of the YAML that need it.
    needed_by: Option<(&'static str, String)>,
}

fn all(spec: &Spec) -> Vec<Root> {
    let with_game = |rest: Vec<(String, Ty)>| [vec![("g".to_owned(), Ty::GAME)], rest].concat();
    let effects = spec.kinds.iter().filter_map(|kind| kind.effect).map(Hook::Step);
    let fixed = FIXED.into_iter().chain(actions(spec)).chain(effects).map(|hook| {
        let params = match hook {
            Hook::Score | Hook::Evaluate | Hook::Imagine => with_game(vec![("seat".into(), Ty::SEAT)]),
            Hook::Captures => vec![("attacker".into(), Ty::KIND), ("defender".into(), Ty::KIND)],
            Hook::Action(action) => with_game(spec.action(action).params().collect()),
            _ => with_game(Vec::new()),
        };
        Root { hook, params, result: result(hook), needed_by: None }
    });
    let named = |hook, rest, result, section, name: &str| Root {
        hook,
        params: with_game(rest),
        result,
        needed_by: Some((section, name.into())),
    };
    let values = spec.values.iter().map(|value| {
        named(
            Hook::Query(value.function),
            vec![(value.of.name().into(), Ty::One(value.of))],
            &[],
            "values",
            &value.name,
        )
    });
    let check = spec.abilities.check.map(|name| named(Hook::Step(name), Vec::new(), &[], "abilities", "check"));
    let spellings = spec.actions.iter().flat_map(|action| {
        const WORDS: &[Ty] = &[Ty::Text, Ty::Optional(crate::spec::Atom::Word), Ty::WORD];
        let functions = [(action.notation, action.params().collect()), (action.mark, Vec::new())];
        functions
            .into_iter()
            .filter_map(|(name, params)| Some(named(Hook::Query(name?), params, WORDS, "actions", &action.name)))
    });
    fixed.chain(values).chain(check).chain(spellings).collect()
}

/// The calls of the hooks that the script defines. Reports those that are missing or misshapen.
pub fn calls(files: &Files, program: &Program, spec: &Spec, faults: &mut Faults) -> Vec<Call> {
    let Some(script) = files.layers().rev().find_map(|layer| layer.script.as_ref()) else {
        let help = "write its rules in `rules.rhai` beside `game.yaml`, or name the file with `script:`";
        faults.add(Diagnostic::error("this game has no script").at(files.top().yaml.token(1, 1)).help(help));
        return Vec::new();
    };
    let (roots, mut calls) = (all(spec), Vec::new());
    for Root { hook, params, result, needed_by } in &roots {
        let (name, (names, types)): (_, (Vec<String>, Vec<Ty>)) = (hook.name(spec), params.iter().cloned().unzip());
        let header = format!("fn {name}({})", names.join(", "));
        let meant = || {
            let spare = program.names().filter(|other| roots.iter().all(|root| root.hook.name(spec) != *other));
            let bare = name.trim_start_matches("on_");
            let named_bare = program.named(bare).next().map(|_| bare.to_owned());
            match prose::nearest(&name, spare).or(named_bare) {
                Some(other) => format!("rename `fn {other}`, or add `{header}`"),
                None if files.top().script.is_none() => format!("give this variant a script with `{header} {{ ... }}`"),
                None => format!("add `{header} {{ ... }}` to {}", script.name),
            }
        };
        let is_misspelt =
            || prose::nearest(&name, program.names()).is_some_and(|it| !program.quotes(&it) && it != "no_moves");
        match (program.named(&name).next(), *hook, needed_by) {
            _ if faults.is_full() => {}
            // Its types depend on the questions that offer it.
            (_, Hook::Action(action), _) if spec.action(action).extra > 0 => {}
            (Some(_), hook, _) if program.find(&name, types.len()).is_some() => {
                calls.push(Call { hook, types, result })
            }
            (Some(function), ..) => faults.add(misshapen(&name, &names, function.params.len(), function.place())),
            (None, Hook::Moves, _) if !program.calls("ask") || is_misspelt() => {
                let fault = Diagnostic::error("the script has no `moves`, which says what the seat to move may do");
                faults.add(fault.at(script.token(1, 1)).help(meant()));
            }
            (None, Hook::Action(action), _) => {
                let action = &spec.action(action).written;
                let fault = Diagnostic::error(format!("nothing says what the action `{action}` does"));
                faults.add(fault.at(spec.place_of("actions", action)).help(meant()));
            }
            (None, _, Some((section, entry))) => {
                let fault = Diagnostic::error(format!("the script has no function `{name}`")).lacking(&name);
                faults.add(fault.at(spec.place_of(section, entry)).help(meant()));
            }
            (None, ..) => {}
        }
    }
    check_effects(program, spec, faults);
    calls
}

pub fn misshapen(name: &str, params: &[String], given: usize, place: Place) -> Diagnostic {
    let wanted = prose::counted(params.len(), "argument");
    let fault = Diagnostic::error(format!("`{name}` is called with {wanted}, and this takes {given}"));
    fault.at(place).help(format!("write `fn {name}({})`", params.join(", ")))
}

/// Each effect needs a function that takes `g`, its source and its parameters.
fn check_effects(program: &Program, spec: &Spec, faults: &mut Faults) {
    for effect in spec.abilities.effects.iter().flatten() {
        let name = spec.words.text(effect.function);
        if faults.is_full() || program.find(name, 2 + effect.params.len() + effect.takes).is_some() {
            continue;
        }
        let params = effect.params.iter().map(|param| param.ty.to_string());
        let params: Vec<String> = ["g".into(), "source".into()].into_iter().chain(params).collect();
        let help = format!("add `fn {name}({})`", params.join(", "));
        faults.add(match (program.named(name).next(), &effect.origin) {
            (Some(function), None) => misshapen(name, &params, function.params.len(), function.place()),
            (Some(function), Some(origin)) => {
                let (header, given) = (function.params.join(", "), prose::counted(effect.params.len(), "parameter"));
                let help =
                    "join effects with `then`; each takes `g`, its source, its parameters, and any of the event's arguments";
                origin.error(format!("this gives {given} to `fn {name}({header})`")).help(help)
            }
            (None, origin) => {
                let fault = Diagnostic::error(format!("there is no effect `{name}`")).lacking(name).help(help);
                fault.at(origin.as_ref().map(|it| it.place())).suggest(name, prose::nearest(name, program.names()))
            }
        });
    }
}
