//! Games played through a room, with no front end.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::game::Rules;
use crate::spec::{Seat, Seats, Settings};

fn options(home: &Path, bots: &[&str]) -> Options {
    Options {
        bots: bots.iter().map(|seat| (seat.to_string(), "random".parse().unwrap())).collect(),
        viewed_seats: Vec::new(),
        max_moves: 100,
        allows_edits: true,
        recall: Recall::Nothing,
        interpret: false,
        saving: Saving::Always,
        folder: Some(StateFolder(home.join("state"))),
    }
}

fn open(game: &str, seed: u64, bots: &[&str]) -> (Room, TempDir) {
    let (rules, home) = (Rules::open(game, &Settings::default()).unwrap(), tempdir().unwrap());
    (Room::open(Start::fresh(&rules, seed).unwrap(), options(home.path(), bots)).unwrap().0, home)
}

fn seat(index: u8) -> Client {
    Client { seats: Seats::only(Seat(index)), viewer: Viewer::Seat(Seat(index)), sees_in_turn: false, is_host: false }
}

fn host() -> Client {
    let seats = [Seat(0), Seat(1)].into_iter().collect();
    Client { seats, viewer: Viewer::Referee, sees_in_turn: false, is_host: true }
}

fn line(text: &str) -> Request {
    Request::Line(text.into(), Chaining::Guarded)
}

impl Room {
    #[track_caller]
    fn grant(&mut self, client: Client, request: Request) -> Reply {
        self.apply(client, self.revision, request).unwrap()
    }

    #[track_caller]
    fn refuse(&mut self, client: Client, request: Request) -> Diagnostic {
        let before = self.position();
        let refusal = self.apply(client, self.revision, request).err().unwrap();
        assert_eq!(self.position(), before);
        Error::from(refusal).faults.remove(0)
    }

    fn position(&self) -> Value {
        self.update_for(Viewer::Referee).json()
    }

    fn let_bot_move(&mut self) {
        let turn = self.bot_turn().unwrap();
        self.apply_bot_move(turn.think(&AtomicBool::new(false))).unwrap();
    }
}

/// A ruleset in which seats take turns to add 1, 2 or 3, but no more than `most`.
fn write_counting(folder: &Path, most: usize) {
    let yaml = "title: Counting\nseats: [a, b]\nvars: { total: 0 }\nactions: { add: { args: [number] } }\n";
    let script = format!(
        "fn moves(g) {{ for n in 1..={most} {{ g.offer(\"add\", n); }} }}
         fn on_add(g, n) {{ g.total += n; g.end_turn(); }}"
    );
    fs::write(folder.join("game.yaml"), yaml).unwrap();
    fs::write(folder.join("rules.rhai"), script).unwrap();
}

fn counting(bots: &[&str]) -> (Room, TempDir, TempDir) {
    let rules = tempdir().unwrap();
    write_counting(rules.path(), 3);
    let (room, home) = open(rules.path().to_str().unwrap(), 1, bots);
    (room, home, rules)
}

#[test]
fn a_game_is_played_undone_saved_and_resumed() {
    let (mut room, home) = open("tic-tac-toe", 1, &[]);
    room.grant(seat(0), line("place a1"));
    let after_one = room.position();
    room.grant(seat(1), line("place b2"));
    let notices = room.grant(host(), Request::Undo(1)).notices;
    assert!(matches!(notices[..], [Notice::TookBack { moves: 1, edits: 0, had_revealed: false }]));
    assert_eq!(room.position(), after_one);
    room.grant(seat(1), line("place c3"));

    let file = home.path().join("club.record");
    room.grant(host(), Request::Save { file: Some(file.clone()), force: false });
    let autosave = StateFolder(home.path().join("state")).latest().unwrap().file;
    for file in [file, autosave] {
        let (mut resumed, _) =
            Room::open(Start::resume(&file, None, 2, false).unwrap(), options(home.path(), &[])).unwrap();
        assert_eq!(resumed.position(), room.position());
        resumed.grant(host(), line("place a2; place b2; place a3"));
        assert_eq!(resumed.position()["winners"][0], "x");
    }
}

