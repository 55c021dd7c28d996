//! The requests that programs make, and that no move is lost.

use std::fs;

use serde_json::{Value, json};

use super::{Link, serve, words};
use crate::support::{folder, json_lines, root, typed};

#[test]
fn a_position_is_that_of_replay_with_a_revision() {
    let here = folder(&[]);
    let table = serve(&here, "leduc-poker --seed 3 --record a.record");
    let mut answered = table.link("p1").play("raise");
    assert_eq!(answered, table.link("p1").position());
    assert!(answered.as_object_mut().unwrap().shift_remove("revision").unwrap().is_u64());
    assert_eq!(Some(&answered), json_lines(&typed(&here, "replay a.record --as p1 --json").ok()).last());
    let watched = table.link("watch").position();
    assert_eq!((&watched["legal"], &watched["view"]["zones"]["p1.hand"]), (&json!([]), &json!({ "count": 1 })));
    assert_eq!(table.link("host").position(), watched);
}

#[test]
fn each_refusal_has_its_status_and_changes_nothing() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe");
    let [x, o, watch] = ["x", "o", "watch"].map(|name| table.link(name));
    let first = x.position()["revision"].clone();
    x.play("place a1");
    let before = o.position();
    assert_eq!(o.move_at("place b2", &first).status, 409);
    assert_eq!(o.move_at("place b2", &json!(-1)).status, 409);
    assert_eq!(o.try_move("place a1").json(), json!({ "error": "a1 is taken", "code": "illegal_move" }));
    for (link, made) in
        [(&o, "place a1"), (&o, "undo"), (&o, ""), (&o, "! put x a2"), (&o, "place b2; place c3"), (&x, "place b2")]
    {
        assert_eq!(link.try_move(made).status, 422, "{made}");
    }
    for body in [
        "",
        "place b2",
        "[\"place b2\",2]",
        r#"{"move":"place b2"}"#,
        r#"{"move":7,"revision":2}"#,
        r#"{"move":"b2","revision":"2"}"#,
    ] {
        assert_eq!(o.post("/move", body).status, 400, "{body}");
    }
    assert_eq!(
        [64 << 10, (64 << 10) + 1, 2 << 20].map(|size| o.post("/move", &" ".repeat(size)).status),
        [400, 413, 413]
    );
    assert_eq!([watch.try_move("place b2").status, watch.ask(json!({ "ask": "undo" })).status], [403, 403]);
    assert_eq!(x.ask(json!({ "ask": "sight", "value": "referee" })).status, 403);
    for path in [format!("{}x", o.path), o.path.replace("/s/", "/h/"), o.path[..20].into(), "/s/".into(), "/".into()] {
        let wrong = Link { path, ..o.clone() };
        let answers = [wrong.get(""), wrong.get("/position"), wrong.get("/move"), wrong.post("/move", "{}")];
        assert_eq!(answers.map(|it| it.status), [404; 4]);
    }
    assert_eq!(o.position(), before);
}

#[test]
fn a_bot_has_no_link_and_answers_by_itself() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe --bot o=random");
    assert_eq!(table.links["seats"].as_object().unwrap().keys().collect::<Vec<_>>(), ["x"]);
    let mut socket = table.link("watch").socket();
    table.play(&["place b2"]);
    let plies: Vec<Value> = socket.until(|frame| frame["ply"] == 2).iter().map(|frame| frame["ply"].clone()).collect();
    assert_eq!(plies, [0, 1, 2]);
}

#[test]
fn a_table_comes_back_with_its_paths_bots_and_deal_and_a_copy_does_not() {
    let here = folder(&[]);
    let paths = |table: &super::Served| ["host", "watch", "p1"].map(|name| table.link(name).path);
    let table = serve(&here, "pig --bot p2=greedy --record a.record");
    let (links, before) = (paths(&table), table.link("p1").position());
    drop(table);
    let table = serve(&here, "--resume a.record");
    assert_eq!((paths(&table), table.link("p1").position()), (links.clone(), before));
    assert!(table.links["seats"]["p2"].is_null());
    table.play(&["roll"]);
    drop(table);

    let record = fs::read_to_string(here.path().join("a.record")).unwrap();
    assert!(record.contains("p1: roll") && links.iter().all(|path| path.len() > 24 && !record.contains(&path[3..])));
    fs::write(here.path().join("b.record"), &record).unwrap();
    let copy = serve(&here, "--resume b.record");
    assert!(paths(&copy).iter().all(|path| !links.contains(path)));
    copy.play(&["roll"]);
    assert_eq!(fs::read_to_string(here.path().join("b.record")).unwrap(), record);
    assert!(typed(&here, "serve hex --record a.record --port 0").refused().contains("already holds"));
}

