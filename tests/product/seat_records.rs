//! Records with `?` for what their writer never saw.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, folder, json_lines, root, rulebox_in, typed};

fn replay(text: &str, flags: &[&str]) -> Run {
    rulebox_in(root(), &[&["replay", "-"], flags].concat(), text)
}

#[track_caller]
fn end(text: &str, flags: &[&str]) -> Value {
    json_lines(&replay(text, &[flags, &["--json"]].concat()).ok()).pop().unwrap()
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &str) {
    let message = replay(text, &["--quiet"]).refused();
    assert!(message.contains(&format!("(standard input):{line}:")) && message.contains(words), "{message}");
}

/// A seeded game of random moves, of so many at most.
fn played(rules: &rulebox::Ruleset, seed: u64, moves: usize) -> rulebox::Game {
    let (mut game, mut state) = (rules.start(seed).unwrap(), seed);
    for _ in 0..moves {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let legal = game.legal();
        let Some(made) = legal.get((state >> 33) as usize % legal.len().max(1)) else { break };
        game.play(made).unwrap();
    }
    game
}

fn assert_own_record_is_enough(here: &Path, game: &str, seat: &str) {
    let whole = typed(here, &format!("replay whole.record --as {seat} --record own.record --overwrite")).ok();
    assert_eq!(typed(here, &format!("replay own.record --as {seat}")).ok(), whole, "{game} {seat}");
    let json = |file: &str| typed(here, &format!("replay {file} --as {seat} --json --aid")).ok();
    assert_eq!(json("own.record"), json("whole.record"), "{game} {seat}");
}

fn every_game_with_secrets(seeds: std::ops::Range<u64>) {
    let (here, mut tried) = (folder(&[]), 0);
    for name in crate::support::files("rulesets", "") {
        let name = name.file_name().unwrap().to_str().unwrap();
        let rules = rulebox::Ruleset::load(name).unwrap();
        let start = std::fs::read_to_string(root().join("rulesets").join(name).join("game.yaml")).unwrap();
        if !["seen_by: o", "seen_by: n", "secret: true", "extends: dragon"].iter().any(|word| start.contains(word)) {
            continue;
        }
        tried += 1;
        for (seed, moves) in seeds.clone().flat_map(|seed| [(2 * seed, 600), (2 * seed + 1, 15 + 7 * seed as usize)]) {
            let game = played(&rules, seed, moves);
            game.save(here.path().join("whole.record")).unwrap();
            let seats = rules.seats();
            assert_own_record_is_enough(here.path(), name, seats[seed as usize % seats.len()]);
        }
    }
    assert!(tried >= 10, "{tried}");
}

#[test]
fn a_seats_own_record_shows_it_the_same_as_the_whole_one() {
    every_game_with_secrets(0..1);
}

#[test]
#[ignore = "slow"]
fn a_seats_own_record_shows_it_the_same_in_many_games() {
    every_game_with_secrets(1..9);
}

/// Late in a game with few ships sunk, hardly any fleet fits all the shots.
#[test]
fn a_hidden_fleet_is_found_from_hits_and_misses() {
    let here = folder(&[]);
    typed(
        &here,
        "play battleships --seed 4 --max-moves 140 --bot blue=random --bot red=random --record whole.record --json",
    )
    .ok();
    assert_own_record_is_enough(here.path(), "battleships", "blue");
}

const DUEL: &str =
    "[Game \"dragon-crossing\"]\n* blue.deck: fire ghost water fire\n* red.deck: ? ? ? ?\nblue: duel fire\n";

#[test]
fn twins_give_the_same_record() {
    let here = folder(&[
        ("a", &format!("{}# a note\n", DUEL.replace("? ? ? ?", "water water fire ghost"))),
        ("b", &format!("[Seed \"4\"]\n{}", DUEL.replace("? ? ? ?", "thunder rainbow fire fire"))),
    ]);
    let written = ["a", "b"].map(|name| {
        typed(&here, &format!("replay {name} --as blue -q --record {name}.record")).ok();
        std::fs::read_to_string(here.path().join(format!("{name}.record"))).unwrap()
    });
    assert_eq!(written[0], written[1]);
    assert!(written[0].contains("* red.deck: ? ? ? ?\n"), "{}", written[0]);
}

