//! Takes connections, and keeps their number within bounds.

use std::collections::VecDeque;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::diagnostic::limits;

/// `axum::serve` would wait for ever for a request's head, and on any number of connections.
pub async fn accept(listener: TcpListener, router: Router) {
    let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        open.retain(|connection| !connection.is_finished());
        // Turning newcomers away would let idle connections shut the players out.
        if open.len() >= limits::CONNECTIONS || accepted.is_err() {
            open.pop_front().iter().for_each(JoinHandle::abort);
        }
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(Duration::from_secs(limits::PATIENCE));
        builder.max_buf_size(limits::BODY_BYTES).half_close(true);
        let connection = builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        open.push_back(tokio::spawn(connection.with_upgrades()));
    }
}
