//! Sends a page each frame as it comes. A page that falls behind loses the oldest, and holds nobody up.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use axum::response::Response;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, interval_at, sleep, timeout};

use super::guard::Denial;
use super::keeper::Desk;
use crate::diagnostic::limits;
use crate::room::table::Guest;

const PATIENCE: Duration = Duration::from_secs(limits::PATIENCE);
/// A page has nothing to say here but that it is still there, and is heard no more often than this.
const BREATH: Duration = Duration::from_millis(100);

pub async fn open(upgrade: WebSocketUpgrade, desk: Desk, guest: Guest) -> Result<Response, Denial> {
    let (first, frames) = desk.ask(move |keeper| keeper.join(&guest)).await?;
    let upgrade = upgrade.read_buffer_size(limits::MESSAGE_BYTES).write_buffer_size(0);
    let upgrade = upgrade.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        follow(socket, first, frames).await;
        desk.post(|keeper| keeper.count_guests());
    }))
}

async fn follow(mut socket: WebSocket, first: Utf8Bytes, mut frames: Receiver<Utf8Bytes>) -> Option<()> {
    let (mut pings, mut has_answered) = (interval_at(Instant::now() + PATIENCE, PATIENCE), true);
    let mut next = Some(Message::Text(first));
    loop {
        if let Some(message) = next {
            timeout(PATIENCE, socket.send(message)).await.ok()?.ok()?;
        }
        next = tokio::select! {
            frame = frames.recv() => match frame {
                Err(RecvError::Closed) => return None,
                frame => frame.ok().map(Message::Text),
            },
            heard = socket.recv() => {
                let heard = heard?.ok()?;
                if std::mem::replace(&mut has_answered, true) && !matches!(heard, Message::Close(_)) {
                    sleep(BREATH).await;
                }
                // A page's script cannot see a ping, so it sends a text to learn whether the line is dead.
                matches!(heard, Message::Text(_)).then(|| Message::text(""))
            },
            _ = pings.tick() => Some(std::mem::take(&mut has_answered).then(|| Message::Ping(Default::default()))?),
        };
    }
}
