//! A ruleset and all that it extends as one YAML file.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, json};

use super::bundle::{Bundle, Part};
use super::fingerprint;
use super::format::FORMAT;
use super::layer::{self, Layer};
use super::yaml::{self, Node};
use crate::diagnostic::{Cause, Diagnostic, limits};

pub(super) fn read(path: &Path, tree: &Node) -> Result<Vec<Layer>, Diagnostic> {
    let packed = tree.get("layers").map_or(&[][..], Node::items);
    if packed.len() > limits::EXTENDS_DEPTH + 1 {
        return Err(tree
            .error(format!("`extends` goes deeper than the limit of {}", limits::EXTENDS_DEPTH))
            .because(Cause::Limit));
    }
    let damaged = |node: &Node, how: &str| {
        node.error(format!("this pack is damaged: {how}")).because(Cause::File).help("make the pack again")
    };
    let (mut layers, mut values) = (Vec::new(), 0);
    for node in packed {
        let mut files = IndexMap::new();
        for (part, node) in Part::ALL.into_iter().filter_map(|part| Some((part, node.get(part.key())?))) {
            let text = node.written().ok_or_else(|| damaged(node, &format!("its `{}` is no text", part.key())))?;
            files.insert(part.file().to_owned(), Arc::from(text.as_bytes()));
        }
        // Files are named after a ruleset.
        let name = node.text_of("name").unwrap_or_default().replace(['/', '\\'], "-");
        let mut bundle = Bundle::packed(path, name, files);
        let yaml =
            bundle.take(Part::Yaml, Part::Yaml.file())?.ok_or_else(|| damaged(node, "this part has no `yaml`"))?;
        let tree = layer::parse(&yaml)?;
        values += tree.size();
        if values > limits::YAML_VALUES {
            return Err(node
                .error(format!("this pack is past the limit of {} values", limits::YAML_VALUES))
                .because(Cause::Limit));
        }
        layers.push(Layer::gather(bundle, yaml, tree)?);
    }
    Ok(layers)
}

pub(super) fn write<'a>(bundles: impl Iterator<Item = &'a Bundle>) -> Result<String, Diagnostic> {
    let layer = |bundle: &Bundle| {
        let mut layer = Map::from_iter([("name".into(), json!(bundle.name))]);
        layer.extend(bundle.parts().map(|(part, source)| (part.key().into(), json!(readable(part, &source.text)))));
        layer
    };
    let body = yaml::write(&json!({ "pack": FORMAT, "layers": bundles.map(layer).collect::<Vec<_>>() }))?;
    Ok(format!("# A whole ruleset in one file. Play it with: rulebox play FILE\n{body}"))
}

/// YAML writes text as a block only if it has no tabs or trailing spaces, so those go where they mean nothing.
fn readable(part: Part, text: &str) -> String {
    let text = text.trim_end_matches([' ', '\t']);
    let spaced = text.replace('\t', "    ");
    match part {
        Part::Readme => spaced,
        Part::Script if fingerprint::bare_code(&spaced) == fingerprint::bare_code(text) => spaced,
        _ => text.into(),
    }
}
