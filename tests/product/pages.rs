//! The web pages: text stays text, secrets stay out, and a browser can step through a game.

use std::fs;

use tempfile::TempDir;

use crate::support::{dom, folder, rulebox_in, typed};

const MARKUP: &str = "</title></script><img src=x onerror=alert(1)>";

/// A page of each sort, of a ruleset and a record that are full of markup.
fn pages() -> TempDir {
    let yaml = format!("extends: tic-tac-toe\ntitle: '{MARKUP}'\nkinds: {{ mark: {{ symbol: '<' }} }}");
    let script = format!(r#"fn outcome(g) {{ if g.board.occupied.count == 3 {{ g.win(g.me, "{MARKUP}"); }} }}"#);
    let record = format!("[Game \"./\"]\nplace a1 # {MARKUP}\nplace b2\nplace c3");
    let here = folder(&[("game.yaml", &yaml), ("rules.rhai", &script), ("a.record", &record)]);
    typed(&here, "replay a.record --html replay.html").ok();
    typed(&here, "playtest ./ --games 20 --html study.html").ok();
    typed(&here, "review a.record --html review.html").ok();
    typed(&here, "worth ./ --bots random --html worth.html").ok();
    let (aim, vary) = (format!("ending:{MARKUP}=50%"), format!("about=a,'{MARKUP}'"));
    let flags = ["--bots", "random", "--games", "8", "--html", "tune.html", "--aim", &aim, "--vary", &vary];
    rulebox_in(here.path(), &[&["tune", "./"], &flags[..]].concat(), "").ok();
    here
}

fn read(here: &TempDir, name: &str) -> String {
    fs::read_to_string(here.path().join(name)).unwrap()
}

#[test]
fn text_from_rulesets_and_records_stays_text() {
    let here = pages();
    for page in ["replay.html", "study.html", "review.html", "worth.html", "tune.html"].map(|name| read(&here, name)) {
        assert!(page.contains("&lt;img src=x") && !page.contains("<img") && !page.contains("http:"));
    }
}

#[test]
fn a_seats_page_holds_nothing_that_it_never_saw() {
    let page = |card: &str, seat: &str| {
        let deal = format!("* blue.deck: fire {card} ghost ghost\n* red.deck: thunder thunder rainbow water");
        let here = folder(&[("a.record", &format!("[Game dragon-crossing]\n{deal}\nduel {card} # {card}"))]);
        typed(&here, &format!("replay a.record --as {seat} --html page")).ok();
        read(&here, "page")
    };
    assert_eq!(page("water", "red"), page("thunder", "red"));
    assert_ne!(page("water", "blue"), page("thunder", "blue"));
}

#[test]
fn a_page_marks_the_last_move_and_offers_moves_only_to_the_mover() {
    let here = folder(&[("a.record", "[Game othello]\nplace f5")]);
    let last = |seat: &str| {
        typed(&here, &format!("replay a.record --as {seat} --html page")).ok();
        read(&here, "page").rsplit_once("<article").unwrap().1.to_owned()
    };
    let page = last("white");
    assert_eq!(["touch named", "touch changed"].map(|class| page.matches(class).count()), [1, 1]);
    assert!(page.contains("3 moves on offer") && !last("black").contains("on offer"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_steps_through_a_game_and_draws_the_charts() {
    let here = pages();
    let keys = "for (const key of ['End', 'ArrowLeft', 'ArrowLeft']) document.dispatchEvent(new KeyboardEvent('keydown', { key }));";
    let probe = |name: &str, script: &str| {
        let page = read(&here, name).replace("</body>", &format!("<script>{script}</script></body>"));
        fs::write(here.path().join("probe.html"), page).unwrap();
        dom(&here.path().join("probe.html"))
    };
    let tell = |value: &str| format!("document.body.textContent = [{value}, document.images.length].join('|');");
    let shown = "[...document.querySelectorAll('article')].filter(it => it.checkVisibility())
        .map(it => it.querySelector('h2').textContent + '|' + it.querySelectorAll('.piece').length)";
    let dom = probe("replay.html", &format!("{keys} document.getElementById('next').click(); {}", tell(shown)));
    assert!(dom.contains("<body>2. o: place b2|2|0"), "{dom}");
    let click = "const box = document.getElementById('graph').getBoundingClientRect();
        document.elementFromPoint(box.x + 0.6 * box.width, box.y + 9).dispatchEvent(new MouseEvent('click'));";
    let dom = probe("review.html", &format!("{click} {}", tell(shown)));
    assert!(dom.contains("<body>2. o: place b2|2|0"), "{dom}");
    let drawn = "[...document.querySelectorAll('.heat')].filter(it => it.getBoundingClientRect().width > 20).length";
    let dom = probe("study.html", &tell(drawn));
    assert!(dom.contains("<body>27|0"), "{dom}");
}
