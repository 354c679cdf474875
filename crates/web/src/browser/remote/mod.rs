//! Browsers that statewalk does not start: those of a Selenium Grid, and one that is running.

mod grid;
mod lease;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, thread};

use statewalk_core::Budget;
use url::Url;

use super::HALT_CHECK_INTERVAL;
use super::chromium::BrowserContext;
use crate::wire::{Address, Connection, TIMEOUT, Transport, text};
use crate::{Access, Error, Settings};
pub(super) use grid::{Grid, GridSession};
pub use lease::{is_session_keeper, keep_session};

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

/// Attaches to a Chromium that is already running, for `--connect`.
pub(in crate::browser) fn attach(
    address: &Address,
    settings: &Settings,
    start: &str,
    budget: &Budget,
) -> Result<(BrowserContext, Connection), Error> {
    let failed = |reason| Error::Connect { address: address.to_string(), reason };
    let owned = address.clone();
    let transport = unless_halted(budget, move || open(&owned))?.map_err(|error| {
        failed(format!("{error}. Check that it is running with --remote-debugging-port"))
    })?;
    let mut connection = Connection::over(transport);
    let context = BrowserContext::find(&mut connection, start, TIMEOUT).map_err(failed)?;
    let Access { cookies, session_storage, state, .. } = &settings.access;
    let writes_storage = !cookies.is_empty() || !session_storage.is_empty() || !state.is_empty();
    if context.is_borrowed() && writes_storage {
        let reason = "a window that is borrowed keeps its own storage. Sign in there, and leave out --cookie, --session-storage and --storage-state";
        return Err(Error::BadRemote { flag: "--connect", reason });
    }
    Ok((context, connection))
}

/// Chrome answers 500 to any host name but `localhost`. A proxy may need the real name, so that is
/// tried first.
fn open(address: &Address) -> io::Result<Transport> {
    open_as_given(address).or_else(|error| {
        let is_refused = error.to_string().split(' ').any(|word| word == "500");
        if is_refused { open_as_given(&address.as_localhost()) } else { Err(error) }
    })
}

fn open_as_given(address: &Address) -> io::Result<Transport> {
    if address.is_socket() {
        return address.open_socket(address.path());
    }
    let reply = address.get("/json/version")?;
    let advertised = Url::parse(text(&reply.body["webSocketDebuggerUrl"])).map_err(|_| {
        io::Error::other(match reply.status {
            200 => "it names no DevTools socket".into(),
            _ => address.error_message_in(&reply),
        })
    })?;
    // Behind a tunnel or a proxy, the browser does not know its own address.
    let (prefix, path) = (address.path(), advertised.path());
    address.open_socket(&format!("{prefix}{}", path.strip_prefix(prefix).unwrap_or(path)))
}
