//! The `Options` tag, both ways.

use serde_json::{Map, Value};

use crate::diagnostic::Source;
use crate::disk;
use crate::spec::Settings;

/// `size=5 recall=any`, or a JSON object if that would not be read back as it is.
pub fn write(set: &[(String, String)]) -> String {
    let plain = set.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ");
    if read(&Source::new("", &plain).text).is_ok_and(|back| back == set) {
        return plain;
    }
    let object: Map<_, _> = set.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect();
    disk::exact_json(&Value::Object(object).to_string())
}

pub fn read(text: &str) -> Result<Vec<(String, String)>, String> {
    if !text.starts_with('{') {
        return split(text).iter().map(|setting| Settings::pair(setting)).collect();
    }
    let object: Map<_, _> =
        serde_json::from_str(text).map_err(|_| format!("`{text}` is neither NAME=VALUE nor a JSON object"))?;
    let spelt = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(object.into_iter().map(|(name, value)| (name, spelt(value))).collect())
}

/// Splits `size=5 beats=[a, b]` into its settings: a new one starts only at a word with `=` outside brackets.
fn split(text: &str) -> Vec<String> {
    let tight = text.split('=').map(str::trim).collect::<Vec<_>>().join("=").replace(';', " ");
    let (mut settings, mut depth) = (Vec::<String>::new(), 0usize);
    for (index, word) in tight.split_whitespace().flat_map(|word| word.split_inclusive(',').enumerate()) {
        match settings.last_mut() {
            Some(last) if depth > 0 || !word.contains('=') => last.extend([if index == 0 { " " } else { "" }, word]),
            _ => settings.push(word.into()),
        }
        depth = (depth + word.matches(['[', '{']).count()).saturating_sub(word.matches([']', '}']).count());
    }
    settings.iter().map(|setting| setting.trim_end_matches([',', ' ']).to_owned()).collect()
}
