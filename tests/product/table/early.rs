//! Secret moves that are made before their turn.

use serde_json::json;

use super::{serve, words};
use crate::support::folder;

#[test]
fn all_four_pass_their_cards_at_once() {
    let here = folder(&[("deal.record", &deal())]);
    let table = serve(&here, "--resume deal.record --record a.record");
    let seats = ["north", "east", "south", "west"];
    let others = || ["north", "south", "watch"].map(|name| table.link(name).get("/frame").body);
    let (before, west) = (others(), table.link("west"));
    let first = west.position();
    assert_eq!((words(&first["early"]).len(), &first["legal"]), (13, &json!([])));
    assert!(table.link("north").position().get("early").is_none());

    assert_eq!(west.try_move("pass 2c").status, 422);
    assert_eq!(words(&west.play("pass ah")["early"]).len(), 12);
    assert_eq!(west.move_at("pass kh", &first["revision"]).status, 409);
    assert_eq!(west.try_move("pass ah").status, 422);
    west.play("pass kh");
    assert!(west.play("pass qh").get("early").is_none());
    assert_eq!((west.try_move("pass jh").status, others()), (422, before));

    drop(table);
    let table = serve(&here, "--resume a.record");
    let [north, east, south, west] = seats.map(|name| table.link(name));
    let seen = [east.position()["revision"].clone(), south.play("pass 2s")["revision"].clone()];
    _ = ["pass 2c", "pass 3c", "pass 4c"].map(|made| north.play(made));
    assert_eq!(east.move_at("pass 2d", &seen[0]).ok().json()["ply"], 4);
    _ = ["pass 3d", "pass 4d"].map(|made| east.play(made));
    assert_eq!(south.move_at("pass 3s", &seen[1]).ok().json()["ply"], 8);
    let waiting = west.position()["revision"].clone();
    assert_eq!(south.play("pass 4s")["ply"], 12);
    assert_eq!(north.position()["view"]["zones"]["north.hand"]["kinds"]["qh"], 1);
    assert_eq!(west.move_at("play 2s", &waiting).status, 409);
}

/// Each seat holds one suit.
fn deal() -> String {
    let cards = "23456789tjqka".chars().flat_map(|rank| "cdsh".chars().map(move |suit| format!("{rank}{suit}")));
    format!("[Game hearts]\n* direction: left\n* deck: {}\n", cards.collect::<Vec<_>>().join(" "))
}

#[test]
fn an_early_move_is_shown_to_its_seat_and_can_be_withdrawn() {
    let here = folder(&[]);
    let table = serve(&here, "battleships");
    let red = table.link("red");
    assert!(!words(&red.play("moor a1 across")["early"]).contains(&"moor b1 down"));
    assert!(red.part("table").contains("e1: carrier") && red.part("status").contains("battleship"));
    assert!(red.try_move("moor b1 down").body.contains("would cross a ship"));
    red.ask(json!({ "ask": "undo" })).ok();
    assert!(words(&red.position()["early"]).contains(&"moor b1 down"));
}

#[test]
fn a_seat_waits_where_its_choice_depends_on_those_before_it() {
    let yaml = "seats: [a, b]\nkinds: [king, thief, monk]\nactions: { pick: { args: [kind], secret: true } }\nzones:
  roles: { seen_by: nobody, start: { king: 1, thief: 1, monk: 1 } }\n  role: { per_seat: true, seen_by: owner }";
    let script = r#"fn setup(g) { g.ask(g.seats, "picking"); g.then("done"); }
        fn picking(g) { g.offer("pick", g.roles.kinds); }
        fn on_pick(g, kind) { g.roles.send(kind, g.me.role); }
        fn done(g) { g.tie("all have a role"); }"#;
    let here = folder(&[("game.yaml", yaml), ("rules.rhai", script)]);
    let table = serve(&here, "./");
    assert!(table.link("b").position().get("early").is_none());
    assert_eq!(table.link("b").try_move("pick king").json()["code"], "out_of_turn");
}
