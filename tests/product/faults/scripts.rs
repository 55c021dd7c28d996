//! Scripts that said one thing and got another, went two ways, or reached too far.

use crate::support::{Run, folder, json_lines, json_of, rulebox_in};

const SOLO: &str = "seats: [solo]\nactions: { stop: {} }\n";
const CARDS: &str = "kinds: { ruby: { worth: 2 }, opal: { worth: 1 } }
zones:
  bag: { seen_by: nobody, start: { ruby: 2, opal: 1 } }
  hand: { per_seat: true, seen_by: owner }
  row: { slots: 3, seen_by: all }
vars: { trail: list of numbers, wanted: list of kinds, banned: list of kinds }\n";

fn run(yaml: &str, script: &str, args: &[&str], input: &str) -> Run {
    let folder = folder(&[("game.yaml", yaml), ("rules.rhai", script)]);
    rulebox_in(folder.path(), &[&args[..1], &["."], &args[1..]].concat(), input)
}

/// A game of one move, which runs `body` and wins.
fn stopping(body: &str, functions: &str) -> String {
    format!("fn moves(g) {{ g.offer(\"stop\"); }}\nfn on_stop(g) {{\n{body}\ng.win(g.me, \"stopped\"); }}\n{functions}")
}

#[track_caller]
fn holds(condition: &str, functions: &str) {
    let script = stopping(&format!("if !({condition}) {{ throw \"false\"; }}"), functions);
    for how in [&["playtest", "--games", "1"][..], &["playtest", "--games", "1", "--interpret"]] {
        run(&format!("{SOLO}{CARDS}"), &script, how, "").ok();
    }
}

fn checked(body: &str, functions: &str) -> String {
    let run = run(&format!("{SOLO}{CARDS}"), &stopping(body, functions), &["check", "--games", "3"], "");
    assert_eq!(run.status, 0, "{}", run.err);
    run.err
}

#[test]
fn check_warns_of_a_change_that_goes_to_a_copy() {
    for (body, functions) in [
        ("let steps = g.trail; steps.push(1);", ""),
        ("let count = g.bag.count; count -= 1;", ""),
        ("for step in g.trail { step += 1; }", ""),
        ("grow(g.trail);", "fn grow(steps) { steps.push(1); }"),
    ] {
        assert!(checked(body, functions).contains("is a copy, and this change to it is never used"), "{body}");
    }
    assert!(checked("g.trail.sorted; g.trail = [];", "").contains("works out a list of numbers, and does nothing"));
}

#[test]
fn check_does_not_warn_of_a_copy_that_is_used() {
    for body in [
        "let steps = g.trail; steps.push(1); g.trail = steps;",
        "let left = g.bag.count; while left > 0 { left -= 1; }",
        "let last = g.bag.count; for n in 0..3 { g.trail.push(last); last = n; }",
    ] {
        assert_eq!(checked(body, ""), "", "{body}");
    }
}

#[test]
fn check_warns_of_calls_that_do_nothing_and_they_still_play() {
    for (body, warning) in [
        ("g.bag.deal_round(g.me.hand, -1);", "`deal_round` deals nothing when asked for -1"),
        ("g.bag.refill(g.bag, 5);", "refilled from itself"),
        ("if g.row.cell(3).step(right, -2) != none { throw 1; }", "-2 steps lead nowhere"),
        ("g.win(g.others, \"alone\");", "a win for no seat"),
    ] {
        assert!(checked(body, "").contains(warning), "{body}");
        run(&format!("{SOLO}{CARDS}"), &stopping(body, ""), &["play"], "stop\n").ok();
    }
}

#[test]
fn empty_lists_make_the_same_sets_on_both_paths() {
    holds("g.bag.count(g.wanted - g.banned) == 0 && (g.wanted | g.banned) == no_kinds", "");
    holds("(g.wanted & g.banned).first == none && (g.wanted | g.banned | ruby).count == 1", "");
}

#[test]
fn none_may_be_given_to_a_function_that_tests_for_it() {
    holds("price(none) == 0 && price(ruby) == 2", "fn price(gem) { if gem != none { gem.worth } else { 0 } }");
    holds("price(none) == 0", "fn price(gem) { if gem == none { return 0; } gem.worth }");
    holds("price(none) == 0", "fn price(gem) { gem?.worth ?? 0 }");
}

#[test]
fn rhais_slow_functions_still_work() {
    holds("sorted() == [1, 2, 3]", "fn sorted() { let list = [3, 1]; list.pad(3, 2); list.sort(); list }");
    holds("\"a b\".split(\" \").len == 2 && \"a\".to_upper() == \"A\"", "");
}

#[test]
fn a_module_path_is_told_apart_from_a_missing_semicolon() {
    let refusal = run(SOLO, &stopping("let goal = global::GOAL;", "const GOAL = 3;"), &["show"], "").refused();
    assert!(refusal.contains("leave `global::` out"), "{refusal}");
}

#[test]
fn values_curried_into_closures_count_towards_the_limits() {
    let script = stopping("let f = |x| x; for _time in 0..40 { f = curry(f, f, f); }", "");
    assert!(run(SOLO, &script, &["play"], "stop\n").refused().contains("past the limit of 4096 items"));
}

