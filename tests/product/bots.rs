//! Bots are fair, finish their games, and cope with any ruleset.

use serde_json::Value;

use crate::support::{files, folder, json_of, root, rulebox_in, typed};

fn playtest(yaml: &str, script: &str, flags: &str) -> Value {
    let yaml = format!("format: 1\ntitle: Trial\n{yaml}");
    json_of(folder(&[("game.yaml", &yaml), ("rules.rhai", script)]), &format!("playtest ./ {flags}"))
}

fn rate(figure: &Value) -> f64 {
    figure["rate"].as_f64().unwrap()
}

const DOORS: &str = "seats: [guest]
kinds: { car: {}, goat: {} }
zones: { doors: { slots: 3, seen_by: nobody, start: { car: 1, goat: 2 }, shuffled: true } }
dice: { coin: 2 }
actions: { enter: {}, toss: {}, open: { args: [cell] } }
vars: { inside: false }";

const DOORS_SCRIPT: &str = r#"
fn moves(g) {
    if g.inside { g.offer("open", g.doors.cells); } else { g.offer("enter"); OTHER }
}
fn on_enter(g) { g.inside = true; }
fn on_toss(g) { if g.coin.roll() == 1 { g.win(g.me, "tossed"); } else { g.tie("tossed"); } }
fn on_open(g, door) { door.reveal(); if door.kind == car { g.win(g.me, "opened"); } else { g.tie("opened"); } }
"#;

#[test]
fn no_bot_finds_the_car_behind_three_doors_more_than_a_third_of_the_time() {
    for bot in ["random", "greedy", "mcts:50", "easy"] {
        let result = playtest(DOORS, &DOORS_SCRIPT.replace("OTHER", ""), &format!("--games 2000 --bots {bot}"));
        assert!((rate(&result["seats"]["guest"]) - 1.0 / 3.0).abs() < 0.035, "{bot}: {result}");
    }
}

/// A search that solved each sampled position apart would count on opening the right door.
#[test]
fn search_prefers_a_coin_to_doors_that_it_cannot_see_through() {
    for judgement in ["", "fn evaluate(g, seat) { 0 }"] {
        let script = DOORS_SCRIPT.replace("OTHER", r#"g.offer("toss");"#) + judgement;
        let result = playtest(DOORS, &script, "--games 100 --bots mcts:2000");
        assert!(rate(&result["endings"]["tossed"]) > 0.9, "{result}");
    }
}

/// Hiding wins two times in three, unless the seeker is imagined to know where.
#[test]
fn search_does_not_imagine_that_others_see_its_secret_move() {
    let yaml = "seats: [hider, seeker]
dice: { die: 3 }
vars: { spot: { start: 1, values: [1, 2, 3], per_seat: true, seen_by: owner } }
actions: { hide: { args: [number], secret: true }, seek: { args: [number] }, gamble: {} }";
    let script = r#"
fn moves(g) {
    if g.me == hider { g.offer("hide", [1, 2, 3]); g.offer("gamble"); } else { g.offer("seek", [1, 2, 3]); }
}
fn on_hide(g, number) { g.me.spot = number; g.end_turn(); }
fn on_seek(g, number) { g.win(if hider.spot == number { seeker } else { hider }, "hid"); }
fn on_gamble(g) { g.win(if g.die.roll() == 1 { hider } else { seeker }, "gambled"); }"#;
    let result = playtest(yaml, script, "--games 300 --bots mcts:300");
    assert!(rate(&result["endings"]["hid"]) > 0.85, "{result}");
    assert!(rate(&result["seats"]["seeker"]) < 0.45, "{result}");
}

#[test]
fn bots_take_a_win_and_search_blocks_a_loss() {
    let suggest = |moves: &str, bot| {
        let record = format!("[Game tic-tac-toe]\nplace a1\nplace a2\nplace b1\n{moves}");
        rulebox_in(root(), &["suggest", "-", "--bot", bot, "--json"], &record)
    };
    for (moves, bot) in [("place b2", "greedy"), ("place b2", "mcts:20"), ("", "mcts:300")] {
        assert_eq!(suggest(moves, bot).ok(), "{\"move\":\"place c1\"}\n", "{bot}");
    }
    assert!(suggest("place b2\nplace c1", "greedy").refused().contains("has ended"));
}

#[test]
fn a_seat_that_can_only_lose_does_not_stall_for_ever() {
    let script = r#"fn moves(g) { g.offer("wait"); g.offer("step"); }
fn on_wait(g) { g.end_turn(); }
fn on_step(g) { g.win(g.me.next, "stepped first"); }"#;
    for bot in ["greedy", "mcts:20"] {
        let result =
            playtest("seats: [a, b]\nactions: { wait: {}, step: {} }", script, &format!("--games 4 --bots {bot}"));
        assert_eq!(result["length"]["moves"]["mean"], 9.0, "{bot}");
    }
}

#[test]
fn sixteen_seats_with_many_moves_and_no_end_are_unfinished() {
    let seats: Vec<_> = (1..=16).map(|seat| format!("p{seat}")).collect();
    let yaml = format!(
        "seats: [{}]\nzones: {{ board: {{ grid: 12, seen_by: all }} }}\nactions: {{ join: {{ args: [from: cell, to: cell] }} }}",
        seats.join(", ")
    );
    let script = r#"fn moves(g) { for cell in g.board.cells { g.offer("join", cell, g.board.cells); } }
fn on_join(g, from, to) { g.end_turn(); }"#;
    for bot in ["greedy", "mcts:5"] {
        let result = playtest(&yaml, script, &format!("--games 1 --max-moves 17 --bots {bot}"));
        assert_eq!((&result["unfinished"], &result["draws"]), (&1.into(), &0.into()), "{bot}");
    }
}

#[test]
fn bots_play_every_built_in_game_without_an_error() {
    for path in files("rulesets", "") {
        for bot in ["greedy:memory=2", "mcts:4:depth=3"] {
            let result =
                json_of(root(), &format!("playtest {} --games 2 --max-moves 150 --bots {bot}", path.display()));
            assert_eq!(result["errors"], 0, "{path:?} {bot}");
        }
    }
}

#[test]
fn remembering_beats_forgetting() {
    let result = json_of(root(), "playtest dragonic --games 60 --rotate --bots greedy,greedy:memory=0");
    assert!(result["bots"]["greedy"]["interval"][0].as_f64().unwrap() > 0.5, "{result}");
    assert_eq!(result["unfinished"], 0);
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn search_beats_random_play() {
    for game in ["connect-four", "dragon-crossing", "dragonic"] {
        let result = json_of(root(), &format!("playtest {game} --games 40 --rotate --bots mcts:1000,random"));
        assert!(rate(&result["bots"]["mcts:1000"]) >= 0.95, "{game}: {result}");
    }
}

#[test]
fn a_wrong_lineup_is_refused() {
    assert!(typed(root(), "playtest hearts --bots greedy,random").refused().contains("2 bots are named for 4 seats"));
    assert_eq!(typed(root(), "playtest hearts --bots clever").status, 2);
}
