//! What a search must see, and what a report may claim.

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, json_of, root, rulebox_in};

fn game(yaml: &str, script: &str) -> TempDir {
    folder(&[("game.yaml", &format!("title: Trial\n{yaml}")), ("rules.rhai", script)])
}

/// The bot's move after these, with each of a few seeds.
fn choices(here: &TempDir, moves: &str, bot: &str) -> Vec<String> {
    let record = format!("[Game \"./\"]\n{moves}");
    let suggest = |seed: u32| {
        let line = rulebox_in(here.path(), &["suggest", "-", "--bot", bot, "--seed", &seed.to_string()], &record).ok();
        line.trim().split_once(": ").unwrap().1.to_owned()
    };
    (1..=5).map(suggest).collect()
}

fn findings(here: &TempDir, flags: &str) -> Vec<String> {
    serde_json::from_value(json_of(here, &format!("playtest ./ {flags}"))["findings"].clone()).unwrap()
}

fn says(findings: &[String], words: &str) -> bool {
    findings.iter().any(|finding| finding.contains(words))
}

#[track_caller]
fn assert_even(result: &Value) {
    let [north, south] = ["north", "south"].map(|seat| result["seats"][seat]["wins"].as_f64().unwrap());
    assert!(north + south > 50.0 && (north - south).abs() < 3.5 * (north + south).sqrt(), "{north} to {south}");
}

#[test]
fn a_move_is_not_over_while_its_seat_is_asked_about_it() {
    let here = game(
        "seats: [north, south]\nvars: { gold: { start: 0, per_seat: true } }
actions: { mine: {}, draw: {}, notch: { args: [number] }, shoot: { args: [seat] } }",
        r#"fn moves(g) { g.offer("mine"); g.offer("draw"); }
fn on_mine(g) { g.me.gold += 1; g.end_turn(); }
fn on_draw(g) { g.ask(g.me, "notching"); }
fn notching(g) { g.offer("notch", 1..=3); }
fn on_notch(g, arrow) { if arrow == 2 { g.ask(g.me, "shooting"); } else { g.end_turn(); } }
fn shooting(g) { g.offer("shoot", g.seats); }
fn on_shoot(g, seat) { g.win(seat.next, "shot"); }
fn evaluate(g, seat) { seat.gold - seat.next.gold }"#,
    );
    for bot in ["greedy", "easy"] {
        assert_eq!(choices(&here, "", bot), ["draw"; 5], "{bot}");
    }
}

#[test]
fn a_win_in_one_is_taken_and_a_loss_in_one_stopped_on_a_wide_board() {
    let here = game(
        "seats: [x, o]\nkinds: [stone]\nzones: { board: { grid: 13, seen_by: all } }\nactions: { put: { args: [cell] } }",
        r#"fn moves(g) { g.offer("put", g.board.empty); }
fn on_put(g, cell) { cell.put(stone, g.me); if g.board.of(g.me).has_line(4) { g.win(g.me, "four"); } g.end_turn(); }"#,
    );
    let threat = "put a1\nput m13\nput b2\nput m1\nput c3\n";
    for bot in ["mcts:2", "medium"] {
        assert_eq!(choices(&here, threat, bot), ["put d4"; 5], "{bot}");
        assert_eq!(choices(&here, &format!("{threat}put a13"), bot), ["put d4"; 5], "{bot}");
    }
}

#[test]
fn a_large_search_sees_what_pays_in_its_next_turn_though_luck_comes_between() {
    let here = game(
        "seats: [north, south]
vars: { weather: 0, gold: { start: 0, per_seat: true }, sown: { start: false, per_seat: true } }
dice: { die: 1000 }
actions: { glean: {}, sow: {}, reap: {} }",
        r#"fn moves(g) { g.offer("glean"); if g.me.sown { g.offer("reap"); } else { g.offer("sow"); } }
fn on_glean(g) { earn(g, 1); }
fn on_sow(g) { g.me.sown = true; earn(g, 0); }
fn on_reap(g) { g.me.sown = false; earn(g, 6); }
fn earn(g, gold) { g.me.gold += gold; if g.me.gold >= 40 { g.win(g.me, "rich"); } g.weather = g.die.roll(); g.end_turn(); }
fn evaluate(g, seat) { seat.gold - seat.next.gold }"#,
    );
    for bot in ["mcts:300", "medium"] {
        assert_eq!(choices(&here, "", bot), ["sow"; 5], "{bot}");
    }
}

