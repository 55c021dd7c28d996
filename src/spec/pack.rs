//! A ruleset and all that it extends as one YAML file, and the fingerprint that names its rules.

use std::path::Path;

use serde::Serialize;

use super::files::{self, Files, Home, Layer};
use super::format::FORMAT;
use super::yaml::{self, Node, Yaml};
use crate::diagnostic::{Diagnostic, Source, limits};

#[derive(Serialize)]
struct Pack<'a> {
    pack: i64,
    layers: Vec<Packed<'a>>,
}

#[derive(Serialize)]
struct Packed<'a> {
    name: &'a str,
    yaml: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readme: Option<String>,
}

pub(super) fn read(path: &Path, tree: &Node) -> Result<Vec<Layer>, Diagnostic> {
    let layers = tree.get("layers").map_or(&[][..], Node::items);
    if layers.len() > limits::EXTENDS_DEPTH + 1 {
        return Err(tree.error(format!("`extends` goes deeper than the limit of {}", limits::EXTENDS_DEPTH)));
    }
    let mut values = 0;
    let unpack = |node: &Node| {
        let name = node.text_of("name").unwrap_or_default();
        let part = |key, file| Some(Source::new(&format!("{} ({name}/{file})", path.display()), &node.text_of(key)?));
        let damaged = || node.error("this part of the pack has no `yaml`").help("make the pack again");
        let yaml = part("yaml", "game.yaml").ok_or_else(damaged)?;
        let (tree, script, readme) = (files::parse(&yaml)?, part("script", "rules.rhai"), part("readme", "README.md"));
        values += tree.size();
        if values > limits::YAML_VALUES {
            return Err(node.error(format!("this pack is past the limit of {} values", limits::YAML_VALUES)));
        }
        Ok(Layer { name, home: Home::Pack(path.into()), yaml, tree, script, readme })
    };
    layers.iter().map(unpack).collect()
}

impl Files {
    /// The text of a pack, which loads like any ruleset and needs no other file.
    pub fn pack(&self) -> Result<String, Diagnostic> {
        // YAML writes text as a readable block only if it has no tabs or trailing spaces.
        let block = |source: &Source| source.text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>();
        let layers = self.layers().map(|layer| Packed {
            name: &layer.name,
            yaml: block(&layer.yaml),
            script: layer.script.as_deref().map(|script| block(script).replace('\t', "    ")),
            readme: layer.readme.as_deref().map(|readme| block(readme).replace('\t', "    ")),
        });
        let body = yaml::write(&Pack { pack: FORMAT, layers: layers.collect() })?;
        Ok(format!("# A whole ruleset in one file. Play it with: rulebox play FILE\n{body}"))
    }

    /// Whether a stored fingerprint names these rules.
    pub fn has_fingerprint(&self, stored: &str) -> bool {
        stored.eq_ignore_ascii_case(&self.fingerprint())
    }

    /// Names the rules as written: the same for any comments, layout, help, titles and drawing.
    pub fn fingerprint(&self) -> String {
        let mut tree = self.merged();
        for key in ["format", "extends", "script", "title", "about", "author", "version"] {
            tree.remove(key);
        }
        let (mut text, mut code) = (String::new(), String::new());
        self.layers().filter_map(|layer| layer.script.as_ref()).for_each(|script| write_code(&script.text, &mut code));
        // A kind's colour is a rule once the script reads it.
        let looks: Vec<_> = LOOKS.into_iter().filter(|key| !code.contains(&format!(".{key}"))).collect();
        write_rules(&tree, &looks, &mut Vec::new(), &mut text);
        text += &code;
        format!("{:016x}", stable_hash(&text))
    }
}

/// FNV-1a, which unlike the standard library's hashers is the same in every release.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

const LOOKS: [&str; 3] = ["help", "symbol", "colour"];

/// Whether the key at the end of a path only says how something looks. Elsewhere these words may be a
/// designer's own: an action `help`, or a card's attribute `draw`.
fn is_cosmetic(path: &[&str], looks: &[&str]) -> bool {
    match path {
        ["options", _, "values", _, patch @ ..] => is_cosmetic(patch, looks),
        ["kinds", _, "each", _, _, key] | ["kinds", _, key] => looks.contains(key),
        ["seats", _, key] => LOOKS.contains(key),
        ["zones", _, "draw"] | ["vars", _, "label" | "show"] | [_, _, "help"] => true,
        _ => false,
    }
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
