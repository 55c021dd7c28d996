//! Trying moves out, and remembering positions.

use super::{legal, load, play, start, try_load};
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Game, Runner};
use crate::state::{Recall, Rng, Viewer};

const YAML: &str = "
seats: [a, b]
vars: { total: 0, seen: 0 }
history: { sum: [total] }
dice: { die: 6 }
actions: { add: { args: [number] } }";

fn game(moves: &str, on_add: &str) -> Game {
    let script = format!(
        r#"fn steps(g) {{ g.offer("add", [-1, 1, 2]).only(0 - g.total..=3 - g.total, "out of range") }}
        fn moves(g) {{ {moves}; }}
        fn is_new(g) {{ g.times_before("sum") == 0 }}
        fn on_add(g, number) {{ g.total += number; {on_add} }}"#
    );
    let rules = load(YAML, &script);
    assert!(rules.script().obstacles().is_empty(), "{:?}", rules.script().obstacles());
    start(&rules, 0)
}

#[test]
fn a_move_is_narrowed_by_what_would_be_so_after_it() {
    let mut game = game(r#"steps(g).only_if_after("is_new", "that sum has been before")"#, "");
    play(&mut game, "add 1");
    assert_eq!((legal(&game), game.position().vars[0]), (vec!["add 1".to_owned(), "add 2".into()], 1));
    assert_eq!(game.interpret(&["add", "-1"]).unwrap_err().message, "that sum has been before");
}

#[test]
fn earlier_positions_follow_undo_and_reach_a_bots_search() {
    let mut game = game("steps(g)", r#"g.seen = g.times_before("sum");"#);
    play(&mut game, "add 1; add -1; add 1; add -1");
    assert_eq!(game.position().vars[1], 2);
    game.undo(3).unwrap();
    let mut bot = Runner::new(game.rules(), Rng::new(0, 0));
    bot.resample(&game.view(Viewer::Seat(crate::spec::Seat(0)), Recall::All)).unwrap();
    let back = game.interpret(&["add", "-1"]).unwrap();
    bot.play(back).unwrap();
    assert_eq!(bot.position().vars[1], 1);
}

#[test]
fn the_longest_run_can_be_made_a_must() {
    let rising = r#"fn rises(g) { g.offer("add", [1, 2]).only(0..=3 - g.total, "too high") }
        fn moves(g) { rises(g).only_longest("rises", 4, "more moves are possible"); }
        fn on_add(g, number) { g.total += number; g.seen = g.moves_in_a_row("rises", 4); }
        fn outcome(g) { if !g.could_move(g.me, "rises") { g.tie("stuck"); } }"#;
    let mut game = start(&load(YAML, rising), 0);
    assert_eq!(legal(&game), ["add 1"]);
    play(&mut game, "add 1");
    assert_eq!(game.position().vars[1], 2);
    play(&mut game, "add 1; add 1");
    assert!(game.winners().is_some());
}

#[test]
fn a_trial_can_use_no_chance_and_remember_no_secret() {
    let script = r#"fn moves(g) { g.offer("add", 1).only_if_after("is_low", "no"); } fn is_low(g) { g.total < 4 }
        fn on_add(g, number) { g.total = g.die.roll(); }"#;
    let fault = Game::new(&load(YAML, script), 0, Detail::Quiet, None).err().map(Diagnostic::from).unwrap();
    assert!(fault.message.contains("cannot be tried out"), "{fault}");
    let secret = YAML.replace("total: 0", "total: { min: 0, max: 6, seen_by: nobody }");
    assert!(try_load(&secret, script).err().unwrap().to_string().contains("would tell a secret"));
}

/// Of twelve moves two pass both tests, until the total is past 20, when none does.
const PICKY: &str = r#"
fn moves(g) { g.offer("add", 1..=12).only_if_after("is_round", "no").only_if_after("is_low", "no"); }
fn is_round(g) { g.total % 4 == 0 }
fn is_low(g) { g.total - g.seen <= 8 && g.seen <= 20 }
fn on_add(g, number) { g.seen = g.total; g.total += number; }
fn no_moves(g) { g.tie("stuck"); }"#;

#[test]
fn a_playout_that_puts_its_trials_off_is_uniform_among_the_legal_moves() {
    let mut runner = Runner::new(&load(YAML, PICKY), Rng::new(0, 0));
    let mut fours = 0;
    for _ in 0..1000 {
        assert_eq!(runner.random_game(1).unwrap(), 1);
        assert!([4, 8].contains(&runner.position().vars[0]));
        assert_eq!(runner.moves().map(|made| made.args[0]).collect::<Vec<_>>(), [4, 8]);
        fours += usize::from(runner.position().vars[0] == 4);
    }
    assert!((450..=550).contains(&fours), "{fours}");
}

#[test]
fn such_a_playout_finds_that_no_move_is_left_and_goes_alike_on_rhai() {
    let rules = load(YAML, PICKY);
    let [compiled, interpreted] = [rules.clone(), rules.interpreted()].map(|rules| {
        let mut runner = Runner::new(&rules, Rng::new(1, 0));
        (runner.random_game(100).unwrap(), runner.position().clone())
    });
    assert!(compiled == interpreted && compiled.1.ending.is_some() && [24, 28].contains(&compiled.1.vars[0]));
}

#[test]
fn counting_an_offer_holds_its_trials() {
    let script = PICKY.replace(
        r#""is_low", "no");"#,
        r#""is_low", "no").only(true, "no"); if g.offered.count != 2 { throw "not two"; }"#,
    );
    let mut runner = Runner::new(&load(YAML, &script), Rng::new(0, 0));
    let start = runner.start().map(|()| runner.position().clone()).unwrap();
    let mut tries = 0;
    runner
        .without_rollback(|runner| {
            tries += 1;
            runner.load(&start);
            runner.offer()?;
            runner.playout(2)
        })
        .unwrap();
    assert_eq!(tries, 1);
}

#[test]
fn a_long_game_remembers_every_position() {
    let mut game = game("steps(g)", r#"g.seen = g.times_before("sum");"#);
    play(&mut game, &["add 1; add -1"; 200].join("; "));
    assert_eq!(game.position().vars[1], 200);
}