#[test]
fn a_forced_win_is_proved_though_the_judgement_points_away() {
    let here = game(
        "seats: [north, south]\nvars: { left: 10, taken: { start: 0, per_seat: true } }\nactions: { take: { args: [number] } }",
        r#"fn moves(g) { g.offer("take", 1..=min(3, g.left)); }
fn on_take(g, count) { g.left -= count; g.me.taken += count; if g.left == 0 { g.win(g.me, "last"); } g.end_turn(); }
fn evaluate(g, seat) { seat.taken }"#,
    );
    assert_eq!(choices(&here, "", "mcts:1000"), ["take 2"; 5]);
}

#[test]
fn a_plan_branches_on_a_roll_that_will_be_seen() {
    let here = game(
        "seats: [north, south]\nvars: { code: 0 }\ndice: { dial: 8, luck: 5 }
actions: { force: {}, listen: {}, enter: { args: [number] } }",
        r#"fn moves(g) { if g.code > 0 { g.offer("enter", 1..=8); } else { g.offer("force"); g.offer("listen"); } }
fn on_force(g) { g.win(if g.luck.roll() > 1 { north } else { south }, "forced"); }
fn on_listen(g) { g.code = g.dial.roll(); }
fn on_enter(g, code) { g.win(if code == g.code { north } else { south }, "entered"); }"#,
    );
    assert_eq!(choices(&here, "", "mcts:1000"), ["listen"; 5]);
}

/// Only the last of three moves shows what the first two were for, and each of those costs a little.
#[test]
fn a_turn_of_several_moves_is_planned_as_a_whole() {
    let here = game(
        "seats: [north, south]\nvars: { code: 0, gold: { start: 0, per_seat: true } }\ndice: { luck: 20 }
actions: { dial: { args: [number] }, end: {} }",
        r#"fn moves(g) { if g.code < 100 { g.offer("dial", 1..=6); } g.offer("end"); }
fn on_dial(g, number) { g.code = 10 * g.code + number; g.me.gold += if g.code == 425 { 9 } else { -1 }; }
fn on_end(g) { g.me.gold += g.luck.roll(); g.code = 0; g.end_turn(); }
fn evaluate(g, seat) { seat.gold - seat.next.gold }"#,
    );
    assert_eq!(choices(&here, "", "greedy"), ["end"; 5]);
    assert_eq!(choices(&here, "", "mcts:1000"), ["dial 4"; 5]);
}

const PICKS: &str = "seats: [north, south]\ndice: { die: 4 }\nactions: { pick: { args: [number], secret: true } }
vars:\n  round: 0\n  total: { start: 0, per_seat: true }
  choice: { start: 1, min: 1, max: 3, per_seat: true, seen_by: owner }";

const PICKING: &str = r#"fn setup(g) { g.ask(g.seats, "picking"); g.then("settle"); }
fn picking(g) { g.offer("pick", 1..=3); }
fn on_pick(g, number) { g.me.choice = number; }
"#;

#[test]
fn the_last_to_pick_in_secret_has_no_edge() {
    let rest = r#"fn settle(g) {
    for seat in g.seats { seat.total += seat.choice + g.die.roll(); }
    g.round += 1;
    if g.round == 3 { g.highest_wins("most"); } else { setup(g); }
}
fn score(g, seat) { seat.total }
fn evaluate(g, seat) { seat.total - seat.next.total }"#;
    let here = game(PICKS, &format!("{PICKING}{rest}"));
    for bot in ["greedy", "mcts:20", "greedy:learned:effort=10"] {
        let result = json_of(&here, &format!("playtest ./ --games 99 --bots {bot}"));
        assert_even(&result);
        assert!(result["scores"]["north"]["mean"].as_f64().unwrap() > 15.0, "{bot}: {result}");
    }
}

