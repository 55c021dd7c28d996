//! Past each limit there is a clear refusal, and a script reaches nothing outside the game.

use crate::support::{folder, rulebox_in};

const YAML: &str = "seats: [a, b]\nactions: { go: { args: [optional number, optional cell] } }\n";
const BOARD: &str = "kinds: [pawn]\nzones: { board: { grid: 26, per_seat: true, seen_by: all } }\n";

fn script(handler: &str, rest: &str) -> String {
    format!("fn moves(g) {{ g.offer(\"go\"); }}\nfn on_go(g, n, cell) {{ {handler} }}\n{rest}")
}

/// Plays one move of a game whose files are these, and expects the refusal to say `cause`.
#[track_caller]
fn refused(files: &[(&str, &str)], cause: &str) {
    let plain = script("", "");
    let usual = [("game.yaml", YAML), ("rules.rhai", &plain), ("one.record", "[Game \".\"]\ngo\n")];
    let folder = folder(&[&usual[..], files].concat());
    let message = rulebox_in(folder.path(), &["replay", "one.record", "--json"], "").refused();
    assert!(message.contains(cause) && message.len() < 20_000, "{cause}: {message}");
}

#[track_caller]
fn yaml_refused(extra: &str, cause: &str) {
    refused(&[("game.yaml", &format!("{YAML}{extra}"))], cause);
}

#[track_caller]
fn script_refused(handler: &str, rest: &str, cause: &str) {
    refused(&[("game.yaml", &format!("{YAML}{BOARD}")), ("rules.rhai", &script(handler, rest))], cause);
}

fn many(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn yaml_is_bounded() {
    yaml_refused(&"# padding\n".repeat(110_000), "limit of 1 MB");
    yaml_refused(&format!("about: {}", "[".repeat(500_000)), "limit of 32 levels");
    yaml_refused(&format!("about: {}", "[ \"]\", ".repeat(100_000)), "limit of 32 levels");
    yaml_refused(&many(100, |depth| format!("{}k:\n", " ".repeat(depth))), "limit of 32 levels");
    yaml_refused(&format!("about:\n{}x", "- ".repeat(300_000)), "limit of 32 levels");
    let doubling = many(40, |n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1));
    yaml_refused(&format!("a0: &a0 [x, x]\n{doubling}"), "aliases written out");
    yaml_refused(&format!("a: &a {}\nb: [{}]", "x".repeat(500_000), "*a, ".repeat(50_000)), "aliases written out");
    yaml_refused("about: &self [*self]", "limit of 32 levels");
}

#[test]
fn components_are_bounded() {
    yaml_refused("zones: { board: { grid: 27, seen_by: all } }", "from 1 to 26");
    yaml_refused(
        &format!("zones:\n{}", many(7, |n| format!("  z{n}: {{ grid: 26, seen_by: all }}\n"))),
        "limit of 4096",
    );
    yaml_refused(
        "kinds: [a1, a2]\nzones: { bag: { seen_by: all, start: { a1: 60000, a2: 60000 } } }",
        "limit of 100000",
    );
    yaml_refused("kinds: { card: { each: { x: 1..500, y: 1..500, z: 1..500 } } }", "limit of 4096");
    yaml_refused(&format!("kinds: [{}]", many(100_000, |n| format!("k{n}, "))), "limit of 4096");
    yaml_refused(&format!("vars:\n{}", many(50_000, |n| format!("  v{n}: 0\n"))), "limit of 200");
    yaml_refused("dice: { die: 99999999999 }", "from 1 to 4096");
    refused(&[("game.yaml", &format!("seats: [{}]", many(100_000, |n| format!("s{n}, "))))], "limit of 16");
}

#[test]
fn a_large_file_full_of_faults_gets_only_its_first_few() {
    let lots = many(40, |n| format!("  l{n}: [{}]\n", "x, ".repeat(4000)));
    let yaml = format!("{YAML}lots:\n{lots}zones:\n{}", many(100, |n| format!("  z{n}: {{}}\n")));
    let message = rulebox_in(folder(&[("game.yaml", &yaml)]).path(), &["check", "."], "").refused();
    assert!((1..12).contains(&message.matches("does not say who sees it").count()), "{message}");
}

#[test]
fn extends_is_bounded_and_has_no_circles() {
    let chain: Vec<_> = (0..70).map(|n| (format!("v{n}.yaml"), format!("extends: v{}", n + 1))).collect();
    let mut files: Vec<(&str, &str)> = chain.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    files.push(("game.yaml", "extends: v0"));
    refused(&files, "limit of 64");
    refused(&[("game.yaml", "extends: other"), ("other.yaml", "extends: .")], "go in a circle");
}