#[test]
fn without_a_seat_the_unknown_is_shown_as_such() {
    let zones = &end(DUEL, &[])["view"]["zones"];
    assert_eq!((&zones["red.hand"]["kinds"], &zones["blue.pick"]["kinds"]), (&json!({"?": 4}), &json!({"fire": 1})));
    assert_eq!(end(DUEL, &[])["legal"], json!([]));
    assert_eq!(end(DUEL, &["--as", "red"])["view"]["zones"]["red.hand"], json!({"count": 4}));
    let partial = DUEL.replace("* red.deck: ? ? ? ?\n", "").replace("]\n", "]\n[Chance \"partial\"]\n");
    assert_eq!(replay(&partial, &[]).ok(), replay(DUEL, &[]).ok());
}

const SHOWDOWN: &str = "[Game \"leduc-poker\"]\n* deck: queen ?\ncall\ncall\n* deck: jack\ncall\ncall\n";

#[test]
fn a_result_that_depends_on_an_unknown_is_not_guessed() {
    let last = end(SHOWDOWN, &["--as", "p1"]);
    assert!(last["winners"].is_null() && last["unknown"].as_array().unwrap().contains(&json!("winners")), "{last}");
    assert_eq!(last["view"]["zones"]["p2.shown"]["kinds"], json!({"?": 1}));
    assert!(replay(SHOWDOWN, &["--quiet"]).ok().contains("unknown"));
    assert_eq!(end(&format!("{SHOWDOWN}= p2.shown: king"), &["--as", "p1"])["winners"], json!(["p2"]));
    assert_eq!(
        end(&format!("[Result \"p1\"]\n{}", SHOWDOWN.replace("queen ?", "jack ?")), &[])["winners"],
        json!(["p1"])
    );
}

/// North holds every club but the two, and so all three others may be void in them.
const TRICK: &str = "[Game \"hearts\"]\n* direction: none\n\
    * deck: 3c ? ? ? 4c ? ? ? 5c ? ? ? 6c ? ? ? 7c ? ? ? 8c ? ? ? 9c ? ? ? ac ? ? ? 2d ? ? ? 3d ? ? ? 4d ? ? ? 2s ? ? ? 2h ? ? ?\n\
    east: play 2c\nsouth: play 5d\nwest: play tc\nnorth: play ac\n";

#[test]
fn a_record_that_nothing_explains_is_refused_at_the_line_that_makes_it_so() {
    assert_eq!(end(TRICK, &["--as", "north"])["to_move"], "north");
    assert_refused(&format!("{TRICK}north: play 3c\neast: play jc\nsouth: play qc\nwest: play kc\n"), 10, "no choice");
    assert_refused(&TRICK.replace("play tc", "play 9c"), 6, "no choice");
    assert_refused(&format!("{}= p2.shown: queen", SHOWDOWN.replace("jack", "queen")), 8, "no choice");
    assert_refused(
        &format!("{DUEL}red: duel ?\n= red.duelled: thunder\n* actions: place1\nblue: place ? b2"),
        8,
        "secret move",
    );
    assert_refused(&DUEL.replace("? ? ? ?", "? ? ? ? ?"), 3, "one outcome too many");
}

const LOCK: [(&str, &str); 2] = [
    (
        "game.yaml",
        "seats: [a, b]\ndice: { die: 1000 }\nvars: { code: { start: 0, min: 0, max: 1001001000, seen_by: nobody }, told: 0 }\nactions: { tell: {}, wait: {} }\n",
    ),
    (
        "rules.rhai",
        r#"fn setup(g) { for _i in 0..3 { g.code = g.code * 1000 + g.die.roll_for([]); } }
           fn moves(g) { g.offer("tell"); g.offer("wait"); }
           fn on_tell(g) { g.told = g.code; }
           fn on_wait(g) { g.end_turn(); }"#,
    ),
];

#[test]
#[ignore = "slow"]
fn a_search_that_grows_too_large_says_so() {
    let rules = folder(&LOCK);
    let text = "[Chance \"partial\"]\nwait\ntell\n= told: 123456789\n";
    let run = replay(text, &["--rules", rules.path().to_str().unwrap(), "--json"]);
    assert!(run.status == 1 && run.err.contains("too large") && run.err.contains(":4:"), "{}", run.err);
    assert_eq!(json_lines(&run.out).len(), 2);
}

