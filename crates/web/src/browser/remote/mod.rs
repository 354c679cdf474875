//! Browsers that statewalk does not start: those of a Selenium Grid, and one that is running.

mod address;
mod grid;
mod keeper;
mod running;
mod supply;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, thread};

use address::Address;
pub(super) use grid::{Grid, Session};
pub use keeper::{is_session_keeper, keep_session};
pub(super) use running::Running;
use statewalk_core::Budget;

use super::tab::HALT_CHECK;
use crate::Error;

/// Where a browser is to be had. It may hold credentials, and is never stored.
#[derive(Clone, Debug)]
pub enum Remote {
    Grid(Address),
    Running(Address),
}

impl Remote {
    pub fn grid(url: &str) -> Result<Self, Error> {
        let bad = |reason| Error::BadRemote { flag: "--grid", reason };
        match Address::parse(url).map_err(bad)? {
            address if address.is_socket() => Err(bad("it must start with http:// or https://")),
            address => Ok(Self::Grid(address)),
        }
    }

    pub fn running(url: &str) -> Result<Self, Error> {
        let bad = |reason| Error::BadRemote { flag: "--connect", reason };
        match Address::parse(url).map_err(bad)? {
            address if address.path().contains("/devtools/page/") => {
                Err(bad("it is that of one tab. Give the browser's, such as http://localhost:9222"))
            }
            address => Ok(Self::Running(address)),
        }
    }
}

/// What a browser is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    First,
    /// Its worker has work under way, which must not wait in a queue while others could do it.
    Replacement,
}

/// Leaves a call that cannot be interrupted to its own deadline, if the run halts first.
fn unless_halted<T: Send + 'static>(
    budget: &Budget,
    call: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<io::Result<T>, Error> {
    let (tell, result) = mpsc::channel();
    thread::spawn(move || _ = tell.send(call()));
    while budget.halt().is_none() {
        match result.recv_timeout(HALT_CHECK) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(ended) => return Ok(Err(io::Error::other(ended))),
        }
    }
    Err(Error::Halted)
}
