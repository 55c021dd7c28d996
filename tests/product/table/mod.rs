//! `rulebox serve`, as a program meets it. What a browser makes of the page is in `tests/browser`.

mod early;
mod hosting;
mod protocol;
mod trust;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;

/// Only a test that has already failed waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A running table. Dropping it is `kill -9`.
struct Served {
    server: Child,
    links: Value,
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// Serves from a folder, which also gets the autosaves.
#[track_caller]
fn serve(here: impl AsRef<Path>, line: &str) -> Served {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulebox"));
    command.arg("serve").args(line.split_whitespace()).args(["--port", "0", "--json"]);
    command.current_dir(&here).env("XDG_STATE_HOME", here.as_ref()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let mut served =
        Served { server: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), links: Value::Null };
    let mut first = String::new();
    BufReader::new(served.server.stdout.take().unwrap()).read_line(&mut first).unwrap();
    served.links = serde_json::from_str(&first).unwrap_or_else(|_| panic!("`serve {line}` did not start"));
    served
}

impl Served {
    /// The link of a seat, or of `host` or `watch`.
    #[track_caller]
    fn link(&self, name: &str) -> Link {
        let link = self.links["seats"].get(name).unwrap_or(&self.links[name]).as_str().unwrap();
        let (host, path) = link.split_once("://").unwrap().1.split_once('/').unwrap();
        Link { host: host.into(), path: format!("/{path}") }
    }

    /// Makes each move for the seat whose turn it is.
    #[track_caller]
    fn play(&self, moves: &[&str]) {
        for made in moves {
            self.link(self.link("watch").position()["to_move"].as_str().unwrap()).play(made);
        }
    }
}

#[derive(Clone, Debug)]
struct Link {
    host: String,
    path: String,
}

#[derive(Debug)]
struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 200, "{}", self.body);
        self
    }
}

impl Link {
    /// None if the server does not answer. `headers` are whole lines.
    fn try_send(&self, method: &str, rest: &str, headers: &str, body: &str) -> Option<Answer> {
        let mut stream = TcpStream::connect(&self.host).ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.host) };
        let (path, length, mut answer) = (&self.path, body.len(), Vec::new());
        let request = format!(
            "{method} {path}{rest} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_end(&mut answer)).ok()?;
        let answer = String::from_utf8_lossy(&answer);
        let (head, body) = answer.split_once("\r\n\r\n")?;
        Some(Answer { status: head.split(' ').nth(1)?.parse().ok()?, head: head.into(), body: body.into() })
    }

    #[track_caller]
    fn get(&self, rest: &str) -> Answer {
        self.try_send("GET", rest, "", "").unwrap()
    }

    #[track_caller]
    fn post(&self, rest: &str, body: &str) -> Answer {
        self.try_send("POST", rest, "", body).unwrap()
    }

    #[track_caller]
    fn position(&self) -> Value {
        self.get("/position").ok().json()
    }

    #[track_caller]
    fn move_at(&self, made: &str, revision: &Value) -> Answer {
        self.post("/move", &json!({ "move": made, "revision": revision }).to_string())
    }

    #[track_caller]
    fn try_move(&self, made: &str) -> Answer {
        self.move_at(made, &self.position()["revision"])
    }

    #[track_caller]
    fn play(&self, made: &str) -> Value {
        self.try_move(made).ok().json()
    }

    /// Asks as the page does, at the present revision.
    #[track_caller]
    fn ask(&self, mut ask: Value) -> Answer {
        ask["revision"] = self.get("/frame").json()["revision"].take();
        self.post("/ask", &ask.to_string())
    }

    /// A part of the page as it is now.
    #[track_caller]
    fn part(&self, name: &str) -> String {
        self.get("/frame").ok().json()["parts"][name].as_str().unwrap().into()
    }

    fn try_socket(&self) -> Option<Socket> {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        tungstenite::client(format!("ws://{}{}/socket", self.host, self.path), stream).ok().map(|it| Socket(it.0))
    }

    #[track_caller]
    fn socket(&self) -> Socket {
        self.try_socket().unwrap()
    }
}

struct Socket(WebSocket<TcpStream>);

impl Socket {
    /// The frames that come, up to one that is wanted.
    #[track_caller]
    fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut frames = Vec::new();
        while !frames.last().is_some_and(&is_wanted) {
            if let tungstenite::Message::Text(text) = self.0.read().unwrap() {
                frames.push(serde_json::from_str(&text).unwrap());
            }
        }
        frames
    }
}

fn words(moves: &Value) -> Vec<&str> {
    moves.as_array().map_or(Vec::new(), |moves| moves.iter().map(|it| it.as_str().unwrap()).collect())
}
