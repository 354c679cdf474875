//! Drives a browser. Start at [`Page`], which is all that the rest of the crate needs.
//!
//! `launch` gets a browser from `installed` or `remote`. A `Page` sends the neutral commands of
//! `protocol` through a `tab`, and only `chromium` and `firefox` know how to translate them. Events
//! go to `tab_state`, which follows each `window` with its `requests` and `responses`, and logs
//! faults in `fault_log`. `settle` decides from all that when a step is over.

mod activity_log;
mod chromium;
mod coverage;
mod dialogs;
mod error;
mod fault_log;
mod firefox;
mod guard;
mod input;
mod installed;
mod launch;
mod loaded_scripts;
mod page;
mod protocol;
mod remote;
mod requests;
mod responses;
mod script_errors;
mod settle;
mod sign_in_window;
mod tab;
mod tab_state;
mod window;

use std::thread;
use std::time::{Duration, Instant};

use statewalk_core::Budget;

use crate::Error;
pub(crate) use activity_log::{ActivityLog, ErrorPage, LogEntry};
pub(crate) use dialogs::OtherAnswer;
pub(crate) use error::{ActionError, ActionResult, BrowserError, BrowserResult};
pub(crate) use fault_log::RawFault;
pub(crate) use input::{AimOptions, Button, Chord, Input, Point, clicks, typing};
pub(crate) use installed::Browsers;
pub use launch::{BrowserProbe, probe_browsers, probe_named_browser};
pub(crate) use launch::{BrowserSource, Launch};
pub(crate) use page::{Page, Retained, Traffic, Typed};
pub(crate) use remote::LaunchReason;
pub use remote::{is_session_keeper, keep_session};
pub(crate) use requests::Exchange;
pub(crate) use responses::{Servers, is_about_certificate};
pub(crate) use settle::Arrival;
pub use sign_in_window::SignInWindow;

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// How soon a wait notices that the run was interrupted.
const HALT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Sleeps, unless the run halts first.
pub(crate) fn pause(budget: &Budget, time: Duration) -> Result<(), Error> {
    let started = Instant::now();
    while started.elapsed() < time {
        if budget.halt().is_some() {
            return Err(Error::Halted);
        }
        thread::sleep(HALT_CHECK_INTERVAL);
    }
    Ok(())
}