#[test]
fn a_request_at_an_old_revision_is_refused() {
    let (mut room, _home) = open("pig", 1, &[]);
    let revision = room.update_for(Viewer::Public).revision;
    room.apply(host(), revision, line("hold")).unwrap();
    let refusal = room.apply(host(), revision, line("hold")).err().unwrap();
    assert_eq!(Error::from(refusal).faults[0].cause, Cause::Stale);
    assert_eq!(room.position()["ply"], 1);
}

#[test]
fn a_seat_is_held_to_its_own_moves_and_secrets() {
    let (mut room, _home) = open("dragon-crossing", 1, &[]);
    let (blue, red) = (seat(0), seat(1));
    assert!(room.update_for(blue.viewer).legal().is_some() && room.update_for(red.viewer).legal().is_none());
    assert_eq!(room.prompt_for(red.viewer), None);
    // Blue holds the one and not the other.
    let [held, lacked] = ["duel water", "duel fire"].map(|it| room.refuse(red, line(it)));
    assert_eq!((held.cause, held.brief()), (Cause::OutOfTurn, lacked.brief()));
    let edit = Request::Edit { words: vec!["clear".into(), "blue.hand".into()], comment: None };
    let save = Request::Save { file: None, force: true };
    let hint = Request::Hint("random".parse().unwrap());
    for request in [hint, Request::Evaluate("blue.hand.kinds".into()), edit, save, Request::Undo(1)] {
        assert_eq!(room.refuse(red, request).cause, Cause::Forbidden);
    }
    let peek = Request::Evaluate("blue.hand.kinds".into());
    assert_eq!(room.refuse(Client { is_host: true, ..red }, peek).cause, Cause::Forbidden);
}

#[test]
fn twin_games_give_a_seat_the_same_update() {
    let seen = |duel, viewer| {
        let (mut room, _home) = open("dragon-crossing", 1, &[]);
        assert!(matches!(room.grant(seat(0), line(duel)).answer, Answer::Played { is_secret: true, .. }));
        let update = room.update_for(viewer);
        (update.json(), update.story(0, 0))
    };
    for viewer in [seat(1).viewer, Viewer::Public] {
        assert_eq!(seen("duel water", viewer), seen("duel thunder", viewer));
    }
    assert_ne!(seen("duel water", seat(0).viewer), seen("duel thunder", seat(0).viewer));
}

#[test]
fn a_bot_thinks_on_another_thread_and_its_late_move_is_refused() {
    let (mut room, _home) = open("tic-tac-toe", 1, &["o"]);
    assert!(room.bot_turn().is_none());
    room.grant(seat(0), line("place a1"));
    assert_eq!(room.refuse(host(), line("place b2")).cause, Cause::OutOfTurn);
    let turn = room.bot_turn().unwrap();
    let thinker = std::thread::spawn(move || turn.think(&AtomicBool::new(false)));
    room.grant(host(), Request::Undo(1));
    room.grant(seat(0), line("place b2"));
    assert!(matches!(room.apply_bot_move(thinker.join().unwrap()), Err(Refusal::Stale)));
    room.let_bot_move();
    assert_eq!(room.position()["ply"], 2);
}

#[test]
fn a_stopped_bot_waits_and_a_resignation_is_not_taken_for_its_own() {
    let (mut room, _home) = open("tic-tac-toe", 1, &["x"]);
    let turn = room.bot_turn().unwrap();
    room.apply_bot_move(turn.think(&AtomicBool::new(true))).unwrap();
    assert!(room.bot_turn().is_none() && room.position()["ply"] == 0);
    room.grant(host(), Request::Resign);
    assert_eq!(room.position()["winners"][0], "x");
}

#[test]
fn a_failed_save_is_known_and_the_game_is_not_left_unasked() {
    let (mut room, home) = open("tic-tac-toe", 1, &[]);
    room.grant(host(), Request::Record { file: home.path().join("later/a.record"), force: false });
    room.grant(seat(0), line("place a1"));
    assert_eq!(room.update_for(Viewer::Public).save_fault().unwrap().cause, Cause::File);
    assert_eq!(room.refuse(host(), Request::New { seed: None, force: false }).cause, Cause::WouldReplace);
    fs::create_dir(home.path().join("later")).unwrap();
    room.grant(host(), Request::New { seed: None, force: false });
    assert!(fs::read_to_string(home.path().join("later/a.record")).unwrap().ends_with("place a1\n"));
}

