//! What script functions give, on both paths and on boards of one machine word and of several.

use super::{holds_on_both_paths, load, play, start, try_load};
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Game, Rules};

fn yaml(padding: usize) -> String {
    format!(
        "
seats: [a, b, c]
kinds:
  pawn: {{ worth: 1, beats: [king], tags: [small, foot] }}
  king: {{ worth: 9, royal: true, tags: [foot] }}
  road: {{ edges: [path, path, field, field] }}
piece_state: {{ rotation: [0, 1, 2, 3], crowned: false }}
zones:
  padding: {{ slots: {padding}, seen_by: all }}
  board: {{ grid: [5, 4], seen_by: all, start: {{ a: {{ pawn: [a1, b2, c3] }}, b: {{ king: [d4], pawn: [b1] }} }} }}
  comb: {{ hex: 3, seen_by: all }}
  ring: {{ cells: [x, y, z], many: true, seen_by: all, links: {{ round: [x, y, z, x] }}, start: {{ pawn: {{ x: 2 }} }} }}
  stack: {{ ordered: true, seen_by: all, start: {{ pawn: 2, king: 1 }} }}
  deck: {{ ordered: true, shuffled: true, seen_by: nobody, start: {{ pawn: 3, king: 1 }} }}
  hand: {{ per_seat: true, seen_by: owner }}
vars: {{ passed: false, trail: list of numbers, marked: cells, mood: [calm, wild], cash: {{ per_seat: true, min: 0, max: 5 }} }}
actions: {{ go: {{}}, pick: {{ args: [optional number] }} }}"
    )
}

fn script(setup: &str, functions: &str) -> String {
    format!(
        r#"fn setup(g) {{ {setup} }} fn moves(g) {{ g.offer("go"); }} fn on_go(g) {{}}
        fn on_pick(g, number) {{ g.trail.push(10 * g.me.number + (number ?? 0)); }} {functions}"#
    )
}

/// Each line is statements that end in a condition, which must hold.
#[track_caller]
fn holds(lines: &[&str]) {
    for (line, padding) in lines.iter().flat_map(|line| [(line, 1), (line, 50)]) {
        holds_on_both_paths(&yaml(padding), &script(&format!("let at = g.board; g.passed = {{ {line} }};"), ""), line);
    }
}

#[test]
fn shapes_stop_at_the_edges_of_their_board() {
    holds(&[
        r#"at.cell("a1").neighbours() == (at.cell("a2") | at.cell("b1")) && at.cell("e4").around().count == 3"#,
        r#"at.cell("e2").step(right) == none && at.column(-1).step(right).is_empty && at.row(1).step(up) == at.row(2)"#,
        r#"at.cell("a1").ray(up_right, at.cells) == at.cell("b2").line(up_right, 9) && at.cell("a1").ray(right, at.empty).count == 1"#,
        r#"at.of(a).has_line(3) && !at.of(a).has_line(4) && !(at.cell("e1") | at.cell("a2")).has_line(2)"#,
        r#"at.cells.line_starts(right, 4) == (at.column(1) | at.column(2)) && at.cell(-1, -1) == at.cell("e4") && at.cell(6, 1) == none"#,
        r#"at.occupied.groups().count == 3 && at.cell("a1").group(at.occupied).count == 3 && at.cell("e1").group(at.occupied).is_empty"#,
        r#"at.of(b).flanking(at.of(a)).empty == at.cell("b3").line(up, 1) && at.cell("b3").flanked(at.of(a), at.of(b)).first == at.cell("b2")"#,
        r#"g.comb.cell("b2").neighbours() == g.comb.cells - g.comb.cell("a1") - g.comb.cell("b2") - g.comb.cell("c3")"#,
        r#"g.ring.cell("y").step(round, 2) == g.ring.cell("x") && g.ring.cell("x").neighbours().count == 2"#,
        r#"at.cell("a1").between(at.cell("d4")) == (at.cell("b2") | at.cell("c3")) && at.cell("a1").between(at.cell("b3")).is_empty"#,
        r#"at.of(a).files.sum == 6 && at.cell("d4").file == 4 && at.cell("d3").rank == 3"#,
    ]);
}

#[test]
fn kinds_have_their_attributes_or_the_defaults() {
    holds(&[
        "pawn.worth + road.worth == 1 && king.royal && !pawn.royal && king in pawn.beats && king.beats.is_empty",
        r#"g.kinds.royal.first == king && g.kinds.tags("foot") == (pawn | king) && "small" in pawn.tags && pawn.tags.len() == 2"#,
        "at.worth == 13 && at.count(pawn) == 4 && at.kinds == (pawn | king) && king in at && !at.has(road)",
        r#"at.cell("e1").kind?.worth == none && (at.cell("d4").kind?.worth ?? 0) == 9 && at[at.cell("a1")] == pawn"#,
    ]);
}

