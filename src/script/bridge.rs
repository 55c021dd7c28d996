//! Between rhai's values and ours, and from rhai's calls to the table's builtins.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rhai::{Array, Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Module, Position, RhaiFunc};
use smallvec::SmallVec;

use super::sandbox::Outcome;
use super::{syntax, type_errors};
use crate::diagnostic::{Diagnostic, printable};
use crate::spec::{Atom, NONE, Ty, Value, Word};
use crate::state::{Fault, fault};
use crate::vocabulary::{self, Context, Mark, Vocabulary};

thread_local! {
    /// rhai's functions must be `'static`, so the context waits here while a script runs.
    static LENT: Cell<Option<Box<Context>>> = const { Cell::new(None) };
    /// Something to leave in its place meanwhile.
    static SPARE: RefCell<Vec<Box<Context>>> = const { RefCell::new(Vec::new()) };
    /// rhai's steps since they were last charged.
    static UNCHARGED: Cell<usize> = const { Cell::new(0) };
}

/// A builtin may call the script again, and then lends the context anew.
pub fn lend(context: &mut Context, run: impl FnOnce() -> Outcome) -> Outcome {
    let mut lent = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Box::new(context.clone()));
    let was_interpreting = std::mem::replace(&mut context.machine.is_interpreting, true);
    std::mem::swap(&mut *lent, context);
    LENT.set(Some(lent));
    let outcome = run();
    if let Some(mut lent) = LENT.take() {
        std::mem::swap(&mut *lent, context);
        SPARE.with_borrow_mut(|spare| spare.push(lent));
    }
    context.machine.is_interpreting = was_interpreting;
    context.fuel -= UNCHARGED.take() as i64;
    match outcome {
        Ok(_) if context.fuel < 0 => Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()),
        outcome => outcome,
    }
}

/// Adds to the steps that the next [`tick`] charges.
pub fn charge(steps: usize) {
    UNCHARGED.set(UNCHARGED.get() + steps);
}

/// Counts one of rhai's steps, and gives the reason if the script must stop.
pub fn tick() -> Option<Dynamic> {
    // A program that uses the library may call from a thread with little stack.
    if stacker::remaining_stack().is_some_and(|bytes| bytes < 256 << 10) {
        return Some(Dynamic::from(Diagnostic::past_limit("the script nests too deep for the stack of this thread")));
    }
    charge(1);
    (UNCHARGED.get() > 128 && with_context(|context| context.spend(UNCHARGED.take())).is_err()).then_some(Dynamic::UNIT)
}

pub fn print(text: &str) {
    _ = with_context(|context| {
        context.reports.print(text);
        Ok(())
    });
}

fn with_context<T>(work: impl FnOnce(&mut Context) -> Result<T, Fault>) -> Result<T, Box<EvalAltResult>> {
    let mut lent = LENT.take();
    let result = lent.as_deref_mut().map_or_else(|| Err(Fault::new("no game is running")), work);
    LENT.set(lent);
    result.map_err(|fault| thrown(*fault.0))
}

pub fn thrown(fault: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(fault), Position::NONE).into()
}

pub fn to_dynamic(context: &Context, value: Value) -> Dynamic {
    let value = value.settled();
    match value.ty {
        Ty::Nothing | Ty::Never | Ty::Any => Dynamic::UNIT,
        Ty::NUMBER => value.bits.into(),
        Ty::BOOLEAN => (value.bits != 0).into(),
        Ty::WORD | Ty::Text => context.text(Word::at(value.bits as usize)).into(),
        Ty::Range => Dynamic::from(vocabulary::Range::from_bits(value.bits).numbers()),
        Ty::List(_) | Ty::EmptyList => members(context, value).into(),
        Ty::One(_) | Ty::Optional(_) => Dynamic::from(value),
    }
}

fn members(context: &Context, value: Value) -> Array {
    let atom = value.ty.item().unwrap_or(Atom::Number);
    context.items(value).into_iter().map(|item| to_dynamic(context, Value::one(atom, item))).collect()
}

