//! Secrets stay secret, text stays text, and nobody can hold the table up.

use std::net::TcpStream;

use serde_json::json;

use super::{Link, serve};
use crate::support::folder;

/// All that a link is sent while a seat pins a note, moves early, takes back and reconnects.
fn sent_to(name: &str, hand: &str, pick: &str, seed: u64) -> Vec<String> {
    let record = format!("[Game dragon-crossing]\n* blue.deck: fire water ghost ghost\n* red.deck: {hand}");
    let here = folder(&[("a.record", &record)]);
    let table = serve(&here, &format!("--resume a.record --seed {seed}"));
    let [link, blue, red] = [name, "blue", "red"].map(|name| table.link(name));
    let (mut socket, mut sent) = (link.socket(), Vec::new());
    let mut look = || {
        sent.extend(
            ["", "?looks=0", "/position", "/frame", "/story", "/past/0", "/rules"].map(|it| link.get(it).ok().body),
        )
    };
    look();
    red.ask(json!({ "ask": "note", "value": format!("I will pick {pick}") })).ok();
    red.play(&format!("duel {pick}"));
    look();
    red.ask(json!({ "ask": "undo" })).ok();
    blue.play("duel fire");
    look();
    blue.ask(json!({ "ask": "undo" })).ok();
    look();
    blue.play("duel water");
    sent.push(blue.try_move("duel fire").body);
    let frames = socket.until(|frame| {
        frame["parts"]["last"].as_str().unwrap().contains("duel") && frame["revision"].as_u64() >= Some(4)
    });
    sent.extend(frames.iter().chain(&link.socket().until(|_| true)).map(ToString::to_string));
    sent
}

#[test]
fn twin_games_send_a_seat_and_the_watchers_the_same_bytes() {
    let twins = |name| {
        [
            sent_to(name, "thunder fire ghost water", "fire", 1),
            sent_to(name, "water water rainbow thunder", "thunder", 2),
        ]
    };
    for name in ["blue", "watch"] {
        let [one, other] = twins(name);
        assert!(one == other && one.len() > 32, "{name}");
    }
    let [one, other] = twins("red");
    assert!(one != other);
}

#[test]
fn earlier_positions_do_not_help_to_remember() {
    let here = folder(&[]);
    let table = serve(&here, "dragonic --seed 1");
    table.play(&["choose body1", "choose body2", "flip 1"]);
    let p2 = table.link("p2");
    let tile = p2.position()["view"]["zones"]["table"]["cells"]["1"][0]["kind"].as_str().unwrap().to_owned();
    table.play(&["leave"]);
    assert!(p2.part("table").contains(&tile) && p2.get("/frame").json()["lingers"] == true);
    table.play(&["flip 2"]);
    for rest in ["/frame", "/story", "/past/3", "/past/4"] {
        assert!(!p2.get(rest).ok().body.contains(&tile), "{rest}");
    }
}

#[test]
fn text_stays_text_and_pictures_run_no_script() {
    let markup = "</script><img src=x onerror=alert(1)>";
    let yaml =
        format!("extends: tic-tac-toe\ntitle: '{markup}'\nkinds: {{ mark: {{ help: '{markup}', picture: a.svg }} }}");
    let readme = format!("{markup}\n\n[a](javascript:alert(1)) ![b](http://example.org/b.png)");
    let here =
        folder(&[("game.yaml", &yaml), ("README.md", &readme), ("a.svg", "<svg><script>alert(1)</script></svg>")]);
    let table = serve(&here, "./");
    let x = table.link("x");
    x.ask(json!({ "ask": "note", "value": markup })).ok();
    x.ask(json!({ "ask": "name", "value": "<img src=x>" })).ok();
    table.play(&["place a1"]);
    let parts = x.get("/frame").json()["parts"].to_string();
    for text in [x.get("").body, x.get("/rules").body, x.get("/story").body, parts] {
        assert!(text.contains("&lt;img") && !text.contains("<img") && !text.contains("<a "), "{text}");
    }
    let head = x.get("").head;
    assert!(
        head.contains("default-src 'none'")
            && !head.contains("unsafe")
            && head.contains("referrer-policy: no-referrer")
    );
    let picture = x.get("?picture=0").ok();
    assert!(
        x.part("table").contains("?picture=0") && picture.head.contains("sandbox") && !picture.body.contains("alert")
    );
    assert_eq!(["?picture=1", "?picture=game.yaml", "/../../assets/../mod.rs"].map(|it| x.get(it).status), [404; 3]);
}

#[test]
fn another_site_can_neither_read_nor_drive_the_table() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe");
    let x = table.link("x");
    let body = json!({ "move": "place a1", "revision": x.position()["revision"] }).to_string();
    let upgrade = "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    for header in [
        "Origin: http://example.org",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Host: example.org",
        "Host: 127.0.0.1.example.org",
    ] {
        let send =
            |method, rest, more: &str| x.try_send(method, rest, &format!("{header}\r\n{more}"), &body).unwrap().status;
        assert_eq!(
            [send("POST", "/move", ""), send("GET", "/position", ""), send("GET", "/socket", upgrade)],
            [403; 3],
            "{header}"
        );
    }
    x.try_send("POST", "/move", &format!("Origin: http://{}\r\n", x.host), &body).unwrap().ok();
}

#[test]
fn behind_a_proxy_the_links_and_the_guards_go_by_the_public_address() {
    let here = folder(&[]);
    let table = serve(&here, "tic-tac-toe --public-url https://Example.org:443/games/ --record a.record");
    assert!(table.links["host"].as_str().unwrap().starts_with("https://example.org/games/h/"));
    let kept: serde_json::Value =
        serde_json::from_slice(&std::fs::read(here.path().join("a.record.table")).unwrap()).unwrap();
    let whole = Link { host: format!("127.0.0.1:{}", kept["table"]["port"]), ..table.link("x") };
    let stripped = Link { path: whole.path.replace("/games", ""), ..whole.clone() };
    let status = |link: &Link, origin: &str| {
        link.try_send("GET", "/position", &format!("Host: example.org\r\nOrigin: {origin}\r\n"), "").unwrap().status
    };
    assert_eq!(
        [
            status(&whole, "https://example.org"),
            status(&stripped, "https://example.org"),
            status(&whole, "http://example.org")
        ],
        [200, 200, 403]
    );
}

#[test]
fn idle_connections_a_deaf_watcher_and_a_thinking_bot_hold_nobody_up() {
    let here = folder(&[]);
    let table = serve(&here, "hex --bot white=mcts:100000000");
    let black = table.link("black");
    let _idle: Vec<TcpStream> = (0..350).map(|_| TcpStream::connect(&black.host).unwrap()).collect();
    let _deaf = table.link("watch").socket();
    let mut pages: Vec<_> = std::iter::from_fn(|| black.try_socket()).take(20).collect();
    assert_eq!(pages.len(), 16);
    black.play("place a1");
    assert!(pages[0].until(|frame| frame["ply"] == 1)[1]["parts"]["status"].as_str().unwrap().contains("is thinking"));
    black.ask(json!({ "ask": "undo" })).ok();
    assert_eq!(black.position()["ply"], 0);
    pages[1].0.send("x".repeat(2000).into()).unwrap();
    while pages[1].0.read().is_ok() {}
}
