//! Compiled code against rhai, on scripts that nobody wrote.

use proptest::prelude::*;

use super::try_load;
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Game, Rules, Runner};
use crate::state::Rng;

/// A grammar: `<sort>` stands for one of that sort's lines. Those with no `<` end the descent.
#[rustfmt::skip]
const GRAMMAR: &[(&str, &[&str])] = &[
    ("number", &[
        "0", "1", "3", "-2", "n", "m", "g.total", "g.me.purse", "9223372036854775807", "(<number> + <number>)",
        "(<number> - <number>)", "(<number> * <number>)", "(<number> / <number>)", "(<number> % <number>)", "(-(<number>))",
        "min(<number>, <number>)", "max(n, <number>)", "abs(<number>)", "<cells>.count", "<kind>.worth", "<zone>.count",
        "<zone>.worth", "<list>.len", "<list>.sum", "<list>[<number>]", "(<maybe>?.worth ?? <number>)", "twice(<number>)",
        "first_over(<list>, <number>)", "(if <boolean> { <number> } else { <number> })", "<cell>.file", "<impure>",
        "(<number> & <number>)", "(<number> | <number>)", "(<number> ^ <number>)", "(<number> ** <number>)", 
        "(<number> >> <number>)", "<list>.count(<number>)", "(switch <number> { 0 | 1 => <number>, 2..5 => n, _ => <number> })",
        "halvings(<number>)", "price(<kind>)", "lead(g, <seat>)", "<zone>.count(<kind>)", "(lead(g, g.me) * lead(g, g.me))",
        "(<number> + <number> + <number>)", "late(g, <kind>, <number>)", "g.board.cell(here.file + 1, 1).rank", "<cells>.total(\"worth\")", "(<zone>.max_of(\"worth\") ?? <number>)",
    ]),
    ("impure", &["g.die.roll()", "g.die.roll_for(<seat>)", "bump(g)", "({ n += 1; n })", "g.bag.draw(<seat>.hand).worth", "({ m = <number>; 2; })"]),
    ("boolean", &[
        "true", "false", "flag", "(<number> == <number>)", "(<number> != <number>)", "(<number> > <number>)",
        "(<boolean> && <boolean>)", "(<boolean> || <boolean> || <boolean>)", "(!<boolean>)", "(<cell> in <cells>)",
        "(<number> in <list>)", "(<number> in 0..3)", "(<maybe> == <kind>)", "(<maybe> != none)", "(<maybe> !in g.kinds.big)",
        "(<cells> == <cells>)", "<cells>.has_line(2)", "<cell>.occupied", "(<seat> == <seat>)", "(g.mood == \"wild\")",
    ]),
    ("asks", &[
        "here.occupied", "here.is_empty", "(here.owner == <seat>)", "(<seat> != here.owner)", "(here.owner != none)", "(here.kind == <kind>)",
        "(here.kind != <maybe>)", "(here.kind != none)", "(here in <cells>)", "!<asks>", "(<asks> && <asks>)", "(<asks> || <boolean>)",
    ]),
    ("seat", &["a", "b", "g.me", "g.turn", "<seat>.next", "<seat>.onward(<number>)", "(<cell>.owner ?? <seat>)"]),
    ("kind", &["pawn", "king", "card", "card", "(<maybe> ?? <kind>)", "(if <boolean> { pawn } else { <kind> })"]),
    ("maybe", &["best", "g.last", "<cell>.kind", "<zone>.kinds.first", "<cells>.kinds.last", "(if <boolean> { <kind> })"]),
    ("zone", &["g.bag", "g.board", "g.me.hand", "<seat>.hand"]),
    ("cell", &["here", "g.board.cell(\"b2\")", "(<cells>.first ?? here)", "(<cell>.step(up) ?? <cell>)", "<cells>.last"]),
    ("cells", &[
        "area", "g.board.cells", "g.board.empty", "g.marks", "g.board.of(<seat>)", "g.board.of(<kind>)", "(<cells> | <cells>)",
        "(<cells> & <cells>)", "(<cells> - <cell>)", "<cells>.neighbours()", "<cell>.row", "<cells>.step(down_left)",
        "<cell>.group(<cells>)", "(g.board.cells & g.board.empty)", "(no_cells | <cells>)", "(<seat>.camp.cells & g.me.camp.empty).neighbours()", "([<cell>, <cell>] | <cells>)",
    ]),
    ("list", &["items", "[2, 1]", "g.trail", "[<number>, <number>]", "(<list> + <list>)", "<cells>.files", "<list>.sorted", "<list>.without(<number>)"]),
    ("piece", &["here.piece", "g.champion", "<pieces>.first", "<pieces>.last", "(<piece>?.host ?? <piece>)"]),
    ("pieces", &[
        "g.in_play", "g.board.in_play", "<cells>.in_play", "<pieces>.of(<seat>)", "<pieces>.of(<kind>)", "(<pieces> - <pieces>)",
        "<pieces>.attached", "<pieces>.neighbours()", "<pieces>.where(\"wounds\")", "<pieces>.highest(\"might\")",
        "<seat>.camp.in_play", "g.me.next.camp.in_play", "<pieces>.where(\"might\")",
    ]),
    ("play", &[
        "g.end_turn();", "g.champion = <piece>;", "for it in <pieces> { it.wounds += <number> % 9; }", "<piece>?.send(<zone>);",
        "<pieces>.send(<seat>.hand);", "for it in <pieces> & g.board.in_play { it.attach(<kind>); }", "g.board.create(<kind>);",
        "g.raise(\"bell\", <pieces>, <cells>);", "g.total = <pieces>.total(\"might\");", "g.then(\"heal\", <pieces>);",
        "<seat>.camp.create(<kind>);", "for it in <pieces> { g.total += it.controller?.number ?? 7; }",
        "for it in <pieces> { g.total += it.kind.worth + it.neighbours().worth + (<pieces> - it).worth + it.attached.count; }",
        "g.champion = g.fate.pick(<pieces> & g.board.in_play);", "<statement>",
    ]),
    ("statement", &[
        "n += 1;", "flag = !flag;", "n = <number>;", "m -= <number>;", "flag = <boolean>;", "best = <maybe>;", "area = <cells>;",
        "area |= <cell>;", "items.push(<number>);", "items += <number>;", "items[<number>] += <number>;", "let n = <number>;",
        "if <boolean> { <statement> } else { <statement> <statement> }", "if <boolean> { return; }", "<effect>", "<effect>",
        "for (here, m) in <cells> { <statement> <jump> <statement> }", "for n in <list> { <jump> <statement> }",
        "for here in g.board.cells { if <asks> { <statement> } }", "for here in g.board.cells { if <asks> { continue; } n += here.file; }",
        "for card in <zone>.kinds { if card.big { <statement> } <jump> <statement> }",
        "{ let once = <number>; <statement> if <boolean> { n = once; } }", "{ let once = <cells>; <statement> area = once; }",
        "for m in 0..=(<number> % 4) { <statement> <jump> }", "let left = 3; while left > 0 && <boolean> { left -= 1; <jump> <statement> }",
    ]),
    ("offer", &[
        "g.offer(\"go\", <cells>)", "g.offer(\"go\", <cell>)", "g.offer(\"wait\")", "g.offer(\"set\", <maybe>, <cells>)",
        "g.offer(\"set\", <zone>.kinds, <cells>).except(<kind>, \"no\")", "g.offer(\"set\", g.kinds, <cell>, <number>)",
        "g.offer(\"set\", <kind>, <cell>, none).only(<zone>.kinds, \"no\")", "setting(g, <kind>).only([<cell>, <cell>], \"no\")",
        "g.offer(\"set\", g.kinds, <cells>).only(<cells>, \"no\").except(<cell>, `${<number>}`)", "g.offer(\"bet\", <list>)",
        "<offer>.only(<boolean>, \"no\")", "<offer>.except(<boolean>, `${<cells>}`).only(<boolean>, \"no\")", "setting(g, pawn)",
        "playing(g, <kind>, <cells>)", "(if <boolean> { <offer> } else { <offer> })", "g.offer(\"mark\", <kind>, <cells> & here.column)",
        "g.offer(\"mark\", <kind>, here.column).choosing(n % 3, \"no\").except(<cells>, \"no\").only(<zone>.kinds, \"no\")",
    ]),
    ("offering", &[
        "<offer>;", "n += <offer>.count;", "for here in <cells> { <offer>; <jump> <offering> }", "for m in 0..3 { <offering> <offer>; }",
        "for here in g.board.cells { if <asks> { <offer>; } }", "for here in g.board.cells { g.offer(\"go\", here).only(<asks>, \"no\"); }",
        "for card in g.kinds { if card.big { <offering> } <jump> playing(g, card, <cells>).only(<boolean>, \"no\"); }",
        "let it = <offer>; if <boolean> { it.only(<boolean>, \"no\"); }", "g.refuse(\"go\", <cells>, `${<number>}`);", "n += 1;",
    ]),
    ("jump", &["", "if <boolean> { break; }", "if <boolean> { continue; }"]),
    ("effect", &[
        "g.end_turn();", "g.total = <number>;", "g.total += <number>;", "g.turn.next.purse += <number>;", "g.last = <maybe>;",
        "g.marks = <cells>;", "g.trail = <list>;", "g.trail.push(<number>);", "g.mood = if <boolean> { \"wild\" } else { \"calm\" };",
        "<cells>.empty.put(<kind>, <seat>);", "<cells>.occupied.send(<seat>.hand);", "<cell>.give(<seat>);", "<seat>.hand.swap(g.bag);",
        "g.say(`${<number>} and ${<cells>}`);", "g.measure(\"m\", <number>);", "if <boolean> { g.win(<seat>, \"won\"); }",
        "g.then(\"later\", <number>, <maybe>);",
    ]),
];

