//! From a request to the keeper's work, and from that to an answer.

use std::sync::{Arc, PoisonError, RwLock};

use axum::Router;
use axum::extract::{FromRequestParts, Request, State, WebSocketUpgrade};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::asks::Ask;
use super::guard::{self, Denial, Rates};
use super::keeper::{Desk, Keeper};
use super::{Address, address, frame, page, rulebook, socket};
use crate::diagnostic::Cause;
use crate::room::table::{Guest, Links};
use crate::scene::html::{STYLE, faces};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/assets");

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const CSS: &str = "text/css; charset=utf-8";
const SVG: &str = "image/svg+xml";

/// What a request counts as, if it may have the whole game played again or the script run many times.
const HEAVY: u32 = 25;

pub struct Server {
    pub desk: Desk,
    pub links: Arc<RwLock<Links>>,
    pub address: Arc<Address>,
    pub rates: Rates,
}

/// A link with a wrong secret is unknown whatever follows it, so there is one handler, which looks at that first.
pub fn router(server: Server) -> Router {
    let handler = |State(server): State<Arc<Server>>, request: Request| async move {
        guard::seal(server.answer(request).await.into_response())
    };
    Router::new().fallback(handler).with_state(Arc::new(server))
}

fn typed(media_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, media_type)], body).into_response()
}

fn asset(name: &str) -> Result<Response, Denial> {
    if name == "scene.css" {
        return Ok(typed(CSS, STYLE));
    }
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => CSS,
        _ => SVG,
    };
    ASSETS.get_file(name).map(|file| typed(media_type, file.contents())).ok_or_else(Denial::not_found)
}

impl Server {
    async fn answer(&self, request: Request) -> Result<Response, Denial> {
        let (mut head, body) = request.into_parts();
        guard::check_sender(&self.address, &head.headers)?;
        let (uri, is_post) = (head.uri.clone(), head.method == Method::POST);
        let is_get = [Method::GET, Method::HEAD].contains(&head.method);
        let (door, secret, rest) = match self.address.within(uri.path()).split('/').collect::<Vec<_>>()[..] {
            ["", "assets", name] if is_get => return asset(name),
            ["", door, secret, ref rest @ ..] => (door, secret, rest.to_vec()),
            _ => return Err(Denial::not_found()),
        };
        let guest = self.links.read().unwrap_or_else(PoisonError::into_inner).find(door, secret);
        let guest = guest.ok_or_else(Denial::not_found)?;
        let is_heavy = matches!(rest[..], ["ask" | "story" | "rules" | "past", ..]);
        self.rates.admit(&guest, if is_heavy { HEAVY } else { 1 }).await?;
        match rest[..] {
            ["move" | "ask"] if is_post && guest == Guest::Watcher => {
                _ = guard::read_body(body).await;
                Err(Denial::forbidden("this link is for watching"))
            }
            ["move"] if is_post => self.play(guest, &guard::read_body(body).await?).await,
            ["ask"] if is_post => {
                let ask: Ask = serde_json::from_slice(&guard::read_body(body).await?)
                    .map_err(|error| Denial::malformed(format!("this request cannot be read: {error}")))?;
                Ok(typed(JSON, ask.answer(&self.desk, guest).await?.to_string()))
            }
            ["socket"] if is_get => match WebSocketUpgrade::from_request_parts(&mut head, &()).await {
                Ok(upgrade) => socket::open(upgrade, self.desk.clone(), guest).await,
                Err(rejection) => Err(Denial::malformed(rejection.body_text())),
            },
            _ if is_get && !matches!(rest[..], ["move" | "ask"]) => self.get(guest, &rest, uri.query()).await,
            [] | ["move" | "ask" | "position"] => {
                Err(Denial::new(StatusCode::METHOD_NOT_ALLOWED, Cause::Syntax, "this takes another method"))
            }
            _ => Err(Denial::not_found()),
        }
    }

    async fn play(&self, guest: Guest, body: &[u8]) -> Result<Response, Denial> {
        let sent: Value = serde_json::from_slice(body).unwrap_or_default();
        let revision = sent["revision"].as_u64().or(sent["revision"].as_i64().map(|_| u64::MAX));
        let Some((text, revision)) = sent["move"].as_str().map(str::to_owned).zip(revision) else {
            return Err(Denial::malformed(r#"send JSON such as {"move":"place a1","revision":7}"#));
        };
        let position = self.desk.ask(move |keeper| {
            keeper.change()?.play(&guest, revision, &text)?;
            keeper.position(&guest)
        });
        Ok(typed(JSON, position.await?))
    }

    async fn get(&self, guest: Guest, rest: &[&str], query: Option<&str>) -> Result<Response, Denial> {
        let (desk, number) = (&self.desk, |text: &str| text.parse::<usize>().map_err(|_| Denial::not_found()));
        Ok(match (rest, query.and_then(|query| query.split_once('='))) {
            // The page names these by a query alone, so that its text holds no secret.
            ([], Some(("looks", _))) => {
                let looks = |keeper: &mut Keeper| {
                    let (edition, spec) = (keeper.edition, keeper.table()?.rules().spec());
                    let urls = frame::picture_urls(spec, edition);
                    Ok(faces::stylesheet(spec, |name| urls.get(name).cloned()))
                };
                typed(CSS, desk.ask(looks).await.unwrap_or_default())
            }
            ([], Some(("picture", index))) => {
                let index = number(index.split('&').next().unwrap_or_default())?;
                let rules = desk.ask(|keeper| Ok(keeper.table()?.rules().clone())).await?;
                let read = move || rules.files().picture(rules.spec().looks.pictures.get_index(index)?).ok();
                let picture = tokio::task::spawn_blocking(read).await.ok().flatten().ok_or_else(Denial::not_found)?;
                let headers = [
                    (header::CONTENT_SECURITY_POLICY, guard::PICTURE_POLICY),
                    (header::CACHE_CONTROL, "private, max-age=60"),
                ];
                typed(picture.media_type, (headers, picture.bytes))
            }
            ([], Some(("code", path))) if guest == Guest::Host => {
                let code = address::qr_picture(&self.address.link(path)).filter(|_| path.starts_with('/'));
                typed(SVG, code.ok_or_else(Denial::not_found)?)
            }
            ([], _) => typed(HTML, desk.ask(move |keeper| Ok(page::page(&guest, &keeper.frame(&guest)))).await?),
            (["position"], _) => typed(JSON, desk.ask(move |keeper| keeper.position(&guest)).await?),
            (["frame"], _) => {
                let frame = desk.ask(move |keeper| Ok(keeper.frame(&guest))).await?;
                typed(JSON, axum::body::Bytes::from(frame.text))
            }
            (["rules"], _) => {
                typed(HTML, desk.ask(|keeper| Ok(frame::safe(rulebook::rules(keeper.table()?.rules())))).await?)
            }
            (["story"], _) => typed(
                HTML,
                desk.ask(move |keeper| Ok(frame::safe(frame::story(&keeper.table()?.story(&guest, 0))))).await?,
            ),
            (["past", index], _) => {
                let index = number(index)?;
                let past = move |keeper: &mut Keeper| {
                    let edition = keeper.edition;
                    frame::past(keeper.table()?, &guest, index, edition)
                };
                typed(JSON, desk.ask(past).await?.to_string())
            }
            _ => return Err(Denial::not_found()),
        })
    }
}
