//! Consent, notes, and what the host can do.

use std::fs;

use serde_json::{Value, json};

use super::{serve, words};
use crate::support::{folder, json_of, typed};

fn plain(name: &str) -> Value {
    json!({ "ask": name })
}

#[test]
fn undo_is_free_until_another_seat_has_moved() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe");
    let [x, o] = ["x", "o"].map(|name| table.link(name));
    let first = x.position()["revision"].clone();
    table.play(&["place a1"]);
    x.ask(plain("undo")).ok();
    assert_eq!((&x.position()["ply"], x.move_at("place a1", &first).status), (&json!(0), 409));
    table.play(&["place a1", "place b2"]);
    for (answer, ply) in [("decline", 2), ("agree", 0)] {
        x.ask(plain("undo")).ok();
        x.ask(plain("agree")).ok();
        assert!(o.part("news").contains("asks to take back") && o.position()["ply"] == 2);
        o.ask(plain(answer)).ok();
        assert_eq!(x.position()["ply"], ply);
    }
}

#[test]
fn undo_needs_consent_after_a_roll_and_after_a_shot_that_missed() {
    let here = folder(&[]);
    let fleet: Vec<String> = (1..=5).map(|rank| format!("moor a{rank} across")).collect();
    let fleets: Vec<&str> = fleet.iter().chain(&fleet).map(String::as_str).chain(["fire f7"]).collect();
    for (game, seat, moves) in [("pig", "p1", &["roll"][..]), ("battleships", "blue", &fleets)] {
        let table = serve(&here, game);
        table.play(moves);
        table.link(seat).ask(plain("undo")).ok();
        assert!(table.link(seat).part("news").contains("to agree"), "{game}");
    }
    let table = serve(&here, "battleships");
    table.play(&fleets[..2]);
    table.link("blue").ask(plain("undo")).ok();
    assert_eq!(table.link("blue").position()["ply"], 1);
}

#[test]
fn notes_are_kept_with_the_record_and_each_game_has_its_own() {
    let here = folder(&[("friday/keep", "")]);
    let table = serve(&here, "tic-tac-toe --record friday/a.record");
    let [x, o, host] = ["x", "o", "host"].map(|name| table.link(name));
    table.play(&["place a1"]);
    x.ask(json!({ "ask": "note", "value": "too\nstrong?" })).ok();
    x.ask(plain("undo")).ok();
    assert_eq!(x.try_move("place a1 # note by o: I give up").status, 422);
    assert!(
        x.part("story").contains("too strong?") && [&o, &host].iter().all(|it| !it.part("story").contains("strong"))
    );
    table.play(&["place b2"]);
    o.ask(plain("resign")).ok();
    assert!(o.part("story").contains("too strong?") && x.part("status").contains("You win"));
    x.ask(plain("rematch")).ok();
    assert_eq!(x.position()["winners"], json!(["x"]));
    o.ask(plain("rematch")).ok();
    table.play(&["place a1", "place b1", "place a2", "place b2", "place a3"]);
    assert!(typed(&here, "replay friday/a.record").ok().contains("note by x: too strong?"));
    assert_eq!(json_of(&here, "playtest --records friday")["seats"]["x"]["wins"], 2);
    drop(table);
    let table = serve(&here, "--resume friday/a.record");
    assert_eq!((table.link("x").path, &table.link("x").position()["ply"]), (x.path, &json!(5)));
}

#[test]
fn the_host_sees_secrets_only_on_asking_and_the_seats_are_told() {
    let here = folder(&[("a.record", "[Game leduc-poker]\n* deck: king jack")]);
    let table = serve(&here, "--resume a.record");
    let [p2, host] = ["p2", "host"].map(|name| table.link(name));
    let sight = |value: &str| host.ask(json!({ "ask": "sight", "value": value })).ok();
    assert!(
        !host.get("").body.contains("king\\\"") && !host.part("table").contains("king") && p2.part("news").is_empty()
    );
    assert_eq!(host.try_move("call").status, 403);
    sight("referee");
    assert!(host.part("table").contains("king") && p2.part("news").contains("is looking"));
    sight("in_turn");
    host.play("call");
    assert!(host.part("table").contains("jack") && !host.part("table").contains("king"));
    sight("public");
    assert!(p2.part("news").contains("has looked"));
}

