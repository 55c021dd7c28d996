//! `rulebox play` through pipes, as text and as JSON.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Run, folder, json_lines, root, rulebox_in, snapshot};

pub fn play_in(folder: &Path, args: &str, input: &str) -> Run {
    rulebox_in(folder, &["play"].into_iter().chain(args.split(' ')).collect::<Vec<_>>(), input)
}

fn play(args: &str, input: &str) -> Run {
    play_in(root(), args, input)
}

pub fn positions(args: &str, input: &str) -> Vec<Value> {
    json_lines(&play(&format!("{args} --json"), input).ok())
}

pub fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// A game whose only move has the name of a command.
pub fn counting_game(most: usize) -> [(&'static str, String); 2] {
    let yaml = "title: Counting\nseats: [a, b]\nvars: { total: 0 }\nactions: { save: { args: [number] } }\n";
    let script = format!(
        "fn moves(g) {{ for n in 1..=3 {{ g.offer(\"save\", n).only(n <= {most}, \"that is too much\"); }} }}
         fn on_save(g, n) {{ g.total += n; print(`total ${{g.total}}`); g.end_turn(); }}"
    );
    [("game.yaml", yaml.into()), ("rules.rhai", script)]
}

pub fn counting_folder() -> tempfile::TempDir {
    let [(yaml, components), (rhai, script)] = counting_game(3);
    folder(&[(yaml, &components), (rhai, &script)])
}

/// A run of `play --json` that is spoken to line by line.
pub struct Dialogue(std::process::Child, BufReader<std::process::ChildStdout>);

impl Dialogue {
    pub fn start(folder: &Path, args: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulebox"));
        command
            .current_dir(folder)
            .env("XDG_STATE_HOME", folder)
            .env("XDG_CACHE_HOME", folder)
            .args(["play", "--json"])
            .args(args.split(' '));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        let mut dialogue = Self(child, out);
        dialogue.answer();
        dialogue
    }

    pub fn answer(&mut self) -> Value {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn ask(&mut self, line: &str) -> Value {
        self.0.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        self.answer()
    }

    /// Ends the input, and gives the status.
    pub fn leave(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn transcripts() {
    let clean = "--resume tests/data/inputs/clean.record --seed 1";
    let cases = [
        (
            "dragon-crossing",
            "dragon-crossing --set size=5 --seed 1",
            "help\nDUEL Water\nduel fire\nmoves\nundo\nredo\nhistory\nresign\n",
        ),
        ("dragon-crossing-refusal", clean, "end\nplace water a4\nend\n"),
        ("dragonic", "dragonic --seed 2", "choose body1; choose body2\nflip 3\nleave\nhistory\nflip 9\ntake\nundo 2\n"),
        (
            "dragonic-aid",
            "dragonic --seed 2 --aid",
            "choose body1; choose body2\nflip 3; leave\nflip 9; leave\nhistory 4\n",
        ),
        ("against-a-bot", "tic-tac-toe --seed 1 --bot o=random", "place b2\nundo\nredo\nhelp commands\nnew\n"),
        ("referee", "pig --open --seed 1", "help edits\n! set p1.bank 98\n:eval goal - g.me.bank\n! set total 2\n\n"),
    ];
    for (name, args, input) in cases {
        let run = play(args, input);
        snapshot("transcripts", name, &format!("{}{}status {}\n", run.out, run.err, run.status));
    }
}

#[test]
fn json_is_that_of_a_replay_of_the_same_game() {
    let home = folder(&[]);
    for flags in [&["--json"][..], &["--json", "--as", "red"]] {
        let args = "dragon-crossing --seed 3 --bot blue=random --bot red=random --max-moves 40 --record a.record";
        let played = play_in(home.path(), &format!("{args} --overwrite {}", flags.join(" ")), "").ok();
        assert_eq!(played.lines().count(), 41);
        assert_eq!(played, rulebox_in(home.path(), &[&["replay", "a.record"], flags].concat(), "").ok());
    }
}

#[test]
fn a_refused_line_changes_nothing_even_if_it_starts_well() {
    let clean = positions("pig --seed 1", "roll\nroll\nhold\n");
    let mut lines = positions("pig --seed 1", "roll; roll; rol\nroll; roll\nfly\n[Game \"x\"]\nhold\n");
    assert!(lines[1]["error"].as_str().unwrap().contains("did you mean `roll`?"));
    lines.retain(|line| line.get("error").is_none());
    assert_eq!(lines, clean);
}

#[test]
fn a_json_refusal_has_the_code_of_its_cause() {
    let cases = [
        ("place b2; undo", "syntax"),
        ("undo many", "syntax"),
        (":fly", "unknown_name"),
        ("place a1", "illegal_move"),
        ("x: place b2", "out_of_turn"),
        ("! clear board", "forbidden"),
        ("eval 1 / 0", "script"),
        ("save notes.txt", "would_replace"),
        ("save no-such-folder/a", "file"),
        ("resign\nplace b2", "game_over"),
        (&"a".repeat(20_000), "limit"),
    ];
    let home = folder(&[("notes.txt", "taken")]);
    for (line, code) in cases {
        let lines = json_lines(&play_in(home.path(), "tic-tac-toe --json", &format!("place a1\n{line}\n")).ok());
        assert_eq!(lines.last().unwrap()["code"], code, "{line:.40}");
    }
}

#[test]
fn more_arguments_repeat_an_action() {
    assert_eq!(positions("connect-four", "drop 1 2; drop 3\n"), positions("connect-four", "drop 1\ndrop 2\ndrop 3\n"));
}

#[test]
fn lines_in_everyday_forms_are_the_same_moves() {
    let clean = play("tic-tac-toe --json", "place a1\nplace b2\nplace c3\n").ok();
    let utf16: Vec<u8> =
        "\u{feff}place a1\r\nplace b2\r\nplace c3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; 5] = [
        "\u{feff}place a1\r\n\r\nPLACE\u{a0}B2 \r\n\tplace,c3".as_bytes(),
        b"# caf\xe9\n1. x: place a1 # d\xe9j\xe0\n2. O: place\xa0b2.\nplace c3;\n",
        b"place a1\rplace b2\rplace c3\r",
        b"place a1\nplace b2\nplace c3\nquit\nplace a2\n",
        &utf16,
    ];
    for form in forms {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rulebox"));
        command.args(["play", "tic-tac-toe", "--json"]).write_stdin(form).assert().success().stdout(clean.clone());
    }
}

#[test]
fn an_over_long_line_is_one_refusal() {
    let lines = positions("tic-tac-toe", &format!("place {}\nplace a1\n", "a1 ".repeat(100_000)));
    assert!(lines[1]["error"].as_str().unwrap().contains("longer than the limit"));
    assert_eq!((lines.len(), &lines[2]["ply"]), (3, &json!(1)));
}

#[test]
fn a_seat_learns_nothing_from_what_is_typed_for_another() {
    let seen = |input, json| play(&format!("dragon-crossing --seed 1 --as red{json}"), input).out;
    assert_eq!(seen("duel water\nhistory\n", ""), seen("duel thunder # mine\nhistory\n", ""));
    let lines = json_lines(&seen("duel fire\nmoves\nhint\n:eval blue.hand.kinds\n! clear blue.hand\n", " --json"));
    assert_eq!(lines[1]["error"], "this is not a legal move for blue");
    assert!(lines.len() == 6 && lines[1..].iter().all(|line| line.get("error").is_some()), "{lines:?}");
}

#[test]
fn undoing_and_moving_again_gives_the_same_draw() {
    let lines = positions("dragonic --seed 5", "choose body1; choose body2\nflip 3\nundo\nflip 9\nundo\nflip 3\n");
    assert_eq!((&lines[3], &lines[2]), (&lines[7], &lines[4]));
    assert_ne!(lines[3]["last"]["chance"], lines[5]["last"]["chance"]);
}

#[test]
fn with_a_bot_every_position_is_printed_and_undo_returns_to_the_person() {
    let lines =
        positions("connect-four --bot yellow=random", "drop 1\ndrop 1; drop 1\nundo\nundo\nredo\nhint random\n");
    let plies: Vec<Option<u64>> = lines.iter().map(|line| line["ply"].as_u64()).collect();
    assert_eq!(plies, [Some(0), Some(1), Some(2), None, Some(0), None, Some(2), None]);
    assert!(lines[7]["text"].as_str().unwrap().starts_with("Try `drop "));
}

#[test]
fn the_rules_of_every_built_in_fit_the_screen() {
    for game in crate::support::files("rulesets", "") {
        let text = play(game.file_name().unwrap().to_str().unwrap(), "rules\nhelp\nhelp pieces\nmoves\n").ok();
        assert_eq!(text.lines().find(|line| line.chars().count() >= 80), None, "{game:?}");
    }
}

#[test]
fn unknown_seats_and_bots_are_refused() {
    assert!(play("pig --bot p3=random", "").refused().contains("there is no seat `p3`"));
    assert_eq!(play("pig --bot random", "").status, 2);
}

#[test]
fn an_action_wins_a_clash_of_names_and_a_colon_reaches_the_command() {
    let home = counting_folder();
    let run = play_in(home.path(), ". --json", "save 2\n:save my game\n");
    assert_eq!(run.err, "total 2\n");
    assert_eq!(json_lines(&run.ok())[2]["text"], "Saved in my game.record.");
    assert!(read(home.path(), "my game.record").ends_with("\na: save 2\n"));
}

#[test]
fn a_saved_game_goes_on_where_it_stopped() {
    let home = folder(&[]);
    let saved = play_in(home.path(), "dragon-crossing --seed 1 --json --record a.record", "duel water\nsave b\n").ok();
    let expected = saved.lines().nth(1);
    assert_eq!(play_in(home.path(), "--resume a.record --json", "").ok().lines().next(), expected);
    assert_eq!(play_in(home.path(), "pig --json", "load b\n").ok().lines().nth(1), expected);
    play_in(home.path(), "--resume a.record --record a.record", "duel fire\nundo 2\nduel thunder\n").ok();
    assert!(read(home.path(), "a.record").ends_with("blue: duel thunder\n"));
}

#[test]
fn another_game_is_never_written_over() {
    let home = folder(&[("notes.record", "shopping\n")]);
    play_in(home.path(), "hex --record a.record", "place a1\nnew\nplace b2\n").ok();
    let first = read(home.path(), "a.record");
    assert!(first.ends_with("black: place a1\n"));
    assert!(play_in(home.path(), "hex --record a.record", "place c3\n").refused().contains("already holds"));
    assert!(play_in(home.path(), "hex", "place c3\nsave a.record\n").refused().contains("already holds"));
    assert!(play_in(home.path(), "hex", "save notes\n").refused().contains("already holds"));
    assert_eq!(read(home.path(), "a.record"), first);
    play_in(home.path(), "hex", "place a1\nplace c3\nsave a.record\n").ok();
    assert!(read(home.path(), "a.record").ends_with("white: place c3\n"));
}

#[test]
fn a_record_is_up_to_date_whenever_the_game_waits_and_is_left_alone_once_others_change_it() {
    let home = folder(&[]);
    let mut dialogue = Dialogue::start(home.path(), "hex --record a.record");
    dialogue.ask("place a1");
    assert!(read(home.path(), "a.record").ends_with("black: place a1\n"));
    fs::write(home.path().join("a.record"), "[Game \"pig\"]\n").unwrap();
    assert_eq!(dialogue.ask("place a2")["ply"], 2);
    assert_eq!(read(home.path(), "a.record"), "[Game \"pig\"]\n");
    assert_eq!(dialogue.leave(), Some(1));
}

#[test]
fn play_goes_on_when_saving_fails_and_the_run_ends_with_that() {
    let full = Path::new("/dev/full").exists().then_some("/dev/full");
    for file in ["no-such-folder/a.record"].into_iter().chain(full) {
        let run = play(&format!("hex --json --record {file}"), "place a1\nplace a2\n");
        assert_eq!(json_lines(&run.out).len(), 3);
        let message = run.refused();
        assert_eq!(message.matches("warning: cannot write").count(), 1, "{message}");
        assert!(message.contains("the game is not saved"), "{message}");
    }
    let home = folder(&[]);
    play_in(home.path(), "hex --record no-such-folder/a.record", "place a1\nsave b\nplace a2\n").ok();
    assert!(read(home.path(), "b.record").ends_with("white: place a2\n"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for args in ["replay tests/data/conformance/dragonic/04.record", "play hex --bot black=random --bot white=random"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulebox"));
        let output = command.current_dir(root()).args(args.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn reload_stops_at_the_first_illegal_move_and_a_broken_edit_changes_nothing() {
    let home = counting_folder();
    let edit = |script: &str| fs::write(home.path().join("rules.rhai"), script).unwrap();
    let mut dialogue = Dialogue::start(home.path(), ".");
    for line in ["save 1", "save 3", "save 2"] {
        dialogue.ask(line);
    }
    let whole = dialogue.ask("show");
    for broken in ["fn moves(g) {".into(), counting_game(3)[1].1.replace("+= n", "+= 6 / (n - 2)")] {
        edit(&broken);
        assert!(dialogue.ask("reload").get("error").is_some());
        assert_eq!(dialogue.ask("show"), whole);
    }
    edit(&counting_game(2)[1].1);
    let cut = dialogue.ask("reload");
    assert_eq!((&cut["ply"], &cut["legal"]), (&json!(1), &json!(["save 1", "save 2"])));
    edit(&counting_game(3)[1].1);
    assert_eq!(dialogue.ask("reload"), whole);
    assert!(play("pig", "reload\n").refused().contains("built in"));
}

#[test]
fn a_game_resumes_under_its_packed_rules_unless_others_are_named() {
    let home = counting_folder();
    play_in(home.path(), ". --record a.record", "save 1\nsave 3\n").ok();
    fs::write(home.path().join("rules.rhai"), &counting_game(2)[1].1).unwrap();
    assert_eq!(json_lines(&play_in(home.path(), "--resume a.record --json", "").ok())[0]["ply"], 2);
    let run = play_in(home.path(), "--resume a.record --rules . --json", "");
    assert!(run.err.contains("that is too much"), "{}", run.err);
    assert_eq!(json_lines(&run.ok())[0]["ply"], 1);
    assert!(
        play_in(home.path(), "--resume a.record --rules . --record a.record", "").refused().contains("already holds")
    );
}