/// Writes one `sort`, taking its choices from a list that proptest can shrink.
fn write(sort: &str, depth: usize, pure: bool, choices: &mut impl Iterator<Item = u16>) -> String {
    let lines = GRAMMAR.iter().find(|(name, _)| *name == sort).unwrap().1.iter();
    let allowed =
        |line: &&&str| (depth > 0 || !line.contains('<')) && !(pure && ["<impure>", "<effect>"].contains(line));
    let lines: Vec<_> = lines.filter(allowed).collect();
    let mut parts = lines[usize::from(choices.next().unwrap_or(0)) % lines.len()].split('<');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (sort, rest) = part.split_once('>').unwrap();
        format!("{text}{}{rest}", write(sort, depth - 1, pure, choices))
    })
}

/// What a ruleset needs for its pieces to be things of their own.
const THINGS: (&str, &str) = (
    "
events: [bell]
piece_state: { wounds: { start: 0 } }
lots: { fate: targets }",
    r#"
fn might(g, it) { it.kind.worth + it.attached.worth - it.wounds }
fn heal(g, them) { for it in them { it.wounds = 0; } }
fn king_bell(g, it, cells) { g.me.purse += cells.count + it.wounds; }"#,
);

fn generated(side: usize, has_things: bool, choices: &[u16]) -> (String, String) {
    let ((more_yaml, more_script), champion) =
        if has_things { (THINGS, ", champion: optional piece") } else { Default::default() };
    let yaml = format!(
        "
seats: [a, b]
kinds: {{ pawn: {{ worth: 1 }}, king: {{ worth: 5, big: true }} }}
zones:
  board: {{ grid: [{side}, 3], seen_by: all, start: {{ a: {{ pawn: [a1, b1] }}, b: {{ king: [c3] }} }} }}
  bag: {{ seen_by: nobody, start: {{ pawn: 30, king: 30 }} }}
  hand: {{ per_seat: true, seen_by: owner }}
  camp: {{ per_seat: true, seen_by: all, slots: 2 }}
vars: {{ total: 0, purse: {{ start: 1, per_seat: true }}, last: optional kind, marks: cells, trail: {{ start: [4] }}, mood: [calm, wild]{champion} }}
dice: {{ die: 6 }}
actions: {{ go: {{ args: [cell] }}, wait: {{}}, set: {{ args: [kind, cell, optional number] }}, bet: {{ args: [number] }},
  mark: {{ args: [kind, up to 2 cells] }} }}{more_yaml}"
    );
    let choices = &mut choices.iter().copied();
    let mut some = |sort, count, pure| (0..count).map(|_| write(sort, 3, pure, choices)).collect::<Vec<_>>().join("\n");
    let locals = "let card = g.last ?? king; let n = 2; let m = g.total % 5; let flag = false; let best = g.last; let area = here.row; let items = [1, 0, 2];";
    let (effects, before, offered, kept, offering) = (
        some(if has_things { "play" } else { "statement" }, 4, false),
        some("statement", 1, true),
        some("cells", 1, true),
        some("cells", 1, true),
        some("offering", 2, true),
    );
    let script = format!(
        r#"fn twice(x) {{ x += x; x }}
fn halvings(x) {{ if x % 64 < 2 {{ 0 }} else {{ 1 + halvings(x % 64 / 2) }} }}{more_script}
fn price(it) {{ if it.big {{ return it.worth + 1; }} max(0, it.worth - 2) }}
fn lead(g, seat) {{ let own = g.board.of(seat).count; own - g.board.of(seat.next).count + seat.purse % 3 }}
fn setting(g, it) {{ g.offer("set", it, g.board.empty) }}
fn playing(g, it, area) {{
    let free = area & g.board.empty;
    let cost = price(it) * g.me.purse;
    if it.big {{ g.offer("mark", it, g.board.cell("b1").column).only(free, "no") }} else {{ g.offer("set", it, free).only(cost < 1, "no") }}
}}
fn late(g, it, x) {{ let share = 9 / x; if it.big {{ it = pawn; }} if g.total > it.worth {{ share }} else {{ 0 }} }}
fn on_mark(g, it, cells) {{ g.last = it; g.total = cells.len; }}
fn on_set(g, it, cell, number) {{ g.last = it; g.total = number ?? cell.file; }}
fn on_bet(g, number) {{ g.total = number; }}
fn bump(g) {{ g.total += 1; g.end_turn(); g.total }}
fn first_over(items, bar) {{ for item in items {{ if item > bar {{ return item; }} }} bar; }}
fn later(g, n, kind) {{ g.me.purse = n; g.last = kind; }}
fn on_wait(g) {{ g.end_turn(); }}
fn on_go(g, here) {{ {locals}
{effects}
g.marks = area; g.last = best; g.measure("n", n); g.measure("m", m); g.measure("flag", if flag {{ 1 }} else {{ 0 }}); g.measure("items", items.sum); }}
fn moves(g) {{ let here = g.board.cell("a2"); g.offer("wait"); g.offer("go", here); {locals}
{offering}
{before}
g.offer("go", {offered}).only({kept}, "no"); }}"#
    );
    (yaml, script)
}

