//! Chromium, Chrome and Edge, over the DevTools protocol.

mod browser;
mod connection;
mod coverage;
mod input;
mod listeners;
mod page;
mod requests;
mod settle;
mod sources;
mod tab;
mod thrown;
mod watch;

pub(crate) use browser::Browser;
pub(crate) use page::{Aim, Page};
pub(crate) use settle::Arrival;
pub(crate) use tab::Trouble;
