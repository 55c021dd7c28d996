//! The table in the browser: a server for [`Table`], and the page that it serves.
//!
//! One thread, the keeper, owns the table and does all the engine's work. Another does nothing but talk to the network,
//! and each bot thinks on a third. The server draws; the page's script only sends choices, swaps in frames and animates.

mod address;
mod asks;
mod frame;
mod guard;
mod hosting;
mod keeper;
mod listen;
mod page;
mod routes;
mod rulebook;
mod socket;

use std::net::TcpListener;
use std::sync::{Arc, RwLock, mpsc};

pub use address::{Address, PublicUrl, qr_code};
pub use keeper::{Laying, Unlaid};

use crate::diagnostic::Diagnostic;
use crate::room::{Notice, Watch};
use guard::Rates;
use keeper::{Desk, Keeper};
use routes::Server;

/// Serves until the process ends. `tell` gets what the host's terminal should say.
pub fn serve(
    listener: TcpListener,
    address: Address,
    laying: Laying,
    watch: Option<Watch>,
    tell: fn(Notice),
) -> Result<(), Diagnostic> {
    let failed = |error| Diagnostic::error(format!("the server cannot start: {error}"));
    let ((jobs, queue), links) = (mpsc::channel(), Arc::new(RwLock::new(laying.links().clone())));
    let (desk, address) = (Desk(jobs), Arc::new(address));
    let server = Server { desk: desk.clone(), links: links.clone(), address: address.clone(), rates: Rates::default() };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let listener = listener.set_nonblocking(true).and_then(|()| {
        let _inside = runtime.enter();
        tokio::net::TcpListener::from_std(listener)
    });
    let accepting = listen::accept(listener.map_err(failed)?, routes::router(server));
    std::thread::Builder::new().spawn(move || runtime.block_on(accepting)).map_err(failed)?;
    Keeper::new(laying, desk, links, address, watch, tell).run(&queue);
    Ok(())
}