/// All that can be seen of a short random game, and how often compiled code handed a sound move to rhai.
fn trace(rules: &Rules) -> (Vec<String>, u64) {
    let failed = |error| Diagnostic::from(error).message;
    let mut game = match Game::new(rules, 1, Detail::Quiet, None) {
        Ok(game) => game,
        Err(error) => return (vec![failed(error)], 0),
    };
    let (mut rng, mut lines) = (Rng::new(1, 1), Vec::new());
    for _ in 0..6 {
        let Some(&made) = game.legal().get(rng.below(game.legal().len())) else { break };
        let error = game.play(made, None).err().map(failed);
        let measures: Vec<_> = game.measures().collect();
        lines.push(format!(
            "{error:?} {:?} {:?} {measures:?} {:?}",
            game.position(),
            game.legal(),
            game.plies().last()
        ));
    }
    let mut runner = Runner::new(rules, rng);
    let played = runner.without_rollback(|runner| runner.start().and_then(|()| runner.playout(4))).map_err(failed);
    lines.push(format!("{played:?} {:?}", runner.position()));
    (lines, game.runner.bail_outs + runner.bail_outs)
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn compiled_code_means_what_rhai_means(side in prop::sample::select(&[3, 23][..]), has_things: bool, choices in prop::collection::vec(any::<u16>(), 300)) {
        let (yaml, script) = generated(side, has_things, &choices);
        let rules = try_load(&yaml, &script).map_err(|error| TestCaseError::fail(format!("{error}\n{script}")))?;
        prop_assert!(rules.script().obstacles().is_empty(), "{:?}\n{script}", rules.script().obstacles()[0].why);
        let (lines, bail_outs) = trace(&rules);
        prop_assert!(lines == trace(&rules.interpreted()).0, "{script}");
        // A move that is handed to rhai agrees with rhai, and shows nothing. Only these signs give cause: rhai has
        // a meaning for a shift by any number, and can hold the lowest number.
        // Compiled code also gives up short of the limit on steps, which three loops come near if two are over a wide board.
        let sweeps = |line: &str| line.matches("for (here").count() + line.matches("for here").count();
        let is_long = side > 3 && script.lines().any(|line| sweeps(line) >= 2 && line.matches("for ").count() >= 3);
        let has_cause = is_long || script.contains(">>") || script.contains("9223372036854775807");
        prop_assert!(bail_outs == 0 || has_cause, "{bail_outs} bail-outs:\n{script}");
    }
}

