//! A name that the engine gains gives way to a ruleset that already has it.

use std::collections::BTreeSet;

use super::{built_in, load, start, try_load};
use crate::spec::built_in_names;

const YAML: &str = "seats: [a]\nactions: { go: {} }";
const SCRIPT: &str = r#"fn moves(g) { g.offer("go"); } fn on_go(g) {}"#;

/// The words of the engine's functions, with whether each is newer than format 1.
fn words() -> BTreeSet<(String, bool)> {
    let games: Vec<_> = built_in_names().iter().map(|name| built_in(name)).collect();
    let builtins =
        games.iter().flat_map(|rules| &rules.script().vocabulary.builtins).filter(|it| it.declared.is_none());
    let words = builtins.map(|builtin| (builtin.word().to_owned(), builtin.is_newer));
    words.filter(|(word, _)| word.chars().all(|c| c.is_ascii_lowercase() || c == '_')).collect()
}

/// The words that format 1 did not have, and some that rulesets are known to use.
fn newer_words() -> BTreeSet<String> {
    let words = words();
    let newer = words.iter().map(|(word, _)| word.clone()).filter(|word| !words.contains(&(word.clone(), false)));
    let known = "label total cost damage trigger attach text target history token copies".split(' ');
    newer.chain(known.map(String::from)).collect()
}

#[test]
fn rulesets_may_use_every_name_that_format_1_allowed() {
    let words: BTreeSet<String> = words().into_iter().map(|(word, _)| word).collect();
    let uses = [
        ("var", "vars: { NAME: 0 }", ""),
        ("own var", "vars: { NAME: { start: 0, per_seat: true } }", ""),
        ("attribute", "kinds: { k: { NAME: 1 } }", ""),
        ("flag", "kinds: { k: { NAME: true } }", ""),
        ("state", "piece_state: { NAME: false }", ""),
        ("function", "", "fn NAME(x, y) {} fn NAME(x, y, z) {}"),
    ];
    let taken = uses.map(|(what, keys, functions)| {
        let is_taken = |word: &&str| {
            let [keys, functions] = [keys, functions].map(|text| text.replace("NAME", word));
            try_load(&format!("{YAML}\n{keys}"), &format!("{SCRIPT} {functions}")).is_err()
        };
        format!("{what}: {}", words.iter().map(String::as_str).filter(is_taken).collect::<Vec<_>>().join(" "))
    });
    let frozen = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/format-1/reserved.txt"));
    assert_eq!(taken[..], frozen.unwrap().lines().collect::<Vec<_>>());
}

/// Each line has `NAME` mean the ruleset's own thing, on both paths.
#[test]
fn every_newer_name_means_what_the_ruleset_says() {
    let zones = "zones: { row: { slots: 2, seen_by: all, start: { k: 1 } } }";
    let uses = [
        ("kinds: [k]", "NAME: 7", "", "g.NAME"),
        ("kinds: [k]", "NAME: { start: 7, per_seat: true }", "", "g.me.NAME"),
        ("kinds: { k: { NAME: 7 } }", "", "", "k.NAME * g.kinds.NAME(7).count + g.row.NAME - 7"),
        ("kinds: [k]\npiece_state: { NAME: [7, 8] }", "", "", "g.row.cell(1).NAME * g.row.cells.NAME(7).count"),
        ("kinds: [k]", "", "fn NAME(g) { 3 } fn NAME(x, y) { 4 }", "NAME(g) + NAME(g.row, g.kinds)"),
        ("kinds: { k: { NAME: 6 } }", "", "fn NAME(x) { x }", "NAME(6) + g.kinds.NAME(6).count"),
        ("kinds: [k]", "", "const NAME = 7;", "NAME"),
    ];
    for (word, (keys, var, functions, value)) in newer_words().iter().flat_map(|word| uses.map(|it| (word, it))) {
        let yaml = format!("{YAML}\n{zones}\n{keys}\nvars: {{ found: 0, {var} }}").replace("NAME", word);
        let script = format!("{SCRIPT} {functions} fn setup(g) {{ g.found = {value}; }}").replace("NAME", word);
        let rules = load(&yaml, &script);
        assert!(rules.script().warnings().next().is_none(), "{script}");
        for rules in [rules.clone().interpreted(), rules] {
            assert_eq!(start(&rules, 0).position().vars[0], 7, "{script}");
        }
    }
}

/// Registering it would change what a script's call of rhai's own function does.
#[test]
fn no_newer_name_is_one_of_rhais_own() {
    let natives = newer_words().into_iter().filter(|word| crate::script::is_rhais_own(word));
    assert_eq!(natives.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_function_never_captures_a_method_of_the_engine() {
    let yaml = format!(
        "{YAML}\nkinds: [k]\nzones: {{ row: {{ slots: 2, seen_by: all, start: {{ k: 1 }} }} }}\nvars: {{ found: 0 }}"
    );
    let rules =
        load(&yaml, &format!("{SCRIPT} fn of(x) {{ 6 }} fn setup(g) {{ g.found = of(k) + g.row.of(k).count; }}"));
    for rules in [rules.clone().interpreted(), rules] {
        assert_eq!(start(&rules, 0).position().vars[0], 7);
    }
}

/// A newer hook is named in the YAML, so that a helper of the same name stays a helper.
#[test]
fn the_hooks_with_fixed_names_are_those_of_format_1() {
    let rules = load(YAML, SCRIPT);
    let names = crate::script::FIXED_HOOKS.map(|hook| hook.name(rules.spec()));
    assert_eq!(names, ["setup", "moves", "outcome", "score", "evaluate", "imagine", "captures", "no_moves"]);
}
