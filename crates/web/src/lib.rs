//! A web app as a [`Target`](statewalk_core::Target), driven in a real browser.
//!
//! Start at `driver/mod.rs` for the target, and at `driver/step.rs` for one step: aim, send input,
//! wait for the page to settle, and read it. Modules import only downwards:
//!
//! | layer | modules |
//! |---|---|
//! | commands | `export`, `collect`, `advice` |
//! | the target | `driver` |
//! | signing in, and what is never right | `auth`, `oracles` |
//! | what can be done, and doing it | `actions` |
//! | Chromium and Firefox | `browser` |
//! | what a page shows and runs | `faults`, `snapshot`, `coverage` |
//! | where the app is | `site`, `scope` |
//! | what the user has given | `settings` |
//! | basics | `wire`, `access`, `origin`, `scripts`, `error` |

mod access;
mod actions;
mod advice;
mod auth;
mod browser;
mod collect;
mod coverage;
mod driver;
mod error;
mod export;
mod faults;
mod oracles;
mod origin;
mod scope;
mod scripts;
mod settings;
mod site;
mod snapshot;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::{
    Access, Account, Cookie, Item, OriginStorage, Purpose, Secrets, ShellCommand, SignInStep,
    StorageState, Template,
};
pub use advice::advice;
pub use browser::{
    BrowserProbe, SignInWindow, is_session_keeper, keep_session, probe_browsers,
    probe_named_browser,
};
pub use collect::{Limits, collect};
pub use driver::{Deployment, WebApp};
pub use error::{BROWSER_ADVICE, Error};
pub use export::{Export, export};
pub use faults::WARNING_KINDS;
pub use settings::{Pins, Remote, Settings, Strategy, Viewport};

/// Ignores poisoning, so that a panic in one worker does not spread to the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
