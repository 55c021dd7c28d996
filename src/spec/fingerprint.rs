//! The fingerprint that names a ruleset's rules, and nothing of its looks.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::str::Chars;

use super::picture::is_picture_name;
use super::yaml::{Node, Yaml};

/// The keys of a seat or a kind that say how it looks.
pub(super) const LOOKS: [&str; 3] = ["help", "symbol", "colour"];

/// FNV-1a, which unlike the standard library's hashers is the same in every release.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// What becomes of an attribute that names a picture, and that no script reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pictures {
    AreLooks,
    /// As in the fingerprints that were stored before pictures were shown.
    AreRules,
}

/// Of a ruleset's merged YAML and its scripts, the base's first.
pub(super) fn of(tree: Node, scripts: &[&str], pictures: Pictures) -> String {
    let tree = without_heading(tree);
    let scripts: Vec<String> = scripts.iter().map(|it| bare_code(it)).filter(|code| !code.is_empty()).collect();
    let says = |part: String| scripts.iter().any(|code| code.contains(&part));
    // A kind's colour is a rule once the script reads it, or a family is named by it.
    let names = || tree.section("kinds").filter_map(|(_, kind)| kind.node.text_of("name"));
    let is_rule = |key: &str| {
        says(format!(".{}", super::identifier(key)))
            || says(format!("(\"{key}\")"))
            || names().any(|name| name.contains(&format!("{{{key}}}")))
    };
    let given = tree.section("kinds").flat_map(|(_, kind)| kind.node.entries());
    let pictured = given.filter(|(_, it)| pictures == Pictures::AreLooks && is_picture_name(&it.node.to_string()));
    let pictured: BTreeSet<&str> = pictured.map(|(key, _)| key).collect();
    let mut writer = Writer {
        looks: LOOKS.into_iter().chain(["label", "text"]).chain(pictured).filter(|key| !is_rule(key)).collect(),
        has_flag_words: ["yes", "no", "on", "off", "true", "false"].iter().any(|word| says(format!("\"{word}\""))),
        path: Vec::new(),
        out: String::new(),
    };
    writer.node(&tree, false);
    scripts.iter().for_each(|code| writer.text(code));
    format!("{:016x}", stable_hash(&writer.out))
}

/// A fingerprint that covers something more.
pub(super) fn joined(fingerprint: &str, more: &str) -> String {
    format!("{:016x}", stable_hash(&format!("{fingerprint}{more}")))
}

pub(super) fn without_heading(mut tree: Node) -> Node {
    for key in ["format", "extends", "script", "title", "about", "author", "version", "published", "looks"] {
        tree.remove(key);
    }
    tree
}

/// Whether the key at the end of a path only says how something looks. Elsewhere these words may be a
/// designer's own: an action `help`, or a card's attribute `draw`.
pub(super) fn is_cosmetic(path: &[&str], looks: &[&str]) -> bool {
    match path {
        ["options", _, "values", _, patch @ ..] => is_cosmetic(patch, looks),
        ["kinds", _, "each", _, _, key] | ["kinds", _, key] => looks.contains(key),
        ["looks" | "sheets"] => true,
        ["seats", _, key] => LOOKS.contains(key),
        ["table"] | ["zones", _, "draw"] | ["vars", _, "label" | "show"] | [_, _, "help"] => true,
        ["piece_state", _, "label" | "show"]
        | ["values", _, "label" | "in"]
        | ["actions", _, "notation" | "mark" | "reveals"] => true,
        _ => false,
    }
}

/// Spells the rules so that no two can be read the same.
struct Writer<'a> {
    looks: Vec<&'a str>,
    /// Whether a script could tell `yes` from `on`.
    has_flag_words: bool,
    path: Vec<&'a str>,
    out: String,
}

impl<'a> Writer<'a> {
    fn text(&mut self, text: &str) {
        self.out += &format!("{}'{text}", text.len());
    }

    fn node(&mut self, node: &'a Node, in_list: bool) {
        match (&node.value, &self.path[..]) {
            // In an option's patch, null removes what `{}` would leave alone.
            (Yaml::Null, ["options", _, "values", _, _, ..]) => self.out.push('~'),
            // An action may be given as its help alone.
            (Yaml::Null, _) | (Yaml::Text(_), ["actions", _]) => self.out += "{}",
            // A list of names is a map that gives them no looks.
            (Yaml::List(names), ["seats" | "kinds"]) => {
                self.out.push('{');
                for name in names {
                    self.text(&name.to_string());
                    self.out += "{}";
                }
                self.out.push('}');
            }
            (Yaml::List(items), _) => {
                self.out.push('[');
                items.iter().for_each(|item| self.node(item, true));
                self.out.push(']');
            }
            (Yaml::Map(_), _) => {
                self.out.push('{');
                for (key, entry) in node.entries() {
                    self.path.push(key);
                    if !is_cosmetic(&self.path, &self.looks) {
                        self.text(key);
                        self.node(&entry.node, false);
                    }
                    self.path.pop();
                }
                self.out.push('}');
            }
            _ => {
                // `on` and `07` may be words that players type.
                let text = node.to_string();
                let flag = node.flag().filter(|_| !in_list && !self.has_flag_words).map(|flag| flag.to_string());
                let number = node.number().filter(|_| text.contains('.') || !text.starts_with(['0', '+']));
                self.text(&flag.or(number.map(|number| number.to_string())).unwrap_or(text));
            }
        }
    }
}

/// A script without its comments, and with no white space but that in strings and between two words.
pub(super) fn bare_code(script: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut chars, mut out) = (script.chars().peekable(), String::new());
    // For each open brace, whether it is a `${` in a string.
    let mut braces = Vec::new();
    let mut after_gap = false;
    while let Some(c) = chars.next() {
        if c.is_whitespace() || c == '/' && skip_comment(&mut chars) {
            after_gap = true;
            continue;
        }
        if std::mem::take(&mut after_gap) && in_word(c) && out.ends_with(in_word) {
            out.push(' ');
        }
        let hashes = if c == '"' { out.len() - out.trim_end_matches('#').len() } else { 0 };
        out.push(c);
        match c {
            '"' if hashes > 0 => {
                let (start, end) = (out.len(), format!("\"{}", "#".repeat(hashes)));
                while let Some(c) = chars.next_if(|_| !out[start..].ends_with(&end)) {
                    out.push(c);
                }
            }
            '"' | '\'' => {
                while let Some(next) = chars.next() {
                    out.push(next);
                    match next {
                        '\\' => out.extend(chars.next()),
                        _ if next == c => break,
                        _ => {}
                    }
                }
            }
            '{' => braces.push(false),
            '`' | '}' if c == '`' || braces.pop() == Some(true) => {
                for next in chars.by_ref() {
                    let opens = next == '{' && out.ends_with('$') && !out.ends_with("\\$");
                    out.push(next);
                    if opens || next == '`' {
                        braces.extend(opens.then_some(true));
                        break;
                    }
                }
            }
            _ => {}
        }
    }
    out
}

/// Just after a `/`. False if it starts no comment.
fn skip_comment(chars: &mut Peekable<Chars<'_>>) -> bool {
    if chars.next_if_eq(&'/').is_some() {
        chars.find(|&c| c == '\n');
        return true;
    }
    let mut depth = usize::from(chars.next_if_eq(&'*').is_some());
    let is_comment = depth > 0;
    while let Some(c) = chars.next_if(|_| depth > 0) {
        match c {
            '/' if chars.next_if_eq(&'*').is_some() => depth += 1,
            '*' if chars.next_if_eq(&'/').is_some() => depth -= 1,
            _ => {}
        }
    }
    is_comment
}
