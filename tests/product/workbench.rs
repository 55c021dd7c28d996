//! `new`, `show`, `check`, `pack`, `schema` and `--set`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{files, folder, root, rulebox, rulebox_in, snapshot};

fn ok(home: &Path, line: &str) -> String {
    rulebox_in(home, &line.split(' ').collect::<Vec<_>>(), "").ok()
}

fn refused(home: &Path, line: &str) -> String {
    rulebox_in(home, &line.split(' ').collect::<Vec<_>>(), "").refused()
}

fn fingerprint(home: &Path, game: &str) -> String {
    ok(home, &format!("show {game}")).lines().find(|line| line.starts_with("Fingerprint")).unwrap().into()
}

fn edit(path: &Path, change: impl Fn(String) -> String) {
    let old = fs::read_to_string(path).unwrap();
    assert_ne!(change(old.clone()), old);
    fs::write(path, change(old)).unwrap();
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn every_built_in_passes_check() {
    let home = folder(&[]);
    for game in files("rulesets", "") {
        let run = rulebox_in(home.path(), &["check", game.file_name().unwrap().to_str().unwrap()], "");
        assert!(run.out.contains("no faults found") && !run.out.contains("stays on rhai"), "{}{}", run.out, run.err);
        run.ok();
    }
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn every_built_in_passes_a_short_check() {
    let home = folder(&[]);
    for game in files("rulesets", "") {
        // So few games need not offer every action, hence warnings are let by.
        ok(home.path(), &format!("check {} --games 1", game.file_name().unwrap().to_str().unwrap()));
    }
}

#[test]
fn a_finding_is_saved_once_and_over_no_other_file() {
    let home = folder(&[
        ("v/game.yaml", "extends: pig"),
        ("v/rules.rhai", "fn on_roll(g) { g.total += 6 / (g.die.roll() - 3); }"),
        ("findings/v-error.record", "mine"),
    ]);
    let told = refused(home.path(), "check v --games 5");
    assert_eq!(told, refused(home.path(), "check v --games 5"));
    assert_eq!(home.path().join("findings").read_dir().unwrap().count(), 2);
    assert_eq!(fs::read_to_string(home.path().join("findings/v-error.record")).unwrap(), "mine");
    assert!(fs::read_to_string(home.path().join("findings/v-error-2.record")).unwrap().contains("roll\n* die: 3\n"));
    assert!(refused(home.path(), "replay findings/v-error-2.record").contains("zero"));
}

#[test]
fn check_names_the_line_that_keeps_a_hook_on_rhai() {
    let home =
        folder(&[("v.yaml", "extends: tic-tac-toe"), ("v.rhai", "fn outcome(g) {\n print(1);\n base_outcome(g); }")]);
    assert!(ok(home.path(), "check v --games 5").contains("`outcome` stays on rhai, which is slower: v.rhai:2"));
}

#[test]
fn a_setting_that_nothing_reads_is_warned_of_by_every_command() {
    for command in ["show", "playtest --games 2"] {
        let warning = |path| crate::support::typed(root(), &format!("{command} dragon-crossing --set {path}=3")).err;
        assert!(warning("kinds.place2.place").contains("did you mean `places`?"));
        assert!(warning("vars.placement").contains("did you mean `placements`?"));
        assert!(warning("kinds.fire.weight").contains("changes no rule"));
        assert_eq!(warning("kinds.place2.places"), "");
    }
}

#[test]
fn a_line_that_fails_under_every_choice_is_an_error_and_under_some_a_warning() {
    let check = |rank: usize| {
        let line = format!("if g.board.empty.count > 99 {{ g.board.cell(1, {rank}).remove(); }}");
        let yaml = "extends: tic-tac-toe\noptions: { size: [4, 3] }\nzones: { board: { grid: $size } }";
        let home = folder(&[("v.yaml", yaml), ("v.rhai", &format!("fn setup(g) {{ {line} }}"))]);
        rulebox_in(home.path(), &["check", "v", "--games", "20"], "")
    };
    assert!(check(5).refused().contains("error: `remove` needs a value"));
    let some = check(4);
    assert!(some.status == 0 && some.err.contains("warning: `remove`") && some.err.contains("size=3"), "{}", some.err);
}

#[test]
fn check_notices_a_turn_that_never_ends() {
    let home =
        folder(&[("v.yaml", "extends: tic-tac-toe"), ("v.rhai", "fn on_place(g, cell) { cell.put(mark, g.me); }")]);
    let run = rulebox_in(home.path(), &["check", "v", "--games", "20"], "");
    assert!(run.err.contains("o never got to move") && run.err.contains("g.end_turn()"), "{}", run.err);
}

#[test]
fn a_new_ruleset_plays_and_passes_its_checks() {
    let home = folder(&[]);
    ok(home.path(), "new my-game");
    assert!(ok(home.path(), "check my-game --games 10").contains("no faults found"));
    assert!(ok(home.path(), "test my-game").contains("2 passed"));
    assert!(
        rulebox_in(home.path(), &["play", "my-game", "--json"], "place c3\n").ok().contains(r#""to_move":"black""#)
    );
    let read = |file| fs::read_to_string(home.path().join("my-game").join(file)).unwrap();
    assert!(read("game.yaml").starts_with("# yaml-language-server: $schema=game.schema.json"));
    assert_eq!(read("game.schema.json"), ok(home.path(), "schema"));
}

#[test]
fn new_never_overwrites_and_leaves_nothing_when_refused() {
    let home = folder(&[("taken/notes.txt", "mine"), ("file", "mine")]);
    assert!(refused(home.path(), "new taken").contains("is there already"));
    assert!(refused(home.path(), "new file").contains("is there already"));
    assert!(refused(home.path(), "new other --from hexx").contains("did you mean `hex`?"));
    assert_eq!(
        (home.path().read_dir().unwrap().count(), home.path().join("taken").read_dir().unwrap().count()),
        (2, 1)
    );
    assert!(ok(home.path(), "new hex").contains("rulebox play ./hex"));
}

#[test]
fn a_new_variant_keeps_what_was_set() {
    let home = folder(&[]);
    let sets =
        "--set size=5 --set zones.deck.start.ghost=8 --set zones.deck.start.fire=1 --set kinds.fire.beats.0=water";
    ok(home.path(), &format!("new games/mine --from dragon-crossing {sets}"));
    ok(home.path(), "new other --from games/mine");
    snapshot("workbench", "show-variant", &ok(home.path(), "show games/mine"));
    assert!(ok(home.path(), "show other").contains("Changes from mine\n nothing"));
}

#[test]
fn show_prints_every_built_in() {
    for game in files("rulesets", "") {
        assert!(rulebox(&["show", game.to_str().unwrap()]).ok().contains("\nSetup"));
    }
    assert!(ok(root(), "show sudden-crossing").contains("fn outcome  replaced"));
}

#[test]
fn a_path_can_be_set_and_records_keep_it() {
    let home = folder(&[]);
    let args = ["play", "tic-tac-toe", "--set", "zones.board.grid=[5, 4]", "--record", "a.record"];
    rulebox_in(home.path(), &args, "place e4\n").ok();
    assert!(
        fs::read_to_string(home.path().join("a.record")).unwrap().contains(r#"[Options "zones.board.grid=[5, 4]"]"#)
    );
    assert!(ok(home.path(), "replay a.record --json").contains("place e3"));
    assert!(refused(home.path(), "show hex --set zones.bord.hex=3").contains("did you mean `board`?"));
    assert!(refused(home.path(), "show hex --set zones.board.hex=many").contains("a grid's side cannot be `many`"));
}

#[test]
fn a_pack_is_the_same_game_without_any_other_file() {
    let home = folder(&[]);
    for game in files("rulesets", "") {
        let name = game.file_name().unwrap().to_str().unwrap();
        ok(home.path(), &format!("pack {name} --out {name}.pack.yaml"));
        assert_eq!(ok(home.path(), &format!("show {name}.pack.yaml")), ok(home.path(), &format!("show {name}")));
    }
    assert_eq!(ok(home.path(), "pack sudden-crossing.pack.yaml"), ok(home.path(), "pack sudden-crossing"));
    assert!(refused(home.path(), "pack pig --out hex.pack.yaml").contains("is there already"));
}

#[test]
fn only_a_change_of_the_rules_changes_the_fingerprint() {
    let home = folder(&[]);
    ok(home.path(), "new g");
    let (yaml, script) = (home.path().join("g/game.yaml"), home.path().join("g/rules.rhai"));
    let first = fingerprint(home.path(), "g");
    edit(&yaml, |text| text.replace("put a stone", "lay a stone").replace("\"G\"", "H").replace('\n', " # note\r\n"));
    edit(&script, |text| text.replace("    ", "\t").replace(";\n", "; /* note */\n").replace('\n', "\r\n"));
    assert_eq!(fingerprint(home.path(), "g"), first);
    edit(&script, |text| text.replace("LINE = 4", "LINE = 3"));
    let second = fingerprint(home.path(), "g");
    edit(&yaml, |text| text.replace("stone: 8", "stone: 9"));
    assert!(first != second && second != fingerprint(home.path(), "g"));
}

#[test]
fn a_saved_game_outlives_its_ruleset() {
    let home = folder(&[]);
    ok(home.path(), "new g");
    for record in ["a.record", "b.record"] {
        rulebox_in(home.path(), &["play", "g", "--record", record], "place e5\nplace a1\n").ok();
    }
    let names = home.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| name.ends_with(".pack.yaml")).count(), 1);
    let before = ok(home.path(), "replay a.record");
    edit(&home.path().join("g/game.yaml"), |text| text.replace("default: 5", "default: 4"));
    assert_eq!(ok(home.path(), "replay a.record"), before);
    assert!(refused(home.path(), "replay a.record --rules g").contains("there is no cell `e5`"));
    fs::remove_dir_all(home.path().join("g")).unwrap();
    assert_eq!(ok(home.path(), "replay a.record"), before);
}

#[test]
fn the_schema_knows_the_keys_and_closes_them() {
    let schema: Value = serde_json::from_str(&ok(root(), "schema")).unwrap();
    let zone = &schema["properties"]["zones"]["additionalProperties"];
    assert_eq!(zone["additionalProperties"], false);
    assert_eq!(zone["properties"]["seen_by"]["anyOf"][0]["enum"][1], "owner");
    assert_eq!(schema["properties"]["kinds"]["anyOf"][1]["additionalProperties"]["additionalProperties"], true);
}
