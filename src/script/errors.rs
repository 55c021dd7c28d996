//! rhai's errors, reworded for a designer.

use rhai::{EvalAltResult, LexError, ParseError, ParseErrorType};

use super::names::Constants;
use super::parse::{Lines, shown};
use crate::diagnostic::{Cause, Diagnostic, Place, limits};
use crate::vocabulary::Context;

pub fn at_parse(error: &ParseError, lines: &Lines) -> Diagnostic {
    use ParseErrorType as Parse;
    let mut place = lines.place(error.position());
    let found = place.as_ref().map(|place| place.text().to_owned()).unwrap_or_default();
    let around = place.clone();
    let (before, rest) = around.as_ref().map_or(("", ""), |it| it.source.text.split_at(it.span.start));
    let reserved = |word: &str| match word {
        "eval" | "import" | "export" | "Fn" => {
            (format!("a ruleset cannot use `{word}`"), "write the code itself here".into())
        }
        "try" => {
            ("a ruleset cannot use `try`".into(), "test with `if` first: an error takes back the whole move".into())
        }
        "this" => ("a ruleset cannot use `this`".into(), "pass the value as an argument".into()),
        "var" => ("rhai has no `var`".into(), "write `let`".into()),
        "null" | "nil" => (format!("rhai has no `{word}`"), "write `none`".into()),
        "++" | "--" => (format!("rhai has no `{word}`"), format!("write `{}= 1`", &word[..1])),
        "===" | "!==" => (format!("rhai has no `{word}`"), format!("write `{}`", &word[..2])),
        _ => (format!("`{word}` is reserved by rhai"), "choose another name".into()),
    };
    let (message, help): (String, String) = match error.err_type() {
        _ if found.starts_with(['“', '”', '‘', '’']) => {
            ("this quote is curly".into(), "write a straight `\"`".into())
        }
        _ if rest.starts_with("++")
            || (rest.starts_with('+') && before.ends_with('+'))
            || (before.ends_with("++") && rest.starts_with(';')) =>
        {
            reserved("++")
        }
        _ if let Some(name) = place.as_ref().and_then(digit_name) => {
            (format!("a name such as `{name}` cannot be written bare"), format!("write `kind(\"{name}\")`"))
        }
        _ if rest.starts_with("::") || (rest.starts_with(':') && before.ends_with(':')) => (
            "a ruleset has no modules, so it has no `::`".into(),
            "leave `global::` out: every function sees a `const`".into(),
        ),
        _ if found == "#" => ("`#` starts a comment only in YAML".into(), "in a script, write `//`".into()),
        _ if ["eval", "try", "this", "Fn", "import", "export", "++", "--"].contains(&found.as_str()) => {
            reserved(&found)
        }
        Parse::MissingToken(..) if ["and", "or"].contains(&found.as_str()) => {
            (format!("rhai has no `{found}`"), format!("write `{}`", if found == "and" { "&&" } else { "||" }))
        }
        Parse::MissingToken(..) if place.as_ref().and_then(word_before).is_some_and(|word| word.text() == "not") => {
            place = place.as_ref().and_then(word_before);
            ("rhai has no `not`".into(), "write `!`".into())
        }
        Parse::Reserved(word) | Parse::BadInput(LexError::ImproperSymbol(word, _))
            if !word.is_empty() && word != "=" =>
        {
            reserved(word)
        }
        Parse::MissingToken(token, _) if token == ";" => {
            let before = place.as_ref().and_then(word_before);
            match before.as_ref().map(Place::text) {
                Some(word @ ("function" | "def" | "func")) => (format!("rhai has no `{word}`"), "write `fn`".into()),
                Some("elif" | "elseif") => ("rhai has no such keyword".into(), "write `else if`".into()),
                _ => {
                    place = before.or(place);
                    ("a `;` is missing after this".into(), "end each statement with `;`".into())
                }
            }
        }
        Parse::MissingToken(token, _) if token == "}" && found.is_empty() => unclosed(&mut place),
        Parse::WrongFnDefinition => unclosed(&mut place),
        Parse::MissingToken(token, _) if token == "{" && found == "=" => {
            ("`=` sets a value, and a condition must compare".into(), "write `==`".into())
        }
        Parse::BadInput(LexError::ImproperSymbol(word, _)) if word == "=" => {
            ("`=` sets a value, and a condition must compare".into(), "write `==`".into())
        }
        Parse::MissingToken(token, why) => (
            format!("`{token}` is expected here, {why}"),
            format!("add the `{token}`, and check the brackets before it"),
        ),
        Parse::BadInput(LexError::UnterminatedString) => {
            ("this text is not closed".into(), "end it with its quote".into())
        }
        Parse::BadInput(LexError::MalformedChar(_)) => {
            ("single quotes hold only one character".into(), "write a word in double quotes, as in \"place\"".into())
        }
        Parse::PropertyExpected if found.starts_with(|c: char| c.is_ascii_digit()) => {
            ("scripts have whole numbers only".into(), "scale up, counting in tenths or hundredths".into())
        }
        Parse::ExprExpected(what) if what.contains("literal") => (
            "`switch` matches only numbers and quoted words".into(),
            "for kinds and seats, use `if` and `else if`".into(),
        ),
        Parse::FnDuplicatedDefinition(name, _) => (format!("`{name}` is defined twice"), "remove or rename one".into()),
        Parse::AssignmentToInvalidLHS(_) => (
            "rhai cannot set something through a call".into(),
            "name it first, as in `let it = ...; it.NAME = ...`".into(),
        ),
        Parse::ExprTooDeep => {
            let message = format!("this is nested deeper than the limit of {}", limits::EXPRESSION_DEPTH);
            (message, "split it up with `let` or a function".into())
        }
        other => {
            (lowered(&other.to_string()), "check the spelling and the brackets on this line and the one before".into())
        }
    };
    Diagnostic::error(message).because(Cause::Syntax).at(place).help(help)
}

