//! Chromium, Chrome and Edge, over the DevTools protocol.

mod by_hand;
mod connection;
mod coverage;
mod dialogs;
mod frames;
mod guard;
mod input;
mod launch;
mod page;
mod pins;
mod program;
mod requests;
mod settle;
mod sources;
mod storage;
mod tab;
mod thrown;
mod watch;
mod window;

pub use by_hand::SignInWindow;
pub(crate) use frames::Aim;
pub(crate) use page::Page;
pub(crate) use program::Browser;
pub(crate) use settle::Arrival;
pub(crate) use tab::Trouble;
