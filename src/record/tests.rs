//! What is saved comes back.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{Record, Replay, RulesCache, save, text};
use crate::diagnostic::{Cause, Source, limits};
use crate::game::{Detail, Game, Rules};
use crate::spec::Settings;

fn seeded() -> Config {
    let seed = std::env::var("FUZZ_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "a", "b c", "7", " ", "  ", "\t", "\"", "'", "“", "”", "»", "\\", "[", "]", "{", "}", "=", ";", ",", ":", "#", "*", "!",
    "é", "火", "🎲", "```", "[Game \"hex\"]",
];

/// What a file does not keep as it is.
const FRAGILE: &[&str] = &["\n", "\r", "\u{2028}", "\u{85}", "\u{a0}", "\u{200b}", "\u{1b}", "\u{7f}", "\0"];

fn made_of(scraps: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(scraps), 0..7).prop_map(|scraps| scraps.concat().trim().to_owned())
}

fn line() -> impl Strategy<Value = String> {
    made_of(SCRAPS.into())
}

fn anything() -> impl Strategy<Value = String> {
    made_of([SCRAPS, FRAGILE].concat())
}

fn records(text: &str) -> Vec<Record> {
    Record::split(&Source::new("test.record", text), Path::new("")).unwrap().collect()
}

fn replayed(record: &Record) -> Game {
    let rules = record.rules(None, &mut RulesCache::default()).unwrap_or_else(|error| panic!("{error}"));
    Replay::whole(record, &rules, 0, Detail::Quiet).unwrap_or_else(|fault| panic!("{fault}"))
}

fn played(name: &str, seed: u64, moves: usize) -> Game {
    let mut game = Game::new(&Rules::open(name, &Settings::default()).unwrap(), seed, Detail::Quiet, None).unwrap();
    for turn in 0..moves {
        let Some(&made) = game.legal().iter().cycle().nth(turn) else { break };
        game.play(made, None).unwrap();
    }
    game
}