#[test]
fn a_bail_out_is_counted() {
    let script = r#"fn moves(g) { g.offer("go"); } fn on_go(g) { g.total = 8 >> (g.total - 1); }"#;
    let rules = super::load("seats: [a]\nvars: { total: 0 }\nactions: { go: {} }", script);
    let mut game = super::start(&rules, 0);
    super::play(&mut game, "go; go");
    assert_eq!((game.runner.bail_outs, &game.position().vars[..]), (1, &[0][..]));
}

/// Whether the first position can be had, compiled and on rhai, where `moves` has this body.
fn starts(moves: &str) -> [bool; 2] {
    let yaml = "seats: [a]\nzones: { board: { grid: 8, seen_by: all } }\nactions: { go: { args: [optional cell] } }";
    let rules = super::load(yaml, &format!("fn moves(g) {{ g.offer(\"go\"); {moves} }} fn on_go(g, cell) {{}}"));
    assert!(rules.script().obstacles().is_empty());
    [rules.clone(), rules.interpreted()].map(|rules| Game::new(&rules, 0, Detail::Quiet, None).is_ok())
}

#[test]
fn offers_that_are_never_made_count_towards_the_limit() {
    let offers = |count| format!("for n in 0..{count} {{ g.offer(\"go\").only(n < 0, \"no\"); }}");
    assert_eq!((starts(&offers(9999)), starts(&offers(10_000))), ([true; 2], [false; 2]));
}

