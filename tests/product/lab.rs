//! `playtest`, `compare` and `merge`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, json_of, root, snapshot, typed};

/// The first seat wins `odds` times in a hundred. Other `dice` give games that a shared seed does not pair.
fn wager(roll: &str) -> TempDir {
    let yaml = "format: 1\ntitle: Wager\nseats: [a, b]\ndice: { one: 100, two: 100 }\nactions: { bet: {} }
options: { odds: { default: 50, min: 0, max: 100 } }";
    let script = format!(
        r#"fn moves(g) {{ g.offer("bet"); }}
fn on_bet(g) {{
    let roll = if odds == 50 {{ g.one.roll() }} else {{ g.two.roll() }};
    {roll}
}}"#
    );
    folder(&[("game.yaml", yaml), ("rules.rhai", &script)])
}

const FAIR: &str = r#"g.win(if roll <= odds { a } else { b }, "rolled");"#;

fn covers(figure: &Value, truth: f64) -> bool {
    figure["interval"][0].as_f64().unwrap() <= truth && truth <= figure["interval"][1].as_f64().unwrap()
}

fn exact_rates(result: &Value) -> [(&Value, f64); 3] {
    let (seats, draws) = (&result["seats"], &result["results"]["drawn"]);
    [(&seats["x"], 737.0 / 1260.0), (&seats["o"], 121.0 / 420.0), (draws, 8.0 / 63.0)]
}

