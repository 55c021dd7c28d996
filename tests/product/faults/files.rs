//! No file is lost, half-written or replaced unasked, and what was saved comes back.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{files, folder, json_of, rulebox_in, typed};

const YAML: &str =
    "seats: [north, south]\noptions:\n  weather: [fog, \"sun; rain\", \"a: b, c\"]\nactions:\n  stop: {}\n";
const SCRIPT: &str = "fn moves(g) { g.offer(\"stop\"); }
fn on_stop(g) { g.win(if weather == \"sun; rain\" { south } else { north }, \"stopped\"); }\n";

fn desk() -> TempDir {
    folder(&[("game/game.yaml", YAML), ("game/rules.rhai", SCRIPT)])
}

fn read(here: impl AsRef<Path>, file: &str) -> String {
    fs::read_to_string(here.as_ref().join(file)).unwrap()
}

fn names(folder: impl AsRef<Path>, ending: &str) -> Vec<String> {
    files(folder, ending).iter().map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
}

fn record(here: &TempDir, file: &str) {
    rulebox_in(here.path(), &["play", "./game", "--record", file], "stop\n").ok();
}

#[track_caller]
fn assert_won_by(here: &TempDir, file: &str, seat: &str) {
    let run = typed(here, &format!("replay {file} --quiet"));
    assert!(!run.err.contains("warning"), "{}", run.err);
    assert!(run.ok().contains(&format!("{seat} wins")));
}

#[test]
fn a_report_replaces_neither_another_nor_an_input() {
    let here = folder(&[("games.csv", "[Game pig]\n"), ("in/.keep", "")]);
    assert!(typed(&here, "playtest pig --games 2 --csv both --html in/../both").refused().contains("both name it"));
    assert!(typed(&here, "playtest --records games.csv --csv ./games.csv").refused().contains("also reads it"));
    let shard = typed(&here, "playtest pig --games 2 --shard 1/1").ok();
    fs::write(here.path().join("part.html"), &shard).unwrap();
    assert!(typed(&here, "merge part.html --html part.html").refused().contains("also reads it"));
    assert_eq!((read(&here, "games.csv"), read(&here, "part.html")), ("[Game pig]\n".into(), shard));
    assert_eq!(names(&here, ""), ["games.csv", "in", "part.html"]);
}

#[test]
fn a_read_only_report_is_refused_before_any_game_is_played() {
    let here = folder(&[("games.csv", "game,\n")]);
    let mut permissions = here.path().join("games.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(here.path().join("games.csv"), permissions).unwrap();
    assert!(typed(&here, "playtest pig --games 1000000000 --csv games.csv").refused().contains("read-only"));
}

#[test]
fn a_second_playtest_keeps_the_records_of_the_first() {
    let here = folder(&[]);
    let run = |seed| typed(&here, &format!("playtest tic-tac-toe --games 1 --bots random --save . --seed {seed}")).ok();
    run(1);
    let first = read(&here, "shortest-1.record");
    run(2);
    run(2);
    assert_eq!(read(&here, "shortest-1.record"), first);
    assert_eq!(
        names(&here, ""),
        ["longest-1-2.record", "longest-1.record", "shortest-1-2.record", "shortest-1.record"]
    );
}

#[test]
fn a_pack_that_was_cut_short_is_passed_over_and_then_mended() {
    let here = desk();
    record(&here, "monday.record");
    let pack = &names(&here, ".pack.yaml")[0];
    let whole = read(&here, pack);
    fs::write(here.path().join(pack), &whole[..120]).unwrap();
    assert_won_by(&here, "monday.record", "north");
    record(&here, "tuesday.record");
    assert_eq!(read(&here, pack), whole);
}

#[test]
fn a_pack_of_other_rules_is_neither_trusted_nor_replaced() {
    let here = desk();
    record(&here, "monday.record");
    let pack = &names(&here, ".pack.yaml")[0];
    let edited = read(&here, pack).replace("else { north }", "else { south }");
    fs::write(here.path().join(pack), &edited).unwrap();
    assert_won_by(&here, "monday.record", "north");
    record(&here, "tuesday.record");
    fs::remove_dir_all(here.path().join("game")).unwrap();
    assert_won_by(&here, "tuesday.record", "north");
    assert_eq!(read(&here, pack), edited);
}

#[test]
fn a_game_saved_into_another_folder_still_names_its_ruleset() {
    let here = desk();
    rulebox_in(here.path(), &["play", "./game", "--record", "a.record"], "").ok();
    fs::create_dir(here.path().join("kept")).unwrap();
    rulebox_in(here.path(), &["play", "--resume", "a.record", "--record", "kept/b.record"], "stop\n").ok();
    assert!(read(&here, "kept/b.record").contains("[Game \"../game\"]"));
}

#[test]
fn an_option_of_any_spelling_comes_back_from_a_record_and_from_a_variant() {
    let here = desk();
    rulebox_in(here.path(), &["play", "./game", "--set", "weather=sun; rain", "--record", "a.record"], "stop\n").ok();
    assert_won_by(&here, "a.record", "south");
    rulebox_in(here.path(), &["new", "odd", "--from", "./game", "--set", "weather=a: b, c"], "").ok();
    assert!(rulebox_in(here.path(), &["play", "./odd"], "eval weather\n").ok().contains("a: b, c"));
}

#[test]
fn records_of_a_setting_with_commas_are_counted_under_it() {
    let here = folder(&[]);
    typed(&here, "playtest pig --set seats=[a,b] --games 1 --save .").ok();
    assert_eq!(json_of(&here, "playtest pig --set seats=[a,b] --records .")["games"], 2);
}

#[test]
fn a_shard_keeps_text_that_a_file_would_tidy() {
    let script = SCRIPT.replace("stopped", "a\\u2028b\\u00a0c");
    let here = folder(&[("game.yaml", YAML), ("rules.rhai", &script)]);
    fs::write(here.path().join("part.json"), typed(&here, "playtest ./ --games 2 --shard 1/1").ok()).unwrap();
    assert_eq!(json_of(&here, "merge part.json"), json_of(&here, "playtest ./ --games 2"));
}

#[test]
fn findings_stay_in_their_folder_whatever_a_pack_is_called() {
    let layer =
        serde_json::json!({ "name": "../stray", "yaml": YAML, "script": SCRIPT.replace("g.win", "throw 1; g.win") });
    let here = folder(&[("odd.pack.yaml", &format!("pack: 1\nlayers: [{layer}]"))]);
    typed(&here, "check odd.pack.yaml --out desk/findings").refused();
    assert_eq!(names(here.path().join("desk"), ""), ["findings"]);
    assert_eq!(names(here.path().join("desk/findings"), ".record").len(), 1);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    /// A limit on the size of files, in blocks of 512 bytes or more, stands for a full disk.
    fn fail_on_a_full_disk(here: &TempDir, blocks: usize, line: &str) {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        let run = shell.args(["-c", &script, env!("CARGO_BIN_EXE_rulebox")]).current_dir(here).output().unwrap();
        let err = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(1) && err.contains("cannot write") && !err.contains("panicked"), "{err}");
    }

    #[test]
    fn a_write_that_fails_leaves_nothing_in_the_way_of_the_next() {
        for (blocks, line) in [(1, "pack dragon-crossing --out a.yaml"), (5, "new mine"), (5, "new .")] {
            let here = folder(&[]);
            fail_on_a_full_disk(&here, blocks, line);
            assert_eq!(names(&here, ""), [""; 0], "{line}");
            typed(&here, line).ok();
        }
    }

    #[test]
    fn a_table_that_cannot_be_written_leaves_the_earlier_one() {
        // Each game has a column of its own, so the table is far larger than the rows that wait for it.
        let yaml = "seats: [solo]\nkinds: { ticket: { name: \"t{label}\", each: { label: [blank, 1..400] } } }
zones: { drum: { seen_by: nobody, start: { ticket: 1 } }, tray: { seen_by: all } }\nactions: { pull: {} }";
        let script = "fn moves(g) { g.offer(\"pull\"); }
fn on_pull(g) { g.measure(g.drum.draw(g.tray).label, 1); g.tie(\"pulled\"); }";
        let here = folder(&[("game.yaml", yaml), ("rules.rhai", script), ("games.csv", "game,\n")]);
        fail_on_a_full_disk(&here, 1000, "playtest ./ --bots random --games 2000 --csv games.csv");
        assert_eq!(read(&here, "games.csv"), "game,\n");
    }

    #[test]
    fn a_record_saved_through_a_link_opens_by_either_name() {
        let here = desk();
        fs::create_dir(here.path().join("store")).unwrap();
        symlink("store/a.record", here.path().join("link.record")).unwrap();
        record(&here, "link.record");
        assert!(here.path().join("link.record").is_symlink());
        fs::remove_dir_all(here.path().join("game")).unwrap();
        assert_won_by(&here, "link.record", "north");
        assert_won_by(&here, "store/a.record", "north");
    }

    #[test]
    fn a_link_does_not_pass_a_record_off_as_a_report() {
        let here = folder(&[("a.record", "[Game pig]\n")]);
        symlink("a.record", here.path().join("page.html")).unwrap();
        assert!(typed(&here, "playtest pig --games 2 --html page.html").refused().contains("other than a report"));
    }

    #[test]
    fn a_name_that_nobody_chose_is_not_written_through_a_link() {
        let here = folder(&[("games/.keep", "")]);
        symlink("../elsewhere", here.path().join("games/shortest-1.record")).unwrap();
        typed(&here, "playtest pig --games 1 --save games").ok();
        assert_eq!(names(&here, ""), ["games"]);
    }

    #[test]
    fn what_only_looks_like_a_record_is_neither_waited_on_nor_quoted() {
        let here = desk();
        record(&here, "game/a.record");
        fs::write(here.path().join("diary"), "marzipan").unwrap();
        symlink("../diary", here.path().join("game/b.record")).unwrap();
        assert!(Command::new("mkfifo").arg(here.path().join("game/c.record")).status().unwrap().success());
        let err = typed(&here, "playtest --records game").refused();
        assert!(err.contains("b.record") && err.contains("c.record") && !err.contains("marzipan"), "{err}");
        let run = typed(&here, "test ./game");
        assert!(run.out.contains("1 passed") && !run.err.contains("marzipan"), "{}", run.err);
        fs::write(here.path().join("d.record"), "[Game \"game/c.record\"]\n[Pack \"game/c.record\"]").unwrap();
        assert!(typed(&here, "replay d.record").refused().contains("there is no game"));
    }
}
