//! Browsers that statewalk does not start: those of a Selenium Grid, and one that is running.

mod grid;
mod lease;
mod running;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, thread};

use statewalk_core::Budget;

use super::HALT_CHECK_INTERVAL;
use crate::Error;
pub(super) use grid::{Grid, GridSession};
pub use lease::{is_session_keeper, keep_session};
pub(super) use running::attach;

/// What a browser is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LaunchReason {
    First,
    /// Its worker has work under way, which must not wait in a queue while others could do it.
    Replacement,
}

/// Runs a blocking call on a thread, and abandons it if the run halts first.
fn unless_halted<T: Send + 'static>(
    budget: &Budget,
    call: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<io::Result<T>, Error> {
    let (tell, result) = mpsc::channel();
    thread::spawn(move || _ = tell.send(call()));
    while budget.halt().is_none() {
        match result.recv_timeout(HALT_CHECK_INTERVAL) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(ended) => return Ok(Err(io::Error::other(ended))),
        }
    }
    Err(Error::Halted)
}
