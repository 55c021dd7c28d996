//! `review`

use std::fs;

use serde_json::Value;

use super::{number, ruleset};
use crate::support::{Run, folder, json_lines, root, rulebox_in, snapshot, typed};

fn review(here: impl AsRef<std::path::Path>, record: &str, flags: &str) -> Run {
    rulebox_in(here.as_ref(), &Vec::from_iter(["review", "-"].into_iter().chain(flags.split_whitespace())), record)
}

const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn is_won(cells: &[usize]) -> bool {
    LINES.iter().any(|line| line.iter().all(|cell| cells.iter().rev().step_by(2).any(|own| own == cell)))
}

/// What a game of tic-tac-toe is worth to the seat that moved last.
fn value(cells: &[usize]) -> f64 {
    let replies = (0..9).filter(|cell| !cells.contains(cell)).map(|cell| value(&[cells, &[cell]].concat()));
    if is_won(cells) { 1.0 } else { 1.0 - replies.reduce(f64::max).unwrap_or(0.5) }
}

fn spelt(cell: usize) -> String {
    format!("place {}{}", ["a", "b", "c"][cell % 3], cell / 3 + 1)
}

fn assert_exact(game: usize) {
    let mut cells = Vec::new();
    while cells.len() < 9 && !is_won(&cells) {
        let free = Vec::from_iter((0..9).filter(|cell| !cells.contains(cell)));
        cells.push(free[(game * 7919 + game * game * cells.len() * 31 + cells.len()) % 101 % free.len()]);
    }
    let record = format!("[Game tic-tac-toe]\n{}", Vec::from_iter(cells.iter().map(|&it| spelt(it))).join("\n"));
    let lines = json_lines(&review(root(), &record, "--json").ok());
    assert_eq!(lines.len(), cells.len());
    // Every first move draws, which spares this test most of its search.
    let after = |ply: usize, cell: usize| if ply == 0 { 0.5 } else { value(&[&cells[..ply], &[cell]].concat()) };
    for (ply, line) in lines.iter().enumerate() {
        let values =
            Vec::from_iter((0..9).filter(|it| !cells[..ply].contains(it)).map(|it| (spelt(it), after(ply, it))));
        let most = values.iter().map(|it| it.1).fold(0.0, f64::max);
        let loss = most - after(ply, cells[ply]);
        assert!(line["loss"] == loss && line["mistake"] == (loss > 0.0) && line["exact"] == true, "{record}\n{line}");
        assert!(
            line["ply"] == ply + 1 && values.iter().any(|(made, it)| line["best"] == **made && *it == most),
            "{line}"
        );
    }
}

