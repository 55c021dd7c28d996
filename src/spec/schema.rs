//! The table of keys as a JSON Schema, from which editors complete and explain `game.yaml`.

use serde_json::{Map, Value, json};

use super::format::{GAME, Key, Shape};

/// Nothing is required and anything may be `null`, since a variant names only what it changes or removes.
pub fn json_schema() -> String {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "A rulebox ruleset" });
    extend(&mut schema, keys(GAME, false));
    schema["definitions"] = json!({
        "option": { "type": "string", "pattern": "^\\$.", "description": "An option's value." },
        "number": { "anyOf": [
            { "type": ["integer", "null"] }, { "type": "string", "pattern": "^-?[0-9]+$" }, reference("option"),
        ] },
        "flag": { "anyOf": [
            { "type": ["boolean", "null"] }, { "enum": ["yes", "no", "on", "off"] }, reference("option"),
        ] },
    });
    format!("{schema:#}\n")
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn extend(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

fn keys(keys: &[Key], open: bool) -> Value {
    let property = |key: &Key| {
        let mut schema = json!({ "description": key.doc });
        extend(&mut schema, of(key.shape));
        (key.name.to_owned(), schema)
    };
    let properties: Map<_, _> = keys.iter().map(property).collect();
    json!({ "type": ["object", "null"], "properties": properties, "additionalProperties": open })
}

fn of(shape: Shape) -> Value {
    match shape {
        Shape::Text => json!({ "type": ["string", "number", "boolean", "null"] }),
        // Draft 7 ignores whatever stands beside a `$ref`, a description too.
        Shape::Number => json!({ "allOf": [reference("number")] }),
        Shape::Flag => json!({ "allOf": [reference("flag")] }),
        Shape::Free => json!({}),
        Shape::Choice(words) => json!({ "anyOf": [{ "enum": words }, { "type": "null" }, reference("option")] }),
        Shape::List(item) => json!({ "type": ["array", "null"], "items": of(*item) }),
        Shape::Named(value) => json!({ "type": ["object", "null"], "additionalProperties": of(*value) }),
        Shape::Keys(known) => keys(known, false),
        Shape::OpenKeys(known) => keys(known, true),
        Shape::Either(shapes) => json!({ "anyOf": shapes.iter().copied().map(of).collect::<Vec<_>>() }),
    }
}
