//! Follows the tutorials as a reader would.

use std::fs;

use crate::support::{folder, root, rulebox_in};

#[test]
fn the_first_tutorial_works_as_written() {
    follow("docs/tutorial.md");
}

#[test]
fn the_card_tutorial_works_as_written() {
    follow("docs/card-tutorial.md");
}

#[test]
fn the_sheet_tutorial_works_as_written() {
    follow("docs/sheet-tutorial.md");
}

/// A listing goes into the last file named before it: whole after "Write", at its end after "Add to", and
/// a diff after "Change". A command must print each line shown under it, and fail only if one is an error.
fn follow(page: &str) {
    let (page, home) = (fs::read_to_string(root().join(page)).unwrap().replace("\r\n", "\n"), folder(&[]));
    let parts: Vec<&str> = page.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language == "console" {
            for session in block.split("$ rulebox ").skip(1) {
                let (command, shown) = session.split_once('\n').unwrap();
                let run = rulebox_in(home.path(), &command.split(' ').collect::<Vec<_>>(), "");
                let printed = run.out + run.err.as_str();
                assert_eq!(run.status, i32::from(shown.contains("error:")), "{command}\n{printed}");
                shown.lines().for_each(|line| assert!(printed.contains(line), "{command} lacks {line:?}:\n{printed}"));
                commands += 1;
            }
            continue;
        }
        let named =
            ["Write `", "Add to `", "Change `"].into_iter().filter_map(|verb| Some((pair[0].rfind(verb)?, verb)));
        let (at, verb) = named.max().expect("each listing names its file");
        let path = home.path().join(pair[0][at + verb.len()..].split('`').next().unwrap());
        let old = fs::read_to_string(&path).unwrap_or_default();
        let side = |without| -> String {
            block.split_inclusive('\n').filter(|line| !line.starts_with(without)).map(|line| &line[1..]).collect()
        };
        let new = match verb {
            "Write `" => block.into(),
            "Add to `" => old + block,
            _ => {
                assert!(old.contains(&side('+')), "{block}");
                old.replace(&side('+'), &side('-'))
            }
        };
        fs::write(path, new).unwrap();
    }
    assert_eq!(commands, page.matches("$ rulebox").count());
}
