//! The REPL in a real terminal.

use std::fs;
use std::path::Path;
use std::process::Command;

use rexpect::process::wait::WaitStatus;
use rexpect::session::PtySession;

use crate::play::{counting_folder, counting_game};
use crate::support::{folder, root, rulebox_in};

const ERASE_ALL: &str = "\x1b[2J\x1b[3J";
const UP: &str = "\x1b[A";
/// The line editor turns bracketed paste on once it is reading keys.
const READING: &str = "\x1b[?2004h";

struct Terminal(PtySession);

impl Terminal {
    fn start(home: &Path, args: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulebox"));
        command.current_dir(home).args(args.split(' '));
        command.env("XDG_STATE_HOME", home).env("XDG_CACHE_HOME", home).env("TERM", "xterm").env("NO_COLOR", "1");
        Self(rexpect::session::spawn_command(command, Some(60_000)).unwrap())
    }

    /// Waits for a text, and gives all that came before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// Waits until a line is being read, and gives what was drawn until then.
    #[track_caller]
    fn screen(&mut self) -> String {
        self.expect(READING)
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    #[track_caller]
    fn enter(&mut self, line: &str) -> String {
        self.press(&format!("{line}\r"));
        self.screen()
    }

    /// Presses Ctrl-D, and gives the last words.
    fn leave(mut self) -> String {
        self.press("\x04");
        let rest = self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process.wait().unwrap(), WaitStatus::Exited(_, 0)), "{rest}");
        rest
    }
}

#[test]
fn tab_completes_ctrl_c_drops_the_line_and_ctrl_d_leaves() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play tic-tac-toe");
    terminal.screen();
    assert!(terminal.enter("place b1 b2").contains("o is to move, not x"));
    terminal.enter("place b1; place b2");
    assert!(terminal.enter("p\tb\t").contains("3. x: place b3"));
    terminal.press("place a1\x03");
    assert!(terminal.screen().contains("Ctrl-D leaves"));
    assert!(terminal.enter("plase a2").contains("did you mean `place`?"));
    assert!(terminal.enter("place a2").contains("4. o: place a2"));
    assert!(terminal.leave().contains("rulebox play --resume"));

    let mut terminal = Terminal::start(home.path(), "play tic-tac-toe");
    terminal.screen();
    assert!(terminal.enter(UP).contains("1. x: place a2"));
}

#[test]
fn the_hand_over_keeps_each_seats_secrets_from_the_next() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play dragon-crossing --seed 1");
    let waiting = terminal.screen();
    assert!(waiting.contains("Pass the keyboard to blue") && !waiting.contains("thunder"), "{waiting}");
    assert!(terminal.enter("").contains("hand: water thunder"));
    assert!(terminal.enter("duel thunder; duel fire").contains("red is to move"));
    assert!(terminal.enter(":eval red.hand.kinds").contains("could show any secret"));

    let waiting = terminal.enter("duel thunder");
    let (_, waiting) = waiting.split_once(ERASE_ALL).unwrap();
    assert!(waiting.contains("Pass the keyboard to red") && waiting.contains("duel ?"), "{waiting}");
    assert!(!waiting.contains("thunder") && !waiting.contains("fire"), "{waiting}");
    let reds = [terminal.enter(""), terminal.enter(&UP.repeat(5)), terminal.enter("history")].concat();
    assert!(reds.contains("hand: fire") && !reds.contains("thunder"), "{reds}");
    terminal.leave();
    assert!(!fs::read_to_string(home.path().join("rulebox/history")).unwrap().contains("duel"));
}

#[test]
fn a_tile_that_is_turned_back_stays_until_enter_and_then_is_gone() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play dragonic --seed 2");
    terminal.screen();
    terminal.enter("choose body1; choose body2");
    assert!(terminal.enter("flip 3").contains("paws2"));
    let glimpse = terminal.enter("leave");
    assert!(glimpse.contains("(paws2)") && glimpse.contains("press Enter"), "{glimpse}");
    let after = [terminal.enter(""), terminal.enter("history"), terminal.enter("show")].concat();
    assert!(after.contains(ERASE_ALL) && after.contains("p1: flip 3") && !after.contains("paws2"), "{after}");
    assert!(terminal.enter("undo 2").contains("past something that was revealed"));
}

