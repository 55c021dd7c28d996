//! `rulebox replay`: what it shows, to whom, and what it refuses.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;

use crate::support::{files, folder, json_lines, root, rulebox, rulebox_in, snapshot};

const CLEAN: &str = "tests/data/inputs/clean.record";

/// Each built-in's record under `tests/data`, and who its snapshots see it as; "" is the referee.
const SHOWN: &[(&str, &str, &[&str])] = &[
    ("amazon-chess", "replays/amazon-chess", &[""]),
    ("backgammon", "conformance/backgammon/single", &[""]),
    ("battleships", "replays/battleships", &["blue"]),
    ("breakthrough", "conformance/breakthrough/00", &[""]),
    ("caravan", "replays/caravan", &["p1"]),
    ("chess", "conformance/chess/mate", &[""]),
    ("connect-four", "conformance/connect-four/01", &[""]),
    ("crownwright", "replays/crownwright", &["p1"]),
    ("dragon-crossing", "conformance/dragon-crossing/04", &["", "blue", "red"]),
    ("dragonic", "conformance/dragonic/03", &["", "p1", "p2"]),
    ("draughts", "conformance/draughts/00", &[""]),
    ("fences", "conformance/fences/00", &[""]),
    ("four-elements", "replays/four-elements", &["blue"]),
    ("go", "conformance/go/03", &[""]),
    ("haunted-crossing", "replays/haunted-crossing", &[""]),
    ("hearts", "conformance/hearts/pass-left", &["south"]),
    ("hex", "conformance/hex/02", &[""]),
    ("kalah", "conformance/kalah/01", &[""]),
    ("leduc-poker", "conformance/leduc-poker/01", &["p2"]),
    ("nine-mens-morris", "replays/nine-mens-morris", &[""]),
    ("othello", "conformance/othello/pass", &[""]),
    ("pig", "replays/pig", &[""]),
    ("strandline", "replays/strandline", &["p2"]),
    ("sudden-crossing", "replays/sudden-crossing", &["red"]),
    ("tic-tac-toe", "conformance/tic-tac-toe/00", &[""]),
    ("warband", "conformance/warband/long-cascade", &["sun"]),
    ("waterways", "replays/waterways", &[""]),
];

fn clean() -> String {
    fs::read_to_string(root().join(CLEAN)).unwrap()
}

fn replay(record: &str, flags: &[&str]) -> crate::support::Run {
    rulebox_in(root(), &[&["replay", "-"], flags].concat(), record)
}

#[test]
fn every_built_in_replays_as_its_snapshots_show() {
    let built_ins: Vec<_> = files("rulesets", "").iter().map(|it| it.file_name().unwrap().to_owned()).collect();
    assert_eq!(built_ins, SHOWN.iter().map(|(game, ..)| *game).collect::<Vec<_>>());
    for &(game, record, seats) in SHOWN {
        let record = format!("tests/data/{record}.record");
        for &seat in seats {
            let (name, flags) = if seat.is_empty() { ("referee", &[][..]) } else { (seat, &["--as", seat][..]) };
            let text = rulebox(&[&["replay", &record], flags].concat()).ok();
            assert_eq!(text.lines().find(|line| line.chars().count() >= 80), None, "{game}");
            snapshot("replays", &format!("{game}-as-{name}"), &highlights(&text));
        }
    }
}

/// Of a whole game, the position in the middle, the one whose move did most, and the last.
fn highlights(replay: &str) -> String {
    let is_move = |text: &str| text.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let blocks: Vec<&str> = replay.split("\n\n").collect();
    let positions: Vec<String> = blocks.chunk_by(|_, next| !is_move(next)).map(|it| it.join("\n\n")).collect();
    let story = |at: &usize| {
        let lines = positions[*at].lines().enumerate().take_while(|(line, text)| *line == 0 || text.starts_with("   "));
        lines.map(|(_, text)| text.trim().len()).sum::<usize>()
    };
    let last = positions.len() - 1;
    let kept = BTreeSet::from([last / 2, (1..last).max_by_key(story).unwrap(), last]);
    kept.into_iter().map(|at| positions[at].as_str()).collect::<Vec<_>>().join("\n\n")
}

