//! The library as another crate sees it. Its examples are tests too.

use rulebox::{Error, Game, Move, Record, Ruleset, Sample, Settings, View};

use crate::support::folder;

#[test]
fn its_types_cross_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    let _ = (
        shared::<Ruleset>,
        shared::<Game>,
        shared::<View>,
        shared::<Sample>,
        shared::<Move>,
        shared::<Record>,
        shared::<Error>,
    );
    let rules = Ruleset::load("pig").unwrap();
    let play = || rules.start(5).unwrap().view("p1").unwrap().resample(6).unwrap().play_out(10_000).unwrap();
    let elsewhere = std::thread::scope(|scope| scope.spawn(play).join().unwrap());
    assert!(elsewhere.is_some() && elsewhere == play());
}

#[test]
fn a_line_is_played_whole_or_not_at_all() {
    let mut game = Ruleset::load("connect-four").unwrap().start(0).unwrap();
    let before = game.record_text();
    assert_eq!(game.play_typed("drop 1 1 1 1 1 1; drop 1").unwrap_err().message(), "column 1 is full");
    assert_eq!(game.record_text(), before);
}

#[test]
fn a_move_of_another_ruleset_is_refused() {
    let start = |size| Ruleset::load_with("hex", &Settings::new().set("size", size)).unwrap().start(0).unwrap();
    let (mut small, large) = (start("3"), start("5"));
    assert!(small.play(&large.legal()[4]).unwrap_err().message().contains("another ruleset"));
    assert!(small.ruleset().bot("greedy", 0).unwrap().choose(&large.view("black").unwrap()).is_err());
    small.play(&start("3").legal()[4]).unwrap();
}

#[test]
fn every_level_of_bot_plays_through_the_library() {
    let rules = Ruleset::load("dragonic").unwrap();
    let mut bots = ["easy", "greedy:memory=2"].map(|name| rules.bot(name, 1).unwrap());
    let mut game = rules.start(1).unwrap();
    for _ in 0..2000 {
        let Some(seat) = game.to_move() else { break };
        let made = bots[usize::from(seat == "p2")].choose(&game.view(seat).unwrap()).unwrap();
        game.play(&made).unwrap();
    }
    assert_eq!(game.outcome().unwrap().winners.len(), 1);
}

#[test]
fn a_deep_script_cannot_overflow_a_small_stack() {
    let nested = format!("{}deeper(n){}", "1 + (".repeat(22), ")".repeat(22));
    let script = format!("fn moves(g) {{ deeper(0); }} fn on_go(g) {{}} fn deeper(n) {{ {nested} }}");
    let folder = folder(&[("game.yaml", "seats: [a]\nactions: { go: {} }"), ("rules.rhai", &script)]);
    let start = move || Ruleset::load(folder.path().to_str().unwrap()).unwrap().start(0).unwrap_err();
    let error = std::thread::Builder::new().stack_size(512 << 10).spawn(start).unwrap().join().unwrap();
    assert!(error.message().contains("deep"), "{error}");
}