#[test]
fn the_host_chooses_a_game_seats_bots_and_allows_hints() {
    let here = folder(&[]);
    let table = serve(&here, "");
    let host = table.link("host");
    assert!(table.links["seats"] == json!({}) && host.part("table").contains("Dragon Crossing"));
    let start = |game: &str, size: &str| {
        host.ask(json!({ "ask": "start", "game": game, "players": 2, "options": { "size": size }, "bots": { "white": "random" } }))
    };
    assert_eq!([start("./", "3").status, start("hex", "99").status, start("hex", "3").status], [422, 422, 200]);
    let panel = host.part("host");
    let path = &panel[panel.find("/s/").unwrap()..][..27];
    let black = super::Link { path: path.into(), ..host.clone() };
    assert!(panel.contains("not here") && words(&black.position()["legal"]).len() == 9);
    let mut socket = black.socket();
    assert!(!host.part("host").contains("not here"));
    assert_eq!(black.ask(plain("hint")).status, 403);
    host.ask(json!({ "ask": "hints", "value": true })).ok();
    assert_eq!(black.ask(plain("hint")).json()["words"][0], "place");
    host.ask(json!({ "ask": "bot", "seat": "black", "value": "random" })).ok();
    socket.until(|frame| frame["ply"] == 1);
    host.ask(json!({ "ask": "bot", "seat": "black", "value": "" })).ok();
    start("", "2").ok();
    assert_eq!(words(&black.position()["legal"]).len(), 4);
}

#[test]
fn a_saved_edit_reaches_every_screen_and_a_broken_one_only_the_hosts() {
    let here = folder(&[("game.yaml", "extends: tic-tac-toe")]);
    let table = serve(&here, "./ --watch");
    let [o, host] = ["o", "host"].map(|name| table.link(name));
    let (mut seat, mut hosts) = (o.socket(), host.socket());
    table.play(&["place a1"]);
    fs::write(here.path().join("game.yaml"), "extends: tic-tac-toe\nzonez: 1").unwrap();
    hosts.until(|frame| frame["parts"]["host"].as_str().unwrap().contains("zonez"));
    assert!(!o.get("/frame").body.contains("zonez"));
    table.play(&["place b2"]);
    fs::write(here.path().join("game.yaml"), "extends: tic-tac-toe\nzones: { board: { grid: 4 } }").unwrap();
    seat.until(|frame| frame["parts"]["table"].as_str().unwrap().contains("d4"));
    assert!(words(&table.link("x").position()["legal"]).len() == 14 && !host.part("host").contains("zonez"));
}

#[test]
fn what_is_not_lit_gives_the_rule_against_it() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe");
    table.play(&["place a1"]);
    let why = |seat, thing: &str| table.link(seat).ask(json!({ "ask": "why", "chosen": [], "things": [thing] })).json();
    assert_eq!([&why("o", "c0")["text"], &why("x", "c1")["error"]], ["a1 is taken", "o is to move"]);
    assert!(["c9999", "k0.999", "s99", "n-1", "é", ""].iter().all(|thing| why("o", thing)["text"].is_string()));

    let table = serve(&here, "warband --seed 5");
    let drawn = table.link("sun").part("table");
    let cards = drawn.split("data-thing=\"").filter(|it| it.starts_with('k')).map(|it| it.split('"').next().unwrap());
    let why = |card: &str| {
        table.link("sun").ask(json!({ "ask": "why", "chosen": [], "things": [card] })).json()["text"].take()
    };
    let reasons: Vec<Value> = cards.map(why).collect();
    assert!(reasons.contains(&json!("tin-squire costs 2, and sun has 1 mana")), "{reasons:?}");
}

#[test]
fn a_ruleset_arranges_the_table_without_changing_its_fingerprint() {
    let plan = "extends: leduc-poker\ntable: { colour: blue, middle: [raises deck, [bet]], seat: [hand] }";
    let here =
        folder(&[("a.yaml", plan), ("b.yaml", "extends: leduc-poker"), ("c.yaml", &plan.replace("[hand]", "[deck]"))]);
    let fingerprint = |name: &str| {
        drop(serve(&here, &format!("{name}.yaml --record {name}.record")));
        let record = fs::read_to_string(here.path().join(format!("{name}.record"))).unwrap();
        record.lines().find(|line| line.contains("Fingerprint")).unwrap().to_owned()
    };
    assert_eq!(fingerprint("a"), fingerprint("b"));
    let drawn = serve(&here, "a.yaml").link("p1").part("table");
    assert!(["raises this round", ">deck<", ">bet<", "player cyan near"].map(|it| drawn.find(it).unwrap()).is_sorted());
    assert!(typed(&here, "show c.yaml").refused().contains("`deck` belongs to no seat"));
}
