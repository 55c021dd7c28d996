//! The screen, the story and the page lose nothing, and draw no two things alike.

use std::fs;

use crate::support::{folder, json_lines, typed};

const WAIT: &str = r#"fn moves(g) { g.offer("wait"); } fn on_wait(g) { g.end_turn(); }"#;

/// The last position of a game with these components after these edits, as `ann` sees it, and the whole page.
fn drawn(components: &str, edits: &str) -> (String, String) {
    let seats = if components.contains("seats:") { "" } else { "seats: [ann, bob]" };
    let yaml = format!("{seats}\nactions: {{ wait: {{}} }}\n{components}");
    let record = format!("[Game \"game.yaml\"]\n{edits}");
    let here = folder(&[("game.yaml", &yaml), ("rules.rhai", WAIT), ("a.record", &record)]);
    let text = typed(&here, "replay a.record --as ann").ok();
    typed(&here, "replay a.record --as ann --html page").ok();
    let last = text.rsplit("! the referee").next().unwrap().to_owned();
    (last, fs::read_to_string(here.path().join("page")).unwrap())
}

#[track_caller]
fn assert_shows(components: &str, edits: &str, wanted: &[&str]) {
    let (screen, _) = drawn(components, edits);
    assert!(wanted.iter().all(|it| screen.contains(it)), "wanted {wanted:?} in\n{screen}");
}

fn board(kinds: &str, keys: &str) -> String {
    format!("kinds: {kinds}\npiece_state: {{ tired: false }}\nzones:\n  board: {{ seen_by: all, {keys} }}")
}

#[test]
fn a_mixed_stack_is_spelt_out_beside_the_board() {
    let game = board("[man]", "grid: 2, many: true, start: { ann: { man: a1 }, bob: { man: { a1: 1, b2: 2 } } }");
    let (screen, page) = drawn(&game, "");
    assert!(screen.contains("a1: bob's man ann's man") && !screen.contains("b2:"), "{screen}");
    assert!(page.contains("<title>a1: bob's man ann's man") && page.contains("class=\"note\""));
}

#[test]
fn state_under_the_top_of_a_stack_is_told() {
    let game = board("[coin]", "grid: 2, many: true, start: { coin: a1 }");
    assert_shows(&game, "! set tired a1 true\n! put coin a1", &["a1: coin coin[tired]"]);
}

#[test]
fn named_cells_draw_symbols_with_a_layout_or_without() {
    let game =
        |draw: &str| board("{ ship: { symbol: '@' } }", &format!("cells: [bay, cove], start: {{ ship: bay }}{draw}"));
    assert_shows(&game(", draw: { layout: [bay cove] }"), "", &["[ @]", "@ ship"]);
    assert_shows(&game(""), "", &["bay @", "@ ship"]);
}

#[test]
fn a_cell_left_out_of_a_layout_is_drawn_below_it() {
    assert_shows(
        &board("[ship]", "cells: [bay, reef], start: { ship: reef }, draw: { layout: [bay] }"),
        "",
        &["reef ship"],
    );
}

#[test]
fn a_layout_of_several_seats_tells_whose_each_cell_is() {
    let keys = "per_seat: true, cells: [pit, store], draw: { layout: [ann.pit bob.pit] }";
    assert_shows(
        &board("[seed]", keys),
        "",
        &["ann.pit", "bob.pit", "ann.store", "bob's board\n ann.pit bob.pit   store"],
    );
}

#[test]
fn kinds_and_seats_with_one_mark_are_told_apart() {
    let start = "grid: 2, start: { king: a1, knight: b1 }";
    assert_shows(&board("{ king: { symbol: K }, knight: { symbol: K } }", start), "", &["king on a1", "knight on b1"]);
    let start = "grid: 2, start: { cart: a1, horse: b1 }";
    assert_shows(&board("{ cart: {}, horse: { symbol: C } }", start), "", &["CA cart", "C horse"]);
    let game = board("[man]", "grid: 2, start: { ann: { man: a1 }, bob: { man: b1 } }");
    assert_shows(
        &format!("seats: {{ ann: {{ symbol: X }}, bob: {{ symbol: X }} }}\n{game}"),
        "",
        &["X1 X2", "bob (X2)"],
    );
}

#[test]
fn state_names_the_board_that_it_is_on() {
    let game = board("[man]", "per_seat: true, grid: 2, start: { man: a1 }");
    assert_shows(&game, "! set tired bob.board.a1 true", &["bob's a1[tired]"]);
}

#[test]
fn a_hidden_piece_in_a_stack_keeps_its_owner() {
    let game = "kinds: [spy]\nzones: { inn: { cells: [bar], many: true, seen_by: nobody, start: { bob: { spy: { bar: 2 } } } } }";
    assert_shows(game, "", &["bob's ?×2"]);
}

#[test]
fn showing_holds_for_every_form() {
    for form in ["ordered: true, start: { gem: 1 }", "slots: 1, start: { gem: 1 }", "grid: 2, start: { gem: a1 }"] {
        assert_shows(
            &board("{ gem: { cost: 3 } }", &format!("{form}, draw: {{ showing: cost }}")),
            "",
            &["gem (cost 3)"],
        );
    }
}

#[test]
fn a_tile_tells_what_its_picture_cannot() {
    let game = "kinds: { road: { edges: [way, grass, grass, grass], symbol: R }, cart: {}, monk: {} }
piece_state: { rotation: [0, 1, 2, 3] }
zones: { map: { grid: 2, many: true, seen_by: all, start: { road: [a1, b1], bob: { monk: b1 } } } }";
    assert_shows(game, "! set rotation a1 1", &["a1[rotation=1]", "b1: bob's monk road"]);
}

#[test]
fn wide_symbols_keep_a_grid_in_line() {
    assert_shows(&board("{ dragon: { symbol: 龍 } }", "grid: 2, start: { dragon: a1 }"), "", &["2  ·  ·", "1 龍  ·"]);
}

#[test]
fn a_story_names_every_kind_that_a_move_takes() {
    let yaml = "seats: [solo]\nkinds: [ruby, opal]\nactions: { take: { args: [a: kind, b: kind] } }
zones: { bank: { seen_by: all, start: { ruby: 1, opal: 1 } }, purse: { per_seat: true, seen_by: all } }";
    let script = r#"fn moves(g) { g.offer("take", ruby, opal); }
        fn on_take(g, a, b) { g.bank.send(a, g.me.purse); g.bank.send(b, g.me.purse); g.win(g.me, "rich"); }"#;
    let here =
        folder(&[("game.yaml", yaml), ("rules.rhai", script), ("a.record", "[Game \"game.yaml\"]\ntake ruby opal")]);
    let lines = json_lines(&typed(&here, "replay a.record --json").ok());
    assert_eq!(lines[1]["last"]["story"][0], "ruby, opal go from the bank to solo's purse");
}
