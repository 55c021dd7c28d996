//! Ctrl-C as a request that bots stop, instead of the end of the process.

use std::sync::atomic::{AtomicBool, Ordering};

/// Set by Ctrl-C, once it is caught.
pub static STOP: AtomicBool = AtomicBool::new(false);

/// If this fails, Ctrl-C ends the process as it usually does.
pub fn catch() {
    _ = ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed));
}
