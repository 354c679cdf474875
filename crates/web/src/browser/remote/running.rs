//! Attaches to a Chromium that is already running, for `--connect`.

use std::io;

use statewalk_core::Budget;
use url::Url;

use super::unless_halted;
use crate::browser::chromium::BrowserContext;
use crate::wire::{Address, Connection, TIMEOUT, Transport, text};
use crate::{Error, Settings};

pub(crate) struct Running(Address);

impl Running {
    pub fn new(address: &Address, browser: &str) -> Result<Self, Error> {
        if browser == "firefox" {
            let reason = "it attaches only to Chromium. Give --browser chromium";
            return Err(Error::BadRemote { flag: "--connect", reason });
        }
        Ok(Self(address.clone()))
    }

    pub(in crate::browser) fn attach(
        &self,
        settings: &Settings,
        start: &str,
        budget: &Budget,
    ) -> Result<(BrowserContext, Connection), Error> {
        let address = self.0.clone();
        let transport = unless_halted(budget, move || open(&address))?.map_err(|error| {
            self.error(format!("{error}. Check that it is running with --remote-debugging-port"))
        })?;
        let mut connection = Connection::over(transport);
        let browser_context =
            BrowserContext::find(&mut connection, start, TIMEOUT).map_err(|why| self.error(why))?;
        let access = &settings.access;
        let writes_storage = !access.cookies.is_empty()
            || !access.session_storage.is_empty()
            || !access.state.is_empty();
        if browser_context.is_borrowed() && writes_storage {
            let reason = "a window that is borrowed keeps its own storage. Sign in there, and leave out --cookie, --session-storage and --storage-state";
            return Err(Error::BadRemote { flag: "--connect", reason });
        }
        Ok((browser_context, connection))
    }

    fn error(&self, reason: String) -> Error {
        Error::Connect { address: self.0.to_string(), reason }
    }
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
    let path = advertised.path();
    address.open_socket(&format!(
        "{}{}",
        address.path(),
        path.strip_prefix(address.path()).unwrap_or(path)
    ))
}
