//! `learn`, and bots that go by what they learned.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, json_of, typed};

const ORCHARD: &str = "title: Orchard
seats: [ann, ben, cyd]
players: 2..3
options: { frost: [0, 1] }
kinds: { pear: { price: 3 }, quince: { price: 1 }, wasp: { price: -2 } }
zones:
  tree: { seen_by: all, start: { pear: 9, quince: 9, wasp: 9 } }
  basket: { per_seat: true, seen_by: all }
dice: { luck: 4 }
vars: { tips: { start: 0, per_seat: true } }
actions: { pick: { args: [kind] } }";

const PICKING: &str = r#"fn moves(g) { g.offer("pick", g.tree.kinds); }
fn on_pick(g, kind) {
    g.tree.send(kind, g.me.basket);
    g.me.tips += g.luck.roll();
    g.end_turn();
    if g.turn.basket.count == 3 { END }
}
fn score(g, seat) { seat.basket.price + seat.tips }
"#;

fn orchard(yaml: &str, ending: &str, more: &str) -> TempDir {
    folder(&[("game.yaml", yaml), ("rules.rhai", &(PICKING.replace("END", ending) + more))])
}

fn contest() -> TempDir {
    orchard(ORCHARD, r#"g.highest_wins("dusk");"#, "")
}

/// Runs a command with a cache of its own, in `here`.
fn cached(here: &Path, line: &str) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rulebox"));
    command.current_dir(here).env("XDG_CACHE_HOME", here.join("cache")).args(line.split(' '));
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

fn cache_files(here: &Path) -> Vec<PathBuf> {
    here.join("cache/rulebox").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn pears(result: &Value) -> f64 {
    result["kinds"]["pear"]["mean"].as_f64().unwrap_or(0.0)
}

#[test]
fn learn_says_how_strong_it_is_and_what_matters() {
    let report = json_of(contest(), "learn ./ --effort 25");
    assert_eq!(report["against"]["random"]["verdict"], "stronger", "{report}");
    let weight = |what: &str| {
        let found =
            report["matters"].as_array().unwrap().iter().find(|it| it["what"].as_str().unwrap().starts_with(what));
        found.and_then(|it| it["weight"].as_f64())
    };
    assert!(weight("your price") > Some(0.0) && weight("your tips") > Some(0.0), "{report}");
    assert!(report["findings"].to_string().contains("effort"), "{report}");
}

#[test]
fn neither_threads_nor_the_cache_change_what_is_learned() {
    let (here, line) = (contest(), "learn ./ --effort 5");
    let first = cached(here.path(), &format!("{line} --jobs 1"));
    let files = cache_files(here.path());
    let contents = || files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<Vec<_>>();
    let whole = contents();
    assert_eq!(cached(here.path(), line), first);
    for ((file, text), damage) in files.iter().zip(&whole).zip(0..) {
        fs::write(file, if damage % 2 == 0 { text.replace("1,", "7,") } else { text[..text.len() / 2].into() })
            .unwrap();
    }
    assert_eq!(cached(here.path(), &format!("{line} --jobs 3 --interpret")), first);
    assert_eq!(contents(), whole);
}

#[test]
fn the_cache_goes_by_the_rules_and_not_by_their_comments() {
    let (here, line) = (contest(), "playtest ./ --games 1 --bots greedy:learned:effort=1");
    let count = |flags: &str| {
        cached(here.path(), &format!("{line}{flags}"));
        cache_files(here.path()).len()
    };
    assert_eq!(count(""), 1);
    fs::write(here.path().join("game.yaml"), format!("# Autumn.\n{ORCHARD}")).unwrap();
    assert_eq!(["", " --players 3", " --set frost=1", " --set kinds.pear.price=4"].map(count), [1, 2, 3, 4]);
}

#[test]
fn it_learns_for_three_seats_a_team_one_seat_and_fewest_points() {
    let team = r#"if score(g, ann) + score(g, ben) > 20 { g.win(g.seats, "enough"); } else { g.lose("hungry"); }"#;
    let alone = ORCHARD.replace("[ann, ben, cyd]\nplayers: 2..3", "[ann]");
    let play = |here, flags| json_of(here, &format!("playtest ./ --games 20 --bots greedy:learned:effort=25{flags}"));
    assert!(pears(&play(contest(), " --players 3")) > 7.0);
    assert!(pears(&play(orchard(ORCHARD, team, ""), "")) > 4.5);
    assert!(pears(&play(orchard(&alone, r#"g.highest_wins("dusk");"#, ""), "")) > 2.5);
    assert!(pears(&play(orchard(ORCHARD, r#"g.lowest_wins("dusk");"#, ""), "")) < 0.5);
}

#[test]
fn a_learned_bot_never_calls_evaluate() {
    let here = orchard(ORCHARD, r#"g.highest_wins("dusk");"#, "fn evaluate(g, seat) { 1 / (frost * seat.tips) }");
    typed(&here, "playtest ./ --games 2").refused();
    typed(&here, "playtest ./ --games 2 --bots greedy:learned:effort=1,easy:learned:effort=1").ok();
}

#[test]
fn with_no_evaluate_the_lab_learns_and_says_so() {
    let result = json_of(contest(), "playtest ./ --games 20");
    assert!(result["run"]["bots"][0] == "greedy:learned" && pears(&result) > 5.0, "{result}");
    assert_eq!(json_of(contest(), "playtest ./ --games 2")["run"]["bots"][0], "greedy");
}

#[test]
fn the_luck_of_learning_is_no_effect_of_an_edit() {
    let (here, other) = (contest(), contest());
    let kinds = "kinds: { wasp: { price: -2 }, quince: { price: 1 }, pear: { price: 3 } }";
    let reordered = ORCHARD.lines().map(|line| if line.starts_with("kinds") { kinds } else { line });
    fs::write(other.path().join("game.yaml"), reordered.collect::<Vec<_>>().join("\n")).unwrap();
    let run = format!("compare ./ {} --games 160 --bots greedy:learned:effort=6", other.path().display());
    let result = json_of(&here, &run);
    assert_eq!(result["comparisons"][0]["different"], false, "{result}");
    for index in 1..=2 {
        fs::write(here.path().join(index.to_string()), typed(&here, &format!("{run} --shard {index}/2")).ok()).unwrap();
    }
    assert_eq!(json_of(&here, "merge 1 2"), result);
}

/// Two seats that buy only points would never find out what a better deck is worth.
#[test]
#[ignore = "slow: .ci/run runs it"]
fn it_learns_to_build_a_deck_before_it_buys_points() {
    let run = "playtest caravan --players 2 --games 100 --rotate --bots greedy:learned:effort=25,greedy";
    let result = json_of(contest(), run);
    assert!(result["bots"]["greedy:learned:effort=25"]["rate"].as_f64() > Some(0.85), "{result}");
}
