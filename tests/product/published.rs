//! Records in the forms that people publish.

use serde_json::{Value, json};

use crate::support::{Run, folder, json_lines, root, rulebox_in, typed};

fn replay(game: &str, text: &str) -> Run {
    rulebox_in(root(), &["replay", "-", "--rules", game, "--json"], text)
}

#[track_caller]
fn moves(game: &str, text: &str) -> String {
    let lines = json_lines(&replay(game, text).ok());
    lines.iter().filter_map(|line| line["last"]["move"].as_str()).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn end(game: &str, text: &str) -> Value {
    json_lines(&replay(game, text).ok()).pop().unwrap()
}

#[track_caller]
fn assert_refused(game: &str, text: &str, line: usize, words: &[&str]) {
    let message = replay(game, text).refused();
    assert!(message.contains(&format!("(standard input):{line}:")), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// After these, black has no move.
const BEFORE_A_PASS: &str = "d3c3b3b2f5a3a1c1";

#[test]
fn moves_need_no_verb_and_may_run_together() {
    let plain = "place f5; place d6; place c3";
    for text in
        ["f5 d6 c3", "F5D6C3", "1. f5 d6\n2. c3", "1.f5 1...d6 2.\nc3 *", "f5, d6; place c3", "black: f5\nd6c3."]
    {
        assert_eq!(moves("othello", text), plain, "{text}");
    }
    assert_eq!(moves("connect-four", "4453"), "drop 4; drop 4; drop 5; drop 3");
    assert_eq!(moves("connect-four", "1. 4 4 2. 5 3"), "drop 4; drop 4; drop 5; drop 3");
    assert_eq!(moves("hex", "a1a10b11"), "place a1; place a10; place b11");
    assert_refused("connect-four", "44\n44444", 2, &["full"]);
}

#[test]
fn a_word_that_splits_in_two_ways_is_refused_with_both() {
    let script = r#"fn moves(g) { g.offer("bid", 1..13); } fn on_bid(g, n) { g.end_turn(); }"#;
    let rules =
        folder(&[("game.yaml", "seats: [a, b]\nactions: { bid: { args: [number] } }\n"), ("rules.rhai", script)]);
    let game = rules.path().to_str().unwrap();
    assert_eq!(moves(game, "12 3104"), "bid 12; bid 3; bid 10; bid 4");
    assert_refused(game, "3\n312", 2, &["`12` could be `bid 12` or `bid 1; bid 2`"]);
}

#[test]
fn a_forced_move_may_be_left_out_only_where_there_is_no_game_tag() {
    assert!(moves("othello", &format!("{BEFORE_A_PASS}e3")).ends_with("place c1; pass; place e3"));
    assert!(moves("othello", &format!("{BEFORE_A_PASS} pass e3")).ends_with("place c1; pass; place e3"));
    assert_refused("othello", &format!("[Game \"othello\"]\n{BEFORE_A_PASS}\ne3"), 3, &[]);
    let unhelped = replay("othello", &format!("{BEFORE_A_PASS} h8"));
    assert_eq!((unhelped.status, json_lines(&unhelped.out).len()), (1, 9));
    assert_eq!(rulebox_in(root(), &["play", "othello"], &format!("{BEFORE_A_PASS}\ne3\n")).status, 1);
}

#[test]
fn comments_variations_and_marks_are_skipped() {
    let text = "[Event \"x\"]\n{ first } 1. f5!? $3 { a :) # b\n[%clk 1] { c } } 1... d6 (1... f6 (1... f4 {)})\n2. e6) 2. c3 ; the tiger\n";
    assert_eq!(moves("othello", text), "place f5; place d6; place c3");
    assert_refused("othello", "1. f5 d6\n2. c3 { open\nd3", 2, &["comment is never closed"]);
    assert_refused("othello", "1. f5 (1. e6\n{ shut } d6", 1, &["variation is never closed"]);
}

#[test]
fn the_plain_form_keeps_its_meaning() {
    let text = "Round 1 (of 3\n[Game \"connect-four\"]\n1) drop 4#good {\n2) drop 5# so (so\n\nRound 2 :-(\n[Game \"connect-four\"]\ndrop 1\n";
    assert_eq!(moves("connect-four", text), "drop 4; drop 5; drop 1");
}

#[test]
fn points_give_the_result_and_stop_a_game_early() {
    assert_eq!(end("othello", "f5 d6 0-1")["winners"], json!(["white"]));
    assert_eq!(end("othello", "[Result \"33-31\"]\n[Termination \"time\"]\nf5")["winners"], json!(["black"]));
    assert_eq!(end("othello", "f5 d6\n½-½")["winners"], json!([]));
    assert_eq!(end("othello", "f5 d6\n*")["to_move"], "black");
    assert_eq!(end("connect-four", "1212121 1-0")["winners"], json!(["red"]));
    assert_refused("connect-four", "1212121\n0-1", 2, &["red won"]);
    assert_refused("othello", "[Result \"1-0\"]\nf5 0-1", 2, &["white won"]);
    assert_refused("othello", "f5 1-0\nd6", 2, &["after the game's result"]);
}

#[test]
fn a_variant_or_a_start_position_is_never_ignored() {
    assert_refused("othello", "[Event \"x\"]\n[Variant \"Anti\"]\nf5", 2, &["Variant", "Anti"]);
    assert_refused("othello", "[FEN \"8/8 b\"]\nf5", 1, &["FEN"]);
    assert_eq!(moves("othello", "[Variant \"Standard\"]\nf5"), "place f5");
    assert_eq!(moves("othello", "[Game \"othello\"]\n[FEN \"x\"]\n[Variant \"y\"]\nplace f5"), "place f5");
}

#[test]
fn chess_is_read_in_each_of_its_spellings() {
    let plain = "move e2 e4; move d7 d5; move e4 d5; move g8 f6; move f1 b5";
    for text in [
        "1. e4 d5 2. exd5 Nf6 3. Bb5+",
        "e2e4 d7-d5 e4xd5 G8F6 f1b5+",
        "1. e2-e4 d5 2. ed5 Ng8-f6 3. Bb5",
        "e2e4d7d5e4d5g8f6f1b5",
    ] {
        assert_eq!(moves("chess", text), plain, "{text}");
    }
    let corner = "[FEN \"r3k3/6P1/8/8/8/8/8/4K2R w Kq - 0 9\"]\n";
    assert_eq!(moves("chess", &format!("{corner}9. 0-0 O-O-O 10. g7g8n")), "move e1 g1; move e8 c8; move g7 g8 knight");
    assert_eq!(moves("chess", &format!("{corner}9. g8=Q+ 0-1")), "move g7 g8 queen");
    assert_refused("chess", "1. Nf3 a6 2. d3 a5\n3. Nd2", 2, &["move b1 d2", "move f3 d2"]);
    assert_refused("chess", "e2e5", 1, &["cannot move like that"]);
}

#[test]
fn a_hash_is_a_mark_only_where_it_completes_a_move() {
    assert_eq!(end("chess", "1. f4 e6 2. g4?? Qh4# { mate } 0-1")["reason"], "checkmate");
    assert_refused("chess", "1. f4 e6 2. g4 Qh4# 1-0", 1, &["black won"]);
    assert_eq!(moves("chess", "1. e4# best by test\ne5 #solid\nmove g1 f3# so"), "move e2 e4; move e7 e5; move g1 f3");
}

#[test]
fn a_start_position_is_read_checked_and_kept() {
    let here = folder(&[("in.pgn", "[FEN \"7k/8/6K1/8/8/8/8/1R6 b - - 3 40\"]\n40... Kg8 41. Rb8# 1-0\n")]);
    let read = typed(&here, "replay in.pgn --rules chess --json --record out.pgn --customary").ok();
    assert_eq!(json_lines(&read)[0]["legal"], json!(["move h8 g8"]));
    assert!(std::fs::read_to_string(here.path().join("out.pgn")).unwrap().ends_with("\n\n40... Kg8 41. Rb8# 1-0\n"));
    assert_eq!(typed(&here, "replay out.pgn --json").ok(), read);
    assert_eq!(end("chess", "[FEN \"7k/5Q2/6K1/8/8/8/8/8 b\"]\n1/2-1/2")["reason"], "stalemate");
    for (fen, why) in [
        ("7k/8/8/8/8/8/8 w", "7 ranks"),
        ("7k/8/8/8/8/8/8/K8 w", "`K8`"),
        ("7k/8/8/8/8/8/8/Z6K w", "`Z`"),
        ("8/8/8/8/8/8/8/R6K w", "black must have one king"),
        ("R6k/8/8/8/8/8/8/7K w", "capture on h8"),
        ("7k/8/8/8/8/8/8/R6K w HAha", "`H`"),
    ] {
        assert_refused("chess", &format!("[Event \"x\"]\n[FEN \"{fen}\"]\n*"), 2, &["FEN", why]);
    }
}

const ARCHIVE: &str =
    "[Round \"1\"]\n\n1212121 1-0\n\n[Round \"2\"]\n\n12 { oops\n\n[Round \"3\"]\n\n44 { fine } 0-1\n";

#[test]
fn one_bad_game_of_an_archive_is_reported_and_the_others_count() {
    let here = folder(&[("all.pgn", ARCHIVE)]);
    for line in
        ["playtest --records all.pgn --rules connect-four --json", "playtest connect-four --records all.pgn --json"]
    {
        let run = typed(&here, line);
        assert!(run.status == 1 && run.err.contains("all.pgn:7:"), "{}", run.err);
        assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap()["games"], 2);
    }
}

#[test]
fn games_are_written_out_in_either_form_and_over_nothing_else() {
    let here =
        folder(&[("in.txt", &format!("[Event \"x\"]\n{BEFORE_A_PASS}e3 0-1\n[Event \"y\"]\nf5")), ("mine", "notes")]);
    let read = typed(&here, "replay in.txt --rules othello --json").ok();
    for flags in ["a.record", "a.pgn --customary"] {
        typed(&here, &format!("replay in.txt --rules othello -q --record {flags}")).ok();
        assert_eq!(typed(&here, &format!("replay {} --json", flags.split(' ').next().unwrap())).ok(), read);
    }
    assert!(typed(&here, "replay in.txt --rules othello -q --record mine").refused().contains("--overwrite"));
    typed(&here, "replay in.txt --rules othello -q --record in.txt --overwrite").refused();
    assert!(typed(&here, "suggest in.txt --rules othello --bot greedy").ok().starts_with("white: place"));
}