#[test]
fn a_doubled_enter_does_not_pass_the_hand_over() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play dragon-crossing --seed 1");
    terminal.screen();
    terminal.enter("");
    assert!(terminal.enter("duel thunder\r\rduel fire\r").contains("Pass the keyboard to red"));
    assert!(terminal.enter("duel fire").contains("Enter alone goes on"));
    let rest = terminal.leave();
    assert!(!rest.contains("hand: fire"), "{rest}");
}

#[test]
fn a_doubled_enter_does_not_hide_a_tile_and_moves_may_be_typed_ahead() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play dragonic --seed 2");
    terminal.screen();
    terminal.press("choose body1\rchoose body2\rflip 3\rleave\r\rflip 9\r");
    terminal.expect("then press Enter");
    terminal.screen();
    assert!(terminal.enter("show").contains("Enter alone goes on"));
    assert!(terminal.enter("").contains("5. p2: flip 9"));
    terminal.leave();
}

#[test]
fn the_command_to_go_on_keeps_the_record_and_suits_a_shell() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play hex --record Bo's.record");
    terminal.screen();
    assert!(terminal.leave().contains("--resume \"Bo's.record\" --record \"Bo's.record\""));
}

#[test]
fn a_crowded_screen_still_tells_the_seats_own_last_move() {
    let fleet = "moor a1 across a2 across a3 across a4 across a5 across\n";
    let home = folder(&[("a.record", &format!("[Game battleships]\n{fleet}{fleet}fire a5\nfire j9"))]);
    let mut terminal = Terminal::start(home.path(), "play --resume a.record --bot red=random --seed 1");
    terminal.screen();
    let drawn = terminal.enter("fire b5");
    let screen = drawn.rsplit("\x1b[2J").next().unwrap();
    assert!(screen.contains("destroyer is sunk") && screen.contains("destroyer on a5 b5"), "{screen}");
    assert!(screen.lines().count() <= 24, "{screen}");
}

#[test]
fn ctrl_c_stops_a_bot_and_keeps_the_game() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play connect-four --bot yellow=mcts:50000000");
    terminal.screen();
    terminal.press("drop 4\r");
    terminal.expect("is thinking");
    terminal.press("\x03");
    let stopped = terminal.screen();
    assert!(stopped.contains("1. red: drop 4") && stopped.contains("Enter lets its bot go on"), "{stopped}");
    assert!(terminal.enter("undo").contains("red to move"));
    terminal.leave();
}

#[test]
fn killed_games_can_be_resumed_and_each_has_its_own_file() {
    let home = folder(&[]);
    for cell in ["a1", "b2"] {
        let mut terminal = Terminal::start(home.path(), "play hex");
        terminal.screen();
        terminal.enter(&format!("place {cell}"));
        terminal.0.process.kill(rexpect::process::signal::SIGKILL).unwrap();
    }
    let mut terminal = Terminal::start(home.path(), "play --resume");
    assert!(terminal.screen().contains("1. black: place b2"));
    terminal.enter("place c3");
    let saves = home.path().join("rulebox/games").read_dir().unwrap();
    let mut saves: Vec<String> = saves.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    saves.sort();
    assert!(saves.len() == 2 && saves[0].ends_with("place a1\n") && saves[1].ends_with("place c3\n"), "{saves:?}");
}

#[test]
fn the_last_game_goes_on_in_its_own_record_and_with_its_bots() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play hex --bot white=random --record club.record");
    terminal.screen();
    terminal.enter("place a1");
    terminal.0.process.kill(rexpect::process::signal::SIGKILL).unwrap();
    let mut terminal = Terminal::start(home.path(), "play --resume");
    assert!(terminal.screen().contains("Going on from club.record"));
    assert!(terminal.enter("undo").contains("Took back 2 moves"));
    assert!(terminal.enter("place b2").contains("black to move"));
    assert!(fs::read_to_string(home.path().join("club.record")).unwrap().contains("black: place b2\nwhite: place"));
}

