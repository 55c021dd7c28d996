//! Mistakes that designers make, and what `rulebox check` tells them.

use crate::support::{files, folder, root, rulebox, rulebox_in, snapshot};

fn cases(prefix: &str) {
    let findings = folder(&[]);
    let out = findings.path().to_str().unwrap();
    let all = files("tests/broken", ".yaml");
    let names = all.iter().map(|path| path.file_stem().unwrap().to_str().unwrap());
    let names: Vec<_> = names.filter(|name| name.starts_with(prefix)).collect();
    assert!(names.len() >= 8);
    for name in names {
        let run = rulebox_in(&root().join("tests/broken"), &["check", name, "--games", "6", "--out", out], "");
        let told = run.err.replace(out, "findings").replace('\\', "/");
        assert_eq!(run.status, i32::from(told.contains("error: ")), "{name}\n{told}");
        assert!(!told.trim().is_empty(), "{name} passes");
        for message in told.trim().split("\n\n") {
            let place = message.lines().find_map(|line| line.trim().strip_prefix("--> ")).unwrap_or_default();
            assert!(
                place.split(':').skip(1).filter(|it| it.parse::<u32>().is_ok()).count() == 2,
                "{name}: no place\n{message}"
            );
            assert!(message.contains("= help: "), "{name}: no cure\n{message}");
            if let Some((_, rest)) = message.split_once("rulebox replay findings/") {
                reproduces(&findings.path().join(rest.lines().next().unwrap()), message);
            }
        }
        snapshot("broken", name, told.trim());
    }
}

/// A failing move fails again with the same words; any other finding's game is legal to its end.
fn reproduces(record: &std::path::Path, message: &str) {
    let run = rulebox(&["replay", record.to_str().unwrap()]);
    if record.to_string_lossy().contains("-error") {
        assert!(run.refused().contains(message.lines().next().unwrap()), "{record:?}");
    } else {
        run.ok();
    }
}

#[test]
fn the_game_that_they_start_from_is_sound() {
    assert_eq!(rulebox(&["check", "tests/broken/sound", "--games", "20"]).err, "");
}

#[test]
fn slips_in_the_yaml_name_their_place_and_cure() {
    cases("yaml-");
}

#[test]
fn slips_in_a_script_name_their_place_and_cure() {
    cases("script-");
}

#[test]
fn slips_in_a_variant_name_their_place_and_cure() {
    cases("variant-");
}

#[test]
fn faults_that_show_only_in_play_come_with_a_record() {
    cases("play-");
}
