//! `rulebox test`

use crate::support::{files, folder, root, rulebox, rulebox_in, snapshot};

#[test]
fn the_built_in_games_pass_their_own_scenarios_on_both_paths() {
    let tested: Vec<_> =
        files("rulesets", "").into_iter().filter(|it| root().join(it).join("scenarios").is_dir()).collect();
    assert!(tested.len() >= 5);
    for game in tested {
        let name = game.file_name().unwrap().to_str().unwrap();
        assert_eq!(rulebox(&["test", name]).ok(), rulebox(&["test", name, "--interpret"]).ok());
    }
}

#[test]
fn a_changed_rule_fails_the_scenarios_that_state_it() {
    let run = rulebox(&["test", "dragon-crossing", "captures", "--set", "kinds.fire.beats=[water]"]);
    assert!(run.out.contains("FAILED fire captures thunder, water fire, and thunder water"), "{}", run.out);
    assert!(run.refused().contains("`place fire c2` is refused: fire cannot capture thunder on c2"));
}

const WRONG: &str = r#"
start:
  options: { size: 5 }
  turn: blue
  vars: { placements: 1 }
  pieces: { action: [place1], blue.hand: [fire] }
every expectation is wrong:
  after: start
  to_move: red
  legal: [place fire c3]
  only: [end]
  refused: { end: ~, place fire e5: is taken, plaec fire a1: ~ }
  holds: { blue.hand: [2 water], board: { b1: red castle } }
  hidden: { blue: [blue.hand] }
  true: [g.placements == 2, g.placements, g.placement > 0]
  winners: draw
  reason: castles
a move is refused: { after: start, moves: [place water a1] }
the wrong seat moves: { after: start, moves: [red: end] }
chance is never drawn: { after: start, chance: { first: red }, moves: [end] }
chance is impossible: { deal: { blue.deck: castle } }
a misspelt start: { after: strat }
a circle: { after: a circle }
a bad option: { options: { size: 6 } }
a short diagram: { pieces: { board: ". . ." } }
a bad mark:
  after: start
  pieces:
    board: |
      . . . . .
      . . . . .
      . . bZ . .
      . . . . .
      . . . . .
"#;

#[test]
fn a_failing_scenario_says_where_and_why() {
    let home = folder(&[
        ("v/game.yaml", "extends: dragon-crossing"),
        ("v/scenarios/a.yaml", WRONG),
        ("v/scenarios/c.yaml", "heading first:\n  pieces:\n    board: |\n        a b\n      1 . .\n"),
        ("v/scenarios/b.yaml", "a misspelt key:\n  leagl: [end]\nan empty one:\n"),
    ]);
    let run = rulebox_in(home.path(), &["test", "v"], "");
    let out = run.out.clone();
    snapshot("workbench", "failing-scenarios", &(out + run.refused().as_str()).replace('\\', "/"));
}

#[test]
fn a_saved_playtest_is_replayed_under_the_rules_as_they_now_are() {
    let home = folder(&[("v/game.yaml", "extends: tic-tac-toe")]);
    let run = |args: &[&str], input| rulebox_in(home.path(), args, input);
    assert!(run(&["test", "v"], "").refused().contains("has no scenarios or records"));
    run(&["play", "v", "--record", "v/first.record"], "place c3\nplace a1\n").ok();
    assert!(run(&["test", "v"], "").ok().contains("1 passed"));
    std::fs::write(home.path().join("v/game.yaml"), "extends: tic-tac-toe\nzones: { board: { grid: 2 } }").unwrap();
    assert!(run(&["test", "v"], "").refused().contains("there is no cell `c3`"));
}

#[test]
fn the_manuals_example_passes() {
    let page = std::fs::read_to_string(root().join("docs/workbench.md")).unwrap();
    let listing = page.split("```").nth(1).unwrap().trim_start_matches("yaml");
    let home = folder(&[("v.yaml", "extends: dragon-crossing"), ("v.scenarios/a.yaml", listing)]);
    assert!(rulebox_in(home.path(), &["test", "v"], "").ok().contains("2 passed"));
}

#[test]
fn stacks_ordered_piles_and_diagrams_from_the_top_are_read_as_written() {
    let kalah = "a lone seed captures:
  pieces: { south.side: { 1: seed, 6: 2 seed }, north.side: { 5: 3 seed, 1: seed } }
  moves: [sow 1]
  holds: { south.side: { 6: 2 seed, store: 4 seed }, north.side: { 1: seed } }";
    let piles = "the top comes first:
  pieces:
    pile: [disc, 2 chip]
    board: |
      a   b c
      1 X O .
      2 . . C
      3 . . .
  true: [g.pile.top == disc, 'g.board.cell(\"b1\").owner == white', 'g.board.cell(\"c2\").kind == chip']
  holds: { pile: [disc, chip, chip] }";
    let othello = "extends: othello
kinds: { disc: {}, chip: { symbol: C } }
zones: { pile: { ordered: true, seen_by: all }, board: { grid: 3, start: { black: { disc: [a1] }, white: { disc: [b1] } } } }";
    let home = folder(&[
        ("k.yaml", "extends: kalah"),
        ("k.scenarios/a.yaml", kalah),
        ("o.yaml", othello),
        ("o.scenarios/a.yaml", piles),
    ]);
    for game in ["k", "o"] {
        assert!(rulebox_in(home.path(), &["test", game], "").ok().contains("1 passed"));
    }
}

#[test]
fn a_list_of_words_may_be_optional_and_a_loss_for_all_is_no_draw() {
    let yaml = "seats: [a]\nactions: { name: { args: [number, hue: { optional: [red, blue] }] } }";
    let script = r#"fn moves(g) { g.offer("name", 1); g.offer("name", 2, ["red", "blue"]); }
        fn on_name(g, number, hue) { if hue == none { g.lose("no hue"); } else { g.tie("a hue"); } }"#;
    let run = |scenario: &str| {
        let home = folder(&[("v.yaml", yaml), ("v.rhai", script), ("v.scenarios/a.yaml", &format!("it: {scenario}"))]);
        rulebox_in(home.path(), &["test", "v"], "")
    };
    run("{ only: [name 1, name 2 red, name 2 blue], refused: { name 2: needs HUE } }").ok();
    run("{ moves: name 1, winners: lost }").ok();
    assert!(run("{ moves: name 1, winners: draw }").refused().contains("but all have lost"));
    assert!(run("{ moves: name 2 red, winners: lost }").refused().contains("but nobody won"));
}