#[test]
fn a_refused_line_gives_no_free_look_at_a_tile() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "play dragonic --seed 2");
    terminal.screen();
    terminal.enter("choose body1; choose body2");
    let screen = terminal.enter("flip 3 4");
    assert!(screen.contains("3. p1: flip 3") && screen.contains("`flip 4` was not played"), "{screen}");
}

#[test]
fn ctrl_c_ends_a_playtest_with_the_figures_so_far() {
    let home = folder(&[]);
    let mut terminal = Terminal::start(home.path(), "playtest hex --bots greedy --games 1000000000 --csv games.csv");
    terminal.0.exp_regex(" [0-9]+,[0-9]{3}/1,000,000,000 games").unwrap();
    terminal.press("\x03");
    terminal.expect("stopped after ");
    let games: usize = terminal.expect(" of ").parse().unwrap();
    assert!(terminal.0.exp_eof().unwrap().contains(&format!("{games} games, greedy")));
    assert_eq!(fs::read_to_string(home.path().join("games.csv")).unwrap().lines().count(), games + 1);
}

#[test]
fn ctrl_c_ends_each_sort_of_advice_with_the_result_so_far() {
    let home = folder(&[("long.record", &format!("[Game pig]\n{}", "hold\n".repeat(5000)))]);
    let runs = [
        ("worth leduc-poker --bots random --games 1000000000", "[0-9]{3}/1,000,000,000 games", "95% interval"),
        (
            "tune pig --vary goal=2,3 --aim moves=1 --bots random --games 1000000000 --out best",
            "[0-9]{3}/20,000 fresh",
            "goal=2",
        ),
        ("review long.record --bot mcts:20", "[2-9]/5,001 positions", "p2  hold"),
    ];
    for (line, progress, result) in runs {
        let mut terminal = Terminal::start(home.path(), line);
        terminal.0.exp_regex(progress).unwrap();
        terminal.press("\x03");
        let rest = terminal.0.exp_eof().unwrap();
        assert!(rest.contains(result) && rest.contains("stopped after"), "{rest}");
    }
    assert!(!home.path().join("best").exists());
}

#[test]
fn save_asks_before_it_replaces_another_game() {
    let home = folder(&[]);
    rulebox_in(home.path(), &["play", "pig", "--record", "a.record"], "hold\n").ok();
    let is_replaced = || fs::read_to_string(home.path().join("a.record")).unwrap().contains("hex");
    let mut terminal = Terminal::start(home.path(), "play hex");
    terminal.screen();
    for (answer, replaced) in [("", false), ("y", true)] {
        assert!(terminal.enter("save a.record").contains("Replace it?"));
        terminal.enter(answer);
        assert_eq!(is_replaced(), replaced);
    }
}

#[test]
fn watch_reloads_on_every_save() {
    let home = counting_folder();
    let edit = |script: &str| fs::write(home.path().join("rules.rhai"), script).unwrap();
    let mut terminal = Terminal::start(home.path(), "play . --watch");
    terminal.screen();
    terminal.enter("save 1; save 3");
    edit("fn moves(g) {");
    terminal.expect("the old rules stay in force");
    edit(&counting_game(2)[1].1);
    terminal.expect("`b: save 3` can no longer be played");
    terminal.expect("Type `save 1` or `save 2`");
    assert!(terminal.enter("save 2").contains("2. b: save 2"));
    terminal.leave();
}

#[test]
fn a_replay_steps_back_and_forth() {
    let mut terminal = Terminal::start(root(), "replay tests/data/inputs/clean.record --step --as red");
    assert!(terminal.screen().contains("move 0 of 9"));
    for (keys, shown) in
        [("", "1. blue: duel ?"), ("7", "7. red: place"), ("b", "6. blue: end"), ("end", "move 9 of 9")]
    {
        assert!(terminal.enter(keys).contains(shown), "{keys}");
    }
    terminal.leave();
}
