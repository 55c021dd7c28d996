//! What earlier releases wrote into records, which must go on meaning the same.

use super::fingerprint::{LOOKS, is_cosmetic, stable_hash, without_heading};
use super::yaml::{Node, Yaml};

/// The built-in games of format 1, each with the fingerprint that its records had then.
const FORMAT_1: [(&str, &str); 17] = [
    ("battleships", "7ef239028bd1c2df"),
    ("breakthrough", "857d5d4957a51d99"),
    ("caravan", "46ddae43d9de9f60"),
    ("connect-four", "8e14a395bd3f9621"),
    ("dragon-crossing", "43cd63067a540cbb"),
    ("dragonic", "a0a1b9eb699d943b"),
    ("four-elements", "6a7c31858c3cd98f"),
    ("haunted-crossing", "998d33fb55a41e66"),
    ("hearts", "1c2424001246aeb2"),
    ("hex", "79d7425bed094f19"),
    ("kalah", "7e66f087c7bd0452"),
    ("leduc-poker", "38a0d6a0d4bc5b12"),
    ("othello", "ec22303d6105d3c4"),
    ("pig", "2d8f4442a0d44b91"),
    ("sudden-crossing", "d2af4d725b213032"),
    ("tic-tac-toe", "d6c7d7f94f114cec"),
    ("waterways", "41b19a481cab5d9d"),
];

/// Fingerprints that built-in games have had since. An edit that keeps a game's play adds the old one here.
const SINCE: [(&str, &str); 0] = [];

pub(super) fn is_of_format_1(game: &str) -> bool {
    FORMAT_1.iter().any(|(name, _)| *name == game)
}

pub(super) fn had_fingerprint(game: &str, fingerprint: &str) -> bool {
    FORMAT_1.iter().chain(&SINCE).any(|known| *known == (game, fingerprint))
}

/// The fingerprint as the first release made it, which some different rules share.
pub(super) fn first_fingerprint(tree: Node, scripts: &[&str]) -> String {
    let (mut text, mut code) = (String::new(), String::new());
    scripts.iter().for_each(|script| write_code(script, &mut code));
    let looks: Vec<_> = LOOKS.into_iter().filter(|key| !code.contains(&format!(".{key}"))).collect();
    write_rules(&without_heading(tree), &looks, &mut Vec::new(), &mut text);
    format!("{:016x}", stable_hash(&(text + code.as_str())))
}

fn write_rules<'a>(node: &'a Node, looks: &[&str], path: &mut Vec<&'a str>, out: &mut String) {
    match &node.value {
        // An action may be given as its help alone.
        Yaml::Text(_) if matches!(path[..], ["actions", _]) => out.push_str("{}"),
        Yaml::Map(_) | Yaml::Null => {
            out.push('{');
            for (key, entry) in node.entries() {
                path.push(key);
                if !is_cosmetic(path, looks) {
                    out.extend([key, ":"]);
                    write_rules(&entry.node, looks, path, out);
                }
                path.pop();
            }
            out.push('}');
        }
        Yaml::List(items) => {
            out.push('[');
            items.iter().for_each(|item| write_rules(item, looks, path, out));
            out.push(']');
        }
        _ => {
            let plain = node.flag().map(|flag| flag.to_string()).or(node.number().map(|number| number.to_string()));
            out.push_str(&plain.unwrap_or_else(|| node.to_string()));
            out.push(',');
        }
    }
}

/// A script without its comments and white space.
fn write_code(script: &str, out: &mut String) {
    let mut chars = script.chars().peekable();
    let mut quote = None;
    let mut comments = 0;
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('/', None) if chars.next_if_eq(&'*').is_some() => comments += 1,
            ('*', None) if comments > 0 && chars.next_if_eq(&'/').is_some() => comments -= 1,
            _ if comments > 0 || c.is_whitespace() => {}
            ('/', None) if chars.next_if_eq(&'/').is_some() => while chars.next_if(|&c| c != '\n').is_some() {},
            ('\\', Some('"' | '\'')) => out.extend([c].into_iter().chain(chars.next())),
            _ => {
                out.push(c);
                if quote == Some(c) {
                    quote = None;
                } else if quote.is_none() && matches!(c, '"' | '\'' | '`') {
                    quote = Some(c);
                }
            }
        }
    }
}
