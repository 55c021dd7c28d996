//! Pieces that are things, abilities, choices, costs and sums.

use super::{holds_on_both_paths, legal, load, play, start, try_load};
use crate::diagnostic::Diagnostic;
use crate::game::Game;

const YAML: &str = "
seats: [a, b]
kinds:
  wolf: { power: 3, cost: { wood: 2, stone: 1 } }
  lamb: { power: 1, saves: [wood], fee: { gold: 2 } }
  helmet: { power: 2 }
  spark: {}
  wood: {}
  stone: {}
tokens: [spark]
piece_state: { damage: { start: 0, min: 0 }, bonus: { start: 0 }, frozen: false }
zones:
  field: { per_seat: true, slots: 3, seen_by: all, start: { wolf: [1], lamb: [2] } }
  hand: { per_seat: true, seen_by: owner, start: { helmet: 2, lamb: 1 } }
  store: { seen_by: all, start: { wood: 3, stone: 1 } }
  discard: { seen_by: all }
vars: { passed: false, champion: optional piece, gold: { start: 3, per_seat: true } }
lots: { fate: targets, digit: numbers }
actions: { go: {} }";

/// Each line is statements that end in a condition, which must hold.
#[track_caller]
fn holds(lines: &[&str]) {
    for line in lines {
        let script = format!(
            r#"fn moves(g) {{ g.offer("go"); }} fn on_go(g) {{}}
            fn might(g, it) {{ it.kind.power + it.attached.power - it.damage }}
            fn factorial(n) {{ if n < 2 {{ 1 }} else {{ n * factorial(n - 1) }} }}
            fn setup(g) {{ let it = a.field.cell(1).piece; let pet = a.field.cell(2).piece; g.passed = {{ {line} }}; }}"#
        );
        holds_on_both_paths(YAML, &script, line);
    }
}

#[test]
fn a_piece_stays_itself_from_cell_to_cell() {
    holds(&[
        "it.damage = 900; it.bonus = -70000; it.frozen = true; it.send(b.field.cell(3)); it.damage == 900 && it.bonus == -70000 && it.frozen",
        "it.send(b.field.cell(3)); it.owner == a && it.controller == b && it.cell == b.field.cell(3) && it in b.field.in_play",
        "g.champion = it; a.field.cell(1).send(a.field.cell(3)); g.champion.cell == a.field.cell(3)",
        "a.hand.attach(helmet, it); a.hand.attach(helmet, it); it.send(b.field.cell(3)); might(g, it) == 7 && it.attached.first.controller == b",
        "let worn = a.hand.attach(helmet, it); worn.attach_to(pet); worn.host == pet && it.attached.is_empty && worn.cell == none",
    ]);
}

#[test]
fn a_piece_ends_where_it_passes_out_of_sight() {
    holds(&[
        "it.damage = 2; it.send(a.hand); a.hand.send(wolf, a.field.cell(1)); let again = a.field.cell(1).piece; again != it && again.damage == 0",
        "it.damage = 2; it.send(a.hand); it.damage = 5; !it.is_in_play && it.kind == wolf && it.damage == 2 && it.controller == a",
        "a.hand.attach(helmet, it); it.send(g.discard); g.discard.contents.count == 2 && g.in_play.count == 3",
        "let made = a.field.create(spark); let more = a.field.create(spark); made.send(a.hand); more == none && !(spark in a.hand)",
    ]);
}

#[test]
fn sums_and_extremes_go_by_attribute_state_var_or_function() {
    holds(&[
        r#"it.damage = 1; g.in_play.total("power") == 8 && g.in_play.total("might") == 7 && g.in_play.where("damage").first == it"#,
        r#"g.in_play.highest("power").count == 2 && a.field.in_play.lowest("might").first == pet && no_pieces.max_of("power") == none"#,
        r#"b.gold = 9; a.hand.total("power") == 5 && a.hand.lowest("power").first == lamb && g.seats.highest("gold").first == b && g.seats.min_of("gold") == 3"#,
    ]);
}

#[test]
fn a_cost_counts_each_unit() {
    holds(&[
        "g.store.pay(wolf.cost, g.discard); g.discard.count(wood) == 2 && g.store.count == 1 && !g.store.can_pay(wolf.cost)",
        "wolf.cost.without(a.field.saves).count(wood) == 1 && wolf.cost.without(wood).without(wood).without(wood).count == 1",
        "a.pay(lamb.fee.without(a.field.fee)); a.gold == 3",
        "a.pay(lamb.fee); b.gain(lamb.fee); a.gold == 1 && b.gold == 5 && !a.can_pay(lamb.fee) && b.can_pay(lamb.fee)",
    ]);
}

