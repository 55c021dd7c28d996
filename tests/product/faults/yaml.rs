//! YAML that meant something else than it said, and rulesets that reached for other files.

use crate::support::{folder, rulebox_in, typed};

const YAML: &str = "seats: [a, b]\nactions: { go: {} }\n";
const SCRIPT: &str = "fn moves(g) { g.offer(\"go\"); }\nfn on_go(g) { g.win(g.me, \"went\"); }\n";

#[test]
fn a_file_that_is_no_ruleset_is_never_quoted() {
    for diary in ["MARZIPAN", "plan: MARZIPAN", "MARZIPAN: [", "version: 3\nMARZIPAN:\n  zones: 1"] {
        let variant = format!("extends: ../diary.yaml\nplan: null\n{YAML}");
        let home = folder(&[
            ("diary.yaml", diary),
            ("one.record", "[Game \"diary.yaml\"]\n"),
            ("gift/game.yaml", &variant),
            ("gift/rules.rhai", SCRIPT),
        ]);
        for line in ["replay one.record", "pack gift"] {
            let message = typed(&home, line).refused();
            assert!(message.contains("diary.yaml is not a ruleset") && !message.contains("MARZIPAN"), "{message}");
        }
    }
}

#[test]
fn a_broken_ruleset_is_still_quoted() {
    let home = folder(&[("own/game.yaml", "MARZIPAN"), ("lone.yaml", "seats: [MARZIPAN")]);
    for line in ["check own", "check lone"] {
        assert!(typed(&home, line).refused().contains("MARZIPAN"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_carry_off_another_file() {
    for (file, status) in [("game.yaml", 1), ("rules.rhai", 1), ("README.md", 0)] {
        let home =
            folder(&[("diary.md", "MARZIPAN !"), ("g/game.yaml", YAML), ("g/rules.rhai", SCRIPT), ("g/README.md", "")]);
        let link = home.path().join("g").join(file);
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("../diary.md", link).unwrap();
        let run = typed(&home, "pack g");
        assert!(run.status == status && !format!("{}{}", run.out, run.err).contains("MARZIPAN"), "{file}: {}", run.err);
    }
}

#[test]
fn rulesets_may_share_a_script() {
    let yaml = format!("{YAML}script: ../shared.rhai");
    assert!(typed(folder(&[("shared.rhai", SCRIPT), ("g/game.yaml", &yaml)]), "pack g").ok().contains("on_go"));
}

#[test]
fn a_no_that_was_read_as_false_is_explained_and_can_be_kept() {
    let script = SCRIPT.replace("g.win(g.me, \"went\");", "if black.vote == \"no\" { g.win(g.me, \"went\"); }");
    let play = |more: &str| {
        let yaml = format!("{YAML}kinds: {{ white: {{ vote: \"yes\" }}, black: {{ vote: \"no\" }} }}\n{more}");
        rulebox_in(folder(&[("game.yaml", &yaml), ("rules.rhai", &script)]).path(), &["play", "."], "go\n")
    };
    let cure = "attributes: { vote: word }";
    assert!(play("").refused().contains(cure));
    assert!(play(cure).ok().contains("a wins"));
}

#[test]
fn as_many_zones_play_as_the_manual_says() {
    let zones: String = (0..256).map(|n| format!("  z{n}: {{ seen_by: all }}\n")).collect();
    let home = folder(&[("game.yaml", &format!("{YAML}zones:\n{zones}")), ("rules.rhai", SCRIPT)]);
    assert!(rulebox_in(home.path(), &["play", "."], "go\n").ok().contains("a wins"));
}
