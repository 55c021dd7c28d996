//! What playing must not lose, misread or misreport.

use std::fs;

use serde_json::json;

use crate::play::{Dialogue, counting_folder, counting_game, play_in, positions, read};
use crate::support::{folder, json_lines};

#[test]
fn the_prompt_breaks_no_move_over_two_lines() {
    let yaml = "title: March\nseats: [a, b]\nactions: { advance-the-whole-column: { args: [number] } }\n";
    let script = "fn moves(g) { for n in 1..=6 { g.offer(\"advance-the-whole-column\", n * 1000); } }
        fn on_advance_the_whole_column(g, n) { g.end_turn(); }";
    let home = folder(&[("game.yaml", yaml), ("rules.rhai", script)]);
    let screen = play_in(home.path(), ".", "").ok();
    for n in 1..=6 {
        assert!(screen.contains(&format!("`advance-the-whole-column {n}000`")), "{screen}");
    }
}

/// The legal moves once a save has been taken in, which gives a position of its own before the answer to `show`.
fn count_after_save(dialogue: &mut Dialogue) -> usize {
    dialogue.ask("show");
    dialogue.answer()["legal"].as_array().unwrap().len()
}

#[test]
fn watch_takes_in_the_last_of_saves_that_follow_each_other() {
    let home = counting_folder();
    let mut dialogue = Dialogue::start(home.path(), ". --watch");
    for most in [1, 2, 3, 2, 1] {
        fs::write(home.path().join("rules.rhai"), &counting_game(most)[1].1).unwrap();
        assert_eq!(count_after_save(&mut dialogue), most);
    }
}

#[test]
fn watch_follows_a_folder_that_takes_the_place_of_the_rulesets() {
    let [(_, yaml), (_, script)] = counting_game(3);
    let fewer = &counting_game(2)[1].1;
    let home = folder(&[
        ("mine/game.yaml", &yaml),
        ("mine/rules.rhai", &script),
        ("new/game.yaml", &yaml),
        ("new/rules.rhai", fewer),
    ]);
    let mut dialogue = Dialogue::start(home.path(), "mine --watch");
    fs::rename(home.path().join("mine"), home.path().join("old")).unwrap();
    fs::rename(home.path().join("new"), home.path().join("mine")).unwrap();
    assert_eq!(count_after_save(&mut dialogue), 2);
    fs::write(home.path().join("mine/rules.rhai"), &counting_game(1)[1].1).unwrap();
    assert_eq!(count_after_save(&mut dialogue), 1);
}

#[test]
fn watch_says_when_a_loaded_game_has_no_files_to_watch() {
    let home = counting_folder();
    let run = play_in(home.path(), ". --watch", "save 1\n:save a\nload a\n");
    assert!(run.err.contains("`--watch` has nothing to watch"), "{}", run.err);
    run.ok();
}

#[test]
fn an_edit_reopens_a_resigned_game_and_so_it_is_resumed() {
    let home = folder(&[]);
    let played = play_in(home.path(), "tic-tac-toe --open --json --record a.record", "resign\n! put mark a1 x\n").ok();
    let last = json_lines(&played).pop().unwrap();
    assert!(last["to_move"] == "x" && last.get("winners").is_none(), "{last}");
    assert_eq!(json_lines(&play_in(home.path(), "--resume a.record --json", "").ok()), [last]);
}

#[test]
fn resigning_alone_is_a_loss_and_so_it_is_resumed() {
    let [(name, yaml), (rhai, script)] = counting_game(3);
    let home = folder(&[(name, &yaml.replace("[a, b]", "[a]")), (rhai, &script)]);
    let last = json_lines(&play_in(home.path(), ". --json --record a.record", "save 1\nresign\n").ok()).pop().unwrap();
    assert_eq!((&last["lost_by_all"], &last["winners"]), (&json!(true), &json!([])));
    assert_eq!(json_lines(&play_in(home.path(), "--resume a.record --json", "").ok()), [last]);
    assert!(play_in(home.path(), "--resume a.record", "").ok().contains("The game is lost"));
}

#[test]
fn a_game_that_was_given_up_is_no_earlier_stage_of_another() {
    let home = folder(&[]);
    play_in(home.path(), "hex --record a.record", "place a1\nresign\n").ok();
    assert!(play_in(home.path(), "hex", "place a1\nplace b2\nsave a\n").refused().contains("already holds"));
    play_in(home.path(), "hex --record b.record", "resign\nnew\nplace c3\n").ok();
    assert!(read(home.path(), "b.record").contains("resigned"));
}

#[test]
fn load_reads_the_file_that_was_named_as_it_now_stands() {
    let home = folder(&[("v1.record", "[Game pig]\n"), ("v1.2.record", "[Game hex]\nplace a1\n")]);
    assert_eq!(json_lines(&play_in(home.path(), "pig --json", "load v1.2\n").ok())[1]["to_move"], "white");
    let lines = json_lines(&play_in(home.path(), "hex --json --record a.record", "place a1\nload a\nshow\n").ok());
    assert_eq!(lines[2]["ply"], 1);
}

#[test]
fn undo_tells_edits_from_moves() {
    let screen = play_in(folder(&[]).path(), "pig --open", "hold\n! set total 2\nundo 2\n").ok();
    assert!(screen.contains("Took back 1 move and 1 edit."), "{screen}");
    assert_eq!(positions("pig", "hold\nundo\nresign\nredo\n")[4]["code"], "game_over");
}
