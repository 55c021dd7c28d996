//! What every command has in common: help, exit status, and a quiet end to a closed pipe.

use std::process::{Command, Stdio};

use crate::support::{files, folder, json_lines, json_of, root, rulebox, snapshot, typed};

#[test]
fn every_command_has_help_with_examples() {
    let help = rulebox(&["--help"]).ok();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() >= 15, "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = rulebox(&[command, "--help"]).ok();
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("rulebox {command}"))),
            "{help}"
        );
    }
    assert_eq!(rulebox(&["--version"]).ok().trim(), concat!("rulebox ", env!("CARGO_PKG_VERSION")));
    assert!(rulebox(&["completions", "bash"]).ok().contains("playtest"));
}

#[test]
fn refused_input_is_status_1_and_a_wrong_command_line_is_2() {
    for args in [
        &["play", "no-such-game"][..],
        &["play", "hex", "--set", "size=40"],
        &["play", "hex", "--set", "colour=red"],
        &["play", "hex", "--players", "3"],
        &["play", "hex", "--as", "green"],
        &["play", "hex", "--bot", "green=random"],
        &["replay", "no-such.record"],
    ] {
        let run = rulebox(args);
        assert!(run.out.is_empty() && run.refused().starts_with("error: "), "{args:?}");
    }
    for args in
        [&["fly"][..], &["perft", "hex"], &["play", "hex", "--set", "size"], &["bench", "hex", "--seconds", "nan"]]
    {
        assert_eq!(rulebox(args).status, 2, "{args:?}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let record = "tests/data/conformance/hex/03.record";
    for args in [
        &["list"][..],
        &["--help"],
        &["completions", "zsh"],
        &["show", "hearts"],
        &["replay", record],
        &["replay", record, "--json"],
        &["perft", "hex", "1"],
        &["playtest", "pig", "--games", "5"],
        &["play", "hex", "--bot", "black=random", "--bot", "white=random", "--seed", "1"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulebox"));
        let output = command.current_dir(root()).args(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args:?}: {output:?}");
    }
}

#[test]
fn the_list_has_every_folder_of_rulesets() {
    let list = rulebox(&["list"]).ok();
    assert_eq!(list.lines().count(), 1 + files("rulesets", "").len());
    snapshot("commands", "list", &list);
}

#[test]
fn bench_plays_whole_games() {
    let rates = &json_lines(&rulebox(&["bench", "hex", "--set", "size=2", "--seconds", "0.01", "--json"]).ok())[0];
    let moves_a_game = rates["moves_per_s"].as_f64().unwrap() / rates["playouts_per_s"].as_f64().unwrap();
    assert!((3.0..=4.0).contains(&moves_a_game), "{rates}");
}

#[test]
fn the_profile_names_the_loop_that_takes_the_time_and_what_to_write_instead() {
    let profile = &json_of(root(), "bench benchmarks/plain/five --seconds 0.2 --profile")["profile"];
    assert_eq!(profile["functions"].as_object().unwrap().keys().next().unwrap(), "moves", "{profile}");
    assert!(
        profile["advice"][0]["line"] == 4 && profile["advice"][0]["advice"].as_str().unwrap().contains("whole set")
    );
}

#[test]
fn the_profile_says_what_keeps_a_function_on_rhai() {
    let script = "fn moves(g) {\n    let ways = #{ up: 1 };\n    g.offer(\"go\");\n}\nfn on_go(g) { g.tie(\"done\"); }";
    let home = folder(&[("game.yaml", "format: 1\nseats: [a]\nactions: { go: {} }"), ("rules.rhai", script)]);
    let text = typed(&home, "bench . --seconds 0.2 --profile").ok();
    assert!(text.contains("- rules.rhai:2, ") && text.contains("`moves` runs on rhai"), "{text}");
}
