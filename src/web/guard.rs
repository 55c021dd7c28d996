//! What every request must pass, and what every answer carries.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::Address;
use crate::diagnostic::{Cause, Diagnostic, Error, limits};
use crate::room::Refusal;
use crate::room::table::Guest;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// For a picture that is opened as a page of its own.
pub const PICTURE_POLICY: &str = "default-src 'none'; img-src data:; sandbox";

/// So much of a body that is too long is read and dropped, since its sender may not listen until it is done.
const DRAINED_BYTES: usize = 16 << 20;
/// A request that the rate would keep waiting for longer is refused.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A request that is not carried out.
#[derive(Debug)]
pub struct Denial {
    status: StatusCode,
    cause: Cause,
    message: String,
}

impl Denial {
    pub fn new(status: StatusCode, cause: Cause, message: impl Into<String>) -> Self {
        Self { status, cause, message: message.into() }
    }

    pub fn not_found() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            Cause::UnknownName,
            "there is no such link at this table; ask the host for yours",
        )
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, Cause::Forbidden, message)
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, Cause::Syntax, message)
    }

    pub fn too_many(message: &str) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, Cause::Limit, message)
    }
}

impl<T: Into<Refusal>> From<T> for Denial {
    fn from(refusal: T) -> Self {
        let faults = Error::from(refusal.into()).faults;
        let cause = faults.first().map_or(Cause::Invalid, |fault| fault.cause);
        let status = match cause {
            Cause::Stale => StatusCode::CONFLICT,
            Cause::Forbidden => StatusCode::FORBIDDEN,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, cause, faults.iter().map(Diagnostic::brief).collect::<Vec<_>>().join("; "))
    }
}

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        let body = json!({ "error": self.message, "code": self.cause.code() }).to_string();
        (self.status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
    }
}

pub fn seal(mut response: Response) -> Response {
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Programs send no `Origin`, and a browser always does when another site's script asks.
pub fn check_sender(address: &Address, headers: &HeaderMap) -> Result<(), Denial> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !address.is_own_host(host) {
        return Err(Denial::forbidden(
            "the table does not answer to this name; behind a proxy, give it with --public-url",
        ));
    }
    let is_own = |origin: &HeaderValue| origin.to_str().is_ok_and(|origin| address.is_own_origin(origin, host));
    if !headers.get_all(header::ORIGIN).iter().all(is_own) {
        return Err(Denial::forbidden("another site may not use the table; behind a proxy, give --public-url"));
    }
    Ok(())
}

pub async fn read_body(mut body: Body) -> Result<Vec<u8>, Denial> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    let announced = body.size_hint().lower();
    let is_too_long = announced > limits::BODY_BYTES as u64;
    let reading = async {
        while length <= DRAINED_BYTES
            && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
        {
            let data = frame.ok()?.into_data().unwrap_or_default();
            length += data.len();
            bytes.extend_from_slice(if length <= limits::BODY_BYTES { &data } else { &[] });
        }
        Some(())
    };
    let read = tokio::time::timeout(Duration::from_secs(if is_too_long { 1 } else { limits::PATIENCE }), reading).await;
    if is_too_long || length > limits::BODY_BYTES {
        let message = format!("a request has at most {} bytes", limits::BODY_BYTES);
        return Err(Denial::new(StatusCode::PAYLOAD_TOO_LARGE, Cause::Limit, message));
    }
    read.ok().flatten().map(|()| bytes).ok_or_else(|| Denial::malformed("the request did not arrive whole"))
}

/// For each link, when its requests so far will have been paid off.
#[derive(Default)]
pub struct Rates(Mutex<BTreeMap<Guest, Instant>>);

impl Rates {
    /// Waits until a link may make a request that counts as `cost` of them.
    pub async fn admit(&self, guest: &Guest, cost: u32) -> Result<(), Denial> {
        let (now, each) = (Instant::now(), Duration::from_secs(1) / limits::REQUEST_RATE);
        let wait = {
            let mut debts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let paid = debts.entry(guest.clone()).or_insert(now);
            let wait = paid.saturating_duration_since(now).saturating_sub(each * limits::REQUEST_BURST);
            if wait > LONGEST_WAIT {
                return Err(Denial::too_many("this link is making too many requests"));
            }
            *paid = now.max(*paid) + each * cost;
            wait
        };
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ok(())
    }
}
