//! Cards from spreadsheets, as designers save them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::play::Dialogue;
use crate::support::{Run, folder, json_lines, json_of, root, rulebox_in, typed};

pub const HARBOUR: &str = "Name,Type,Cost,Count,Text
Tug Boat,Vessel,2,3,\"Tow a barge, then draw.\"
Café Barge,Vessel,1,2,\"Sell one \"\"éclair\"\";\ngain 2.\"
Lock Gate,Building,0,,
";

fn harbour() -> Value {
    json!({
        "tug-boat": { "label": "Tug Boat", "copies": 3, "attributes": { "type": "Vessel", "cost": 2, "text": "Tow a barge, then draw." } },
        "café-barge": { "label": "Café Barge", "copies": 2, "attributes": { "type": "Vessel", "cost": 1, "text": "Sell one \"éclair\";\ngain 2." } },
        "lock-gate": { "label": "Lock Gate", "copies": 1, "attributes": { "type": "Building", "cost": 0 } },
    })
}

/// Makes the ruleset `g` from a file.
pub fn new(sheet: impl AsRef<[u8]>, flags: &str) -> (TempDir, Run) {
    let here = folder(&[]);
    fs::write(here.path().join("cards.csv"), sheet).unwrap();
    let run = typed(&here, format!("new g --cards cards.csv {flags}").trim());
    assert_eq!(here.path().join("g").exists(), run.status == 0, "{}", run.err);
    (here, run)
}

#[track_caller]
fn kinds(sheet: impl AsRef<[u8]>, flags: &str) -> Value {
    let (here, run) = new(sheet, flags);
    run.ok();
    json_of(&here, "show g")["kinds"].take()
}

fn copies(kinds: &Value) -> String {
    let each = kinds.as_object().unwrap().iter().map(|(name, kind)| format!("{} {name}", kind["copies"]));
    each.collect::<Vec<_>>().join(", ")
}

fn saved(name: &str) -> Vec<u8> {
    fs::read(root().join("tests/data/sheets").join(name)).unwrap()
}

fn edit(here: &TempDir, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(here.path().join(file)).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(here.path().join(file), text.replace(old, new)).unwrap();
}

