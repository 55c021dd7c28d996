//! What earlier releases wrote into records, which must go on meaning the same.

use super::fingerprint::{LOOKS, is_cosmetic, stable_hash, without_heading};
use super::home::BUILT_IN;
use super::yaml::{Node, Yaml};

/// Looks in a built-in game's `released.txt`, where each line has a fingerprint, and `first` if that was in format 1.
fn is_listed(game: &str, word: &str) -> bool {
    let folder = BUILT_IN.dirs().find(|folder| folder.path().as_os_str() == game);
    let list = folder.and_then(|folder| folder.get_file(folder.path().join("released.txt"))?.contents_utf8());
    let lines = list.unwrap_or_default().lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).any(|it| it == word)
}

pub(super) fn is_of_format_1(game: &str) -> bool {
    is_listed(game, "first")
}

pub(super) fn had_fingerprint(game: &str, fingerprint: &str) -> bool {
    fingerprint != "first" && is_listed(game, fingerprint)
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
