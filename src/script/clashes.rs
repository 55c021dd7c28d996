//! Where a ruleset and the engine use one name. The names of format 1 are the engine's; any newer one gives way.
//!
//! - A var, zone, attribute or state wins wherever it fits the call: see `Vocabulary::closest`.
//! - A function of the script wins every plain call. A method call never means it.
//! - A newer hook has no fixed name. The YAML names its function, so a helper stays a helper.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rhai::Position;

use super::parse::Program;
use super::sandbox::NATIVES;
use super::syntax::Construct;
use crate::diagnostic::{Diagnostic, Faults};
use crate::spec::Spec;
use crate::vocabulary::{Builtin, Vocabulary};

/// Refuses YAML names that scripts could not use.
pub fn check_declared(vocabulary: &Vocabulary, spec: &Spec, faults: &mut Faults) {
    for (index, builtin) in vocabulary.builtins.iter().enumerate().filter(|(_, it)| !it.is_newer) {
        let Some((section, name)) = builtin.declared.as_ref().filter(|_| !faults.is_full()) else { continue };
        let place = || match spec.attributes.iter().find(|it| *section == "attributes" && it.name == *name) {
            Some(attribute) => Some(attribute.origin.place()),
            None => spec.place_of(section, name),
        };
        let same = |&(other, twin): &(usize, &Builtin)| {
            other < index
                && !twin.is_newer
                && twin.params.len() == builtin.params.len()
                && twin.params[0] == builtin.params[0]
        };
        let message = if let Some((_, twin)) = vocabulary.named(&builtin.name).find(same) {
            match &twin.declared {
                Some((other, _)) => format!("`{name}` is declared under both `{other}` and `{section}`"),
                None => format!("`{name}` is taken: scripts already have `{}`", twin.usage),
            }
        } else if builtin.name.starts_with("get$") && !is_property(builtin.word()) {
            format!("a script could not write `.{name}`: rhai reserves the word, or it is no identifier")
        } else {
            continue;
        };
        faults.add(Diagnostic::error(message).at(place()).help("choose another name"));
    }
}

/// Whether a script can write `.word`.
pub fn is_property(word: &str) -> bool {
    static PARSER: LazyLock<rhai::Engine> = LazyLock::new(super::sandbox::bare_engine);
    rhai::is_valid_identifier(word) && PARSER.compile(format!("g.{word}")).is_ok()
}

/// The calls of the engine's methods that rhai would give to a function of the script: it lets `fn of(x)` take
/// over `zone.of(x)`. They are parsed again under another name. rhai's own methods cannot be, so those are refused.
pub fn captured_methods(program: &Program, vocabulary: &Vocabulary, faults: &mut Faults) -> BTreeMap<Position, String> {
    let (mut captured, mut refused) = (BTreeMap::new(), BTreeSet::new());
    for body in program.bodies() {
        body.walk(&mut |part| {
            let Construct::Chain(_, links) = &part.construct else { return };
            for link in links {
                let Some(function) = program.find(&link.name, link.args.len()) else { continue };
                let is_method =
                    |(_, it): &(usize, &Builtin)| it.params.len() == link.args.len() + 1 && it.usage.contains('.');
                let Some((_, builtin)) = vocabulary.named(&link.name).find(is_method) else { continue };
                if NATIVES.contains_key(&link.name) {
                    refused.insert((function, builtin.usage));
                } else {
                    captured.insert(link.at, link.name.clone());
                }
            }
        });
    }
    for (index, function) in program.functions.iter().enumerate() {
        let name = &function.name;
        let message = match refused.iter().find(|(it, _)| *it == index) {
            Some((_, usage)) => format!("`fn {name}` would take the place of the engine's `{usage}`"),
            None if ["contains", "to_string", "to_debug"].contains(&name.as_str()) => {
                format!("`fn {name}` would change what rhai itself does")
            }
            None => continue,
        };
        faults.add(Diagnostic::error(message).at(function.place()).help("give the function another name"));
    }
    captured
}
