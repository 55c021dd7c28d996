//! Charging for rhai's work on large values. To rhai, copying or sorting a whole list is one step. The charge goes
//! by size and never by the clock, so that a game goes the same way on any machine.

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, EvalAltResult, FnPtr, FuncRegistration, ImmutableString};
use rhai::{Map, Module, NativeCallContext, RhaiFunc, Scope};

use super::bridge;
use super::sandbox::{NATIVES, Outcome, standard_engine};
use crate::diagnostic::{Diagnostic, limits};

/// A mention of a variable, which may copy it, costs a step for so many of its items.
pub const ITEMS_A_STEP: usize = 64;
/// What one value that is curried into a closure weighs. rhai's own limits on size do not see those.
const CURRIED: usize = 64;
/// rhai's functions that do much more for each item or character than copy it, and count no steps of their own.
const SLOW: [&str; 15] = [
    "sort",
    "sort_desc",
    "order",
    "order_desc",
    "pad",
    "split",
    "split_rev",
    "to_chars",
    "chars",
    "replace",
    "to_upper",
    "to_lower",
    "make_upper",
    "make_lower",
    "sub_string",
];

/// About how many items a copy of this value makes.
pub fn weight(value: &Dynamic) -> usize {
    if let Some(items) = value.read_lock::<Array>() {
        items.iter().map(|item| 1 + weight(item)).sum()
    } else if let Some(map) = value.read_lock::<Map>() {
        map.values().map(|item| 4 + weight(item)).sum()
    } else if let Some(closure) = value.read_lock::<FnPtr>() {
        closure.iter_curry().map(|item| CURRIED + weight(item)).sum()
    } else {
        value.read_lock::<ImmutableString>().map_or(0, |text| text.len() / 16)
    }
}

/// The heaviest value that rhai's own limits allow: full lists, maps and texts in one.
const HEAVIEST: usize = 2 * limits::LIST_ITEMS + limits::TEXT_BYTES / 16;

fn within_limit(weight: usize) -> Result<(), Box<EvalAltResult>> {
    let fault = || Diagnostic::past_limit(format!("this makes a value past the limit of {} items", limits::LIST_ITEMS));
    if weight > HEAVIEST { Err(bridge::thrown(fault())) } else { Ok(()) }
}

pub fn mention(weight: usize) -> Result<(), Box<EvalAltResult>> {
    bridge::charge(weight / ITEMS_A_STEP);
    within_limit(weight)
}

/// Stands in front of each slow function, and charges for it.
pub static MODULE: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut module = Module::new();
    for name in SLOW {
        let func = Arc::new(move |_: Option<NativeCallContext>, args: &mut [&mut Dynamic]| charged(name, args));
        // A callback counts its own steps.
        for params in NATIVES.get(name).into_iter().flatten().filter(|it| !it.contains(&TypeId::of::<FnPtr>())) {
            let function =
                RhaiFunc::Method { func: func.clone(), has_context: false, is_pure: true, is_volatile: true };
            FuncRegistration::new(name).in_global_namespace().set_into_module_raw(&mut module, params, function);
        }
    }
    module.build_index();
    Arc::new(module)
});

fn charged(name: &str, args: &mut [&mut Dynamic]) -> Outcome {
    static PLAIN: LazyLock<(Engine, AST)> = LazyLock::new(|| (standard_engine(), AST::empty()));
    if let ("pad", [_, count, item]) = (name, &*args) {
        let count = count.as_int().map_or(0, |count| count.clamp(0, limits::LIST_ITEMS as i64));
        within_limit(count as usize * weight(item))?;
    }
    let Some((first, rest)) = args.split_first_mut() else { return Ok(Dynamic::UNIT) };
    let (before, rest): (_, Vec<Dynamic>) = (weight(first), rest.iter().map(|arg| (**arg).clone()).collect());
    let options = CallFnOptions::new().in_all_namespaces(true).bind_this_ptr(first);
    let result: Dynamic = PLAIN.0.call_fn_with_options(options, &mut Scope::new(), &PLAIN.1, name, rest)?;
    bridge::charge((before + weight(first) + weight(&result)) / 4);
    Ok(result)
}