#[test]
fn exactly_the_moves_of_tic_tac_toe_that_change_its_value_are_marked() {
    (0..3).for_each(assert_exact);
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn so_they_are_in_many_games() {
    (3..60).for_each(assert_exact);
}

#[test]
fn a_review_reads_so_and_its_page_has_a_strip_for_each_position() {
    let here = folder(&[]);
    let record = "[Game tic-tac-toe]\nplace a1\nplace b1\nplace b2\nplace c3\nplace a2\nplace a3\nplace c2";
    snapshot("advice", "review", &review(&here, record, "--html page.html").ok());
    let page = fs::read_to_string(here.path().join("page.html")).unwrap();
    let graph = page.split_once("id=\"graph\"").unwrap().1.split_once("</svg>").unwrap().0;
    assert_eq!(["<rect", "<polyline", "slip"].map(|it| graph.matches(it).count()), [8, 2, 1]);
}

/// The first seat wins on a 2 or more if it plays safe, and on a 5 or more if it is bold.
fn gamble(seats: &str, [team, rest]: [&str; 2]) -> tempfile::TempDir {
    let script = format!(
        r#"fn moves(g) {{ g.offer("safe"); g.offer("bold"); }} fn on_safe(g) {{ roll(g, 2); }} fn on_bold(g) {{ roll(g, 5); }}
fn roll(g, least) {{ if g.die.roll() >= least {{ g.win({team}, "made it"); }} else {{ {rest}; }} }}"#
    );
    ruleset(&format!("seats: [{seats}]\ndice: {{ die: 6 }}\nactions: {{ safe: {{}}, bold: {{}} }}"), &script)
}

#[test]
fn luck_is_told_apart_from_mistakes_alone_in_a_team_and_against_a_rival() {
    let games = [
        ("a, b", ["a", "g.win(b, \"no\")"]),
        ("a", ["a", "g.lose(\"no\")"]),
        ("a, b, c, d", ["a | c", "g.win(b | d, \"no\")"]),
    ];
    for here in games.map(|(seats, ends)| gamble(seats, ends)) {
        let line = |moves: &str| {
            json_lines(&review(&here, &format!("[Game \"./\"]\n{moves}"), "--json --bot mcts:2000").ok()).remove(0)
        };
        let is_near = |value: &Value, truth: f64| (number(value) - truth).abs() < 0.06;
        let unlucky = line("safe\n* die: 1");
        assert!(
            unlucky["loss"] == 0.0 && unlucky["mistake"] == false && is_near(&unlucky["luck"], -5.0 / 6.0),
            "{unlucky}"
        );
        let lucky = line("bold\n* die: 6");
        assert!(
            is_near(&lucky["loss"], 0.5) && lucky["mistake"] == true && is_near(&lucky["luck"], 2.0 / 3.0),
            "{lucky}"
        );
        assert!(lucky["best"] == "safe" && lucky["exact"] == false, "{lucky}");
    }
}

#[test]
fn a_move_is_judged_by_what_its_seat_knew() {
    let yaml = "seats: [a, b]\nkinds: [red, blue]\nactions: { guess: { args: [kind] } }
zones:\n  bag: { seen_by: nobody, start: { red: 3, blue: 1 } }\n  hand: { per_seat: true, seen_by: owner }";
    let script = r#"fn setup(g) { g.bag.draw(b.hand); } fn moves(g) { g.offer("guess", g.kinds); }
fn on_guess(g, it) { g.win(if it in b.hand { a } else { b }, "shown"); }"#;
    let here = ruleset(yaml, script);
    let line = |guess| {
        json_lines(&review(&here, &format!("[Game \"./\"]\n* bag: blue\nguess {guess}"), "--json --bot mcts:2000").ok())
            .remove(0)
    };
    let (lost, won) = (line("red"), line("blue"));
    assert!(
        lost["mistake"] == false && won["mistake"] == true && (number(&won["loss"]) - 0.5).abs() < 0.08,
        "{lost}\n{won}"
    );
    assert!((number(&lost["luck"]) + 0.75).abs() < 0.08 && (number(&won["luck"]) - 0.75).abs() < 0.08, "{lost}\n{won}");
}

#[test]
fn no_pick_of_a_fair_secret_round_is_a_mistake() {
    let yaml = "seats: [a, b]\nvars: { hand: { start: 0, min: 0, max: 3, per_seat: true, seen_by: owner } }
actions: { show: { args: [sign: [1, 2, 3]], secret: true } }";
    let script = r#"fn moves(g) { g.offer("show", 1..4); }
fn on_show(g, sign) {
    g.me.hand = sign;
    g.end_turn();
    if g.turn == b { return; }
    if a.hand == b.hand { g.tie("alike"); } else { g.win(if a.hand == b.hand % 3 + 1 { a } else { b }, "beaten"); }
}"#;
    let here = ruleset(yaml, script);
    for seed in 1..=3 {
        let lines = json_lines(
            &review(&here, "[Game \"./\"]\nshow 1\nshow 2", &format!("--json --bot mcts:400 --seed {seed}")).ok(),
        );
        assert!(lines.iter().all(|line| line["mistake"] == false), "{lines:?}");
    }
}

#[test]
fn twin_records_and_a_seats_own_record_get_the_same_review_for_that_seat() {
    let twin = |hand: &str, drawn: &str| {
        format!(
            "[Game dragon-crossing]\n* blue.deck: fire water {hand}\n* red.deck: thunder thunder rainbow water
duel fire\nduel thunder\n* actions: place2\nplace fire b2\nend\n* blue.deck: {drawn}\n* actions: place1
place water b6\nend\n* red.deck: fire\n* actions: recall2"
        )
    };
    let (here, twins) =
        (folder(&[]), [twin("ghost fire", "water"), twin("rainbow thunder", "ghost"), twin("? ?", "?")]);
    let shown = |record: &str, flags: &str| {
        let out = review(&here, record, &format!("--bot mcts:20 --html page.html {flags}")).ok();
        (out, fs::read_to_string(here.path().join("page.html")).unwrap())
    };
    let [one, other, own] = twins.each_ref().map(|record| shown(record, "--as red --json"));
    assert!(one == other && one == own && one == shown(&twins[2], "--json --jobs 1"));
    // With no `--as`, its moves are judged just the same.
    let judged = |text: &str| {
        let reds = json_lines(text).into_iter().filter(|line| line["seat"] == "red");
        Vec::from_iter(reds.map(|line| ["ply", "best", "loss", "mistake"].map(|field| line[field].clone())))
    };
    assert_eq!((judged(&one.0).len(), json_lines(&one.0).len()), (3, 3));
    assert_eq!(judged(&one.0), judged(&shown(&twins[1], "--json").0));
    assert!(review(&here, &twins[2], "--as blue").refused().contains("`--as red` can be reviewed"));
}

#[test]
fn a_published_game_is_picked_from_its_file_and_a_wrong_one_is_refused() {
    let here = folder(&[("games.txt", "[Round \"1\"]\na1 b2 c3 a3 c1 b1 c2\n\n[Round \"2\"]\nb2 a1 b2")]);
    let lines = json_lines(&typed(&here, "review games.txt --rules tic-tac-toe --number 1 --json").ok());
    assert_eq!(Vec::from_iter(lines.iter().filter(|it| it["mistake"] == true).map(|it| &it["move"])), ["place a3"]);
    assert!(typed(&here, "review games.txt --rules tic-tac-toe").refused().contains("b2 is taken"));
    assert!(typed(&here, "review games.txt --rules tic-tac-toe --number 3").refused().contains("holds 2 records"));
}