#[test]
fn a_table_that_an_earlier_version_kept_comes_back() {
    let frozen = root().join("tests/frozen/table");
    let files = ["friday.record", "friday.record.table", "friday-2.record", "friday-2.record.table"];
    let texts = files.map(|name| fs::read_to_string(frozen.join(name)).unwrap());
    let here = folder(&files.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>());
    let table = serve(&here, "--resume friday.record");
    assert!(texts[3].contains(&table.link("p2").path[3..]) && table.links["seats"]["p3"].is_null());
    assert!(
        table.link("p2").part("status").contains("You have chosen") && table.link("p1").part("table").contains("Ada")
    );
    let first = table.link("p1").position()["legal"][0].clone();
    assert!(table.link("p1").play(first.as_str().unwrap())["ply"].as_u64() >= Some(2));
}

#[test]
fn a_server_that_is_killed_at_any_moment_loses_no_move_that_it_acknowledged() {
    let here = folder(&[]);
    let (mut table, mut acknowledged) = (serve(&here, "pig --set goal=100000 --record a.record"), 0);
    for round in 0..12 {
        let (links, (progress, progressed)) = (["p1", "p2"].map(|name| table.link(name)), std::sync::mpsc::channel());
        let mut position = links[0].position();
        let ply = position["ply"].as_u64().unwrap();
        assert!((acknowledged..=acknowledged + 1).contains(&ply), "{ply} after {acknowledged}");
        let player = std::thread::spawn(move || {
            loop {
                let body = json!({ "move": "roll", "revision": position["revision"] }).to_string();
                let answer = links[usize::from(position["to_move"] == "p2")].try_send("POST", "/move", "", &body);
                let Some(next) = answer.and_then(|it| serde_json::from_str::<Value>(&it.body).ok()) else {
                    return position;
                };
                position = next;
                _ = progress.send(());
            }
        });
        progressed.iter().take(1 + round % 3).for_each(drop);
        std::thread::sleep(std::time::Duration::from_micros(370 * round as u64));
        drop(table);
        acknowledged = player.join().unwrap()["ply"].as_u64().unwrap();
        table = serve(&here, "--resume a.record");
    }
    assert!(acknowledged >= 24);
}

#[test]
fn a_move_that_cannot_be_saved_is_refused_and_can_be_made_later() {
    let here = folder(&[("games/keep", "")]);
    let table = serve(&here, "dragon-crossing --seed 1 --record games/a.record");
    let [blue, red, host] = ["blue", "red", "host"].map(|name| table.link(name));
    let before = [blue.position(), red.position()];
    let (own, early) = (words(&before[0]["legal"])[0], words(&before[1]["early"])[0]);
    fs::rename(here.path().join("games"), here.path().join("gone")).unwrap();
    for refused in [
        blue.try_move(own),
        red.try_move(early),
        red.ask(json!({ "ask": "resign" })),
        red.ask(json!({ "ask": "note", "value": "lost" })),
    ] {
        assert_eq!((refused.status, &refused.json()["code"]), (422, &json!("file")));
        assert!(refused.body.contains("disk is full") && !refused.body.contains("a.record"));
    }
    assert_eq!([blue.position(), red.position()], before);
    assert!(host.part("host").contains("cannot write games/a.record") && !red.part("story").contains("lost"));
    fs::rename(here.path().join("gone"), here.path().join("games")).unwrap();
    assert_eq!(blue.play(own)["ply"], 1);
    assert!(fs::read_to_string(here.path().join("games/a.record")).unwrap().contains(own));
    assert!(!host.part("host").contains("cannot write"));
}