pub fn to_value(context: &mut Context, dynamic: &Dynamic) -> Result<Value, Fault> {
    if let Some(value) = dynamic.read_lock::<Value>() {
        return Ok(*value);
    }
    if dynamic.is_unit() {
        return Ok(Value::NOTHING);
    }
    if let Ok(flag) = dynamic.as_bool() {
        return Ok(Value::one(Atom::Boolean, flag.into()));
    }
    if let Some(number) = dynamic.as_int().ok().filter(|&number| number != NONE) {
        return Ok(Value::one(Atom::Number, number));
    }
    if let Some(text) = dynamic.read_lock::<ImmutableString>() {
        if let Some(word) = context.spec().words.find(&text) {
            return Ok(Value::one(Atom::Word, word.0.into()));
        }
        context.spend(text.len() / 32)?;
        context.texts.push(printable(&text).into_owned());
        return Ok(Value { ty: Ty::Text, bits: (context.spec().words.len() + context.texts.len() - 1) as i64 });
    }
    if let Some(array) = dynamic.read_lock::<Array>() {
        let items = array
            .iter()
            .map(|item| if item.is_array() { Ok(Value::NOTHING) } else { to_value(context, item) })
            .collect::<Result<SmallVec<[Value; 16]>, _>>()?;
        let ty = match items.first().map(|first| first.ty) {
            None => Ty::EmptyList,
            Some(Ty::One(atom)) if items.iter().all(|item| item.ty == Ty::One(atom)) => Ty::List(atom),
            _ => fault!("a list here must hold single values, all of one type"),
        };
        return Ok(Value { ty, bits: context.scratch.list(items.iter().map(|item| item.bits)) as i64 });
    }
    let open = dynamic.read_lock::<Range<i64>>().map(|range| (range.start, range.end));
    let closed = || dynamic.read_lock::<RangeInclusive<i64>>().map(|it| (*it.start(), it.end().saturating_add(1)));
    match open.or_else(closed).and_then(|(start, end)| vocabulary::Range::new(start, end)) {
        Some(range) => Ok(Value { ty: Ty::Range, bits: range.bits() }),
        None => fault!("the game has no use for this {}", dynamic.type_name()),
    }
}

pub fn describe(context: &mut Context, dynamic: &Dynamic) -> String {
    to_value(context, dynamic).map_or_else(|_| format!("a {}", dynamic.type_name()), |value| value.ty.described())
}

/// A value for the designer to read.
pub fn show(context: &Context, dynamic: &Dynamic) -> String {
    let shown = if let Some(value) = dynamic.read_lock::<Value>() {
        context.show(*value)
    } else if let Some(array) = dynamic.read_lock::<Array>() {
        format!("[{}]", array.iter().map(|item| show(context, item)).collect::<Vec<_>>().join(", "))
    } else if dynamic.is_unit() {
        "none".into()
    } else {
        dynamic.to_string()
    };
    printable(&shown).into_owned()
}

/// The rhai type that holds values of ours; that of [`Dynamic`] if it may be any of several.
pub fn type_id(ty: Ty) -> TypeId {
    match ty {
        Ty::Nothing => TypeId::of::<()>(),
        Ty::NUMBER => TypeId::of::<i64>(),
        Ty::BOOLEAN => TypeId::of::<bool>(),
        Ty::WORD | Ty::Text => TypeId::of::<ImmutableString>(),
        Ty::List(_) | Ty::EmptyList => TypeId::of::<Array>(),
        Ty::Range => TypeId::of::<Range<i64>>(),
        Ty::Optional(atom) => type_id(Ty::One(atom)),
        Ty::One(_) => TypeId::of::<Value>(),
        Ty::Any | Ty::Never => TypeId::of::<Dynamic>(),
    }
}