/// A terminal adds a title, two blank lines, up to three lines of status and the prompt.
#[test]
fn both_dragon_games_fit_80_by_24_at_their_largest() {
    let crossing = ["dragon-crossing", "--set", "size=9", "--bot", "blue=random", "--bot", "red=random", "--as", "red"];
    let bots = ["--bot", "p1=random", "--bot", "p2=random", "--bot", "p3=random", "--bot", "p4=random"];
    let dragonic = [&["dragonic", "--players", "4", "--as", "p1", "--aid"][..], &bots].concat();
    for (game, seed) in [(&crossing[..], "1"), (&crossing, "2"), (&dragonic, "1"), (&dragonic, "2")] {
        let home = folder(&[]);
        rulebox_in(home.path(), &[&["play", "--json", "--record", "r", "--seed", seed], game].concat(), "").ok();
        let text =
            rulebox_in(home.path(), &["replay", "r", "--aid", "--as", if game == crossing { "red" } else { "p1" }], "")
                .ok();
        assert!(text.lines().all(|line| line.chars().count() < 80), "{text}");
        let lines: Vec<&str> = text.lines().collect();
        let is_move = |line: &str| line.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        let tallest = lines.split(|line| is_move(line)).skip(1).map(<[_]>::len).max().unwrap();
        assert!((10..=24 - 7).contains(&tallest), "{tallest} lines");
    }
}

#[test]
fn records_in_everyday_forms_give_the_json_of_the_clean_one() {
    let expected = rulebox(&["replay", CLEAN, "--json"]).ok();
    for record in files("tests/data/inputs/same", ".record") {
        assert_eq!(rulebox(&["replay", record.to_str().unwrap(), "--json"]).ok(), expected, "{record:?}");
    }
}

#[test]
fn a_faulty_record_is_refused_with_its_line_and_cause() {
    let cases = [
        ("bad-option", 3, "5, 7 or 9"),
        ("cannot-capture", 21, "water cannot capture thunder"),
        ("cut-off", 21, "`place` needs a cell"),
        ("extra-draw", 15, "one outcome too many"),
        ("missing-draw", 14, "blue draws 3 from `blue.deck` here, and the record does not say what"),
        ("newer-format", 1, "newer than"),
        ("not-in-hand", 11, "blue holds no thunder"),
        ("not-touching", 11, "e4 touches none of blue's pieces"),
        ("off-the-board", 11, "the board is a1 to e5"),
        ("third-rainbow", 7, "`red.deck` has no rainbow left"),
        ("typo", 11, "did you mean `fire`?"),
        ("unknown-game", 2, "did you mean `dragon-crossing`?"),
        ("wrong-result", 4, "blue won, but the game has not ended"),
        ("wrong-seat", 9, "red is to move"),
    ];
    assert_eq!(files("tests/data/inputs/refused", "").len(), cases.len());
    for (name, line, cause) in cases {
        let message = rulebox(&["replay", &format!("tests/data/inputs/refused/{name}.record"), "--json"]).refused();
        assert!(message.contains(&format!("{name}.record:{line}:")) && message.contains(cause), "{message}");
    }
}

#[test]
fn positions_before_an_error_and_later_records_are_still_printed() {
    let run = replay("[Game \"tic-tac-toe\"]\nplace a1\nplace a1\nplace a2\n[Game \"hex\"]\nplace a1\n", &["--json"]);
    let plies: Vec<_> = json_lines(&run.out).iter().map(|line| line["ply"].clone()).collect();
    assert_eq!(plies, [0, 1, 0, 1]);
    assert!(run.refused().contains("(standard input):3:"));

    let run = rulebox(&["replay", "no-such.record", CLEAN, "--quiet"]);
    assert_eq!(run.out, format!("{CLEAN}: The game has not ended: blue is to move.\n"));
    assert!(run.refused().contains("there is no file no-such.record"));
}

