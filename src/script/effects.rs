//! Blames the card, where its effect is given a word and the function would work with a number, a kind or a seat.

use std::collections::HashSet;

use super::hooks::reach;
use super::infer::Checker;
use super::tree::Call;
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::{Spec, Ty, Word};
use crate::vocabulary::Hook;

/// For a call of a function that fails its check. Empty if the fault is the script's own.
pub fn misspelt_parameters(checker: &mut Checker, spec: &Spec, call: &Call, function: usize) -> Vec<Diagnostic> {
    let mut works = |at: usize, ty: Ty| {
        let mut types = call.types.clone();
        types[at] = ty;
        let root = checker.instance(function, &types, Some(call.hook.role()));
        root.is_some() && reach(&checker.instances, root, &mut HashSet::new()).iter().all(|it| it.faults.is_empty())
    };
    let mut faults = Vec::new();
    // After `g` and the source come the parameters.
    let given = call.types.get(2..).unwrap_or_default();
    let effects = spec.abilities.effects.iter().flatten().filter(|effect| {
        call.hook == Hook::Step(effect.function)
            && effect.params.iter().map(|it| &it.ty).eq(given.iter().take(effect.params.len()))
    });
    for (effect, origin) in effects.filter_map(|it| Some((it, it.origin.as_ref()?))).take(limits::FAULTS) {
        for (at, param) in effect.params.iter().enumerate().filter(|(_, it)| it.ty == Ty::WORD) {
            let Some(wanted) = [Ty::NUMBER, Ty::KIND, Ty::SEAT].into_iter().find(|&ty| works(2 + at, ty)) else {
                continue;
            };
            let (name, word) = (spec.words.text(effect.function), spec.words.text(Word::at(param.bits as usize)));
            let fault =
                origin.error(format!("`{name}` needs {} here, and `{word}` is none", wanted.described())).lacking(word);
            faults.push(match wanted {
                Ty::KIND => fault.suggest(word, spec.kinds.iter().map(|it| &it.name)),
                Ty::SEAT => fault.suggest(word, spec.seats.iter().map(|it| &it.name)),
                _ => fault.help("write a whole number, in digits"),
            });
        }
    }
    faults
}