/// Registers each name of the table with rhai. The choice among its builtins is ours: under its usual types,
/// which rhai finds quickly, and under any others, so that the complaint is ours too.
pub fn module(vocabulary: &Arc<Vocabulary>, renamed: &BTreeSet<String>) -> Module {
    let mut module = Module::new();
    let any = TypeId::of::<Dynamic>();
    let mut groups: BTreeMap<(&str, usize), Vec<usize>> = BTreeMap::new();
    for (index, builtin) in vocabulary.builtins.iter().enumerate().filter(|(_, builtin)| !builtin.native) {
        groups.entry((&builtin.name, builtin.params.len())).or_default().push(index);
    }
    for ((name, arity), builtins) in groups {
        let usual = |&builtin: &usize| vocabulary.builtins[builtin].params.iter().map(|&ty| type_id(ty)).collect();
        let mut signatures: Vec<Vec<TypeId>> = builtins.iter().map(usual).collect();
        // rhai tries the indexer when a property is missing, and must be left to report that.
        signatures.extend((name != syntax::INDEX).then(|| vec![any; arity]));
        signatures.dedup();
        let alias = renamed.contains(name).then(|| format!("{name}{}", syntax::METHOD));
        for spelling in alias.as_deref().into_iter().chain([name]) {
            let (vocabulary, name, builtins) = (vocabulary.clone(), name.to_owned(), builtins.clone());
            register(&mut module, spelling, &signatures, move |context, args| {
                dispatch(context, &vocabulary, &name, &builtins, args)
            });
        }
    }
    let ours = TypeId::of::<Value>();
    for (name, wanted) in [("==", true), ("!=", false)] {
        let signatures = [vec![ours, ours], vec![ours, any], vec![any, ours]];
        register(&mut module, name, &signatures, move |context, args| Ok((equal(context, args)? == wanted).into()));
    }
    for name in ["to_string", "to_debug"] {
        register(&mut module, name, &[vec![ours]], |context, args| Ok(show(context, args[0]).into()));
    }
    module.set_iter_result(ours, |set| {
        let items = with_context(|context| match to_value(context, &set)? {
            value if value.ty.is_collection() => Ok(members(context, value)),
            value => Err(type_errors::not_a_collection(value.ty).into()),
        });
        match items {
            Ok(items) => Box::new(items.into_iter().map(Ok)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        }
    });
    module.build_index();
    module
}

/// As pure functions: rhai would write a method's receiver back through the chain that led to it.
fn register(
    module: &mut Module,
    name: &str,
    signatures: &[Vec<TypeId>],
    body: impl Fn(&mut Context, &[&mut Dynamic]) -> Result<Dynamic, Fault> + Send + Sync + 'static,
) {
    let func = Arc::new(move |_: Option<rhai::NativeCallContext>, args: &mut [&mut Dynamic]| {
        with_context(|context| body(context, args))
    });
    for signature in signatures {
        let function = RhaiFunc::Pure { func: func.clone(), has_context: false, is_pure: true, is_volatile: true };
        FuncRegistration::new(name).in_global_namespace().set_into_module_raw(module, signature, function);
    }
}

fn dispatch(
    context: &mut Context,
    vocabulary: &Vocabulary,
    name: &str,
    builtins: &[usize],
    args: &[&mut Dynamic],
) -> Result<Dynamic, Fault> {
    context.check_memory()?;
    let top = context.scratch.len();
    let mut values = args.iter().map(|arg| to_value(context, arg)).collect::<Result<SmallVec<[Value; 6]>, _>>()?;
    if is_write_back(context, vocabulary, name, &values) {
        return Ok(Dynamic::UNIT);
    }
    let types: SmallVec<[Ty; 6]> = values.iter().map(|value| value.ty).collect();
    let builtin = vocabulary
        .closest(builtins.iter().copied(), &types)
        .ok_or_else(|| type_errors::unfit_call(vocabulary, name, &types))?;
    let builtin = &vocabulary.builtins[builtin];
    let result = builtin.invoke(context, &mut values)?;
    // rhai's empty lists have no type, so neither has the empty set that is made from them.
    let is_untyped = |ty: &Ty| *ty == Ty::EmptyList || (*ty == Ty::WORD && builtin.names.is_some());
    if result.ty.is_collection() && types.iter().all(is_untyped) {
        return Ok(Array::new().into());
    }
    let dynamic = to_dynamic(context, result);
    // Compiled code makes no copy of a list to pass it, so the copies made here must not count against the limit.
    if matches!(builtin.mark, Mark::Fixed | Mark::Pure)
        && !dynamic.is::<Value>()
        && !matches!(result.ty, Ty::List(set) if set.member().is_some())
    {
        context.scratch.truncate(top);
    }
    Ok(dynamic)
}

/// After any of its own methods on a list or a text, even `len()`, rhai sets the property that held it.
fn is_write_back(context: &mut Context, vocabulary: &Vocabulary, name: &str, args: &[Value]) -> bool {
    let (Some(property), &[holder, new]) = (name.strip_prefix("set$"), args) else { return false };
    if !matches!(new.ty, Ty::List(_) | Ty::EmptyList | Ty::WORD) {
        return false;
    }
    let getter = vocabulary.closest(vocabulary.named(&format!("get${property}")).map(|(index, _)| index), &[holder.ty]);
    let old =
        getter.and_then(|builtin| vocabulary.builtins[builtin].invoke(context, &mut [holder]).ok()).map(Value::settled);
    old.is_some_and(|old| old.ty.join(new.ty) == old.ty && context.items(old) == context.items(new))
}

fn equal(context: &mut Context, args: &[&mut Dynamic]) -> Result<bool, Fault> {
    match (to_value(context, args[0])?, to_value(context, args[1])?) {
        (a, b) if a.ty == Ty::Nothing || b.ty == Ty::Nothing => Ok(false),
        (a, b) if a.ty.is_collection() && b.ty.is_collection() && [a.ty, b.ty].contains(&Ty::EmptyList) => {
            Ok(context.items(a) == context.items(b))
        }
        (a, b) if a.ty != b.ty => Err(type_errors::incomparable(a.ty, b.ty).into()),
        (a, b) if a.ty.is_collection() => Ok(context.items(a) == context.items(b)),
        (a, b) => Ok(a.bits == b.bits),
    }
}