#[test]
fn every_way_of_saving_a_text_gives_the_same_kinds() {
    let padded = |end: &str| HARBOUR.replace("\n", &format!("{end}\n")).replace(&format!(";{end}"), ";");
    let forms = [
        HARBOUR.into(),
        HARBOUR.replace('\n', "\r\n"),
        format!("\u{feff}Harbour, draft 3\n\n{HARBOUR}\n,,,,\n"),
        format!("Harbour,,,,\n,,,,\n{HARBOUR}Name,Type,Cost,Count,Text\n"),
        padded(&",".repeat(1000)),
        HARBOUR.replace("Name,Type,Cost,Count", " NAME ,type, Cost,COUNT").replace(",2,3,", ", 2.0,+3 ,"),
    ];
    for form in forms.map(String::into_bytes).into_iter().chain(["harbour.csv", "harbour.tsv"].map(saved)) {
        assert_eq!(kinds(&form, "--copies Count"), harbour(), "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn the_headings_are_found_under_a_title_and_above_prose() {
    for (sheet, expected) in [
        ("Harbour, draft 3\nCard\tText\nOx\tDraw, discard, draw, and win.\nElk\tGo, go, go.\n", "1 ox, 1 elk"),
        ("Harbour, draft 3\n\nName,Text\nOx,Go\n", "1 ox"),
        ("\"Card, or tile\",Text\n\"Ox\",\"Go; stay\"\n", "1 ox"),
        ("Card\nBig Ox\nOld Elk\n", "1 big-ox, 1 old-elk"),
        ("Word,Sort\nName,noun\nGo,verb\n", "1 name, 1 go"),
        ("Id;Name\n1;Bob, the Bold\n2;\"Run!\" he said\n", "1 bob-the-bold, 1 run-he-said"),
    ] {
        assert_eq!(copies(&kinds(sheet, "")), expected);
    }
    assert_eq!(copies(&kinds("a~b\nc~d\ne~f\n", "--separator ~ --header 2 --name D")), "1 f");
}

#[test]
fn equal_rows_are_copies_and_rows_that_share_a_name_are_not() {
    let sheet = "Move,Reach\nDuck,1\nJab,1\nDuck,1\nJab,2\nJab,1\n";
    assert_eq!(copies(&kinds(sheet, "")), "2 duck, 2 jab, 1 jab-2");
    assert_eq!(copies(&kinds("Name,N\nOx,2\nOx,2\nElk,0\n", "--copies n")), "4 ox, 0 elk");
}

#[test]
fn any_names_and_headings_play_and_replay() {
    let names = "none,card,seat,g,players,P1,cards,Rounds,play,7 Seas,Ox!,火,Jab (red),1-0,{me},???";
    let headings = "Name,Count,Top,default,Each,Help,Symbol,Label,Colour,name,@x,max,Is empty";
    let rows: String =
        names.split(',').map(|name| format!("{name},1,2,3,4,5,a long symbol,$x,{{me}},#,6,7,yes\n")).collect();
    let (here, run) = new(format!("{headings}\n{rows}"), "");
    assert!(run.err.contains("`Count` looks like a count"), "{}", run.err);
    let kinds = json_of(&here, "show g")["kinds"].take();
    assert_eq!((&kinds["none"]["label"], &kinds["p1"]["attributes"]["label"]), (&json!("none"), &json!("$x")));
    assert_eq!(kinds["ox"]["attributes"].as_object().unwrap().len(), 12);

    let run = typed(&here, "playtest g --games 2 --save games");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let positions = json_lines(&typed(&here, "replay games/shortest-1.record --json").ok());
    assert_eq!(positions.len(), 1 + names.split(',').count());
    edit(&here, "g/rules.rhai", "fn strength(card) { 1 }", "fn strength(card) { card.count + card.top }");
    typed(&here, "playtest g --games 1").ok();
}

#[test]
fn a_cell_that_does_not_fit_is_named_by_its_row_and_column() {
    for (sheet, flags, expected) in [
        ("Name,Count\nOx,3\n\nElk,two\n", "--copies Count", "`two` in row 4, column `Count`"),
        ("Name,Count\nOx,-1\n", "--copies Count", "row 2, column `Count`"),
        ("Name,Count\nOx,1.5\n", "--copies Count", "row 2, column `Count`"),
        ("Name,Text\nOx,\"Go\nElk,Stay\n", "", "row 2, column B: this quote"),
        ("Name,Text\nOx,\"Go\nElk,\"Stay\"\n", "", "row 2, column B: this quote"),
        ("Name,Text\nOx, \"Go, go\"\n", "", "row 2, column B: this quote"),
        ("Draft\nCard,Text\nOx,\"Go; stay\nElk,Go\n", "", "row 3, column B: this quote"),
        (HARBOUR, "--copies Amount", "are `Name`, `Type`, `Cost`, `Count` and `Text`"),
        ("Name,Count\n", "", "no cards"),
        ("", "", "is empty"),
    ] {
        let told = new(sheet, flags).1.refused();
        assert!(told.contains(expected) && told.contains("cards.csv"), "{told}");
    }
    for (sheet, expected) in [
        ("Name,Text\nOx,Go, go\nElk,Stay\n", "row 2, column `C` is under no heading"),
        ("Name,Cost\nOx,1\n,2\n", "row 3 has no name"),
        ("Name,Cost\nOx,1\nElk,#REF!\n", "row 3, column `Cost` is a formula's error"),
        ("Name,Cost\nOx,1\nTotal,1\n", "row 3 looks like a sum"),
        ("Ox,1\nElk,2\n", "row 1 looks like a card"),
        ("Name,Coût\nOx,1\nElk,X\n", "`Coût` is not all numbers"),
        ("Name,Price\nOx,$1\nElk,$2\n", "`Price` is not all numbers"),
    ] {
        let run = new(sheet, "").1;
        assert!(run.status == 0 && run.err.contains(expected), "{}", run.err);
    }
    assert_eq!(new("Name,Color,Text\nOx,#a33,=1+1\nElk,#333,2 coins\n", "").1.err, "");
}

#[test]
fn a_letter_among_numbers_is_refused_where_a_script_counts_with_them_unless_it_is_a_blank() {
    let (here, _) = new("Name,Cost\nOx,1\nElk,2\nYak,-\n", "");
    edit(&here, "g/cards.csv", "Elk,2", "Elk,X");
    assert!(typed(&here, "show g").refused().contains("row 3, column Cost: X"));
    assert!(typed(&here, "show g --set attributes=null").refused().contains("`X` in row 3, column `Cost`"));
    let kinds = json_of(&here, "show g --set sheets.cards.blanks=X")["kinds"].take();
    assert_eq!(
        ["ox", "elk", "yak"].map(|it| kinds[it]["attributes"].clone()),
        [json!({ "cost": 1 }), json!({}), json!({})]
    );
}

#[test]
fn keywords_lists_and_declared_types_shape_the_cells() {
    let yaml = "extends: pig\nattributes: { sort: [beast, old-tree], eats: kinds, rare: false }
sheets: { zoo: { file: zoo.tsv, keywords: Traits, lists: Eats, rename: { Type: sort }, ignore: Notes } }";
    let sheet = "Name\tType\tTraits\tEats\tRare\tText\tNotes\nBig Ox\tBeast\tSwift, Guard\tOak; Big Ox\tx\tMoos.\t#REF!\nOak\tOld Tree\n";
    let run = typed(folder(&[("game.yaml", yaml), ("zoo.tsv", sheet)]), "show . --json");
    assert_eq!(run.err, "");
    let expected = json!({ "sort": "beast", "eats": ["oak", "big-ox"], "rare": true, "swift": true, "guard": true, "text": "Swift, Guard. Moos." });
    assert_eq!(json_lines(&run.ok())[0]["kinds"]["big-ox"]["attributes"], expected);
}

#[test]
fn variants_settings_and_options_change_a_sheets_kinds() {
    let (here, _) = new(HARBOUR, "--copies Count");
    let variant = "extends: g\nkinds: { lock-gate: null, tug-boat: { cost: 5 } }\nzones: { deck: { start: { cards: 2, café-barge: null } } }
options: { edition: { values: { first: {}, second: { sheets: { cards: two.csv } } } } }";
    fs::write(here.path().join("v.yaml"), variant).unwrap();
    fs::write(here.path().join("two.csv"), "Name,Count\nTug Boat,7\n").unwrap();
    let run = typed(&here, "show v.yaml --json");
    assert_eq!(run.err, "");
    let kinds = &json_lines(&run.ok())[0]["kinds"];
    assert_eq!(
        (copies(kinds).as_str(), &kinds["tug-boat"]["attributes"]["cost"]),
        ("6 tug-boat, 0 café-barge", &json!(5))
    );
    let set = json_of(&here, "show g --set zones.deck.start.lock-gate=4 --set kinds.lock-gate.cost=9")["kinds"].take();
    assert_eq!((&set["lock-gate"]["copies"], &set["lock-gate"]["attributes"]["cost"]), (&json!(4), &json!(9)));

    edit(&here, "v.yaml", "lock-gate: null, ", "");
    edit(&here, "v.yaml", ", café-barge: null", "");
    typed(&here, "pack v.yaml --out p.yaml").ok();
    fs::remove_file(here.path().join("two.csv")).unwrap();
    assert_eq!(copies(&json_of(&here, "show p.yaml --set edition=second")["kinds"]), "14 tug-boat");
}

#[test]
fn the_fingerprint_covers_a_sheets_rules_and_not_its_looks() {
    let (here, _) = new("Name,Cost,N,Text,Art\nOx,1,2,Go.,ox.png\nElk,2,1,,\n", "--copies N");
    let fingerprint = || json_of(&here, "show g")["fingerprint"].take();
    let mut seen = vec![fingerprint()];
    for (old, new) in [(",", ";"), ("Go.", "Stay."), ("ox.png", "art/ox.jpg"), ("Ox;", "OX;")] {
        edit(&here, "g/cards.csv", old, new);
        assert_eq!(fingerprint(), seen[0], "{new}");
    }
    edit(&here, "g/game.yaml", "# looks:", "looks: { size: mini, values: [] }");
    assert_eq!(fingerprint(), seen[0]);
    for (old, new) in [("OX;1", "OX;3"), (";2;Stay", ";4;Stay"), ("Elk", "Yak")] {
        edit(&here, "g/cards.csv", old, new);
        assert!(!seen.contains(&fingerprint()), "{new}");
        seen.push(fingerprint());
    }
}

#[test]
fn two_versions_of_a_sheet_are_compared_in_one_command_and_their_games_replay_without_them() {
    let (here, _) = new(HARBOUR, "--copies Count");
    edit(&here, "cards.csv", "Lock Gate,Building,0,", "Lock Gate,Building,0,9");
    let report = typed(&here, "compare g --vary sheets.cards=cards.csv,./cards.csv --games 20").ok();
    assert!(report.contains("cards=./cards.csv"), "{report}");
    assert!(typed(&here, "playtest g --csv g/cards.csv").refused().contains("also reads it"));
    typed(&here, "playtest g --set sheets.cards=./cards.csv --games 1 --save games").ok();
    fs::remove_file(here.path().join("cards.csv")).unwrap();
    let run = typed(&here, "replay games/shortest-1.record --json");
    assert_eq!(run.err, "");
    assert_eq!(json_lines(&run.ok()).len(), 1 + 14);
}

#[test]
fn a_ruleset_or_a_record_reads_no_sheet_outside_the_rulesets_folder() {
    let here = folder(&[("private.csv", "Name\nsesame"), ("g/.env", "Name\nsesame"), ("a.rhai", "Name\nsesame")]);
    for file in ["../private.csv", ".env", "../a.rhai"] {
        fs::write(here.path().join("g/game.yaml"), format!("extends: pig\nsheets: {{ s: {file} }}")).unwrap();
        assert!(!typed(&here, "pack g").refused().contains("sesame"));
    }
    fs::write(here.path().join("a.record"), "[Game pig]\n[Options \"sheets.s=private.csv\"]").unwrap();
    assert!(typed(&here, "replay a.record").refused().contains("no file private.csv"));
}

#[test]
fn watch_reloads_a_sheet() {
    let (here, _) = new("Name,N\nOx,1\n", "--copies N");
    let mut dialogue = Dialogue::start(here.path(), "g --watch");
    edit(&here, "g/cards.csv", "Ox,1", "Ox,1\nElk,0");
    dialogue.ask("show");
    assert_eq!(dialogue.answer()["legal"], json!(["play ox"]));
    assert!(dialogue.ask("play elk").to_string().contains("holds no elk"));
}

#[test]
fn two_thousand_cards_with_brackets_load_play_and_pack() {
    let rows: String = (0..2000).map(|n| format!("Card {n},{},{}\n", n % 7, "[x]".repeat(12))).collect();
    let (here, _) = new(format!("Name,Cost,Text\n{rows}"), "");
    typed(&here, "pack g --out p.yaml").ok();
    assert_eq!(json_of(&here, "show p.yaml")["kinds"]["card-1999"]["attributes"]["cost"], 4);
    typed(&here, "playtest g --games 2").ok();
    let rows: String = (0..4097).map(|n| format!("Card {n}\n")).collect();
    assert!(new(format!("Name\n{rows}"), "").1.refused().contains("limit is 4096"));
}

#[test]
fn warbands_paths_still_reach_its_cards_and_decks() {
    let set =
        ["kinds.gate-ox.sort=spell", "kinds.stray-hail.cast.0=deal_random 2", "zones.deck.start.sun.ditch-runner=null"];
    let set = set.into_iter().chain(["zones.deck.start.moon.gate-ox=3", "kinds.gate-ox.guard=null"]);
    let args: Vec<&str> = ["show", "warband", "--json"].into_iter().chain(set.flat_map(|it| ["--set", it])).collect();
    let run = rulebox_in(root(), &args, "");
    assert_eq!(run.err, "");
    let kinds = &json_lines(&run.ok())[0]["kinds"];
    assert_eq!((&kinds["gate-ox"]["copies"], &kinds["ditch-runner"]["copies"]), (&json!(4), &json!(0)));
    assert_eq!(
        (&kinds["gate-ox"]["attributes"]["sort"], &kinds["gate-ox"]["attributes"]["guard"]),
        (&json!("spell"), &Value::Null)
    );
    assert_eq!(kinds["stray-hail"]["attributes"]["cast"][0], "deal_random 2");
}

#[test]
fn a_misspelt_parameter_of_an_effect_is_blamed_on_its_card() {
    for (effect, expected) in
        [("create burling", "did you mean `burrling`?"), ("deal_all two", "needs a number here, and `two`")]
    {
        let set = format!("kinds.keg-beetle.death={effect}");
        let told = rulebox_in(root(), &["show", "warband", "--set", &set], "").refused();
        assert!(told.contains(expected) && !told.contains("rules.rhai"), "{told}");
    }
}

#[cfg(feature = "workbooks")]
mod workbooks {
    use std::io::{Cursor, Read, Write};

    use super::*;

    /// A workbook with one of its parts changed.
    fn tampered(name: &str, part: &str, change: impl Fn(String) -> String) -> Vec<u8> {
        let mut old = zip::ZipArchive::new(Cursor::new(saved(name))).unwrap();
        let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..old.len() {
            let (mut entry, mut text) = (old.by_index(index).unwrap(), String::new());
            if entry.enclosed_name().is_some_and(|it| it.ends_with(part)) {
                entry.read_to_string(&mut text).unwrap();
                new.start_file(part, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
                new.write_all(change(text).as_bytes()).unwrap();
            } else {
                drop(entry);
                new.raw_copy_file(old.by_index_raw(index).unwrap()).unwrap();
            }
        }
        new.finish().unwrap().into_inner()
    }

    #[test]
    fn libreoffices_workbooks_give_the_same_kinds_and_so_do_their_packs() {
        for name in ["harbour.xlsx", "harbour.ods"] {
            let (here, run) = new(saved(name), "--copies Count");
            assert!(run.ok().contains("tab `Cards`, headings in row 3"));
            typed(&here, "pack g --out p.yaml").ok();
            assert_eq!(json_of(&here, "show g")["kinds"], harbour());
            assert_eq!(json_of(&here, "show p.yaml"), json_of(&here, "show g"));
            let told = new(saved(name), "--tab slips").1.err;
            assert!(
                told.contains("row 2, column `Odds` is a formula's error")
                    && told.contains("row 3, column `Odds` is a date")
            );
            assert!(new(saved(name), "--tab Deck").1.refused().contains("Empty, Cards and Slips"));
        }
        assert!(
            new(saved("unsaved.xlsx"), "")
                .1
                .refused()
                .contains("row 4, column `Cost` is a formula with no saved value")
        );
    }

    #[test]
    fn a_workbook_that_is_damaged_or_too_large_is_refused() {
        let repeated = |xml: String| {
            let cell = r#"<table:table-cell table:number-columns-repeated="9000" office:value-type="float" office:value="1"/>"#;
            let row =
                format!(r#"<table:table-row table:number-rows-repeated="9000">{cell}</table:table-row></table:table>"#);
            xml.replacen("</table:table>", &row, 1)
        };
        for (bytes, expected) in [
            (saved("harbour.xlsx")[..3000].to_vec(), "is damaged"),
            (b"\xd0\xcf\x11\xe0".to_vec(), "old Excel file"),
            (vec![b'a'; (8 << 20) + 1], "limit of 8 MB"),
            (
                tampered("harbour.xlsx", "xl/styles.xml", |xml| xml + " ".repeat(64 << 20).as_str()),
                "unpacks to more than the limit of 64 MB",
            ),
            (tampered("harbour.ods", "content.xml", repeated), "limit of 500000 cells"),
        ] {
            let told = new(bytes, "").1.refused();
            assert!(told.contains(expected), "{told}");
        }
    }
}