/// The word such as `8c` that a place is in or just after.
fn digit_name(place: &Place) -> Option<&str> {
    let (text, at) = (&place.source.text, place.span.start);
    let rest = &text[text[..at].trim_end_matches(char::is_alphanumeric).len()..];
    let word = rest.split(|c: char| !c.is_alphanumeric()).next()?;
    (word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with(char::is_alphabetic)).then_some(word)
}

fn lowered(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}

/// The last word or sign of code before a place.
fn word_before(place: &Place) -> Option<Place> {
    let mut code = place.source.text[..place.span.start].trim_end();
    while let Some(comment) = code.rfind("//").filter(|&at| !code[at..].contains(['\n', '"', '`'])) {
        code = code[..comment].trim_end();
    }
    let start = code.trim_end_matches(char::is_alphanumeric).len().min(code.char_indices().next_back()?.0);
    Some(place.source.place(start..code.len()))
}

/// rhai notices a missing brace only at the next function, so this points at the one before.
fn unclosed(place: &mut Option<Place>) -> (String, String) {
    if let Some(at) = place {
        let start = at.source.text[..at.span.start].rfind("fn ").unwrap_or(at.span.start);
        *at = at.source.place(start..start + 2);
    }
    ("this function is not closed".into(), "each `{` needs its `}`: add the one that is missing".into())
}

pub fn at_run(mut error: EvalAltResult, lines: &Lines, constants: &Constants) -> Diagnostic {
    let mut calls = Vec::new();
    while let EvalAltResult::ErrorInFunctionCall(name, _, inner, at) = error {
        calls.push((name, lines.place(at)));
        error = *inner;
    }
    let place = lines.place(error.take_position()).or_else(|| calls.last().and_then(|(_, place)| place.clone()));
    let with = |message: String, help: &str| Diagnostic::error(message).help(help);
    let is_limit = matches!(
        error,
        EvalAltResult::ErrorStackOverflow(_)
            | EvalAltResult::ErrorDataTooLarge(..)
            | EvalAltResult::ErrorTooManyVariables(_)
    );
    let mut fault = match error {
        EvalAltResult::ErrorRuntime(thrown, _) => match thrown.try_cast_result::<Diagnostic>() {
            Ok(fault) => fault,
            Err(thrown) => Diagnostic::error(format!("the script says: {thrown}")),
        },
        EvalAltResult::ErrorTerminated(why, _) => why.try_cast().unwrap_or_else(|| *Context::out_of_steps().0),
        EvalAltResult::ErrorStackOverflow(_) => with(
            format!("functions call each other deeper than the limit of {}", limits::CALL_DEPTH),
            "look for a function that calls itself without end",
        ),
        EvalAltResult::ErrorDataTooLarge(..) => Diagnostic::error(format!(
            "this makes a list past the limit of {} items, or a text past {} bytes",
            limits::LIST_ITEMS,
            limits::TEXT_BYTES
        )),
        EvalAltResult::ErrorTooManyVariables(_) => {
            with(format!("a function has more variables than the limit of {}", limits::VARIABLES), "split it up")
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => constants.unknown(&name, &[]),
        EvalAltResult::ErrorFunctionNotFound(call, _) if call.contains("()") && !call.ends_with(" ()") => with(
            "a value is needed here, and there is none".into(),
            "test it with `!= none`, or give a default with `??`",
        ),
        EvalAltResult::ErrorFunctionNotFound(call, _) => Diagnostic::error(format!(
            "there is no function `{}` for these values",
            call.split(" (").next().unwrap_or_default()
        )),
        EvalAltResult::ErrorMismatchDataType(wanted, found, _) => {
            Diagnostic::error(format!("a {} is needed here, not {}", plain(&wanted), plain(&found)))
        }
        EvalAltResult::ErrorArrayBounds(len, index, _) => {
            with(format!("a list of {len} has no item {index}"), "items count from 0")
        }
        EvalAltResult::ErrorIndexingType(..) => {
            with("`[...]` does not work on this".into(), "it takes an item from a list, or a kind from `zone[cell]`")
        }
        EvalAltResult::ErrorDotExpr(cause, _) => {
            let name = cause.split('\'').nth(1).unwrap_or_default();
            Diagnostic::error(format!("this value has no `{name}`, or it cannot be set"))
        }
        EvalAltResult::ErrorArithmetic(cause, _) => {
            let help =
                if cause.contains("zero") { "test the divisor with `if` first" } else { "keep the numbers smaller" };
            with(lowered(&cause), help)
        }
        other => Diagnostic::error(lowered(&plain(&other.to_string()))),
    };
    // A builtin that called the script again brings the place of the fault itself.
    let place = match (fault.place.take(), place) {
        (Some(inner), Some(outer)) => {
            fault = fault.note(format!("reached from {outer}"));
            Some(inner)
        }
        (inner, outer) => inner.or(outer),
    };
    let callers = calls.iter().rev().filter_map(|(name, place)| Some((shown(name), place.as_ref()?)));
    for (name, place) in callers.take(8) {
        let name = if name.starts_with("anon$") { "a closure".into() } else { format!("`{name}`") };
        fault = fault.note(format!("in {name}, called at {place}"));
    }
    if is_limit { fault.because(Cause::Limit) } else { fault }.at(place)
}

fn plain(text: &str) -> String {
    text.replace("&str | ImmutableString | String", "word").replace("i64", "number").replace("bool", "boolean")
}