#[test]
fn pieces_move_with_their_owners_and_state() {
    holds(&[
        r#"let p = at.cell("a1"); p.crowned = true; p.rotation += 3; p.send(at.cell("e1")); at.crowned(true) == at.rotation(3) && at.cell("e1").owner == a"#,
        r#"at.of(b).send(c.hand); c.hand.send(king, at.cell("e4")); at.of(c).count == 1 && c.hand.top == pawn"#,
        r#"let x = g.ring.cell("x"); x.put(king, b); x.send(pawn, g.ring.cell("y")); x.kind == king && x.count == 2 && g.ring.of(pawn).count == 2"#,
        r#"let x = g.ring.cell("x"); x.put(king, b); x.send_all(g.ring.cell("z")); g.ring.cell("z").kind == king && g.ring.cells.pieces == 3"#,
        r#"let x = g.ring.cell("x"); for n in 0..99 { x.put(road); } x.put(king); x.send_all(g.stack); g.stack.draw(a.hand) == king && g.stack.top == road"#,
        r#"at.cell("a1").promote(king); at.send_all(king | road, c.hand); c.hand.count == 2 && at.of(a).count == 2"#,
        r#"at.cell("b1").promote(road); at.of(b).kinds == (king | road)"#,
        "g.stack.draw(a.hand) == king && g.stack.top == pawn && g.stack.count == 2",
        "a.hand.put(road); a.hand.send(road, g.deck); g.deck.draw(b.hand) == road",
        "g.deck.send(king, a.hand); b.hand.refill(g.deck, 9); b.hand.count(pawn) == 3 && g.deck.is_empty",
        "g.deck.deal_round(b.hand, 1); g.deck.count == 1 && a.hand.count == 1",
        r#"at.clear(); let p = at.cell("b2"); p.put(road); p.edge(up) == "path" && at.fitting(road, 2).count == 4 && at.fitting(road, 0).is_empty"#,
        r#"at.clear(); let p = at.cell("b2"); (p | p.step(up)).put(road); let q = p.step(up); q.rotation = 1; p.region("path").open_edges("path") == 2"#,
    ]);
}

#[test]
fn vars_and_lists_change_alike_on_both_paths() {
    holds(&[
        "g.trail.push(4); g.trail += [5, 6]; g.trail[0] -= 1; g.trail.sum == 14 && g.trail[-1] == 6 && g.trail.len() == 3",
        "let first = [1]; let second = first; second.push(2); first.push(3); first[1] == 3 && second[1] == 2",
        r#"g.marked |= at.cell("a1"); g.marked |= at.row(4); g.marked -= at.occupied; g.marked.count == 4"#,
        r#"g.mood = "wild"; g.me.next.cash += 2; g.mood == "wild" && b.cash == 2"#,
        "g.eliminate(b); a.next == c && c.previous == a && a.onward(3) == c && g.others.count == 1",
        "g.eliminate(b); g.reinstate(g.all_seats); a.next == b && g.seats == g.all_seats",
        "g.trail = [3, 1, 3]; g.trail.count(3) == 2 && g.trail.sorted[0] == 1 && g.trail[0] == 3",
        "g.trail = [3]; let n = g.trail[0]; n << 2 == 12 && n >> 1 == 1 && (n & 6) == 2 && (n | 4) == 7 && (n ^ 1) == 2 && n ** 2 == 9",
        "a.hand.put(king); b.hand.put(pawn); b.hand.put(pawn); a.hand.swap(b.hand); a.hand.count(pawn) == 2 && b.hand.top == king",
        "a.hand.put(king); b.hand.put(pawn); g.eliminate(c); c.hand.put(road); b.hand.pass_round(-1); a.hand.top == pawn && b.hand.top == king && c.hand.top == road",
        "a.hand.put(king); b.hand.put(pawn); a.hand.pass_round(1); a.hand.is_empty && b.hand.top == king && c.hand.top == pawn",
        "g.stack.send_all_but_top(a.hand); g.stack.top == king && g.stack.count == 1 && a.hand.count(pawn) == 2",
        r#"at.cell("a1").send(g.stack); g.stack.draw(at.cell("e1")); at.cell("e1").owner == none"#,
        "let found = no_cells; found |= at.row(1); found.count == 5 && no_kinds.is_empty && (no_seats | a).first == a",
        "let best = none; for (seat, index) in g.seats { if index == 1 { best = seat; break; } } best == b",
    ]);
}