fn comments(game: &Game) -> Vec<Vec<String>> {
    game.plies().iter().map(|ply| ply.comments.clone()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_accepted_settings_come_back(word in anything(), other in anything(), title in line()) {
        let folder = tempfile::tempdir().unwrap();
        let yaml = folder.path().join("game.yaml");
        std::fs::write(&yaml, "extends: pig\noptions: { motto: none, cry: none }").unwrap();
        let load = |set: &[(String, String)]| Rules::open(yaml.to_str().unwrap(), &Settings { players: None, set: set.into() });
        let set = [("motto".into(), word), ("cry".into(), other), ("title".into(), title)];
        let rules = load(&set).or_else(|_| load(&set[..2]));
        prop_assume!(rules.is_ok());
        let game = Game::new(&rules.unwrap(), 0, Detail::Quiet, None).unwrap();
        let back = replayed(&records(&text(&game, Path::new("")))[0]);
        prop_assert_eq!(&back.spec().settings.set, &game.spec().settings.set);
    }

    #[test]
    fn tags_and_comments_come_back(values in prop::collection::vec(line(), 0..4), notes in prop::collection::vec(line(), 3)) {
        let mut game = played("pig", 1, 0);
        game.tags = values.into_iter().map(|value| ("Note".into(), value)).collect();
        for note in &notes {
            game.comment(note);
            game.play(game.legal()[0], None).unwrap();
        }
        let back = replayed(&records(&text(&game, Path::new("")))[0]);
        prop_assert_eq!(comments(&back), comments(&game));
        prop_assert_eq!(back.tags.into_iter().filter(|(name, _)| name == "Note").collect::<Vec<_>>(), game.tags);
    }

    #[test]
    fn no_tag_or_comment_becomes_a_move(value in anything(), note in anything()) {
        let mut game = played("pig", 1, 2);
        game.tags.push(("Note".into(), value));
        game.comment(&note);
        let all = records(&text(&game, Path::new("")));
        prop_assert_eq!((all.len(), replayed(&all[0]).moves().collect::<Vec<_>>()), (1, game.moves().collect()));
    }

    #[test]
    fn the_records_of_one_file_come_back_apart(
        games in prop::collection::vec((select(vec!["tic-tac-toe", "pig", "leduc-poker"]), 0..3usize, line()), 1..5),
        keeps_blank_lines: bool,
    ) {
        let write = |(name, length, note): &(&str, usize, String)| {
            let mut game = played(name, 1, length * length * length);
            game.comment(note);
            game.tags.push(("Note".into(), note.clone()));
            text(&game, Path::new(""))
        };
        let texts: Vec<_> = games.iter().map(write).collect();
        let file = if keeps_blank_lines { texts.concat() } else { texts.concat().replace("\n\n", "\n") };
        let back: Vec<_> = records(&file).iter().map(|record| text(&replayed(record), Path::new(""))).collect();
        prop_assert_eq!(back, texts);
    }
}

#[test]
fn a_record_with_no_moves_ends_where_the_next_one_s_tags_begin() {
    let tags = |text: &str| -> Vec<String> {
        let names = |record: &Record| record.tags.iter().map(|tag| &*tag.name).collect::<Vec<_>>().join(" ");
        records(text).iter().map(names).collect()
    };
    assert_eq!(tags("[Game hex]\n[ game: pig]"), ["Game", "game"]);
    assert_eq!(tags("[Game hex]\n\n[Event a]\n[Game hex]"), ["Game", "Event Game"]);
    assert_eq!(
        tags("[Players 2]\n[Game pig]\n[Event a]\n[Players 3]\n[Game pig]"),
        ["Players Game Event", "Players Game"]
    );
    assert_eq!(tags("[Game hex]\n[Game hex]\n\n[Event a]\nplace a1"), ["Game Event"]);
}

#[test]
fn a_comment_longer_than_a_line_keeps_all_its_text() {
    let (mut game, long) = (played("pig", 1, 0), "火".repeat(limits::LINE_BYTES));
    game.comment(&long);
    assert_eq!(comments(&replayed(&records(&text(&game, Path::new("")))[0]))[0].concat(), long);
}

#[test]
fn a_record_at_the_limit_of_tags_can_be_saved_again() {
    let full = format!("[Game pig]\n{}", "[Note a]\n".repeat(limits::NAMES));
    let again = text(&replayed(&records(&full)[0]), Path::new(""));
    assert_eq!(text(&replayed(&records(&again)[0]), Path::new("")), again);
    assert_eq!(records(&format!("{full}[Note a]"))[0].check_heading().unwrap_err().cause, Cause::Limit);
}

#[test]
fn a_termination_keeps_its_words_while_the_result_stands() {
    for tags in ["[Result \"x\"]\n[Termination \"O Resigned\"]\n", "[Result \"*\"]\n[Termination \"Adjourned\"]\n"] {
        let mut game = replayed(&records(&format!("[Game tic-tac-toe]\n{tags}place a1"))[0]);
        assert!(text(&game, Path::new("")).contains(tags));
        game.stopped = None;
        while let Some(&made) = game.legal().first() {
            game.play(made, None).unwrap();
        }
        assert!(!text(&game, Path::new("")).contains("Termination"));
    }
}

#[test]
fn a_seat_of_any_name_can_be_the_winner() {
    for seat in ["and", "r&d"] {
        let folder = tempfile::tempdir().unwrap();
        let (yaml, path) = (folder.path().join("game.yaml"), folder.path().join("a.record"));
        std::fs::write(&yaml, format!("seats: [\"{seat}\", b]\nactions: {{ go: {{}} }}")).unwrap();
        let script = "fn moves(g) { g.offer(\"go\"); } fn on_go(g) { g.win(g.me, \"went\"); }";
        std::fs::write(folder.path().join("rules.rhai"), script).unwrap();
        let game = played(yaml.to_str().unwrap(), 0, 1);
        save(&game, &path).unwrap();
        assert_eq!(replayed(&Record::open(&path).unwrap().next().unwrap()).winners(), game.winners());
    }
}

#[test]
fn the_first_fault_is_the_one_reported_with_its_cause() {
    for (moves, line, cause) in [
        ("p2: roll\n* die: 9\n: :", 2, Cause::OutOfTurn),
        ("roll\n* dice: 6\n: :", 3, Cause::UnknownName),
        ("roll\n* die: 6 6\n: :", 3, Cause::Chance),
        ("roll\nroll", 2, Cause::Chance),
        ("roll\n* die 6", 3, Cause::Syntax),
        ("roll\n* die: 6\n, [Event a]", 4, Cause::Syntax),
    ] {
        let record = &records(&format!("[Game pig]\n{moves}"))[0];
        let rules = record.rules(None, &mut RulesCache::default()).unwrap();
        let fault = Replay::whole(record, &rules, 0, Detail::Quiet).err().unwrap();
        assert_eq!((fault.place.unwrap().line(), fault.cause), (line, cause), "{moves}");
    }
}

#[test]
fn a_wrong_number_of_players_is_blamed_on_its_tag() {
    let record = &records("[Game hex]\n[Options size=5]\n[Players 3]")[0];
    let error = record.rules(None, &mut RulesCache::default()).unwrap_err();
    assert_eq!((error.code(), error.location()), ("player_count", Some(("test.record", 3))));
}