#[test]
fn twins_look_the_same_to_the_seat_that_saw_no_difference() {
    let twin = |hand: &str, pick: &str| {
        let red = "* red.deck: thunder thunder rainbow water";
        format!("[Game \"dragon-crossing\"]\n* blue.deck: {hand} # {hand}\n{red}\nblue: duel {pick}\n")
    };
    let (one, other) = (twin("fire ghost water fire", "fire"), twin("water thunder rainbow ghost", "thunder"));
    for flags in [&[][..], &["--json"], &["--aid"], &["--aid", "--json"]] {
        let seen = |record: &str, seat| replay(record, &[&["--as", seat], flags].concat()).ok();
        assert_eq!(seen(&one, "red"), seen(&other, "red"));
        assert_ne!(seen(&one, "blue"), seen(&other, "blue"));
    }
    let lines = json_lines(&replay(&one, &["--as", "red", "--json"]).ok());
    assert_eq!((&lines[0]["legal"], &lines[1]["last"]["move"]), (&json!([]), &json!("duel ?")));
}

#[test]
fn a_position_as_json_holds_its_view_and_the_last_move() {
    let line = json_lines(&replay(&clean(), &["--as", "red", "--json"]).ok()).swap_remove(6);
    snapshot("json", "dragon-crossing-as-red", &serde_json::to_string_pretty(&line).unwrap());
}

#[test]
fn a_position_does_not_grow_with_the_history() {
    let text = replay(&format!("[Game \"pig\"]\n{}", "hold\n".repeat(2000)), &["--json"]).ok();
    let lengths: Vec<usize> = text.lines().map(str::len).collect();
    assert_eq!(lengths[2000], lengths[2] + "2000".len() - "2".len());
}

#[test]
fn an_edit_gets_a_position_of_its_own_and_is_no_move() {
    let record = format!("{}! put ghost red.hand\n! turn red\n", clean());
    let lines = json_lines(&replay(&record, &["--json"]).ok());
    let [moved, put, turned] = lines.last_chunk().unwrap();
    assert_eq!([&put["ply"], &turned["ply"]], [&moved["ply"]; 2]);
    assert_eq!((&put["last"]["edit"], &turned["to_move"]), (&json!("put ghost red.hand"), &json!("red")));
    assert_ne!(turned["legal"], moved["legal"]);
    assert_eq!(json_lines(&replay(&record, &["--json", "--as", "blue"]).ok()).last().unwrap()["last"]["edit"], "?");
}

#[test]
fn a_resigned_game_ends_with_its_winners() {
    let record = "[Game \"hex\"]\n[Result \"black\"]\n[Termination \"resigned\"]\nplace a1\n";
    let lines = json_lines(&replay(record, &["--json"]).ok());
    assert_eq!((lines.len(), &lines[1]["winners"], &lines[1]["to_move"]), (2, &json!(["black"]), &json!(null)));
    assert!(replay(record, &[]).ok().ends_with("black wins: by resignation.\n"));
}

#[test]
fn under_changed_rules_a_record_replays_with_a_warning_as_far_as_it_is_legal() {
    let home = folder(&[("small.yaml", "extends: tic-tac-toe\nzones: { board: { grid: [3, 2] } }\n")]);
    rulebox_in(home.path(), &["play", "tic-tac-toe", "--record", "a.record"], "place a1\nplace a3\n").ok();
    let run = rulebox_in(home.path(), &["replay", "a.record", "--rules", "small.yaml", "--json"], "");
    assert_eq!(json_lines(&run.out).len(), 2);
    let message = run.refused();
    assert!(message.contains("warning: the rules have changed") && message.contains("o: place a3"), "{message}");
}

#[test]
fn a_line_may_hold_several_seats_moves() {
    let positions = |moves: &str| replay(&format!("[Game tic-tac-toe]\n{moves}"), &["--json"]);
    let clean = positions("x: place a1\no: place b2\nx: place c1").ok();
    let lines = [
        "x: place a1; o: place b2; x: place c1",
        "1. place a1 2. place b2 3. place c1.",
        "1. x: place a1, o: place b2 2) x: place c1",
        "x: place a1; o place b2; x: place c1",
        "x place a1\n2. O place b2; x place c1",
    ];
    for line in lines {
        assert_eq!(positions(line).ok(), clean, "{line}");
    }
    positions("o: x place a1").refused();
    let drops = |moves: &str| replay(&format!("[Game connect-four]\n{moves}"), &["--json"]).ok();
    for line in ["red: drop 3. yellow: drop 4.", "1. drop 3 2. drop 4."] {
        assert_eq!(drops(line), drops("drop 3 4"), "{line}");
    }
    assert!(positions("x: place a1; x: place b2").refused().contains("o is to move here, not x"));
}

