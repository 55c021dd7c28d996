//! `tune`

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{number, ruleset};
use crate::support::{json_of, snapshot, typed};

/// The first seat wins so many times in a hundred. Each `bonus` has a die of its own, so the shared seeds pair nothing.
fn wager(odds: &str) -> TempDir {
    let yaml = "seats: [a, b]\ndice: { die: 100 }\nvars: { left: $rounds, gift: 0 }
kinds: { coin: { points: 1 } }\nactions: { wait: {} }
options:
  bonus: { default: 0, min: 0, max: 1000 }
  other: { default: 5, min: 0, max: 40 }
  rounds: { default: 1, min: 1, max: 30 }
  ties: { default: 0, min: 0, max: 100 }
  mode: [plain, wild]";
    let script = format!(
        r#"fn moves(g) {{ g.offer("wait"); }}
fn on_wait(g) {{
    g.left -= 1;
    g.measure("waits", 2);
    if g.left > 0 {{ return; }}
    let roll = 1 + (g.die.roll() + bonus * g.die.roll()) % 100;
    if ties > 0 && g.die.roll() <= ties {{ g.tie("stalled"); }} else {{ g.win(if roll <= {odds} {{ a }} else {{ b }}, "rolled"); }}
}}"#
    );
    ruleset(yaml, &script)
}

/// Fair at 7, and 3 points off for each step from there.
const SLOPE: &str = "29 + 3 * bonus";

fn tuned(here: &TempDir, flags: &str) -> Value {
    json_of(here, &format!("tune ./ --bots random {flags}"))
}

#[test]
fn the_fair_value_is_found_confirmed_and_written_as_a_variant() {
    let here = wager(SLOPE);
    let run = typed(&here, "tune ./ --bots random --vary bonus=0..19 --set other=9 --out fair --html page.html");
    snapshot("advice", "tune", &run.ok());
    assert_eq!(fs::read_to_string(here.path().join("page.html")).unwrap().matches("class=\"point").count(), 20);
    let rate = number(&json_of(&here, "playtest fair --bots random --games 3000")["seats"]["a"]["rate"]);
    assert!((rate - 0.5).abs() < 0.025, "{rate}");
    let variant = fs::read_to_string(here.path().join("fair/game.yaml")).unwrap();
    assert!(variant.contains("bonus:\n    default: 7") && variant.contains("other:\n    default: 9"), "{variant}");
}

#[test]
fn among_equals_the_smallest_change_wins() {
    let here = wager("min(50, 10 + 10 * bonus)");
    assert_eq!(tuned(&here, "--vary bonus=0..8 --within 6 --games 1000")["best"], json!({ "bonus": 4 }));
    let result = tuned(&here, "--set bonus=6 --vary bonus=0..8 --vary mode --within 6 --games 1000");
    assert_eq!(result["best"], json!({ "bonus": 6, "mode": "plain" }));
    assert!(result["findings"][0].as_str().unwrap().starts_with("Nothing needs to change"), "{result}");
}

#[test]
fn several_values_are_tuned_at_once_and_one_that_does_nothing_is_left_alone() {
    let flags = "--vary bonus=0..30 --vary other --vary rounds=1..9 --aim seats --aim moves=3 --within 5 --games 800";
    let result = tuned(&wager("min(95, 5 + 9 * bonus)"), flags);
    assert_eq!(result["best"], json!({ "bonus": 5, "other": 5, "rounds": 3 }), "{}", result["findings"]);
    assert!(result["tried"].as_array().unwrap().len() < 120);
}

#[test]
fn each_aim_leads_to_its_value() {
    let here = wager("20 + 30 * g.gift");
    for (flags, best) in [
        ("--vary vars.gift.start=0..2 --aim first-turn", json!({ "vars.gift.start": 1 })),
        ("--vary vars.gift=0..2 --aim wins:b=20%", json!({ "vars.gift": 2 })),
        ("--vary rounds=1..9 --aim length=6..8", json!({ "rounds": 7 })),
        ("--vary rounds=1..5 --aim measure:waits=8", json!({ "rounds": 4 })),
        ("--vary ties=0..90:30 --aim draws=30%", json!({ "ties": 30 })),
        ("--vary ties=0..90:30 --aim ending:Rolled=..15%", json!({ "ties": 90 })),
    ] {
        assert_eq!(tuned(&here, &format!("{flags} --games 400"))["best"], best, "{flags}");
    }
}

