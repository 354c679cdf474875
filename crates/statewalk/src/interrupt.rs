//! Ctrl-C and SIGTERM ask the run to stop and save.
//!
//! A second signal is not taken as impatience: `timeout` and `cargo run` deliver each one twice.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let interrupted = Arc::new(AtomicBool::new(false));
    // Without a handler the signal simply ends the process, and the browser follows.
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register(signal, interrupted.clone());
    }
    interrupted
});

/// Starts listening, and returns the flag that a signal sets.
pub fn flag() -> Arc<AtomicBool> {
    INTERRUPTED.clone()
}

pub fn has_happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
