//! Slips that leave a script able to run, and doing something other than was meant.

use std::collections::HashSet;

use super::parse::Program;
use super::syntax::{Construct, Syntax};
use crate::diagnostic::{Diagnostic, Place, limits, prose};
use crate::spec::format::{COLOURS, KIND};
use crate::spec::{Settings, Spec, identifier};

pub fn warnings(program: &Program, spec: &Spec) -> Vec<Diagnostic> {
    let (mut warnings, mut read) = (spec.warnings.clone(), HashSet::new());
    for body in program.bodies() {
        body.walk(&mut |part| {
            match &part.construct {
                Construct::Chain(_, links) => {
                    read.extend(links.iter().map(|it| it.name.trim_start_matches("get$").to_owned()))
                }
                Construct::Call(name, _) => _ = read.insert(identifier(name)),
                // As in `cards.total("cost")`.
                Construct::Word(name) if spec.find_action(name).is_none() => _ = read.insert(identifier(name)),
                _ => {}
            }
            if warnings.len() < limits::FAULTS {
                warnings.extend(slip(part).map(|(at, warning)| warning.at(program.lines.place(at))));
            }
        });
    }
    for function in program.functions.iter().filter(|it| it.is_own) {
        let lost = super::copies::lost_changes(function).into_iter().take(limits::FAULTS);
        warnings.extend(lost.map(|(at, warning)| warning.at(program.lines.place(at))));
    }
    let odd = spec
        .odd_words(|name| read.contains(&identifier(name)))
        .into_iter()
        .filter(|(word, _)| !program.quotes(spec.words.text(*word)));
    warnings.extend(odd.map(|(_, warning)| warning));
    let is_event = |name: &str| spec.abilities.events.iter().any(|&event| spec.words.text(event) == name);
    let is_read = |name: &str| read.contains(&identifier(name)) || is_event(name);
    warnings.extend(unread_attributes(spec, is_read).chain(unread_vars(spec, is_read)).take(limits::FAULTS));
    if !is_read("colour") {
        warnings.extend(odd_colour(spec));
    }
    warnings
}

/// Any key of a kind is an attribute, so only its going unread tells a misspelt one from a new one.
fn unread_attributes(spec: &Spec, is_read: impl Fn(&str) -> bool + Copy) -> impl Iterator<Item = Diagnostic> {
    let zones = spec.tree.get("zones").map(ToString::to_string).unwrap_or_default();
    let in_zones: HashSet<String> = zones.split([' ', ',', '}', '[', ']']).map(str::to_owned).collect();
    let is_used = move |name: &str| {
        is_read(name) || in_zones.contains(name) || ["colour", "edges", "label", "text"].contains(&name)
    };
    spec.attributes.iter().filter(move |it| !is_used(&it.name) && !it.is_from_sheet()).filter_map(move |attribute| {
        let own = spec.attributes.iter().map(|it| it.name.as_str()).filter(|name| is_read(name));
        let own = own.chain(spec.abilities.events.iter().map(|&event| spec.words.text(event)));
        unread(
            "attribute",
            &attribute.name,
            attribute.origin.place(),
            own.chain(KIND.iter().filter(|key| !key.gives_way()).map(|key| key.name)),
        )
    })
}

fn unread_vars(spec: &Spec, is_read: impl Fn(&str) -> bool + Copy) -> impl Iterator<Item = Diagnostic> {
    let names = || spec.vars.iter().map(|var| var.name.as_str());
    names()
        .filter(move |name| !is_read(name))
        .filter_map(move |name| unread("var", name, spec.place_of("vars", name)?, names().filter(|it| is_read(it))))
}

/// A warning, if the name looks like a slip for a known one, or was set for a try that can show nothing.
fn unread<'a>(what: &str, name: &str, place: Place, known: impl Iterator<Item = &'a str>) -> Option<Diagnostic> {
    let bare = name.strip_prefix("on_").unwrap_or(name);
    let help = match prose::nearest(bare, known).filter(|other| *other != name) {
        Some(meant) if strsim::damerau_levenshtein(meant, bare) <= 2 => format!("did you mean `{meant}`?"),
        _ if place.source.name == Settings::SOURCE => "so setting it changes no rule".into(),
        _ => return None,
    };
    Some(Diagnostic::warning(format!("nothing reads the {what} `{name}`")).at(place).help(help))
}

/// The first colour of a kind that the screen lacks.
fn odd_colour(spec: &Spec) -> Option<Diagnostic> {
    let mut colours =
        spec.tree.section("kinds").filter_map(|(_, kind)| kind.node.get("colour")).filter(|it| !it.origin.is_cell());
    let odd = colours.find(|colour| !COLOURS.contains(&colour.to_string().to_lowercase().as_str()))?;
    let warning = Diagnostic::warning(format!("the screen has no colour `{odd}`")).at(odd.origin.place());
    Some(warning.suggest(&odd.to_string(), COLOURS))
}

fn slip(part: &Syntax) -> Option<(rhai::Position, Diagnostic)> {
    match &part.construct {
        // `${number}` may be a dollar sign before a reason's placeholder.
        Construct::Word(text) if text.replace("${number}", "").contains("${") => {
            let warning = Diagnostic::warning("`${...}` is not filled in between double quotes");
            Some((part.at, warning.help("put this text between backticks: `like ${this}`")))
        }
        Construct::Chain(_, links) => {
            let told = links.iter().filter(|link| ["say", "tell", "prompt"].contains(&link.name.as_str()));
            let braced = |text: &str| text.contains('{') && text.contains('}') && !text.contains("${");
            let text = told
                .flat_map(|link| &link.args)
                .find(|arg| matches!(&arg.construct, Construct::Word(it) if braced(it)))?;
            let warning = Diagnostic::warning("`{...}` is filled in only in the reason for a refusal");
            Some((text.at, warning.help("use backticks: `${g.me} wins`")))
        }
        Construct::Block(statements) => {
            let compares = |it: &&Syntax| matches!(&it.construct, Construct::Call(name, _) if name == "==");
            let idle = statements.split_last()?.1.iter().find(compares)?;
            Some((idle.at, Diagnostic::warning("this compares, and changes nothing").help("to set a value, write `=`")))
        }
        _ => None,
    }
}