#[test]
fn a_value_that_is_kept_is_charged_each_time() {
    let sum = "g.board.empty.groups().count + g.board.cells.pieces + g.board.empty.pieces + g.board.empty.list.count";
    let floods = |count| format!("let n = 0; for _pass in 0..{count} {{ n += {sum}; }}");
    assert_eq!((starts(&floods(100)), starts(&floods(4500))), ([true; 2], [false; 2]));
}

#[test]
fn a_reason_that_fails_does_so_though_nobody_reads_it() {
    assert_eq!(starts(r#"g.offer("go").only(true, `${1 / g.board.count}`);"#), [false; 2]);
}

#[test]
fn cells_that_a_loop_skips_count_towards_the_limits() {
    let sweeps =
        |count, each| format!("let n = 0; for _pass in 0..{count} {{ for cell in g.board.cells {{ {each} }} }}");
    let (offer, sum) = (r#"g.offer("go", cell).only(cell.occupied, "no");"#, "if cell.occupied { n += 1; }");
    assert_eq!((starts(&sweeps(150, offer)), starts(&sweeps(160, offer))), ([true; 2], [false; 2]));
    assert_eq!((starts(&sweeps(100, sum)), starts(&sweeps(10_000, sum))), ([true; 2], [false; 2]));
}

#[test]
fn a_function_in_a_branch_that_is_not_taken_costs_a_loop_nothing() {
    let yaml = "seats: [a]\nzones: { board: { grid: 9, seen_by: all } }\nvars: { total: 0 }\nactions: { go: {} }";
    let script = r#"fn moves(g) { g.offer("go"); }
fn room(g) { g.board.empty.count + g.board.occupied.count + g.board.of(g.me).count + g.board.empty.neighbours().count }
fn on_go(g) {
    for from in g.board.cells { for to in g.board.cells { if from == to { g.total += room(g) + room(g) + room(g) + room(g); } } }
}"#;
    let mut game = super::start(&super::load(yaml, script), 0);
    super::play(&mut game, "go");
    assert_eq!((game.runner.bail_outs, &game.position().vars[..]), (0, &[81 * 8 * 81][..]));
}