#[test]
fn targets_join_cells_pieces_and_seats() {
    holds(&[
        "let all = b.field.in_play | a; all.count == 3 && all.seats().first == a && all.pieces() == b.field.in_play",
        "g.fate.pick(it) == it && g.fate.pick(no_pieces) == none && g.digit.pick([7, 7]) == 7",
    ]);
}

#[test]
fn switch_and_recursion_compile() {
    holds(&[
        r#"factorial(5) == 120 && (switch g.in_play.count { 0 | 1 => "few", 2..=4 => "some", _ => "many" }) == "some""#,
    ]);
}

/// Every ability writes its number on the trail.
fn trail(abilities: &str, on_go: &str) -> Result<Vec<i64>, Diagnostic> {
    let yaml = format!(
        "
seats: [a, b]
events: [bell, echo]
abilities: {abilities}
kinds:
  one: {{ bell: note 1 }}
  two: {{ bell: note 2 then ring, echo: note 5 }}
  six: {{}}
  ping: {{ echo: ring }}
zones:
  field: {{ per_seat: true, slots: 3, seen_by: all, start: {{ a: {{ two: [1] }}, b: {{ one: [1], six: [2] }} }} }}
vars: {{ trail: list of numbers }}
actions: {{ go: {{}} }}"
    );
    let script = format!(
        r#"fn moves(g) {{ g.offer("go"); }} fn on_go(g) {{ {on_go} }}
        fn note(g, source, number) {{ g.trail.push(number); }}
        fn ring(g, source) {{ g.raise("echo", g.in_play.of(two | ping)); }}
        fn six_bell(g, it) {{ g.trail.push(5 + g.me.number - 1); }}
        fn mark(g) {{ g.trail.push(0); }}
        fn veto(g) {{ g.cancel("bell"); }}
        fn last(g) {{ g.trail.push(9); }}"#
    );
    let rules = load(&yaml, &script);
    let [compiled, interpreted] = [rules.clone(), rules.interpreted()].map(|rules| {
        let mut game = start(&rules, 0);
        game.play(game.legal()[0], None).map_err(Diagnostic::from)?;
        Ok::<_, Diagnostic>(game.position().var(&game.spec().vars[0], None).to_vec())
    });
    assert_eq!(compiled.as_ref().ok(), interpreted.as_ref().ok());
    compiled
}

