//! Slips that leave a script able to run, and doing something other than was meant.

use std::collections::HashSet;

use super::parse::Program;
use super::syntax::{Form, Syntax};
use crate::diagnostic::{Diagnostic, limits, prose};
use crate::spec::format::KIND;
use crate::spec::{Spec, identifier};

pub fn warnings(program: &Program, spec: &Spec) -> Vec<Diagnostic> {
    let (mut warnings, mut read) = (Vec::new(), HashSet::new());
    let bodies = program.functions.iter().map(|it| &it.body).chain(program.constants.iter().map(|it| &it.value));
    for body in bodies {
        body.walk(&mut |part| {
            match &part.form {
                Form::Chain(_, links) => {
                    read.extend(links.iter().map(|it| it.name.trim_start_matches("get$").to_owned()))
                }
                Form::Call(name, _) => _ = read.insert(name.clone()),
                _ => {}
            }
            if warnings.len() < limits::FAULTS {
                warnings.extend(slip(part).map(|(at, warning)| warning.at(program.lines.place(at))));
            }
        });
    }
    // Any key of a kind is an attribute, so only its going unread tells a misspelt one from a new one.
    let is_read = |name: &str| read.contains(&identifier(name));
    for attribute in spec.attributes.iter().filter(|it| !is_read(&it.name)).take(limits::FAULTS) {
        let own = spec.attributes.iter().map(|it| it.name.as_str()).filter(|name| is_read(name));
        let known = own.chain(KIND.iter().map(|key| key.name));
        let close = |other: &&str| strsim::damerau_levenshtein(other, &attribute.name) <= 2;
        if let Some(meant) = prose::nearest(&attribute.name, known).filter(close) {
            let warning = Diagnostic::warning(format!("nothing reads the attribute `{}`", attribute.name));
            warnings.push(warning.at(attribute.origin.place()).help(format!("did you mean `{meant}`?")));
        }
    }
    warnings
}

fn slip(part: &Syntax) -> Option<(rhai::Position, Diagnostic)> {
    match &part.form {
        // `${number}` may be a dollar sign before a reason's placeholder.
        Form::Word(text) if text.replace("${number}", "").contains("${") => {
            let warning = Diagnostic::warning("`${...}` is not filled in between double quotes");
            Some((part.at, warning.help("put this text between backticks: `like ${this}`")))
        }
        Form::Block(statements) => {
            let compares = |it: &&Syntax| matches!(&it.form, Form::Call(name, _) if name == "==");
            let idle = statements.split_last()?.1.iter().find(compares)?;
            Some((idle.at, Diagnostic::warning("this compares, and changes nothing").help("to set a value, write `=`")))
        }
        _ => None,
    }
}
