//! Games on paper.

use std::fs;
use std::path::Path;

use crate::sheets::{HARBOUR, new};
use crate::support::{files, folder, json_of, typed};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The page that a command writes, and what it says on standard error.
#[track_caller]
fn print(here: impl AsRef<Path>, line: &str) -> (String, String) {
    let run = typed(&here, &format!("print {line} --out page.html"));
    assert_eq!(run.status, 0, "{}", run.err);
    (fs::read_to_string(here.as_ref().join("page.html")).unwrap(), run.err)
}

/// The kind of each face.
fn faces(page: &str) -> Vec<&str> {
    page.split("data-kind=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

/// For each sheet, the left, top, width and height of each thing on it.
fn places(page: &str) -> Vec<Vec<Vec<f64>>> {
    let numbers = |style: &str| {
        let lengths = style.split('"').next().unwrap().split(';').filter_map(|it| it.split(':').next_back());
        lengths.map(|length| length.trim_end_matches("mm").parse().unwrap()).collect()
    };
    page.split("<section class=\"sheet\">")
        .skip(1)
        .map(|sheet| sheet.split("style=\"left:").skip(1).map(numbers).collect())
        .collect()
}

#[test]
fn cards_lie_nine_to_a_sheet_and_each_back_behind_its_face() {
    let (here, _) = new("Name,N\nOx,7\nElk,4\nYak,0\n", "--copies N");
    for (paper, width) in [("a4", 210.0), ("letter", 215.9)] {
        let (page, told) = print(&here, &format!("g --backs --paper {paper}"));
        assert_eq!(faces(&page), [["ox"; 7].as_slice(), &["elk"; 4]].concat());
        assert!(told.contains("no copies of yak") && !page.contains("class=\"contents\""));
        let sheets = places(&page);
        assert_eq!(sheets.iter().map(Vec::len).collect::<Vec<_>>(), [9, 9, 2, 2]);
        for (face, back) in sheets.chunks(2).flat_map(|sides| sides[0].iter().zip(&sides[1])) {
            assert_eq!((&face[2..], &face[1..]), (&[63.0, 88.0][..], &back[1..]));
            assert!((face[0] + 63.0 + back[0] - width).abs() < 0.02, "{face:?} {back:?}");
        }
    }
}

#[test]
fn every_cell_is_printed_as_plain_text() {
    let cells = [
        "<img src=x onerror=alert(1)>",
        "</style><script>",
        "{me} and $size",
        "=1+1",
        "#a33",
        "007",
        "-",
        "no",
        "gone.png",
    ];
    let headings = "Name,Type,Text,<i>,Color,Cost,Attack,Flies,Art";
    let (here, _) = new(format!("{headings}\n{}\nOx,,,,,1,2,yes,\n", cells.join(",")), "");
    let (page, told) = print(&here, "g");
    let body = page.split_once("<body").unwrap().1;
    for cell in cells {
        assert!(body.contains(&format!("{}<", cell.replace('<', "&lt;").replace('>', "&gt;"))), "{cell}");
    }
    assert!(["<img", "<script", "<i>", "http:"].iter().all(|markup| !page.contains(markup)));
    assert!(told.contains("no picture gone.png"), "{told}");
}

#[test]
fn text_shrinks_and_a_card_on_which_it_still_does_not_fit_is_named() {
    let sheet =
        format!("Name,Text\nShort,Go.\nLong,{}\nEndless,{}\n", "Draw a card. ".repeat(60), "Draw a card. ".repeat(400));
    let (page, told) = print(&new(sheet, "").0, "g");
    let steps: Vec<_> = page.split("face-text face-text-").skip(1).map(|rest| &rest[..1]).collect();
    assert!(steps[0] < steps[1] && steps[1] < steps[2], "{steps:?}");
    assert!(told.contains("Endless") && !told.contains("Long"), "{told}");
}

#[test]
fn looks_choose_places_colours_icons_sizes_and_pictures() {
    let looks = "extends: g\nlooks:\n  cost: none\n  values: [Cost]\n  colours: { vessel: '#123' }\n  picture: '{name}.png'
  icons: { coin: coin.png }\n  groups: { building: { size: [40.5, 30], text: 'Pay {cost} [coin].', spares: 2 }, nothing: {} }";
    let (here, _) = new(HARBOUR, "--copies Count");
    fs::write(here.path().join("v.yaml"), looks).unwrap();
    ["tug-boat.png", "coin.png"].iter().for_each(|name| fs::write(here.path().join(name), PNG).unwrap());
    let (page, told) = print(&here, "v.yaml");
    assert!(told.contains("no kind, family or type `nothing`"), "{told}");
    assert_eq!(
        ["data:image/png", "data-spare=\"lock-gate\"", "class=\"face-cost"].map(|it| page.matches(it).count()),
        [2, 2, 0]
    );
    assert!(page.contains("--face-tone: #112233") && page.contains("Pay 0 <span class=\"face-icon"));
    assert_eq!(places(&page)[0].last().unwrap()[2..], [40.5, 30.0]);
    assert!(!print(&here, "v.yaml --save-ink --only tug-boat").0.contains("data:image"));

    typed(&here, "pack v.yaml --out p.yaml").ok();
    assert_eq!(print(&here, "p.yaml").0, page);
    assert!(typed(&here, "show v.yaml --set looks.size=500").refused().contains("190 by 260 mm"));
    assert!(typed(&here, "show v.yaml --set looks.colour=mauve").refused().contains("no colour `mauve`"));
}

#[test]
fn a_picture_comes_only_from_the_rulesets_folder_and_a_pack_past_its_limit_is_not_written() {
    let here =
        folder(&[("g/game.yaml", "extends: hearts\nlooks: { picture: ../private.png }"), ("g/page.png", "<html>")]);
    fs::write(here.path().join("private.png"), PNG).unwrap();
    for (set, expected) in [("", "outside the ruleset's folder"), (" --set looks.picture=page.png", "is no picture")] {
        let (page, told) = print(&here, &format!("g{set}"));
        assert!(!page.contains("data:image") && told.contains(expected), "{told}");
        assert!(typed(&here, &format!("pack g{set}")).refused().contains(expected));
    }
    for suit in ["c", "d", "h", "s"] {
        fs::write(here.path().join(format!("g/{suit}.png")), [PNG, &vec![0; (8 << 20) - 8]].concat()).unwrap();
    }
    fs::write(
        here.path().join("g/game.yaml"),
        "extends: hearts\nlooks: { picture: '{suit}.png', back: { picture: back.png } }",
    )
    .unwrap();
    fs::write(here.path().join("g/back.png"), PNG).unwrap();
    assert!(typed(&here, "pack g --out p.yaml").refused().contains("limit of 32 MB"));
}

#[test]
#[ignore = "slow"]
fn a_pack_of_many_megabytes_is_read_again() {
    let here = folder(&[("game.yaml", "extends: hearts\nlooks: { picture: a.png }")]);
    fs::write(here.path().join("a.png"), [PNG, &vec![0; 7 << 20]].concat()).unwrap();
    typed(&here, "pack . --out p.yaml").ok();
    assert_eq!(print(&here, "p.yaml --only qs").0, print(&here, ". --only qs").0);
}

#[test]
fn only_what_has_changed_is_printed_again_and_bears_another_mark() {
    let (here, _) = new("Name,Cost,N,Art\nOx,1,2,\nElk,2,2,\nYak,3,2,yak.png\nEmu,4,1,\nGnu,5,1,\n", "--copies N");
    fs::write(here.path().join("g/yak.png"), PNG).unwrap();
    typed(&here, "pack g --out old.yaml").ok();
    typed(&here, "playtest g --games 1 --save games").ok();
    let kept = format!("games/g.{}.pack.yaml", json_of(&here, "show g")["fingerprint"].as_str().unwrap());
    assert_eq!(faces(&print(&here, &format!("g --changed-since {kept}")).0), [""; 0]);

    typed(&here, "replay games/shortest-1.record --html replay.html").ok();
    assert!(fs::read_to_string(here.path().join("replay.html")).unwrap().contains("data:image/png"));

    let sheet = "N,Name,Cost,Art\n1,Gnu,5,\n2,Ox,9,\n3,Elk,2,\n2,Yak,3,yak.png\n1,Cow,1,\n";
    fs::write(here.path().join("g/cards.csv"), sheet).unwrap();
    assert_eq!(faces(&print(&here, "g --changed-since old.yaml").0), ["ox", "ox", "elk", "cow"]);
    assert!(typed(&here, "print g --changed-since old.yaml --out page.html").ok().contains("old set: 2 ox, 1 emu."));
    fs::write(here.path().join("g/yak.png"), [PNG, b"more"].concat()).unwrap();
    assert_eq!(faces(&print(&here, "g --changed-since old.yaml --only Yak,gnu").0), ["yak", "yak"]);

    let mark =
        |game, kind| print(&here, &format!("{game} --only {kind}")).0.rsplit_once("<span>#").unwrap().1[..4].to_owned();
    assert!(mark("g", "gnu") == mark("old.yaml", "gnu") && mark("g", "ox") != mark("old.yaml", "ox"));
    assert!(typed(&here, "print g --only oks --out page.html").refused().contains("no kind `oks`"));
    assert!(typed(&here, "print g --out g/cards.csv").refused().contains("something other than a report"));
}

#[test]
fn every_built_in_game_prints_a_face_for_each_copy_within_the_paper() {
    let here = folder(&[]);
    for path in files("rulesets", "") {
        let game = path.file_name().unwrap().to_str().unwrap();
        let (page, told) = print(&here, &format!("{game} --paper letter"));
        assert!(!told.contains("warning"), "{game}: {told}");
        for (name, kind) in json_of(&here, &format!("show {game}"))["kinds"].as_object().unwrap() {
            assert_eq!(kind["copies"], faces(&page).iter().filter(|it| *it == name).count(), "{game} {name}");
        }
        let is_inside =
            |at: &Vec<f64>| at[0] >= 5.0 && at[1] >= 5.0 && at[0] + at[2] <= 211.0 && at[1] + at[3] <= 274.5;
        assert!(places(&page).iter().flatten().all(is_inside), "{game}");
    }
    assert_eq!(typed(&here, "show hearts --set kinds.card.each.suit.c=null").err.matches("family or type").count(), 0);
    let page = print(&here, "dragon-crossing").0;
    assert!(page.contains("row 1 of 1, column 2 of 2") && page.contains("Castle (blue) on b1 f1"));
}

/// The lines are counted without a browser, so this holds the count against one.
#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_a_card_at_its_true_size_and_whole_unless_it_was_warned_of() {
    let words =
        ["Draw a card, then discard one.", "WHENEVER A MAMMOTH WANDERS", "Überraschungsangriffsmöglichkeit", "+1/+1\n"];
    let row = |n: usize| {
        format!("{},Type {n},{},{n},\"{}\"\n", "Wide Name ".repeat(1 + n % 5), n % 9, vec![words[n % 4]; n].join(" "))
    };
    let (here, _) =
        new((0..90).map(row).fold("Name,Type,Cost,Attack,Text\n".to_owned(), |sheet, row| sheet + row.as_str()), "");
    let (page, told) = print(&here, "g");
    let script = "const faces = [...document.querySelectorAll('[data-kind]')], box = faces[0].querySelector('.face-sheet').getBoundingClientRect();
        const cut = faces.filter(it => [...it.querySelectorAll('.face-text')].some(text => text.scrollHeight > text.clientHeight + 1));
        document.body.textContent = [box.width, box.height].map(it => (it * 25.4 / 96).toFixed(1)).concat(cut.map(it => it.dataset.kind)).join(' ');";
    let page = page
        .replace("img-src", "script-src 'unsafe-inline'; img-src")
        .replace("</body>", &format!("<script>{script}</script></body>"));
    fs::write(here.path().join("probe.html"), page).unwrap();
    let dom = crate::support::dom(&here.path().join("probe.html"));
    let shown: Vec<&str> =
        dom.rsplit_once("</body>").unwrap().0.rsplit_once('>').unwrap().1.split_whitespace().collect();
    assert_eq!(shown[..2], ["63.0", "88.0"]);
    assert!(shown.len() > 2 && shown[2..].iter().all(|kind| told.contains(&format!("`{kind}`"))), "{shown:?}\n{told}");
    assert!(told.matches("does not fit").count() <= shown.len() + 8, "{shown:?}\n{told}");
}
