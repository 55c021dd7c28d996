//! `worth`. In these games each point that a seat holds is exactly one point of win rate.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::{SURELY, covers, number, ruleset};
use crate::support::{folder, json_of, root, snapshot, typed};

const KINDS: &str = "kinds: { gold: { points: 30 }, tin: { points: 0 }, lead: { points: -15 }, trophy: {} }";
const FINISH: &str = r#"
fn evaluate(g, seat) { seat.shelf.points - seat.next.shelf.points }
fn finish(g) {
    g.end_turn();
    if g.turn == a { g.win(if g.die.roll() <= 50 + a.shelf.points - b.shelf.points { a } else { b }, "rolled"); }
}"#;

/// Against the rest of a bag with two of tin, and against the other two choices.
const DEALT: [(&str, f64); 3] = [("gold", 35.0), ("tin", -7.5), ("lead", -25.0)];
const CHOSEN: [(&str, f64); 3] = [("gold", 37.5), ("tin", -7.5), ("lead", -30.0)];

fn duel(zones: &str, actions: &str, script: &str) -> TempDir {
    let zones = format!("zones:\n  shelf: {{ per_seat: true, seen_by: all }}\n  {zones}");
    let yaml = format!("seats: [a, b]\ndice: {{ die: 100 }}\n{KINDS}\n{zones}\nactions: {{ {actions} }}");
    ruleset(&yaml, &format!("{script}{FINISH}"))
}

const BAG: &str = "bag: { per_seat: true, seen_by: nobody, start: { gold: 1, tin: 2, lead: 1 } }";