#[test]
fn scripts_are_bounded_in_time() {
    for endless in [
        "loop {}",
        "let n = 0; while true { n += 1; }",
        "[1].map(|x| { loop {} });",
        "let list = []; list.pad(4000, 0); list.map(|x| { let list = []; list.pad(4000, 0); list.map(|y| y).len });",
        "let list = []; for n in 0..4000 { list.push(n * 7919 % 4001); } loop { let copy = list; copy.sort(); }",
        "[2, 1].sort(|x, y| { loop {} });",
        "loop { a.board.cells.groups(); }",
        "g.then(\"again\");",
    ] {
        script_refused(endless, "fn again(g) { g.then(\"again\"); }", "limit of 1000000 steps");
    }
    script_refused("", "const N = { loop {} };", "limit of 1000000 steps");
}

#[test]
fn scripts_are_bounded_in_depth_and_memory() {
    script_refused("deeper(0);", "fn deeper(n) { deeper(n + 1) }", "limit of 32");
    let nested = format!("{}deeper(n){}", "1 + (".repeat(20), ")".repeat(20));
    script_refused("deeper(0);", &format!("fn deeper(n) {{ {nested} }}"), "limit of 32");
    script_refused(&"(".repeat(50_000), "", "limit of 96");
    script_refused(&format!("1{};", " + 1".repeat(10_000)), "", "limit of 96");
    script_refused(&format!("g.me{};", ".next".repeat(10_000)), "", "limit of 96");
    script_refused("let text = \"x\"; loop { text += text; }", "", "past the limit");
    script_refused("let list = [1]; loop { list += list; }", "", "past the limit");
    script_refused("let list = [1]; loop { list = [list, list]; }", "", "past the limit");
    script_refused("let list = []; list.pad(1000000000, 0);", "", "past the limit");
    script_refused("loop { g.ask(g.seats, \"moves\"); }", "", "limit of 1000 steps are pending");
    script_refused("", &"\n".repeat(70_000), "60000 lines");
}

#[test]
fn offers_are_bounded() {
    let offering = |offer: &str, cause| {
        let script = script("", "").replace("g.offer(\"go\")", offer);
        refused(&[("game.yaml", &format!("{YAML}{BOARD}")), ("rules.rhai", &script)], cause);
    };
    offering("g.offer(\"go\", 0..1000000000)", "limit of 10000");
    offering("g.offer(\"go\", 0..5000, a.board.cells)", "limit of 100000");
}

#[test]
fn records_are_bounded() {
    refused(&[("one.record", &format!("[Game \".\"]\ngo {}", "x".repeat(20_000)))], "limit of 10000 bytes");
    refused(&[("one.record", &format!("[Game \".\"]\n{}", "#\n".repeat(17 << 20)))], "limit of 32 MB");
    refused(&[("one.record", &format!("[Game \".\"]\n{}", "go\n".repeat(100_001)))], "limit of 100000 moves");
}

#[test]
fn scripts_reach_nothing_outside() {
    for (line, cause) in [
        ("import \"other\" as other;", "import"),
        ("eval(\"1\");", "eval"),
        ("sleep(10);", "sleep"),
        ("exit();", "exit"),
        ("timestamp();", "timestamp"),
        ("open_file(\"game.yaml\");", "open_file"),
        ("Fn(\"eval\").call(\"1\");", "Fn"),
        ("try { a.board.draw(b.board); } catch {}", "try"),
    ] {
        script_refused(line, "", &format!("`{cause}`"));
    }
    yaml_refused("script: one.record", "there is no script");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let yaml = format!("{YAML}title: \"T\\e[2J\\a\"\nkinds: {{ pawn: {{ symbol: \"\\e\", help: \"\\x9b\" }} }}\n");
    let script = script(
        "g.say(\"\\x1b[2J\"); g.say(`${g.me}` + \"\\x07\"); print(\"\\x1b\"); if n == 1 { throw \"\\x1b\"; }",
        "",
    );
    let script = script.replace("g.offer(\"go\");", "g.offer(\"go\"); g.offer(\"go\", 1); g.prompt(\"\\x1b]0;\");");
    let record = "[Game \".\"]\n[Event \"\x1b[2J\"]\ngo # \x07\ngo 1\n[Game \"\x1b[2J\"]\n";
    let folder = folder(&[("game.yaml", &yaml), ("rules.rhai", &script), ("one.record", record)]);
    for args in [&["replay", "one.record"][..], &["show", "."], &["play", "."], &["play", "\x1b[2J"]] {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rulebox"));
        // With colour forced, nothing is stripped on the way out: all that may remain is the engine's own colours.
        command.current_dir(folder.path()).args(args).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        let output = command.write_stdin("help\ngo\n\x1b[2J\n").output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_colour = |rest: &str| {
            rest.strip_prefix('[')
                .is_some_and(|it| it.trim_start_matches(|c| "0123456789;".contains(c)).starts_with('m'))
        };
        assert!(shown.contains('\u{fffd}') && shown.split('\x1b').skip(1).all(is_colour), "{args:?}: {shown:?}");
        assert!(!shown.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\x1b')), "{args:?}: {shown:?}");
    }
}
