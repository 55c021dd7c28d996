//! The engine's promises, tried on every built-in ruleset and on small ones made for the purpose.

mod cards;
mod every_ruleset;
mod generated;
mod mangled;
mod names;
mod secrets;
mod trials;
mod vocabulary;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

use super::{Detail, Game, Rules};
use crate::diagnostic::{Diagnostic, Error, Source};
use crate::record::{Record, Replay, RulesCache};
use crate::spec::{Home, Settings};
use crate::state::Rng;

/// `PROPTEST_CASES` and `FUZZ_SEED` turn the property tests into a fuzzer.
fn seeded() -> Config {
    let seed = std::env::var("FUZZ_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, max_shrink_iters: 200, ..Config::default() }
}

fn built_in(name: &str) -> Rules {
    Rules::open(name, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn try_load(yaml: &str, script: &str) -> Result<Rules, Error> {
    try_load_beside(None, yaml, script)
}

/// With the sheets of another ruleset at hand.
fn try_load_beside(home: Option<&Home>, yaml: &str, script: &str) -> Result<Rules, Error> {
    let folder = tempfile::tempdir().unwrap();
    for file in home.iter().flat_map(|home| home.list("")).filter(|file| file.ends_with(".csv")) {
        let sheet = home.and_then(|home| home.read(&file).unwrap()).unwrap();
        std::fs::write(folder.path().join(file), &sheet.text).unwrap();
    }
    std::fs::write(folder.path().join("game.yaml"), yaml).unwrap();
    std::fs::write(folder.path().join("rules.rhai"), script).unwrap();
    Rules::open(folder.path().to_str().unwrap(), &Settings::default())
}

fn load(yaml: &str, script: &str) -> Rules {
    try_load(yaml, script).unwrap_or_else(|error| panic!("{error}"))
}

/// The script must compile whole, and its setup must make the ruleset's first var true.
#[track_caller]
fn holds_on_both_paths(yaml: &str, script: &str, what: &str) {
    let rules = try_load(yaml, script).unwrap_or_else(|error| panic!("{what}: {error}"));
    assert!(rules.script().obstacles().is_empty(), "{what}: {:?}", rules.script().obstacles());
    for rules in [rules.clone().interpreted(), rules] {
        let game =
            Game::new(&rules, 0, Detail::Quiet, None).unwrap_or_else(|it| panic!("{what}: {}", Diagnostic::from(it)));
        assert_eq!((game.position().vars[0], game.runner.bail_outs), (1, 0), "{what}");
    }
}

/// The legal moves as they are typed, in order.
fn legal(game: &Game) -> Vec<String> {
    let mut legal: Vec<String> = game.legal().iter().map(|made| made.spelt(game.spec())).collect();
    legal.sort();
    legal
}

fn start(rules: &Rules, seed: u64) -> Game {
    Game::new(rules, seed, Detail::Quiet, None).unwrap()
}

/// Plays moves as they would be typed, with `;` between them.
fn play(game: &mut Game, moves: &str) {
    for phrase in crate::notation::typed(moves).unwrap() {
        let made = phrase.interpret(game).unwrap_or_else(|fault| panic!("{fault}"));
        game.play(made, None).unwrap();
    }
}

/// False once the game has ended.
fn play_at_random(game: &mut Game, rng: &mut Rng) -> bool {
    let made = game.legal().get(rng.below(game.legal().len())).copied();
    made.map(|made| game.play(made, None).unwrap()).is_some()
}

fn replay(text: &str, seed: u64) -> Game {
    let record = Record::split(&Source::new("test.record", text), Path::new("")).unwrap().next().unwrap();
    let rules = record.rules(None, &mut RulesCache::default()).unwrap();
    Replay::whole(&record, &rules, seed, Detail::Quiet).unwrap_or_else(|fault| panic!("{fault}"))
}