#[test]
fn a_move_says_no_more_than_its_limit() {
    let script = stopping("let line = \"la\"; line.pad(9000, \"a\"); for _time in 0..500 { g.say(line); }", "");
    let lines = json_lines(&run(SOLO, &script, &["play", "--json"], "stop\n").ok());
    assert_eq!(lines[1]["last"]["story"].as_array().unwrap().len(), 11);
}

#[test]
fn captures_is_asked_of_many_kinds() {
    let yaml = format!("{SOLO}kinds: {{ unit: {{ name: \"u{{level}}\", each: {{ level: [1..300] }} }} }}");
    let captures = "fn captures(a, d) { let order = #{ a: a.level, d: d.level }; order.a % 3 == order.d % 3 }";
    run(&yaml, &stopping("", captures), &["play"], "stop\n").ok();
}

#[test]
fn a_range_of_numbers_is_offered_whole_and_narrowed_exactly() {
    let yaml = "seats: [solo]\nactions: { bid: { args: [number] } }";
    let script = r#"fn on_bid(g, number) { g.win(g.me, "bid"); }
        fn moves(g) { g.offer("bid", -70..=20000).only(-30000..19999, "too high").except([-1, 64], "unlucky"); }"#;
    let lines = json_lines(&run(yaml, script, &["play", "--json"], "bid 64\nbid 20000\nbid 19998\n").ok());
    let expected: Vec<_> = (-70..19999).filter(|it| ![-1, 64].contains(it)).map(|it| format!("bid {it}")).collect();
    assert_eq!(lines[0]["legal"], serde_json::json!(expected));
    assert_eq!((&lines[1]["error"], &lines[2]["error"]), (&"unlucky".into(), &"too high".into()));
    assert_eq!(lines[3]["reason"], "bid");
}

#[test]
fn a_game_of_questions_needs_no_moves() {
    let script = r#"fn setup(g) { g.ask(g.seats, "choosing"); } fn choosing(g) { g.offer("stop"); }"#;
    run(SOLO, &format!("{script} fn on_stop(g) {{ g.win(g.me, \"stopped\"); }}"), &["play"], "stop\n").ok();
    let refusal = run(SOLO, &format!("{script} fn on_stop(g) {{}}"), &["play"], "stop\n").refused();
    assert!(refusal.contains("no question is pending"), "{refusal}");
}

#[test]
fn a_failed_move_leaves_no_ranking_behind() {
    let script = r#"fn moves(g) { g.offer("count"); g.offer("sink"); } fn score(g, seat) { seat.number }
        fn on_count(g) { g.highest_wins("counted"); throw "too early"; } fn on_sink(g) { g.lose("sunk"); }"#;
    let played = run("seats: [a, b]\nactions: { count: {}, sink: {} }", script, &["play", "--json"], "count\nsink\n");
    assert_eq!(json_lines(&played.ok()).last().unwrap()["winners"], serde_json::json!([]));
}

#[test]
fn a_rounds_step_can_outlive_the_seat_that_added_it() {
    let yaml = "seats: [a, b, c]\nactions: { stay: {}, fold: {} }";
    let script = r#"fn setup(g) { g.ask(g.seats, "betting"); g.then("end_round"); }
        fn end_round(g) { g.win(g.seats, "showdown"); } fn no_moves(g) { g.tie("never ended"); }
        fn betting(g) { g.offer("stay"); g.offer("fold").only(g.seats.count > 2, "two must stay"); }
        fn on_stay(g) {} fn on_fold(g) { g.eliminate(g.me); }"#;
    let always = script.replace("g.then(", "g.then_always(");
    for (script, reason, warns) in [(script, "never ended", true), (&always, "showdown", false)] {
        let lines = json_lines(&run(yaml, script, &["play", "--json"], "fold\nstay\nstay\n").ok());
        assert_eq!(lines[3]["reason"], reason);
        assert_eq!(
            run(yaml, script, &["check", "--games", "40"], "").err.contains("then_always(\"end_round\")"),
            warns
        );
    }
}

#[test]
fn bots_imagine_only_the_arguments_that_a_secret_move_could_give_a_step() {
    let yaml = "seats: [north, south]\nactions: { bid: { args: [number], secret: true }, nod: {}, frown: {} }";
    let script = r#"fn moves(g) { g.offer("bid", 1..=3); } fn on_nod(g) {} fn on_frown(g) { g.tie("called off"); }
        fn on_bid(g, size) { g.ask(south, "listening"); g.ask(south, "replying"); g.then("settle", 10 * size); }
        fn listening(g) { g.offer("nod"); } fn replying(g) { g.offer("nod"); g.offer("frown"); }
        fn settle(g, size) { g.win(if size in [10, 20, 30] { south } else { north }, "settled"); }"#;
    let folder = folder(&[("game.yaml", yaml), ("rules.rhai", script)]);
    assert_eq!(json_of(&folder, "playtest . --bots greedy --games 20")["seats"]["south"]["wins"], 20);
}

#[test]
fn an_endless_evaluate_is_met_once_and_reported() {
    let yaml = "seats: [a, b]\nactions: { pick: { args: [number] } }";
    let script = r#"fn moves(g) { g.offer("pick", 1..=400); } fn on_pick(g, number) { g.end_turn(); }
        fn evaluate(g, seat) { let total = 0; while total >= 0 { total += 1; } total }"#;
    assert!(run(yaml, script, &["playtest", "--games", "1"], "").refused().contains("limit of 1000000 steps"));
}
