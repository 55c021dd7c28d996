//! A ruleset and all that it extends as one YAML file.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::bundle::{Bundle, Part};
use super::fingerprint;
use super::format::FORMAT;
use super::layer::{self, Layer};
use super::yaml::{self, Node};
use crate::diagnostic::{Cause, Diagnostic, limits};

/// A sheet or a picture that a pack holds.
pub(super) enum Enclosure {
    Text(String),
    Bytes(Vec<u8>),
}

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
        let parts = Part::ALL.into_iter().filter_map(|part| Some((part.file(), part.key(), node.get(part.key())?)));
        let mut files = IndexMap::new();
        for (file, key, node) in node.section("files").map(|(file, it)| (file, file, &it.node)).chain(parts) {
            let bytes = match node.text_of("base64") {
                Some(encoded) => BASE64_STANDARD.decode(encoded).ok(),
                None => node.written().map(String::into_bytes),
            };
            files.insert(
                file.to_owned(),
                Arc::from(bytes.ok_or_else(|| damaged(node, &format!("its `{key}` is no text")))?),
            );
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

/// Writes nothing that [`read`] would refuse.
pub(super) fn write(layers: &[(&Bundle, IndexMap<String, Enclosure>)]) -> Result<String, Diagnostic> {
    // The reader counts the brackets of the whole file, so text that would take it past the limit is encoded.
    let mut brackets = limits::YAML_BRACKETS - 1;
    let encoded = |bytes: &[u8]| json!({ "base64": BASE64_STANDARD.encode(bytes) });
    let mut text = |text: &str| match brackets.checked_sub(text.matches(['[', '{']).count()) {
        Some(left) => {
            brackets = left;
            json!(text)
        }
        None => encoded(text.as_bytes()),
    };
    let mut packed = Vec::new();
    for (bundle, files) in layers {
        let mut layer = Map::from_iter([("name".into(), json!(bundle.name))]);
        layer.extend(bundle.parts().map(|(part, source)| (part.key().into(), text(&readable(part, &source.text)))));
        let files = files.iter().map(|(name, file)| match file {
            Enclosure::Text(cells) => (name.clone(), text(cells)),
            Enclosure::Bytes(bytes) => (name.clone(), encoded(bytes)),
        });
        let files: Map<String, Value> = files.collect();
        layer.extend((!files.is_empty()).then(|| ("files".into(), files.into())));
        packed.push(layer);
    }
    let body = yaml::write(&json!({ "pack": FORMAT, "layers": packed }))?;
    let pack = format!("# A whole ruleset in one file. Play it with: rulebox play FILE\n{body}");
    if pack.len() > limits::PACK_BYTES {
        return Err(too_large());
    }
    Ok(pack)
}

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::past_limit(format!(
        "this ruleset's pack would be larger than the limit of {} MB",
        limits::PACK_BYTES >> 20
    ))
    .help("make its pictures and workbooks smaller")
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
