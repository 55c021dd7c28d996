//! Boards of every shape, and the words for moving on them.

use crate::support::{folder, typed};

const GAME: &str = "seats: [white, black]\nkinds: [a, b, c]\nactions: { stop: {} }\nzones:\n";
const SCRIPT: &str = r#"
    fn moves(g) { g.offer("stop"); }
    fn on_stop(g) { g.win(g.me, "stopped"); }
    fn at(g, name) { g.board.cell(name) }
    fn all(zone, names) { let found = no_cells; for name in names { found |= zone.cell(name); } found }
    fn these(g, names) { all(g.board, names) }
"#;

/// Each claim is a script expression that must be true at setup, compiled and on rhai.
#[track_caller]
fn holds(zones: &str, claims: &[&str]) {
    let tests: String = claims
        .iter()
        .enumerate()
        .map(|(at, it)| format!("if !({it}) {{ g.wrong.put(a); g.say(\"claim {at}\"); }}\n"))
        .collect();
    let ending = r#"if g.wrong.is_empty { g.win(white, "all hold"); } else { g.win(black, "some fail"); }"#;
    let script = SCRIPT.replace(r#"g.win(g.me, "stopped");"#, &format!("{tests}{ending}"));
    let yaml = format!("{GAME}  wrong: {{ seen_by: all }}\n{zones}");
    let home = folder(&[("it.yaml", &yaml), ("it.rhai", &script)]);
    let played = crate::support::rulebox_in(home.path(), &["play", "it.yaml"], "stop\n").ok();
    assert!(played.contains("all hold") && !played.contains("claim"), "{played}");
    assert!(typed(&home, "playtest it.yaml --games 2").ok().contains("all hold"));
}

#[track_caller]
fn is_refused(zones: &str, line: usize, message: &str) {
    let home = folder(&[("it.yaml", &format!("{GAME}{zones}")), ("it.rhai", SCRIPT)]);
    let run = typed(&home, "check it.yaml");
    let told = run.out + run.err.as_str();
    assert!(run.status == 1 && told.contains(message) && told.contains(&format!("it.yaml:{}:", line + 4)), "{told}");
}

#[test]
fn a_two_way_link_goes_on_and_does_not_bounce() {
    holds(
        "  board: { cells: [farm, mill, inn, port], seen_by: all, links: { road: [farm, mill, inn, port] }, two_way: [road] }",
        &[
            r#"at(g, "farm").step(road, 3) == at(g, "port") && at(g, "port").step(road, 3) == at(g, "farm")"#,
            r#"at(g, "farm").step(road, 4) == none"#,
            r#"at(g, "mill").step(road) == at(g, "inn") && at(g, "mill").step(road.opposite) == at(g, "farm")"#,
            r#"these(g, ["mill"]).step(road) == these(g, ["farm", "inn"])"#,
            r#"at(g, "farm").line(road, 3) == these(g, ["farm", "mill", "inn"])"#,
            r#"at(g, "mill").ray(road, g.board.cells) == these(g, ["farm", "inn", "port"])"#,
        ],
    );
}

#[test]
fn lines_run_along_links_and_end_with_their_paths() {
    holds(
        "  board: { cells: [1..7], seen_by: all, links: { way: [[1..4], [4, 5, 6], [2, 7]] } }",
        &[
            "these(g, [1, 2, 3]).has_line(3) && !these(g, [3, 4, 5]).has_line(3) && !these(g, [1, 2, 7]).has_line(3)",
            "these(g, [1, 3, 4, 5, 6]).in_line(3) == these(g, [4, 5, 6])",
            "g.board.cells.line_starts(way, 3) == these(g, [1, 2, 4])",
            "at(g, 4).between(at(g, 1)) == these(g, [2, 3]) && at(g, 3).between(at(g, 5)).is_empty",
            "at(g, 4).flanking(these(g, [2, 3, 5])) == these(g, [1, 6])",
            "at(g, 1).flanked(these(g, [2, 3]), at(g, 4)) == these(g, [2, 3])",
        ],
    );
    holds(
        "  board: { cells: [1..4], seen_by: all, links: { ring: [1..4, 1] }, two_way: [ring] }",
        &["g.board.cells.has_line(4) && !g.board.cells.has_line(5)", "at(g, 3).step(ring, 6) == at(g, 1)"],
    );
}

#[test]
fn a_link_makes_no_line_on_a_grid() {
    holds(
        "  board: { grid: 4, seen_by: all, links: { tunnel: [a1, d2, b4] } }",
        &[r#"!these(g, ["a1", "d2", "b4"]).has_line(3)"#],
    );
}

#[test]
fn check_warns_of_a_step_at_a_fork() {
    let yaml = format!("{GAME}  board: {{ cells: [1..3], seen_by: all, links: {{ road: {{ 1: [2, 3] }} }} }}");
    let script = SCRIPT.replace("g.win(", "at(g, 1).step(road).put(a); g.win(");
    let run = typed(folder(&[("it.yaml", &yaml), ("it.rhai", &script)]), "check it.yaml --games 2");
    assert!((run.out + run.err.as_str()).contains("the link `road` forks at 1"));
}

#[test]
fn a_grid_can_be_cut_to_shape() {
    let cross = [
        "g.board.cells.count == 5 && g.board.cell(1, 1) == none && g.board.row(1).count == 1",
        r#"at(g, "b2").neighbours().count == 4 && at(g, "b1").step(right) == none && at(g, "b3").column.count == 3"#,
        "g.board.occupied.count == 4",
    ];
    holds("  board: { grid: 3, seen_by: all, holes: [a1, c1..c1, [1, -1], c3], start: { a: a1..c2 } }", &cross);
    holds("  board: { grid: 3, seen_by: all, outline: [. x ., x x x, . x .], start: { a: a1..c2 } }", &cross);
    holds(
        "  board: { hexagon: 3, seen_by: all }",
        &[r#"g.board.cells.count == 19 && at(g, "c3").reach(no_cells, 2) == g.board.cells"#],
    );
}

#[test]
fn named_cells_have_coordinates_and_regions() {
    holds(
        "  board:\n    cells: { port: [1, 1], mine: [4, 1], peak: [4, 3] }\n    seen_by: all\n    start: { a: coast }\n    \
         regions: { coast: [port, mine], camp: { black: peak } }",
        &[
            r#"at(g, "peak").file == 4 && g.board.cell(4, -1) == at(g, "peak") && g.board.row(1) == g.coast"#,
            r#"white.camp.is_empty && black.camp == these(g, ["peak"]) && g.board.regions.count == 3"#,
            "g.board.occupied == g.coast",
        ],
    );
}

#[test]
fn hexagons_share_their_edges_and_corners() {
    holds(
        "  board: { hexagon: 3, seen_by: all }\n  roads: { edges_of: board, seen_by: all }\n  towns: { corners_of: board, seen_by: all }",
        &[
            "g.roads.cells.count == 72 && g.towns.cells.count == 54",
            r#"at(g, "c3").touching(g.towns).count == 6 && at(g, "c3").touching(g.towns).touching(g.board).count == 7"#,
            r#"at(g, "c3").step(up, g.towns) == g.towns.cell("c3n") && g.towns.cell("c3n").neighbours().count == 3"#,
            r#"at(g, "c3").step(right, g.roads) == g.roads.cell("c3-d3") && g.roads.cell("c3-d3").neighbours().count == 4"#,
            r#"g.roads.cell("c3-d3").reach(at(g, "c3").step(up_right, g.towns), 1).count == 3"#,
        ],
    );
}

#[test]
fn walls_block_the_way() {
    holds(
        "  board: { grid: 3, seen_by: all }\n  walls: { edges_of: board, seen_by: all, start: { a: [a1-a2, b1-b2] } }",
        &[
            r#"at(g, "a1").distance(at(g, "a2"), g.walls.occupied) == 5"#,
            r#"at(g, "a1").distance(at(g, "a2"), g.walls.occupied | at(g, "c2")) == none"#,
            r#"at(g, "a1").reach(g.walls.occupied, 2) == g.board.row(1)"#,
            r#"at(g, "a1").step(up, g.walls.occupied) == none && at(g, "c1").step(up, g.walls.occupied) == at(g, "c2")"#,
        ],
    );
}

#[test]
fn patterns_are_seen_from_each_seats_side() {
    holds(
        "  board:\n    grid: 9\n    seen_by: all\n    \
         start: { white: { a: e5, b: a1, c: i1 }, black: { a: e7, b: a2, c: [i3, i6] } }\n    patterns:\n      \
         a: [{ leap: [1, 2], symmetry: mirror }, { step: left }]\n      b: { leap: [1, 2], via: [0, 1] }\n      \
         c: { slide: up, over: 1 }",
        &[
            r#"at(g, "e5").attacks() == these(g, ["d7", "f7", "d5"]) && at(g, "e7").attacks() == these(g, ["d5", "f5", "f7"])"#,
            r#"at(g, "a1").attacks() == these(g, ["c2"]) && at(g, "i1").attacks() == these(g, ["i4", "i5", "i6"])"#,
            r#"at(g, "d5").attackers(g.seats) == these(g, ["e5", "e7"]) && at(g, "b3").attackers(white).is_empty"#,
            r#"at(g, "a9").attacks_as(a, black) == these(g, ["b7", "b9"])"#,
            r#"black.facing(up_left) == down_right && g.board.row(2, black) == g.board.row(8) && at(g, "a7").rank_for(black) == 3"#,
            r#"at(g, "a1").rays(orthogonals, g.board.empty).count == 9"#,
        ],
    );
    holds(
        "  board: { hexagon: 4, seen_by: all, patterns: { a: { leap: [1, 2] }, b: { slide: directions, range: 2 } } }",
        &[r#"at(g, "d4").attacks_as(a, white).count == 12 && at(g, "d4").attacks_as(b, black).count == 12"#],
    );
}

#[test]
fn groups_have_liberties() {
    holds(
        "  board: { grid: 9, seen_by: all, start: { white: { a: [a1, b1, i9] }, black: { a: [a2, b2, c1, h9] } } }",
        &[
            r#"g.board.cells.surrounded() == these(g, ["a1", "b1"]) && at(g, "a1").surrounded().count == 2"#,
            r#"at(g, "a2").liberties() == these(g, ["a3", "b3", "c2"]) && at(g, "e5").liberties().is_empty"#,
        ],
    );
}

#[test]
fn a_stack_has_a_height_a_top_and_owners() {
    holds(
        "  board: { slots: 3, many: true, seen_by: all, start: { white: { a: { 1: 2, 2: 1 } }, black: { b: { 1: 1 } } } }",
        &[
            "at(g, 1).owners == g.seats && at(g, 1).stack[2] == b && g.board.cells.pieces_of(white) == 3",
            "g.board.topped_by(white) == these(g, [2]) && g.board.stacked(2) == these(g, [1])",
        ],
    );
}

#[test]
fn a_board_that_cannot_be_built_is_refused_at_its_line() {
    for (keys, message) in [
        ("cells: [x, y]\n    links: { road: [x, z] }", "there is no cell `z`"),
        ("cells: [x, y]\n    links: { road: [[x, y], y] }", "stands alone among paths"),
        ("many: true\n    cells: { x: [1, 2], y: [1, 2] }", "`x` and `y` lie on one spot"),
        ("many: true\n    cells: { x: [1] }", "needs two coordinates"),
        ("grid: 3\n    holes: [d1]", "the hole `d1` is not on the board"),
        ("grid: 3\n    holes: a1..c3", "leaves the board no cell"),
        ("slots: 3\n    holes: [1]", "only a grid"),
        ("grid: 2\n    outline: [x x, x]", "the grid has 2 files, and this row 1"),
        ("hexagon: 2\n    start: { a: a1 }", "has a gap there"),
        ("grid: 3\n    regions: { home: a1..d1 }", "there is no cell `d1`"),
        ("grid: 3\n    regions: { home: { whit: a1 } }", "there is no seat `whit`"),
        ("grid: 3\n    draw: { colours: { home: red } }", "has no region `home`"),
        ("many: true\n    edges_of: map", "there is no shared grid `map`"),
        ("grid: 3\n    patterns: { a: { leap: [0, 0] } }", "leads to no other cell"),
        ("hex: 3\n    patterns: { a: { step: up } }", "no direction `up`"),
        ("grid: 3\n    patterns: { d: { step: up } }", "there is no kind `d`"),
    ] {
        is_refused(&format!("  board:\n    seen_by: all\n    {keys}"), 4, message);
    }
}

#[test]
fn scores_can_count_half_points() {
    let home = crate::support::folder(&[
        ("v.yaml", "seats: [a, b]\nscores: halves\nactions: { go: {} }"),
        (
            "v.rhai",
            r#"fn moves(g) { g.offer("go"); } fn on_go(g) { g.highest_wins("done"); }
            fn score(g, seat) { if seat == a { 14 } else { -1 } }"#,
        ),
    ]);
    let replay = |flags: &[&str]| {
        crate::support::rulebox_in(home.path(), &[&["replay", "-"], flags].concat(), "[Game v]\ngo").ok()
    };
    assert!(replay(&[]).contains("Scores: a 7, b -0.5."));
    assert!(replay(&["--json"]).contains(r#""scores":{"a":7,"b":-0.5}"#));
    let study = crate::support::json_of(home.path(), "playtest v --bots random --games 4");
    assert_eq!(study["scores"]["b"]["mean"], -0.5);
}