#[test]
fn steps_run_in_the_order_written_and_before_older_ones() {
    let setup = r#"g.ask(g.seats - b, "picking"); g.then("inner", 1); g.then("note", 9); g.then("note", 8);"#;
    let functions = r#"fn picking(g) { g.offer("pick"); g.offer("pick", [1, 2, 2]); g.offer("pick", 1); }
        fn inner(g, number) { g.then_for(g.seats, "note", number); g.cancel("note"); }
        fn note(g, number) { g.trail.push(100 * g.me.number + number); }"#;
    let rules = load(&yaml(1), &script(setup, functions));
    for rules in [rules.clone().interpreted(), rules] {
        let mut game = start(&rules, 0);
        assert_eq!(game.legal().len(), 3);
        play(&mut game, "pick 2; pick");
        assert_eq!(game.position().var(&rules.spec().vars[1], None), [12, 30, 201, 301, 109, 108]);
    }
}

#[test]
fn no_moves_may_skip_a_seat_or_end_the_game() {
    let yaml = "seats: [a, b, c]\nvars: { left: 2 }\nactions: { go: { args: [seat] } }";
    let script = |stuck: &str| {
        format!(
            r#"fn moves(g) {{ g.offer("go", if g.me != b && g.left > 0 {{ g.me }}); }}
            fn on_go(g, seat) {{ g.left -= 1; g.end_turn(); }} fn no_moves(g) {{ {stuck} }}"#
        )
    };
    let rules = load(yaml, &script(r#"if g.left == 0 { g.win(g.me.previous, "last to move"); } g.end_turn();"#));
    for rules in [rules.clone().interpreted(), rules] {
        let mut game = start(&rules, 0);
        play(&mut game, "go a; go c");
        assert_eq!(game.winners(), Some(crate::spec::Seats(0b100)));
    }
    let mut game = start(&load(yaml, &script("")), 0);
    let fault = Diagnostic::from(game.play(game.legal()[0], None).unwrap_err());
    assert!(fault.message.starts_with("b is left with no legal move"));
}

#[test]
fn an_impossible_effect_is_an_error_at_its_line_and_changes_nothing() {
    let effects = [
        ("a.hand.draw(b.hand)", "a.hand is empty"),
        ("a.hand.send(pawn, b.hand)", "a.hand holds no pawn"),
        (r#"g.board.cell("a1").put(pawn)"#, "already a piece on a1"),
        (r#"g.board.cell("e1").remove()"#, "no piece on e1"),
        ("a.hand.swap(g.stack)", "stack is neither"),
        ("g.deck.send_all_but_top(a.hand)", "that everyone sees"),
        ("a.cash += 6", "`cash` cannot be 6"),
        ("g.trail[3] = 1", "has no item 3"),
        ("a.cash = 1 / a.cash", "by zero"),
        ("g.deck.top", "nobody has looked"),
        ("loop { g.passed = true }", "still running"),
    ];
    for (effect, cause) in effects {
        let script = script("", "")
            .replace("fn on_go(g) {}", &format!("fn on_go(g) {{ g.deck.draw(c.hand); g.passed = true;\n{effect}; }}"));
        let rules: Rules = load(&yaml(1), &script);
        let mut game = start(&rules, 0);
        let (before, made) = (game.position().clone(), game.legal()[0]);
        let fault = Diagnostic::from(game.play(made, None).unwrap_err());
        assert!(fault.message.contains(cause) && fault.place.as_ref().unwrap().line() == 2, "{fault}");
        assert!(*game.position() == before && game.legal() == [made] && game.plies().len() == 1);
    }
}

#[test]
fn offering_can_neither_change_the_game_nor_use_chance() {
    for effect in ["g.passed = true", "g.deck.draw(a.hand)", "g.end_turn()"] {
        let direct = script("", "").replace("g.offer(", &format!("{effect}; g.offer("));
        assert!(try_load(&yaml(1), &direct).err().unwrap().to_string().contains("changes the game"));
        // Passed through a map, `g` has no known type, so only rhai can notice.
        let hidden = script("", "").replace("g.offer(", &format!("let g = #{{ it: g }}.it; {effect}; g.offer("));
        let fault = try_load(&yaml(1), &hidden).map(|rules| Game::new(&rules, 0, Detail::Quiet, None).err().unwrap());
        assert!(fault.map_or_else(|it| it.to_string(), |it| Diagnostic::from(it).message).contains("changes the game"));
    }
}

#[test]
fn a_variant_replaces_the_effect_of_one_kind() {
    let yaml = "extends: caravan\nzones: { deck: { start: { salt: 3, camel: 0, tent: 0, mirage: 1, spice: 1 } } }";
    let rules = load(yaml, "fn effect_salt(g) { base_effect_salt(g); g.coins += 10; }");
    let mut game = start(&rules, 0);
    play(&mut game, "play mirage; double salt; play spice");
    assert_eq!(game.position().var(&rules.spec().vars[1], None), [2 * 11 + 3]);
}

#[test]
fn a_variant_replaces_functions_and_constants_to_any_depth() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("one.yaml", &yaml(1));
    write(
        "one.rhai",
        &script(
            "g.trail.push(base()); g.trail.push(TWICE);",
            "const N = 1; const TWICE = 2 * N; fn base() { helper() } fn helper() { 1 }",
        ),
    );
    write("two.yml", "extends: one.yaml");
    write("two.rhai", "const FOUR = 4; const N = FOUR; fn base() { base_base() + 10 }");
    write("three.yaml", "extends: two");
    write("three.rhai", "fn base() { base_base() + 100 } fn helper() { base_helper() + 1 }");
    let rules = Rules::open(folder.path().join("three").to_str().unwrap(), &Default::default()).unwrap();
    for rules in [rules.clone().interpreted(), rules] {
        assert_eq!(start(&rules, 0).position().var(&rules.spec().vars[1], None), [112, 8]);
    }
}

#[test]
fn a_line_that_must_fail_is_warned_of_unless_the_options_skip_it() {
    let lines = [
        ("g.stack.shuffle()", "cannot be shuffled"),
        ("g.resolve(king)", "king has no effect"),
        ("g.board.cell(9, 9).put(pawn)", "there never is one"),
        ("g.me.cash = 6", "`cash` cannot be 6"),
        ("g.me.hand.cell(1)", "hand is a pile"),
        ("g.me.hand.empty", "hand is a pile"),
        ("g.board.top", "has no top piece"),
        ("g.deck.deal_round(g.stack, 1)", "stack is shared"),
        ("g.me.cash += if g.passed { 1 }", "add an `else`"),
    ];
    let warnings = |setup: &str| {
        load(&yaml(1), &script(setup, "")).script().doomed().iter().map(ToString::to_string).collect::<String>()
    };
    for (line, cause) in lines {
        assert!(warnings(&format!("if g.passed {{ {line}; }}")).contains(cause), "{line}");
        assert_eq!(warnings(&format!("if players > 3 {{ {line}; }} if players == 3 {{ return; }} {line};")), "");
    }
    assert_eq!(warnings("g.board.cell(9, 9)?.put(pawn); g.passed = (if g.passed { a }) == b;"), "");
}

#[test]
fn none_narrows_an_offer_as_an_empty_set_does() {
    let moves =
        r#"let ko = if g.passed { 2 }; g.offer("pick", 1..3).except(ko, "no"); g.offer("pick", 3).only(ko, "no");"#;
    let rules = load(&yaml(1), &script("", "").replace(r#"g.offer("go");"#, moves));
    for rules in [rules.clone().interpreted(), rules] {
        assert_eq!(start(&rules, 0).legal().iter().map(|made| made.args[0]).collect::<Vec<_>>(), [1, 2]);
    }
}

#[test]
fn a_loss_for_all_is_no_draw() {
    for (ending, is_lost) in [("lose", true), ("tie", false)] {
        let rules = load(&yaml(1), &script(&format!(r#"g.{ending}("first"); g.win(a, "second");"#), ""));
        let game = start(&rules, 0);
        assert_eq!((game.winners(), game.is_lost()), (Some(crate::spec::Seats::NONE), is_lost));
    }
}

#[test]
fn attributes_give_counts_and_colours_and_a_colour_that_is_read_is_a_rule() {
    let yaml = |colour: &str| {
        format!(
            "seats: [a]
kinds: {{ card: {{ copies: 2, each: {{ colour: [red, purple], rank: {{ 1: {{ copies: 3 }}, 2: {{}} }} }} }}, wild: {{ colour: {colour} }} }}
zones: {{ deck: {{ seen_by: all, start: {{ card: copies, wild: 1 }} }} }}
vars: {{ total: 0 }}
actions: {{ go: {{}} }}"
        )
    };
    let plain = r#"fn moves(g) { g.offer("go"); } fn on_go(g) {}"#;
    let reading = format!(r#"{plain} fn setup(g) {{ g.total = g.deck.count(g.kinds.colour("red")); }}"#);
    assert_eq!(start(&load(&yaml("red"), &reading), 0).position().vars, [6]);
    assert_eq!(start(&load(&yaml("black"), &reading), 0).position().vars, [5]);
    let differ = |script| load(&yaml("red"), script).fingerprint() != load(&yaml("blue"), script).fingerprint();
    assert!(differ(&reading) && !differ(plain));
}

#[test]
fn a_misspelt_property_is_found_where_types_are_not_known_unless_a_map_could_have_it() {
    let closure = "let kinds = [king]; g.trail = kinds.map(|it| it.wroth);";
    assert!(try_load(&yaml(1), &script(closure, "")).err().unwrap().to_string().contains("did you mean `worth`?"));
    load(&yaml(1), &script(&closure.replace("king", "#{ wroth: 1 }"), ""));
}
