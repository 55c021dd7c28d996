//! `worth`, `tune`, `review`, and what `playtest` says of a game's course, on rulesets whose answers are known exactly.

mod course;
mod review;
mod tune;
mod worth;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::folder;

fn ruleset(yaml: &str, script: &str) -> TempDir {
    folder(&[("game.yaml", &format!("format: 1\ntitle: Trial\n{yaml}")), ("rules.rhai", script)])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Whether a figure's interval holds the truth, once it is made so many times as wide.
fn covers(figure: &Value, truth: f64, times: f64) -> bool {
    let [low, high] = [0, 1].map(|end| number(&figure["interval"][end]));
    (truth - (low + high) / 2.0).abs() <= times * (high - low) / 2.0
}

/// One 95% interval in twenty misses, and next to none that is this much wider.
const SURELY: f64 = 1.7;