/// Each number beats the one before it, and 1 beats 3 twice as surely. The equilibrium is a quarter, a half, a quarter.
fn signs() -> TempDir {
    let rest = r#"fn gain(own, other) { if own == 1 && other == 3 { 2 } else if own == other + 1 { 1 } else { 0 } }
fn settle(g) {
    if north.choice == 2 { g.measure("north", 1); }
    if south.choice == 2 { g.measure("south", 1); }
    let lead = gain(north.choice, south.choice) - gain(south.choice, north.choice);
    g.win(if g.die.roll() <= 2 + lead { north } else { south }, "signs");
}"#;
    game(PICKS, &format!("{PICKING}{rest}"))
}

fn assert_mixed(flags: &str, margin: f64) {
    let result = json_of(signs(), &format!("playtest ./ {flags}"));
    assert_even(&result);
    for seat in ["north", "south"] {
        assert!((result["measures"][seat]["mean"].as_f64().unwrap() - 0.5).abs() < margin, "{result}");
    }
}

#[test]
fn secret_picks_are_mixed_from_either_seat() {
    assert_mixed("--games 99 --bots mcts:100", 0.17);
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn medium_mixes_within_five_points_of_the_equilibrium() {
    assert_mixed("--games 2000 --bots medium", 0.05);
}

#[test]
fn a_change_is_from_and_to_the_games_that_were_compared() {
    let here = game(
        "seats: [north, south]\noptions: { stride: [1, 3] }\nvars: { way: 0 }\ndice: { road: [6, 90] }\nactions: { step: {} }",
        r#"fn setup(g) { g.way = g.road.roll(); }
fn moves(g) { g.offer("step"); }
fn on_step(g) { g.way -= stride; if g.way <= 0 { g.win(g.me, "there"); } g.end_turn(); }"#,
    );
    let result = json_of(&here, "compare ./ --vary stride=1,3 --max-moves 50 --games 60 --bots random");
    assert!(result["findings"].to_string().contains("the number of moves falls from 6.00 to 2.00"), "{result}");
}

#[test]
fn going_first_gets_no_credit_for_a_better_bot_or_seat() {
    let here = game(
        "seats: [north, south]\noptions: { gift: [nothing, early, seated] }\ndice: { die: 6 }
vars: { takes: 0, fish: { start: 0, per_seat: true } }\nactions: { take: { args: [number] } }",
        r#"fn setup(g) {
    let first = if g.die.roll() > 1 { north } else { south };
    if gift == "early" { first.fish = 3; }
    if gift == "seated" { north.fish = 3; }
    g.give_turn(first);
}
fn moves(g) { g.offer("take", 1..=4); }
fn on_take(g, count) { g.me.fish += count; g.takes += 1; if g.takes == 4 { g.highest_wins("most"); } g.end_turn(); }
fn score(g, seat) { seat.fish }
fn evaluate(g, seat) { seat.fish }"#,
    );
    let unequal = findings(&here, "--games 400 --bots greedy,random");
    assert!(unequal[0].starts_with("Each bot kept its seat"), "{unequal:?}");
    for told in [unequal, findings(&here, "--games 400 --bots random --set gift=seated")] {
        assert!(says(&told, "Going first makes no clear difference, allowing for"), "{told:?}");
    }
    assert!(says(&findings(&here, "--games 400 --bots random --set gift=early"), "Going first is an edge:"));
}

const TRUCE: &str = r#"fn moves(g) { g.offer("wait"); g.offer("rest"); }
fn on_rest(g) { on_wait(g); }
fn on_wait(g) {
    let roll = g.die.roll();
    if roll > 10 { g.win(g.seats, "shared"); } else { g.win(if roll <= share { north } else { south }, "alone"); }
}"#;

fn truce() -> TempDir {
    game(
        "seats: [north, south]\noptions: { share: [9, 5] }\ndice: { die: 100 }\nactions: { wait: {}, rest: {} }",
        TRUCE,
    )
}

#[test]
fn shared_wins_hide_no_edge() {
    assert!(says(&findings(&truce(), "--games 500 --bots random"), "Seat north, which always starts, has an edge"));
    assert!(says(&findings(&truce(), "--games 500 --bots random --set share=5"), "No seat has a clear edge"));
}

#[test]
fn a_bot_that_is_no_better_than_random_is_the_first_finding() {
    assert!(findings(&truce(), "--games 100")[0].starts_with("The bot greedy is not clearly better than random"));
    let told = json_of(root(), "playtest pig --games 100")["findings"].to_string();
    assert!(!told.contains("better than random"), "{told}");
}