#[test]
fn random_tic_tac_toe_gives_the_exact_rates() {
    let result = json_of(root(), "playtest tic-tac-toe --bots random --games 30000");
    for (figure, truth) in exact_rates(&result) {
        // Three standard errors, since one run in eight has a 95% interval of the three that misses.
        let margin = 3.0 * (truth * (1.0 - truth) / 30_000.0).sqrt();
        assert!((figure["rate"].as_f64().unwrap() - truth).abs() < margin, "{figure} misses {truth}");
    }
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn intervals_cover_the_truth_95_times_in_100() {
    let covered = |seed| {
        let result = json_of(root(), &format!("playtest tic-tac-toe --bots random --games 300 --seed {seed}"));
        exact_rates(&result).into_iter().filter(|(figure, truth)| covers(figure, *truth)).count()
    };
    let coverage = (0..300).map(covered).sum::<usize>() as f64 / 900.0;
    println!("coverage {coverage}");
    assert!((0.93..=0.97).contains(&coverage), "{coverage}");
}

#[test]
fn a_playtest_and_a_comparison_read_so() {
    snapshot("lab", "playtest", &typed(root(), "playtest tic-tac-toe --bots greedy,random --rotate --games 500").ok());
    snapshot("lab", "compare", &typed(root(), "compare hex --vary size=3,4 --bots random --games 300").ok());
}

#[test]
fn the_starter_is_who_takes_the_first_turn_after_the_duel() {
    let result = json_of(root(), "playtest dragon-crossing --set size=5 --games 40");
    assert!(result["starts"]["red"]["games"].as_u64().unwrap() > 5, "{result}");
}

#[test]
fn jobs_and_shards_change_no_byte() {
    let runs = [
        "playtest dragon-crossing --set size=5 --bots greedy,mcts:5 --rotate --max-moves 40",
        "compare dragonic --vary players=2,3 --bots random --max-moves 130",
    ];
    for run in runs.map(|run| format!("{run} --games 30")) {
        let here = folder(&[]);
        for index in 1..=4 {
            fs::write(here.path().join(index.to_string()), typed(&here, &format!("{run} --shard {index}/4")).ok())
                .unwrap();
        }
        let outputs = |line: &str| {
            let json = typed(&here, &format!("{line} --json --html page")).ok();
            (json, fs::read_to_string(here.path().join("page")).unwrap())
        };
        let whole = outputs(&format!("{run} --jobs 1"));
        assert_eq!(whole, outputs(&format!("{run} --jobs 3")));
        assert_eq!(whole, outputs("merge 3 1 4 2"));
    }
}

#[test]
fn merge_refuses_missing_repeated_mismatched_and_damaged_shards() {
    let shard = |flags: &str| typed(root(), &format!("playtest hex --bots random --games 6 --shard {flags}")).ok();
    let (first, second) = (shard("1/2"), shard("2/2"));
    let here = folder(&[
        ("first", &first),
        ("seed", &shard("2/2 --seed 9")),
        ("size", &shard("2/2 --set size=3")),
        ("thirds", &shard("2/3")),
        ("cut", &second[..200]),
        ("forged", &second.replace("\"of\":2", "\"of\":0")),
        ("empty", ""),
        ("newer", &second.replace("\"format\":1", "\"format\":2")),
    ]);
    let lines =
        ["first", "first first", "first seed", "first size", "first thirds", "first cut", "forged", "empty", "newer"];
    snapshot("lab", "merge", &lines.map(|files| typed(&here, &format!("merge {files}")).refused()).join("\n"));
}

#[test]
fn compare_finds_a_planted_edge_and_says_what_would_settle_a_small_one() {
    let compare = |flags| json_of(wager(FAIR), &format!("compare ./ {flags}"))["comparisons"][0].clone();
    let found = &compare("--vary odds=50,55 --games 8000")["differences"][0];
    assert_eq!(found["verdict"], "higher", "{found}");
    let open = compare("--vary odds=50,51 --games 200");
    assert!(open["different"] == false && open["differences"][0]["games_to_settle"].as_u64() > Some(200), "{open}");
    assert_eq!(compare("./")["differences"][0]["verdict"], "the same");
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn compare_finds_five_points_in_2000_games_four_times_in_five() {
    let here = wager(FAIR);
    let compare = |seed| json_of(&here, &format!("compare ./ --vary odds=50,55 --games 2000 --seed {seed}"));
    let found = (1..=200).map(compare).filter(|it| it["comparisons"][0]["differences"][0]["verdict"] == "higher");
    assert!(found.count() >= 160);
}

#[test]
fn compare_warns_of_unequal_unfinished_shares_and_needs_two_sides() {
    let run = typed(root(), "compare hex --vary size=3,5 --bots random --games 50 --max-moves 20");
    assert!(run.err.contains("different shares of games unfinished"), "{}", run.err);
    for line in ["compare hex", "compare hex --vary size=3", "compare hex pig --vary size=3,4"] {
        assert_eq!(typed(root(), line).status, 2, "{line}");
    }
}

#[test]
fn a_script_error_is_reported_with_its_record_and_the_run_goes_on() {
    let here = wager(&format!("let share = 1 / (roll / 10); {FAIR}"));
    let run = typed(&here, "playtest ./ --games 200 --json --save kept");
    let result: Value = serde_json::from_str(&run.out).unwrap();
    assert!((5..40).contains(&result["errors"].as_u64().unwrap()) && result["games"] == 200, "{result}");
    let err = run.refused();
    assert!(err.contains("rules.rhai:4") && err.contains("# Here `a: bet` failed"), "{err}");
    typed(&here, &format!("replay kept/error-{}.record", result["faults"][0]["number"])).ok();
}

#[test]
fn records_give_the_figures_of_the_games_that_they_hold() {
    let here = folder(&[]);
    let played = json_of(&here, "playtest dragon-crossing --games 2 --save kept");
    fs::write(here.path().join("kept/z.record"), "[Game pig]").unwrap();
    let counted = json_of(&here, "playtest --records kept");
    for topic in ["games", "seats", "first_turn", "endings", "length", "actions", "kinds", "measures"] {
        assert_eq!(played[topic], counted[topic], "{topic}");
    }
    fs::write(here.path().join("kept/a.record"), "[Game dragon-crossing]\nfly").unwrap();
    let run = typed(&here, "playtest --records kept");
    assert!(run.out.contains("2 games from records") && run.err.contains("left out 1 record of Pig"), "{}", run.err);
    assert!(run.refused().contains("a.record"));
}

#[test]
fn text_in_the_sheet_never_becomes_a_formula() {
    let here = wager(r#"if roll > 50 { g.measure("=late", -2); } g.win(a, "=1+1, \"so\";@x");"#);
    typed(&here, "playtest ./ --games 4 --csv games.csv").ok();
    snapshot("lab", "sheet", &fs::read_to_string(here.path().join("games.csv")).unwrap());
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_game() {
    let err = typed(root(), "playtest pig --games 1000000000 --html no/such/page.html").refused();
    assert!(err.contains("there is no folder no/such"), "{err}");
}

#[test]
fn a_report_replaces_an_earlier_report_and_nothing_else() {
    let record = "[Game pig]\nhold\n";
    let here = folder(&[("a.record", record)]);
    for line in ["playtest pig --games 2 --csv", "playtest pig --games 2 --html", "replay a.record --html"] {
        assert!(typed(&here, &format!("{line} a.record")).refused().contains("something other than a report"));
        assert_eq!(fs::read_to_string(here.path().join("a.record")).unwrap(), record);
        let again = format!("{line} {}", &line[line.len() - 3..]);
        [&again, &again].into_iter().for_each(|line| drop(typed(&here, line).ok()));
    }
}

fn findings(here: impl AsRef<std::path::Path>, line: &str) -> String {
    json_of(here, line)["findings"].to_string()
}

#[test]
fn a_team_that_fails_has_lost_and_not_drawn() {
    let here = wager(r#"if roll <= odds { g.win(g.seats, "saved"); } else { g.lose("sunk"); }"#);
    let result = json_of(&here, "playtest ./ --games 400");
    let games = |name| result["results"][name]["games"].as_u64().unwrap();
    assert!(
        result["draws"] == 0 && games("lost by all") > 150 && games("lost by all") + games("won") == 400,
        "{result}"
    );
    assert!(result["findings"].to_string().contains("win or lose together"), "{result}");
    let told = findings(&here, "compare ./ --vary odds=50,80 --games 400");
    assert!(told.contains("the share of games won rises") && !told.contains("win rate"), "{told}");
}

#[test]
fn findings_say_when_the_games_or_the_bots_cannot_tell() {
    let told = findings(root(), "playtest dragon-crossing --set size=5 --games 5");
    assert!(told.contains("too few games to tell whether a seat") && told.contains("whether going first"), "{told}");
    assert!(findings(root(), "playtest hex --games 5").contains("no `evaluate`"));
    let here = folder(&[("v.yaml", "extends: tic-tac-toe"), ("v.rhai", "fn on_place(g, at) { at.put(mark, g.me); }")]);
    assert!(findings(&here, "playtest v --games 5").contains("g.end_turn()"));
}

#[test]
fn fewer_wins_among_more_players_are_no_finding() {
    let told = findings(root(), "compare dragonic --vary players=2,4 --bots random --games 200");
    assert!(!told.contains("win rate") && told.contains("With players=4: "), "{told}");
}

#[test]
fn the_default_bot_gives_no_seat_of_the_deck_builder_every_game() {
    let rate = json_of(root(), "playtest caravan --games 100")["seats"]["p2"]["rate"].as_f64().unwrap();
    assert!((0.25..0.75).contains(&rate), "{rate}");
}

#[test]
fn a_bot_cannot_make_a_move_that_no_record_could_spell() {
    let run = typed(root().join("tests/broken"), "playtest play-two-boards-spelt-alike --bots random --games 5");
    assert!(run.refused().contains("two legal moves are spelt"));
}
