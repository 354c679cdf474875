//! A web app as a [`Target`](statewalk_core::Target), driven in a real browser.

mod access;
mod actions;
mod auth;
mod browser;
mod collect;
mod coverage;
mod driver;
mod error;
mod export;
mod faults;
mod origin;
mod scope;
mod scripts;
mod settings;
mod site;
mod snapshot;
mod wire;

pub use access::{
    Access, Account, Cookie, Item, OriginStorage, Purpose, Secrets, ShellCommand, SignInStep,
    StorageState, Template,
};
pub use browser::{
    BrowserProbe, SignInWindow, is_session_keeper, keep_session, probe_browsers,
    probe_named_browser,
};
pub use collect::{Effort, collect};
pub use driver::{Deployment, WebApp};
pub use error::{BROWSER_ADVICE, Error};
pub use export::{Export, export};
pub use faults::WARNING_KINDS;
pub use settings::{Pins, Remote, Settings, Strategy, Viewport};