fn dealt(bag: &str) -> TempDir {
    duel(bag, "draw: {}", r#"fn moves(g) { g.offer("draw"); } fn on_draw(g) { g.me.bag.draw(g.me.shelf); finish(g); }"#)
}

fn bought() -> TempDir {
    duel(
        "market: { seen_by: all, start: { gold: 2, tin: 2, lead: 2 } }",
        "buy: { args: [kind] }",
        r#"fn moves(g) { g.offer("buy", g.market.kinds); } fn on_buy(g, it) { g.market.send(it, g.me.shelf); finish(g); }"#,
    )
}

#[track_caller]
fn assert_worth(result: &Value, truths: &[(&str, f64)], way: &str) {
    for &(kind, truth) in truths {
        let figure = &result["kinds"][kind];
        assert!(covers(figure, truth, SURELY) && figure["ways"][0]["way"] == way, "{kind} is worth {truth}: {figure}");
        assert!(number(&figure["interval"][1]) - number(&figure["interval"][0]) < 16.0, "{figure}");
    }
}

#[test]
fn dealt_kinds_are_found_in_a_bag_and_in_a_shuffled_pile() {
    for bag in [BAG.to_owned(), BAG.replace("seen_by", "ordered: true, shuffled: true, seen_by")] {
        let result = json_of(dealt(&bag), "worth ./ --games 1500");
        assert_worth(&result, &DEALT, "dealt");
        assert!(result["kinds"]["trophy"]["points"].is_null(), "{result}");
        assert!((number(&result["kinds"]["tin"]["drawn"]) - 1.0).abs() < 0.1, "{result}");
    }
}

#[test]
fn bought_kinds_are_found_though_the_bots_buy_only_one() {
    let result = json_of(bought(), "worth ./ --games 2000");
    assert_worth(&result, &CHOSEN, "chosen");
    assert_eq!([&result["kinds"]["gold"]["chosen"], &result["kinds"]["lead"]["chosen"]], [2.0, 0.0]);
    assert!(result["findings"].to_string().contains("never chose tin or lead"), "{result}");
}

#[test]
fn a_kind_is_also_chosen_by_its_cell_or_by_a_number() {
    let by_cell = duel(
        "row: { slots: 3, seen_by: all, start: { gold: [1], tin: [2], lead: [3] } }",
        "take: { args: [cell] }",
        r#"fn moves(g) { g.offer("take", g.row.cells); } fn on_take(g, cell) { g.me.shelf.put(cell.kind); finish(g); }"#,
    );
    let by_number = duel(
        "",
        "order: { args: [which: [0, 1, 2]] }",
        r#"fn moves(g) { g.offer("order", 0..3); } fn on_order(g, at) { g.me.shelf.put([gold, tin, lead][at]); finish(g); }"#,
    );
    for game in [by_cell, by_number] {
        assert_worth(&json_of(game, "worth ./ --games 2000"), &CHOSEN, "chosen");
    }
}

#[test]
fn a_drafted_kind_is_worth_what_picking_it_does_and_not_being_dealt_it() {
    let draft = duel(
        &format!("hand: {{ per_seat: true, seen_by: owner }}\n  {}", BAG.replace("tin: 2", "tin: 1")),
        "pick: { args: [kind], secret: true }",
        r#"fn setup(g) { for seat in g.seats { seat.bag.draw(seat.hand, 3); } }
fn moves(g) { g.offer("pick", g.me.hand.kinds); }
fn on_pick(g, it) { g.me.hand.send(it, g.me.shelf); g.me.hand.clear(); finish(g); }"#,
    );
    assert_worth(&json_of(draft, "worth ./ --games 2000 --bots random"), &CHOSEN, "chosen");
}

#[test]
fn a_prize_for_the_leader_that_does_nothing_gets_no_credit() {
    let deal =
        "fn setup(g) { for seat in g.seats { seat.bag.draw(seat.shelf); } } fn leads(g) { evaluate(g, g.me) > 0 }";
    let claimed = r#"fn moves(g) { g.offer("pass"); if leads(g) { g.offer("claim", trophy); } }
fn on_pass(g) { finish(g); } fn on_claim(g, it) { g.me.shelf.put(it); finish(g); }"#;
    let result =
        json_of(duel(BAG, "pass: {}, claim: { args: [kind] }", &format!("{deal}{claimed}")), "worth ./ --games 4000");
    assert_worth(&result, &[("trophy", 0.0)], "chosen");
    assert_worth(&result, &DEALT, "dealt");

    // Here it comes with the very move that does help.
    let awarded = r#"fn moves(g) { g.offer("rest"); g.offer("work"); } fn on_rest(g) { g.me.shelf.remove(g.me.shelf.top); finish(g); }
fn on_work(g) { if leads(g) { g.me.shelf.put(trophy); } finish(g); }"#;
    let result = json_of(duel(BAG, "rest: {}, work: {}", &format!("{deal}{awarded}")), "worth ./ --games 400");
    assert!(result["kinds"]["trophy"]["points"].is_null(), "{result}");
}

/// One of the seats is dealt a card, and then wins with its team 30 times in 100, and once more for each point.
fn party(seats: &str, team: &str) -> TempDir {
    let zones = format!("zones:\n  shelf: {{ per_seat: true, seen_by: owner }}\n  {BAG}");
    let script = format!(
        r#"fn setup(g) {{ a.bag.draw(a.shelf); }} fn moves(g) {{ g.offer("roll"); }}
fn on_roll(g) {{
    if g.die.roll() <= 30 + a.shelf.points {{ g.win({team}, "made it"); }}
    else if g.seats == ({team}) {{ g.lose("failed"); }} else {{ g.win(g.seats - ({team}), "stopped them"); }}
}}"#
    );
    ruleset(&format!("seats: [{seats}]\ndice: {{ die: 100 }}\n{KINDS}\n{zones}\nactions: {{ roll: {{}} }}"), &script)
}

#[test]
fn worth_is_the_same_alone_in_a_team_and_among_six() {
    for (seats, team) in [("a", "g.seats"), ("a, b", "g.seats"), ("a, b, c, d", "a | c"), ("a, b, c, d, e, f", "a | a")]
    {
        assert_worth(&json_of(party(seats, team), "worth ./ --games 1500 --bots random"), &DEALT, "dealt");
    }
}

#[test]
fn a_solo_game_for_points_gives_worth_in_points() {
    let zones = format!("zones:\n  shelf: {{ per_seat: true, seen_by: all }}\n  {BAG}");
    let script = r#"fn moves(g) { g.offer("draw"); } fn score(g, seat) { seat.shelf.points }
fn on_draw(g) { a.bag.draw(a.shelf); g.highest_wins("done"); }"#;
    let here = ruleset(&format!("seats: [a]\n{KINDS}\n{zones}\nactions: {{ draw: {{}} }}"), script);
    let gold = &json_of(here, "worth ./ --games 1000 --bots random")["kinds"]["gold"];
    assert!(gold["points"].is_null() && (number(&gold["score"]) - 35.0).abs() < 1.5, "{gold}");
}

/// Each card gives 4 points for each of its cost, but for one. The dearest can never be played.
fn priced() -> TempDir {
    let kinds = "kinds: { pin: { cost: 1, points: 4 }, cup: { cost: 2, points: 8 }, urn: { cost: 3, points: 12 },
  orb: { cost: 4, points: 16 }, axe: { cost: 5, points: 20 }, bow: { cost: 6, points: 24 }, gem: { cost: 2, points: 36 },
  dud: { cost: 7, points: 0 } }";
    let zones = "zones:\n  shelf: { per_seat: true, seen_by: all }\n  hand: { per_seat: true, seen_by: owner }
  deck: { per_seat: true, seen_by: nobody, start: { pin: 1, cup: 1, urn: 1, orb: 1, axe: 1, bow: 1, gem: 1, dud: 1 } }";
    let script = r#"fn setup(g) { for seat in g.seats { seat.deck.draw(seat.hand); } }
fn moves(g) { g.offer("play", g.me.hand.kinds - dud); if dud in g.me.hand { g.offer("pass"); } }
fn on_pass(g) { finish(g); } fn on_play(g, it) { g.me.hand.send(it, g.me.shelf); finish(g); }"#;
    let yaml = format!(
        "seats: [a, b]\ndice: {{ die: 100 }}\n{kinds}\n{zones}\nactions: {{ play: {{ args: [kind] }}, pass: {{}} }}"
    );
    ruleset(&yaml, &format!("{script}{FINISH}"))
}