#[test]
fn kinds_are_tuned_to_equal_worth() {
    let yaml = "seats: [a, b]\ndice: { die: 100 }\nkinds: { gold: { points: 40 }, tin: { points: 20 }, lead: { points: 0 } }
actions: { draw: {} }
zones:\n  shelf: { per_seat: true, seen_by: all }\n  bag: { per_seat: true, seen_by: nobody, start: { gold: 1, tin: 1, lead: 1 } }";
    let script = r#"fn moves(g) { g.offer("draw"); }
fn on_draw(g) {
    for seat in g.seats { seat.bag.draw(seat.shelf); }
    g.win(if g.die.roll() <= 50 + a.shelf.points - b.shelf.points { a } else { b }, "rolled");
}"#;
    let result = tuned(&ruleset(yaml, script), "--vary kinds.gold.points=0..40:10 --aim worth:gold,tin --games 1200");
    assert_eq!(result["best"], json!({ "kinds.gold.points": 20 }));
}

#[test]
fn it_says_so_when_no_value_meets_the_aim() {
    let result = tuned(&wager("10 + 10 * bonus"), "--vary bonus=0..2 --games 600");
    assert_eq!((&result["best"]["bonus"], &result["met"]), (&2.into(), &false.into()));
    let told = result["findings"].to_string();
    assert!(told.contains("No setting that was tried meets") && told.contains("end of the range"), "{told}");
}

#[test]
fn rules_under_which_nobody_wins_are_not_taken_for_fair() {
    assert_eq!(tuned(&wager("60"), "--set ties=100 --vary ties=0,100 --games 200")["best"]["ties"], 0);
}

#[test]
fn a_value_that_breaks_the_rules_is_reported_and_passed_over() {
    let run = typed(
        wager("20 + 15 * bonus + 0 / (bonus - 1)"),
        "tune ./ --bots random --vary bonus=-1..3 --games 400 --json",
    );
    assert!(run.err.contains("passed over bonus=-1") && run.err.contains("passed over bonus=1"), "{}", run.err);
    let result: Value = serde_json::from_str(&run.ok()).unwrap();
    assert_eq!((&result["best"]["bonus"], result["passed_over"].as_array().unwrap().len()), (&2.into(), 2));
    assert!(
        typed(wager("1 / (bonus - bonus)"), "tune ./ --bots random --vary bonus=1..2")
            .refused()
            .contains("no setting could")
    );
}

#[test]
fn a_wrong_request_is_refused_before_any_game() {
    let here = wager(SLOPE);
    let refusal = |flags: &str| {
        let run = typed(&here, &format!("tune ./ --games 1000000000000 --vary {flags}"));
        assert!(run.out.is_empty());
        format!("--vary {flags}: status {}\n{}\n", run.status, run.err.split("\n\nFor more").next().unwrap().trim_end())
    };
    let requests = [
        "bonus=5..3",
        "bonsu=1..3",
        "bonus=2000..2003",
        "kinds.coin.pionts=1..3",
        "kinds.con.points=1..3",
        "vars.gfit=1..3",
        "vars.gift",
        "bonus=1,2 --vary Bonus=3",
        "bonus --aim sets",
        "bonus --aim draws=0.3",
        "bonus --aim ending:stalld=5%",
        "bonus --aim worth:gold",
        "bonus --out rules.rhai",
    ];
    snapshot("advice", "tune-refusals", &requests.map(refusal).join("\n"));
}

#[test]
fn jobs_change_no_byte() {
    let here = wager(SLOPE);
    let [one, other] = [1, 3].map(|jobs| tuned(&here, &format!("--vary bonus=0..40 --games 200 --jobs {jobs}")));
    assert_eq!(one, other);
}

/// How often a full grid of the twenty values, with so many games for each, ends on the fair one.
fn grid_certainty(games: u64) -> f64 {
    const STEP: f64 = 0.001;
    let error = 0.5 / (games as f64).sqrt();
    let density = |z: f64| (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let within = |low: f64, high: f64| {
        (0..((high - low) / STEP) as u32).map(|at| density(low + f64::from(at) * STEP) * STEP).sum::<f64>()
    };
    // Both neighbours must look further off than the fair value does. The others hardly ever look nearer.
    let wins = |z: f64| (1.0 - within(0.03 / error - z, 0.03 / error + z)).powi(2);
    (0..500).map(|at| (f64::from(at) + 0.5) / 100.0).map(|z| 2.0 * density(z) * wins(z) / 100.0).sum()
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn the_fair_value_among_twenty_is_found_nine_times_in_ten_with_a_third_of_a_grids_games() {
    const SEEDS: u32 = 100;
    let here = wager(SLOPE);
    let results = Vec::from_iter((1..=SEEDS).map(|seed| tuned(&here, &format!("--vary bonus=0..19 --seed {seed}"))));
    let found = results.iter().filter(|it| it["best"]["bonus"] == 7).count() as f64 / f64::from(SEEDS);
    let games = results.iter().map(|it| number(&it["games"])).sum::<f64>() / f64::from(SEEDS);
    let grid = 20 * (100..).step_by(100).find(|&games| grid_certainty(games) >= found.min(0.99)).unwrap();
    println!("found in {found} of seeds, with {games} games against a grid's {grid}");
    assert!(found >= 0.9 && 3.0 * games <= grid as f64);
}