#[test]
fn a_number_that_could_be_an_argument_or_a_move_number_is_refused() {
    let yaml = "seats: [a, b]\nactions: { bid: { args: [optional number] } }";
    let script = r#"fn moves(g) { g.offer("bid"); g.offer("bid", 1..4); } fn on_bid(g, amount) { g.end_turn(); }"#;
    let home = folder(&[("v.yaml", yaml), ("v.rhai", script)]);
    let run = |line| rulebox_in(home.path(), &["replay", "-"], &format!("[Game v]\n{line}"));
    assert!(run("1. a: bid 2. b: bid 3.").refused().contains("`2.` could be an argument"));
    for line in ["1. a: bid 2.; b: bid", "a: bid 2. b: bid."] {
        assert!(run(line).ok().contains("1. a: bid 2"), "{line}");
    }
}

#[test]
fn a_misplaced_or_misspelt_tag_and_a_title_are_told_apart_from_moves() {
    let told = |text: &str| replay(text, &["--quiet"]).err;
    assert!(told("[Game hex]\n[Option \"size=5\"]\n").contains("did you mean `Options`?"));
    assert!(told("[Game hex]\nplace a1\n[Result *]\n").contains("move it to the top"));
    assert!(told("[Game hex]\nplace a1\nClub night\n[Game hex]\n").contains("put a blank line above it"));
}

#[test]
fn a_replay_says_when_its_saved_rules_are_no_longer_the_latest() {
    let home = folder(&[("mine.yaml", "extends: tic-tac-toe")]);
    rulebox_in(home.path(), &["play", "mine.yaml", "--record", "a.record"], "place a1\n").ok();
    let told = || rulebox_in(home.path(), &["replay", "a.record"], "").err;
    assert_eq!(told(), "");
    fs::write(home.path().join("mine.yaml"), "extends: tic-tac-toe\nzones: { board: { grid: 4 } }").unwrap();
    assert!(told().starts_with("note: ") && told().contains("mine.yaml` uses them as they are now"), "{}", told());
}

#[test]
fn an_unknown_seat_is_refused() {
    assert!(rulebox(&["replay", CLEAN, "--as", "bleu"]).refused().contains("did you mean `blue`?"));
}

#[test]
fn every_way_of_drawing_a_zone() {
    let game = "
title: Sampler
seats: [ann, abe]
kinds: { pawn: {}, prince: {}, coin: { worth: 2 } }
piece_state: { tired: false }
zones:
  yard:  { grid: [3, 2], many: true, seen_by: all, start: { coin: { a1: 3 }, ann: { pawn: b1 }, abe: { prince: c2 } } }
  track: { cells: [start, 1..2, home], seen_by: all, start: { ann: { pawn: start } } }
  heap:  { ordered: true, seen_by: all, start: { coin: 2, pawn: 1 } }
  tip:   { ordered: true, seen_by: all, start: { coin: 2, pawn: 1 }, draw: { as: top } }
  shop:  { seen_by: all, start: { coin: 2 }, draw: { showing: worth } }
vars:
  bid: { start: 1, min: 0, max: 3, per_seat: true, seen_by: owner }
actions: { wait: {} }";
    let home = folder(&[
        ("game.yaml", game),
        ("rules.rhai", "fn moves(g) { g.offer(\"wait\"); }\nfn on_wait(g) { g.end_turn(); }"),
        ("a.record", "[Game \"game.yaml\"]\n! set tired b1 true\n! hide c2\n"),
    ]);
    snapshot("replays", "sampler", &rulebox_in(home.path(), &["replay", "a.record", "--as", "ann"], "").ok());

    fs::write(home.path().join("game.yaml"), game.replace("showing: worth", "showing: wroth, until: hep")).unwrap();
    let message = rulebox_in(home.path(), &["replay", "a.record"], "").refused();
    assert!(message.contains("did you mean `worth`?") && message.contains("did you mean `heap`?"), "{message}");
}
