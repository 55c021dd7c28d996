//! Rulesets and records as released in format 1. They are never edited: every version must load and replay them.

use crate::support::{files, json_lines, json_of, root, rulebox};

#[test]
fn format_1_rulesets_load_and_their_records_replay_unchanged() {
    replay_unchanged("tests/frozen/format-1", "records", 17);
}

#[test]
fn so_do_those_that_use_what_was_added_to_it() {
    replay_unchanged("tests/frozen/format-1-additions", "games", 9);
}

#[test]
#[cfg(feature = "workbooks")]
fn so_do_those_with_sheets_and_looks_and_their_packs() {
    let folder = "tests/frozen/format-1-sheets";
    replay_unchanged(folder, "games", 2);
    let shown = |game: &str| rulebox(&["show", &format!("{folder}/{game}"), "--json"]).ok();
    assert_eq!(shown("harbour.pack.yaml"), shown("rulesets/harbour"));
}

fn replay_unchanged(folder: &str, records: &str, count: usize) {
    let rulesets = files(format!("{folder}/rulesets"), "");
    assert_eq!(rulesets.len(), count);
    for ruleset in rulesets {
        let name = ruleset.file_name().unwrap().to_str().unwrap();
        let record = format!("{folder}/{records}/{name}.record");
        let run = rulebox(&["replay", &record, "--rules", ruleset.to_str().unwrap(), "--json"]);
        // A warning here would mean that the fingerprint of unchanged rules has changed.
        assert_eq!(run.err, "", "{name}");
        let counts: Vec<_> =
            json_lines(&run.ok()).iter().map(|line| line["legal"].as_array().unwrap().len().to_string()).collect();
        let expected = std::fs::read_to_string(root().join(record).with_extension("choices")).unwrap();
        assert_eq!(counts.join(" "), expected.trim(), "{name}");
    }
}

#[test]
fn format_1_records_replay_under_todays_built_ins_or_from_their_packs() {
    let records = files("tests/frozen/format-1/records", ".record");
    assert!(records.len() > 17);
    for record in records {
        let run = rulebox(&["replay", record.to_str().unwrap(), "--json"]);
        assert_eq!(run.err, "", "{record:?}");
        let lines = json_lines(&run.ok());
        assert!(lines.last().unwrap()["winners"].is_array(), "{record:?}");
    }
}

#[test]
fn format_1_scenarios_pass() {
    for game in ["dragon-crossing", "dragonic"] {
        assert!(rulebox(&["test", &format!("tests/frozen/format-1/rulesets/{game}")]).ok().contains("passed"));
    }
}

#[test]
fn format_1_shards_merge() {
    let shards = ["tests/frozen/format-1/shards/1.json", "tests/frozen/format-1/shards/2.json"];
    let report: serde_json::Value =
        serde_json::from_str(&rulebox(&["merge", shards[0], shards[1], "--json"]).ok()).unwrap();
    assert_eq!((&report["games"], &report["seats"]["x"]["wins"]), (&100.into(), &54.into()));
}

#[test]
fn so_do_those_of_worth_of_a_ladder_and_of_bots_compared() {
    let merged = |sort: &str| {
        json_of(root().join("tests/frozen/format-1-advice"), &format!("merge {sort}-1.json {sort}-2.json"))
    };
    assert_eq!(merged("worth")["kinds"]["king"]["points"], 15.218056);
    let ladder = merged("ladder");
    assert_eq!([&ladder["ladder"][0]["gain"], &ladder["lead"]["lead changes"]["mean"]], [0.083333, 0.269231]);
    assert_eq!(merged("bots")["sides"][1]["seats"]["x"]["wins"], 28);
}