#[test]
fn a_file_that_something_else_has_changed_is_left_alone() {
    let (mut room, home) = open("tic-tac-toe", 1, &[]);
    let file = home.path().join("a.record");
    room.grant(host(), Request::Record { file: file.clone(), force: false });
    fs::write(&file, "shopping").unwrap();
    room.grant(host(), Request::New { seed: None, force: false });
    room.grant(seat(0), line("place a1"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "shopping");

    room.grant(host(), Request::Record { file: file.clone(), force: true });
    fs::write(&file, "shopping").unwrap();
    let notices = room.grant(host(), line("place b2")).notices;
    let [Notice::Displaced { to, .. }] = &notices[..] else { panic!("{notices:?}") };
    assert!(fs::read_to_string(to).unwrap().ends_with("place b2\n"));
    assert!(room.update_for(Viewer::Public).save_fault().is_none());
}

#[test]
fn a_reload_keeps_what_can_be_redone() {
    let (mut room, _home, _rules) = counting(&[]);
    room.grant(host(), line("add 1; add 2; add 3"));
    let whole = room.position();
    room.grant(host(), Request::Undo(2));
    room.grant(host(), Request::Reload);
    assert_eq!(room.position()["ply"], 1);
    room.grant(host(), Request::Redo(2));
    assert_eq!(room.position(), whole);
}

#[test]
fn mending_an_edit_brings_back_the_bots_moves_and_the_resignation() {
    let (mut room, _home, rules) = counting(&["b"]);
    while room.position()["last"]["move"] != "add 3" {
        room.grant(seat(0), line("add 1"));
        room.let_bot_move();
    }
    room.grant(seat(0), Request::Resign);
    let whole = room.position();
    write_counting(rules.path(), 2);
    let notices = room.grant(host(), Request::Reload).notices;
    assert!(matches!(notices[..], [Notice::Reloaded { cut: Some(Cut::Move { .. }), .. }, Notice::WholeGameIn(_)]));
    assert!(room.update_for(Viewer::Public).is_bots_turn() && room.bot_turn().is_none());
    write_counting(rules.path(), 3);
    room.grant(host(), Request::Reload);
    assert_eq!(room.position(), whole);
}

#[test]
fn a_reload_cuts_no_recorded_game_of_which_no_copy_can_be_kept() {
    let (mut room, home, rules) = counting(&[]);
    fs::write(home.path().join("state"), "in the way").unwrap();
    room.grant(host(), Request::Record { file: home.path().join("a.record"), force: false });
    room.grant(seat(0), line("add 3"));
    write_counting(rules.path(), 2);
    assert_eq!(room.refuse(host(), Request::Reload).cause, Cause::File);
    assert!(fs::read_to_string(home.path().join("a.record")).unwrap().ends_with("add 3\n"));
}

#[test]
fn a_watch_sees_every_file_of_the_ruleset_and_no_other() {
    let (room, _home, rules) = counting(&[]);
    fs::create_dir(rules.path().join("art")).unwrap();
    let mut watch = Watch::new(room.game.rules()).unwrap();
    let mut is_seen = |name: &str, text: &str| {
        fs::write(rules.path().join(name), text).unwrap();
        watch.has_changed()
    };
    for name in ["a.record", "a.1234.pack.yaml", "out.log", ".rules.rhai.swp", "~$cards.xlsx", "list.txt"] {
        assert!(!is_seen(name, "x"), "{name}");
    }
    assert!(is_seen("game.yaml", "sheet: list.txt"));
    for name in ["README.md", "cards.CSV", "art/ox.png", "list.txt"] {
        assert!(is_seen(name, "xx"), "{name}");
    }
}

#[test]
fn a_watch_sees_a_save_from_while_the_rules_were_loading() {
    let (room, _home, rules) = counting(&[]);
    write_counting(rules.path(), 2);
    let mut watch = Watch::new(room.game.rules()).unwrap();
    assert!(watch.has_changed() && !watch.has_changed());
}
