//! The rhai engine, with nothing that reaches outside and a bound on everything.

use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use rhai::packages::{self, Package};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Module, OptimizationLevel, Scope};

use super::names::Constants;
use super::{bridge, bulk};
use crate::diagnostic::limits;
use crate::spec::Value;
use crate::vocabulary::{Context, Vocabulary};

pub type Outcome = Result<Dynamic, Box<EvalAltResult>>;

/// rhai's own functions, without its core package, which can sleep and exit.
static STANDARD: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut module = Module::new();
    packages::ArithmeticPackage::init(&mut module);
    packages::LogicPackage::init(&mut module);
    packages::BasicMathPackage::init(&mut module);
    packages::BasicIteratorPackage::init(&mut module);
    packages::BasicStringPackage::init(&mut module);
    packages::MoreStringPackage::init(&mut module);
    packages::BasicArrayPackage::init(&mut module);
    packages::BasicMapPackage::init(&mut module);
    // Left lazy, every look-up that misses would hash all of their signatures again.
    module.register_lazy_functions().build_index();
    Arc::new(module)
});

/// The parameter types of each of rhai's own functions.
pub static NATIVES: LazyLock<HashMap<String, Vec<Vec<TypeId>>>> = LazyLock::new(|| {
    let engine = standard_engine();
    let mut natives: HashMap<_, Vec<_>> = HashMap::new();
    let signature = |info: rhai::FuncInfo| Some((info.metadata.name.to_string(), info.metadata.param_types.to_vec()));
    for (name, params) in engine.collect_fn_metadata(None, signature, true) {
        natives.entry(name).or_default().push(params);
    }
    natives
});

/// Enough to parse.
pub fn bare_engine() -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would replace a parameter with a constant of the same name.
    engine.set_optimization_level(OptimizationLevel::None);
    // `try` would keep half-done effects; function pointers by name would dodge the checks at load.
    for symbol in ["eval", "try", "this", "Fn"] {
        engine.disable_symbol(symbol);
    }
    engine
        .set_max_expr_depths(limits::EXPRESSION_DEPTH, limits::EXPRESSION_DEPTH)
        .set_max_call_levels(limits::CALL_DEPTH)
        .set_max_variables(limits::VARIABLES)
        .set_max_functions(5 * limits::NAMES + limits::KINDS)
        .set_max_string_size(limits::TEXT_BYTES)
        .set_max_array_size(limits::LIST_ITEMS)
        .set_max_map_size(limits::LIST_ITEMS / 4)
        .set_fail_on_invalid_map_property(true);
    engine
}

/// With rhai's own functions, and none of ours.
pub fn standard_engine() -> Engine {
    let mut engine = bare_engine();
    engine.register_global_module(STANDARD.clone());
    engine
}

pub struct Sandbox {
    engine: Engine,
    functions: Arc<Module>,
}

impl Sandbox {
    pub fn new(vocabulary: &Arc<Vocabulary>, constants: &Constants, renamed: &BTreeSet<String>) -> Self {
        Self { engine: Engine::new_raw(), functions: Arc::new(bridge::module(vocabulary, renamed)) }.with(constants)
    }

    /// The same functions, with these constants.
    pub fn with(&self, constants: &Constants) -> Self {
        let mut engine = bare_engine();
        engine.register_global_module(constants.module());
        engine.register_global_module(STANDARD.clone());
        engine.register_global_module(bulk::MODULE.clone());
        engine.register_global_module(self.functions.clone());
        let heavy: HashMap<String, usize> = constants.weights().filter(|(_, it)| *it >= bulk::ITEMS_A_STEP).collect();
        #[expect(deprecated, reason = "rhai marks it so only because it may change, and the version is pinned")]
        engine.on_var(move |name, _, context| {
            let weight = context.scope().get(name).map(bulk::weight).or_else(|| heavy.get(name).copied());
            bulk::mention(weight.unwrap_or(0)).map(|()| None)
        });
        engine.register_type_with_name::<Value>("a value of the game");
        // rhai's own count starts again in each callback, so the count is ours.
        engine.on_progress(|_| bridge::tick());
        engine.on_print(bridge::print).on_debug(|text, _, _| bridge::print(text));
        Self { engine, functions: self.functions.clone() }
    }

    pub fn call(&self, context: &mut Context, ast: &AST, name: &str, args: Vec<Dynamic>) -> Outcome {
        let options = CallFnOptions::new().eval_ast(false);
        bridge::lend(context, || self.engine.call_fn_with_options(options, &mut Scope::new(), ast, name, args))
    }

    pub fn run(&self, context: &mut Context, ast: &AST, variables: Vec<(&str, Dynamic)>) -> Outcome {
        let mut scope = Scope::new();
        variables.into_iter().for_each(|(name, value)| _ = scope.push_dynamic(name, value));
        bridge::lend(context, || self.engine.eval_ast_with_scope(&mut scope, ast))
    }
}