#[test]
fn abilities_come_in_the_order_that_the_ruleset_states() {
    let ring = r#"g.after_abilities("last"); g.raise("bell", g.in_play);"#;
    for (abilities, expected) in [
        ("{ queue: first_in }", &[2, 1, 6, 5, 9][..]),
        ("{ order: active_last }", &[1, 6, 2, 5, 9]),
        ("{ queue: stack }", &[6, 1, 2, 5, 9]),
        ("{ check: mark }", &[0, 0, 2, 0, 1, 0, 6, 0, 5, 0, 9, 0]),
    ] {
        assert_eq!(trail(abilities, ring).unwrap(), expected, "{abilities}");
    }
    assert_eq!(trail("{}", r#"g.raise("bell", g.in_play); g.cancel("bell");"#).unwrap(), [2, 1, 5]);
    assert_eq!(
        trail("{}", r#"g.then("veto"); g.carry_out("bell", two); g.carry_out("bell", one); g.cancel("echo");"#)
            .unwrap(),
        [1]
    );
    assert_eq!(trail("{}", r#"g.raise("bell", b.field.in_play); b.field.clear();"#).unwrap(), [1, 6]);
}

#[test]
fn an_endless_chain_names_its_cards() {
    let fault = trail("{}", r#"g.raise("echo", a.field.create(ping));"#).unwrap_err();
    assert_eq!(fault.message, "abilities keep triggering without end: two (`echo`) and ping (`echo`)");
}

#[test]
fn a_misspelt_kind_or_event_in_a_functions_name_is_caught_at_load() {
    let yaml = "seats: [a]\nevents: [arrives]\nkinds: [hydra]\nzones: { field: { slots: 1, seen_by: all } }\nactions: { go: {} }";
    for (name, meant) in [("hidra_arrives", "`hydra`"), ("hydra_arives", "arrives`")] {
        let script = format!(
            r#"fn moves(g) {{ g.offer("go"); }} fn on_go(g) {{ g.raise("arrives", g.in_play); }} fn {name}(g, it) {{}}"#
        );
        let told = try_load(yaml, &script)
            .map_or_else(|error| error.to_string(), |rules| format!("{:?}", rules.script().slips));
        assert!(told.contains("did you mean") && told.contains(meant), "{told}");
    }
}

fn offering(args: &str, offer: &str) -> Game {
    let yaml = format!(
        "
seats: [a, b]
kinds: [red, blue, green]
zones:
  bank: {{ seen_by: all, start: {{ red: 2, blue: 1, green: 1 }} }}
  row: {{ per_seat: true, slots: 2, seen_by: all }}
  market: {{ slots: 1, seen_by: all }}
vars: {{ taken: 0 }}
actions: {{ take: {{ args: [{args}] }} }}"
    );
    let handler = if args.ends_with('s') { "g.taken = chosen.count;" } else { "" };
    start(&load(&yaml, &format!("fn moves(g) {{ {offer}; }} fn on_take(g, chosen) {{ {handler} }}")), 0)
}

#[test]
fn a_choice_of_several_is_one_move_in_any_order() {
    let mut game = offering("3 kinds", r#"g.offer("take", g.bank.kinds)"#);
    assert_eq!(legal(&game), ["take red blue green"]);
    play(&mut game, "take green red blue");
    assert_eq!(game.position().vars[0], 3);
    let from_zone = offering("up to 2 kinds", r#"g.offer("take", g.bank).except(green, "no")"#);
    assert_eq!(legal(&from_zone), ["take", "take blue", "take red", "take red blue", "take red red"]);
    let pairs = offering("1 to 3 kinds", r#"g.offer("take", g.kinds).choosing(2, "two")"#);
    assert_eq!(legal(&pairs), ["take blue green", "take red blue", "take red green"]);
}

#[test]
fn a_reason_names_only_the_members_of_a_choice_that_fail() {
    let offer =
        r#"g.offer("take", g.kinds).only(red | blue, "{kind} is out"); g.refuse("take", blue, "one {kind} at most")"#;
    let mut game = offering("2 kinds", offer);
    for (typed, reason) in [
        (["green", "red"], "green is out"),
        (["blue", "blue"], "one blue at most"),
        (["red", "red"], "red cannot be chosen twice"),
    ] {
        assert_eq!(game.interpret(&["take", typed[0], typed[1]]).unwrap_err().message, reason);
    }
}

#[test]
fn an_argument_can_name_any_cell_or_a_seat() {
    let cells = offering("any cell", r#"g.offer("take", a.row.cell(1) | b.row.cell(1) | g.market.cell(1))"#);
    assert_eq!(legal(&cells), ["take a.1", "take b.1", "take market.1"]);
    assert_eq!(legal(&offering("target", r#"g.offer("take", b.row.cell(2) | b)"#)), ["take b", "take b.2"]);
}

#[test]
fn an_answer_gets_its_questions_arguments() {
    let yaml = "seats: [a, b]\nkinds: [red, blue]\nvars: { sum: 0 }\nactions: { go: {}, name: { args: [kind] } }";
    let script = r#"fn moves(g) { g.offer("go"); } fn on_go(g) { g.ask(b, "naming", red | blue, [4, 5]); }
        fn naming(g, among, numbers) { g.offer("name", among - red); }
        fn on_name(g, chosen, among, numbers) { g.sum = among.count + numbers.sum; }"#;
    let mut game = start(&load(yaml, script), 0);
    play(&mut game, "go; name blue");
    assert_eq!((game.position().vars[0], game.runner.bail_outs), (11, 0));
}

#[test]
fn the_same_position_is_equal_in_whatever_order_its_pieces_came() {
    let yaml = "seats: [a]\nidentity: true\nkinds: [wolf]\nzones: { field: { slots: 3, seen_by: all } }\nactions: { put: { args: [cell] } }";
    let rules = load(yaml, r#"fn moves(g) { g.offer("put", g.field.empty); } fn on_put(g, cell) { cell.put(wolf); }"#);
    let [one, other] = ["put 1; put 2", "put 2; put 1"].map(|moves| {
        let mut game = start(&rules, 0);
        play(&mut game, moves);
        game
    });
    assert_eq!(one.position(), other.position());
}

#[test]
fn options_can_be_worked_with() {
    let yaml = "seats: [a, b, c]\noptions: { size: 4 }\nvars: { sum: 2 * ($players + $size) - 1 }\nactions: { go: {} }";
    assert_eq!(start(&load(yaml, r#"fn moves(g) { g.offer("go"); } fn on_go(g) {}"#), 0).position().vars[0], 13);
}
