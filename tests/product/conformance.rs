//! The games against independent implementations: legal moves, results and move counts.

use serde_json::{Value, json};

use crate::support::{files, json_lines, root, rulebox};

fn essentials(line: &Value, with_scores: bool) -> Value {
    let mut legal: Vec<&str> = line["legal"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    legal.sort_unstable();
    json!([line["ply"], line["to_move"], legal, line["winners"], with_scores.then(|| &line["scores"])])
}

#[test]
fn every_record_gives_the_expected_moves_and_result_at_every_ply() {
    let records: Vec<_> = files("tests/data/conformance", "").iter().flat_map(|game| files(game, ".record")).collect();
    assert!(records.len() >= 50);
    for record in records {
        let expected = json_lines(&std::fs::read_to_string(root().join(record.with_extension("jsonl"))).unwrap());
        let found = json_lines(&rulebox(&["replay", record.to_str().unwrap(), "--json"]).ok());
        assert_eq!(found.len(), expected.len(), "{record:?}");
        for (found, expected) in found.iter().zip(&expected) {
            let with_scores = expected.get("scores").is_some();
            // python-chess goes on listing moves in a drawn position. A game that has ended has none.
            let mut expected = expected.clone();
            if expected["to_move"].is_null() {
                expected["legal"] = json!([]);
            }
            assert_eq!(essentials(found, with_scores), essentials(&expected, with_scores), "{record:?}");
        }
    }
}

const COUNTS: [(&[&str], &[u64]); 7] = [
    (&["tic-tac-toe"], &[9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]),
    (&["connect-four"], &[7, 49, 343, 2401, 16807, 117649, 823536, 5673234]),
    (&["othello"], &[4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]),
    (&["breakthrough"], &[22, 484, 11132, 256036, 6182818]),
    (&["chess"], &[20, 400, 8902, 197281, 4865609]),
    (&["draughts"], &[7, 49, 302, 1469, 7361, 36768, 179255]),
    (&["hex", "--set", "size=3"], &[9, 72, 504, 3024, 15120, 54720, 146880, 207360, 120960]),
];

fn check_counts(most: u64, flags: &[&str]) {
    for (game, counts) in COUNTS {
        let counts: Vec<_> = counts.iter().take_while(|&&count| count <= most).collect();
        let depth = counts.len().to_string();
        let out = rulebox(&[&["perft"], game, &[&depth, "--json"], flags].concat()).ok();
        assert_eq!(json_lines(&out), [json!({ "counts": counts })], "{game:?}");
    }
}

#[test]
fn move_counts_match() {
    check_counts(400_000, &[]);
    check_counts(4000, &["--interpret"]);
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn deep_move_counts_match() {
    check_counts(u64::MAX, &[]);
}

#[test]
fn a_game_with_chance_has_no_move_counts() {
    assert!(rulebox(&["perft", "pig", "3"]).refused().contains("has chance"));
}
