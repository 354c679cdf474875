//! Drives a browser. Only `chromium` and `firefox` know a protocol, and only `wire` a transport.

mod afar;
mod chromium;
mod dialogs;
mod firefox;
mod frames;
mod guard;
mod launch;
mod page;
mod pins;
mod program;
mod protocol;
mod remote;
mod requests;
mod responses;
mod settle;
mod storage;
mod tab;
mod vetting;
mod watch;
mod window;
mod wire;

pub use chromium::SignInWindow;
pub(crate) use frames::Aim;
pub(crate) use launch::Source;
pub(crate) use page::Page;
pub(crate) use program::Browser;
pub(crate) use remote::Need;
pub use remote::{Remote, is_session_keeper, keep_session};
pub(crate) use responses::is_about_certificate;
pub(crate) use settle::Arrival;
pub(crate) use tab::Trouble;