#[test]
fn kinds_far_off_the_line_of_cost_and_those_left_unplayed_are_named() {
    let here = priced();
    let text = typed(&here, "worth ./ --games 4000 --bots random --html page.html").ok();
    snapshot("advice", "worth", &text);
    let page = fs::read_to_string(here.path().join("page.html")).unwrap();
    assert_eq!([page.matches("class=\"point").count(), page.matches("class=\"point far").count()], [8, 2]);
    assert!(typed(&here, "worth ./ --cost costs").refused().contains("did you mean `cost`?"));
}

#[test]
fn jobs_and_shards_change_no_byte() {
    let (here, run) = (bought(), "worth ./ --games 300");
    for index in 1..=3 {
        fs::write(here.path().join(index.to_string()), typed(&here, &format!("{run} --shard {index}/3")).ok()).unwrap();
    }
    let outputs = |line: &str| {
        (
            typed(&here, &format!("{line} --json --html page")).ok(),
            fs::read_to_string(here.path().join("page")).unwrap(),
        )
    };
    let whole = outputs(&format!("{run} --jobs 1"));
    assert_eq!(whole, outputs(&format!("{run} --jobs 3")));
    assert_eq!(whole, outputs("merge 3 1 2"));
    fs::write(here.path().join("2"), typed(&here, "playtest ./ --games 300 --shard 2/3").ok()).unwrap();
    assert!(typed(&here, "merge 1 2 3").refused().contains("another command"));
}

#[test]
fn a_game_with_nothing_to_deal_or_choose_says_so_at_once() {
    let result = json_of(folder(&[]), "worth tic-tac-toe --bots random --games 1000000000");
    assert!(result["kinds"]["mark"]["points"].is_null() && result["games"] == 100, "{result}");
}

#[test]
fn the_built_in_card_games_are_measured_in_the_way_that_they_are_played() {
    let games = [("warband", "ditch-runner", "hand"), ("caravan", "salt", "buy"), ("strandline", "glass", "pick")];
    for (game, kind, by) in games {
        let result = json_of(root(), &format!("worth {game} --games 90 --bots random"));
        assert_eq!(result["kinds"][kind]["ways"][0]["by"], by, "{game}: {}", result["kinds"][kind]);
    }
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn intervals_cover_the_truth_95_times_in_100() {
    for (here, truths) in [(dealt(BAG), DEALT), (bought(), CHOSEN)] {
        let covered = |seed| {
            let result = json_of(&here, &format!("worth ./ --games 300 --bots random --seed {seed}"));
            truths.iter().filter(|(kind, truth)| covers(&result["kinds"][kind], *truth, 1.0)).count()
        };
        let coverage = (0..200).map(covered).sum::<usize>() as f64 / 600.0;
        println!("coverage {coverage}");
        assert!((0.925..=0.975).contains(&coverage), "{coverage}");
    }
}