#[test]
fn a_game_goes_on_with_unknowns_that_fit_and_leaves_its_record_alone() {
    let here = folder(&[("notes.record", TRICK)]);
    let hands = ["1", "2", "3"].map(|seed| {
        let first = &json_lines(&typed(&here, &format!("play --resume notes.record --json --seed {seed}")).ok())[0];
        first["view"]["zones"]["south.hand"]["kinds"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    });
    assert!(hands.iter().flatten().all(|card| !card.ends_with('c')) && hands[0] != hands[1], "{hands:?}");
    typed(&here, "play --resume notes.record --record notes.record").refused();
    assert_eq!(std::fs::read_to_string(here.path().join("notes.record")).unwrap(), TRICK);
}

/// Nothing in b's view says which card a holds, and only the record shows that it must be the one that may knock.
const KNOCK: [(&str, &str); 2] = [
    (
        "game.yaml",
        "seats: [a, b]\nkinds: [ace, two]\nactions: { knock: {}, wait: {}, guess: { args: [kind] } }\nzones:\n  \
         deck: { seen_by: nobody, start: { ace: 1, two: 9 } }\n  hand: { per_seat: true, seen_by: owner }\n",
    ),
    (
        "rules.rhai",
        r#"fn setup(g) { g.deck.draw(a.hand); }
           fn moves(g) {
               if g.me == b { g.offer("guess", g.kinds); return; }
               g.offer("wait");
               g.offer("knock").only(ace in a.hand, "only an ace knocks");
           }
           fn on_wait(g) { g.end_turn(); }
           fn on_knock(g) { g.end_turn(); }
           fn on_guess(g, card) { g.win(if card in a.hand { b } else { a }, "the guess"); }"#,
    ),
];

#[test]
fn advice_respects_what_the_record_implies() {
    let rules = folder(&KNOCK);
    let suggest = |text: &str| rulebox_in(rules.path(), &["suggest", "-", "--rules", ".", "--bot", "mcts:200"], text);
    assert_eq!(suggest("* deck: ?\nknock\n").ok(), "b: guess ace\n");
    assert_eq!(suggest("* deck: ?\nwait\n").ok(), "b: guess two\n");
    assert!(suggest("* deck: ?\n").refused().contains("unknown"));
}

#[test]
fn notes_are_kept_at_a_real_table() {
    let here = folder(&[]);
    let out = rulebox_in(
        here.path(),
        &["play", "leduc-poker", "--notes", "p2"],
        "queen\ncall\nhint greedy\nraise\nundo\ncall\njack\n",
    )
    .ok();
    assert!(out.contains("What came from deck?") && out.contains("Try `"), "{out}");
    let out =
        rulebox_in(here.path(), &["play", "--resume", "leduc-poker.record", "--notes", "p2"], "call\ncall\nking\n")
            .ok();
    assert!(out.contains("p1.shown> king") && out.contains("p1 wins"), "{out}");
    let text = std::fs::read_to_string(here.path().join("leduc-poker.record")).unwrap();
    assert!(
        text.ends_with("* deck: ? queen\np1: call\np2: call\n* deck: jack\np1: call\np2: call\n= p1.shown: king\n"),
        "{text}"
    );
}

#[test]
fn frozen_samples_of_each_newer_form_replay_as_they_did() {
    let samples = crate::support::files("tests/frozen/format-1-additions/records", ".expected");
    assert!(samples.len() >= 6);
    for expected in samples {
        let (sample, expected) = (expected.with_extension(""), std::fs::read_to_string(root().join(expected)).unwrap());
        let game = sample.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let run = crate::support::rulebox(&["replay", sample.to_str().unwrap(), "--rules", game, "--json"]);
        assert_eq!(run.err, "", "{sample:?}");
        let told = |line: &Value| {
            line["last"]["move"]
                .as_str()
                .map(str::to_owned)
                .into_iter()
                .chain(line.get("winners").map(Value::to_string))
        };
        let lines: Vec<String> = json_lines(&run.ok()).iter().flat_map(told).collect();
        assert_eq!(lines.join("; "), expected.trim(), "{sample:?}");
    }
}
