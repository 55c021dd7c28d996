//! Rulesets and records as people save and type them give what the clean ones give.

use std::path::Path;

use crate::support::{folder, root, rulebox, rulebox_in};

const CLEAN: &str = "tests/data/inputs/clean.record";

fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

type Form = fn(&str) -> Vec<u8>;

const FORMS: [Form; 10] = [
    |text| format!("```text\n{text}```\n").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
    |text| utf16(text, u16::to_be_bytes),
    |text| text.chars().map(|c| if c == ' ' { 0xa0 } else { c as u8 }).collect(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| text.trim_end().into(),
    |text| format!("\n\n{}", text.replace('\n', " \t\n\n")).into(),
    |text| text.replace(' ', "\u{a0}").into(),
];

#[test]
fn a_ruleset_means_the_same_however_it_is_saved() {
    let fingerprint = |folder: &Path, game: &str| {
        rulebox_in(folder, &["play", game, "--record", "new.record"], "").ok();
        let record = std::fs::read_to_string(folder.join("new.record")).unwrap();
        record.lines().find(|line| line.starts_with("[Fingerprint")).unwrap().to_owned()
    };
    let (clean, expected) = (root().join(CLEAN), rulebox(&["replay", CLEAN, "--json"]).ok());
    let usual = fingerprint(folder(&[]).path(), "dragon-crossing");
    for form in FORMS {
        let folder = folder(&[("mes jeux/été/game.yml", "")]);
        for (from, to) in [("game.yaml", "game.yml"), ("rules.rhai", "rules.rhai")] {
            let text = read(&format!("rulesets/dragon-crossing/{from}"));
            std::fs::write(folder.path().join("mes jeux/été").join(to), form(&text)).unwrap();
        }
        let args = ["replay", clean.to_str().unwrap(), "--rules", "mes jeux/été", "--json"];
        assert_eq!(rulebox_in(folder.path(), &args, "").ok(), expected);
        assert_eq!(fingerprint(folder.path(), "mes jeux/été/"), usual);
    }
}

#[test]
fn yaml_may_use_anchors_yes_and_no_quoted_numbers_and_any_script() {
    let yaml = "---
format: '1'
title: 三目並べ
seats: [Белые, Чёрные]
kinds:
  石: &stone { heavy: yes, weight: \"2\" }
  Kiesel: { <<: *stone, heavy: No }
zones:
  盤: { <<: [{ seen_by: All }, { grid: 9 }], grid: \"3\", many: off }
actions:
  置く: { args: [kind, cell], secret: no }
...
";
    let script = "fn moves(g) { g.offer(\"置く\", g.kinds.heavy, g.盤.empty); }
fn on_置く(g, kind, cell) { cell.put(kind, g.me); if kind == 石 && Kiesel.weight == 2 { g.win(Белые, \"готово\"); } }";
    let record = "[Game \".\"]\n[Result \"БЕЛЫЕ\"]\nбелые: 置く\u{3000}石 C3";
    let folder = folder(&[("game.yaml", yaml), ("rules.rhai", script), ("one.record", record)]);
    let out = rulebox_in(folder.path(), &["replay", "one.record", "--json"], "").ok();
    let lines = crate::support::json_lines(&out);
    assert_eq!((lines[0]["legal"].as_array().unwrap().len(), &lines[1]["winners"][0]), (9, &"белые".into()));
}

#[test]
fn a_record_means_the_same_however_it_is_typed() {
    let (clean, expected) = (read(CLEAN), rulebox(&["replay", CLEAN, "--json"]).ok());
    let changed = |from: &str, to: &str| {
        assert!(clean.contains(from), "{from}");
        clean.replace(from, to).into_bytes()
    };
    let typed = [
        changed("\"", "'"),
        changed("\"", ""),
        changed("]\n[", "] ["),
        changed("[Game ", "[game: "),
        changed("dragon-crossing", "Dragon Crossing"),
        changed("size=5", "size = Small, recall = own"),
        changed("\nblue: ", "\n  12) blue:"),
        changed("\nred: ", "\n3... red: "),
        changed("\nred: ", "\n4 red: "),
        changed("* ", "*"),
        changed("* ", "• "),
        changed("place fire b2\nblue: place ghost b3\nblue: ", "place fire b2 ghost b3; "),
        changed("blue: end\n", "blue: end.\n"),
        changed(
            "* blue.deck: thunder fire water\n* actions: place1",
            "* actions: place1\n* blue.deck: thunder\n* blue.deck: fire; water",
        ),
        format!("# notes\nGame 3: Ann v. Bo\n{clean}\n# the end").into(),
    ];
    for bytes in FORMS.iter().map(|form| form(&clean)).chain(typed) {
        let folder = folder(&[]);
        std::fs::write(folder.path().join("une partie é.record"), &bytes).unwrap();
        let out = rulebox_in(folder.path(), &["replay", "une partie é.record", "--json"], "");
        assert!(out.out == expected && out.status == 0, "{}\n{}", String::from_utf8_lossy(&bytes), out.err);
    }
}

#[test]
fn each_record_of_a_file_may_have_its_own_title() {
    let (clean, expected) = (read(CLEAN), rulebox(&["replay", CLEAN, "--json"]).ok());
    let out = rulebox_in(
        root(),
        &["replay", "-", "--json"],
        &format!("Thursday, game 1\n{clean}\nThursday, game 2\n\n{clean}"),
    );
    assert_eq!(out.ok(), expected.repeat(2));
}
