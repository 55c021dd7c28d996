//! Is it a good game: the lead, forced moves, the ladder, and whether a finding holds for other bots.

use std::fs;

use tempfile::TempDir;

use super::{SURELY, covers, number, ruleset};
use crate::support::{json_of, root, snapshot, typed};

/// In each of four rounds a coin gives one seat the round's points. Only the first seat ever has a choice.
fn race(points: &str, judge: &str, ending: &str) -> TempDir {
    let yaml = "seats: [a, b]\ndice: { coin: 2 }\nvars: { round: 0, points: { start: 0, per_seat: true } }
actions: { wait: {}, idle: {} }";
    let script = format!(
        r#"fn moves(g) {{ g.offer("wait"); if g.me == a {{ g.offer("idle"); }} }} fn on_idle(g) {{ on_wait(g); }}
fn on_wait(g) {{
    g.end_turn();
    if g.turn == b {{ return; }}
    let seat = if g.coin.roll() == 1 {{ a }} else {{ b }};
    seat.points += {points}[g.round];
    g.round += 1;
    if g.round == 4 {{ {ending}; }}
}}
{judge}"#
    );
    ruleset(yaml, &script)
}

const MOST: &str = r#"g.win(if a.points > b.points { a } else { b }, "most")"#;
const EVALUATE: &str = "fn evaluate(g, seat) { seat.points }";

#[test]
fn where_each_round_outweighs_all_before_the_lead_changes_with_the_coin() {
    let by_score = "fn score(g, seat) { -seat.points }";
    for (judge, ending) in [(EVALUATE, MOST), (by_score, r#"g.lowest_wins("fewest")"#)] {
        let result = json_of(race("[1, 2, 4, 8]", judge, ending), "playtest ./ --bots random --games 1000");
        // The winner's last run of rounds starts with the 4th, 3rd, 2nd or 1st in 4, 2, 1 and 1 games of 8.
        let settled = (4.0 * 4.0 + 2.0 * 3.0 + 2.0 + 1.0) / 32.0;
        for (topic, name, truth) in
            [("lead", "lead changes", 1.5), ("suspense", "comebacks", 0.5), ("suspense", "winner settled", settled)]
        {
            assert!(covers(&result[topic][name], truth, SURELY), "{name} is {truth}: {}", result[topic]);
        }
        assert_eq!(result["choices"]["forced"]["mean"], 0.5);
    }
}

#[test]
fn where_the_first_round_outweighs_the_rest_nobody_comes_back_even_with_nothing_to_judge_by() {
    for judge in [EVALUATE, ""] {
        let result = json_of(race("[8, 1, 1, 1]", judge, MOST), "playtest ./ --bots random --games 50");
        let figures =
            [&result["lead"]["lead changes"], &result["suspense"]["comebacks"], &result["suspense"]["winner settled"]];
        assert_eq!(figures.map(|it| number(&it["mean"])), [0.0, 0.0, 0.25]);
        assert!(result["findings"].to_string().contains("decided early"), "{result}");
    }
}

#[test]
fn the_ladder_finds_skill_where_there_is_some_and_merges_from_shards() {
    let (here, run) = (
        race("[1, 2, 4, 8]", EVALUATE, MOST),
        "playtest tic-tac-toe --bots random --games 300 --ladder random,mcts:30",
    );
    let skilled = typed(&here, run).ok();
    snapshot("advice", "ladder", &skilled);
    for index in 1..=2 {
        fs::write(here.path().join(index.to_string()), typed(&here, &format!("{run} --shard {index}/2")).ok()).unwrap();
    }
    assert_eq!(typed(&here, "merge 1 2").ok(), skilled);
    let lucky = json_of(&here, "playtest ./ --games 20 --ladder");
    assert_eq!(lucky["ladder"].as_array().unwrap().len(), 3);
    assert!(lucky["findings"].to_string().contains("skill may count for little"), "{lucky}");
    assert!(typed(&here, "playtest ./ --ladder greedy").refused().contains("two bots or more"));
}

#[test]
fn an_edge_that_only_poor_players_have_does_not_hold_for_better_ones() {
    // The second seat wins if it does as the first did, and otherwise the first wins.
    let yaml = "seats: [a, b]\nvars: { said: 0 }\nactions: { say: { args: [word: [1, 2, 3, 4]] } }";
    let script = r#"fn moves(g) { g.offer("say", 1..5); }
fn on_say(g, word) { if g.me == b { g.win(if word == g.said { b } else { a }, "echo"); } g.said = word; g.end_turn(); }"#;
    let here = ruleset(yaml, script);
    let result = json_of(&here, "compare ./ --vary bots=random,greedy --games 100");
    assert_eq!(
        (&result["sides"][1]["label"], &result["sides"][1]["seats"]["b"]["wins"]),
        (&"greedy".into(), &100.into())
    );
    assert!(result["findings"].to_string().contains("do not agree on a seat's edge"), "{result}");
    let told = json_of(&here, "compare ./ --vary bots=greedy,mcts:10 --games 30")["findings"].to_string();
    assert!(told.contains("The edge of b holds for all") && told.contains("greedy and mcts:10"), "{told}");
    for flags in ["bots=greedy,gready", "bots=random,greedy --bots random"] {
        assert_eq!(typed(root(), &format!("compare pig --vary {flags}")).status, 2);
    }
}
